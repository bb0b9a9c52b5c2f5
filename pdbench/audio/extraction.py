"""How recordings are measured: all that their measures depend on, beside their content."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from pdbench.audio.choice import CHANNEL, PRAAT, RECURRENCE, Choice, by_label
from pdbench.audio.take import AudioSettings
from pdbench.audio.tasks import KINDS, VOWEL
from pdbench.errors import InputError, listed, unknown

VERSION = 1
"""Raise it with any change to how a take is prepared, or to the plots: tables and trained models rely on it."""
ONE_TASK = ""
"""The task of recordings that have none."""
Record = Mapping[str, Any]
"""An `Extraction` as JSON data, which a dataset, a table and a trained model hold."""
_USUAL: Record = {"extractors": {PRAAT: {"name": PRAAT, "version": 1}}, "tasks": {ONE_TASK: VOWEL}}
"""What a record means by leaving these out."""


@dataclass(frozen=True)
class Extraction(AudioSettings):
    """Two recordings' measures are comparable only if these are equal."""

    choices: tuple[Choice, ...] = field(default_factory=lambda: (Choice.of(PRAAT),))
    kinds: Mapping[str, str] = field(default_factory=lambda: {ONE_TASK: VOWEL})
    """The kind of each task, by its name."""

    def suited_to(self, task: str) -> list[Choice]:
        return [choice for choice in self.choices if self.kinds[task] in choice.extractor.tasks]

    def task_named(self, wanted: str | None) -> str:
        """The task of that name, whatever its case. It need not be named if there is only one."""
        if len(self.kinds) == 1 and (wanted is None or ONE_TASK in self.kinds):
            return next(iter(self.kinds))
        if wanted is None:
            raise InputError(
                f"say which task the recording is of: set `task` to one of {listed(self.kinds, 30)}."
            )
        for task in self.kinds:
            if task.casefold().split() == wanted.casefold().split():
                return task
        raise InputError(unknown("task", wanted, self.kinds))

    def plain(self) -> dict[str, Any]:
        """The record. It lists only the extractors whose values can be features."""
        record = {
            "version": VERSION,
            **{item.name: getattr(self, item.name) for item in fields(AudioSettings)},
        }
        extractors = {
            choice.label: _described(choice)
            for choice in self.choices
            if choice.name not in (CHANNEL, RECURRENCE)
        }
        return _shortened(record | {"extractors": extractors, "tasks": dict(self.kinds)})

    @classmethod
    def of(cls, record: Record) -> Self:
        """The extraction that `plain` described. Raises InputError if it cannot be repeated here."""
        _check_version(record.get("version"), VERSION, "the extraction")
        try:
            settings, kinds = settings_in(record), tasks_in(record)
            written = [
                (label, {item["name"]: item.get("settings")}, item["version"])
                for label, item in extractors_in(record).items()
            ]
            if not kinds or not set(kinds.values()) <= KINDS.keys():
                raise ValueError
        except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
            raise InputError("the record of the extractor's settings is damaged. Extract again.") from None
        choices = []
        for label, named, version in written:
            choice = Choice.of(named)
            _check_version(version, choice.extractor.version, f"the extractor {choice.name!r}")
            choices.append(Choice(choice.name, choice.extractor, label).ready())
        return cls(**asdict(settings), choices=tuple(by_label(choices).values()), kinds=kinds)


def settings_in(record: Record) -> AudioSettings:
    return AudioSettings(
        int(record["sample_rate"]), float(record["pitch_floor"]), float(record["pitch_ceiling"])
    )


def extractors_in(record: Record) -> dict[str, Any]:
    """By the name of its feature set: each extractor's `name`, `version`, and any `settings` and `licence`."""
    return dict(record.get("extractors", _USUAL["extractors"]))


def tasks_in(record: Record) -> dict[str, str]:
    """By name: each task's kind."""
    return dict(record.get("tasks", _USUAL["tasks"]))


def licences_in(record: Record) -> list[str]:
    """The restrictions on the use of the extractors."""
    return list(dict.fromkeys(filter(None, (item.get("licence") for item in extractors_in(record).values()))))


def narrowed(record: Record, labels: Collection[str], kinds: Mapping[str, str]) -> dict[str, Any]:
    """The record of only these extractors, for these tasks."""
    extractors = {label: item for label, item in extractors_in(record).items() if label in labels}
    return _shortened({**record, "extractors": extractors, "tasks": dict(kinds)})


def measured_alike(first: Record, second: Record) -> bool:
    """Whether the settings are equal, and so are the extractors and tasks that both have."""
    shared = ("version", *(item.name for item in fields(AudioSettings)))
    pairs = [(first.get(name), second.get(name)) for name in shared]
    for listing in (extractors_in, tasks_in):
        ours, theirs = listing(first), listing(second)
        pairs += [(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()]
    return all(ours == theirs for ours, theirs in pairs)


def _described(choice: Choice) -> dict[str, Any]:
    extractor = choice.extractor
    optional = {"settings": extractor.settings(), "licence": extractor.licence}
    return {"name": choice.name, "version": extractor.version} | {
        key: value for key, value in optional.items() if value
    }


def _shortened(record: Record) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name not in _USUAL or value != _USUAL[name]}


def _check_version(recorded: Any, current: int, what: str) -> None:
    if recorded != current:
        raise InputError(
            f"the training data was measured by version {recorded} of {what}, and this is version {current}. "
            "Extract the measures and train again."
        )
