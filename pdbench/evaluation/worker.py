"""A worker process. It reads the data and tasks from standard input, and answers on standard output.

Each message in is a pickle of (kind, pickled content), so that content which cannot be rebuilt here fails its
task and not the stream. Each message out is a pickle of ("progress", share), ("done", results) or
("failed", cause).
"""

import gc
import os
import pickle
import signal
import sys
import time
from typing import Any

from pdbench.runtime.imports import uncollected

SECONDS_BETWEEN_REPORTS = 0.2


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C stops
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What an estimator prints or reads must not mix with the messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    reported = 0.0

    def send(kind: str, content: Any) -> None:
        try:
            pickle.dump((kind, content), outgoing)
            outgoing.flush()
        except OSError:  # the parent is gone
            os._exit(1)

    def progress(share: float) -> None:
        nonlocal reported
        if share == 0 or time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            send("progress", share)

    with uncollected():
        import joblib

        from pdbench.evaluation.task import TaskRunner

        gc.freeze()
    while incoming.peek(1):
        kind, content = pickle.load(incoming)
        if kind != "task":
            data = pickle.loads(content)
            runner = TaskRunner(joblib.load(data, mmap_mode="r") if kind == "file" else data)
            continue
        try:
            task = pickle.loads(content)
        except Exception as error:
            send("failed", f"a worker process cannot rebuild this entry: {error!r}")
        else:
            send("done", runner.run(task, progress))
    sys.stderr.flush()
    os._exit(0)  # TensorFlow takes most of a second to shut down


if __name__ == "__main__":
    main()
