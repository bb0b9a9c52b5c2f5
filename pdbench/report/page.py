"""The report: one HTML file that needs nothing else."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pdbench.errors import listed
from pdbench.output.sheet import Sheet
from pdbench.ranking.table import Ranking, lower_is_better
from pdbench.report import details, leakage, plots, provenance
from pdbench.report.across import across
from pdbench.report.audit import Audit
from pdbench.report.comparable import comparable_sheets
from pdbench.report.methods_paragraph import methods
from pdbench.report.plots.canvas import Canvas
from pdbench.report.standings import standings
from pdbench.report.templates import asset, render
from pdbench.report.within import within_sheets
from pdbench.version import __version__


@dataclass(frozen=True)
class _Section:
    sheet: Sheet
    verdict: Sequence[str]
    """Its sentences."""
    bars: Sequence[Mapping[str, object]] | None = None
    """Per row of a leaderboard: where its interval is drawn."""
    beside: list[Sheet] = field(default_factory=list)
    """Tables that follow the first at once."""
    pictures: list[dict[str, str]] = field(default_factory=list)
    tables: list[Sheet] = field(default_factory=list)
    card: list[tuple[str, str]] = field(default_factory=list)
    methods: str = ""
    appendix: list[Sheet] = field(default_factory=list)
    """Long tables, closed until the reader asks."""


def page(rankings: Sequence[Ranking], audits: Sequence[Audit]) -> str:
    """Each table's verdict, figures and provenance; then the summary across datasets, and the audits."""
    summary = across(rankings)
    sections = [
        *map(_ranking, rankings),
        *([_Section(summary[1], [summary[1].verdict])] if summary else []),
        *map(_audit, audits),
    ]
    datasets = [data.name for ranking in rankings for data in ranking.datasets]
    datasets += [audit.record.dataset for audit in audits]
    script = asset("report.js")
    return render(
        "report.html",
        title=f"pdbench report: {listed(dict.fromkeys(datasets), most=4)}",
        sections=sections,
        imported=any(ranking.imported for ranking in rankings),
        style=asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
    )


def _ranking(ranking: Ranking) -> _Section:
    metric = ranking.headline
    bars = [
        {"baseline": row["role"] != "candidate"}
        | {
            name: f"{row[metric + end]:.3f}"
            for name, end in (("low", "_low"), ("score", ""), ("high", "_high"))
        }
        for row in ranking.table[ranking.table["status"] == "ok"].to_dict("records")
    ]
    return _Section(
        standings(ranking, (ranking.target.scoring.loss, "fit_seconds")),
        ranking.verdict_sentences,
        [] if lower_is_better(metric) else bars,  # an error does not run from 0 to 1
        [*comparable_sheets(ranking), *within_sheets(ranking)],
        [_picture(plots.KINDS[kind], figure) for kind, figure in plots.figures(ranking)],
        [
            *(sheet for _, sheet in details.findings(ranking, sheets_only=True).values()),
            *provenance.summaries(ranking),
        ],
        provenance.card(ranking),
        methods(ranking),
        [*(sheet for _, sheet in details.appendix(ranking).values()), *provenance.appendix(ranking)],
    )


def _audit(audit: Audit) -> _Section:
    picture = _picture(plots.KINDS[plots.AUDIT], plots.audit_figure(audit.table, audit.record))
    return _Section(
        audit.sheet(),
        leakage.verdict_sentences(audit.record, audit.table),
        pictures=[picture],
        appendix=[audit.claims_sheet()] if len(audit.claims) else [],
    )


def _picture(kind: plots.PlotType, figure: Canvas) -> dict[str, str]:
    # As an image, an SVG can run no script, and its ids and styles cannot meet the page's.
    return {
        "title": kind.title,
        "caption": kind.caption,
        "svg": base64.b64encode(figure.render("svg")).decode(),
    }
