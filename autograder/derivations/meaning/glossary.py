"""Works out what a whole text means by its symbols, and reads its chains accordingly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from autograder.derivations.latex.scripts import peel, spelling
from autograder.derivations.latex.vocabulary import is_loss_name
from autograder.derivations.meaning import implied, notation, shorthand
from autograder.derivations.meaning.interpreter import Interpreter
from autograder.derivations.meaning.names import Namer
from autograder.derivations.meaning.symbols import (
    COUNTS,
    PARAMETER,
    SLOPE,
    USUAL,
    Kind,
    is_best,
    unstarred,
)
from autograder.derivations.syntax import ZERO, Chain, Node, UnclearError, symbol


@dataclass(frozen=True)
class Glossary:
    kinds: Mapping[str, Kind]
    # Parameters whose entry 0 is the intercept, so that the data starts with a column of ones.
    from_zero: frozenset[str]
    # Whether d counts that column too, as in a sum from 0 to d - 1.
    counts_ones: bool

    def having(self, trait: str) -> set[str]:
        return {name for name, kind in self.kinds.items() if trait in kind.traits}

    def uses_vectors(self, tree: Node) -> bool:
        matrices = [name for name, kind in self.kinds.items() if kind.columns != "1"]
        whole = self.from_zero.intersection(notation.bare_symbols(tree))
        return bool(whole) or notation.uses_vectors(tree, _vectors(self.kinds), matrices)

    def counted_features(self, tree: Node) -> int:
        return notation.counted_features(tree, _vectors(self.kinds))


def _vectors(kinds: Mapping[str, Kind]) -> set[str]:
    return {name for name, kind in kinds.items() if kind.rows == "d" and kind.columns == "1"}


def _nodes(chains: Sequence[Chain]) -> Iterator[Node]:
    """Every node of the chains that say more than a setting such as `w_0 = 0`."""
    for chain in chains:
        is_setting = chain.sides[-1].kind == "number" and not chain.sides[0].has("derivative")
        if not is_setting or chain.sides[0].base.kind != "symbol":
            yield from (node for side in chain.sides for node in side.walk())


def rewrite_all(chains: Sequence[Chain], rule: Callable[[Node], Node | None]) -> None:
    for chain in chains:
        chain.sides = [side.rewrite(rule) for side in chain.sides]


def interpret(chains: Sequence[Chain], declared: Mapping[str, Kind]) -> Glossary:
    """Replace the written sides of each chain by their meaning."""
    kinds = {**USUAL, **declared}
    heads = [chain.sides[0] for chain in chains if chain.relations]
    defined = {peel(head).name for head in heads}
    taken = {*declared, *defined - {"W"}}
    aliases = shorthand.aliases([side for chain in chains for side in chain.sides], taken)
    rewrite_all(chains, shorthand.expand)
    rewrite_all(chains, lambda n: _renamed(n, aliases))
    namer = Namer(kinds, (side for chain in chains for side in chain.sides))
    functions = {"h", *_functions(heads, kinds)}
    namer.numbered = set(_numbered(heads, kinds))
    interpreter = Interpreter(namer, functions | set(filter(is_loss_name, defined)) - set("gRESC"))
    for chain in chains:
        chain.sides = [_read(interpreter, side) for side in chain.sides]

    _find_slope(chains)
    kinds |= implied.kinds(chains, list(_nodes(chains)), {*kinds, *defined}, defined) | dict(
        declared
    )
    matrices = [name for name, kind in kinds.items() if kind.columns == "d" and name.isupper()]
    rows = {name.lower(): name for name in matrices if name.lower() not in {*kinds, *defined, "x"}}
    rewrite_all(chains, lambda node: _row_of_matrix(node, rows))
    from_zero = _intercepts(chains, kinds)
    for chain in chains:
        chain.sides = notation.settle(chain.sides, _vectors(kinds), matrices)
    counts_ones = any(
        node.kind == "sum" and node.args[1] == ZERO and node.args[2].kind == "add"
        for node in _nodes(chains)
        if node.kind == "sum" and "d" in node.args[2].names
    )
    return Glossary(kinds, from_zero, counts_ones)


def _read(interpreter: Interpreter, side: Node) -> Node:
    try:
        return interpreter.read(side)
    except UnclearError as error:
        return Node("unread", text=str(error), span=error.span or side.span)


def _renamed(node: Node, names: Mapping[str, str]) -> Node | None:
    return symbol(names[node.text], node.span) if node.is_symbol(*names) else None


def _row_of_matrix(node: Node, matrices: Mapping[str, str]) -> Node | None:
    if node.kind == "index" and (matrix := _renamed(node.args[0], matrices)):
        return node.with_args(matrix, *node.args[1:])
    return None


def _functions(heads: Sequence[Node], kinds: Mapping[str, Kind]) -> Iterator[str]:
    for head in heads:
        if head.kind == "product" and len(head.args) == 2 and head.args[1].kind == "brackets":
            name = peel(head.args[0]).name
            plain_arguments = all(peel(arg).name for arg in head.args[1].args)
            if plain_arguments and name not in (*kinds, *COUNTS, "", "x", "∇", "∑"):
                yield name


def _numbered(heads: Sequence[Node], kinds: Mapping[str, Kind]) -> Iterator[str]:
    for head in heads:
        parts = peel(head.args[0] if head.kind == "product" else head)
        label = spelling(parts.below[0]) if parts.below and parts.name else ""
        if label.isdecimal() and parts.core.text not in (*kinds, "x", "a", "c"):
            yield f"{parts.name}_{label}"


def _find_slope(chains: Sequence[Chain]) -> None:
    if any("m" in implied.line(node) for node in _nodes(chains)):
        rewrite_all(chains, lambda node: _renamed(node, {"m": SLOPE, "m*": f"{SLOPE}*"}))


def _intercepts(chains: Sequence[Chain], kinds: dict[str, Kind]) -> frozenset[str]:
    """Entry 0 is part of the vector, unless it is added to a product with the whole vector."""
    inside, apart = set(), set()
    vectors = _vectors(kinds)
    for node in _nodes(chains):
        if node.kind == "index" and node.args[1:] == (ZERO,):
            inside.add(unstarred(node.base.text))
        if node.kind == "sum" and node.args[1] == ZERO:
            indexed = [n for n in node.walk() if n.kind == "index" and n.args[1].text == node.text]
            inside |= {unstarred(each.base.text) for each in indexed}
        if node.kind == "add":
            whole = {unstarred(name) for name in notation.bare_symbols(node)}
            for term in (term.args[0] if term.kind == "negative" else term for term in node.args):
                for factor in term.args if "𝟏" in term.names else (term,):
                    if factor.kind == "index" and factor.args[1:] == (ZERO,):
                        apart |= {unstarred(factor.base.text)} & whole & vectors

    def separate(node: Node) -> Node | None:
        name = unstarred(node.base.text)
        if node.kind == "index" and node.args[1:] == (ZERO,) and name in apart:
            return symbol(name + "₀" + "*" * is_best(node.base.text), node.span)
        return None

    rewrite_all(chains, separate)
    kinds |= {name + "₀": PARAMETER for name in apart}
    return frozenset(inside & vectors - apart)
