"""Every plot, by name. The report, the export and the notebook all draw from this list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from pdbench.ranking.table import Ranking
from pdbench.report.plots import analyses, fits, predicted, scores, subjects
from pdbench.report.plots.canvas import MOST_ROWS, Canvas, styled
from pdbench.report.plots.protocols import protocols
from pdbench.store.records import AuditRecord
from pdbench.targets import TARGETS

AUDIT = "audit"


@dataclass(frozen=True)
class PlotType:
    title: str
    caption: str
    needs: str
    """What the results must hold for there to be a plot."""
    draw: Callable[[Ranking, Sequence[str]], Canvas | None] | None = None
    """Given the entries to draw, best first. None for the audit chart, which is of no ranking."""
    targets: tuple[str, ...] = tuple(TARGETS)


_BOTH_CLASSES = "an entry scored on both classes"
_BINARY, _CLASSES = ("binary",), ("binary", "multiclass")
KINDS = {
    "intervals": PlotType(
        "How sure each score is",
        "The best entries and the baselines. The test against chance allows for the number of entries, so it is "
        "stricter than the interval.",
        "a finished entry",
        scores.intervals,
    ),
    "within": PlotType(
        "One person's own cases",
        "The share of a subject's pairs of cases that are in the right order, with the mean over subjects and its "
        "95% interval. The dashed line is chance.",
        "labels that change within a person, as with the dataset setting `case`",
        predicted.within,
    ),
    "predicted": PlotType(
        "Predicted against true",
        "Unseen subjects, in the first repeat. On the diagonal there is no error; a level cloud tells nothing. "
        "MAE and R² are the table's.",
        "a finished entry besides the baselines",
        predicted.predicted,
        ("continuous",),
    ),
    "mistakes": PlotType(
        "Who is called wrongly",
        "The subjects or cases most often wrong, over all repeats and all entries but the baselines.",
        "an entry, besides the baselines, that calls some subject wrongly",
        subjects.mistakes,
        _CLASSES,
    ),
    "roc": PlotType(
        "ROC curves",
        "By subject or case, averaged so that the area under each is the table's AUC. The diagonal is chance.",
        _BOTH_CLASSES,
        subjects.roc,
        _BINARY,
    ),
    "precision_recall": PlotType(
        "Precision and recall",
        "At this cohort's share of the positive class (the dashed line). Where it is rarer, precision is lower.",
        _BOTH_CLASSES,
        subjects.precision_recall,
        _BINARY,
    ),
    "calibration": PlotType(
        "Calibration",
        "Subjects or cases are grouped by their probability. On the diagonal, a probability means what it says.",
        _BOTH_CLASSES,
        subjects.calibration,
        _BINARY,
    ),
    "confusion": PlotType(
        "Confusion matrices",
        "Subjects or cases, averaged over repeats, and their share of each class. A row is a true class.",
        "a finished entry besides the baselines",
        subjects.confusion,
        _CLASSES,
    ),
    "samplers": PlotType(
        "Samplers by model",
        "Entries that differ only in their sampler. Colour grows from none at chance to a score of 1.",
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
        "a ranked entry that selects features, as mrmr does",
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
        "a ranked entry that pdbench fitted",
        scores.time,
    ),
    "parameters": PlotType(
        "Score against parameters",
        "Networks only. Vertical lines are 95% intervals.",
        "a ranked network",
        scores.parameters,
    ),
    "ranks": PlotType(
        "Every entry, by rank",
        "Each vertical line is one entry's interval. The dashed line is chance.",
        f"more than {MOST_ROWS} ranked entries",
        scores.ranks,
    ),
    "importance": PlotType(
        "What the model relies on",
        "The fall in the score when a feature is shuffled between unseen subjects, for the features with the "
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
    "site_matrix": PlotType(
        "Trained on one site, tested on each",
        "Colour grows from none at chance to a score of 1. A site that is tested on itself uses subject folds.",
        "a matrix of sites, as from pdbench sites RECIPE",
        analyses.site_matrix,
    ),
    AUDIT: PlotType(
        "The same entries under each protocol",
        "Points are means over the splits, and lines one standard deviation. Only unseen subjects tell of "
        "new people. Where rows are resampled first, the test rows are balanced, so the majority is no baseline.",
        "an audit, as from pdbench audit RECIPE",
    ),
}


def figure(kind: str, ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The plot, or None if the table has nothing for it."""
    draw, applies = KINDS[kind].draw, ranking.target.name in KINDS[kind].targets
    with styled():
        return draw(ranking, entries) if draw and ranking.folds and applies else None


def why_not(kind: str, rankings: Sequence[Ranking]) -> str:
    """Why none of these tables has the plot."""
    targets, found = KINDS[kind].targets, [ranking.target.name for ranking in rankings]
    if found and not set(found) & set(targets):
        others = [
            name
            for name, plot in KINDS.items()
            if found[0] in plot.targets and plot.targets != tuple(TARGETS)
        ]
        return (
            f"the {kind} plot is for a {' or '.join(targets)} target, and these results have a {found[0]} one. "
            f"Try {' or '.join(others)}."
        )
    return f"there is nothing for the {kind} plot: it needs {KINDS[kind].needs}."


def figures(ranking: Ranking) -> Iterator[tuple[str, Canvas]]:
    """Each plot that the table has something for."""
    for kind in KINDS:
        if drawn := figure(kind, ranking, ranking.voice):
            yield kind, drawn


def audit_figure(table: pd.DataFrame, record: AuditRecord) -> Canvas:
    with styled():
        return protocols(table, record)
