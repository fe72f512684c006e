"""A step of `nbgrader generate_feedback`."""

from typing import Any

from nbgrader.preprocessors import GetGrades
from traitlets import Set, Unicode

from autograder.classroom.course.configuration import Configuration
from autograder.classroom.course.gradebook import open_book


class GetCurrentGrades(GetGrades):  # type: ignore[misc]
    """nbgrader fixes a late penalty when it grades, but marks and extensions come later."""

    _refreshed = Set(Unicode())

    def preprocess(self, nb: Any, resources: Any) -> Any:
        name = resources["nbgrader"]["assignment"]
        if name not in (*self._refreshed, *self.config.Judge.get("ordinary_assignments", ())):
            with open_book(Configuration.of(self.parent.parent), name) as book:
                book.apply_late_penalties()
            self._refreshed.add(name)
        return super().preprocess(nb, resources)
