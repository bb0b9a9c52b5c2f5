"""What `explain`, `curve` and `sites` share: the scored entry that they start from, and the reuse of their records."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pdbench.evaluation.compute import Compute
from pdbench.evaluation.execution import Execution
from pdbench.evaluation.fold_plans import FoldPlan
from pdbench.fitting.entry import Entry
from pdbench.fitting.identity import source_digest
from pdbench.recipe.study import Study
from pdbench.runtime.hashing import digest
from pdbench.store import layout
from pdbench.store.analyses import AnyAnalysis, latest
from pdbench.store.records import EntryRecord, TableRecord

_HASHED = (
    "evaluation/importance.py",
    "evaluation/learning_curve.py",
    "evaluation/shuffling.py",
    "evaluation/site_matrix.py",
    "stats/**/*.py",
)


@dataclass(frozen=True, eq=False)
class ScoredEntry:
    """One entry of a study, after it was scored on unseen subjects."""

    study: Study
    plan: FoldPlan
    entry: Entry
    table: TableRecord
    record: EntryRecord
    execution: Execution
    compute: Compute

    def key(self, *settings: Any) -> str:
        """A hash of all that is behind an analysis with these settings."""
        return digest([self.record.key, self.plan.id, settings, _code()])[:16]

    def analysed(
        self, wanted: type[AnyAnalysis], key: str, measure: Callable[[], AnyAnalysis]
    ) -> AnyAnalysis:
        """The stored record with this key, or else a new one. It is stored unless a fit failed."""
        store = self.execution.store
        with store.in_use(layout.table_folder(self.table)):
            if analysis := latest(self.record.analyses, wanted, key):
                self.execution.say(f"Reusing the stored {wanted.subfolder} of {self.entry.name}.")
            else:
                analysis = measure()
                self.record.analyses.append(analysis)
            analysis.asked = time.time()
            if not analysis.failures:
                store.save_analysis(self.table, self.record, analysis)
        return analysis


@cache
def _code() -> str:
    package = Path(__file__).parents[1]
    return source_digest([file for pattern in _HASHED for file in package.glob(pattern)])
