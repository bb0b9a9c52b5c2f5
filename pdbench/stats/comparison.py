"""One table of entries: their scores, ranks and tests, the winner and the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.checks import check
from pdbench.stats.concordance import aucs
from pdbench.stats.designs import Design, as_design
from pdbench.stats.intervals import estimates
from pdbench.stats.metrics import ESTIMATES, METRICS, row_scores
from pdbench.stats.permutations import corrected_p, permutation_p
from pdbench.stats.predictions import Predictions
from pdbench.stats.significance import ALPHA, p_values, strongest
from pdbench.stats.subjects import Panel, comparable
from pdbench.stats.winner import Attempt, Objection, Winner, corrected_auc, objection

COLUMNS = (
    "entry",
    "repeats",
    *ESTIMATES[:3],
    "auc_pooled",
    *ESTIMATES[3:],
    *(f"recording_{name}" for name in METRICS),
    "p_chance",
    "beats_chance",
    "p_best",
    "tied_with_best",
    "p_covariates",
    "beats_covariates",
    "p_permutation",
    "permutations",
    "primary",
    "role",
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """Entries that were scored on the same subjects and folds."""

    table: pd.DataFrame
    """A row per entry, best first, with the columns of `COLUMNS`."""
    winner: Winner | None
    """None where no winner may be named."""
    design: Design
    class_sizes: tuple[int, int] = (0, 0)
    """How many subjects have the label 0, and how many 1."""
    objection: Objection | None = None
    """Why there is no winner, if there is a leader."""
    covariates: tuple[str, ...] = ()
    """The covariates of the strongest covariates baseline that differ between subjects."""
    others: int = 0
    """How many more settings were tried on these subjects."""

    @property
    def verdict(self) -> str:
        """What the table shows, in plain sentences."""
        from pdbench.ranking.verdict import verdict

        return verdict(self)


def compare(
    cohort: Cohort,
    entries: Mapping[str, Predictions],
    design: Design | str,
    others: Sequence[Attempt] = (),
    runs: int = 1,
) -> Comparison:
    """Score, rank and test the entries. The result does not depend on their order.

    Parameters
    ----------
    cohort : Cohort
        The subjects that were scored.
    entries : mapping of str to Predictions
        Each entry's out-of-fold predictions, by its name.
    design : {"folds", "loso", "external"}
        Subject folds; one subject in each fold; or one fit, scored on other data that may hold one class.
    others : sequence of Attempt, optional
        Further settings that were tried on these subjects. They get no row, but they count in the corrections
        for the number of entries, and in the winner's corrected AUC.
    runs : int, default 1
        The number of separate runs in which all these were tried.

    Returns
    -------
    Comparison
        With a `table`, the `winner` and a `verdict`.
    """
    design = as_design(design)
    if not entries:
        return Comparison(pd.DataFrame(columns=list(COLUMNS)), None, design)
    check(cohort, entries, design)
    panel = Panel.of(cohort, entries, design)
    columns = estimates(panel)
    order = ranking(panel, columns)
    leader = next((int(index) for index in order if panel.candidates[index]), None)
    columns |= p_values(panel, leader, others, runs)
    columns |= _recording_scores(cohort, entries, panel) | _permutation_tests(entries, panel, len(others))
    columns["auc_pooled"] = panel.mean(aucs(panel.label, panel.probability))

    # The majority baseline is chance itself, so it takes no test.
    is_chance = panel.has_role("chance") & ~np.isnan(panel.auc)
    marks = {
        "beats_chance": _significant(np.where(is_chance, 1, columns["p_chance"])),
        "tied_with_best": ~_significant(columns["p_best"]),
        "beats_covariates": _significant(columns["p_covariates"]),
    }
    table = pd.DataFrame({"entry": list(panel.names), "repeats": panel.repeats, **columns, **marks})
    table["primary"] = [entries[name].primary for name in panel.names]
    table["role"] = panel.roles
    table = table[list(COLUMNS)].iloc[order].reset_index(drop=True)

    winner, why_not = None, None
    if leader is not None and not (why_not := objection(panel, leader)):
        winner = Winner(panel.names[leader], float(panel.auc[leader]), corrected_auc(panel, others))
    described = cohort
    if (baselines := panel.has_role("covariates")).any():
        described = entries[panel.names[strongest(panel, baselines)]].cohort or cohort
    varying = tuple(str(name) for name, values in described.covariates.items() if values.nunique() > 1)
    return Comparison(table, winner, design, panel.class_sizes, why_not, varying, len(others))


def ranking(panel: Panel, scores: Mapping[str, np.ndarray]) -> np.ndarray:
    """The entries' positions, by AUC, or by accuracy on a cohort of one class.

    A tie goes to a baseline, since the other has not beaten it; then to the lower Brier score; then by name.
    """
    score = panel.auc if min(panel.class_sizes) else scores["accuracy"].round(14)
    return np.lexsort((scores["brier"].round(14), panel.has_role("candidate"), -score))


def _significant(p: np.ndarray) -> pd.arrays.BooleanArray:
    return pd.arrays.BooleanArray(p <= ALPHA, np.isnan(p))


def _recording_scores(
    cohort: Cohort, entries: Mapping[str, Predictions], panel: Panel
) -> dict[str, np.ndarray]:
    """The figures that papers give. Recordings can be many, so this takes one entry at a time."""
    rows = []
    for name, role in zip(panel.names, panel.roles, strict=True):
        entry = entries[name]
        label = panel.label[(entry.cohort or cohort).subject]
        probability = np.asarray(entry.probability, dtype=float)
        auc = aucs(label, *comparable(panel.design, probability, entry.fold, role == "chance"))
        rows.append({"auc": auc} | row_scores(label, probability, probability > entry.threshold))
    return {f"recording_{name}": panel.mean(np.concatenate([row[name] for row in rows])) for name in METRICS}


def _permutation_tests(
    entries: Mapping[str, Predictions], panel: Panel, others: int
) -> dict[str, np.ndarray]:
    """A baseline is tested by itself, and the candidates as one family."""
    permuted = [np.asarray(entries[name].permuted_aucs, dtype=float) for name in panel.names]
    first = np.lexsort((panel.repeat, panel.entry))[np.cumsum(panel.repeats) - panel.repeats]
    # Scored just as the refits were: pooled under leave-one-subject-out, the majority baseline included.
    real = aucs(panel.label, *comparable(panel.design, panel.probability[first], panel.fold[first]))
    p = np.array(list(map(permutation_p, real, permuted)))
    family = np.flatnonzero(panel.candidates)
    p[family] = corrected_p(real[family], [permuted[entry] for entry in family], others)
    return {
        "p_permutation": p,
        "permutations": np.array([np.count_nonzero(~np.isnan(values)) for values in permuted]),
    }
