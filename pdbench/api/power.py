"""Planning a study: what it can show, and how many subjects it needs."""

from numbers import Integral, Real

import pandas as pd

from pdbench.errors import InputError
from pdbench.stats.planning import PlannedStudy

WANTED_POWERS = (0.8, 0.9)
_MOST = 1_000_000


def power(
    auc: float,
    *,
    patients: int | None = None,
    controls: int | None = None,
    patient_share: float | None = None,
    entries: int = 1,
    primary: bool = False,
    folds: int = 5,
    repeats: int = 5,
) -> pd.DataFrame:
    """Give the chance that a planned study shows a model to be better than chance, or the subjects that it needs.

    Parameters
    ----------
    auc : float
        The model's true AUC when it is trained on a study of that size. From 0.51 to 0.99.
    patients, controls : int, optional
        The planned numbers of subjects. Without them, the numbers for 80% and 90% power are found.
    patient_share : float, default 0.5
        The share of subjects who are patients, when the numbers are to be found. From 0.01 to 0.99.
    entries : int, default 1
        How many models or pipelines will be tested, this one included. They are assumed to read similar features.
    primary : bool, default False
        Whether this model is named as the primary one beforehand.
    folds, repeats : int, default 5
        Of the cross-validation.

    Returns
    -------
    DataFrame
        A row for the planned study, or one each for 80% and 90% power. The columns are `auc`, `patients`,
        `controls`, `subjects`, `power`, and the 95% interval of a study that observes this AUC: `auc_low`,
        `auc_high` and `width`.

    Examples
    --------
    >>> power(0.8, patients=24, controls=8)[["power", "width"]].round(2).values.tolist()
    [[0.74, 0.42]]
    >>> power(0.7, entries=20)["subjects"].tolist()
    [124, 152]
    """
    _check_between("auc", auc, 0.51, 0.99)
    _check_count("entries", entries, least=1)
    _check_count("folds", folds, least=2)
    _check_count("repeats", repeats, least=1)
    if not isinstance(primary, bool):
        raise InputError(f"primary must be True or False, not {primary!r}.")
    study = PlannedStudy(float(auc), int(entries), primary, int(folds), int(repeats))
    if patients is None and controls is None:
        patient_share = 0.5 if patient_share is None else patient_share
        _check_between("the share of patients", patient_share, 0.01, 0.99)
        sizes = [study.class_sizes(wanted, patient_share) for wanted in WANTED_POWERS]
    elif patients is None or controls is None:
        raise InputError("give the numbers of both patients and controls, or neither to have them found.")
    elif patient_share is not None:
        raise InputError(
            "give either the share of patients or the numbers of patients and controls, not both."
        )
    else:
        _check_count("patients", patients, least=2)
        _check_count("controls", controls, least=2)
        if (smaller := min(patients, controls)) < folds:
            raise InputError(
                f"{folds} folds need at least {folds} patients and {folds} controls. "
                f"Plan more subjects, or at most {smaller} folds."
            )
        sizes = [(int(controls), int(patients))]
    return pd.DataFrame([_row(study, *class_sizes) for class_sizes in sizes])


def _row(study: PlannedStudy, controls: int, patients: int) -> dict[str, float]:
    low, high = study.interval(controls, patients)
    return {
        "auc": study.auc,
        "patients": patients,
        "controls": controls,
        "subjects": patients + controls,
        "power": study.power(controls, patients),
        "auc_low": low,
        "auc_high": high,
        "width": high - low,
    }


def _check_between(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(f"{name} must be a number from {least} to {most}, not {value!r}.")


def _check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= _MOST:
        raise InputError(f"{name} must be a whole number from {least} to {_MOST:,}, not {value!r}.")
