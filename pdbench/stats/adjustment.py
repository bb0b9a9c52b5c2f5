"""The concordance among people who are alike in their covariates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.concordance import ratio
from pdbench.stats.covariate_model import terms
from pdbench.stats.estimates import concordance_interval
from pdbench.stats.intervals import effective_count
from pdbench.stats.metrics import with_ends
from pdbench.stats.panel import Panel
from pdbench.stats.scoring import scoring_of
from pdbench.stats.significance import chance_z, corrected_p, entry_correlations
from pdbench.stats.winner import Attempt

FEWEST_SUBJECTS = 5
"""The effective number that the smallest class must keep."""
LARGEST_IMBALANCE = 0.25
"""The standardised difference that any covariate may keep."""


@dataclass(frozen=True, eq=False)
class Adjustment:
    """A cohort in which the covariates no longer tell the label, and what that cost."""

    cohort: Cohort
    """With weights for classes. A score is replaced by what the covariates leave unexplained of it."""
    covariates: tuple[str, ...]
    subjects: float
    """Their effective number."""
    balance: pd.DataFrame
    """For each `covariate` and `level`: its standardised difference between the labels, `before` and `after`."""
    answers: bool
    """Whether enough comparable people are left, and the covariates are balanced among them."""

    @classmethod
    def of(cls, cohort: Cohort) -> Self | None:
        """None without covariates that vary, or if all cases have the same label."""
        scoring = scoring_of(cohort)
        if not scoring.rarer(cohort) or (model := terms(cohort)) is None:
            return None
        adjusted, kept = scoring.adjusted(cohort, model)
        values = model.plain.to_numpy()
        balance = pd.DataFrame(list(model.plain.columns), columns=["covariate", "level"]).assign(
            before=scoring.imbalance(cohort, values), after=scoring.imbalance(adjusted, values)
        )
        answers = (
            model.is_complete
            and kept.min() >= FEWEST_SUBJECTS
            and not (balance["after"].abs() > LARGEST_IMBALANCE).any()
        )
        subjects = kept.sum()
        if adjusted.has_cases and adjusted.weight is not None:  # a subject may be in several classes
            subjects = min(subjects, effective_count(adjusted.subject_sums(adjusted.weight)))
        return cls(adjusted, tuple(balance["covariate"].unique()), float(subjects), balance, bool(answers))

    def columns(self, panel: Panel, others: Sequence[Attempt] = (), runs: int = 1) -> dict[str, np.ndarray]:
        """Per entry: its concordance among comparable people, with the interval and the test against chance."""
        columns = {"adjusted_subjects": np.full(len(panel.names), self.subjects)}
        if not self.answers:
            return columns
        adjusted = replace(panel, cohort=self.cohort)
        figures = np.array([adjusted.auc, *concordance_interval(adjusted)])
        if self.cohort.weight is None:
            # Pairs with tied scores were put in a random order. They would pull every figure towards 0.5.
            stretch = ratio(*(one.mean(one.placements[1].sum(-1)) for one in (adjusted, panel)))
            figures = np.clip(0.5 + (figures - 0.5) * stretch, 0, 1)
        for name in {"concordance", panel.scoring.headline}:
            columns |= dict(zip(with_ends((f"adjusted_{name}",)), figures, strict=True))
        z, correlation = chance_z(adjusted), entry_correlations(adjusted, others)
        p = corrected_p(np.where(panel.has_role("candidate"), z, np.nan), correlation, panel.primary, runs)
        if (combined := panel.has_role("combined")).any():
            p[combined] = corrected_p(
                z[combined], correlation[: len(z), : len(z)][combined][:, combined], runs=runs
            )
        return columns | {"p_adjusted": p}
