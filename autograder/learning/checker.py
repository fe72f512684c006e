"""Checking work with the visible or the hidden key, again only where it has changed."""

from dataclasses import dataclass
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.results import SubmissionResult
from autograder.judging.key import Key
from autograder.learning.work import STUDENT, Work, verdict

# Whoever can run the hidden checks has the solutions too, so this seed has nothing to keep private.
SEED = 0


@dataclass(frozen=True)
class Checked:
    work: Work
    key: Key
    files: dict[str, bytes]
    result: SubmissionResult

    @property
    def question_unanswered(self) -> bool:
        asked = b"**Your answer**" in self.files.get(self.result.file, b"")
        return asked and not self.result.written


class Checker:
    def __init__(self, works: list[Work], hidden: bool) -> None:
        self._keys = {work: _hidden_key(work) if hidden else work.handout.key for work in works}
        self.works = works
        self.latest: dict[Work, Checked] = {}

    def refresh(self) -> list[Checked]:
        """Judges the work that differs from when it was last judged, and returns just that."""
        fresh = []
        for work, key in self._keys.items():
            files, problem = _read(work)
            before = self.latest.get(work)
            if before and files == before.files:
                continue
            if problem:
                result = SubmissionResult(STUDENT, "unreadable", key.max_score, message=problem)
            else:
                result = verdict(files, key, work.folder)
            self.latest[work] = Checked(work, key, files, result)
            fresh.append(self.latest[work])
        return fresh


def _read(work: Work) -> tuple[dict[str, bytes], str]:
    try:
        return work.files(), ""
    except (KitError, OSError) as error:  # In the middle of a save, a file may not be there.
        return {}, str(error)


def _hidden_key(work: Work) -> Key:
    from autograder.authoring.project import Project

    name = work.handout.name
    homes = (above for above in work.folder.parents if (above / "solutions" / name).is_dir())
    project = Project(next(homes, Path.cwd()))
    if name not in project.names() or not (project.home(name) / "solutions" / name).is_dir():
        raise KitError(
            f"--hidden needs the solutions to {name}, which are not installed here. "
            "Without it, the visible checks run."
        )
    return project.hidden_key(name, SEED)
