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
_SHORT_NAMES = {2: 8, 3: 6}
"""By the number of classes: the longest name that fits a matrix of half the figure's width."""
_LEVEL_CLASSES = 3
"""The most classes whose long names have room to be written level under a matrix of the figure's width."""
_LINE = 0.125
"""The height of a line of a name, in inches."""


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
    target = ranking.target
    classes = len(target.nouns)
    rows, columns, turn = _class_labels(target)
    if _has_short_names(target):
        figure, grid = panels(len(names), 2.15 if classes == 2 else 2.6)
    else:
        names = names[: 2 if classes <= _WITH_SHARES else 1]
        below = 0.07 * max(map(len, columns)) if turn else _LINE * _most_lines(columns)
        row = max(min(0.38, 4 / classes), _LINE * (_most_lines(rows) + 0.5))
        title = _LINE * _most_lines([label(name, 24) for name in names])
        figure = canvas(len(names) * (0.6 + title + below + row * classes))
        grid = list(figure.subplots(len(names), squeeze=False).flat)
    size = min(8, 160 / classes)
    for axes, name in zip(grid, names, strict=True):
        _matrix(axes, stats.confusion(ranking.cohort, ranking.predictions[name]), min(size, 130 / classes))
        axes.set_xticks(range(classes), columns, rotation=turn, fontsize=size, linespacing=1)
        axes.set_yticks(range(classes), rows, fontsize=size, linespacing=1)
        axes.set(xlabel="Called", ylabel="True", title=label(name, 24))
    figure.set_layout_engine("constrained", hspace=0.08)
    return figure


def _has_short_names(target: Target) -> bool:
    return max(map(len, target.nouns)) <= _SHORT_NAMES.get(len(target.nouns), 0)


def _class_labels(target: Target) -> tuple[list[str], list[str], int]:
    """The classes' names for the rows and for the columns, and the angle of those for the columns."""
    classes = len(target.nouns)
    if classes <= _LEVEL_CLASSES:
        whole = [_shortened(name, 60) for name in target.nouns]
        return [label(name, 16) for name in whole], [label(name, 36 // classes) for name in whole], 0
    names = [label(_shortened(name, 22)) for name in target.nouns]
    return names, names, 90 if max(map(len, names)) * classes > 36 else 0


def _most_lines(labels: Sequence[str]) -> int:
    return max(text.count("\n") + 1 for text in labels)


def _matrix(axes: Axes, counts: np.ndarray, size: float) -> None:
    share = pd.DataFrame(counts).div(counts.sum(axis=1), axis=0).to_numpy()
    texts = [
        f"{count:,.1f}".removesuffix(".0") + f"\n{portion:.0%}"
        if len(counts) <= _WITH_SHARES
        else f"{count:.0f}"
        for count, portion in zip(counts.flat, share.flat, strict=True)
    ]
    tiles(axes, share, np.reshape(texts, counts.shape))
    for text in axes.texts:
        text.set_fontsize(size)


def _shortened(name: str, most: int) -> str:
    """Cut in the middle, since long names often differ only at their end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def mistakes(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The subjects that are most often called wrongly."""
    table = stats.subject_mistakes(ranking.cohort, {name: ranking.predictions[name] for name in entries})
    table = table[table["wrong_share"] > 0]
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
