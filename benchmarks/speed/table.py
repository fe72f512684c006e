"""The benchmark's output, which is a Markdown table."""

from benchmarks.speed.measuring import Cost


def heading() -> None:
    print("| What | Seconds | CPU | Peak MB | Result | Target |\n|---|---|---|---|---|---|")


def row(what: str, cost: Cost, result: str = "", target: str = "") -> None:
    numbers = [_short(cost.seconds), _short(cost.cpu), _short(cost.megabytes)]
    print(f"| {' | '.join([what, *numbers, result, target])} |", flush=True)


def ratio(first: Cost, second: Cost) -> str:
    return f"{_short(first.seconds / second.seconds)}x"


def _short(number: float) -> str:
    return "" if not number else f"{number:.0f}" if number >= 100 else f"{number:.3g}"
