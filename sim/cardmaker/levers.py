"""The numbers that the fit moves, and where they start."""

from dataclasses import dataclass

import numpy as np

from sim.cardmaker import columns
from sim.cardmaker.rates import Rates
from sim.cardmaker.ratings import standing


@dataclass
class Levers:
    # For each skater.
    aim: np.ndarray  # the share of his chances that reach the net; past 1, he only rushes more
    finish: np.ndarray  # the odds of a goal from inside
    plus: np.ndarray  # what the power play adds to them, as a share
    credit: np.ndarray  # his Assist rating, before rounding
    credit_step: np.ndarray  # a half for those on the power play, where a `*` counts, and otherwise 1
    offense: np.ndarray  # his Offense rating, before rounding
    vision: np.ndarray  # 0 to 1: how dangerous his passes are
    leak: np.ndarray  # -1 to 1: how much he gives up, beside his teammates
    fouls: np.ndarray  # penalty minutes for each reading of his Defense column
    # For each goalie, the odds of a goal on his card; for each team, the share of chances that its checkers allow.
    goalie_odds: np.ndarray
    openness: np.ndarray
    # For the league.
    temper: float = 0.0  # more makes Penalty ratings worse, so the same minutes give fewer power plays
    killing: float = 0.0  # more raises PK defense and SH breakaway ratings
    power_play: float = 1.0  # scales every skater's power-play goals, to make up for those who cannot reach theirs
    one_on_one: float = 0.26  # the shootout odds of a skater with SHOT ★

    def assist_rating(self) -> np.ndarray:
        """A half stands for the next rating up, with a `*`."""
        return np.round(self.credit / self.credit_step) * self.credit_step


def first_guess(rates: Rates) -> Levers:
    s = rates.skaters
    playmaking = standing(s.assists, s.games).to_numpy()
    pp_rank = (s.pp_goals + s.pp_assists).groupby([s.club, s.defenseman]).rank(ascending=False)
    aim = (0.3 + 0.17 * s.shots).clip(0.2, 1).to_numpy()
    return Levers(
        aim=aim,
        finish=(aim * np.where(s.defenseman, 1.6, 1.1) * (s.goals + 0.002) / (s.shots + 0.02)).clip(0, 0.4).to_numpy(),
        plus=np.full(len(s), 0.2),
        credit=np.clip(4 + 1.3 * playmaking, 0, 9),
        credit_step=np.where(pp_rank <= np.where(s.defenseman, 2, 4), 0.5, 1.0),
        offense=np.interp(standing(s.shots + 3 * s.goals, s.games), [-1.3, -0.4, 0.5, 1.25, 2], [1, 1.5, 2.5, 3.5, 4]),
        vision=np.clip(0.42 + 0.11 * playmaking, 0.2, 0.75),
        leak=np.zeros(len(s)),
        fouls=(s.pim * np.where(s.defenseman, 0.7, 0.95)).to_numpy(),
        goalie_odds=np.full(len(rates.goalies), columns.GOALIE_ODDS),
        openness=np.full(len(rates.teams), 0.5),
    )
