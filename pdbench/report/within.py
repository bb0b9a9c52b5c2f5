"""The second question of a table whose labels change within a person: is one person's own order right?"""

import pandas as pd

from pdbench.errors import counted
from pdbench.output.sheet import Column, Sheet
from pdbench.ranking.table import Ranking
from pdbench.report.columns import answers, interval_column, score_column
from pdbench.stats import TIME


def changing_subjects(ranking: Ranking) -> int:
    """How many subjects have cases with different labels. 0 if no entry is ranked."""
    return int(max(ranking.scores["within_subjects"].dropna(), default=0))


def within_scores(ranking: Ranking) -> pd.DataFrame:
    """The ranked entries, by how well they order one person's own cases."""
    columns = ["entry", "role", *ranking.scores.filter(regex="within|tracks")]
    return (
        ranking.scores[columns].dropna(subset="within").sort_values("within", ascending=False, kind="stable")
    )


def within_sheets(ranking: Ranking) -> list[Sheet]:
    """One sheet, or none if no subject's label changes."""
    if not (subjects := changing_subjects(ranking)):
        return []
    table = within_scores(ranking)
    columns = [
        Column("Entry", list(table["entry"]), numeric=False),
        score_column(table, "within"),
        interval_column(table, "within"),
        Column("Above chance", answers(table["within_beats_chance"]), numeric=False, short="Above\nchance"),
        Column("Tracks", answers(table["tracks"]), numeric=False),
    ]
    rivals = ranking.with_role("covariates")
    legend = [
        "Concordance within: the share of a subject's pairs of cases that are in the right order, averaged over "
        "subjects. Chance is 0.5.",
        f"Tracks: it is better at this than chance{' and than the baselines' if rivals else ''}.",
    ]
    if TIME in rivals:
        legend.append(f"{TIME} hears no voice, and knows only {ranking.member(TIME).data.time}.")
    subtitle = f"{counted(subjects, 'subject')} whose label changes"
    return [Sheet("One person's own cases", subtitle, columns, legend)]
