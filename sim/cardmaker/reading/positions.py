"""Positions as tables spell them, and estimates where they do not."""

import re
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.cardmaker.reading.lines import Line

FORWARD = ("C", "LW", "RW")
_SPELLINGS = {
    "C": "c center centre",
    "LW": "l lw leftwing left",
    "RW": "r rw rightwing right",
    "W": "w wing winger",
    "F": "f fw fwd forward",
    "D": "d ld rd def defense defence defenseman defenceman defender",
    "G": "g gk goal goalie goaltender goalkeeper",
}
_POSITION = {spelling: position for position, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_CENTRES_FACEOFF_WINS = 1.5  # a game


@lru_cache(maxsize=256)
def read_positions(cell: str) -> tuple[str, ...]:
    """Of C, LW, RW, W, F, D and G. The first says whether he is a forward, a defenseman or a goalie."""
    words = re.findall("[a-z]+", re.sub(r"(left|right)[ -]+(?=wing)", r"\1", cell.casefold()))
    found = list(dict.fromkeys(_POSITION[word] for word in words if word in _POSITION))
    if found[:1] in (["D"], ["G"]):
        return (found[0],)
    return tuple(position for position in found if position not in ("D", "G"))


def estimate_positions(roster: list["Line"]) -> None:
    """Leaves each of one team's skaters with positions among C, LW, RW and D."""
    wanted = sum(line.games for line in roster) / 3 - sum(line.games for line in roster if line.positions == ("D",))
    for line in sorted((line for line in roster if not line.positions), key=_like_a_forward):
        line.positions = ("D",) if wanted > line.games / 2 else ("F",)
        wanted -= line.games
    filled: Counter[str] = Counter()
    for line in sorted(roster, key=lambda line: (line.positions[0] in ("F", "W"), -line.games)):
        wings = sorted(("LW", "RW"), key=lambda position: filled[position])
        if "faceoff_wins" in line.figures:
            anywhere = ["C"] if line.figures["faceoff_wins"] >= _CENTRES_FACEOFF_WINS * line.games else wings
        else:
            anywhere = sorted(FORWARD, key=lambda position: filled[position])
        vague = {"F": anywhere, "W": wings}
        line.positions = tuple(dict.fromkeys(exact for given in line.positions for exact in vague.get(given, [given])))
        filled[line.positions[0]] += line.games


def _like_a_forward(line: "Line") -> float:
    """Defensemen score few goals for their assists and their ice time, and take no face-offs."""
    goals, assists = line.figures["goals"], line.figures["assists"]
    score = (goals + 2) / (goals + assists + 6) + (goals + 1) / (line.games + 8)
    if "minutes" in line.figures:
        score -= 0.04 * (line.figures["minutes"] / line.games - 16)
    if line.figures.get("faceoff_wins", 0) + line.figures.get("faceoff_losses", 0) > 1:
        score += 1
    return score
