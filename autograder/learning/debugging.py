"""Making a debugger useful in a check: it lands in the learner's code, and quits when told."""

import sys
from collections.abc import Callable
from traceback import walk_tb
from types import FrameType, TracebackType
from typing import Any

from autograder.base.calls import Accident, Call, Limits, StandIns
from autograder.judging.evidence import Trial
from autograder.running.calling.local import LocalLearner
from autograder.running.program import Code, Program

# What leaving the debugger raises: in pdb and IPython, and under pytest.
_QUITTING = {("bdb", "BdbQuit"), ("_pytest.outcomes", "Exit")}


def own_learner(code: Code, limits: Limits) -> LocalLearner:
    return LocalLearner(_Quittable(code), limits)


class _Quittable:
    """Quitting a debugger ends the check, as Ctrl-C does. Else the next case would stop too."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.definitions = code.definitions
        self.locate = code.locate

    def load(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None = None
    ) -> Callable[..., Any]:
        function = self._code.load(name, stand_ins, accidents)

        def call(*args: Any) -> Any:
            try:
                return function(*args)
            except Exception as error:
                if (type(error).__module__, type(error).__name__) in _QUITTING:
                    raise KeyboardInterrupt from None
                raise

        return call


def traceback_of(
    program: Program, learner: LocalLearner, name: str, trial: Trial
) -> TracebackType | None:
    """Where the function raised or, if it returned something wrong, where it returned."""
    if trial.outcome.failure and (error := learner.errors.get(name)):
        steps = list(walk_tb(error.__traceback__))
    else:
        frames = _entered(program, learner, Call(name, trial.case.args))
        steps = [(frame, frame.f_lineno) for frame in frames]
    traceback = None
    for frame, line in reversed(steps):
        if frame.f_code.co_filename in program.listings:
            traceback = TracebackType(traceback, frame, frame.f_lasti, line)
    return traceback


def _entered(program: Program, learner: LocalLearner, call: Call) -> list[FrameType]:
    """Repeats the call and keeps its frame, which holds on to its variables after it returns."""
    frames: list[FrameType] = []
    profiler = sys.getprofile()

    def keep(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if code.co_name == call.function and code.co_filename in program.listings:
            frames.append(frame)
            sys.setprofile(None)

    if profiler is None:  # A profiler written in C could not be put back.
        sys.setprofile(keep)
        try:
            learner.run([call])
        finally:
            sys.setprofile(None)
    return frames
