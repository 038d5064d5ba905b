"""A header as a set of words, so that `homeTeamScore`, `Score (home)` and `HOMESCORE` can be told to mean one thing."""

import re
import unicodedata
from functools import lru_cache

# The word that we go by, and other ways to say it. A way of several words comes before any of its parts.
_SYNONYMS = {
    "": "number of, no of, regular season, i f, of, the, in, total, totals, count, individual, stat, stats, statistics",
    "pp": "power play, powerplay",
    "sh": "short handed, shorthanded, short hand, penalty kill, pk",
    "toi": "time on ice, ice time",
    "avg": "per game played, per games played, per game, per gp, per g, average",
    "games": "games played, played games, gp, gms, matches played, matches, appearances",
    "pct": "percentage, percent, pctg, perc",
    "goals": "goal, g, gls",
    "assists": "assist, a, ast",
    "points": "pts",
    "shots": "shot",
    "saves": "save, sv, svs",
    "goals against": "ga",
    "against": "allowed, conceded, faced",
    "minutes": "minute, min, mins",
    "penalty": "penalties, penality, pen",
    "faceoff": "face offs, face off, faceoffs, fo",
    "wins": "won, win",
    "losses": "lost, loss",
    "shootout": "shoot out, shootouts",
    "ot": "overtime, over time, extra time",
    "visitor": "visitors, visiting, away, road, vis, guest",
    "team": "teams, tm, club",
    "code": "tri code, abbreviation, abbrevs, abbrev, abbrv, abbr",
    "position": "positions, pos",
    "goalie": "goalies, goaltender, goalkeeper",
    "player": "players",
    "skater": "skaters",
    "playoff": "playoffs, postseason, post season",
    "cancelled": "canceled",
    "utc": "gmt",
}
_OUR_WORD = {way: word for word, ways in _SYNONYMS.items() for way in ways.split(", ")}
_A_WAY = re.compile(rf"\b({'|'.join(sorted(_OUR_WORD, key=len, reverse=True))})\b")
# What a header with no spaces or capitals, such as "hometeamscore", may be made of.
_KNOWN = {word for way in (*_OUR_WORD, *_SYNONYMS) for word in way.split() if len(word) > 2} | set(
    "on id pp sh home score name date start started first last full type status plus minus".split()  # noqa: SIM905
)
# What pandas and R add to a header that comes twice, and a footnote's mark.
_ADDED = re.compile(r"\.+\d+$|_[xy]$|\[\w\]")


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    """Text without its case, spaces, sort arrows and other decoration."""
    return re.sub(r"[^\w%+/±]|_", "", unicodedata.normalize("NFKC", text).casefold())


def bare(header: str) -> str:
    return _ADDED.sub("", header)


@lru_cache(maxsize=4096)
def words_of(header: str) -> frozenset[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", bare(header)[:100])
    text = text.casefold().replace("%", " pct ").replace("+/-", " plus minus ").replace("/", " per ")
    parts = (part for word in re.findall(r"[^\W\d_]+|\d+|\+", text) for part in _run_together(word) or (word,))
    return frozenset(_A_WAY.sub(lambda found: _OUR_WORD[found[1]], " ".join(parts)).split())


@lru_cache(maxsize=4096)
def _run_together(word: str) -> tuple[str, ...]:
    """The known words that make up this one, or none."""
    if word in _KNOWN:
        return (word,)
    for cut in range(len(word) - 2, 1, -1):
        if word[:cut] in _KNOWN and (rest := _run_together(word[cut:])):
            return (word[:cut], *rest)
    return ()
