"""A learner's code, cut down to what the exercise functions need and ready to load."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Protocol

from autograder.base.calls import Accident, Definition, Place, StandIns
from autograder.running.loading import Image, Loader
from autograder.running.places import Listing, innermost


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
    version: str = ""  # Where one file can be read in several ways, which this is: "as run".
    # For a function that is answered only in another file, that file's program.
    borrowed: Mapping[str, "Program"] = field(default_factory=dict)

    @property
    def listings(self) -> dict[str, Listing]:
        programs = (*self.borrowed.values(), self)
        return {name: lines for each in programs for name, lines in each.image.listings.items()}

    def load(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None = None
    ) -> Callable[..., Any]:
        owner = self.borrowed.get(name, self)
        elsewhere = {
            helper: self._loaded_on_use(helper, stand_ins, accidents)
            for helper in self.definitions
            if self.borrowed.get(helper, self) is not owner and not owner.attempts(helper)
        }
        loader = Loader(owner.image, name, elsewhere | dict(stand_ins), accidents)
        return loader.function(owner.file, bool(self.definitions[name].unused))

    def attempts(self, name: str) -> bool:
        """Whether this very file holds an answer, right or wrong."""
        return name not in self.borrowed and self.definitions[name].state in ("written", "broken")

    def locate(self, error: BaseException) -> Place | None:
        return innermost(error, self._place)

    def _place(self, filename: str, line: int) -> Place | None:
        listing = self.listings.get(filename)
        return listing.place(line) if listing else None

    def _loaded_on_use(
        self, name: str, stand_ins: StandIns, accidents: list[Accident] | None
    ) -> Callable[..., Any]:
        load = cache(lambda: self.load(name, stand_ins, accidents))
        return lambda *args, **keywords: load()(*args, **keywords)
