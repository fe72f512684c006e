"""Cuts formulas into chains of equalities, and ties each to the provisos of its sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from autograder.derivations.formulas import Formula
from autograder.derivations.grammar import CLOSERS, OPENERS, parse
from autograder.derivations.scripts import peel
from autograder.derivations.vocabulary import HAT
from autograder.derivations.syntax import Chain, Node, Span, UnclearError
from autograder.derivations.tokens import Token, tokenize

EQUALS = ("=", ":=", "←")
COMPARISONS = ("<", ">", "≤", "≥", "≠")
_JOINS = ("RELATION", "PLUS", "MINUS", "TIMES", "ODOT", "SLASH")
_BREAKS = ("ROW", "GAP", "COMMA", "PROSE")
_FULL_STOP = re.compile(r"[.;!?](\s|\$|$)|[。；]|\n\s*(#|[-*] |\d\. )")

Piece = list[Token]


def _split(tokens: Piece, kinds: Sequence[str]) -> Iterator[tuple[Token | None, Piece]]:
    """The runs between tokens of these kinds outside all brackets, each with the one before it."""
    depth, cut, run = 0, None, []
    for token in tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth <= 0 and token.kind in kinds:
            yield cut, run
            cut, run = token, []
        else:
            run.append(token)
    yield cut, run


def _relates(piece: Piece) -> bool:
    return len(list(_split(piece, ["RELATION"]))) > 1


def _unwrapped(tokens: Piece) -> Piece:
    """Drop braces and tables that only lay out whole equations."""
    kept, opened = list(tokens), []
    for at, token in enumerate(tokens):
        if token.kind in OPENERS:
            opened.append(at)
        elif token.kind in CLOSERS and opened:
            start = opened.pop()
            before = tokens[start - 1] if start else None
            alone = not before or before.kind in (*_BREAKS, "AMPERSAND") or before.text == r"\{"
            if alone and _relates(kept[start + 1 : at]) or start + 1 == at and alone:
                for edge in (start, at):
                    kept[edge] = Token("PROSE", "", tokens[edge].span)
                if before and before.text == r"\{":
                    kept[start - 1] = Token("PROSE", "", before.span)
    empty = {at for at, pair in enumerate(pairwise(kept)) if [t.text for t in pair] == ["{", "}"]}
    return [token for at, token in enumerate(kept) if not {at, at - 1} & empty]


def _pieces(tokens: Piece) -> list[tuple[int, Piece]]:
    """Each statement of a formula, with the row on which it starts."""
    pieces: list[tuple[int, Piece]] = []
    row, parted = 0, True
    for cut, run in _split(_unwrapped(tokens), _BREAKS):
        row += bool(cut and cut.kind == "ROW")
        parted = parted or bool(cut and cut.kind in ("COMMA", "PROSE"))
        piece = [token for _, part in _split(run, ["AMPERSAND"]) for token in part]
        if not piece or (cut and [t.kind for t in piece] == ["OPEN", "NUMBER", "CLOSE"]):
            continue
        if pieces and cut and cut.kind == "COMMA" and [t.kind for t in piece] == ["DOTS"]:
            last = pieces[-1][1]  # "j = 1, ..., d" says j ≥ 1
            last[:] = [Token(t.kind, "≥", t.span) if t.text == "=" else t for t in last]
        starts_negative = run[0].kind == "MINUS" and _relates(piece)
        carries_on = piece[0].kind in _JOINS[1:] and not starts_negative
        if not parted and (carries_on or pieces[-1][1][-1].kind in _JOINS or not _relates(piece)):
            pieces[-1][1].extend(piece)
        else:
            pieces.append((row, piece))
        parted = False
    return pieces


def _chain(piece: Piece) -> Chain:
    span = piece[0].span.to(piece[-1].span)
    runs = list(_split(piece, ["RELATION"]))
    relations = [Node("relation", text=cut.text, span=cut.span) for cut, _ in runs if cut]
    return Chain([parse(run, cut.span if cut else span) for cut, run in runs], relations, span)


def is_proviso(chain: Chain) -> bool:
    """A comparison such as `w > 0`, or a setting such as `j = 0`."""
    signs = [relation.text for relation in chain.relations]
    if signs == ["="]:
        name = peel(chain.sides[0])
        is_plain = bool(name.name) and not name.above and HAT not in name.accents
        return is_plain and chain.sides[1].kind == "number"
    return bool(signs) and all(sign in COMPARISONS for sign in signs)


def _distance(first: Span, second: Span) -> float:
    if first.passage is not second.passage:
        return float("inf")
    between = first.passage.text[first.end : second.start]
    if len(between) > 200 or _FULL_STOP.search(between):
        return float("inf")
    return len(re.sub(r"\\q?quad|\\text|[\s${}&]", "", between)) + 50 * between.count("\\\\")


def _attach_provisos(chains: list[Chain]) -> None:
    for at, chain in enumerate(chains):
        nearby = [(_distance(c.span, chain.span), c) for c in chains[max(at - 3, 0) : at]]
        nearby += [(_distance(chain.span, c.span), c) for c in chains[at + 1 : at + 2]]
        nearby = [(far, c) for far, c in nearby if far < float("inf") and is_proviso(c)]
        chain.provisos = [c for _, c in sorted(nearby, key=lambda pair: pair[0])]


def read(formulas: Sequence[Formula]) -> list[Chain]:
    chains: list[Chain] = []
    # What a leading "=" continues: never an aside, and for a displayed formula never prose.
    last: dict[bool, Chain] = {}
    for formula in formulas:
        try:
            pieces = _pieces(tokenize(formula.span))
        except UnclearError as error:
            unread = Node("unread", text=str(error), span=error.span)
            sign = Node("relation", text="=", span=formula.span)
            chains.append(Chain([unread, unread], [sign], formula.span))
            continue
        if not formula.displayed and not any(_relates(piece) for _, piece in pieces):
            continue
        main_row = -1
        for row, piece in pieces:
            chain = _chain(piece)
            earlier = last.get(formula.displayed) or last.get(False)
            if piece[0].kind == "RELATION" and len(piece) == 1:
                continue
            if piece[0].kind == "RELATION" and earlier:
                earlier.sides += chain.sides[1:]
                earlier.relations += chain.relations
                if chain.span.passage is earlier.span.passage:
                    earlier.span = earlier.span.to(chain.span)
                main_row = row
                continue
            chains.append(chain)
            aside = row == main_row and not _follows_arrow(chain.span)
            if not aside and not is_proviso(chain) and (chain.relations or len(piece) > 1):
                last[formula.displayed] = last[False] = chain
                main_row = row
    _attach_provisos(chains)
    return chains


def _follows_arrow(span: Span) -> bool:
    before = span.passage.text[max(span.start - 40, 0) : span.start]
    return bool(re.search(r"(arrow|implies|iff|⇒)(\\q?quad|\\[,; ]|[\s&])*$", before))
