"""Stopping code in this very process when it runs too long or takes too much memory."""

import operator
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from types import FrameType
from typing import Any

from autograder.base.calls import Limits
from autograder.running.calling.console import in_debugger
from autograder.running.calling.failures import WAITING, Stop

TICK = 0.05
_IMPORT_SECONDS = 60  # A first import of a large library is not the learner's doing.


class Watchdog:
    """While entered, runs jobs under limits. It stands down for whoever stops in a debugger.

    Only the main thread on POSIX can be woken from a sleep. Elsewhere it stops running code.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._base: FrameType | None = None
        self._verdict: Stop | None = None
        self._peak = _peak_megabytes()

    def __enter__(self) -> "Watchdog":
        by_signal = hasattr(signal, "setitimer")
        by_signal &= threading.current_thread() is threading.main_thread()
        self._exits = ExitStack()
        self._exits.callback(self._start_timer() if by_signal else self._start_thread())
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def guarded(self, job: Callable[[], Any]) -> Any:
        if self._verdict:
            self._verdict, self._peak = None, _peak_megabytes()
        self._busy = self._idle = self._importing = 0.0
        self._clocks: tuple[float, float] | None = None
        try:
            self._base = sys._getframe()
            return job()
        except Stop as stop:
            raise (self._verdict or stop).with_traceback(stop.__traceback__) from None
        finally:
            self._base = None

    def _start_timer(self) -> Callable[[], None]:
        handler = signal.signal(signal.SIGALRM, self._on_alarm)
        timer = signal.setitimer(signal.ITIMER_REAL, TICK, TICK)

        def cancel() -> None:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)

        return cancel

    def _on_alarm(self, _: int, frame: FrameType | None) -> None:
        ignored = self._verdict is not None
        if verdict := self._judge(self._frames_of_job(frame)):
            if ignored:
                verdict.insist(frame)
            raise verdict

    def _start_thread(self) -> Callable[[], None]:
        import ctypes

        done, target = threading.Event(), threading.get_ident()

        def watch() -> None:
            while not done.wait(TICK):
                if self._judge(self._frames_of_job(sys._current_frames().get(target))):
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(target), ctypes.py_object(_Interrupt))

        threading.Thread(target=watch, daemon=True).start()
        return done.set

    def _frames_of_job(self, frame: FrameType | None) -> list[FrameType]:
        frames = []
        while frame is not None and frame is not self._base:
            frames.append(frame)
            frame = frame.f_back
        return frames if frame else []

    def _judge(self, frames: list[FrameType]) -> Stop | None:
        if any(map(in_debugger, frames)):
            self._exits.close()
            return None
        if not frames:
            return None
        clocks = time.process_time(), seconds_queued(os.getpid())
        used, queued = map(operator.sub, clocks, self._clocks or clocks)
        self._clocks = clocks
        importing = any("importlib._bootstrap" in frame.f_code.co_filename for frame in frames)
        if importing and self._importing < _IMPORT_SECONDS:
            self._importing += TICK
            self._peak = _peak_megabytes()
            return None
        self._busy += used
        # Ticks that fall due while the process waits for a core arrive as one.
        self._idle += max(TICK - queued, 0) if used < TICK / 50 else 0
        if self._busy > self._limits.seconds:
            self._verdict = Stop("time-limit")
        elif self._idle > self._limits.seconds:
            self._verdict = Stop("time-limit", WAITING)
        elif _peak_megabytes() - self._peak > self._limits.megabytes:
            self._verdict = Stop("memory-limit")
        return self._verdict


class _Interrupt(Stop):
    """Another thread can only raise a class, with no arguments."""

    def __init__(self) -> None:
        super().__init__("time-limit")


def seconds_queued(pid: int) -> float:
    """How long a process has waited for a core so far. Only Linux keeps that count."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1]) / 1e9
    except OSError:
        return 0.0


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return 0.0
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
