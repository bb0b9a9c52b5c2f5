"""The members of `auto`: diverse, regularised and class-balanced, and more of them as the subjects allow."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.linear_model import LogisticRegression

from pdbench.data import Dataset
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.methods.estimator import Estimator, LabelledRows, Predictor, draw_seed, parameters
from pdbench.methods.traits import Traits
from pdbench.models.boosting import stored_boosted_trees
from pdbench.models.forests import ExtraTrees
from pdbench.models.svm import SVM

MOST_SVM_ROWS = 5000  # its time grows with the square of the rows
SUBJECTS_FOR_BOOSTING = 20  # in the smaller class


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

    traits = Traits(libraries=("xgboost",), stored_model=lambda model: stored_boosted_trees(model.trees_))

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        from xgboost import XGBClassifier

        self.trees_ = XGBClassifier(
            n_estimators=150,
            learning_rate=0.08,
            max_depth=3,
            max_bin=32,
            subsample=0.7,
            colsample_bytree=min(0.5, 4 / np.sqrt(X.shape[1])),
            min_child_weight=2,
            n_jobs=1,
            random_state=draw_seed(self.random_state),
        ).fit(X, y, sample_weight=(len(y) / 2 / np.bincount(y))[y])

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        return self.trees_.predict(X, output_margin=True).astype(np.float64)


def members(ensemble: Entry, data: Dataset) -> list[Entry]:
    """Each family on the recordings, and on the subjects' summaries if most subjects have several recordings."""
    views = [ensemble.inputs]
    recordings = np.bincount(data.subject_index).clip(1, ensemble.most_recordings)
    if ensemble.inputs == "features" and np.median(recordings) > 1:
        views.append("summaries")
    squash, entries = Component("squash", "squash", Squash()), []
    for inputs in views:
        rows = len(data.y) if inputs == "features" else len(data.subject_ids)
        # A subject's recordings are not independent, so the penalty counts subjects.
        strength = 0.1 * len(data.subject_ids) / rows
        leaf = max(2, round(rows / len(data.subject_ids) / 2), rows // 2000)
        families = {
            "logistic": LogisticRegression(C=strength, class_weight="balanced", max_iter=1000),
            "extra_trees": ExtraTrees(60, min_samples_leaf=leaf, class_weight="balanced"),
        }
        if rows <= MOST_SVM_ROWS:
            families["svm"] = SVM(class_weight="balanced")
        if data.most_folds >= SUBJECTS_FOR_BOOSTING:
            families["boosted"] = Boosted()
        for name, estimator in families.items():
            label = name if inputs == "features" else f"summarize+{name}"
            steps, model = (*ensemble.steps, squash), Component(name, name, estimator)
            entry = replace(ensemble, name=label, steps=steps, model=model, inputs=inputs)
            entries.append(entry.imputing() if inputs == "summaries" else entry)
    return entries
