"""Holding a context around every moment at which a learner's function runs."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any

Function = Callable[..., Any]


def within(context: Callable[[], AbstractContextManager[Any]], function: Function) -> Function:
    """The function, run inside the context. So is each turn of a generator that it returns."""

    def turns(generator: Iterator[Any]) -> Iterator[Any]:
        done = object()
        while True:
            with context():
                item = next(generator, done)
            if item is done:
                return
            yield item

    @wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        with context():
            result = function(*args, **options)
        return turns(result) if inspect.isgenerator(result) else result

    return call
