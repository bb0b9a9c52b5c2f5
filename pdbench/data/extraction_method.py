"""What a methods paragraph says of how recordings were measured."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from pdbench.audio.choice import Choice, library_version
from pdbench.audio.extraction import ONE_TASK, Record, extractors_in, licences_in, tasks_in
from pdbench.errors import InputError, counted, joined


def extraction_method(extraction: Record, failed: Mapping[str, str] | None) -> str:
    """`failed` is None for a table that was extracted earlier, of which less is known."""
    sentences = [
        "Recordings were averaged to mono and, where their rate was higher, resampled to "
        f"{extraction['sample_rate']:,} Hz with soxr; the pitch was sought from {extraction['pitch_floor']:g} to "
        f"{extraction['pitch_ceiling']:g} Hz."
    ]
    for label, item in extractors_in(extraction).items():
        sentences.append(_feature_set(label, item, tasks_in(extraction), is_fresh=failed is not None))
    sentences += licences_in(extraction)
    if failed is None:
        sentences.append(
            "The features were read from a table, which does not say how many recordings were left out as unusable."
        )
    elif failed:
        causes = Counter(cause.partition(":")[0] for cause in failed.values())
        by_cause = joined(f"{count} {cause}" for cause, count in sorted(causes.items()))
        sentences.append(f"Automatic checks excluded {counted(len(failed), 'recording')} ({by_cause}).")
    else:
        sentences.append("No recording was excluded by the automatic checks.")
    return " ".join(sentences)


def _feature_set(label: str, item: Mapping[str, Any], kinds: Mapping[str, str], is_fresh: bool) -> str:
    unknown = f"came from the extractor {item['name']}, version {item.get('version')}, which the authors must describe"
    try:
        extractor = Choice.of({item["name"]: item.get("settings")}).extractor
    except InputError:  # its package is not installed here
        return f"The feature set {label} {unknown}."
    if not extractor.method() or extractor.version != item.get("version"):
        return f"The feature set {label} {unknown}."
    tasks = [task for task, kind in kinds.items() if kind in extractor.tasks and task != ONE_TASK]
    whose = f" ({'tasks' if len(tasks) > 1 else 'task'} {joined(tasks)})" if tasks else ""
    libraries = [f"{name} {library_version(name)}" for name in extractor.libraries if is_fresh]
    computed = f", computed with {joined(libraries)}" if libraries else ""
    return f"The feature set {label}{whose} held {extractor.method()}{computed}."
