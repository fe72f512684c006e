"""A learner's files as modules: which statements bind a name, and where an import leads."""

import ast
import builtins
import importlib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from autograder.base.calls import Place
from autograder.base.errors import UnreadableError
from autograder.running.parsing.statements import Statement
from autograder.running.reading.documents import Block, Document, decode, open_document
from autograder.running.reading.files import folders_shared

MAX_TOTAL_CODE = 1_000_000
# What a file and a statement count for, in characters, however short they are.
_FILE_COST, _STATEMENT_COST = 10_000, 100
_MAX_STARS, _MAX_SETTERS = 40, 100
# No file of a learner's takes the place of these.
LIBRARIES = {"numpy", "pandas", "matplotlib", "scipy", "sklearn", "autograder", "pytest"}
# Modules that are safe and quick to import in the grader, to learn what `import *` brings.
_KNOWN_STARS = {"numpy", "numpy.linalg", "numpy.random", "math", "random", "statistics", "typing"}
_COPY_MARK = re.compile(r"(?: ?\(\d+\)|-\d+)$")


@dataclass(eq=False, slots=True)
class Entry:
    """A statement in its place in a file."""

    module: "Module"
    index: int
    block: Block
    position: int  # Within the block.
    statement: Statement

    def place(self, line: int | None = None) -> Place:
        listing = self.module.document.listing
        return listing.place(self.block.offset + (line or self.statement.first))

    def text(self, first: int | None = None, last: int | None = None) -> str:
        start = self.block.offset + (first or self.statement.first) - 1
        end = self.block.offset + (last or self.statement.last)
        return "\n".join(self.module.document.listing.lines[start:end])


class Module:
    def __init__(self, document: Document, folder: "Folder") -> None:
        self.document = document
        self.file = document.listing.file
        self.folder = folder
        self.entries: list[Entry] = []
        self.stars: list[tuple[Entry, str]] = []
        self._binders: dict[str, list[Entry]] = {}
        for block in document.blocks:
            for position, statement in enumerate(block.analysis.statements):
                if (block.offset, statement) in document.left_out:
                    continue
                entry = Entry(self, len(self.entries), block, position, statement)
                self.entries.append(entry)
                for name in statement.scope.bound:
                    self._binders.setdefault(name, []).append(entry)
                if statement.scope.stars and not block.prose:
                    self.stars += [(entry, star) for star in statement.scope.stars]
        del self.stars[_MAX_STARS:]

    def binders(self, name: str) -> list[Entry]:
        """The statements that bind a name, in order."""
        found = self._binders.get(name, [])
        if not self.stars:
            return found
        starred = [entry for entry, star in self.stars if self.exports(star, name)]
        return sorted({*found, *starred}, key=lambda entry: entry.index)

    @cached_property
    def setters(self) -> list[Entry]:
        """The statements that set an attribute of something."""
        runs = (entry for entry in self.entries if not entry.block.prose)
        return [entry for entry in runs if entry.statement.scope.attributes_set][:_MAX_SETTERS]

    @cached_property
    def own_imports(self) -> list[tuple[Entry, str, "Module"]]:
        """Each plain `import` of another of the learner's files, with its name and that file."""
        found = []
        for entry in self.entries:
            if isinstance(entry.statement.node, ast.Import):
                name = entry.statement.node.names[0].name
                if own := self.folder.module(name, self):
                    found.append((entry, name, own))
        return found

    def exports(self, star: str, name: str) -> bool | None:
        """Whether `from star import *` brings the name. None where there is no telling."""
        if own := self.folder.module(star, self):
            return not name.startswith("_") and name in own.public_names
        return name in _public_names(star) if star in _KNOWN_STARS else None

    @cached_property
    def public_names(self) -> set[str]:
        names: set[str] = set()
        modules = [self]
        for module in modules:
            names.update(module._binders)
            for _, star in module.stars:
                own = self.folder.module(star, module)
                if own is None and star in _KNOWN_STARS:
                    names |= _public_names(star)
                elif own and own not in modules:
                    modules.append(own)
        return names

    def imported_as(self, entry: Entry, name: str) -> list[tuple[str, ...]]:
        """The dotted names that an importing statement may bind to this name."""
        scope = entry.statement.scope
        if name in scope.bound:
            return [alias.path for alias in scope.aliases.get(name, ()) if alias.imported]
        paths = []
        for star in scope.stars:
            brings = self.exports(star, name)
            if brings or (brings is None and not hasattr(builtins, name)):
                paths.append((*star.split("."), name))
        return paths

    def own(self, path: Sequence[str]) -> tuple["Module", tuple[str, ...]] | None:
        """The learner's own module that a dotted name leads into, and the rest of the name."""
        found = None
        for length in range(1, len(path) + 1):
            if module := self.folder.module(".".join(path[:length]), self):
                found = module, tuple(path[length:])
        return found

    def methods(self) -> Iterable[str]:
        for entry in self.entries:
            for node in entry.statement.scope.functions.values():
                if isinstance(node, ast.ClassDef):
                    yield from (getattr(child, "name", "") for child in node.body)


class Folder:
    """The files of one submission, each read at most once and only when asked for."""

    def __init__(
        self, files: Mapping[str, bytes], names: Sequence[str], given: Mapping[str, bytes] = {}
    ) -> None:
        self.names = names
        self.given = given  # The assignment's own data, which lay beside the lesson.
        self.files = dict(files)
        self._room = MAX_TOTAL_CODE
        self._opened: dict[str, Module] = {}
        self._found: dict[tuple[str, str], Module | None] = {}
        self._by_stem: dict[str, list[str]] = {}
        self.problems: list[str] = []
        for file in files:
            self._list(file)

    def open(self, file: str, text: str | None = None) -> Module:
        if file not in self._opened:
            if self._room < 0:
                raise UnreadableError("comes after as much other code as one submission may hold")
            text = decode(self.files[file]) if text is None else text
            try:
                document = open_document(file, text, self.names)
            except UnreadableError:
                self._room -= min(10 * len(text), MAX_TOTAL_CODE // 5)
                raise
            self._room -= sum(len(block.text) for block in document.blocks)
            self._opened[file] = Module(document, self)
            self._room -= _FILE_COST + _STATEMENT_COST * len(self._opened[file].entries)
            for name, content in document.modules.items():
                made = str(PurePosixPath(file).parent / name)
                if made not in self.files:
                    self.files[made] = content.encode()
                    self._list(made)
        return self._opened[file]

    def module(self, dotted: str, importer: Module) -> Module | None:
        """The learner's own file that `import dotted` means, if any."""
        if dotted.rpartition(".")[2].lower() not in self._by_stem:
            return None
        key = (dotted, importer.file)
        if key not in self._found:
            self._found[key] = self._find(dotted, importer)
        return self._found[key]

    def _find(self, dotted: str, importer: Module) -> Module | None:
        root = dotted.partition(".")[0]
        files = [f for f in self._by_stem[dotted.rpartition(".")[2].lower()] if f != importer.file]
        if root in LIBRARIES or not files:
            return None

        def fit(file: str) -> tuple[bool, bool, int, int]:
            exact = f"/{file}".endswith(f"/{dotted.replace('.', '/')}.py")
            shared = folders_shared(file, importer.file)
            return file.lower().endswith(".py"), exact, shared, -len(file)

        file = max(files, key=fit)
        try:
            module = self.open(file)
        except UnreadableError as error:
            self.problems.append(f"{file} {error}.")
            return None
        if root in sys.stdlib_module_names and not _takes_from(importer, module, root):
            return None
        return module

    def _list(self, file: str) -> None:
        path = PurePosixPath(file.lower())
        if path.suffix in (".py", ".ipynb"):
            stem = path.parent.name if path.stem == "__init__" else _COPY_MARK.sub("", path.stem)
            self._by_stem.setdefault(stem, []).append(file)


def _takes_from(importer: Module, module: Module, root: str) -> bool:
    """Whether `statistics.py` is the helper that is meant, and not a file that shares its name."""
    uses = [use for entry in importer.entries for use in entry.statement.scope.mentions()]
    wanted = {use.path[1] for use in uses if use.path[0] == root and len(use.path) > 1}
    return any(not wanted.isdisjoint(e.statement.scope.functions) for e in module.entries)


@cache
def _public_names(library: str) -> frozenset[str]:
    module = importlib.import_module(library)
    names = getattr(module, "__all__", None) or [n for n in dir(module) if n[0] != "_"]
    return frozenset(names)
