"""One table of entries: their scores, ranks and tests, the winner and the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pdbench.cohort import Cohort
from pdbench.stats.adjustment import Adjustment
from pdbench.stats.checks import check
from pdbench.stats.designs import Design, as_design
from pdbench.stats.differences import difference_columns
from pdbench.stats.estimates import estimates
from pdbench.stats.metrics import ESTIMATES, LOWER_IS_BETTER, METRICS, with_ends
from pdbench.stats.panel import Panel, comparable
from pdbench.stats.permutations import corrected_p, permutation_p
from pdbench.stats.predictions import Predictions
from pdbench.stats.scoring import ALL_METRICS
from pdbench.stats.significance import ALPHA, p_values, strongest
from pdbench.stats.subject_tests import against_constant, within_subjects
from pdbench.stats.winner import Attempt, Objection, Winner, corrected_auc, objection

_FURTHER_METRICS = tuple(name for name in ALL_METRICS if name not in METRICS)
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
    "metric",
    *with_ends(("score", *_FURTHER_METRICS)),
    *(f"recording_{name}" for name in _FURTHER_METRICS),
    "p_constant",
    "beats_constant",
    *with_ends(("within",)),
    "within_subjects",
    "p_within",
    "within_beats_chance",
    "p_tracks",
    "tracks",
    *with_ends(("adjusted_auc", "adjusted_concordance")),
    "adjusted_subjects",
    "p_adjusted",
    "adjusted_beats_chance",
    *with_ends(("added",)),
)
_TESTS = {
    "beats_covariates": "p_covariates",
    "beats_constant": "p_constant",
    "within_beats_chance": "p_within",
    "tracks": "p_tracks",
    "adjusted_beats_chance": "p_adjusted",
}
MARKS = ("beats_chance", "tied_with_best", *_TESTS)
"""The columns that say yes or no, or nothing where there is no test."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Entries that were scored on the same subjects and folds."""

    table: pd.DataFrame
    """A row per entry, best first, with the columns of `COLUMNS`."""
    winner: Winner | None
    """None where no winner may be named."""
    design: Design
    cohort: Cohort
    objection: Objection | None = None
    """Why there is no winner, if there is a leader."""
    covariates: tuple[str, ...] = ()
    """The covariates of the strongest covariates baseline that differ between subjects."""
    others: int = 0
    """How many more settings were tried on these subjects."""
    adjustment: Adjustment | None = None
    """How comparable people were found. None without covariates."""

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
        return Comparison(pd.DataFrame(columns=list(COLUMNS)), None, design, cohort)
    check(cohort, entries, design)
    panel = Panel.of(cohort, entries, design)
    columns = estimates(panel)
    order = ranking(panel, columns)
    leader = next((int(index) for index in order if panel.candidates[index]), None)
    columns |= p_values(panel, leader, others, runs)
    columns |= _recording_scores(cohort, entries, panel) | _permutation_tests(entries, panel, len(others))
    columns |= within_subjects(panel, len(others), runs) | against_constant(panel, len(others), runs)
    if adjustment := Adjustment.of(panel.cohort):
        columns |= adjustment.columns(panel, others, runs)
        # A combined entry can also win by modelling the covariates better. Then it fails the adjusted test.
        both = np.maximum(columns["p_covariates"], columns.get("p_adjusted", 1.0))
        columns["p_covariates"] = np.where(panel.has_role("combined"), both, columns["p_covariates"])
    columns |= _added(panel)
    if "auc" in columns:
        columns["auc_pooled"] = panel.mean(panel.scoring.concordance(panel.cohort, panel.probability))
    metric = panel.scoring.ranked_by(panel.cohort)
    columns |= {f"score{end}": columns[metric + end] for end in ("", "_low", "_high")}
    columns = dict.fromkeys(COLUMNS, np.full(len(panel.names), np.nan)) | columns

    # The majority baseline is chance itself, so it takes no test.
    is_chance = panel.has_role("chance") & ~np.isnan(panel.auc)
    marks = {
        "beats_chance": _significant(np.where(is_chance, 1, columns["p_chance"])),
        "tied_with_best": ~_significant(columns["p_best"]),
        **{mark: _significant(columns[p]) for mark, p in _TESTS.items()},
    }
    facts = {
        "entry": list(panel.names),
        "repeats": panel.repeats,
        "role": list(panel.roles),
        "metric": metric,
    }
    primary = [entries[name].primary for name in panel.names]
    table = pd.DataFrame({**columns, **marks, **facts, "primary": primary}).iloc[order].reset_index(drop=True)

    winner, why_not = None, None
    if leader is not None and not (why_not := objection(panel, leader)):
        winner = Winner(panel.names[leader], float(panel.auc[leader]), corrected_auc(panel, others))
    described = cohort
    if (baselines := panel.has_role("covariates")).any():
        described = entries[panel.names[strongest(panel, baselines)]].cohort or cohort
    varying = tuple(str(name) for name, values in described.covariates.items() if values.nunique() > 1)
    return Comparison(table, winner, design, panel.cohort, why_not, varying, len(others), adjustment)


def ranking(panel: Panel, scores: Mapping[str, np.ndarray]) -> np.ndarray:
    """The entries' positions, by concordance, or by another metric if all cases have the same label.

    A tie goes to a baseline, since the other has not beaten it; then to the lower loss; then by name.
    """
    metric = panel.scoring.ranked_by(panel.cohort)
    score = scores[metric].round(14) * (1 if metric in LOWER_IS_BETTER else -1)
    return np.lexsort((scores[panel.scoring.loss].round(14), panel.has_role("candidate"), score))


def _added(panel: Panel) -> dict[str, np.ndarray]:
    """Per combined entry: its concordance less that of the covariates alone, with the interval."""
    combined, baselines = panel.has_role("combined"), panel.known_facts
    if not (combined.any() and baselines.any()):
        return {}
    gain = difference_columns(panel, strongest(panel, baselines))
    names = {"added": "difference", "added_low": "low", "added_high": "high"}
    return {name: np.where(combined, gain[field], np.nan) for name, field in names.items()}


def _significant(p: np.ndarray) -> pd.arrays.BooleanArray:
    return pd.arrays.BooleanArray(p <= ALPHA, np.isnan(p))


def _recording_scores(
    cohort: Cohort, entries: Mapping[str, Predictions], panel: Panel
) -> dict[str, np.ndarray]:
    """The figures that papers give. Recordings can be many, so this takes one entry at a time."""
    rows = []
    for name, role in zip(panel.names, panel.roles, strict=True):
        entry = entries[name]
        label, prediction = (
            panel.label[(entry.cohort or cohort).case],
            np.asarray(entry.probability, dtype=float),
        )
        _, fold = comparable(panel.design, prediction, entry.fold)
        rows.append(panel.scoring.flat_scores(label, prediction, entry.threshold, fold))
        if role == "chance":
            rows[-1] |= dict.fromkeys(panel.scoring.undefined_for_constants, np.full(len(prediction), np.nan))
            if panel.design.pools_fits:  # see `comparable`
                rows[-1][panel.scoring.headline] = 0 * rows[-1][panel.scoring.headline] + 0.5
    return {f"recording_{name}": panel.mean(np.concatenate([row[name] for row in rows])) for name in rows[0]}


def _permutation_tests(
    entries: Mapping[str, Predictions], panel: Panel, others: int
) -> dict[str, np.ndarray]:
    """A baseline is tested by itself, and the candidates as one family."""
    permuted = [np.asarray(entries[name].permuted_aucs, dtype=float) for name in panel.names]
    first = np.lexsort((panel.repeat, panel.entry))[np.cumsum(panel.repeats) - panel.repeats]
    # Scored just as the refits were: pooled under leave-one-subject-out, the majority baseline included.
    real = np.full(len(first), np.nan)
    if any(map(len, permuted)):
        scored = comparable(panel.design, panel.probability[first], panel.fold[first])
        real = panel.scoring.concordance(panel.cohort, *scored)
    p = np.array(list(map(permutation_p, real, permuted)))
    family = np.flatnonzero(panel.candidates)
    p[family] = corrected_p(real[family], [permuted[entry] for entry in family], others)
    return {
        "p_permutation": p,
        "permutations": np.array([np.count_nonzero(~np.isnan(values)) for values in permuted]),
    }
