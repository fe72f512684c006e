"""Library uses, which a file and a live session must report alike."""

# ruff: noqa: E501
import pytest

LSTSQ = [
    "import numpy as np\ndef train(x): return np.linalg.lstsq(x)",
    "import numpy.linalg\ndef train(x): return numpy.linalg.lstsq(x)",
    "import numpy.linalg as la\ndef train(x): return la.lstsq(x)",
    "from numpy import linalg\ndef train(x): return linalg.lstsq(x)",
    "from numpy.linalg import lstsq as go\ndef train(x): return go(x)",
    "from numpy.linalg import *\ndef train(x): return lstsq(x)",
    "from numpy import *\ndef train(x): return linalg.lstsq(x)",
    "def train(x):\n from numpy.linalg import lstsq\n return lstsq(x)",
    "def train(x):\n import numpy as n\n return [n.linalg.lstsq(r) for r in x]",
    "import numpy as np\nf = np.linalg.lstsq\ndef train(x): return f(x)",
    "import numpy as np\nla = np.linalg\nlb = la\ndef train(x): return lb.lstsq(x)",
    "import numpy as np\ndef train(x):\n la, k = np.linalg, 1\n return la.lstsq(x)",
    "import numpy as np\ndef train(x, la=np.linalg): return la.lstsq(x)",
    "import numpy as np\ndef train(x): return getattr(np.linalg, 'lstsq')(x)",
    "import importlib\ndef train(x): return importlib.import_module('numpy.linalg').lstsq(x)",
    "from importlib import import_module\nm = import_module('numpy')\ndef train(x): return m.linalg.lstsq(x)",
    "def train(x): return __import__('numpy.linalg').linalg.lstsq(x)",
    "import numpy as np\ndef f(x): return np.linalg.lstsq(x)\ndef train(x): return f(x)",
    "import numpy as np\nclass A:\n def f(self): np.linalg.lstsq()\nM = A()\ndef train(x): return M.f()",
    "import numpy as np\nF = {'a': np.linalg.lstsq}\ndef train(x): return F['a'](x)",
    "import numpy as np, functools\nf = functools.partial(np.linalg.lstsq, rcond=None)\ndef train(x): return f(x)",
    "import numpy as np\nla = np.linalg\ntrain = lambda x: la.lstsq(x)",
]
INNOCENT = [
    "import numpy as np\ndef train(x):\n 'np.linalg.lstsq'\n return x  # np.linalg.lstsq",
    "from numpy.linalg import lstsq\ndef train(x): return x\ncompare = lambda: lstsq(1)",
    "from numpy.linalg import lstsq\ndef train(lstsq): return lstsq(1)",
    "from numpy.linalg import *\ndef lstsq(x): return x\ndef train(x): return lstsq(x)",
    "def train(x):\n from numpy.linalg import lstsq\n return x",
    "import numpy as np\ndef train(x: np.linalg.lstsq): return x",
    "import numpy as np\nA, B = np.linalg.qr(np.eye(2))\nC = A[0]\ndef train(x): return C.mean(), B",
    "import numpy as np\ndef loss(x): return np.linalg.lstsq(x)\ndef train(x): return loss(x)",
]


def used(code):
    return {use.name: use.place for use in code.definitions["train"].libraries}


@pytest.mark.parametrize("text", LSTSQ)
def test_aliases_are_followed(open_code, text):
    assert "numpy.linalg.lstsq" in used(open_code(text))


@pytest.mark.parametrize("text", INNOCENT)
def test_a_mention_is_not_a_use(open_code, text):
    assert used(open_code(text)) == {}


def test_an_object_made_outside_the_function(open_code):
    text = "from fractions import Fraction\nF = Fraction()\ndef train(x): return F.conjugate()"
    assert "fractions.Fraction" in used(open_code(text))


def test_the_place_is_the_use_and_not_the_import(open_code):
    place = used(open_code("from math import sqrt\ndef train(x):\n return sqrt(x)"))["math.sqrt"]
    assert (place.line, place.text) == (3, " return sqrt(x)")


def test_a_star_import_is_charged_only_with_what_it_brings(open_code):
    text = "from heapq import *\nfrom math import *\ndef train(x): return len(x), sqrt(nlargest(x))"
    assert set(used(open_code(text))) == {"math.sqrt", "heapq.nlargest"}
