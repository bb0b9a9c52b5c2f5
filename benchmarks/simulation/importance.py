"""How often `explain` finds planted features, blames others, and holds the true importance in its interval.

python -m benchmarks.simulation.importance [COHORTS]

The true importance is that of the fitted models on new subjects. Marks are counted before the rule that the
model must beat chance, which can only remove some.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from pdbench import Dataset
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.evaluation.importance import SHUFFLES
from pdbench.evaluation.shuffling import ShuffleTask
from pdbench.fitting.fit import fit
from pdbench.fitting.training_fold import TrainingFold
from pdbench.recipe.study import study
from pdbench.stats.importance import fall_tests, falls

FEATURES, NEW_SUBJECTS = 10, 400
STRONG, WEAK, FINGERPRINT = 0, 1, 2
MODELS = {"logistic": "logistic", "forest": {"random_forest": {"n_estimators": 30}}}
CASES = (
    ("logistic", 32, 0.75, "5 × 5"),
    ("logistic", 80, 0.5, "5 × 5"),
    ("forest", 32, 0.75, "5 × 1"),
    ("forest", 80, 0.5, "5 × 1"),
    ("forest", 250, 0.75, "5 × 1"),
    ("logistic", 80, 0.5, "external"),
)
MOST_FALSE_MARKS, LEAST_COVERAGE = 0.07, 0.9


def draw(rng, subjects, patients, signal, prefix="s"):
    """One to six recordings of each subject, with heavy tails. The fingerprint is nearly the same in all six."""
    label = (np.arange(subjects) < patients * subjects).astype(int)
    voice = rng.normal(size=(subjects, FEATURES))
    voice[:, [STRONG, WEAK]] += signal * np.outer(label, [2, -1])
    subject = np.repeat(np.arange(subjects), rng.integers(1, 7, subjects))
    spread = np.where(np.arange(FEATURES) == FINGERPRINT, 0.01, 0.5)
    X = voice[subject] + spread * rng.standard_t(4, (len(subject), FEATURES))
    ids = np.array([f"{prefix}{number:04}" for number in subject], dtype=object)
    return Dataset(prefix, X, label[subject], ids, tuple(f"f{number}" for number in range(FEATURES)))


def one_cohort(case, signal, seed):
    model, subjects, patients, folds = case
    rng = np.random.default_rng([seed, subjects, signal])
    recipe = {"dataset": draw(rng, subjects, patients, signal), "models": [MODELS[model]], "seed": seed}
    if folds == "external":
        recipe["test"] = draw(rng, subjects, patients, signal, "t")
    else:
        recipe["cv"] = {"repeats": int(folds[-1])}
    ready = study(recipe)
    plan, entry = FoldPlan.of(ready), ready.entries[0]
    columns, shuffles = [[column] for column in range(FEATURES)], SHUFFLES // len(plan.assignments)
    task = ShuffleTask(entry, (), 0, columns=columns, shuffles=shuffles, subject_ids=plan.cohort.ids)
    outcomes, truths = [], []
    for fold in plan.folds():
        training, test = fold.arrange(ready.data)
        (pipeline,) = fit(entry, [TrainingFold(training, fold.seed)])
        outcomes.append(task.outcome(pipeline, test, fold))
        if signal and fold.repeat == 0:
            new = draw(rng, NEW_SUBJECTS * 5 // plan.folds_per_repeat, 0.5, signal)
            lost = replace(task, shuffles=1, subject_ids=new.subject_ids).outcome(pipeline, new, fold).lost
            truths.append(lost.sum(-1) / (len(new.subject_ids) ** 2 / 2))
    figures = falls(plan.cohort, plan.design, outcomes)
    tests = fall_tests(figures["importance"], figures["standard_error"], plan.cohort)
    marked = tests["p"] <= 0.05
    if not signal:
        return {"any mark on noise": marked.any()}
    # A feature that is independent of all else has a true importance of exactly 0.
    truth = np.where(np.arange(FEATURES) < FINGERPRINT, np.mean(truths, axis=0), 0)
    held = (tests["low"] <= truth) & (truth <= tests["high"])
    return {
        "strong found": marked[STRONG],
        "weak found": marked[WEAK],
        "fingerprint marked": marked[FINGERPRINT],
        "any wrong mark": marked[FINGERPRINT:].any(),
        "held, strong": held[STRONG],
        "held, weak": held[WEAK],
        "held, others": held[FINGERPRINT:].mean(),
    }


def rates(case, cohorts, jobs=-1):
    runs = (delayed(one_cohort)(case, signal, seed) for signal in (0, 1) for seed in range(cohorts))
    return pd.DataFrame(Parallel(jobs)(runs)).astype(float).mean()


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    table = pd.DataFrame({f"{case[0]}, {case[1]}, {case[3]}": rates(case, count) for case in CASES}).T
    print(table.to_string(float_format="{:.1%}".format))
    false_marks = table[["any mark on noise", "any wrong mark"]].max(axis=None)
    met = false_marks <= MOST_FALSE_MARKS and table.filter(like="held").min(axis=None) >= LEAST_COVERAGE
    sys.exit(0 if met else "Too many false marks, or an interval that holds the truth too rarely.")
