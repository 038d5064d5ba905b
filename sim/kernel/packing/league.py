"""Packs a whole setup: the settings, the playoff format and the schedule, with the charts and the cards."""

import datetime
from typing import Any, get_args

import numpy as np

from sim.kernel.packing.charts import pack_charts
from sim.kernel.packing.rosters import pack_rosters
from sim.kernel.runtime import state
from sim.model import codes
from sim.model.league import Fixture
from sim.model.playoffs import groupings, stages
from sim.model.settings import Rules
from sim.model.setup import Setup

# Dates count days from year 1, which keeps NULL clear of them.
UNIX_EPOCH = datetime.date(1970, 1, 1).toordinal()


def pack(setup: Setup) -> np.ndarray:
    """An array of one GAME record."""
    table = np.zeros(1, state.GAME)
    g, settings, league = table[0], setup.settings, setup.league
    g["seed"], g["season_games"], g["team_count"] = settings.seed, league.season_games, len(league.teams)
    g["places"] = league.forwards, league.defensemen
    for name in state.RULES.names or ():
        value = getattr(settings.rules, name)
        g["rules"][name] = (
            get_args(Rules.model_fields[name].annotation).index(value) if isinstance(value, str) else value
        )
    for name, points in settings.season.points:
        g["points"][name] = points
    for which, side in enumerate(g["sides"]):
        side["side"] = which
        side["named"][: codes.ANY] = [1 << position for position in range(codes.ANY)]
        side["named_instead"][: codes.ANY] = 1 << codes.LW | 1 << codes.C | 1 << codes.RW  # 5.1
    pack_charts(g["charts"], setup.charts)
    pack_rosters(g, setup)
    _pack_playoffs(g, setup)
    return table


def _pack_playoffs(g: Any, setup: Setup) -> None:
    """Rules 14.4 and 15.4."""
    season, teams, playoffs = setup.settings.season, g["teams"][: len(setup.league.teams)], g["playoffs"]
    teams["division"], teams["conference"], _ = groupings(setup.league)
    for number, stage in enumerate(stages(setup.league, season)):
        teams["brackets"][:, number], playoffs["rounds"][number] = stage.brackets, stage.rounds
        if number == 0:
            playoffs["share"] = stage.entrants
    playoffs["wildcard"], playoffs["reseed"] = season.playoffs == "wildcard", season.reseed
    rounds = playoffs["rounds"].sum()
    playoffs["best_of"][:rounds] = season.best_of if rounds else 0


def pack_schedule(setup: Setup) -> np.ndarray:
    """Kept games take their own places among the others, so that a game's number never depends on what is kept."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    kept = {id(game) for game in setup.kept}
    games = setup.league.schedule or (*setup.kept, *setup.to_play)

    def row(game: Fixture) -> tuple[int, ...]:
        ending = codes.TIE if game.home_goals == game.visitor_goals else codes.ENDINGS.index(game.ending or "REG")
        date = game.date.toordinal() if game.date else codes.NULL
        score = game.visitor_goals or 0, game.home_goals or 0
        return numbers[game.visitor], numbers[game.home], date, id(game) in kept, *score, ending

    return np.array([row(game) for game in games], state.FIXTURE)
