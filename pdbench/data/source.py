"""The settings that say how to read a table: a recipe's `dataset:` mapping, and `load`'s keywords."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from pdbench.audio import Extractor
from pdbench.errors import InputError, unknown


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


class SubjectPattern(BaseModel):
    """The subject is part of a column's value: the pattern's first group, or else all that it matches."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    column: Text
    pattern: Annotated[Text, Field(max_length=200)]

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        return _compiled(pattern).pattern


class Source(BaseModel):
    """How to read a table. Column names and label values match whatever their case and spacing."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    path: Text | None = None
    name: Text | None = None
    """What results call the dataset; by default the file's name without its ending."""
    label: Text | None = None
    subject: Text | SubjectPattern | None = None
    """A column, a part of one, or "none" when every row is a different person."""
    subject_prefix: Text = ""
    """Put before every id, to tell apart two files that number different people alike."""
    positive: Texts = ()
    """The label value, or values, of Parkinson's."""
    negative: Texts = ()
    """The label values of the controls. Rows with any other label are left out."""
    drop: Texts = ()
    keep: Texts = ()
    """Columns that are as they are on purpose, whatever a guard finds in them."""
    covariates: Texts = ()
    missing: Texts = ()
    """More spellings of a missing value, such as -999; or `pitch=0` for a number in one column only."""
    distinct_subjects: bool = False
    """You know that the subjects are different people, although some of them sound alike."""
    sheet: Text | None = None
    encoding: str = "utf-8"
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    decimal: Literal[".", ","] | None = None
    thousands: Literal[".", ",", " ", "'"] | None = None
    header: Annotated[int, Field(ge=1)] | None = None
    """The line or sheet row that holds the column names, from 1."""
    columns: Texts = ()
    """Names for the columns of a file that has no header."""

    # For a folder of recordings. The settings above that say how to read a file then apply to its manifest.
    manifest: Text | None = None
    """A table with a row per recording."""
    file_column: Text | None = None
    """The manifest's column that names the recordings; by default the one that names the most."""
    pattern: Annotated[Text, Field(max_length=200)] | None = None
    """A regular expression for a recording's path. Each of its named groups becomes a column."""
    sample_rate: int | None = None
    """The rate at which all are measured; by default the lowest among them."""
    pitch_floor: float = Extractor.pitch_floor
    pitch_ceiling: float = Extractor.pitch_ceiling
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

    @field_validator("subject", mode="before")
    @classmethod
    def _pattern(cls, value: object) -> object:
        # Chosen here, so that a mistake in the mapping is not also reported as "should be a string".
        if isinstance(value, Mapping):
            return SubjectPattern(**_known(value, SubjectPattern))
        return value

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

    @property
    def subject_column(self) -> str | None:
        """The column that the subject comes from; None for `subject: none`, or when none is set."""
        if isinstance(self.subject, SubjectPattern):
            return self.subject.column
        return None if self.subject is None or self.subject.casefold() == "none" else self.subject

    @property
    def text_columns(self) -> list[str]:
        """The columns to read as they are spelled, so that 007 does not become 7."""
        return [name for name in (self.label, self.subject_column) if name is not None]

    @classmethod
    def checked(cls, settings: Mapping[str, Any]) -> Self:
        """The settings, or an InputError that names the first wrong one."""
        try:
            return cls(**_known(settings, cls))
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            place = "".join(f"`{part}`: " for part in first["loc"] if str(part).isidentifier())
            raise InputError(place + cause) from None


def _known(settings: Mapping[str, Any], model: type[BaseModel]) -> Mapping[str, Any]:
    for key in settings:
        if key not in model.model_fields:
            raise InputError(unknown("setting", key, model.model_fields))
    return settings
