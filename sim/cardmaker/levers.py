"""The numbers that the fit moves, and where they start.

His goals are fitted whatever the passes that he gets, so better passes make the passer worth more and the scorers less.
With equal passers, the scorer would get all the credit for a goal. Here an assist gets nearly as much.
"""

from dataclasses import dataclass

import numpy as np

from sim.cardmaker import columns
from sim.cardmaker.rates import Rates, beside_teammates, z_score
from sim.model.codes import BEST_ASSIST

AVERAGE_DANGER = 0.8
# The goals that his passes are to add, for each of these beyond the average at his position. Left alone, a goal is
# worth 0.75 to its scorer, or 0.45 on the power play, and an assist nothing.
_CREDIT = {"assists": 0.25, "goals": -0.5, "pp_goals": 0.15}
_CREDIT_FOR_PLUS_MINUS = 0.15
_OFF_FOR_DOUBT = 0.2  # a coach who hardly plays him sees something that a few games' figures do not show
# Passes with a danger of 1 more add this share of a team's goals a game, in each minute that he plays.
_FORWARD_A_MINUTE, _DEFENSEMAN_A_MINUTE = 0.0016, 0.0011

# The first guesses. They only need to be near, as the fit moves them.
_ON_NET, _ON_NET_A_SHOT, _LEAST_ON_NET = 0.3, 0.17, 0.2  # for no shots, and more for each shot a game
# An inside chance scores this many times as often as his average one; a defenseman's are mostly from outside.
_INSIDE_FORWARD, _INSIDE_DEFENSEMAN, _BEST_INSIDE_ODDS = 1.1, 1.6, 0.4
_STEADY_GOALS, _STEADY_SHOTS = 0.002, 0.02  # a game, for one who hardly shot
_PP_BONUS, _TEAM_ALLOWS = 0.2, 0.5
# The median playmaker's, and the step for a z-score of 1.
_ASSIST, _ASSIST_STEP = 4, 1.3
_NEARLY_THE_BEST = 0.85 * columns.MOST_DANGER
_GRACE_FOR_WORTH = 0.35  # a rating that is too high must be offset by poorer passes, which cost him worth
_MINUTES_FORWARD, _MINUTES_DEFENSEMAN = 15, 20
_OFFENSE_BY_Z = {-1.3: 1, -0.4: 1.5, 0.5: 2.5, 1.25: 3.5, 2: 4}
_SHOTS_A_GOAL = 3  # toward Offense, a goal counts as this many shots
_FOULS_FORWARD, _FOULS_DEFENSEMAN = 0.95, 0.7  # a defenseman's column is read more often
_POWER_PLAY_FORWARDS, _POWER_PLAY_DEFENSEMEN = 4, 2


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


@dataclass
class Levers:
    # For each skater.
    on_net: np.ndarray  # the share of his chances that reach the net; past 1, he only rushes more
    inside_odds: np.ndarray  # the odds of a goal from inside
    pp_bonus: np.ndarray  # what the power play adds to them, as a share
    assist: np.ndarray  # his Assist rating, before rounding
    assist_step: np.ndarray  # a half for those on the power play, where a `*` counts, and otherwise 1
    offense: np.ndarray  # his Offense rating, before rounding
    passing: np.ndarray  # the danger of his average pass, where an inside chance is 1
    passing_trim: np.ndarray  # added to that, where no Assist rating gives him the right assists
    looseness: np.ndarray  # how much he gives up beside his teammates: by his checking, and by poorer passes
    hidden_worth: np.ndarray  # goals a game that sitting him out showed, beyond what his card seemed to be worth
    fouls: np.ndarray  # penalty minutes for each reading of his Defense column
    # For each goalie, the odds of a goal on his card; for each team, the share of chances that its checkers allow.
    goalie_odds: np.ndarray
    team_allows: np.ndarray
    # For the league.
    severity: float = 0.0  # more makes Penalty ratings worse, so the same minutes give fewer power plays
    penalty_killing: float = 0.0  # more raises PK defense and SH breakaway ratings
    power_play: float = 1.0  # scales every skater's power-play goals, to make up for those who cannot reach theirs
    empty_net: float = 11  # odds.empty_net, before rounding
    point_cards: float = 10  # rules.play_for_the_point_cards, before rounding
    restraint: float = 0.3  # how hard looseness is pulled back toward 0
    for_plus_minus: float = 0.05  # under the shift chart, what a gap in plus/minus counts for beside one in worth
    grace: float = 0.0  # the share of a step in Assist that is never rounded up
    one_on_one: float = 0.26  # the shootout odds of a skater with SHOT ★

    def assist_rating(self) -> np.ndarray:
        """A half stands for the next rating up, with a `*`. One whose passes can hardly get better is rounded up."""
        steps = self.assist / self.assist_step
        return (
            np.where(self.passing > _NEARLY_THE_BEST, np.ceil(steps - self.grace), np.round(steps)) * self.assist_step
        )


def first_guess(rates: Rates, for_worth: bool) -> Levers:
    skaters, defenseman = rates.skaters, rates.skaters.defenseman
    playmaking = z_score(skaters.assists, skaters.games).to_numpy()
    shooting = z_score(skaters.shots + _SHOTS_A_GOAL * skaters.goals, skaters.games)
    pp_rank = (skaters.pp_goals + skaters.pp_assists).groupby([skaters.team_row, defenseman]).rank(ascending=False)
    on_power_play = pp_rank <= np.where(defenseman, _POWER_PLAY_DEFENSEMEN, _POWER_PLAY_FORWARDS)
    on_net = (_ON_NET + _ON_NET_A_SHOT * skaters.shots).clip(_LEAST_ON_NET, 1).to_numpy()
    inside = on_net * np.where(defenseman, _INSIDE_DEFENSEMAN, _INSIDE_FORWARD)
    inside_odds = inside * (skaters.goals + _STEADY_GOALS) / (skaters.shots + _STEADY_SHOTS)
    return Levers(
        on_net=on_net,
        inside_odds=inside_odds.clip(0, _BEST_INSIDE_ODDS).to_numpy(),
        pp_bonus=np.full(len(skaters), _PP_BONUS),
        assist=np.clip(_ASSIST + _ASSIST_STEP * playmaking, 0, BEST_ASSIST),
        assist_step=np.where(on_power_play, 0.5, 1.0),
        offense=np.interp(shooting, list(_OFFENSE_BY_Z), list(_OFFENSE_BY_Z.values())),
        passing=fair_passing(rates, np.where(defenseman, _MINUTES_DEFENSEMAN, _MINUTES_FORWARD)),
        passing_trim=np.zeros(len(skaters)),
        looseness=np.zeros(len(skaters)),
        hidden_worth=np.zeros(len(skaters)),
        fouls=(skaters.pim * np.where(defenseman, _FOULS_DEFENSEMAN, _FOULS_FORWARD)).to_numpy(),
        goalie_odds=np.full(len(rates.goalies), columns.GOALIE_ODDS),
        grace=_GRACE_FOR_WORTH * for_worth,
        team_allows=np.full(len(rates.teams), _TEAM_ALLOWS),
    )
