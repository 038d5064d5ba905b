"""Positions for skaters whose table gives none, or a vague one."""

from collections import Counter

from sim.realstats.positions import FORWARD
from sim.realstats.stat_lines import StatLine

_CENTRES_FACEOFF_WINS = 1.5  # a game


def estimate_positions(roster: list[StatLine]) -> None:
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


def _like_a_forward(line: StatLine) -> float:
    """Defensemen score few goals for their assists and their ice time, and take no face-offs."""
    goals, assists = line.figures["goals"], line.figures["assists"]
    score = (goals + 2) / (goals + assists + 6) + (goals + 1) / (line.games + 8)
    if "minutes" in line.figures:
        score -= 0.04 * (line.figures["minutes"] / line.games - 16)
    if line.figures.get("faceoff_wins", 0) + line.figures.get("faceoff_losses", 0) > 1:
        score += 1
    return score
