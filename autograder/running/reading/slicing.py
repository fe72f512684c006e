"""The statements that a function depends on, and nothing else."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Sequence
from textwrap import dedent

from autograder.base.calls import LibraryUse, Place
from autograder.base.errors import UnreadableError
from autograder.running.reading.answers import Answers
from autograder.running.reading.modules import Entry, Module, single_module
from autograder.running.reading.statements import Statement

MAX_WORK = 50_000  # Statements looked at for one function. A lesson takes a few hundred.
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
        self.unbound: set[tuple[Module, str]] = set()
        self.homes = self.answer.homes if self.answer else ((main, name),)
        self._main, self._names, self._answers = main, names, answers
        self._others = {
            home: other
            for other in names
            if other != name
            for home in getattr(answers.best(main, other), "homes", [(main, other)])
            if home not in self.homes
        }
        self._leads_to: dict[Entry, list[Entry | LibraryUse | str]] = defaultdict(list)
        self._work = 0
        self._followed: set[object] = set()
        if self.answer:
            self._start = self.answer.entry.index
            self._horizon = self._first_use()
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

    def _first_use(self) -> int:
        """Where the file first puts its functions to use after defining this one.

        Globals count as they are at that point: what later demo cells do to them is of no account.
        """
        entries = self._main.entries
        for entry in entries[self._start + 1 :]:
            statement = entry.statement
            enters_main = statement.guarded and not entries[self._start].statement.guarded
            calls = not (statement.inputs.isdisjoint(self._names) or _only_names_things(statement))
            if enters_main or calls:
                return entry.index
        return len(entries)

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
        binders = self._binders(module, name, at)
        other = self._others.get((module, name))
        if other is None and not binders and name in self._names and name not in self._own_names():
            other = name  # A helper module that counts on the main file to define it.
        if other and (at is None or not binders or self._is_function(binders[0], name)):
            self.needs[other] = None
            self._leads_to[user].append(other)
            return
        for binder in binders:
            self._take(binder, path, user, place)
        if not any(module.imported_as(binder, name) for binder in binders):
            changers = self._changers(module, name, binders, at)
            self._queue += changers
            if not any(_is_only_read(binder, path, user) for binder in binders):
                self._leads_to[user] += [e for e in changers if e.statement.certain]
            if not binders and not changers:
                self.unbound.add((module, name))

    def _own_names(self) -> set[str]:
        return {name for _, name in self.homes}

    def _take(self, binder: Entry, path: tuple[str, ...], user: Entry, place: Place | None) -> None:
        module, name, rest = binder.module, path[0], path[1:]
        self._queue.append(binder)
        if not _is_only_read(binder, path, user) or self._is_function(binder, name):
            self._leads_to[user].append(binder)
        for target in module.imported_as(binder, name):
            self._import(module, target + rest, user, place)
        for alias in binder.statement.scope.aliases.get(name, ()):
            if not alias.imported and rest:
                self._use(module, alias.path + rest, user, binder.index, place)

    def _import(
        self,
        importer: Module,
        path: tuple[str, ...],
        user: Entry,
        place: Place | None,
        whole: bool = True,
    ) -> None:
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

    def _binders(self, module: Module, name: str, at: int | None) -> list[Entry]:
        """The statements that give a name its value there, the last of them first."""
        found = module.binders(name)
        self._spend(len(found) + len(module.stars) + 1)
        limit = self._limit(module, at)
        runs = [e for e in found if not (e.block.prose or e.statement.problem)]
        reaching = []
        for entry in reversed(runs):
            if entry.index < limit:
                reaching.append(entry)
                if entry.statement.certain:
                    break
        answer = self._answers.best(module, name, at) if found else None
        if answer and not answer.foreign:
            last = reaching[0] if reaching else None
            settled = at is not None or (module is self._main and last and last.index < self._start)
            is_exercise = at is None and name in self._names
            if is_exercise or not (last and settled and not self._is_function(last, name)):
                return [answer.entry]
        if reaching:
            return reaching
        stars = [entry for entry, star in module.stars if module.exports(star, name) is None]
        if hasattr(builtins, name):
            return [entry for entry in stars if entry.index < limit]
        later = [entry for entry in runs if entry.index != at] or found
        return [entry for entry in stars if entry.index < limit] or later[:1] or stars

    def _changers(
        self, module: Module, name: str, binders: list[Entry], at: int | None
    ) -> list[Entry]:
        """The statements that change an object between its binding and its use."""
        if (module, name, at) in self._followed or (not binders and hasattr(builtins, name)):
            return []
        self._followed.add((module, name, at))
        start = binders[-1].index + 1 if binders else 0
        limit = self._limit(module, at)
        entries = module.entries[start : limit if start <= limit else None]
        self._spend(len(entries))
        names, found = {name}, []
        for entry in entries:
            for alias, targets in entry.statement.scope.aliases.items():
                if any(len(target.path) == 1 and target.path[0] in names for target in targets):
                    names.add(alias)
            if not entry.block.prose and self._changes(entry, names):
                found.append(entry)
        return found

    def _changes(self, entry: Entry, names: set[str]) -> bool:
        statement = entry.statement
        if names & statement.changes:
            return True
        self._spend(len(statement.inputs))
        for called in statement.inputs.difference(self._names):
            for binder in entry.module.binders(called)[-1:]:
                helper = binder.statement
                handed = called not in names and names & statement.inputs
                if names & helper.effects or (handed and helper.scope.changes_arguments):
                    return True
        return False

    def _limit(self, module: Module, at: int | None) -> int:
        if at is not None:
            return at
        if module is self._main:
            return self._horizon
        guarded = (entry.index for entry in module.entries if entry.statement.guarded)
        return next(guarded, len(module.entries))

    def _is_function(self, entry: Entry, name: str) -> bool:
        return any(answer.entry is entry for answer in self._answers.all(entry.module, name))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise UnreadableError("has too many statements that depend on one another")


def _only_names_things(statement: Statement) -> bool:
    """Whether it is a definition or an alias, as against a call."""
    plain = statement.scope.bound and statement.certain and not statement.called
    return bool(statement.scope.functions or plain)


def _is_only_read(binder: Entry, path: tuple[str, ...], user: Entry) -> bool:
    """Whether a global is data to its user, and not a function or an object that does work."""
    if not binder.statement.computes_data or path[0] in user.statement.called:
        return False
    if len(path) == 1:
        return True
    import numpy as np

    return path[1] in _OF_TABLES or hasattr(np.ndarray, path[1])


def needed_source(text: str, names: Sequence[str]) -> str:
    """Only these top-level definitions and the statements that they depend on, in order."""
    module, answers = single_module(text, names), Answers()
    needed = {entry for name in names for entry in Slice(module, name, names, answers).entries}
    parts: dict[object, str] = {}
    for entry in sorted(needed, key=lambda entry: entry.index):
        node = entry.statement.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            parts[ast.unparse(node)] = ast.unparse(node)
        else:
            parts[entry.place()] = f"\n\n{dedent(entry.text())}"
    return "\n".join(parts.values()).strip("\n") + "\n"
