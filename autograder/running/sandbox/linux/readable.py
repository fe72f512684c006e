"""Which files a confined child may read."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from autograder.base import content

_SITE_NAMES = ("site-packages", "dist-packages")
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
_SYSTEM_FILES = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
)


def library_path() -> list[str]:
    """The entries of `sys.path` that hold libraries. The rest are somebody's working folders."""
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    entries = (Path(entry).resolve() for entry in sys.path if entry)
    return [
        str(entry)
        for entry in dict.fromkeys(entries)
        if entry == standard
        or entry.name in (*_SITE_NAMES, "lib-dynload", "DLLs")
        or (entry / "numpy" / "__init__.py").is_file()
    ]


def python_folders() -> list[Path]:
    folders = [*map(Path, library_path()), content.ENGINE, content.DATA]
    return [folder.resolve() for folder in folders if folder.is_dir()]


def system_files() -> list[Path]:
    """Shared libraries and such. Their folders can hold anything, so they are not opened whole."""
    folders = [*_SYSTEM_LIBRARIES, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
    folders += filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    found = [Path(name) for name in _SYSTEM_FILES]
    for folder in {Path(folder).resolve() for folder in folders}:
        found += [file for file in folder.glob("*.so*") if file.is_file()]
        found += folder.glob("*-linux-gnu")
    return found


def other_solutions() -> list[Path]:
    """Where further installations of the kit would keep their answers."""
    homes = [Path(entry, name) for entry in library_path() for name in ("", *_SITE_NAMES)]
    places = (home / "autograder_content" / "solutions" for home in homes)
    return [place for place in places if place.exists()]


def around(paths: Iterable[Path], private: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Covers `paths` but for `private`. Each path comes with whether all beneath it is readable.

    A rule cannot have exceptions, so a folder above something private is allowed entry by entry.
    """
    above = {parent for path in private for parent in path.parents}
    pending, seen = list(paths), set(private)
    while pending:
        path = Path(os.path.realpath(pending.pop()))
        if path in seen or not os.access(path, os.R_OK):
            continue
        seen.add(path)
        yield path, path not in above
        if path in above:
            pending += [entry for entry in path.iterdir() if not _leads_into(entry, private)]


def open_to_all(path: Path) -> bool:
    """Whether file permissions let any user in."""
    return all(folder.stat().st_mode & 0o001 for folder in (path, *path.parents))


def _leads_into(entry: Path, private: Sequence[Path]) -> bool:
    return entry.is_symlink() and any(map(entry.resolve().is_relative_to, private))
