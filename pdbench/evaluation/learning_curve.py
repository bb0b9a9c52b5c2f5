"""`curve`: an entry's AUC on the same test folds, with fewer and fewer training subjects."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pdbench import stats
from pdbench.data import Dataset
from pdbench.errors import counted
from pdbench.evaluation.analysis import ScoredEntry
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.fitting import splits
from pdbench.stats.maximum import upper_tail
from pdbench.stats.pairs import paired
from pdbench.stats.panel import Panel
from pdbench.store import arrays
from pdbench.store.analyses import CurvePoint, CurveRecord, Rise
from pdbench.store.records import EntryRecord

SHARES = (0.125, 0.25, 0.5, 0.75)
TESTED_SHARE = 0.5
"""The whole training folds are tested against this share, or against the next larger one that has a score."""
LEAST_FOLDS = 2


@dataclass(frozen=True, eq=False, kw_only=True)
class SmallerFold(Fold):
    """A fold with only some of its training subjects. Those of a smaller size are among those of a larger."""

    whole: Fold
    strata: Mapping[str, int]
    """By the id of each subject that may be trained on."""
    counts: tuple[int, ...]
    """How many training subjects of each stratum stay."""

    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        training, test = self.whole.arrange(data)
        order = splits.random_order(training, splits.derived_seed(self.seed, "curve"))
        strata = np.array([self.strata[subject] for subject in training.subject_ids[order]])
        kept = np.concatenate([order[strata == stratum][:count] for stratum, count in enumerate(self.counts)])
        return training.take(np.isin(training.subject_index, kept)), test


def learning_curve(scored: ScoredEntry) -> CurveRecord:
    """The last point is the entry's own result, so it equals the leaderboard's."""
    key = scored.key(list(scored.plan.assignments))
    return scored.analysed(CurveRecord, key, lambda: _measure(scored, key))


def _measure(scored: ScoredEntry, key: str) -> CurveRecord:
    plan, whole = scored.plan, _training_counts(scored)
    # The same numbers in every fold: a share of patients that follows the test subject would bias a pooled AUC.
    fewest = whole.min(0)
    by_share = {share: tuple(int(count * share + 0.5) for count in fewest) for share in SHARES}
    full = round(whole.sum(1).mean())
    sizes = {sum(counts): counts for counts in by_share.values() if 0 < sum(counts) < full}
    fitted = _fit(scored, {size: counts for size, counts in sizes.items() if _is_enough(scored, counts)})
    points = []
    predictions: dict[int, stats.Predictions] = {}
    for size in (*sizes, full):
        record = scored.record if size == full else fitted.get(size)
        if record is None:
            reason = (
                f"they would not fill {LEAST_FOLDS} folds that hold {scored.study.data.target.fold_needs}."
            )
            points.append(CurvePoint(subjects=size, status="too small", reason=reason))
        elif record.error:
            # Estimators refuse too few rows with a ValueError. If fewer were enough, that is not the cause.
            too_small = not predictions and record.error.startswith("ValueError")
            status = "too small" if too_small else "failed"
            points.append(
                CurvePoint.model_validate({"subjects": size, "status": status, "reason": record.error})
            )
        else:
            predictions[size] = arrays.predictions(record, scored.table.data)
            row = stats.compare(plan.cohort, {record.name: predictions[size]}, plan.design).table.iloc[0]
            points.append(
                CurvePoint(
                    subjects=size,
                    auc=row["concordance"],
                    low=row["concordance_low"],
                    high=row["concordance_high"],
                )
            )
    half = min((size for size in predictions if sum(by_share[TESTED_SHARE]) <= size < full), default=None)
    rise = None
    if half is not None:
        panel = Panel.of(plan.cohort, {"all": predictions[full], "fewer": predictions[half]}, plan.design)
        rise = Rise(from_subjects=half, p=upper_tail(paired(panel, 1).z)[0])
    return CurveRecord(
        key=key, folds=plan.folds_per_repeat, repeats=len(plan.assignments), points=points, rise=rise
    )


def _training_counts(scored: ScoredEntry) -> np.ndarray:
    """For each fold, its training subjects of each stratum."""
    data = scored.study.data
    narrow = data.select((scored.entry.features or data.features)[:1])
    trainings = (fold.arrange(narrow)[0] for fold in scored.plan.folds())
    strata = _strata(data)
    by_fold = ([strata[subject] for subject in training.subject_ids] for training in trainings)
    return np.array([np.bincount(found, minlength=max(strata.values()) + 1) for found in by_fold])


def _strata(data: Dataset) -> dict[str, int]:
    return dict(zip(data.subject_ids, data.target.strata(data.cohort).tolist(), strict=True))


def _is_enough(scored: ScoredEntry, counts: tuple[int, ...]) -> bool:
    """Whether so many subjects of each stratum leave room for inner folds."""
    cohort, target = scored.study.data.cohort, scored.study.data.target
    strata = target.strata(cohort)
    kept = np.concatenate([np.flatnonzero(strata == stratum)[:count] for stratum, count in enumerate(counts)])
    return target.most_folds(cohort.among(np.isin(cohort.case_subject, kept))) >= LEAST_FOLDS


def _fit(scored: ScoredEntry, sizes: dict[int, tuple[int, ...]]) -> dict[int, EntryRecord]:
    """For each size, a copy of the entry's record with the folds of that size."""
    scored.execution.say(f"Fitting {scored.entry.name} at {counted(len(sizes), 'smaller size')}.")
    requests, strata = {}, _strata(scored.study.data)
    for size, counts in sizes.items():
        folds: list[Fold] = [
            SmallerFold(
                repeat=fold.repeat,
                number=fold.number,
                seed=fold.seed,
                test=fold.test,
                by_site=fold.by_site,
                whole=fold,
                strata=strata,
                counts=counts,
            )
            for fold in scored.plan.folds()
        ]
        subfolder = f"{CurveRecord.subfolder}/{size}-{scored.key(counts)}"
        requests[size] = FitRequest(scored.entry, folds, scored.table, scored.record, subfolder)
    fill(list(requests.values()), scored.study.data, scored.execution, scored.compute)
    return {size: scored.record.model_copy(update={"folds": fits.results}) for size, fits in requests.items()}
