"""One split of the recordings into those to train on and those to test."""

from dataclasses import dataclass, replace

import numpy as np

from pdbench.data import Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Fold:
    repeat: int
    number: int
    seed: int
    test: np.ndarray
    """The test recordings' positions."""
    labels: np.ndarray | None = None
    """Each case's label, where those are shuffled."""
    external: Dataset | None = None
    """The test recordings, where they are not among the data's."""
    by_site: bool = False
    """Whether it tests a whole site. Its inner folds then do so too."""

    @property
    def name(self) -> str:
        return f"r{self.repeat}-f{self.number}"

    @property
    def changes_labels(self) -> bool:
        """Whether the test labels differ from the data's, and must be stored with the predictions."""
        return self.labels is not None

    def arrange(self, data: Dataset) -> tuple[Dataset, Dataset]:
        """The training data and the test data. The test data has the features of `data`, and no others."""
        data = self.labelled(data)
        if self.external:
            return data, self.external.select(data.features)
        return data.take(np.delete(np.arange(len(data.y)), self.test)), data.take(self.test)

    def labelled(self, data: Dataset) -> Dataset:
        return data if self.labels is None else replace(data, y=self.labels[data.cohort.case])
