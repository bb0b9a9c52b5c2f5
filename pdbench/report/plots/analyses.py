"""Plots of what a model relies on, and of its score by the number of training subjects and by site."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pdbench.output.sheet import capital
from pdbench.ranking.analysed import analysed
from pdbench.ranking.importance import importance_table, leading_rows, row_names
from pdbench.ranking.table import Ranking
from pdbench.report.plots.canvas import BLUE, GREY, GUIDE, PALE, Canvas, auc_axis, canvas, label, look, tiles
from pdbench.store.analyses import CurveRecord, ImportanceRecord, SitesRecord

_ROWS = 12
_LABELLED_SITES = 10


def importance(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """A panel for each entry that was explained: its most important features, then its feature sets."""
    tables = {
        name: leading_rows(importance_table(ranking, name, record), _ROWS)
        for name, record in analysed(ranking, entries, ImportanceRecord).items()
    }
    if not tables:
        return None
    labels = {name: list(map(label, row_names(table))) for name, table in tables.items()}
    heights = [
        0.3 + len(texts) * (0.09 + 0.125 * max(text.count("\n") + 1 for text in texts))
        for texts in labels.values()
    ]
    figure = canvas(0.5 + sum(heights))
    panels = figure.subplots(len(tables), squeeze=False, sharex=True, height_ratios=heights)[:, 0]
    handles: dict[str, Any] = {}
    for axes, (name, table) in zip(panels, tables.items(), strict=True):
        handles |= _falls(axes, table, labels[name])
        axes.set_title(label(name, 34), loc="left")
    panels[-1].set_xlabel(f"Fall in {ranking.target.concordance_name} and 95% interval")
    figure.key(list(handles.values()), list(handles), columns=2)
    return figure


def _falls(axes: Axes, table: pd.DataFrame, labels: list[str]) -> dict[str, Any]:
    """Draw a row for each fall, and return the handles for a legend."""
    handles, found = {}, table["finding"].to_numpy()
    marks = {"A finding": (found, BLUE, BLUE), "Not shown to matter": (~found, GREY, "white")}
    for meaning, (chosen, colour, fill) in marks.items():
        if (places := np.flatnonzero(chosen)).size:
            rows = table[chosen]
            axes.hlines(places, rows["low"], rows["high"], color=colour, linewidth=1.4)
            (handles[meaning],) = axes.plot(rows["importance"], places, "o", color=colour, mfc=fill)
    if (features := (table["level"] == "feature").sum()) < len(table):
        axes.axhline(features - 0.5, color=PALE, linewidth=0.8)
    axes.axvline(0, **GUIDE)
    axes.set_yticks(range(len(table)), labels, fontsize=8, linespacing=1)
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return handles


def curve(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """A line for each entry that has a learning curve, with its intervals."""
    records = analysed(ranking, entries, CurveRecord)
    if not records:
        return None
    figure, handles, lowest = canvas(2.9), [], 0.5
    axes = figure.subplots()
    for position, record in enumerate(records.values()):
        points = pd.DataFrame([point.model_dump() for point in record.scored])
        # A little apart, so that the intervals of one size do not hide each other.
        sizes = points["subjects"] + 0.012 * points["subjects"].max() * (position - (len(records) - 1) / 2)
        style = look(position)
        axes.vlines(sizes, points["low"], points["high"], color=style["color"], linewidth=1, alpha=0.6)
        handles += axes.plot(sizes, points["auc"], **style)
        lowest = min(lowest, points["low"].min())
    auc_axis(axes, lowest, f"{capital(ranking.target.concordance_name)} and 95% interval")
    axes.set(xlabel="Training subjects", xlim=(0, None))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    figure.key(handles, list(records))
    return figure


def site_matrix(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The first entry that has a matrix: a row for each training site, and a column for each test site."""
    name, record = next(iter(analysed(ranking, entries, SitesRecord).items()), ("", None))
    cells = [cell.model_dump() for cell in record.cells if cell.metric == ranking.headline] if record else []
    if not cells:
        return None
    grid = pd.DataFrame(cells).pivot(index="trained", columns="tested", values="score")
    figure = canvas(1.6 + 0.3 * len(grid))
    axes = figure.subplots()
    texts = grid.map("{:.2f}".format if grid.shape[1] <= _LABELLED_SITES else lambda _: "")
    tiles(axes, np.clip(2 * grid.to_numpy() - 1, 0, 1), texts.to_numpy())
    axes.set_yticks(range(len(grid)), list(map(label, grid.index)), fontsize=8)
    axes.set_xticks(range(grid.shape[1]), list(map(label, grid.columns)), fontsize=8, rotation=90)
    axes.set(xlabel="Tested on", ylabel="Trained on")
    axes.set_title(f"{capital(ranking.target.concordance_name)} of {label(name, 34)}", loc="left")
    return figure
