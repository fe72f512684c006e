"""Which statements give a global the value that one exercise function sees."""

import builtins
from collections.abc import Sequence

from autograder.base.errors import UnreadableError
from autograder.running.parsing.statements import Statement
from autograder.running.reading.answers import Answers
from autograder.running.reading.modules import Entry, Module

MAX_WORK = 50_000  # Statements looked at for one function. A lesson takes a few hundred.


class Bindings:
    """`at` is the index of the statement that reads a name, or None for a read during a call."""

    def __init__(self, definition: Entry, names: Sequence[str], answers: Answers) -> None:
        self._main, self._start = definition.module, definition.index
        self._names, self._answers = names, answers
        self._horizon = self._first_use()
        self._searched: set[tuple[Module, str, int | None]] = set()
        self._work = 0

    def _first_use(self) -> int:
        """Where the file first puts its functions to use after defining this one.

        Globals count as they are at that point: what later demo cells do to them is of no account.
        """
        entries = self._main.entries
        if self._main.document.to_the_end:
            return len(entries)
        for entry in entries[self._start + 1 :]:
            statement = entry.statement
            enters_main = statement.guarded and not entries[self._start].statement.guarded
            calls = not (statement.inputs.isdisjoint(self._names) or _only_names_things(statement))
            if enters_main or calls:
                return entry.index
        return len(entries)

    def binders(self, module: Module, name: str, at: int | None) -> list[Entry]:
        """The statements that give a name its value there, the last of them first."""
        found = module.binders(name)
        self._spend(len(found) + len(module.stars) + 1)
        limit = self.limit(module, at)
        runs = [e for e in found if not (e.block.prose or e.statement.problem)]
        reaching = _reaching(runs, limit)
        if function := self._definition(module, name, at, reaching[0] if reaching else None):
            return [function]
        if reaching:
            return reaching
        stars = [entry for entry, star in module.stars if module.exports(star, name) is None]
        stars_above = [entry for entry in stars if entry.index < limit]
        if stars_above or hasattr(builtins, name):
            return stars_above
        # Cells are run in any order, so a name that has no value yet takes its next one.
        later = [entry for entry in runs if entry.index != at] or found
        return later[:1] or stars

    def _definition(
        self, module: Module, name: str, at: int | None, last: Entry | None
    ) -> Entry | None:
        """The function that a name means, if it does. `last` is the last statement to bind it."""
        answer = self._answers.best(module, name, at)
        if answer is None or answer.foreign:
            return None
        if last is None:
            return answer.entry
        if at is None:
            above = module is self._main and last.index < self._start
            settled = above and name not in self._names
        else:
            settled = True
        if settled and not self.is_function(last, name):
            return None  # The name had been given to data before its reader was written.
        return last if self._is_its_own(last, answer.entry, name) else answer.entry

    def changers(
        self, module: Module, name: str, binders: list[Entry], at: int | None
    ) -> list[Entry]:
        """The statements that change an object between its binding and its use."""
        if (module, name, at) in self._searched or (not binders and hasattr(builtins, name)):
            return []
        self._searched.add((module, name, at))
        start = binders[-1].index + 1 if binders else 0
        limit = self.limit(module, at)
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
            if binders := entry.module.binders(called):
                helper = binders[-1].statement
                handed = called not in names and names & statement.inputs
                if names & helper.effects or (handed and helper.scope.changes_arguments):
                    return True
        return False

    def _is_its_own(self, helper: Entry, latest: Entry, name: str) -> bool:
        """Whether two exercises each keep a helper of this name in their own cells."""
        if name in self._names or not helper.statement.defines(name):
            return False
        beside = (statement.scope.functions for statement in latest.block.analysis.statements)
        theirs = any(not functions.keys().isdisjoint(self._names) for functions in beside)
        ours = helper.block is self._main.entries[self._start].block
        return ours and theirs and latest.block is not helper.block

    def limit(self, module: Module, at: int | None) -> int:
        """How many of the module's statements have run by then."""
        if at is not None:
            return at
        if module is self._main:
            return self._horizon
        guarded = (entry.index for entry in module.entries if entry.statement.guarded)
        return next(guarded, len(module.entries))

    def is_function(self, entry: Entry, name: str) -> bool:
        return any(answer.entry is entry for answer in self._answers.all(entry.module, name))

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise UnreadableError("has too many statements that depend on one another")


def _reaching(binders: list[Entry], limit: int) -> list[Entry]:
    """Those above the limit, the last first, back to one that is sure to run."""
    reaching = []
    for entry in reversed(binders):
        if entry.index < limit:
            reaching.append(entry)
            if entry.statement.certain:
                break
    return reaching


def _only_names_things(statement: Statement) -> bool:
    """Whether it is a definition or an alias, as against a call."""
    plain = statement.scope.bound and statement.certain and not statement.scope.called
    return bool(statement.scope.functions or plain)
