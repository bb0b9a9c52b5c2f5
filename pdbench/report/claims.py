"""An audit's figures: each protocol's mean over splits, and each claim beside its rerun."""

from decimal import Decimal
from typing import Any

import pandas as pd

from pdbench.output.sheet import metric_name
from pdbench.ranking.table import lower_is_better
from pdbench.report.columns import grouped, metric_decimals
from pdbench.runtime.frames import with_types
from pdbench.store.records import AuditClaim, AuditRecord
from pdbench.targets import TARGETS

PROTOCOLS = {
    "claimed": "claimed",
    "resampled_first": "resampled first",
    "rows": "rows",
    "shuffled_labels": "shuffled labels",
    "subjects": "unseen subjects",
}
ON_AVERAGE, BEST_SPLIT, NOT_REACHED = "on average", "best split only", "no"


def headline_claims(record: AuditRecord) -> dict[str, AuditClaim]:
    """Each entry's first claim in the audit's metric, or else its first claim."""
    headlines: dict[str, AuditClaim] = {}
    for claim in sorted(record.claims, key=lambda claim: record.metric not in claim.scores):
        headlines.setdefault(claim.entry, claim)
    return headlines


def shown_protocols(record: AuditRecord) -> list[str]:
    """The protocols that were run. Resampling first is left out if no entry scores otherwise than with rows split."""
    outcomes = {(score.entry, score.protocol): (score.splits, score.error) for score in record.scores}
    resamples = any(
        outcome != outcomes.get((entry, "rows"))
        for (entry, protocol), outcome in outcomes.items()
        if protocol == "resampled_first"
    )
    return list(PROTOCOLS)[1 if resamples else 2 :]


def paper_protocols(record: AuditRecord) -> dict[str, list[str]]:
    """For each shown protocol that the paper used, the entries whose headline claim is under it."""
    shown = shown_protocols(record)
    return grouped(
        (entry, claim.protocol if claim.protocol in shown else "rows")
        for entry, claim in headline_claims(record).items()
    )


def audit_decimals(table: pd.DataFrame, metric: str) -> int:
    """The decimals of an audit's figures."""
    return metric_decimals(table[metric], metric)


def claim_text(claim: AuditClaim, metric: str) -> str:
    """The claim in this metric. If it is only in other metrics: its first figure, with that metric's name."""
    known = [(name, value) for name, value in claim.scores.items() if value is not None]
    if metric in claim.scores or not known:
        return as_claimed(claim.scores.get(metric))
    name, value = known[0]
    return f"{metric_name(name)} {as_claimed(value)}"


def audit_table(record: AuditRecord) -> pd.DataFrame:
    """A row per entry and protocol. A protocol that failed has no figures, and its cause in `error`."""
    rows: list[dict[str, Any]] = [
        {"entry": entry, "protocol": "claimed", **claim.scores}
        for entry, claim in headline_claims(record).items()
    ]
    for score in record.scores:
        splits = pd.DataFrame([] if score.error else score.splits, dtype=float)
        figures: dict[Any, Any] = splits.mean().to_dict() | splits.std().add_suffix("_sd").to_dict()
        rows.append(
            {
                "entry": score.entry,
                "protocol": score.protocol,
                "splits": len(splits),
                "error": score.error,
                **figures,
            }
        )
    entries = list(dict.fromkeys(item.entry for items in (record.scores, record.claims) for item in items))
    rows.sort(key=lambda row: (entries.index(row["entry"]), list(PROTOCOLS).index(row["protocol"])))
    target = TARGETS[record.target]()
    metrics = dict.fromkeys([target.usual_metric, *target.scoring.metrics, record.metric])
    kinds = {"dataset": "str", "recipe": "str", "entry": "str", "protocol": "str"}
    kinds |= {f"{name}{end}": "float64" for name in metrics for end in ("", "_sd")}
    kinds |= {"splits": "Int64", "error": "str"}
    table = pd.DataFrame(rows).assign(dataset=record.dataset, recipe=record.recipe)
    return with_types(table.reindex(columns=list(kinds)), kinds)


def claims_table(record: AuditRecord) -> pd.DataFrame:
    """A row per claim and metric. `reached` is missing where there is no figure to compare."""
    reruns = {(score.entry, score.protocol): score.splits for score in record.scores if not score.error}
    rows = []
    for claim in record.claims:
        for metric, claimed in claim.scores.items():
            values = pd.Series(
                [split.get(metric) for split in reruns.get((claim.entry, claim.protocol), [])], dtype=float
            )
            mean, best = values.mean(), values.min() if lower_is_better(metric) else values.max()
            reached = None if claimed is None or pd.isna(mean) else _reached(claimed, mean, best, metric)
            rows.append(
                (
                    claim.entry,
                    claim.protocol,
                    metric,
                    claimed,
                    mean,
                    values.std(),
                    best,
                    reached,
                    claim.source,
                )
            )
    kinds = dict.fromkeys(["entry", "protocol", "metric"], "str")
    kinds |= dict.fromkeys(["claimed", "rerun", "rerun_sd", "best_split"], "float64")
    kinds |= dict.fromkeys(["reached", "source"], "str")
    return with_types(pd.DataFrame(rows, columns=list(kinds)), kinds)


def decimals(claimed: float) -> int:
    """How many decimals a claim was given to. Papers give shares as whole percentages at least, so 1.0 is 1.00."""
    return max(2 if abs(claimed) <= 1 else 0, -int(Decimal(f"{claimed:.6g}").as_tuple().exponent))


def as_claimed(claimed: float | None) -> str:
    """A claim with the paper's own digits: rounding 0.9974 would make it perfect."""
    return "unknown" if claimed is None or pd.isna(claimed) else f"{claimed:.{decimals(claimed)}f}"


def _reached(claimed: float, mean: float, best: float, metric: str) -> str:
    sign = -1 if lower_is_better(metric) else 1
    least = sign * claimed - 0.5 * 10.0 ** -decimals(claimed) - 1e-12
    return ON_AVERAGE if sign * mean >= least else BEST_SPLIT if sign * best >= least else NOT_REACHED
