"""Everything for a paper: figures, tables, predictions, folds, recipes, references and methods."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
import yaml

from pdbench.data import dataset_names
from pdbench.data.rewriting import each_corpus
from pdbench.output.escaping import for_markdown
from pdbench.output.formats import format_frame, format_sheets
from pdbench.output.sheet import Sheet
from pdbench.ranking.table import Ranking
from pdbench.report import details, plots, provenance
from pdbench.report.across import across
from pdbench.report.audit import Audit
from pdbench.report.checklist import checklist
from pdbench.report.long_tables import subject_predictions
from pdbench.report.methods_paragraph import methods
from pdbench.report.plots.canvas import Canvas
from pdbench.report.references import bibtex
from pdbench.report.standings import standings
from pdbench.report.within import within_scores, within_sheets
from pdbench.runtime.messages import NOTICE, printable

Files = Iterator[tuple[str, str | bytes]]


def exported(rankings: Sequence[Ranking], audits: Sequence[Audit]) -> dict[str, bytes]:
    """The export's files, by their paths within its folder."""
    files: dict[str, str | bytes] = {"references.bib": bibtex(rankings, [audit.record for audit in audits])}
    parts = [(ranking.title, _ranking(ranking)) for ranking in rankings]
    parts += [(audit.title, _audit(audit)) for audit in audits]
    folders = _file_names(title for title, _ in parts)
    for folder, (_, contents) in zip(folders, parts, strict=True):
        files |= {f"{folder}/{name}": content for name, content in contents}
    if summary := across(rankings):
        files |= _table("across_datasets", *summary)
    drawn = {name.rpartition("/")[2].removesuffix(".pdf") for name in files if name.endswith(".pdf")}
    index = [
        f"- `{folder}/`: {for_markdown(title)}" for folder, (title, _) in zip(folders, parts, strict=True)
    ]
    captions = [
        f"- `{name}`: {kind.title}. {kind.caption}" for name, kind in plots.KINDS.items() if name in drawn
    ]
    files["contents.md"] = "\n".join(
        ["# Results", "", NOTICE, "", *index, "", "## Captions", "", *captions, ""]
    )
    return {
        name: content.encode() if isinstance(content, str) else content for name, content in files.items()
    }


def _ranking(ranking: Ranking) -> Files:
    yield from _table("leaderboard", ranking.table, standings(ranking))
    if not ranking.folds:
        return
    for sheet in within_sheets(ranking):
        yield from _table("within", within_scores(ranking), sheet)
    for name, (frame, sheet) in (details.findings(ranking) | details.appendix(ranking)).items():
        yield from _table(name, frame, sheet)
    for kind, figure in plots.figures(ranking):
        yield from _figure(kind, figure, ranking.title)
    yield "subject_predictions.csv", format_frame(subject_predictions(ranking), "csv")
    yield "folds.csv", format_frame(provenance.folds(ranking), "csv")
    paragraph = methods(ranking)
    yield "methods.txt", f"{printable(paragraph)}\n"
    yield "methods.tex", format_sheets([Sheet(verdict=paragraph)], "latex")
    items, sheet = checklist(ranking)
    yield "tripod_ai.csv", format_frame(items, "csv")
    yield "tripod_ai.md", format_sheets([sheet, Sheet(legend=[NOTICE])], "markdown")
    yield "parameters.json", format_frame(provenance.parameters(ranking), "json")
    yield from _recipes(ranking)


def _recipes(ranking: Ranking) -> Files:
    """A recipe for each entry that one can give again. The baselines need none: every run adds them."""
    entries = [ranking.entries[name] for name in sorted(ranking.voice)]
    runnable = [entry for entry in entries if not entry.not_runnable]
    for file, entry in zip(_file_names(entry.name for entry in runnable), runnable, strict=True):
        recipe, cv = dict(entry.recipe), entry.recipe.get("cv") or {}
        if "repeats" in cv:  # the last run may have asked for fewer than are stored
            recipe["cv"] = cv | {"repeats": len(ranking.predictions[entry.name].repeats)}
        yield f"recipes/{file}.yaml", _needs(recipe) + yaml.safe_dump(recipe, sort_keys=False)
    if reasons := [
        printable(f"{entry.name}: {entry.not_runnable}.") for entry in entries if entry.not_runnable
    ]:
        heading = "These entries have no recipe. Publish the code that ran them; parameters.json has their parameters."
        yield "without_recipe.txt", "\n".join([heading, "", *reasons, ""])


def _needs(recipe: dict[str, Any]) -> str:
    """A comment that names the user's files that the recipe reads. An export holds no data."""
    names = [(recipe.get("cv") or {}).get("file")]
    for settings in each_corpus([recipe.get("dataset"), recipe.get("test")]):
        names += [settings.get("path"), settings.get("manifest")]
        names += [table.get("path") for table in settings.get("join") or ()]
    files = [name for name in dict.fromkeys(names) if name and name not in dataset_names()]
    return printable(f"# To run this recipe, put beside it: {', '.join(files)}") + "\n" if files else ""


def _audit(audit: Audit) -> Files:
    yield from _table("audit", audit.table, audit.sheet())
    if len(audit.claims):
        yield from _table("claims", audit.claims, audit.claims_sheet())
    yield from _figure(plots.AUDIT, plots.audit_figure(audit.table, audit.record), audit.title)


def _table(name: str, frame: pd.DataFrame, sheet: Sheet) -> Files:
    yield f"{name}.csv", format_frame(frame, "csv")
    yield f"{name}.tex", format_sheets([sheet, Sheet(legend=[NOTICE])], "latex")


def _figure(name: str, figure: Canvas, title: str) -> Files:
    figure.sign(title, NOTICE)
    for kind in ("pdf", "svg"):
        yield f"figures/{name}.{kind}", figure.render(kind)


def _file_names(titles: Iterable[str]) -> list[str]:
    """Names that are safe on every system, and distinct where case does not count."""
    names: dict[str, None] = {}
    for title in titles:
        name = stem = re.sub(r"[^a-z0-9_]+", "-", title.lower())[:80].strip("-") or "entry"
        number = 1
        while name in names:
            number += 1
            name = f"{stem}-{number}"
        names[name] = None
    return list(names)
