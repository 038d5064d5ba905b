"""The words on cards and charts, as the fields of the kernel's records."""

from functools import cache

from sim.model import codes

SHOT_OUTCOMES = {
    **{f"X-{position}": code for code, position in enumerate(codes.POSITIONS)},
    "X-ANY D PLAYER": codes.CLEARED_TO_ANY,
    "LOSE": codes.MISSED,
    "X": codes.HELD,
    "FACEOFF": codes.HELD,
    "FACEOFF*": codes.HELD_IF_FRESH,
    "X-REB": codes.REBOUND,
    "REBOUND": codes.REBOUND,
    "GOALIE RATING": codes.GOALIE_RATING,
    "PENALTY": codes.GOALIE_PENALTY,
    "GOAL": codes.GOAL,
}


def _without_split(result: str) -> tuple[str, int]:
    word, _, split = result.partition(" 1-")
    return word, int(split or 20)


@cache
def shot(result: str) -> tuple[int, bool, int]:
    """A SHOT, from a shooting column or a goalie's card."""
    word, split = _without_split(result)
    return SHOT_OUTCOMES[word.removesuffix("+")], word.endswith("+"), split


@cache
def play(result: str) -> tuple[int, int, int, int]:
    """A PLAY, from an action card, the power-play chart, or a Passing or Defense column."""
    word, split = _without_split(result)
    first, _, second = word.partition("-")
    if first in codes.CHANCES:
        return codes.CHANCE, codes.CHANCES.index(first), codes.TARGETS.index(second), split
    kind = codes.CHANCES.index(second) if second else codes.NO_CHANCE
    return codes.PLAYS.index(first), kind, codes.SELF if first == "ALLOW" else codes.HIS_OPPONENT, split


def named(entry: str, sides: dict[str, int]) -> tuple[int, int]:
    """A NAMED, from the face-off chart or a split card."""
    side, target = entry.split("-")
    return sides[side], codes.TARGETS.index(target)


def games_out(games: str) -> tuple[int, int, int]:
    """A GAMES_OUT, from "2", "1-3" or "2d6"."""
    if games.endswith("d6"):
        return int(games[:-2] or 1), 6, 0
    fewest, _, most = games.partition("-")
    return (1, int(most) - int(fewest) + 1, int(fewest) - 1) if most else (0, 1, int(fewest))
