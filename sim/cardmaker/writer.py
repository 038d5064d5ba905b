"""Writes a league's cards from the levers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.cardmaker import columns
from sim.cardmaker.levers import BEST_ASSIST, Levers
from sim.cardmaker.rates import Rates
from sim.cardmaker.ratings import checking
from sim.cardmaker.rows import D20, ROLLS
from sim.model.codes import PENALTY_RATINGS
from sim.model.league import Charts, League, Skater

# Penalty minutes a game at which C, B, A and AA begin, at a severity of 0.
_PENALTY_CUTS = np.log([0.35, 0.8, 1.5, 3.0])
_FEWEST_MINUTES = 0.01  # a game; it keeps the logarithm finite
# The share of a Defense column that penalties may take before the rating gets worse, and at the very most.
_CROWDED, _FULL = 0.65, 32 / ROLLS
# Passes go by position. With ANY, a star would owe his goals to chances that pass to the next man when he is out.
_MATES = {"LW": ("C", "RW"), "C": ("RW", "LW"), "RW": ("C", "LW"), "D": ("C", "LW", "RW")}

# Killers are each team's best checkers, and a short-handed goal a game counts as this z-score of checking.
_FOR_SH_GOALS = 30
# PK defense: where it starts, what each rank among his team's killers takes off, and what checking and the lever add.
_PK_TOP, _PK_A_RANK, _PK_FOR_CHECKING, _PK_FOR_LEVER, _PK_MOST_LEVER = 3.65, 0.22, 0.25, 0.5, 0.5
_SHUTDOWN = 1.1  # the z-score of checking at which a 4 is printed as a 5, which the power-play chart treats alike
_AVERAGE_BREAKAWAY, _STEADY_SH_GOALS = 0.35, 0.002  # the SH breakaway of one with the average short-handed goals

_SHOOTOUT_A_STAR = 0.16  # each star of SHOT adds this share to his shootout odds
_ALLOWS_FOR_LOOSENESS = 0.7  # the loosest checker allows a chance this much more often than his team
_RUSHES_FROM, _RUSHES_FOR_ON_NET = 0.35, 1.2  # a heavy shooter also turns his takeaways into chances
_FEWEST_REBOUNDS = 0.1
# A goalie's PENALTY split, for a minute a game; the minutes and games that steady his rate; and the usual rate.
_SPLIT_A_MINUTE, _STEADY_PIM, _STEADY_GAMES, _USUAL_GOALIE_PIM = 50, 1, 20, 0.04


class CardWriter:
    """`blank` is the league with every rating that is not fitted, and no columns."""

    def __init__(self, blank: League, rates: Rates, charts: Charts) -> None:
        self.blank, skaters, goalies = blank, rates.skaters, rates.goalies
        self._team, self._goalie_team = skaters.team_row.to_numpy(), goalies.team_row.to_numpy()
        self._roughness = np.log(skaters.pim.to_numpy() + _FEWEST_MINUTES)
        self._minutes = np.array([_average_minutes(rating, charts) for rating in PENALTY_RATINGS])
        self._stars = np.array([skater.shot_stars for skater in blank.skaters])
        checks = checking(skaters)
        killer = checks + _FOR_SH_GOALS * skaters.sh_goals
        rank = killer.groupby([skaters.team_row, skaters.defenseman]).rank(method="first", ascending=False)
        self._pk_defense = (_PK_TOP - _PK_A_RANK * rank + _PK_FOR_CHECKING * checks).to_numpy()
        self._shutdown = (checks > _SHUTDOWN).to_numpy()
        sh_goals = skaters.sh_goals.to_numpy() + _STEADY_SH_GOALS
        self._breakaways = sh_goals / sh_goals.mean()
        minutes = ((goalies.pim + _STEADY_PIM) / (goalies.played + _STEADY_GAMES)).fillna(_USUAL_GOALIE_PIM)
        self._goalie_penalties = (_SPLIT_A_MINUTE * minutes).round().clip(1, D20 - 1).astype(int).tolist()

    def league(self, levers: Levers) -> League:
        skaters = map(_written, self.blank.skaters, self._fitted(levers).itertuples())
        loose = np.clip(levers.team_allows[self._goalie_team], _FEWEST_REBOUNDS, 1).tolist()
        rolls = map(columns.goalie_column, levers.goalie_odds.tolist(), self._goalie_penalties, loose)
        goalies = (replace(card, rolls=column) for card, column in zip(self.blank.goalies, rolls, strict=True))
        return replace(self.blank, skaters=tuple(skaters), goalies=tuple(goalies))

    def _fitted(self, levers: Levers) -> pd.DataFrame:
        """A row for each skater."""
        penalty = np.minimum(  # AA is 0
            len(_PENALTY_CUTS) - np.searchsorted(_PENALTY_CUTS, self._roughness + levers.severity),
            (levers.fouls[:, None] < _CROWDED * self._minutes[1:]).sum(axis=1),
        )
        pk_defense = _rating(self._pk_defense + _PK_FOR_LEVER * min(levers.penalty_killing, _PK_MOST_LEVER), 1, 4)
        unchanged = ("on_net", "inside_odds", "pp_bonus", "passing", "looseness")
        return pd.DataFrame(
            {
                "offense": _rating(levers.offense, 1, 4),
                "half_assists": _rating(2 * levers.assist_rating(), 0, 2 * BEST_ASSIST),
                "penalty": np.take(PENALTY_RATINGS, penalty).astype(object),
                "pk_defense": pk_defense + (pk_defense == 4) * self._shutdown,
                "sh_breakaway": _rating(_AVERAGE_BREAKAWAY * np.exp(levers.penalty_killing) * self._breakaways, 0, 6),
                "one_on_one": levers.one_on_one * (1 + _SHOOTOUT_A_STAR * (self._stars - 1)),
                "fouls": np.minimum(levers.fouls / self._minutes[penalty], _FULL),
                "allowed": np.clip(levers.team_allows[self._team] + _ALLOWS_FOR_LOOSENESS * levers.looseness, 0, 1),
                "rushes": np.clip(_RUSHES_FOR_ON_NET * (levers.on_net - _RUSHES_FROM), 0, 1),
                **{name: getattr(levers, name) for name in unchanged},
            }
        )


def _written(card: Skater, fit: Any) -> Skater:
    outside, inside, rebound = columns.shooting_columns(
        fit.on_net, fit.inside_odds, fit.pp_bonus, fit.one_on_one, not card.is_defenseman
    )
    return replace(
        card,
        offense=fit.offense,
        assist=(fit.half_assists + 1) // 2,
        assist_star=fit.half_assists % 2 == 1,
        penalty=fit.penalty,
        pk_defense=None if fit.pk_defense == card.defense else fit.pk_defense,
        sh_breakaway=fit.sh_breakaway,
        outside=outside,
        inside=inside,
        rebound=rebound,
        passing=columns.passing_column(fit.passing, _MATES[card.positions[0]]),
        defending=columns.defense_column(fit.fouls, fit.allowed, fit.looseness, fit.rushes),
    )


def _rating(unrounded: np.ndarray, least: int, most: int) -> np.ndarray:
    return np.clip(np.round(unrounded), least, most).astype(int)


def _average_minutes(rating: str, charts: Charts) -> float:
    """Rule 8.1: what an offender with this Penalty rating gets."""
    lengths = charts["penalty_length"]
    return sum(rolls * lengths[kind]["minutes"] for kind, rolls in charts["penalty"][rating].items()) / D20
