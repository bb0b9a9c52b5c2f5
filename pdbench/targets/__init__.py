"""What is predicted. Each kind of label is one file, so that other code need not ask which kind it has."""

from pdbench.targets.base import Target
from pdbench.targets.binary import Binary
from pdbench.targets.continuous import Continuous
from pdbench.targets.multiclass import Multiclass

TARGETS: dict[str, type[Target]] = {target.name: target for target in (Binary, Multiclass, Continuous)}

__all__ = ["TARGETS", "Binary", "Continuous", "Multiclass", "Target"]
