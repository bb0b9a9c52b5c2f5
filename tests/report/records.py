"""Records made by hand, with simulated predictions of a chosen strength."""

import numpy as np

from pdbench.stats.roles import role_of_name
from pdbench.store.records import (
    AuditClaim,
    AuditRecord,
    AuditScore,
    ComponentRecord,
    DataRecord,
    EntryRecord,
    FoldResult,
    PlanRecord,
    TableRecord,
)

MARKUP = "</script><img src=x onerror=alert(1)>[bold]$\\frac{$ & 5%_|*\x1b[2J"
LONG = "minmax+mrmr(k=0.25)+smote+lstm(layers=2)"


def cohort(name="cohort", patients=24, controls=16, each=3, width=12, **fields):
    subjects = np.repeat(np.arange(patients + controls), each)
    defaults = {
        "fingerprint": "0123456789abcdef" if name == "cohort" else name.encode().hex(),
        "features": [f"feature {index}" for index in range(width)],
        "rows": [2 * row + 1 for row in range(len(subjects))],
        "subjects": [f"{'s' if name == 'cohort' else name[:1]}{subject:03}" for subject in subjects],
        "labels": (subjects < patients).astype(int).tolist(),
    }
    return DataRecord(name=name, **defaults | fields)


def component(label):
    name, _, given = label.rstrip(")").partition("(")
    parameters = {
        key: float(value) for key, _, value in [given.partition("=")] if value.replace(".", "").isdigit()
    }
    return ComponentRecord(
        name=name, label=label, parameters=parameters, sampler=name in ("ros", "rus", "smote")
    )


def entry(data, name, signal=1.0, repeats=2, folds=5, recipe=None, epochs=30, **result):
    """A subject's score is noise, plus `signal` for a patient. `result` goes into each fold."""
    rng = np.random.default_rng(list(name.encode()))
    _, subject = np.unique(data.subjects, return_inverse=True)
    label, count = np.array(data.labels), subject.max() + 1
    *steps, model = map(component, name.split("+"))
    voice = rng.normal(size=count)[subject] + signal * (label - 0.5)
    kept = next((step.parameters["k"] for step in steps if step.name == "mrmr"), None)
    results = {}
    for repeat in range(repeats):
        probability = 1 / (1 + np.exp(-voice - rng.normal(scale=0.5, size=len(label))))
        if name == "majority":
            probability[:] = label.mean()
        fold_of = (subject + subject // folds * repeat) % folds
        for fold in range(folds):
            rows = np.flatnonzero(fold_of == fold)
            fields = {"fit_seconds": float(np.exp(rng.normal())), "score_seconds": 0.01}
            if kept:
                order = np.argsort(np.arange(len(data.features)) * rng.uniform(0.5, 1.5, len(data.features)))
                fields["selected"] = order[: round(kept * len(order))].tolist()
            if "lstm" in model.name:
                loss = 0.7 * np.exp(-np.arange(epochs + fold) / rng.uniform(8, 12))
                fields |= {"loss": loss.tolist(), "validation_loss": (loss / 2 + 0.4).tolist()}
                fields |= {"parameters": 1000 * len(name), "active_parameters": 500, "validation_subjects": 6}
            results[f"{repeat}-{fold}"] = FoldResult(
                repeat=repeat,
                fold=fold,
                rows=rows.tolist(),
                probability=probability[rows].tolist(),
                **fields | result,
            )
    return EntryRecord(
        name=name,
        role=role_of_name(name),
        key=rng.bytes(16).hex(),
        steps=steps,
        model=model,
        recipe_name="study",
        recipe={
            "dataset": data.name,
            "models": [model.name],
            "cv": {"folds": folds, "repeats": repeats},
            "seed": 0,
        }
        | (recipe or {}),
        versions={"pdbench": "1.0", "scikit-learn": "1.8.0"},
        started=1.0,
        folds=results,
    )


def table(data, entries, design="folds", description="5 subject folds, seed 0", plan_id="plan", folds=5):
    plan = PlanRecord(id=plan_id, design=design, description=description, folds=folds)
    return TableRecord(data=data, plan=plan, entries=entries)


def labelled(target, visits=1, subjects=30, **fields):
    """A cohort of any target, with two recordings for each of a subject's visits. Labels change between visits."""
    rng = np.random.default_rng(1)
    subject, visit = np.divmod(np.arange(subjects * visits), visits)
    if target == "continuous":
        label = (
            30 + 8 * rng.normal(size=subjects)[subject] + 2 * visit * rng.normal(1, size=len(visit))
        ).round(1)
    else:
        label = (subject + visit) % (3 if target == "multiclass" else 2)
    covariates = {"age": 45.0 + 7 * subject % 30, "sex": np.array(["F", "M"])[subject // 3 % 2]}
    defaults = {
        "target": target,
        "classes": ["HC", "PD", "RBD"] if target == "multiclass" else [],
        "quantity": "UPDRS" if target == "continuous" else "",
        "labels": label.repeat(2).tolist(),
        "covariates": {name: values.repeat(2).tolist() for name, values in covariates.items()},
    }
    if visits > 1:
        defaults["covariates"]["day"] = (30.0 * visit).repeat(2).tolist()
        defaults |= {"cases": [f"visit {number}" for number in visit.repeat(2)], "time": "day"}
    return cohort(target, subjects, 0, 2 * visits, **defaults | fields)


def predicting(data, name, signal=1.0, **settings):
    """An entry for a `labelled` cohort. Its predictions are noise, plus `signal` times the label's own pattern."""
    record = entry(data.model_copy(update={"labels": [0] * len(data.labels)}), name, **settings)
    rng, label = np.random.default_rng(list(name.encode())), np.array(data.labels)
    noise = (name != "majority") * rng.normal(size=(len(label), max(len(data.classes), 2)))
    if data.target == "continuous":
        values = label.mean() + (signal * (label - label.mean()) + label.std() * noise[:, 0]) / (1 + signal)
    else:
        odds = np.exp(noise + signal * np.eye(noise.shape[1])[label])
        values = odds / odds.sum(1, keepdims=True)
        values = values[:, 1] if data.target == "binary" else values
    for fold in record.folds.values():
        fold.probability = values[fold.rows].tolist()
    return record


def scored(data, **settings):
    """A table of a good entry, a useless one and the baselines."""
    signals = {"good": 2, "noise": 0, "covariates": 0, "majority": 0} | (
        {"time_alone": 0} if data.time else {}
    )
    return table(data, [predicting(data, *pair, **settings) for pair in signals.items()])


def audit(scores, claims=(), metric="accuracy", **fields):
    """`scores` maps an entry to its splits' figures, or an error, under each of `protocols`."""
    protocols = ("resampled_first", "rows", "shuffled_labels", "subjects")
    return AuditRecord(
        recipe="paper",
        dataset="cohort",
        fingerprint="0123456789abcdef",
        metric=metric,
        test_share=0.3,
        claims=[
            AuditClaim(entry=name, scores={metric: value}, protocol=protocol, source="Table 1")
            for name, value, protocol in claims
        ],
        scores=[
            AuditScore(entry=name, protocol=protocol, error=splits)
            if isinstance(splits, str)
            else AuditScore(
                entry=name,
                protocol=protocol,
                splits=[{metric: value, "balanced_accuracy": value} for value in splits],
            )
            for name, figures in scores.items()
            for protocol, splits in zip(protocols, figures, strict=True)
        ],
        **fields,
    )
