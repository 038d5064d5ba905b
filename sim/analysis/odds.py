"""Exact odds one on one (rule 12), worked out from the cards and charts with no dice."""

from collections.abc import Callable
from fractions import Fraction

from sim.model.codes import GOAL, GOALIE_RATING, HELD_IF_FRESH, REBOUND
from sim.model.errors import InputError, shown
from sim.model.league import Charts, Column, Goalie, League, Skater
from sim.model.moves import find_cards
from sim.model.settings import Rules
from sim.model.values import STAR_SPELLINGS
from sim.model.vocabulary import shot_as_played

SHOT_RATINGS = tuple(STAR_SPELLINGS)
SAVE_RATINGS = tuple(rating for rating in STAR_SPELLINGS if rating >= 0)
WAYS_TO_ROLL = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)  # 2 to 12


def chart_odds(charts: Charts, shot: float, save: float) -> Fraction:
    """Rule 12.2: the chance of a goal for a SHOT rating against a SHOT SAVE rating."""
    third_die = charts["outcome"][STAR_SPELLINGS[save]][SHOT_RATINGS.index(shot)]
    faces = {"SAVE": 0, "GOAL": 6, "DEKE": third_die, "SHOT": third_die}
    rolls = zip(WAYS_TO_ROLL, charts["net_approach"]["rolls"], strict=True)
    return Fraction(sum(ways * faces[approach] for ways, approach in rolls), 36 * 6)


def base_odds(shooter: Skater, goalie: Goalie, rules: Rules, fatigued: bool = False) -> Fraction:
    """Rule 12.1: the chance of a goal from the two men's cards."""
    return _base_odds(shooter, beaten_odds(goalie, rules, fatigued), rules)


def find_pair(league: League, shooter: str, goalie: str) -> tuple[Skater, Goalie]:
    """Two men by name or `person`. Of one who was on several teams, the card that plays the most."""
    skaters, goalies = (
        [league.players[card] for card in find_cards(league, name, option)]
        for name, option in ((shooter, "--shooter"), (goalie, "--goalie"))
    )
    shooting = [card for card in skaters if isinstance(card, Skater)]
    in_goal = [card for card in goalies if isinstance(card, Goalie)]
    if not shooting:
        raise InputError(f"--shooter {shown(shooter)} is a goalie; name a skater")
    if not in_goal:
        raise InputError(f"--goalie {shown(goalie)} is a skater; name a goalie")
    return max(shooting, key=lambda card: card.games), max(in_goal, key=lambda card: card.start_pct)


def odds_on_the_average_goalie(league: League, charts: Charts, rules: Rules) -> Callable[[Skater], Fraction]:
    """A skater's chance on a fresh goalie drawn from the league in proportion to Start %."""
    goalies = [goalie for goalie in league.goalies if not goalie.sits_out]
    starts = [Fraction(goalie.start_pct) for goalie in goalies]
    if not any(starts):
        starts = [Fraction(1)] * len(goalies)
    total = sum(starts)
    shares = [(goalie, share / total) for goalie, share in zip(goalies, starts, strict=True)]
    if rules.shootout == "base":
        beaten = sum((share * beaten_odds(goalie, rules) for goalie, share in shares), Fraction())
        return lambda shooter: _base_odds(shooter, beaten, rules)
    by_save = dict.fromkeys(SAVE_RATINGS, Fraction())
    for goalie, share in shares:
        by_save[goalie.save_stars] += share
    by_shot = {
        shot: sum((share * chart_odds(charts, shot, save) for save, share in by_save.items()), Fraction())
        for shot in SHOT_RATINGS
    }
    return lambda shooter: by_shot[shooter.shot_stars]


def shooting_odds(shooter: Skater, rules: Rules) -> tuple[Fraction, Fraction]:
    """The chances that his own card scores, and that it sends the shot on to the goalie's."""
    plus = not (shooter.is_defenseman and rules.one_on_one_defense_handicap)
    scoring = (GOAL, REBOUND) if rules.one_on_one_rebound_goal else (GOAL,)
    return _chance(shooter.rebound, scoring, rules, plus), _chance(shooter.rebound, (GOALIE_RATING,), rules, plus)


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
