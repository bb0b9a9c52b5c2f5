"""The audit chart: the same entries under each protocol."""

import numpy as np
import pandas as pd

from pdbench.output.sheet import capital, metric_name
from pdbench.ranking.table import FEATURED
from pdbench.report.claims import PROTOCOLS
from pdbench.report.leakage import by_prominence, side_by_side
from pdbench.report.plots.canvas import GREY, INK, PALE, VERMILION, Canvas, canvas, look
from pdbench.stats import MAJORITY


def protocols(table: pd.DataFrame, metric: str) -> Canvas:
    """A group of points per protocol, from an audit's table. Bars are one sd over the splits."""
    mean, sd = side_by_side(table, metric), side_by_side(table, f"{metric}_sd")
    if mean["claimed"].isna().all():
        mean, sd = mean.drop(columns="claimed"), sd.drop(columns="claimed")
    places = np.arange(mean.shape[1])
    featured = by_prominence(table, metric)[:FEATURED]
    rest = mean.drop(index=[*featured, MAJORITY], errors="ignore").dropna(how="all")

    figure = canvas(3.2)
    axes = figure.subplots()
    axes.axvspan(places[-4] - 0.5, places[-2] + 0.5, color=VERMILION, alpha=0.07, linewidth=0)
    axes.text(
        places[-3], 1.01, "Leaky protocols", transform=axes.get_xaxis_transform(), ha="center", va="bottom"
    )
    handles = {}
    slots = len(featured) + bool(len(rest))
    offsets = (np.arange(slots) - (slots - 1) / 2) * 0.16
    for position, name in enumerate(featured):
        style = look(position, linestyle="none", elinewidth=1, zorder=3)
        handles[name] = axes.errorbar(places + offsets[position], mean.loc[name], sd.loc[name], **style)[0]
    if len(rest):
        across = np.tile(places + offsets[-1], len(rest))
        (handles["other entries"],) = axes.plot(
            across, rest.to_numpy().ravel(), "o", color=GREY, mfc=PALE, ms=3, mew=0.5
        )
    if MAJORITY in mean.index:
        # Resampling first balances the test rows of an entry with a sampler, so this is not its baseline.
        levels = np.where(mean.columns == "resampled_first", np.nan, mean.loc[MAJORITY])
        handles[MAJORITY] = axes.hlines(
            levels, places - 0.42, places + 0.42, color=INK, linewidth=1, linestyle=":"
        )

    axes.set_xticks(places, [capital(PROTOCOLS[name]).replace(" ", "\n") for name in mean.columns])
    axes.set(xlim=(-0.5, len(places) - 0.5), ylabel=f"{capital(metric_name(metric))} per recording")
    axes.set_ylim(min(0.45, axes.get_ylim()[0]), 1.02)
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y")
    if handles:
        figure.key(list(handles.values()), list(handles))
    return figure
