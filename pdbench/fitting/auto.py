"""`auto`: an ensemble that is built and weighted wholly inside the training fold."""

import time
from typing import Any, Self

import numpy as np
from scipy.special import logit, softmax

from pdbench.data import Dataset
from pdbench.fitting import portfolio
from pdbench.fitting.component import Component
from pdbench.fitting.ensemble import Ensemble
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Choice, Pipeline
from pdbench.fitting.training_fold import TrainingFold, fit_plainly
from pdbench.methods.estimator import Predictor, draw_seed, parameters, portion
from pdbench.methods.traits import Traits
from pdbench.stats.means import counted_means


def fit_ensemble(entry: Entry, training: TrainingFold) -> Pipeline:
    """Fit the portfolio, after the entry's steps, on the inner folds of the training subjects."""
    start, data = time.perf_counter(), training.data
    members, fits = portfolio.members(entry, data), []
    for place, member in enumerate(members):
        with portion(place, len(members)):
            fits.append(tuple(fit_plainly(member, training.inner)))
    by_subject = np.array(
        [
            counted_means(data.cohort.case, training.out_of_fold(inner), entry.most_recordings)
            for inner in fits
        ]
    )
    aucs = np.array(
        [data.target.concordance(data.cohort, scores, training.inner_fold) for scores in by_subject]
    )
    # Nearly equal weights on a small cohort, where the inner AUCs are mostly noise. On a large cohort
    # the best member gets most of the weight.
    weights = softmax(aucs * 2 * np.sqrt(data.most_folds))
    blend = weights @ by_subject
    # As if all classes were equally common, so that 0.5 is the threshold that treats two alike.
    slope, intercept = data.target.calibration(data.cohort.label, blend, balanced=True)
    choice = Choice(
        {f"weight of {member.name}": float(weight) for member, weight in zip(members, weights, strict=True)},
        data.target.concordance(data.cohort, blend, training.inner_fold),
        len(members),
    )
    warnings = tuple(dict.fromkeys(note for inner in fits for fitted in inner for note in fitted.warnings))
    ensemble = Ensemble(tuple(fits), weights, slope, intercept)
    return Pipeline(entry.inputs, (), ensemble, time.perf_counter() - start, warnings, 0, choice=choice)


@parameters
class Auto(Predictor):
    """An ensemble of classical models, chosen and weighted on the training subjects alone.

    It needs no steps. Its probabilities treat both classes as equally common. Outside pdbench, give each row's
    subject as `groups`; without them, every row counts as a different person.

    Parameters
    ----------
    random_state : int, RandomState or None
        The seed of the inner folds and the members. In a recipe, None gives each fold its own seed.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.datasets import make_classification
    >>> X, y = make_classification(30, random_state=0)
    >>> Auto(random_state=0).fit(X, y, groups=np.arange(30)).predict_proba(X).shape
    (30, 2)
    """

    random_state: Any = None

    traits = Traits(targets=("binary",), libraries=("xgboost",), cost=30, tunes_itself=True)
    fit_entry = staticmethod(fit_ensemble)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y, _ = self._checked(X, y, None)
        data = _as_data(X, y, groups)
        most = data.cohort.most_recordings
        entry = Entry("auto", (), Component("auto", "auto", self), most_recordings=most)
        self.pipeline_ = fit_ensemble(entry, TrainingFold(data, draw_seed(self.random_state)))
        return self

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        return logit(self.pipeline_.prediction(_as_data(X, np.zeros(len(X), dtype=int), None)))


def _as_data(X: np.ndarray, y: np.ndarray, groups: Any) -> Dataset:
    subjects = np.arange(len(X)) if groups is None else np.asarray(groups)
    return Dataset("rows", X, y, subjects.astype(str), tuple(map(str, range(X.shape[1]))))
