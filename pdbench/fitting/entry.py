"""An entry: one choice of steps and a model, not yet fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from sklearn.base import clone

from pdbench.fitting.identity import Identity, identify
from pdbench.fitting.views import Inputs
from pdbench.methods import registry
from pdbench.methods.space import Range
from pdbench.runtime.hashing import digest

TRIALS = 30


@dataclass(frozen=True, eq=False)
class Component:
    """A step or a model with its parameters."""

    name: str
    label: str
    """The name with the parameters that set it apart."""
    estimator: Any
    paper: str = ""
    given: Mapping[str, Any] | None = None
    """The parameters that the recipe set; None for an estimator that was passed as it is."""
    space: Mapping[str, Range] = field(default_factory=dict)
    """The parameters to search."""
    summarize: bool | None = None
    """Overrides the recipe's `summarize`."""

    @classmethod
    def named(cls, kind: registry.Kind, name: str) -> Self:
        """A registered method with its defaults."""
        return cls(name, name, registry.method(kind, name).build())

    @cached_property
    def identity(self) -> Identity:
        return identify(self.estimator)

    @property
    def is_sampler(self) -> bool:
        return hasattr(self.estimator, "fit_resample")

    @property
    def imputes(self) -> bool:
        return any(name.endswith("missing_values") for name in self.estimator.get_params())

    def seeded(self, seed: int) -> Any:
        """An unfitted copy, with the seed wherever the user left `random_state` open."""
        estimator = clone(self.estimator)
        parameters = estimator.get_params().items()
        open_ = [
            name for name, value in parameters if name.split("__")[-1] == "random_state" and value is None
        ]
        return estimator.set_params(**dict.fromkeys(open_, seed)) if open_ else estimator


@dataclass(frozen=True, eq=False)
class Entry:
    """One line of a leaderboard."""

    name: str
    steps: tuple[Component, ...]
    model: Component
    threshold: Literal["balanced"] | float | None = None
    """How to choose the threshold on inner folds; a number is the wanted sensitivity. None leaves it at 0.5."""
    calibrate: bool = False
    inputs: Inputs = "features"
    trials: int = TRIALS
    timeout: float | None = None
    """The seconds after which a fold's search starts no more trials."""
    most_recordings: int | None = None
    """How many of a subject's recordings a summary or an inner score may combine; None for all."""

    @property
    def components(self) -> tuple[Component, ...]:
        return (*self.steps, self.model)

    @property
    def searches(self) -> bool:
        return any(part.space for part in self.components)

    @property
    def digest(self) -> str:
        """Equal for entries that fit alike."""
        parts = [[part.identity.digest, repr(dict(part.space))] for part in self.components]
        budget = [self.trials, self.timeout] if self.searches else None
        return digest([parts, budget, self.threshold, self.calibrate, self.inputs, self.most_recordings])

    @property
    def uses_trainer(self) -> bool:
        return any(getattr(part.estimator, "uses_trainer", False) for part in self.components)

    def imputing(self) -> Self:
        """The entry for data with missing values: it imputes first, unless it already does somewhere."""
        if self.inputs == "recordings" or any(part.imputes for part in self.components):
            return self
        return replace(self, steps=(Component.named("step", "impute"), *self.steps))
