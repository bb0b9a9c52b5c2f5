"""Imputing and scaling, as scikit-learn does them."""

from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from pdbench.methods.registry import register_step
from pdbench.methods.traits import Traits, declare_traits


def _stored_imputer(imputer: SimpleImputer) -> list[Any]:
    from pdbench.parts import Fill, Select

    flagged = imputer.indicator_.features_ if imputer.add_indicator else np.zeros(0, int)
    values = imputer.statistics_.astype(float)
    fill = Fill(values=values, flagged=flagged)
    if not np.isnan(values).any():
        return [fill]
    # The imputer drops a column that had no value in training.
    kept = np.flatnonzero(np.append(~np.isnan(values), np.ones(len(flagged), bool)))
    return [fill, Select(columns=kept)]


def _imputer_traits(imputer: SimpleImputer) -> Traits:
    return Traits(features_out=None if imputer.add_indicator else "same", stored_step=_stored_imputer)


register_step(
    "impute",
    about="Fill missing values with the training fold's median. Added by itself when values are missing.",
    strategy="median",
    keep_empty_features=True,
)(SimpleImputer)
declare_traits(SimpleImputer, _imputer_traits)


def _stored_minmax(scaler: MinMaxScaler) -> list[Any]:
    from pdbench.parts import Rescale

    clip = scaler.feature_range if scaler.clip else None
    return [Rescale(factor=scaler.scale_, offset=scaler.min_, clip=clip)]


register_step("minmax", about="Scale each feature to the training fold's range, 0 to 1.")(MinMaxScaler)
declare_traits(MinMaxScaler, Traits(features_out="same", stored_step=_stored_minmax))


def _stored_standard(scaler: StandardScaler) -> list[Any]:
    from pdbench.parts import Standardize

    centre = scaler.mean_ if scaler.with_mean else np.zeros(scaler.n_features_in_)
    spread = scaler.scale_ if scaler.with_std else np.ones(scaler.n_features_in_)
    return [Standardize(centre=centre, spread=spread)]


register_step("standard", about="Scale each feature to mean 0 and variance 1.")(StandardScaler)
declare_traits(StandardScaler, Traits(features_out="same", stored_step=_stored_standard))
