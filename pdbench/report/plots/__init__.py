"""Every plot, by name. The report, the export and the notebook all draw from this list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from pdbench.ranking.table import Ranking
from pdbench.report.plots import analyses, fits, scores, subjects
from pdbench.report.plots.canvas import MOST_ROWS, Canvas, styled
from pdbench.report.plots.protocols import protocols

AUDIT = "audit"


@dataclass(frozen=True)
class PlotType:
    title: str
    caption: str
    needs: str
    """What the results must hold for there to be a plot."""
    draw: Callable[[Ranking, Sequence[str]], Canvas | None] | None = None
    """Given the entries to draw, best first. None for the audit chart, which is of no ranking."""


_BOTH_CLASSES = "an entry scored on both classes"
KINDS = {
    "intervals": PlotType(
        "How sure each score is",
        "The best entries and the baselines. The test against chance allows for the number of entries, so it is "
        "stricter than the interval.",
        "a finished entry",
        scores.intervals,
    ),
    "mistakes": PlotType(
        "Who is called wrongly",
        "The subjects most often wrong, over all repeats and all entries but the baselines.",
        "an entry, besides the baselines, that calls some subject wrongly",
        subjects.mistakes,
    ),
    "roc": PlotType(
        "ROC curves",
        "By subject, averaged so that the area under each is the table's AUC. The diagonal is chance.",
        _BOTH_CLASSES,
        subjects.roc,
    ),
    "precision_recall": PlotType(
        "Precision and recall",
        "At this cohort's share of the positive class (the dashed line). Where it is rarer, precision is lower.",
        _BOTH_CLASSES,
        subjects.precision_recall,
    ),
    "calibration": PlotType(
        "Calibration",
        "Subjects are grouped by their probability. On the diagonal, a probability means what it says.",
        _BOTH_CLASSES,
        subjects.calibration,
    ),
    "confusion": PlotType(
        "Confusion matrices",
        "Subjects, averaged over repeats, and their share of each class.",
        "a finished entry besides the baselines",
        subjects.confusion,
    ),
    "samplers": PlotType(
        "Samplers by model",
        "Entries that differ only in their sampler. Colour runs from chance (white) to an AUC of 1.",
        "entries that differ only in their sampler, as from one_of: [none, ros, smote]",
        scores.samplers,
    ),
    "selection": PlotType(
        "How often each feature was selected",
        "The most often kept, for the entry that keeps the fewest. Each training fold makes its own choice.",
        "an entry that selects features, as mrmr does",
        fits.selection,
    ),
    "features": PlotType(
        "Score against features kept",
        "A line joins entries that differ only in how many features they keep. The dashed line is chance.",
        "an entry with an AUC that selects features, as mrmr does",
        fits.features,
    ),
    "training": PlotType(
        "Training curves",
        "A line per fold, for the best entries that record a loss. No test subject is in these.",
        "an entry that records its loss, as the networks do",
        fits.training,
    ),
    "time": PlotType(
        "Score against time",
        "Vertical lines are 95% intervals. Times depend on the machine and its load.",
        _BOTH_CLASSES,
        scores.time,
    ),
    "parameters": PlotType(
        "Score against parameters",
        "Networks only. Vertical lines are 95% intervals.",
        "a network with an AUC",
        scores.parameters,
    ),
    "ranks": PlotType(
        "Every entry, by rank",
        "Each vertical line is one entry's interval. The dashed line is chance.",
        f"more than {MOST_ROWS} entries with an AUC",
        scores.ranks,
    ),
    "importance": PlotType(
        "What the model relies on",
        "The fall in the AUC when a feature is shuffled between unseen subjects, for the features with the "
        "largest falls. A finding allows for the number of features. Reliance is not cause.",
        "a model that was explained, as by pdbench explain RECIPE",
        analyses.importance,
    ),
    "curve": PlotType(
        "Score against training subjects",
        "Every size is scored on the same unseen subjects. The dashed line is chance.",
        "a learning curve, as from pdbench curve RECIPE",
        analyses.curve,
    ),
    AUDIT: PlotType(
        "The same entries under each protocol",
        "Points are means over the splits, and lines one standard deviation. Only unseen subjects tell of "
        "new people. Resampling first balances the test rows, so the majority is no baseline there.",
        "an audit, as from pdbench audit RECIPE",
    ),
}


def figure(kind: str, ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The plot, or None if the table has nothing for it."""
    draw = KINDS[kind].draw
    with styled():
        return draw(ranking, entries) if draw and ranking.folds else None


def figures(ranking: Ranking) -> Iterator[tuple[str, Canvas]]:
    """Each plot that the table has something for."""
    for kind in KINDS:
        if drawn := figure(kind, ranking, ranking.voice):
            yield kind, drawn


def audit_figure(table: pd.DataFrame, metric: str) -> Canvas:
    with styled():
        return protocols(table, metric)
