"""Several classes, scores, and labels that change within a person."""

from dataclasses import dataclass

import numpy as np

from benchmarks.studies import fits
from benchmarks.studies.fits import FEATURES, METHOD, SIGNAL
from pdbench.cohort import Cohort
from pdbench.stats.best import against_best
from pdbench.stats.designs import FOLDS
from pdbench.stats.estimates import estimates
from pdbench.stats.significance import ALPHA, chance_z, corrected_p, entry_correlations
from pdbench.stats.subject_tests import against_constant, within_subjects
from pdbench.stats.winner import corrected_auc
from pdbench.targets import Binary, Continuous, Multiclass, Target

KINDS: dict[str, Target] = {
    "two classes": Binary(),
    "three classes": Multiclass(("a", "b", "c")),
    "five classes": Multiclass(tuple("abcde")),
    "score": Continuous(),
    "skewed score": Continuous(),
    "rating": Continuous(),
}
_SHARES = {
    "two classes": (2, 1),
    "three classes": (5, 5, 3),
    "five classes": (1,) * 5,
    "rating": (8, 6, 3, 2, 1),
}
_NEW_SUBJECTS = 200


@dataclass(frozen=True)
class Setting:
    kind: str
    subjects: int
    cases: int = 1
    """For each subject, on average. Their numbers run from half to one and a half times that."""
    between: float = 0.0
    """The signal: how far the features follow a person's usual state, and below, a case's distance from it."""
    within: float = 0.0
    drift: float = 0.0
    """How far the features follow the time, as most people's state does."""
    stable: float = 0.7
    """The share of the state's variance that lies between people."""
    folds: int = 5
    repeats: int = 5

    def draw(self, rng: np.random.Generator, subjects: int) -> tuple[Cohort, np.ndarray, np.ndarray]:
        """A cohort, its features, and each case's time. Every person's state and voice have trends of their own."""
        counts = rng.integers((self.cases + 1) // 2, self.cases * 3 // 2 + 1, subjects)
        subject = np.repeat(np.arange(subjects), counts)
        time, n = rng.uniform(-1.7, 1.7, len(subject)), len(subject)
        stable = self.stable if self.cases > 1 else 1
        usual = np.sqrt(stable) * rng.standard_normal(subjects)[subject]
        trend = rng.normal(0.5, 0.6, subjects)[subject] * time + 0.6 * rng.standard_normal(n)
        state = usual + np.sqrt(1 - stable) * trend
        label = self._label(state)
        X = rng.standard_normal((subjects, FEATURES))[subject]
        if self.cases > 1:
            own_drift = rng.standard_normal((subjects, FEATURES))[subject] * time[:, None]
            X = 0.7 * X + 0.4 * own_drift + 0.6 * rng.standard_normal((n, FEATURES))
        if self.cases == 1 and len(KINDS[self.kind].classes) > 2:
            X += self.between * 1.5 * SIGNAL[label % 3] * np.where(label > 2, -1, 1)[:, None]
        else:
            X += np.outer(self.between * usual + self.within * trend + self.drift * time, SIGNAL[0])
        cases = np.arange(n) if self.cases > 1 else None
        return Cohort(subject, label, target=KINDS[self.kind].name, cases=cases), X, time

    def _label(self, state: np.ndarray) -> np.ndarray:
        if self.kind not in _SHARES:
            return np.exp(0.6 * state) if self.kind == "skewed score" else state
        shares = np.cumsum(_SHARES[self.kind]) / sum(_SHARES[self.kind])
        label = np.searchsorted(shares, (state.argsort().argsort() + 0.5) / len(state))
        return label.astype(KINDS[self.kind].scoring.dtype)

    def observe(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        """What pdbench says of one cohort, and what its first fits score on new subjects."""
        target, (cohort, X, time) = KINDS[self.kind], self.draw(rng, self.subjects)
        fold = fits.subject_folds(rng, target, cohort, self.folds, self.repeats)
        panel, (weight, bias) = fits.cross_validate(target, cohort, X, fold)
        z, correlation, leader = chance_z(panel), entry_correlations(panel), int(panel.auc.argmax())
        seen = estimates(panel) | against_constant(panel)
        seen |= {"p_chance": corrected_p(z, correlation), "p_alone": corrected_p(z[-1:], np.eye(1))}
        seen |= {"p_best": against_best(panel, leader, correlation), "leader": np.array(leader)}
        seen["corrected"] = np.array(corrected_auc(panel))
        new, new_X, _ = self.draw(rng, _NEW_SUBJECTS // min(self.cases, 3))
        prediction, scoring = fits.as_prediction(target, new_X @ weight + bias), target.scoring
        truth = scoring.row_scores(new.label, prediction, scoring.decide(prediction, 0.5))
        truth["concordance"] = scoring.concordance(new, prediction)
        if self.cases > 1:
            truth["within"] = np.nanmean(scoring.own_concordance(new, prediction), axis=-1)
            timed = fits.cross_validate(target, cohort, np.outer(time, SIGNAL[0]), fold)[0].probability
            both = np.concatenate([panel.probability, timed[: len(fold)]])
            by_entry = both.reshape(-1, len(fold), *both.shape[1:])
            tests = within_subjects(fits.panel_of(target, cohort, by_entry, fold, FOLDS, baselines=1))
            seen |= {name: values[:-1] for name, values in tests.items()}
        return seen | {f"true_{name}": values for name, values in truth.items()}

    def figures(self, cohorts: int, rng: np.random.Generator) -> dict[str, float]:
        observed = [self.observe(rng) for _ in range(cohorts)]
        seen = {name: np.array([cohort[name] for cohort in observed]) for name in observed[0]}
        true = {name[5:]: fits.by_method(values) for name, values in seen.items() if name.startswith("true_")}
        if not (self.between or self.within or self.drift):
            true |= dict.fromkeys({"concordance", "within"} & true.keys(), np.full(len(METHOD), 0.5))
        held = {name: fits.coverage(seen[f"{name}_low"], seen[f"{name}_high"], true[name]) for name in true}
        best = true["concordance"]
        behind = best[seen["leader"], None] - best
        found = {name: (p <= ALPHA).any(-1).mean() for name, p in seen.items() if name.startswith("p_")}
        return found | {
            "true": best.max(),
            "true_within": true["within"].max() if "within" in true else np.nan,
            "held": held.pop("concordance"),
            "within_held": held.pop("within", np.nan),
            "others_held": min(held.values()),
            "worst": min(held, key=held.get),
            "p_best": ((seen["p_best"] <= ALPHA) & (behind <= 0)).any(-1).mean(),
            "bias": np.mean(seen["concordance"] - best),
            "winner_bias": np.mean(seen["corrected"] - best[seen["leader"]]),
        }


def _settings() -> list[Setting]:
    settings = []
    for kind, sizes in (
        ("three classes", (32, 130)),
        ("five classes", (50,)),
        ("score", (20, 42, 150)),
        ("skewed score", (42,)),
        ("rating", (42,)),
    ):
        settings += [Setting(kind, subjects, between=signal) for subjects in sizes for signal in (0, 0.5)]
    for kind, folds, repeats in (("score", 5, 1), ("score", 21, 2), ("three classes", 5, 1)):
        settings += [Setting(kind, 42, between=signal, folds=folds, repeats=repeats) for signal in (0, 0.5)]
    for kind, subjects, cases, stable in (
        ("two classes", 14, 8, 0.0),
        ("two classes", 42, 3, 0.5),
        ("three classes", 42, 3, 0.5),
        ("score", 14, 8, 0.5),
        ("score", 42, 6, 0.9),
    ):
        signals = ({}, {"drift": 1.0}, {"between": 0.5, "within": 0.7})
        settings += [Setting(kind, subjects, cases, stable=stable, **signal) for signal in signals]
    return settings


SETTINGS = _settings()
