"""Another package's step or model: its registered name, and attributes that are plain data."""

from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from pdbench.errors import InputError
from pdbench.methods import registry
from pdbench.parts.fields import Part, all_classes


class Plugin(Part):
    """The class comes from the registry of whoever loads the bundle, and never from the file."""

    kind: Literal["plugin"] = "plugin"
    role: Literal["step", "model"]
    name: str
    attributes: dict[str, Any]

    @classmethod
    def of(cls, estimator: Any, role: registry.Kind, name: str) -> Self:
        """Raises TypeError for an estimator whose attributes are not plain."""
        attributes = {key: _plain(value, key) for key, value in vars(estimator).items()}
        part = cls(role=role, name=name, attributes=attributes)
        # A worker process has the class, but may never have seen it registered.
        vars(part)["_estimator"] = part._rebuilt(type(estimator))
        return part

    @cached_property
    def _estimator(self) -> Any:
        method = registry.methods(self.role).get(self.name)
        if method is None:
            raise InputError(
                f"it needs the {self.role} {self.name[:80]!r}, which no installed package registers. "
                "Install that package, or import the module that registers it."
            )
        return self._rebuilt(method.cls)

    def _rebuilt(self, cls: type) -> Any:
        if any(name.startswith("__") or callable(getattr(cls, name, None)) for name in self.attributes):
            raise ValueError("an attribute would replace a method")
        estimator: Any = object.__new__(cls)
        vars(estimator).update(self.attributes)
        return estimator

    def transform(self, X: Any) -> Any:
        return self._estimator.transform(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        given = np.asarray(self._estimator.predict_proba(X))
        ordered = given[:, np.argsort(getattr(self._estimator, "classes_", range(given.shape[1])))]
        return all_classes(ordered[:, 1] if ordered.shape[1] == 2 else ordered)

    def predict(self, X: Any) -> np.ndarray:
        return self._estimator.predict(X)


def _plain(value: Any, name: str) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        return np.array(value)  # JSON has no infinity
    if isinstance(value, list | tuple):
        return [_plain(item, name) for item in value]
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: _plain(item, name) for key, item in value.items()}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value
    raise TypeError(f"its attribute {name} holds a {type(value).__name__}, not numbers, text or arrays")
