"""The overtime rules, points and playoffs of each era, as a league's own settings."""

from typing import Any

Settings = dict[str, dict[str, Any]]

_FIVE_MINUTES, _TEN_MINUTES = 8, 15  # action cards, of which a period has 30
# From each first year: the nearest playoff format, series lengths and whether teams were reseeded.
_PLAYOFFS: dict[str, dict[int, tuple[str, int | tuple[int, ...], bool]]] = {
    "NHL": {
        1942: ("league", 7, False),
        1967: ("division", 7, False),
        1974: ("league", (3, 7, 7, 7), True),
        1979: ("league", (5, 7, 7, 7), True),
        1981: ("division", (5, 7, 7, 7), False),
        1986: ("division", 7, False),
        1993: ("division_winners", 7, True),
        2013: ("wildcard", 7, False),
    },
    "WHA": {
        1972: ("division", 7, False),
        1974: ("league", 7, True),
        1975: ("league", (5, 7, 7, 7), True),
        1976: ("division", 7, False),
        1977: ("league", 7, True),
        1978: ("league", (3, 7, 7), False),
    },
}
FIRST_YEARS = {league: min(eras) for league, eras in _PLAYOFFS.items()}


def game_settings(league: str, year: int) -> Settings:
    """How a level game ended, and what it was worth."""
    in_nhl = league == "NHL"
    overtime = _TEN_MINUTES if not in_nhl else _FIVE_MINUTES if year >= 1983 else 0
    consolation = int(in_nhl and year >= 1999)
    points = {"win": 2, "overtime_win": 2, "shootout_win": 2, "tie": 1}
    return {
        "season": {"points": points | {"overtime_loss": consolation, "shootout_loss": consolation}},
        "rules": {"overtime_cards": overtime, "shootout": "base" if in_nhl and year >= 2005 else "none"},
    }


def playoff_settings(league: str, year: int, places: int) -> dict[str, Any]:
    eras = _PLAYOFFS[league]
    playoffs, best_of, reseed = eras[max(first for first in eras if first <= year)]
    lengths = best_of if isinstance(best_of, int) else list(best_of)
    return {"playoffs": playoffs, "playoff_teams": places, "best_of": lengths, "reseed": reseed}
