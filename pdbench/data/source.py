"""The settings that say how to read a table: a recipe's `dataset:` mapping, and `load`'s keywords."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from pdbench.audio.take import AudioSettings
from pdbench.errors import InputError, unknown
from pdbench.targets import TARGETS, Binary


def _text(value: object) -> object:
    """YAML reads `positive: 1` as a number, and Python callers pass paths and NumPy scalars."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, int | float | np.number | np.bool_) else value


def _several(value: object) -> object:
    if value is None:
        return ()
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else (value,)


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_several)]


def as_yaml(column: str) -> str:
    """A column's name as a recipe writes it."""
    return column if re.fullmatch(r"[A-Za-z][\w .]*", column) else "'{}'".format(column.replace("'", "''"))


class ColumnPattern(BaseModel):
    """Part of a column's value: the pattern's first group, or else all that it matches."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    column: Text
    pattern: Annotated[Text, Field(max_length=200)]

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        return _compiled(pattern).pattern


def column_of(part: str | ColumnPattern | None) -> str | None:
    return part.column if isinstance(part, ColumnPattern) else part


def is_none(part: object) -> bool:
    """Whether a setting has the word "none" in place of a column."""
    return isinstance(part, str) and part.casefold() == "none"


class Range(BaseModel):
    """The numbers from `min` to `max`, both included."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _is_range(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give `min`, `max` or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"`min` is {self.min:g}, which is above `max`.")
        return self


Condition = Range | tuple[str, ...]


class Layout(BaseModel):
    """How one file is written."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    sheet: Text | None = None
    encoding: str = "utf-8"
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    thousands: Literal[".", ",", " ", "'"] | None = None
    header: Annotated[int, Field(ge=1)] | None = None
    """The line or sheet row that holds the column names, from 1."""
    columns: Texts = ()
    """Names for the columns of a file that has no header."""

    @field_validator("encoding")
    @classmethod
    def _is_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"unknown encoding {name!r}. Usual ones are utf-8, cp1252 and utf-16.") from None
        return name

    @field_validator("separator")
    @classmethod
    def _separates(cls, mark: str | None) -> str | None:
        if mark and (not mark.isascii() or mark in '"\r\n\0'):
            raise ValueError(f"{mark!r} cannot separate columns. Usual ones are ',', ';' and a tab.")
        return mark

    @model_validator(mode="before")
    @classmethod
    def _marks(cls, settings: Any) -> Any:
        if isinstance(settings, Mapping) and settings.get("thousands") in (".", ","):
            decimal = "," if settings["thousands"] == "." else "."
            if settings.get("decimal") not in (None, decimal):
                raise InputError("`decimal` and `thousands` are the same mark. Change one.")
            return {**settings, "decimal": decimal}
        return settings


class Join(Layout):
    """Another table, whose columns are added to the first table's rows."""

    path: Text | None = None
    """By default the first table's own workbook."""
    by: Texts = ()
    """The columns to match on, or "row" to match line by line. By default the subject's column."""
    only: Texts = ()
    """The columns to add, by name or wildcard. By default all."""
    partial: bool = False
    """Whether rows of the first table may have no row in this one."""

    @model_validator(mode="after")
    def _names_a_table(self) -> Self:
        if self.path is None and self.sheet is None:
            raise ValueError("give the other table's `path`, or its `sheet` in the same workbook.")
        return self

    @property
    def is_by_row(self) -> bool:
        return [name.casefold() for name in self.by] == ["row"]

    @property
    def title(self) -> str:
        """How messages and notes refer to it. It names no folder, since notes are stored with results."""
        sheet = "" if self.sheet is None else f"sheet {self.sheet!r}"
        return f"{PurePath(self.path or '').name} {sheet}".strip()


def with_join_paths(settings: Mapping[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """Unchecked settings, with `change` applied to each path or DataFrame under `join`.

    >>> with_join_paths({"join": ["a.csv", {"sheet": "B"}]}, str.upper)
    {'join': [{'path': 'A.CSV'}, {'sheet': 'B'}]}
    """
    if not (joins := _joins(settings.get("join"))):
        return dict(settings)
    for join in joins:
        if isinstance(join.get("path"), str | os.PathLike | pd.DataFrame):
            join["path"] = change(join["path"])
    return {**settings, "join": joins}


def _joins(value: object) -> list[dict[str, Any]]:
    """`join` in its long form: a list of mappings."""
    items: Any = (value,) if isinstance(value, pd.DataFrame | Join) else _several(value)
    plain = (item.model_dump(exclude_defaults=True) if isinstance(item, Join) else item for item in items)
    return [dict(item) if isinstance(item, Mapping) else {"path": item} for item in plain]


class Source(Layout):
    """How to read a table. Column names and label values match whatever their case and spacing."""

    path: Text | None = None
    name: Text | None = None
    """What results call the dataset; by default the file's name without its ending."""
    label: Text | ColumnPattern | None = None
    """A column, or a part of one."""
    target: str = "binary"
    """The kind of label."""
    subject: Text | ColumnPattern | None = None
    """A column, a part of one, or "none" when every row is a different person."""
    case: tuple[Text | ColumnPattern, ...] = ()
    """What carries one label within a subject: columns, parts of them, or "none" when every row does."""
    time: Text | ColumnPattern | None = None
    """The column of numbers or dates that says when a row was recorded. By default a lone `case` column."""
    site: Text | ColumnPattern | None = None
    """The column, or the part of one, that says where or on what a row was recorded."""
    task: Text | ColumnPattern | None = None
    """The column, or the part of one, that says what was spoken. Each task gets its own fit."""
    exclude: Texts = ()
    """The ids of subjects to leave out."""
    require: Texts = ()
    """Rows with no value in one of these columns are left out."""
    subject_prefix: Text = ""
    """Put before every id, to tell apart two files that number different people alike."""
    positive: Texts = ()
    """The label value, or values, of the class to detect."""
    negative: Texts = ()
    """The label values of the controls. Rows with any other label are left out."""
    only: Texts = ()
    """The feature columns, by name or wildcard. By default, every column that has no other role."""
    feature_sets: dict[Text, Texts] = {}
    """Named groups of features, by name or wildcard."""
    where: dict[Text, Condition] = {}
    """By column: the values, or the range, of the rows to use."""
    join: tuple[Join, ...] = ()
    rename: dict[Text, Text] = {}
    """New names for features and covariates, by their names in the table, so that they match another table's."""
    drop: Texts = ()
    keep: Texts = ()
    """Columns to accept, whatever a guard finds in them."""
    covariates: Texts = ()
    missing: Texts = ()
    """More spellings of a missing value, such as -999; or `pitch=0` for a number in one column only."""
    distinct_subjects: bool = False
    """You know that the subjects are different people, although some of them sound alike."""

    # For a folder of recordings. The settings above that say how to read a file then apply to its manifest.
    manifest: Text | None = None
    """A table with a row per recording."""
    file_column: Text | None = None
    """The manifest's column that names the recordings; by default the one that names the most."""
    pattern: Annotated[Text, Field(max_length=200)] | None = None
    """A regular expression for a recording's path. Each of its named groups becomes a column."""
    features: Annotated[tuple[Any, ...], BeforeValidator(_several)] = ()
    """The extractors, each a name or a name with its settings. By default the usual one for each task."""
    task_kinds: dict[Text, Text] = {}
    """By task: vowel, speech or ddk, where its name does not say."""
    sample_rate: int | None = None
    """The rate at which all are measured; by default the lowest among them."""
    pitch_floor: float = AudioSettings.pitch_floor
    pitch_ceiling: float = AudioSettings.pitch_ceiling
    cache: bool = False
    """Whether to keep each recording's measures in the user's cache."""
    jobs: int | None = None
    """How many processes measure; by default, or with -1, one for each core."""

    @field_validator("pattern")
    @classmethod
    def _has_groups(cls, pattern: str | None) -> str | None:
        if pattern is not None and not _compiled(pattern).groupindex:
            raise ValueError("it has no named group. Write it as in '(?P<label>PD|HC)/(?P<subject>[^_]+)'.")
        return pattern

    @field_validator("jobs")
    @classmethod
    def _cores(cls, jobs: int | None) -> int | None:
        if jobs is not None and jobs < 1 and jobs != -1:
            raise ValueError(f"it must be at least 1, not {jobs}.")
        return None if jobs == -1 else jobs

    # The next validators choose among a union's types, so that one mistake is not reported once for each type.

    @field_validator("label", "subject", "time", "site", "task", mode="before")
    @classmethod
    def _pattern(cls, value: object) -> object:
        if isinstance(value, Mapping):
            return ColumnPattern(**_known(value, ColumnPattern))
        if isinstance(value, list | tuple):
            raise ValueError("give one column.")
        return value

    @field_validator("case", mode="before")
    @classmethod
    def _parts(cls, value: object) -> object:
        parts: Any = (value,) if isinstance(value, ColumnPattern) else _several(value)
        if len(parts) > 1 and any(map(is_none, parts)):
            raise ValueError("give columns or none, not both.")
        return [cls._pattern(part) for part in parts]

    @field_validator("where", mode="before")
    @classmethod
    def _conditions(cls, where: object) -> object:
        if not isinstance(where, Mapping | None):
            raise ValueError("give each column its values or its range, as in {sex: F, age: {min: 50}}.")
        return {name: _condition(name, given) for name, given in (where or {}).items()}

    @field_validator("join", mode="before")
    @classmethod
    def _tables(cls, value: object) -> object:
        return [Join(**_known(join, Join)) for join in _joins(value)]

    @field_validator("feature_sets", mode="before")
    @classmethod
    def _sets(cls, sets: object) -> object:
        if not isinstance(sets, Mapping | None):
            raise ValueError(
                "give each set a name and its columns, as in {jitter: [Jitter*], mfcc: [mfcc*]}."
            )
        return sets or {}

    @field_validator("rename", mode="before")
    @classmethod
    def _names(cls, names: object) -> object:
        if not isinstance(names, Mapping | None):
            raise ValueError("give each column its new name, as in {locPctJitter: jitter}.")
        return names or {}

    @field_validator("target")
    @classmethod
    def _is_target(cls, name: str) -> str:
        if name.casefold() not in TARGETS:
            raise ValueError(
                f"{unknown('target', name, TARGETS)} A score is continuous, and three or more classes are multiclass."
            )
        return name.casefold()

    @model_validator(mode="after")
    def _has_two_classes(self) -> Self:
        if (self.positive or self.negative) and self.target != Binary.name:
            raise ValueError(
                f"`{'positive' if self.positive else 'negative'}` names one of two classes, and `target` is "
                f"{self.target}. Remove one of the two settings. To use only some labels, choose them with `where`."
            )
        return self

    @property
    def is_case_per_row(self) -> bool:
        return any(map(is_none, self.case))

    @property
    def label_column(self) -> str | None:
        return column_of(self.label)

    @property
    def label_pattern(self) -> str | None:
        return self.label.pattern if isinstance(self.label, ColumnPattern) else None

    @property
    def subject_pattern(self) -> str | None:
        return self.subject.pattern if isinstance(self.subject, ColumnPattern) else None

    @property
    def subject_column(self) -> str | None:
        """The column that the subject comes from; None for `subject: none`, or when none is set."""
        return None if is_none(self.subject) else column_of(self.subject)

    @property
    def text_columns(self) -> list[str]:
        """The columns to read as they are spelled, so that 007 does not become 7."""
        parts = (
            column_of(part) for part in (*self.case, self.time, self.site, self.task) if not is_none(part)
        )
        names = (self.label_column, self.subject_column, *parts, *self.join_columns)
        return [name for name in names if name is not None]

    @property
    def join_columns(self) -> list[str]:
        """The columns that `by` names."""
        return [name for join in self.join if not join.is_by_row for name in join.by]

    @property
    def named_columns(self) -> list[str]:
        """Every column that a setting gives a role."""
        return [
            *self.text_columns,
            *self.only,
            *self.drop,
            *self.keep,
            *self.covariates,
            *self.where,
            *self.require,
            *self.rename,
        ]

    @classmethod
    def checked(cls, settings: Mapping[str, Any]) -> Self:
        """The settings, or an InputError that names the first wrong one."""
        try:
            return cls(**_known(settings, cls))
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            place = "".join(f"`{name}`: " for name in first["loc"] if str(name).isidentifier())
            raise InputError(place + cause) from None


def _condition(column: str, given: Any) -> Condition:
    if isinstance(given, Mapping):
        return Range(**_known(given, Range))
    if isinstance(given, Range):
        return given
    values: Any = _several(given)
    spelled = tuple(_text(value) for value in values)
    if not spelled or not all(isinstance(value, str) for value in spelled):
        raise ValueError(f"give {column!r} a value, a list of values, or a range such as {{min: 50}}.")
    return tuple(map(str, spelled))


def _known(settings: Mapping[str, Any], model: type[BaseModel]) -> Mapping[str, Any]:
    for key in settings:
        if key not in model.model_fields:
            raise InputError(unknown("setting", key, model.model_fields))
    return settings
