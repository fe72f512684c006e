import pytest

from autograder.authoring.project import Project


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("project")).source("01_diabetes")


@pytest.fixture(scope="session")
def solved(source):
    return source.solved_script()


@pytest.fixture(scope="session")
def wrong(solved):
    """Right but for `predict`."""
    return solved + "\n\ndef predict(X, params):\n    return X @ params['w']\n"


@pytest.fixture(scope="session")
def telltale(solved):
    """Says SAW on the larger inputs that only hidden checks have."""
    return solved + (
        "\n\ndef predict(X, params):\n"
        "    if len(X) > 20:\n"
        "        raise ValueError('saw '.upper() + str(X[0]))\n"
        "    return X @ params['w'] + params['b']\n"
    )


@pytest.fixture
def write(tmp_path):
    """Writes {relative name: text} into a folder, and gives the folder."""

    def write(folder, files):
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return tmp_path / folder

    return write
