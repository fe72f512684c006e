"""One's own code, run in one's own process so that breakpoints work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from autograder.base.calls import Call, Definition, Limits, Outcome, StandIns
from autograder.running.execution import Runner, Stopped
from autograder.running.watchdog import Watchdog

if TYPE_CHECKING:
    from autograder.running.program import Code


class LocalLearner:
    def __init__(self, code: Code, limits: Limits) -> None:
        # The first exception of each function on an open call, for a post-mortem debugger.
        self.errors: dict[str, BaseException] = {}
        self._code = code
        self._limits = limits

    @property
    def definitions(self) -> Mapping[str, Definition]:
        return self._code.definitions

    def run(self, calls: Sequence[Call], stand_ins: StandIns | None = None) -> list[Outcome]:
        outcomes, stopped = [], Stopped()
        guard = Watchdog(self._limits).guarded
        with closing(Runner(self._code, self._limits, stand_ins or {}, guard)) as runner:
            for call in calls:
                outcome = stopped.outcome(call)
                if outcome is None:
                    outcome = runner.call(call)
                    stopped.note(call, outcome)
                    if runner.error is not None and not call.secret:
                        self.errors.setdefault(call.function, runner.error)
                outcomes.append(outcome)
        return outcomes
