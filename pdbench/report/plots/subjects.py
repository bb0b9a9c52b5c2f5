"""Plots of the subjects' predictions: curves, confusion matrices and mistakes."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from pdbench import stats
from pdbench.errors import counted
from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.long_tables import case_table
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
from pdbench.report.standings import unit
from pdbench.targets import Binary, Target

_HATCHES = ("////", "", "....", "xxxx")
_WITH_SHARES = 7
"""The most classes for which a cell of a confusion matrix has room for two lines."""
_SHORT_NAME = 6
"""A name of so many characters fits under a column of a matrix of three classes, at half the figure's width."""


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

    assert isinstance(ranking.target, Binary)
    positive = ranking.target.plural(1, f"{unit(ranking)}s")
    titles = ("Predicted probability", f"Observed share of {label(positive, 24)}")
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
    classes = len(ranking.target.nouns)
    if classes == 2 or (classes == 3 and max(map(len, ranking.target.nouns)) <= _SHORT_NAME):
        figure, grid = panels(len(names), 2.0 if classes == 2 else 2.6)
    else:
        names = names[: 2 if classes <= _WITH_SHARES else 1]
        margin = 0.9 + 0.07 * max(len(_shortened(name)) for name in ranking.target.nouns)
        figure = canvas(len(names) * (margin + min(0.38 * classes, 4)))
        grid = list(figure.subplots(len(names), squeeze=False).flat)
    for axes, name in zip(grid, names, strict=True):
        _matrix(axes, stats.confusion(ranking.cohort, ranking.predictions[name]), ranking.target)
        axes.set_title(label(name, 24))
    return figure


def _matrix(axes: Axes, counts: np.ndarray, target: Target) -> None:
    share, labels = pd.DataFrame(counts).div(counts.sum(axis=1), axis=0).to_numpy(), range(len(counts))
    texts = [
        f"{count:,.1f}".removesuffix(".0") + f"\n{portion:.0%}"
        if len(counts) <= _WITH_SHARES
        else f"{count:.0f}"
        for count, portion in zip(counts.flat, share.flat, strict=True)
    ]
    tiles(axes, share, np.reshape(texts, counts.shape))
    if len(counts) == 2:
        axes.set_xticks(labels, [f"Called\n{label(name, 12)}" for name in target.nouns])
        axes.set_yticks(
            labels, [label(target.headings[value], 12) for value in labels], rotation=90, va="center"
        )
        return
    names, size = [label(_shortened(name)) for name in target.nouns], min(8, 130 / len(counts))
    longest = max(map(len, names))
    upright = longest > _SHORT_NAME or longest * len(counts) > 36
    axes.set_xticks(labels, names, rotation=90 * upright, fontsize=size, linespacing=1)
    axes.set_yticks(labels, names, fontsize=size, linespacing=1)
    axes.set(xlabel="Called", ylabel="True")
    for text in axes.texts:
        text.set_fontsize(size - 1)


def _shortened(name: str) -> str:
    """Cut in the middle, since long names often differ only at their end."""
    return name if len(name) <= 22 else f"{name[:11]}…{name[-10:]}"


def mistakes(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The subjects that are most often called wrongly."""
    table = stats.subject_mistakes(ranking.cohort, {name: ranking.predictions[name] for name in entries})
    table = table[table["wrong_share"] > 0].sort_values("wrong_share", ascending=False, kind="stable")
    if table.empty:
        return None
    table = table[:MOST_ROWS].reset_index(drop=True)
    cases = (
        case_table(ranking.target, ranking.cohort).drop(columns="label").iloc[table["subject"].to_numpy(int)]
    )
    figure, axes = rows_canvas([", case ".join(map(str, ids)) for ids in cases.to_numpy()])
    handles, nouns = {}, ranking.target.nouns
    for value, meaning in sorted(ranking.target.headings.items()):
        colour, hatch = look(value)["color"], _HATCHES[value % len(_HATCHES)]
        if len(nouns) == 2:
            colour, meaning = (ORANGE, BLUE)[value], f"{meaning}, called {nouns[1 - value]}"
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
    figure.key(list(handles.values()), list(handles), columns=1 if max(map(len, handles)) > 26 else 2)
    return figure
