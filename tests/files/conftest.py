import pytest

from sim.files.league import write_league
from tests.files.leagues import small_league


@pytest.fixture
def folder(tmp_path):
    """The folder of `small_league()`."""
    write_league(small_league(), tmp_path / "league")
    return tmp_path / "league"


@pytest.fixture
def write(tmp_path):
    """Writes a text file under tmp_path, and gives its path."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write_file
