"""What `explain` returns."""

from functools import cached_property

import pandas as pd

from pdbench.errors import counted, joined, listed
from pdbench.output.sheet import MISSING, Column, Sheet, number
from pdbench.ranking.importance import importance_table, leading_rows, row_names
from pdbench.report.analysis import ModelAnalysis
from pdbench.report.columns import failures, figure_column
from pdbench.store.analyses import ImportanceRecord

SHOWN_ROWS = 20
_LISTED = 5


class Explanation(ModelAnalysis[ImportanceRecord]):
    """The features and feature sets that a model relies on, measured on unseen subjects.

    `pdbench.explain` returns one. `table` and `verdict` hold the result; `plot`, `format` and `print` show it.

    Attributes
    ----------
    entry : str
        The name of the model that was explained.
    table : DataFrame
        A row for each group of near-duplicate features, then one for each feature set.

        - `feature`: the group's first feature, or the set's name. `level` is "feature" or "set".
        - `importance`, `low`, `high`: the fall in the AUC or concordance when it is shuffled, with its 95%
          interval.
        - `p`, `finding`: the test of that fall, corrected for the number of rows of its level. A finding has
          `p` of at most 0.05, in a model that is better than chance.
        - `direction`: what higher values of `feature` push the prediction towards, or "mixed".
        - `stability`: the share of folds in which the score fell.
        - `size`, `members`: the features that were shuffled together.
    """

    plot_name = "importance"

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every figure. The description of the class lists the columns."""
        return importance_table(self.ranking, self.entry, self.record)

    @property
    def verdict(self) -> str:
        """What the result shows, in plain sentences."""
        score = self.ranking.scores.loc[self.entry]
        auc = (
            f"{self._measure} {score['concordance']:.2f}, 95% interval {score['concordance_low']:.2f} to "
            f"{score['concordance_high']:.2f}"
        )
        if self._beats_chance:
            opening = [f"{self.entry} is better than chance ({auc}).", *self._findings()]
        else:
            opening = [
                f"{self.entry} cannot be told from chance ({auc}), so no feature is marked as a finding,",
                "and the order of the features may be luck.",
            ]
        caution = (
            "Reliance is not cause: a feature that a model uses may reflect age, sex or the microphone, "
            "and one that it ignores may still vary with the label."
        )
        return " ".join([*opening, caution])

    def _findings(self) -> list[str]:
        found = self.table[self.table["finding"]]
        features, sets = (found[found["level"] == level] for level in ("feature", "set"))
        largest = self.table[:1] if features.empty else features
        name, first = row_names(largest)[0], largest.iloc[0]
        fall = f"{first['importance']:z.3f} ({first['low']:z.3f} to {first['high']:z.3f})"
        if features.empty:
            sentences = [
                "No single feature is shown to matter, after allowing for their number.",
                f"The largest fall in the {self._measure} is {fall}, for {name}.",
                "The model may spread its reliance over many features, or the subjects may be too few to tell.",
            ]
        else:
            sentences = [
                f"It relies on {_names(row_names(features))}.",
                f"Shuffling {name} lowers the {self._measure} by {fall}.",
            ]
        if len(sets):
            sentences.append(f"Of the feature sets, it relies on {_names(list(sets['feature']))}.")
        elif (self.table["level"] == "set").any():
            sentences.append("No feature set is shown to matter.")
        return sentences

    def sheet(self) -> Sheet:
        """The most important rows, with their legend and the verdict."""
        shown = leading_rows(self.table, SHOWN_ROWS)
        ends = zip(shown["low"], shown["high"], strict=True)
        columns = [
            Column("Feature", row_names(shown), numeric=False),
            figure_column(
                f"Fall in {self._measure}",
                shown["importance"],
                "z.3f",
                short=f"Fall\nin {self._measure}",
            ),
            Column(
                "95% interval",
                [f"{low:z.3f} to {high:z.3f}" for low, high in ends],
                values=list(shown["low"]),
            ),
            Column("Finding", ["yes" if found else "no" for found in shown["finding"]], numeric=False),
            Column("Higher leans to", list(shown["direction"].fillna(MISSING)), False, "Higher\nleans to"),
            Column(
                "Fell in folds",
                [number(share, ".0%") for share in shown["stability"]],
                short="Fell in\nfolds",
            ),
        ]
        legend = [
            f"Fall in {self._measure}: when the feature's values are shuffled between the subjects of a test fold.",
            "Finding: the fall is above 0 after allowing for the number of features, which the interval does not.",
            "Higher leans to: what the prediction moves towards when the named feature is higher.",
        ]
        groups = shown[(shown["level"] == "feature") & (shown["size"] > 1)]
        members = {row.name: row.members for row in self.record.rows if row.level == "feature"}
        legend += [
            f"Shuffled with {name}: {listed(members[name][1:], most=4)}."
            for name in groups["feature"][:_LISTED]
        ]
        if hidden := len(self.table) - len(shown):
            legend.append(f"Not shown: {counted(hidden, 'row')} with a smaller fall.")
        if hidden or len(groups):
            legend.append("The CSV and JSON forms have every row, and every member of a group.")
        notes = failures(self.failed.items())
        if self.record.other_folds:
            notes.append(
                "These folds have too few unseen subjects to exchange values between. The falls were "
                f"measured on {self.record.folds} subject folds instead."
            )
        return Sheet(f"What {self.entry} relies on", self._subtitle, columns, legend, notes, self.verdict)


def _names(names: list[str]) -> str:
    return joined(names) if len(names) <= _LISTED else listed(names, most=_LISTED)
