"""Time and memory of a command and everything that it starts."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float = 0
    megabytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        peak = max(self.megabytes, other.megabytes)
        return Cost(self.seconds + other.seconds, self.cpu + other.cpu, peak)

    def extended(self, start_up: "Cost", factor: float) -> "Cost":
        """The cost of `factor` times as much work, with the start-up paid once."""
        seconds = start_up.seconds + factor * (self.seconds - start_up.seconds)
        return Cost(seconds, start_up.cpu + factor * (self.cpu - start_up.cpu), self.megabytes)


def measure(*commands: list[object], cwd: Path, succeeds: bool = True, every: float = 1) -> Cost:
    """Runs the commands at the same time. CPU time is the whole machine's, so keep it idle.

    Memory is sampled `every` so many seconds.
    """
    with tempfile.TemporaryFile() as log:
        start, busy = time.perf_counter(), _busy()
        running = [
            psutil.Popen(
                [str(BIN / str(program)), *map(str, arguments)], cwd=cwd, stdout=log, stderr=log
            )
            for program, *arguments in commands
        ]
        peak, sampled = 0, start
        while any(process.poll() is None for process in running):
            time.sleep(0.002 if time.perf_counter() - start < 2 else 0.05)
            if time.perf_counter() - sampled > every:
                peak, sampled = max(peak, sum(map(_memory, running))), time.perf_counter()
        cost = Cost(time.perf_counter() - start, _busy() - busy, peak / 1e6)
        if any(process.returncode not in ((0,) if succeeds else (0, 1)) for process in running):
            log.seek(0)
            raise subprocess.SubprocessError(f"{commands}:\n{log.read().decode()[-3000:]}")
    return cost


def typical(command: list[object], cwd: Path, rounds: int) -> Cost:
    """The median run of a short command, which may report wrong work."""
    cost = median([measure(command, cwd=cwd, succeeds=False) for _ in range(rounds)])
    # Sampling often would slow a timed run, so memory gets a run of its own.
    return replace(cost, megabytes=measure(command, cwd=cwd, succeeds=False, every=0).megabytes)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def _busy() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.system)


def _memory(root: psutil.Process) -> int:
    """Pages that forks share are counted once, where the platform can tell."""
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total
