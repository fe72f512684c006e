"""Follows a text from top to bottom, deciding what each equation is: a definition or a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from autograder.derivations import notation, updates, verdicts
from autograder.derivations.chains import EQUALS
from autograder.derivations.cues import Cue, precedes
from autograder.derivations.definitions import Context, Definition, as_definition, hypothesis
from autograder.derivations.duals import plain
from autograder.derivations.evaluate import Budget, evaluate
from autograder.derivations.glossary import Glossary, is_loss_name
from autograder.derivations.report import Finding, Note, Step, Verdict
from autograder.derivations.scripts import is_best
from autograder.derivations.series import free_indices
from autograder.derivations.symbols import COUNTS
from autograder.derivations.syntax import ONE, ZERO, Chain, Node, Span, symbol
from autograder.derivations.trial import Claim, Laboratory, Sample
from autograder.derivations.verdicts import Setting
from autograder.derivations.vocabulary import BAR

_NOISE = ("ε", "e", "u", "r")


@dataclass(frozen=True)
class Link:
    """One relation of a chain, with the step counters of `w_t` and `w^{(t+1)}` taken off."""

    chain: Chain
    left: Node
    sign: str
    right: Node
    times: frozenset[str]
    span: Span

    @property
    def equation(self) -> Node:
        return Node("relation", (self.left, self.right), "=", self.chain.span)


def _links(chain: Chain) -> Iterator[Link]:
    for left, relation, right in zip(chain.sides, chain.relations, chain.sides[1:], strict=False):
        times = {
            node.text for side in (left, right) for node in side.walk() if node.kind == "timed"
        }
        span = right.span or relation.span or chain.span
        if relation.text in EQUALS:
            yield Link(
                chain, _untimed(left), relation.text, _untimed(right), frozenset(times), span
            )


def _untimed(tree: Node) -> Node:
    return tree.rewrite(lambda node: node.args[0] if node.kind == "timed" else None)


def _as_relation(proviso: Chain) -> Node:
    def extend(left: Node, step: tuple[Node, Node]) -> Node:
        return Node("relation", (left, step[1]), step[0].text, proviso.span)

    return reduce(extend, zip(proviso.relations, proviso.sides[1:], strict=True), proviso.sides[0])


class Story:
    def __init__(self, chains: Sequence[Chain], glossary: Glossary) -> None:
        self.glossary, self.lab = glossary, Laboratory(glossary)
        self.steps: list[Step] = []
        self.notes: list[Note] = []
        self.loss: Node | None = None
        self.defined: dict[str, Definition] = {}
        self.assumptions: list[Node] = []  # about the data
        self.substitutions: list[Node] = []  # one parameter in terms of the others
        self.intercept_done = False
        self.has_numeric_data = False
        self.loss_is_hatted = False
        # A name may be used first and explained after: "..., where r = Xw - y".
        names = {name for chain in chains for side in chain.sides for name in side.names}
        self.foreseen = {"h": hypothesis("θ" if "θ" in names or "w" not in names else "w")}
        for link in reversed([link for chain in chains for link in _links(chain)]):
            found = self.definition(link)
            if found and found.name not in glossary.kinds and BAR not in found.name:
                self.foreseen[found.name] = found

    @property
    def context(self) -> Context:
        return Context(self.glossary, self.foreseen | self.defined, self.loss)

    def definition(self, link: Link) -> Definition | None:
        name = link.left.base.text
        fixed = {*self.glossary.having("parameter"), *self.glossary.having("design")}
        if name in fixed | set("xXyIλαη𝟏𝐱") or is_best(name) or _is_figure(link.right):
            return None
        if link.left.kind == "power" and link.left.names & {*self.defined, *self.glossary.kinds}:
            return None
        if name in link.right.names:
            if link.sign == "=" and not link.times and name in self.defined:
                return None
            at_rest = link.right.replace(link.left, ZERO)
            found = as_definition(link.left, at_rest, link.chain.span)
            return found and replace(found, recurs=True)
        return as_definition(link.left, link.right, link.chain.span)

    def follow(self, chain: Chain) -> None:
        first = chain.sides[0]
        if not chain.relations and not self.notice_objective(first):
            if precedes(Cue.OBJECTIVE, chain.span):
                self.consider(first)
        if first.kind == "derivative" and ZERO in chain.sides and first.args[1].text != "b":
            if not self.loss or first.args[0].kind in ("symbol", "call") or first.args[1].text:
                self.consider(_untimed(first.args[0]))
        for link in _links(chain):
            self.lab.budget = Budget()
            found = self.judge(link)
            if isinstance(found, str):
                self.notes.append(Note(link.span, found))
                continue
            sign = link.sign
            first = link.left is link.chain.sides[0] or link.left == _untimed(chain.sides[0])
            left = link.left.span.text + " " if first and link.left.span else ""
            self.steps.append(Step(link.span, f"{left}{sign} {link.span.text}", found))
            if found.verdict is Verdict.CONDITION and link.left.base.kind == "symbol":
                self.substitutions.append(link.equation)
            self.intercept_done |= any(
                n.kind == "index" and ZERO in n.args for n in link.left.walk()
            )

    def notice_objective(self, side: Node) -> bool:
        if side.kind != "optimum" or not self.context.parameters(side.args[0]):
            return False
        body = side.args[0]
        self.loss = Node("negative", (body,), span=body.span) if "max" in side.text else body
        return True

    def setting(self, link: Link) -> Setting:
        provisos = tuple(map(_as_relation, link.chain.provisos))
        givens = [provisos, *((each,) for each in provisos), tuple(self.assumptions)]
        solves = link.left.base.text in self.glossary.having("parameter")
        if ZERO not in (link.left, link.right) and not solves:
            givens += [(each,) for each in self.substitutions[-2:]]
        if self.intercept_done and "j" in free_indices(link.left):
            givens.append((Node("relation", (symbol("j"), ONE), "≥"),))
        return Setting(
            self.lab, link.chain, list(dict.fromkeys(filter(None, givens))), self.has_numeric_data
        )

    def judge(self, link: Link) -> Finding | str:
        """A finding, or the reason why the equation claims nothing."""
        left, right, context = link.left, link.right, self.context
        if passed_over := self.pass_over(link):
            return passed_over
        for side in (left, right):
            if side.kind == "unread":
                self.loss = side if is_loss_name(left.text) and side is right else self.loss
                return verdicts.unclear(side.text, side.span)
        if not left.has("optimum") and self.notice_objective(right) and not right.text[0] == "m":
            if left.base.kind in ("symbol", "tuple"):
                return "Says what is minimised."
        if found := self.definition(link):
            return self.define(found, link)
        setting = self.setting(link)
        if updates.is_update(left, link.sign, right, context, len(link.times) > 1):
            return updates.check(left, right, context, setting)
        recurs = any(each.recurs for each in context.reached([left, right]))
        after_update = link.chain.sides[0].base.text in self.glossary.having("parameter")
        if (len(link.times) > 1 or recurs) and not after_update:
            return verdicts.unclear("it relates several steps of descent, and one step is tested")
        return self.claim(link, setting)

    def pass_over(self, link: Link) -> str | None:
        left, right = link.left, link.right
        scaled = left.args[0] if left.kind == "transpose" else left
        if (
            scaled.base.is_symbol("x", "X", "𝐱")
            and right.kind == "divide"
            and scaled in right.walk()
        ):
            return "Rescales the data."
        is_name = as_definition(left, right, link.span) is not None or left.base.kind == "symbol"
        if not is_name or is_best(left.base.text):
            return None
        if _is_figure(right) and left is not None and link.left == _untimed(link.chain.sides[0]):
            if right == ZERO and left.base.text.endswith(BAR):
                self.assumptions.append(link.equation)
            is_gradient = any(each.body.has("derivative") for each in self.context.reached([left]))
            return None if is_gradient else "Sets a value."
        known = left.base.text in (*self.glossary.kinds, "x", "𝐱")
        if known and _is_layout(right, link.chain.span):
            self.has_numeric_data |= not right.names and left.base.text in "xX𝐱y"
            return f"Shows what `{left.base.text}` holds."
        if left.is_symbol(*"λαη") or (left.is_symbol(*COUNTS) and right.names <= {*COUNTS}):
            return "Sets a value."
        return None

    def claim(self, link: Link, setting: Setting) -> Finding | str:
        left, right, context = link.left, link.right, self.context
        finding = verdicts.equality(Claim(left, right, context), setting)
        if finding.ok:
            return finding
        is_model = left.base.is_symbol("y") or (right.is_symbol("y") and not self.loss)
        if is_model and any(is_best(name) for name in context.names(right)) | bool(
            context.parameters(left, right)
        ):
            self.define_noise(link)
            return "States the model."
        simple = right.names <= {"I", *COUNTS} and not left.has("derivative")
        about_data = context.names(left) and not context.parameters(left)
        if simple and about_data and not Claim(left, right, context).uses_loss:
            if finding.ok is False and precedes(Cue.ASSUMPTION, link.chain.span):
                self.assumptions.append(link.equation)
                return "An assumption about the data."
        return finding

    def define_noise(self, link: Link) -> None:
        for term in link.right.args if link.right.kind == "add" else ():
            if term.base.is_symbol(*_NOISE) and term.base.text not in self.context.definitions:
                rest = Node("negative", (link.right.replace(term, ZERO),))
                if found := as_definition(term, Node("add", (link.left, rest)), link.chain.span):
                    self.defined[found.name] = found

    def define(self, new: Definition, link: Link) -> Finding | str:
        old = self.defined.get(new.name)
        if not old or link.sign != "=" or new.recurs or old.recurs:
            self.adopt(new)
            return f"Defines `{new.name}`."
        context, glossary = self.context, self.glossary
        finding = verdicts.equality(Claim(link.left, link.right, context), self.setting(link))
        widens = glossary.counted_features(old.body) != glossary.counted_features(new.body)
        if finding.ok:
            general = glossary.uses_vectors(new.body) and not glossary.uses_vectors(old.body)
            circular = old in context.reached([new.body])
            simple = finding.verdict is Verdict.RIGHT and "given" not in finding.message
            self.adopt(new if (general or widens) and simple and not circular else old)
            return finding
        before, after = context.names(old.body), context.names(new.body)
        traits = [(context.has_kinks(body), any(map(notation.uses_all_rows, context.expanded(body))))
                  for body in (old.body, new.body)]  # fmt: skip
        announced = precedes(Cue.NEW_MEANING, link.chain.span)
        is_first = link.left == _untimed(link.chain.sides[0])
        differs = after - before or traits[0] != traits[1] or widens
        if is_first and old not in context.reached([new.body]) and (differs or announced):
            self.adopt(new)
            return f"Gives `{new.name}` a new meaning."
        advice = (
            f"If `{new.name}` is meant to change from {old.span and old.span.place}, write `:=`"
        )
        if finding.ok is False and before - after and before - after <= glossary.having("positive"):
            return verdicts.unclear(f"`{min(before - after)}` has gone. {advice}")
        if finding.ok is False:
            return replace(finding, message=f"{finding.message} {advice}.")
        return finding

    def adopt(self, definition: Definition) -> None:
        old, self.defined[definition.name] = self.defined.get(definition.name), definition
        name = symbol(definition.name, definition.span)
        if definition.indices or definition.recurs or definition.name.endswith("²"):
            return
        if self.loss and self.loss != name and not is_loss_name(definition.name):
            return
        if definition is not old:
            self.substitutions.clear()
        self.consider(name)

    def consider(self, candidate: Node) -> None:
        """Make it the loss, if it is a curved measure of the data and no mere part of the loss."""
        context = self.context
        if candidate.kind == "call":
            candidate = symbol(candidate.text, candidate.span)
        if self.loss and self.loss != candidate:
            if context.definitions.get(candidate.text) in context.reached([self.loss]):
                return
        trees, names = context.expanded(candidate), context.names(candidate)
        curved = any(tree.has("power", "norm", "abs", "function", "transpose") for tree in trees)
        data = names - self.glossary.having("positive") - self.glossary.having("parameter") - {"X"}
        if not curved or not data or any(tree.has("derivative") for tree in trees):
            return
        if not context.parameters(candidate):
            self.loss_is_hatted |= (
                not self.loss and is_loss_name(candidate.text) and any(map(is_best, names))
            )
            return
        samples = self.lab.attempt(Claim(candidate, candidate, context)).samples
        if samples[0].left.size == 1 if samples else is_loss_name(candidate.text):
            self.loss = candidate
            if samples and _falls_away(samples[0], candidate):
                self.loss = Node("negative", (candidate,), span=candidate.span)


def _falls_away(sample: Sample, function: Node) -> bool:
    """A log-likelihood is the negative of a loss."""
    scope = sample.scope
    far = {name: 50 * scope.world.value(name) for name in scope.context.parameters(function)}
    mirrored = {name: -value for name, value in far.items()}
    return all(
        plain(evaluate(function, scope.binding(point))).item() < sample.left.item()
        for point in (far, mirrored)
    )


def _is_figure(node: Node) -> bool:
    return not node.names and not node.has("unread", "matrix", "tuple", "derivative", "function")


def _is_layout(node: Node, written: Span) -> bool:
    """A matrix drawn entry by entry, such as `[\\theta_0, \\dots, \\theta_d]^T`."""
    if node.kind == "unread":
        return "matrix}" in written.text or "array}" in written.text
    entries = ("matrix", "tuple", "row", "transpose", "symbol", "index", "number", "dots")
    simple = all(
        each.kind in (*entries, "negative", "nothing", "stacked", "sum") for each in node.walk()
    )
    return simple and node.has("matrix", "tuple")
