"""How soon Ctrl-C ends a run and all its processes, at moments from the imports to the middle of a long fit.

python -m benchmarks.stopping
"""

import os
import signal
import subprocess
import sys
import tempfile
import time

import psutil

from benchmarks.processes import PDBENCH

MOMENTS, MOST_SECONDS = (0.3, 0.8, 1.5, 3, 5, 10), 2


def stopped_after(moment):
    with tempfile.TemporaryDirectory() as results:
        command = [PDBENCH, "run", "hybrid_lstm_gru", "--results", results]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0)
        time.sleep(moment)
        workers, start = psutil.Process(process.pid).children(recursive=True), time.perf_counter()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        _, said = process.communicate()
        seconds, left = time.perf_counter() - start, sum(worker.is_running() for worker in workers)
    print(f"Ctrl-C at {moment} s: status {process.returncode} after {seconds:.2f} s; {left} processes left")
    return seconds <= MOST_SECONDS and not left and "Traceback" not in said


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would pass on ignoring it
    outcomes = list(map(stopped_after, MOMENTS))
    sys.exit(0 if all(outcomes) else "A run stopped late, left a process, or showed a traceback.")
