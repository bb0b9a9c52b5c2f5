"""What the verdict says of the channel baseline, which hears the noise and the bandwidth and not the speaker."""

from pdbench.ranking.findings import Findings, Row, count
from pdbench.ranking.wording import score
from pdbench.stats.roles import CHANNEL_UNDER_VOICE, is_channel


def telling_channel(findings: Findings) -> Row | None:
    """The channel baseline, if its interval lies above chance."""
    rows = (row for row in findings.with_role("covariates") if is_channel(row["entry"]))
    return next((row for row in rows if round(row["concordance_low"], 2) > 0.5), None)


def about_channel(findings: Findings) -> list[str]:
    """Clauses that come before any finding about the voice."""
    if not (channel := telling_channel(findings)):
        return []
    where, _, name = channel["entry"].rpartition(": ")
    figure = score(findings, channel) + (f" in {where}" if where else "")
    if name == CHANNEL_UNDER_VOICE:
        return [
            f"the level, noise and bandwidth of the recordings alone score {figure}, so what "
            "follows may be due to how they were recorded",
            "too few have pauses, so these were measured under the voice, and could be the disease too",
        ]
    return [
        f"the pauses alone, in which nobody speaks, score {figure}, so what follows may be due to "
        "how the recordings were made and not to the voice"
    ]


def channel_advice(findings: Findings) -> str:
    """A clause that follows "Next,"; empty unless the channel could explain the finding."""
    if not (channel := telling_channel(findings)) or count(findings.voice, "beats_covariates"):
        return ""
    if channel["entry"].endswith(CHANNEL_UNDER_VOICE):
        return "use recordings that keep a second of silence, in which the noise can be told from the voice"
    return "record people of every label with the same equipment, in the same rooms"
