"""scikit-learn's `permutation_importance` on each of a table's test folds, with the folds spread over all cores.

python benchmarks/explain_peer.py TABLE.csv random_forest|logistic
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MODELS = {
    "random_forest": RandomForestClassifier(random_state=0),
    "logistic": LogisticRegression(max_iter=1000),
}


def importances(model, X, y, test):
    fitted = make_pipeline(StandardScaler(), model).fit(X[~test], y[~test])
    return permutation_importance(
        fitted, X[test], y[test], scoring="roc_auc", random_state=0
    ).importances_mean


if __name__ == "__main__":
    table = pd.read_csv(sys.argv[1])
    X, y = table.filter(regex=r"^x\d").to_numpy(), table["label"].to_numpy()
    tests = [
        (fold == number).to_numpy() for _, fold in table.filter(like="fold_").items() for number in set(fold)
    ]
    print(
        np.mean(Parallel(-1)(delayed(importances)(MODELS[sys.argv[2]], X, y, test) for test in tests), axis=0)
    )
