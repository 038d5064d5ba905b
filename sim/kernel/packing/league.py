"""Packs a whole setup: the settings, the playoff format and the schedule, with the charts and the cards."""

import hashlib
from typing import Any

import numpy as np

from sim.kernel.packing.charts import pack_charts
from sim.kernel.packing.rosters import pack_rosters
from sim.kernel.runtime import state
from sim.kernel.runtime.declaring import LINE_BYTES
from sim.kernel.runtime.records import pack_settings
from sim.model import codes
from sim.model.house import OWNERS, Column, Counter, Event, Number, declared
from sim.model.league import Fixture
from sim.model.playoffs import groupings, stages
from sim.model.setup import Setup, own_column


def _empty_table() -> np.ndarray:
    """Each player's card begins a line of the processor's cache, and so takes no more of them than it must."""
    room = np.zeros(state.GAME.itemsize + LINE_BYTES, np.uint8)
    start = -room[: state.GAME.itemsize].view(state.GAME)["skaters"].ctypes.data % LINE_BYTES
    return room[start : start + state.GAME.itemsize].view(state.GAME)


def pack(setup: Setup) -> np.ndarray:
    """An array of one GAME record."""
    table = _empty_table()
    g, settings, league = table[0], setup.settings, setup.league
    g["seed"], g["season_games"], g["team_count"] = settings.seed, league.season_games, len(league.teams)
    g["places"] = league.forwards, league.defensemen
    pack_settings(g["rules"], settings.rules)
    pack_settings(g["points"], settings.season.points)
    g["sides"]["side"] = codes.VISITOR, codes.HOME
    pack_charts(g["charts"], setup.charts, settings.rules)
    pack_rosters(g, setup)
    _pack_house(g["house"], setup)
    _pack_playoffs(g, setup)
    return table


def _pack_house(packed: Any, setup: Setup) -> None:
    for number, file in enumerate(setup.house):
        packed["dice_keys"][number] = int.from_bytes(hashlib.sha256(file.name.encode()).digest()[:8])
    for number, (_, name, _) in enumerate(declared(setup.house, Number)):
        packed["numbers"][number] = setup.settings.house[name]
    counters = [counter for *_, counter in declared(setup.house, Counter)]
    packed["counter_count"], packed["event_count"] = len(counters), len(declared(setup.house, Event))
    packed["counter_of"][: len(counters)] = [OWNERS.index(counter.of) for counter in counters]
    packed["lasts_a_game"][: len(counters)] = [counter.lasts == "game" for counter in counters]
    for number, (_, name, column) in enumerate(declared(setup.house, Column)):
        figures = own_column(setup.league, name, column)
        packed["columns"][number, : len(figures)] = figures


def _pack_playoffs(g: Any, setup: Setup) -> None:
    """Rules 14.4 and 15.4."""
    season, teams, playoffs = setup.settings.season, g["teams"][: len(setup.league.teams)], g["playoffs"]
    teams["division"], teams["conference"], _ = groupings(setup.league)
    for number, stage in enumerate(stages(setup.league, season)):
        teams["own_brackets"][:, number], playoffs["rounds"][number] = stage.brackets, stage.rounds
        if number == 0:
            playoffs["share"] = stage.entrants
    playoffs["wildcard"], playoffs["reseed"] = season.playoffs == "wildcard", season.reseed
    playoffs["winners_first"] = season.playoffs == "division_winners"
    rounds = playoffs["rounds"].sum()
    playoffs["best_of"][:rounds] = season.best_of if rounds else 0


def pack_schedule(setup: Setup) -> np.ndarray:
    """Kept games take their own places among the others, so that a game's number never depends on what is kept."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    kept = {id(game) for game in setup.kept}
    games = setup.league.schedule or (*setup.kept, *setup.to_play)

    def row(game: Fixture) -> tuple[int, ...]:
        ending = codes.TIE if game.home_goals == game.visitor_goals else codes.ENDINGS.index(game.ending or "REG")
        date = game.date.toordinal() if game.date else codes.NULL  # days from year 1 keep clear of NULL
        score = game.visitor_goals or 0, game.home_goals or 0
        return numbers[game.visitor], numbers[game.home], date, id(game) in kept, *score, ending

    return np.array([row(game) for game in games], state.FIXTURE)
