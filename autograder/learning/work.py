"""A learner's work on disk: what a path stands for, and the verdict on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.results import SubmissionResult
from autograder.judging.key import Key
from autograder.judging.submission import judge_files
from autograder.learning import handouts
from autograder.learning.handouts import Handout
from autograder.running.calling.local import open_local
from autograder.running.reading.declaration import declared_assignments
from autograder.running.reading.documents import decode
from autograder.running.reading.files import gather
from autograder.running.reading.neighbours import with_neighbours

STUDENT = "you"  # As results name whoever checks their own work.


@dataclass(frozen=True)
class Work:
    path: Path  # A file, or a folder that holds one assignment.
    handout: Handout

    @property
    def folder(self) -> Path:
        return folder_of(self.path)

    def files(self) -> dict[str, bytes]:
        files = gather(self.path)
        if self.path.is_dir():
            return files
        return with_neighbours(files, self.folder, self.handout.key.names)


def verdict(files: Mapping[str, bytes], key: Key, folder: Path) -> SubmissionResult:
    return judge_files(STUDENT, files, key, open_local, folder)


def folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def find_work(path: Path, assignment: str | None = None) -> list[Work]:
    """One piece of work or, at the top of a workspace, one for each assignment."""
    if not path.exists():
        raise KitError(f"There is no file or folder {path}.")
    path = path.resolve()
    folder = folder_of(path)
    if path.name.startswith("test_") and (tested := handouts.handout_in(folder)):
        return [Work(folder, tested)]
    chosen = handouts.named(assignment, folder) if assignment else None
    if path.is_dir() and not handouts.handout_in(path):
        inside = handouts.handouts_under(path / "assignments") or handouts.handouts_under(path)
        inside = [handout for handout in inside if not chosen or handout.name == chosen.name]
        if inside:
            return [Work(handout.key_file.parent, handout) for handout in inside]
    return [Work(path, chosen or _recognised(path))]


def _recognised(path: Path) -> Handout:
    folder = folder_of(path)
    if path.is_dir():
        handout = handouts.handout_in(folder) or _declared(path) or handouts.of_folder(folder)
    else:
        handout = (
            _declared(path)
            or handouts.of_folder(folder)
            or handouts.mentioned_in(path.stem, folder)
        )
    if handout is None:
        raise KitError(
            f"Cannot tell which assignment {path} holds. Go to an assignment's folder, or add "
            f"--assignment with one of: {handouts.names_of(handouts.in_reach(folder))}."
        )
    return handout


def _declared(path: Path) -> Handout | None:
    """The assignment that `ASSIGNMENT = "..."` names, in a file or at the top of a folder."""
    files = [*path.glob("*.py"), *path.glob("*.ipynb")] if path.is_dir() else [path]
    names = {
        name
        for file in filter(Path.is_file, files)
        for data in gather(file).values()
        for name in declared_assignments(decode(data))[:1]
    }
    return handouts.named(names.pop(), folder_of(path)) if len(names) == 1 else None
