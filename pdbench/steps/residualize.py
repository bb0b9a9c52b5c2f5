"""Removing from the features what the covariates explain of them."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn.base import OneToOneFeatureMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.errors import counted, unknown
from pdbench.methods.covariate_terms import design, fit_terms
from pdbench.methods.estimator import parameters
from pdbench.methods.registry import register_step
from pdbench.methods.traits import Traits
from pdbench.steps.covariates import CovariateStep

_FEWEST_SPARE_SUBJECTS = 3  # beyond one for each term: a t statistic has no variance with fewer
_CLEAR = 0.05  # the chance that any effect counts as clear when there is none


def _stored(step: "Residualize") -> list[Any]:
    from pdbench.parts import Covariates

    return [Covariates.of(step.terms_, step.effects_)]


@register_step("residualize")
@parameters
class Residualize(OneToOneFeatureMixin, CovariateStep):
    """Subtract from each feature what the covariates predict of it, by least squares on the training fold.

    A number enters as a smooth curve, and text by its levels. A missing value has an effect of its own. A level
    that the fit never saw gets no correction. Each subject has the same weight.

    Parameters
    ----------
    covariates : list of str, str or None
        The covariates to remove. None removes all.
    reference : {"controls", "all"}
        Whom the effects are learned from. `controls` keeps the disease's effect where patients are also older.
        Several classes and a score have no controls, so it then fits all subjects with the label as a further
        term, which is not subtracted. `all` ignores the label, and so removes whatever of it the covariates tell.

    Examples
    --------
    >>> age = pd.DataFrame({"age": np.arange(50.0, 70.0)})
    >>> X, y = 0.1 * age.to_numpy(), np.arange(20) % 2
    >>> float(np.ptp(Residualize().fit_transform(X, y, covariates=age)).round(6))
    0.0
    """

    covariates: list[str] | str | None = None
    reference: Literal["controls", "all"] = "controls"

    traits = Traits(features_out="same", stored_step=_stored)

    def fit(self, X: Any, y: Any, covariates: pd.DataFrame | None = None) -> Self:
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        covariates = self._given(covariates)
        kept = np.empty((len(y), 0))
        if self.reference == "controls":
            if y.dtype.kind == "f":
                kept = (y - y.mean())[:, None]
            elif len(classes := np.unique(y)) > 2:
                kept = y[:, None] == classes
            else:
                X, covariates, kept = X[y == classes[0]], covariates[y == classes[0]], kept[y == classes[0]]
        self.terms_ = fit_terms(covariates)
        known = pd.DataFrame(X).fillna(pd.DataFrame(X).median()).fillna(0) if np.isnan(X).any() else X
        subject = pd.factorize(covariates.index)[0]
        terms = design(self.terms_, covariates)
        self.effects_ = _effects(np.asarray(known), terms, kept, subject, self.reference == "controls")
        return self

    def transform(self, X: Any, covariates: pd.DataFrame | None = None) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        return X - design(self.terms_, covariates) @ self.effects_

    def chosen(self, covariates: pd.DataFrame) -> pd.DataFrame:
        names = [self.covariates] if isinstance(self.covariates, str) else self.covariates
        for name in names or ():
            if name not in covariates:
                raise ValueError(unknown("covariate", name, list(map(str, covariates))))
        return covariates[list(dict.fromkeys(names))] if names else covariates


def _effects(
    X: np.ndarray, terms: np.ndarray, kept: np.ndarray, subject: np.ndarray, shrink: bool
) -> np.ndarray:
    """A row for each term and a column for each feature. `kept` are further terms, whose effects stay."""
    root = np.sqrt(1 / np.bincount(subject)[subject])[:, None]
    fixed = np.column_stack([np.ones(len(X)), kept])
    used, basis = _independent(np.column_stack([fixed, terms]) * root)
    removed = used >= fixed.shape[1]
    columns, spare = used[removed] - fixed.shape[1], subject.max() + 1 - len(used)
    if spare < _FEWEST_SPARE_SUBJECTS:
        raise ValueError(
            f"residualize has {counted(subject.max() + 1, 'subject')} to learn the covariates' effects from, "
            "which is too few. Name fewer in its parameter covariates, or use more folds."
        )
    weighted = (X - X[0]) * root
    along = basis.T @ weighted
    if shrink and len(columns):
        unexplained = pd.DataFrame((weighted - basis @ along) * root).groupby(subject).sum().to_numpy()
        along[removed] *= _trusted(along[removed], (unexplained**2).sum(axis=0) / spare, spare)
    effects = np.zeros((terms.shape[1], X.shape[1]))
    effects[columns] = np.linalg.solve(basis[:, removed].T @ (terms[:, columns] * root), along[removed])
    return effects


def _independent(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The columns that those before them do not determine, and an orthonormal basis with a column for each."""
    used, basis = [], np.empty((len(matrix), 0))
    for place, column in enumerate(matrix.T):
        rest = column - basis @ (basis.T @ column)
        if (length := np.linalg.norm(rest)) > 1e-6 * np.linalg.norm(column):
            used.append(place)
            basis = np.column_stack([basis, rest / length])
    return np.array(used), basis


def _trusted(effects: np.ndarray, variance: np.ndarray, spare: int) -> np.ndarray:
    """The share of each effect to subtract: all of a clear one, and of the others, James and Stein's share.

    To subtract an effect that is only the controls' noise would write the covariate into a feature that did not
    hold it. Over many features, a model then reads the patients' age from pure noise.
    """
    limit = stdtrit(spare, _CLEAR / 2 / effects.size) ** 2
    with np.errstate(divide="ignore", invalid="ignore"):
        squared_t = np.nan_to_num(effects**2 / variance)
        mean = np.minimum(squared_t, limit).mean(axis=1, keepdims=True)
        return np.where(squared_t > limit, 1, np.maximum(1 - spare / (spare - 2) / mean, 0))
