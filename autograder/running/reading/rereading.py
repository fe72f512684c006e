"""Other fair readings of one file, for where top to bottom may not be what its author saw."""

from dataclasses import replace

from autograder.running.parsing.uses import Function, parameters
from autograder.running.program import Program
from autograder.running.reading.answers import Answer, Answers, Rank
from autograder.running.reading.documents import Document
from autograder.running.reading.modules import Entry, Module


def other_readings(module: Module, program: Program) -> list[Module]:
    documents = (
        _as_last_run(module),
        _without_reused_names(module, program),
        _with_final_constants(module, program),
    )
    return [Module(document, module.folder) for document in documents if document]


def _as_last_run(module: Module) -> Document | None:
    """A notebook's checks see its cells in the order in which they were run."""
    document = module.document
    turns = [block.run for block in document.blocks if block.run]
    if turns == sorted(turns):
        return None
    note = f"The cells of {module.file} were taken in the order in which they were last run."
    blocks = sorted(document.blocks, key=lambda block: block.run)
    return replace(document, blocks=blocks, notes=[*document.notes, note], version="as run")


def _without_reused_names(module: Module, program: Program) -> Document | None:
    """A demo's `predict = lambda x: ...` takes the name of an answer, and is no second try."""
    document, answers = module.document, Answers()
    names = {name for step in program.image.steps for name in step.binds}
    reused: dict[Entry, str] = {}
    for name in sorted(name for name in names if len(module.binders(name)) > 1):
        written = [answer for answer in answers.all(module, name) if answer.rank is Rank.USABLE]
        if written and _arity(written[-1]) != _arity(written[0]):
            reused |= {a.entry: name for a in written if _arity(a) != _arity(written[0])}
    if not reused:
        return None
    notes = [
        f"A later `{name}` with other parameters was left out: {entry.place()}."
        for entry, name in list(reused.items())[:3]
    ]
    return replace(
        document,
        notes=[*document.notes, *notes],
        version="with its earlier definitions",
        left_out=frozenset((entry.block.offset, entry.statement) for entry in reused),
    )


def _with_final_constants(module: Module, program: Program) -> Document | None:
    """A constant may get its real value only below the check cell, which was then run again."""
    document = module.document
    steps = [step for step in program.image.steps if step.file == module.file]
    constants = {name for step in steps if step.inputs is not None for name in step.binds}
    used = {(step.offset, step.position) for step in steps}
    unused = (e.statement for e in module.entries if (e.block.offset, e.position) not in used)
    if not constants or not any(constants & (s.scope.bound | s.changes) for s in unused):
        return None
    notes = [*document.notes, f"Constants count as they are at the end of {module.file}."]
    return replace(document, notes=notes, version="with its final constants", to_the_end=True)


def _arity(answer: Answer) -> int | None:
    return len(parameters(answer.node)) if isinstance(answer.node, Function) else None
