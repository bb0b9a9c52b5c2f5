"""The Keras backend on which networks run."""

import os
from importlib.util import find_spec

from pdbench.errors import InputError

BACKENDS = ("tensorflow", "jax")


def cpu_backend(needed: bool = True) -> str:
    """The backend that KERAS_BACKEND names, by default TensorFlow. If it is `needed`, it must be installed."""
    backend = os.environ.get("KERAS_BACKEND") or "tensorflow"
    if needed and (backend not in BACKENDS or not find_spec(backend)):
        raise InputError(
            f"networks cannot train on the backend {backend!r}. Set KERAS_BACKEND to tensorflow, or to jax "
            "with pdbench's jax extra installed."
        )
    return backend
