"""Prints a league's cards from the levers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sim.cardmaker import columns
from sim.cardmaker.levers import Levers
from sim.cardmaker.rates import Rates
from sim.cardmaker.ratings import checking
from sim.model.codes import PENALTY_RATINGS
from sim.model.league import League, Skater

# Penalty minutes a game at which C, B, A and AA begin, in a league of even temper.
_PENALTY_CUTS = np.log([0.35, 0.8, 1.5, 3.0])
# The share of a Defense column that penalties may take before the rating gets worse, and at the very most.
_CROWDED, _FULL = 0.65, 32 / 36
# Passes go by position. With ANY, a star would owe his goals to chances that pass to the next man when he is out.
_MATES = {"LW": ("C", "RW"), "C": ("RW", "LW"), "RW": ("C", "LW"), "D": ("C", "LW", "RW")}


class Press:
    """`blank` is the league with every rating that is not fitted, and no columns."""

    def __init__(self, blank: League, rates: Rates, penalty_chart: dict[str, dict[str, int]]) -> None:
        self.blank, s, g = blank, rates.skaters, rates.goalies
        self._club, self._goalie_club = s.club.to_numpy(), g.club.to_numpy()
        self._roughness = np.log(s.pim.to_numpy() + 0.01)
        self._minutes = np.array([_minutes(penalty_chart[rating]) for rating in PENALTY_RATINGS])
        self._stars = np.array([skater.shot_stars for skater in blank.skaters])
        # Killers are each team's best checkers, and the best of those are its short-handed scorers.
        killer = checking(s) + 30 * s.sh_goals
        place = killer.groupby([s.club, s.defenseman]).rank(method="first", ascending=False)
        self._pk_defense = (3.65 - 0.22 * place + 0.25 * checking(s)).to_numpy()
        self._shutdown = (checking(s) > 1.1).to_numpy()  # the power-play chart treats a 5 as a 4
        self._breakaways = ((s.sh_goals + 0.002) / (s.sh_goals.mean() + 0.002)).to_numpy()
        minutes = ((g.pim + 1) / (g.played + 20)).fillna(0.04)
        self._goalie_penalties = (50 * minutes).round().clip(1, 19).astype(int).tolist()

    def league(self, levers: Levers) -> League:
        skaters = map(_printed, self.blank.skaters, self._fitted(levers).itertuples())
        loose = np.clip(levers.openness[self._goalie_club], 0.1, 1).tolist()
        rolls = map(columns.goalie_column, levers.goalie_odds.tolist(), self._goalie_penalties, loose)
        goalies = (replace(card, rolls=column) for card, column in zip(self.blank.goalies, rolls, strict=True))
        return replace(self.blank, skaters=tuple(skaters), goalies=tuple(goalies))

    def _fitted(self, levers: Levers) -> pd.DataFrame:
        """A row for each skater."""
        penalty = np.minimum(  # AA is 0
            len(_PENALTY_CUTS) - np.searchsorted(_PENALTY_CUTS, self._roughness + levers.temper),
            (levers.fouls[:, None] < _CROWDED * self._minutes[1:]).sum(axis=1),
        )
        pk_defense = _rating(self._pk_defense + 0.5 * min(levers.killing, 0.5), 1, 4)
        return pd.DataFrame(
            {
                "offense": _rating(levers.offense, 1, 4),
                "half_assists": _rating(2 * levers.assist_rating(), 0, 18),
                "penalty": np.take(PENALTY_RATINGS, penalty).astype(object),
                "pk_defense": pk_defense + (pk_defense == 4) * self._shutdown,
                "sh_breakaway": _rating(0.35 * np.exp(levers.killing) * self._breakaways, 0, 6),
                "one_on_one": levers.one_on_one * (1 + 0.16 * (self._stars - 1)),
                "fouls": np.minimum(levers.fouls / self._minutes[penalty], _FULL),
                "allowed": np.clip(levers.openness[self._club] + 0.7 * levers.leak, 0, 1),
                "rushes": np.clip(1.2 * (levers.aim - 0.35), 0, 1),
                **{name: getattr(levers, name) for name in ("aim", "finish", "plus", "vision", "leak")},
            }
        )


def _printed(card: Skater, fit: Any) -> Skater:
    forward = not card.is_defenseman
    outside, inside, rebound = columns.shooting_columns(fit.aim, fit.finish, fit.plus, fit.one_on_one, forward)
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
        passing=columns.passing_column(fit.vision, _MATES[card.positions[0]]),
        defending=columns.defense_column(fit.fouls, fit.allowed, fit.leak, fit.rushes),
    )


def _rating(unrounded: np.ndarray, least: int, most: int) -> np.ndarray:
    return np.clip(np.round(unrounded), least, most).astype(int)


def _minutes(row: dict[str, int]) -> float:
    """Rule 8.1: the offender's minutes for an average penalty."""
    return (2 * row["minor"] + 2 * row["both"] + 5 * row["fight"] + 12 * row["misconduct"]) / 20
