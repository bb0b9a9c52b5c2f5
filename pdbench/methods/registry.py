"""The steps, models and extractors that a recipe can name: pdbench's own, and other packages'.

It imports no library, so that the audio layer and its workers can use it.
"""

import pkgutil
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from types import FrameType
from typing import Any, Generic, Literal, TypeVar

from pdbench.errors import InputError, unknown
from pdbench.methods.docstrings import introduction

Kind = Literal["step", "model"]
AnyKind = Kind | Literal["extractor"]
OfKind = TypeVar("OfKind", bound=AnyKind)
Registered = TypeVar("Registered", bound=type | str)
Space = Mapping[str, Mapping[str, Any]]
KINDS: tuple[Kind, ...] = ("step", "model")
"""The kinds that are estimators. They share their names, and extractors have their own."""
_PACKAGES = {"step": "pdbench.steps", "model": "pdbench.models", "extractor": "pdbench.audio.extractors"}
RESERVED = ("none", "one_of", "covariates")


@dataclass(frozen=True)
class Method(Generic[OfKind]):
    """A registered step, model or extractor."""

    kind: OfKind
    name: str
    target: type | str
    """The class, or `module:Class` to import when it is first used."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Where pdbench's defaults differ from the class's."""
    about: str = ""
    paper: str = ""
    registered_space: Space | None = None
    built_in: bool = False
    """Whether pdbench itself registered it, and so knows what it does."""

    @property
    def cls(self) -> type:
        if not isinstance(self.target, str):
            return self.target
        try:
            return pkgutil.resolve_name(self.target)
        except Exception as error:  # another package's import can fail in any way
            raise InputError(f"the {self.kind} {self.name!r} ({self.target}) cannot load: {error}") from error

    @property
    def description(self) -> str:
        return self.about or introduction(self.cls)

    @property
    def parameters(self) -> dict[str, Any]:
        """Every parameter, with its default."""
        built = self.build()
        return built.settings() if self.kind == "extractor" else built.get_params(deep=False)

    @property
    def space(self) -> Space:
        """The parameters that `tune` searches, written as in a recipe: the registration's, or the class's."""
        return self.registered_space or getattr(self.cls, "search_space", {})

    def build(self, **parameters: Any) -> Any:
        """An unfitted estimator, or an extractor."""
        return self.cls(**{**self.defaults, **parameters})


_methods: dict[str, Method] = {}
_extractors: dict[str, Method] = {}


def register_step(
    name: str, *, about: str = "", paper: str = "", space: Space | None = None, **defaults: Any
) -> Callable[[Registered], Registered]:
    """Give a scikit-learn transformer or an imbalanced-learn sampler a name that recipes can use.

    Parameters
    ----------
    name : str
        The name that recipes use: lower-case letters, digits and underscores. No other step or model may have
        it.
    about : str, default=""
        What `pdbench list` and `pdbench show` say of it. By default, the start of the class's docstring.
    paper : str, default=""
        The paper that it comes from, which reports cite.
    space : dict, default=None
        The ranges that `tune` searches, by parameter and written as in a recipe: `{"C": {"log": [0.01,
        100]}}`. By default, the class's `search_space` attribute.
    **defaults
        Values that replace the defaults of the class's parameters.

    Returns
    -------
    callable
        A decorator that registers a class and returns it unchanged. The class may declare `Traits`.

    Examples
    --------
    >>> import pdbench
    >>> from sklearn.preprocessing import RobustScaler
    >>> @pdbench.register_step("robust", quantile_range=(10, 90))
    ... class Robust(RobustScaler):
    ...     "Scale each feature by its quantiles."
    >>> pdbench.entries({"dataset": "oxford", "steps": ["robust"], "models": ["knn"]})["entry"][0]
    'robust+knn'
    """
    return _registrar("step", name, defaults, about, paper, space)


def register_model(
    name: str, *, about: str = "", paper: str = "", space: Space | None = None, **defaults: Any
) -> Callable[[Registered], Registered]:
    """Give a scikit-learn classifier a name that recipes can use.

    Parameters
    ----------
    name : str
        The name that recipes use: lower-case letters, digits and underscores. No other step or model may have
        it.
    about : str, default=""
        What `pdbench list` and `pdbench show` say of it. By default, the start of the class's docstring.
    paper : str, default=""
        The paper that it comes from, which reports cite.
    space : dict, default=None
        The ranges that `tune` searches, by parameter and written as in a recipe: `{"C": {"log": [0.01,
        100]}}`. By default, the class's `search_space` attribute.
    **defaults
        Values that replace the defaults of the class's parameters.

    Returns
    -------
    callable
        A decorator that registers a class and returns it unchanged. The class may declare `Traits`.

    Examples
    --------
    >>> import pdbench
    >>> from sklearn.naive_bayes import GaussianNB
    >>> @pdbench.register_model("gaussian_bayes", space={"var_smoothing": {"log": [1e-9, 1]}})
    ... class Bayes(GaussianNB):
    ...     "Gaussian naive Bayes."
    >>> pdbench.entries({"dataset": "oxford", "models": ["gaussian_bayes"], "tune": 5})["entry"][0]
    'tuned_gaussian_bayes'
    """
    return _registrar("model", name, defaults, about, paper, space)


def register_extractor(name: str, *, about: str = "") -> Callable[[Registered], Registered]:
    """Give a subclass of `pdbench.Extractor` a name that recipes and `pdbench extract` can use.

    Parameters
    ----------
    name : str
        Lower-case letters, digits and underscores. It names the feature set, and the columns start with it.
    about : str, default=""
        What `pdbench list` and `pdbench show` say of it. By default, the start of the class's docstring.

    Returns
    -------
    callable
        A decorator that registers a class and returns it unchanged.

    Examples
    --------
    >>> import pdbench
    >>> @pdbench.register_extractor("crest")
    ... class Crest(pdbench.Extractor):
    ...     "The peak over the root mean square."
    ...     def extract(self, take):
    ...         return {"factor": 1 / take.samples.std()}
    >>> method("extractor", "crest").description
    'The peak over the root mean square.'
    """
    if not _is_built_in(sys._getframe(1)):
        _discover("extractor")  # so that a built-in name is seen to be taken
    return _registrar("extractor", name, {}, about, "", None)


def methods(kind: AnyKind) -> dict[str, Method]:
    """Every method of one kind, by name."""
    known = _discover(kind) | _registered(kind)
    return {name: method for name, method in sorted(known.items()) if method.kind == kind}


def method(kind: AnyKind, name: str) -> Method:
    """The method of that kind and name."""
    known = methods(kind)
    if name in known:
        return known[name]
    other: Kind = "step" if kind == "model" else "model"
    if kind in KINDS and name in methods(other):
        raise InputError(f"{name!r} is a {other}, not a {kind}: list it under {other}s.")
    raise InputError(unknown(kind, name, known))


def discover() -> None:
    """Import the files of pdbench's own methods, so that their names and traits are known."""
    for kind in KINDS:
        _discover(kind)


def origin(target: type | str) -> str:
    """A class as `module:Class`."""
    return target if isinstance(target, str) else f"{target.__module__}:{target.__qualname__}"


def _registered(kind: AnyKind) -> dict[str, Method]:
    return _methods if kind in KINDS else _extractors


def _is_built_in(caller: FrameType) -> bool:
    return caller.f_globals.get("__name__", "").startswith("pdbench.")


def _registrar(
    kind: AnyKind, name: str, defaults: dict[str, Any], about: str, paper: str, space: Space | None
) -> Callable[..., Any]:
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name in RESERVED:
        raise InputError(f'the {kind} needs a free name in lower case, as in @register_{kind}("my_{kind}").')

    def register(target: Registered) -> Registered:
        taken = _registered(kind).get(name)
        # A notebook cell that is run again defines its class anew.
        if taken and origin(taken.target) != origin(target):
            raise InputError(
                f"{origin(taken.target)} and {origin(target)} are both named {name!r}: give yours another name."
            )
        built_in = _is_built_in(sys._getframe(1))
        _registered(kind)[name] = Method(kind, name, target, defaults, about, paper, space, built_in)
        return target

    return register


@cache
def _discover(kind: AnyKind) -> dict[str, Method]:
    """Import pdbench's own methods, which register themselves, and return those that entry points offer."""
    package = import_module(_PACKAGES[kind])
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    return {
        point.name: Method(kind, point.name, point.value) for point in entry_points(group=f"pdbench.{kind}s")
    }
