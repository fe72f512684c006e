"""A learner's functions as they are right now, in a notebook or a running script."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from autograder.base.calls import Accident, Definition, Failure, Place, StandIns
from autograder.running.live.objects import (
    Reach,
    Source,
    innermost_function,
    place_of,
    session_text,
)
from autograder.running.parsing.bodies import is_stub, leftover_raise
from autograder.running.parsing.statements import remembered
from autograder.running.places import innermost, relocated
from autograder.running.surroundings.contexts import within
from autograder.running.tracing.instrumenting import HOOKS, instrumented
from autograder.running.tracing.tracer import Tracer

Change = tuple[dict[str, Any], str, object]  # A namespace, a name, and its value during a call.
Part = tuple[FunctionType, str, object]  # Likewise for an attribute of a function.
_ABSENT = object()


class LiveCode:
    """The `Code` of one live function and of the exercise functions that it can see."""

    def __init__(self, function: Callable[..., Any], names: Sequence[str]) -> None:
        inner = innermost_function(function)
        self._namespace = inner.__globals__ if inner else {}
        visible = {name: self._namespace.get(name) for name in names}
        called = getattr(function, "__name__", None)
        bound = (name for name, value in visible.items() if value is function)
        # The exercise that `function` answers, if its name or an alias says so.
        self.name = called if called in names else next(bound, None)
        if self.name:
            visible[self.name] = function
        self._functions = {name: value for name, value in visible.items() if callable(value)}
        self._reach = {
            name: Reach(name, self._functions, names, self._namespace) for name in self._functions
        }
        self.definitions: Mapping[str, Definition] = {
            name: self._definition(name, names) for name in names
        }
        self._own = [own for reach in self._reach.values() for own in reach.functions]
        self._files = {own.__code__.co_filename for own in self._own}
        self._namespaces = [*{id(own.__globals__): own.__globals__ for own in self._own}.values()]

    def load(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None = None
    ) -> Callable[..., Any]:
        """The session is changed only while a call runs, and is then put back."""
        function = self._functions[name]
        stand_ins = {helper: f for helper, f in stand_ins.items() if helper != name}
        changes, parts = self._standing_in(stand_ins)
        if accidents is not None:
            tracer = Tracer(accidents, self._place)
            changes += [(namespace, HOOKS, tracer) for namespace in self._namespaces]
            parts += [(own, "__code__", code) for own in self._own if (code := _traced_code(own))]
            for namespace in self._namespaces:
                _recall_history(tracer, namespace)
            function = tracer.watch(function, bool(self.definitions[name].unused))
        return within(partial(_changed, changes, parts), function) if changes else function

    def locate(self, error: BaseException) -> Place | None:
        return innermost(error, self._place)

    def _standing_in(self, stand_ins: StandIns) -> tuple[list[Change], list[Part]]:
        """A stand-in takes its helper's name, and its place in any alias, dict or default."""
        changes: list[Change] = [
            (namespace, *pair) for namespace in self._namespaces for pair in stand_ins.items()
        ]
        swaps = {id(self._functions[n]): f for n, f in stand_ins.items() if n in self._functions}
        tables = [table for reach in self._reach.values() for table in reach.tables]
        tables += [own.__kwdefaults__ for own in self._own if own.__kwdefaults__]
        for table in (*self._namespaces, *tables):
            changes += [
                (table, key, swaps[id(old)]) for key, old in table.items() if id(old) in swaps
            ]
        parts: list[Part] = [
            (own, "__defaults__", tuple(swaps.get(id(old), old) for old in own.__defaults__))
            for own in self._own
            if own.__defaults__
        ]
        return changes, parts

    def _place(self, filename: str, line: int) -> Place | None:
        return place_of(filename, line) if filename in self._files else None

    def _definition(self, name: str, names: Sequence[str]) -> Definition:
        if name not in self._functions:
            return Definition("missing")
        function, reach = innermost_function(self._functions[name]), self._reach[name]
        helpers = tuple(other for other in names if other in reach.helpers)
        source = Source.of(function) if function in reach.functions and function else None
        if source is None:
            return Definition("written", helpers=helpers, libraries=tuple(reach.libraries))
        node = source.node
        place, text = source.place(1), source.text.rstrip()
        if is_stub(node):
            return Definition("untouched", None, place, text)
        found = leftover_raise(node)
        problem = Failure(found.kind, found.text, source.place(found.line)) if found else None
        # A partial or a bound method has its parameters at other positions.
        plain = not hasattr(self._functions[name], "func") and "." not in source.qualified
        return Definition(
            state="broken" if problem else "written",
            problem=problem,
            place=place,
            source=text,
            unused=source.statement.scope.unread.get(node, ()) if plain else (),
            helpers=helpers,
            libraries=tuple(reach.libraries),
        )


@contextmanager
def _changed(changes: list[Change], parts: list[Part]) -> Iterator[None]:
    before = [(namespace, name, namespace.get(name, _ABSENT)) for namespace, name, _ in changes]
    parts_before = [(function, name, getattr(function, name)) for function, name, _ in parts]
    try:
        _apply(changes, parts)
        yield
    finally:
        _apply(before, parts_before)


def _apply(changes: list[Change], parts: list[Part]) -> None:
    for namespace, name, value in changes:
        if value is _ABSENT:
            namespace.pop(name, None)
        else:
            namespace[name] = value
    for part in parts:
        setattr(*part)


def _traced_code(function: FunctionType) -> CodeType | None:
    """None where the source is gone, or does not compile to the same function on its own."""
    source, old = Source.of(function), function.__code__
    if source is None:
        return None
    module = relocated(instrumented(source.text, 0), old.co_filename, source.offset)
    for new in module.co_consts:
        if isinstance(new, CodeType) and _signature(new) == _signature(old):
            return new if set(old.co_names) <= set(new.co_names) else None
    return None


def _signature(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars, code.co_varnames[: code.co_argcount]


def _recall_history(tracer: Tracer, namespace: dict[str, Any]) -> None:
    """Tell the tracer which of the session's numbers were taken from data."""
    tracer.globals.include(namespace)
    for text in session_text(namespace):
        for statement in remembered(text).statements:
            if isinstance(statement.node, ast.Assign | ast.AnnAssign):
                tracer.globals.computed(statement.scope.bound, statement.inputs, namespace)
