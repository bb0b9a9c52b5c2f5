"""`auto`: an ensemble that is built and weighted wholly inside the training fold."""

import time
from typing import Any, Self

import numpy as np
from scipy.special import logit, softmax

from pdbench.data import Dataset
from pdbench.fitting import portfolio
from pdbench.fitting.component import Component
from pdbench.fitting.ensemble import Ensemble, blended
from pdbench.fitting.entry import Entry
from pdbench.fitting.pipeline import Choice, Pipeline
from pdbench.fitting.training_fold import TrainingFold, fit_plainly
from pdbench.methods.estimator import Predictor, draw_seed, parameters, portion
from pdbench.methods.traits import OWN_REGRESSOR, Traits
from pdbench.stats.means import counted_means
from pdbench.targets import Binary, Continuous, Multiclass, Target


def fit_ensemble(entry: Entry, training: TrainingFold) -> Pipeline:
    """Fit the portfolio, after the entry's steps, on the inner folds of the training subjects."""
    start, data = time.perf_counter(), training.data
    members, fits = portfolio.members(entry, data), []
    thin = [_thinned(inner) for inner in training.inner]
    for place, member in enumerate(members):
        with portion(place, len(members)):
            fits.append(tuple(fit_plainly(member, training.inner if portfolio.is_linear(member) else thin)))
    by_case = np.array(
        [
            counted_means(data.cohort.case, training.out_of_fold(inner), entry.most_recordings)
            for inner in fits
        ]
    )
    concordances = np.array(
        [data.target.concordance(data.cohort, scores, training.inner_fold) for scores in by_case]
    )
    # Nearly equal weights on a small cohort, where the inner figures are mostly noise. On a large cohort
    # the best member gets most of the weight.
    weights = softmax(np.nan_to_num(concordances, nan=0.5) * 2 * np.sqrt(data.most_folds))
    blend = blended(weights, by_case)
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


def _thinned(training: TrainingFold) -> TrainingFold:
    data = portfolio.thinned(training.data)
    return training if data is training.data else TrainingFold(data, training.seed)


@parameters
class Auto(Predictor):
    """An ensemble of classical models, chosen and weighted on the training subjects alone.

    It needs no steps. Its probabilities treat all classes as equally common, and its scores shrink to the mean as
    far as the inner folds show no signal. Outside pdbench, give each row's subject as `groups`; without them, every
    row counts as a different person.

    Parameters
    ----------
    regression : bool
        Whether the labels are a score. A recipe sets it from the target.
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

    regression: bool = False
    random_state: Any = None

    traits = Traits(counterpart=OWN_REGRESSOR, libraries=("xgboost",), cost=30, tunes_itself=True)
    fit_entry = staticmethod(fit_ensemble)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y, _ = self._checked(X, y, None)
        data = self._as_data(X, y, groups)
        most = data.cohort.most_recordings
        entry = Entry("auto", (), Component("auto", "auto", self), most_recordings=most)
        self.pipeline_ = fit_ensemble(entry, TrainingFold(data, draw_seed(self.random_state)))
        return self

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        prediction = self.pipeline_.prediction(self._as_data(X, np.zeros(len(X), dtype=int), None))
        if self.regression:
            return prediction
        return logit(prediction) if prediction.ndim == 1 else np.log(prediction)

    def _as_data(self, X: np.ndarray, y: np.ndarray, groups: Any) -> Dataset:
        """A subject's rows with one label are one case."""
        target: Target = Continuous() if self.regression else Binary()
        if self._output_count > 1:
            target = Multiclass(tuple(map(str, self.classes_)))
        subjects = (np.arange(len(X)) if groups is None else np.asarray(groups)).astype(str)
        names = tuple(map(str, range(X.shape[1])))
        return Dataset("rows", X, y, subjects, names, target=target, cases=y.astype(str))
