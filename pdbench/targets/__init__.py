"""What is predicted. Each kind of label is one file, so that other code need not ask which kind it has."""

from pdbench.targets.base import Target
from pdbench.targets.binary import Binary

TARGETS: dict[str, type[Target]] = {Binary.name: Binary}

__all__ = ["TARGETS", "Binary", "Target"]
