"""Turns the outcome of a trial into a verdict, with care never to call a doubt wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.derivations.claims import explain
from autograder.derivations.claims.trial import Claim, Laboratory, Outcome, close
from autograder.derivations.evaluation.algebra import ShapeError
from autograder.derivations.evaluation.operations import weighs_a_row
from autograder.derivations.evaluation.scope import DefinitionError
from autograder.derivations.latex.cues import Cue, precedes
from autograder.derivations.latex.vocabulary import is_loss_name
from autograder.derivations.meaning import notation
from autograder.derivations.meaning.series import free_indices
from autograder.derivations.meaning.symbols import is_best, unstarred
from autograder.derivations.report import Finding, Verdict
from autograder.derivations.syntax import ZERO, Chain, Node, Span

SIDES = ("the left side", "the right side")


@dataclass(frozen=True)
class Setting:
    """What surrounds a claim in the text."""

    lab: Laboratory
    chain: Chain
    # Relations that the text has laid down, and under which the claim may be meant.
    givens: Sequence[tuple[Node, ...]]
    has_numeric_data: bool


def unclear(problem: str, mark: Span | None = None) -> Finding:
    return Finding(Verdict.UNCHECKABLE, f"Cannot be checked: {problem}.", mark)


def _restricted(claim: Claim, relations: tuple[Node, ...]) -> Claim:
    indices = {*free_indices(claim.left), *free_indices(claim.right)}
    filters = [r for r in relations if r.text != "=" or r.args[0].is_symbol(*indices, "d", "p")]
    assumptions = [relation for relation in relations if relation not in filters]
    return replace(claim, filters=tuple(filters), assumptions=tuple(assumptions))


def _all_zero(outcome: Outcome) -> bool:
    return all(close(sample.left, 0 * sample.left) for sample in outcome.samples)


def attempt(claim: Claim, setting: Setting) -> Outcome:
    """Try the claim as it stands, and then under each thing that the text has laid down."""
    outcome = setting.lab.attempt(claim)
    if outcome.holds or not outcome.shapes_agree:
        return outcome
    for relations in setting.givens:
        narrower = setting.lab.attempt(_restricted(claim, relations))
        # Where both sides vanish, a wrong factor would pass too.
        if narrower.holds and (ZERO in setting.chain.sides or not _all_zero(narrower)):
            return narrower
    return outcome


def passed(outcome: Outcome, setting: Setting, verdict: Verdict, message: str) -> Finding:
    claim, reading = outcome.claim, outcome.reading
    if reading.one_example and any(map(notation.uses_all_rows, claim.trees)):
        if not precedes(Cue.ONE_EXAMPLE, setting.chain.span):
            return unclear(
                "this holds only if there is one row. A sum over the rows may be missing"
            )
        message += ", for a single example"
    if reading.features and "X" in claim.context.names(*claim.trees):
        message += (
            ", for one feature" if reading.features == 1 else f", for {reading.features} features"
        )
    if given := [each.span.text for each in claim.filters + claim.assumptions if each.span]:
        message += ", given " + " and ".join(f"`{text}`" for text in given)
    return Finding(verdict, message + ".")


def failed(
    outcome: Outcome, setting: Setting, names: tuple[str, str] = SIDES, lead: str = ""
) -> Finding:
    error, lab = outcome.error, setting.lab
    world = lab.world(outcome.reading, 0)
    if isinstance(error, DefinitionError):
        cause = error.cause
        problem = explain.misfit(cause, world) if isinstance(cause, ShapeError) else str(cause)
        place = f" ({error.definition.span.place})" if error.definition.span else ""
        return unclear(
            f"in the definition of `{error.definition.name}`{place}, {problem}", error.span
        )
    if error and not isinstance(error, ShapeError):
        return unclear(str(error), error.span)
    if doubt := next(_doubts(outcome, setting), None):
        return unclear(doubt)
    if isinstance(error, ShapeError):
        return Finding(
            Verdict.WRONG, f"The shapes do not fit: {explain.misfit(error, world)}.", error.span
        )
    how = explain.difference(outcome, lab, names)
    message = f"{lead} {how or ''}".strip() or f"{names[1].capitalize()} differs from {names[0]}."
    example = explain.counterexample(outcome, lab, names) if outcome.shapes_agree else ()
    return Finding(Verdict.WRONG, message, counterexample=example)


def _doubts(outcome: Outcome, setting: Setting) -> Iterator[str]:
    """Reasons why a mismatch may lie in the reading, and not in the mathematics."""
    claim, context = outcome.claim, outcome.claim.context
    written = (claim.left, claim.right)
    nodes = [node for side in written for node in side.walk()]
    for side in written:
        for index in free_indices(side):
            if any(node.kind == "sum" and node.text == index for node in side.walk()):
                yield f"`{index}` is used outside its sum. Put brackets round all that is summed"
    for node in nodes:
        if node.kind == "derivative" and node.args[0].kind != "nothing":
            operand, variable = node.args[0], node.args[1].base.text
            inside = {name for tree in context.expanded(operand) for name in tree.names}
            by_vector = (
                variable in ("w", "θ", "β")
                and not claim.uses_loss
                and "X" in context.names(operand)
            )
            if variable not in inside and (by_vector or variable in context.definitions):
                yield f"what is differentiated is not written in terms of `{variable}`"
        products = node.kind in ("multiply", "dot") and all(a.has("derivative") for a in node.args)
        if products and not outcome.shapes_agree:
            yield "the shapes in this chain rule depend on a convention. Write it entry by entry"
    as_rows = any(
        node.kind == "multiply" and node.args[0].base.is_symbol("x") and weighs_a_row(node)
        for tree in claim.trees
        for node in tree.walk()
    )
    if as_rows and not outcome.shapes_agree and "x" in claim.right.names:
        yield "`x_i` is taken to be a column, and this text seems to mean a row"
    if (
        "b" in context.names(*claim.trees) - context.names(claim.right)
        and not claim.left.base.is_symbol("b", "b*")
        and precedes(Cue.ABSORBED, setting.chain.span)
    ):
        yield "the loss still has its `b`. Write the loss again without it"
    weights = {"w", "θ", "β"} & context.glossary.having("parameter")
    vectors = [{unstarred(name) for name in context.names(side)} & weights for side in written]
    if all(vectors) and not vectors[0] & vectors[1]:
        yield f"nothing says how `{min(vectors[0])}` and `{min(vectors[1])}` are related"
    if len({name for name in context.names(*written) if re.search(r"\*.", name)}) > 1:
        yield "it relates the minimisers of two losses, and only the last loss is minimised"
    for side in written:
        figures = side.has("matrix", "tuple") or any("." in n.text for n in side.walk())
        if (figures or setting.has_numeric_data) and not side.names and not side.has("derivative"):
            yield "these figures are rounded, or come from particular data"
    sometimes = any(sample.holds for sample in outcome.samples)
    if sometimes and context.has_kinks(*claim.trees):
        if claim.at_minimum and ZERO in written:
            yield "the minimiser can lie on a kink, where there is no derivative"
        elif not (context.has_kinks(claim.right) or setting.chain.provisos) and precedes(
            Cue.CASE, setting.chain.span
        ):
            yield "this holds in some cases only. State the case beside it, such as `w > 0`"


def equality(claim: Claim, setting: Setting) -> Finding:
    """An identity, or failing that, a condition that the minimiser meets."""
    context, written = claim.context, (claim.left, claim.right)
    outcome = attempt(claim, setting)
    if outcome.holds:
        minimises = any(is_best(side.base.text) for side in written)
        message = "Right: this minimises the loss" if minimises else "Right"
        return passed(outcome, setting, Verdict.RIGHT, message)
    solves = next((side for side in written if _is_parameter(side, claim)), None)
    parameters = [set(context.parameters(side)) for side in written]
    is_formula = ZERO not in written and any(side.has("derivative") for side in setting.chain.sides)
    if not any(parameters) or not outcome.shapes_agree:
        return _failed_solution(outcome, setting, solves)
    names_loss = claim.left.kind in ("symbol", "call") and is_loss_name(claim.left.text)
    one_sided = ZERO in written or solves is not None or not all(parameters)
    if not context.loss or not set.union(*parameters) <= set(context.parameters(context.loss)):
        named = claim.left.base.text in context.definitions
        if (one_sided or parameters[0] != parameters[1]) and not (is_formula or named):
            return unclear("it is no identity, and no loss of these parameters comes before it")
        return failed(outcome, setting)
    at_minimum = attempt(replace(claim, at_minimum=True), setting)
    if at_minimum.holds and (ZERO in setting.chain.sides or not _all_zero(at_minimum)):
        if ZERO in written or not (is_formula or names_loss):
            return passed(
                at_minimum, setting, Verdict.CONDITION, "A condition: it holds at the minimiser"
            )
        if not _all_zero(at_minimum):
            return unclear(
                "this holds only at the minimiser. If that is meant, star the parameters"
            )
    if is_formula or (names_loss and ZERO not in written):
        return failed(outcome, setting)
    if one_sided or at_minimum.error:
        return _failed_solution(at_minimum, setting, solves)
    finding = failed(outcome, setting)
    return replace(
        finding,
        message=finding.message + " Nor does it hold at the minimiser." * (finding.ok is False),
    )


def _is_parameter(side: Node, claim: Claim) -> bool:
    parameters = claim.context.glossary.having("parameter")
    return side.base.kind == "symbol" and unstarred(side.base.text) in parameters


def _failed_solution(outcome: Outcome, setting: Setting, solves: Node | None) -> Finding:
    claim, lead = outcome.claim, ""
    if outcome.shapes_agree and claim.uses_loss:
        lead = "This does not hold at the minimiser of the loss."
        if solves and claim.context.loss:
            why = (
                ""
                if claim.context.has_kinks(claim.context.loss)
                else ": the gradient is not zero there"
            )
            lead = f"This does not minimise the loss{why}."
    return failed(outcome, setting, lead=lead)
