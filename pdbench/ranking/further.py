"""The clauses of a verdict about two further questions: the size of the error, and change within a person."""

import pandas as pd

from pdbench.errors import counted
from pdbench.ranking.findings import Findings, count
from pdbench.ranking.wording import share, span
from pdbench.stats import TIME


def against_constant(findings: Findings) -> list[str]:
    """Whether any model's error is below a constant's. Nothing for classes."""
    voice = [row for row in findings.voice if pd.notna(row["p_constant"])]
    if not voice:
        return []
    better, lowest = count(voice, "beats_constant"), min(row["rmse"] for row in voice)
    figures = f"{'the lowest' if len(voice) > 1 else 'its'} RMSE is {lowest:.3g}"
    for constant in findings.with_role("chance")[:1]:
        figures += f", against {constant['rmse']:.3g} for the training mean"
    if not better:
        return [f"no model's error is shown to be lower than a constant's: {figures}"]
    if len(voice) == 1:
        return [f"its error is lower than a constant's: {figures}"]
    return [f"{share(better, len(voice), 'has', 'have')} a lower error than a constant: {figures}"]


def within_people(findings: Findings) -> list[str]:
    """Whether any model orders one person's own cases. Nothing if no person's label changes."""
    voice = [row for row in findings.candidates if pd.notna(row["within"])]
    if not voice:
        return []
    top = max(voice, key=lambda row: row["within"])
    rivals = [row for row in findings.with_role("covariates") if row["within"] > 0.5]
    rival = max(rivals, key=lambda row: (round(row["within"], 2), row["entry"] == TIME), default=None)
    alone = (
        f"time alone ({findings.setting.time})"
        if rival and rival["entry"] == TIME
        else "the covariates alone"
    )
    tracking, above_chance = count(voice, "tracks"), count(voice, "within_beats_chance")

    def who(number: int, singular: str, plural: str) -> str:
        return f"the model {singular}" if len(voice) == 1 else share(number, len(voice), singular, plural)

    own = "one person's own cases"
    if tracking:
        claim = f"{who(tracking, 'orders', 'order')} {own} better than chance" + (
            f" and than {alone}" if rival else ""
        )
    elif above_chance:
        claim = f"{who(above_chance, 'orders', 'order')} {own} better than chance, but none is shown to beat {alone}"
    else:
        claim = f"no model is shown to order {own} better than chance"
    figure = f"{'the highest' if len(voice) > 1 else 'its'} concordance there is {span(top, 'within')}"
    if rival:
        figure += f", against {rival['within']:.2f} for {alone}"
    return [
        f"within the {counted(int(top['within_subjects']), 'subject')} whose label changes, {claim}",
        figure,
    ]
