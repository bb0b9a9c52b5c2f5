"""What a step or model declares about itself, so that no other code has to know it by name or class."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from pdbench.errors import InputError
from pdbench.methods import registry

CLASSES = ("binary", "multiclass")
"""The targets whose labels are classes."""


@dataclass(frozen=True)
class Counterpart:
    """The regressor that a classifier's registered name gives for a score, or the reverse.

    Parameters
    ----------
    estimator : class or str, default=None
        Its class, or `module:Class`. None for the same class, with other `defaults`.
    defaults : dict, default={}
        Values for its parameters, beside those of the registration.
    space : dict, default=None
        The ranges that `tune` searches, where they are not those of the registration.
    about : str, default=""
        A description, where that of the registration does not fit.
    name : str, default=""
        In place of all of those, another registered model. Results then carry that model's name.

    Examples
    --------
    >>> from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
    >>> class Process(GaussianProcessClassifier):
    ...     traits = Traits(counterpart=Counterpart(GaussianProcessRegressor, {"normalize_y": True}))
    """

    estimator: type | str | None = None
    defaults: Mapping[str, Any] = field(default_factory=dict)
    space: registry.Space | None = None
    about: str = ""
    name: str = ""


OWN_REGRESSOR = Counterpart(defaults={"regression": True})
"""For a class whose parameter `regression` makes it a regressor."""


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What pdbench should know about a step or a model. Assign it to `traits` in the estimator's class.

    Where a trait depends on the estimator's parameters, make `traits` a property. A subclass inherits each
    trait that it leaves at its default.

    Parameters
    ----------
    targets : tuple of str, default=()
        The kinds of label that it supports, such as "binary". A recipe with another kind is refused. Empty
        for any kind that its type of estimator can predict.
    counterpart : Counterpart, default=None
        What a classifier's registered name gives for a score, or a regressor's for classes. A subclass does not
        inherit one that names another class.
    libraries : tuple of str, default=()
        The distributions that it uses, by the names that pip knows. Results record their versions, and are
        fitted again when one changes.
    cost : int, default=1
        The rough time of one fit, where a classical model takes 1 and a network 30. It orders the work and
        weights the progress bar.
    too_large : callable, default=None
        `too_large(estimator, rows, features)` returns None, or `(cause, remedy)` if a fit on so much data may
        take hours. `features` is None when an earlier step reduces them to a number that is not yet known.
    features_out : {"same", "fewer"} or int, default=None
        How many features a step returns: as many as it gets, at most as many, or this number. None if unknown.
    features_parameter : str, default=""
        The parameter that says how many features a step keeps. A recipe that sets it to more than the step
        gets is refused before any fit.
    needs_validation : bool, default=False
        Whether `fit` takes `validation_data=(X, y)`: held-out subjects, transformed and not resampled.
    needs_covariates : bool, default=False
        Whether a step's `fit_transform` and `transform` take `covariates`: a DataFrame with the rows of X, whose
        index numbers their subjects. Such a step cannot follow a sampler.
    inputs : {"features", "recordings"}, default="features"
        Whether a model reads a table, or the recurrence plots of each recording.
    uses_trainer : bool, default=False
        Whether it trains with pdbench's Keras trainer, and so depends on the backend and the device.
    tunes_itself : bool, default=False
        Whether `tune` should leave the model and its steps without their default ranges.
    stored_step : callable, default=None
        `stored_step(fitted)` returns a list of `pdbench.parts` that transform rows as the fitted step does.
    stored_model : callable, default=None
        `stored_model(fitted)` returns a list of `pdbench.parts` that predict as the fitted model does: any
        steps, then one model. A bundle of such parts loads where the estimator's package is not installed.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> class Bayes(GaussianNB):
    ...     traits = Traits(targets=("binary",), cost=2)
    >>> Bayes.traits.cost
    2
    """

    targets: tuple[str, ...] = ()
    counterpart: Counterpart | None = None
    libraries: tuple[str, ...] = ()
    cost: int = 1
    too_large: Callable[[Any, int, int | None], tuple[str, str] | None] | None = None
    features_out: Literal["same", "fewer"] | int | None = None
    features_parameter: str = ""
    needs_validation: bool = False
    needs_covariates: bool = False
    inputs: Literal["features", "recordings"] = "features"
    uses_trainer: bool = False
    tunes_itself: bool = False
    stored_step: Callable[[Any], list[Any]] | None = None
    stored_model: Callable[[Any], list[Any]] | None = None

    def __post_init__(self) -> None:
        for name in ("targets", "libraries"):
            if isinstance(value := getattr(self, name), str):
                raise InputError(f"the trait {name} takes a tuple of names, as in {name}=({value!r},).")
        if not isinstance(self.counterpart, Counterpart | None):
            raise InputError("the trait counterpart takes a Counterpart, as in Counterpart(MyRegressor).")
        if self.inputs not in ("features", "recordings"):
            raise InputError(f"the trait inputs is 'features' or 'recordings', not {self.inputs!r}.")
        if self.features_out not in ("same", "fewer", None) and not isinstance(self.features_out, int):
            raise InputError(
                f"the trait features_out is 'same', 'fewer' or a whole number, not {self.features_out!r}."
            )


Declaration = Traits | Callable[[Any], Traits]
"""Traits, or a function that gives them for an estimator's parameters."""

_DEFAULTS = {trait.name: trait.default for trait in fields(Traits)}
_NONE = Traits()
_library_classes: dict[str, Declaration] = {}


def declare_traits(library_class: type | str, traits: Declaration) -> None:
    """Give traits to a library's class and its subclasses. `module:Class` names one without importing it."""
    _library_classes[registry.origin(library_class)] = traits


def traits_of(estimator: Any) -> Traits:
    """The estimator's traits, whether it was named in a recipe or passed as it is."""
    registry.discover()
    return _merged(estimator, _library_classes)


def class_traits(estimator: Any) -> Traits:
    """Only the traits that the estimator's classes hold themselves.

    They are all that a fit needs, and a worker can read them without importing every registered method.
    """
    return _merged(estimator, {})


def declared_by(estimator: Any) -> Traits:
    """The traits of the estimator's own class, without any that it inherits."""
    return _declared(estimator, type(estimator), _library_classes)


def nested_traits(estimator: Any) -> list[tuple[Any, Traits]]:
    """The estimator and each estimator among its parameters, at any depth, with their traits."""
    values = estimator.get_params().values()
    nested = [value for value in values if hasattr(value, "get_params") and not isinstance(value, type)]
    return [(member, traits_of(member)) for member in (estimator, *nested)]


def _declared(estimator: Any, cls: type, library_classes: Mapping[str, Declaration]) -> Traits:
    declared = vars(cls).get("traits") or library_classes.get(registry.origin(cls))
    if isinstance(declared, property):
        declared = declared.fget
    if callable(declared):
        declared = declared(estimator)
    return declared if isinstance(declared, Traits) else _NONE


def _merged(estimator: Any, library_classes: Mapping[str, Declaration]) -> Traits:
    values: dict[str, Any] = {}
    for cls in reversed(type(estimator).__mro__):
        if (declared := _declared(estimator, cls, library_classes)) is not _NONE:
            values |= {name: value for name, value in vars(declared).items() if value != _DEFAULTS[name]}
    # A plain attribute is a short way to declare these traits.
    values |= {
        name: True for name in ("needs_validation", "needs_covariates") if getattr(estimator, name, False)
    }
    return Traits(**values)
