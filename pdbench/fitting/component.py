"""A step or a model with its parameters, not yet fitted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from sklearn.base import clone

from pdbench.fitting.identity import Identity, identify
from pdbench.fitting.views import Inputs
from pdbench.methods import registry
from pdbench.methods.counterparts import method_for
from pdbench.methods.space import Range
from pdbench.methods.traits import Traits, class_traits, nested_traits, traits_of
from pdbench.targets import Target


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
    def named(cls, kind: registry.Kind, name: str, target: Target | None = None) -> Self:
        """A registered method with its defaults; with a target, the one that the name gives for it."""
        method = method_for(kind, name, target) if target else registry.method(kind, name)
        return cls(method.name, method.name, method.build())

    @cached_property
    def identity(self) -> Identity:
        return identify(self.estimator)

    @property
    def is_sampler(self) -> bool:
        return hasattr(self.estimator, "fit_resample")

    @property
    def traits(self) -> Traits:
        return traits_of(self.estimator)

    @property
    def uses_trainer(self) -> bool:
        return class_traits(self.estimator).uses_trainer

    @property
    def needs_covariates(self) -> bool:
        return class_traits(self.estimator).needs_covariates

    @cached_property
    def cost(self) -> int:
        return max(traits.cost for _, traits in nested_traits(self.estimator))

    @property
    def inputs(self) -> Inputs:
        return class_traits(self.estimator).inputs

    @property
    def tunes_itself(self) -> bool:
        return class_traits(self.estimator).tunes_itself

    @property
    def imputes(self) -> bool:
        return any(name.endswith("missing_values") for name in self.estimator.get_params())

    def seeded(self, seed: int) -> Any:
        """An unfitted copy, with the seed wherever the user left `random_state` as None."""
        estimator = clone(self.estimator)
        parameters = estimator.get_params().items()
        unseeded = [
            name for name, value in parameters if name.split("__")[-1] == "random_state" and value is None
        ]
        return estimator.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else estimator
