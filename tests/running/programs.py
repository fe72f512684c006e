"""Small submissions for the runner's tests, read by the real reader."""

import re
from pathlib import Path
from textwrap import dedent

from autograder.base.calls import Limits
from autograder.running.reading.submission import read

HERE = Path(__file__).parent
ROOMY = Limits(seconds=20)
TIGHT = Limits(seconds=0.1, megabytes=200)


def program(source):
    source = "import numpy as np\n" + dedent(source)
    names = re.findall(r"^def (\w+)", source, re.MULTILINE)
    return read({"work.py": source.encode()}, names)[0]


def kind(outcome):
    return outcome.failure and outcome.failure.kind
