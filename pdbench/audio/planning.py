"""Which extractors measure which recordings, from what the user said and from what the recordings hold."""

import math
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from pdbench.audio.choice import CHANNEL, RECURRENCE, Choice, by_label
from pdbench.audio.decoding import Recording, content_of, decode
from pdbench.audio.extraction import ONE_TASK, Extraction
from pdbench.audio.measuring import Batch
from pdbench.audio.take import AudioSettings, Take
from pdbench.audio.tasks import KINDS, VOWEL, kind_by_name, spoken_kind
from pdbench.errors import InputError, joined, unknown

DEFAULT = "default"
"""Among the extractors, it stands for the usual one of each task, and for `channel`."""
_NOT_VOWEL = ("speech:", "unvoiced:")
_MOST_HEARD = 9


@dataclass(frozen=True, eq=False)
class Plan:
    """What is asked for, before any recording is heard."""

    settings: AudioSettings
    recordings: Mapping[str, Recording]
    tasks: Mapping[str, str]
    """By recording."""
    extractors: Sequence[Any] = ()
    """As the user wrote them. With none, the default ones."""
    stated_kinds: Mapping[str, str] = field(default_factory=dict)
    """By task, as the user wrote them."""
    plots: bool = False

    def carry_out(self, measure: Callable[[Extraction], Batch], notes: list[str]) -> Batch:
        """Measure. A task of unknown kind is taken for a vowel, unless most of its recordings are not."""
        named = [Choice.of(written) for written in self.extractors if written != DEFAULT]
        if any(choice.name == RECURRENCE for choice in named):
            raise InputError(
                f"{RECURRENCE!r} gives pictures, not columns. `cnn_rnn` reads them from a folder."
            )
        named = [choice.ready() for choice in by_label(named).values()]
        known = self._known_kinds(named)
        kinds = {task: kind or VOWEL for task, kind in known.items()}
        batch = measure(self._extraction(named, kinds))
        heard = {task: kind for task in known if not known[task] and (kind := self._heard_kind(task, batch))}
        if heard and not _unused(named, kinds | heard):
            again = measure(self._extraction(named, kinds | heard))
            if all(self._share(task, again.measured) > 0.5 for task in heard):
                batch = again
                notes += [_heard_note(task, kind) for task, kind in heard.items()]
        return batch

    @property
    def _has_default(self) -> bool:
        return not self.extractors or DEFAULT in self.extractors

    def _known_kinds(self, named: list[Choice]) -> dict[str, str | None]:
        """By task: the kind that is stated, that its name gives, or that is the only one the extractors suit."""
        tasks = {task.casefold(): task for task in sorted(set(self.tasks.values()))}
        stated = {}
        for task, kind in self.stated_kinds.items():
            if task.casefold() not in tasks:
                raise InputError(f"`task_kinds`: {unknown('task', task, filter(None, tasks.values()))}")
            if kind not in KINDS:
                raise InputError(f"`task_kinds`: {unknown('kind', kind, KINDS)}")
            stated[tasks[task.casefold()]] = kind
        suited = [kind for kind in KINDS if all(kind in choice.extractor.tasks for choice in named)]
        implied = suited[0] if len(tasks) == 1 and suited and VOWEL not in suited else None
        return {task: stated.get(task) or kind_by_name(task) or implied for task in tasks.values()}

    def _extraction(self, named: list[Choice], kinds: dict[str, str]) -> Extraction:
        """It leaves out the tasks that no extractor suits."""
        for choice in _unused(named, kinds):
            raise InputError(
                f"the extractor {choice.name!r} suits {joined(choice.extractor.tasks)}, and the recordings are taken "
                f"for {joined(kinds.values())}. Name each recording's task in a column `task`, and state a task's "
                "kind as in `task_kinds: {story: speech}`."
            )
        choices = list(named)
        if self._has_default:
            usual = (Choice.of(about.extractor) for kind, about in KINDS.items() if kind in kinds.values())
            choices = [*usual, *named, Choice.of(CHANNEL)]
        measured = {kind for choice in _voice(choices) for kind in choice.extractor.tasks}
        kinds = {task: kind for task, kind in kinds.items() if kind in measured}
        if self.plots and VOWEL in kinds.values():
            choices.append(Choice.of(RECURRENCE))
        return Extraction(**asdict(self.settings), choices=tuple(by_label(choices).values()), kinds=kinds)

    def _heard_kind(self, task: str, batch: Batch) -> str | None:
        """The kind of a task of which most recordings were refused as vowels, from a few of those."""
        refused = [
            name
            for name, cause in batch.failed.items()
            if self.tasks[name] == task and cause.startswith(_NOT_VOWEL)
        ]
        if self._share(task, set(refused)) <= 0.5:
            return None
        kinds: Counter[str] = Counter()
        for name in refused[:: math.ceil(len(refused) / _MOST_HEARD)]:
            with suppress(InputError):
                kinds[spoken_kind(Take(decode(content_of(self.recordings[name])), batch.extraction))] += 1
        return kinds.most_common(1)[0][0] if kinds else None

    def _share(self, task: str, names: Container[str]) -> float:
        """The share of a task's recordings that are among these."""
        among = [name in names for name, its_task in self.tasks.items() if its_task == task]
        return sum(among) / len(among)


def _voice(choices: list[Choice]) -> list[Choice]:
    """Those that decide which tasks are measured: all but `channel`, unless it is alone."""
    return [choice for choice in choices if choice.name != CHANNEL] or choices


def _unused(named: list[Choice], kinds: Mapping[str, str]) -> list[Choice]:
    return [choice for choice in named if not set(kinds.values()) & set(choice.extractor.tasks)]


def _heard_note(task: str, kind: str) -> str:
    which = "the recordings" if task == ONE_TASK else f"the recordings of the task {task!r}"
    return f"Most of {which} are not sustained vowels, so they were measured as {kind}."
