"""A visible key as `checks.json`: recorded numbers and texts, and no code."""

import json
import runpy
from dataclasses import asdict, fields
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from autograder.base.calls import Limits, Plain
from autograder.base.errors import KitError
from autograder.base.results import Finding
from autograder.judging.contract import Exercise, Output, Rule, Values
from autograder.judging.key import ExerciseKey, Expectation, Key, RecordedCase, Rival, quantities

FORMAT = 1
KEY_FILE = "checks.json"
RULES_FILE = "rules.py"  # Beside the key, where an assignment has rules of its own.
# Altered inputs are many, and this many cases are enough to tell them apart.
CASES_ALTERED = 5


def dump_key(key: Key) -> str:
    head = {"format": FORMAT, "name": key.name, "title": key.title}
    head |= {"limits": asdict(key.limits), "fingerprint": key.fingerprint}
    exercises = [_dump_exercise(entry) for entry in key.exercises.values()]
    text = json.dumps(head | {"exercises": exercises}, separators=(",", ":"))
    # One record a line keeps diffs readable.
    for start in ('{"exercise":', '{"title":', '{"finding":'):
        text = text.replace(start, "\n" + start)
    return text + "\n"


def load_key(path: Path) -> Key:
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT:
            raise KitError(f"{path} comes from a newer kit. Upgrade linreg-autograder.")
        entries = [_load_exercise(entry, path.parent) for entry in saved["exercises"]]
        by_name = {entry.exercise.name: entry for entry in entries}
        limits = Limits(**saved["limits"])
        return Key(saved["name"], saved["title"], by_name, limits, saved["fingerprint"])
    except (ValueError, KeyError, TypeError) as error:
        raise KitError(f"{path} is damaged. Replace it with a fresh copy.") from error


def _dump_exercise(entry: ExerciseKey) -> dict[str, Any]:
    exercise = entry.exercise
    contract = {field.name: getattr(exercise, field.name) for field in fields(exercise)}
    contract["returns"] = [asdict(output) for output in exercise.returns]
    if rule := exercise.rule:
        home = rule.__module__ if rule.__module__.startswith("autograder.") else ""
        contract["rule"] = [home, rule.__name__]
    return {
        "exercise": contract,
        "cases": [
            {
                "title": case.title,
                "edge": case.edge,
                "args": _dump_plain(case.args),
                "conventions": [
                    [_dump_values(right.values, 12), _dump_values(right.allowed, 4)]
                    for right in case.conventions
                ],
            }
            for case in entry.cases
        ],
        "mistakes": [_dump_rival(rival, len(entry.cases)) for rival in entry.mistakes],
        "alterations": [
            _dump_rival(rival, min(CASES_ALTERED, len(entry.cases))) for rival in entry.alterations
        ],
    }


def _load_exercise(saved: dict[str, Any], folder: Path) -> ExerciseKey:
    contract = saved["exercise"]
    contract["returns"] = [Output(**output) for output in contract["returns"]]
    if contract["rule"]:
        home, name = contract["rule"]
        rules = vars(import_module(home)) if home else runpy.run_path(str(folder / RULES_FILE))
        rule: Rule = rules[name]
        contract["rule"] = rule
    exercise = Exercise(**contract)
    cases = [
        RecordedCase(
            case["title"],
            args := _load_plain(case["args"]),
            quantities(exercise, args),
            [Expectation(*map(_load_values, right)) for right in case["conventions"]],
            case["edge"],
        )
        for case in saved["cases"]
    ]
    mistakes, alterations = (
        [_load_rival(rival) for rival in saved[kind]] for kind in ("mistakes", "alterations")
    )
    return ExerciseKey(exercise, cases, mistakes, alterations)


def _dump_rival(rival: Rival, cases: int) -> dict[str, Any]:
    return {
        "finding": [rival.finding.id, rival.finding.text, rival.finding.hint],
        "results": [_dump_values(rival.results(index), 7) for index in range(cases)],
    }


def _load_rival(saved: dict[str, Any]) -> Rival:
    return Rival(Finding(*saved["finding"]), cache(partial(_results_at, saved["results"])))


def _results_at(results: list[dict[str, Any]], index: int) -> Values:
    return _load_values(results[index]) if index < len(results) else {}


def _dump_values(values: Values, digits: int) -> dict[str, Any]:
    shorten = np.vectorize(lambda entry: float(f"{entry:.{digits}g}"), otypes=[float])
    return {label: shorten(array).tolist() for label, array in values.items()}


def _load_values(saved: dict[str, Any]) -> Values:
    return {label: np.array(entries, dtype=float) for label, entries in saved.items()}


def _dump_plain(value: Plain) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": [value.ravel().tolist(), value.shape, value.dtype.name]}
    if isinstance(value, dict):
        return {"dict": {name: _dump_plain(item) for name, item in value.items()}}
    if isinstance(value, tuple | list):
        return {type(value).__name__: [_dump_plain(item) for item in value]}
    return value


def _load_plain(saved: Any) -> Plain:
    match saved:
        case {"array": [entries, shape, dtype]}:
            return np.array(entries, dtype=dtype).reshape(shape)
        case {"dict": items}:
            return {name: _load_plain(item) for name, item in items.items()}
        case {"tuple": items}:
            return tuple(map(_load_plain, items))
        case {"list": items}:
            return list(map(_load_plain, items))
    return saved
