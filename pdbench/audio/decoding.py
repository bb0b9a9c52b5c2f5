"""Decoding: from a file's bytes to mono samples, through the FFmpeg libraries inside PyAV."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from pdbench.audio import limits
from pdbench.errors import InputError

Recording = str | os.PathLike[str] | bytes
ENDINGS = (
    ".wav",
    ".wave",
    ".flac",
    ".mp3",
    ".m4a",
    ".mp4",
    ".aac",
    ".ogg",
    ".oga",
    ".opus",
    ".webm",
    ".weba",
)
# The format is found from the content. Other demuxers read playlists, which name more files or URLs to open.
_OPTIONS = {"format_whitelist": "wav,flac,mp3,mov,aac,ogg,matroska", "protocol_whitelist": "none"}
_FORMATS = "WAV, FLAC, MP3, m4a, AAC, Ogg or WebM"
_CUT_SHORT = "broken: it ends before the length that its header states. Copy or export it again."
_STREAMED = 0x7F000000  # a program that cannot know a WAV's size in advance states one above this


@dataclass(frozen=True, eq=False)
class Sound:
    samples: np.ndarray
    """The mean of the channels, with full scale at 1."""
    rate: int
    codec: str

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


def require_extra() -> None:
    """Refuse to go on without the libraries of the `audio` extra."""
    if not all(map(find_spec, ("av", "parselmouth", "soxr"))):
        raise InputError(
            'reading recordings needs pdbench\'s audio extra: pip install ".[audio]" in the checkout. '
            "It brings in Praat, which is under the GPL."
        )


def content_of(recording: Recording) -> bytes:
    """The bytes of a recording that is within the limit on size."""
    if isinstance(recording, bytes):
        _check_size(len(recording))
        return recording
    path = Path(recording)
    try:
        if not path.is_file():
            raise InputError("missing: there is no such file. Check the path.")
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"unreadable: {error.strerror}. Check its permissions.") from None


def stated_rate(content: bytes) -> int:
    """The sample rate, from the header alone."""
    with _opened(content) as (_, stream):
        return stream.codec_context.sample_rate


def decode(content: bytes, max_seconds: float = limits.LONGEST_SECONDS) -> Sound:
    """The first audio stream. Decoding stops as soon as it passes `max_seconds`."""
    max_seconds = min(max_seconds, limits.LONGEST_SECONDS)
    if content[:4] == b"RIFF" and len(content) + 64 < int.from_bytes(content[4:8], "little") < _STREAMED:
        raise InputError(_CUT_SHORT)
    with _opened(content) as (container, stream):
        rate, chunks, count = stream.codec_context.sample_rate, [np.zeros(0)], 0
        for chunk in _mono(container, stream):
            chunks.append(chunk)
            if (count := count + len(chunk)) > max_seconds * rate:
                raise InputError(f"too long: it runs past the limit of {max_seconds:g} s. Cut it shorter.")
        # Only these formats state their length; that of the others may be an estimate.
        stated = stream.duration if container.format.name.startswith(("flac", "mov")) else None
        if stated and count / rate < stated * stream.time_base - 0.25:
            raise InputError(_CUT_SHORT)
        sound = Sound(np.concatenate(chunks), rate, stream.codec_context.codec.canonical_name)
    if not (np.abs(sound.samples) < 2**32).all():
        raise InputError("broken: some samples are infinite or not numbers. Export it again.")
    return sound


def resampled(samples: np.ndarray, rate: int, wanted: int) -> np.ndarray:
    """The samples at another rate. soxr leaves no aliasing that a measure could see."""
    import soxr

    return samples if rate == wanted else soxr.resample(samples, rate, wanted)


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"too large: {size:,} bytes is over the limit of {limits.FILE_BYTES:,}. Cut it shorter."
        )


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[Any, Any]]:
    require_extra()
    import av

    if not content:
        raise InputError("broken: the file is empty. Copy or export it again.")
    # A tag need not be UTF-8. PyAV 19 allows that by itself, and no longer has the option.
    tags: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    try:
        with av.open(io.BytesIO(content), "r", options=_OPTIONS, **tags) as container:
            stream = next(iter(container.streams.audio), None)
            if stream is None or stream.codec_context is None or not stream.codec_context.sample_rate:
                raise InputError(f"broken: it holds no audio that can be decoded. Export it as {_FORMATS}.")
            if not limits.LOWEST_RATE <= (rate := stream.codec_context.sample_rate) <= limits.HIGHEST_RATE:
                raise InputError(
                    f"unsupported: its sample rate, {rate} Hz, is outside {limits.LOWEST_RATE} to "
                    f"{limits.HIGHEST_RATE} Hz. Record it again."
                )
            if stream.codec_context.channels > limits.CHANNELS:
                raise InputError(f"unsupported: it has over {limits.CHANNELS} channels. Export it as mono.")
            yield container, stream
    except InputError:
        raise
    except (av.FFmpegError, ValueError, OSError):  # the last two come from PyAV's filters and from seeking
        raise InputError(f"broken: it is not a whole {_FORMATS} file. Copy or export it again.") from None


def _mono(container: Any, stream: Any) -> Iterator[np.ndarray]:
    import av

    rate, to_float = stream.codec_context.sample_rate, av.AudioResampler(format="dbl")
    for frame in container.decode(stream):
        if frame.sample_rate != rate:
            raise InputError("broken: its sample rate changes midway. Export it again.")
        for converted in to_float.resample(frame):
            yield converted.to_ndarray().reshape(converted.samples, -1).mean(axis=1)
