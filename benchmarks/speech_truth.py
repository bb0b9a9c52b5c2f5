"""The largest errors of `speech` and `ddk` on synthetic talkers whose truth is known. It times nothing.

python -m benchmarks.speech_truth
"""

import numpy as np
import pandas as pd

from tests.audio.talkers import measured, noisy, reading, syllable_train

TALKERS = 30
NOISE = {"Clean": 80, "20 dB": 20, "10 dB": 10, "5 dB": 5}


def errors(seed, snr):
    rng = np.random.default_rng(seed)
    talk = reading(
        rng.uniform(3, 7), rng.uniform(0.3, 0.9), rng.uniform(105, 240), rng.uniform(0.5, 3), seed=seed
    )
    fading = rng.uniform(0, 2)
    train = syllable_train(rng.uniform(3.5, 8), rng.uniform(0, 0.15), rng.uniform(0, 0.2), fading, seed=seed)
    speech, ddk = measured(noisy(talk.samples, snr), "speech"), measured(noisy(train.samples, snr), "ddk")
    syllables, intervals = len(talk.onsets), np.diff(train.onsets)
    talking = talk.seconds - talk.pauses.sum()
    slope = np.polyfit(train.onsets[:-1] + intervals / 2, 1 / intervals, 1)[0]
    return {
        "`speech_rate_hz`, %": 100 * (speech["speech_rate_hz"] * talk.seconds / syllables - 1),
        "`articulation_rate_hz`, %": 100 * (speech["articulation_rate_hz"] * talking / syllables - 1),
        "The number of pauses": round(speech["pauses_per_minute"] * talk.seconds / 60) - len(talk.pauses),
        "`pause_mean_s`, ms": 1000 * (speech["pause_mean_s"] - talk.pauses.mean()),
        "`f0_sd_semitones`": speech["f0_sd_semitones"] - talk.semitones.std(),
        "`rate_hz`, %": 100 * (ddk["rate_hz"] * intervals.mean() - 1),
        "`interval_sd_s`, ms": 1000 * (ddk["interval_sd_s"] - intervals.std(ddof=1)),
        "`rate_slope_hz_per_s`": ddk["rate_slope_hz_per_s"] - slope,
        "`intensity_slope_db_per_s`": ddk["intensity_slope_db_per_s"] + fading,
    }


if __name__ == "__main__":
    largest = pd.DataFrame(
        {
            name: pd.DataFrame(errors(seed, snr) for seed in range(TALKERS)).abs().max()
            for name, snr in NOISE.items()
        }
    )
    print("| Largest error |", " | ".join(NOISE), "|\n|---|" + "--:|" * len(NOISE))
    for name, row in largest.iterrows():
        print(f"| {name} |", " | ".join(f"{value:.2g}" for value in row), "|")
