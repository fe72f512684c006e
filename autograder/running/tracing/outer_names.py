"""Telling a notebook's data, read by accident inside a function, from an innocent constant."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from autograder.base.errors import KitError

_TOLERANCE = re.compile(r"(?i)(^|_)(eps(ilon)?|[ar]?tol(erance)?|tiny)($|_)")
_LARGEST_TOLERANCE = 1e-7


class OuterNames:
    def __init__(self) -> None:
        self._measured: set[str] = set()  # Taken from data, like `m = X.shape[0]`.
        self._lost: dict[str, BaseException] = {}  # Data whose statement could not run.
        self._namespaces: dict[int, Mapping[str, Any]] = {}
        self._before_call: dict[int, Mapping[str, Any]] = {}
        self._ignores_a_parameter = False

    def computed(
        self,
        names: Iterable[str],
        inputs: Iterable[str],
        namespace: Mapping[str, Any],
        failure: BaseException | None = None,
    ) -> None:
        """Hear that a top-level statement computed these names from those inputs."""
        measured = any(name in self._measured or _is_data(namespace.get(name)) for name in inputs)
        for name in names:
            if measured:
                self._measured.add(name)
            else:
                self._measured.discard(name)
            if failure:
                self._lost[name] = failure

    def include(self, namespace: Mapping[str, Any]) -> None:
        self._namespaces[id(namespace)] = namespace

    def start_call(self, ignores_a_parameter: bool) -> None:
        self._ignores_a_parameter = ignores_a_parameter
        self._before_call = {key: dict(names) for key, names in self._namespaces.items()}

    def complaint(self, name: str, namespace: Mapping[str, Any]) -> str:
        """What is wrong with reading this global, if anything."""
        if not self._is_accident(name, namespace):
            return ""
        return (
            f"This line reads `{name}`, a variable from outside the function, "
            "so the result does not follow from the arguments alone."
        )

    def _is_accident(self, name: str, namespace: Mapping[str, Any]) -> bool:
        if name not in namespace:
            if name not in self._lost or _TOLERANCE.search(name):
                return False
            no_data = isinstance(self._lost[name], OSError | KitError)
            return no_data or self._ignores_a_parameter
        value = namespace[name]
        if self._before_call.get(id(namespace), {}).get(name) is not value:
            return False  # The call itself put it there.
        if _is_data(value):
            return True
        if not isinstance(value, int | float | np.integer | np.floating) or isinstance(value, bool):
            return False
        if name in vars(math) and value == vars(math)[name]:
            return False  # pi, e or inf.
        tolerance = _TOLERANCE.search(name) or 0 < value <= _LARGEST_TOLERANCE
        return name in self._measured or (self._ignores_a_parameter and not tolerance)


def _is_data(value: Any) -> bool:
    """An array or a table, or a dict or list of them, as a trained model's parameters are."""
    if isinstance(value, dict | list | tuple):
        return any(map(_is_table, value.values() if isinstance(value, dict) else value))
    return _is_table(value)


def _is_table(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return type(value).__name__ in ("DataFrame", "Series")
