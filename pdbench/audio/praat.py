"""What Praat measures: pitch, jitter, shimmer and noise as in its voice report, and the cepstral measures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pdbench.audio import limits
from pdbench.audio.take import Take
from pdbench.errors import InputError

_JITTER = {
    "jitter_local": "local",
    "jitter_absolute_s": "local, absolute",
    "jitter_rap": "rap",
    "jitter_ppq5": "ppq5",
    "jitter_ddp": "ddp",
}
_SHIMMER = {
    "shimmer_local": "local",
    "shimmer_db": "local_dB",
    "shimmer_apq3": "apq3",
    "shimmer_apq5": "apq5",
    "shimmer_apq11": "apq11",
    "shimmer_dda": "dda",
}
_PITCH = {
    "f0_mean_hz": ("Get mean", 0, 0, "Hertz"),
    "f0_max_hz": ("Get maximum", 0, 0, "Hertz", "Parabolic"),
    "f0_min_hz": ("Get minimum", 0, 0, "Hertz", "Parabolic"),
}
_COEFFICIENTS = 12
REPORT = (*_PITCH, *_JITTER, *_SHIMMER, "nhr", "hnr_db")
MFCC = tuple(
    f"mfcc{number}_{statistic}" for statistic in ("mean", "sd") for number in range(1, _COEFFICIENTS + 1)
)
STEADY_SECONDS = 2.0
# Resampling weakens the top of the band. Measured there, a resampled file would differ from one that is not.
_PASSBAND = 0.45


class Voice:
    """A sound and its cross-correlation pitch. Raises InputError if it is not voiced for long enough."""

    def __init__(self, take: Take) -> None:
        import parselmouth

        self.call, self.rate = parselmouth.praat.call, take.rate
        self.floor, self.ceiling = take.pitch_floor, take.pitch_ceiling
        self.sound = parselmouth.Sound(take.samples, take.rate)
        self.pitch = self.sound.to_pitch_cc(pitch_floor=self.floor, pitch_ceiling=self.ceiling)
        self.track = self.pitch.selected_array
        self.voiced = self.track["frequency"] > 0
        edges = np.flatnonzero(np.diff(self.voiced, prepend=False, append=False)).reshape(-1, 2)
        first, end = max(edges.tolist(), key=lambda run: run[1] - run[0], default=(0, 0))
        if (end - first) * self.pitch.dt < limits.VOICED_SECONDS:
            raise InputError(
                f"unvoiced: it has no {limits.VOICED_SECONDS:g} s of unbroken voice between "
                f"{self.floor:g} and {self.ceiling:g} Hz. Record a sustained vowel."
            )
        spare = max(0, end - first - round(STEADY_SECONDS / self.pitch.dt)) // 2
        self._steady = slice(first + spare, end - spare)

    def steady_sound(self) -> Any:
        """The middle of the longest voiced stretch: `STEADY_SECONDS`, or all of a shorter one."""
        times = self.pitch.xs()[self._steady]
        return self.sound.extract_part(times[0], times[-1])

    def steady_pitch(self) -> np.ndarray:
        """The pitch of `steady_sound` in Hz, every 10 ms."""
        times = self.pitch.xs()[self._steady]
        return np.interp(np.arange(times[0], times[-1], 0.01), times, self.track["frequency"][self._steady])

    def report(self) -> dict[str, float]:
        """The voice report's 16 measures, unrounded, and with fractions in place of its percentages."""
        call, pulses = self.call, self.call([self.sound, self.pitch], "To PointProcess (cc)")
        periods = (0, 0, 0.8 / self.ceiling, 1.25 / self.floor, 1.3)
        values = {name: call(self.pitch, *query) for name, query in _PITCH.items()}
        values |= {
            name: call(pulses, f"Get jitter ({variant})", *periods) for name, variant in _JITTER.items()
        }
        for name, variant in _SHIMMER.items():
            values[name] = call([self.sound, pulses], f"Get shimmer ({variant})", *periods, 1.6)
        periodic = np.clip(self.track["strength"][self.voiced], 1e-15, 1 - 1e-15)
        noise = (1 - periodic) / periodic
        return values | {"nhr": noise.mean(), "hnr_db": -10 * np.log10(noise).mean()}

    def cpp(self) -> float:
        """The smoothed cepstral peak prominence of `steady_sound`, in dB."""
        floor, ceiling = self.floor, self.ceiling
        top = min(5000, _PASSBAND * self.rate)
        cepstra = self.call(self.steady_sound(), "To PowerCepstrogram", min(60, floor), 0.01, top, 50)
        smoothing, peak = ("no", 0.02, 0.001), (floor, ceiling, 0.05, "Parabolic")
        return self.call(cepstra, "Get CPPS", *smoothing, *peak, 0.001, 0, "Straight", "Least squares")

    def mfcc(self) -> dict[str, float]:
        """The mean and the standard deviation, over voiced frames, of each mel-cepstral coefficient."""
        top = min(8000, _PASSBAND * self.rate)
        mel = 2595 * np.log10(1 + top / 700)
        cepstra = self.call(self.sound, "To MFCC", _COEFFICIENTS, 0.015, 0.01, 100, 100, mel)
        voiced = np.interp(cepstra.xs(), self.pitch.xs(), self.voiced) == 1
        values = cepstra.to_array()[1:, voiced]  # the first is the level, which the microphone sets
        return dict(zip(MFCC, [*values.mean(axis=1), *values.std(axis=1, ddof=1)], strict=True))


@contextmanager
def praat_errors() -> Iterator[None]:
    """Inside, a sound that Praat cannot measure raises InputError."""
    from parselmouth import PraatError

    try:
        yield
    except PraatError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"unvoiced: Praat cannot measure it ({cause}). Record it again.") from None
