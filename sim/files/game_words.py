"""The words in which schedules say how a game stands, how it ended and what part of the year it belongs to."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from sim.files.header_words import squeezed
from sim.files.headers import Check, Headers, mostly
from sim.files.numbers import is_blank
from sim.files.table import Table


class Mark(Enum):
    """Each value is a pattern for the words that say so."""

    SO = "(f|final)?so[wl]?|s o|shoot ?outs?|gws|winning shots?|penalty shots|penalties|pens?|ap|n p"
    OT = "(f|final)?ot[wl]?|o t|over ?time|aot|aet|extra time|extended|sudden death|n v"
    POSTPONED = "(postponed|ppd|pp|rescheduled)(?! from)"
    CANCELLED = "cancell?ed|canc|cncl|abandoned|void(ed)?|not played"
    FORFEIT = "forfeit(ed)?|fft?|default(ed)?|walk ?over|w o|awarded"
    UNDER_WAY = "live|in ?progress|crit|intermission|suspended|susp"
    TO_COME = r"scheduled|upcoming|preview|pre( ?game)?|fut(ure)?|not started|ns|unplayed|tb[ad]|vs?|\d+ \d\d( [ap]m)?"
    FINAL = "final|f|ft|full time|reg(ulation|ular)?|finished|completed?|played|(un)?official|off|ended|closed|tie|t"


_YES, _NO = {"1", "true", "t", "yes", "y", "x"}, {"0", "false", "f", "no", "n"}
_REGULAR = re.compile(r"\b(reg|regular(season)?|r|rs|league|runkosarja)\b")
_OTHER_STAGE = re.compile(
    r"\b(play ?(offs?|outs?|downs?)|(pre|post) ?season|exhibition|friendly|scrimmage|all ?stars?|"
    r"(semi|quarter) ?finals?|stanley cup|qualif\w+|relegation)\b"
)
_OTHER_STAGE_CODE = re.compile(r"pre|post|p|po|pr|ps|pst|a|as|e|ex|exh|finals?|sf|qf")
_NHL_GAME_ID = re.compile(r"(?:19|20)\d\d(\d\d)\d{4}")
_REGULAR_CODE = "2"  # the NHL's and ESPN's, in which 1 is the preseason and 3 the playoffs


def _spaced(cell: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:200]).casefold()))


@lru_cache(maxsize=4096)
def marks_in(cell: str) -> frozenset[Mark]:
    words = _spaced(cell)
    return frozenset(mark for mark in Mark if re.search(rf"\b({mark.value})\b", words))


@lru_cache(maxsize=256)
def as_flag(cell: str) -> bool | None:
    """None for a cell that says neither yes nor no."""
    word = cell.casefold().removesuffix(".0")
    return True if word in _YES or word in ("2", "3", "4", "✓") else False if word in _NO or is_blank(word) else None


def are_flags(cells: Sequence[str]) -> bool:
    return {cell.casefold().removesuffix(".0") for cell in cells} <= _YES | _NO


def names_another_stage(cell: str) -> bool:
    return bool(_OTHER_STAGE.search(_spaced(cell)))


def _is_regular(cell: str) -> bool | None:
    if names_another_stage(cell) or _OTHER_STAGE_CODE.fullmatch(squeezed(cell)):
        return False
    return True if _REGULAR.search(_spaced(cell)) else None


def _are_stages(cells: Sequence[str]) -> bool:
    words = [cell for cell in cells if len(cell) > 1 or cell in "Rr"]  # a lone A or P may be a pool
    return any(_is_regular(cell) is not None for cell in words) or _are_codes(cells)


def _are_codes(cells: Sequence[str]) -> bool:
    codes = Counter(cell.removesuffix(".0").lstrip("0") for cell in cells if cell)
    return all(code.isdigit() for code in codes) and 2 * codes[_REGULAR_CODE] >= codes.total() > 0


# The columns that say when a row is from, in a table of any kind.
WHEN: Headers = {
    "season": "Season, Season Name, Season ID, Year, Yr, Season Year",
    "last_year": "Season End, Season End Year",
    "stage": "Game Type, Game Type ID, Season Type, Stage, Phase, Session, Type, Competition, Serie, Tournament, Round",
}
WHEN_CHECKS: dict[str, Check] = {
    # At a college, a player's "Year" is his class.
    "season": mostly(lambda cell: not re.fullmatch("(?i)r?-?(fr|so|jr|sr|gr).?|fresh.*|soph.*|junior|senior", cell)),
    "last_year": mostly(re.compile(r"(19|20)\d\d(\.0)?").fullmatch),
    "stage": _are_stages,
}


def in_regular_season(table: Table) -> list[bool]:
    """For each row, whether nothing marks it as of the playoffs, the preseason or an all-star game."""
    stages = table.texts("stage")
    ids = [_NHL_GAME_ID.fullmatch(cell) for cell in table.texts("game_id")]
    if not any(stages) and all(ids):
        stages = [found[1] for found in ids if found]
    if _are_codes(stages):
        regular = [stage.removesuffix(".0").lstrip("0") in ("", _REGULAR_CODE) for stage in stages]
    else:
        meanings = {stage: _is_regular(stage) is not False for stage in set(stages)}
        regular = [meanings[stage] for stage in stages]
    others = {season for season in set(table.texts("season")) if names_another_stage(season)}
    rows = zip(regular, *map(table.texts, ("season", "playoff", "exhibition")), strict=True)
    return [kept and season not in others and not any(map(as_flag, flags)) for kept, season, *flags in rows]
