"""`sites`: an entry trained on each site alone, and tested on each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pdbench import stats
from pdbench.data import Dataset
from pdbench.errors import InputError, counted
from pdbench.evaluation.analysis import ScoredEntry
from pdbench.evaluation.fold_plans import DEFAULT_FOLDS, FoldPlan
from pdbench.evaluation.folds import Fold
from pdbench.evaluation.requests import FitRequest, fill
from pdbench.fitting import splits
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import short_hash
from pdbench.stats.designs import EXTERNAL, FOLDS, Design
from pdbench.store import arrays
from pdbench.store.analyses import SiteCell, SitesRecord
from pdbench.store.records import FoldResult

REPEATS = 3
"""Of the subject folds within one site."""
MOST_SITES = 30
FEWEST_FOLDS = 3
"""A site is trained on only if it can fill so many folds."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SiteFold(Fold):
    """A fold that trains on one site's recordings, less any that it tests."""

    site: np.ndarray

    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        return data.take(np.setdiff1d(self.site, self.test)), data.take(self.test)


def check_sites(study: Study) -> None:
    data = study.data
    if study.test:
        raise InputError(
            "sites are compared within one dataset. Leave `test` out, and list both under `dataset`."
        )
    if not 2 <= (count := len(splits.sites(data)[0]) if data.site else 0) <= MOST_SITES:
        raise InputError(
            f"{data.name} has {counted(count, 'site')}, and this needs 2 to {MOST_SITES}. Name the column of the "
            "site as `site`, or give `dataset` a list of corpora."
        )


def site_matrix(scored: ScoredEntry) -> SitesRecord:
    key = scored.key("sites")
    return scored.analysed(SitesRecord, key, lambda: _measure(scored, key))


def _measure(scored: ScoredEntry, key: str) -> SitesRecord:
    data, seed = scored.study.data, scored.plan.seed
    names, site = splits.sites(data)
    rows = {name: np.flatnonzero(site[data.subject_index] == number) for number, name in enumerate(names)}
    parts = {name: data.take(members) for name, members in rows.items()}
    left_out, requests = {}, {}
    for name, part in parts.items():
        if part.most_folds < FEWEST_FOLDS:
            left_out[name] = f"{data.target.limit_on_folds(part.cohort, 'this site')}."
            continue
        own = FoldPlan.subject_folds(part, min(DEFAULT_FOLDS, part.most_folds), REPEATS, seed).folds()
        tests = [(fold.repeat, fold.number, rows[name][fold.test]) for fold in own]
        tests.append((REPEATS, 0, np.setdiff1d(np.arange(len(data.y)), rows[name])))
        folds: list[Fold] = [
            SiteFold(
                repeat=repeat,
                number=number,
                seed=splits.derived_seed(seed, name, repeat, number),
                test=test,
                site=rows[name],
            )
            for repeat, number, test in tests
        ]
        subfolder = f"{SitesRecord.subfolder}/{short_hash([name, key])}"
        requests[name] = FitRequest(scored.entry, folds, scored.table, scored.record, subfolder)
    scored.execution.say(f"Fitting {scored.entry.name} on each of {counted(len(requests), 'site')} alone.")
    fill(list(requests.values()), data, scored.execution, scored.compute)

    cells = []
    failed: dict[str, str] = {}
    for name, request in requests.items():
        *own_results, elsewhere = request.results.values()
        if error := next((result.error for result in request.results.values() if result.error), None):
            # Estimators refuse too few rows with a ValueError.
            (left_out if error.startswith("ValueError") else failed)[name] = error
            continue
        for tested, part in parts.items():
            results, design = (own_results, FOLDS) if tested == name else ([elsewhere], EXTERNAL)
            cells.append(
                SiteCell(
                    trained=name, tested=tested, **_score(part, rows[tested], results, len(data.y), design)
                )
            )
    return SitesRecord(
        key=key, folds=DEFAULT_FOLDS, repeats=REPEATS, cells=cells, left_out=left_out, failed=failed
    )


def _score(
    part: Dataset, rows: np.ndarray, results: list[FoldResult], recordings: int, design: Design
) -> dict[str, Any]:
    """The fields of a cell, from predictions for these rows among all the data's recordings."""
    repeats, prediction, fold, threshold = arrays.gathered(results, recordings)
    predictions = stats.Predictions(repeats, prediction[:, rows], fold[:, rows], threshold[:, rows])
    row = stats.compare(part.cohort, {"model": predictions}, design).table.iloc[0]
    figures = {"score": row["score"], "low": row["score_low"], "high": row["score_high"]}
    return {"subjects": len(part.subject_ids), "metric": row["metric"]} | figures
