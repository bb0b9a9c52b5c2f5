"""The step that reads covariates."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd

from pdbench.methods.covariate_terms import CovariateTerms, design
from pdbench.parts.fields import Matrix, Part, Vector


class Covariate(Part):
    """The fields of `CovariateTerms`."""

    name: str
    levels: tuple[str, ...] | None
    knots: Vector
    curves: Matrix
    centre: Vector
    factor: Vector


class Covariates(Part):
    """x with the covariates' terms after it; or with `effects`, x − terms · effects."""

    kind: Literal["covariates"] = "covariates"
    covariates: list[Covariate]
    effects: Matrix | None = None

    needs_covariates: ClassVar[bool] = True

    @classmethod
    def of(cls, terms: Sequence[CovariateTerms], effects: np.ndarray | None = None) -> Self:
        return cls(covariates=[Covariate(**vars(covariate)) for covariate in terms], effects=effects)

    @cached_property
    def terms_(self) -> list[CovariateTerms]:
        return [CovariateTerms(**dict(covariate)) for covariate in self.covariates]

    def transform(self, X: np.ndarray, covariates: pd.DataFrame | None = None) -> np.ndarray:
        terms = design(self.terms_, covariates)
        return np.hstack([X, terms]) if self.effects is None else X - terms @ self.effects
