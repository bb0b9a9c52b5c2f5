"""What a table's results were made from: the data, the folds and the software."""

import pandas as pd

from pdbench.errors import counted, listed
from pdbench.output.sheet import Column, Sheet, frame_columns
from pdbench.ranking.table import Ranking
from pdbench.report.columns import grouped
from pdbench.report.standings import cohort_line
from pdbench.store.records import DataRecord

_MOST_SUBJECTS = 2000
"""A page lists no more subjects than this. The export has them all."""


def card(ranking: Ranking) -> list[tuple[str, str]]:
    """The description of each dataset, as terms and their texts."""
    return [item for data in ranking.datasets for item in _described(data, ranking)]


def _described(data: DataRecord, ranking: Ranking) -> list[tuple[str, str]]:
    given = data.card
    items = [
        ("Dataset", given.get("title") or data.name),
        ("About", given.get("description")),
        ("Subset", data.subset),
        ("Scored", cohort_line(ranking)),
        ("Features", f"{len(data.features):,}: {listed(data.features, most=6)}"),
        ("Covariates", listed(data.covariates)),
        ("Missing", counted(data.missing, "feature value")),
        *(("Left out", f"{column}: {why}") for column, why in given.get("dropped", {}).items()),
        *((term.capitalize(), given.get(term)) for term in ("source", "licence", "citation")),
        *(("Note", note) for note in (*given.get("notes", ()), *data.notes)),
        ("Data hash", data.fingerprint),
    ]
    return [(term, str(text)) for term, text in items if text]


def folds(ranking: Ranking) -> pd.DataFrame:
    """Each subject's test fold in each repeat, in the form that `cv: {file: ...}` reads."""
    repeats = {
        repeat: fold[ranking.member(name).cohort.one_recording]
        for name, entry in ranking.predictions.items()
        for repeat, fold in zip(entry.repeats, entry.fold, strict=True)
    }
    rows = [
        (subject, repeat, fold)
        for repeat in sorted(repeats)
        for subject, fold in zip(ranking.subjects, repeats[repeat], strict=True)
    ]
    return pd.DataFrame(rows, columns=["subject", "repeat", "fold"])


def parameters(ranking: Ranking) -> pd.DataFrame:
    """Every parameter of each ranked entry's steps and model. A recipe leaves out the defaults."""
    return pd.DataFrame(
        {"entry": name, "method": component.name, "parameters": component.parameters}
        for name in sorted(ranking.folds.keys() - ranking.imported)
        for component in (*ranking.entries[name].steps, ranking.entries[name].model)
    )


def summaries(ranking: Ranking) -> list[Sheet]:
    """The sizes of the folds, and the versions."""
    return [
        *([_fold_sizes(ranking)] if ranking.design.pairs_within_folds and ranking.folds else []),
        _versions(ranking),
    ]


def appendix(ranking: Ranking) -> list[Sheet]:
    """Each subject's folds."""
    if not ranking.design.pairs_within_folds or not ranking.folds or len(ranking.subjects) > _MOST_SUBJECTS:
        return []
    wide = folds(ranking).pivot(index="subject", columns="repeat", values="fold").add_prefix("Repeat ")
    return [Sheet("Each subject's test fold", columns=frame_columns(wide.reset_index(names="Subject")))]


def _fold_sizes(ranking: Ranking) -> Sheet:
    table = folds(ranking)
    cohort, target = ranking.cohort, ranking.target
    cases = pd.DataFrame({"subject": cohort.ids[cohort.case_subject], "label": cohort.label})
    counts = {heading: cases["label"] == label for label, heading in target.headings.items()}
    counts = {heading: members for heading, members in counts.items() if members.any()}
    if cohort.has_cases or not counts:
        counts = {"Subjects": ~cases["subject"].duplicated()}
    if cohort.has_cases:
        counts["Cases"] = pd.Series(True, cases.index)
    by_subject = pd.DataFrame(counts).groupby(cases["subject"].to_numpy()).sum()
    by_fold = (
        by_subject.loc[table["subject"]].groupby([table["repeat"].to_numpy(), table["fold"].to_numpy()]).sum()
    )
    by_repeat = by_fold.groupby(level=0)
    columns = [
        Column("Repeat", [str(repeat) for repeat, _ in by_repeat], numeric=False),
        Column("Folds", [str(count) for count in by_repeat.size()]),
    ]
    for heading in counts:
        ends = zip(by_repeat[heading].min(), by_repeat[heading].max(), strict=True)
        columns.append(
            Column(
                f"{heading} per fold",
                [f"{low}–{high}" if low < high else str(low) for low, high in ends],
            )
        )
    return Sheet("Folds", f"{ranking.plan}. No subject is in two folds of a repeat.", columns)


def _versions(ranking: Ranking) -> Sheet:
    settings: dict[str, list[tuple[str, str]]] = {}
    for name, entry in ranking.entries.items():
        for software, version in {**entry.versions, "backend": entry.backend, "device": entry.device}.items():
            if version:
                settings.setdefault(software, []).append((name, version))
    rows = []
    for software, pairs in settings.items():
        versions = grouped(pairs)
        for version, names in versions.items():
            who = listed(names, most=3) if len(versions) > 1 else f"{len(names)} of {len(ranking.entries)}"
            rows.append((software, version, who))
    return Sheet(
        "Versions", columns=frame_columns(pd.DataFrame(rows, columns=["Software", "Version", "Entries"]))
    )
