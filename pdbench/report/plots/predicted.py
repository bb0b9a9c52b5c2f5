"""Plots for a score, and for labels that change within a person."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from pdbench.ranking.table import FEATURED, Ranking
from pdbench.report.columns import score_column
from pdbench.report.plots.canvas import (
    BLUE,
    GREY,
    GUIDE,
    INK,
    MOST_ROWS,
    PALE,
    Canvas,
    label,
    panels,
    rows_canvas,
)
from pdbench.report.within import within_scores
from pdbench.stats.means import per_case
from pdbench.stats.panel import Panel

_MOST_DRAWN = 500
"""More points than this are stored as a picture, which keeps the file small."""


def predicted(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """Predicted against true, for each of the best entries."""
    if not (names := list(entries[:FEATURED])):
        return None
    true, quantity = ranking.cohort.label, ranking.target.quantity or "score"
    # One repeat, since the mean over repeats is an ensemble, with a smaller error than the table's.
    given = [per_case(ranking.cohort, ranking.predictions[name])[0][0] for name in names]
    reach = np.ptp(true) or 1.0
    low = max(min(true.min(), np.min(given)), true.min() - reach) - 0.04 * reach
    high = min(max(true.max(), np.max(given)), true.max() + reach) + 0.04 * reach
    figure, grid = panels(len(names), 2.6 if len(names) > 1 else 3.6, sharex=True, sharey=True)
    mae, r2 = (score_column(ranking.scores.loc[names], metric).cells for metric in ("mae", "r2"))
    many = len(true) > _MOST_DRAWN
    for place, (axes, name, values) in enumerate(zip(grid, names, given, strict=True)):
        axes.plot((low, high), (low, high), **GUIDE)
        axes.scatter(
            true,
            values,
            s=3 if many else 12,
            color=BLUE,
            alpha=0.25 if many else 0.7,
            linewidths=0,
            rasterized=many,
        )
        figures = f"MAE {mae[place]}, R² {r2[place]}"
        if outside := int(((values < low) | (values > high)).sum()):
            figures += f"\n{outside:,} outside the plot"
        axes.set(xlim=(low, high), ylim=(low, high), title=f"{label(name, 26)}\n{figures}")
        axes.set_xlabel(label(f"True {quantity}", 26))
        axes.tick_params(labelbottom=True)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5))
        axes.grid()
    for axes in grid[::2]:
        axes.set_ylabel(label(f"Predicted {quantity}", 26))
    return figure


def within(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """Each subject's own concordance, under the mean and its interval."""
    table = within_scores(ranking)
    chosen = [name for name in table.index if name in entries][:MOST_ROWS]
    table = table[table.index.isin(chosen) | (table["role"] == "covariates")]
    if table.empty:
        return None
    panel = Panel.of(
        ranking.cohort, {name: ranking.predictions[name] for name in table.index}, ranking.design
    )
    own = panel.mean(panel.scoring.own_concordance(panel.cohort, panel.probability))
    own = own[[panel.names.index(name) for name in table.index]][:, ~np.isnan(own[0])]
    figure, axes = rows_canvas(list(table.index), margin=1.1)
    places = np.arange(len(table))[:, None] + np.linspace(-0.3, 0.3, own.shape[1])
    dots = axes.scatter(
        own, places, s=7, color=PALE, linewidths=0, clip_on=False, rasterized=own.size > _MOST_DRAWN
    )
    handles: dict[str, object] = {"One subject": dots}
    tracks, baseline = table["tracks"].fillna(False).to_numpy(bool), (table["role"] != "candidate").to_numpy()
    marks = {
        "Tracks": (tracks, BLUE, BLUE, "o"),
        "Not shown to track": (~tracks & ~baseline, GREY, "white", "o"),
        "No voice": (baseline, INK, INK, "s"),
    }
    for meaning, (members, colour, fill, marker) in marks.items():
        if (rows := np.flatnonzero(members)).size:
            shown = table[members]
            axes.hlines(rows, shown["within_low"], shown["within_high"], color=colour, linewidth=1.4)
            (handles[meaning],) = axes.plot(
                shown["within"], rows, marker, color=colour, mfc=fill, clip_on=False
            )
    axes.axvline(0.5, **GUIDE)
    axes.set(xlim=(0, 1), xlabel="Concordance within a subject")
    axes.grid(axis="x")
    figure.key(list(handles.values()), list(handles), columns=2)
    return figure
