"""The measures of a sustained vowel."""

import math

from pdbench.audio import nonlinear
from pdbench.audio.decoding import resampled
from pdbench.audio.extractor import Extractor
from pdbench.audio.praat import MFCC, REPORT, Voice, praat_errors
from pdbench.audio.take import Take
from pdbench.errors import InputError, listed
from pdbench.methods.registry import register_extractor

MEASURES = (*REPORT, "rpde", "dfa", "ppe", "d2", "cpp_db", *MFCC)


@register_extractor("praat")
class Praat(Extractor):
    """Pitch, jitter, shimmer, noise, cepstral and nonlinear measures of a sustained vowel."""

    tasks = ("vowel",)
    libraries = ("praat-parselmouth",)
    extra = "audio"

    def extract(self, take: Take) -> dict[str, float]:
        with praat_errors():
            voice = take.shared(Voice)
            values = voice.report() | voice.mfcc() | {"cpp_db": voice.cpp()}
        steady = voice.steady_sound().values[0]
        steady = resampled(steady - steady.mean(), take.rate, nonlinear.RATE)
        values |= {"rpde": nonlinear.rpde(steady), "dfa": nonlinear.dfa(steady), "d2": nonlinear.d2(steady)}
        values["ppe"] = nonlinear.ppe(voice.steady_pitch())
        if undefined := [name for name in MEASURES if not math.isfinite(values[name])]:
            raise InputError(
                f"unvoiced: it has too few regular cycles to measure {listed(undefined)}. Record a sustained vowel."
            )
        return {name: values[name] for name in MEASURES}

    def method(self) -> str:
        return (
            "pitch, jitter, shimmer, noise and cepstral measures from Praat (Boersma and Weenink 2021) through "
            "Parselmouth (Jadoul et al. 2018), with nonlinear measures after Little et al. 2009"
        )
