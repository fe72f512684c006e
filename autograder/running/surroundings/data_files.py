"""The data files that a submission's code names. It works on copies, wherever it runs."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath


class DataFiles:
    """`files` and `script` are named from the top of the submission."""

    def __init__(self, files: Mapping[str, bytes], script: str) -> None:
        self.files = files
        self._script = script

    @cached_property
    def root(self) -> Path:
        """Made at first use. In a confined child, that is inside its scratch folder."""
        root = Path(tempfile.mkdtemp(prefix="autograder-data-")).resolve()
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)
        for name, content in self.files.items():
            with suppress(OSError, ValueError):  # The code that opens it meets its own error.
                if (path := (root / name).resolve()).is_relative_to(root):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
        return root

    @cached_property
    def working_folder(self) -> Path:
        folder = self.root / PurePosixPath(self._script).parent
        folder.mkdir(parents=True, exist_ok=True)
        return folder
