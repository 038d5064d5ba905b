import shutil

import pytest

import sim
from tests.season.leagues import write_small_league


@pytest.fixture(scope="package")
def league(tmp_path_factory):
    return write_small_league(tmp_path_factory.mktemp("league"))


@pytest.fixture(scope="package")
def halfway(league, tmp_path_factory):
    folder = tmp_path_factory.mktemp("halfway") / "season"
    sim.season.start(folder, league=league, mine=["ASH", "HIL"])
    sim.season.play(folder, games=24)
    return folder


@pytest.fixture
def season(halfway, tmp_path):
    """Games 25 to 28 are ASH at BAY, DUN and HIL, and BAY at ASH. Game 29 is BAY at DUN, and no manager's."""
    return shutil.copytree(halfway, tmp_path / "season")
