import pytest

from tests.season.leagues import write_small_league


@pytest.fixture(scope="package")
def league(tmp_path_factory):
    return write_small_league(tmp_path_factory.mktemp("league"))
