"""Covariates as columns of numbers, learned from training rows and applied to any others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from pdbench.errors import InputError
from pdbench.stats.covariate_model import MOST_LEVELS, is_code

SUBJECTS_FOR_CURVES = (30, 100)
"""From each of these on, a number gets one more curved term."""
CURVE_SPREAD = 0.5
"""Below the other terms' 1, so that a penalised model prefers a straight line."""
_VALUES_PER_KNOT = 2
_MISSING = ""


@dataclass(frozen=True, eq=False)
class CovariateTerms:
    """One covariate's columns, centred and scaled. What training never saw gets 0, the average, in all of them.

    Text has a column for each level. A number has itself, its curves, and a mark of missing values.
    """

    name: str
    levels: tuple[str, ...] | None = None
    """None for a number. A missing value is the level ""."""
    knots: np.ndarray = field(default_factory=lambda: np.empty(0))
    curves: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))
    """A column for each natural cubic spline, with its values at the knots. It is flat beyond them."""
    centre: np.ndarray = field(default_factory=lambda: np.empty(0))
    factor: np.ndarray = field(default_factory=lambda: np.empty(0))

    @classmethod
    def fitted(cls, values: pd.Series) -> Self:
        """The index of `values` holds each row's subject."""
        if pd.api.types.is_numeric_dtype(values):
            terms = cls(str(values.name), None, *_curves(values.dropna()))
        else:
            text = _text(values)
            spellings = text.groupby(text.str.casefold().to_numpy()).agg(["min", "size"])
            terms = cls(str(values.name), tuple(sorted(spellings.nlargest(MOST_LEVELS, "size")["min"])))
        raw = np.ma.masked_invalid(terms._raw(values))
        varies = np.ma.filled(raw.max(axis=0) > raw.min(axis=0), False)
        factor = varies / np.where(varies, np.ma.filled(raw.std(axis=0), 1), 1)
        factor[1 : 1 + terms.curves.shape[1]] *= CURVE_SPREAD
        return replace(terms, centre=np.ma.filled(raw.mean(axis=0), 0), factor=factor)

    def columns(self, values: pd.Series) -> np.ndarray:
        return np.nan_to_num((self._raw(values) - self.centre) * self.factor)

    def _raw(self, values: pd.Series) -> np.ndarray:
        """NaN where a column has no value."""
        if self.levels is not None:
            known = pd.Index([level.casefold() for level in self.levels])
            level = known.get_indexer(pd.Index(_text(values).str.casefold()))[:, None]
            return np.where(level < 0, np.nan, level == np.arange(len(known)))
        numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)
        if (wrong := ~np.isfinite(numbers) & (values.notna() & (values != _MISSING)).to_numpy()).any():
            raise InputError(
                f"the covariate {self.name!r} must be a finite number, not {str(values.to_numpy()[wrong][0])[:40]!r}."
            )
        return np.column_stack([numbers, _splines(self.knots, self.curves, numbers), np.isnan(numbers)])


def fit_terms(covariates: pd.DataFrame) -> list[CovariateTerms]:
    """The index of `covariates` holds each row's subject."""
    return [CovariateTerms.fitted(values) for _, values in covariates.items()]


def design(terms: Sequence[CovariateTerms], covariates: pd.DataFrame | None) -> np.ndarray:
    """All of their columns, side by side."""
    given = {} if covariates is None else {str(name): values for name, values in covariates.items()}
    if absent := [covariate.name for covariate in terms if covariate.name not in given]:
        raise InputError(f"this model needs the covariate {absent[0]!r}. Give it for every recording.")
    return np.hstack([covariate.columns(given[covariate.name]) for covariate in terms])


def _text(values: pd.Series) -> pd.Series:
    return values.astype(object).where(values.notna(), _MISSING).astype(str).str.strip()


def _curves(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The knots, and splines on them that are uncorrelated with the values and with each other."""
    count = sum(values.index.nunique() >= least for least in SUBJECTS_FOR_CURVES)
    numbers = values.to_numpy(float)
    if values.nunique() > 2 and is_code(values, values.index.nunique()):
        knots = np.unique(numbers)  # so that each code can have any effect
    elif count and values.nunique() >= _VALUES_PER_KNOT * (count + 2):
        knots = np.quantile(np.unique(numbers), np.linspace(0, 1, count + 2))
    else:
        return np.empty(0), np.empty((0, 0))
    line = (knots - numbers.mean()) / numbers.std()
    basis = np.column_stack([np.ones(len(knots)), line, np.eye(len(knots))[:, 1:-1]])
    triangle = np.linalg.qr(_splines(knots, basis, numbers), mode="r")
    return knots, (basis @ np.linalg.pinv(triangle))[:, 2:]


def _splines(knots: np.ndarray, at_knots: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    if not len(knots):
        return np.empty((len(numbers), 0))
    from scipy.interpolate import CubicSpline

    return CubicSpline(knots, at_knots, bc_type="natural")(numbers.clip(knots[0], knots[-1]))
