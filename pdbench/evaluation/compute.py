"""Where the work runs: how many cores, and which backend and device for networks."""

import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from joblib import cpu_count

from pdbench.errors import InputError
from pdbench.evaluation.execution import Execution
from pdbench.runtime.backends import cpu_backend
from pdbench.runtime.worker import single_threaded_environment


@dataclass(frozen=True)
class Compute:
    jobs: int
    backend: str
    device: str
    timeout: float | None = None
    """The seconds that one fit may take."""
    compiled: Path | None = None
    """Where JAX keeps compiled programs between runs. TensorFlow cannot on a CPU."""

    @classmethod
    def choose(cls, execution: Execution, networks: bool) -> Self:
        """Resolve the user's settings for this machine. `networks` says whether there are any to train."""
        device = "cpu" if execution.client is not None else execution.device
        cores = cpu_count() if execution.jobs in (None, -1) else execution.jobs
        backend = os.environ.get("KERAS_BACKEND", "")
        if device == "gpu" or (device == "auto" and networks):
            if backend in ("", "jax") and _has_gpu():
                return cls(cores, "jax", "gpu")
            if device == "gpu":
                cause = (
                    "JAX finds no GPU" if backend in ("", "jax") else f"KERAS_BACKEND is {backend}, not jax"
                )
                raise InputError(
                    f"the device gpu was asked for, but {cause}. It needs an NVIDIA card and pdbench's gpu extra "
                    '(pip install ".[gpu]" in the checkout). Or use --device cpu.'
                )
        return cls(cores, cpu_backend(needed=networks), "cpu")

    def environment(self, device: str) -> dict[str, str]:
        """The environment variables of a worker that fits models on the device."""
        variables = single_threaded_environment() | {
            "KERAS_BACKEND": self.backend,
            "KERAS_HOME": os.devnull,  # so that Keras neither reads nor writes ~/.keras
            "PYTHONHASHSEED": "0",
        }
        if self.compiled and self.backend == "jax":
            variables.setdefault("JAX_COMPILATION_CACHE_DIR", str(self.compiled))
            variables.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
        if device == "cpu":
            variables |= {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1", "NPROC": "1"}
            variables |= {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu"}
        else:
            variables["XLA_FLAGS"] = (
                f"{variables.get('XLA_FLAGS', '')} --xla_gpu_deterministic_ops=true".strip()
            )
            variables.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        return variables


@cache
def _has_gpu() -> bool:
    """Checked in a separate process, so that this process never holds the card."""
    if not find_spec("jax_plugins"):
        return False
    probe = [sys.executable, "-P", "-c", "import jax; jax.devices('gpu')"]
    return subprocess.run(probe, capture_output=True, check=False).returncode == 0
