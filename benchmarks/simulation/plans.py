"""How cohorts are drawn and split, and which entries are fitted on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmarks.simulation.cohorts import HEAVY, NARROW, WIDE
from benchmarks.simulation.equal import Equal
from benchmarks.simulation.forests import Forests
from benchmarks.simulation.linear import Linear
from benchmarks.simulation.models import Models, Truth
from pdbench.cohort import Cohort
from pdbench.evaluation.fold_plans import loso_repeats
from pdbench.stats.designs import EXTERNAL, FOLDS, LOSO, Design
from pdbench.stats.panel import Panel

SIZES = (32, 80, 250)
SMALL = SIZES[:2]
_NARROW_LINEAR = Linear(NARROW)


@dataclass(frozen=True)
class Plan:
    name: str
    models: Models = _NARROW_LINEAR
    prevalence: float = 0.75
    design: Design = FOLDS
    folds: int | None = 5
    """None stands for `cv.folds: loso`, which sets the folds and repeats from the class sizes."""
    repeats: int = 5
    sizes: tuple[int, ...] = SIZES
    aucs: tuple[float, ...] = (0.5, 0.8, 0.95)
    """The true AUCs of the best method at which the plan is run."""
    rebalanced: bool = False
    """Whether each leave-one-out fit also leaves out a random subject of the other class. Only for comparison."""

    def labels(self, subjects: int) -> np.ndarray:
        return (np.arange(subjects) >= round(subjects * (1 - self.prevalence))).astype(int)

    def split(self, rng: np.random.Generator, label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each subject's test fold, with a row per repeat; and each fold's training subjects, as a mask."""
        if self.design.pools_fits:
            fold, train = np.arange(len(label)), ~np.eye(len(label), dtype=bool)
            if self.rebalanced:
                train[fold, (rng.random(train.shape) * (label != label[:, None])).argmax(-1)] = False
            return fold[None], train
        folds = self.folds or int(np.bincount(label).min())
        repeats = self.repeats if self.folds else loso_repeats(len(label), folds)
        shuffled = np.argsort(label + rng.random((repeats, len(label))), axis=-1)
        fold = np.argsort(shuffled, axis=-1) % folds
        return fold, (fold[:, None] != np.arange(folds)[:, None]).reshape(-1, len(label))

    def cross_validate(self, rng: np.random.Generator, subjects: int, signal: float) -> tuple[Panel, Truth]:
        """Draw a cohort, and predict each subject with the fits that did not see them."""
        label = self.labels(subjects)
        if self.design.cross_validated:
            (fold, train), drawn = self.split(rng, label), label
        else:
            # The test cohort comes first, and is followed by a training cohort of the same size.
            fold, drawn = np.zeros((1, subjects), dtype=int), np.tile(label, 2)
            train = np.arange(len(drawn))[None] >= subjects
        x = self.models.draw(rng, drawn, signal)
        by_fit, truth = self.models.predict(rng, x, drawn, train.astype(float), signal)
        testing_fit = fold + (fold.max() + 1) * np.arange(len(fold))[:, None]
        probability = by_fit[:, testing_fit, np.arange(subjects)].reshape(-1, subjects)
        entry, repeat = np.divmod(np.arange(len(probability)), len(fold))
        names, roles = tuple(map(str, range(len(by_fit)))), ("candidate",) * len(by_fit)
        called = probability > 0.5
        return Panel(
            Cohort(np.arange(subjects), label),
            self.design,
            names,
            entry,
            repeat,
            probability,
            fold[repeat],
            called,
            roles,
        ), truth


def _equal(name: str, models: Equal, **settings: Any) -> Plan:
    """Equal entries. They are most often told apart wrongly at a weak signal."""
    return Plan(name, models, **({"sizes": SMALL, "aucs": (0.5, 0.65, 0.8)} | settings))


LINEAR = Plan("5 folds × 5")
FORESTS = Plan("5 folds × 5, forests", Forests(HEAVY), sizes=SMALL)
PLANS = (
    LINEAR,
    FORESTS,
    Plan("5 folds × 5, wide", Linear(WIDE), prevalence=0.5),
    Plan("5 folds × 1", repeats=1),
    Plan("2 folds × 10", folds=2, repeats=10, sizes=SMALL),
    Plan("10 folds × 2", prevalence=0.5, folds=10, repeats=2, sizes=SMALL),
    Plan("loso", folds=None, sizes=SMALL),
    Plan("loso, wide", Linear(WIDE), prevalence=0.5, folds=None, sizes=SIZES[:1]),
    Plan("loso, forests", Forests(HEAVY), folds=None, sizes=SIZES[:1]),
    Plan("one subject a fold", design=LOSO, sizes=SMALL),
    Plan("one subject a fold, rebalanced", design=LOSO, sizes=SMALL, rebalanced=True),
    Plan("external", design=EXTERNAL),
    _equal("2 equal", Equal(2)),
    _equal("20 equal", Equal(20), sizes=SIZES),
    _equal("200 equal", Equal(200)),
    _equal("20 equal, correlated", Equal(20, correlation=0.8), prevalence=0.5),
    _equal("20 equal stumps", Equal(20, stumps=True)),
    _equal("20 equal, 5 folds × 1", Equal(20), repeats=1),
    _equal("20 equal, 2 folds × 10", Equal(20), folds=2, repeats=10),
    _equal("20 equal, loso", Equal(20), prevalence=0.5, folds=None),
    _equal("20 equal, one subject a fold", Equal(20), prevalence=0.5, design=LOSO),
    _equal("20 equal, external", Equal(20), design=EXTERNAL),
)
