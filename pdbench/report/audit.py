"""What `audit` returns."""

from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.output.sheet import MISSING, Column, Sheet, capital, metric_name
from pdbench.ranking.table import lower_is_better
from pdbench.report import leakage
from pdbench.report.claims import (
    BEST_SPLIT,
    NOT_REACHED,
    ON_AVERAGE,
    PROTOCOLS,
    as_claimed,
    audit_decimals,
    audit_table,
    claim_text,
    claims_table,
    decimals,
    headline_claims,
    paper_protocols,
    shown_protocols,
)
from pdbench.report.columns import failures, figure_column, fixed
from pdbench.report.sheet_result import SheetResult
from pdbench.runtime.messages import NOTICE
from pdbench.store.records import AuditRecord

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEGEND = {
    "resampled_first": "Resampled first (leaky): all rows are resampled, then split. A sampler balances the test rows "
    "too, so chance accuracy is one over the number of classes; with no sampler this equals rows.",
    "rows": "Rows (leaky): recordings are split, so test speakers are heard in training.",
    "shuffled_labels": "Shuffled labels (leaky): the same with labels shuffled among subjects, which shows what "
    "knowing the speaker scores by itself.",
    "subjects": "Unseen subjects: no speaker is on both sides. Only this tells of new people.",
}


class Audit(SheetResult):
    """A paper's claims, its protocol rerun, and the same entries on unseen speakers.

    `pdbench.audit` returns one. `table`, `claims`, `verdict` and `failed` hold the results.

    Parameters
    ----------
    record : AuditRecord
        The stored audit.
    detail : str, optional
        What tells it from other audits of its name.
    hidden : int, default 0
        How many audits it supersedes that are not shown.
    """

    def __init__(self, record: AuditRecord, detail: str = "", hidden: int = 0) -> None:
        self.record = record
        self._detail = detail
        self._hidden = hidden

    @property
    def title(self) -> str:
        return f"Audit of {self.record.recipe} on {self.record.dataset}{self._detail}"

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per entry and protocol: each metric per recording, as its mean and sd over the splits."""
        return audit_table(self.record)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """Each claimed figure beside its rerun. `reached` is "on average", "best split only" or "no"."""
        return claims_table(self.record)

    @property
    def failed(self) -> dict[str, str]:
        """The cause of each failure, by entry."""
        return {score.entry: score.error for score in self.record.scores if score.error}

    @cached_property
    def verdict(self) -> str:
        return leakage.verdict(self.record, self.table)

    def plot(self) -> "Figure":
        """The audit chart: each entry's score under each protocol."""
        from pdbench.report import plots

        figure = plots.audit_figure(self.table, self.record)
        figure.sign(self.title, NOTICE)
        return figure

    def claims_sheet(self) -> Sheet:
        """Every claim beside its rerun."""
        claims = self.claims
        columns = [
            Column("Entry", list(claims["entry"]), numeric=False),
            Column("Protocol", [PROTOCOLS[name] for name in claims["protocol"]], numeric=False),
            Column("Metric", list(map(metric_name, claims["metric"])), numeric=False),
            Column("Claimed", list(map(as_claimed, claims["claimed"]))),
            figure_column("Rerun", claims["rerun"], ".3f"),
            figure_column("Best split", claims["best_split"], ".3f"),
            Column("Reached", list(claims["reached"].fillna(MISSING)), numeric=False),
            Column("Source", list(claims["source"]), numeric=False),
        ]
        legend = (
            [] if self.record.same_data else [f"The claims are about other data than {self.record.dataset}."]
        )
        return Sheet("Every claim beside its rerun", "", columns, legend)

    def sheet(self) -> Sheet:
        """The protocols side by side, in the paper's metric."""
        record = self.record
        splits = counted(max((len(score.splits) for score in record.scores), default=0), "random split")
        subtitle = (
            f"{capital(metric_name(record.metric))} per recording: mean ± sd of {splits}, testing on "
            f"{record.test_share:.0%}"
        )
        errors = failures((score.entry, score.error) for score in record.scores if score.error)
        legend = [f"Claimed: {record.paper}."] if record.paper and record.claims else []
        if len(used := paper_protocols(record)) > 1:
            each = "; ".join(
                f"{PROTOCOLS[name]} for {listed(entries, most=4)}" for name, entries in used.items()
            )
            legend.append(f"The paper's protocol is {each}.")
        legend += [_LEGEND[protocol] for protocol in shown_protocols(record)]
        legend += [f"No voice: the model sees only {listed(names)}." for names in record.no_voice.values()]
        notes = [*errors, *self._shortfalls()]
        if self._hidden:
            earlier = counted(self._hidden, "earlier audit")
            notes.append(
                f"Superseded, so not shown: {earlier} of these entries. See `pdbench leaderboard --all`."
            )
        return Sheet(self.title, subtitle, self._columns(), legend, notes, self.verdict)

    def _columns(self) -> list[Column]:
        metric, claims = self.record.metric, headline_claims(self.record)
        mean, sd, error = (
            leakage.side_by_side(self.table, name) for name in (metric, f"{metric}_sd", "error")
        )
        columns = [Column("Entry", list(mean.index), numeric=False)]
        if claims:
            cells = [claim_text(claims[entry], metric) if entry in claims else "" for entry in mean.index]
            columns.append(Column("Claimed", cells, lowest_first=lower_is_better(metric)))
        digits = audit_decimals(self.table, metric)
        for protocol in shown_protocols(self.record):
            name = PROTOCOLS[protocol]
            cells = [
                "failed"
                if pd.notna(cause)
                else fixed(value, digits) + ("" if pd.isna(spread) else f" ± {fixed(spread, digits)}")
                for value, spread, cause in zip(mean[protocol], sd[protocol], error[protocol], strict=True)
            ]
            is_papers = protocol in paper_protocols(self.record)
            heading = name if protocol == "subjects" else f"{name} (leaky)"
            heading = capital(f"paper's protocol: {heading}" if is_papers else heading)
            columns.append(
                Column(
                    heading,
                    cells,
                    short=heading.replace(" ", "\n"),
                    values=list(mean[protocol]),
                    lowest_first=lower_is_better(metric),
                    marked=is_papers,
                    pinned=protocol == "subjects",
                )
            )
        return columns

    def _shortfalls(self) -> list[str]:
        """How many claims were reached, and the furthest misses. `claims` holds them all."""
        judged = self.claims.dropna(subset="reached")
        in_metric = judged["metric"] == self.record.metric
        judged = judged[in_metric] if in_metric.any() else judged
        if judged.empty:
            return []
        what = f"claims of {metric_name(self.record.metric)}" if in_metric.any() else "claimed figures"
        tally = f"{(judged['reached'] == ON_AVERAGE).sum()} of {len(judged)}"
        where = "" if self.record.same_data else ", though on other data"
        own = all(claim.same_model for claim in self.record.claims)
        how = "under the paper's protocol" if own else "with a stand-in for the paper's model"
        lines = [f"{capital(what)} reached on average {how}{where}: {tally}."]
        judged = judged.loc[(judged["claimed"] - judged["rerun"]).abs().sort_values(ascending=False).index]
        for outcome, heading in (
            (BEST_SPLIT, "Reached only in the best split"),
            (NOT_REACHED, "Not reached"),
        ):
            missed = [
                f"{row['entry']} ({'' if in_metric.any() else metric_name(row['metric']) + ' '}"
                f"{row['rerun']:.{min(decimals(row['claimed']), 4)}f} against {as_claimed(row['claimed'])})"
                for row in judged[judged["reached"] == outcome].to_dict("records")
            ]
            if missed:
                lines.append(f"{heading}: {listed(missed, most=6)}.")
        return lines
