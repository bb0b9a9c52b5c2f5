"""What `curve` returns."""

from functools import cached_property

import pandas as pd

from pdbench.output.sheet import Column, Sheet, brief
from pdbench.report.analysis import ModelAnalysis
from pdbench.report.columns import failures, intervals, score_column
from pdbench.stats.significance import ALPHA
from pdbench.store.analyses import CurveRecord


class LearningCurve(ModelAnalysis[CurveRecord]):
    """A model's score on unseen subjects, against the number of subjects that it was trained on.

    `pdbench.curve` returns one. `table` and `verdict` hold the result; `plot`, `format` and `print` show it.

    Attributes
    ----------
    entry : str
        The name of the model.
    table : DataFrame
        A row for each size that has a score, the smallest first: the training `subjects`, the `auc` (for a
        continuous target, the `concordance`), and the `low` and `high` ends of its 95% interval. The last row is
        the leaderboard's.
    left_out : dict
        For each size that was too small to fit the model, the reason.
    """

    plot_name = "curve"

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every figure. The description of the class lists the columns."""
        points = pd.DataFrame([point.model_dump() for point in self.record.scored])
        table = points[["subjects", "auc", "low", "high"]].assign(entry=self.entry)
        return table.rename(columns={"auc": self.ranking.headline})

    @property
    def left_out(self) -> dict[int, str]:
        """For each size that was too small to fit the model, the reason."""
        points = self.record.points
        return {point.subjects: point.reason or "" for point in points if point.status == "too small"}

    @property
    def verdict(self) -> str:
        """What the result shows, in plain sentences."""
        rise, full = self.record.rise, self.record.points[-1]
        sentences = []
        if rise is None:
            sentences.append(
                f"No rise could be tested: {self.entry} has no score at half or three quarters of the "
                f"{full.subjects:,} training subjects."
            )
        else:
            start = next(point for point in self.record.points if point.subjects == rise.from_subjects)
            p = "p < 0.001" if rise.p < 0.001 else f"p = {rise.p:.3f}"
            change = (
                f"the {self._measure} of {self.entry} is {start.auc:.2f} with {start.subjects:,} training subjects and "
                f"{full.auc:.2f} with {full.subjects:,} ({p})."
            )
            if rise.p <= ALPHA:
                sentences += [f"Still rising: {change}", "Nothing was measured beyond that size."]
            else:
                sentences += [
                    f"No rise is shown: {change}",
                    "More subjects may still help, because a small rise is hard to detect.",
                ]
        if not self._beats_chance:
            sentences.append("With all training subjects, the model cannot be told from chance.")
        return " ".join(sentences)

    def sheet(self) -> Sheet:
        """The points, with the sizes that were left out and the verdict."""
        metric = self.ranking.headline
        table = self.table.rename(columns={"low": f"{metric}_low", "high": f"{metric}_high"})
        columns = [
            Column("Training subjects", [f"{size:,}" for size in table["subjects"]]),
            score_column(table, metric, self.ranking.target),
            Column("95% interval", intervals(table, metric)),
        ]
        legend = [
            "Every size is scored on the same unseen subjects. The last row has the whole training folds."
        ]
        notes = [
            f"Left out, as too small: {size:,} training subjects: {brief(reason)}"
            for size, reason in self.left_out.items()
        ]
        notes += failures(self.failed.items())
        title = f"{self.entry} by the number of training subjects"
        return Sheet(title, self._subtitle, columns, legend, notes, self.verdict)
