"""Which stored tables are ranked together: those with the same people, labels and folds."""

from collections import Counter
from collections.abc import Sequence

from pdbench.ranking.members import Member
from pdbench.ranking.table import Ranking
from pdbench.ranking.titles import HASH_LENGTH, titles
from pdbench.store.people import same_people, shared_people
from pdbench.store.records import DataRecord, TableRecord
from pdbench.store.versions import replacements

_NEARLY_ALL = 0.8


def rankings(tables: Sequence[TableRecord], sort: str = "auc", dataset: str | None = None) -> list[Ranking]:
    """The rankings under distinct titles; with `dataset`, of that one alone. An audit's splits are never ranked."""
    kept = [table for table in tables if table.entries and table.plan.design != "audit"]
    replaced = replacements(kept)
    current = [
        table
        for position, table in enumerate(kept)
        if position not in replaced and dataset in (None, table.data.name)
    ]
    groups: list[list[TableRecord]] = []
    for table in sorted(current, key=lambda table: table.identity):
        if group := next((group for group in groups if all(_alike(table, other) for other in group)), None):
            group.append(table)
        else:
            groups.append([table])
    outdated = _outdated(groups, kept, replaced)
    datasets = _dataset_titles(groups)
    plans = [_plan_title(group) for group in groups]
    namesakes = Counter(zip(datasets, plans, strict=True))
    found = []
    for position, (group, title, plan) in enumerate(zip(groups, datasets, plans, strict=True)):
        if namesakes[title, plan] > 1:
            plan += f" (plan {group[0].plan.id[-HASH_LENGTH:]})"
        nearly = [
            (name, count)
            for other, name in zip(groups, datasets, strict=True)
            if (count := _nearly_the_same(group[0], other[0]))
        ]
        found.append(Ranking(_members(group), title, plan, sort, outdated[position], nearly))
    return sorted(found, key=lambda ranking: ranking.title)


def _alike(first: TableRecord, second: TableRecord) -> bool:
    """An external test is alike if both the training people and the test people are."""
    if first.plan.training and second.plan.training:
        same_plan = same_people(first.plan.training, second.plan.training)
    else:
        same_plan = first.plan.id == second.plan.id
    return same_plan and same_people(first.data, second.data)


def _nearly_the_same(first: TableRecord, second: TableRecord) -> int:
    """How many subjects two cohorts share, if they share nearly all. A user may expect those in one table."""
    ours, theirs = first.data, second.data
    if (
        first.plan.id != second.plan.id
        or ours.subset
        or theirs.subset
        or ours.cohort.key == theirs.cohort.key
    ):
        return 0
    shared = shared_people(ours, theirs)
    return shared if shared >= _NEARLY_ALL * max(len(ours.cohort.ids), len(theirs.cohort.ids)) else 0


def _fitted_on(table: TableRecord) -> DataRecord:
    return table.plan.training or table.data


def _members(group: list[TableRecord]) -> list[Member]:
    """Each table, labelled by the data that its entries were fitted on, or else by the data that they scored."""
    if len(group) == 1:
        return [Member(group[0])]
    labels = titles([_fitted_on(table) for table in group])
    if len(set(labels)) < len(labels):
        tested = titles([table.data for table in group])
        labels = [f"{label} on {test}" for label, test in zip(labels, tested, strict=True)]
    return list(map(Member, group, labels))


def _dataset_titles(groups: list[list[TableRecord]]) -> list[str]:
    """A group of several datasets is called by all their names."""
    described = []
    for group in groups:
        name = " + ".join(dict.fromkeys(table.data.name for table in group))
        described.append(group[0].data.model_copy(update={"name": name}))
    return titles(described)


def _plan_title(group: list[TableRecord]) -> str:
    trained_on = dict.fromkeys(table.plan.training.name for table in group if table.plan.training)
    return f"trained on {' + '.join(trained_on)}" if len(trained_on) > 1 else group[0].plan.description


def _outdated(
    groups: list[list[TableRecord]], tables: list[TableRecord], replaced: dict[int, TableRecord]
) -> list[list[TableRecord]]:
    """For each group, the tables that its data has replaced. Each goes to the group with its folds, if there is one."""
    replacement = {tables[position].identity: later for position, later in replaced.items()}
    outdated: list[list[TableRecord]] = [[] for _ in groups]
    for table in (tables[position] for position in replaced):
        later = table
        for _ in replacement:  # a later version may have been replaced in its turn
            later = replacement.get(later.identity, later)
        holders = [
            (member.plan.id != table.plan.id, position)
            for position, group in enumerate(groups)
            for member in group
            if member.data.fingerprint == later.data.fingerprint
        ]
        if holders:
            outdated[min(holders)[1]].append(table)
    return outdated
