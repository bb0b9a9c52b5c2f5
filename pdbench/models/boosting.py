"""XGBoost's trees. The library is imported only when the model is used."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logit

from pdbench.methods.label_scale import LabelScale, scale_of
from pdbench.methods.registry import Space, register_model
from pdbench.methods.traits import Counterpart, Traits, declare_traits

SPACE: Space = {
    "max_depth": {"int": [1, 6]},
    "learning_rate": {"log": [0.01, 0.3]},
    "colsample_bytree": {"float": [0.1, 1]},
    "min_child_weight": {"log": [0.5, 10]},
}


def stored_boosted_trees(model: Any, scale: LabelScale | None = None) -> list[Any]:
    """The stored form of a fitted XGBoost model. `scale` is for a regressor that was given standardised labels."""
    from pdbench.parts import Trees

    learner, arrays = json.loads(model.get_booster().save_raw("json"))["learner"], []
    start = np.array(learner["learner_model_param"]["base_score"].strip("[]").split(","), float)
    boosted, outputs = learner["gradient_booster"]["model"], int(learner["learner_model_param"]["num_class"])
    for tree, output in zip(boosted["trees"], boosted["tree_info"], strict=True):
        # XGBoost goes left strictly below a split, and keeps a leaf's value in the split's place.
        splits = np.array(tree["split_conditions"], np.float32)
        links = (np.array(tree[name]) for name in ("left_children", "right_children", "split_indices"))
        value = np.outer(splits, np.arange(outputs) == output) if outputs else splits
        arrays.append((*links, np.nextafter(splits, np.float32(-np.inf)), value))
    if outputs:
        return [Trees.joined(arrays, np.broadcast_to(start, outputs))]
    scale = scale or scale_of(model)
    return [Trees.joined(arrays, start[0] if scale else logit(start[0]), scale)]


register_model("xgboost", about="Gradient-boosted trees, by XGBoost.", space=SPACE)("xgboost:XGBClassifier")
_TRAITS = Traits(libraries=("xgboost",), stored_model=stored_boosted_trees)
declare_traits("xgboost.sklearn:XGBRegressor", _TRAITS)
declare_traits(
    "xgboost.sklearn:XGBClassifier",
    replace(_TRAITS, counterpart=Counterpart("pdbench.methods.boosted_regressor:BoostedRegressor")),
)
