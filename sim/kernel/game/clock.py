"""Rules 3.3, 8.2 and 8.7: when things happen, and when the game runs out of cards."""

from typing import Any

from sim.kernel.runtime.declarations import either, inline_rule, rule
from sim.kernel.runtime.dice import roll, roll_two
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import CARD_SECONDS, HOME, NULL, PERIOD_CARDS, PERIOD_SECONDS, REGULATION_CARDS, VISITOR


@inline_rule
def elapsed(count: int) -> int:
    """Cards or seconds of a game. The mask tells the compiler that they are not negative, so dividing is quicker."""
    return count & 0xFFFF


@inline_rule
def is_level(g: Game) -> bool:
    return g.sides[HOME].goals == g.sides[VISITOR].goals


@inline_rule
def final_card(g: Game) -> int:
    """Rule 8.2, as the score stands."""
    return either(is_level(g), g.last_card, REGULATION_CARDS - 1)


@inline_rule
def end_of_period(g: Game, card: int) -> int:
    """The first card after the period that this one is in."""
    return min((elapsed(card) // PERIOD_CARDS + 1) * PERIOD_CARDS, g.last_card + 1)


@inline_rule
def time_the_whistle(g: Game) -> None:
    """Rule 3.3, for a penalty or an injury."""
    g.clock = max(g.clock, g.card * CARD_SECONDS)


@rule
def time_the_goal(g: Game, card: int) -> None:
    """Rule 3.3."""
    seconds = max(card * CARD_SECONDS + roll_two(g, Roll.GOAL_TIME, 20), g.clock + 1)
    buzzer = end_of_period(g, max(card, elapsed(g.clock) // CARD_SECONDS)) * CARD_SECONDS
    g.clock = min(seconds, buzzer - 1)


@rule
def card_of_power_play_goal(g: Game) -> int:
    """Rule 8.7. The goal is not yet on the board."""
    return min(g.card + (roll(g, Roll.GOAL_CARD, NULL, 6) - 1) // 2, g.flipped_until - 1, final_card(g))


@inline_rule
def set_time(row: Any, clock: int) -> None:
    row.period, row.time_s = elapsed(clock) // PERIOD_SECONDS + 1, elapsed(clock) % PERIOD_SECONDS


@inline_rule
def stamp(g: Game, row: Any, side: Side) -> None:
    """Fills in when a goal, penalty or injury came, and for which team."""
    row.season, row.game, row.team = g.season, g.game, side.team
    set_time(row, g.clock)
