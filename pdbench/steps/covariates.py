"""The step that gives a model the covariates. `with_covariates` and the covariates baseline add it themselves."""

from typing import Any, Self

import numpy as np
import pandas as pd

from pdbench.methods.covariate_terms import design, fit_terms
from pdbench.methods.estimator import Estimator
from pdbench.methods.traits import Traits


class CovariateStep(Estimator):
    """A step whose `fit` and `transform` take `covariates`: a table with the rows of X, indexed by subject."""

    traits = Traits(needs_covariates=True)

    def fit_transform(self: Any, X: Any, y: Any = None, covariates: pd.DataFrame | None = None) -> np.ndarray:
        return self.fit(X, y, covariates).transform(X, covariates)

    def chosen(self, covariates: pd.DataFrame) -> pd.DataFrame:
        """Those of the covariates that it reads. Raises ValueError if it names one that is not there."""
        return covariates

    def _given(self, covariates: pd.DataFrame | None) -> pd.DataFrame:
        if covariates is None or not covariates.shape[1]:
            raise ValueError(f"{type(self).__name__} needs covariates: a table with a row for each row of X.")
        return self.chosen(covariates)


def _stored(step: "AppendCovariates") -> list[Any]:
    from pdbench.parts import Covariates

    return [Covariates.of(step.terms_)]


class AppendCovariates(CovariateStep):
    """Put the covariates' terms after the features."""

    traits = Traits(stored_step=_stored)

    def fit(self, X: Any, y: Any = None, covariates: pd.DataFrame | None = None) -> Self:
        self.terms_ = fit_terms(self._given(covariates))
        return self

    def transform(self, X: Any, covariates: pd.DataFrame | None = None) -> np.ndarray:
        return np.hstack([X, design(self.terms_, covariates)])
