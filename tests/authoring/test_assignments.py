"""The kit's own assignments."""

from pathlib import Path

import nbformat
import pytest

from autograder.authoring.project import Project
from autograder.authoring.verify import verify
from autograder.base.errors import KitError
from autograder.frontends.cli import cli

PROJECT = Project(Path(__file__).parents[2])


@pytest.mark.parametrize("name", PROJECT.names())
def test_the_assignment_is_proved_with_room_to_spare(name):
    proof = verify(PROJECT, name, seeds=[0])
    assert proof.problems == []
    assert proof.worst_right[0] < 0.1
    assert proof.nearest_wrong[0] > 10


@pytest.mark.parametrize("name", PROJECT.names())
def test_the_handout_is_a_valid_notebook_with_the_six_stubs(name):
    (path,) = PROJECT.handout(name).glob("*.ipynb")
    notebook = nbformat.read(path, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    six = ["linear_loss", "initialize_params", "train", "standardize", "k_fold", "predict"]
    wanted = {
        "written",
        "derivation",
        *(f"{kind}-{f}" for kind in ("answer", "check") for f in six),
    }
    assert wanted <= {cell.id for cell in notebook.cells}
    assert PROJECT.visible_key(name).max_score == 100


@pytest.mark.parametrize("name", PROJECT.names())
def test_an_untouched_lesson_does_not_pass_as_a_derivation(name):
    (path,) = PROJECT.handout(name).glob("*.ipynb")
    with pytest.raises(KitError, match="nothing of yours"):
        cli.main(["derive", str(path)], standalone_mode=False)
