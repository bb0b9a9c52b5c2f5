"""Imputing and scaling, as scikit-learn does them."""

from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from pdbench.methods.registry import register_step

register_step(
    "impute",
    about="Fill missing values with the training fold's median. Added by itself when values are missing.",
    strategy="median",
    keep_empty_features=True,
)(SimpleImputer)
register_step("minmax", about="Scale each feature to the training fold's range, 0 to 1.")(MinMaxScaler)
register_step("standard", about="Scale each feature to mean 0 and variance 1.")(StandardScaler)
