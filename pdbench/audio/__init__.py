"""From a recording to its features: decoding, the checks of each kind of task, and the extractors.

Importing this package needs only NumPy. Decoding and measuring need the `audio` extra.
"""

from pdbench.audio.analysis import measure, plots
from pdbench.audio.extraction import Extraction
from pdbench.audio.extractors.praat import MEASURES

__all__ = ["MEASURES", "Extraction", "measure", "plots"]
