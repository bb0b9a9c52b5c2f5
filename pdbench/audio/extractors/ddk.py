"""The rhythm of fast repeated syllables, such as "pa-ta-ka" (diadochokinesis)."""

import numpy as np

from pdbench.audio.envelope import STEP, band_power, decibels, peaks
from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.audio.utterance import Utterance
from pdbench.errors import InputError
from pdbench.methods.registry import register_extractor

VOWEL_BAND_HZ = (100, 1000)
"""The bursts of /t/ and /k/ lie mostly above it, so a syllable has one peak."""
DIP_DB = 5
WEAKEST_DB = 15
"""Below the neighbouring syllables. A weaker peak is a burst or a noise."""
SHORTEST_INTERVAL_SECONDS = 0.08
BREATH_INTERVALS = 3
"""An interval of over this many times the median is a breath, and is left out."""
FEWEST_INTERVALS = 6


@register_extractor("ddk")
class Diadochokinesis(Extractor):
    """The rate, regularity and decay of repeated syllables, such as "pa-ta-ka".

    The measures have not been validated on a clinical corpus.
    """

    tasks = ("ddk",)
    libraries = ("praat-parselmouth",)
    extra = "audio"

    def extract(self, take: Take) -> dict[str, float]:
        utterance = take.shared(Utterance)
        level = decibels(band_power(utterance.samples, *VOWEL_BAND_HZ, 0.04))
        tops = _syllables(level, utterance.speaking)
        onsets, ends = _edges(level, tops)
        intervals = np.diff(onsets)
        steady = intervals <= BREATH_INTERVALS * np.median(intervals) if len(intervals) else np.zeros(0, bool)
        if steady.sum() < FEWEST_INTERVALS:
            raise InputError(
                f"few syllables: it has {len(tops)} distinct ones, and needs {FEWEST_INTERVALS + 1} in a row. "
                "Record a longer take."
            )
        in_pair = steady[1:] & steady[:-1]
        change = (np.abs(np.diff(intervals)) / (intervals[1:] + intervals[:-1]) * 2)[in_pair]
        middles, intervals = (onsets[:-1] + intervals / 2)[steady], intervals[steady]
        return {
            "rate_hz": 1 / intervals.mean(),
            "interval_sd_s": intervals.std(ddof=1),
            "interval_cv": intervals.std(ddof=1) / intervals.mean(),
            "interval_npvi": change.mean() if len(change) else np.nan,
            "rate_slope_hz_per_s": np.polyfit(middles, 1 / intervals, 1)[0],
            "vowel_s": float(np.median(ends - onsets)),
            "intensity_sd_db": level[tops].std(ddof=1),
            "intensity_slope_db_per_s": np.polyfit(onsets, level[tops], 1)[0],
        }

    def method(self) -> str:
        return (
            "the rate, regularity and decay of repeated syllables (after Rusz et al. 2011), which have not been "
            "validated on a clinical corpus"
        )


def _syllables(level: np.ndarray, speaking: np.ndarray) -> np.ndarray:
    """The frame of each syllable's peak."""
    found = peaks(level, DIP_DB)
    tops: list[int] = []
    for frame in found[speaking[found]].tolist():
        nearby = level[max(0, frame - round(0.3 / STEP)) : frame + round(0.3 / STEP)]
        if level[frame] < nearby.max() - WEAKEST_DB:
            continue
        if not tops or (frame - tops[-1]) * STEP >= SHORTEST_INTERVAL_SECONDS:
            tops.append(frame)
        elif level[frame] > level[tops[-1]]:
            tops[-1] = frame
    return np.array(tops, dtype=int)


def _edges(level: np.ndarray, tops: np.ndarray) -> np.ndarray:
    """The times before and after each peak at which the level is `DIP_DB` lower, between frames.

    A peak can lie anywhere on a flat vowel. Its rise is steep, and so gives a precise time.
    """
    edges = np.empty((2, len(tops)))
    for side, direction in enumerate((-1, 1)):
        for number, top in enumerate(tops.tolist()):
            onward = np.append(level[top::direction][: round(1 / STEP)], -np.inf)
            wanted = level[top] - DIP_DB
            after = int(np.argmax(onward <= wanted))
            between = (onward[after - 1] - wanted) / (onward[after - 1] - onward[after])
            edges[side, number] = (top + direction * (after - 1 + between)) * STEP
    return edges
