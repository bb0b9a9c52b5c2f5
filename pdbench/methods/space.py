"""The range in which a parameter is searched."""

import math
from dataclasses import dataclass
from typing import Any, Self

KINDS = ("int", "float", "log", "choice")


@dataclass(frozen=True)
class Range:
    """Written as `{int: [2, 8]}`, `{float: [0, 0.5]}`, `{log: [0.001, 10]}` or `{choice: [a, b]}`."""

    kind: str
    values: tuple[Any, ...]

    @classmethod
    def read(cls, written: Any) -> Self | None:
        """The range, or None for a value that is not written as one."""
        if not isinstance(written, dict) or len(written) != 1 or next(iter(written)) not in KINDS:
            return None
        ((kind, values),) = written.items()
        values = tuple(values) if isinstance(values, list | tuple) else ()
        if kind == "choice":
            if not values:
                raise ValueError("choice takes a list of values, as in {choice: [rbf, linear]}.")
            return cls(kind, values)
        numbers = (int,) if kind == "int" else (int, float)
        if len(values) != 2 or not all(type(value) in numbers and math.isfinite(value) for value in values):
            wanted = "whole numbers" if kind == "int" else "numbers"
            raise ValueError(
                f"{kind} takes two {wanted}, the lowest and the highest, as in {{{kind}: [2, 8]}}."
            )
        if values[0] >= values[1] or (kind == "log" and values[0] <= 0):
            condition = ", and both above 0" if kind == "log" else ""
            raise ValueError(f"{kind} takes the lower number first{condition}.")
        return cls(kind, values if kind == "int" else tuple(map(float, values)))

    def holds(self, value: Any) -> bool:
        if self.kind == "choice":
            return value in self.values
        return type(value) is type(self.values[0]) and self.values[0] <= value <= self.values[1]

    def __str__(self) -> str:
        return f"{self.kind}[{','.join(f'{value:g}' if type(value) is float else str(value) for value in self.values)}]"
