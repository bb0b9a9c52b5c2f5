"""How an input differs from the data on which a model was trained and tested."""

import numpy as np

from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.errors import counted, joined, listed


def notes_on(card: ModelCard, rows: ModelInput, prediction: np.ndarray) -> list[str]:
    """Why these predictions may be less sure than the card's scores."""
    notes = [*rows.notes, *(f"Skipped {name}: {cause}" for name, cause in rows.skipped.items())]
    far = card.far_outside(rows.X, rows.covariates)
    if count := int(far.any(axis=1).sum()):
        which = (
            "This recording is"
            if len(far) == 1
            else f"{count:,} of {len(far):,} recordings {'is' if count == 1 else 'are'}"
        )
        notes.append(
            f"{which} far outside the training range, in {listed(far.columns[far.any()], 4)}. "
            "The model's score means little there: check the units, or how the voice was recorded."
        )
    for covariate in card.covariates:
        if covariate.role == "file" and len(covariate.levels or ()) == 1:
            continue  # one codec in training has no effect on the model
        if covariate.levels is not None and (
            new := set(rows.covariates[covariate.name].dropna()) - set(covariate.levels)
        ):
            notes.append(
                f"The model does not know the {covariate.name} {listed(map(repr, sorted(new)), 4)}, and takes it as an "
                "average one. Its tested scores may not hold there."
            )
    low, high = card.data.label_range
    if count := int(((prediction < low) | (prediction > high)).sum()):
        notes.append(
            f"{counted(count, 'prediction lies', 'predictions lie')} outside the range of the training labels, "
            f"{low:.4g} to {high:.4g}."
        )
    if card.reads == "features" and (missing := int(rows.missing(card).sum())):
        notes.append(f"Filled in from the training data: {counted(missing, 'missing value')}.")
    return notes + (_fewer_tasks(card, rows) if card.tasks else _fewer_recordings(card, rows))


def _fewer_tasks(card: ModelCard, rows: ModelInput) -> list[str]:
    groups, lacks = np.arange(len(rows.X)) if rows.groups is None else rows.groups, []
    for task in card.tasks:
        counts, usual = np.bincount(groups, rows.tasks == task.name), task.recordings_per_case
        for how, which in (
            ("no recording", counts == 0),
            (f"one recording, not about {usual:.0f},", (counts == 1) & (usual > 1)),
        ):
            if which.any():
                who = f" for {int(which.sum()):,} of {len(counts):,}" if len(counts) > 1 else ""
                lacks.append(f"{how} of {task.name}{who}")
    if not lacks:
        return []
    note = (
        f"The model was tested on {joined(card.task_names)}, and here there is {joined(lacks)}, so it may be wrong "
        "more often than its tested scores suggest."
    )
    if rows.groups is None and len(rows.X) > 1:
        note += " To combine a person's recordings, give their subject."
    return [note]


def _fewer_recordings(card: ModelCard, rows: ModelInput) -> list[str]:
    cases, unit = card.data.cases, rows.unit
    usual = cases.recordings_per_case if cases else card.data.recordings_per_subject
    lone = 0 if rows.groups is None else int((np.bincount(rows.groups) == 1).sum())
    if usual <= 1 or not (lone or rows.groups is None):
        return []
    who = f"{counted(lone, f'{unit} has', f'{unit}s have')} only one" if lone else "each is scored alone"
    note = (
        f"The model was tested on about {usual:.0f} recordings per {'case' if cases else 'subject'}, and here {who}, "
        "so it may be wrong more often than its tested scores suggest."
    )
    if cases and cases.columns and rows.groups is None and len(rows.X) > 1:
        note += f" To combine a case's recordings, give their subject and {joined(cases.columns)}."
    return [note]
