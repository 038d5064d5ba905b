"""Rules 13.1 to 13.3: the optional rules."""

import numpy as np

from sim.kernel.game.shifts import is_regular_season_overtime
from sim.kernel.runtime.compiling import inline_rule, rule
from sim.kernel.runtime.events import Note
from sim.kernel.runtime.recorder import note
from sim.kernel.runtime.state import Game, Side
from sim.model.codes import AS_USUAL, BKW, CAUTIOUS, DRIVE, IN, NEVER, NULL, OUT, PRESSING, REB, REGULATION_CARDS

# What OUT, IN, REB, BKW and DRIVE become.
BECOMES = np.zeros((3, 8), np.uint8)
BECOMES[AS_USUAL, :5] = OUT, IN, REB, BKW, DRIVE
BECOMES[PRESSING, :5] = IN, IN, REB, BKW, IN
BECOMES[CAUTIOUS, :5] = OUT, OUT, REB, BKW, OUT


@inline_rule
def chance_as_played(side: Side, kind: int) -> int:
    return BECOMES[side.tactic, kind]


@inline_rule
def pull_from(g: Game) -> int:
    """Rule 13.2: the first card on which a net may be empty."""
    return REGULATION_CARDS - g.rules.pull_goalie * g.rules.pull_goalie_cards


@inline_rule
def cautious_from(g: Game) -> int:
    """Rule 13.3: the first card on which teams may play for the point."""
    return REGULATION_CARDS - g.rules.play_for_the_point * g.rules.play_for_the_point_cards


@inline_rule
def tactics_matter(g: Game) -> bool:
    return g.card >= min(pull_from(g), cautious_from(g))


@rule
def choose_tactic(g: Game, side: Side) -> None:
    """Once tactics matter, this is called at each line change, after each goal, and at `next_tactics`."""
    behind = g.sides[side.side ^ 1].goals - side.goals
    in_regulation = g.card < REGULATION_CARDS
    side.net_empty = in_regulation and g.card >= pull_from(g) and 1 <= behind <= 2  # 13.2
    side.tactic = AS_USUAL
    if side.net_empty or (g.rules.open_ice_overtime and is_regular_season_overtime(g)):  # 13.1
        side.tactic = PRESSING
    elif in_regulation and g.card >= cautious_from(g) and g.playoff_round == 0 and behind == 0:  # 13.3
        side.tactic = CAUTIOUS
    if side.net_empty:
        note(g, Note.NET_EMPTY, g.goalies[side.goalie].player_id, side.side, 0)
    if side.tactic != AS_USUAL:
        note(g, Note.TACTIC, NULL, side.side, side.tactic)


@inline_rule
def next_tactics(g: Game, line_change: int) -> int:
    """The next card at which a tactic could change without a goal."""
    pull, cautious = pull_from(g), cautious_from(g)
    return min(line_change, pull if g.card < pull else NEVER, cautious if g.card < cautious else NEVER)
