"""Reading uploads in worker processes.

Praat holds Python's lock while it measures, so in a thread it would stall every request. A process can also be
stopped when it takes too long, and a decoder that crashes fails only the upload that it was reading. What a
worker prints is discarded, so nothing about an upload reaches a log.
"""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from pdbench.audio.extraction import Extraction
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.service import limits
from pdbench.errors import InputError
from pdbench.runtime.pool import Handler, Pool
from pdbench.runtime.worker import Worker, WorkerSettings

_UNREADABLE = (
    "the upload could not be read{}. Check that it is a whole recording or table, and save it again."
)


class Readers:
    """`read` blocks until one of them is free, so call it from a thread."""

    def __init__(self, card: ModelCard, count: int) -> None:
        self._all = [_Reader(card) for _ in range(count)]
        self._idle: SimpleQueue[_Reader] = SimpleQueue()
        for reader in self._all:
            self._idle.put(reader)

    def read(self, function: Callable[..., ModelInput], *arguments: Any) -> ModelInput:
        """`function(card, private folder, *arguments)`."""
        reader = self._idle.get()
        try:
            return reader.call(function, arguments)
        finally:
            self._idle.put(reader)

    def close(self) -> None:
        for reader in self._all:
            reader.pool.close()


class _Reader:
    """A pool of one worker, so that each thread waits only for the messages about its upload."""

    def __init__(self, card: ModelCard) -> None:
        self.pool = Pool(partial(_set_up, card), reuse=False)
        self.worker = self._new_worker()

    def _new_worker(self) -> Worker:
        folder = Path(tempfile.mkdtemp(prefix="pdbench-"))
        return self.pool.acquire(WorkerSettings("pdbench.deploy.service.uploads", folder=folder))

    def call(self, function: Callable[..., ModelInput], arguments: tuple[Any, ...]) -> ModelInput:
        if not self.worker.alive:
            self.pool.stop(self.worker)
            self.worker = self._new_worker()
        self.pool.submit(
            self.worker, (function, self.worker.settings.folder, *arguments), limits.READING_SECONDS
        )
        while (message := self.pool.receive()).status == "progress":
            pass
        if message.status == "timeout":
            raise limits.TooLargeError(f"reading it took over {limits.READING_SECONDS} s. Send less.")
        if message.status != "done":
            raise InputError(_UNREADABLE.format(""))
        if isinstance(message.content, InputError):
            raise message.content
        return message.content


def _set_up(card: ModelCard) -> Handler:
    if "audio" in card.takes:
        with suppress(ImportError, InputError):  # an upload then gets the message that names the extra
            import av  # noqa: F401
            import parselmouth  # noqa: F401

            for choice in Extraction.of(card.require_audio()).choices:
                choice.extractor.load()
    return partial(_read_upload, card)


def _read_upload(
    card: ModelCard, task: tuple[Any, ...], progress: Callable[[float], None]
) -> ModelInput | InputError:
    function, *arguments = task
    progress(0)  # the time limit starts here, after the imports
    try:
        return function(card, *arguments)
    except InputError as error:
        return error
    except Exception as error:  # a library's own error for a file that it did not expect
        return InputError(_UNREADABLE.format(f" ({type(error).__name__})"))
