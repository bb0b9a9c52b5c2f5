"""A trained model: saving it, loading it, and the one path by which it predicts."""

import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from pdbench.audio.decoding import ENDINGS
from pdbench.data import Dataset
from pdbench.data.cards import dataset_names
from pdbench.data.reader import about
from pdbench.data.request import request
from pdbench.deploy import archive, covariates, recordings, tables
from pdbench.deploy.card import ModelCard
from pdbench.deploy.model_input import ModelInput
from pdbench.deploy.prediction import Prediction
from pdbench.deploy.stored import StoredPipeline
from pdbench.errors import InputError
from pdbench.output.writing import check_writable, write_file
from pdbench.parts.fields import Columns, Matrix, Part, Pictures
from pdbench.parts.network import Network, quiet_keras
from pdbench.runtime.paths import expanded

PROBE_TOLERANCE = 1e-3
"""As a share of the largest label. Another backend or processor rounds otherwise."""


class Probe(Part):
    """Made-up recordings of one subject, and what the model said of them when it was trained."""

    X: Matrix
    plots: list[Pictures] | None
    covariates: dict[str, list[float] | list[str]]
    prediction: Columns


def probe_tasks(names: Sequence[str], count: int) -> np.ndarray | None:
    """The made-up recordings are of each task in turn."""
    return np.resize(np.array(names, object), count) if names else None


class Bundle(Part):
    card: ModelCard
    pipeline: StoredPipeline
    probe: Probe


class Model:
    """One entry, fitted on all of its subjects. `pdbench.train` and `pdbench.load_model` give one."""

    def __init__(self, bundle: Bundle) -> None:
        self.card, self._bundle = bundle.card, bundle
        self._check_probe()

    def __repr__(self) -> str:
        return self.card.summary()

    def predict(
        self, source: str | os.PathLike[str] | pd.DataFrame | Dataset | bytes, **settings: Any
    ) -> Prediction:
        """Score new recordings. The scores are for research, not diagnosis.

        Parameters
        ----------
        source : str, Path, DataFrame, Dataset or bytes
            A table, a recording (a file or its bytes), or a folder of recordings.
        **settings
            How to read a table, as for `pdbench.load`: `subject`, `case`, `sheet`, `decimal` and so on.
            `task` names a column, or for one recording the task that it is of.
            For one recording, `covariates` holds the values that the model needs, as in `{"age": 61}`.

        Returns
        -------
        Prediction
            Its `table` has a row for each recording, and its `subjects` a row for each subject. A model
            that was trained on cases gives `cases` instead of `subjects`.
        """
        with about(source if isinstance(source, str | os.PathLike) else "the input"):
            return self.score(self._read(source, settings))

    def score(self, rows: ModelInput) -> Prediction:
        """Score rows that have been read and checked."""
        rows = replace(rows, by_case=rows.by_case or bool(self.card.data.cases) or rows.cases is not None)
        try:
            return Prediction(self.card, rows, self._prediction(rows))
        except ValueError as error:
            raise InputError(
                f"the model cannot score it: {error} Check the values and their units."
            ) from None

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the bundle, whole or not at all, and return its path.

        Parameters
        ----------
        path : str or Path
            An earlier model there is replaced. Any other file is not.
        """
        file = destination(path)
        with about(file):
            content = archive.pack(self._bundle.model_dump())
        write_file(file, content)
        return file

    def _read(self, source: Any, settings: dict[str, Any]) -> ModelInput:
        named = isinstance(source, str) and source in dataset_names()
        if isinstance(source, str | os.PathLike) and not named and not os.path.exists(expanded(source)):  # noqa: PTH110
            raise InputError("there is no such file or folder. Check the path.")
        values = settings.pop("covariates") if isinstance(settings.get("covariates"), Mapping) else {}
        is_recording = isinstance(source, bytes) or (
            isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in ENDINGS
        )
        if values and not is_recording:
            raise InputError(
                "values of covariates are for one recording. Give them as columns of a table or a manifest."
            )
        if not isinstance(source, bytes | Dataset):
            asked = request(source, {})
            if asked.has_recordings:
                return recordings.read_folder(source, self.card, settings)
            if not is_recording:
                return tables.read(source, self.card, settings)
            source = asked.given
        task = settings.pop("task", None) if is_recording else None
        if settings:
            raise InputError(f"`{next(iter(settings))}` is a setting for a table or a folder. Leave it out.")
        if isinstance(source, Dataset):
            return tables.from_dataset(source, self.card)
        self.card.require_audio()
        how = "Give each, as in --covariate {0}=VALUE, or in Python covariates={{{0!r}: VALUE}}."
        known = covariates.of_recording(values, self.card, how)
        return recordings.read(source, self.card, known, task=task)

    def _prediction(self, rows: ModelInput) -> np.ndarray:
        with np.errstate(all="ignore"):  # an overflow ends as a value that the pipeline refuses
            return self._bundle.pipeline.pipeline.prediction(rows.dataset(self.card.names, self.card.target))

    def _check_probe(self) -> None:
        """It also compiles a network, so that no later prediction waits or logs."""
        probe = self._bundle.probe
        if probe.X.shape != (len(probe.prediction), len(self.card.features)) or not probe.X.size:
            raise ValueError("the card's features are not the model's")
        if [covariate.name for covariate in self.card.covariates] != list(
            self._bundle.pipeline.pipeline.covariates
        ):
            raise ValueError("the card's covariates are not the model's")
        rows = ModelInput(
            probe.X, np.zeros(len(probe.X), int), probe.plots, covariates=pd.DataFrame(probe.covariates)
        )
        rows = replace(rows, tasks=probe_tasks(self.card.task_names, len(probe.X)))
        networks = any(isinstance(part, Network) for part in self._bundle.pipeline.parts())
        with quiet_keras() if networks else nullcontext(), warnings.catch_warnings(action="ignore"):
            now = self._prediction(rows)
        tolerance = PROBE_TOLERANCE * max(map(abs, self.card.data.label_range))
        if now.shape != probe.prediction.shape or not np.abs(now - probe.prediction).max() <= tolerance:
            raise ValueError("it does not predict as it did when it was trained")


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a bundle. Nothing in the file is run, and it must predict as it did when it was trained.

    Parameters
    ----------
    path : str or Path
        The file that `pdbench train` or `Model.save` wrote.

    Returns
    -------
    Model
    """
    with about(path):
        content = archive.unpack(expanded(path))
        try:
            return Model(Bundle.model_validate(content))
        except (InputError, ImportError):
            raise
        except ValidationError as error:
            first = error.errors()[0]
            raise archive.damaged(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:200]) from None
        except Exception as error:  # arrays that do not fit together fail in each library in its own way
            raise archive.damaged(str(error).strip().partition("\n")[0][:200]) from None


def destination(path: str | os.PathLike[str]) -> Path:
    """Where a bundle may be written."""
    file = expanded(path)
    check_writable(file)
    try:
        taken = file.is_dir() or (file.is_file() and file.stat().st_size and not archive.is_bundle(file))
    except OSError as error:
        raise InputError(f"{path}: cannot write there ({error.strerror}). Choose another path.") from None
    if taken:
        raise InputError(f"{path} exists and is no pdbench model, so it is left alone. Choose another name.")
    return file
