"""The routes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Header, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from pdbench.deploy import covariates
from pdbench.deploy.model import Model
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.service import limits, messages, page, uploads
from pdbench.deploy.service.gate import Gate
from pdbench.deploy.service.messages import Described, Health, Problem
from pdbench.deploy.service.outline import TableError
from pdbench.deploy.service.question import Question
from pdbench.deploy.service.readers import Readers
from pdbench.errors import InputError, unknown
from pdbench.version import __version__

JSON_THREADS = 2
_REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The service has no token, and the request did not come from localhost.",
    408: "The body took too long to arrive.",
    413: "The body is too large, has too many rows, or is too long a recording.",
    415: "The body is a form.",
    422: "The model cannot score this input.",
    429: "Too many requests are in progress.",
}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
# FastAPI would hand any telemetry that the host has set up the requests' details.
_NO_TELEMETRY: Any = dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False)

Name = Annotated[str | None, Query(max_length=limits.NAME_CHARACTERS)]


def create_app(model: Model, token: str | None = None, jobs: int = 1) -> FastAPI:
    """The service as an ASGI application. `jobs` processes read its uploads."""
    card = model.card

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.readers = Readers(card, jobs)
        try:
            yield
        finally:
            app.state.readers.close()

    app = FastAPI(
        title="pdbench",
        version=__version__,
        description=f"Scores from one trained model. {messages.NOT_A_DIAGNOSIS}",
        lifespan=lifespan,
        docs_url=None,  # both viewers load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        telemetry=_NO_TELEMETRY,
        exception_handlers={InputError: _refuse, RequestValidationError: _refuse},
    )
    described, question, answer = messages.described(card), Question(card), messages.answer_model(card)
    json_threads, upload_threads = CapacityLimiter(JSON_THREADS), CapacityLimiter(jobs)

    async def scored(read: Callable[[], ModelInput], threads: CapacityLimiter) -> Response:
        content = await to_thread.run_sync(lambda: messages.answer(model.score(read())), limiter=threads)
        return Response(content, media_type="application/json")

    def route(path: str, input_type: str, content: dict[str, Any]) -> Callable[..., Any]:
        """A route that the model cannot serve says why, and is left out of the schema."""
        return app.post(
            path,
            response_model=answer,
            responses=_responses(*_REFUSALS),
            openapi_extra={"requestBody": {"required": True, "content": content}},
            include_in_schema=input_type in card.takes,
        )

    @app.get("/health", responses=_responses(403), openapi_extra={"security": []})
    async def health() -> Health:
        """Whether the service is up. It needs no token."""
        return Health(status="ok")

    @app.get("/model", response_model=Described, responses=_responses(401, 403))
    async def model_card() -> Response:
        """The model card."""
        return Response(described, media_type="application/json")

    @route("/predict", "table", {"application/json": {"schema": question.schema}})
    async def predict(request: Request) -> Response:
        """Score one recording's features, or a list of them."""
        body = await request.body()
        return await scored(lambda: question.read(body), json_threads)

    @route("/predict/table", "table", _FILE)
    async def predict_table(
        request: Request,
        subject: Name = None,
        case: Name = None,
        task: Name = None,
        sheet: Name = None,
        encoding: Name = None,
        decimal: Literal[".", ","] | None = None,
        thousands: Literal[".", ",", " ", "'"] | None = None,
    ) -> Response:
        """Score a CSV, Excel, Parquet, SPSS or Stata file, sent as the body.

        `subject`, `case` and `task` name columns.
        """
        given = {
            "subject": subject,
            "case": case,
            "task": task,
            "sheet": sheet,
            "encoding": encoding,
            "decimal": decimal,
            "thousands": thousands,
        }
        if others := [name for name in request.query_params if name not in given]:
            raise InputError(unknown("query parameter", others[0], given))
        settings = {name: value for name, value in given.items() if value}
        body = await request.body()
        return await scored(lambda: app.state.readers.read(uploads.table, body, settings), upload_threads)

    @route("/predict/audio", "audio", _FILE)
    async def predict_audio(
        request: Request,
        task: Annotated[list[str], Query(default_factory=list, include_in_schema=len(card.tasks) > 1)],
        size: Annotated[list[int], Query(default_factory=list, include_in_schema=len(card.tasks) > 1)],
        # A header, since a proxy would write a person's age and sex to its log if they were in the address.
        given: Annotated[
            str,
            Header(
                alias="Covariates",
                description="As in a query: age=61&sex=F",
                include_in_schema=bool(card.asked),
            ),
        ] = "",
    ) -> Response:
        """Score a recording, sent as the body. It is never written to disk.

        To combine one speaker's tasks, send their files end to end, with a `task` and a `size` in bytes for each.
        """
        card.require_audio()
        values = dict(parse_qsl(given, keep_blank_values=True))
        known = covariates.of_recording(values, card, "Send each in a header, as in `Covariates: {}=VALUE`.")
        body = await request.body()
        return await scored(
            lambda: app.state.readers.read(uploads.audio, body, known, task, size), upload_threads
        )

    schema = app.openapi()
    schema["components"]["schemas"]["Features"] = question.features_schema
    if token:
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
    app.add_middleware(Gate, token=token, public={"/health", *page.mount(app)})
    app.openapi = lambda: schema  # type: ignore[method-assign]
    return app


def _responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _REFUSALS[status]} for status in statuses}


async def _refuse(request: Request, error: Exception) -> Response:
    detail = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail = f"`{first['loc'][-1]}`: {first['msg']}."
    problem = Problem.of(detail, error.outline if isinstance(error, TableError) else None)
    status = 413 if isinstance(error, limits.TooLargeError) else 422
    return JSONResponse(problem.model_dump(exclude_none=True), status)
