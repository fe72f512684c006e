import subprocess
import sys

import numpy as np
import pytest

from autograder.running.live.code import LiveCode
from tests.reading.support import NAMES


def test_stand_ins_last_only_for_the_call(session):
    live = session("""
        def loss(x): return 0
        other_name = loss
        class Model:
            def fit(self, x): return other_name(x)
        def train(x):
            yield loss(x) + Model().fit(x)
            raise ValueError
    """)
    before, code = dict(live), LiveCode(live["train"], NAMES)
    assert code.definitions["train"].helpers == ("loss",)
    turns = code.load("train", {"loss": lambda x: 2}, [])(1)
    assert next(turns) == 4
    with pytest.raises(ValueError) as caught:
        next(turns)
    assert str(code.locate(caught.value)) == "work.py, line 8"
    assert live == before
    assert next(live["train"](1)) == 0


def test_a_missing_helper_is_listed_and_stood_in_for(session):
    live = session("def train(x): return loss(x)\nloss = 3")
    code = LiveCode(live["train"], NAMES)
    assert (code.definitions["loss"].state, code.definitions["train"].helpers) == (
        "missing",
        ("loss",),
    )
    assert code.load("train", {"loss": abs})(-4) == 4


def test_a_stand_in_replaces_defaults_and_entries_of_dicts(session):
    live = session("""
        def loss(x): return 0
        F = {"a": loss}
        def train(x, f=loss, *, g=loss): return f(x) * g(x) * F["a"](x) / 2
    """)
    code = LiveCode(live["train"], NAMES)
    assert code.load("train", {"loss": abs})(-2) == 4
    assert live["train"](-2) == 0


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("def train(x):\n 'Doc'\n raise NotImplementedError()", "untouched"),
        ("def train(x):\n raise NotImplementedError()\n return x", "broken"),
        ("def mine(x): return x\ntrain = mine", "written"),
        ("train = lambda x: x", "written"),
        ("import functools\n@functools.cache\ndef train(x): pass", "untouched"),
        ("import functools\ndef f(k, x): return x\ntrain = functools.partial(f, 1)", "written"),
        ("class A:\n def go(self, x): return x\ntrain = A().go", "written"),
        ("class A:\n def __call__(self, x): return x\ntrain = A()", "written"),
    ],
)
def test_states_agree_with_the_file_reader(open_code, text, state):
    found = open_code(text).definitions["train"]
    assert (found.state, found.unused if state == "written" else ()) == (state, ())


def test_a_function_without_source():
    live = {"np": np}
    exec("def train(x):\n return loss(np.linalg.inv(x))", live)
    code = LiveCode(live["train"], NAMES)
    found = code.definitions["train"]
    assert (found.state, found.helpers) == ("written", ("loss",))
    assert [use.name for use in found.libraries] == ["numpy.linalg.inv"]
    assert code.load("train", {"loss": np.sum}, [])(np.eye(2)) == 2


IN_IPYTHON = """
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager=Config(enabled=False)))
for cell in [
    "import numpy as np\\nX = np.ones(3)\\nm = len(X)",
    "%env A=1\\ndef train(x):\\n    return x / m",
    "from autograder.running.live.code import LiveCode\\nfound = []\\n"
    "LiveCode(train, ['train']).load('train', {}, found)(1)\\n"
    "print(found[0].kind, found[0].place, found[0].place.text)",
]:
    shell.run_cell(cell, store_history=True).raise_error()
"""


def test_cells_of_a_real_ipython_session(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    run = subprocess.run([sys.executable, "-c", IN_IPYTHON], capture_output=True, text=True)
    assert "global-read In[2], line 3     return x / m" in run.stdout, run.stdout + run.stderr
