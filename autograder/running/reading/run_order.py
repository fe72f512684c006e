"""A notebook as its cells were last run, which is what its checks saw."""

from dataclasses import replace

from autograder.running.program import Program
from autograder.running.reading.modules import Module


def as_last_run(module: Module, program: Program) -> Module | None:
    """None unless that order would give the program's names other values than the file's order."""
    document = module.document
    blocks = sorted(document.blocks, key=lambda block: block.run)
    turns = [block.run for block in document.blocks if block.run]
    if turns == sorted(turns):
        return None
    note = f"The cells of {module.file} were taken in the order in which they were last run."
    rerun = Module(replace(document, blocks=blocks, notes=[*document.notes, note]), module.folder)
    names = {name for step in program.image.steps for name in step.binds}
    differs = any(_versions(module, name) != _versions(rerun, name) for name in names)
    return rerun if differs else None


def _versions(module: Module, name: str) -> list[str]:
    return [entry.text() for entry in module.binders(name)]
