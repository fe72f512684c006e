"""The top level of a folder or of a download, where each name is a student or an LMS's label."""

from dataclasses import dataclass, field

from autograder.classroom.intake.handin import Part


@dataclass(frozen=True)
class Listing:
    parts: dict[str, Part]
    folders: set[str]  # The names in `parts` that are folders.
    litter: list[str] = field(default_factory=list)

    def holds_files(self, name: str) -> bool:
        return name in self.folders or name.lower().endswith(".zip")
