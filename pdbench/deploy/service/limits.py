"""What the service accepts. Past a size or a length it answers 413, and past a count of requests, 429."""

from pdbench.errors import InputError

JSON_BYTES = 2**20
TABLE_BYTES = 8 * 2**20
AUDIO_BYTES = 16 * 2**20
UNPACKED_BYTES = 32 * 2**20
"""Of a workbook or a Parquet file."""
JSON_ROWS = 1_000
TABLE_ROWS = 10_000
TABLE_CELLS = 2_000_000
NAME_CHARACTERS = 200
AUDIO_SECONDS = 30
SPEECH_SECONDS = 120
"""In place of `AUDIO_SECONDS`, for a task that is not a vowel."""
RECORDINGS = 12
"""Of one speaker, in one request."""
JSON_REQUESTS = 64
UPLOADS = 16
"""In progress at once: arriving, waiting or being worked on."""
ARRIVAL_SECONDS = 60
READING_SECONDS = 30
SHORTEST_TOKEN = 16


class TooLargeError(InputError):
    """The input is over a limit."""


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLargeError(
            f"{amount:,} {what} is over the service's limit of {limit:,}. Send less, or use pdbench predict."
        )
