"""Progress, on standard error: a moving bar in a terminal, and a line now and then elsewhere."""

import time
from typing import TYPE_CHECKING, Self

from pdbench.runtime.messages import say

if TYPE_CHECKING:
    import rich.progress

SECONDS_BETWEEN_LINES = 5


class ProgressReporter:
    """Reports on `total` items. `unit` names them, in the plural."""

    def __init__(self, total: int, unit: str, visible: bool) -> None:
        self._total, self._unit, self._visible = total, unit, visible and total > 0
        self._started_at = self._said_at = time.monotonic()
        self._bar = _terminal_bar() if self._visible else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.add_task(f"0/{self._total} {self._unit}", total=1)
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, finished: int, share: float) -> None:
        """`finished` items are done. `share` is that of the whole work, and may include unfinished items."""
        count = f"{finished}/{self._total} {self._unit}"
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=share, description=count)
        elif self._visible and (now := time.monotonic()) - self._said_at > SECONDS_BETWEEN_LINES:
            self._said_at = now
            percent = 100 if finished == self._total else min(int(100 * share), 99)
            say(f"{percent:3}%  {count}  {now - self._started_at:.0f} s")


def _terminal_bar() -> "rich.progress.Progress | None":
    """None if standard error is not a terminal. rich is imported here, since workers do not need it."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, force_jupyter=False)
    if not console.is_interactive:
        return None
    return progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}"),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
    )
