"""A learner's code, cut down to what the exercise functions need and ready to load."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from autograder.base.calls import Accident, Definition, Place, StandIns
from autograder.running.loading import Image, Loader
from autograder.running.places import innermost


class Code(Protocol):
    """One learner's functions, from a file or from a live session."""

    @property
    def definitions(self) -> Mapping[str, Definition]:
        """An entry for every exercise function."""

    def load(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None = None
    ) -> Callable[..., Any]:
        """The function, with `stand_ins` in place of the learner's functions of those names.

        Given a list, the code is traced, and its calls append their accidents to that list.
        """

    def locate(self, error: BaseException) -> Place | None:
        """The innermost line of the learner's own that the error passed through."""


@dataclass(frozen=True)
class Program:
    """The `Code` of one script or notebook. It holds nothing but that learner's work."""

    file: str
    definitions: Mapping[str, Definition]
    image: Image
    notes: tuple[str, ...] = ()  # Every repair and every ambiguous choice.
    written: str = ""  # The answer to the written question.

    def load(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None = None
    ) -> Callable[..., Any]:
        loader = Loader(self.image, name, stand_ins, accidents)
        return loader.function(self.file, bool(self.definitions[name].unused))

    def locate(self, error: BaseException) -> Place | None:
        return innermost(error, self.image.place)
