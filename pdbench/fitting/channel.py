"""The baseline that hears a recording's channel and not its speaker."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer

from pdbench.audio.extractors.channel import OF_PAUSES
from pdbench.data import Dataset
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.stats.roles import CHANNEL, CHANNEL_UNDER_VOICE

WITH_PAUSES = 0.9


def channel_baseline(data: Dataset) -> Entry:
    """From the pauses alone, if nearly all recordings have some. Otherwise also from what lies under the voice."""
    assert data.channel is not None
    has_pauses = np.mean(~np.isnan(data.channel[:, 0])) >= WITH_PAUSES
    columns = list(range(len(OF_PAUSES) if has_pauses else data.channel.shape[1]))
    # That a recording has no pause is itself a fact about how it was made.
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    chosen = Component("impute", "impute", ColumnTransformer([("channel", imputer, columns)]))
    steps, model = (
        (chosen, Component.named("step", "standard")),
        Component.named("model", data.target.linear_model),
    )
    return Entry(
        CHANNEL if has_pauses else CHANNEL_UNDER_VOICE, steps, model, inputs="channel", role="covariates"
    )
