"""Cohorts in which age, sex and site tell the label, and the voice tells those."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from benchmarks.studies import fits
from benchmarks.studies.fits import FEATURES, METHOD, SIGNAL
from benchmarks.studies.labels import KINDS
from pdbench.cohort import Cohort
from pdbench.stats.adjustment import Adjustment
from pdbench.stats.covariate_model import class_chances, terms
from pdbench.stats.designs import FOLDS, SITES
from pdbench.stats.panel import Panel
from pdbench.stats.significance import ALPHA, chance_z, corrected_p, entry_correlations

CONFOUNDS = ("linear", "curved", "interacting", "by site", "partly missing")
_SITE_ODDS = np.array([-2.2, -0.8, 0.0, 0.7, 1.6])
_SITE_SHARES = (0.35, 0.1, 0.2, 0.1, 0.25)
_NEW_SUBJECTS = 600
_CALIPER = 0.2
"""In standard deviations of the propensity's log odds, as is usual."""


@dataclass(frozen=True)
class Setting:
    confound: str
    subjects: int
    signal: float = 0.0
    kind: str = "two classes"
    site_folds: bool = False

    def draw(self, rng: np.random.Generator, n: int) -> tuple[Cohort, np.ndarray, np.ndarray]:
        """A cohort, its features, and its sites. The voice tells just what makes the label likelier."""
        age, sex, site = rng.standard_normal(n), rng.choice([-1, 1], n), rng.choice(5, n, p=_SITE_SHARES)
        unknown = rng.random(n) < (0.25 if self.confound in ("partly missing", "hidden by blanks") else 0)
        risk = {
            "linear": 1.4 * age + 0.6 * sex,
            "curved": 1.1 * (np.minimum(age**2, 4) - 1) + 0.4 * age,
            "interacting": 1.5 * age * sex,
            "sex alone": 1.0 * sex,
            "by site": _SITE_ODDS[site] + 0.6 * age,
            "partly missing": np.where(unknown, -1.6, 0.5 + 1.2 * age),
            "hidden by blanks": 1.4 * age + 0.6 * sex,
            "unmeasured": 0.8 * age + rng.standard_normal(n),
        }[self.confound]
        label, disease = self._label(rng, risk)
        X = (
            rng.standard_normal((n, FEATURES))
            + np.outer(risk, SIGNAL[1])
            + self.signal * np.outer(disease, SIGNAL[0])
        )
        covariates = pd.DataFrame({"age": np.where(unknown, np.nan, 62 + 9 * age), "sex": sex.astype(float)})
        if self.confound == "sex alone":
            del covariates["age"]
        if self.confound == "by site":
            covariates["site"] = site.astype(str)
        return Cohort(np.arange(n), label, covariates, target=KINDS[self.kind].name), X, site

    def _label(self, rng: np.random.Generator, risk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The label, and the part of it that a voice with signal tells."""
        if self.kind == "two classes":
            label = (rng.random(len(risk)) < expit(risk)).astype(int)
            return label, label
        if self.kind == "three classes":
            label = (np.outer(risk, (-0.7, 0, 0.7)) + rng.gumbel(size=(len(risk), 3))).argmax(1)
            return label, label
        own = rng.standard_normal(len(risk))
        state = (0.6 * risk + own) / 1.35
        return (
            np.digitize(state, (-0.25, 0.5, 1.0, 1.6)).astype(float) if self.kind == "rating" else state
        ), own / 1.5

    def observe(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        target, (cohort, X, site) = KINDS[self.kind], self.draw(rng, self.subjects)
        fold = site[None] if self.site_folds else fits.subject_folds(rng, target, cohort, 5, 5)
        panel, (weight, bias) = fits.cross_validate(
            target, cohort, X, fold, SITES if self.site_folds else FOLDS
        )
        adjustment = Adjustment.of(cohort)
        names = (
            "adjusted_concordance",
            "adjusted_concordance_low",
            "adjusted_concordance_high",
            "p_adjusted",
        )
        seen = dict.fromkeys(names, np.full(len(METHOD), np.nan)) | adjustment.columns(panel)
        seen |= {"plain": panel.auc, "p_plain": _p_chance(panel), "answers": np.array(adjustment.answers)}
        if self.kind == "two classes" and self.signal:
            matched = _matched(rng, cohort)
            seen["p_matched"] = _p_chance(panel.among(matched)) if matched.any() else np.ones(len(METHOD))
        seen["true"] = np.full(len(METHOD), 0.5)
        if self.signal:
            new, new_X, new_site = self.draw(rng, _NEW_SUBJECTS)
            prediction = fits.as_prediction(target, new_X @ weight + bias)
            within = np.tile(new_site, (len(METHOD), 1)) if self.site_folds else None
            comparable = Adjustment.of(new).cohort
            right, pairs = (
                counts.sum(-1) for counts in target.scoring.placements(comparable, prediction, within)
            )
            # A score's pairs with equal labels are in a random order, and do not count.
            untied = pairs if target.nouns else target.scoring.placements(new, prediction, within)[1].sum(-1)
            seen["true"] = 0.5 + (right - pairs / 2) / untied
        return seen

    def figures(self, cohorts: int, rng: np.random.Generator) -> dict[str, float]:
        observed = [self.observe(rng) for _ in range(cohorts)]
        seen = {
            name: np.array([cohort[name] for cohort in observed]) for name in observed[0] if "auc" not in name
        }
        true = fits.by_method(seen["true"])
        found = {name: (p <= ALPHA).any(-1).mean() for name, p in seen.items() if name.startswith("p_")}
        return found | {
            "plain": np.nanmean(seen["plain"]),
            "adjusted": np.nanmean(seen["adjusted_concordance"]),
            "true": true.mean(),
            "effective": seen["adjusted_subjects"].mean(),
            "answers": seen["answers"].mean(),
            "held": fits.coverage(seen["adjusted_concordance_low"], seen["adjusted_concordance_high"], true),
        }


def _p_chance(panel: Panel) -> np.ndarray:
    return corrected_p(chance_z(panel), entry_correlations(panel))


def _matched(rng: np.random.Generator, cohort: Cohort) -> np.ndarray:
    """Who is kept by one-to-one matching on the same propensity: the nearest unused control, within a caliper."""
    odds = logit(class_chances(terms(cohort), cohort.label)[:, 1].clip(1e-9, 1 - 1e-9))
    kept, free = np.zeros(len(odds), dtype=bool), cohort.label == 0
    for patient in rng.permutation(np.flatnonzero(cohort.label)):
        distance = np.where(free, np.abs(odds - odds[patient]), np.inf)
        if distance[control := distance.argmin()] <= _CALIPER * odds.std():
            kept[[patient, control]], free[control] = True, False
    return kept


def _settings() -> list[Setting]:
    settings = [Setting(confound, subjects) for confound in CONFOUNDS for subjects in (80, 250)]
    settings += [Setting("linear", 40), Setting("curved", 1200), Setting("by site", 250, site_folds=True)]
    for kind in ("three classes", "score", "rating"):
        settings += [Setting(confound, 150, kind=kind) for confound in ("linear", "curved", "by site")]
    settings += [Setting("linear", 1200, kind="score"), Setting("sex alone", 600, kind="rating")]
    with_signal = [
        replace(one, signal=0.6) for one in settings if one.kind == "two classes" or one.confound == "linear"
    ]
    return [
        *settings,
        *with_signal,
        *(Setting(confound, 250) for confound in ("unmeasured", "hidden by blanks")),
    ]


SETTINGS = _settings()
