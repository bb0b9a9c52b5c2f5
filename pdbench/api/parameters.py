"""The documentation of the parameters that several public functions share."""

import inspect
from collections.abc import Callable
from string import Template
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

_SHARED = {
    "data": """data : str, Path, DataFrame or Dataset
    A public dataset's name, your own table or folder of recordings, or what `pdbench.load` returned.""",
    "settings": """**settings
    How to read `data`, as for `pdbench.load`: `label`, `subject`, `positive`, `where`, `feature_sets` and so on.""",
    "recipe": """recipe : str, Path or dict
    A recipe file, a shipped recipe's name, or a recipe's keys and values.""",
    "recipes": """*recipes : str, Path or dict
    Recipe files, shipped recipes' names, or a recipe's keys and values.""",
    "changes": """dataset : str, Path, DataFrame, Dataset or dict, optional
    Replaces the recipe's `dataset`.
overrides : dict, optional
    Replaces other values of the recipe, as in `{"cv.repeats": 2, "models.lstm.epochs": 20}`.""",
    "entry": """entry : str, optional
    The pipeline's name, or its model's. By default, the recipe's only one, or else its best.""",
    "permutations": """permutations : int, default 0
    For a permutation test, refit the first repeat up to this many times with the labels shuffled among subjects.
    It stops sooner once the answer is clear.""",
    "execution": """results : str or Path, optional
    A folder in which each finished fold is stored, and from which it is reused. By default nothing is stored.
jobs : int, optional
    The number of worker processes. By default, one for each core. It does not change any result.
device : {"auto", "cpu", "gpu"}, default "auto"
    Where networks train.
verbose : bool, default True
    Whether to show progress and notes on standard error.""",
    "client": """client : distributed.Client or str, optional
    A Dask client, or a scheduler's address, to run on.""",
}


def with_shared_parameters(function: Function) -> Function:
    """Replace each `$name` in the function's docstring by the shared text of that name."""
    function.__doc__ = Template(inspect.cleandoc(function.__doc__ or "")).substitute(_SHARED)
    return function
