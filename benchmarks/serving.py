"""The service's latencies, and a load test, on the loopback address: python -m benchmarks.serving

It trains its own models: on the Oxford table for one row, and on simulated vowels for audio. The networks
have their full size but train for one epoch, which changes nothing about the time of a prediction.
"""

import argparse
import http.client
import json
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import pdbench
from pdbench.runtime.pool import stop_idle_workers
from tests.deploy import voices
from tests.deploy.bundles import trained
from tests.deploy.services import serving

CLIENTS, REQUESTS, MOST_SECONDS = 32, 5000, 45
RATE = 48_000  # of the uploads, as phones record


def connect(service):
    """The standard library's client, which leaves most of the processor to the service."""
    return closing(http.client.HTTPConnection(service.url.removeprefix("http://"), timeout=30))


def send(connection, path, body):
    """The status, and the milliseconds until the whole answer is in."""
    start = time.perf_counter()
    connection.request("GET" if body is None else "POST", path, body)
    response = connection.getresponse()
    response.read()
    return response.status, 1000 * (time.perf_counter() - start)


def latency(service, title, path, bodies):
    with connect(service) as connection:
        statuses, times = zip(*(send(connection, path, body) for body in bodies), strict=True)
    if set(statuses) != {200}:
        sys.exit(f"{title}: the service answered {Counter(statuses)}.")
    median, p95 = np.percentile(times, [50, 95])
    print(
        f"{title}: median {median:.1f} ms, p95 {p95:.1f} ms, first {times[0]:.0f} ms, of {len(times)}",
        flush=True,
    )


def megabytes(service):
    process = psutil.Process(service.process.pid)
    return round(
        sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]) / 1e6
    )


def mixture(data):
    """Requests, each with the status that it should get unless the service is busy, and its share."""
    table = pd.DataFrame(data.X, columns=data.features)
    row = table.iloc[0].to_dict()
    return [
        ("/predict", json.dumps({"features": row}).encode(), 200, 55),
        ("/predict", json.dumps({"features": table.to_dict("records")}).encode(), 200, 5),
        ("/predict/table", table.to_csv().encode(), 200, 4),
        ("/predict/audio", voices.wav(voices.vowel(1, RATE), RATE), 200, 2),
        ("/model", None, 200, 3),
        ("/health", None, 200, 3),
        ("/predict", b'{"features": {', 422, 8),
        ("/predict", json.dumps({"features": dict(list(row.items())[1:])}).encode(), 422, 8),
        ("/predict", b" " * (2**20 + 1), 413, 1),
        ("/predict/table", random.Random(0).randbytes(4000), 422, 3),
        ("/predict/audio", random.Random(1).randbytes(4000), 422, 3),
        ("/predict/audio", voices.wav(np.zeros(RATE), RATE), 422, 2),
        ("/nowhere", None, 404, 3),
    ]


def load_test(service, data):
    choices = mixture(data)
    plan = random.Random(0).choices(choices, [share for *_, share in choices], k=REQUESTS)
    start, outcomes, memory = time.monotonic(), [], [megabytes(service)]

    def client(requests):
        with connect(service) as connection:
            in_time = (request for request in requests if time.monotonic() - start < MOST_SECONDS)
            return [(path, wanted, *send(connection, path, body)) for path, body, wanted, _ in in_time]

    with ThreadPoolExecutor(CLIENTS) as pool:
        for fifth in (plan[first : first + REQUESTS // 5] for first in range(0, REQUESTS, REQUESTS // 5)):
            for answers in pool.map(client, (fifth[number::CLIENTS] for number in range(CLIENTS))):
                outcomes += answers
            memory.append(megabytes(service))
    table = pd.DataFrame(outcomes, columns=["path", "wanted", "status", "ms"])
    wrong = int(((table["status"] != table["wanted"]) & (table["status"] != 429)).sum())
    print(f"Load: {len(table):,} requests from {CLIENTS} clients in {time.monotonic() - start:.1f} s")
    print(f"  statuses {dict(sorted(Counter(table['status']).items()))}; unexpected: {wrong}")
    for title, selected in (("/predict", table["path"] == "/predict"), ("429", table["status"] == 429)):
        if selected.any():
            print(f"  p95 of {title}: {table['ms'][selected].quantile(0.95):.0f} ms")
    print(f"  resident MB, with its readers, at the start and after each fifth: {memory}", flush=True)
    return wrong == 0 and len(table) == REQUESTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["rows", "audio", "load"], help="run one part")
    parser.add_argument("--rate", type=int, default=44_100, help="the audio models' sample rate")
    arguments = parser.parse_args()
    only, rate = arguments.only, arguments.rate
    with tempfile.TemporaryDirectory() as folder:

        def served(data, model, steps=("minmax",)):
            trained(data, model, steps, Path(folder, "model"))
            return serving(Path(folder, "model"))

        if only in (None, "rows"):
            oxford = pdbench.load("oxford")
            rows = [
                json.dumps({"features": dict(zip(oxford.features, row, strict=True))}).encode()
                for row in oxford.X
            ]
            for name, settings in {"random_forest": {"n_estimators": 500}, "lstm_gru": {"epochs": 1}}.items():
                with served(oxford, {name: settings}) as service:
                    latency(service, f"One row, {name}", "/predict", rows * 2)
        if only == "rows":
            return
        data = pdbench.load(**voices.write_cohort(Path(folder, "voices"), rate))
        vowels = [voices.wav(voices.vowel(5, RATE, 100 + 6 * seed, seed=seed), RATE) for seed in range(20)]
        if only != "load":
            with served(data, {"cnn_rnn": {"epochs": 1}}, ()) as service:
                latency(service, f"5 s of audio at {rate} Hz, cnn_rnn", "/predict/audio", vowels)
        with served(data, "random_forest") as service:
            stop_idle_workers()
            if only != "load":
                latency(service, f"5 s of audio at {rate} Hz, random_forest", "/predict/audio", vowels)
            if only != "audio" and not load_test(service, data):
                sys.exit("The load test had unexpected answers, or ran out of time.")


if __name__ == "__main__":
    main()
