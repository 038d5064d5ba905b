"""Sits each team's best skaters out in turn, to see what the valuation of their cards has missed.

It misses who takes a man's place on the power play or at centre, and how well his linemates suit him.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from sim.cardmaker.rates import Rates
from sim.cardmaker.trials import Trial
from sim.cardmaker.value import likely_worth
from sim.model.league import League

_FORWARDS, _DEFENSEMEN = 7, 3  # of each team
_TURNS = _FORWARDS + _DEFENSEMEN
_SEASONS_WITHOUT, _SEASONS_WITH_ALL = 160, 320
SEASONS = _TURNS * _SEASONS_WITHOUT + _SEASONS_WITH_ALL
_NOT_LUCK = 0.9  # the share of a surprise that is taken to be real


def hidden_worth(rates: Rates, league: League, play: Callable[[League, int], Trial]) -> np.ndarray:
    """Goals a game for each skater, and 0 for those who are not tried."""
    skaters, turns = rates.skaters, _turns(rates, league)
    with_all = play(league, _SEASONS_WITH_ALL)
    games = np.maximum(with_all.skaters["games"], 1)
    surprise = -games * likely_worth(rates, league, with_all.minutes).where(turns.notna())
    for turn in range(_TURNS):
        sits = turns == turn
        cards = (replace(card, sits_out=True) if out else card for card, out in zip(league.skaters, sits, strict=True))
        without = play(replace(league, skaters=tuple(cards)), _SEASONS_WITHOUT)
        fall = with_all.teams["goal_difference"] - without.teams["goal_difference"]
        surprise[sits] += fall[skaters.team_row[sits]] * (1 - 1 / len(fall))  # his team does not meet itself
    # The other teams lack a man too, so only differences show.
    return (_NOT_LUCK * (surprise - surprise.groupby(turns).transform("mean")) / games).fillna(0).to_numpy()


def _turns(rates: Rates, league: League) -> pd.Series:
    """When each sits, or NaN. Teams go in different orders, so that every turn has both stars and lesser men."""
    skaters = rates.skaters
    group = [skaters.team_row, skaters.defenseman]
    spared = skaters.groupby(group).games.transform("size") > np.where(
        skaters.defenseman, league.defensemen, league.forwards
    )
    all_season = pd.Series([card.first_game is None and card.last_game is None for card in league.skaters])
    merit = ((skaters.goals + skaters.assists) * skaters.games).where(all_season & spared)
    place = merit.groupby(group).rank(method="first", ascending=False) - 1
    place = place.where(place < np.where(skaters.defenseman, _DEFENSEMEN, _FORWARDS))
    return (place + _FORWARDS * skaters.defenseman + skaters.team_row) % _TURNS
