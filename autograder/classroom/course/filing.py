"""Filing a download under submitted/. Whatever it replaces is moved to replaced/."""

import hashlib
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path, PurePosixPath

from autograder.base.errors import UnreadableError
from autograder.base.files import write_atomically
from autograder.classroom.course.attachments import whole_files
from autograder.classroom.course.folders import REPLACED, SUBMITTED, Assignment
from autograder.classroom.course.submitted import (
    SECRET,
    TIMESTAMP,
    Origin,
    origin_path,
    read_origin,
)
from autograder.classroom.filenames import Namer, folded, safe_name
from autograder.classroom.intake.handin import Files, Handin

_LONGEST_PATH = 200  # A file that lies deeper is put at the top.


def file_handins(assignment: Assignment, handins: Sequence[Handin]) -> list[str]:
    """Returns what a person should know."""
    present = (assignment.root / SUBMITTED).glob("*")
    taken = {folded(path.name): path.name for path in present}
    replaced = []
    for handin in handins:
        student = _folder_name(handin.student, taken)
        if earlier := _file(assignment, student, handin):
            replaced.append(f"{handin.name or student} ({earlier.relative_to(assignment.root)})")
    text = "Newer work was filed for these students, and the earlier work kept"
    return [f"{text}: {', '.join(replaced)}."] if replaced else []


def _folder_name(student: str, taken: dict[str, str]) -> str:
    """nbgrader puts an id into patterns, links and scripts as it is, so it must be plain."""
    name = safe_name(re.sub(r"[^\w.@ -]", "_", student))
    if name != student or taken.get(folded(name), name) != name:
        name += "-" + hashlib.sha256(ascii(student).encode()).hexdigest()[:6]
    taken[folded(name)] = name
    return name


def _file(assignment: Assignment, student: str, handin: Handin) -> Path | None:
    """Returns where the earlier work went, if there was any."""
    origin = Origin(handin.student, handin.name, handin.lms, handin.late, handin.notes)
    try:
        files = whole_files(handin)
    except UnreadableError as error:
        files, origin = {}, replace(origin, problem=str(error))
    origin = replace(origin, digest=handin.digest(files))
    folder = assignment.folder(SUBMITTED, student)
    if folder.is_dir() and read_origin(folder) == origin:
        return None  # Filed before. Any repair that staff have made since then stays.
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    _unpack(files, partial)
    earlier = _set_aside(assignment, student) if folder.exists() else None
    write_atomically(origin_path(folder), json.dumps(asdict(origin)))
    partial.rename(folder)
    return earlier


def _unpack(files: Files, folder: Path) -> None:
    """Under names that any system can hold, and that are not taken for the exchange's receipts."""
    namers: dict[Path, Namer] = defaultdict(Namer, {folder: Namer([TIMESTAMP, SECRET])})
    places = {PurePosixPath(): folder}

    def claim(path: PurePosixPath) -> Path:
        if path.parent not in places:
            places[path.parent] = claim(path.parent)
            places[path.parent].mkdir()
        home, suffix = places[path.parent], path.suffix
        suffix = suffix if re.fullmatch(r"\.\w{1,10}", suffix) else ""
        return home / namers[home].claim(path.name.removesuffix(suffix), suffix)

    for name, data in files.items():
        path = PurePosixPath(name)
        claim(path if len(name) <= _LONGEST_PATH else PurePosixPath(path.name)).write_bytes(data)


def _set_aside(assignment: Assignment, student: str) -> Path:
    (assignment.root / REPLACED).mkdir(mode=0o700, exist_ok=True)
    home = assignment.folder(REPLACED, student)
    home.mkdir(parents=True, exist_ok=True)
    place = next(path for n in count(1) if not (path := home / str(n)).exists())
    assignment.folder(SUBMITTED, student).rename(place)
    return place
