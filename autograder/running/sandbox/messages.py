"""What a child tells the grader. Each message is a tuple that starts with its kind.

    ("ready", pid)                          before it holds anything of a student's
    ("outcome", index, reusable, *fields)   the end of one call
    ("ask", name, args, keywords)           a call to a stand-in
    ("import", name)                        it needs one of the HEAVY libraries

The grader's own messages are pickles. A child's never are, and nothing in them is trusted.
"""

from typing import Any, get_args, get_type_hints

from autograder.base.calls import Accident, Call, Failure, Limits, Outcome, Place, Plain
from autograder.base.wire import WireError
from autograder.running.console import KEPT_CHARACTERS
from autograder.running.execution import MAX_ACCIDENTS
from autograder.running.failures import MAX_TEXT, SENTENCES, named

# Importing these takes more time or address space than a call has, so it is done beforehand.
HEAVY = frozenset(
    {"pandas", "matplotlib", "matplotlib.pyplot", "seaborn", "sympy", "torch", "IPython"}
    | {"sklearn", "statsmodels", "statsmodels.api", "scipy"}
    | {f"scipy.{part}" for part in ("linalg", "optimize", "sparse", "special", "stats")}
)
_ACCIDENTS = get_args(get_type_hints(Accident)["kind"])
_MAX_LINE = 10_000_000


def pack(outcome: Outcome) -> tuple[Plain, ...]:
    failure = outcome.failure and _pack_remark(outcome.failure)
    accidents = tuple(map(_pack_remark, outcome.accidents))
    return outcome.value, failure, outcome.changed, accidents, outcome.printed


def unpack(fields: Plain, call: Call, limits: Limits) -> Outcome:
    match fields:
        case [value, None, tuple([]), tuple([]), str("")]:  # Nearly every outcome.
            return Outcome(value)
        case [value, failure, tuple(changed), tuple(accidents), str(printed)] if all(
            type(at) is int and 0 <= at < len(call.args) for at in changed
        ):
            return Outcome(
                value if failure is None else None,
                None if failure is None else _failure(failure, limits),
                tuple(sorted(set(changed))),
                tuple(map(_accident, accidents[:MAX_ACCIDENTS])),
                printed[:KEPT_CHARACTERS],
            )
    raise WireError("not an outcome")


def _pack_remark(remark: Failure | Accident) -> Plain:
    place = remark.place
    where = place and (place.file, place.line, place.text[:MAX_TEXT], place.cell)
    return remark.kind, remark.text, where


def _remark(fields: Plain) -> tuple[Any, str, Place | None]:
    match fields:
        case [str(kind), str(text), None]:
            return kind, text[:MAX_TEXT], None
        case [str(kind), str(text), [str(file), int(line), str(source), None | int() as cell]] if (
            0 <= line < _MAX_LINE and 0 <= (cell or 0) < _MAX_LINE
        ):
            return kind, text[:MAX_TEXT], Place(file[:MAX_TEXT], line, source[:MAX_TEXT], cell)
    raise WireError("not a remark on a line")


def _failure(fields: Plain, limits: Limits) -> Failure:
    kind, text, place = _remark(fields)
    if kind == "raised":
        return Failure(kind, text, place)
    if kind not in SENTENCES:
        raise WireError("not a kind of failure")
    return named(kind, limits, place)  # The sentence is ours, whatever the child sent.


def _accident(fields: Plain) -> Accident:
    kind, text, place = _remark(fields)
    if kind not in _ACCIDENTS or place is None:
        raise WireError("not an accident")
    return Accident(kind, text, place)
