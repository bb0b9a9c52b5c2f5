"""What else differs between the classes, and whether scores hold within each sex and age band."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.designs import Design
from pdbench.stats.estimates import estimates
from pdbench.stats.metrics import ESTIMATES
from pdbench.stats.panel import Panel
from pdbench.stats.predictions import Predictions

AGE_BANDS = {"under 50": 50, "50 to 59": 60, "60 to 69": 70, "70 and over": math.inf}
MISSING = "(missing)"
_OTHER = "(other)"
_MOST_LEVELS = 10
_ADULT = 18
"""An age column that never reaches this holds codes for groups, not years."""


def covariates_by_class(cohort: Cohort) -> pd.DataFrame:
    """A row per numeric covariate, or per `level` of one that is text or has at most two values.

    `controls` and `patients` count the subjects with a value, or at the level. `control_mean` and
    `patient_mean` are their means, with `control_sd` and `patient_sd`, or the level's share of each class.
    `p` is two-sided and uncorrected: Mann-Whitney's, or Fisher's for the level against the rest.
    Missing values are a level of their own, since they too can give the class away.
    """
    columns = ["covariate", "level", "controls", "patients"]
    columns += ["control_mean", "patient_mean", "control_sd", "patient_sd", "p"]
    rows = []
    for name, values in cohort.covariates.items():
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            rows.append({"covariate": name} | _numeric(values.to_numpy(float, na_value=np.nan), cohort.label))
            levels = {MISSING: values.isna().to_numpy()} if values.hasnans else {}
        else:
            levels = _levels(values)
        rows += [{"covariate": name, "level": key} | _level(at, cohort.label) for key, at in levels.items()]
    return pd.DataFrame(rows, columns=columns)


def subgroup_scores(cohort: Cohort, entries: Mapping[str, Predictions], design: Design | str) -> pd.DataFrame:
    """Each entry's metrics and intervals within each sex and age band; no rows without such covariates.

    They are found by the word sex, gender or age in their name. Codes such as 0 and 1 are shown as they are,
    since datasets differ on which is which. A group with one class has no AUC.
    """
    tables = []
    if entries and (groups := list(_subgroups(cohort.covariates))):
        panel = Panel.of(cohort, entries, design)
        for covariate, group, members in groups:
            subgroup = panel.among(members)
            controls, patients = subgroup.class_sizes
            who = {"covariate": covariate, "group": group, "controls": controls, "patients": patients}
            tables.append(pd.DataFrame({"entry": list(panel.names), **who, **estimates(subgroup)}))
    if not tables:
        return pd.DataFrame(columns=["entry", "covariate", "group", "controls", "patients", *ESTIMATES])
    return pd.concat(tables, ignore_index=True)


def sex_or_age(name: object) -> str:
    """What a covariate holds, by the words in its name: "sex", "age", or neither ("")."""
    words = _words(name)
    return "age" if "age" in words else "sex" if words & {"sex", "gender"} else ""


def _words(name: object) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))}


def _subgroups(covariates: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    for name, values in covariates.items():
        if "age" in _words(name) and pd.api.types.is_numeric_dtype(values) and (values >= _ADULT).any():
            bands = pd.cut(values, [-math.inf, *AGE_BANDS.values()], right=False, labels=list(AGE_BANDS))
            levels = {band: (bands == band).to_numpy() for band in AGE_BANDS}
            levels[MISSING] = bands.isna().to_numpy()
        elif sex_or_age(name):
            levels = _levels(values)
        else:
            continue
        yield from ((str(name), level, members) for level, members in levels.items() if members.any())


def _levels(values: pd.Series) -> dict[str, np.ndarray]:
    """Who is at each level. Case and outer spaces do not count, and the rarest of many levels are merged."""
    text = pd.Series([_text(value) for value in values], dtype=object)
    common = text[text != MISSING].value_counts().sort_index().nlargest(_MOST_LEVELS).index
    text = text.where(text.isin([*common, MISSING]), _OTHER)
    levels = {level: (text == level).to_numpy() for level in [*sorted(common), _OTHER, MISSING]}
    return {level: members for level, members in levels.items() if members.any()}


def _text(value: Any) -> str:
    if pd.isna(value):
        return MISSING
    return (f"{value:.15g}" if isinstance(value, float) else str(value).strip().lower()) or MISSING


def _numeric(values: np.ndarray, label: np.ndarray) -> dict[str, float]:
    known = ~np.isnan(values)
    values, label = values[known], label[known]
    controls, patients = pd.Series(values[label == 0]), pd.Series(values[label == 1])
    return {
        "controls": len(controls),
        "patients": len(patients),
        "control_mean": controls.mean(),
        "patient_mean": patients.mean(),
        "control_sd": controls.std(),
        "patient_sd": patients.std(),
        "p": _mann_whitney(controls, patients),
    }


def _level(members: np.ndarray, label: np.ndarray) -> dict[str, float]:
    controls, patients = members[label == 0], members[label == 1]
    return {
        "controls": int(controls.sum()),
        "patients": int(patients.sum()),
        "control_mean": controls.mean() if controls.size else math.nan,
        "patient_mean": patients.mean() if patients.size else math.nan,
        "p": _fisher(controls, patients),
    }


# SciPy's tests are imported where they are used: that takes longer than ranking a table does.


def _mann_whitney(controls: pd.Series, patients: pd.Series) -> float:
    """By the normal approximation, corrected for ties and continuity."""
    from scipy.stats import mannwhitneyu

    if not (controls.size and patients.size):
        return math.nan
    return float(mannwhitneyu(controls, patients, method="asymptotic").pvalue)


def _fisher(controls: np.ndarray, patients: np.ndarray) -> float:
    from scipy.stats import fisher_exact

    if not (controls.size and patients.size):
        return math.nan
    return float(fisher_exact([np.bincount(members, minlength=2) for members in (controls, patients)]).pvalue)
