"""The audit chart: the same entries under each protocol."""

import numpy as np
import pandas as pd

from pdbench.output.sheet import capital, metric_name
from pdbench.ranking.table import FEATURED, lower_is_better
from pdbench.report.claims import PROTOCOLS, paper_protocols, shown_protocols
from pdbench.report.leakage import by_prominence, side_by_side
from pdbench.report.plots.canvas import GREY, INK, PALE, VERMILION, Canvas, canvas, look
from pdbench.stats import MAJORITY
from pdbench.store.records import AuditRecord


def protocols(table: pd.DataFrame, record: AuditRecord) -> Canvas:
    """A group of points per protocol, from an audit's table. Bars are one sd over the splits."""
    metric, run = record.metric, shown_protocols(record)
    mean, sd = side_by_side(table, metric), side_by_side(table, f"{metric}_sd")
    shown = ["claimed", *run] if mean["claimed"].notna().any() else run
    mean, sd, places = mean[shown], sd[shown], np.arange(len(shown))
    featured = [*by_prominence(table, record)[:FEATURED], *record.no_voice]
    rest = mean.drop(index=[*featured, MAJORITY], errors="ignore").dropna(how="all")

    figure = canvas(3.2)
    axes = figure.subplots()
    leaky = places[-len(run) : -1]
    axes.axvspan(leaky[0] - 0.5, leaky[-1] + 0.5, color=VERMILION, alpha=0.07, linewidth=0)
    axes.text(
        leaky.mean(), 1.01, "Leaky protocols", transform=axes.get_xaxis_transform(), ha="center", va="bottom"
    )
    handles = {}
    slots = len(featured) + bool(len(rest))
    offsets = (np.arange(slots) - (slots - 1) / 2) * min(0.16, 0.8 / max(slots, 1))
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

    marks = dict.fromkeys(paper_protocols(record), " (paper's)")
    names = [capital(PROTOCOLS[name]) + marks.get(name, "") for name in mean.columns]
    axes.set_xticks(places, [name.replace(" ", "\n") for name in names])
    axes.set(xlim=(-0.5, len(places) - 0.5), ylabel=f"{capital(metric_name(metric))} per recording")
    if lower_is_better(metric):
        axes.set_ylim(-0.03 * axes.get_ylim()[1], None)  # so that a point near 0 is whole
    else:
        axes.set_ylim(min(0.45, axes.get_ylim()[0]), 1.02)
    axes.tick_params(axis="x", length=0)
    axes.grid(axis="y")
    if handles:
        figure.key(list(handles.values()), list(handles))
    return figure
