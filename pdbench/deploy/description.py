"""What `pdbench show` says about a bundle."""

import os

import pandas as pd

from pdbench.data import Description
from pdbench.deploy.model import load_model
from pdbench.output.sheet import metric_name


def describe_model(path: str | os.PathLike[str]) -> Description:
    """The card: its summary, the method, every tested figure, and the columns that the model needs."""
    card = load_model(path).card
    facts = {
        "": card.summary(),
        "target": card.target.name,
        "predicts": ", ".join(card.target.output_columns),
    }
    facts |= {f"chosen {name}": str(value) for name, value in card.chosen.items()}
    facts["versions"] = ", ".join(f"{name} {version}" for name, version in card.versions.items())
    scores = [{"metric": metric_name(name), **dict(score)} for name, score in card.validation.scores.items()]
    features = [
        {"feature": feature.name, "low": feature.low, "high": feature.high} for feature in card.features
    ]
    tables = {
        "Tested by subject, with 95% intervals": pd.DataFrame(scores),
        "Features, with their range in training": pd.DataFrame(features),
    }
    return Description(f"model {path}", facts, tables, [])
