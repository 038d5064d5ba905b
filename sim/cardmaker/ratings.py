"""The ratings that follow from a player's statistics alone, and need no fitting."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.accuracy import REGULAR_GOALIE_GAMES
from sim.cardmaker.ranks import checking, z_score
from sim.cardmaker.rates import Rates
from sim.files.cards import MAX_PIM
from sim.kernel.packing.rosters import games_in_span, injury_rating
from sim.model.league import SKATER_COLUMNS, Charts, Goalie, Skater
from sim.realstats.real import RealPlayer, RealSeason

_NOT_FIGURES = ("team", "name", "person", "positions", "first_game", "last_game", "replacement")

SHOOTOUT_CONVERSION = 0.325  # the NHL's, over the years
# The z-scores at which each rating above the lowest begins.
_CUTS = {"defense": [-1.3, -0.45, 0.55, 1.4], "penetration": [-0.6, 0.3, 1.1], "tendency": [-0.6, 0.1, 0.9]}


# Small samples are steadied by adding so many ordinary games, shots, attempts or draws.
_STEADY_SHOOTER, _STEADY_GOALIE, _STEADY_FACEOFFS = 15, 40, 50
_STEADY_GOALS, _STEADY_SHOTS = 3, 40
_USUAL_CONVERSION = 0.32

# SHOT and SHOT SAVE, in half stars: the median regular's, the step for a z-score of 1, the least and the most.
_SHOT, _SHOT_SAVE = (2, 1.6, -2, 6), (3, 1.3, 0, 6)
# What counts toward them, beside the z-score of goals or save percentage.
_FOR_SHOOTING_PCT, _FOR_SHOOTOUT_GOALS, _FOR_SHOOTOUT_SAVES = 0.5, 5, 10

_CENTRE_DRAWS, _GOOD_ON_DRAWS = 3, 0.52  # one who takes so many a game is a centre, and a good one wins this share
_STAR_CENTRE = 0.8  # where draws are not known, a good one has this z-score of points
# How many times the second defenseman's power-play points a forward needs, to take his place at the point.
_AT_THE_POINT = {"POINT": 1.8, "POINT**": 1.3, "POINT*": 1.0}
_POINT_MEN, _STEADY_RIVAL = 4, 0.02
_FOLDED = 1.15  # the season is this many times as long as the games of a team that folded
_GAMES_BETWEEN_RESTS = 2.5  # a goalie tires after this many times his average run of starts


def _graded(rating: str, z: pd.Series) -> np.ndarray:
    return 1 + np.searchsorted(_CUTS[rating], z)


def _stars(z: pd.Series, median: int, step: float, least: int, most: int) -> pd.Series:
    return (median + step * z).round().clip(least, most).astype(int) / 2


def skater_cards(real: RealSeason, rates: Rates, roles: pd.DataFrame, charts: Charts) -> list[Skater]:
    """Cards with blank columns, and stand-ins for the ratings that are fitted."""
    skaters = rates.skaters
    points, pp_points = skaters.goals + skaters.assists, skaters.pp_goals + skaters.pp_assists
    finishing = z_score(
        (skaters.goals * skaters.games + _STEADY_GOALS) / (skaters.shots * skaters.games + _STEADY_SHOTS), skaters.games
    )
    sniping = z_score(skaters.goals, skaters.games) + _FOR_SHOOTING_PCT * finishing
    sniping += _FOR_SHOOTOUT_GOALS * _shootout_edge(skaters, _STEADY_SHOOTER)
    ratings = pd.DataFrame(
        {
            "depth": roles.depth,
            "pp_depth": roles.pp_depth,
            "defense": _graded("defense", checking(skaters)),
            "penetration": _graded("penetration", z_score(points + skaters.goals, skaters.games)),
            "tendency": _graded("tendency", finishing),
            "faceoff": _faceoffs(skaters, points),
            "point": _point_men(skaters, pp_points),
            "shot_stars": _stars(z_score(sniping, skaters.games), *_SHOT),
        }
    )
    blank_columns: dict[str, Any] = dict.fromkeys(SKATER_COLUMNS, ())
    cards = []
    for skater, row, rated in zip(real.skaters, skaters.itertuples(), ratings.to_dict("records"), strict=True):
        # A team that folded in mid-season plays a whole one.
        stretch = real.season_games / rates.teams.games[row.team_row]
        stretch = stretch if stretch > _FOLDED and not skater.replacement else 1
        card = Skater(
            **_identity(skater),
            **rated,
            positions=skater.positions,
            games=min(round(skater.games * stretch), max(real.season_games, skater.games)),
            pim=min(round(row.pim * skater.games if skater.pim is None else skater.pim), MAX_PIM),
            offense=1,
            assist=0,
            penalty="D",
            **blank_columns,
        )
        # A trade is not an injury, so the rating goes by his games for all his teams.
        whole_season = replace(card, games=max(round(row.career), card.games))
        cards.append(replace(card, injury=injury_rating(whole_season, real.season_games, charts)))
    return cards


def _shootout_edge(players: pd.DataFrame, steady: int) -> pd.Series:
    """Shootout goals an attempt, beyond the usual."""
    beyond = players.shootout_goals - _USUAL_CONVERSION * players.shootout_attempts
    return (beyond / (players.shootout_attempts + steady)).fillna(0)


def _faceoffs(skaters: pd.DataFrame, points: pd.Series) -> np.ndarray:
    taken = skaters.faceoff_wins + skaters.faceoff_losses
    known = taken.notna()
    centre = (
        np.where(known, taken > _CENTRE_DRAWS * skaters.games, skaters.positions.str[0] == "C") & ~skaters.defenseman
    )
    won = (skaters.faceoff_wins + _STEADY_FACEOFFS / 2) / (taken + _STEADY_FACEOFFS)
    good = np.where(known, won > _GOOD_ON_DRAWS, z_score(points, skaters.games) > _STAR_CENTRE)
    return centre * (1 + good)


def _point_men(skaters: pd.DataFrame, pp_points: pd.Series) -> np.ndarray:
    """Rule 8.3: the four best power-play forwards, as far as they outscore the second defenseman."""
    rank = pp_points.groupby([skaters.team_row, skaters.defenseman]).rank(method="first", ascending=False)
    rival = pp_points.where(skaters.defenseman & (rank == 2)).groupby(skaters.team_row).transform("max")
    edge = (pp_points / (rival + _STEADY_RIVAL)).where(~skaters.defenseman & (rank <= _POINT_MEN), 0)
    return np.select([edge > least for least in _AT_THE_POINT.values()], list(_AT_THE_POINT), "")


def goalie_cards(real: RealSeason, rates: Rates) -> list[Goalie]:
    """Cards with a blank column."""
    goalies = rates.goalies
    saving = z_score(-goalies.goals_a_shot, goalies.games, REGULAR_GOALIE_GAMES) - _FOR_SHOOTOUT_SAVES * _shootout_edge(
        goalies, _STEADY_GOALIE
    )
    stars = _stars(z_score(saving, goalies.games, REGULAR_GOALIE_GAMES), *_SHOT_SAVE)
    cards = []
    for goalie, share, save_stars in zip(real.goalies, goalies.share, stars, strict=True):
        # Rule 2.5 rounds an allowance up, so Start % is rounded down.
        start_pct = math.floor(1000 * share + 0.01) / 10
        card = Goalie(**_identity(goalie), start_pct=start_pct, fatigue=0, save_stars=save_stars, rolls=())
        workload = min(share * real.season_games / games_in_span(card, real.season_games), 0.999)
        fatigue = round(1 + _GAMES_BETWEEN_RESTS * workload / (1 - workload))
        cards.append(replace(card, fatigue=min(fatigue, real.season_games)))
    return cards


def _identity(player: RealPlayer) -> dict:
    figures = {name: value for name, value in vars(player).items() if name not in _NOT_FIGURES and value is not None}
    shared = {name: getattr(player, name) for name in ("team", "name", "person", "first_game", "last_game")}
    return shared | {"real": {} if player.replacement else {name: round(value, 2) for name, value in figures.items()}}
