"""The JSON that the service takes and gives. What it takes depends on the model, and so does its schema."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from pdbench.data.cells import Notation
from pdbench.data.limits import LARGEST_VALUE
from pdbench.deploy.card import Estimate, ModelCard
from pdbench.deploy.model_input import ModelInput, check_values
from pdbench.deploy.prediction import Prediction
from pdbench.deploy.service import limits
from pdbench.errors import InputError, listed
from pdbench.runtime.messages import NOTICE

_LONGEST_NUMBER = -1.2345678901234567e-100
NOT_A_DIAGNOSIS = f"This is not a diagnosis. {NOTICE}"


class Problem(BaseModel):
    detail: str
    """The cause, and the fix."""


class Health(BaseModel):
    status: str


class Described(ModelCard):
    """The model card."""

    takes_input: list[str]
    remarks: list[str]


class RowResult(BaseModel):
    row: int
    """The recording's place in the input, from 0."""
    file: str | None = None
    subject: str | None = None
    probability: float
    subject_probability: float | None = None
    above_threshold: bool
    """Of the subject's probability, where there is a subject."""
    outside_range: list[str]
    """The features that lie far outside their training range."""
    imputed: int | None = None


class SubjectResult(BaseModel):
    subject: str
    recordings: int
    probability: float
    above_threshold: bool


class Answer(BaseModel):
    entry: str
    threshold: float
    rows: list[RowResult]
    subjects: list[SubjectResult]
    tested: dict[str, Estimate]
    """AUC, sensitivity and specificity on unseen subjects."""
    notes: list[str]
    notice: str


def answer(prediction: Prediction) -> bytes:
    """An `Answer` as JSON. Making a model of each row would take longer than reading and scoring it."""
    card, scores = prediction.card, prediction.card.validation.scores
    frame = Answer(
        entry=card.entry,
        threshold=card.threshold,
        rows=[],
        subjects=[],
        tested={name: scores[name] for name in ("auc", "sensitivity", "specificity") if name in scores},
        notes=prediction.notes,
        notice=NOT_A_DIAGNOSIS,
    ).model_dump(exclude_none=True)
    return to_json(frame | {"rows": prediction.records, "subjects": prediction.subject_records})


class Question:
    """The body of `POST /predict`: `features`, as one recording's values by name, or a list of such."""

    def __init__(self, card: ModelCard) -> None:
        self.card, self._notation = card, Notation(missing=tuple(card.data.missing))
        value: Any = Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE, allow_inf_nan=False)]
        fields = dict.fromkeys(card.names, value | None if card.accepts_missing else value)
        row: Any = TypedDict("Features", fields)  # type: ignore[misc]
        # So that any body that the schema allows is also within the limit on bytes.
        row_bytes = len(json.dumps(dict.fromkeys(card.names, _LONGEST_NUMBER))) + 2
        most = max(1, min(limits.JSON_ROWS, limits.JSON_BYTES // row_bytes - 1))
        rows = Annotated[list[row], Field(min_length=1, max_length=most)]
        subject = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
        self._rows = TypeAdapter[Any](rows)
        self._subject = TypeAdapter[Any](subject)
        row_schema = TypeAdapter(row).json_schema()
        row_schema["examples"] = [
            {feature.name: (feature.low + feature.high) / 2 for feature in card.features}
        ]
        self.features_schema = row_schema
        reference = {"$ref": "#/components/schemas/Features"}
        many = {"type": "array", "items": reference, "minItems": 1, "maxItems": most}
        about = {"description": "If given, every row is a recording of this one person."}
        self.schema = {
            "type": "object",
            "properties": {
                "features": {"oneOf": [reference, many]},
                "subject": self._subject.json_schema() | about,
            },
            "required": ["features"],
            "additionalProperties": False,
        }

    def read(self, body: bytes) -> ModelInput:
        self.card.require_table()
        try:
            given = _Envelope.model_validate_json(body)
        except ValidationError as error:
            raise InputError(f'{_cause(error, ())} Send {{"features": {{"NAME": VALUE, ...}}}}.') from None
        rows = given.features if isinstance(given.features, list) else [given.features]
        rows = _validated(self._rows, rows, "features")
        X = np.array([[row[name] for name in self.card.names] for row in rows], dtype=float)
        X = self._notation.read(pd.Series(X.ravel())).values.reshape(X.shape)
        check_values(X, self.card, lambda row, column: f"row {row}, feature {self.card.names[column]!r}")
        if "subject" not in given.model_fields_set:
            return ModelInput(X)
        return ModelInput(
            X, np.full(len(X), _validated(self._subject, given.subject, "subject"), dtype=object)
        )


class _Envelope(BaseModel):
    model_config = ConfigDict(extra="forbid")

    features: Any
    subject: Any = None


def _validated(adapter: TypeAdapter[Any], value: Any, name: str) -> Any:
    try:
        return adapter.validate_python(value, strict=True)
    except ValidationError as error:
        raise InputError(_cause(error, [name])) from None


def _cause(error: ValidationError, start: Sequence[str]) -> str:
    """The first problem; or all the features that the first faulty row lacks."""
    problems = error.errors(include_input=False, include_url=False, include_context=False)
    *within, _ = place = problems[0]["loc"] or ("the body",)
    absent = [
        problem["loc"][-1]
        for problem in problems
        if problem["type"] == "missing" and list(problem["loc"][:-1]) == within
    ]
    if absent:
        return f"{f'row {within[0]}' if within else 'the body'} lacks {listed(map(repr, absent), 30)}."
    parts = [
        f"row {key}" if isinstance(key, int) else key[:80] for key in (problems[0]["loc"] if start else place)
    ]
    return f"{', '.join([*start, *parts])}: {problems[0]['msg']}."
