"""Positions as tables spell them."""

import re
from functools import lru_cache

FORWARD = ("C", "LW", "RW")
_SPELLINGS = {
    "C": "c center centre",
    "LW": "l lw leftwing leftwinger left",
    "RW": "r rw rightwing rightwinger right",
    "W": "w wing winger",
    "F": "f fw fwd forward forwards attacker striker",
    "D": "d ld rd def defense defence defenseman defenceman defensemen defencemen defender",
    "G": "g gk goal goalie goaltender goalkeeper",
}
_POSITION = {spelling: position for position, spellings in _SPELLINGS.items() for spelling in spellings.split()}


@lru_cache(maxsize=256)
def read_positions(cell: str) -> tuple[str, ...]:
    """Of C, LW, RW, W, F, D and G. The first says whether he is a forward, a defenseman or a goalie."""
    words = re.findall(
        "[a-z]+", re.sub(r"(left|right)[ _-]*(?=wing|def)", "" if "def" in cell.casefold() else r"\1", cell.casefold())
    )
    found = list(dict.fromkeys(_POSITION[word] for word in words if word in _POSITION))
    if found[:1] in (["D"], ["G"]):
        return (found[0],)
    return tuple(position for position in found if position not in ("D", "G"))
