"""Which tables hold results on a version of the data that a later version has replaced."""

from collections.abc import Iterator, Sequence

from pdbench.store.records import DataRecord, TableRecord

Version = tuple[str, str, str]
"""A dataset's name and fingerprint, and for a test set the plan, since its columns follow the training data's."""


def replacements(tables: Sequence[TableRecord]) -> dict[int, TableRecord]:
    """For the position of each table on outdated data: the newest table of the data that replaced it.

    Only the newest use of each version counts, so to run an earlier version again makes it current again.
    """
    used = [(place, table) for place, table in enumerate(tables) if table.entries]
    used.sort(key=lambda pair: pair[1].started)
    newest: dict[Version, tuple[DataRecord, TableRecord]] = {}
    for _, table in used:
        for version, data in _versions(table):
            newest.pop(version, None)
            newest[version] = data, table
    order, replaced = list(newest), {}
    for position, earlier in enumerate(order):
        for later in order[position + 1 :]:
            if replaces(newest[later][0], newest[earlier][0], same_use=later[2] == earlier[2]):
                replaced[earlier] = newest[later][1]
    return {
        place: replaced[version]
        for place, table in used
        for version, _ in _versions(table)
        if version in replaced
    }


def _versions(table: TableRecord) -> Iterator[tuple[Version, DataRecord]]:
    data, plan = table.data, table.plan
    yield (data.name, data.fingerprint, plan.id if plan.design == "external" else ""), data
    if training := plan.training:
        yield (training.name, training.fingerprint, ""), training


def replaces(later: DataRecord, earlier: DataRecord, same_use: bool = True) -> bool:
    """Whether `later` is the same selection from the same file as `earlier`, after an edit or with other covariates.

    Without a file there is no evidence of an edit: the data may be another task or other features.
    """
    new, old = later.origin, earlier.origin
    if not (new and old) or later.fingerprint == earlier.fingerprint or new.selection != old.selection:
        return False
    if _only_covariates_differ(later, earlier):
        return True
    # With the same settings and the same file, a joined table or a recording was edited.
    return new.content != old.content or (same_use and new.settings == old.settings)


def _only_covariates_differ(later: DataRecord, earlier: DataRecord) -> bool:
    """Ranked together, each entry would be there twice, beside a baseline of covariates that the user has dropped.

    A run with no covariates at all replaces nothing, so that it cannot hide a confound.
    """
    described = [(list(data.covariates), data.time, data.site) for data in (later, earlier)]
    same = (later.features, later.cohort.key) == (earlier.features, earlier.cohort.key)
    return same and bool(later.covariates) and described[0] != described[1]
