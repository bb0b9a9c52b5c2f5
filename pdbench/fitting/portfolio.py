"""The members of `auto`: diverse, regularised and class-balanced, and more of them as the subjects allow."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.linear_model import LogisticRegression, Ridge

from pdbench.cohort import Cohort
from pdbench.data import Dataset
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.fitting.views import row_lots
from pdbench.methods.estimator import Estimator, LabelledRows, Predictor, draw_seed, parameters
from pdbench.methods.label_scale import scale_of
from pdbench.methods.traits import Traits
from pdbench.models.boosting import stored_boosted_trees
from pdbench.models.forests import ExtraRegressionTrees, ExtraTrees
from pdbench.models.svm import SVM, SVMRegressor

MOST_SVM_ROWS = 5000  # its time grows with the square of the rows
SUBJECTS_FOR_BOOSTING = 20  # in the smallest class; for a score, in half of the cohort
MOST_SVR_ROWS = 2000  # nearly every row becomes a support vector
MOST_CASES = 1000  # of people with several each, for the members that are not linear


def _stored_squash(step: "Squash") -> list[Any]:
    from pdbench.parts import Standardize

    return [Standardize(centre=step.median_, spread=step.spread_, asinh=True)]


class Squash(TransformerMixin, Estimator):
    """asinh((x − median) / spread): linear near the centre, and logarithmic in long tails such as jitter's."""

    traits = Traits(features_out="same", stored_step=_stored_squash)

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.median_ = np.median(X, axis=0)
        spread = np.abs(X - self.median_).mean(axis=0)
        self.spread_ = np.where(spread > 0, spread, 1)
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.arcsinh((X - self.median_) / self.spread_)


@parameters
class Boosted(Predictor):
    """Shallow boosted trees on a few features each, with the classes weighted alike."""

    random_state: Any = None
    regression: bool = False

    traits = Traits(
        libraries=("xgboost",), stored_model=lambda model: stored_boosted_trees(model.trees_, scale_of(model))
    )

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        from xgboost import XGBClassifier, XGBRegressor

        weights = None if self.regression else (len(y) / len(self.classes_) / np.bincount(y))[y]
        self.trees_ = (XGBRegressor if self.regression else XGBClassifier)(
            n_estimators=150,
            learning_rate=0.04 if self.regression else 0.08,
            max_depth=3,
            max_bin=32,
            subsample=0.7,
            colsample_bytree=min(0.5, 4 / np.sqrt(X.shape[1])),
            min_child_weight=8 if self.regression else 2,
            n_jobs=1,
            random_state=draw_seed(self.random_state),
        ).fit(X, y, sample_weight=weights)

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X, output_margin=True).astype(np.float64)


def members(ensemble: Entry, data: Dataset) -> list[Entry]:
    """Each family on the recordings, and on the cases' summaries if most cases have several recordings."""
    views = [ensemble.inputs]
    recordings = np.bincount(data.cohort.case).clip(1, ensemble.most_recordings)
    if ensemble.inputs == "features" and np.median(recordings) > 1:
        views.append("summaries")
    squash, entries, thin = Component("squash", "squash", Squash()), [], thinned(data)
    for inputs in views:
        families = _FAMILIES[data.target.estimator_type](_Size.of(data, inputs), _Size.of(thin, inputs))
        if data.most_folds < SUBJECTS_FOR_BOOSTING:
            del families["boosted"]
        for name, estimator in families.items():
            label = name if inputs == "features" else f"summarize+{name}"
            steps, model = (*ensemble.steps, squash), Component(name, name, estimator)
            entry = replace(ensemble, name=label, steps=steps, model=model, inputs=inputs)
            entries.append(entry.imputing() if inputs == "summaries" else entry)
    return entries


def is_linear(member: Entry) -> bool:
    """Whether it is quick enough to learn from all cases."""
    return isinstance(member.model.estimator, LogisticRegression | Ridge)


def thinned(data: Dataset) -> Dataset:
    """The data with about `MOST_CASES` cases. It keeps every subject, and some cases of each label that they have."""
    cohort = data.cohort
    if not cohort.has_cases or len(cohort.label) <= MOST_CASES:
        return data
    _, group = np.unique(
        np.column_stack([cohort.case_subject, *cohort.contrasts]), axis=0, return_inverse=True
    )
    sizes = np.bincount(group)
    # The same share of each group, so that the labels keep their balance.
    wanted = np.ceil(sizes * MOST_CASES / len(group))
    lots = np.unique(row_lots(data), return_inverse=True)[1]
    order = np.lexsort((np.bincount(cohort.case, lots) % len(lots), group))
    place = np.arange(len(order)) - np.searchsorted(group[order], group[order])
    return data.take(np.isin(cohort.case, order[place < wanted[group[order]]]))


class _Size(NamedTuple):
    rows: int
    columns: int
    independent: float
    """How many independent labels the rows are worth."""

    @classmethod
    def of(cls, data: Dataset, inputs: str) -> Self:
        if inputs == "features":
            return cls(len(data.y), len(data.features), _independent_labels(data.cohort))
        return cls(len(data.cohort.label), 2 * len(data.features), _independent_labels(data.cohort))

    @property
    def leaf(self) -> int:
        return max(2, round(self.rows / self.independent / 2), self.rows // 2000)


def _independent_labels(cohort: Cohort) -> float:
    """The subjects, if each has one label; nearer to the cases, the more the labels vary within a person."""
    if not cohort.has_cases or not cohort.contrasts:
        return cohort.subject_count
    masks, cases = np.array(cohort.contrasts, dtype=float), np.bincount(cohort.case_subject)
    own_means = (cohort.subject_sums(masks) / cases)[:, cohort.case_subject]
    between = own_means.var(axis=1).sum() / masks.var(axis=1).sum()
    return float(cases.sum() / (1 + (cases.mean() - 1) * between))


def _classifiers(whole: _Size, thin: _Size) -> dict[str, Any]:
    # A subject's recordings are not independent, so the penalty does not count rows.
    strength = 0.1 * whole.independent / whole.rows
    families = {
        "logistic": LogisticRegression(C=strength, class_weight="balanced", max_iter=1000),
        "extra_trees": ExtraTrees(60, min_samples_leaf=thin.leaf, class_weight="balanced"),
    }
    if thin.rows <= MOST_SVM_ROWS:
        families["svm"] = SVM(class_weight="balanced")
    return families | {"boosted": Boosted()}


def _regressors(whole: _Size, thin: _Size) -> dict[str, Any]:
    # The best penalty if the features together explain half of the score's variance, each about as much.
    penalty = whole.columns * whole.rows / whole.independent
    families = {
        "ridge": Ridge(penalty),
        "extra_trees": ExtraRegressionTrees(
            60, min_samples_leaf=thin.leaf, max_features=_tried(thin.columns)
        ),
    }
    if thin.rows <= MOST_SVR_ROWS:
        families["svm"] = SVMRegressor(C=min(1.0, 2 * thin.independent / thin.rows), epsilon=0.3)
    return families | {"boosted": Boosted(regression=True)}


def _tried(columns: int) -> float:
    """The share of the features that a split tries."""
    return min(0.5, 2 / float(np.sqrt(columns)))


_FAMILIES = {"classifier": _classifiers, "regressor": _regressors}
