"""Whatever rules answer at any point, and whatever they make happen, the books balance."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sim.files.config import setup_for
from sim.kernel.house.hooks import HOOKS
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from sim.model.codes import PENALTIES
from sim.model.tables import TABLES
from sim.replays.game import watch
from sim.replays.house_log import CHANGES, ORDERS, deeds
from sim.replays.scoresheet import Scoresheet, scoresheet
from sim.replays.transcript import transcript
from tests.kernel.random_leagues import random_league
from tests.kernel.referee import check_books, check_plays
from tests.kernel.tabletop import Tables

FILES = [str(Path(__file__).with_name(name)) for name in ("wild.py", "wilder.py")]


def hostile(seed, files=FILES, **shape):
    league, settings = random_league(seed, **shape)
    numbers = {"house.fury": (1, 5, 100)[seed % 3]} | ({"house.wild": seed % 2} if len(files) > 1 else {})
    return setup_for(league, settings | {"rules.house": files} | numbers)


def one_game(seed):
    league, settings = random_league(seed, teams=2, what_ifs=False)
    league = replace(league, schedule=setup_for(league).to_play[:1])
    return setup_for(league, settings | {"rules.house": FILES[1:], "house.fury": 10, "season.playoffs": "none"})


def test_there_is_a_hostile_rule_on_every_point():
    assert {point for file in hostile(0).house for point in file.points} == set(HOOKS)


@pytest.mark.parametrize("seed", range(18))
def test_the_books_balance(seed):
    setup = hostile(seed, FILES[1:], teams=2 + seed % 3)
    both, alone = Simulator(setup).play(1, 2, TABLES), Simulator(setup).play(2, 1, TABLES)
    for name, rows in both.items():
        assert np.array_equal(rows[rows["season"] == 2], alone[name]), name
    played = Tables(alone, setup)
    check_books(played, lambda side: min(max(60 * side.goals - 150, -100), 100))
    check_plays(played)


@pytest.mark.parametrize("seed", range(3))
def test_interpreted_with_every_index_checked_they_give_the_same_tables(seed):
    setup = one_game(seed)
    compiled, plain = Simulator(setup).play(1, 1, TABLES), Simulator(setup, interpret=True).play(1, 1, TABLES)
    for name, rows in compiled.items():
        assert rows.tolist() == plain[name].tolist(), name


def test_a_replay_tells_every_new_point_order_and_penalty():
    games = [watch(one_game(seed), 1, 1) for seed in range(8)]
    done = {(deed["did"], deed["what"]) for game in games for deed in deeds(game)}
    assert {("order", what) for what, _ in ORDERS.values()} <= done
    changed = {event.detail for game in games for event in game.events if event.what == Note.HOUSE_RULE}
    assert changed >= {point for point in CHANGES if point >= HOOKS["place"].point}
    happened = {event.what for game in games for event in game.events}
    assert happened >= {what for what in (*Roll, *Note) if what.name.startswith("HOUSE")}
    assert {row["kind"] for game in games for row in game.rows["penalties"]} >= set(PENALTIES[6:10])
    for game in games:
        told = str(Scoresheet(scoresheet(game), transcript(game)))
        assert told.count("House rule wilder") == len(list(deeds(game)))
