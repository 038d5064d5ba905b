"""Writes a league's cards from the levers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.cardmaker import columns
from sim.cardmaker.columns import D20, ROLLS
from sim.cardmaker.levers import Levers
from sim.cardmaker.rates import Rates, checking
from sim.cardmaker.ratings import SHUTDOWN
from sim.model.codes import BEST_ASSIST, PENALTY_RATINGS
from sim.model.league import Charts, League, Skater

# Penalty minutes a game at which C, B, A and AA begin, at a severity of 0.
_PENALTY_CUTS = np.log([0.35, 0.8, 1.5, 3.0])
_FEWEST_MINUTES = 0.01  # a game; it keeps the logarithm finite
# The share of a Defense column that penalties may take before the rating gets worse, and at the very most.
_CROWDED, _FULL = 0.65, 32 / ROLLS
# Passes go by position. With ANY, a star would owe his goals to chances that pass to the next man when he is out.
# The first named gets the most. The three forwards get equal shares, so that a card is as good at one place as another.
_MATES = {"LW": ("C", "RW"), "C": ("RW", "LW"), "RW": ("LW", "C"), "D": ("C", "RW", "LW")}

# Killers are each team's best checkers, and a short-handed goal a game counts as this z-score of checking.
_FOR_SH_GOALS = 30
# PK defense: where it starts, what each rank among his team's killers takes off, and what checking and the lever add.
_PK_TOP, _PK_A_RANK, _PK_FOR_CHECKING, _PK_FOR_LEVER, _PK_MOST_LEVER = 3.65, 0.22, 0.25, 0.5, 0.5
_KILLS_FROM = 3
# SH breakaway for a short-handed goal a game. What the league still lacks goes to the forwards who kill penalties, and
# this share more for a z-score of 1 in checking.
_BREAKAWAY_A_GOAL, _BREAKAWAY_FOR_CHECKING = 75, 0.3

_SHOOTOUT_A_STAR = 0.16  # each star of SHOT adds this share to his shootout odds
_ALLOWS_FOR_LOOSENESS = 0.7  # the loosest checker allows a chance this much more often than his team
_PASSING_FOR_LOOSENESS = 0.6  # beyond a looseness of 1 his checking can do no more, and his passes make up for it
_RUSHES_FROM, _RUSHES_FOR_ON_NET = 0.35, 1.2  # a heavy shooter also turns his takeaways into chances
_FEWEST_REBOUNDS = 0.1
# A goalie's PENALTY split, for a minute a game; the minutes and games that steady his rate; and the usual rate.
_SPLIT_A_MINUTE, _STEADY_PIM, _STEADY_GAMES, _USUAL_GOALIE_PIM = 50, 1, 20, 0.04


class CardWriter:
    """`blank` is the league with every rating that is not fitted, and no columns."""

    def __init__(self, blank: League, rates: Rates, roles: pd.DataFrame, charts: Charts) -> None:
        self.blank, skaters, goalies = blank, rates.skaters, rates.goalies
        self._team, self._goalie_team = skaters.team_row.to_numpy(), goalies.team_row.to_numpy()
        self._roughness = np.log(skaters.pim.to_numpy() + _FEWEST_MINUTES)
        self._minutes = np.array([_average_minutes(rating, charts) for rating in PENALTY_RATINGS])
        self._stars = np.array([skater.shot_stars for skater in blank.skaters])
        checks = checking(skaters)
        killer = checks + _FOR_SH_GOALS * skaters.sh_goals
        rank = killer.groupby([skaters.team_row, skaters.defenseman]).rank(method="first", ascending=False)
        self._pk_defense = (_PK_TOP - _PK_A_RANK * rank + _PK_FOR_CHECKING * checks).to_numpy()
        self._shutdown = (checks > SHUTDOWN).to_numpy()  # the power-play chart treats a 5 as a 4
        self._two_units = roles.get("pk_defense")
        self._breakaways = _BREAKAWAY_A_GOAL * skaters.sh_goals.to_numpy()
        self._more_breakaways = (~skaters.defenseman * np.exp(_BREAKAWAY_FOR_CHECKING * checks)).to_numpy()
        minutes = ((goalies.pim + _STEADY_PIM) / (goalies.played + _STEADY_GAMES)).fillna(_USUAL_GOALIE_PIM)
        self._goalie_penalties = (_SPLIT_A_MINUTE * minutes).round().clip(1, D20 - 1).astype(int).tolist()

    def league(self, levers: Levers) -> League:
        skaters = map(_written, self.blank.skaters, self._fitted(levers).itertuples())
        loose = np.clip(levers.team_allows[self._goalie_team], _FEWEST_REBOUNDS, 1).tolist()
        rolls = map(columns.goalie_column, levers.goalie_odds.tolist(), self._goalie_penalties, loose)
        goalies = (replace(card, rolls=column) for card, column in zip(self.blank.goalies, rolls, strict=True))
        return replace(self.blank, skaters=tuple(skaters), goalies=tuple(goalies))

    def _pk_defenses(self, levers: Levers) -> np.ndarray:
        """The house rules' chart gives breakaways to good killers, so there the lever moves this rating too."""
        if self._two_units is not None:
            return self._two_units.to_numpy()
        rating = _rating(self._pk_defense + _PK_FOR_LEVER * min(levers.penalty_killing, _PK_MOST_LEVER), 1, 4)
        return rating + (rating == 4) * self._shutdown

    def _fitted(self, levers: Levers) -> pd.DataFrame:
        """A row for each skater."""
        penalty = np.minimum(  # AA is 0
            len(_PENALTY_CUTS) - np.searchsorted(_PENALTY_CUTS, self._roughness + levers.severity),
            (levers.fouls[:, None] < _CROWDED * self._minutes[1:]).sum(axis=1),
        )
        pk_defense = self._pk_defenses(levers)
        breakaways = self._breakaways * np.exp(min(levers.penalty_killing, 0))
        breakaways += max(levers.penalty_killing, 0) * self._more_breakaways * (pk_defense >= _KILLS_FROM)
        beyond_checking = levers.looseness - np.clip(levers.looseness, -1, 1)
        passing = np.clip(levers.passing, 0, columns.MOST_DANGER) + levers.passing_trim
        passing -= _PASSING_FOR_LOOSENESS * beyond_checking
        unchanged = ("on_net", "inside_odds", "pp_bonus", "looseness")
        return pd.DataFrame(
            {
                "offense": _rating(levers.offense, 1, 4),
                "half_assists": _rating(2 * levers.assist_rating(), 0, 2 * BEST_ASSIST),
                "penalty": np.take(PENALTY_RATINGS, penalty).astype(object),
                "pk_defense": pk_defense,
                "sh_breakaway": _rating(breakaways, 0, 6),
                "one_on_one": levers.one_on_one * (1 + _SHOOTOUT_A_STAR * (self._stars - 1)),
                "fouls": np.minimum(levers.fouls / self._minutes[penalty], _FULL),
                "allowed": np.clip(levers.team_allows[self._team] + _ALLOWS_FOR_LOOSENESS * levers.looseness, 0, 1),
                "passing": passing,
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
        defending=columns.defense_column(fit.fouls, fit.allowed, fit.looseness, fit.rushes, not card.is_defenseman),
    )


def _rating(unrounded: np.ndarray, least: int, most: int) -> np.ndarray:
    return np.clip(np.round(unrounded), least, most).astype(int)


def _average_minutes(rating: str, charts: Charts) -> float:
    """Rule 8.1: what an offender with this Penalty rating gets."""
    lengths = charts["penalty_length"]
    return sum(rolls * lengths[kind]["minutes"] for kind, rolls in charts["penalty"][rating].items()) / D20
