"""Kinds of table, and which of a file's columns holds what."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from sim.model.errors import InputError
from sim.model.words import a_few, did_you_mean, option, shown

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

# Our name for a column, and the headers that it may have, the most telling first, with ", " between them.
Headers = Mapping[str, str]
# Whether a column's cells, blanks aside, are what its header promises.
Check = Callable[[Sequence[str]], bool]
IGNORE = "ignore"


@lru_cache(maxsize=4096)
def squeezed(text: str, signs: str = "%+/±") -> str:
    """Text without its case, accents, spaces, sort arrows and other decoration, but for some `signs`."""
    return re.sub(rf"[^\w{signs}]|_", "", unicodedata.normalize("NFKD", text).casefold())


@lru_cache(maxsize=4096)
def words_of(header: str) -> frozenset[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", _ADDED.sub("", header)[:100])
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


def mostly(fits: Callable[[str], object]) -> Check:
    """A few bad cells are mistakes to be named, and no reason to doubt the header."""
    return lambda cells: 2 * sum(bool(fits(cell)) for cell in cells) >= len(cells)


@dataclass(frozen=True)
class Need:
    """Something that a table must have: any one of several sets of columns."""

    what: str
    ways: tuple[str, ...]  # each is one or more keys of a Headers, joined by +

    def met_by(self, columns: Collection[str]) -> bool:
        return any(all(key in columns for key in way.split("+")) for way in self.ways)


@dataclass(frozen=True)
class Kind:
    """A kind of table."""

    what: str
    headers: Headers
    needs: tuple[Need, ...]
    # In a file of our own format, NA may be a team's code and no column comes twice. In other people's, NA is a blank.
    ours: bool = False
    checks: Mapping[str, Check] = field(default_factory=dict)  # a column that has one is also matched by its words
    idle_words: str = ""  # those that add nothing to a header here, as "player" in "Player Position"
    sheet: str = ""  # a pattern for the name of its sheet or list, in a file that holds several tables
    repeats: tuple[str, ...] = ()  # the meanings that several columns may have at once

    def words(self, header: str) -> frozenset[str]:
        return words_of(header).difference(self.idle_words.split())

    @cached_property
    def keys_for(self) -> Callable[[str], list[tuple[int, str]]]:
        return lru_cache(maxsize=4096)(self._keys_for)  # a header is sought in many rows, whose cells repeat

    def _keys_for(self, header: str) -> list[tuple[int, str]]:
        """What a header may mean, each with its place among that column's headers. Spelling counts before words."""
        spellings = (squeezed(header), squeezed(header).strip("%+/") * self.ours, squeezed(_ADDED.sub("", header)))
        spelt = next((self._meanings[way] for way in spellings if way and way in self._meanings), [])
        return spelt if spelt or not self.checks else self._meanings.get(self.words(header), [])

    @cached_property
    def _meanings(self) -> dict[str | frozenset[str], list[tuple[int, str]]]:
        meanings: dict[str | frozenset[str], list[tuple[int, str]]] = defaultdict(list)
        for key, names in self.headers.items():
            for place, name in enumerate(names.split(", ")):
                meanings[squeezed(name)].append((place, key))
                if key in self.checks and self.words(name):
                    meanings[self.words(name)].append((len(names) + place, key))
        return dict(meanings)


def named_columns(what: str, required: Iterable[str], optional: Iterable[str] = (), ours: bool = True) -> Kind:
    """A kind of table whose columns go by their own names."""
    needs = tuple(Need(name, (name,)) for name in required)
    return Kind(what, {name: name for name in (*(need.what for need in needs), *optional)}, needs, ours)


def find_candidates(kind: Kind, labels: Sequence[str], above: Sequence[str] = ()) -> dict[str, list[int]]:
    """The columns whose headers suit each of our names, the likeliest first.

    `above` is a row of group names, each of which holds until the next. Under "PP", "G" is power-play goals only.
    """
    ranked, group = defaultdict(list), ""
    for column, label in enumerate(labels):
        group = (above[column] if column < len(above) else "") or group
        alone = kind.keys_for(label)
        grouped = kind.keys_for(f"{group} {label}") if group and label else []
        narrowed = [(place, key) for place, key in grouped if {key for _, key in alone} != {key}]
        for place, key in narrowed or alone:
            ranked[key].append((not narrowed, place, column))
    return {key: list(dict.fromkeys(at for *_, at in sorted(ranked[key]))) for key in kind.headers if key in ranked}


def titles_of(labels: Sequence[str]) -> list[str]:
    """A different name for each column: a second G is G.1, as in pandas, and one with no header is "column 7"."""
    seen: Counter[str] = Counter()
    titles = []
    for number, label in enumerate(labels, 1):
        titles.append(f"column {number}" if not label else f"{label}.{seen[label]}" if seen[label] else label)
        seen[label] += 1
    return titles


def column_option(meanings: Mapping[str, str]) -> str:
    return option("columns", meanings, flag="column")


class Choices:
    """What the user says that some headers mean, and which rows count. Each applies to every file that it can."""

    def __init__(
        self,
        meanings: Mapping[str, str] | None = None,
        kinds: Sequence[Kind] = (),
        where: Mapping[str, str | Sequence[str]] | None = None,
    ):
        self._meanings = dict(meanings or {})
        self._where = {header: [cells] if isinstance(cells, str) else cells for header, cells in (where or {}).items()}
        self._unused = set(self._meanings)
        self._unpicked = {(header, cell) for header, cells in self._where.items() for cell in cells}
        self._held: dict[str, list[str]] = defaultdict(list)  # the cells that the files have under those headers
        for header, meaning in self._meanings.items():
            if not any(_key(kind, meaning) for kind in kinds):
                keys = dict.fromkeys([IGNORE, *(key for kind in kinds for key in kind.headers)])
                raise InputError(f"{column_option({header: meaning})} names no figure; {did_you_mean(meaning, keys)}")

    def find(self, kind: Kind, labels: Sequence[str], final: bool = False) -> dict[int, str]:
        """Our name, or IGNORE, for each column that the user has spoken of. `final` marks those choices as used."""
        found = {}
        for header, meaning in self._meanings.items():
            if (column := _column_called(header, labels)) is not None and (key := _key(kind, meaning)):
                found[column] = key
                self._unused -= {header} if final else set()
        return found

    def picks(self, labels: Sequence[str], cells_at: Callable[[int], list[str]]) -> dict[int, set[str]]:
        """For each column by which the user picks rows, those of its cells that are wanted. There may be none."""
        found = {}
        for header, wanted in self._where.items():
            if (column := _column_called(header, labels)) is not None:
                held = dict.fromkeys(cells_at(column))
                pairs = [(cell, want) for cell in held for want in wanted if _as_typed(cell) == _as_typed(want)]
                found[column] = {cell for cell, _ in pairs}
                self._unpicked -= {(header, want) for _, want in pairs}
                self._held[header] += held
        return found

    def check_all_used(self) -> None:
        for header in sorted(self._unused):
            choice = column_option({header: self._meanings[header]})
            raise InputError(f"{choice}: no file that can have that figure has the header {shown(header)}")
        for header, cell in sorted(self._unpicked):
            held = a_few(map(shown, self._held[header]), 12)
            why = f"that column holds {held}" if held else f"no file has the header {shown(header)}"
            raise InputError(f"{option('where', {header: cell})} picks no rows; {why}")


def _as_typed(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".0")


def _column_called(header: str, labels: Sequence[str]) -> int | None:
    titles = titles_of(labels)
    alike = (at for at, title in enumerate(titles) if squeezed(title) == squeezed(header) != "")
    return titles.index(header) if header in titles else next(alike, None)


def _key(kind: Kind, meaning: str) -> str | None:
    """Our name for a figure, which may also be given by any of its usual headers."""
    own = [key for key in (IGNORE, *kind.headers) if squeezed(key) == squeezed(meaning)]
    return next(iter(own or [key for _, key in kind.keys_for(meaning)]), None)
