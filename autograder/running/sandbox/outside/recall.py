"""What earlier children have said. Right code mostly says the same again, to the last bit.

Everything is looked up by the SHA-256 digest of a whole message, so it saves work and no more.
"""

from functools import cached_property
from typing import Any

from autograder.base import wire
from autograder.base.calls import Outcome, Plain, StandIns
from autograder.running.sandbox import messages

_MOST_OUTCOMES = 100_000
_MOST_REPLIES, _LONGEST_REPLY = 4096, 4096


class Recall:
    def __init__(self) -> None:
        self._costs: dict[bytes, int] = {}  # By an outcome's digest: the memory to decode it.
        self._replies: dict[tuple[Any, ...], bytes] = {}

    def outcome(self, data: bytes, digest: bytes, allowance: wire.Allowance) -> Outcome | None:
        if (cost := self._costs.get(digest)) is None:
            return None
        allowance.spend(cost)
        return _Unopened(data, digest, cost)

    def keep_outcome(self, outcome: Outcome, cost: int) -> None:
        if len(self._costs) >= _MOST_OUTCOMES:
            self._costs.clear()
        if not (outcome.failure or outcome.changed or outcome.accidents or outcome.printed):
            self._costs[outcome.digest] = cost

    def reply(self, stand_ins: StandIns, digest: bytes) -> bytes | None:
        return self._replies.get((digest, *stand_ins.items()))

    def keep_reply(self, stand_ins: StandIns, digest: bytes, reply: bytes) -> None:
        if len(self._replies) >= _MOST_REPLIES:
            self._replies.clear()
        if len(reply) <= _LONGEST_REPLY:
            self._replies[digest, *stand_ins.items()] = reply


class _Unopened(Outcome):
    """A value that is known to be well formed. The judge often needs only its digest."""

    _data: bytes
    _cost: int

    def __init__(self, data: bytes, digest: bytes, cost: int) -> None:
        vars(self).update(digest=digest, _data=data, _cost=cost)

    @cached_property
    def value(self) -> Plain:
        return messages.value_of(wire.decode(self._data, wire.Allowance(self._cost)))
