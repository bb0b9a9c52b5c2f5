"""The stored tables behind one ranking, and the names under which their entries are shown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pdbench.cohort import Cohort
from pdbench.store import arrays
from pdbench.store.records import DataRecord, EntryRecord, TableRecord


@dataclass(frozen=True, eq=False)
class Member:
    """One dataset's table among those of the same people."""

    record: TableRecord
    label: str = ""
    """What tells it from the other members. Empty if there is no other."""

    @property
    def data(self) -> DataRecord:
        return self.record.data

    @cached_property
    def cohort(self) -> Cohort:
        """With its own recordings and covariates."""
        return arrays.cohort(self.data)

    def features(self, entry: EntryRecord) -> str:
        """What the entry reads, in a word or two: its feature sets, after this member's label if it has one."""
        return "/".join(filter(None, (self.label, "+".join(entry.feature_sets))))

    def name(self, entry: EntryRecord, name: str = "") -> str:
        """The entry's name, or `name` for it, with this member's label."""
        name = name or entry.name
        if not self.label:
            return name
        return f"{self.label}/{name}" if entry.feature_sets else f"{self.label}: {name}"


def shown_entries(members: Sequence[Member]) -> dict[str, tuple[Member, EntryRecord]]:
    """The entries to rank, by the names that they are shown under.

    Baselines that see the same are shown once: the one with the most repeats.
    """
    chosen: dict[object, tuple[Member, EntryRecord]] = {}
    for member in members:
        for entry in member.record.entries:
            key = _sameness(member, entry) if len(members) > 1 else entry.name
            if key not in chosen or _repeats(member, entry) > _repeats(*chosen[key]):
                chosen[key] = member, entry
    namesakes = Counter(entry.name for _, entry in chosen.values())
    shown = {}
    for member, entry in chosen.values():
        reads_its_features = entry.role == "candidate" and not entry.imported
        labelled = reads_its_features or namesakes[entry.name] > 1
        shown[member.name(entry) if labelled else entry.name] = member, entry
    return shown


def _sameness(member: Member, entry: EntryRecord) -> object:
    if entry.role == "chance":
        return entry.role
    if entry.role == "covariates":
        return entry.name, member.cohort.covariates.to_json()
    return member.label, entry.name


def _repeats(member: Member, entry: EntryRecord) -> int:
    return len(entry.complete_repeats(len(member.data.rows)))
