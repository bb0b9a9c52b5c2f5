"""An extractor as a user names it: `speech`, or `{embedding: {model: openai/whisper-base}}`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from importlib import metadata
from pathlib import PurePath
from typing import Any, Self, get_type_hints

from pdbench.audio.extractor import Extractor
from pdbench.errors import InputError, joined, unknown
from pdbench.methods import registry

PRAAT, RECURRENCE, CHANNEL = "praat", "recurrence", "channel"
_FORM = (
    "an extractor is a name, or a name with its settings, as in {embedding: {model: openai/whisper-base}}."
)


@dataclass(frozen=True)
class Choice:
    """A registered extractor with its settings."""

    name: str
    extractor: Extractor
    label: str
    """The name of its feature set, with which its columns start."""

    @classmethod
    def of(cls, written: Any) -> Self:
        """From a name, or from a mapping of one name to its settings."""
        if isinstance(written, Mapping) and len(written) == 1:
            ((name, settings),) = written.items()
        else:
            name, settings = written, None
        if not isinstance(name, str) or not isinstance(settings, Mapping | None):
            raise InputError(_FORM)
        name = name.strip().casefold()
        try:
            extractor_class = registry.method("extractor", name).cls
            if not issubclass(extractor_class, Extractor):
                raise InputError("it must be a subclass of pdbench.Extractor.")
            extractor = extractor_class(**_checked(extractor_class, settings or {}))
        except InputError as error:
            known = name in registry.methods("extractor")
            raise InputError(f"the extractor {name!r}: {error}" if known else str(error)) from None
        # A colon ends the label in a column's name, and the others have a meaning in an entry's name or a pattern.
        variant = "".join("_" if mark in ":+*?, " else mark for mark in extractor.variant())
        return cls(name, extractor, f"{name}-{variant}" if variant else name)

    def missing_libraries(self) -> list[str]:
        return [name for name in self.extractor.libraries if library_version(name) is None]

    def ready(self) -> Self:
        """The choice with its extractor pinned. Raises InputError if it cannot run here."""
        extractor = self.extractor
        if missing := self.missing_libraries():
            install = f'".[{extractor.extra}]" in the checkout' if extractor.extra else " ".join(missing)
            cause = f"the extractor {self.name!r} needs {joined(missing)}: pip install {install}."
            raise InputError(f"{cause} {extractor.licence}".strip())
        return replace(self, extractor=extractor.pinned())

    def column(self, measure: str) -> str:
        return column_prefix(self.label) + measure


def column_prefix(label: str) -> str:
    """What the columns of an extractor start with. Those of `praat` keep their usual names."""
    return "" if label == PRAAT else f"{label}:"


def by_label(choices: Iterable[Choice]) -> dict[str, Choice]:
    """Each choice once."""
    found: dict[str, Choice] = {}
    for choice in choices:
        if found.setdefault(choice.label, choice) != choice:
            raise InputError(
                f"two different extractors would both be named {choice.label!r}. Run them apart."
            )
    return found


def library_version(name: str) -> str | None:
    """None if it is not installed."""
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _checked(extractor_class: type[Extractor], settings: Mapping[str, Any]) -> dict[str, Any]:
    if not settings:
        return {}
    from pydantic import TypeAdapter, ValidationError  # here, since workers get their extractors ready made

    names, hints, checked = (
        [field.name for field in fields(extractor_class)],
        get_type_hints(extractor_class),
        {},
    )
    for name, value in settings.items():
        if name not in names:
            raise InputError(unknown("setting", name, names))
        try:
            checked[name] = TypeAdapter(hints[name]).validate_python(
                value.__fspath__() if hasattr(value, "__fspath__") else value
            )
        except ValidationError as error:
            wanted = error.errors()[0]["msg"].removeprefix("Input ")
            raise InputError(f"`{name}` {wanted}, not {value!r}.") from None
    return checked


def without_folders(written: Any) -> Any:
    """Extractors as they are written, with only the last part of each absolute path. Results hold no such path."""
    if isinstance(written, Mapping):
        return {name: without_folders(value) for name, value in written.items()}
    if isinstance(written, list | tuple):
        return [without_folders(item) for item in written]
    is_absolute = isinstance(written, str | PurePath) and PurePath(written).is_absolute()
    return PurePath(written).name if is_absolute else written
