"""A model's answer: per recording, per subject or case, and what to bear in mind about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.notes import notes_on
from pdbench.errors import listed
from pdbench.output.formats import format_results
from pdbench.output.sheet import Column, Sheet, capital, metric_name, number
from pdbench.output.terminal import sheets_as_text, show_sheets
from pdbench.stats import subject_means

Record = dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """`table` has a row per recording, and `subjects` or `cases` a row per subject or case. None is a diagnosis."""

    card: ModelCard
    rows: ModelInput
    values: np.ndarray
    """Per recording: the positive class's probability, a row with each class's, or a score."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, column: str) -> pd.Series:
        return self.table[column]

    def __repr__(self) -> str:
        return sheets_as_text(self._sheets())

    @property
    def probability(self) -> np.ndarray:
        """`values`, as they are called for classes."""
        return self.values

    @cached_property
    def records(self) -> list[Record]:
        """The rows of `table` as plain data, with `outside_range` as a list."""
        rows, card, judged = self.rows, self.card, self.values
        columns: Record = {
            "row": range(len(self)) if rows.places is None else rows.places.tolist(),
            "file": rows.files,
            "subject": rows.subjects,
            "case": rows.cases,
            "task": rows.tasks,
        }
        columns |= self._outputs(self.values)
        if rows.groups is not None:
            judged = self._means[rows.groups]
            columns |= {f"{rows.unit}_{name}": means for name, means in self._outputs(judged).items()}
        columns |= card.target.calls(judged, card.threshold)
        outside: list[list[str]] = [[] for _ in judged]
        far = card.far_outside(rows.X, rows.covariates)
        for row, column in np.argwhere(far.to_numpy()).tolist():
            outside[row].append(far.columns[column])
        columns["outside_range"] = outside
        if card.accepts_missing:
            columns["imputed"] = rows.missing(card).sum(axis=1).tolist()
        return _records(columns)

    @property
    def subject_records(self) -> list[Record]:
        """The rows of `subjects` as plain data, in order of first appearance."""
        return [] if self.rows.by_case else self._group_records

    @property
    def case_records(self) -> list[Record]:
        """The rows of `cases` as plain data, in order of first appearance."""
        return self._group_records if self.rows.by_case else []

    @cached_property
    def table(self) -> pd.DataFrame:
        """The threshold or class is that of the subject or case, where there is one. `outside_range` names features."""
        table = pd.DataFrame(self.records)
        return table.assign(outside_range=["; ".join(names) for names in table["outside_range"]])

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """Each subject's mean. It is empty if the input named no subjects, or if the model predicts for cases."""
        return pd.DataFrame(self.subject_records, columns=["subject", *self._group_columns])

    @cached_property
    def cases(self) -> pd.DataFrame:
        """Each case's mean. It is empty if the input named no cases."""
        return pd.DataFrame(self.case_records, columns=["subject", "case", *self._group_columns])

    @cached_property
    def notes(self) -> list[str]:
        """Why these predictions may be less sure than the card's scores, and then the card's own cautions."""
        return notes_on(self.card, self.rows, self.values) + self.card.cautions()

    def print(self) -> None:
        show_sheets(self._sheets())

    def format(self, kind: str) -> str:
        """`table` as csv or json, or the tables and notes as markdown or latex."""
        return format_results(self.table, self._sheets, kind)

    def _outputs(self, values: np.ndarray) -> dict[str, list[float]]:
        return {name: column.tolist() for name, column in self.card.target.as_columns(values).items()}

    @cached_property
    def _means(self) -> np.ndarray:
        means = subject_means(np.asarray(self.rows.groups), self.values.T).T
        return np.reshape([float(f"{mean:.12g}") for mean in means.ravel()], means.shape)

    @property
    def _calls(self) -> list[str]:
        return list(self.card.target.calls(self.values[:1], self.card.threshold))

    @property
    def _group_columns(self) -> list[str]:
        return ["recordings", *self.card.target.output_columns, *self._calls]

    @cached_property
    def _group_records(self) -> list[Record]:
        rows = self.rows
        if rows.groups is None:
            return []
        _, first, counts = np.unique(rows.groups, return_index=True, return_counts=True)
        ids = {"subject": rows.subjects, "case": rows.cases}
        columns: Record = {name: values[first] for name, values in ids.items() if values is not None}
        columns |= {"recordings": counts.tolist()} | self._outputs(self._means)
        return _records(columns | self.card.target.calls(self._means, self.card.threshold))

    def _sheets(self) -> list[Sheet]:
        card, rows = self.card, self.rows
        ids = [name for name in ("subject", "case") if name in self.table]
        columns = self._columns(
            self.table,
            ["file" if rows.files else "row", *ids, *(["task"] if card.tasks else [])],
            judged=rows.groups is None,
        )
        if any(far := [listed(record["outside_range"], 2) for record in self.records]):
            columns.append(Column("Far outside the training range", far, numeric=False))
        tested = ", ".join(f"{metric_name(name)} {estimate}" for name, estimate in card.tested.items())
        threshold = "" if card.threshold is None else f"The threshold is {card.threshold:.3g}. "
        legend = [card.target.meaning(), f"{threshold}Tested by subject, with 95% intervals: {tested}."]
        title = f"{card.entry}, trained on {card.data.title}"
        if rows.groups is None:
            return [Sheet(title, columns=columns, legend=legend, notes=self.notes)]
        grouped = self._columns(pd.DataFrame(self._group_records), [*ids, "recordings"], judged=True)
        return [Sheet(title, columns=columns), Sheet(f"By {rows.unit}", "", grouped, legend, self.notes)]

    def _columns(self, table: pd.DataFrame, first: list[str], judged: bool) -> list[Column]:
        columns = [
            Column(name.capitalize(), list(map(str, table[name])), name == "recordings") for name in first
        ]
        for name in self.card.target.output_columns:
            cells = [number(value, f"z.{self.card.decimals}f") for value in table[name]]
            columns.append(Column(capital(name.replace("_", " ", 1)), cells))
        for name in self._calls if judged else ():
            if table[name].dtype == bool:
                sides = ["above" if above else "not above" for above in table[name]]
                columns.append(Column("Threshold", sides, numeric=False))
            else:
                columns.append(Column(capital(name.replace("_", " ")), list(table[name]), numeric=False))
        return columns


def _records(columns: Record) -> list[Record]:
    """The rows of those columns that are not None."""
    given = {name: values for name, values in columns.items() if values is not None}
    return [dict(zip(given, cells, strict=True)) for cells in zip(*given.values(), strict=True)]
