"""The numbers that the fit moves, where they start, and the cards that they give.

His goals are fitted whatever the passes that he gets, so better passes make the passer worth more and the scorers less.
With equal passers, the scorer would get all the credit for a goal. Here an assist gets nearly as much.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sim.cardmaker import columns
from sim.cardmaker.columns import D20, ROLLS
from sim.cardmaker.rates import Rates, beside_teammates, checking, team_goals, z_score
from sim.cardmaker.ratings import SHUTDOWN
from sim.model.codes import BEST_ASSIST, PENALTY_RATINGS
from sim.model.league import Charts, League, Skater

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
_PASSING_FOR_LOOSENESS = 1.2  # beyond a looseness of 1 his checking can do no more, and his passes make up for it
_RUSHES_FROM, _RUSHES_FOR_ON_NET = 0.35, 1.2  # a heavy shooter also turns his takeaways into chances
_FEWEST_REBOUNDS = 0.1
_SCORE_EFFECT_FOR_FORM = 24
# A goalie's PENALTY split, for a minute a game; the minutes and games that steady his rate; and the usual rate.
_SPLIT_A_MINUTE, _STEADY_PIM, _STEADY_GAMES, _USUAL_GOALIE_PIM = 50, 1, 20, 0.04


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
    defense: np.ndarray  # added to his Defense rating, where rule 13.14 makes that count
    hidden_worth: np.ndarray  # goals a game that sitting him out showed, beyond what his card seemed to be worth
    fouls: np.ndarray  # penalty minutes for each reading of his Defense column
    # For each goalie, the odds of a goal on his card; for each team, the share of chances that its checkers allow.
    goalie_odds: np.ndarray
    team_allows: np.ndarray
    team_killing: np.ndarray  # added to its PK defense ratings. Goals against a short-handed team are nobody's minus
    # For the league.
    severity: float = 0.0  # more makes Penalty ratings worse, so the same minutes give fewer power plays
    penalty_killing: float = 0.0  # more raises PK defense and SH breakaway ratings
    power_play: float = 1.0  # scales every skater's power-play goals, to make up for those who cannot reach theirs
    empty_net: float = 11  # odds.empty_net, before rounding
    pull_cards: int = 1  # rules.pull_goalie_cards, where that is fitted
    point_cards: float = 10  # rules.play_for_the_point_cards, before rounding
    overtime_push: float = 0.0
    home_push: float = 0.0
    early_pull: float = 0.0  # how many cards sooner a team that is two or three behind pulls its goalie
    form: float = 0.0  # more gives more shutouts, by odds.big_save; below 0 it gives fewer, by rules.score_effect
    stretch: float = 1.0  # every plus/minus is aimed this much wider than it was, as the best fall short of their aim
    restraint: float = 0.3  # how hard looseness is pulled back toward 0
    for_plus_minus: float = 0.05  # under the shift chart, what a gap in plus/minus counts for beside one in worth
    grace: float = 0.0  # the share of a step in Assist that is never rounded up
    loosest: float = 2.0  # beyond 1 a checker allows breakaways, which bring too many penalty shots for today
    one_on_one: float = 0.26  # the shootout odds of a skater with SHOT ★

    def numbers(self) -> dict[str, int]:
        """The numbers of the rules and the odds that may be fitted, by their keys."""
        numbers = {
            "empty_net": self.empty_net,
            "pull_goalie_cards": self.pull_cards,
            "big_save": D20 * max(self.form, 0) ** 0.5,  # shutouts rise about as its square
            "score_effect": _SCORE_EFFECT_FOR_FORM * max(-self.form, 0),
            "play_for_the_point_cards": self.point_cards,
            "overtime_push": self.overtime_push,
            "home_push": self.home_push,
        }
        return {key: round(number) for key, number in numbers.items()}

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
        defense=np.zeros(len(skaters)),
        hidden_worth=np.zeros(len(skaters)),
        fouls=(skaters.pim * np.where(defenseman, _FOULS_DEFENSEMAN, _FOULS_FORWARD)).to_numpy(),
        goalie_odds=np.full(len(rates.goalies), columns.GOALIE_ODDS),
        loosest=1 if for_worth else 2,
        grace=_GRACE_FOR_WORTH * for_worth,
        team_allows=np.full(len(rates.teams), _TEAM_ALLOWS),
        team_killing=np.zeros(len(rates.teams)),
    )


class CardWriter:
    """`blank` is the league with every rating that is not fitted, and no columns."""

    def __init__(self, blank: League, rates: Rates, roles: pd.DataFrame, charts: Charts) -> None:
        self.blank, skaters, goalies = blank, rates.skaters, rates.goalies
        self._team, self._goalie_team = skaters.team_row.to_numpy(), goalies.team_row.to_numpy()
        self._roughness = np.log(skaters.pim.to_numpy() + _FEWEST_MINUTES)
        self._minutes = np.array([_average_minutes(rating, charts) for rating in PENALTY_RATINGS])
        self._stars = np.array([skater.shot_stars for skater in blank.skaters])
        self._defense = np.array([skater.defense for skater in blank.skaters])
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
        more = _PK_FOR_LEVER * min(levers.penalty_killing, _PK_MOST_LEVER) + levers.team_killing[self._team]
        rating = _rating(self._pk_defense + more, 1, 4)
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
        own, team_allows = np.clip(levers.looseness, -1, 1), levers.team_allows[self._team]
        passing = np.clip(levers.passing, 0, columns.MOST_DANGER) + levers.passing_trim
        passing -= _PASSING_FOR_LOOSENESS * (levers.looseness - own)
        unchanged = ("on_net", "inside_odds", "pp_bonus")
        return pd.DataFrame(
            {
                "offense": _rating(levers.offense, 1, 4),
                "defense": _rating(self._defense + levers.defense, 1, 5),
                "half_assists": _rating(2 * levers.assist_rating(), 0, 2 * BEST_ASSIST),
                "penalty": np.take(PENALTY_RATINGS, penalty).astype(object),
                "pk_defense": pk_defense,
                "sh_breakaway": _rating(breakaways, 0, 6),
                "one_on_one": levers.one_on_one * (1 + _SHOOTOUT_A_STAR * (self._stars - 1)),
                "fouls": np.minimum(levers.fouls / self._minutes[penalty], _FULL),
                "allowed": np.clip(team_allows + _ALLOWS_FOR_LOOSENESS * own, 0, 1),
                # A team that can allow no more chances, or no fewer, allows better or poorer ones.
                "looseness": np.minimum(levers.looseness, levers.loosest) + team_allows - np.clip(team_allows, 0, 1),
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
        defense=fit.defense,
        assist=(fit.half_assists + 1) // 2,
        assist_star=fit.half_assists % 2 == 1,
        penalty=fit.penalty,
        pk_defense=None if fit.pk_defense == fit.defense else fit.pk_defense,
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
