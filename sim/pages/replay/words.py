"""How a scoresheet and a transcript say the same things."""

from sim.analysis.wording import counted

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


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def period_name(period: int) -> str:
    """As on a scoreboard: 1st, 2nd, 3rd, OT, 2OT."""
    return ("1st", "2nd", "3rd", "OT")[period - 1] if period <= 4 else f"{period - 3}OT"


def absence(length: str, games_out: int) -> str:
    """Rule 10.2."""
    if length == "OK":
        return "shaken up, and plays on"
    more = f" and {counted(games_out, 'more game')}" if games_out else ""
    return f"out for the rest of the {'period' if length == 'PERIOD' else 'game'}{more}"
