"""What was done about covariates, sites and features that moved."""

from collections.abc import Iterable

from pdbench.errors import counted, joined, listed
from pdbench.ranking.table import Ranking


def adjustment(ranking: Ranking) -> Iterable[str]:
    measure, found = ranking.target.concordance_name, ranking.comparison.adjustment
    if found is None:
        return
    covariates = listed(found.covariates, most=12)
    if not found.answers:
        yield f"No {measure} was adjusted for {covariates}, as too few people were comparable in those."
    else:
        yield (
            f"Each {measure} was also computed among people who were alike in {covariates}, and tested against chance "
            f"in the same way. For that, {ranking.target.adjustment_method}. That model had splines of the numeric "
            "covariates, indicators of missing values and penalised products of two covariates. It left an effective "
            f"number of {found.subjects:,.0f} subjects."
        )
    if combined := [name for name in ranking.with_role("combined") if ranking.scores["added"].notna()[name]]:
        yield (
            f"To measure what the voice adds, {joined(combined)} had the covariates as well as the voice, and "
            f"{'were' if len(combined) > 1 else 'was'} compared with the covariates alone, paired by subject."
        )


def sites(ranking: Ranking) -> Iterable[str]:
    if ranking.sites is not None and (count := len(set(ranking.sites))) > 1:
        yield (
            f"Scores were also computed within each of {counted(count, 'site')}, and their spread was estimated by the "
            "method of moments (DerSimonian and Laird 1986). The intervals count subjects, and do not cover new sites."
        )


def shift(ranking: Ranking) -> Iterable[str]:
    if names := [moved.feature for moved in ranking.shifts]:
        yield f"Between the training and the test cohort, these features differed strongly: {listed(names, most=12)}."
