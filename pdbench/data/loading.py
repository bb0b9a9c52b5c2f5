"""From a name, a file or a DataFrame to a checked Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pdbench.data import feature_sets
from pdbench.data.cells import Notation
from pdbench.data.dataset import Dataset
from pdbench.data.guards import copies, faults_in_sets
from pdbench.data.pooling import pool
from pdbench.data.reader import about
from pdbench.data.request import Loadable, request
from pdbench.data.source import Source
from pdbench.data.table import Table
from pdbench.errors import InputError, joined, listed
from pdbench.targets import Binary, Multiclass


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
