"""A game played step by step is the game that `replay` gives, whether defaults are taken or its rolls are typed in."""

from dataclasses import replace

import pytest

import sim
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.kernel.runtime.events import FIRST_NOTE, Roll
from sim.kernel.simulator import Simulator
from sim.live.asks import OWN, STOPS, USES
from sim.live.game import begin
from sim.live.origins import FromASetup
from sim.live.tape import NAMES, TWO_DICE, Entry
from sim.replays.game import watch
from sim.replays.scoresheet import TEAM_FIGURES
from sim.replays.transcript import transcript
from tests.house.test_hostile import FILES
from tests.places import PROJECT, SAMPLE, slow

# That rule file answers at every one of a coach's points.
RULES = {
    "classic": {"settings": {"rules.shootout": "chart"}},
    "modern": {"config": PROJECT / "configs" / "modern.toml"},
    "rule files": {"settings": {"rules.house": FILES[1:], "house.fury": 2}},
}
GAMES = {"classic": 7, "modern": 7, "rule files": 3}


@pytest.fixture(scope="module")
def league():
    """Two teams, who meet six times and then in the playoffs."""
    league = read_league(SAMPLE)
    codes = [team.team for team in league.teams[:2]]
    return replace(
        league,
        teams=league.teams[:2],
        skaters=tuple(card for card in league.skaters if card.team in codes),
        goalies=tuple(card for card in league.goalies if card.team in codes),
        schedule=tuple(game for game in league.schedule if {game.home, game.visitor} == {*codes})[:6],
    )


@pytest.fixture(scope="module", params=RULES)
def replays(request, league):
    setup = setup_for(league, **RULES[request.param])
    simulator, numbers = Simulator(setup), range(GAMES[request.param])
    return [watch(setup, 1 + number, 1 + number % 7, simulator) for number in numbers]


def taken_up(replay, seed=1, **his):
    origin = FromASetup(replay.setup, replay.game["season"], replay.game["game"], seed)
    return begin(origin, **{"coach": None, "own": None, "stops": None, "out": None} | his)


def rolls_of(replay):
    """Each as a player would give it."""
    for what, _, value, detail in (event for event in replay.events if event.what < FIRST_NOTE):
        yield what, (detail, value - detail) if what in TWO_DICE else (value + (what == Roll.ACTION_CARD),)


def test_with_every_default_taken_it_is_the_replays_game(replays):
    for replay in replays:
        game = taken_up(replay, coach="both", stops=STOPS)
        while not game.over:
            game.step("decision")
        entries = game.position.entries
        again = game.origin.engine().play(entries)  # as when it is opened again
        assert len(entries) > 30 and again.refused is None
        assert again.replay.rows == replay.rows and transcript(again.replay) == transcript(replay)
        counted = {(side, name): game.scene.figures[side][name] for side in (0, 1) for name in TEAM_FIGURES[1:]}
        assert counted == {(side, name): replay.game[f"{('visitor', 'home')[side]}_{name}"] for side, name in counted}


def test_with_a_replays_rolls_given_it_is_that_game_under_another_seed(replays):
    for replay in replays:
        moments = taken_up(replay).position.tape.moments
        numbers = [number for number, moment in enumerate(moments) if moment.event.what < FIRST_NOTE]
        entries = {
            number: Entry(NAMES[what], sum(dice), dice[0] * (len(dice) - 1))
            for number, (what, dice) in zip(numbers, rolls_of(replay), strict=True)
        }
        engine = FromASetup(replay.setup, replay.game["season"], replay.game["game"], 77).engine()
        assert engine.play({}).replay.rows != replay.rows
        typed = engine.play(entries)
        assert typed.refused is None and typed.replay.rows == replay.rows


@pytest.mark.parametrize("rules", ["classic", *slow("modern", "rule files")])
def test_a_stored_runs_game_by_its_defaults_and_typed_in_roll_by_roll(tmp_path, rules):
    fewer_dice = {"settings": {"rules.house": ["referees", "momentum"]}} if rules == "rule files" else {}
    run = sim.run(league=SAMPLE, seasons=1, out=tmp_path / "run", quiet=True, **RULES[rules] | fewer_dice)
    sheet, trust = sim.replay(run, 1, 40, trust_rules=True).to_dict(), {"trust_rules": True}
    sheet.pop("house", None)
    by_default = sim.play_game(run, game=40, coach="both", **trust).step("game")
    typed = sim.play_game(run, game=40, seed=77, own=OWN, **trust)
    moments = [it for it in by_default.position.tape.moments if it.event.what < FIRST_NOTE]
    for moment, (what, dice) in zip(moments, rolls_of(by_default.position.tape.replay), strict=True):
        if not moment.is_forced:
            assert typed.asks.name == Roll(what).name.lower()
            typed.roll(*dice)
    for game in (by_default, typed):
        assert {key: value for key, value in game.scoresheet().to_dict().items() if key != "rolls"} == sheet


def test_every_roll_of_a_game_has_a_name():
    assert set(USES) == set(Roll) - {Roll.LOT}
