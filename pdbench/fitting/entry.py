"""An entry: one choice of features, steps and a model, not yet fitted."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from pdbench.fitting.component import Component
from pdbench.fitting.views import Inputs, TaskInput
from pdbench.runtime.hashing import digest
from pdbench.stats import Role

TRIALS = 30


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
    role: Role = "candidate"
    feature_sets: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    """The columns of those sets, which are all that the entry is given. Empty for all of the data's features."""

    tasks: tuple[TaskInput, ...] = ()
    """Each gets its own fit. Empty for one fit on all recordings."""
    named_tasks: tuple[str, ...] = ()
    """The same tasks, if the recipe chose them."""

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
        options = [self.threshold, self.calibrate, self.inputs, self.most_recordings, self.features]
        return digest([parts, budget, options, self.tasks])

    @property
    def uses_trainer(self) -> bool:
        return any(part.uses_trainer for part in self.components)

    @property
    def needs_covariates(self) -> bool:
        return any(step.needs_covariates for step in self.steps)

    @property
    def cost(self) -> int:
        """A rough measure of one fit's time, where a classical fit is 1."""
        return max(component.cost for component in self.components) * max(len(self.tasks), 1)

    def imputing(self) -> Self:
        """The entry for data with missing values: it imputes first, unless it already does somewhere."""
        if self.inputs == "recordings" or any(part.imputes for part in self.components):
            return self
        return replace(self, steps=(Component.named("step", "impute"), *self.steps))
