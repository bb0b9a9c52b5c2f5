"""One setting of the simulation: many cohorts, each put through the product's statistics."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from benchmarks.simulation.bootstrap import plain_correction
from benchmarks.simulation.equal import Equal
from benchmarks.simulation.plans import SIZES, Plan
from pdbench.stats import METRICS
from pdbench.stats.best import against_best
from pdbench.stats.comparison import ranking
from pdbench.stats.designs import EXTERNAL, FOLDS
from pdbench.stats.differences import difference_columns
from pdbench.stats.estimates import estimates
from pdbench.stats.maximum import upper_tail
from pdbench.stats.planning import PlannedStudy
from pdbench.stats.significance import ALPHA, against_baseline, chance_z, corrected_p, entry_correlations
from pdbench.stats.winner import corrected_auc, objection

Observed = dict[str, np.ndarray]


class Study:
    """Cohorts of one size whose best method has about the given true AUC."""

    def __init__(self, plan: Plan, subjects: int, auc: float, seed: list[int]) -> None:
        self.plan, self.subjects, self.rng = plan, subjects, np.random.default_rng(seed)
        self.signal, self.primary = (0.0, 0) if auc == 0.5 else self._pilot(auc)
        self.cohorts: list[Observed] = []

    def _pilot(self, auc: float) -> tuple[float, int]:
        """The shift between the classes that gives this AUC, and an entry of the best method."""
        pilot = replace(self.plan, repeats=1, design=FOLDS if self.plan.design == FOLDS else EXTERNAL)
        signal = 1.0
        for cohorts in (10, 10, 10, 20, 40, 100):
            truths = [pilot.cross_validate(self.rng, self.subjects, signal)[1]["auc"] for _ in range(cohorts)]
            true = pilot.models.by_method(np.array(truths))
            signal *= (ndtri(auc) / ndtri(np.clip(true.max(), 0.55, 0.999))) ** 0.55
        return signal, int(true.argmax())

    def run(self, cohorts: int) -> dict[str, float]:
        """Draw cohorts until there are this many, and give their coverage, error rates, bias and power."""
        self.cohorts += [self._observe() for _ in range(cohorts - len(self.cohorts))]
        seen = {name: np.array([cohort[name] for cohort in self.cohorts]) for name in self.cohorts[0]}
        # Without signal a forest's measured truth is 0.5 only to within its sampling error.
        if not self.signal:
            seen["true_auc"][:] = 0.5
        true = self.plan.models.by_method(seen["true_auc"])
        figures = self._coverage(seen, true) | _tests(seen, true, self.primary) | _bias(seen, true)
        return {"cohorts": len(self.cohorts)} | figures | self._planned(seen, true.max())

    def _observe(self) -> Observed:
        """What pdbench says about one cohort, and the truth."""
        panel, truth = self.plan.cross_validate(self.rng, self.subjects, self.signal)
        scores = estimates(panel)
        leader, z, correlation = int(ranking(panel, scores)[0]), chance_z(panel), entry_correlations(panel)
        has_winner = not isinstance(self.plan.models, Equal)
        has_plain = has_winner and self.subjects == SIZES[0]
        # The primary entry also stands in for a baseline that is fixed beforehand, as the covariates' is.
        differences = difference_columns(panel, self.primary)
        return {
            **scores,
            **{f"true_{name}": value for name, value in truth.items()},
            "split": np.array([*panel.class_sizes, panel.folds, panel.repeats[0]], dtype=int),
            "leader": np.array(leader),
            "p_alone": upper_tail(z),
            "p_chance": corrected_p(z, correlation),
            "p_with_primary": corrected_p(z, correlation, self.primary),
            "p_with_useless_primary": self._with_useless_primary(z, correlation),
            "p_best": against_best(panel, leader, correlation),
            "p_baseline": against_baseline(panel, self.primary, correlation),
            "difference_low": differences["low"],
            "difference_high": differences["high"],
            "named": np.array(has_winner and objection(panel, leader) is None),
            "corrected": np.array(corrected_auc(panel) if has_winner else np.nan),
            "plain": np.array(plain_correction(self.rng, panel) if has_plain else np.nan),
        }

    def _with_useless_primary(self, z: np.ndarray, correlation: np.ndarray) -> np.ndarray:
        """The entries' p-values beside one more entry, which is primary and is pure noise."""
        extended = np.eye(len(z) + 1)
        extended[:-1, :-1] = correlation
        return corrected_p(np.append(z, self.rng.standard_normal()), extended, len(z))[:-1]

    def _coverage(self, seen: Observed, true: np.ndarray) -> dict[str, float]:
        """How often intervals hold the truth about this cohort's fits, and about the method over all cohorts."""
        figures = dict.fromkeys(
            (f"{about}_{name}" for about in ("fits", "method") for name in METRICS), np.nan
        )
        for name in (name for name in METRICS if f"true_{name}" in seen):
            low, high, truth = seen[f"{name}_low"], seen[f"{name}_high"], seen[f"true_{name}"]
            for about, value in (("fits", truth), ("method", self.plan.models.by_method(truth))):
                figures[f"{about}_{name}"] = ((low <= value) & (value <= high)).sum() / np.sum(
                    ~np.isnan(low + value)
                )
        gain = true - true[self.primary]
        held = (seen["difference_low"] <= gain) & (gain <= seen["difference_high"])
        return figures | {
            "difference_held": np.delete(held, self.primary, axis=1).mean(),
            "width": np.mean((seen["auc_high"] - seen["auc_low"])[:, true == true.max()]),
        }

    def _planned(self, seen: Observed, auc: float) -> dict[str, float]:
        """What `pdbench power` says of this study. It covers subject folds with some signal."""
        if not self.signal or self.plan.design != FOLDS:
            return dict.fromkeys(
                ("planned_alone", "planned_among", "planned_primary", "planned_width"), np.nan
            )
        controls, patients, folds, repeats = seen["split"][0].tolist()
        among = PlannedStudy(auc, len(self.plan.models.method), folds=folds, repeats=repeats)
        low, high = among.interval(controls, patients)
        return {
            "planned_alone": replace(among, entries=1).power(controls, patients),
            "planned_among": among.power(controls, patients),
            "planned_primary": replace(among, primary=True).power(controls, patients),
            "planned_width": high - low,
        }


def _tests(seen: Observed, true: np.ndarray, primary: int) -> dict[str, float]:
    behind, best = true[seen["leader"], None] - true, true == true.max()
    found, worse, with_primary = (seen[name] <= ALPHA for name in ("p_chance", "p_best", "p_with_primary"))
    rest = best & (np.arange(len(true)) != primary)
    return {
        "true": true.max(),
        "any_found": found.any(-1).mean(),
        "any_found_with_primary": with_primary.any(-1).mean(),
        "power_alone": (seen["p_alone"][:, best] <= ALPHA).mean(),
        "power_among": found[:, best].mean(),
        "power_primary": with_primary[:, primary].mean(),
        "power_beside_primary": with_primary[:, rest].mean(),
        "power_beside_useless_primary": (seen["p_with_useless_primary"][:, best] <= ALPHA).mean(),
        "false_beats": ((seen["p_baseline"] <= ALPHA) & (true <= true[primary])).any(-1).mean(),
        "false_worse": (worse & (behind <= 0)).any(-1).mean(),
        "power_worse": worse[behind > 0.1].mean() if np.any(behind > 0.1) else np.nan,
    }


def _bias(seen: Observed, true: np.ndarray) -> dict[str, float]:
    """The mean error of the leader's AUC, and of the best method's, against what their fits score on new subjects."""
    leader = np.arange(len(seen["leader"])), seen["leader"]
    raw, plain = seen["auc"][leader], seen["plain"]
    stretched = raw - (1 + 1.38 * np.clip(0.8 - plain, 0, 0.3)) * (raw - plain)
    estimated = {"raw": raw, "plain": plain, "stretched": stretched, "corrected": seen["corrected"]}
    bias = {f"bias_{name}": np.mean(value - seen["true_auc"][leader]) for name, value in estimated.items()}
    unpicked = (seen["auc"] - seen["true_auc"])[:, true == true.max()]
    return bias | {"bias_unpicked": unpicked.mean(), "named": seen["named"].mean()}
