"""Plots of the subjects' predictions: curves, confusion matrices and mistakes."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pdbench import stats
from pdbench.errors import counted
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.plots.canvas import (
    BLUE,
    GUIDE,
    MOST_ROWS,
    ORANGE,
    Canvas,
    canvas,
    label,
    look,
    panels,
    rows_canvas,
    tiles,
)
from pdbench.targets import Target


def roc(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    def curve(predictions: stats.Predictions) -> pd.DataFrame:
        return stats.roc_curve(ranking.cohort, predictions, ranking.design)

    return _curves(ranking, entries, curve, ("1 − specificity", "Sensitivity"), guide=(0, 1))


def precision_recall(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    def curve(predictions: stats.Predictions) -> pd.DataFrame:
        return stats.precision_recall_curve(ranking.cohort, predictions, ranking.design)

    prevalence = float(ranking.cohort.label.mean())
    return _curves(
        ranking, entries, curve, ("Recall (sensitivity)", "Precision"), guide=(prevalence, prevalence)
    )


def calibration(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    def curve(predictions: stats.Predictions) -> pd.DataFrame:
        return stats.calibration_curve(ranking.cohort, predictions)[["predicted", "observed"]]

    titles = ("Predicted probability", f"Observed share of {label(ranking.target.plural(1), 24)}")
    return _curves(ranking, entries, curve, titles, guide=(0, 1), markers=True)


def _curves(
    ranking: Ranking,
    entries: Sequence[str],
    curve: Callable[[stats.Predictions], pd.DataFrame],
    titles: tuple[str, str],
    guide: tuple[float, float],
    markers: bool = False,
) -> Canvas | None:
    """A line per entry on the unit square. `curve` gives x and y; `guide` is a straight line's two ends."""
    if not ranking.labels_differ:
        return None
    names = [*entries[:FEATURED], *ranking.with_role("covariates")[:1]]
    points = {name: curve(ranking.predictions[name]).to_numpy() for name in names}
    if not any(map(len, points.values())):
        return None
    figure = canvas(3.2)
    axes = figure.subplots()
    axes.plot((0, 1), guide, **GUIDE)
    handles = []
    for position, line in enumerate(points.values()):
        style = look(position) if markers else look(position, marker="")
        handles += axes.plot(*line.T, **style, linewidth=1.4, zorder=10 - position)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=titles[0], ylabel=titles[1])
    axes.grid()
    figure.key(handles, list(points))
    return figure


def confusion(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """A matrix for each of the best entries."""
    if not (names := entries[:FEATURED]):
        return None
    figure, grid = panels(len(names), 2.0)
    for axes, name in zip(grid, names, strict=True):
        _matrix(axes, stats.confusion(ranking.cohort, ranking.predictions[name]), ranking.target)
        axes.set_title(label(name, 24))
    return figure


def _matrix(axes: Axes, counts: np.ndarray, target: Target) -> None:
    share = pd.DataFrame(counts).div(counts.sum(axis=1), axis=0).to_numpy()
    texts = [
        f"{count:,.1f}".removesuffix(".0") + f"\n{portion:.0%}"
        for count, portion in zip(counts.flat, share.flat, strict=True)
    ]
    tiles(axes, share, np.reshape(texts, (2, 2)))
    axes.set_xticks((0, 1), [f"Called\n{label(target.noun(value), 12)}" for value in (0, 1)])
    axes.set_yticks((0, 1), [label(target.heading(value), 12) for value in (0, 1)], rotation=90, va="center")


def mistakes(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The subjects that are most often called wrongly."""
    table = stats.subject_mistakes(ranking.cohort, {name: ranking.predictions[name] for name in entries})
    table = table[table["wrong_share"] > 0].sort_values("wrong_share", ascending=False, kind="stable")
    if table.empty:
        return None
    table = table[:MOST_ROWS].reset_index(drop=True)
    figure, axes = rows_canvas([ranking.subjects[subject] for subject in table["subject"]])
    handles = {}
    for value, (colour, hatch) in enumerate([(ORANGE, "////"), (BLUE, "")]):
        meaning = f"{ranking.target.heading(value)}, called {ranking.target.noun(1 - value)}"
        if len(portion := table[table["label"] == value]):
            handles[meaning] = axes.barh(
                portion.index,
                portion["wrong_share"],
                0.7,
                color=colour,
                hatch=hatch,
                edgecolor="white",
                linewidth=0,
            )
    axes.set(xlim=(0, 1), xlabel=f"Wrong calls, over {counted(len(entries), 'entry', 'entries')}")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")
    figure.key(list(handles.values()), list(handles), columns=2)
    return figure
