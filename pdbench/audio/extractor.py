"""The base class of extractors, which turn one recording into named numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, dataclass_transform

from pdbench.audio.take import Take


@dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclass(frozen=True)
class Extractor:
    """Measures one recording. It learns nothing from the others: whatever learns is a step.

    A subclass fills `extract`. Its annotated attributes are its settings, which need defaults and must be
    plain data. Give it a name with `pdbench.register_extractor`.

    Attributes
    ----------
    version : int
        Raise it with any change to the values. A model trained on another version is then refused.
    tasks : tuple of {"vowel", "speech", "ddk"}
        The kinds of task that it suits.
    libraries : tuple of str
        The distributions that it needs. Their versions are part of its cache key.
    extra : str
        The extra of pdbench that installs them, if there is one.
    licence : str
        A restriction on its use, which is shown wherever it is offered or stored.
    cost : int
        The time that a recording takes, where `praat` takes 1. It sets how many workers are worth starting.
    most_workers : int or None
        A limit on the worker processes, if each needs much memory.
    """

    version: ClassVar[int] = 1
    tasks: ClassVar[tuple[str, ...]] = ("vowel", "speech", "ddk")
    libraries: ClassVar[tuple[str, ...]] = ()
    extra: ClassVar[str] = ""
    licence: ClassVar[str] = ""
    cost: ClassVar[int] = 1
    most_workers: ClassVar[int | None] = None

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)

    def extract(self, take: Take) -> Mapping[str, float]:
        """The same names for every recording, with NaN for a value that is missing.

        Raise `InputError("CAUSE: what to do.")` to leave the recording out.
        """
        raise NotImplementedError

    def pinned(self) -> Self:
        """The extractor with all that its values depend on in its settings. It is called once, before any work."""
        return self

    def load(self) -> None:
        """Do the slow part of the first `extract` now. A service calls it before the first upload."""

    def variant(self) -> str:
        """What follows its name in the name of its feature set. By default, the settings that were changed."""
        changed = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return "-".join(f"{name}={getattr(self, name)}" for name in changed)

    def method(self) -> str:
        """What a methods paragraph says was extracted, as in "Praat's voice measures". Empty if it is not known."""
        return ""

    def settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
