"""What `explain`, `curve` and `sites` store. Each lies in its entry's folder, so `clean` deletes it with that."""

from typing import ClassVar, Literal, TypeVar

from pydantic import BaseModel


class Analysis(BaseModel):
    """Further work on one entry. It never reaches a leaderboard's table."""

    subfolder: ClassVar[str]

    key: str
    """A hash of the entry's key, the folds, the settings and the code behind the figures."""
    asked: float = 0.0
    """When a call last asked for it, in seconds since 1970."""
    folds: int
    repeats: int

    @property
    def failures(self) -> list[str]:
        """The causes of the fits that failed. A record with any is not stored."""
        return []


class Reliance(BaseModel):
    """How much a model relies on some features that were shuffled together."""

    name: str
    level: Literal["feature", "set"]
    members: list[str]
    importance: float
    """The fall in the AUC."""
    standard_error: float
    stability: float | None
    """The share of folds in which the AUC fell. None if there is one fold."""
    trend: float | None
    """From 1, where a higher value of the first member always raised the prediction, to -1.

    None for a feature set, and where no prediction changed.
    """
    output: int = 0
    """Which value of the prediction `trend` is about. With several classes, it is the one that rose most."""


class ImportanceRecord(Analysis):
    subfolder = "importance"

    rows: list[Reliance]
    shuffles: int
    """In each fold."""
    least_correlation: float
    """Between the features of a group, on average."""
    other_folds: bool
    """Whether subject folds took the place of a plan that tests one subject at a time."""


class CurvePoint(BaseModel):
    """The score with so many training subjects, or why there is none."""

    subjects: int
    """In a training fold, on average."""
    auc: float | None = None
    low: float | None = None
    high: float | None = None
    status: Literal["ok", "too small", "failed"] = "ok"
    reason: str | None = None


class Rise(BaseModel):
    """The one-sided test of the full training folds against smaller ones."""

    from_subjects: int
    p: float


class CurveRecord(Analysis):
    subfolder = "curve"

    points: list[CurvePoint]
    """The smallest first. The last has the whole training folds."""
    rise: Rise | None

    @property
    def scored(self) -> list[CurvePoint]:
        return [point for point in self.points if point.status == "ok"]

    @property
    def failures(self) -> list[str]:
        failed = (point for point in self.points if point.status == "failed")
        return [f"with {point.subjects:,} training subjects, {point.reason}" for point in failed]


class SiteCell(BaseModel):
    """A model that was trained on one site, and tested on one."""

    trained: str
    tested: str
    subjects: int
    """How many were tested."""
    metric: str
    """The concordance, or another where the tested site has only one label."""
    score: float
    low: float
    high: float


class SitesRecord(Analysis):
    subfolder = "sites"

    cells: list[SiteCell]
    left_out: dict[str, str]
    """For each site that is too small to train on, the reason."""
    failed: dict[str, str]

    @property
    def failures(self) -> list[str]:
        return [f"trained on {site}, {cause}" for site, cause in self.failed.items()]


ANALYSES: tuple[type[Analysis], ...] = (ImportanceRecord, CurveRecord, SitesRecord)
AnyAnalysis = TypeVar("AnyAnalysis", bound=Analysis)


def latest(analyses: list[Analysis], wanted: type[AnyAnalysis], key: str | None = None) -> AnyAnalysis | None:
    """The one of this type that was asked for last; with `key`, only one that has this key."""
    found = [record for record in analyses if isinstance(record, wanted) and key in (None, record.key)]
    return max(found, key=lambda record: record.asked, default=None)
