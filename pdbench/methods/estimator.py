"""The base classes of pdbench's steps and models, whose parameters are checked dataclass fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Annotated, Any, Self, TypeVar, dataclass_transform, get_type_hints

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import ClassifierTags, RegressorTags, Tags, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.docstrings import inherit_parameter_docs
from pdbench.methods.label_scale import LabelScale

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1)]
LabelledRows = tuple[np.ndarray, np.ndarray]
T = TypeVar("T", bound=type)

progress: ContextVar[Callable[[float], None]] = ContextVar("progress", default=lambda share: None)
"""Where a long fit reports the share of its work that is done."""


@contextmanager
def portion(done: int, total: int) -> Iterator[None]:
    """Report the progress inside this block as one of `total` equal shares, of which `done` are finished."""
    report = progress.get()
    token = progress.set(lambda share: report((done + share) / total))
    try:
        yield
    finally:
        progress.reset(token)
    report((done + 1) / total)


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters(cls: T) -> T:
    """Make a class's annotated fields its scikit-learn parameters, and list them all in its docstring."""
    dataclass(eq=False, repr=False, kw_only=True)(cls)
    return inherit_parameter_docs(cls)


class Estimator(BaseEstimator):
    """An estimator whose parameters are checked against their annotations."""

    # This and `_validate_params` have scikit-learn's names, so a recipe checks all estimators in the same way.
    _parameter_constraints = MappingProxyType[str, Any]({})

    def _validate_params(self) -> None:
        for name, value in self.get_params(deep=False).items():
            try:
                plain = value.item() if isinstance(value, np.generic) else value
                _adapters(type(self))[name].validate_python(plain, strict=True)  # type: ignore[arg-type]
            except ValidationError as error:
                wanted = ", or ".join(
                    dict.fromkeys(problem["msg"].removeprefix("Input ") for problem in error.errors())
                )
                raise ValueError(f"{name} {wanted}, not {value!r}.") from None


@cache
def _adapters(cls: type) -> dict[str, TypeAdapter[Any]]:
    return {name: TypeAdapter(hint) for name, hint in get_type_hints(cls, include_extras=True).items()}


def draw_seed(random_state: Any) -> int:
    """One integer from any `random_state` that scikit-learn accepts."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def _classifies(model: "Predictor") -> bool:
    return not model.regression


class Predictor(Estimator):
    """A model of classes, or with `regression`, of a score. A subclass fills `_fit` and `_raw_prediction`.

    `_fit` gets class numbers from 0, or the standardised score. One with the trait `needs_validation` is also
    given the rows of held-out subjects, from `validation_data`.
    """

    regression = False

    def fit(self, X: Any, y: Any, validation_data: LabelledRows | None = None) -> Self:
        self._fit(*self._checked(X, y, validation_data))
        return self

    @available_if(_classifies)
    def decision_function(self, X: Any) -> np.ndarray:
        return self._raw_prediction(self._rows(X))

    @available_if(_classifies)
    def predict_proba(self, X: Any) -> np.ndarray:
        logit = self.decision_function(X)
        return np.column_stack([expit(-logit), expit(logit)]) if logit.ndim == 1 else softmax(logit, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        raw = self._raw_prediction(self._rows(X))
        if self.regression:
            return self.label_scale_.original(raw)
        return self.classes_[(raw > 0).astype(int) if raw.ndim == 1 else raw.argmax(axis=1)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy, or for a score R², as in scikit-learn."""
        return (RegressorMixin if self.regression else ClassifierMixin).score(self, X, y, sample_weight)

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        raise NotImplementedError

    def _raw_prediction(self, X: np.ndarray) -> np.ndarray:
        """For each row: the second class's logit, a logit for each of more classes, or the standardised score."""
        raise NotImplementedError

    @property
    def _output_count(self) -> int:
        """How many values `_raw_prediction` gives for a row."""
        return 1 if self.regression or len(self.classes_) == 2 else len(self.classes_)

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)

    def _checked(
        self, X: Any, y: Any, validation: LabelledRows | None
    ) -> tuple[np.ndarray, np.ndarray, LabelledRows | None]:
        """The arguments of `fit`, as `_fit` gets them."""
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=self.regression, ensure_min_samples=2)
        if self.regression:
            self.label_scale_ = LabelScale.of(y)
        else:
            check_classification_targets(y)
            self.classes_ = np.unique(y)
            if len(self.classes_) < 2:
                raise ValueError("The training rows hold only one class.")
        if validation is not None:
            rows = validate_data(self, validation[0], reset=False, dtype=np.float64)
            validation = rows, self._encoded(np.asarray(validation[1]))
        return X, self._encoded(y), validation

    def _encoded(self, y: np.ndarray) -> np.ndarray:
        if self.regression:
            return self.label_scale_.standard(y)
        if not np.isin(y, self.classes_).all():
            raise ValueError("The held-out rows have a class that the training rows lack.")
        return np.searchsorted(self.classes_, y)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.regression:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags
