"""What a card is worth under the shift chart (13.4), and what its player's statistics say that it should be.

Fitting a card's goals settles much of its worth, partly by accident: a man with poor linemates gets a potent card.
This valuation misses who takes a man's place on the power play or at centre, and how well his linemates suit him.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd

from sim.cardmaker.columns import D20, DANGER, GOALIE_ODDS, ROLLS, WAYS
from sim.cardmaker.rates import Rates, team_goals
from sim.model.league import Column, League, Skater

# He deserves this many goals for a point, and for a plus once this share of his team's is taken off.
_A_POINT_OR_PLUS, _TEAMS_SHARE = 1 / 3, 0.3
_FOR_A_DEFENSEMAN = 0.7  # of that: his long minutes already give him more than his share of the team's plus/minus

# The rest was measured by sitting cards out. Of each goal that he scores, the next man would have had some, and fewer
# on the power play. His shooting columns count too, as on so many chances in 1,000 minutes.
_A_GOAL, _MORE_ON_POWER_PLAY = 0.7, 0.15
_CHANCES_FORWARD, _CHANCES_DEFENSEMAN = 50, 30
_SHOT_MIX = {"outside": 0.15, "inside": 0.7, "rebound": 0.15}
_SCORES = {"GOAL": 1, "GOALIE RATING": GOALIE_ODDS}
# These are goals in 1,000 minutes, for each goal a game that teams score. Results count by their odds on the column.
_CHECKS = {"ALLOW-IN": -1.3, "ALLOW-DRIVE": -0.55, "ALLOW-OUT": -0.4, "PENALTY": -3.2, "TAKE-IN": 1.2}
_PASSES = {"REB": DANGER[2], "IN": DANGER[1], "DRIVE": 0.45, "OUT": DANGER[0]}
_A_DEFENSEMANS_PASS = 1.3  # he has the puck more
_A_FACEOFF_POINT, _A_PK_POINT, _A_DEFENSE_POINT = 0.4, 0.35, 0.05
_AN_OFFENSE_POINT = -0.25  # it brings him chances that would otherwise go to a teammate

_FOURTH_LINE_MINUTES, _THIRD_PAIR_MINUTES = 10, 14
_STEADY_GAMES = 10  # of his own, among those of the men below him, who may be few


def deserved_worth(rates: Rates) -> pd.Series:
    """In goals a game. One who hardly played is a replacement, and deserves none."""
    skaters = rates.skaters
    plus_minus = skaters.plus_minus.fillna(0)
    plus_minus = skaters.trust * (plus_minus - _TEAMS_SHARE * mean_by(plus_minus, skaters.games, skaters.team_row))
    earned = _A_POINT_OR_PLUS * (skaters.goals + skaters.assists + plus_minus)
    return earned * skaters.trust**2 * np.where(skaters.defenseman, _FOR_A_DEFENSEMAN, 1)


def likely_worth(rates: Rates, league: League, minutes: np.ndarray) -> pd.Series:
    """In goals a game, less a constant, for the cards as they stand. `minutes` are those that each plays in a game."""
    skaters, scoring = rates.skaters, team_goals(rates)
    a_minute = (_A_GOAL * skaters.goals + _MORE_ON_POWER_PLAY * skaters.pp_goals) / minutes
    a_minute += np.array([_shooting(card) + scoring * _all_round(card) for card in league.skaters]) / 1000
    a_minute -= mean_by(a_minute, skaters.games * minutes, skaters.defenseman)
    # When he is out, a spare gets the minutes of the last line or pair. Those below him move up to share the rest.
    last_first = np.argsort([-card.depth for card in league.skaters], kind="stable")
    own = pd.DataFrame({"games": skaters.games, "total": skaters.games * a_minute})
    below = own.iloc[last_first].groupby([skaters.team_row, skaters.defenseman]).cumsum().sort_index() - own
    moving_up = (below.total + _STEADY_GAMES * a_minute) / (below.games + _STEADY_GAMES)
    shared = (minutes - np.where(skaters.defenseman, _THIRD_PAIR_MINUTES, _FOURTH_LINE_MINUTES)).clip(0)
    return a_minute * minutes - moving_up * shared


def mean_by(figure: pd.Series | np.ndarray, weight: pd.Series | np.ndarray, group: pd.Series) -> pd.Series:
    """For each skater, the weighted mean of his group."""
    totals = pd.DataFrame({"figure": figure * weight, "weight": weight}).groupby(group).transform("sum")
    return totals.figure / totals.weight.clip(lower=1)


def _shooting(card: Skater) -> float:
    odds = sum(share * _value(getattr(card, column), _SCORES) for column, share in _SHOT_MIX.items())
    return odds * (_CHANCES_DEFENSEMAN if card.is_defenseman else _CHANCES_FORWARD)


def _all_round(card: Skater) -> float:
    killing = max((card.pk_defense or card.defense) - 2, 0)
    ratings = _A_FACEOFF_POINT * card.faceoff + _A_PK_POINT * killing + _A_DEFENSE_POINT * card.defense
    passes = _value(card.passing, _PASSES) * (_A_DEFENSEMANS_PASS if card.is_defenseman else 1)
    return ratings + _AN_OFFENSE_POINT * card.offense + _value(card.defending, _CHECKS) + passes


def _value(column: Column, values: Mapping[str, float]) -> float:
    """`values` go by a result's whole name, or by its first word, as REB does for REB-C."""
    return sum(odds * values.get(name, values.get(name.partition("-")[0], 0)) for name, odds in _odds(column))


@lru_cache(maxsize=20_000)
def _odds(column: Column) -> list[tuple[str, float]]:
    """Each row's result without its split, and the odds of rolling it and making the split."""
    parts = (result.partition(" 1-") for result in column)
    return [(name, ways / ROLLS * int(split or D20) / D20) for ways, (name, _, split) in zip(WAYS, parts, strict=True)]
