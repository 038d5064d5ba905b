"""What is known of the NHL and the WHA: clubs under their many codes, divisions, and each era's rules."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sim.files.headers import squeezed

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


class Club(NamedTuple):
    code: str
    place: str
    nickname: str
    division: str = ""
    aliases: str = ""

    @property
    def name(self) -> str:
        return f"{self.place} {self.nickname}"

    @property
    def conference(self) -> str:
        return "Eastern" if self.division in ("Atlantic", "Metropolitan") else "Western"


CLUBS = (
    Club("BOS", "Boston", "Bruins", "Atlantic"),
    Club("BUF", "Buffalo", "Sabres", "Atlantic"),
    Club("DET", "Detroit", "Red Wings", "Atlantic"),
    Club("FLA", "Florida", "Panthers", "Atlantic", "FLO"),
    Club("MTL", "Montreal", "Canadiens", "Atlantic", "MON"),
    Club("OTT", "Ottawa", "Senators", "Atlantic"),
    Club("TBL", "Tampa Bay", "Lightning", "Atlantic", "TB, TAM, Tampa"),
    Club("TOR", "Toronto", "Maple Leafs", "Atlantic"),
    Club("CAR", "Carolina", "Hurricanes", "Metropolitan"),
    Club("CBJ", "Columbus", "Blue Jackets", "Metropolitan", "CLS, CLB, CBS"),
    Club("NJD", "New Jersey", "Devils", "Metropolitan", "NJ"),
    Club("NYI", "New York", "Islanders", "Metropolitan", "NY Islanders"),
    Club("NYR", "New York", "Rangers", "Metropolitan", "NY Rangers"),
    Club("PHI", "Philadelphia", "Flyers", "Metropolitan"),
    Club("PIT", "Pittsburgh", "Penguins", "Metropolitan"),
    Club("WSH", "Washington", "Capitals", "Metropolitan", "WAS"),
    Club("ARI", "Arizona", "Coyotes", "Central", "ARZ"),
    Club("CHI", "Chicago", "Blackhawks", "Central", "CBH"),
    Club("COL", "Colorado", "Avalanche", "Central"),
    Club("DAL", "Dallas", "Stars", "Central"),
    Club("MIN", "Minnesota", "Wild", "Central"),
    Club("NSH", "Nashville", "Predators", "Central", "NAS"),
    Club("STL", "St. Louis", "Blues", "Central", "Saint Louis Blues"),
    Club("UTA", "Utah", "Mammoth", "Central", "UHC, Utah Hockey Club, Utah HC"),
    Club("WPG", "Winnipeg", "Jets", "Central", "WIN, WPJ"),
    Club("ANA", "Anaheim", "Ducks", "Pacific", "ANH, AND, MDA, Mighty Ducks of Anaheim, Anaheim Mighty Ducks"),
    Club("CGY", "Calgary", "Flames", "Pacific", "CAL"),
    Club("EDM", "Edmonton", "Oilers", "Pacific"),
    Club("LAK", "Los Angeles", "Kings", "Pacific", "LA, LOS, LA Kings"),
    Club("SEA", "Seattle", "Kraken", "Pacific"),
    Club("SJS", "San Jose", "Sharks", "Pacific", "SJ"),
    Club("VAN", "Vancouver", "Canucks", "Pacific"),
    Club("VGK", "Vegas", "Golden Knights", "Pacific", "VEG, VGS, LV, LVK, Las Vegas"),
    Club("AFM", "Atlanta", "Flames", aliases="ATF"),
    Club("ATL", "Atlanta", "Thrashers"),
    Club("CGS", "California", "Golden Seals", aliases="CLF"),
    Club("CLE", "Cleveland", "Barons"),
    Club("CLR", "Colorado", "Rockies", aliases="COR"),
    Club("HFD", "Hartford", "Whalers", aliases="HAR"),
    Club("KCS", "Kansas City", "Scouts"),
    Club("MNS", "Minnesota", "North Stars"),
    Club("OAK", "Oakland", "Seals"),
    Club("PHX", "Phoenix", "Coyotes", aliases="PHO"),
    Club("QUE", "Quebec", "Nordiques"),
)


# By the seasons' first years. A club that moved is listed under each of its codes.
_EARLIER_DIVISIONS = {
    range(1993, 1998): {
        ("Eastern", "Atlantic"): "FLA NJD NYI NYR PHI TBL WSH",
        ("Eastern", "Northeast"): "BOS BUF CAR HFD MTL OTT PIT QUE",
        ("Western", "Central"): "CHI DAL DET PHX ARI STL TOR WPG",
        ("Western", "Pacific"): "ANA CGY COL EDM LAK SJS VAN",
    },
    range(1998, 2013): {
        ("Eastern", "Atlantic"): "NJD NYI NYR PHI PIT",
        ("Eastern", "Northeast"): "BOS BUF MTL OTT TOR",
        ("Eastern", "Southeast"): "ATL CAR FLA TBL WPG WSH",
        ("Western", "Central"): "CBJ CHI DET NSH STL",
        ("Western", "Northwest"): "CGY COL EDM MIN VAN",
        ("Western", "Pacific"): "ANA DAL LAK PHX ARI SJS",
    },
}
_FEWEST_CLUBS = 26  # in those years


def team_key(label: str) -> str:
    return squeezed(label, signs="") or label


# Where clubs share a place or a nickname it means today's, except in New York, which still has two.
_BY_KEY = {
    team_key(label): club
    for club in reversed(CLUBS)
    for label in (club.code, club.name, club.place, club.nickname, *club.aliases.split(", "))
    if label not in ("", "New York")
}


def find_club(label: str) -> Club | None:
    return _BY_KEY.get(team_key(label))


def is_nhl(labels: Iterable[str]) -> bool:
    """Other leagues play in the same cities, so a few familiar codes are not enough."""
    clubs = [find_club(label) for label in labels]
    known = {club.code for club in clubs if club}
    return clubs.count(None) <= len(clubs) / 10 and (len(known) >= 12 or {"NYR", "DET", "CHI"} <= known)


def is_todays_nhl(clubs: list[Club | None]) -> bool:
    """Whether these are the 32 clubs that there have been since 2021-22."""
    return len(clubs) == 32 == len({club.code.replace("ARI", "UTA") for club in clubs if club and club.division})


def divisions_of(clubs: list[Club | None], year: int | None) -> list[tuple[str, str]] | None:
    """Each club's conference and division, if these are all the NHL's clubs in a season whose divisions are known."""
    if is_todays_nhl(clubs):
        return [(club.conference, club.division) for club in clubs if club]
    era = next((divisions for years, divisions in _EARLIER_DIVISIONS.items() if year in years), {})
    homes = {code: home for home, codes in era.items() for code in codes.split()}
    known = [homes[club.code] for club in clubs if club and club.code in homes]
    return known if len(known) == len(clubs) >= _FEWEST_CLUBS else None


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
