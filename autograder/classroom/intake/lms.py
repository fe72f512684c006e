"""How Canvas, Moodle, Blackboard and Brightspace name the files of a download."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os.path import commonprefix

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
INDEX = "index.html"  # The list of contents that Brightspace adds.


@dataclass(frozen=True)
class Label:
    """What the name of one top-level file or folder says of it."""

    student: str
    name: str = ""
    file: str = ""  # The name that the student gave the file. Empty for a folder.
    late: bool = False
    attempt: str = ""  # Sorts in time order. Empty where the name holds no time that we can read.
    receipt: bool = False  # Written by the LMS, not by the student.
    apart: str = ""  # Labels that differ here are never merged into one student.


Labels = dict[str, Label]

_CANVAS_ANONYMOUS = re.compile(r"(?:late_)?anon_([^_]+)_(\d+)_(.+)", re.I)
_CANVAS_NAMED = re.compile(
    r"(\w*?)(_late)?_([1-9]\d*)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))", re.I
)
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z0-9]+(?:_(.*))?")
_BLACKBOARD = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_BRIGHTSPACE = re.compile(r"(\d+)-(\d+) ?(?:- ?)?(.+?) - ((?:(?! - ).)*\d{4}.*?)(?: - (.+))?")
_BRIGHTSPACE_TIME = re.compile(r"(\w{3})\w*\.? (\d+), (\d{4}) (\d\d?)_?(\d\d)\s?([AP])M", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def recognise(names: Sequence[str]) -> tuple[str, Labels]:
    """The LMS that named most of these files and folders, with their labels; or else ("", {})."""
    counted = sum(name != INDEX for name in names)
    for lms, read in _READERS.items():
        labels = read(names)
        if 2 * len(labels) > counted:
            return lms, labels
    return "", {}


def _canvas(names: Sequence[str]) -> Labels:
    labels: Labels = {}
    attachments = []
    for text in names:
        if match := _CANVAS_ANONYMOUS.fullmatch(text):
            student, attachment, file = match.groups()
            labels[text] = Label(student, file=file, late=text.lower().startswith("late_"))
        elif match := _CANVAS_NAMED.fullmatch(text):
            name, late, student, attachment, file, entry = match.groups()
            labels[text] = Label(student, name, file or entry, late=bool(late))
        else:
            continue
        if attachment:
            attachments.append((student, attachment))
    # People name files like this too: hw_2026_10_ann.py. Taking those for Canvas's would merge a
    # class into one student. In Canvas an attachment has its own number, and an id has one name.
    people = {(label.student, label.name) for label in labels.values()}
    ids = {student for student, _ in people}
    if len(set(attachments)) < len(attachments) or len(ids) < len(people):
        return {}
    # In hw_1_<student number>_ann.py everyone has the same "name".
    names_given = {name for _, name in people}
    if len(labels) > 3 and len(names_given) == 1 and "" not in names_given:
        return {}
    return labels


def _moodle(names: Sequence[str]) -> Labels:
    matches = filter(None, map(_MOODLE.fullmatch, names))
    return {m[0]: Label(m[2], m[1], m[3] or "", apart=m[1]) for m in matches}


def _blackboard(names: Sequence[str]) -> Labels:
    matches = list(filter(None, map(_BLACKBOARD.fullmatch, names)))
    # The title and the username may both hold underscores. The title is what they all share.
    title = commonprefix([m[1] for m in matches]).rfind("_") + 1  # noqa: RUF071
    return {
        m[0]: Label(m[1][title:], file=m[3] or "receipt.txt", attempt=m[2], receipt=not m[3])
        for m in matches
    }


def _brightspace(names: Sequence[str]) -> Labels:
    matches = filter(None, map(_BRIGHTSPACE.fullmatch, names))
    return {
        m[0]: Label(m[1], m[3], m[5] or "", attempt=_sortable(m[4]), apart=f"{m[2]} {m[3]}")
        for m in matches
    }


def _sortable(time: str) -> str:
    """Turn Sep 24, 2024 926 PM into 2024-09-24-21-26-00, whatever this machine's locale."""
    match = _BRIGHTSPACE_TIME.fullmatch(time)
    if not match or match[1].lower() not in _MONTHS:
        return ""
    month, day, year, hour, minute, half = match.groups()
    hours = int(hour) % 12 + (12 if half.upper() == "P" else 0)
    return f"{year}-{_MONTHS.index(month.lower()) + 1:02}-{int(day):02}-{hours:02}-{minute}-00"


# Canvas comes last, because its pattern is the loosest.
_READERS: dict[str, Callable[[Sequence[str]], Labels]] = {
    MOODLE: _moodle,
    BLACKBOARD: _blackboard,
    BRIGHTSPACE: _brightspace,
    CANVAS: _canvas,
}
