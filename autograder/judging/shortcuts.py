"""Library calls that do an exercise for the learner."""

from fnmatch import fnmatchcase

from autograder.base.calls import Definition
from autograder.base.results import Finding
from autograder.judging.contract import Exercise


def find_shortcut(exercise: Exercise, definition: Definition) -> Finding | None:
    for use in definition.libraries:
        # With the dot, a pattern for a package also covers everything inside it.
        if any(fnmatchcase(f"{use.name}.", f"{pattern}.*") for pattern in exercise.forbidden):
            return Finding(
                "library-shortcut",
                f"It uses `{use.name}`, which does the work that this exercise asks of you.",
                "Write it with numpy's arithmetic. You can still compare with a library outside "
                "the function.",
                use.place,
            )
    return None
