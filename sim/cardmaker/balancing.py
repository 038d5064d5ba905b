"""Brings each card's worth into line with its player's statistics, under the shift chart (13.4).

Fitting a card's goals settles much of its worth, partly by accident: a man with poor linemates gets a potent card. His
passes and his checking make up the difference. This needs lines that mix. Where three men share every shift, their
passes only trade goals among them.
"""

import numpy as np

from sim.cardmaker.columns import MOST_DANGER
from sim.cardmaker.levers import Levers
from sim.cardmaker.passing import AVERAGE_DANGER, team_goals
from sim.cardmaker.rates import Rates
from sim.cardmaker.trials import Trial
from sim.cardmaker.value import deserved_worth, likely_worth, mean_by
from sim.model.league import League

_FOR_LOOSENESS = -0.8  # what a looseness of 1 is worth, where passes with a danger of 1 more are worth 1
_DEPTH_FORWARD, _DEPTH_DEFENSEMAN = 11, 5  # from these places among his team's scorers, he is a depth player


def balance_worth(
    levers: Levers, rates: Rates, league: League, trial: Trial, too_many_pluses: np.ndarray, gain: float, passes: bool
) -> None:
    """Passes move assists as well, so they are left alone once the ratings are."""
    skaters, time = rates.skaters, trial.skaters["games"] * trial.minutes
    weight = levers.for_plus_minus
    lacking = deserved_worth(rates) - likely_worth(rates, league, trial.minutes) - levers.hidden_worth
    lacking = (lacking - weight * too_many_pluses) / np.sqrt(1 + weight) * 1000 / trial.minutes / team_goals(rates)
    # A team's goals are fitted, so what some of its men gain the others must lose. Its depth players give most.
    lacking -= mean_by(lacking, time, skaters.defenseman)
    points = (skaters.goals + skaters.assists) * skaters.trust**2
    place = points.groupby([skaters.team_row, skaters.defenseman]).rank(ascending=False)
    gives = (place / np.where(skaters.defenseman, _DEPTH_DEFENSEMAN, _DEPTH_FORWARD)).clip(upper=1) ** 2
    lacking -= gives * mean_by(lacking, time, skaters.team_row) / mean_by(gives, time, skaters.team_row).clip(lower=0.1)

    def moved(lever: np.ndarray, for_one: float, usual: float) -> np.ndarray:
        """Each lever takes half of the gap. A team's mean is held, or one that has run out of range would drift."""
        drift = mean_by(lever, time, skaters.team_row) - usual
        return lever + gain * (lacking / 2 / for_one - drift).to_numpy()

    levers.looseness = np.clip(moved(levers.looseness, _FOR_LOOSENESS, 0), -1, 1)
    if passes:
        levers.passing = np.clip(moved(levers.passing, 1, AVERAGE_DANGER), 0, MOST_DANGER)
