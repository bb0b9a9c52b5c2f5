"""How to carry out a call. Nothing here changes a prediction on one machine, except the device."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pdbench.errors import InputError, unknown
from pdbench.runtime.messages import say
from pdbench.store.folder import Store

DEVICES = ("auto", "cpu", "gpu")


@dataclass(frozen=True)
class Execution:
    """The options that every function that fits takes. They are checked here, once."""

    results: str | Path | None = None
    """The folder in which fits are stored and found again. With None, nothing is written."""
    jobs: int | None = None
    """How many worker processes. None and -1 stand for all cores."""
    device: str = "auto"
    client: Any = None
    """A Dask client, or a scheduler's address, to run on instead of this machine."""
    verbose: bool = True

    def __post_init__(self) -> None:
        if self.device not in DEVICES:
            raise InputError(unknown("device", self.device, DEVICES))
        if self.jobs not in (None, -1) and not (isinstance(self.jobs, int) and self.jobs > 0):
            raise InputError(f"jobs must be a whole number of at least 1, not {self.jobs!r}.")
        if self.client is not None and self.device == "gpu":
            raise InputError("on a cluster, networks train on the CPU. Leave the device as auto.")

    @cached_property
    def store(self) -> Store:
        return Store(self.results)

    @property
    def reading(self) -> dict[str, Any]:
        """Default settings for loading data. Measures of recordings are cached only if results are stored."""
        return {"cache": self.results is not None} | ({} if self.jobs in (None, -1) else {"jobs": self.jobs})

    def say(self, message: str) -> None:
        """Tell the user, unless they asked for silence."""
        if self.verbose:
            say(message)
