"""The commands that make a model, apply it, and serve it."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pdbench.cli import options
from pdbench.cli.options import Device, Format
from pdbench.errors import InputError, TrainingError
from pdbench.runtime.messages import printable_lines, say
from pdbench.store import RESULTS

ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file that train wrote.", readable=False)]


def train(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="A recipe file, or a shipped one's name.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")] = Path(
        "model.pdbench"
    ),
    entry: Annotated[
        str | None, Option(metavar="NAME", help="The entry to fit.", show_default="the recipe's leader")
    ] = None,
    dataset: options.OtherDataset = None,
    overrides: options.Overrides = None,
    results: options.Results = RESULTS,
    jobs: options.Jobs = None,
    device: options.DeviceOption = Device.auto,
) -> None:
    """Fit one entry on all subjects, and write it with its model card as one file."""
    from pdbench.api import running as api

    try:
        model = api.train(
            recipe,
            output,
            entry=entry,
            dataset=dataset,
            overrides=options.assignments(overrides),
            results=results,
            jobs=jobs,
            device=device.value,
        )
    except TrainingError as error:
        say(f"{error}\nNo model was written.")
        raise typer.Exit(1) from None
    print(printable_lines(model.card.summary()))
    say(f"Wrote {output}. To use it: pdbench predict {shlex.quote(str(output))} INPUT")
    for name, cause in model.card.validation.failed.items():
        say(f"{name} failed, so at most its complete repeats were compared: {cause}")
    if model.card.validation.failed:
        raise typer.Exit(1)


def predict(
    model: ModelFile,
    source: Annotated[
        str, Argument(metavar="INPUT", help="A table, a recording, or a folder of recordings.")
    ],
    subject: options.Subject = None,
    task: Annotated[
        str | None, Option(metavar="NAME", help="The task of one recording, or a table's column of tasks.")
    ] = None,
    covariates: Annotated[
        list[str] | None,
        Option("--covariate", metavar="NAME=VALUE", help="For one recording, if the model needs it: age=61."),
    ] = None,
    settings: options.Settings = None,
    kind: options.FormatOption = Format.table,
) -> None:
    """Give a trained model's prediction for each recording, and for each subject or case."""
    from pdbench.deploy.model import load_model

    given = options.file_settings(None, subject, None, settings)
    if task:
        given["task"] = task
    if covariates:
        for stray in (text for text in covariates if "=" not in text):
            raise InputError(f"--covariate {stray}: write it as NAME=VALUE, such as age=61.")
        given["covariates"] = dict(text.rsplit("=", 1) for text in covariates)
    prediction = load_model(model).predict(source, **given)
    if kind in (Format.csv, Format.json):  # the other formats hold the notes themselves
        for note in prediction.notes:
            say(note)
    options.emit(prediction, kind)
    if prediction.rows.skipped:
        raise typer.Exit(1)


def serve(
    model: ModelFile,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but a loopback one needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None,
        Option(metavar="SECRET", envvar="PDBENCH_TOKEN", help="What clients must send. Prefer the variable."),
    ] = None,
    certificate: Annotated[
        Path | None, Option(metavar="FILE", help="Serve HTTPS: a PEM file with the certificate and its key.")
    ] = None,
    jobs: Annotated[
        int | None,
        Option(
            metavar="N", min=1, max=64, help="Processes that read uploads.", show_default="the cores, up to 4"
        ),
    ] = None,
) -> None:
    """Put a trained model behind a REST service and a page for phones."""
    from pdbench.deploy.service import server

    server.serve(model, host, port, token, certificate, jobs)
