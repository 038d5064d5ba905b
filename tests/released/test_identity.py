"""A stored run keeps its identity in every release. Never remake identities.json: runs on users' disks have these."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from sim.model.league import Skater
from sim.runs import identity
from sim.runs.identity import ENGINE, inputs
from tests.places import read_variants

GAMES = Path(__file__).parent / "games"
PINNED = json.loads((GAMES / "identities.json").read_text())


@pytest.fixture(scope="module")
def setups():
    return read_variants(GAMES / "cases.toml")


def test_the_pinned_games_keep_their_engine_and_inputs(setups):
    assert PINNED["engine"] == ENGINE
    assert {name: inputs(setups[name]) for name in PINNED["inputs"]} == PINNED["inputs"]


def test_cases_with_other_games_have_other_inputs(setups):
    assert len({str(inputs(setup)) for setup in setups.values()}) == len(setups)


def changed(setup, **parts):
    return [name for name, digest in inputs(replace(setup, **parts)).items() if digest != inputs(setup)[name]]


def test_a_new_card_column_counts_only_when_it_is_used(setups):
    @dataclass(frozen=True, kw_only=True)
    class Fighter(Skater):
        fights: int = 0

    setup = setups["two-teams"]
    for fights, expected in ((0, []), (1, ["cards"])):
        skaters = tuple(Fighter(**vars(skater), fights=fights) for skater in setup.league.skaters)
        assert changed(setup, league=replace(setup.league, skaters=skaters)) == expected


def test_a_new_chart_counts_only_when_it_is_changed(setups, monkeypatch):
    setup, usual = setups["two-teams"], identity.full_charts() | {"fights": {"rolls": [1, 2]}}
    before = inputs(setup)
    monkeypatch.setattr(identity, "full_charts", lambda: usual)
    for rolls, same in (([1, 2], True), ([2, 2], False)):
        assert (inputs(replace(setup, charts=setup.charts | {"fights": {"rolls": rolls}})) == before) == same


def test_only_what_decides_games_counts(setups):
    setup = setups["two-teams"]
    elsewhere = setup.settings.model_copy(update={"out": Path("x"), "league": "y", "seasons": 7, "detail": "seasons"})
    assert changed(setup, settings=elsewhere) == []
    assert changed(setup, settings=setup.settings.model_copy(update={"seed": 12})) == ["settings"]
    assert changed(setup, to_play=setup.to_play[::-1]) == ["schedule"]
