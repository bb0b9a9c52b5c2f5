"""The audit's ways to split. All but `subjects` leak on purpose, and nothing but the audit may import them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pdbench.data import Dataset
from pdbench.evaluation.folds import Fold
from pdbench.fitting import splits
from pdbench.fitting.entry import Entry
from pdbench.fitting.training_fold import TrainingFold, apply_steps


@dataclass(frozen=True, eq=False, kw_only=True)
class AuditSplit(Fold):
    """A random share of the subjects, or of the rows, is the test set. `repeat` counts the splits."""

    share: float
    order_seed: int
    by_rows: bool
    first: Entry | None = None
    """Its steps, which end in a sampler, are applied to all rows before the split."""

    @property
    def changes_labels(self) -> bool:
        return True

    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        data = self.labelled(data)
        if self.first:
            (stage,) = apply_steps(self.first, [_all_rows(data, self.order_seed)])
            X = np.asarray(stage.X)
            names = tuple(map(str, range(X.shape[1])))
            data = Dataset(data.name, X, stage.y, np.arange(len(X)).astype(str), names, target=data.target)
        if self.by_rows:
            # Each row passes for a person of its own, as it does in a split of rows.
            data = replace(data, subjects=np.arange(len(data.y)).astype(str), cases=None)
        test = held_out(data, self.share, self.order_seed, self.repeat)[data.subject_index]
        return data.take(~test), data.take(test)


@lru_cache(maxsize=1)
def _all_rows(data: Dataset, seed: int) -> TrainingFold:
    """The same for every split, so that a worker resamples once."""
    return TrainingFold(data, seed)


def held_out(data: Dataset, share: float, seed: int, split: int) -> np.ndarray:
    """Per subject, whether it is tested in this split: about `share` of each stratum.

    Successive splits walk round one random order, so a few of them test each subject about equally often.
    """
    tested = np.zeros(len(data.subject_ids), dtype=bool)
    turn, place = divmod(split, int(np.ceil(1 / share - 1e-9)))
    order, strata = splits.shuffled(data, splits.derived_seed(seed, turn)), data.target.strata(data.cohort)
    for stratum in np.unique(strata):
        members = order[strata[order] == stratum]
        count = int(np.clip(round(share * len(members)), 1, len(members) - 1))
        tested[members[(round(place * share * len(members)) + np.arange(count)) % len(members)]] = True
    return tested


def audit_splits(
    data: Dataset, protocol: str, share: float, count: int, seed: int, first: Entry | None
) -> list[Fold]:
    """The random splits of one protocol."""
    result: list[Fold] = []
    for split in range(count):
        shuffled = data.cohort.shuffled_labels(np.random.default_rng([seed, split]))
        result.append(
            AuditSplit(
                repeat=split,
                number=0,
                seed=splits.derived_seed(seed, split, 0),
                test=np.empty(0, dtype=int),  # resampling makes rows that are not the data's
                labels=shuffled if protocol == "shuffled_labels" else None,
                share=share,
                order_seed=splits.derived_seed(seed, "audit"),
                by_rows=protocol != "subjects",
                first=first,
            )
        )
    return result
