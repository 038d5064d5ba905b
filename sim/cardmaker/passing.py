"""How dangerous each skater's passes should be. This decides how a line's worth is shared among its men.

His goals are fitted whatever the passes that he gets, so better passes make the passer worth more and the scorers less.
With equal passers, the scorer would get all the credit for a goal. Here an assist gets nearly as much.
"""

import numpy as np

from sim.cardmaker.ranks import beside_teammates
from sim.cardmaker.rates import Rates

AVERAGE_DANGER = 0.8
# The goals that his passes are to add, for each of these beyond the average at his position. Left alone, a goal is
# worth 0.75 to its scorer, or 0.45 on the power play, and an assist nothing.
_CREDIT = {"assists": 0.25, "goals": -0.5, "pp_goals": 0.15}
_CREDIT_FOR_PLUS_MINUS = 0.15
_OFF_FOR_DOUBT = 0.2  # a coach who hardly plays him sees something that a few games' figures do not show
# Passes with a danger of 1 more add this share of a team's goals a game, in each minute that he plays.
_FORWARD_A_MINUTE, _DEFENSEMAN_A_MINUTE = 0.0016, 0.0011


def team_goals(rates: Rates) -> float:
    """For a team and game."""
    return max((rates.skaters.goals * rates.skaters.games).sum() / rates.teams.games.sum(), 1)


def fair_passing(rates: Rates, minutes: np.ndarray) -> np.ndarray:
    """`minutes` are those that he plays in a game."""
    skaters = rates.skaters.assign(minutes=minutes)
    totals = skaters[[*_CREDIT, "minutes"]].mul(skaters.games, axis=0).groupby(skaters.defenseman).transform("sum")
    credit = _CREDIT_FOR_PLUS_MINUS * beside_teammates(skaters)
    for figure, share in _CREDIT.items():
        credit += share * (skaters[figure] - minutes * totals[figure] / totals.minutes.clip(lower=1))
    a_minute = team_goals(rates) * np.where(skaters.defenseman, _DEFENSEMAN_A_MINUTE, _FORWARD_A_MINUTE)
    danger = AVERAGE_DANGER + skaters.trust * credit / (a_minute * minutes) - _OFF_FOR_DOUBT * (1 - skaters.trust)
    return danger.to_numpy()
