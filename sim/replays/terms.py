"""How scoresheets, transcripts and printed charts say the same things, and what rolls mean that no chart spells out."""

from collections.abc import Mapping
from typing import NamedTuple

from sim.kernel.runtime.events import Roll
from sim.model.words import counted

CHANCE_NAMES = {"OUT": "outside shot", "IN": "inside shot", "REB": "rebound", "BKW": "breakaway", "DRIVE": "drive"}
STRENGTH_NAMES = {"EV": "even strength", "PP": "power play", "SH": "short-handed", "PS": "penalty shot"}
PENALTY_NAMES = {
    "minor": "minor",
    "both": "coincidental minor",
    "fight": "fighting",
    "misconduct": "minor and misconduct",
    "goalie": "goalie's minor",
    "retaliation": "retaliation",
}


def absence(length: str, games_out: int) -> str:
    """Rule 10.2."""
    if length == "OK":
        return "shaken up, and plays on"
    more = f" and {counted(games_out, 'more game')}" if games_out else ""
    return f"out for the rest of the {'period' if length == 'PERIOD' else 'game'}{more}"


class DieChart(NamedTuple):
    title: str
    rule: str
    faces: tuple[str, ...]  # for a d6, 1 first


_TEAMS = ("visitors",) * 3 + ("home team",) * 3

D6_CHARTS = {
    Roll.LINE_ORDER: DieChart("Line order", "2.3", ("123", "132", "213", "231", "312", "321")),
    Roll.PAIR_ORDER: DieChart("Pair order", "2.3", ("12",) * 3 + ("21",) * 3),
    Roll.DEFENDER: DieChart("Defender to beat", "5.3", ("his opponent", "his opponent", "LD", "LD", "RD", "RD")),
    Roll.CLEARANCE: DieChart(
        "Any D player", "6.2", ("LW", "C", "RW", "LD", "RD", "best Offense less opponent's Defense")
    ),
    Roll.GOAL_CARD: DieChart(
        "Card of a power-play goal", "8.7", ("this card",) * 2 + ("first flipped",) * 2 + ("second flipped",) * 2
    ),
    Roll.RETALIATION: DieChart(
        "Retaliation", "8.8", ("LW", "C", "RW", *("forward with the most PIM",) * 2, "skater with the most PIM")
    ),
    Roll.KILLERS: DieChart("Killers, with two units", "13.5", ("first unit",) * 3 + ("second unit",) * 3),
    Roll.INJURED_TEAM: DieChart("Injured team", "10.1", _TEAMS),
    Roll.FIRST_TO_SHOOT: DieChart("First to shoot", "11.2", _TEAMS),
    Roll.WINNER: DieChart("Winner by the die", "11.1, 11.2", _TEAMS),
}


def d20_faces(shares: Mapping[str, int]) -> list[str]:
    """The result of each roll, 1 first, of a chart that says how many rolls each result has."""
    return [result for result, rolls in shares.items() for _ in range(rolls)]
