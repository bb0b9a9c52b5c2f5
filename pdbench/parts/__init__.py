"""What a bundle's pipeline is made of: a few kinds of arithmetic, each with plain arrays.

A `kind` and its fields never change their meaning, even if the estimator that they were taken from does. For
another meaning, add a class, or a field whose default keeps the old one.

A model of classes has `predict_proba`, with a column for each class. A model of a score has `predict`.
"""

from pdbench.parts.covariates import Covariates
from pdbench.parts.models import Constant, Kernel, Linear, Neighbours, Trees
from pdbench.parts.network import Network
from pdbench.parts.steps import Fill, Project, Rescale, Select, Standardize

__all__ = [
    "Constant",
    "Covariates",
    "Fill",
    "Kernel",
    "Linear",
    "Neighbours",
    "Network",
    "Project",
    "Rescale",
    "Select",
    "Standardize",
    "Trees",
]
