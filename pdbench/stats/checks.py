"""Refusing a cohort or predictions from which the statistics would be wrong."""

from collections.abc import Mapping

import numpy as np

from pdbench.cohort import Cohort
from pdbench.errors import InputError, listed
from pdbench.stats.designs import Design
from pdbench.stats.predictions import Predictions
from pdbench.stats.scoring import scoring_of


def check(cohort: Cohort, entries: Mapping[str, Predictions], design: Design) -> None:
    """Raise an `InputError` that names the first fault. Each array is read a few times, and never sorted."""
    _check_cohort(cohort)
    if len(primary := sorted(name for name, entry in entries.items() if entry.primary)) > 1:
        raise InputError(f"only one entry can be primary, and these are: {listed(primary)}.")
    first_folds: dict[int, tuple[str, np.ndarray]] = {}
    for name, entry in entries.items():
        scored = entry.cohort or cohort
        if scored is not cohort:
            _check_cohort(scored)
            if not np.array_equal(scored.label, cohort.label):
                raise InputError(f"entry {name!r} has other subjects or labels than the table's cohort.")
        one_recording = scored.one_recording
        if fault := _shape_fault(entry, len(scored.subject)) or _value_fault(entry, scored):
            raise InputError(f"entry {name!r} {fault}")
        for repeat, folds in zip(entry.repeats, entry.fold[:, one_recording], strict=True):
            first, shared = first_folds.setdefault(repeat, (name, folds))
            if first == name and (fault := _design_fault(folds, design)):
                raise InputError(f"entry {name!r}, repeat {repeat}: {fault}")
            if not same_split(folds, shared):
                raise InputError(
                    f"entries {first!r} and {name!r} have different folds in repeat {repeat}, so they cannot "
                    "be compared. Score all entries on the same folds."
                )


def _check_cohort(cohort: Cohort) -> None:
    label, unit = np.asarray(cohort.label), "case" if cohort.has_cases else "subject"
    is_vector = label.ndim == 1 and label.size and label.dtype.kind in "biufO"
    if wanted := scoring_of(cohort).label_fault(label if is_vector else np.array([None])):
        raise InputError(
            f"the cohort's `label` must hold {wanted} for each {unit}. For another kind of label, set `target`."
        )
    for field, position in (("subject", cohort.subject), ("cases", cohort.case)):
        position = np.asarray(position)
        if (
            position.shape != (np.size(cohort.subject),)
            or not position.size
            or position.dtype.kind not in "iu"
        ):
            raise InputError(
                f"the cohort's `{field}` must hold a whole number for each recording, which is a position from 0. "
                "Cohort.of makes those from ids."
            )
    case = np.asarray(cohort.case)
    if case.min() < 0 or case.max() != len(label) - 1 or not np.bincount(case.astype(int)).all():
        raise InputError(
            f"the cohort has {len(label)} labels, so its `{'cases' if cohort.has_cases else unit}` must hold each "
            f"number from 0 to {len(label) - 1}, and no other. Give one label for each {unit}, not for each recording."
        )
    steps = np.diff(cohort.case_subject, prepend=-1)
    if not np.isin(steps, (0, 1)).all() or (cohort.case_subject[case] != cohort.subject).any():
        raise InputError("each case must have one subject, and lie in their order. Cohort.of sees to that.")
    if cohort.covariates.shape[1] and len(cohort.covariates) != len(label):
        raise InputError(
            f"the cohort's `covariates` have {len(cohort.covariates)} rows. Give one for each of the "
            f"{len(label)} {unit}s."
        )


def _shape_fault(entry: Predictions, recordings: int) -> str | None:
    if np.ndim(entry.repeats) != 1 or not 0 < len(set(entry.repeats)) == len(entry.repeats):
        return f"has the repeats {entry.repeats}. Give each repeat's number once, as in (0, 1, 2)."
    shape = (len(entry.repeats), recordings)
    for field in ("probability", "fold", "threshold"):
        values = getattr(entry, field)
        if not isinstance(values, np.ndarray) or (field != "fold" and values.dtype.kind not in "biuf"):
            return f"must give `{field}` as a NumPy array of numbers."
        if (values.shape[:2] if field == "probability" else values.shape) != shape:
            return (
                f"has `{field}` of shape {values.shape}. It must be {shape}: a row for each repeat and a "
                "column for each recording."
            )
    return None


def _value_fault(entry: Predictions, cohort: Cohort) -> str | None:
    subject, one_recording = np.asarray(cohort.subject), cohort.one_recording
    if fault := scoring_of(cohort).prediction_fault(entry.probability, np.asarray(cohort.label)):
        return fault
    if not np.isfinite(entry.threshold).all():
        return "has thresholds that are not numbers. Give one for every recording, such as 0.5."
    if entry.fold.dtype.kind == "f" and np.isnan(entry.fold).any():
        return "has recordings without a fold. Give the test fold of every recording."
    for field, values, fix in (
        ("fold", entry.fold, "A model then trains on a speaker that it is tested on. Split by subject."),
        ("threshold", entry.threshold, "Use one threshold throughout a fold."),
    ):
        if (differs := values != values[:, one_recording[subject]]).any():
            row, recording = np.argwhere(differs)[0]
            return (
                f"gives the recordings of subject {subject[recording]} more than one {field} in repeat "
                f"{entry.repeats[row]}. {fix}"
            )
    return None


def _design_fault(folds: np.ndarray, design: Design) -> str | None:
    if design.pools_fits and len(set(folds.tolist())) < len(folds):
        return "the design is 'loso', but some subjects share a fold. Use the design 'folds'."
    return None


def same_split(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether the same subjects share a fold in both, whatever the folds' numbers."""
    if np.array_equal(first, second):
        return True
    pairs = set(zip(first.tolist(), second.tolist(), strict=True))
    return len(pairs) == len(set(first.tolist())) == len(set(second.tolist()))
