"""The statements that a function depends on, and nothing else."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence
from textwrap import dedent

import numpy as np

from autograder.base.calls import LibraryUse, Place
from autograder.running.reading.answers import Answers, Home
from autograder.running.reading.bindings import Bindings
from autograder.running.reading.documents import script
from autograder.running.reading.modules import Entry, Folder, Module
from autograder.running.reading.patches import patches_of

_MAX_PATH = 12
_OF_TABLES = {"values", "to_numpy", "iloc", "loc", "columns", "index", "head"}


class Slice:
    """Everything that one exercise function needs, up to the other exercise functions."""

    def __init__(self, main: Module, name: str, names: Sequence[str], answers: Answers) -> None:
        self.answer = answers.best(main, name)
        self.entries: dict[Entry, None] = {}
        self.helpers: set[str] = set()  # The other exercise functions that it calls.
        self.needs: dict[str, None] = {}  # Those, and the ones that compute globals that it reads.
        self.libraries: dict[LibraryUse, None] = {}
        self.modules: dict[str, Module] = {}  # The learner's own, by the name that imports them.
        self.unbound: set[Home] = set()
        self.homes = answers.homes(main, name)
        self._main = main
        self._other_names = set(names) - {alias for _, alias in self.homes}
        self._others = {
            home: other
            for other in names
            if other != name
            for home in answers.homes(main, other)
            if home not in self.homes
        }
        self._leads_to: dict[Entry, list[Entry | LibraryUse | str]] = defaultdict(list)
        self._followed: set[object] = set()
        if self.answer:
            self._bindings = Bindings(self.answer.entry, names, answers)
            self._queue = [self.answer.entry]
            self._take(self.answer.entry, (name,), self.answer.entry, self.answer.entry.place())
            for entry in self._queue:
                self._include(entry)
            self._charge(self.answer.entry)

    def _charge(self, start: Entry) -> None:
        """List what the function itself calls on. What only made its data is not its doing."""
        reached: list[Entry | LibraryUse | str] = [start]
        for item in reached:
            if isinstance(item, Entry):
                reached += self._leads_to.pop(item, ())
            elif isinstance(item, str):
                self.helpers.add(item)
            else:
                self.libraries[item] = None

    def _include(self, entry: Entry) -> None:
        if entry in self.entries:
            return
        self.entries[entry] = None
        statement = entry.statement
        for use in statement.uses:
            place = entry.place(use.line)
            if use.imported:
                self._import(entry.module, use.path, entry, place)
            else:
                at = None if use.deferred else entry.index
                self._use(entry.module, use.path, entry, at, None if use.writes else place)
        if not (statement.certain or isinstance(statement.node, ast.Import)):
            # All of its imports run, so each must find what it asks for.
            for name in sorted(statement.scope.aliases):
                for path in entry.module.imported_as(entry, name):
                    self._import(entry.module, path, entry, None, whole=False)

    def _use(
        self,
        module: Module,
        path: tuple[str, ...],
        user: Entry,
        at: int | None,
        place: Place | None,
    ) -> None:
        """Follow a global that `user` reads: at the statement `at`, or else in a call."""
        name = path[0]
        key = (module, path, user, at, place)
        if key in self._followed or len(path) > _MAX_PATH:
            return
        self._followed.add(key)
        binders = self._bindings.binders(module, name, at)
        if name in user.statement.scope.called and self._only_hides_a_builtin(name, binders):
            return
        other = self._others.get((module, name))
        if other is None and not binders and name in self._other_names:
            other = name  # A helper module that counts on the main file to define it.
        if other and (at is None or not binders or self._bindings.is_function(binders[0], name)):
            self.needs[other] = None
            self._leads_to[user].append(other)
            return
        for binder in binders:
            self._take(binder, path, user, place)
        if not any(module.imported_as(binder, name) for binder in binders):
            changers = self._bindings.changers(module, name, binders, at)
            self._queue += changers
            if not any(_is_only_read(binder, path, user) for binder in binders):
                self._leads_to[user] += [e for e in changers if e.statement.certain]
            if not binders and not changers:
                self.unbound.add((module, name))

    def _only_hides_a_builtin(self, name: str, binders: list[Entry]) -> bool:
        """A demo cell's `max = X.max()` is not what a function means by `max(a, b)`."""
        return hasattr(builtins, name) and all(
            name in binder.statement.scope.bound
            and not (binder.statement.imports(name) or self._bindings.is_function(binder, name))
            for binder in binders
        )

    def _take(self, binder: Entry, path: tuple[str, ...], user: Entry, place: Place | None) -> None:
        module, name, rest = binder.module, path[0], path[1:]
        self._queue.append(binder)
        if not _is_only_read(binder, path, user) or self._bindings.is_function(binder, name):
            self._leads_to[user].append(binder)
        for target in module.imported_as(binder, name):
            self._import(module, target + rest, user, place)
        for alias in binder.statement.scope.aliases.get(name, ()):
            if not alias.imported and rest:
                self._use(module, alias.path + rest, user, binder.index, place)

    def _take_patches(self, module: Module, path: tuple[str, ...], user: Entry) -> bool:
        patches = patches_of(module, path, self._bindings.limit(module, None))
        self._queue += patches
        self._leads_to[user] += patches
        return bool(patches)

    def _import(
        self,
        importer: Module,
        path: tuple[str, ...],
        user: Entry,
        place: Place | None,
        whole: bool = True,
    ) -> None:
        for module in dict.fromkeys((importer, self._main)):
            self._take_patches(module, path, user)
        for entry, name, module in self._main.own_imports:  # It may be there only for its shims.
            if self._take_patches(module, path, user):
                self._queue.append(entry)
                self.modules[name] = module
        own = importer.own(path)
        if own is None:
            if place:
                self._leads_to[user].append(LibraryUse(".".join(path), place))
            return
        module, rest = own
        self.modules[".".join(path[: len(path) - len(rest)])] = module
        if rest:
            self._use(module, rest, user, None, place)
        elif whole:  # The module itself is passed around, so any of its functions may be called.
            for name in sorted({n for e in module.entries for n in e.statement.scope.functions}):
                self._use(module, (name,), user, None, None)


def _is_only_read(binder: Entry, path: tuple[str, ...], user: Entry) -> bool:
    """Whether a global is data to its user, and not a function or an object that does work."""
    if not binder.statement.computes_data or path[0] in user.statement.scope.called:
        return False
    return len(path) == 1 or path[1] in _OF_TABLES or hasattr(np.ndarray, path[1])


def needed_source(text: str, names: Sequence[str]) -> str:
    """Only these top-level definitions and the statements that they depend on, in order."""
    module, answers = Module(script("", text), Folder({}, names)), Answers()
    needed = {entry for name in names for entry in Slice(module, name, names, answers).entries}
    parts: dict[object, str] = {}
    for entry in sorted(needed, key=lambda entry: entry.index):
        node = entry.statement.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            parts[ast.unparse(node)] = ast.unparse(node)
        else:
            parts[entry.place()] = f"\n\n{dedent(entry.text())}"
    return "\n".join(parts.values()).strip("\n") + "\n"
