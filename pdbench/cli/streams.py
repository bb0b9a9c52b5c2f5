"""Standard output and standard error, when they are redirected: UTF-8, a full disk, a pipe that was closed."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pdbench.errors import InputError

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Output(io.FileIO):
    """After a failure it discards what it is given, so that the command can finish its other work."""

    error: OSError | None = None

    def write(self, content: Any) -> int:
        if self.error is None:
            try:
                return super().write(content)
            except OSError as error:
                self.error = error
        return len(content)


@contextmanager
def guard_streams() -> Iterator[None]:
    """Report at the end if standard output failed. A reader that stops early, such as `head`, is no failure."""
    output = _guard("stdout")
    _guard("stderr")
    try:
        yield
    finally:
        sys.stdout.flush()
        if output and output.error and output.error.errno not in _CLOSED_PIPE:
            raise InputError(
                f"cannot write to standard output ({output.error.strerror}), so the output is incomplete. "
                "Make room there, or send it somewhere else."
            ) from None


def _guard(name: str) -> _Output | None:
    """Replace the stream, unless it is a terminal, or the caller has replaced it already."""
    stream = getattr(sys, name)
    if stream is None:  # the process was started with it closed
        setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8"))
    if stream is None or stream is not getattr(sys, f"__{name}__") or stream.isatty():
        return None
    output = _Output(stream.fileno(), "w", closefd=False)
    at_once = stream.line_buffering or stream.write_through
    # Windows would write files and pipes in a code page that lacks most letters and mathematical signs.
    encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
    errors = "backslashreplace" if stream.errors == "strict" else stream.errors
    setattr(sys, name, io.TextIOWrapper(io.BufferedWriter(output), encoding, errors, line_buffering=at_once))
    return output
