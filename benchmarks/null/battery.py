"""What pdbench does with one case: refuse it, and where its advice leads; or score it."""

import ast
import re
from dataclasses import replace

import yaml
from sklearn.naive_bayes import GaussianNB

import pdbench
from pdbench import stats
from pdbench.data import load, load_test

CLAIMS = ("beats_chance", "tracks")
"""What a leaderboard can say of a voice entry: that it orders people, or follows one person's label."""
QUICK = [
    {"steps": ["standard"], "models": ["logistic", "knn", "decision_tree"]},
    {"steps": ["standard"], "models": ["knn", GaussianNB()], "summarize": True},
]
EVERY_KIND = [
    *QUICK,
    {"steps": ["standard", "ros"], "models": ["svm", {"random_forest": {"n_estimators": 30}}]},
    {"steps": ["standard"], "models": ["svm", {"random_forest": {"n_estimators": 30}}], "summarize": True},
    {
        "steps": ["standard", "smote", "mrmr"],
        "models": [{"knn": {"n_neighbors": {"int": [1, 9]}, "name": "tuned"}}],
    },
    {"steps": ["standard"], "models": [{"mlp": {"epochs": 20}}]},
    {"models": ["auto"]},
]


ANY_TARGET = [
    {"steps": ["standard"], "models": ["knn", "decision_tree", {"random_forest": {"n_estimators": 30}}]},
    {"steps": ["standard"], "models": ["knn", "svm", "decision_tree"], "summarize": True},
]
"""In place of either list for a score, which cannot be oversampled."""


def loaded(case):
    table, test = case.files
    data = load(table, label="label", **case.settings)
    return data, None if test is None else load_test(test, data, label="label", **case.settings)


def refusal(case):
    """The message with which pdbench refuses the case, or None."""
    try:
        loaded(case)
    except pdbench.InputError as error:
        return str(error)
    return None


def followed(case, message):
    """The case after each piece of advice in the message that changes a setting or deletes rows."""
    changes = [yaml.safe_load(setting) for setting in re.findall(r"`(subject: [^`]+)`", message)]
    if "`case`" in message:
        changes = [change | {"case": "none"} for change in changes]
    changes += [yaml.safe_load(setting) for setting in re.findall(r"`(case: [^`]+)`", message)]
    if "set `time` to it" in message:
        changes.append({"time": re.findall(r"Column '(\w+)'", message)[0]})
    if "`drop`" in message:
        changes.append({"drop": list(map(ast.literal_eval, re.findall(r"'\w+'", message)))})
    if "not identify people, add it to `keep`" in message:
        changes.append({"keep": re.findall(r"column '(\w+)'", message)})
    cases = [replace(case, settings=case.settings | change) for change in changes]
    if "delete the rows with blanks" in message:
        cases.append(replace(case, table=case.table.dropna()))
    if first := re.search(r"after the first (\d+) differ", message):
        cases.append(replace(case, table=case.table[case.table["take"] < int(first[1])]))
    return cases


def advice_leaks(case, depth=3):
    """Whether some chain of advice from a refused case ends in a dataset that has one person under two subjects."""
    if message := refusal(case):
        return depth > 0 and any(advice_leaks(after, depth - 1) for after in followed(case, message))
    data, _ = loaded(case)
    return len(set(zip(case.table["person"], data.subjects, strict=True))) > case.table["person"].nunique()


def findings(case, pipelines, repeats):
    """Whether the leaderboard makes a claim for any entry, and for each entry, whether it would alone."""
    data, test = loaded(case)
    pipelines = ANY_TARGET if data.y.dtype.kind == "f" else pipelines
    recipe = {"dataset": data, "pipelines": pipelines, "tune": {"trials": 3, "defaults": False}}
    if data.task_names:
        recipe["tasks"] = {"one_of": [*data.task_names, "all"]}
    folds = min(5, data.most_folds)
    recipe |= {"test": test} if test else {"cv": {"folds": folds, "repeats": repeats}}
    board = pdbench.run(recipe, jobs=1, verbose=False)
    if board.failed:
        raise RuntimeError(board.failed)
    (ranking,) = board.rankings
    alone = {
        name: stats.compare(ranking.cohort, {name: ranking.predictions[name]}, ranking.design).table.iloc[0]
        for name in ranking.voice
    }
    claims = [claim for claim in CLAIMS if claim in ranking.scores]
    any_entry = bool(ranking.scores.loc[ranking.voice, claims].eq(True).any(axis=None))
    return any_entry, {name: bool(row["beats_chance"]) for name, row in alone.items()}
