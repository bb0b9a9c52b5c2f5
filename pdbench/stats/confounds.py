"""What else goes with the label, and whether scores hold within each sex and age band."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.covariate_model import MISSING, levels
from pdbench.stats.designs import Design
from pdbench.stats.estimates import estimates
from pdbench.stats.panel import Panel
from pdbench.stats.predictions import Predictions

AGE_BANDS = {"under 50": 50, "50 to 59": 60, "60 to 69": 70, "70 and over": math.inf}
_MOST_LEVELS = 10
_ADULT = 18
"""An age column that never reaches this holds codes for groups, not years."""


def class_columns(classes: Sequence[str] = ()) -> list[tuple[str, str, str]]:
    """For each label: the names of the columns of its count, mean and sd. By default, of controls and patients."""
    if classes:
        return [(f"count_{name}", f"mean_{name}", f"sd_{name}") for name in classes]
    return [(f"{name}s", f"{name}_mean", f"{name}_sd") for name in ("control", "patient")]


def covariates_by_class(cohort: Cohort, classes: Sequence[str] = ()) -> pd.DataFrame:
    """A row per numeric covariate, or per `level` of one that is text or has at most two values.

    `controls` and `patients` count the cases with a value, or at the level. `control_mean` and
    `patient_mean` are their means, with `control_sd` and `patient_sd`, or the level's share of each class.
    With the names of the `classes`, those columns are `count_NAME`, `mean_NAME` and `sd_NAME`.
    `p` is two-sided and uncorrected: Mann-Whitney's, or Fisher's for the level against the rest; for more classes,
    Kruskal-Wallis's or Pearson's. There is none if a subject has several cases.
    Missing values are a level of their own, since they too can give the class away.
    """
    names, rows = class_columns(classes), []
    for name, level, values in _described(cohort.covariates):
        groups = [
            pd.Series(values[cohort.label == label], dtype=float).dropna() for label in range(len(names))
        ]
        test = _same_shares if level else _same_ranks
        row = {
            "covariate": name,
            "level": level or math.nan,
            "p": math.nan if cohort.has_cases else test(groups),
        }
        for (count, mean, sd), group in zip(names, groups, strict=True):
            row[count] = int(group.sum()) if level else len(group)
            row |= {mean: group.mean(), sd: math.nan if level else group.std()}
        rows.append(row)
    return pd.DataFrame(rows, columns=["covariate", "level", *np.ravel(names, order="F").tolist(), "p"])


def covariates_by_score(cohort: Cohort) -> pd.DataFrame:
    """The rows of `covariates_by_class`, for a score. Each of the `subjects` counts once, by their mean.

    A number has its `spearman` correlation with the score, and a level the `score_mean` and `score_sd` of those at
    it. `p` is two-sided and uncorrected: Spearman's, or Mann-Whitney's for the level against the rest. A level has
    none if a subject is both at it and not.
    """
    rows, score, subject = [], pd.Series(cohort.label), cohort.case_subject
    for name, level, values in _described(cohort.covariates):
        if level:
            at, rest = (score[members].groupby(subject[members]).mean() for members in (values, ~values))
            p = math.nan if at.index.isin(rest.index).any() else _same_ranks([at, rest])
            figures = {
                "level": level,
                "subjects": len(at),
                "score_mean": at.mean(),
                "score_sd": at.std(),
                "p": p,
            }
        else:
            means = (
                pd.DataFrame({"value": values, "score": score, "subject": subject})
                .dropna()
                .groupby("subject")
                .mean()
            )
            figures = {"subjects": len(means), **_spearman(means)}
        rows.append({"covariate": name, **figures})
    return pd.DataFrame(
        rows, columns=["covariate", "level", "subjects", "score_mean", "score_sd", "spearman", "p"]
    )


def subgroup_scores(
    cohort: Cohort, entries: Mapping[str, Predictions], design: Design | str, classes: Sequence[str] = ()
) -> pd.DataFrame:
    """Each entry's metrics and intervals within each sex and age band; no rows without such covariates.

    They are found by the word sex, gender or age in their name. Codes such as 0 and 1 are shown as they are,
    since datasets differ on which is which. A group with one class has no AUC. Each group has its number of
    `subjects`, and for classes, the cases of each, named as in `covariates_by_class`.
    """
    tables = []
    if entries and (groups := list(_subgroups(cohort.covariates))):
        panel = Panel.of(cohort, entries, design)
        for covariate, group, members in groups:
            subgroup = panel.among(members)
            who = {"covariate": covariate, "group": group, "subjects": subgroup.cohort.subject_count}
            if subgroup.label.dtype.kind != "f":
                who |= {
                    count: (subgroup.label == label).sum()
                    for label, (count, _, _) in enumerate(class_columns(classes))
                }
            tables.append(pd.DataFrame({"entry": list(panel.names), **who, **estimates(subgroup)}))
    if not tables:
        return pd.DataFrame(columns=["entry", "covariate", "group", "subjects"])
    return pd.concat(tables, ignore_index=True)


def sex_or_age(name: object) -> str:
    """What a covariate holds, by the words in its name: "sex", "age", or neither ("")."""
    words = _words(name)
    return "age" if "age" in words else "sex" if words & {"sex", "gender"} else ""


def _words(name: object) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))}


def _described(covariates: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    """Each numeric covariate's name, no level and its values; and each level's covariate, name and mask."""
    for name, values in covariates.items():
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 2:
            yield str(name), "", values.to_numpy(float, na_value=np.nan)
            groups = {MISSING: values.isna().to_numpy()} if values.hasnans else {}
        else:
            groups = levels(values, _MOST_LEVELS)
        yield from ((str(name), level, members) for level, members in groups.items())


def _subgroups(covariates: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    for name, values in covariates.items():
        if "age" in _words(name) and pd.api.types.is_numeric_dtype(values) and (values >= _ADULT).any():
            bands = pd.cut(values, [-math.inf, *AGE_BANDS.values()], right=False, labels=list(AGE_BANDS))
            groups = {band: (bands == band).to_numpy() for band in AGE_BANDS}
            groups[MISSING] = bands.isna().to_numpy()
        elif sex_or_age(name):
            groups = levels(values, _MOST_LEVELS)
        else:
            continue
        yield from ((str(name), level, members) for level, members in groups.items() if members.any())


# SciPy's tests are imported where they are used: that takes longer than ranking a table does.


def _same_ranks(groups: list[pd.Series]) -> float:
    """By the normal or chi-squared approximation, corrected for ties."""
    from scipy.stats import kruskal, mannwhitneyu

    if len(groups := [group for group in groups if len(group)]) < 2:
        return math.nan
    if len(groups) == 2:
        return float(mannwhitneyu(*groups, method="asymptotic").pvalue)
    return float(kruskal(*groups).pvalue) if pd.concat(groups).nunique() > 1 else 1.0


def _same_shares(groups: list[pd.Series]) -> float:
    from scipy.stats import chi2_contingency, fisher_exact

    counts = np.array([np.bincount(group.astype(int), minlength=2) for group in groups if len(group)])
    if len(counts) < 2:
        return math.nan
    if len(counts) == 2:
        return float(fisher_exact(counts).pvalue)
    return float(chi2_contingency(counts).pvalue) if counts.sum(0).all() else 1.0


def _spearman(pairs: pd.DataFrame) -> dict[str, float]:
    from scipy.stats import spearmanr

    if len(pairs) < 3 or (pairs.nunique() < 2).any():
        return {}
    result = spearmanr(pairs)
    return {"spearman": float(result.statistic), "p": float(result.pvalue)}
