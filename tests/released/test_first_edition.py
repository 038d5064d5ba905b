"""What was stored before lost games stayed lost, and before 2 ** -1 was 0.5, goes on as it was played."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from tests.released.pinned import STORED

FOLDER = STORED.with_name("6b2dfbf-first-edition")
LATER = json.loads((FOLDER / "later.json").read_text())
SETTINGS = {"rules.house": "suspension.py", "season.playoffs": "none", "detail": "seasons"}
OPTIONS = {"league": "league", "seed": 41, "seasons": 3, "settings": SETTINGS, "quiet": True}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "moved"))
    shutil.copytree(STORED / "league", "league")


def scores(run):
    return " ".join(f"{game.visitor_goals}-{game.home_goals}" for game in run.games.itertuples())


def replayed(folder, season, game):
    sheet = sim.replay(folder, season=season, game=game, trust_rules=True).to_dict()
    return f"{sheet['visitor']['goals']}-{sheet['home']['goals']}"


def test_a_run_replays_and_is_extended():
    assert replayed("run", 2, 12) == LATER["run"].split()[23]
    assert scores(sim.run(out="run", resume=True, **OPTIONS)) == LATER["run"]
    assert replayed("run", 3, 12) == LATER["run"].split()[35]


def test_a_new_run_has_other_games_and_replays_those():
    fresh = scores(sim.run(out="run", overwrite=True, **OPTIONS | {"seasons": 1})).split()
    assert fresh != LATER["run"].split()[:12] and replayed("run", 1, 12) == fresh[11]


def test_a_sweep_is_extended():
    table = sim.sweep(vary={"rules.overtime_cards": [0, 8]}, out="sweep", resume=True, **OPTIONS).table
    assert table[table.metric == "goals_per_game"]["mean"].tolist() == pytest.approx(LATER["sweep"])
    assert json.loads(Path("sweep/sweep.json").read_text())["house_edition"] == 1


def test_a_season_plays_on():
    sim.season.play("season", to_end=True, trust_rules=True)
    assert scores(sim.load("season")) == LATER["season"]
