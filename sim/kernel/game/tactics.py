"""Rules 13.1 to 13.3: the optional rules."""

import numpy as np

from sim.kernel.game.shifts import is_regular_season_overtime
from sim.kernel.runtime.compiling import inline_rule, rule
from sim.kernel.runtime.events import Note
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import AS_USUAL, BKW, CAUTIOUS, DRIVE, IN, NULL, OUT, PRESSING, REB, REGULATION_CARDS

PULL_FROM, CAUTIOUS_FROM = REGULATION_CARDS - 3, REGULATION_CARDS - 10

# What OUT, IN, REB, BKW and DRIVE become.
BECOMES = np.zeros((3, 8), np.uint8)
BECOMES[AS_USUAL, :5] = OUT, IN, REB, BKW, DRIVE
BECOMES[PRESSING, :5] = IN, IN, REB, BKW, IN
BECOMES[CAUTIOUS, :5] = OUT, OUT, REB, BKW, OUT


@inline_rule
def chance_as_played(side: Side, kind: int) -> int:
    return BECOMES[side.tactic, kind]


@rule
def choose_tactic(g: Game, side: Side) -> None:
    """From CAUTIOUS_FROM on, this is called at each line change, after each goal, and at PULL_FROM."""
    behind = g.sides[side.side ^ 1].goals - side.goals
    in_regulation = g.card < REGULATION_CARDS
    side.net_empty = g.rules.pull_goalie and in_regulation and g.card >= PULL_FROM and 1 <= behind <= 2  # 13.2
    side.tactic = AS_USUAL
    if side.net_empty or (g.rules.open_ice_overtime and is_regular_season_overtime(g)):  # 13.1
        side.tactic = PRESSING
    elif g.rules.play_for_the_point and in_regulation and g.playoff_round == 0 and behind == 0:  # 13.3
        side.tactic = CAUTIOUS
    if side.net_empty:
        note(g, Note.NET_EMPTY, g.goalies[side.goalie].player_id, side.side, 0)
    if side.tactic != AS_USUAL:
        note(g, Note.TACTIC, NULL, side.side, side.tactic)


@inline_rule
def next_tactics(g: Game, line_change: int) -> int:
    """The next card at which a tactic could change without a goal. CAUTIOUS_FROM is a line change already."""
    return min(line_change, PULL_FROM) if g.rules.pull_goalie and g.card < PULL_FROM else line_change
