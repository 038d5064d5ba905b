"""Exact odds one on one (rule 12), and the conversion to expect in a league's shootouts, worked out with no dice.

Each attempt's odds are exact. Who shoots is estimated: a skater is there as often as his Games say, the best go
first, and goalies are fresh and play by their Start %.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.model.codes import (
    EASY_GOAL,
    EASY_SAVE,
    GOAL,
    GOALIE_RATING,
    HELD_IF_FRESH,
    MOST_SHOOTOUT_ROUNDS,
    NEVER,
    REBOUND,
)
from sim.model.errors import InputError
from sim.model.league import Charts, Column, Goalie, League, Skater, Team, once_for_the_same_tuples
from sim.model.rosters import find_cards
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.model.vocabulary import shot_as_played
from sim.model.words import option, shown

SHOT_RATINGS = tuple(STAR_SPELLINGS)
SAVE_RATINGS = tuple(rating for rating in STAR_SPELLINGS if rating >= 0)
WAYS_TO_ROLL = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)  # 2 to 12
IN_DOUBT = 2  # after EASY_SAVE and EASY_GOAL


def chart_odds(charts: Charts, shot: float, save: float) -> Fraction:
    """Rule 12.2: the chance of a goal for a SHOT rating against a SHOT SAVE rating."""
    third_die = charts["outcome"][STAR_SPELLINGS[save]][SHOT_RATINGS.index(shot)]
    return _odds_with(third_die, *charts["net_approach"]["rolls"])


@lru_cache(maxsize=64)
def _odds_with(third_die: int, *approaches: str) -> Fraction:
    faces = {"SAVE": 0, "GOAL": 6, "DEKE": third_die, "SHOT": third_die}
    rolls = zip(WAYS_TO_ROLL, approaches, strict=True)
    return Fraction(sum(ways * faces[approach] for ways, approach in rolls), 36 * 6)


def base_odds(shooter: Skater, goalie: Goalie, rules: Rules, fatigued: bool = False) -> Fraction:
    """Rule 12.1: the chance of a goal from the two men's cards."""
    return _base_odds(shooter, beaten_odds(goalie, rules, fatigued), rules)


def find_pair(league: League, shooter: str, goalie: str) -> tuple[Skater, Goalie]:
    """Two men by name or `person`. Of one who was on several teams, the card that plays the most."""
    skaters, goalies = (
        [league.players[card] for card in find_cards(league, name, option(role))]
        for name, role in ((shooter, "shooter"), (goalie, "goalie"))
    )
    shooting = [card for card in skaters if isinstance(card, Skater)]
    in_goal = [card for card in goalies if isinstance(card, Goalie)]
    if not shooting:
        raise InputError(f"{option('shooter')} {shown(shooter)} is a goalie; name a skater")
    if not in_goal:
        raise InputError(f"{option('goalie')} {shown(goalie)} is a skater; name a goalie")
    return max(shooting, key=lambda card: card.games), max(in_goal, key=lambda card: card.start_pct)


def odds_on_the_average_goalie(league: League, charts: Charts, rules: Rules) -> Callable[[Skater], Fraction]:
    """A skater's chance on a fresh goalie drawn from the league in proportion to Start %."""
    shares, by_save = _shares_of_starts(league.goalies)
    if rules.shootout == "base":
        beaten = sum((share * beaten_odds(goalie, rules) for goalie, share in shares), Fraction())
        return lambda shooter: _base_odds(shooter, beaten, rules)
    by_shot = {
        shot: sum((share * chart_odds(charts, shot, save) for save, share in by_save.items()), Fraction())
        for shot in SHOT_RATINGS
    }
    return lambda shooter: by_shot[shooter.shot_stars]


@once_for_the_same_tuples
def _shares_of_starts(every: Sequence[Goalie]) -> tuple[list[tuple[Goalie, Fraction]], dict[float, Fraction]]:
    """Each goalie's, and each SHOT SAVE rating's."""
    goalies = [goalie for goalie in every if not goalie.sits_out]
    starts = [Fraction(goalie.start_pct) for goalie in goalies]
    if not any(starts):
        starts = [Fraction(1)] * len(goalies)
    total, by_save = sum(starts), dict.fromkeys(SAVE_RATINGS, Fraction())
    shares = [(goalie, share / total) for goalie, share in zip(goalies, starts, strict=True)]
    for goalie, share in shares:
        by_save[goalie.save_stars] += share
    return shares, by_save


def shooting_odds(shooter: Skater, rules: Rules) -> tuple[Fraction, Fraction]:
    """The chances that his own card scores, and that it sends the shot on to the goalie's."""
    scoring, plus = _one_on_one(shooter, rules)
    return _chance(shooter.rebound, scoring, rules, plus), _chance(shooter.rebound, (GOALIE_RATING,), rules, plus)


def first_rolls(shooter: Skater, rules: Rules) -> list[int]:
    """Rule 12.1: of the 36 first rolls, the easy saves, the easy goals, and those that need a split or the goalie."""
    (scoring, plus), rolls = _one_on_one(shooter, rules), [0, 0, 0]
    for ways, result in zip(WAYS_TO_ROLL, shooter.rebound, strict=True):
        shot = shot_as_played(result, rules.goal_split_bonus)
        if (shot.plus and not plus) or not shot.split or shot.outcome not in (*scoring, GOALIE_RATING):
            rolls[EASY_SAVE] += ways
        else:
            rolls[EASY_GOAL if shot.outcome in scoring and shot.split == 20 else IN_DOUBT] += ways
    return rolls


def _one_on_one(shooter: Skater, rules: Rules) -> tuple[tuple[int, ...], bool]:
    """The outcomes that score, and whether his plus results count."""
    scoring = (GOAL, REBOUND) if rules.one_on_one_rebound_goal else (GOAL,)
    return scoring, not (shooter.is_defenseman and rules.one_on_one_defense_handicap)


def beaten_odds(goalie: Goalie, rules: Rules, fatigued: bool = False) -> Fraction:
    return _chance(goalie.rolls, (GOAL, HELD_IF_FRESH) if fatigued else (GOAL,), rules)


def _base_odds(shooter: Skater, beaten: Fraction, rules: Rules) -> Fraction:
    scores, to_the_goalie = shooting_odds(shooter, rules)
    return scores + to_the_goalie * beaten


def _chance(column: Column, outcomes: tuple[int, ...], rules: Rules, plus: bool = False) -> Fraction:
    """Of rolling one of these outcomes, and making its split if it has one."""
    shots = (shot_as_played(result, rules.goal_split_bonus) for result in column)
    rolls = zip(WAYS_TO_ROLL, shots, strict=True)
    return Fraction(sum(ways * s.split for ways, s in rolls if s.outcome in outcomes and (plus or not s.plus)), 36 * 20)


def expected_conversion(setup: Setup) -> float:
    """The share of shootout attempts that score, by the method in force."""
    by_round, rules = _odds_by_round(setup), setup.settings.rules
    if rules.shootout_repeats:
        by_round = np.r_[np.resize(by_round, rules.shootout_rounds), [by_round[0]] * MOST_SHOOTOUT_ROUNDS]
    tries = list(_tries_by_round(by_round, rules.shootout_rounds))
    return float(np.average(np.resize(by_round, len(tries)), weights=tries))


class _Rosters(NamedTuple):
    """What a shootout needs of a league, whatever the chart. A tuning tries hundreds of charts."""

    skaters: list[Skater]  # team by team
    goalies: list[Goalie]
    listed: np.ndarray  # by team and place, whether its roster is that long
    starts: np.ndarray  # by team and goalie, how often it faces him
    figures: np.ndarray  # by skater: his games, his turn to shoot, and his column on the chart


@once_for_the_same_tuples
def _rosters(teams: Sequence[Team], every_skater: Sequence[Skater], every_goalie: Sequence[Goalie]) -> _Rosters:
    goalies = [goalie for goalie in every_goalie if not goalie.sits_out]
    by_team: dict[str, list[Skater]] = {team.team: [] for team in teams}
    for skater in every_skater:
        by_team[skater.team] += [] if skater.sits_out else [skater]
    skaters = [skater for roster in by_team.values() for skater in roster]
    sizes = np.array([[len(roster)] for roster in by_team.values()])
    opposed = np.array(list(by_team))[:, None] != [goalie.team for goalie in goalies]
    starts = opposed * [goalie.start_pct or 1e-9 for goalie in goalies]
    figures = [(it.games, it.shootout_order or NEVER, SHOT_RATINGS.index(it.shot_stars)) for it in skaters]
    return _Rosters(skaters, goalies, np.arange(sizes.max()) < sizes, starts, np.array(figures))


def _odds_by_round(setup: Setup) -> np.ndarray:
    """The average odds of a team's first shooter, of its second, and so on."""
    league = setup.league
    rosters = _rosters(league.teams, league.skaters, league.goalies)
    odds, kind_of = _odds_on_each_kind(setup, rosters)
    listed, met = rosters.listed, rosters.starts @ np.eye(odds.shape[1])[kind_of]  # by team and kind of goalie

    # By team, place in the shooting order and kind of goalie. A short roster is filled with men who are never there.
    own, there, asked = np.zeros((3, *listed.shape, odds.shape[1]))
    own[listed] = odds
    games, turns, _ = rosters.figures.T[..., None]
    there[listed] = (games.clip(min=0.01) / league.season_games).clip(max=1) if setup.settings.rules.skater_usage else 1
    asked[listed] = turns
    order = np.lexsort((-own, asked), axis=1)
    own, there = (np.take_along_axis(values, order, axis=1)[..., None] for values in (own, there))

    shot_before = np.zeros((*met.shape, league.forwards + league.defensemen))  # the chance that so many have
    shot_before[..., 0] = 1
    tries, goals = np.zeros((2, *shot_before.shape))
    for place in range(listed.shape[1]):
        shoots = shot_before * there[:, place]
        tries, goals = tries + shoots, goals + shoots * own[:, place]
        shot_before -= shoots
        shot_before[..., 1:] += shoots[..., :-1]
    tried, scored = (np.einsum("tk,tkr->r", met, values) for values in (tries, goals))
    return scored[tried > 0] / tried[tried > 0]


def _odds_on_each_kind(setup: Setup, rosters: _Rosters) -> tuple[np.ndarray, np.ndarray]:
    """Each skater's odds on each kind of goalie, and which kind each goalie is."""
    rules, skaters, goalies = setup.settings.rules, rosters.skaters, rosters.goalies
    if rules.shootout == "chart":
        by_die = np.array([_odds_with(die, *setup.charts["net_approach"]["rolls"]) for die in range(7)], float)
        chart = by_die[[setup.charts["outcome"][STAR_SPELLINGS[save]] for save in SAVE_RATINGS]].T
        return chart[rosters.figures[:, 2]], np.array([SAVE_RATINGS.index(goalie.save_stars) for goalie in goalies])
    beaten, kind_of = np.unique([float(beaten_odds(goalie, rules)) for goalie in goalies], return_inverse=True)
    scores, to_the_goalie = np.array([shooting_odds(skater, rules) for skater in skaters], float).T
    return scores[:, None] + np.outer(to_the_goalie, beaten), kind_of


def _tries_by_round(odds: np.ndarray, rounds: int) -> Iterator[float]:
    """Rule 11.2: the attempts to expect in each round of a shootout, by both teams."""
    going_on = {0: 1.0}  # by the lead of the team that shoots first
    for number, scores in enumerate(np.resize(odds, MOST_SHOOTOUT_ROUNDS).tolist(), 1):
        tries, left = 0.0, max(rounds - number, 0)
        for goal, most_ahead in ((1, left + 1), (-1, left)):
            tries += sum(going_on.values())
            after: dict[int, float] = defaultdict(float)
            for lead, chance in going_on.items():
                after[lead] += chance * (1 - scores)
                after[lead + goal] += chance * scores
            going_on = {lead: chance for lead, chance in after.items() if -left <= lead <= most_ahead}
        yield tries
        if tries < 1e-9:
            return
