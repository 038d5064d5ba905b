"""What the kernel keeps, and for how long; and that compiled and interpreted, it is one engine."""

import os
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest

from sim.files.config import setup_for
from sim.kernel.game.puck import read_faceoff_chart
from sim.kernel.runtime import declarations
from sim.kernel.runtime.declarations import new_game, new_season
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.simulator import Simulator
from sim.model.settings import Section, whole
from sim.model.tables import TABLES
from tests.kernel.random_leagues import random_league
from tests.kernel.tabletop import plain_setup
from tests.places import PROJECT


def fields(part, *lifetimes):
    """Every field with one of these lifetimes, in a record and in its parts."""
    declared = part.dtype.metadata or {}
    for lifetime in lifetimes:
        yield from ((name, part[name]) for name in declared.get(lifetime, ()))
    for name in declared.get("parts", ()):
        yield from fields(part[name], *lifetimes)


def same(ours, theirs):
    return {name: rows.tolist() for name, rows in ours.items()} == {
        name: rows.tolist() for name, rows in theirs.items()
    }


@pytest.mark.parametrize("seed", range(10))
def test_a_season_owes_nothing_to_what_was_left_on_the_table(seed):
    setup = setup_for(*random_league(seed))
    littered = Simulator(setup)
    for _, field in fields(littered.table, "season", "game", "scratch"):
        field[...] = 1
    assert same(littered.play(2, 1, TABLES), Simulator(setup).play(2, 1, TABLES))


@pytest.mark.parametrize("seed", range(5))
def test_play_changes_nothing_that_was_packed(seed):
    simulator = Simulator(setup_for(*random_league(seed)))
    before = [(name, field.copy()) for name, field in fields(simulator.table, "packed")]
    simulator.play(1, 2)
    after = [field for _, field in fields(simulator.table, "packed")]
    assert len(before) > 40
    assert [name for (name, old), new in zip(before, after, strict=True) if not np.array_equal(old, new)] == []


def wipe(table):
    new_game(table[0])
    new_season(table[1])


def test_a_field_is_wiped_as_its_declaration_says():
    kind = declarations.state(season={"streak": np.int8}, game={"shots": np.int32}, packed={"rating": np.int8})
    table = np.zeros(2, kind)
    table["streak"] = table["shots"] = table["rating"] = 3
    interpreted(wipe, {})(table)
    assert table[["streak", "shots", "rating"]].tolist() == [(3, 0, 3), (0, 0, 3)]


def test_a_setting_with_a_fraction_reaches_the_kernel_whole():
    class Dials(Section):
        boost: float = 1.5
        cards: Annotated[int, whole(-3, 3)] = -2

    packed = np.zeros(1, declarations.settings_record(Dials))
    declarations.pack_settings(packed, Dials())
    assert packed.tolist() == [(1.5, -2)]


@pytest.mark.parametrize("kind", [str, int, list[int], float | None, Annotated[int, whole(0, 2**40)]])
def test_a_setting_that_the_kernel_cannot_hold_is_refused_by_name(kind):
    class Dials(Section):
        boost: kind

    with pytest.raises(TypeError, match="the kernel cannot hold boost"):
        declarations.settings_record(Dials)


def faceoff_with(table, edge):
    won = read_faceoff_chart(table[0], edge)
    return won.side, won.target


@pytest.mark.parametrize(("edge", "winner"), [(1, (1, 1)), (2, (1, 2)), (3, (1, 2)), (-3, (0, 2)), (-99, (0, 2))])
def test_an_edge_beyond_the_faceoff_chart_is_read_on_its_last_column(edge, winner):
    charts = {"faceoff": {"even": ["H-LW"] * 20, "plus_1": ["SUP-C"] * 20, "plus_2": ["SUP-RW"] * 20}}
    assert interpreted(faceoff_with, {})(Simulator(plain_setup(charts=charts)).table, edge) == winner


@pytest.mark.parametrize("seed", [0, 1, 2, pytest.param(3, marks=pytest.mark.slow)])
def test_interpreted_it_gives_the_same_tables_and_the_same_rolls(seed):
    league, settings = random_league(seed, teams=2 + seed % 2)
    setup = setup_for(league, settings | {"season.games": 2, "season.best_of": 3, "season.keep_results": False})
    compiled, plain = Simulator(setup), Simulator(setup, interpret=True)
    rows = compiled.play(1, 1, TABLES)
    assert rows["games"]["playoff_round"].max() > 0
    assert same(rows, plain.play(1, 1, TABLES))
    assert compiled.watch(1, 2)[1].tolist() == plain.watch(1, 2)[1].tolist() != []


def test_interpreted_it_checks_indexes_and_names_the_rule():
    setup = plain_setup(["DRIVE-SELF"], cards={"*": {"penetration": 9}}, charts={"tendency": {"tries": [20] * 4}})
    with pytest.raises(IndexError, match="index 8 is outside an array of 4") as caught:
        Simulator(setup, interpret=True).play(1, 1)
    assert ("chances.py", "gets_inside") in [(entry.path.name, entry.name) for entry in caught.traceback]


def test_the_variable_has_nothing_compiled(tmp_path):
    code = (
        "from tests.kernel.tabletop import play, GOAL; assert play({5: GOAL}).score == (0, 1, 'REG')\n"
        "from sim.kernel.runtime.child import child; assert child._process is None"
    )
    env = os.environ | {"HOCKEYSIM_INTERPRET": "1", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", code], cwd=PROJECT, env=env, check=True)
    assert not (tmp_path / "cache").exists()
