"""What a worker that fits models imports as it starts, while the recipe is still being checked."""

from importlib import import_module

from pdbench.methods import registry

import_module("pdbench.evaluation.scheduler")
registry.discover()
