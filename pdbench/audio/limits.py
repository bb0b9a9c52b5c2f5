"""The recordings that pdbench accepts."""

FILE_BYTES = 256 * 2**20
LONGEST_SECONDS = 300.0
SHORTEST_SECONDS = 0.5
"""Without the silence at both ends."""
VOICED_SECONDS = 0.2
"""Of unbroken voicing."""
LOWEST_RATE = 8_000
HIGHEST_RATE = 192_000
CHANNELS = 8
SILENT_PEAK = 2e-4
"""Of full scale, so −74 dB: a few steps of 16-bit dither."""
LOUD = 0.1
"""A frame counts as part of the voice from this share of the loud frames' level, so −20 dB."""
CLIPPED_SHARE = 0.7
"""Of the loud frames. Three recordings of iyer2023 are clipped in part, the worst in 63% of its frames."""
SPEECH_CHANGE_DB = 4.2
HELD_SHARE = 0.5
"""Speech changes its spectrum by more than `SPEECH_CHANGE_DB`, and holds less than this share of its voice."""
BREAK_SECONDS = 0.4
"""A pause in the voice that is no longer than this is part of the take."""
FAR_SHORTER = 0.55
"""Of the lower quartile of the other takes' voiced time. The shortest of iyer2023 has 0.66 of it."""
ENOUGH_SECONDS = 2.0
"""This much voice is never too short, however long the others hold theirs: a patient may not be able to."""
ENOUGH_IF_UNKNOWN_SECONDS = 1.2
"""The same, where the other takes' voiced time is not known."""
CLEAR_DIP_DB = 8
FEWEST_SYLLABLES = 3
SLOWEST_SYLLABLES_HZ = 0.7
"""Speech has at least this many syllables with such a dip between them, and
this many in a second of sound. A held vowel has fewer."""
