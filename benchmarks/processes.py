"""Timing a whole process, cold, with the memory of everything it starts."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import pdbench
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.recipe.study import study

PDBENCH = Path(sys.executable).with_name("pdbench")
CZECH_GROUPS = {
    "subject": "Participant code",
    "label": {"column": "Participant code", "pattern": "^[A-Z]+"},
    "target": "multiclass",
    "only": ["Speech examination*"],
}


@dataclass
class Timed:
    seconds: float
    gigabytes: float
    """The peak of the summed resident sizes, which counts a shared library once per process."""
    output: str


def peak_memory(process):
    peak = 0
    while process.returncode is None:
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            peak = max(peak, sum(one.memory_info().rss for one in [root, *root.children(recursive=True)]))
        time.sleep(0.25)
    return peak


def timed(*command, **environment):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | environment
        )
        with ThreadPoolExecutor(1) as watcher:
            peak = watcher.submit(peak_memory, process)
            process.wait()
            seconds = time.perf_counter() - start
        output.seek(0), errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()[-3000:]}")
        return Timed(seconds, peak.result() / 1e9, output.read())


def python(code):
    """The time of some code that uses pdbench, in a process of its own."""
    return timed(sys.executable, "-P", "-c", f"import pdbench, sys; {code}")


def say_ratios(name, theirs, **ours):
    shown = (f"{way} {seconds:.2f} s, {theirs / seconds:.1f}x" for way, seconds in ours.items())
    print(f"{name}: peer {theirs:.2f} s; {'; '.join(shown)}", flush=True)


def race(name, recipe, peer, *arguments):
    """Time `run` both ways, and `peer TABLE.csv arguments`. Returns the command line's run and the peer's."""
    with tempfile.TemporaryDirectory() as scratch:
        path, table = Path(scratch, "recipe.yaml"), Path(scratch, "table.csv")
        path.write_text(json.dumps(recipe))
        write_table(path, table)
        run = [PDBENCH, "run", path, "--results", Path(scratch, "runs"), "--format", "json"]
        cli, again, called = timed(*run), timed(*run), python(f"pdbench.run({str(path)!r}).table")
        theirs = timed(*peer, table, *arguments)
    say_ratios(name, theirs.seconds, CLI=cli.seconds, Python=called.seconds)
    print(
        f"  {cli.gigabytes:.2f} GB against {theirs.gigabytes:.2f}; run again, {again.seconds:.2f} s",
        flush=True,
    )
    return cli, theirs


def write_table(recipe, path):
    """The recipe's data and folds as one CSV, for a peer: subject, label, fold_0, fold_1 ..., the features.

    Returns the dataset.
    """
    ready = study(recipe)
    data, folds = ready.data, FoldPlan.of(ready).folds()
    table = pd.DataFrame({"subject": data.subjects, "label": data.y})
    for fold in folds:
        table.loc[fold.test, f"fold_{fold.repeat}"] = fold.number
    features = pd.DataFrame(data.X).add_prefix("x")
    pd.concat([table, features], axis=1).to_csv(path, index=False)
    return data


def write_cohort(path, subjects, recordings=20, features=22):
    """A simulated cohort as a user's CSV. Returns the `dataset` of a recipe for it."""
    rng = np.random.default_rng(subjects)
    label, index = rng.random(subjects) < 0.7, np.repeat(np.arange(subjects), recordings)
    voices = rng.normal(size=(subjects, features)) + 0.3 * label[:, None]
    table = pd.DataFrame(voices[index] + rng.normal(size=(len(index), features))).round(6).add_prefix("x")
    table.assign(subject=[f"S{number}" for number in index], label=label[index]).to_csv(path, index=False)
    return {"path": str(path), "label": "label", "subject": "subject"}


def datasets(names):
    """Each name with a recipe's `dataset`. By default: oxford, sakar2018, and a cohort of 100,000 recordings."""
    for name in names or ("oxford", "sakar2018", "cohort"):
        if name == "cohort":
            with tempfile.TemporaryDirectory() as scratch:
                yield name, write_cohort(Path(scratch, "cohort.csv"), 5000)
        elif name == "hlavnicka2017":
            path = Path(os.environ.get("PDBENCH_DATA", ""), name, "BiomarkersPD.xls").resolve()
            if path.is_file():
                yield name, {"path": str(path), **CZECH_GROUPS}
            else:
                print(
                    f"{name} is skipped: pdbench cannot download it. Put {name}/{path.name} under PDBENCH_DATA."
                )
        elif available(name):
            yield name, name


def available(dataset):
    """Whether a public dataset can be had here; if not, says why it is skipped."""
    try:
        pdbench.load(dataset)
    except pdbench.InputError as error:
        print(f"{dataset} is skipped: {error}")
        return False
    return True


def own_environment(folder):
    """The Python of FOLDER/.venv, with FOLDER/requirements.txt installed: peers need other library versions."""
    python = folder / ".venv/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / ".venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "-r", folder / "requirements.txt"], check=True)
    return python
