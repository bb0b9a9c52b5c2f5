"""From a name, a file or a DataFrame to a checked Dataset."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pdbench.audio.extraction import Record, licences_in, settings_in
from pdbench.data import extracted, feature_sets
from pdbench.data.assembly import Known, assemble
from pdbench.data.cards import DatasetCard, card, dataset_names
from pdbench.data.cells import Notation, key
from pdbench.data.dataset import Dataset
from pdbench.data.download import locate
from pdbench.data.extraction_method import extraction_method
from pdbench.data.guards import copies, faults_in_sets
from pdbench.data.joining import join_all
from pdbench.data.pooling import pool
from pdbench.data.reader import about, read_table
from pdbench.data.source import Source, with_join_paths
from pdbench.data.table import Table
from pdbench.data.tasks import with_tasks_by_order
from pdbench.errors import InputError, joined, listed, unknown
from pdbench.runtime.paths import expanded
from pdbench.runtime.shipped import DATASETS
from pdbench.targets import Binary, Multiclass

Loadable = str | os.PathLike[str] | pd.DataFrame | Dataset | Source | Sequence[Any] | None
_FOR_FOLDERS = (
    "manifest",
    "file_column",
    "pattern",
    "features",
    "task_kinds",
    "sample_rate",
    "pitch_floor",
    "pitch_ceiling",
)


@dataclass(frozen=True)
class Request:
    """What the user asked for, with a public dataset's own settings filled in."""

    origin: str
    """How messages refer to it."""
    name: str
    given: Path | pd.DataFrame | DatasetCard
    source: Source
    frames: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The DataFrames that were given under `join`, by the path that stands for each in `source`."""
    is_part: bool = False
    """Whether it is one of several corpora."""
    like: Record | None = None
    """For a folder: the extraction to repeat."""

    @property
    def has_recordings(self) -> bool:
        if isinstance(self.given, DatasetCard):
            return bool(self.given.recordings)
        return isinstance(self.given, Path) and os.path.isdir(self.given)  # noqa: PTH112 (it never raises)

    def source_for(self, table: Table) -> Source:
        """The settings, with the label and the subject that a table of extracted measures may imply."""
        return extracted.with_defaults(table, self.source) if extracted.extraction_of(table) else self.source

    def measured_like(self, other: Dataset) -> "Request":
        """A folder is measured with the other dataset's settings, unless it has its own."""
        if not (self.has_recordings and other.extraction):
            return self
        alike = asdict(settings_in(other.extraction))
        alike |= self.source.model_dump(include=set(alike), exclude_defaults=True)
        like = {**other.extraction, **alike}
        return replace(self, source=self.source.model_copy(update=alike), like=like)

    def read(self) -> Table:
        given = self.given
        if self.has_recordings:
            from pdbench.data.folder import open_folder, open_public  # a table does not need these imports

            if isinstance(given, DatasetCard):
                return open_public(given, self.source, self.frames).for_dataset(self.like)
            return open_folder(Path(str(given)), self.source, self.frames).for_dataset(self.like)
        files: dict[str, Path] = {}
        stray = [name for name in self.source.model_dump(exclude_defaults=True) if name in _FOR_FOLDERS]
        if stray and (not isinstance(given, Path) or os.path.exists(given)):  # noqa: PTH110
            raise InputError(f"`{stray[0]}` is for a folder of recordings, and this is a table. Remove it.")
        if isinstance(given, DatasetCard):
            files = {file: locate(file, download) for file, download in given.tables.items()}
            given = locate(given.file, given.download) if given.download else DATASETS / given.file
        table = read_table(given, self.source)
        if isinstance(self.given, DatasetCard) and self.given.tasks:
            table = with_tasks_by_order(table, str(self.given.read.subject_column), self.given.tasks)
        if (source := self.source_for(table)) != self.source:
            # Once the subject's column is known, it is read as text, so that 007 does not become 7.
            table = read_table(given, source)
        return join_all(table, source, given if isinstance(given, Path) else None, {**files, **self.frames})

    def assemble(self, table: Table, training: Dataset | None = None) -> tuple[Dataset, list[str]]:
        source, extraction = self.source_for(table), extracted.extraction_of(table)
        channel = extracted.channel_in(table) if extraction else None
        known = _known_of(self.given, source) if isinstance(self.given, DatasetCard) else Known()
        if extraction:
            source = extracted.with_roles(table, source, training.features if training else ())
            sets = extracted.feature_sets(table.frame.columns, extraction)
            voice = {key(name) for members in sets.values() for name in members}
            known = replace(known, not_voice=set(map(key, table.frame.columns)) - voice, feature_sets=sets)
            if channel is not None:
                known = replace(known, measured={name for members in sets.values() for name in members})
            table.notes += licences_in(extraction)
        dataset, findings = assemble(table, source, self.name, training, replace(known, is_part=self.is_part))
        credit = self.given.credit(source) if isinstance(self.given, DatasetCard) else {"title": self.name}
        if extraction:
            credit["extraction"] = extraction_method(extraction, table.failed)
            # With the user's own sets, those of the extractors stay.
            available = feature_sets.available(known.feature_sets, dataset.features)
            dataset = replace(dataset, feature_sets={**available, **dataset.feature_sets})
        return replace(
            dataset,
            card=credit,
            channel=None if channel is None else channel[dataset.source_rows],
            quality=table.quality,
            public=self.origin if isinstance(self.given, DatasetCard) else "",
            recordings=None if table.recordings is None else table.recordings[dataset.source_rows],
            lengths=extracted.lengths_in(table)[dataset.source_rows] if extraction else None,
            extraction=extraction,
            file=self.given.resolve() if isinstance(self.given, Path) else None,
        ), findings


def _known_of(public: DatasetCard, source: Source) -> Known:
    """The card's names for the classes hold only while the settings define the classes as the card does."""
    same_classes = all(
        key(getattr(source, setting)) == key(getattr(public.read, setting))
        for setting in ("label", "target", "positive", "negative")
    )
    not_voice = set(map(key, (*public.read.covariates, *public.dropped)))
    return Known(not_voice, public.feature_sets, public.target if same_classes else None, bool(public.tasks))


def request(given: Loadable, settings: Mapping[str, Any]) -> Request:
    """Check the settings and work out what they refer to, without reading anything."""
    if isinstance(given, Source):
        return request(None, {**given.model_dump(exclude_defaults=True), **settings})
    frames: dict[str, pd.DataFrame] = {}

    def as_path(table: Any) -> Any:
        if not isinstance(table, pd.DataFrame):
            return table
        frames[name := f"DataFrame {len(frames) + 1}"] = table
        return name

    source = Source.checked(with_join_paths(settings, as_path))
    if isinstance(given, pd.DataFrame):
        return Request(source.name or "the DataFrame", source.name or "data", given, source, frames)
    given = source.path if given is None else given
    if given is None and source.name in dataset_names():
        given = source.name
    if not isinstance(given, str | os.PathLike):
        got = "Set `path`." if given is None else f"This is a {type(given).__name__}."
        raise InputError(f"a dataset is a name, the path of a file or a DataFrame. {got}")
    if isinstance(given, str) and given in dataset_names():
        return Request(given, source.name or given, card(given), with_card(card(given), source), frames)
    path = expanded(given)
    if str(given).replace("_", "").replace("-", "").isalnum() and not os.path.exists(path):  # noqa: PTH110
        raise InputError(f"{unknown('dataset', given, dataset_names())} Or give the path of a file.")
    return Request(os.fspath(given), source.name or path.stem or path.resolve().name, path, source, frames)


def with_card(public: DatasetCard, source: Source) -> Source:
    """The user's settings go over the card's. Its dropped columns stay out unless given a role."""
    settings = public.read.model_dump() | source.model_dump(exclude_defaults=True)
    for setting in ("join", "exclude", "require"):
        settings[setting] = list(dict.fromkeys((*getattr(public.read, setting), *getattr(source, setting))))
    dropped, kept = ({key(name) for name in names} for names in (source.drop, source.keep))
    if not source.covariates:
        settings["covariates"] = [name for name in public.read.covariates if key(name) not in dropped | kept]
    used = kept | {key(name) for name in settings["covariates"]}
    if source.target != public.read.target and "target" in source.model_fields_set:
        settings |= {"target": source.target, "positive": source.positive, "negative": source.negative}
    # The card's label would give another label away.
    former = [] if public.read.label_pattern else [str(public.read.label_column)]
    former = former if source.label and key(source.label_column) != key(public.read.label_column) else []
    unused = [name for name in (*public.dropped, *public.read.covariates, *former) if key(name) not in used]
    return Source.checked(settings | {"drop": list(dict.fromkeys((*unused, *source.drop)))})


def renamed(dataset: Dataset, settings: Mapping[str, Any]) -> Dataset:
    """A Dataset has been read already, so `name` and `feature_sets` are the only settings that can still apply."""
    given = Source.checked(settings).model_dump(exclude_defaults=True)
    name, patterns = given.pop("name", None), given.pop("feature_sets", None)
    if given:
        raise InputError(
            f"{dataset.name} is loaded already, so `{next(iter(given))}` cannot apply. Load it anew."
        )
    if patterns:
        with about(dataset.name):
            source = dataset.source.model_copy(update={"feature_sets": patterns})
            dataset = replace(
                dataset, source=source, feature_sets=feature_sets.resolve(patterns, dataset.features)
            )
            refuse(copies(dataset, lambda rows: f"recordings {listed(dataset.source_rows[rows])}"))
            ids = Table(
                pd.DataFrame({"subject": dataset.subjects}, index=dataset.source_rows), Notation(), []
            )
            refuse(faults_in_sets(dataset, ids, source.keep))
    return dataset if name is None else replace(dataset, name=name)


def refuse(findings: Sequence[str]) -> None:
    """Raise what the guards found, all at once so that one edit can fix it."""
    if len(findings) == 1:
        raise InputError(findings[0])
    if findings:
        more = f"\n`pdbench show` lists {len(findings) - 10} more." if len(findings) > 10 else ""
        raise InputError(f"{len(findings)} things to fix:\n- " + "\n- ".join(findings[:10]) + more)


def one_class(dataset: Dataset) -> list[str]:
    """A finding if there is nothing to tell apart."""
    target, settings = dataset.target, ["`label`"]
    if isinstance(target, Multiclass) and len(target.classes) < 3:
        return [
            f"Its only labels are {listed(map(repr, target.classes))}, and `target: multiclass` needs three classes "
            "or more. For two, remove `target`, and set `positive` to the one to detect."
        ]
    if dataset.cohort.contrasts:
        return []
    cause = f"Every row has the label {dataset.y[0]:g}"
    if isinstance(target, Binary):
        cause = f"There are only {target.plural(dataset.y[0])}"
        settings.append("`positive`")
    if dataset.subset:
        settings.append("`where`")
    return [
        f"{cause}, so nothing can be trained on it. Check {joined(settings)}, or use it as a recipe's `test`."
    ]


def load(source: Loadable = None, **settings: Any) -> Dataset:
    """Read and check a dataset.

    Your own table needs at least `label` and `subject`. Column names and labels match whatever their case and
    spacing. A setting that takes a list also takes a single value.

    Parameters
    ----------
    source : str, path, DataFrame, Dataset or list
        The name of a public dataset; a table (CSV or other text, xlsx, xls, Parquet, SPSS or Stata); or a folder
        of recordings. A list makes several corpora one cohort, each a site, with the features that all have. An
        item may be a dict of `path` and its own settings, which override the shared ones.
    **settings
        Any of the following.

    Other Parameters
    ----------------
    label : str or dict
        The column with the diagnosis or the score, or a part of one: ``{"column": "file", "pattern": "(PD|HC)"}``.
    subject : str or dict
        The column that says who speaks, a part of one as for `label`, or "none" if every row is another person.
    positive, negative : list
        The labels of the class to detect, and of the other. With both, rows with any other label are left out.
        0/1 and true/false need neither.
    target : {"binary", "multiclass", "continuous"}, default "binary"
        The kind of label: two classes, several, or a score. It is never guessed.
    case : str, dict or list
        What carries one label within a subject, such as a visit: columns, parts of them as for `label`, or "none"
        if every row has its own label. By default, the subject.
    time : str or dict
        The column of numbers or dates that says when a row was recorded. It is a covariate; dates become days.
        By default, a lone `case` column that holds such values, unless this is "none".
    site : str or dict
        The column that says where or on what a row was recorded, or a part of one. It is a covariate.
    exclude : list of str
        The ids of subjects to leave out.
    require : list of str
        Rows with no value in one of these columns are left out.
    rename : dict
        New names for features and covariates, to match another table's: ``{"locPctJitter": "jitter"}``.
    task : str or dict
        The column, or the part of one, that says what was spoken. Each task gets its own fit.
    only : list of str
        The feature columns, by name or with the wildcards `*` and `?`. By default, all that have no other role.
    drop : list of str
        Columns to leave out, by name or wildcard.
    covariates : list of str
        Columns such as age and sex. They are not features; a baseline shows what they score alone.
    feature_sets : dict
        Named groups of features, by name or wildcard: ``{"jitter": ["Jitter*"]}``.
    where : dict
        The rows to use: ``{"sex": "F", "group": ["PD", "HC"], "age": {"min": 50}}``.
    join : list of path, DataFrame or dict
        More tables, whose columns are added. A dict has `path` or `sheet`, and may have `by` (columns, or "row"
        for line by line; by default the subject's column), `only`, `partial`, and the settings `sheet` to `columns`
        below.
    keep : list of str
        Columns to accept, whatever a guard finds in them.
    missing : list
        More spellings of a missing value, such as -999. "pitch=0" holds for one column.
    distinct_subjects : bool, default False
        Whether you know that subjects who sound alike are different people.
    subject_prefix : str
        Text to put before every id.
    name : str
        What results call the dataset. By default, the file's name.
    path : str or path
        The same as `source`, as a recipe writes it.
    sheet : str
        A workbook's sheet.
    encoding : str, default "utf-8"
        The encoding of a text file.
    separator, decimal, thousands : str
        The marks of a file that is ambiguous.
    header : int
        The row with the column names, from 1. Of two such rows, the lower.
    columns : list of str
        The names, for a file with no header.
    manifest : str or path
        For a folder: a table with a row for each recording.
    file_column : str
        The manifest's column that names the recordings.
    pattern : str
        For a folder: a regular expression for a recording's path. Each named group becomes a column.
    features : list
        For a folder: the extractors, each a name or a name with its settings. By default, the usual one for each task.
    task_kinds : dict
        For a folder: "vowel", "speech" or "ddk" for each task whose name does not say.
    sample_rate : int
        For a folder: the rate in Hz at which all recordings are measured. By default, the lowest among them.
    pitch_floor, pitch_ceiling : float
        For a folder: the range in Hz in which the pitch is sought.
    cache : bool, default False
        For a folder: whether to keep each recording's measures in the user's cache.
    jobs : int
        For a folder: how many processes measure. By default, one for each core.

    Returns
    -------
    Dataset
        Its `notes` say what was left out, and how many values are missing.

    Raises
    ------
    InputError
        For anything that could be misread or would make scores wrong. The message names the fix.

    Examples
    --------
    >>> load("oxford")
    <Dataset oxford: 195 recordings of 32 subjects (24 positive), 22 features>
    >>> table = pd.DataFrame(
    ...     {
    ...         "file": ["PD_01.wav", "PD_02.wav", "HC_03.wav", "HC_04.wav", "HC_05.wav"],
    ...         "age": [61, 70, 66, 58, 43],
    ...         "jitter_local": [0.61, 0.38, 0.42, 0.29, 0.33],
    ...         "jitter_rap": [0.31, 0.17, 0.22, 0.12, 0.19],
    ...     }
    ... )
    >>> label = {"column": "file", "pattern": "(PD|HC)"}
    >>> data = load(table, label=label, positive="PD", subject="file", only="jitter*", where={"age": {"min": 50}})
    >>> data.features, data.target.classes, data.subset
    (('jitter_local', 'jitter_rap'), ('HC', 'PD'), 'age 50 or more')
    """
    if isinstance(source, Dataset):
        return renamed(source, settings)
    if has_corpora(source, settings):
        dataset, findings = load_corpora(source, settings)
        origin = dataset.name
    else:
        asked = request(source, settings)
        with about(origin := asked.origin):
            dataset, findings = asked.assemble(asked.read())
    with about(origin):
        refuse(one_class(dataset) or findings)
    return dataset


def has_corpora(source: Loadable, settings: Mapping[str, Any]) -> bool:
    return isinstance(settings.get("path") if source is None else source, list | tuple)


def load_corpora(source: Any, settings: Mapping[str, Any]) -> tuple[Dataset, list[str]]:
    """Several corpora as one dataset, and the findings against the whole. Each must pass its own guards."""
    shared = dict(settings)
    items = shared.pop("path", None) if source is None else source
    if len(items) < 2:
        raise InputError("a list of corpora needs at least two. Give a single one without the list.")
    whole, corpora = Source.checked({name: shared[name] for name in shared if name != "join"}), []
    shared = {name: value for name, value in shared.items() if name not in ("name", "feature_sets")}
    for item in items:
        own = dict(item) if isinstance(item, Mapping) else {"path": item}
        given = own.pop("path", None)
        if isinstance(given, Dataset):
            corpora.append(renamed(given, own))
            continue
        asked = replace(request(given, shared | own), is_part=True)
        if corpora:
            asked = asked.measured_like(corpora[0])
        with about(asked.origin):
            corpus, findings = asked.assemble(asked.read())
            refuse(findings)
        corpora.append(corpus)
    with about(whole.name or joined(corpus.name for corpus in corpora)):
        return pool(corpora, whole)
