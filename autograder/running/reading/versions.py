"""Several versions of one student's work: which differ, and how they complete one another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from autograder.running.program import Program


def attempted(program: Program) -> list[str]:
    return list(filter(program.attempts, program.definitions))


def fullness(program: Program) -> tuple[int, ...]:
    states = [found.state for found in program.definitions.values()]
    here = sum(bool(d.place and d.place.file == program.file) for d in program.definitions.values())
    return states.count("written"), states.count("broken"), -states.count("missing"), here


def distinct(programs: Iterable[Program]) -> list[Program]:
    """Without those that could add nothing to an earlier one."""
    kept: list[Program] = []
    for program in programs:
        if not any(_covers(other, program) for other in kept):
            kept.append(program)
    return kept


def completed(programs: Sequence[Program]) -> list[Program]:
    """Each with the answers that it lacks and another has, as when work is split over two files."""
    versions: dict[tuple[int, ...], Program] = {}
    for program in programs:
        owners = {
            name: next((other for other in (program, *programs) if other.attempts(name)), program)
            for name in program.definitions
        }
        choice = tuple(id(owner) for name, owner in owners.items() if owner.attempts(name))
        borrowed = {name: owner for name, owner in owners.items() if owner is not program}
        versions.setdefault(choice, _with(program, borrowed) if borrowed else program)
    return list(versions.values())


def _with(program: Program, borrowed: dict[str, Program]) -> Program:
    definitions = {name: owner.definitions[name] for name, owner in borrowed.items()}
    notes = list(program.notes)
    for lender in {id(owner): owner for owner in borrowed.values()}.values():
        names = ", ".join(f"`{name}`" for name, owner in borrowed.items() if owner is lender)
        notes += [f"Not answered in {program.file}, so taken from {lender.file}: {names}."]
        notes += lender.notes
    return replace(
        program,
        definitions={**program.definitions, **definitions},
        notes=tuple(dict.fromkeys(notes)),
        borrowed=borrowed,
    )


def _covers(program: Program, other: Program) -> bool:
    """Whether judging `other` too could add nothing: its answers are all here, and run the same."""

    def same(name: str) -> bool:
        ours, theirs = program.definitions[name], other.definitions[name]
        if ours.place == theirs.place and program.file != other.file:  # One imports the other.
            return True
        return ours.source == theirs.source and _behaviour(program, name) == _behaviour(other, name)

    return all(map(same, attempted(other)))


def _behaviour(program: Program, name: str) -> list[str]:
    image = program.image
    plan = image.plans[name]
    needed = plan.steps.union(*(image.plans[helper].steps for helper in plan.needs))
    return sorted(image.steps[index].text for index in needed)
