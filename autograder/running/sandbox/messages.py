"""What passes between the grader and a child.

A child's frame is the number of the call that it is about, and then one of these:

    ("ready", pid)                   before it holds anything of a student's
    ("outcome", reusable, *fields)   the end of the call
    ("ask", name, args, keywords)    a call to a stand-in
    ("import", name)                 it needs one of the HEAVY libraries

The grader's own messages are pickles. A child's never are, and nothing in them is trusted.
"""

import io
import pickle
from typing import Any, get_args, get_type_hints

import numpy as np

from autograder.base.calls import Accident, Call, Failure, Limits, Outcome, Place, Plain
from autograder.base.wire import LENGTH, WireError, encode
from autograder.running.calling.console import KEPT_CHARACTERS
from autograder.running.calling.failures import MAX_TEXT, SENTENCES, named
from autograder.running.calling.runner import MAX_ACCIDENTS

# Importing these takes more time or address space than a call has, so it is done beforehand.
HEAVY = frozenset(
    {"pandas", "matplotlib", "matplotlib.pyplot", "seaborn", "sympy", "torch", "IPython"}
    | {"sklearn", "statsmodels", "statsmodels.api", "scipy"}
    | {f"scipy.{part}" for part in ("linalg", "optimize", "sparse", "special", "stats")}
)
_ACCIDENTS = get_args(get_type_hints(Accident)["kind"])
_MAX_LINE = 10_000_000


def pickled(message: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(message)
    return buffer.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """numpy's own pickles are slow to load, and give each array a private copy of its type."""
        if type(value) is np.ndarray and value.dtype.kind in "biuf" and value.flags.c_contiguous:
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        return NotImplemented


def join(number: int, message: Plain) -> bytes:
    return LENGTH.pack(number) + encode(message)


def split(frame: bytes) -> tuple[int, bytes]:
    """The number of the call, and the message still encoded."""
    return int.from_bytes(frame[: LENGTH.size], "little"), frame[LENGTH.size :]


def value_of(outcome_message: Plain) -> Plain:
    _, _, value, *_ = outcome_message
    return value


def pack(outcome: Outcome) -> tuple[Plain, ...]:
    failure = outcome.failure and _pack_remark(outcome.failure)
    accidents = tuple(map(_pack_remark, outcome.accidents))
    return outcome.value, failure, outcome.changed, accidents, outcome.printed


def unpack(fields: Plain, call: Call, limits: Limits, digest: bytes = b"") -> Outcome:
    match fields:
        case [value, None, tuple([]), tuple([]), str("")]:  # Nearly every outcome.
            return Outcome(value, digest=digest)
        case [value, failure, tuple(changed), tuple(accidents), str(printed)] if all(
            type(at) is int and 0 <= at < len(call.args) for at in changed
        ):
            return Outcome(
                value if failure is None else None,
                None if failure is None else _failure(failure, limits),
                tuple(sorted(set(changed))),
                tuple(map(_accident, accidents[:MAX_ACCIDENTS])),
                printed[:KEPT_CHARACTERS],
                digest,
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
