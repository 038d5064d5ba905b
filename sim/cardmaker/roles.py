"""Who plays where: Depth, PP depth and PK defense, for the rules that the league will be played by."""

import numpy as np
import pandas as pd

from sim.cardmaker.ranks import beside_teammates, checking, rank_on_team
from sim.cardmaker.rates import Rates
from sim.model.codes import CARD_SECONDS, LD, C
from sim.model.league import Charts
from sim.model.settings import Rules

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


def roles(rates: Rates, rules: Rules, charts: Charts) -> pd.DataFrame:
    """`depth` and `pp_depth` for each skater, and with two units his `pk_defense`."""
    skaters = rates.skaters.assign(share=rates.skaters.games / rates.skaters.team_row.map(rates.teams.games))
    points = skaters.goals + skaters.assists
    minutes = (skaters.minutes / skaters.games).where(skaters.games > 0)
    found = pd.DataFrame({"depth": _depth_by_points(skaters, points, minutes)})
    merit = _MINUTES_A_POINT * points * _USUAL_MINUTES / minutes.clip(
        lower=_USUAL_MINUTES / 2
    ) + _MINUTES_FOR_PLUS_MINUS * beside_teammates(skaters)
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
