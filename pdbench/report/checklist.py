"""A checklist with the item numbers of TRIPOD+AI (Collins et al. 2024), in our own words."""

from collections.abc import Iterable

import pandas as pd

from pdbench.errors import counted, joined, listed
from pdbench.output.sheet import Sheet, frame_columns
from pdbench.ranking.table import Ranking
from pdbench.report.methods_paragraph import Topic, methods
from pdbench.report.sentences import analysis, confounding, design, fitting
from pdbench.report.sentences.wording import fitted
from pdbench.report.standings import cohort_line, imputation, unit
from pdbench.report.within import changing_subjects
from pdbench.stats.confounds import sex_or_age


def _source(ranking: Ranking) -> Iterable[str]:
    yield from design.describe_data(ranking)
    yield from (f"Source: {data.card['citation']}" for data in ranking.datasets if data.card.get("citation"))


def _subset(ranking: Ranking) -> Iterable[str]:
    return {f"Only rows with {data.subset} were used.": None for data in ranking.datasets if data.subset}


def _reading(ranking: Ranking) -> Iterable[str]:
    return dict.fromkeys(note for data in ranking.datasets for note in data.notes)


def _outcome(ranking: Ranking) -> Iterable[str]:
    yield f"Each {unit(ranking)} had one label: {ranking.target.outcome()}."
    if changing := changing_subjects(ranking):
        yield f"The label changed within {counted(changing, 'subject')}."


def _predictors(ranking: Ranking) -> Iterable[str]:
    used = (feature for entry in fitted(ranking) for feature in ranking.features(entry.name))
    if features := dict.fromkeys(used):
        yield f"The pipelines that pdbench fitted drew on {listed(features, most=30)}."


def _missing(ranking: Ranking) -> Iterable[str]:
    missing = sum(data.missing for data in ranking.datasets)
    yield (
        f"{missing:,} feature values were missing, and were {imputation(ranking)}."
        if missing
        else "No feature value was missing in the rows that were scored."
    )


def _subgroups(ranking: Ranking) -> Iterable[str]:
    if names := [str(name) for name in ranking.cohort.covariates if sex_or_age(name)]:
        yield f"Scores were also computed within groups of {joined(names)}. pdbench did nothing to make them equal."


def _counts(ranking: Ranking) -> Iterable[str]:
    yield f"Scored: {cohort_line(ranking)}. folds.csv gives each subject's fold."


def _characteristics(ranking: Ranking) -> Iterable[str]:
    if names := list(ranking.cohort.covariates):
        yield f"covariates.csv sets {listed(names)} beside the label."


def _performance(ranking: Ranking) -> Iterable[str]:
    yield "leaderboard.csv and metrics.csv give every score with its 95% interval, and figures/ has the plots."


def _by_site(ranking: Ranking) -> Iterable[str]:
    if any(confounding.sites(ranking)):
        yield "sites.csv gives every entry's scores within each site."


def _specification(ranking: Ranking) -> Iterable[str]:
    if len(ranking.imported) < len(ranking.voice):
        yield "parameters.json gives every parameter of what pdbench fitted. This export holds no fitted model."


def _verdict(ranking: Ranking) -> Iterable[str]:
    yield ranking.verdict


_UNSEEN = (design.user_code, design.imported)
_ITEMS: tuple[tuple[str, str, tuple[Topic, ...], str], ...] = (
    ("1", "Title", (), "Say that a prediction model was built or tested, for whom, and for which outcome."),
    (
        "2",
        "Abstract",
        (),
        "Summarise the aim, the data, the methods, the results with intervals, and their meaning.",
    ),
    ("3a", "Background", (), "Give the clinical setting, the reason for the study, and earlier models."),
    ("3b", "Intended use", (), "Say who would use the model, on whom, and at which point of care."),
    (
        "3c",
        "Inequalities",
        (),
        "Name the known differences in health between social groups that matter here.",
    ),
    ("4", "Aims", (), "State them, and whether a model was built, tested, or both."),
    ("5a", "Data", (_source,), "Say where the data came from, why it suits the aim, and whom it represents."),
    ("5b", "Dates", (), "Give the first and last dates of recording."),
    ("6a", "Setting", (), "Give the number, type and places of the sites."),
    ("6b", "Eligibility", (_subset,), "Say who could take part."),
    ("6c", "Treatment", (), "Describe medication and other treatment, and how the analysis dealt with it."),
    (
        "7",
        "Preparation",
        (_reading,),
        "Describe cleaning and checks before pdbench, and whether all groups got the same.",
    ),
    (
        "8a",
        "Outcome",
        (_outcome,),
        "Say how and when the label was decided, and whether alike for all groups.",
    ),
    ("8b", "Who judged the outcome", (), "If it needed judgement, give their training and background."),
    ("8c", "Blinding", (), "Say whether they had heard the recordings or seen the features."),
    (
        "9a",
        "Choice of predictors",
        (),
        "Say why these features were taken, and whether any were chosen on this data.",
    ),
    (
        "9b",
        "Predictors",
        (_predictors,),
        "Give the speech task, the equipment, the software and the time of recording.",
    ),
    ("9c", "Who judged the predictors", (), "If they needed judgement, give their training and background."),
    ("10", "Sample size", (), "Say how it was decided. `pdbench power` shows what a size can find."),
    ("11", "Missing data", (_missing,), "Say why any values, recordings or people are missing."),
    ("12a", "Use of the data", (design.partition, design.imported), ""),
    (
        "12b",
        "Handling of predictors",
        (design.models, *_UNSEEN),
        "Describe any scaling or selection before pdbench.",
    ),
    (
        "12c",
        "Model building",
        (fitting.tuning, fitting.validation, *_UNSEEN),
        "Say why these models were chosen.",
    ),
    (
        "12d",
        "Sites",
        (confounding.sites,),
        "If there were several, say how differences between them were measured.",
    ),
    ("12e", "Measures", (analysis.scores, analysis.tests, confounding.adjustment), ""),
    ("12f", "Updating", (), "Describe any change to a model that followed its evaluation."),
    ("12g", "Software", (analysis.software, *_UNSEEN), ""),
    ("13", "Class imbalance", (fitting.imbalance, *_UNSEEN), "If rows were resampled or weighted, say why."),
    ("14", "Fairness", (_subgroups,), "Describe what was done about fairness, and why."),
    ("15", "Output and threshold", (fitting.decision,), "Say why that threshold suits the intended use."),
    (
        "16",
        "Training and test data",
        (),
        "For a separate test set, say how its setting, people and measures differ.",
    ),
    ("17", "Ethics", (), "Name the committee that approved the study, and describe consent."),
    ("18a", "Funding", (), "Name the funders and their part in the study."),
    ("18b", "Interests", (), "Declare the authors' competing interests."),
    ("18c", "Protocol", (), "Say where it can be read, or that there was none."),
    ("18d", "Registration", (), "Give the register and number, or say that there was none."),
    ("18e", "Data sharing", (), "Say whether and how the data can be had."),
    ("18f", "Code sharing", (), "Say where the recipes and any code of your own can be had."),
    (
        "19",
        "Public involvement",
        (),
        "Say how people with the disease helped to plan the study, if they did.",
    ),
    (
        "20a",
        "Flow of participants",
        (_counts,),
        "Account for the people who were invited or recorded, but not scored.",
    ),
    ("20b", "Characteristics", (_characteristics,), "Describe the participants, overall and by site."),
    (
        "20c",
        "Comparison of cohorts",
        (confounding.shift,),
        "For a separate test set, compare its people with the training people.",
    ),
    ("21", "Numbers analysed", (_counts,), ""),
    (
        "22",
        "The model",
        (_specification,),
        "Say how others can get the fitted model. `pdbench train` writes one.",
    ),
    ("23a", "Performance", (_performance, _subgroups), ""),
    ("23b", "Performance by site", (_by_site,), "If there were several sites, give the scores of each."),
    ("24", "Results of updating", (), "If a model was updated, give its new form and scores."),
    (
        "25",
        "Interpretation",
        (_verdict,),
        "Set this beside your aims and earlier studies, and discuss fairness.",
    ),
    ("26", "Limitations", (), "Discuss the cohort's size and make-up, and what else could bias the scores."),
    ("27a", "Poor input", (), "Say what should happen in use when a recording is poor or missing."),
    ("27b", "Users", (), "Say what a user must do and know."),
    ("27c", "Further research", (), "Say what must be shown before the model could be used elsewhere."),
)


def checklist(ranking: Ranking) -> tuple[pd.DataFrame, Sheet]:
    """A row for each item: what pdbench knows, and what is left to the authors."""
    rows = []
    for item, subject, topics, task in _ITEMS:
        known = methods(ranking, topics)
        if not task and methods(ranking, set(topics) & set(_UNSEEN)):
            task = "Describe the work that pdbench did not see."
        status = "for the authors" if not known else "partly filled in" if task else "filled in"
        rows.append((item, subject, status, known, task))
    table = pd.DataFrame(rows, columns=["item", "topic", "status", "from_pdbench", "for_the_authors"])
    shown = table.set_axis(["Item", "Topic", "Status", "From pdbench", "For the authors"], axis=1)
    legend = [
        "The item numbers are those of TRIPOD+AI (Collins et al., BMJ 2024;385:e078378). The words are pdbench's, "
        "and shorter: a journal may want the official form."
    ]
    return table, Sheet("TRIPOD+AI checklist", ranking.title, frame_columns(shown), legend)
