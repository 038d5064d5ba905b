"""Rules 6.1, 6.4 and 9.4: reading a shooting column and a goalie's card."""

from sim.kernel.runtime.declarations import either, inline_rule
from sim.kernel.runtime.dice import misses_split, roll_row, roll_row_if, stream_of
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.recorder import note, record_if
from sim.kernel.runtime.state import Game, Goalie, Skater
from sim.model.codes import GOAL, GOALIE_RATING, HELD, REB


@inline_rule
def read_shooter(g: Game, shooter: Skater, kind: int, plus_counts: bool, one_on_one: bool) -> int:
    """Rule 6.1."""
    who = shooter.player_id
    purpose, split_roll = (Roll.ONE_ON_ONE_SHOT, Roll.ONE_ON_ONE_SPLIT) if one_on_one else (Roll.SHOT, Roll.SPLIT)
    result = shooter.shooting[min(kind, REB), roll_row(g, purpose, who)]
    stopped = misses_split(g, True, split_roll, result.splits[int(plus_counts)], True)
    outcome = either(stopped, HELD, result.outcome)
    note(g, Note.READ, who, outcome, min(kind, REB))
    return outcome


@inline_rule
def read_goalie(g: Game, goalie: Goalie, so_far: int, may_be_penalised: bool, one_on_one: bool) -> int:
    """Rules 6.4 and 9.4: his card's result if the shooter's was GOALIE RATING, and otherwise the shooter's."""
    who, tested = goalie.player_id, so_far == GOALIE_RATING
    purpose, split_roll = (Roll.ONE_ON_ONE_GOALIE, Roll.ONE_ON_ONE_SPLIT) if one_on_one else (Roll.GOALIE, Roll.SPLIT)
    result = goalie.column[roll_row_if(g, tested, stream_of(purpose), purpose, who)]
    stopped = misses_split(g, tested, split_roll, result.splits[int(may_be_penalised)], result.outcomes[0] == GOAL)
    outcome = either(stopped, HELD, result.outcomes[int(goalie.fatigued)])
    record_if(g, tested, Note.READ, who, outcome, 0)
    return either(tested, outcome, so_far)
