"""Exact odds one on one (rule 12), worked out from the cards and charts with no dice."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from sim.model.codes import GOAL, GOALIE_RATING, HELD_IF_FRESH, REBOUND
from sim.model.errors import InputError, shown
from sim.model.league import Charts, Goalie, League, Skater
from sim.model.moves import find_cards
from sim.model.values import STAR_SPELLINGS
from sim.model.vocabulary import GOALIE_RESULTS, SHOT_RESULTS, Shot

SHOT_RATINGS = tuple(STAR_SPELLINGS)
SAVE_RATINGS = tuple(rating for rating in STAR_SPELLINGS if rating >= 0)
WAYS_TO_ROLL = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)  # 2 to 12


def chart_odds(charts: Charts, shot: float, save: float) -> Fraction:
    """Rule 12.2: the chance of a goal for a SHOT rating against a SHOT SAVE rating."""
    third_die = charts["outcome"][STAR_SPELLINGS[save]][SHOT_RATINGS.index(shot)]
    faces = {"SAVE": 0, "GOAL": 6, "DEKE": third_die, "SHOT": third_die}
    rolls = zip(WAYS_TO_ROLL, charts["net_approach"]["rolls"], strict=True)
    return Fraction(sum(ways * faces[approach] for ways, approach in rolls), 36 * 6)


def base_odds(shooter: Skater, goalie: Goalie, fatigued: bool = False) -> Fraction:
    """Rule 12.1: the chance of a goal from the two men's cards."""
    return _base_odds(shooter, _beaten(goalie, fatigued))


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


def odds_on_the_average_goalie(league: League, charts: Charts, method: str) -> Callable[[Skater], Fraction]:
    """A skater's chance on a fresh goalie drawn from the league in proportion to Start %."""
    goalies = [goalie for goalie in league.goalies if not goalie.sits_out]
    starts = [Fraction(goalie.start_pct) for goalie in goalies]
    if not any(starts):
        starts = [Fraction(1)] * len(goalies)
    total = sum(starts)
    shares = [(goalie, share / total) for goalie, share in zip(goalies, starts, strict=True)]
    if method == "base":
        beaten = sum((share * _beaten(goalie, False) for goalie, share in shares), Fraction())
        return lambda shooter: _base_odds(shooter, beaten)
    by_save = dict.fromkeys(SAVE_RATINGS, Fraction())
    for goalie, share in shares:
        by_save[goalie.save_stars] += share
    by_shot = {
        shot: sum((share * chart_odds(charts, shot, save) for save, share in by_save.items()), Fraction())
        for shot in SHOT_RATINGS
    }
    return lambda shooter: by_shot[shooter.shot_stars]


def _base_odds(shooter: Skater, beaten: Fraction) -> Fraction:
    """A result with a + is good for a forward only."""
    column = [SHOT_RESULTS[word] for word in shooter.rebound]
    plus = not shooter.is_defenseman
    return _chance(column, (REBOUND, GOAL), plus) + _chance(column, (GOALIE_RATING,), plus) * beaten


def _beaten(goalie: Goalie, fatigued: bool) -> Fraction:
    return _chance([GOALIE_RESULTS[word] for word in goalie.rolls], (GOAL, HELD_IF_FRESH) if fatigued else (GOAL,))


def _chance(column: Iterable[Shot], outcomes: tuple[int, ...], plus: bool = False) -> Fraction:
    """Of rolling one of these outcomes, and making its split if it has one."""
    rolls = zip(WAYS_TO_ROLL, column, strict=True)
    return Fraction(sum(ways * s.split for ways, s in rolls if s.outcome in outcomes and (plus or not s.plus)), 36 * 20)
