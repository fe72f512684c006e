"""Which neighbours count as part of a file that is checked by name."""

import pytest

from autograder.running.reading.neighbours import with_neighbours
from tests.reading.saved_forms import cell, ipynb, py
from tests.reading.support import NAMES

BESIDE = {
    "scratch.py": "",
    "extra.py": "from tools.maths import TWO",
    "tools/maths.py": "TWO = 2",
    "autograder/judge.py": "",
    "data/x.csv": "1",
}


@pytest.fixture
def taken(tmp_path):
    for name, text in BESIDE.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return lambda files: with_neighbours(files, tmp_path, NAMES).keys() - files.keys()


@pytest.mark.parametrize(
    "code",
    [
        "import math, extra",
        "from extra import TWO as scratch",
        "from . import extra",
        "try:\n from extra import *\nexcept ImportError: pass",
        "def train(x):\n from extra import TWO\n return TWO",
        "print(1 +)\nimport extra",
        "%run extra.py",
    ],
)
def test_an_import_brings_its_module_and_what_that_imports(taken, code):
    notebook = ipynb({"cells": [cell(code)]})
    assert taken(py(code)) == taken(notebook) == {"extra.py", "tools/maths.py"}


@pytest.mark.parametrize(
    "files",
    [
        py("# Do not import scratch here, nor open 'x.csv'"),
        py('def train(x):\n """\nimport scratch\n"""\n print("import scratch")'),
        py("from math import scratch\nimport autograder"),
        ipynb({"cells": [cell("import scratch", "markdown")]}),
        ipynb({"cells": [cell("1") | {"outputs": [{"text": "cannot import scratch"}]}]}),
        py('{"cells": ["import scratch', "damaged.ipynb"),
    ],
)
def test_a_mention_brings_nothing(taken, files):
    assert taken(files) == set()


@pytest.mark.parametrize("name", ["x.csv", "data/x.csv"])
def test_named_data_comes_along(taken, name):
    assert taken(py(f"X = open('{name}')")) == {"data/x.csv"}
