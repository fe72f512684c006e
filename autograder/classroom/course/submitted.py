"""The work under submitted/, and the small files that say whose it is and when it came."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from autograder.base.errors import UnreadableError
from autograder.classroom.course.folders import SUBMITTED, Assignment
from autograder.classroom.intake.handin import Files, Handin, Part
from autograder.classroom.records.outfolder import write_if_changed

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # From nbgrader's exchange.
_LONGEST_RECEIPT = 1000


@dataclass(frozen=True)
class Origin:
    """What was known of work when it was filed. Empty for work that nbgrader collected."""

    student: str = ""  # As the LMS has it, which may not do for a folder's name.
    name: str = ""
    lms: str = ""
    late: bool = False
    notes: tuple[str, ...] = ()
    problem: str = ""  # Why the files could not be taken out of the download.
    digest: str = ""


def origin_path(folder: Path) -> Path:
    """Beside the folder, since whatever is inside may have been written by the student."""
    return folder.with_name(f".{folder.name}.json")


def read_origin(folder: Path) -> Origin:
    # Only the exchange writes a secret, so such work has replaced what was filed.
    if not origin_path(folder).is_file() or (folder / SECRET).exists():
        return Origin()
    fields = json.loads(origin_path(folder).read_bytes())
    return Origin(**fields | {"notes": tuple(fields["notes"])})


@dataclass(frozen=True)
class _Work(Part):
    problem: str = ""

    def load(self) -> Files:
        """Without receipts, so that the same work handed in again is known to be the same."""
        files = {n: data for n, data in super().load().items() if n not in (TIMESTAMP, SECRET)}
        if self.problem and not files:
            raise UnreadableError(self.problem)
        return files


def handin_of(assignment: Assignment, student: str) -> Handin:
    folder = assignment.folder(SUBMITTED, student)
    origin = read_origin(folder)
    work = _Work(folder, problem=origin.problem)
    return Handin(student, (work,), origin.name, origin.lms, origin.late, origin.notes)


def digest_of_work(handin: Handin) -> str:
    """Empty for work that cannot be loaded."""
    try:
        return handin.digest(handin.load())
    except UnreadableError:
        return ""


def receipt(folder: Path, name: str) -> str:
    path = folder / name
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_LONGEST_RECEIPT)


def pass_on_receipts(source: Path, destination: Path) -> None:
    """`nbgrader release_feedback` stops at the first folder that lacks either."""
    secret = receipt(source, SECRET) or receipt(destination, SECRET) or secrets.token_hex(64)
    write_if_changed(destination / SECRET, secret)
    write_if_changed(destination / TIMESTAMP, receipt(source, TIMESTAMP))
