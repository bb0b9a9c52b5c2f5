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
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from pdbench.methods.docstrings import inherit_parameter_docs
from pdbench.methods.traits import Traits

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


class BinaryClassifier(ClassifierMixin, Estimator):
    """A classifier of two classes. A subclass fills `_fit` and `_logit`.

    One with the trait `needs_validation` is given the rows of held-out subjects as `validation_data`.
    """

    traits = Traits(targets=("binary",))

    def fit(self, X: Any, y: Any, validation_data: LabelledRows | None = None) -> Self:
        self._fit(*self._checked(X, y, validation_data))
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self._logit(validate_data(self, X, reset=False, dtype=np.float64))

    def predict_proba(self, X: Any) -> np.ndarray:
        logit = self.decision_function(X)
        return np.column_stack([expit(-logit), expit(logit)])

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _fit(self, X: np.ndarray, y: np.ndarray, validation: LabelledRows | None) -> None:
        raise NotImplementedError

    def _logit(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _checked(
        self, X: Any, y: Any, validation: LabelledRows | None
    ) -> tuple[np.ndarray, np.ndarray, LabelledRows | None]:
        """The arguments of `fit`, as float rows and labels of 0 and 1."""
        self._validate_params()
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if (target_type := type_of_target(y)) != "binary":
            raise ValueError(
                f"Only binary classification is supported. The type of the target is {target_type}."
            )
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The training rows hold only one class.")
        if validation is not None:
            rows = validate_data(self, validation[0], reset=False, dtype=np.float64)
            validation = rows, (np.asarray(validation[1]) == self.classes_[1]).astype(int)
        return X, labels, validation

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
