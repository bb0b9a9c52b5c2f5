"""The figure that every plot is drawn on, and the look that they share."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pdbench.output.escaping import for_plot
from pdbench.output.sheet import name_pieces
from pdbench.runtime.messages import printable

WIDTH = 4.6
"""Inches. At this width the text can be read on a phone, and two figures sit side by side on a laptop."""
MOST_ROWS = 20

# Okabe and Ito's colours, which stay distinct under colour blindness. Markers and dashes differ too.
BLUE, VERMILION, GREEN, PURPLE, ORANGE = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"
INK, GREY, PALE = "#1c2530", "#66707c", "#c9cfd6"
_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE)
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_DASHES = ("-", "--", "-.", ":")
GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": (0, (2, 2)), "zorder": 1}
"""A line that marks chance, or perfect calibration."""

_STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": "#e8ebee",
    "legend.frameon": False,
    "lines.markersize": 4.5,
    # Text stays text, which journals ask for and which keeps fonts out of the page.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "pdbench",
}


@contextmanager
def styled() -> Iterator[None]:
    """Our style, whatever the user's own settings, which are left as they were."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Names in other scripts are drawn by the viewer's fonts in SVG; matplotlib only measures them.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Canvas(Figure):
    """A figure that pyplot does not know of, so a notebook shows it once: as the value of a cell."""

    def render(self, kind: str) -> bytes:
        """The figure as svg, pdf or png. The same figure gives the same bytes."""
        undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}[kind]
        file = io.BytesIO()
        with styled():
            self.savefig(file, format=kind, metadata=undated, dpi=150)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.render("png")

    def key(self, handles: Sequence[Any], names: Sequence[str], columns: int = 1) -> None:
        """Add a legend above the plot, and the height that it takes."""
        labels = [label(name, 62 // columns) for name in names]
        lines = sum(text.count("\n") + 1 for text in labels)
        self.set_figheight(self.get_figheight() + 0.18 * -(-lines // columns) + 0.1)
        self.legend(handles, labels, loc="outside upper left", ncols=columns, columnspacing=1.2)

    def sign(self, *lines: str) -> None:
        """Add small print below the plot, for a figure that is seen apart from the report."""
        text = "\n".join(label(line, 85) for line in lines)
        self.set_figheight(self.get_figheight() + 0.12 * (text.count("\n") + 2))
        with styled():
            self.supxlabel(text, x=0.01, ha="left", fontsize=6.5, color=GREY)


def canvas(height: float) -> Canvas:
    return Canvas(figsize=(WIDTH, height), layout="constrained")


def rows_canvas(names: Sequence[str], margin: float = 0.7) -> tuple[Canvas, Axes]:
    """A figure with a named row for each name, from the top down, as tall as they need."""
    labels = [label(name) for name in names]
    lines = max(text.count("\n") + 1 for text in labels)
    figure = canvas(margin + len(labels) * (0.09 + 0.125 * lines))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), labels, fontsize=8, linespacing=1)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return figure, axes


def panels(count: int, height: float, **shared: Any) -> tuple[Canvas, list[Axes]]:
    """A figure of `count` small plots, two to a row."""
    rows = -(-count // 2)
    figure = canvas(height * rows)
    axes = list(figure.subplots(rows, min(count, 2), squeeze=False, **shared).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def label(name: object, width: int = 30) -> str:
    """A name, whole, in lines that break after a plus, comma or space where there is one.

    >>> label("minmax+smote+svm", 13).split()
    ['minmax+smote+', 'svm']
    """
    lines = [""]
    for word in name_pieces(printable(name)):
        for piece in textwrap.wrap(word, width, drop_whitespace=False):
            if lines[-1] and len(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return "\n".join(for_plot(line.rstrip()) for line in lines)


def look(position: int, **changes: Any) -> dict[str, Any]:
    """The colour, marker and dashes of the series at this position."""
    choices = {"color": _COLOURS, "marker": _MARKERS, "linestyle": _DASHES}
    return {name: values[position % len(values)] for name, values in choices.items()} | changes


def auc_axis(axes: Axes, lowest: float, title: str) -> None:
    """Reach from chance to 1 at least: a zoomed axis would make noise look like a finding."""
    axes.axhline(0.5, **GUIDE)
    axes.set(ylim=(min(0.45, lowest - 0.02), 1.01), ylabel=title)
    axes.grid(axis="y")


def tiles(axes: Axes, shade: np.ndarray, texts: np.ndarray) -> None:
    """A grid of labelled tiles, from pale at 0 to dark at 1. NaN leaves a gap."""
    rows, columns = (np.arange(count + 1) - 0.5 for count in shade.shape)
    axes.pcolormesh(columns, rows, shade, cmap="Blues", vmin=0, vmax=1, edgecolor="white", linewidth=1)
    for (row, column), value in np.ndenumerate(shade):
        if not np.isnan(value):
            colour = "white" if value > 0.65 else "black"
            axes.text(column, row, str(texts[row, column]), ha="center", va="center", color=colour)
    axes.set_ylim(rows[-1], rows[0])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
