"""How much voice a take needs, to be compared with other takes. The measures depend on a take's length."""

import numpy as np

from pdbench.audio import limits


def least_among(voiced_seconds: np.ndarray) -> float:
    """The least voice that is not far shorter than these takes.

    It is based on the lower quartile, so that a few short takes do not lower it, and long ones do not raise it.
    """
    quartile = np.quantile(voiced_seconds, 0.25, method="higher")
    return round(min(limits.FAR_SHORTER * float(quartile), limits.ENOUGH_SECONDS), 2)


def least_in_cohort(voiced_seconds: np.ndarray) -> float:
    """As `least_among`, of the takes that remain. A second check of those then finds nothing."""
    while (kept := voiced_seconds >= (least := least_among(voiced_seconds))).sum() < len(voiced_seconds):
        voiced_seconds = voiced_seconds[kept]
    return least


def least_from_files(file_seconds: np.ndarray) -> float:
    """As `least_among`, where only the files' lengths are known. They may hold silence, so the limit is lower."""
    return min(least_among(file_seconds), limits.ENOUGH_IF_UNKNOWN_SECONDS)


def least_for_model(voiced_seconds: np.ndarray, file_seconds: np.ndarray) -> float | None:
    """The least voice for a model trained on these takes, at most that of the shortest. NaN means unknown."""
    for seconds, least in ((voiced_seconds, least_among), (file_seconds, least_from_files)):
        if len(known := seconds[np.isfinite(seconds)]):
            return min(least(known), float(np.nanmin(np.fmin(voiced_seconds, file_seconds))))
    return None


def too_short(voiced_seconds: float, least: float, compared_with: str) -> str:
    """The cause, for a message."""
    return (
        f"too short: it has {voiced_seconds:.2f} s of voice, and needs {least:.2f} s to be compared with "
        f"{compared_with}. Record it again, and hold the vowel from the start to the end."
    )
