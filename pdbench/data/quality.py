"""The quality table of a folder: how the recordings of each task and class turned out."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pdbench.audio.choice import CHANNEL, column_prefix
from pdbench.audio.measurer import Measured
from pdbench.audio.measuring import Batch

PARTLY_CLIPPED = 0.3
"""A recording counts as clipped from this share of its loud frames. Speech that is not clipped gives about 0.1."""
MOST_CLASSES = 12
"""A label with more values is a score, and does not divide the table."""
_SNR = column_prefix(CHANNEL) + "snr_db"


def quality_table(
    batch: Batch, failed: Mapping[str, str], classes: Mapping[str, str], tasks: Mapping[str, str]
) -> pd.DataFrame:
    """A row for each task and class. Lengths and levels are medians over the recordings that are used.

    `classes` and `tasks` are by recording. A file that they lack, such as one that no pattern matched, has "?".
    """
    divisions = {"task": tasks, "class": classes if len(set(classes.values())) <= MOST_CLASSES else {}}
    divisions = {title: cells for title, cells in divisions.items() if any(cells.values())}
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in (*batch.measured, *failed):
        groups[tuple(cells.get(name) or "?" for cells in divisions.values())].append(name)
    rows = []
    for group, names in sorted(groups.items()):
        used = [batch.measured[name] for name in names if name in batch.measured]
        causes = Counter(failed[name].partition(":")[0] for name in names if name in failed)
        left_out = ", ".join(f"{count} {cause}" for cause, count in causes.most_common()) or "0"
        rows.append(
            dict(zip(divisions, group, strict=True))
            | {"used": len(used), "left out": left_out}
            | _figures(used)
        )
    return pd.DataFrame(rows)


def _figures(used: list[Measured]) -> dict[str, str]:
    ratios = [item.values[item.columns.index(_SNR)] for item in used if _SNR in item.columns]
    with_pauses = [ratio for ratio in ratios if not np.isnan(ratio)]
    snr = _median(with_pauses, ".0f")
    if len(with_pauses) < len(ratios):
        snr = f"{snr} (of {len(with_pauses)})" if with_pauses else "no pauses"
    return {
        "length, s": _median([item.seconds for item in used], ".1f"),
        "voice, s": _median([item.voiced_seconds for item in used], ".1f"),
        "clipped": str(sum(item.clipped_share >= PARTLY_CLIPPED for item in used)),
        "SNR, dB": snr,
        "kHz": ", ".join(f"{rate / 1000:g}" for rate in sorted({item.sample_rate for item in used})),
    }


def _median(values: list[float], form: str) -> str:
    return format(np.median(values), form) if values else ""
