"""What release 0.1.0 stored can be moved, and then read, replayed, resumed and extended."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import sim
from sim.model import setup
from sim.model.tables import TABLES, Column, Table, table_names
from tests.places import SAMPLE
from tests.runs.runs import assert_same_tables

pytestmark = pytest.mark.usefixtures("without_pictures")

FORMAT_1 = Path(__file__).parent / "format-1"
BASE = {"seed": 5, "settings": {"season": {"keep_until": "2026-01-02", "best_of": [3], "points": {"win": 3}}}}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FORMAT_1 / "stored", tmp_path / "moved")


@pytest.fixture(scope="module")
def five_seasons(tmp_path_factory):
    return sim.compare(FORMAT_1 / "config.toml", out=tmp_path_factory.mktemp("five"), seasons=5, quiet=True)


def edit_manifest(run, change):
    manifest = json.loads((run / "run.json").read_text())
    change(manifest)
    (run / "run.json").write_text(json.dumps(manifest))


def test_every_table_and_column_of_today_can_be_asked_for():
    run = sim.load(FORMAT_1 / "stored/mine")
    for name in table_names("box"):
        columns = list(TABLES[name].names)
        assert list(run.table(name, seasons=1)) == columns == list(next(run.parts(name)))
    assert run.games.home_expected_goals.isna().all() and run.skater_seasons.expected_goals.isna().all()


def test_it_reports_and_replays(stored):
    sim.report(stored)
    sim.report(stored / "mine", season=2)
    assert (stored / "report.html").exists() and (stored / "mine/report.html").exists()
    games = pd.read_parquet(stored / "mine/games").query("season == 2")
    names = pd.read_parquet(stored / "mine/teams").set_index("team").name
    for game in games.itertuples():
        score = f"{names[game.visitor]} {game.visitor_goals} at {names[game.home]} {game.home_goals}"
        assert score in str(sim.replay(stored / "mine", 2, game.game))


@pytest.mark.parametrize("league", ["builtin", "since/deleted"])
def test_it_resumes_and_extends_with_its_own_copy_of_the_league(stored, five_seasons, league):
    """As the stored league is not today's built-in one, this is a run whose built-in league has been made anew."""
    for name in ("base", "mine"):
        edit_manifest(stored / name, lambda manifest: manifest["settings"].update(league=league))
    assert sim.run(league=league, out=stored / "base", seasons=2, resume=True, quiet=True, **BASE).complete
    assert sim.run(league=league, out=stored / "base", seasons=3, resume=True, quiet=True, **BASE).complete
    more = {"variants.third.rules.injuries": False}
    config = FORMAT_1 / "config.toml"
    longer = sim.compare(config, league=league, out=stored, seasons=5, settings=more, resume=True, quiet=True)
    for name, run in five_seasons.runs.items():
        assert_same_tables(stored / name, run.folder)
    assert longer.runs["third"].players.equals(longer.runs["base"].players)


def test_it_opens_when_there_is_a_new_column_and_a_new_table(monkeypatch):
    lines = TABLES["skater_games"]
    monkeypatch.setitem(TABLES, "skater_games", replace(lines, columns=(*lines.columns, Column("hits"))))
    monkeypatch.setitem(TABLES, "fights", Table((Column("season"), Column("game"))))
    run = sim.load(FORMAT_1 / "stored/base")
    assert run.complete and run.seasons == [1, 2]
    first = pd.read_parquet(run.folder / "skater_games").query("season == 1")
    assert run.table("skater_games", seasons=1).goals.tolist() == first.goals.tolist()
    assert run.table("skater_games", seasons=1, columns="hits").hits.isna().tolist() == [True] * len(first)
    assert list(run.fights) == ["season", "game"] and run.fights.empty


def test_extending_gives_old_seasons_the_new_columns_and_tables(stored, five_seasons):
    """The run is made to look older than it is: as if `pim`, `position` and `injuries` had come since."""
    run = stored / "base"
    for table, column in (("skater_games", "pim"), ("players", "position")):
        (file,) = (run / table).iterdir()
        pq.write_table(pq.read_table(file).drop_columns(column), file)
    shutil.rmtree(run / "injuries")
    edit_manifest(
        run, lambda manifest: manifest.update(tables=[name for name in table_names("box") if name != "injuries"])
    )
    (standings,) = (run / "standings").iterdir()
    before = standings.read_bytes()
    sim.run(league=FORMAT_1 / "league", out=run, seasons=5, resume=True, quiet=True, **BASE)
    assert_same_tables(run, five_seasons.runs["base"].folder)
    assert pd.read_parquet(run / "skater_games").pim.notna().all() and standings.read_bytes() == before


def test_old_and_new_parts_are_read_together(stored):
    run = sim.run(league=FORMAT_1 / "league", out=stored / "base", seasons=3, resume=True, quiet=True, **BASE).folder
    old = min((run / "skater_games").iterdir())
    shutil.copy(FORMAT_1 / "stored/base/skater_games" / old.name, old)
    pq.write_table(pq.read_table(old).drop_columns("pim"), old)
    lines = sim.load(run).skater_games
    assert lines.pim.isna().equals(lines.season <= 2)


@pytest.mark.parametrize("stored_by", ["0.1.0", "this release"])
def test_a_schedule_with_home_and_visitor_swapped_is_noticed(tmp_path, monkeypatch, stored_by):
    league = shutil.copytree(SAMPLE, tmp_path / "league", ignore=shutil.ignore_patterns("schedule.csv"))
    options = {"league": league, "out": tmp_path / "run", "settings": {"season.games": 14}, "quiet": True}
    run = sim.run(seasons=1, **options).folder
    if stored_by == "0.1.0":
        edit_manifest(run, lambda manifest: (manifest.pop("inputs"), manifest.update(engine="859d32cc50231c80")))
    make_schedule = setup.make_schedule

    def swapped(*arguments):
        return tuple(replace(game, home=game.visitor, visitor=game.home) for game in make_schedule(*arguments))

    monkeypatch.setattr("sim.model.setup.make_schedule", swapped)
    message = "does not come out as it is stored" if stored_by == "0.1.0" else "another schedule"
    with pytest.raises(sim.InputError, match=message):
        sim.run(seasons=2, resume=True, **options)
    with pytest.raises(sim.InputError, match=message):
        sim.replay(run, 1, 1)
    assert sim.load(run).seasons == [1]
