"""The people of a study and their recordings, apart from anything that was measured on those."""

from pdbench.cohort.subjects import Cohort

__all__ = ["Cohort"]
