"""What a study that has not been run can be expected to show."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pdbench.stats.intervals import auc_interval, auc_variance, fold_allowance
from pdbench.stats.maximum import upper_tail
from pdbench.stats.significance import ALPHA, PRIMARY_SHARE, tail_corrected

_CORRELATION = 0.7
"""Assumed between the AUCs of any two entries. It is typical of the simulated ones."""
_FADING = 9.0
"""Training adds half its variance at a squared z of this much, and less beyond. Set by simulation."""


@dataclass(frozen=True)
class PlannedStudy:
    """A model with a true AUC above 0.5, which is one of `entries` that are tested on subject folds."""

    auc: float
    entries: int = 1
    primary: bool = False
    folds: int = 5
    repeats: int = 5

    def power(self, controls: int, patients: int) -> float:
        """The chance that the model is marked better than chance."""
        c = fold_allowance(controls + patients, self.folds, self.repeats)
        null_variance = auc_variance(0.5, controls, patients)
        plain_z = np.linspace(0, 10, 201)
        needed_z = np.interp(self._critical_z, tail_corrected(plain_z, controls, patients, c), plain_z)
        needed_auc = 0.5 + needed_z * math.sqrt(c * null_variance)
        if needed_auc > 1:
            return 0.0
        evidence = (self.auc - 0.5) ** 2 / null_variance
        factor = 1 + (c - 1) / (1 + (evidence / _FADING) ** 2)
        # The observed AUC is skewed, and the arcsine of its square root is nearly normal.
        variance = factor * auc_variance(self.auc, controls, patients) / (4 * self.auc * (1 - self.auc))
        mean = math.acos(max((1 - 2 * self.auc) * math.exp(2 * variance), -1)) / 2
        return float(upper_tail(np.array([math.asin(math.sqrt(needed_auc)) - mean]) / math.sqrt(variance))[0])

    def interval(self, controls: int, patients: int) -> tuple[float, float]:
        """The 95% interval of a study that observes the true AUC."""
        low, high = auc_interval(
            np.array(self.auc),
            controls,
            patients,
            fold_allowance(controls + patients, self.folds, self.repeats),
        )
        return float(low), float(high)

    def class_sizes(self, power: float, patient_share: float) -> tuple[int, int]:
        """The fewest controls and patients that give this power. Each class has at least one subject per fold."""
        smaller_share = min(patient_share, 1 - patient_share)

        def sizes(smaller: int) -> tuple[int, int]:
            larger = round(smaller * (1 - smaller_share) / smaller_share)
            return (smaller, larger) if patient_share > 0.5 else (larger, smaller)

        candidates = range(self.folds, 2**60)
        return sizes(candidates[bisect_left(candidates, power, key=lambda size: self.power(*sizes(size)))])

    @cached_property
    def _critical_z(self) -> float:
        """The z that the highest of the entries' statistics exceeds with the allowed chance, without signal."""
        tests = 1 if self.primary else self.entries
        level = ALPHA * (PRIMARY_SHARE if self.primary and self.entries > 1 else 1)
        shared = np.linspace(-6, 6, 49)
        weight = np.exp(-(shared**2) / 2)

        def none_exceeds(thousandths: int) -> float:
            separate = (thousandths / 1000 - math.sqrt(_CORRELATION) * shared) / math.sqrt(1 - _CORRELATION)
            return float(np.average(upper_tail(-separate) ** tests, weights=weight))

        return bisect_left(range(10_000), 1 - level, key=none_exceeds) / 1000
