"""Plots of what happened in training: the features that were kept, and the loss."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pdbench.output.sheet import capital
from pdbench.ranking.table import FEATURED, Ranking, name_without
from pdbench.report.plots.canvas import (
    BLUE,
    MOST_ROWS,
    PALE,
    VERMILION,
    Canvas,
    auc_axis,
    canvas,
    label,
    look,
    panels,
    rows_canvas,
)
from pdbench.report.selection import selection_counts, selections

_SIZE_PARAMETERS = {"k", "percentile", "n_features_to_select"}
"""What mRMR and scikit-learn's selectors call the number to keep. Records do not mark selectors."""


def features(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """A line through the entries that differ only in how many features they keep."""
    series: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name in entries:
        entry, kept = ranking.entries[name], selections(ranking, name)
        share = np.mean([len(chosen) for chosen in kept]) / len(ranking.features(name)) if kept else 1
        selectors = [
            step for step in entry.steps if kept and _SIZE_PARAMETERS & {*step.parameters, *step.searched}
        ]
        series[name_without(entry, selectors)].append((float(share), ranking.scores["concordance"][name]))
    lines = {name: sorted(points) for name, points in series.items() if min(points)[0] < 1}
    if not lines or not ranking.labels_differ:
        return None
    figure = canvas(2.8)
    axes = figure.subplots()
    handles = {}
    for position, (name, points) in enumerate(lines.items()):
        featured = position < FEATURED
        style = look(position, zorder=3) if featured else {"color": PALE, "linewidth": 0.7, "marker": "."}
        (handles[name if featured else "other entries"],) = axes.plot(*np.transpose(points), **style)
    auc_axis(
        axes,
        min(auc for points in lines.values() for _, auc in points),
        capital(ranking.target.concordance_name),
    )
    sizes = {len(ranking.features(name)) for name in entries if selections(ranking, name)}
    whose = f"the {sizes.pop():,}" if len(sizes) == 1 else "its"
    axes.set(xlim=(0, 1.03), xlabel=f"Share of {whose} features kept")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.key(list(handles.values()), list(handles))
    return figure


def selection(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """How often each feature was kept."""
    table = selection_counts(ranking, entries)
    if table.empty:
        return None
    entry, folds, top = table["entry"][0], table["folds"][0], table[table["kept"] > 0][:MOST_ROWS]
    figure, axes = rows_canvas(list(top["feature"]), margin=0.9)
    bars = axes.barh(top.index, top["kept"], color=BLUE, height=0.65)
    tally = f"{(table['kept'] > 0).sum():,} ever kept, {(table['kept'] == folds).sum():,} always"
    axes.set(xlim=(0, folds), xlabel=f"Folds that kept it, of {folds}\n{tally}")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="x")
    figure.key([bars], [entry])
    return figure


def training(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """Each fold's loss, for the best entries that record one."""
    trained = [name for name in entries if any(fold.loss for fold in ranking.folds[name])][:FEATURED]
    if not trained:
        return None
    figure, grid = panels(len(trained), 2.3)
    kinds = {"training rows": ("loss", BLUE, "-"), "held-out subjects": ("validation_loss", VERMILION, "--")}
    handles = {}
    for axes, name in zip(grid, trained, strict=True):
        for meaning, (field, colour, dashes) in kinds.items():
            for loss in filter(None, (getattr(fold, field) for fold in ranking.folds[name])):
                dot = "." if len(loss) == 1 else ""
                axes.plot(
                    range(1, len(loss) + 1), loss, color=colour, ls=dashes, marker=dot, lw=0.7, alpha=0.55
                )
                handles[meaning] = axes.plot([], [], dashes, color=colour)[0]
        axes.set(
            title=label(name, 22 if len(trained) > 1 else 56), xlabel="Epoch or iteration", ylim=(0, None)
        )
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    for axes in grid[::2]:
        axes.set_ylabel("Loss")
    figure.key(list(handles.values()), list(handles), columns=2)
    return figure
