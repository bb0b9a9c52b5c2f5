"""The part of a model card that says how the entry tested, and what that means for its predictions."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from pdbench.errors import counted
from pdbench.targets import Target

DesignName = Literal["folds", "loso", "external", "sites"]


class CardSection(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Estimate(CardSection):
    """A score by subject, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:z.2f} ({self.low:z.2f} to {self.high:z.2f})"


class Within(CardSection):
    """How well the entry ordered one person's own cases."""

    concordance: Estimate
    subjects: int
    """Those whose label changes."""
    beats_chance: bool
    tracks: bool
    """Whether it also beat every baseline that knows the time or the covariates."""

    def __str__(self) -> str:
        own = "one person's own cases better than chance"
        figure = f"concordance {self.concordance} in {counted(self.subjects, 'subject')}"
        if self.tracks:
            return f"It orders {own}: {figure}."
        claim = (
            f"It orders {own}, but is not shown to beat the time or the covariates alone"
            if self.beats_chance
            else f"It is not shown to order {own}"
        )
        return f"{claim}: {figure}. Do not read a change in its prediction as a change in the person."


class Validation(CardSection):
    """How the entry did on subjects that it was not fitted on."""

    design: DesignName
    description: str
    repeats: int
    scores: dict[str, Estimate]
    beats_chance: bool | None
    beats_constant: bool | None
    """For a score: whether its error is shown to be lower than a constant's."""
    beats_covariates: bool | None
    """Whether it is shown to do better than a model that hears no voice. None without covariates."""
    adjusted: Estimate | None = None
    """The concordance among people who are alike in their covariates. None if there is none."""
    adjusted_beats_chance: bool | None = None
    within: Within | None
    """None unless a person's label changes."""
    picked_among: int | None
    """How many entries it led, if it was the leader. Its scores then include the luck of being picked."""
    corrected_auc: float | None
    """The leader's AUC, or concordance, without that luck."""
    failed: dict[str, str]
    """The entries that could not be compared with it, and why."""

    def cautions(self, target: Target) -> list[str]:
        lines = []
        if self.beats_chance is False:
            how = " at ordering different people" if self.within else ""
            lines.append(f"In testing, this model could not be told from chance{how}.")
        else:
            if self.beats_covariates is False:
                lines.append(
                    "In testing, it was not shown to do better than the covariates alone, without the voice."
                )
            if self.adjusted_beats_chance is False:
                lines.append(
                    "Among people who are alike in their covariates, it could not be told from chance: "
                    f"{target.concordance_name} {self.adjusted}."
                )
        if self.beats_constant is False:
            lines.append("Its error is not shown to be lower than a constant's.")
        if self.within:
            lines.append(str(self.within))
        if self.picked_among:
            fair = self.corrected_auc
            correction = "" if fair is None else f": its {target.concordance_name} corrects to {fair:.2f}"
            lines.append(
                f"It was picked among {self.picked_among} settings, which flatters its scores{correction}."
            )
        return lines
