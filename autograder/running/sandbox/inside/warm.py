"""What is done once before any child is made, so that no child has to do it."""

import gc
import pdb
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

import numpy as np

_COMMON = (
    *("numpy.random", "numpy.linalg", "numpy.ma", "numpy.typing", "math", "random", "statistics"),
    *("copy", "itertools", "functools", "operator", "collections", "dataclasses", "typing"),
    *("time", "warnings", "csv", "resource", "autograder.base.content"),
    "autograder.running.program",
)
# These come whole. Else a part such as `matplotlib.figure`, used with no import of its own, would
# be there or not according to whose code the helper had served before.
_WHOLE = {"matplotlib": "matplotlib.pyplot", "statsmodels": "statsmodels.api"}
imported: set[str] = set()


def prepare() -> None:
    load(_COMMON)
    # A forgotten breakpoint costs nothing.
    sys.breakpointhook = pdb.set_trace = _ignore
    pdb.Pdb.set_trace = _ignore  # type: ignore[method-assign]
    # BLAS maps its work space at first use, which should not count as a student's memory.
    square = np.eye(200)
    np.linalg.solve(square @ square, square)
    np.random.seed(0)
    gc.freeze()


def load(names: Iterable[str]) -> None:
    for name in names:
        imported.add(name)
        with suppress(Exception):  # The code that needs it meets the same error at its own line.
            import_module(_WHOLE.get(name, name))
        gc.freeze()  # Or each child's collector would touch, and so copy, all of these pages.


def _ignore(*_: object, **__: object) -> None:
    pass
