"""The conversion to expect in a league's shootouts, worked out with no dice.

Each attempt's odds are exact. Who shoots is estimated: a skater is there as often as his Games say, the best go
first, and goalies are fresh and play by their Start %.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS, beaten_odds, chart_odds, shooting_odds
from sim.model.codes import MOST_SHOOTOUT_ROUNDS, NEVER
from sim.model.league import Goalie, Skater
from sim.model.setup import Setup


def expected_conversion(setup: Setup) -> float:
    """The share of shootout attempts that score, by the method in force."""
    by_round = _odds_by_round(setup)
    tries = list(_tries_by_round(by_round, setup.settings.rules.shootout_rounds))
    return float(np.average(np.resize(by_round, len(tries)), weights=tries))


def _odds_by_round(setup: Setup) -> np.ndarray:
    """The average odds of a team's first shooter, of its second, and so on."""
    league = setup.league
    goalies = [goalie for goalie in league.goalies if not goalie.sits_out]
    by_team: dict[str, list[Skater]] = {team.team: [] for team in league.teams}
    for skater in league.skaters:
        by_team[skater.team] += [] if skater.sits_out else [skater]
    rosters = list(by_team.values())
    odds, kind_of = _odds_on_each_kind(setup, [skater for roster in rosters for skater in roster], goalies)
    opposed = np.array(list(by_team))[:, None] != [goalie.team for goalie in goalies]
    starts = opposed * [goalie.start_pct or 1e-9 for goalie in goalies]
    met = starts @ np.eye(odds.shape[1])[kind_of]  # by team and kind of goalie

    # By team, place in the shooting order and kind of goalie. A short roster is filled with men who are never there.
    listed = np.arange(max(map(len, rosters))) < np.array([[len(roster)] for roster in rosters])
    own, there, asked = np.zeros((3, *listed.shape, odds.shape[1]))
    own[listed] = odds
    there[listed] = [[_how_often_there(setup, skater)] for roster in rosters for skater in roster]
    asked[listed] = [[skater.shootout_order or NEVER] for roster in rosters for skater in roster]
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


def _how_often_there(setup: Setup, skater: Skater) -> float:
    paced = setup.settings.rules.skater_usage
    return min(1, max(skater.games, 0.01) / setup.league.season_games) if paced else 1


def _odds_on_each_kind(setup: Setup, skaters: list[Skater], goalies: list[Goalie]) -> tuple[np.ndarray, np.ndarray]:
    """Each skater's odds on each kind of goalie, and which kind each goalie is."""
    rules = setup.settings.rules
    if rules.shootout == "chart":
        chart = np.array([[chart_odds(setup.charts, shot, save) for save in SAVE_RATINGS] for shot in SHOT_RATINGS])
        rows = [SHOT_RATINGS.index(skater.shot_stars) for skater in skaters]
        return chart.astype(float)[rows], np.array([SAVE_RATINGS.index(goalie.save_stars) for goalie in goalies])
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
