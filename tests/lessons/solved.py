"""The lessons' solved functions and data."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from autograder import data_path
from autograder.authoring.project import Project

ROOT = Path(__file__).parents[2]
OUTSIDE = ROOT.parent / "shared" / "data"
NIST = ["Norris", "Pontius", "Longley", "Filip", *(f"Wampler{n}" for n in range(1, 6))]
LESSONS = sorted(path.parent.name for path in ROOT.glob("solutions/*/lesson.py"))
needs_outside_data = pytest.mark.skipif(
    not OUTSIDE.is_dir(), reason="the data sets with known answers are not in ../shared/data"
)


def reference(name):
    return SimpleNamespace(**Project(ROOT).source(name).reference)


def table(name):
    values = np.loadtxt(data_path(name), delimiter=",", skiprows=1)
    return values[:, :-1], values[:, -1:]


def nist(name):
    """X, y and the certified coefficients."""
    lines = (OUTSIDE / "nist" / f"{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[30:55] if line.strip().startswith("B")]
    values = np.loadtxt(lines[60:])
    X = values[:, 1:] if name == "Longley" else values[:, 1:] ** np.arange(1, len(certified))
    return X, values[:, 0], np.array(certified)
