"""All of a student's files. Grading skips PDFs, pictures and data, but a marker may want them."""

from contextlib import suppress

from autograder.base.errors import UnreadableError
from autograder.classroom.intake import archives
from autograder.classroom.intake.handin import Handin, Part
from autograder.running.reading import files


def whole_files(handin: Handin) -> dict[str, bytes]:
    """As `Handin.load`, with those too. Where they are damaged or too large, they stay empty."""
    found = dict(handin.load())
    if all(found.values()):
        return found
    for part in handin.parts:
        loaded, everything = part.load(), {}
        with suppress(UnreadableError, *files.DAMAGED):
            everything = _everything(part)
        for name, data in loaded.items():
            inner = name.removeprefix(f"{part.folder}/") if part.folder else name
            if len(loaded) == len(everything) == 1:  # It may have got its own name back.
                (inner,) = everything
            found[name] = data or everything.get(inner, b"")
    return found


def _everything(part: Part) -> dict[str, bytes]:
    if part.download:
        archive = archives.open_download(part.download)
        members = {name: archive.infolist()[at] for at, name in part.members}
        _require_room(sum(member.file_size for member in members.values()))
        return {
            name: files.member_content(archive, member, name) for name, member in members.items()
        }
    if part.path.is_file() and files.suffix(part.path.name) == ".zip":
        return files.unzip(part.path.read_bytes())
    paths = files.list_folder(part.path) if part.path.is_dir() else {part.path.name: part.path}
    _require_room(sum(path.stat().st_size for path in paths.values()))
    return {name: path.read_bytes() for name, path in paths.items()}


def _require_room(size: int) -> None:
    if size > files.MAX_BYTES:
        raise UnreadableError
