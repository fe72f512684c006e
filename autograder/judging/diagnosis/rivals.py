"""Matching wrong outputs with the recorded results of wrong code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.base.results import Finding
from autograder.judging.comparison import resembles, within
from autograder.judging.diagnosis.relations import Sample, ratio, scaled, times
from autograder.judging.diagnosis.samples import samples_of, wrong_first
from autograder.judging.diagnosis.wording import say
from autograder.judging.evidence import Evidence
from autograder.judging.key import Rival

Explained = tuple[Finding, set[str]]  # A finding, and the outputs that it accounts for.


@dataclass(frozen=True)
class Match:
    rival: Rival
    same: set[str]  # The wrong outputs that equal the rival's.
    spoiled: set[str]  # The outputs that the rival gets wrong.


def matches(evidence: Evidence, rivals: Sequence[Rival], labels: set[str]) -> list[Match]:
    """The rivals that share a wrong output with the learner, those that share most first."""
    orders = {label: wrong_first(evidence, label) for label in labels}
    found = []
    for rival in rivals:
        same = set()
        for label, trials in orders.items():
            known = ((t, v) for t in trials if (v := rival.results(t.index).get(label)) is not None)
            if label in rival.results(trials[0].index) and all(
                resembles(trial.values.get(label), value, evidence.allowed(trial)[label])
                for trial, value in known
            ):
                same.add(label)
        if same and same & (spoiled := _spoiled(evidence, rival)):
            found.append(Match(rival, same & spoiled, spoiled))
    return sorted(found, key=lambda match: -len(match.same))


def _spoiled(evidence: Evidence, rival: Rival) -> set[str]:
    return {
        label
        for trial in evidence.answered
        for label, value in rival.results(trial.index).items()
        if label in (right := trial.case.conventions[0]).values
        and not within(value, right.values[label], right.allowed[label])
    }


def _free_to_differ(evidence: Evidence, match: Match) -> set[str]:
    """Rivals are recorded in the reference's convention, and the learner may use another."""
    return {
        label
        for label in match.spoiled - match.same
        if any(
            not within(other.values.get(label), right.values[label], right.allowed[label])
            for trial in evidence.answered
            for right in trial.case.conventions[:1]
            for other in trial.case.conventions[1:]
            if label in right.values
        )
        and all(
            label in trial.values and trial.values[label].shape == value.shape
            for trial in evidence.answered
            if (value := match.rival.results(trial.index).get(label)) is not None
        )
    }


def whole_matches(evidence: Evidence, found: Sequence[Match]) -> Iterator[Match]:
    """Rivals whose every wrong output the learner has too, no two claiming the same output."""
    claimed: set[str] = set()
    for match in sorted(found, key=lambda match: (-len(match.same), len(match.spoiled))):
        excused = _free_to_differ(evidence, match)
        firm = match.same - _free_to_differ(evidence, replace(match, same=set()))
        if match.spoiled & claimed or match.spoiled - match.same - (excused if firm else set()):
            continue
        claimed |= match.spoiled
        yield match


def listed_mistakes(evidence: Evidence, labels: set[str]) -> Iterator[Explained]:
    found = matches(evidence, evidence.key.mistakes, labels)
    left = set(labels)
    for match in whole_matches(evidence, found):
        left -= match.spoiled
        yield match.rival.finding, match.spoiled
    for match in found:
        if match.spoiled <= left and (second := _second_bug(evidence, match)):
            left -= match.spoiled
            yield match.rival.finding, match.spoiled
            yield from second


def _second_bug(evidence: Evidence, match: Match) -> list[Explained]:
    """A wrong factor on top of a listed mistake, in some of the outputs that the mistake spoils."""
    explained = []
    for label in sorted(match.spoiled - match.same):
        on_top = scaled(samples_of(evidence, label, match.rival.results))
        if on_top is None or ratio(samples_of(evidence, label)):
            return []
        text = f"Apart from that, {say([label], on_top.text)}"
        explained.append((replace(on_top, text=text), {label}))
    return explained


def as_if(match: Match, labels: Sequence[str]) -> Finding:
    """An alteration's text is a clause, such as "when `b` is 0"."""
    finding = match.rival.finding
    return replace(finding, text=say(labels, f"is what right code returns {finding.text}."))


def altered_and_scaled(evidence: Evidence, label: str) -> Finding | None:
    """Relations that take an alteration and a factor together. The text is a predicate."""
    for rival in evidence.key.alterations:
        finding = rival.finding
        if finding.id not in ("rows-left-out", "argument-ignored"):
            continue
        altered = samples_of(evidence, label, rival.results)
        if len(altered) < 4:
            continue
        if formula := ratio(altered):
            what = f"what right code returns {finding.text}"
            return replace(finding, text=f"{times(formula, what)}.")
        right = samples_of(
            evidence,
            label,
            trials=[t for t in evidence.answered if label in rival.results(t.index)],
        )
        if finding.id == "argument-ignored" and (term := _one_term(right, altered, finding.text)):
            return term
    return None


def _one_term(right: Sequence[Sample], without: Sequence[Sample], clause: str) -> Finding | None:
    """Setting an argument to zero splits a sum in two. Is just one half scaled wrongly?"""
    if any(
        not a.got.shape == a.expected.shape == b.expected.shape
        for a, b in zip(right, without, strict=True)
    ):
        return None
    rests = [sample.expected for sample in without]
    terms = [sample.expected - rest for sample, rest in zip(right, rests, strict=True)]
    for verb, varied, fixed in (("vanishes", terms, rests), ("remains", rests, terms)):
        parts = [
            Sample(sample.got - kept, part, sample.allowed, sample.quantities)
            for sample, part, kept in zip(right, varied, fixed, strict=True)
        ]
        if sum(part.expected.any() for part in parts) >= 3 and (formula := ratio(parts)):
            text = f"has one part wrong: the part that {verb} {clause} {times(formula)}."
            return Finding("wrong-term", text, "Check each term's constant and sign on its own.")
    return None
