"""The JSON that the service takes. It depends on the model, and so does its schema."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from pdbench.data.cells import Notation
from pdbench.data.limits import LARGEST_VALUE
from pdbench.data.tasks import TASK
from pdbench.deploy import covariates
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput, check_values
from pdbench.deploy.service import limits
from pdbench.errors import InputError, listed

_LONGEST_NUMBER = -1.2345678901234567e-100
_IDS = {
    "subject": "If given, every row is a recording of this one person.",
    "case": "If given, every row belongs to this one case of the subject, such as a visit.",
}


class Question:
    """The body of `POST /predict`: `features`, as one recording's values by name, or a list of such."""

    def __init__(self, card: ModelCard) -> None:
        self.card, self._notation = card, Notation(missing=tuple(card.data.missing))
        value: Any = Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE, allow_inf_nan=False)]
        fields = dict.fromkeys(card.names, value | None if card.accepts_missing else value)
        if len(card.tasks) > 1:  # a row needs only the features of its task
            fields = {TASK: Literal[card.task_names]} | dict.fromkeys(
                fields, NotRequired[fields[card.names[0]]]
            )
        text = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
        for covariate in card.covariates:
            kind: Any = text if covariate.levels is not None else value
            if covariate.levels and not covariate.accepts_other_levels:
                kind = Literal[tuple(covariate.levels)]
            elif covariate.role == "time":
                kind = value | text
            fields.setdefault(covariate.name, kind | None if covariate.accepts_missing else kind)
        row: Any = TypedDict("Features", fields)  # type: ignore[misc]
        # So that any body that the schema allows is also within the limit on bytes.
        row_bytes = len(json.dumps(dict.fromkeys(fields, _LONGEST_NUMBER))) + 2
        most = max(1, min(limits.JSON_ROWS, limits.JSON_BYTES // row_bytes - 1))
        rows = Annotated[list[row], Field(min_length=1, max_length=most)]
        name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARACTERS)]
        self._rows = TypeAdapter[Any](rows)
        self._id = TypeAdapter[Any](name)
        row_schema = TypeAdapter(row).json_schema()
        row_schema["examples"] = [
            {
                covariate.name: covariate.levels[0] if covariate.levels else min(covariate.range or [0])
                for covariate in card.covariates
            }
            | {feature.name: (feature.low + feature.high) / 2 for feature in card.features}
            | ({TASK: card.task_names[0]} if len(card.tasks) > 1 else {})
        ]
        self.features_schema = row_schema
        reference = {"$ref": "#/components/schemas/Features"}
        many = {"type": "array", "items": reference, "minItems": 1, "maxItems": most}
        ids = {name: self._id.json_schema() | {"description": meaning} for name, meaning in _IDS.items()}
        self.schema = {
            "type": "object",
            "properties": {"features": {"oneOf": [reference, many]}, **ids},
            "dependentRequired": {"case": ["subject"]},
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
        X = np.array([[row.get(name) for name in self.card.names] for row in rows], dtype=float)
        X = self._notation.read(pd.Series(X.ravel())).values.reshape(X.shape)
        names = self.card.task_names
        tasks = (
            np.array([row[TASK] if len(names) > 1 else names[0] for row in rows], object) if names else None
        )
        X = np.where(self.card.read_of(tasks, len(X)), X, np.nan)
        check_values(
            X, self.card, lambda row, column: f"row {row}, feature {self.card.names[column]!r}", tasks
        )
        ids = {
            name: np.full(len(X), _validated(self._id, getattr(given, name), name), dtype=object)
            for name in _IDS
            if name in given.model_fields_set
        }
        if list(ids) == ["case"]:
            raise InputError('a case belongs to a subject. Send "subject" beside "case".')
        known = pd.DataFrame(
            {covariate.name: [row[covariate.name] for row in rows] for covariate in self.card.covariates},
            dtype=object,
        )
        known = covariates.from_rows(known, self.card, lambda row, name: f"row {row}, covariate {name!r}")
        return ModelInput(X, ids.get("subject"), cases=ids.get("case"), covariates=known, tasks=tasks)


class _Envelope(BaseModel):
    model_config = ConfigDict(extra="forbid")

    features: Any
    subject: Any = None
    case: Any = None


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
