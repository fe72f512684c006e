"""Progress bars and notebook displays, which a right answer may use and a grader may lack."""

from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, Self

LIBRARIES = ("tqdm", "IPython")


class _Ignored:
    """Takes any call, and has any attribute."""

    __all__ = ("display", "clear_output", "Markdown", "HTML", "Math", "Latex")

    def __call__(self, *_: object, **__: object) -> Self:
        return self

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self


IGNORED = _Ignored()


class _Bar(_Ignored):
    write = IGNORED

    def __init__(self, iterable: Iterable[Any] = (), *_: object, **__: object) -> None:
        self._iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def _bar_over_range(*bounds: int, **_: object) -> _Bar:
    return _Bar(range(*bounds))


def silent_module(name: str, fromlist: Sequence[str]) -> Any:
    """What an import of one of those gives, or None for any other import."""
    if name.partition(".")[0] == "tqdm":
        bars = SimpleNamespace(tqdm=_Bar, tqdm_notebook=_Bar)
        bars.trange = bars.tnrange = _bar_over_range
        bars.auto = bars.autonotebook = bars.notebook = bars
        return bars
    shows = name in ("IPython.display", "IPython.core.display")
    return IGNORED if shows or (name == "IPython" and {*fromlist} <= {"display"}) else None
