from contextlib import suppress

import numpy as np
import pytest

from tests.reading.support import program

PRELUDE = "import numpy as np, random\n"


def accidents(open_code, body, above=""):
    """What `train(X, y, k)` does, with the text of each line."""
    code = open_code(f"{PRELUDE}{above}\ndef train(X, y, k=2):\n {body}")
    found = []
    with suppress(ValueError, TypeError, OSError):
        code.load("train", {}, found)(np.arange(6).reshape(3, 2), np.array([[1.5], [2], [4]]))
    return [(accident.kind, accident.place.text.strip()) for accident in found]


@pytest.mark.parametrize(
    ("kind", "before", "line"),
    [
        ("flat-broadcast", "", "return X[:, 0] - y"),
        ("flat-broadcast", "", "return np.subtract(y, X[:, 0])"),
        ("flat-broadcast", "", "return [1, 2, 3] * y"),
        ("flat-broadcast", "w = np.zeros((3, 1))", "w -= y.ravel()"),
        ("flat-broadcast", "p = {'w': np.zeros(3)}", "p['w'] -= y"),
        ("flat-broadcast", "", "for _ in range(9): y + y.ravel()"),
        ("integer-array", "Z = X.copy()", "Z[:, 0] = Z[:, 0] / 4"),
        ("integer-array", "Z = X.copy()", "Z[0, 0] += 0.5"),
        ("integer-array", "Z = X.copy()", "Z -= Z.mean(axis=0)"),
        ("integer-array", "Z = X.copy()", "Z /= 2"),
        ("integer-array", "Z = X.copy()", "np.divide(X, 4, out=Z)"),
        ("integer-array", "Z = X.copy()", "np.divide(X, 4, Z, casting='unsafe')"),
        ("argument-changed", "", "y -= 1"),
        ("argument-changed", "view = np.asarray(X).T[0]", "view[1] = 9"),
        ("argument-changed", "", "np.random.default_rng(3).shuffle(X)"),
        ("argument-changed", "", "return np.negative(y, out=y)"),
        ("argument-changed", "", "X %= 2"),
        ("argument-changed", "", "X <<= 1"),
        ("elementwise-product", "", "return X.T * y"),
        ("elementwise-product", "", "return np.multiply(X, np.ones((2, 1)))"),
    ],
)
def test_an_accident_is_found_once_at_its_line(open_code, kind, before, line):
    assert accidents(open_code, f"{before}\n {line}\n print(end='')") == [(kind, line)]


@pytest.mark.filterwarnings("ignore:the matrix subclass")
@pytest.mark.parametrize(
    "body",
    [
        "return X - X.mean(axis=0), X * y, y - y.mean(axis=0), y[:1] - y[0]",
        "v = y.ravel(); return v[:, None] - v, v.reshape(-1, 1) * v",
        "return np.matrix(y).T * np.matrix(y)",
        "Z = X.copy(); Z[0] = 2.0; Z[1] = [1, 2]; Z += 1; Z //= 2",
        "Z = X.astype(float); Z[0] = 0.5; Z /= 3",
        "y = y - 1; y -= 1; X = X.copy(); np.random.shuffle(X)",
        "y[0] = y[0]; y += 0",
        "return X * np.ones((5, 7))",
        "Z = X.copy(); Z += 'a'",
    ],
)
def test_no_false_alarm(open_code, body):
    assert accidents(open_code, body) == []


@pytest.mark.parametrize(
    ("above", "body", "guilty"),
    [
        ("A = np.ones(3)", "return X, y, k, A", True),
        ("params = {'w': np.ones(3)}", "return X, y, k, params", True),
        ("A = np.ones(3)\nm = A.shape[0]", "return X, y, k, m", True),
        ("A = np.ones(3)\nm = len(A)\nhalf = m / 2", "return X, y, k, half", True),
        ("folds = 5", "return X, y, folds", True),
        ("folds = 5", "return X, y, k, folds", False),
        ("EPS = 1e-8", "return X, y, EPS", False),
        ("SMALL = np.finfo(float).eps", "return X, y, SMALL", False),
        ("VERBOSE = False", "return X, y, VERBOSE", False),
        ("X = np.ones(3)", "return X, y, k", False),
        ("w = np.ones(3)", "global w; w = y + k; return X, w", False),
        ("rng = np.random.default_rng()", "return X, y, rng", False),
        ("from numpy import pi", "return X, y, pi", False),
    ],
)
def test_global_reads(open_code, above, body, guilty):
    expected = [("global-read", body)] if guilty else []
    assert accidents(open_code, body, above) == expected


def test_a_global_whose_data_file_is_missing():
    above, body = "data = np.loadtxt('no-such.csv')\nA = data[:, 1:]", "return X, y, k, A"
    assert accidents(program, body, above) == [("global-read", body)]


def test_the_line_is_inside_the_helper_that_did_it(open_code):
    found = accidents(open_code, "centre(y)", "def centre(a):\n a -= 1")
    assert found == [("argument-changed", "a -= 1")]


def test_a_generator_is_traced_as_it_runs(open_code):
    code, found = open_code("def train(x):\n x[0] = 5\n yield x"), []
    assert len(list(code.load("train", {}, found)(np.zeros(2)))) == 1
    assert [accident.place.line for accident in found] == [2]


def test_tracing_keeps_behaviour(open_code):
    code = open_code("""
        import numpy as np
        log = []
        def note(x):
            log.append(x)
            return x
        class Base:
            __hidden = 1
            def bump(self):
                self.__hidden += 1
                return self.__hidden
        class Child(Base):
            def bump(self):
                return super().bump() * 2
        def train(x):
            log.clear()
            a = same = [1, 2, 3]
            a += [4]
            a[note(0)] += note(5)
            a[note(1):note(2)] = note([7, 8])
            a[0], (a[1], *rest) = 1, (2, 3)
            box = Child()
            box.bits = 1
            box.bits |= 6
            for a[2] in range(2):
                x **= 2
            def inner():
                nonlocal x
                x -= 1
            inner()
            del a[-1]
            match x:
                case -1 | 1 + 2j | np.inf:
                    x = 0
            shown = f"{x + 1:>{2 * 2}} %d" % eval("x")
            return same, rest, box.bump(), box.bits, shown, list(log), np.add.reduce([1, 2])
    """)
    assert code.load("train", {}, [])(2) == code.load("train", {})(2)
