"""What `compare`, `run` and `leaderboard` return."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import pandas as pd

from pdbench.errors import InputError, unknown
from pdbench.output.formats import format_frame, format_results
from pdbench.output.sheet import Sheet
from pdbench.output.terminal import sheets_as_text, show_sheets
from pdbench.output.writing import check_replaceable, write_file, write_folder
from pdbench.ranking.groups import rankings
from pdbench.ranking.table import SORTS, Ranking, typed
from pdbench.report.across import across
from pdbench.report.audit import Audit
from pdbench.report.comparable import comparable_sheets
from pdbench.report.long_tables import recording_predictions
from pdbench.report.site_details import site_sheets
from pdbench.report.standings import standings
from pdbench.report.superseded import Superseded, superseded_notes
from pdbench.report.versus import versus
from pdbench.report.within import within_sheets
from pdbench.runtime.messages import NOTICE
from pdbench.runtime.paths import expanded
from pdbench.store.differences import audit_details
from pdbench.store.records import AuditRecord, TableRecord

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EMPTY = "No results yet. Run `pdbench run classical`, or name the folder that holds them with --results."

Titled = TypeVar("Titled", Ranking, Audit)


class Leaderboard:
    """Entries ranked by subject: a table for each cohort and fold plan.

    `compare`, `run`, `auto`, `score` and `leaderboard` return one. `table`, `predictions`, `verdict` and `failed`
    hold the results; `plot`, `report`, `export` and `format` show them.

    Parameters
    ----------
    tables, audits : sequence
        Stored results.
    sort : str, default "score"
        The column that orders the rows.
    all : bool, default False
        Whether superseded results follow each table, unranked, and superseded audits are among `audits`.
    dataset : str, optional
        Rank only the tables of this dataset.
    """

    def __init__(
        self,
        tables: Sequence[TableRecord],
        audits: Sequence[AuditRecord] = (),
        sort: str = "score",
        all: bool = False,
        dataset: str | None = None,
    ) -> None:
        if sort not in SORTS:
            plain = (name for name in SORTS if not name.startswith("recording_"))
            raise InputError(f"{unknown('sort column', sort, plain)} A metric may begin with recording_.")
        self.rankings = rankings(tables, sort, dataset)
        self._superseded = {
            ranking: superseded for ranking in self.rankings if all and (superseded := Superseded(ranking))
        }
        self._all = all
        shown = [record for record in audits if all or not record.superseded]
        hidden = [record.topic for record in audits if record.superseded and not all]
        self.audits = [
            Audit(record, detail, hidden.count(record.topic))
            for record, detail in zip(shown, audit_details(shown), strict=True)
        ]

    def __bool__(self) -> bool:
        return bool(self.rankings)

    def __repr__(self) -> str:
        return sheets_as_text(self._sheets())

    def _repr_html_(self) -> str:
        from pdbench.report.templates import notebook_html

        return notebook_html(self._sheets())

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per entry of every table, with every statistic. Times are seconds per fold."""
        if not self:
            return typed(pd.DataFrame())
        tables = [ranking.table for ranking in self.rankings]
        return pd.concat(tables + [hidden.table for hidden in self._superseded.values()], ignore_index=True)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row per ranked entry, complete repeat and recording."""
        hidden = [ranking for superseded in self._superseded.values() for ranking in superseded.scored]
        return recording_predictions([*self.rankings, *hidden])

    @property
    def failed(self) -> dict[str, str]:
        """The cause of each failure, by entry."""
        causes: dict[str, dict[str, None]] = {}
        for ranking in self.rankings:
            for name, cause in ranking.failed.items():
                causes.setdefault(name, {})[cause] = None
        return {name: "; ".join(found) for name, found in causes.items()}

    @property
    def verdict(self) -> str:
        """What the results show, in plain sentences: a paragraph per table."""
        sheets = [sheet for sheet in self._sheets(further=False) if sheet.verdict]
        if len(sheets) == 1:
            return sheets[0].verdict
        return "\n\n".join(f"{sheet.title}. {sheet.verdict}" for sheet in sheets)

    def print(self) -> None:
        """Print each table and its verdict on standard output."""
        show_sheets(self._sheets())

    def format(self, kind: str) -> str:
        """The results as text.

        Parameters
        ----------
        kind : {"csv", "json", "markdown", "latex"}
            csv and json give all of `table`. The others give the headline figures and the verdicts.
        """
        return format_results(self.table, self._sheets, kind)

    def predictions_csv(self) -> str:
        """`predictions` as CSV text that is safe to open in a spreadsheet."""
        return format_frame(self.predictions, "csv")

    def versus(self, first: str, second: str, table: str | None = None) -> pd.DataFrame:
        """The AUC or concordance of one entry minus that of another, on the same subjects and folds.

        The interval and the test are for one pair that was chosen beforehand. They do not allow for other entries.

        Parameters
        ----------
        first, second : str
            Each is an entry's name, or its model's if only one entry has that model.
        table : str, optional
            A dataset's name or a table's title. By default, every table that holds both.

        Returns
        -------
        DataFrame
            A row for each table: `dataset`, `plan`, `first`, `second`, the `difference`, its 95% interval from
            `low` to `high`, the two-sided `p`, the number of `repeats` that both have, a `verdict`, and
            the name of the `measure`.
            Where labels change within a person, the same four figures follow for one person's own cases, as
            `within_difference`, `within_low`, `within_high` and `within_p`.

        Examples
        --------
        >>> board = pdbench.compare("oxford", ["logistic", "knn"], ["standard"], verbose=False)
        >>> row = board.versus("logistic", "knn").iloc[0]
        >>> bool(row["low"] < row["difference"] < row["high"])
        True
        """
        if not self:
            raise InputError(EMPTY)
        return versus(_choose(self.rankings, table), first, second)

    def plot(
        self, kind: str = "intervals", table: str | None = None, entries: Sequence[str] | None = None
    ) -> "Figure":
        """A plot of the report.

        Parameters
        ----------
        kind : str, default "intervals"
            intervals, ranks, predicted, within, roc, precision_recall, calibration, confusion, samplers,
            features, selection, training, time, parameters, mistakes, importance, curve, site_matrix or audit.
        table : str, optional
            A dataset's name or a table's title. The first table that has something for the plot is drawn.
        entries : list of str, optional
            The entries to draw. By default, the best.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from pdbench.report import plots

        if kind not in plots.KINDS:
            raise InputError(unknown("plot", kind, plots.KINDS))
        chosen = []
        if kind == plots.AUDIT:
            if audits := _choose(self.audits, table):
                return audits[0].plot()
        elif not self:
            raise InputError(EMPTY)
        else:
            chosen = _choose(self.rankings, table)
            for ranking, names in _entries(chosen, entries):
                if figure := plots.figure(kind, ranking, names):
                    figure.sign(ranking.title, NOTICE)
                    return figure
        raise InputError(plots.why_not(kind, chosen))

    def report(self, path: str | Path = "report.html") -> Path:
        """Write the report, one HTML file that works offline, and return its path.

        Parameters
        ----------
        path : str or Path, default "report.html"
            An earlier report there is replaced. Any other file is not.
        """
        from pdbench.report.page import page

        file = self._destination(path)
        check_replaceable(file, b"<title>pdbench", "pdbench report")
        write_file(file, page(self.rankings, self.audits).encode())
        return file

    def export(self, folder: str | Path) -> Path:
        """Write figures, tables, predictions, folds, recipes, references and methods for a paper.

        Parameters
        ----------
        folder : str or Path
            Where to write. It is returned as a Path.
        """
        from pdbench.report.export import exported

        root = self._destination(folder)
        write_folder(root, exported(self.rankings, self.audits))
        return root

    def _destination(self, path: str | Path) -> Path:
        """Where to write. With no results, an earlier report must not give way to an empty one."""
        if not (self or self.audits):
            raise InputError(EMPTY)
        return expanded(path)

    def _sheets(self, further: bool = True) -> list[Sheet]:
        sheets = []
        for ranking in self.rankings:
            shown = [standings(ranking)]
            if ranking in self._superseded:
                notes = [note for note in shown[0].notes if note not in superseded_notes(ranking)]
                shown = [replace(shown[0], notes=notes)]
            if further and (
                more := [*comparable_sheets(ranking), *within_sheets(ranking), *site_sheets(ranking)]
            ):
                # The verdict answers all their questions, so it follows the last table.
                shown = [
                    replace(shown[0], verdict=""),
                    *more[:-1],
                    replace(more[-1], verdict=shown[0].verdict),
                ]
            sheets += shown
            if ranking in self._superseded:
                sheets.append(self._superseded[ranking].sheet())
        if summary := across(self.rankings):
            sheets.append(summary[1])
        if self._all:
            sheets += [audit.sheet() for audit in self.audits]
        return sheets or [Sheet(verdict=EMPTY)]


def _choose(items: Sequence[Titled], wanted: str | None) -> list[Titled]:
    """The tables or audits whose dataset or title is `wanted`."""
    chosen = [item for item in items if wanted is None or wanted in _names(item)]
    if items and not chosen:
        raise InputError(unknown("table", wanted, (name for item in items for name in _names(item))))
    return chosen


def _names(item: Ranking | Audit) -> list[str]:
    datasets = [item.record.dataset] if isinstance(item, Audit) else [data.name for data in item.datasets]
    return [*datasets, item.title]


def _entries(chosen: list[Ranking], wanted: Sequence[str] | None) -> list[tuple[Ranking, list[str]]]:
    """Each table with the entries to draw from it, best first."""
    if wanted is None:
        return [(ranking, ranking.voice) for ranking in chosen]
    names = {wanted} if isinstance(wanted, str) else set(wanted)
    ranked = [name for ranking in chosen for name in ranking.folds]
    if strays := sorted(names.difference(ranked)):
        raise InputError(unknown("entry", strays[0], ranked))
    holders = [ranking for ranking in chosen if names <= ranking.folds.keys()]
    if not holders:
        raise InputError(
            "those entries are in different tables, so they cannot be compared. Plot each table by itself."
        )
    return [(ranking, [name for name in ranking.scores.index if name in names]) for ranking in holders]
