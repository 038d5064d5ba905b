"""What is known of each era of the NHL and the WHA: overtime, points, tiebreaks, playoffs and divisions."""

from typing import Any, NamedTuple

Settings = dict[str, dict[str, Any]]

_FIVE_MINUTES, _TEN_MINUTES = 8, 15  # action cards, of which a period has 30


class Era(NamedTuple):
    overtime_cards: int = 0
    shootout: str = "none"
    consolation: int = 0  # points for a loss in overtime or a shootout
    tiebreak: str = "wins"
    playoffs: str = "league"  # the nearest format that we have
    playoff_teams: int = 4
    best_of: int | tuple[int, ...] = 7
    reseed: bool = False
    first_round: str = "best_v_worst"
    # The clubs in each conference and division, where they are known and are not today's. One that moved is listed
    # under each of its codes.
    divisions: dict[tuple[str, str], str] | None = None


# What changed with the season that began in each year.
_CHANGES: dict[str, dict[int, dict[str, Any]]] = {
    "NHL": {
        1942: {"tiebreak": "wins_then_goals", "first_round": "staggered"},
        1967: {"playoffs": "division", "playoff_teams": 8},
        1970: {"tiebreak": "wins"},
        1971: {"first_round": "best_v_worst"},
        1974: {"playoffs": "league", "playoff_teams": 12, "best_of": (3, 7, 7, 7), "reseed": True},
        1979: {"playoff_teams": 16, "best_of": (5, 7, 7, 7)},
        1981: {"playoffs": "division", "reseed": False},
        1982: {
            "divisions": {
                ("Campbell", "Norris"): "CHI DET MNS MIN STL TBL TOR",
                ("Campbell", "Smythe"): "CGY EDM LAK SJS VAN WPG",
                ("Wales", "Adams"): "BOS BUF HFD MTL OTT QUE",
                ("Wales", "Patrick"): "NJD NYI NYR PHI PIT WSH",
            },
        },
        1983: {"overtime_cards": _FIVE_MINUTES},
        1986: {"best_of": 7},
        1993: {
            "playoffs": "division_winners",
            "reseed": True,
            "divisions": {
                ("Eastern", "Atlantic"): "FLA NJD NYI NYR PHI TBL WSH",
                ("Eastern", "Northeast"): "BOS BUF CAR HFD MTL OTT PIT QUE",
                ("Western", "Central"): "CHI DAL DET PHX ARI STL TOR WPG",
                ("Western", "Pacific"): "ANA CGY COL EDM LAK SJS VAN",
            },
        },
        1998: {
            "divisions": {
                ("Eastern", "Atlantic"): "NJD NYI NYR PHI PIT",
                ("Eastern", "Northeast"): "BOS BUF MTL OTT TOR",
                ("Eastern", "Southeast"): "ATL CAR FLA TBL WPG WSH",
                ("Western", "Central"): "CBJ CHI DET NSH STL",
                ("Western", "Northwest"): "CGY COL EDM MIN VAN",
                ("Western", "Pacific"): "ANA DAL LAK PHX ARI SJS",
            },
        },
        1999: {"consolation": 1},
        2005: {"shootout": "base"},
        2010: {"tiebreak": "wins_without_shootouts"},
        2013: {
            "playoffs": "wildcard",
            "reseed": False,
            "divisions": {
                ("Eastern", "Atlantic"): "BOS BUF DET FLA MTL OTT TBL TOR",
                ("Eastern", "Metropolitan"): "CAR CBJ NJD NYI NYR PHI PIT WSH",
                ("Western", "Central"): "CHI COL DAL MIN NSH STL WPG",
                ("Western", "Pacific"): "ANA CGY EDM LAK PHX ARI SJS VAN VGK",
            },
        },
        2019: {"tiebreak": "regulation_wins"},
        2020: {"playoffs": "division", "divisions": None},
        2021: {"playoffs": "wildcard"},
    },
    "WHA": {
        1972: {"overtime_cards": _TEN_MINUTES, "playoffs": "division"},
        1974: {"playoffs": "league", "reseed": True},
        1975: {"best_of": (5, 7, 7, 7)},
        1976: {"playoffs": "division", "best_of": 7, "reseed": False},
        1977: {"playoffs": "league", "reseed": True},
        1978: {"best_of": (3, 7, 7), "reseed": False},
    },
}
THREE_ON_THREE = 2015  # the first NHL season with it in overtime
FIRST_YEARS = {league: min(changes) for league, changes in _CHANGES.items()}


def era_of(league: str, year: int) -> Era:
    """A season before the first that is known is taken to be like that one."""
    era = Era()
    for first, changes in _CHANGES[league].items():
        if first <= max(year, FIRST_YEARS[league]):
            era = era._replace(**changes)
    return era


def game_settings(league: str, year: int) -> Settings:
    """How a level game ended, what it was worth, and how level teams were ranked."""
    era = era_of(league, year)
    points = {"win": 2, "overtime_win": 2, "shootout_win": 2, "tie": 1}
    points |= {"overtime_loss": era.consolation, "shootout_loss": era.consolation}
    return {
        "season": {"points": points, "tiebreak": era.tiebreak},
        "rules": {"overtime_cards": era.overtime_cards, "shootout": era.shootout},
    }


def playoff_settings(league: str, year: int, places: int | None = None) -> dict[str, Any]:
    era = era_of(league, year)
    return {
        "playoffs": era.playoffs,
        "playoff_teams": places or era.playoff_teams,
        "best_of": era.best_of if isinstance(era.best_of, int) else list(era.best_of),
        "reseed": era.reseed,
        "first_round": era.first_round,
    }
