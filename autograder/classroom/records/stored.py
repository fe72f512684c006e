"""A whole result as JSON, and back. Unlike a pickle, it is safe to read from a shared folder."""

import json
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, partial
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from autograder.base.results import SubmissionResult


def encode(result: SubmissionResult) -> str:
    return json.dumps(result, default=vars, separators=(",", ":"))


def decode(text: str) -> SubmissionResult:
    build = _builder(SubmissionResult)
    assert build
    result: SubmissionResult = build(json.loads(text))
    return result


@cache
def _builder(kind: Any) -> Callable[[Any], Any] | None:
    """What makes a `kind` of its JSON, or None where that is one already."""
    if get_origin(kind) is UnionType:
        inner = _builder(get_args(kind)[0])
        return inner and (lambda value: None if value is None else inner(value))
    if get_origin(kind) is tuple:
        item = _builder(get_args(kind)[0])
        return (lambda values: tuple(map(item, values))) if item else tuple
    if isinstance(kind, type) and is_dataclass(kind):
        builders = {name: _builder(hint) for name, hint in get_type_hints(kind).items()}
        return partial(_record, kind, builders)
    return None


def _record(kind: type, builders: dict[str, Any], given: dict[str, Any]) -> Any:
    """The journal may be another version's, with fields that this one lacks, or without some."""
    fields = {
        name: build(given[name]) if build else given[name]
        for name, build in builders.items()
        if name in given
    }
    return kind(**fields)
