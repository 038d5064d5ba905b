"""What may be printed on cards and charts, in the rulebook's spelling."""

from collections.abc import Iterable
from itertools import product

from sim.model.values import choice

POSITIONS = ("LW", "C", "RW", "LD", "RD")
KILLERS = ("LW", "RW", "LD", "RD")
TARGETS = (*POSITIONS, "ANY", "ANY2", "ANY3", "ANY4")
CHANCES = ("OUT", "DRIVE", "IN", "REB", "BKW")
PENALTY_RATINGS = ("AA", "A", "B", "C", "D")
INJURY_RATINGS = ("AAA", "AA", "A", "B", "C", "D", "F")


def joined(firsts: Iterable[str], seconds: Iterable[str]) -> list[str]:
    return [f"{first}-{second}" for first, second in product(firsts, seconds)]


def _splits(result: str) -> list[str]:
    return [result, *(f"{result} 1-{top}" for top in range(1, 21))]


_CLEARED = [*joined(["X"], POSITIONS), "X-ANY D PLAYER"]
_A_CHANCE = "OUT, DRIVE, IN, REB or BKW, a dash, and a position, ANY or ANY2 to ANY4"

shot_result = choice(
    [*_splits("GOAL"), *_splits("GOAL+"), "GOALIE RATING", "GOALIE RATING+", *_CLEARED, "X", "X-REB", "LOSE"],
    "a shot result (rule 6.1): GOAL, GOAL+, either with a split from 1-1 to 1-20, GOALIE RATING, GOALIE RATING+, "
    "X, X-LW or another position, X-ANY D PLAYER, X-REB or LOSE",
)
passing_result = choice(
    [*joined(CHANCES, TARGETS), "LOSE", "LOOSE"],
    f"a Passing result (rule 5.1): LOSE, LOOSE or a chance for a teammate such as IN-LW ({_A_CHANCE})",
)
defending_result = choice(
    ["TAKE", *joined(["TAKE", "ALLOW"], ["OUT", "DRIVE", "IN", "BKW"]), *_splits("PENALTY")],
    "a Defense result (rule 4.3): TAKE, TAKE- or ALLOW- with OUT, DRIVE, IN or BKW, PENALTY, or PENALTY 1-1 to 1-20",
)
goalie_result = choice(
    [*_splits("GOAL"), *_CLEARED, "REBOUND", "FACEOFF", "FACEOFF*", *_splits("PENALTY")],
    "a goalie's result (rule 6.4): GOAL, PENALTY, either with a split from 1-1 to 1-20, X-LW or another position, "
    "X-ANY D PLAYER, REBOUND, FACEOFF or FACEOFF*",
)
action = choice(
    ["PASS", "DEFENSE", "LOSE", "LOOSE", *joined(CHANCES, ["SELF", *TARGETS])],
    f"a play (rule 3.2): PASS, DEFENSE, LOSE, LOOSE or a chance such as IN-LW or OUT-SELF ({_A_CHANCE})",
)
