"""A pretrained speech encoder, cut off after the layer that is wanted."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.errors import InputError, listed
from pdbench.runtime.imports import uncollected

FAMILIES = {
    "whisper": ("WhisperModel", "Radford et al. 2023"),
    "wav2vec2": ("Wav2Vec2Model", "Baevski et al. 2020"),
    "hubert": ("HubertModel", "Hsu et al. 2021"),
    "wavlm": ("WavLMModel", "Chen et al. 2022"),
}
"""By `model_type`: the class in transformers, and the paper. No class is ever taken from the model's files."""
WINDOW_SECONDS = 30


def family_and_depth(folder: Path) -> tuple[str, int]:
    """The model's type and its encoder's number of layers, read without importing transformers."""
    try:
        config = json.loads((folder / "config.json").read_bytes())
        family = config["model_type"]
        if family in FAMILIES:
            return family, int(config["encoder_layers" if family == "whisper" else "num_hidden_layers"])
    except (ValueError, LookupError, TypeError):
        raise InputError("the model's config.json is damaged. Copy the model again.") from None
    raise InputError(f"the model is of the type {family!r}. pdbench runs the encoders of {listed(FAMILIES)}.")


class Encoder:
    """Its output is `hidden_states[layer]` of transformers. The later layers are not computed."""

    def __init__(self, folder: Path, layer: int) -> None:
        family, depth = family_and_depth(folder)
        self.is_whisper = family == "whisper"
        with uncollected():
            import torch
            import transformers

            reader = (
                transformers.WhisperFeatureExtractor
                if self.is_whisper
                else transformers.Wav2Vec2FeatureExtractor
            )
            model = _loaded(getattr(transformers, FAMILIES[family][0]), folder)
        self.inputs = reader.from_pretrained(folder, local_files_only=True)
        self.rate: int = self.inputs.sampling_rate
        model.encoder.layers = model.encoder.layers[:layer]
        # These two normalize after their last layer, and the others before their first.
        if layer < depth and (self.is_whisper or model.config.do_stable_layer_norm):
            model.encoder.layer_norm = torch.nn.Identity()
        if getattr(model, "adapter", None) is not None:
            model.adapter = None
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model = (model.encoder if self.is_whisper else model).eval().to(self.device)

    def mean(self, samples: np.ndarray) -> np.ndarray:
        """The mean over all frames. Each window goes through alone, so no other sound or padding can change it."""
        windows = np.array_split(
            samples.astype(np.float32), math.ceil(len(samples) / (WINDOW_SECONDS * self.rate))
        )
        total, frames = 0, 0
        with _repeatable():
            for window in windows:
                states = self._states(window)
                total, frames = total + states.sum(axis=0, dtype=np.float64), frames + len(states)
        return np.asarray(total) / frames

    def _states(self, window: np.ndarray) -> np.ndarray:
        inputs = self.inputs(window, sampling_rate=self.rate, return_tensors="pt")
        given = inputs["input_features" if self.is_whisper else "input_values"].to(self.device)
        states = self.model(given).last_hidden_state[0]
        if self.is_whisper:  # it pads every window to 30 s, and a frame spans two steps of its spectrogram
            states = states[: math.ceil(len(window) / (2 * self.inputs.hop_length))]
        return states.cpu().numpy()


def _loaded(model_class: Any, folder: Path) -> Any:
    import torch
    from transformers.utils import logging

    verbosity, has_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    # It would report the head that an encoder does not use. Weights that are missing are refused below.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model, report = model_class.from_pretrained(
            folder, local_files_only=True, weights_only=True, dtype=torch.float32, output_loading_info=True
        )
    except Exception as error:  # safetensors, pickle and torch each have their own
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"no model: its weights cannot be read ({cause}). Copy the model again.") from None
    finally:
        logging.set_verbosity(verbosity)
        if has_bar:
            logging.enable_progress_bar()
    unused = ("decoder.", "masked_spec_embed", "adapter.")
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith(unused)):
        raise InputError(f"no model: its files lack the weights {listed(missing, 3)}. Copy the model again.")
    return model


@contextmanager
def _repeatable() -> Iterator[None]:
    """One thread, as in a worker, and full precision on a GPU: the rounding depends on both."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with (
            torch.inference_mode(),
            torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=False),
        ):
            yield
    finally:
        torch.set_num_threads(threads)
