"""A model's answer: per recording, per subject, and what to bear in mind about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.errors import counted, listed
from pdbench.output.formats import format_results
from pdbench.output.sheet import Column, Sheet, number
from pdbench.output.terminal import sheets_as_text, show_sheets
from pdbench.stats import subject_means


@dataclass(frozen=True, eq=False, repr=False)
class Prediction:
    """`table` has a row per recording, and `subjects` a row per subject. Neither is a diagnosis."""

    card: ModelCard
    rows: ModelInput
    probability: np.ndarray
    """Per recording."""

    def __len__(self) -> int:
        return len(self.probability)

    def __getitem__(self, column: str) -> pd.Series:
        return self.table[column]

    def __repr__(self) -> str:
        return sheets_as_text(self._sheets())

    @cached_property
    def records(self) -> list[dict[str, Any]]:
        """The rows of `table` as plain data, with `outside_range` as a list."""
        rows, names = self.rows, self.card.names
        columns: dict[str, Any] = {"row": range(len(self)), "file": rows.files, "subject": rows.subjects}
        columns["probability"] = judged = self.probability.tolist()
        if rows.subjects is not None:
            means = {record["subject"]: record["probability"] for record in self.subject_records}
            columns["subject_probability"] = judged = [means[subject] for subject in rows.subjects]
        columns["above_threshold"] = [value > self.card.threshold for value in judged]
        outside: list[list[str]] = [[] for _ in judged]
        for row, feature in np.argwhere(self.card.far_outside(rows.X)).tolist():
            outside[row].append(names[feature])
        columns["outside_range"] = outside
        if self.card.accepts_missing:
            columns["imputed"] = np.isnan(rows.X).sum(axis=1).tolist()
        given = {name: values for name, values in columns.items() if values is not None}
        return [dict(zip(given, cells, strict=True)) for cells in zip(*given.values(), strict=True)]

    @cached_property
    def subject_records(self) -> list[dict[str, Any]]:
        """The rows of `subjects` as plain data, in order of first appearance."""
        if self.rows.subjects is None:
            return []
        index, ids = pd.factorize(self.rows.subjects)
        means = [float(f"{mean:.12g}") for mean in subject_means(index, self.probability)]
        counts = np.bincount(index).tolist()
        return [
            {
                "subject": subject,
                "recordings": count,
                "probability": mean,
                "above_threshold": mean > self.card.threshold,
            }
            for subject, count, mean in zip(ids, counts, means, strict=True)
        ]

    @cached_property
    def table(self) -> pd.DataFrame:
        """`above_threshold` is about the subject where there is one. `outside_range` names features."""
        table = pd.DataFrame(self.records)
        return table.assign(outside_range=["; ".join(names) for names in table["outside_range"]])

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """Each subject's mean probability. It is empty if the input named no subjects."""
        return pd.DataFrame(
            self.subject_records, columns=["subject", "recordings", "probability", "above_threshold"]
        )

    @cached_property
    def notes(self) -> list[str]:
        """Why these predictions may be less sure than the card's scores."""
        rows, card = self.rows, self.card
        notes = [*rows.notes, *(f"Skipped {name}: {cause}" for name, cause in rows.skipped.items())]
        far = card.far_outside(rows.X)
        if count := int(far.any(axis=1).sum()):
            which = (
                "This recording is"
                if len(self) == 1
                else f"{count:,} of {len(self):,} recordings {'is' if count == 1 else 'are'}"
            )
            notes.append(
                f"{which} far outside the training range, in {listed(np.array(card.names)[far.any(axis=0)], 4)}. "
                "The model's score means little there: check the units, or how the voice was recorded."
            )
        if card.reads == "features" and (missing := int(np.isnan(rows.X).sum())):
            notes.append(f"Filled in from the training data: {counted(missing, 'missing value')}.")
        lone = sum(record["recordings"] == 1 for record in self.subject_records)
        if card.data.recordings_per_subject > 1 and (lone or rows.subjects is None):
            who = (
                f"{counted(lone, 'subject has', 'subjects have')} only one"
                if lone
                else "each is scored alone"
            )
            notes.append(
                f"The model was tested on about {card.data.recordings_per_subject:.0f} recordings per subject, and "
                f"here {who}, so it may be wrong more often than its tested scores suggest."
            )
        return notes + card.cautions()

    def print(self) -> None:
        show_sheets(self._sheets())

    def format(self, kind: str) -> str:
        """`table` as csv or json, or the tables and notes as markdown or latex."""
        return format_results(self.table, self._sheets, kind)

    def _sheets(self) -> list[Sheet]:
        card, scores, named = self.card, self.card.validation.scores, self.rows.subjects is not None
        first = [name for name in ("file" if self.rows.files else "row", "subject") if name in self.table]
        columns = _columns(self.table, first, judged=not named)
        if any(far := [listed(record["outside_range"], 2) for record in self.records]):
            columns.append(Column("Far outside the training range", far, numeric=False))
        tested = ", ".join(
            f"{name} {scores[name]}" for name in ("sensitivity", "specificity") if name in scores
        )
        legend = [f"The threshold is {card.threshold:.3g}. Tested by subject, with 95% intervals: {tested}."]
        title = f"{card.entry}, trained on {card.data.title}"
        if not named:
            return [Sheet(title, columns=columns, legend=legend, notes=self.notes)]
        by_subject = _columns(self.subjects, ["subject", "recordings"], judged=True)
        return [Sheet(title, columns=columns), Sheet("By subject", "", by_subject, legend, self.notes)]


def _columns(table: pd.DataFrame, first: list[str], judged: bool) -> list[Column]:
    columns = [Column(name.capitalize(), list(map(str, table[name])), name == "recordings") for name in first]
    columns.append(Column("Probability", [number(value, ".3f") for value in table["probability"]]))
    if judged:
        sides = ["above" if above else "not above" for above in table["above_threshold"]]
        columns.append(Column("Threshold", sides, numeric=False))
    return columns
