"""Says how the two sides of a failed claim differ, and finds a small example of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from autograder.derivations.claims.trial import Laboratory, Outcome, Sample, close, sides
from autograder.derivations.evaluation.algebra import SCALAR, ShapeError
from autograder.derivations.evaluation.duals import Array, plain
from autograder.derivations.evaluation.world import World
from autograder.derivations.meaning.series import free_indices
from autograder.derivations.meaning.symbols import is_best
from autograder.derivations.syntax import NOTHING, Node, UnclearError

_MAX_TERMS = 40


def shape(size: Sequence[int], world: World) -> str:
    if tuple(size) == SCALAR:
        return "a number"
    names = {world.rows: "m", world.columns: "d", 1: "1"}
    return " by ".join(names.get(length, str(length)) for length in size)


def misfit(error: ShapeError, world: World) -> str:
    return str(error).format(*(shape(size, world) for size in error.sizes))


def _ratio(above: Array, below: Array) -> float | None:
    """The number by which `below` must be multiplied to give `above`, if there is one."""
    if above.shape != below.shape or close(below, 0 * below):
        return None
    ratio = float((above * below).sum() / (below * below).sum())
    return ratio if close(above, ratio * below) else None


def _factor(pairs: Sequence[tuple[Array, Array, World]]) -> str | None:
    """The factor between the arrays of every pair, as a simple expression such as `m/2`."""
    pairs = [pair for pair in pairs if not close(np.abs(pair[0]) + np.abs(pair[1]), 0 * pair[0])]
    ratios = [_ratio(above, below) for above, below, _ in pairs]
    if not pairs or None in ratios:
        return None
    for letter, exponent in [("", 0), *product("mdλα", (1, -1)), ("m", 2), ("m", -2)]:
        rest = np.array(ratios) / [_worth(letter, world) ** exponent for _, _, world in pairs]
        fraction = Fraction(float(rest[0])).limit_denominator(100)
        if np.allclose(rest, float(fraction), rtol=1e-7, atol=1e-9):
            power = letter + "²" * (abs(exponent) == 2)
            above, below = str(abs(fraction.numerator)), str(fraction.denominator)
            if exponent > 0:
                above = power if above == "1" else above + power
            elif exponent < 0:
                below = power if below == "1" else f"({below}{power})"
            return "-" * (fraction < 0) + above + ("" if below == "1" else f"/{below}")
    return None


def _worth(letter: str, world: World) -> float:
    return world.count(letter) or (float(world.value(letter).flat[0]) if letter else 1.0)


def _multiple(factor: str, of: str) -> str:
    if factor == "-1":
        return "has the wrong sign"
    amount = factor.removeprefix("-")
    words = {"1/2": "half of", "2": "twice"}.get(amount, f"{amount} times")
    return f"is {words} {of}" + ", and has the wrong sign" * (amount != factor)


def factor(outcome: Outcome) -> str | None:
    found = _factor([(s.right, s.left, s.scope.world) for s in outcome.samples])
    return None if found == "0" else found


def _terms(*trees: Node) -> Iterator[Node]:
    for tree in trees:
        for node in tree.walk():
            if node.kind == "add":
                yield from (term for term in node.args if term.span)


def _repair(outcome: Outcome, term: Node) -> str | None:
    """How many times too large a term is, if scaling it alone makes the sides agree."""

    def scaled(sample: Sample, scale: float) -> Sample:
        return sides(outcome.claim, replace(sample.scope, scales={id(term): scale}, known={}))

    failing = {id(s.scope.world): s for s in outcome.samples if not s.holds}
    chosen = list(failing.values())[:4]
    for guess, name in ((0, "extra"), (-1, "-1"), (2, "1/2"), (0.5, "2")):
        if all(scaled(sample, guess).holds for sample in (*chosen, *outcome.samples[:12])):
            return name
    pairs = []
    for sample in chosen:
        without = scaled(sample, 0)
        needed = without.left - without.right
        pairs.append((needed - (sample.left - sample.right), needed, sample.scope.world))
    return _factor(pairs) if len(pairs) > 1 else None


def _term_at_fault(outcome: Outcome, left_name: str) -> str | None:
    claim = outcome.claim
    written = list(_terms(claim.right))
    bodies = [each.body for each in claim.context.reached([claim.left])]
    for term in [*written, *_terms(claim.left, *bodies)][:_MAX_TERMS]:
        found = _repair(outcome, term)
        if found in (None, "0") or not term.span:
            continue
        assert found
        quoted = f"`{term.span.text}`"
        if any(term is each for each in written):
            fault = "does not belong" if found == "extra" else _multiple(found, "what it should be")
            return f"The term {quoted} {fault}."
        if found == "extra":
            return f"A term is missing: nothing on the right stands for {quoted} in {left_name}."
    return None


def difference(outcome: Outcome, lab: Laboratory, names: tuple[str, str]) -> str | None:
    """A specific account of a mismatch, where the numbers single one out."""
    left, right = names
    samples, claim = outcome.samples, outcome.claim
    if not outcome.shapes_agree:
        odd = next(s for s in samples if s.left.shape != s.right.shape)
        sizes = [shape(side.shape, odd.scope.world) for side in (odd.left, odd.right)]
        hint = ": one is the transpose of the other" * all(
            close(s.left, s.right.T) for s in samples
        )
        return f"The shapes differ: {left} is {sizes[0]}, and {right} is {sizes[1]}{hint}."
    if found := factor(outcome):
        return f"{right.capitalize()} {_multiple(found, left)}."
    if all(close(sample.left, sample.right.T) for sample in samples):
        return f"{right.capitalize()} is the transpose of {left}."
    for index in set(free_indices(claim.right)) - set(free_indices(claim.left)):
        total = Node("sum", (claim.right, NOTHING, NOTHING, NOTHING), index)
        summed = lab.run(replace(claim, right=total), outcome.reading)
        if summed.shapes_agree and factor(summed):
            return f"A sum over `{index}` is missing from {right}."
    for index in samples[0].scope.indices:
        failing = {sample.scope.indices.get(index) for sample in samples if not sample.holds}
        if failing == {0}:
            return f"It fails for {index} = 0, the intercept, and holds for the other entries."
    try:
        return _term_at_fault(outcome, left) or _missing_term(outcome, names)
    except (ShapeError, UnclearError):
        return None


def _missing_term(outcome: Outcome, names: tuple[str, str]) -> str | None:
    """Find out which symbols the gap between the sides depends on."""
    claim, context = outcome.claim, outcome.claim.context
    if claim.uses_loss:
        return None
    sample = next(sample for sample in outcome.samples if not sample.holds)
    world, used, in_gap = sample.scope.world, sorted(context.names(claim.left, claim.right)), []
    for name in used:
        home = world.home(name)
        moved = sides(claim, sample.scope.binding({home: world.value(home) * 1.37}))
        if name not in context.names(claim.right) and not close(moved.left, sample.left):
            return f"A term is missing: {names[0]} depends on `{name}`, and {names[1]} does not."
        if not close(moved.left - moved.right, sample.left - sample.right):
            in_gap.append(f"`{name}`")
    if not 0 < len(in_gap) < len(used) or context.has_kinks(*claim.trees):
        return None
    return f"A term is missing or wrong: the gap depends only on {' and '.join(in_gap)}."


def _printed(value: Array) -> str:
    def row(numbers: Array) -> str:
        return "[" + ", ".join(f"{round(each, 9) + 0.0:.5g}" for each in numbers) + "]"

    if value.shape == SCALAR:
        return row(value[0])[1:-1]
    return row(value[:, 0]) if value.shape[1] == 1 else f"[{', '.join(map(row, value))}]"


def counterexample(outcome: Outcome, lab: Laboratory, names: tuple[str, str]) -> tuple[str, ...]:
    """Small whole numbers for which the sides differ, if there are any; else the random ones."""
    claim, reading = outcome.claim, outcome.reading
    smallest = [] if reading.ones or reading.features else [replace(reading, features=1)]
    found = next(sample for sample in outcome.samples if not sample.holds)
    for each, number in product([*smallest, reading], range(4)):
        try:
            samples = lab.samples(claim, lab.world(each, number, whole_numbers=True))
        except (ShapeError, UnclearError):
            continue
        failing = [s for s in samples if not s.holds and s.left.shape == s.right.shape]
        if (failing and not claim.context.has_kinks(*claim.trees)) or (
            failing and _off_kinks(failing[0])
        ):
            found = failing[0]
            break
    scope = found.scope
    used = {scope.world.home(name) for name in claim.context.names(*claim.trees)}
    if claim.uses_loss and not claim.at_minimum:
        used -= set(claim.context.glossary.having("parameter")) - claim.context.names(
            claim.left, claim.right
        )
    shown = {
        name: scope.bound.get(name, scope.world.value(name)) for name in used if not is_best(name)
    }
    written = claim.context.names(*claim.trees) & claim.context.glossary.having("design")
    label = {"X": min(written)} if written else {}
    given = [f"{label.get(name, name)} = {_printed(plain(shown[name]))}" for name in sorted(shown)]
    given += [f"{index} = {position}" for index, position in scope.indices.items()]
    results = f"{names[0]} is {_printed(found.left)}, but {names[1]} is {_printed(found.right)}"
    return (f"With {', '.join(given)}:", results) if given else (results,)


def _off_kinks(sample: Sample) -> bool:
    """Whole numbers can land on a kink, where both sides are a matter of convention."""
    return not sample.scope.known or all(plain(v).all() for v in sample.scope.known.values())
