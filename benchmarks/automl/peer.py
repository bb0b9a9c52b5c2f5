"""Cross-validate AutoGluon or FLAML with inner splits by subject. It runs in the peers' own environment.

python peer.py TOOL TABLE.csv TARGET BUDGET   prints each row's prediction. BUDGET is a factor on the time.
"""

import json
import sys
import tempfile

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold


def inner_folds(target):
    return GroupKFold(5) if target == "continuous" else StratifiedGroupKFold(5)


def prediction(model, test, target):
    if target == "continuous":
        return np.asarray(model.predict(test))
    probability = np.asarray(model.predict_proba(test))
    return probability[:, 1] if target == "binary" else probability


def autogluon(X, y, subjects, test, target, budget):
    from autogluon.tabular import TabularPredictor

    rest, held_out = next(inner_folds(target).split(X, y, subjects))
    table = X.assign(label=y)
    problem = "regression" if target == "continuous" else target
    metric = {"binary": "roc_auc", "multiclass": "roc_auc_ovo_macro", "continuous": "rmse"}[target]
    with tempfile.TemporaryDirectory() as folder:
        predictor = TabularPredictor("label", problem, eval_metric=metric, path=folder, verbosity=0).fit(
            table.iloc[rest],
            tuning_data=table.iloc[held_out],
            presets="medium_quality",
            time_limit=20 * budget,
            excluded_model_types=["NN_TORCH", "FASTAI"],
        )
        return prediction(predictor, test, target)


def flaml(X, y, subjects, test, target, budget):
    from flaml import AutoML

    search = AutoML()
    search.fit(
        X,
        y,
        task="regression" if target == "continuous" else "classification",
        metric={"binary": "roc_auc", "multiclass": "roc_auc_ovo", "continuous": "rmse"}[target],
        time_budget=15 * budget,
        eval_method="cv",
        split_type=inner_folds(target),
        groups=pd.factorize(subjects)[0],
        seed=0,
        verbose=0,
    )
    return prediction(search, test, target)


def main(tool, path, target, budget):
    table = pd.read_csv(path)
    X, fit = table.filter(regex="^x"), {"autogluon": autogluon, "flaml": flaml}[tool]
    predicted = np.empty((len(table), table["label"].nunique()) if target == "multiclass" else len(table))
    for fold in sorted(set(table["fold_0"])):
        test = (table["fold_0"] == fold).to_numpy()
        training = (part[~test].reset_index(drop=True) for part in (X, table["label"], table["subject"]))
        predicted[test] = fit(*training, X[test], target, float(budget))
    print(json.dumps(predicted.tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
