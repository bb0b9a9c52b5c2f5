"""Models that scikit-learn and XGBoost provide as they are."""

from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from pdbench.methods.papers import ALMASOUD
from pdbench.methods.registry import Space, register_model

BOOSTING: Space = {
    "max_depth": {"int": [1, 6]},
    "learning_rate": {"log": [0.01, 0.3]},
    "colsample_bytree": {"float": [0.1, 1]},
    "min_child_weight": {"log": [0.5, 10]},
}

register_model("majority", about="Ignore the voice, and give the training rows' share of patients.")(
    DummyClassifier
)
register_model(
    "logistic",
    about="Logistic regression with an L2 penalty.",
    space={"C": {"log": [0.001, 100]}},
    max_iter=1000,
)(LogisticRegression)
register_model(
    "knn",
    about="The vote of the k nearest training rows.",
    paper=ALMASOUD,
    space={"n_neighbors": {"int": [1, 25]}, "weights": {"choice": ["uniform", "distance"]}},
)(KNeighborsClassifier)
register_model(
    "decision_tree",
    about="One classification tree.",
    space={"max_depth": {"int": [1, 8]}, "min_samples_leaf": {"int": [1, 20]}},
)(DecisionTreeClassifier)
register_model("xgboost", about="Gradient-boosted trees, by XGBoost.", space=BOOSTING)(
    "xgboost:XGBClassifier"
)
