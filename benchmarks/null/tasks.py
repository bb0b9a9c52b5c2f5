"""Studies in which each take is a task with a sound of its own, and not everyone did every task."""

import numpy as np

from benchmarks.null.cohorts import Case, study

SETTINGS = {"subject": "id", "task": "exercise"}


def _lacking(controls, patients, signal=0.0):
    """Three tasks. For each, the chance that a control and that a patient did not do it."""

    def way(rng):
        table = study(rng, (3, 3), signal, tasks=1)
        chance = np.array([controls, patients])[table["label"], table["take"]]
        table = table[rng.random(len(table)) >= chance]
        return Case(table.assign(exercise=np.take(["vowel", "reading", "ddk"], table["take"])), SETTINGS)

    return way


NULL = {
    "a task that 60% of patients lack": _lacking((0, 0, 0), (0, 0.6, 0)),
    "tasks lacking in 10% against 25%": _lacking((0, 0.1, 0.1), (0, 0.25, 0.25)),
    "each class lacks another task": _lacking((0.5, 0, 0.2), (0, 0.5, 0.2)),
}
SOUND = {"tasks lacking at random": _lacking((0.1, 0.2, 0.2), (0.1, 0.2, 0.2), signal=0.5)}
