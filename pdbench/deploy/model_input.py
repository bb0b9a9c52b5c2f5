"""What a model is asked about, whether it came as a table, as JSON or as audio."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pdbench.data import Dataset
from pdbench.data.limits import LARGEST_VALUE
from pdbench.deploy.card import ModelCard
from pdbench.errors import InputError
from pdbench.targets import Target


@dataclass(frozen=True, eq=False)
class ModelInput:
    """Recordings without labels."""

    X: np.ndarray
    """The card's features, in its order."""
    subjects: np.ndarray | None = None
    plots: Sequence[np.ndarray] | np.ndarray | None = None
    """For a model that reads recordings."""
    files: Sequence[str] | None = None
    notes: Sequence[str] = ()
    skipped: dict[str, str] = field(default_factory=dict)
    """The files of a folder that could not be measured, and why."""
    cases: np.ndarray | None = None
    """Which of its subject's cases each recording belongs to."""
    by_case: bool = False
    """Whether a subject may have several labels, so that only a case's recordings may be combined."""
    covariates: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Those that the card lists."""
    tasks: np.ndarray | None = None
    """For a model with tasks: each recording's."""
    places: np.ndarray | None = None
    """Each recording's row in its table, from 0, if some rows were left out."""

    def missing(self, card: ModelCard) -> np.ndarray:
        """Per value: whether the model reads it, and it is missing."""
        return np.isnan(self.X) & card.read_of(self.tasks, len(self.X))

    @property
    def unit(self) -> str:
        return "case" if self.by_case else "subject"

    @cached_property
    def groups(self) -> np.ndarray | None:
        """For each recording, its subject or case, numbered as they first appear. None if each is scored alone."""
        if self.subjects is None:
            return None
        if not self.by_case:
            return pd.factorize(self.subjects)[0]
        return (
            None
            if self.cases is None
            else pd.MultiIndex.from_arrays([self.subjects, self.cases]).factorize()[0]
        )

    def dataset(self, features: tuple[str, ...], target: Target) -> Dataset:
        """As a pipeline takes them. Each group stands as a subject, since a pipeline may combine its recordings."""
        count = len(self.X)
        groups = np.arange(count) if self.groups is None else self.groups
        plots = None if self.plots is None else np.fromiter(self.plots, dtype=object)
        return Dataset(
            "input",
            self.X,
            np.zeros(count, int),
            groups,
            features,
            self.covariates,
            recordings=plots,
            target=target,
            tasks=self.tasks,
        )


def check_values(
    X: np.ndarray, card: ModelCard, place: Callable[[int, int], str], tasks: np.ndarray | None = None
) -> None:
    """Refuse what the model cannot score. `place` names a cell, given its row and feature."""
    read = card.read_of(tasks, len(X))
    missing = np.isnan(X) & read
    untested = (
        "the value is missing, and the model was neither trained nor tested with missing values. Fill it in"
    )
    for faulty, cause in (
        (np.abs(X) > LARGEST_VALUE, "the value is infinite or too large. Correct it"),
        (
            missing & (missing | ~read).all(axis=1, keepdims=True),
            "every feature in this row is missing. Fill them in",
        ),
        (missing & (not card.accepts_missing), untested),
    ):
        if faulty.any():
            row, column = divmod(int(faulty.argmax()), X.shape[1])
            others = f" ({faulty.sum():,} cells in all)" if faulty.sum() > 1 else ""
            raise InputError(f"{place(row, column)}: {cause}, or leave the row out{others}.")
