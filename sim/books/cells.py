"""How the cells of a scoresheet may be written."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sim.books.forms import Row
from sim.model import codes
from sim.model.errors import nearest, one_of
from sim.model.values import Reader, Unfit, choice, whole

MOST_GOALS = 40  # for a team
MOST_PERIODS = 3 + codes.MOST_PLAYOFF_OVERTIMES
count = whole(0, 999)

# What the workbook's lists offer, and what each means.
ENDINGS = {"regulation": "REG", "overtime": "OT", "shootout": "SO", "tie": "TIE"}
STRENGTHS = {"even strength": "EV", "power play": "PP", "short-handed": "SH", "penalty shot": "PS"}
SHOTS = {"outside": "OUT", "inside": "IN", "rebound": "REB", "breakaway": "BKW"}
PENALTIES = {"minor": "minor", "coincidental minor": "both", "fighting": "fight", "minor and misconduct": "misconduct"}
PENALTIES |= {"goalie's minor": "goalie", "retaliation": "retaliation"}
INJURIES = {"shaken up": "OK", "rest of the period": "PERIOD", "rest of the game": "GAME", "more games": "RATING"}
DECISIONS = {"win": "W", "loss": "L", "overtime loss": "OTL", "tie": "T"}
PLAYED = {"started": "started", "relieved": "relieved", "no": "no"}


def word(spellings: Mapping[str, str], also: Mapping[str, str] = {}) -> Reader[str]:
    """One of the words or of their meanings, in any letter case, or a near miss."""
    exact = choice(spellings.values(), one_of(spellings), {**spellings, **also})

    def read(value: str) -> str:
        near = nearest(value, spellings, cutoff=0.8)
        try:
            return exact(value)
        except Unfit:
            if not near:
                raise
            return spellings[near[0]]

    return read


def label(labels: Iterable[str]) -> Reader[str]:
    return word({each: each for each in labels})


def yes(value: str) -> bool:
    marks = dict.fromkeys(("y", "x", "1", "true", "✓"), "yes") | dict.fromkeys(("n", "0", "false"), "no")
    return word({"yes": "yes", "no": "no"}, marks)(value) == "yes"


def period(value: str) -> int:
    """As 2, 2nd, OT or 2OT."""
    found = re.fullmatch(r"(\d{0,2}) ?(st|nd|rd|th|ot|overtime)?", value.lower())
    number = int(found[1] or 1) + 3 * (found[2] in ("ot", "overtime")) if found else 0
    if not 1 <= number <= MOST_PERIODS:
        raise Unfit("is not a period, such as 2, 2nd, OT or 2OT")
    return number


def seconds(row: Row, key: str, most: int) -> Any:
    """From JSON's seconds, or the workbook's minutes and seconds."""

    def clock(value: str) -> int:
        # A spreadsheet may take 12:34 for a time of day, and give it back as 12:34:00.
        found = re.fullmatch(r"(?:00?:(?=\d\d:(?!00)))?(\d{1,3})(?::([0-5]\d)(?::00)?)?", value)
        total = 60 * int(found[1]) + int(found[2] or 0) if found else most + 1
        if total > most:
            raise Unfit(f"is not minutes and seconds up to {most // 60}:{most % 60:02}, such as 7:05")
        return total

    return row.read(f"{key}_s", whole(0, most)) if row.text(f"{key}_s") else row.read(key, clock)
