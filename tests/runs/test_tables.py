"""What a run writes."""

import json
import os
from dataclasses import replace

import pandas as pd
import pytest

import sim
from sim.files.config import read_setup
from sim.files.league import read_league, write_league
from sim.model.tables import TABLES, table_names
from sim.runs.jobs import FEWEST_TO_FOLLOW, Part, missing_parts
from tests.places import SAMPLE
from tests.runs.runs import assert_same_tables, parts_in

BOX = {"skater_games", "goalie_games", "goals", "penalties", "injuries"}
PLAYS = {"shots", "shifts"}


def run(out, **options):
    return sim.run(**{"league": SAMPLE, "seasons": 120, "out": out, "quiet": True} | options)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("whole"), workers=2)


def test_one_worker_and_two_give_identical_tables(whole, tmp_path):
    assert parts_in(whole.folder) > 2
    assert_same_tables(run(tmp_path, workers=1).folder, whole.folder)


def test_a_shorter_run_is_the_start_of_a_longer_one(whole, tmp_path):
    short = run(tmp_path, seasons=60)
    for name in table_names("box"):
        assert short.table(name).equals(whole.table(name, seasons=range(1, 61))), name


def test_seeds_and_seasons_have_dice_of_their_own(whole, tmp_path):
    other = run(tmp_path, seasons=2, seed=2)
    shots = [tuple(r.table("games", seasons=season).home_shots[:50]) for r in (whole, other) for season in (1, 2)]
    assert len(set(shots)) == 4


def test_plain_pandas_reads_every_table_with_counts_that_cannot_wrap(whole):
    for name in table_names("box"):
        table, frame = TABLES[name], pd.read_parquet(whole.folder / name)
        assert list(frame) == [column.name for column in table.columns]
        assert frame.season.is_monotonic_increasing
        assert all(frame[c.name].dtype == "int32" for c in table.columns if c.kind == "count" and not c.nullable)
    assert list(pd.read_parquet(whole.folder / "players")) == ["player_id", "person", "name", "team", "position"]


def test_run_json_has_every_setting(whole):
    manifest = json.loads((whole.folder / "run.json").read_text())
    assert (manifest["format"], manifest["complete"]) == (1, True)
    assert manifest["settings"]["rules"]["overtime_cards"] == 8
    assert manifest["settings"]["season"]["games"] == 84


def test_detail_seasons_leaves_out_the_box_scores_and_changes_nothing_else(whole, tmp_path):
    light = run(tmp_path, settings={"detail": "seasons"})
    assert {name for name in TABLES if not (tmp_path / name).exists()} == BOX | PLAYS
    for name in set(TABLES) - BOX - PLAYS:
        assert light.table(name).equals(whole.table(name)), name
    with pytest.raises(sim.InputError, match="detail"):
        light.table("goals")


def test_detail_plays_adds_two_tables_changes_nothing_else_and_resumes(whole, tmp_path):
    run(tmp_path, seasons=2, settings={"detail": "plays"})
    plays = run(tmp_path, seasons=3, settings={"detail": "plays"}, resume=True)
    for name in set(TABLES) - PLAYS:
        assert plays.table(name).equals(whole.table(name, seasons=[1, 2, 3])), name
    games = plays.games.set_index(["season", "game"])
    odds = plays.shots.groupby(["season", "game"]).odds.sum()
    assert odds.tolist() == pytest.approx((games.home_expected_goals + games.visitor_expected_goals).tolist(), abs=1e-9)
    assert plays.shifts.groupby(["season", "game"]).ngroups == len(games) > (games.playoff_round == 0).sum()
    assert not any((whole.folder / name).exists() for name in PLAYS)
    with pytest.raises(sim.InputError, match='detail = "box"; play it again with detail = "plays"'):
        whole.table("shots")


def test_kept_games_have_their_scores_dates_and_nulls(tmp_path):
    league = read_league(SAMPLE)
    played = replace(
        league.schedule[0], date=pd.Timestamp("1969-12-31").date(), visitor_goals=3, home_goals=2, ending="SO"
    )
    write_league(replace(league, schedule=(played, *league.schedule[1:])), tmp_path / "league")
    results = run(tmp_path / "run", league=tmp_path / "league", seasons=2, settings={"season.keep_results": True})
    kept, others = (results.games[test] for test in (results.games.game == 1, results.games.game > 1))
    assert kept[["visitor_goals", "home_goals", "ending"]].to_numpy().tolist() == [[3, 2, "SO"]] * 2
    assert (kept.date == "1969-12-31").all()
    assert kept.home_shots.isna().all() and others.home_shots.notna().all() and others.date.isna().all()
    assert kept.home_expected_goals.isna().all() and others.home_expected_goals.notna().all()
    assert 1 not in set(results.skater_games.game)
    assert (results.standings.games == 84).all()


def test_missing_parts_fill_the_gaps_and_no_more(monkeypatch):
    monkeypatch.setattr("sim.runs.jobs.seasons_a_part", lambda setup: 4)
    gaps = missing_parts(read_setup(None, {"league": SAMPLE, "seasons": 20}), [Part(9, 12), Part(1, 2)])
    assert list(gaps) == [(3, 6), (7, 8), (13, 16), (17, 20)]


@pytest.mark.parametrize(("detail", "largest"), [("plays", 1), ("box", 5), ("seasons", 20)])
def test_a_long_run_begins_with_larger_parts_and_ends_with_small_ones(monkeypatch, detail, largest):
    monkeypatch.setattr("sim.runs.jobs.seasons_a_part", lambda setup: 4)
    setup = read_setup(None, {"league": SAMPLE, "seasons": 1001, "detail": detail})
    parts = list(missing_parts(setup, [Part(501, 510)]))
    assert [season for part in parts for season in part.seasons] == [*range(1, 501), *range(511, 1002)]
    assert len(parts[0].seasons) == max(len(part.seasons) for part in parts) == largest
    assert all(len(part.seasons) <= 4 for part in parts[-FEWEST_TO_FOLLOW:])


@pytest.mark.skipif(not hasattr(os, "posix_fadvise"), reason="this system cannot be told")
def test_only_the_largest_tables_of_late_seasons_leave_the_systems_cache(tmp_path, monkeypatch):
    dropped = []
    monkeypatch.setattr("sim.runs.jobs.seasons_a_part", lambda setup: 50)
    monkeypatch.setattr(os, "posix_fadvise", lambda handle, *_: dropped.append(os.fstat(handle).st_ino))
    run(tmp_path)
    late = [tmp_path / table / Part(101, 120).file_name for table in ("skater_games", "goals", "penalties")]
    assert sorted(dropped) == sorted(file.stat().st_ino for file in late)
