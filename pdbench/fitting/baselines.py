"""The entries that every table has, to show what no voice at all achieves."""

from pdbench.data import Dataset
from pdbench.fitting.channel import channel_baselines
from pdbench.fitting.component import Component
from pdbench.fitting.entry import Entry
from pdbench.stats import COVARIATES, MAJORITY, TIME
from pdbench.steps.covariates import AppendCovariates


def covariates_step() -> Component:
    """The same terms serve the baseline and a combined entry, so that only the voice sets the two apart."""
    return Component(COVARIATES, COVARIATES, AppendCovariates())


def with_baselines(entries: list[Entry], trained_on: Dataset, test: Dataset | None = None) -> list[Entry]:
    """The entries, then the baselines: a constant, the covariates alone, the time alone and the channel."""
    data = test or trained_on
    result = [entry for entry in entries if entry.role != "chance"]
    result.append(
        Entry(MAJORITY, (), Component.named("model", data.target.chance_model, data.target), role="chance")
    )
    if data.covariates.shape[1]:
        model = Component.named("model", data.target.linear_model)
        result.append(Entry(COVARIATES, (covariates_step(),), model, inputs="covariates", role="covariates"))
    if data.time and data.cohort.has_cases:
        steps, model = (
            (Component.named("step", "standard"),),
            Component.named("model", data.target.linear_model),
        )
        result.append(Entry(TIME, steps, model, inputs="time", role="covariates"))
    if data.channel is not None and trained_on.channel is not None:
        result += channel_baselines(entries, trained_on)
    return result
