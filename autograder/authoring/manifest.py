"""What a build wrote into a handout, by which an edited file is told from an outdated one."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from autograder.base.errors import KitError
from autograder.base.files import write_atomically
from autograder.judging.key_file import KEY_FILE

MANIFEST = ".generated.json"


def digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def read_manifest(folder: Path) -> dict[str, str]:
    """The digest of each generated file, by its name."""
    path = folder / MANIFEST
    return json.loads(path.read_bytes()) if path.exists() else {}


def write_manifest(folder: Path, files: Iterable[str]) -> None:
    digests = {file: digest((folder / file).read_bytes()) for file in files}
    write_atomically(folder / MANIFEST, json.dumps(digests, indent=1) + "\n")


def edited_files(folder: Path, files: Iterable[str]) -> list[Path]:
    """Those that are not as a build left them. Nobody's work is in the key, so it never counts."""
    digests = read_manifest(folder)
    paths = {file: folder / file for file in files if file != KEY_FILE}
    return [
        path
        for file, path in paths.items()
        if path.exists() and digest(path.read_bytes()) != digests.get(file)
    ]


def pristine_files(folder: Path) -> dict[str, bytes]:
    """The generated files and nothing else. An edited stub might hold an answer."""
    files = read_manifest(folder)
    if edited := edited_files(folder, files):
        fix = "Move it somewhere safe, then restore it with git or `autograder build`."
        raise KitError(f"{edited[0]} has been edited, so it is not handed out. {fix}")
    return {file: (folder / file).read_bytes() for file in (MANIFEST, *files)}
