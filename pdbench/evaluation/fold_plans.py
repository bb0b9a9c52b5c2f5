"""Fold plans: which subjects are tested together. A plan depends on the subjects and labels, never on features."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.data import Dataset
from pdbench.errors import InputError
from pdbench.evaluation.fold_file import read_assignments
from pdbench.evaluation.folds import Fold
from pdbench.fitting import splits
from pdbench.recipe.schema import CrossValidation
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import digest
from pdbench.stats.designs import EXTERNAL, FOLDS, LOSO, SITES, Design

DEFAULT_FOLDS = DEFAULT_REPEATS = 5


@dataclass(frozen=True, eq=False)
class FoldPlan:
    """The folds of a study, and what the statistics must know of them."""

    id: str
    """Equal for plans that have the same folds in each repeat, whatever their number of repeats."""
    description: str
    design: Design
    cohort: Cohort
    """The subjects that are tested."""
    assignments: Mapping[int, np.ndarray]
    """For each repeat: each subject's test fold."""
    seed: int
    external: Dataset | None = None
    """The test data, where that is not the training data."""

    @classmethod
    def of(cls, study: Study) -> Self:
        """The plan that the study's recipe asks for."""
        data, cv, seed = study.data, study.recipe.cv, study.recipe.seed
        if study.test:
            return cls.on_test_data(data, study.test, seed)
        try:
            if study.fold_file:
                return cls.from_file(data, study.fold_file, cv, seed)
            if cv.folds == "site":
                return cls.site_folds(data, cv.repeats, seed)
            if cv.folds == "loso":
                return cls.smallest_folds(data, cv.repeats, seed)
            return cls.subject_folds(data, cv.folds or DEFAULT_FOLDS, cv.repeats or DEFAULT_REPEATS, seed)
        except InputError as error:
            raise study.document.error(("cv", "file" if study.fold_file else "folds"), error) from None

    @classmethod
    def subject_folds(cls, data: Dataset, count: int, repeats: int, seed: int) -> Self:
        if data.most_folds < count:
            raise InputError(
                f"cv.folds: {count} would leave a fold without {data.target.fold_needs}. {_what_works(data)}"
            )
        assignments = {
            repeat: splits.stratified(data, count, splits.derived_seed(seed, repeat))
            for repeat in range(repeats)
        }
        description = f"{count} subject folds, seed {seed}"
        return cls(f"folds-{count}-seed-{seed}", description, FOLDS, data.cohort, assignments, seed)

    @classmethod
    def smallest_folds(cls, data: Dataset, repeats: int | None, seed: int) -> Self:
        """What `cv.folds: loso` gives: each fold has one subject of the smaller class, and its share of the other.

        A subject who is tested alone can only be compared with the subjects of other fits, which biases the AUC
        down. Here every pair is scored by one fit, as in leave-pair-out cross-validation.
        """
        if (count := data.most_folds) < 2:
            raise InputError(
                f"cv.folds: loso would leave a fold without {data.target.fold_needs}. {_what_works(data)}"
            )
        plan = cls.subject_folds(data, count, repeats or loso_repeats(len(data.subject_ids), count), seed)
        description = f"{count} subject folds in place of leave-one-out, seed {seed}"
        return replace(plan, id=f"loso-{plan.id}", description=description)

    @classmethod
    def site_folds(cls, data: Dataset, repeats: int | None, seed: int) -> Self:
        """Each site is tested in turn. One with a single label has no pairs, and counts in the other metrics."""
        if not data.site:
            raise InputError(
                "cv.folds: site needs sites. Name their column as the dataset's `site`, or give a list of datasets."
            )
        if repeats not in (None, 1):
            raise InputError(
                "the sites are the folds, so repeats would all be the same. Leave cv.repeats out."
            )
        names, site = splits.sites(data)
        if len(names) < 2:
            raise InputError(f"cv.folds: site needs two sites, and all of {data.name} is from {names[0]}.")
        of_case, needs = site[data.cohort.case_subject], data.target.fold_needs
        if all(len(set(data.cohort.label[of_case == number])) < 2 for number in range(len(names))):
            raise InputError(
                f"no site of {data.name} holds {needs}, so the site gives the label away and no model can be told "
                "from one that hears the site."
            )
        for number, name in enumerate(names):
            if not data.target.most_folds(data.cohort.among(of_case != number)):
                raise InputError(
                    f"without the site {name}, the training subjects would not hold {needs}. Use subject folds: the "
                    "leaderboard then compares people of the same site, as far as the cohort allows."
                )
        description = f"each of {len(names)} sites left out in turn"
        return cls(
            f"sites-{digest(site.tolist())[:16]}-seed-{seed}",
            description,
            SITES,
            data.cohort,
            {0: site},
            seed,
        )

    @classmethod
    def on_test_data(cls, training: Dataset, test: Dataset, seed: int) -> Self:
        assignments = {0: np.zeros(len(test.subject_ids), dtype=int)}
        description = f"trained on {training.name}" + (f" ({training.subset})" if training.subset else "")
        return cls(
            f"external-{training.fingerprint}", description, EXTERNAL, test.cohort, assignments, seed, test
        )

    @classmethod
    def from_file(cls, data: Dataset, path: Path, cv: CrossValidation, seed: int) -> Self:
        assignments = read_assignments(path, data)
        counts = {len(set(fold)) for fold in assignments.values()}
        one_each = counts == {len(data.subject_ids)} and data.most_folds > 1
        for repeat, fold in assignments.items():
            if len(set(fold)) < 2:
                raise InputError(f"{path}, repeat {repeat}: one fold leaves nothing to train on.")
            for number, members in [] if one_each else _groups(fold):
                if not data.target.most_folds(data.cohort.among(np.isin(data.cohort.case_subject, members))):
                    raise InputError(
                        f"{path}, repeat {repeat}: fold {number} does not hold {data.target.fold_needs}. "
                        f"{_what_works(data)}"
                    )
        if cv.folds not in (None, "loso" if one_each else max(counts)) or (cv.repeats or 0) > len(
            assignments
        ):
            raise InputError(
                f"{path} has {max(counts)} folds and {len(assignments)} repeats. Leave cv.folds and cv.repeats out."
            )
        return cls(
            f"file-{digest({repeat: fold.tolist() for repeat, fold in assignments.items()})}",
            f"{max(counts)} subject folds from {path.name}",
            LOSO if one_each else FOLDS,
            data.cohort,
            dict(list(assignments.items())[: cv.repeats]),
            seed,
        )

    @property
    def folds_per_repeat(self) -> int:
        return max(len(np.unique(fold)) for fold in self.assignments.values())

    def folds(self) -> list[Fold]:
        """Every fold of every repeat."""
        if self.external:
            rows = np.arange(len(self.cohort.subject))
            return [
                Fold(
                    repeat=0, number=0, seed=splits.derived_seed(self.seed), test=rows, external=self.external
                )
            ]
        return [
            Fold(
                repeat=repeat,
                number=number,
                seed=splits.derived_seed(self.seed, repeat, number),
                test=rows,
                by_site=self.design.fixed_folds,
            )
            for repeat, fold in self.assignments.items()
            for number, rows in _groups(fold[self.cohort.subject])
        ]

    def shuffled_folds(self, count: int) -> list[Fold]:
        """The first repeat's folds, `count` times over, with the labels shuffled among subjects.

        Labels move within their test fold, which keeps each fold's classes as they were. A shuffle is a `repeat`.
        """
        if not count:
            return []
        repeat, assignment = next(iter(self.assignments.items()))
        first = [fold for fold in self.folds() if fold.repeat == repeat]
        groups = _groups(assignment if self.design.pairs_within_folds else np.zeros_like(assignment))
        result = []
        for shuffle in range(count):
            labels, rng = self.cohort.label.copy(), np.random.default_rng([self.seed, shuffle])
            for _, members in groups:
                labels[members] = rng.permutation(labels[members])
            result += [replace(fold, repeat=shuffle, labels=labels) for fold in first]
        return result

    def table(self) -> pd.DataFrame:
        """Each subject's test fold in each repeat, in the form that `cv: {file: ...}` reads."""
        return pd.concat(
            (
                pd.DataFrame({"subject": self.cohort.ids, "repeat": repeat, "fold": fold})
                for repeat, fold in self.assignments.items()
            ),
            ignore_index=True,
        )


def loso_repeats(subjects: int, folds: int) -> int:
    """The default repeats of `cv.folds: loso`, which need no more fits than there are subjects."""
    return min(subjects // folds, DEFAULT_REPEATS)


def _groups(fold: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each fold's number, with the positions that have it."""
    order = np.argsort(fold, kind="stable")
    numbers, starts = np.unique(fold[order], return_index=True)
    return list(zip(numbers.tolist(), np.split(order, starts[1:]), strict=True))


def _what_works(data: Dataset) -> str:
    limit = data.target.limit_on_folds(data.cohort, data.name)
    if (most := data.most_folds) < 2:
        return f"{limit}, which is too few for cross-validation."
    return f"{limit}, so use at most {most} folds."
