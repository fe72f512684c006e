"""Where the kit's assignments, solutions and data are."""

from pathlib import Path

from autograder.base.errors import KitError

ENGINE = Path(__file__).resolve().parent.parent
_INSTALLED = ENGINE.with_name("autograder_content")
ROOT = _INSTALLED if _INSTALLED.is_dir() else ENGINE.parent
ASSIGNMENTS = ROOT / "assignments"
SOLUTIONS = ROOT / "solutions"  # Absent from a student's installation.
DATA = ROOT / "data"


def data_path(name: str) -> Path:
    """The path of one of the kit's data sets, such as "diabetes.csv"."""
    if not (DATA / name).is_file():
        known = ", ".join(sorted(path.name for path in DATA.glob("*.csv")))
        raise KitError(f"There is no data set called {name!r}. The kit has: {known}.")
    return DATA / name
