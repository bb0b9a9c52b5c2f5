"""`auto` is a way of fitting, so it lives in `pdbench.fitting`; here it is listed among the models."""

from pdbench.methods.registry import register_model

register_model("auto")("pdbench.fitting.auto:Auto")
