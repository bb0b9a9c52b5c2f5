"""The JSON that the service gives. Its columns depend on the model, and so does its schema."""

import re
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, Field, create_model
from pydantic_core import to_json

from pdbench.audio.tasks import KINDS
from pdbench.deploy.card import ModelCard
from pdbench.deploy.prediction import Prediction
from pdbench.deploy.service import limits
from pdbench.deploy.service.outline import Outline, UploadedTable
from pdbench.deploy.tested import Estimate
from pdbench.output.sheet import capital, metric_name
from pdbench.runtime.messages import NOTICE, printable

NOT_A_DIAGNOSIS = f"This is not a diagnosis. {NOTICE}"
_FOR_PROGRAMMERS = re.compile(r"`|curl |pdbench (?:predict|extract|train)|/predict|\bpip ")


class Problem(BaseModel):
    detail: str
    """The cause, and the fix."""
    plain: str | None = None
    """The same, without advice about settings, commands or routes."""
    table: Outline | None = None

    @classmethod
    def of(cls, detail: str, table: Outline | None = None) -> Self:
        detail = printable(detail)
        cause, *fixes = re.split(r"(?<=\.) (?=[A-Z`]|curl|pdbench)", detail)
        plain = " ".join(filter(None, [cause, *map(_without_advice, fixes)]))
        return cls(detail=detail, plain=plain, table=table)


def _without_advice(sentence: str) -> str:
    """The sentence, up to the first alternative that only a programmer could follow."""
    if not (advice := _FOR_PROGRAMMERS.search(sentence)):
        return sentence
    before = sentence[: advice.start()].rpartition(", or ")[0]
    return before and f"{before}."


class Health(BaseModel):
    status: str


class Metric(BaseModel):
    name: str
    title: str
    meaning: str


class Prompt(BaseModel):
    """What to ask the speaker to do, and for how long."""

    task: str
    prompt: str
    seconds: int


class Described(ModelCard):
    """The model card, with what a page needs to show its predictions."""

    takes_input: list[str]
    remarks: list[str]
    trained_on: str
    outputs: list[str]
    """The columns of a prediction."""
    output_decimals: int
    metrics: list[Metric]
    allowed: dict[str, str]
    """For each covariate, the values that it takes, in words."""
    prompts: list[Prompt]
    most_bytes: dict[str, int]
    """For each kind of upload."""


def described(card: ModelCard) -> str:
    return Described(
        **dict(card),
        takes_input=card.takes,
        remarks=card.cautions(),
        trained_on=f"{card.data.title}: {card.data.size}",
        outputs=list(card.target.output_columns),
        output_decimals=card.decimals,
        metrics=[
            Metric(name=name, title=capital(metric_name(name)), meaning=card.meanings[name])
            for name in card.tested
        ],
        allowed={covariate.name: covariate.allowed for covariate in card.covariates},
        prompts=[
            Prompt(task=task, prompt=KINDS[kind].prompt, seconds=KINDS[kind].seconds)
            for task, kind in card.kinds.items()
            if "audio" in card.takes
        ],
        most_bytes={"table": limits.TABLE_BYTES, "audio": limits.AUDIO_BYTES},
    ).model_dump_json()


class _Answer(BaseModel):
    entry: str
    threshold: float | None = None
    """Only for two classes."""
    rows: list[Any]
    subjects: list[Any]
    cases: list[Any]
    table: Outline | None = None
    meaning: str
    tested: dict[str, Estimate]
    """The main figures on unseen subjects."""
    notes: list[str]
    cautions: list[str]
    """Those of the notes that are about the model's tests. Show them beside the prediction."""
    notice: str


def answer_model(card: ModelCard) -> type[BaseModel]:
    """The schema of this model's answers."""
    target = card.target
    outputs = dict.fromkeys(target.output_columns, float)
    example = np.zeros((1, len(outputs)) if len(outputs) > 1 else 1)
    calls = {name: type(values[0]) for name, values in target.calls(example, card.threshold).items()}
    means = {f"{unit}_{name}": float for unit in ("subject", "case") for name in outputs}
    row = _record(
        "RowResult",
        {"row": int, **outputs, **calls, "outside_range": list[str]},
        {"name": str, "file": str, "subject": str, "case": str, "task": str, **means, "imputed": int},
    )
    group = {"recordings": int, **outputs, **calls}
    subject = _record("SubjectResult", {"subject": str, **group}, {})
    case = _record("CaseResult", {"subject": str, "case": str, **group}, {})
    lists: dict[str, Any] = {"rows": list[row], "subjects": list[subject], "cases": list[case]}  # type: ignore[valid-type]
    return create_model("Answer", __base__=_Answer, **lists)


def _record(title: str, required: dict[str, Any], optional: dict[str, Any]) -> type[BaseModel]:
    """A column's name may hold a class's name, which is any text, so it is the alias of a numbered field."""
    fields: dict[str, Any] = {
        f"column{position}": (kind, Field(... if name in required else None, alias=name, title=name))
        for position, (name, kind) in enumerate((required | optional).items())
    }
    return create_model(title, **fields)


def answer(prediction: Prediction) -> bytes:
    """An answer as JSON. Making a model of each row would take longer than reading and scoring it."""
    card, rows, records, outline = prediction.card, prediction.rows, prediction.records, None
    if isinstance(rows, UploadedTable):
        outline = rows.outline
        records = [
            {"row": None, "name": name} | record for name, record in zip(rows.names, records, strict=True)
        ]
    frame = _Answer(
        entry=card.entry,
        threshold=card.threshold,
        rows=[],
        subjects=[],
        cases=[],
        table=outline,
        meaning=card.target.meaning(),
        tested=card.tested,
        notes=prediction.notes,
        cautions=card.cautions(),
        notice=NOT_A_DIAGNOSIS,
    ).model_dump(exclude_none=True)
    return to_json(
        frame | {"rows": records, "subjects": prediction.subject_records, "cases": prediction.case_records}
    )
