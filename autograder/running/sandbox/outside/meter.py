"""Watching a child from outside. A call that ends within a tick is never looked at."""

import operator
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from autograder.base.calls import Limits
from autograder.running.calling.failures import WAITING, Stop
from autograder.running.calling.watchdog import TICK, seconds_queued
from autograder.running.sandbox import scratch

MAX_THREADS = 64
# The last resort, for a child that neither computes nor sleeps: this many times the limit.
_CLOCK_FACTOR = 100


class Meter:
    def __init__(self, pid: int, folder: Path, limits: Limits, has_spoken: Callable[[], bool]):
        self._pid = pid
        self._folder = folder
        self._limits = limits
        self._has_spoken = has_spoken
        self._looked = time.monotonic()
        self._first_memory: int | None = None
        self.start_call()

    def start_call(self) -> None:
        self._busy = self._idle = self._elapsed = 0.0
        self._clocks: tuple[float, float, float] | None = None

    def until_tick(self) -> float:
        return max(self._looked + TICK - time.monotonic(), 0.001)

    def check(self, waiting: bool = False) -> None:
        """Raises Stop once the call is past a limit. `waiting` says that it is the child's turn."""
        now = time.monotonic()
        if not waiting and now - self._looked < 2 * TICK:
            return
        # A long gap means that the grader itself was held up, or suspended.
        step, self._looked = min(now - self._looked, 2 * TICK), now
        self._elapsed += step
        self._look(step if waiting else 0)
        if self._busy > self._limits.seconds:
            raise Stop("time-limit")
        if self._idle > self._limits.seconds:
            raise Stop("time-limit", WAITING)
        if self._elapsed > _CLOCK_FACTOR * self._limits.seconds:
            raise Stop("time-limit")
        if scratch.overfull(self._folder):
            raise Stop("output-limit")

    def _look(self, waited: float) -> None:
        import psutil

        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                cpu, state = sum(process.cpu_times()[:2]), process.status()
                threads, memory = process.num_threads(), process.memory_info().rss
        except psutil.NoSuchProcess:
            return
        clocks = cpu, time.thread_time(), seconds_queued(self._pid) + seconds_queued(os.getpid())
        used, ours, queued = map(operator.sub, clocks, self._clocks or clocks)
        # What the grader computes for the child, through stand-ins, counts as the child's own.
        self._busy += used + ours
        # On Linux a process that only waits for a core is still "running".
        asleep = state not in ("running", "disk-sleep") or sys.platform != "linux"
        sure = threads == 1 and sys.platform == "linux"
        if self._clocks and asleep and (sure or not used) and not self._has_spoken():
            # On a busy machine we get a core just as the child naps, so seeing it asleep now
            # does not show that it slept through the tick.
            self._idle += max(waited - used - ours - queued, 0)
        self._clocks = clocks
        self._first_memory = self._first_memory or memory
        if memory - self._first_memory > self._limits.megabytes << 20:
            raise Stop("memory-limit")
        if threads > MAX_THREADS:
            raise Stop("process")
