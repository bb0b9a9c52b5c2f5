"""What the covariates alone say about the label: a smooth model of it, fitted on the whole cohort.

It sees no voice and no prediction, so it cannot favour an entry.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort

MISSING = "(missing)"
_OTHER = "(other)"
MOST_LEVELS = 200
_MOST_CODES, _SUBJECTS_PER_CODE = 30, 5
_MOST_PRODUCTS = 150
_KNOTS = (0.05, 0.35, 0.65, 0.95)
# Penalties on standardised terms. The first only keeps the fit finite, so the plain terms are balanced in full.
_PLAIN, _CURVE, _PRODUCT = 0.01, 0.1, 0.1
"""That of the products is multiplied by their number. Set by simulation."""
_TILT = 0.05


@dataclass(frozen=True, eq=False)
class Terms:
    """The covariates as numbers, with a row for each case."""

    plain: pd.DataFrame
    """Each numeric covariate, and each level of the others, under (covariate, level). Missing numbers are NaN."""
    matrix: np.ndarray
    """A constant; then the plain terms, curves of the numeric ones, and products of two, all standardised."""
    penalty: np.ndarray
    plain_columns: int
    """How many columns of `matrix` follow the constant and are plain terms."""
    is_complete: bool
    """False if a covariate has too many levels to give each a term."""


def terms(cohort: Cohort) -> Terms | None:
    """None if no covariate differs between cases. A missing value is a level of its own, since it can tell too.

    A case's prediction is a mean over its recordings, so its terms are too, if those of each recording are known.
    """
    covariates, case = cohort.covariates, np.arange(len(cohort.label))
    if cohort.recording_covariates is not None:
        covariates, case = cohort.recording_covariates, cohort.case
    subject = cohort.case_subject[case]

    def by_case(columns: np.ndarray) -> np.ndarray:
        return pd.DataFrame(columns, dtype=float).groupby(case).mean().to_numpy()

    plain: dict[tuple[str, str], np.ndarray] = {}
    blocks, curves, is_complete = [], [np.empty((len(case), 0))], True
    for name, values in covariates.items():
        if (
            pd.api.types.is_numeric_dtype(values)
            and values.nunique() > 2
            and not is_code(values, cohort.subject_count)
        ):
            numbers = values.to_numpy(float, na_value=np.nan)
            columns = {"": numbers} | ({MISSING: np.isnan(numbers)} if values.hasnans else {})
            curves.append(_curves(numbers))
        else:
            columns, is_whole = _shared_levels(values, subject)
            is_complete &= is_whole
        if columns and _standardised(means := by_case(np.column_stack(list(columns.values())))).size:
            plain |= {(str(name), level): column for level, column in zip(columns, means.T, strict=True)}
            kept = list(columns.values())[: 1 if len(columns) == 2 and "" not in columns else None]
            blocks.append(_standardised(np.column_stack(kept)))
    if not blocks:
        return None
    groups = [
        _standardised(by_case(group)) for group in (np.hstack(blocks), np.hstack(curves), _products(blocks))
    ]
    penalties = (_PLAIN, _CURVE, _PRODUCT * groups[2].shape[1])
    penalty = np.repeat([0, *penalties], [1, *(group.shape[1] for group in groups)])
    matrix = np.hstack([np.ones((len(cohort.label), 1)), *groups])
    return Terms(pd.DataFrame(plain), matrix, penalty, groups[0].shape[1], is_complete)


def is_code(numbers: pd.Series, subjects: int) -> bool:
    """Whether these are a few whole numbers that many subjects share. They may name clinics, in no order."""
    distinct = numbers.dropna().unique()
    return len(distinct) <= min(_MOST_CODES, subjects / _SUBJECTS_PER_CODE) and bool(
        (distinct % 1 == 0).all()
    )


def _shared_levels(values: pd.Series, subject: np.ndarray) -> tuple[dict[str, np.ndarray], bool]:
    """The levels, and whether they are all there. Those of one subject are merged, as no model can learn them."""
    text = _texts(values)
    shared = pd.Series(subject).groupby(text).transform("nunique").to_numpy() > 1
    return levels(text.where(shared, _OTHER), MOST_LEVELS), text[shared].nunique() <= MOST_LEVELS


def _texts(values: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return pd.Series(np.array([_text(value) for value in distinct], dtype=object)[codes], dtype=object)


def levels(values: pd.Series, most: int) -> dict[str, np.ndarray]:
    """Who is at each level. Case and outer spaces do not count, and all but the `most` commonest are merged."""
    text = _texts(values)
    common = text[~text.isin([MISSING, _OTHER])].value_counts().sort_index().nlargest(most).index
    text = text.where(text.isin([*common, MISSING]), _OTHER)
    found = {level: (text == level).to_numpy() for level in [*sorted(common), _OTHER, MISSING]}
    return {level: members for level, members in found.items() if members.any()}


def class_chances(model: Terms, label: np.ndarray) -> np.ndarray:
    """Per case and class: its chance, by multinomial logistic regression with Newton's method."""
    X, observed = model.matrix, label[:, None] == np.arange(label.max() + 1)
    others = range(1, observed.shape[1])
    # On the weights' spread around their mean over the classes, so that no class is special.
    penalty = np.kron(2 * (np.eye(len(others)) - 1 / observed.shape[1]), np.diag(model.penalty))

    def fitted(weights: np.ndarray) -> tuple[np.ndarray, float]:
        odds = np.column_stack([np.zeros(len(X)), X @ weights.reshape(len(others), -1).T])
        logs = odds - np.logaddexp.reduce(odds, axis=1, keepdims=True)
        return np.exp(logs), float(weights @ penalty @ weights / 2 - logs[observed].sum())

    weights = np.zeros(len(penalty))
    chance, loss = fitted(weights)
    for _ in range(100):
        slope = ((observed - chance)[:, 1:].T @ X).ravel() - penalty @ weights
        bend = np.block(
            [[X.T * (chance[:, a] * ((a == b) - chance[:, b])) @ X for a in others] for b in others]
        )
        step = np.linalg.solve(bend + penalty + 1e-9 * np.eye(len(penalty)), slope)
        if slope @ step < 1e-10:
            break
        while (tried := fitted(weights + step))[1] > loss + 1e-9:
            step /= 2
        weights, (chance, loss) = weights + step, tried
    return chance


def tilted(model: Terms, weight: np.ndarray, label: np.ndarray) -> np.ndarray:
    """The weights, changed as little as possible so that every class has nearly the same mean of each plain term."""
    X, weight = model.matrix[:, 1 : 1 + model.plain_columns], weight.copy()
    X = X - np.average(X, axis=0, weights=weight)
    for members in label == np.unique(label)[:, None]:
        rows, start, tilt = X[members], weight[members] / weight[members].sum(), np.zeros(X.shape[1])
        for _ in range(30):
            share = start * np.exp((lift := rows @ tilt) - lift.max())
            share /= share.sum()
            mean = share @ rows
            bend = (rows - mean).T * share @ (rows - mean) + _TILT * np.eye(len(tilt))
            step = np.linalg.solve(bend, mean + _TILT * tilt)
            tilt -= step / max(np.abs(rows @ step).max(), 1)
        weight[members] = share * weight[members].sum()
    return weight


def unexplained(model: Terms, values: np.ndarray) -> np.ndarray:
    """The values less what a least-squares fit expects of them."""
    X = model.matrix
    return values - X @ np.linalg.solve(X.T @ X + np.diag(model.penalty), X.T @ values)


def _text(value: object) -> str:
    if pd.isna(value):
        return MISSING
    return (f"{value:.15g}" if isinstance(value, float) else str(value).strip().lower()) or MISSING


def _standardised(columns: np.ndarray) -> np.ndarray:
    """With mean 0 and variance 1, and 0 where missing. Constant columns are left out."""
    columns = columns.astype(float)
    centred = np.nan_to_num(columns - np.nanmean(columns, axis=0))
    spread = centred.std(0)
    varies = spread > 1e-9 * np.abs(np.nan_to_num(columns)).max(0, initial=0)
    return centred[:, varies] / spread[varies]


def _curves(numbers: np.ndarray) -> np.ndarray:
    """A natural cubic spline's terms, without what a straight line holds of them."""
    known = ~np.isnan(numbers)
    values = _standardised(numbers[known, None])[:, 0]
    knots = np.unique(np.quantile(values, _KNOTS))
    cubes = np.maximum(values[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    orthogonal, sizes = np.linalg.qr(
        np.column_stack([np.ones(len(values)), values, bends[:, :-1] - bends[:, -1:]])
    )
    orthogonal = orthogonal[:, 2:][:, np.abs(sizes.diagonal()[2:]) > 1e-9]
    curves = np.zeros((len(numbers), orthogonal.shape[1]))
    curves[known] = orthogonal
    return curves


def _products(blocks: list[np.ndarray]) -> np.ndarray:
    """Of the terms of two covariates. If those are too many, the covariates with the fewest terms go first."""
    products = [np.empty((len(blocks[0]), 0))]
    for first, second in sorted(
        combinations(blocks, 2), key=lambda pair: pair[0].shape[1] * pair[1].shape[1]
    ):
        if sum(block.shape[1] for block in products) + first.shape[1] * second.shape[1] > _MOST_PRODUCTS:
            break
        products.append((first[:, :, None] * second[:, None, :]).reshape(len(first), -1))
    return _standardised(np.hstack(products))
