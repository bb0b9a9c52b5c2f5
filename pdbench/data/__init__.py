"""Datasets: the public ones, and a user's own table, read and checked in one way."""

from pdbench.data.cards import DatasetCard, card, dataset_names
from pdbench.data.dataset import Dataset
from pdbench.data.description import Description, describe
from pdbench.data.external import load_test
from pdbench.data.loading import load
from pdbench.data.reader import read_text_table
from pdbench.data.source import Join, Source

__all__ = [
    "Dataset",
    "DatasetCard",
    "Description",
    "Join",
    "Source",
    "card",
    "dataset_names",
    "describe",
    "load",
    "load_test",
    "read_text_table",
]
