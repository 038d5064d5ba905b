"""The ratings and roles that follow from a player's statistics alone, and need no fitting."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.accuracy import REGULAR_GOALIE_GAMES
from sim.cardmaker.rates import Rates, beside_teammates, checking, rank_on_team, z_score
from sim.files.cards import MAX_PIM
from sim.importers.real import RealPlayer, RealSeason
from sim.kernel.packing.rosters import games_in_span, injury_rating
from sim.model.codes import CARD_SECONDS, LD, C
from sim.model.league import SKATER_COLUMNS, Charts, Goalie, Skater
from sim.model.settings import Rules

_NOT_FIGURES = ("team", "name", "person", "positions", "first_game", "last_game", "replacement")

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

# Depth by points: average ice time counts as so many points a game, and few games take up to these shares off.
_POINTS_FOR_ICE_TIME, _OFF_FOR_DOUBT, _OFF_FOR_ABSENCE = 0.3, 0.5, 0.2
# Linemates share most of their plus/minus, so those with a like one are drawn together: by this much.
_DEPTH_FOR_PLUS_MINUS = 0.3
# Depth by ice time: a point a game, and a plus a game, count as so many more minutes, and few games as up to so many
# less.
_MINUTES_A_POINT, _MINUTES_FOR_PLUS_MINUS, _MINUTES_OFF_FOR_DOUBT = 3, 8, 2
_USUAL_MINUTES = 15  # those points are for so much ice time

_PP_DEPTH_FOR_POINTS = 0.1  # beside power-play points, this mostly breaks ties
_PP_ASSIST = 0.4  # with two units, an assist counts as this share of a goal, since a scorer needs the time more
_UNIT = {False: 4, True: 1}  # the forwards, and the defensemen, of a power-play unit (13.5)
_KILLERS, _SPARE_KILLERS = 4, 1.5  # of either group
_POWER_PLAY_MINUTES = 2 * CARD_SECONDS / 60  # the two flipped cards (3.4)
# Toward killing penalties, so many minutes a game that nothing else explains equal a short-handed goal or assist a
# game, or a z-score of 1 in checking.
_MINUTES_A_SH_GOAL, _MINUTES_A_SH_ASSIST, _MINUTES_FOR_CHECKING = 130, 60, 0.2
_SPARED_A_POINT = 2  # minutes off that claim, as a coach spares his scorers
_GOOD_KILLER, SHUTDOWN = 0.3, 1.1  # the z-scores of checking for a PK defense of 4, and of 5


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
    saving = z_score(-goalies.goals_a_shot, goalies.games, REGULAR_GOALIE_GAMES)
    saving -= _FOR_SHOOTOUT_SAVES * _shootout_edge(goalies, _STEADY_GOALIE)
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


def roles(rates: Rates, rules: Rules, charts: Charts) -> pd.DataFrame:
    """`depth` and `pp_depth` for each skater, and with two units his `pk_defense`."""
    skaters = rates.skaters.assign(share=rates.skaters.games / rates.skaters.team_row.map(rates.teams.games))
    points = skaters.goals + skaters.assists
    minutes = (skaters.minutes / skaters.games).where(skaters.games > 0)
    found = pd.DataFrame({"depth": _depth_by_points(skaters, points, minutes)})
    merit = _MINUTES_A_POINT * points * _USUAL_MINUTES / minutes.clip(lower=_USUAL_MINUTES / 2)
    merit += _MINUTES_FOR_PLUS_MINUS * beside_teammates(skaters)
    merit -= _MINUTES_OFF_FOR_DOUBT * (1 - skaters.trust)
    if rules.two_units:
        helping = _PP_ASSIST * (skaters.pp_assists + _PP_DEPTH_FOR_POINTS * points)
        found["pp_depth"] = rank_on_team(skaters.pp_goals + helping, skaters)
        special_teams = rates.power_plays * _POWER_PLAY_MINUTES
        minutes -= special_teams * _on_power_play(skaters, found.pp_depth, charts)
        unexplained = (minutes - _even_strength_minutes(skaters, minutes + merit, special_teams, charts)).fillna(0)
        place = _killers_places(skaters, unexplained - _SPARED_A_POINT * points)
        minutes -= special_teams / 2 * (_KILLERS - place).clip(0, 1)
        good = np.searchsorted([_GOOD_KILLER, SHUTDOWN], checking(skaters))
        found["pk_defense"] = np.select([place < _KILLERS - 0.5, place < _KILLERS + _SPARE_KILLERS], [3 + good, 2], 1)
    else:
        found["pp_depth"] = rank_on_team(skaters.pp_goals + skaters.pp_assists + _PP_DEPTH_FOR_POINTS * points, skaters)
    timed = minutes.notna() | skaters.replacement
    if rules.shift_chart and timed.all():
        found["depth"] = rank_on_team((minutes + merit).fillna(-np.inf), skaters)
    return found


def _depth_by_points(skaters: pd.DataFrame, points: pd.Series, minutes: pd.Series) -> pd.Series:
    ice_time = (minutes / minutes.groupby(skaters.defenseman).transform("mean")).fillna(1.0)
    role = points + _POINTS_FOR_ICE_TIME * ice_time * skaters.trust
    role *= 1 - _OFF_FOR_DOUBT * (1 - skaters.trust)
    role *= 1 - _OFF_FOR_ABSENCE * (1 - skaters.career / skaters.career.max())
    return rank_on_team(role * np.exp(_DEPTH_FOR_PLUS_MINUS * beside_teammates(skaters)), skaters)


def _ahead_of_him(skaters: pd.DataFrame, score: pd.Series) -> pd.Series:
    """How many of his group with a higher score are dressed, on an average night."""
    best_first = skaters.loc[score.sort_values(ascending=False, kind="stable").index]
    return (best_first.groupby(["team_row", "defenseman"]).share.cumsum() - best_first.share).sort_index()


def _on_power_play(skaters: pd.DataFrame, pp_depth: pd.Series, charts: Charts) -> pd.Series:
    """The share of his team's power plays that he is on the ice for."""
    first, ahead = charts["odds"]["first_power_play_line"] / 20, _ahead_of_him(skaters, -pp_depth)
    size = skaters.defenseman.map(_UNIT)
    in_first, in_either = (size - ahead).clip(0, 1), (2 * size - ahead).clip(0, 1)
    return first * in_first + (1 - first) * (in_either - in_first)


def _even_strength_minutes(skaters: pd.DataFrame, minutes: pd.Series, special: float, charts: Charts) -> pd.Series:
    """What the shift chart would give him a game, if Depth went by these minutes."""
    shifts = [shift.replace("-", "") for row in charts["shifts"].values() for shift in row]
    ahead, given = _ahead_of_him(skaters, minutes.fillna(0)), pd.Series(0.0, skaters.index)
    for defensemen, position, size in ((False, C, 3), (True, LD, 2)):
        shares = np.bincount([int(shift[position]) - 1 for shift in shifts]) / len(shifts)
        by_place = np.repeat(shares, size) * (60 - 2 * special)
        given[skaters.defenseman == defensemen] = np.interp(
            ahead[skaters.defenseman == defensemen], np.arange(len(by_place)), by_place
        )
    return given


def _killers_places(skaters: pd.DataFrame, unexplained_minutes: pd.Series) -> pd.Series:
    """His place among his team's killers, from 0."""
    short_handed = _MINUTES_A_SH_GOAL * skaters.sh_goals * skaters.sh_known + _MINUTES_A_SH_ASSIST * skaters.sh_assists
    claim = unexplained_minutes * skaters.trust + short_handed + _MINUTES_FOR_CHECKING * checking(skaters)
    return _ahead_of_him(skaters, claim)
