"""Fold plans: which subjects are tested together."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pdbench.data import Dataset, read_text_table
from pdbench.errors import InputError, listed
from pdbench.fitting import splits
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import digest
from pdbench.store.records import PlanRecord

FOLDS = REPEATS = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Fold:
    """One split into training and test recordings."""

    repeat: int
    number: int
    seed: int
    test: np.ndarray
    """The test recordings' positions."""
    labels: np.ndarray | None = None
    """Each subject's label, where those are shuffled."""
    external: Dataset | None = None
    """The test recordings, where they are not among the data's."""

    @property
    def name(self) -> str:
        return f"r{self.repeat}-f{self.number}"

    @property
    def own_labels(self) -> bool:
        """Whether the test labels differ from the data's, and must be stored with the predictions."""
        return self.labels is not None

    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        """The training data and the test data."""
        data = self.labelled(data)
        if self.external:
            return data, self.external
        return data.take(np.delete(np.arange(len(data.y)), self.test)), data.take(self.test)

    def labelled(self, data: Dataset) -> Dataset:
        return data if self.labels is None else replace(data, y=self.labels[data.subject_index])


Plan = tuple[PlanRecord, list[Fold]]


def plan(study: Study) -> Plan:
    """The study's folds."""
    data, seed = study.data, study.recipe.seed
    if study.test:
        description = f"trained on {data.name}"
        record = PlanRecord(
            id=f"external-{data.fingerprint}", design="external", description=description, folds=1
        )
        rows = np.arange(len(study.test.y))
        return record, [
            Fold(repeat=0, number=0, seed=splits.derived_seed(seed), test=rows, external=study.test)
        ]
    try:
        record, assignments = _from_file(study, study.fold_file) if study.fold_file else _drawn(study)
    except InputError as error:
        raise study.document.error(("cv", "file" if study.fold_file else "folds"), error) from None
    return record, [
        Fold(repeat=repeat, number=number, seed=splits.derived_seed(seed, repeat, number), test=rows)
        for repeat, fold in assignments.items()
        for number, rows in _groups(fold[data.subject_index])
    ]


def permuted(data: Dataset, record: PlanRecord, folds: list[Fold], seed: int, count: int) -> list[Fold]:
    """The first repeat's folds, `count` times over, with the labels shuffled among subjects.

    Labels move within their test fold, which keeps each fold's classes as they were. A shuffle is a `repeat`.
    """
    first = [fold for fold in folds if fold.repeat == folds[0].repeat]
    groups = (
        [np.unique(data.subject_index[fold.test]) for fold in first] if record.design == "folds" else None
    )
    result = []
    for shuffle in range(count):
        labels, rng = data.subject_labels.copy(), np.random.default_rng([seed, shuffle])
        for members in groups or [np.arange(len(labels))]:
            labels[members] = rng.permutation(labels[members])
        result += [replace(fold, repeat=shuffle, labels=labels) for fold in first]
    return result


def _groups(fold: np.ndarray) -> list[tuple[int, np.ndarray]]:
    order = np.argsort(fold, kind="stable")
    numbers, starts = np.unique(fold[order], return_index=True)
    return list(zip(numbers.tolist(), np.split(order, starts[1:]), strict=True))


def _drawn(study: Study) -> tuple[PlanRecord, dict[int, np.ndarray]]:
    data, cv, seed = study.data, study.recipe.cv, study.recipe.seed
    count, subjects = cv.folds or FOLDS, len(data.subject_ids)
    if data.most_folds < (2 if count == "loso" else count):
        raise InputError(f"cv.folds: {count} would leave a class out of a fold. {_what_works(data)}")
    if count == "loso":
        record = PlanRecord(id="loso", design="loso", description="leave-one-subject-out", folds=subjects)
        return record, {0: np.arange(subjects)}
    description = f"{count} subject folds, seed {seed}"
    return PlanRecord(
        id=f"folds-{count}-seed-{seed}", design="folds", description=description, folds=count
    ), {
        repeat: splits.stratified(data, count, splits.derived_seed(seed, repeat))
        for repeat in range(cv.repeats or REPEATS)
    }


def _what_works(data: Dataset) -> str:
    most = data.most_folds
    if most < 2:
        return f"The smaller class of {data.name} has 1 subject, and cross-validation needs at least 2."
    return f"The smaller class of {data.name} has {most} subjects, so use at most {most} folds, or loso."


def _from_file(study: Study, path: Path) -> tuple[PlanRecord, dict[int, np.ndarray]]:
    data, cv, table = study.data, study.recipe.cv, read_text_table(path)
    if not {"subject", "fold"} <= set(table.columns) or table.empty:
        raise InputError(f"{path} needs the columns subject, repeat and fold, and a row for each subject.")
    known = set(data.subject_ids)
    # An export puts an apostrophe before an id that a spreadsheet would run as a formula.
    ids = [
        name if name in known or name[1:] not in known else name.removeprefix("'")
        for name in table["subject"]
    ]
    table = table.assign(subject=ids, repeat=table.get("repeat", "0"))
    for column in ("repeat", "fold"):
        if wrong := table[column][~table[column].str.fullmatch(r"[0-9]{1,9}(\.0)?")].tolist():
            raise InputError(f"{path}: {column} must be a whole number, not {wrong[0]!r}.")
        table[column] = table[column].astype(float).astype(int)
    assignments = {}
    for repeat in sorted(set(table["repeat"])):
        rows, where = table[table["repeat"] == repeat], f"{path}, repeat {repeat}"
        given = set(rows["subject"])
        for cause, subjects in (
            (f"are not in {data.name}", given - known),
            ("have no fold", known - given),
            ("are listed twice", set(rows["subject"][rows["subject"].duplicated()])),
        ):
            if subjects:
                raise InputError(f"{where}: these subjects {cause}: {listed(sorted(subjects))}.")
        assignments[repeat] = rows.set_index("subject")["fold"].loc[data.subject_ids].to_numpy()
    counts = {len(set(fold)) for fold in assignments.values()}
    loso = counts == {len(data.subject_ids)} and data.most_folds > 1
    for repeat, fold in assignments.items():
        if len(set(fold)) < 2:
            raise InputError(f"{path}, repeat {repeat}: one fold leaves nothing to train on.")
        for number, members in [] if loso else _groups(fold):
            if len(set(data.subject_labels[members])) < 2:
                raise InputError(f"{path}, repeat {repeat}: fold {number} lacks a class. {_what_works(data)}")
    if cv.folds not in (None, "loso" if loso else max(counts)) or (cv.repeats or 0) > len(assignments):
        raise InputError(
            f"{path} has {max(counts)} folds and {len(assignments)} repeats. Leave cv.folds and cv.repeats out."
        )
    record = PlanRecord(
        id=f"file-{digest({repeat: fold.tolist() for repeat, fold in assignments.items()})}",
        design="loso" if loso else "folds",
        description=f"{max(counts)} subject folds from {path.name}",
        folds=max(counts),
    )
    return record, dict(list(assignments.items())[: cv.repeats])
