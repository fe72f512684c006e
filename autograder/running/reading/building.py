"""Turning one script or notebook into a `Program`."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from autograder.base.calls import Definition, Failure, Place
from autograder.running.loading import Image, Plan, Step
from autograder.running.parsing.bodies import is_stub, leftover_raise
from autograder.running.parsing.statements import remembered
from autograder.running.parsing.syntax import Problem
from autograder.running.program import Program
from autograder.running.reading.answers import Answer, Answers
from autograder.running.reading.documents import Block
from autograder.running.reading.modules import Entry, Module
from autograder.running.reading.named_data import named_data
from autograder.running.reading.recursion import may_recurse
from autograder.running.reading.slicing import Slice
from autograder.running.surroundings.data_files import DataFiles

# A lesson's first cell makes these imports, and a session remembers them once the cell is gone.
_GIVEN_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "autograder": "import autograder",
}


def build(module: Module, names: Sequence[str], folder: Path | None) -> Program:
    slices, answers = _slices(module, names)
    notes = []
    unbound = {name for part in slices.values() for home, name in part.unbound if home is module}
    if lost := [line for name, line in _GIVEN_IMPORTS.items() if name in unbound]:
        module = _with_imports(module, lost)
        slices, answers = _slices(module, names)
        notes += [f"{module.file} lacks the lesson's `{line}`, so it was added." for line in lost]
    modules = [module, *(other for part in slices.values() for other in part.modules.values())]
    for each in dict.fromkeys(modules):
        notes += _repairs(each)
    for name, part in slices.items():
        notes += _choices(name, part.answer, answers.all(module, name))
    definitions = {name: _definition(module, name, names, part) for name, part in slices.items()}
    image = _image(slices, modules, folder)
    needed = (entry for part in slices.values() for entry in part.entries)
    data, left_out = named_data(needed, module.file, module.folder.files, module.folder.given)
    if data:
        image = replace(image, data=DataFiles(data, module.file))
    notes += left_out
    document = module.document
    return Program(module.file, definitions, image, (*notes,), document.written, document.version)


def failure(problem: Problem, entry: Entry) -> Failure:
    return Failure(problem.kind, problem.text, entry.place(problem.line))


def _slices(module: Module, names: Sequence[str]) -> tuple[dict[str, Slice], Answers]:
    answers = Answers()
    return {name: Slice(module, name, names, answers) for name in names}, answers


def _with_imports(module: Module, lines: list[str]) -> Module:
    text, old = "; ".join(lines), module.document
    blocks = [Block(text, 0, remembered(text)), *old.blocks]
    return Module(replace(old, blocks=blocks), module.folder)


def _definition(module: Module, name: str, names: Sequence[str], part: Slice) -> Definition:
    if part.answer is None:
        return Definition("missing", _near_miss(module, name, names))
    origin, node = part.answer.origin, part.answer.node
    lines: tuple[int | None, int | None] = (None, None)
    if isinstance(node, ast.FunctionDef) and node is not origin.statement.node:
        lines = (node.lineno, node.end_lineno)
    place, source = origin.place(lines[0]), origin.text(*lines)
    if is_stub(node):
        return Definition("untouched", None, place, source)
    problems = [(entry.statement.problem, entry) for entry in part.entries]
    problems.insert(0, (origin.statement.problem or leftover_raise(node), origin))
    problem = next((failure(found, entry) for found, entry in problems if found), None)
    return Definition(
        state="broken" if problem else "written",
        problem=problem,
        place=place,
        source=source,
        unused=origin.statement.scope.unread.get(node, ()),
        helpers=tuple(other for other in names if other in part.helpers),
        libraries=tuple(part.libraries),
        may_recurse=may_recurse(part.entries),
    )


def _near_miss(module: Module, name: str, names: Sequence[str]) -> Failure | None:
    defined = {
        other.lower(): (other, entry)
        for entry in module.entries
        for other in sorted({*entry.statement.scope.functions, *entry.statement.meant_as_code})
        if other not in names and len(other) < 2 * len(name)
    }
    for close in get_close_matches(name.lower(), defined, n=1, cutoff=0.8):
        other, entry = defined[close]
        text = f"There is no `{name}`, but there is `{other}`. The name must match exactly."
        return Failure("misnamed", text, entry.place())
    listing = module.document.listing
    header = re.compile(rf"(\s*+(?:# *+)?)(?:[dD]ef +)?{re.escape(name)} *\(.*: *$")
    for number, line in enumerate(listing.lines, 1):
        if name in line and (found := header.match(line[:500])) and "(self" not in line:
            if "#" in found[1]:
                text = f"`{name}` is there only as a comment, so Python never defines it."
            elif found[1]:
                text = f"`{name}` is indented inside other code. Start its `def` at the margin."
            else:
                text = f"Python does not take this line as the definition of `{name}`."
            return Failure("misplaced", text, listing.place(number))
    return None


def _repairs(module: Module) -> Iterator[str]:
    yield from module.document.notes
    if any(block.analysis.retabbed for block in module.document.blocks):
        yield f"{module.file} mixes tabs and spaces, so its tabs were read as spaces."
    broken = [
        entry.place(entry.statement.problem.line)
        for entry in module.entries
        if entry.statement.problem and not entry.block.prose
    ]
    if broken:
        more = f" and {len(broken) - 1} more" if len(broken) > 1 else ""
        yield f"Code with a syntax error was left out, and the rest was read: {broken[0]}{more}."


def _choices(name: str, chosen: Answer | None, found: list[Answer]) -> Iterator[str]:
    if chosen is None or not chosen.rank:
        return
    place: Place = chosen.origin.place()
    if chosen.origin.block.prose:
        yield f"`{name}` is in a text cell, not a code cell, and was read from there: {place}."
    elif (count := len({answer.origin for answer in found if not answer.origin.block.prose})) > 1:
        which = "The last" if found[-1] is chosen else "The last usable answer"
        yield f"`{name}` is defined {count} times. {which} counts: {place}."


def _image(slices: Mapping[str, Slice], modules: list[Module], folder: Path | None) -> Image:
    needed = {e for part in slices.values() for e in part.entries if not e.statement.problem}
    entries = sorted(needed, key=lambda entry: (entry.module.file, entry.index))
    numbers = {entry: number for number, entry in enumerate(entries)}
    plans = {
        name: Plan(
            frozenset(numbers[entry] for entry in part.entries if entry in numbers),
            tuple(part.needs),
            # A helper module may count on the main file's function without importing it.
            (
                *((home.file, alias) for home, alias in part.homes),
                *((other.file, name) for other in modules if not other.binders(name)),
            ),
        )
        for name, part in slices.items()
    }
    listings = {_filename(module, folder): module.document.listing for module in modules}
    own = {name: other.file for part in slices.values() for name, other in part.modules.items()}
    return Image(tuple(map(_step, entries)), plans, listings, own)


def _step(entry: Entry) -> Step:
    statement = entry.statement
    binds = tuple(sorted(statement.scope.bound))
    code = statement.scope.functions or any(map(statement.imports, binds))
    inputs = None if code else tuple(sorted(statement.inputs))
    block = entry.block
    where = (block.offset, block.text, entry.position)
    return Step(entry.module.file, entry.text(), statement.code, *where, binds, inputs)


def _filename(module: Module, folder: Path | None) -> str:
    """A notebook's lines are not those of its file, and debuggers leave <such> names alone."""
    if module.document.listing.cells:
        return f"<{module.file}>"
    return str(folder.resolve() / module.file) if folder else module.file.replace("\0", "")
