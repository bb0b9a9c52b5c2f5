"""The stored importances, curves and site matrices of a ranking, for the report, the export and the methods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from pdbench.errors import counted, joined
from pdbench.output.sheet import Sheet
from pdbench.ranking.analysed import analysed
from pdbench.ranking.table import Ranking
from pdbench.report.analysis import ModelAnalysis
from pdbench.report.columns import grouped
from pdbench.report.explanation import Explanation
from pdbench.report.learning_curve import LearningCurve
from pdbench.report.site_matrix import SiteMatrix
from pdbench.store.analyses import CurveRecord, ImportanceRecord, SitesRecord


def analysis_tables(ranking: Ranking) -> dict[str, tuple[pd.DataFrame, Sheet]]:
    """By file name: "importance" and "curve" for the best model that has one, then "importance_2" and so on."""
    tables = {}
    views: list[tuple[Any, Any]] = [
        (Explanation, ImportanceRecord),
        (LearningCurve, CurveRecord),
        (SiteMatrix, SitesRecord),
    ]
    for view, wanted in views:
        for number, (name, record) in enumerate(analysed(ranking, ranking.voice, wanted).items(), start=1):
            result: ModelAnalysis[Any] = view(ranking, name, record)
            sheet = result.sheet()
            # The report shows no verdict under a table, and lists failures under the leaderboard.
            notes = [note for note in sheet.notes if not note.startswith("Failed: ")]
            sheet = replace(sheet, subtitle=f"{sheet.subtitle}. {sheet.verdict}", notes=notes, verdict="")
            tables[result.plot_name + (f"_{number}" if number > 1 else "")] = result.table, sheet
    return tables


def analysis_methods(ranking: Ranking) -> Iterator[str]:
    """A sentence for each way in which one of them was measured."""
    importances = analysed(ranking, ranking.voice, ImportanceRecord).items()
    for method, names in grouped(
        (name, _importance_method(record, ranking)) for name, record in importances
    ).items():
        yield f"For {joined(names)}, {method}"
    curves = analysed(ranking, ranking.voice, CurveRecord).items()
    for method, names in grouped((name, _curve_method(record, ranking)) for name, record in curves).items():
        yield f"For {joined(names)}, {method}"
    if matrices := analysed(ranking, ranking.voice, SitesRecord):
        yield (
            f"For {joined(matrices)}, a model was also trained on each site alone. It was tested on each other "
            "site, and on its own by subject folds."
        )


def _importance_method(record: ImportanceRecord, ranking: Ranking) -> str:
    folds = f"{record.folds} subject folds in place of single subjects; " if record.other_folds else ""
    return (
        f"the importance of a feature was the fall in the {ranking.target.concordance_name} when its values were "
        "shuffled between the subjects "
        f"of each test fold ({folds}{counted(record.repeats, 'repeat')}; {counted(record.shuffles, 'shuffle')} "
        "in each fold), with features whose mean absolute rank correlation was at least "
        f"{record.least_correlation:g} shuffled together, intervals from the subjects' influences, and Holm's "
        "correction for the number of groups."
    )


def _curve_method(record: CurveRecord, ranking: Ranking) -> str:
    sizes = joined(f"{point.subjects:,}" for point in record.scored)
    return (
        f"a learning curve was measured on the same test subjects ({counted(record.repeats, 'repeat')}), by "
        f"fitting the whole pipeline on nested subsets of {sizes} training subjects, "
        f"{ranking.target.stratification(ranking.cohort)}."
    )
