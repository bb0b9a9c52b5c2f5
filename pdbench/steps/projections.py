"""Linear projections: LDA, PCA and ICA."""

from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.decomposition import PCA, FastICA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.estimator import Count, Estimator, parameters
from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import register_step
from pdbench.methods.traits import CLASSES, Traits, declare_traits


def _stored_lda_step(lda: LinearDiscriminantAnalysis) -> list[Any]:
    from pdbench.parts import Project

    centre = getattr(lda, "xbar_", np.zeros(lda.n_features_in_))
    return [Project(centre=centre, matrix=lda.scalings_[:, : lda._max_components])]


def _stored_lda_model(lda: LinearDiscriminantAnalysis) -> list[Any]:
    from pdbench.parts import Linear

    return [Linear.of(lda.coef_.T, lda.intercept_)]


register_step(
    "lda",
    about="Linear discriminant analysis: the directions that best separate the classes, one for two classes.",
    paper=ALMASOUD,
)(LinearDiscriminantAnalysis)
declare_traits(
    LinearDiscriminantAnalysis,
    Traits(
        targets=CLASSES,
        features_out="fewer",
        stored_step=_stored_lda_step,
        stored_model=_stored_lda_model,
    ),
)


def _stored_pca(pca: PCA) -> list[Any]:
    from pdbench.parts import Project

    spread = np.maximum(np.sqrt(pca.explained_variance_), np.finfo(float).eps) if pca.whiten else 1
    return [Project(centre=pca.mean_, matrix=pca.components_.T / spread)]


register_step(
    "pca",
    about="Principal components; by default, those that hold 95% of the variance.",
    space={"n_components": {"float": [0.5, 0.99]}},
    n_components=0.95,
)(PCA)
declare_traits(PCA, Traits(features_out="fewer", features_parameter="n_components", stored_step=_stored_pca))


def _stored_ica(step: "ICA") -> list[Any]:
    from pdbench.parts import Project

    return [Project(centre=step.ica_.mean_, matrix=step.ica_.components_.T)]


@register_step("ica", paper=ALMASOUD, space={"n_components": {"int": [2, 16]}})
@parameters
class ICA(TransformerMixin, Estimator):
    """Independent components by FastICA, no more of them than the training rows' rank.

    Voice tables hold features that are multiples of others, and whitening those would amplify rounding noise.

    Parameters
    ----------
    n_components : int
        The largest number of components.
    max_iter : int
        The largest number of FastICA's iterations.
    random_state : int, RandomState or None
        The seed of FastICA's starting point. In a recipe, None gives each fold its own seed.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).laplace(size=(100, 3))
    >>> ICA(random_state=0).fit_transform(np.hstack([X, 2 * X])).shape
    (100, 3)
    """

    n_components: Count = 8
    max_iter: Count = 1000
    random_state: Any = None

    traits = Traits(features_out="fewer", stored_step=_stored_ica)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        X = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        rank = int(np.linalg.matrix_rank(X - X.mean(axis=0), rtol=1e-6))
        self.ica_ = FastICA(
            min(self.n_components, rank), max_iter=self.max_iter, random_state=self.random_state
        )
        self.n_iter_ = self.ica_.fit(X).n_iter_
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.ica_.transform(validate_data(self, X, reset=False, dtype=np.float64))
