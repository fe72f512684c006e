"""What one student handed in. It is read when wanted, so a class is never all in memory."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.base.errors import UnreadableError
from autograder.classroom.intake.archives import Archive, Member, read_members
from autograder.running.reading.files import gather

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Part:
    """A file or folder: `path` itself, or else `members` of the download at `path`."""

    path: Path
    download: Archive | None = None
    members: tuple[Member, ...] = ()
    file: str = ""  # A lone file's name before the LMS changed it.
    folder: str = ""  # Keeps its files apart from those of the student's other parts.

    def load(self) -> Files:
        files = read_members(self.download, self.members) if self.download else gather(self.path)
        label = self.members[0][1] if self.download else self.path.name
        if self.file and list(files) == [label]:
            # Their own name lets a helper module be imported, but must not make it litter.
            files = {self.file.lstrip("."): files[label]}
        return {f"{self.folder}/{n}" if self.folder else n: data for n, data in files.items()}


@dataclass(frozen=True)
class Handin:
    student: str  # Distinct within one intake. It is the user's text: see `filenames`.
    parts: tuple[Part, ...]  # Where two hold a file of one name, the later counts.
    name: str = ""
    lms: str = ""
    late: bool = False
    notes: tuple[str, ...] = ()  # These go on the student's page, so they name nobody else.

    def load(self) -> Files:
        """Raises UnreadableError."""
        try:
            return {name: data for part in self.parts for name, data in part.load().items()}
        except OSError as error:
            raise UnreadableError(f"The work cannot be opened: {error.strerror}.") from error

    def digest(self, files: Files) -> str:
        """Changes with anything of the student's that could change their result."""
        sizes = [(name, len(files[name])) for name in sorted(files)]
        digest = hashlib.sha256(ascii((self.name, self.notes, sizes)).encode())
        for name, _ in sizes:
            digest.update(files[name])
        return digest.hexdigest()
