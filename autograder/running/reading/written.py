"""Finding the answer to the written question."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

MAX_LENGTH = 20_000
_HEADING = re.compile(r"(?i)\s*+(?:\*\*|__|#+ *)Your answer:?(?:\*\*|__|(?=\n)|$):?")
_IN_SCRIPT = re.compile(r'(?i)\n(# ?|r?"""\n?|)\*\*Your answer:?\*\*:?')
_SCAFFOLD = re.compile(r"YOUR ANSWER HERE|(?:###|===) (?:BEGIN|END) SOLUTION(?: ===)?")
_NEXT_CELL = re.compile(r"# ?%%|# In\[|# ##? |[^#\s]")


def answer_in_cells(cells: Sequence[tuple[str, str]]) -> str:
    answers = []
    for index, (kind, source) in enumerate(cells):
        if kind != "code" and (heading := _HEADING.match(source)):
            answers.append(_tidy(source[heading.end() :]) or _answer_below(cells, index))
    return _joined(answers)


def _answer_below(cells: Sequence[tuple[str, str]], index: int) -> str:
    """People also answer in a new cell. The lesson goes on with a heading."""
    if index + 1 == len(cells):
        return ""
    kind, source = cells[index + 1]
    return "" if kind == "code" or source.lstrip().startswith("#") else _tidy(source)


def answer_in_script(text: str) -> str:
    answers = []
    for heading in islice(_IN_SCRIPT.finditer(text), 20):
        rest = text[heading.end() :]
        if heading[1].startswith("#"):
            first, *others = rest.split("\n")
            lines = takewhile(lambda line: not _NEXT_CELL.match(line), others)
            rest = "\n".join([first, *(re.sub("^# ?", "", line) for line in lines)])
        else:  # Colab exports Markdown as a string, joined to the Markdown that follows.
            rest = re.split(r'"""|\n##? ', rest, maxsplit=1)[0]
        answers.append(_tidy(rest))
    return _joined(answers)


def _tidy(text: str) -> str:
    return _SCAFFOLD.sub("", text).strip()


def _joined(answers: list[str]) -> str:
    return "\n\n".join(dict.fromkeys(filter(None, answers)))[:MAX_LENGTH]
