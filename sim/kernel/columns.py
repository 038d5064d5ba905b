"""Rules 6.1, 6.4 and 9.4: reading a shooting column and a goalie's card."""

from sim.kernel.codes import GOAL, GOALIE_PENALTY, HELD, HELD_IF_FRESH, REB
from sim.kernel.compiling import inline_rule
from sim.kernel.dice import makes_split, roll_row
from sim.kernel.events import Note, Roll
from sim.kernel.recorder import note
from sim.kernel.state import Game, Goalie, Skater


@inline_rule
def read_shooter(g: Game, shooter: Skater, kind: int, plus_counts: bool, one_on_one: bool) -> int:
    """Rule 6.1."""
    who = shooter.today.player_id
    row = roll_row(g, Roll.ONE_ON_ONE_SHOT if one_on_one else Roll.SHOT, who)
    result = shooter.shooting[min(kind, REB), row]
    outcome = result.outcome + 0
    if result.plus > plus_counts or not makes_split(
        g, Roll.ONE_ON_ONE_SPLIT if one_on_one else Roll.SPLIT, result.split
    ):
        outcome = HELD
    note(g, Note.READ, who, outcome, 0)
    return outcome


@inline_rule
def read_goalie(g: Game, goalie: Goalie, play_goes_on: bool, one_on_one: bool) -> int:
    """Rules 6.4 and 9.4."""
    who = goalie.today.player_id
    result = goalie.column[roll_row(g, Roll.ONE_ON_ONE_GOALIE if one_on_one else Roll.GOALIE, who)]
    outcome = result.outcome + 0
    if outcome == HELD_IF_FRESH:
        outcome = GOAL if goalie.fatigued else HELD
    elif (outcome == GOALIE_PENALTY and not play_goes_on) or not makes_split(
        g, Roll.ONE_ON_ONE_SPLIT if one_on_one else Roll.SPLIT, result.split
    ):
        outcome = HELD
    note(g, Note.READ, who, outcome, 0)
    return outcome
