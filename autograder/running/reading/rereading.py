"""Other fair readings of one file, for where top to bottom may not be what its author saw."""

from collections.abc import Iterator
from dataclasses import replace

from autograder.running.parsing.uses import Function, parameters
from autograder.running.program import Program
from autograder.running.reading.answers import Answer, Answers
from autograder.running.reading.modules import Entry, Module


def other_readings(module: Module, program: Program) -> Iterator[Module]:
    yield from _as_last_run(module)
    yield from _without_reused_names(module, program)
    yield from _with_final_constants(module, program)


def _as_last_run(module: Module) -> Iterator[Module]:
    """A notebook's checks see its cells in the order in which they were run."""
    document = module.document
    turns = [block.run for block in document.blocks if block.run]
    if turns != sorted(turns):
        note = f"The cells of {module.file} were taken in the order in which they were last run."
        blocks = sorted(document.blocks, key=lambda block: block.run)
        notes = [*document.notes, note]
        yield Module(replace(document, blocks=blocks, notes=notes, version="as run"), module.folder)


def _without_reused_names(module: Module, program: Program) -> Iterator[Module]:
    """A demo's `predict = lambda x: ...` takes the name of an answer, and is no second try."""
    document, answers = module.document, Answers()
    names = {name for step in program.image.steps for name in step.binds}
    reused: dict[Entry, str] = {}
    for name in sorted(name for name in names if len(module.binders(name)) > 1):
        written = [answer for answer in answers.all(module, name) if answer.rank == Answer.USABLE]
        if written and _arity(written[-1]) != _arity(written[0]):
            reused |= {a.entry: name for a in written if _arity(a) != _arity(written[0])}
    if reused:
        notes = [
            f"A later `{name}` with other parameters was left out: {entry.place()}."
            for entry, name in list(reused.items())[:3]
        ]
        left_out = frozenset((entry.block.offset, entry.statement) for entry in reused)
        notes, version = [*document.notes, *notes], "with its earlier definitions"
        yield Module(
            replace(document, notes=notes, version=version, left_out=left_out), module.folder
        )


def _with_final_constants(module: Module, program: Program) -> Iterator[Module]:
    """A constant may get its real value only below the check cell, which was then run again."""
    document = module.document
    steps = [step for step in program.image.steps if step.file == module.file]
    constants = {name for step in steps if step.inputs is not None for name in step.binds}
    used = {(step.offset, step.position) for step in steps}
    for entry in module.entries if constants else ():
        touched = entry.statement.scope.bound | entry.statement.changes
        if constants & touched and (entry.block.offset, entry.position) not in used:
            notes = [*document.notes, f"Constants count as they are at the end of {module.file}."]
            version = "with its final constants"
            yield Module(
                replace(document, notes=notes, version=version, to_the_end=True), module.folder
            )
            return


def _arity(answer: Answer) -> int | None:
    return len(parameters(answer.node)) if isinstance(answer.node, Function) else None
