"""Small tables with each kind of label, and with visits."""

import numpy as np
import pandas as pd

FEATURES = [f"f{number}" for number in range(5)]
CLASSES = ["=HC", "PD <b>", "RBD, early"]
"""As a spreadsheet, a page and a CSV file would each misread them."""
LABELS = {
    "binary": lambda level: (level > 0).astype(int),
    "multiclass": lambda level: np.array(CLASSES)[np.digitize(level, [-0.5, 0.5])],
    "continuous": lambda level: (3000 + 800 * level).round(1),
}


def table(target, subjects=18, visits=1, signal=2.0, seed=0):
    """Two recordings of each visit. A level behind the label shifts the features, and changes between visits."""
    rng = np.random.default_rng(seed)
    level = rng.permutation(np.linspace(-1.5, 1.5, subjects * visits)).repeat(2)
    X = signal * level[:, None] + rng.normal(size=(len(level), len(FEATURES)))
    return pd.DataFrame(X, columns=FEATURES).assign(
        patient=[f"p{row // (2 * visits):02}" for row in range(len(level))],
        visit=[f"V{row // 2 % visits + 1}" for row in range(len(level))],
        rating=LABELS[target](level),
    )


def dataset(target, rows=None, **settings):
    """A recipe's `dataset` for such a table."""
    rows = table(target) if rows is None else rows
    return {
        "path": rows,
        "label": "rating",
        "subject": "patient",
        "target": target,
        "only": FEATURES,
        **settings,
    }
