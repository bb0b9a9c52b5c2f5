"""XGBoost's classifier. The library is imported only when the model is used."""

import json
from typing import Any

import numpy as np
from scipy.special import logit

from pdbench.methods.registry import Space, register_model
from pdbench.methods.traits import Traits, declare_traits

SPACE: Space = {
    "max_depth": {"int": [1, 6]},
    "learning_rate": {"log": [0.01, 0.3]},
    "colsample_bytree": {"float": [0.1, 1]},
    "min_child_weight": {"log": [0.5, 10]},
}


def stored_boosted_trees(model: Any) -> list[Any]:
    """The stored form of a fitted XGBoost classifier."""
    from pdbench.parts import Trees

    learner, arrays = json.loads(model.get_booster().save_raw("json"))["learner"], []
    for tree in learner["gradient_booster"]["model"]["trees"]:
        # XGBoost goes left strictly below a split, and keeps a leaf's value in the split's place.
        splits = np.array(tree["split_conditions"], np.float32)
        links = (np.array(tree[name]) for name in ("left_children", "right_children", "split_indices"))
        arrays.append((*links, np.nextafter(splits, np.float32(-np.inf)), splits))
    base_score = float(learner["learner_model_param"]["base_score"].strip("[]"))
    return [Trees.joined(arrays, logit(base_score))]


register_model("xgboost", about="Gradient-boosted trees, by XGBoost.", space=SPACE)("xgboost:XGBClassifier")
declare_traits(
    "xgboost.sklearn:XGBClassifier",
    Traits(targets=("binary",), libraries=("xgboost",), stored_model=stored_boosted_trees),
)
