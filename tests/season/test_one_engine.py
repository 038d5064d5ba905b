"""Rule 17.1: however a season is cut into steps, it is the season that `run` plays."""

import shutil

import numpy as np
import pandas as pd
import pytest

import sim
from sim.files.config import read_setup
from sim.kernel.ongoing import Ongoing
from sim.kernel.simulator import Simulator
from sim.model.codes import NO_ODDS
from sim.model.tables import table_names
from sim.replays.game import next_replay
from sim.replays.scoresheet import scoresheet
from sim.season.entry import read_scoresheet
from sim.season.forms import read_form
from sim.season.lineups import upcoming
from tests.places import PROJECT

RULES = PROJECT / "configs/rules"
OPTIONAL_RULES = {f"rules.{name}": True for name in ("shift_chart", "two_units", "rest_goalies", "long_absences")}
TIRING = {"rules.fatigue_period_goals": 2, "rules.fatigue_game_goals": 3, "rules.hot_max_goals": 2}
CASES = {
    "as written": (None, {}),
    "modern": (PROJECT / "configs/modern.toml", {"seed": 5, "rules.shootout": "chart", **OPTIONAL_RULES}),
    "house rules": (
        None,
        {"house.grudge_odds": 20, "rules.house": [str(RULES / name) for name in ("fights.py", "winning-streak.py")]},
    ),
    "tired goalies and ties": (None, TIRING | {"rules.shootout": "none", "rules.goalie_usage": False}),
}


def is_expected(column):
    return "expected_goals" in column


def assert_same_tables(folder, run, by_hand=()):
    """But that a game by hand has no expected goals, and nor has the season of anyone who played in it."""
    season = sim.load(folder)
    lines, regular = pd.concat([run.skater_games, run.goalie_games]), run.games.query("playoff_round == 0").game
    played = lines.player_id[lines.game.isin(by_hand) & lines.game.isin(regular)]
    for name in ("teams", "players", *table_names("box")):
        expected = run.table(name)
        if name == "games":
            expected["by_hand"] = expected.game.isin(by_hand)
        for column in filter(is_expected, expected):
            unknown = expected.game.isin(by_hand) if "game" in expected else expected.player_id.isin(played)
            expected[column] = expected[column].mask(unknown)
        pd.testing.assert_frame_equal(season.table(name), expected, obj=name)


def test_17_1_any_steps_with_some_games_entered_give_the_runs_tables(league, tmp_path):
    run, folder = sim.run(league=league, seasons=1, seed=3, out=tmp_path / "run", quiet=True), tmp_path / "season"
    sim.season.start(folder, league=league, seed=3, mine="hil")
    assert sim.season.play(folder).next_game["game"] == 3
    sim.season.enter(folder, sim.replay(run, 1, 3).to_dict())
    assert list(sim.season.play(folder, until="2030-10-05").games.game) == list(range(4, 11))
    assert sim.season.play(folder, games=39).next_game["game"] == 50
    sim.season.enter(folder, sim.replay(run, 1, 50).to_dict())
    assert sim.season.play(folder, to_end=True).next_game is None
    assert_same_tables(folder, run, by_hand=(3, 50))
    assert sim.replay(folder, 1, 51, rolls=True).to_dict() == sim.replay(run, 1, 51, rolls=True).to_dict()
    assert sim.replay(folder, 1, 3).table("goals").equals(sim.replay(run, 1, 3).table("goals"))


@pytest.mark.parametrize("case", CASES)
def test_every_game_may_be_entered_from_its_replay(league, case, monkeypatch):
    """The kernel works out fatigue, hot streaks, shutouts and winning goals afresh from each scoresheet."""
    config, settings = CASES[case]
    last = 16 if case == "house rules" else 1000
    if case == "house rules":
        monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")  # which takes less time than compiling a fourth kernel
    setup = read_setup(config, settings | {"league": league})
    by_dice, by_hand = Simulator(setup).stop_after(last), Ongoing(setup)
    by_hand.watches_compiled = True  # it watches hundreds of games
    while not by_hand.finished and len(by_hand.games) < last:
        meeting = by_hand.to_play()[0]._replace(game=len(by_hand.games) + 1)
        with by_hand.before(meeting):
            told = scoresheet(next_replay(by_hand, meeting))
        sheet, guesses = read_scoresheet(read_form(told), upcoming(by_hand, meeting))
        assert not guesses
        by_hand.count(by_hand.by_hand(meeting, sheet))
    entered, played = by_hand.tables(), by_dice.play(1, 1)
    played["games"]["by_hand"] = True
    for name, rows in played.items():
        for column in filter(is_expected, rows.dtype.names):
            rows[column] = np.where(rows["games"] > 0, NO_ODDS, 0) if "games" in rows.dtype.names else NO_ODDS
        assert entered[name].tolist() == rows.tolist(), name
    assert played["goalie_games"]["fatigued"].any() and played["injuries"]["games_out"].any()
    assert played["house_events"]["count"].any() == (case == "house rules")
    assert (by_hand.g["house"]["counters"][0] == by_dice.table[0]["house"]["counters"][0]).all()


def test_a_step_that_outgrows_its_buffers_is_played_again_from_where_it_began(league):
    setup = read_setup(None, {"league": league})
    season = Ongoing(setup)
    for game in range(1, 49):
        season._room, season._buffers = dict.fromkeys(season._room, 0), {}
        season.count(season.by_computer(season.meeting(game)))
    assert season.tables()["goals"].tolist() == Simulator(setup).stop_after(48).play(1, 1)["goals"].tolist()


LOOKS_AT_EVERYTHING = """
from sim.house import counter, on

meetings = counter("rivals", lasts="season")


@on.points
def by_all_that_has_gone_before(game, team):
    meetings[team] += 1
    return (meetings[team] + team.rank + team.wins + team.goalie.season_goals_against) % 5
"""


def test_a_rule_that_reads_the_season_and_gives_the_points_finds_what_it_would_in_a_run(league, tmp_path):
    """The score of game 20 is kept, so the book has it long before a run does."""
    scored, rule, folder = shutil.copytree(league, tmp_path / "league"), tmp_path / "rule.py", tmp_path / "season"
    schedule = pd.read_csv(scored / "schedule.csv")
    schedule.loc[19, ["visitor_goals", "home_goals"]] = 9, 8
    schedule.to_csv(scored / "schedule.csv", index=False)
    rule.write_text(LOOKS_AT_EVERYTHING)
    options = {"league": scored, "settings": {"season.keep_results": True, "rules.house": [str(rule)]}}
    run = sim.run(seasons=1, out=tmp_path / "run", quiet=True, **options)
    sim.season.start(folder, **options)
    sim.season.play(folder, games=10, trust_rules=True)
    sim.season.play(folder, to_end=True, trust_rules=True)
    assert_same_tables(folder, run)
    assert run.standings.eval("points != 2 * wins + ot_losses").any()
