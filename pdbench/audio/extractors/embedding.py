"""The mean of one layer of a pretrained speech encoder."""

from dataclasses import replace
from functools import lru_cache
from pathlib import PurePath
from typing import Self

from pdbench.audio import weights
from pdbench.audio.encoder import FAMILIES, Encoder, family_and_depth
from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.errors import InputError
from pdbench.methods.registry import register_extractor
from pdbench.runtime.paths import expanded


@register_extractor("embedding")
class Embedding(Extractor):
    """The mean over time of one layer of a Whisper, wav2vec2, HuBERT or WavLM encoder.

    It runs no code from the model's files, and uses a GPU if PyTorch finds one.

    Parameters
    ----------
    model : str, default="openai/whisper-base"
        A name on Hugging Face, or the path of a folder.
    layer : int or None, default=None
        Which layer to pool, from 1, or from -1 for the last; by default the middle one.
    revision : str or None, default=None
        A commit, tag or branch on Hugging Face; by default the newest commit.
    normalize : bool, default=False
        Whether to scale every recording to one peak level first, so that the gain changes no value.
    """

    model: str = "openai/whisper-base"
    layer: int | None = None
    revision: str | None = None
    normalize: bool = False

    libraries = ("torch", "transformers")
    extra = "embeddings"
    cost = 3
    most_workers = 8  # each holds the model

    def pinned(self) -> Self:
        folder, revision = weights.locate(self.model, self.revision)
        _, depth = family_and_depth(folder)
        layer = (depth + 1) // 2 if self.layer is None else self.layer
        if not 1 <= abs(layer) <= depth:
            raise InputError(f"`layer`: {self.model} has the layers 1 to {depth}, and no layer {layer}.")
        model = str(expanded(self.model).resolve()) if weights.is_folder(self.model) else self.model
        return replace(self, model=model, layer=layer % (depth + 1), revision=revision)

    def extract(self, take: Take) -> dict[str, float]:
        encoder = _encoder(self)
        mean = encoder.mean(take.as_recorded(encoder.rate, self.normalize))
        return {str(number): value for number, value in enumerate(mean.tolist())}

    def load(self) -> None:
        _encoder(self)

    def variant(self) -> str:
        words = [PurePath(self.model).name]
        if self.layer is not None:
            words.append(f"layer{self.layer}")
        if self.normalize:
            words.append("normalized")
        return "-".join(words)

    def method(self) -> str:
        name = PurePath(self.model).name if weights.is_folder(self.model) else self.model
        papers = "".join(f"; {paper}" for family, (_, paper) in FAMILIES.items() if family in name.casefold())
        return (
            f"the mean over time of layer {self.layer} in the frozen encoder of {name} (revision {self.revision}"
            f"{papers}){' after peak normalization' if self.normalize else ''}"
        )


@lru_cache(maxsize=4)
def _encoder(embedding: Embedding) -> Encoder:
    pinned = embedding.pinned()
    assert pinned.layer
    return Encoder(weights.locate(pinned.model, pinned.revision)[0], pinned.layer)
