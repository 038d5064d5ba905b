"""`hockeysim replay`, on run folders."""

import json
import shutil
from dataclasses import replace

import pytest

import sim
from sim.files.league import read_league, write_league
from sim.replays.game import replay_game
from sim.replays.scoresheet import scoresheet
from tests.places import SAMPLE, hockeysim

NAME = "[bold]<script>$x$"


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """The sample, with markup for names, and a score for its first game."""
    league, folder = read_league(SAMPLE), tmp_path_factory.mktemp("league")
    skaters = tuple(replace(card, name=f"{NAME} {card.name}") for card in league.skaters)
    kept = replace(league.schedule[0], visitor_goals=9, home_goals=8, ending="OT")
    write_league(replace(league, skaters=skaters, schedule=(kept, *league.schedule[1:])), folder)
    return folder


@pytest.fixture(scope="module")
def run(league, tmp_path_factory):
    settings = {"season.keep_results": True, "rules.shootout": "chart"}
    return sim.run(league=league, seasons=2, out=tmp_path_factory.mktemp("run"), settings=settings, quiet=True)


@pytest.fixture
def copy(run, tmp_path):
    return shutil.copytree(run.folder, tmp_path / "copy")


def first_game(run, query):
    return int(run.games.query(f"season == 2 and game > 1 and {query}").game.iloc[0])


@pytest.mark.parametrize("query", ["ending == 'SO'", "ending == 'OT'", "playoff_round == 2", "game == 336"])
def test_the_scoresheet_is_the_stored_game(run, query):
    game = first_game(run, query)
    sheet = scoresheet(replay_game(run, 2, game))
    for table in ("goals", "penalties", "injuries", "attempts", "skater_games", "goalie_games"):
        stored = run.table(table, seasons=2).query(f"game == {game}").drop(columns=["season", "game"])
        rows = stored.astype(object).where(stored.notna(), None).to_dict("records")
        assert [{column: row[column] for column in stored} for row in sheet[table]] == rows
    assert [goal["scorer"] for goal in sheet["goals"]] == [run.players.name[g["scorer_id"]] for g in sheet["goals"]]


def test_a_run_without_box_scores_has_the_same_scoresheet(run, league, tmp_path):
    settings = {"season.keep_results": True, "rules.shootout": "chart", "detail": "seasons"}
    small = sim.run(league=league, seasons=2, out=tmp_path, settings=settings, quiet=True)
    assert scoresheet(replay_game(small, 2, 200)) == scoresheet(replay_game(run, 2, 200))


def test_the_command_prints_every_part_and_names_stay_text(run):
    game = first_game(run, "ending == 'SO' and home_goals > 1")
    done = hockeysim("replay", run.folder, "--season", 2, "--game", game, "--rolls")
    assert done.returncode == 0
    for part in ("in a shootout", "Line 1", "Card 30", "Net approach", "By period", "Scoring", "Penalties", "TOI"):
        assert part in done.stdout
    transcript, sheet = done.stdout.split("By period")
    assert NAME in transcript
    assert sheet.count(NAME) > 32  # every dressed skater, and the scorers


def test_json(run):
    sheet = json.loads(hockeysim("replay", run.folder, "--season", 1, "--game", 2, "--json", "--rolls").stdout)
    stored = run.games.iloc[1]
    assert (sheet["home"]["goals"], sheet["visitor"]["goals"]) == (stored.home_goals, stored.visitor_goals)
    assert sheet["rolls"][0]["kind"] == "heading"


def test_from_python_it_shows_in_a_notebook_and_gives_tables(run):
    sheet = sim.replay(run.folder, 2, 200, rolls=True)
    stored = run.goals.query("season == 2 and game == 200")
    assert list(sheet.table("goals").scorer_id) == list(stored.scorer_id)
    assert sheet.table("rolls").kind[0] == "heading"
    html = sheet._repr_html_()
    assert "<script>" not in html and html.count("&lt;script&gt;") > 32
    with pytest.raises(sim.InputError, match="game = '3' is not a whole number"):
        sim.replay(run, 1, "3")


def test_a_kept_game_has_its_score_and_no_more(run):
    printed = str(sim.replay(run, 1, 1))
    assert "Hillcrest Hawks 9 at Ashford Anvils 8, in overtime" in printed
    assert "was kept from the schedule" in printed


@pytest.mark.parametrize(
    ("season", "game", "message"),
    [(3, 1, "no season 3"), (0, 1, "no season 0"), (1, 0, "games are 1 to 336"), (1, 10**30, "playoffs are 337 to")],
)
def test_numbers_out_of_range(run, season, game, message):
    with pytest.raises(sim.InputError, match=message):
        replay_game(run, season, game)


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(manifest | changes))


def test_another_engine_is_said_instead(copy):
    edit_manifest(copy, engine="0123456789abcdef")
    done = hockeysim("replay", copy, "--season", 1, "--game", 2)
    assert (done.returncode, done.stdout) == (2, "")
    assert "another engine (0123456789abcdef" in done.stderr


def test_a_game_that_comes_out_differently_is_refused(run, copy):
    edit_manifest(copy, settings=run.settings | {"seed": 2})
    with pytest.raises(sim.InputError, match="played with other settings"):
        replay_game(sim.load(copy), 1, 2)
    edit_manifest(copy, inputs={})  # release 0.1.0 kept none
    with pytest.raises(sim.InputError, match="does not come out as it is stored"):
        replay_game(sim.load(copy), 1, 2)


def test_a_partial_run_replays_the_seasons_that_it_has(run, copy):
    edit_manifest(copy, complete=False, settings=run.settings | {"seasons": 50})
    with pytest.warns(UserWarning, match="partial"):
        partial = sim.load(copy)
    assert replay_game(partial, 2, 5).rows == replay_game(run, 2, 5).rows
    with pytest.raises(sim.InputError, match="no season 3"):
        replay_game(partial, 3, 5)
