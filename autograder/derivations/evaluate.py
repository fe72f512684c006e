"""Gives an expression its value in one world."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from autograder.derivations import algebra, duals
from autograder.derivations.algebra import SCALAR, ShapeError
from autograder.derivations.definitions import Context, Definition, is_kink
from autograder.derivations.duals import Value, constant, size
from autograder.derivations.scripts import is_best, unstarred
from autograder.derivations.symbols import SMALL_X
from autograder.derivations.syntax import NOTHING, Node, UnclearError
from autograder.derivations.vocabulary import BAR
from autograder.derivations.world import World

MAX_OPERATIONS = 400_000
MAX_DEFINITION_DEPTH = 20


class UnboundError(Exception):
    """An index has no value yet. Whoever can loop over it learns its range from this."""

    def __init__(self, index: Node, positions: range) -> None:
        self.index, self.positions = index, positions


class DefinitionError(UnclearError):
    """The trouble is in a definition, not in the step that uses it."""

    def __init__(self, definition: Definition, cause: ShapeError | UnclearError) -> None:
        super().__init__(str(cause), cause.span)
        self.definition, self.cause = definition, cause


@dataclass
class Budget:
    left: int = MAX_OPERATIONS


@dataclass(slots=True)
class Scope:
    context: Context
    world: World
    # The calculus, which is built on this module: derivatives, optima and starred parameters.
    advanced: Callable[[Node, "Scope"], Value]
    budget: Budget
    bound: Mapping[str, Value] = field(default_factory=dict)
    indices: Mapping[str, int] = field(default_factory=dict)
    example: int | None = None  # the row that a bare x stands for
    level: int = 0  # of nested derivatives
    within: tuple[str, ...] = ()  # the definitions being evaluated
    by_entry: bool = False  # inside sum(...) or mean(...), where v^2 squares each entry
    short_rows: bool = False  # x_i is the one feature, without the 1 before it
    scales: Mapping[int, float] = field(default_factory=dict)  # of terms, by id, to find a fault
    known: dict[object, Value] = field(default_factory=dict)

    def binding(self, values: Mapping[str, Value], level: int | None = None) -> "Scope":
        return replace(self, bound={**self.bound, **values}, level=level or self.level, known={})

    def at(self, index: str, position: int) -> "Scope":
        return replace(self, indices={**self.indices, index: position})

    def for_text(self, *trees: Node) -> "Scope":
        if not (self.world.reading.ones and self.world.features == 1):
            return self
        return replace(self, short_rows=not any(map(self.context.glossary.uses_vectors, trees)))


def evaluate(node: Node, scope: Scope) -> Value:
    scope.budget.left -= 1
    if scope.budget.left < 0:
        raise UnclearError("this takes too long to evaluate", node.span)
    if node.kind in _RULES:
        return _RULES[node.kind](node, scope)
    if node.kind in ("derivative", "optimum"):
        return scope.advanced(node, scope)
    raise UnclearError(node.text if node.kind == "unread" else "this is not understood", node.span)


def _values(node: Node, scope: Scope) -> list[Value]:
    return [evaluate(arg, scope) for arg in node.args]


def whole(node: Node, scope: Scope) -> Value:
    """The value of a name over all the rows."""
    name, world = scope.world.home(node.text), scope.world
    if name in scope.bound:
        return scope.bound[name]
    if name in scope.indices:
        return constant(scope.indices[name])
    if name in scope.context.definitions:
        return defined(scope.context.definitions[name], scope)
    if name in world.glossary.kinds:
        return world.value(name)
    if (count := world.count(name)) is not None:
        return constant(count)
    if name in ("I", "𝟏", "π"):
        return np.ones((world.rows, 1)) if name == "𝟏" else constant(1 if name == "I" else np.pi)
    if is_best(name):
        return scope.advanced(node, scope)
    if name.endswith(BAR):
        return algebra.mean(_rows(Node("symbol", text=name[:-1], span=node.span), scope))
    if name + "²" in scope.context.definitions:
        return duals.power(defined(scope.context.definitions[name + "²"], scope), 0.5)
    raise UnclearError(f"`{node.span.text if node.span else name}` is not defined", node.span)


def _rows(node: Node, scope: Scope) -> Value:
    value = whole(node, scope)
    shortened = scope.short_rows and node.text in ("x", "X", SMALL_X) and "x" not in scope.bound
    return duals.part(value, slice(None), slice(1, None)) if shortened else value


def _symbol(node: Node, scope: Scope) -> Value:
    if node.text == "x" and "x" in scope.bound:
        return scope.bound["x"]
    value = _rows(node, scope)
    if node.text == "x" or (node.text == "y" and scope.example is not None and size(value)[0] > 1):
        row = scope.example or 0
        return duals.transpose(duals.part(value, slice(row, row + 1)))
    return value


def defined(definition: Definition, scope: Scope) -> Value:
    key = (definition, scope.example)
    if key in scope.known:
        return scope.known[key]
    if definition.name in scope.within or len(scope.within) > MAX_DEFINITION_DEPTH:
        problem = f"`{definition.name}` is defined by way of itself, or of too many other names"
        raise UnclearError(problem, definition.span)
    inner = replace(scope, indices={}, within=(*scope.within, definition.name), by_entry=False)
    inner = inner.for_text(definition.body)
    try:
        if definition.per_example and scope.example is None and "x" not in scope.bound:
            examples = (replace(inner, example=row) for row in range(scope.world.rows))
            rows = [evaluate(definition.body, each) for each in examples]
            value = rows[0] if len(rows) == 1 else duals.stack([*map(duals.transpose, rows)])
        else:
            value = _tabulated(definition.body, definition.indices, inner)
    except DefinitionError:
        raise
    except (ShapeError, UnclearError) as error:
        raise DefinitionError(definition, error) from None
    except UnboundError as error:
        problem = f"nothing says what `{error.index.text}` is here"
        raise DefinitionError(definition, UnclearError(problem, error.index.span)) from None
    scope.known[key] = value
    return value


def _tabulated(body: Node, indices: tuple[str, ...], scope: Scope) -> Value:
    if not indices:
        return evaluate(body, scope)
    positions = span_of(indices[0], body, scope) or range(1, scope.world.rows + 1)
    rows = [_tabulated(body, indices[1:], scope.at(indices[0], at)) for at in positions]
    return duals.stack([duals.transpose(row) for row in rows])


def span_of(index: str, body: Node, scope: Scope) -> range | None:
    """The positions along the axis that this index subscripts, if it subscripts any."""
    probe = replace(scope, indices={k: v for k, v in scope.indices.items() if k != index})
    while True:
        try:
            evaluate(body, probe)
            return None
        except UnboundError as error:
            if error.index.text == index:
                return error.positions
            probe = probe.at(error.index.text, error.positions[-1])


def _position(node: Node, length: int, scope: Scope) -> slice:
    if node.kind == "nothing":
        return slice(None)
    positions = scope.world.positions(length)
    if node.kind == "symbol" and node.text not in scope.indices and node.text not in "mNdp":
        raise UnboundError(node, positions)
    at = scope.indices.get(node.text) if node.kind == "symbol" else None
    position = algebra.scalar(evaluate(node, scope), node) if at is None else at
    if position not in positions:
        raise UnclearError("this index runs past the entries that there are", node.span)
    return slice(int(position) - positions[0], int(position) - positions[0] + 1)


def select(value: Value, node: Node, scope: Scope) -> Value:
    """The entry, row or column that an "index" node names. A row comes as a column."""
    rows, columns = size(value)
    at = node.args[1:]
    if len(at) > 2:
        raise UnclearError("there are too many subscripts here", node.span)
    if len(at) == 2:
        picked = duals.part(value, _position(at[0], rows, scope), _position(at[1], columns, scope))
    elif rows == 1 and columns > 1 and scope.world.rows > 1:
        picked = duals.part(value, slice(None), _position(at[0], columns, scope))
    else:
        picked = duals.part(value, _position(at[0], rows, scope))
    return duals.transpose(picked) if size(picked)[0] == 1 else picked


def _index(node: Node, scope: Scope) -> Value:
    base = node.args[0]
    if base.is_symbol("x") and node.args[1].kind == "nothing":
        example = _symbol(base, replace(scope, short_rows=False))
        return duals.part(example, _position(node.args[2], size(example)[0], scope))
    if base.kind != "symbol":
        return select(evaluate(base, scope), node, scope)
    if scope.example is not None:
        scope = replace(scope, example=None)
    value = (_rows if len(node.args) == 2 else whole)(base, scope)
    if size(value) == SCALAR and scope.world.rows > 1 and scope.world.columns > 1:
        raise UnclearError(f"`{base.text}` is a single number, and has no entries", node.span)
    return select(value, node, scope)


def _call(node: Node, scope: Scope) -> Value:
    if node.text not in scope.context.definitions:
        raise UnclearError(f"`{node.text}` is not defined", node.span)
    return defined(scope.context.definitions[node.text], called(node, scope))


def called(call: Node, scope: Scope) -> Scope:
    """The scope in which the function's body has the call's arguments."""
    names = scope.context.definitions[call.text].arguments
    values: dict[str, Value] = {}
    example = scope.example
    for position, given in enumerate(call.args):
        name = names[position] if position < len(names) else NOTHING
        if given.kind == "index" and given.base.is_symbol("x", "X") and len(given.args) == 2:
            if name.is_symbol("x"):
                example = _position(given.args[1], scope.world.rows, scope).start
                continue
        if given == name or (given.kind == "symbol" and scope.world.home(given.text) == "X"):
            continue
        plain_name = unstarred(given.base.text)
        if name.kind == "symbol" and (len(names) == len(call.args) or plain_name not in "wbθβ"):
            values[name.text] = evaluate(given, scope)
        elif is_best(given.base.text):
            values[plain_name] = whole(given.base, scope)
        elif name.kind == "symbol" and given.base.kind != "symbol":
            values[name.text] = evaluate(given, scope)
        elif given.base.kind != "symbol":
            raise UnclearError(f"the definition of `{call.text}` has no such argument", given.span)
    scope = scope.binding(values) if values else scope
    return scope if example == scope.example else replace(scope, example=example)


def _each(node: Node, scope: Scope) -> Iterator[Scope]:
    body, first, last, skipped = node.args
    start, stop, skip = (
        None if limit.kind == "nothing" else algebra.scalar(evaluate(limit, scope), limit)
        for limit in (first, last, skipped)
    )
    if start is None or stop is None or start == 0:
        axis = span_of(node.text, body, scope) or range(start != 0, scope.world.rows + (start != 0))
        if start == 0 and axis[0] == 1 and stop == len(axis) - 1:
            start, stop = 1, len(axis)  # rows counted from 0, as in code
        start, stop = axis[0] if start is None else start, axis[-1] if stop is None else stop
    if not (float(start).is_integer() and float(stop).is_integer()):
        raise UnclearError("the limits of a sum are whole numbers", node.span)
    return (scope.at(node.text, at) for at in range(int(start), int(stop) + 1) if at != skip)


def _sum(node: Node, scope: Scope) -> Value:
    terms = [evaluate(node.args[0], each) for each in _each(node, scope)]
    return reduce(duals.add, terms) if terms else constant(0)


def _stacked(node: Node, scope: Scope) -> Value:
    series = node.args[0]
    entries = [[evaluate(series.args[0], each)] for each in _each(series, scope)]
    return algebra.blocks(entries, node) if entries else np.zeros((0, 1))


def as_matrix(value: Value, node: Node, other: Value) -> Value:
    """I is carried as the number 1 until it meets a matrix and so learns its size."""
    rows, columns = size(other)
    if size(value) == SCALAR and rows == columns > 1 and "I" in node.names:
        return duals.times(value, np.eye(rows))
    return value


def _add(node: Node, scope: Scope) -> Value:
    values = _values(node, scope)
    if scope.scales:
        scales = [constant(scope.scales.get(id(term), 1)) for term in node.args]
        values = list(map(duals.times, scales, values))
    widest = max(values, key=lambda value: value.shape[-1])
    if widest.shape[-1] > 1:
        values = [as_matrix(*pair, widest) for pair in zip(values, node.args, strict=True)]
    return reduce(lambda left, right: algebra.add(left, right, node), values)


def weighs_a_row(product: Node) -> bool:
    """`w x_i` and `x_i w` are often printed for the inner product."""
    first, second = ({unstarred(name) for name in arg.names} for arg in product.args)
    weights, row = (first, second) if second & {"x", "x" + BAR} else (second, first)
    return bool(weights & {"w", "θ", "β"}) and row <= {"x", "x" + BAR, "i", "n", "m", "k"}


def _multiply(node: Node, scope: Scope) -> Value:
    left, right = _values(node, scope)
    if size(left) == size(right) != SCALAR and size(left)[1] == 1:
        if scope.by_entry or any(is_kink(arg) for arg in node.args):
            return duals.times(left, right)
        if node.kind == "dot" or weighs_a_row(node):
            return duals.matmul(duals.transpose(left), right)
    return algebra.multiply(left, right, node)


def _divide(node: Node, scope: Scope) -> Value:
    above, below = _values(node, scope)
    if size(below) != SCALAR and (size(below) != size(above) or size(below)[1] > 1):
        raise UnclearError("only a number can divide: for a matrix, use its inverse", node.span)
    return duals.times(above, duals.power(below, -1))


def _power(node: Node, scope: Scope) -> Value:
    base, exponent = node.args
    if exponent.text == "2":
        if base.kind == "symbol" and base.text + "²" in scope.context.definitions:
            return defined(scope.context.definitions[base.text + "²"], scope)
        if base.kind == "norm" and base.text == "2":  # smooth at 0, unlike its root
            value = evaluate(base.args[0], scope)
            return duals.total(duals.times(value, value))
    return algebra.power(evaluate(base, scope), evaluate(exponent, scope), node, scope.by_entry)


def _function(node: Node, scope: Scope) -> Value:
    inner = replace(scope, by_entry=True) if node.text in ("sum", "mean") else scope
    return algebra.function(node, _values(node, inner))


def _relation(node: Node, scope: Scope) -> Value:
    left, right = node.args
    if left.kind != "relation":
        return algebra.compare(node.text, evaluate(left, scope), evaluate(right, scope), node)
    return duals.times(evaluate(left, scope), evaluate(node.with_args(left.args[1], right), scope))


def _cases(node: Node, scope: Scope) -> Value:
    result: Value = constant(0)
    undecided = constant(1)
    for row in node.args:
        value, *conditions = _values(row, scope)
        applies = reduce(np.multiply, map(duals.plain, conditions), undecided)
        result, undecided = duals.add(result, duals.times(applies, value)), undecided - applies
    if undecided.any():
        raise UnclearError("these cases leave out some values", node.span)
    return result


def _tuple(node: Node, scope: Scope) -> Value:
    return algebra.blocks([[value] for value in _values(node, scope)], node)


def _transpose(node: Node, scope: Scope) -> Value:
    value = evaluate(node.args[0], scope)
    return value if node.args[0].kind == "tuple" else duals.transpose(value)


def _ones(node: Node, scope: Scope) -> Value:
    return np.ones((scope.world.columns if node.args[0].text in "dp" else scope.world.rows, 1))


def _padded(node: Node, scope: Scope) -> Value:
    if not scope.world.reading.ones:
        raise UnclearError("write the intercept as entry 0 of the parameters", node.span)
    first, rest = _values(node, scope)
    return duals.stack([first, *[rest] * scope.world.features])


_RULES: dict[str, Callable[[Node, Scope], Value]] = {
    "number": lambda node, scope: constant(float(node.text)),
    "rows": lambda node, scope: constant(scope.world.rows),
    "negative": lambda node, scope: duals.negative(evaluate(node.args[0], scope)),
    "abs": lambda node, scope: duals.absolute(evaluate(node.args[0], scope)),
    "norm": lambda node, scope: algebra.norm(evaluate(node.args[0], scope), node),
    "odot": lambda node, scope: algebra.entrywise(*_values(node, scope), node),  # type: ignore[call-arg]
    "matrix": lambda node, scope: algebra.blocks([_values(row, scope) for row in node.args], node),
    "symbol": _symbol,
    "index": _index,
    "call": _call,
    "sum": _sum,
    "stacked": _stacked,
    "add": _add,
    "multiply": _multiply,
    "dot": _multiply,
    "divide": _divide,
    "power": _power,
    "function": _function,
    "relation": _relation,
    "cases": _cases,
    "tuple": _tuple,
    "transpose": _transpose,
    "ones": _ones,
    "padded": _padded,
}
