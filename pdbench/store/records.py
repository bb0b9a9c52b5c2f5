"""What is stored. These classes are format 2. A change to them raises the format; see `upgrade`."""

from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from pdbench.cohort import Cohort
from pdbench.stats import Role
from pdbench.store.analyses import Analysis
from pdbench.targets import TARGETS, Target

Protocol = Literal["claimed", "resampled_first", "rows", "shuffled_labels", "subjects"]


class FoldResult(BaseModel):
    """One entry, fitted on one training fold and applied to its test fold."""

    repeat: int
    fold: int
    rows: list[int] = []
    """The test recordings, as positions in the table's `DataRecord`."""
    probability: list[float] | list[list[float]] = []
    """Per test recording: the positive class's, each class's, or for a continuous target the predicted score."""
    labels: list[int] | list[float] | None = None
    """The test recordings' labels, where an audit or a permutation made them other than the data's."""
    threshold: float = 0.5
    fit_seconds: float = 0.0
    score_seconds: float = 0.0
    parameters: int | None = None
    """A network's weights as declared, and below, those that can affect its output."""
    active_parameters: int | None = None
    selected: list[int] | None = None
    """The features that selection steps kept, as positions among those that the entry reads."""
    loss: list[float] = []
    validation_loss: list[float] = []
    validation_subjects: int = 0
    """How many training subjects were held out, for early stopping or probabilities."""
    chosen: dict[str, Any] = {}
    """What a search, or `auto`, chose on inner subject folds; its AUC there; and among how many candidates."""
    inner_auc: float | None = None
    trials: int = 0
    warnings: list[str] = []
    error: str | None = None


class ComponentRecord(BaseModel):
    """A step or a model."""

    name: str
    label: str
    """The name with the parameters that set it apart, as in the entry's name."""
    parameters: dict[str, Any]
    """Every parameter's value."""
    searched: dict[str, str] = {}
    """The range of each parameter that was searched instead."""
    sampler: bool = False
    regressor: str = ""
    """The class that predicts a score. One name can also give a classifier."""
    paper: str = ""
    user_code: str = ""
    """A hash of the estimator if it is the user's or a plugin's, so that pdbench cannot know what it does."""


class ImportRecord(BaseModel):
    """What is known of predictions that were made outside pdbench."""

    folds_checked: bool
    """Whether they stated their test folds, which were then found to be the plan's."""
    per_subject: bool
    """Whether they were given for each subject, and copied to that subject's recordings."""


class EntryRecord(BaseModel):
    """One choice of features, steps and a model, and its results."""

    name: str
    key: str
    """A hash of the features, labels, folds, parameters, seed, code and library versions behind the results."""
    role: Role = "candidate"
    feature_sets: list[str] = []
    tasks: list[str] = []
    """Each had its own fit. Empty for one fit on all recordings."""
    features: list[str] = []
    """The columns of those sets. Both are empty for an entry that reads all of the data's features."""
    imported: ImportRecord | None = None
    named_primary: Literal["no", "before", "after", "unchecked"] = "no"
    """Whether a recipe named it `primary`, and if so, before or after any result on these people was stored.

    A run without a results folder cannot check that.
    """
    steps: list[ComponentRecord]
    model: ComponentRecord
    recipe_name: str
    recipe: dict[str, Any]
    """A recipe of this entry alone. Files are named without their folders."""
    not_runnable: str = ""
    """Why the recipe cannot give this entry again, if it cannot."""
    versions: dict[str, str]
    backend: str | None = None
    device: str | None = "cpu"
    started: float
    """When a run last asked for it, in seconds since 1970."""
    finished: bool = False
    """Whether any run has finished all that it asked of this entry."""
    permuted_aucs: list[float] = []
    folds: dict[str, FoldResult] = Field(default_factory=dict, exclude=True)
    """By fold name. Each is a file of its own."""
    unread_folds: int = Field(default=0, exclude=True)
    """How many more folds are stored than `folds` holds."""
    analyses: list[Analysis] = Field(default_factory=list, exclude=True)
    """What `explain` and `curve` measured. Each is a file of its own."""

    @property
    def fits(self) -> int:
        """How many folds are finished."""
        return self.unread_folds + sum(not fold.error for fold in self.folds.values())

    def given_parameters(self) -> list[tuple[ComponentRecord, dict[str, Any]]]:
        """Each step and the model, with the parameters that the recipe sets, other than `name`."""
        written = [*self.recipe.get("steps", ()), *self.recipe.get("models", ())]
        pairs = []
        for component, item in zip_longest((*self.steps, self.model), written[: len(self.steps) + 1]):
            given = item.get(component.name, {}) if isinstance(item, dict) else {}
            pairs.append((component, {key: value for key, value in given.items() if key != "name"}))
        return pairs

    @property
    def error(self) -> str | None:
        """Why the entry failed, if it did in any fold."""
        return next((result.error for _, result in sorted(self.folds.items()) if result.error), None)

    def complete_repeats(self, rows: int) -> list[int]:
        """The repeats in which all of the table's `rows` recordings have a prediction."""
        counts: dict[int, int] = {}
        for result in self.folds.values():
            if not result.error:
                counts[result.repeat] = counts.get(result.repeat, 0) + len(result.rows)
        return sorted(repeat for repeat, count in counts.items() if count == rows)


class Origin(BaseModel):
    """Hashes that tell an edited file from another file."""

    file: str
    """Of its path, relative to the results folder."""
    content: str
    """Of its bytes. Empty for a folder."""
    tables: str
    """Of `file` with the sheet and the joined tables."""
    selection: str
    """Of `tables` with the settings that choose the rows, the features and the classes."""
    settings: str
    """Of `file` with every setting that it was read with."""
    sheet: str = ""


class DataRecord(BaseModel):
    """The recordings that were scored, without their features' values."""

    name: str
    fingerprint: str
    features: list[str]
    rows: list[int]
    """Per recording: its place in the source table, from 0."""
    subjects: list[str]
    labels: list[int] | list[float]
    cases: list[str] | None = None
    """Per recording: which of its subject's cases it belongs to."""
    covariates: dict[str, list[float | str | None]] = {}
    missing: int = 0
    notes: list[str] = []
    card: dict[str, Any] = {}
    target: str = "binary"
    classes: list[str] = []
    """The user's name for each label, from 0. Empty for controls and patients."""
    quantity: str = ""
    """The user's name for a score."""
    time: str = ""
    site: str = ""
    """The covariates that hold the time and the site, if any do."""
    tasks: dict[str, int] = {}
    """For each task, how many cases have a recording of it."""
    tasks_done: list[str] = []
    """Per recording: the tasks of its case. Empty if all cases have the same."""
    extractors: list[str] = []
    """The feature sets that pdbench extracted."""
    evened: int = 0
    """How many recordings were left out, so that each task is equally common for every label."""
    subset: str = ""
    """The rows that `where` kept, in words."""
    origin: Origin | None = None

    @property
    def label_kind(self) -> Target:
        return TARGETS[self.target](tuple(self.classes), self.quantity)

    @cached_property
    def cohort(self) -> Cohort:
        """The subjects, cases and labels, without covariates."""
        if self.cases is not None:
            return self.label_kind.cohort(self.subjects, self.labels, self.cases)
        # Format 1 could hold two labels for a subject, and scored them by the first.
        subject, ids = pd.factorize(np.array(self.subjects, dtype=object), sort=True)
        _, first = np.unique(subject, return_index=True)
        return Cohort(
            subject, np.array(self.labels, self.label_kind.scoring.dtype)[first], ids=ids, target=self.target
        )


class Shift(BaseModel):
    """A feature whose values in a test cohort are not those of the training cohort."""

    feature: str
    training_median: float
    test_median: float
    separation: float
    """The AUC with which it tells the two cohorts apart, among cases of the same class."""
    another_measurement: bool


class PlanRecord(BaseModel):
    """How the subjects were split."""

    id: str
    """Equal for plans that have the same folds in each repeat, whatever their number of repeats."""
    design: Literal["folds", "loso", "external", "sites", "audit"]
    description: str
    """Such as "5 subject folds, seed 0", or "trained on sakar2013"."""
    folds: int
    training: DataRecord | None = None
    """For an external test: the data that was trained on."""
    shifts: list[Shift] = []


class AttemptRecord(BaseModel):
    """That an entry was tried, and what the winner's correction needs to know of it. It outlives `clean`."""

    entry: str
    settings: str
    """A hash of what the user chose. It is the same under other versions."""
    predictions: str
    """A hash of the first repeat's predictions."""
    run: str
    """Equal for the entries that were first tried in the same run."""
    repeats: int
    auc: float
    influence: list[float]
    """This and `instability` are as in `stats.Attempt`, with the subjects in the order of their ids."""
    instability: float | None
    primary: bool = False
    """Whether it was named primary in time."""


class TableRecord(BaseModel):
    """The entries on one version of one dataset, under one plan. Tables of the same people are ranked together."""

    data: DataRecord
    plan: PlanRecord
    entries: list[EntryRecord] = Field(default_factory=list, exclude=True)
    """The current entry of each name."""
    superseded: list[EntryRecord] = Field(default_factory=list, exclude=True)
    """The other results that have those names."""
    attempts: list[AttemptRecord] = Field(default_factory=list, exclude=True)
    """All that was tried on the same people, in this table or another."""

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.data.name, self.data.fingerprint, self.plan.id

    @property
    def started(self) -> float:
        """When a run last asked for any of its entries."""
        return max((entry.started for entry in (*self.entries, *self.superseded)), default=0.0)


class AuditScore(BaseModel):
    """One entry under one protocol. Scores are per recording, as in the papers."""

    entry: str
    protocol: Protocol
    splits: list[dict[str, float | None]] = []
    """For each random split, every metric; None where one is undefined."""
    error: str | None = None


class AuditClaim(BaseModel):
    """A figure from the paper, for one entry."""

    entry: str
    scores: dict[str, float | None]
    """By metric; None where the paper's figure is not known."""
    protocol: Protocol
    """The protocol that the paper used for it."""
    source: str
    same_model: bool = True


class AuditRecord(BaseModel):
    """An audit of one recipe on one dataset. It never reaches a leaderboard."""

    recipe: str
    dataset: str
    fingerprint: str
    paper: str = ""
    same_data: bool = True
    """Whether the paper's claims are about this dataset."""
    metric: str
    test_share: float
    target: str = "binary"
    no_voice: dict[str, list[str]] = {}
    """The entry that hears no voice, if there is one, with the covariates that it sees."""
    claims: list[AuditClaim]
    """An entry's first claim in the audit's metric is its headline."""
    scores: list[AuditScore]
    facts: dict[str, str] = {}
    """The seed, parameters and versions, in words, to tell it from other audits of its name."""
    folders: list[str] = []
    """Where its fits are, within the results folder."""
    key: str = ""
    """A hash of the fields above."""
    started: float = 0.0
    """Seconds since 1970."""
    superseded: bool = Field(default=False, exclude=True)

    @property
    def topic(self) -> tuple[str, ...]:
        """What is audited. An audit supersedes only those for which this is the same."""
        entries = sorted({score.entry for score in self.scores})
        return self.recipe, self.dataset, self.fingerprint, self.paper, *entries
