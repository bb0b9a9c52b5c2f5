"""The role of an entry in a table: a candidate for the best, or one of the baselines."""

from typing import Literal

Role = Literal["candidate", "chance", "covariates", "combined"]
"""The chance baseline ignores its input. A covariates baseline sees some or all of what is known but the voice.

A combined entry sees the voice and the covariates. It shows what the voice adds, and cannot be the best.
"""

MAJORITY = "majority"
COVARIATES = "covariates"
TIME = "time_alone"
CHANNEL = "channel"
CHANNEL_UNDER_VOICE = "channel_under_voice"
"""The channel of recordings without pauses. It is measured under the voice, so it could be the disease too."""
_RESERVED: dict[str, Role] = {
    MAJORITY: "chance",
    COVARIATES: "covariates",
    TIME: "covariates",
}


def role_of_name(name: str) -> Role:
    """The role of an entry that states none. The baselines' names are reserved for them."""
    return "covariates" if is_channel(name) else _RESERVED.get(name, "candidate")


def is_channel(baseline: str) -> bool:
    """Whether a baseline's name, which may follow that of its dataset or task, is one of the channel's."""
    return baseline.rpartition(": ")[2] in (CHANNEL, CHANNEL_UNDER_VOICE)
