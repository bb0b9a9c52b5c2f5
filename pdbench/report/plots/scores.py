"""Plots of the entries' scores: with their intervals, by sampler, and against their cost."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from pdbench.output.sheet import capital
from pdbench.ranking.table import FEATURED, Ranking, lower_is_better, name_without
from pdbench.report.columns import score_name
from pdbench.report.plots.canvas import (
    BLUE,
    GREY,
    GUIDE,
    MOST_ROWS,
    PALE,
    Canvas,
    auc_axis,
    canvas,
    label,
    look,
    rows_canvas,
    tiles,
)


def intervals(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """The best entries and the baselines, each with its interval."""
    named = {*entries[:MOST_ROWS], *(ranking.folds.keys() - ranking.voice)}
    table = ranking.scores[ranking.scores.index.isin(named)]
    figure, axes = rows_canvas(list(table.index))
    metric = ranking.headline
    better = table["beats_chance"].fillna(not ranking.labels_differ).to_numpy(bool)
    looks = {
        "Better than chance": (better, BLUE, BLUE),
        "Cannot be told from chance": (~better, GREY, "white"),
    }
    handles = {}
    for meaning, (chosen, colour, fill) in looks.items():
        if chosen.any():
            rows, chosen_rows = chosen.nonzero()[0], table[chosen]
            axes.hlines(
                rows, chosen_rows[f"{metric}_low"], chosen_rows[f"{metric}_high"], color=colour, linewidth=1.4
            )
            (handles[meaning],) = axes.plot(
                chosen_rows[metric], rows, "o", color=colour, mfc=fill, clip_on=False
            )
    axes.set(xlim=(0, None), xlabel=f"{capital(score_name(metric, ranking.target))} and 95% interval")
    if not lower_is_better(metric):
        axes.set_xlim(0, 1)
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "0.25", "0.5", "0.75", "1"])
    axes.grid(axis="x")
    if ranking.labels_differ:
        axes.axvline(0.5, **GUIDE)
        figure.key(list(handles.values()), list(handles), columns=2)
    if len(table) < len(ranking.scores):
        axes.set_title(f"{len(table)} of {len(ranking.scores)} entries", loc="right", color=GREY)
    return figure


def ranks(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """Every entry, unnamed: for tables too long for a row each."""
    if len(entries) <= MOST_ROWS or not ranking.labels_differ:
        return None
    table = ranking.scores[ranking.scores.index.isin(entries)].reset_index(drop=True)
    figure = canvas(2.8)
    axes = figure.subplots()
    tied = table["tied_with_best"].fillna(True)
    handles = {}
    for meaning, chosen_rows, colour in (
        ("Cannot be told from the best", table[tied], BLUE),
        ("Worse", table[~tied], GREY),
    ):
        if len(chosen_rows):
            width = min(2, 200 / len(table))
            axes.vlines(
                chosen_rows.index + 1,
                chosen_rows["concordance_low"],
                chosen_rows["concordance_high"],
                color=colour,
                alpha=0.35,
                linewidth=width,
            )
            marker = "o" if colour == BLUE else "x"
            (handles[meaning],) = axes.plot(
                chosen_rows.index + 1, chosen_rows["concordance"], marker, color=colour, markersize=2.5
            )
    auc_axis(axes, table["concordance_low"].min(), f"{_measure(ranking)} and 95% interval")
    axes.set_xlabel("Rank")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.key(list(handles.values()), list(handles), columns=2)
    return figure


def samplers(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    """A column per sampler, and a row for the rest of each entry."""
    cells = []
    for name in entries:
        entry = ranking.entries[name]
        steps = [step for step in entry.steps if step.sampler]
        sampler = "+".join(step.label for step in steps) or "none"
        cells.append((name_without(entry, steps), sampler, ranking.scores.at[name, "concordance"]))
    long = pd.DataFrame(cells, columns=["rest", "sampler", "concordance"]).dropna()
    # Entries that differ only in where their sampler stands would share a cell; neither may speak for it.
    long = long.drop_duplicates(["rest", "sampler"], keep=False)
    long = long[long.duplicated("rest", keep=False)]
    if long.empty:
        return None
    rows = list(long["rest"].unique())
    columns = sorted(long["sampler"].unique(), key=lambda sampler: (sampler != "none", sampler))
    grid = long.pivot(index="rest", columns="sampler", values="concordance").loc[rows[:MOST_ROWS], columns]
    figure, axes = rows_canvas(list(grid.index))
    # The scale is fixed, so that differences of noise do not fill the range of colours.
    tiles(axes, 2 * grid.to_numpy(float) - 1, grid.map("{:.2f}".format).to_numpy())
    width = max(6, 32 // len(columns))
    axes.set_xticks(range(len(columns)), [label(name, width) for name in columns])
    axes.tick_params(labeltop=True, labelbottom=False)
    axes.set_xlabel(
        f"{_measure(ranking)} by sampler"
        + (f": the best {len(grid)} of {len(rows)} rows" if len(rows) > len(grid) else "")
    )
    return figure


def _measure(ranking: Ranking) -> str:
    return capital(ranking.target.concordance_name)


def time(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    return _against_cost(ranking, entries, "fit_seconds", "Seconds to fit one fold")


def parameters(ranking: Ranking, entries: Sequence[str]) -> Canvas | None:
    return _against_cost(ranking, entries, "parameters", "Declared parameters")


def _against_cost(ranking: Ranking, entries: Sequence[str], cost: str, title: str) -> Canvas | None:
    table = (
        ranking.scores.loc[list(entries), [cost, "concordance", "concordance_low", "concordance_high"]]
        .astype(float)
        .dropna()
    )
    table = table[table[cost] > 0]
    if table.empty:
        return None
    figure = canvas(2.8)
    axes = figure.subplots()
    handles = {}
    for position, (name, row) in enumerate(table[:FEATURED].iterrows()):
        style = look(position, linestyle="none", markersize=6, zorder=3)
        axes.vlines(
            row[cost],
            row["concordance_low"],
            row["concordance_high"],
            color=style["color"],
            linewidth=1,
            alpha=0.6,
        )
        (handles[str(name)],) = axes.plot(row[cost], row["concordance"], **style)
    if len(rest := table[FEATURED:]):
        (handles["other entries"],) = axes.plot(
            rest[cost], rest["concordance"], "o", color=GREY, mfc=PALE, ms=3.5, mew=0.5
        )
    axes.set(
        xscale="log", xlabel=f"{title} (log scale)", xlim=(table[cost].min() / 2.5, table[cost].max() * 2.5)
    )
    narrow = table[cost].max() / table[cost].min() < 20
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,)))
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
    )
    axes.xaxis.set_minor_formatter(NullFormatter())
    auc_axis(axes, table["concordance_low"].min(), _measure(ranking))
    figure.key(list(handles.values()), list(handles))
    return figure
