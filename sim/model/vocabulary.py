"""Everything that may be printed on cards and charts, in the rulebook's spelling, with what it means."""

from collections.abc import Collection, Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from sim.model import codes
from sim.model.codes import CHANCES, POSITIONS
from sim.model.values import Reader, choice

KILLERS = ("LW", "RW", "LD", "RD")
TEAMMATES = codes.TARGETS[: codes.SELF]  # the positions and the ANYs
INJURY_RATINGS = ("AAA", "AA", "A", "B", "C", "D", "F")


class Shot(NamedTuple):
    """A result on a shooting column or a goalie's card."""

    outcome: int
    plus: bool = False
    split: int = 20


class Play(NamedTuple):
    """A result on an action card, the power-play chart, or a Passing or Defense column."""

    play: int
    kind: int = codes.NO_CHANCE
    target: int = codes.HIS_OPPONENT
    split: int = 20


def joined(firsts: Iterable[str], seconds: Iterable[str]) -> list[str]:
    return [f"{first}-{second}" for first, second in product(firsts, seconds)]


def _splits(word: str) -> list[tuple[str, int]]:
    return [(word, 20), *((f"{word} 1-{top}", top) for top in range(1, 21))]


def _plays(*words: str) -> dict[str, Play]:
    return {word: Play(codes.PLAYS.index(word)) for word in words}


def _chances(targets: Iterable[str]) -> dict[str, Play]:
    return {
        f"{kind}-{target}": Play(codes.CHANCE, CHANCES.index(kind), codes.TARGETS.index(target))
        for kind, target in product(CHANCES, targets)
    }


_ON_EITHER_CARD = {
    **{word: Shot(codes.GOAL, split=top) for word, top in _splits("GOAL")},
    **{f"X-{position}": Shot(code) for code, position in enumerate(POSITIONS)},
    "X-ANY D PLAYER": Shot(codes.CLEARED_TO_ANY),
}
SHOT_RESULTS = _ON_EITHER_CARD | {
    **{word: Shot(codes.GOAL, plus=True, split=top) for word, top in _splits("GOAL+")},
    "GOALIE RATING": Shot(codes.GOALIE_RATING),
    "GOALIE RATING+": Shot(codes.GOALIE_RATING, plus=True),
    "X": Shot(codes.HELD),
    "X-REB": Shot(codes.REBOUND),
    "LOSE": Shot(codes.MISSED),
}
GOALIE_RESULTS = _ON_EITHER_CARD | {
    **{word: Shot(codes.GOALIE_PENALTY, split=top) for word, top in _splits("PENALTY")},
    "REBOUND": Shot(codes.REBOUND),
    "FACEOFF": Shot(codes.HELD),
    "FACEOFF*": Shot(codes.HELD_IF_FRESH),
}
PASSING_RESULTS = _chances(TEAMMATES) | _plays("LOSE", "LOOSE")
ACTIONS = PASSING_RESULTS | _chances(["SELF"]) | _plays("PASS", "DEFENSE")
DEFENDING_RESULTS = _plays("TAKE") | {
    **{f"TAKE-{kind}": Play(codes.TAKE, CHANCES.index(kind)) for kind in CHANCES if kind != "REB"},
    **{f"ALLOW-{kind}": Play(codes.ALLOW, CHANCES.index(kind), codes.SELF) for kind in CHANCES if kind != "REB"},
    **{word: Play(codes.PENALTY, split=top) for word, top in _splits("PENALTY")},
}


@cache
def shot_as_played(result: str, goal_split_bonus: int) -> Shot:
    """A shooter's or a goalie's result, with the bonus added to a goal's split."""
    shot = SHOT_RESULTS.get(result) or GOALIE_RESULTS[result]
    if shot.outcome != codes.GOAL or " 1-" not in result:
        return shot
    return shot._replace(split=min(max(shot.split + goal_split_bonus, 0), 20))


# How printed cards spell out the rulebook's short words.
_IN_FULL = {
    "OUT": ["OUTSIDE", "OUTSIDE SHOT"],
    "IN": ["INSIDE", "INSIDE SHOT"],
    "REB": ["REBOUND"],
    "BKW": ["BREAKAWAY", "BKWY"],
    "LOSE": ["LOSE PUCK"],
    "LOOSE": ["LOOSE PUCK"],
    "TAKE": ["TAKEAWAY"],
    "DEFENSE": ["DEFENCE"],
}


def _spellings(result: str) -> list[str]:
    """Such as INSIDE-LW for IN-LW, and GOAL (1-13) for GOAL 1-13."""
    if " 1-" in result:
        return ["{} ({})".format(*result.split())]
    return ["-".join(words) for words in product(*([word, *_IN_FULL.get(word, [])] for word in result.split("-")))]


def _result(results: Collection[str], right: str) -> Reader[str]:
    return choice(results, right, {spelling: result for result in results for spelling in _spellings(result)})


_A_CHANCE = "OUT, DRIVE, IN, REB or BKW, a dash, and a position, ANY or ANY2 to ANY4"

shot_result = _result(
    SHOT_RESULTS,
    "a shot result (rule 6.1): GOAL, GOAL+, either with a split from 1-1 to 1-20, GOALIE RATING, GOALIE RATING+, "
    "X, X-LW or another position, X-ANY D PLAYER, X-REB or LOSE",
)
passing_result = _result(
    PASSING_RESULTS, f"a Passing result (rule 5.1): LOSE, LOOSE or a chance for a teammate such as IN-LW ({_A_CHANCE})"
)
defending_result = _result(
    DEFENDING_RESULTS,
    "a Defense result (rule 4.3): TAKE, TAKE- or ALLOW- with OUT, DRIVE, IN or BKW, PENALTY, or PENALTY 1-1 to 1-20",
)
goalie_result = _result(
    GOALIE_RESULTS,
    "a goalie's result (rule 6.4): GOAL, PENALTY, either with a split from 1-1 to 1-20, X-LW or another position, "
    "X-ANY D PLAYER, REBOUND, FACEOFF or FACEOFF*",
)
action = _result(
    ACTIONS, f"a play (rule 3.2): PASS, DEFENSE, LOSE, LOOSE or a chance such as IN-LW or OUT-SELF ({_A_CHANCE})"
)
