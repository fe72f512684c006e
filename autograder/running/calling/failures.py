"""Naming what stopped a call, in words for a beginner."""

import errno
import sys
from traceback import walk_tb
from types import FrameType
from typing import Any, NoReturn

from autograder.base.calls import Failure, Limits, Place
from autograder.running.calling.plain import TooLargeError

MAX_TEXT = 600
SENTENCES = {
    "time-limit": "It did not finish within {seconds:g} s of computing. "
    "Look for a loop that never ends, or one that does far more work than it needs to.",
    "memory-limit": "It asked for more than {megabytes} MB of memory. "
    "Look for a list that grows without end, or an array far larger than the data.",
    "output-limit": "It printed or wrote far too much. Look for output in a loop that never ends.",
    "recursion": "It kept calling itself and never reached a case that returns.",
    "input": "It asked for keyboard input, and nobody types during a check. "
    "Use the function's arguments instead of input().",
    "exit": "It ended the whole program, as exit() does. Use return to leave a function.",
    "crash": "It crashed the Python interpreter, or broke its link to the grader.",
    "result-too-large": "What it returned is endless, or far larger than any right answer.",
    "process": "It tried to start another program or process, which graded code may not do.",
    "forbidden": "It tried to reach a file, a process or the network outside its own folder, "
    "which graded code may not do. Everything it needs is in its arguments.",
}
WAITING = "It sat waiting and did not finish. Look for a sleep, or a wait for something."
# After one of these, the function's other calls would only meet the same end, slowly.
LIMITS = frozenset(SENTENCES) - {"forbidden"}
_DENIED = (errno.EACCES, errno.EPERM)


class Stop(BaseException):
    """Raised inside a learner's code to end it. `except Exception` does not catch it."""

    def __init__(self, kind: str, text: str = "") -> None:
        super().__init__(text or kind)
        self.kind = kind
        self.text = text

    def insist(self, frame: FrameType | None) -> NoReturn:
        """Raises this past a bare `except:`, by raising it again on the line that catches it.

        That holds from `frame` up to the method, always called `guarded`, that runs the job.
        """

        def raise_again(_: FrameType, event: str, __: object) -> Any:
            if event == "line":
                raise self
            return raise_again

        while frame and not (_is_ours(frame) and frame.f_code.co_name == "guarded"):
            if not _is_ours(frame):
                frame.f_trace = raise_again
            frame = frame.f_back
        sys.settrace(lambda *_: None)
        raise self


class ProcessRefusedError(PermissionError):
    """An OSError, so that a library which merely probes for a program carries on without it."""


def named(kind: str, limits: Limits, place: Place | None = None, text: str = "") -> Failure:
    return Failure(kind, text or SENTENCES[kind].format(**vars(limits)), place)


def explain(error: BaseException, place: Place | None, limits: Limits, confined: bool) -> Failure:
    if isinstance(error, Stop):
        return named(error.kind, limits, place, error.text)
    if kind := _cause(error, confined):
        return named(kind, limits, place)
    return Failure("raised", describe(error), place)


def describe(error: BaseException) -> str:
    try:
        message = str(error).strip()
    except BaseException:  # Its `__str__` is the learner's code too.
        message = ""
    text = type(error).__name__ + (f": {message}" if message else "")
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 1] + "…"


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("autograder.")


def _cause(error: BaseException, confined: bool) -> str | None:
    for kind, classes in (
        ("memory-limit", MemoryError),
        ("recursion", RecursionError),
        ("exit", SystemExit),
        ("result-too-large", TooLargeError),
        ("process", ProcessRefusedError),
    ):
        if isinstance(error, classes):
            return kind
    if not isinstance(error, OSError):
        return None
    if error.errno in (errno.ENOMEM, errno.EFBIG):
        return "memory-limit" if error.errno == errno.ENOMEM else "output-limit"
    reason = getattr(error, "reason", error)  # urllib wraps what the socket raised.
    if not confined or getattr(reason, "errno", None) not in _DENIED:
        return None
    modules = (str(frame.f_globals.get("__name__")) for frame, _ in walk_tb(error.__traceback__))
    return "process" if any(name.startswith("multiprocessing") for name in modules) else "forbidden"
