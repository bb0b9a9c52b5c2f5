"""Processes that read uploads.

Praat holds Python's lock while it measures, so in a thread it would stall every request. A process can also be
stopped when it takes too long, and a decoder that crashes takes only its own upload with it.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import shutil
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from pdbench.deploy.service import limits
from pdbench.errors import InputError

if TYPE_CHECKING:  # a new reader imports this module before it can ignore Ctrl-C, so that must be quick
    from pdbench.deploy.card import ModelCard
    from pdbench.deploy.model_input import ModelInput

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
            reader.stop()


class _Reader:
    def __init__(self, card: ModelCard) -> None:
        self.card = pickle.dumps(card)
        self._start()

    def _start(self) -> None:
        # Not forked: TensorFlow's threads may already be running.
        context = multiprocessing.get_context("spawn")
        self.folder = Path(tempfile.mkdtemp(prefix="pdbench-"))
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs, self.card, self.folder), daemon=True)
        self.process.start()
        theirs.close()
        self.ready = False

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def call(self, function: Callable[..., ModelInput], arguments: tuple[Any, ...]) -> ModelInput:
        if not self.process.is_alive():
            self.stop()
            self._start()
        try:
            if not self.ready:  # its imports do not count against the upload's time
                self.ready = self.pipe.recv()
            self.pipe.send((function, arguments))
            if self.pipe.poll(limits.READING_SECONDS):
                outcome = self.pipe.recv()
            else:
                self.stop()
                outcome = limits.TooLargeError(f"reading it took over {limits.READING_SECONDS} s. Send less.")
        except (EOFError, OSError):
            self.stop()
            outcome = InputError(_UNREADABLE.format(""))
        if isinstance(outcome, InputError):
            raise outcome
        return outcome


def _work(pipe: Connection, pickled_card: bytes, folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides what Ctrl-C stops
    # Nothing about an upload may reach a log, whatever a decoder prints.
    if not os.environ.get("PDBENCH_DEBUG"):
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    from threadpoolctl import threadpool_limits

    from pdbench.deploy.service import uploads  # noqa: F401

    card = pickle.loads(pickled_card)
    if "audio" in card.takes:
        with suppress(ImportError):  # an upload then gets the message that names the extra
            import av  # noqa: F401
            import parselmouth  # noqa: F401

    threadpool_limits(1)
    with suppress(EOFError, OSError):  # the server is gone
        pipe.send(True)
        while True:
            function, arguments = pipe.recv()
            pipe.send(_attempt(function, arguments, card, folder))
    shutil.rmtree(folder, ignore_errors=True)


def _attempt(
    function: Callable[..., ModelInput], arguments: tuple[Any, ...], card: ModelCard, folder: Path
) -> ModelInput | InputError:
    try:
        return function(card, folder, *arguments)
    except InputError as error:
        return error
    except Exception as error:  # a library's own error for a file that it did not expect
        return InputError(_UNREADABLE.format(f" ({type(error).__name__})"))
