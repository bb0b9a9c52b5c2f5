"""The entries that every table has, to show what no voice at all achieves."""

from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import OneHotEncoder

from pdbench.data import Dataset
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.stats import COVARIATES, MAJORITY, TIME


def with_baselines(entries: list[Entry], data: Dataset) -> list[Entry]:
    """The entries, then the baselines: a constant, the covariates alone, and with cases, the time alone."""
    result = [entry for entry in entries if entry.role != "chance"]
    result.append(
        Entry(MAJORITY, (), Component.named("model", data.target.chance_model, data.target), role="chance")
    )
    if data.covariates.shape[1]:
        text = [place for place, dtype in enumerate(data.covariates.dtypes) if dtype.kind != "f"]
        categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False, max_categories=32)
        encoder = ColumnTransformer([("text", categories, text)], remainder="passthrough")
        scaling = (Component.named("step", name) for name in ("impute", "standard"))
        steps = (Component("one_hot", "one_hot", encoder), *scaling)
        model = Component.named("model", data.target.linear_model)
        result.append(Entry(COVARIATES, steps, model, inputs="covariates", role="covariates"))
    if data.time and data.cohort.has_cases:
        steps, model = (
            (Component.named("step", "standard"),),
            Component.named("model", data.target.linear_model),
        )
        result.append(Entry(TIME, steps, model, inputs="time", role="covariates"))
    return result
