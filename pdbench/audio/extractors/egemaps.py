"""The extended Geneva Minimalistic Acoustic Parameter Set, from openSMILE."""

from functools import cache
from typing import Any

import numpy as np

from pdbench.audio.extractor import Extractor
from pdbench.audio.take import Take
from pdbench.methods.registry import register_extractor


@register_extractor("egemaps")
class EGeMAPS(Extractor):
    """The 88 functionals of eGeMAPS v02, from openSMILE, whose licence is for research only.

    Parameters
    ----------
    normalize : bool, default=False
        Whether to scale every recording to one peak level first, so that the gain changes no value.
    """

    normalize: bool = False

    libraries = ("opensmile",)
    extra = "egemaps"
    licence = "openSMILE is under audEERING's research licence: no product may use it, its features or their models."

    def extract(self, take: Take) -> dict[str, float]:
        # openSMILE takes 16-bit integers, and its wrapper lets a sample at full scale wrap round.
        steps = np.clip(np.rint(take.as_recorded(take.rate, self.normalize) * 2**15), -(2**15), 2**15 - 1)
        values = _smile()((steps / 2**15).astype(np.float32), take.rate)
        return dict(zip(_smile().feature_names, values.ravel().tolist(), strict=True))

    def load(self) -> None:
        _smile()

    def method(self) -> str:
        level = " after peak normalization" if self.normalize else ""
        return f"the 88 eGeMAPS v02 functionals (Eyben et al. 2016) from openSMILE (Eyben et al. 2010){level}"


@cache
def _smile() -> Any:
    import opensmile

    return opensmile.Smile(opensmile.FeatureSet.eGeMAPSv02, opensmile.FeatureLevel.Functionals)
