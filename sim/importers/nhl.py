"""The NHL's clubs under their many codes, and their divisions."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.files.headers import squeezed
from sim.importers.eras import era_of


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


_FEWEST_CLUBS = 21  # in the years whose divisions are known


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
    divisions = era_of("NHL", year).divisions if year else None
    homes = {code: home for home, codes in (divisions or {}).items() for code in codes.split()}
    known = [homes[club.code] for club in clubs if club and club.code in homes]
    return known if len(known) == len(clubs) >= _FEWEST_CLUBS else None
