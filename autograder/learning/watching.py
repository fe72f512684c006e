"""Waiting for a save."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from watchfiles import watch

from autograder.learning.work import folder_of

QUIET_MILLISECONDS = 25  # An editor's save is several events close together.
POLL_MILLISECONDS = 100


def saves(paths: Sequence[Path]) -> Iterator[None]:
    """Yields once the watch has begun, so that no save is missed, and then after each change.

    Folders are watched and not files, since many editors save by renaming a new file over the old.
    """
    changes = watch(
        *map(folder_of, paths),
        recursive=all(path.is_dir() for path in paths),  # A lone file may be in a vast folder.
        step=QUIET_MILLISECONDS,
        debounce=4 * QUIET_MILLISECONDS,
        rust_timeout=POLL_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changed in enumerate(changes):
        if changed or number == 0:
            yield
