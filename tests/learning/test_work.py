"""Which neighbours count as part of a file that is checked by name."""

from autograder.learning.work import find_work


def test_a_neighbour_is_taken_when_it_is_imported_and_not_when_prose_names_it(tmp_path):
    for name in ("scratch.py", "old/mine.py", "tools/maths.py", "extra.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("TWO = 2\n")
    script = tmp_path / "mine.py"
    script.write_text(
        "# Regression from scratch\n# Copied from old notes\n"
        "from tools.maths import TWO\nimport math, extra\n"
    )
    (work,) = find_work(script, "01_diabetes")
    assert set(work.files()) == {"mine.py", "tools/maths.py", "extra.py"}
