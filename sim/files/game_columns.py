"""The columns of a schedule, and what their cells say: of a game's day, its stage and how it ended."""

import datetime
import itertools
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache

from sim.files.headers import Check, Headers, Kind, Need, mostly, squeezed, words_of
from sim.files.numbers import is_blank, is_number
from sim.files.plan import Notes
from sim.files.table import Table, warn_not_read
from sim.model.values import is_date
from sim.model.words import counted, shown

_EPOCH = re.compile(r"(\d{9,10})(?:000)?(?:\.0+)?", re.ASCII)  # seconds or milliseconds since 1970
_CLOCK = re.compile(
    r"(?:^|[T ])(\d\d?)(?:[:.h](\d\d)(?::\d\d(?:\.\d+)?)? ?|(?= ?[ap]\.?m) ?)(?:([ap])\.?m\.?)? ?"
    r"(Z|UTC|GMT|\+00:?(?:00)?)?$",
    re.ASCII | re.IGNORECASE,
)
_SERIAL_TIME = re.compile(r"\d{5}[.,](\d+)", re.ASCII)  # a spreadsheet's days, and part of one
_UNSET = re.compile(r"tb[adc]|ppd|postponed", re.IGNORECASE)
# In UTC, an evening in the Americas runs past midnight, and no game in Europe starts before this hour.
_MORNING = 6

Days = list[datetime.date | None]

# 5 - 2 or 5:2, but not a time such as 19:00 or 7:30, a date or a record.
SCORE = re.compile(r"(?<![\d:/-])(\d\d?)(?:\s*[-–]\s*|\s*:\s+|:(?!0\d|1[5-9]|[2-5]\d))(\d\d?)(?![\d:/]|-\d)", re.ASCII)
GOALS = re.compile(r"(\d+(?:[.,]0*)?)\s*([(*A-Za-z].*)?", re.ASCII)  # 3, or 3 (OT)
MATCHUP = re.compile(r"(.+?)\s+(@|at|vs?\.?|[-–])\s+(.+)", re.IGNORECASE)

_TEAM = "{0}, {0} Team, {0}/Neutral, {0} Code, {0} Name, {0} Full Name, {0} Display Name, {0} Short Name, \
{0} Common Name, {0} Place Name, {0} City, {0} ID"
_SCORED = "{0} Goals, {0} Score, {0} Final, {0} Final Score, {0} Final Goals, {0} Goals For, {0} GF, {0} Points"


class Mark(Enum):
    """Each value is a pattern for the words that say so. An earlier one has the first claim on a word."""

    SO = "(f|final)?so[wl]?|s o|shoot ?outs?|gws|winning shots?( competition)?|penalty shots|penalties|pens?|ap|n p|vl"
    OT = "(f|final)?ot[wl]?|o t|over ?time|aot|aet|extra time|extended|sudden death|n v|ja"
    POSTPONED = "(postponed|ppd|pp|rescheduled|suspended|susp)(?! from)"
    CANCELLED = "cancell?ed|canc|cncl|abandoned|abd|void(ed)?|annulled|no contest|not played"
    FORFEIT = "forfeit(ed)?|fft?|default(ed)?|walk ?over|w o|awarded"
    UNDER_WAY = (
        r"live|in ?progress|in play|ongoing|crit(ical)?|intermission|int|delay(ed)?|interrupted|"
        r"stopped|halted|incomplete|unfinished|\d (st|nd|rd|th)|(period|p) \d|\d p|(first|second|third) period"
    )
    TO_COME = r"scheduled|upcoming|preview|pre( ?game)?|fut(ure)?|not started|unplayed|tb[ad]|vs?|\d+ \d\d|\d+ [ap]m"
    FINAL = "final|ft?|full time|finished|completed?|played|(un)?official|approved|off|over|ended|closed|tied?|t|draw"
    ORDINARY = "reg(ulation|ular)?|rt|normal|ok|win|won|loss|lost|w|l"


_IDLE = re.compile(
    r"\b(\d+|status|game|match|time|period|end|of|in|by|after|during|home|away|[ap]m|[aecmp][sd]?t|utc)\b"
)
_STOPPED = {Mark.POSTPONED, Mark.CANCELLED, Mark.FORFEIT, Mark.UNDER_WAY}
_YES, _NO = {"1", "true", "t", "yes", "y", "x"}, {"0", "false", "f", "no", "n"}
_REGULAR = re.compile(r"reg|r|rs|league|(.* )?(regular(season)?|reg season|runkosarja|grundserien?|hauptrunde)( .*)?")
_OTHER_STAGE = (
    r"play ?(offs?|outs?|downs?)|(pre|post) ?season|exhibition|friendly|scrimmage|all ?stars?|"
    r"(semi|quarter) ?finals?|stanley cup|qualif\w+|relegation"
)
_OTHER_STAGE_CODE = re.compile(r"pre|post|p|po|pr|ps|pst|a|as|e|ex|exh|finals?|sf|qf")
# A poll's rank, a seed, a won-lost record, a clinch mark, or a footnote's.
_BESIDE_A_TEAM = re.compile(
    r"^(?:(?:[(\[]#?\d\d?[)\]]|(?:#|No\. ?)\d\d?|\d\d?[.)] |[(\[][xyzpe][)\]])\s*|[*†^]+[\s–-]*"
    r"|[xyzpe]{1,2}\s*[-–]\s*|[XYZPE] [-–] |[xyz] )"
    r"|\s*(?:[(\[](?:#?\d\d?|\d+(?:-\d+){1,3}|[xyzpe])[)\]]|[*†^]+| [-–] ?[xyzpe])$"
)
_NHL_GAME_ID = re.compile(r"(19|20)\d\d0[1-4][01]\d{3}")
_REGULAR_CODE = "2"  # the NHL's and ESPN's, in which 1 is the preseason and 3 the playoffs


def _spaced(cell: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:200]).casefold()))


@lru_cache(maxsize=4096)
def marks_in(cell: str) -> frozenset[Mark]:
    """Nothing, unless every word is understood, or the cell opens as "Final" and "Postponed by snow" do."""
    words = rest = _spaced(cell)
    marks = set()
    for mark in Mark:
        rest, found = re.subn(rf"\b({mark.value})\b", "", rest)
        marks |= {mark} if found else set()
    understood = not _IDLE.sub("", rest).strip()
    if final := re.match(r"(status |unofficial )?final\b( \d+)?( [a-z]+)?", words):
        ending = marks if understood else marks_in(final[3] or "")
        return frozenset({Mark.FINAL, *ending} - {Mark.UNDER_WAY, Mark.TO_COME})
    if not understood:
        opening = re.split(r"(?i)[-–:;,(]|\s(?:by|due|because|after|at|in|to|until|for|on)\s", cell[:200])[0]
        return marks_in(opening) & _STOPPED if opening != cell else frozenset()
    return frozenset(marks | {Mark.UNDER_WAY} if words.startswith("susp") else marks)


def without_marks(team: str) -> str:
    """A team's name without what standings and polls put beside it."""
    return _BESIDE_A_TEAM.sub("", _BESIDE_A_TEAM.sub("", team)) or team


@lru_cache(maxsize=256)
def as_flag(cell: str) -> bool | None:
    """None for a cell that says neither yes nor no."""
    word = cell.casefold().removesuffix(".0")
    return True if word in _YES or word in ("2", "3", "4", "✓") else False if word in _NO or is_blank(word) else None


def are_flags(cells: Sequence[str]) -> bool:
    return {cell.casefold().removesuffix(".0") for cell in cells} <= _YES | _NO


def _is_regular(stage: str) -> bool | None:
    if re.search(rf"\b({_OTHER_STAGE})\b", _spaced(stage)) or _OTHER_STAGE_CODE.fullmatch(squeezed(stage)):
        return False
    return True if _REGULAR.fullmatch(_spaced(stage)) else None


def _are_stages(cells: Sequence[str]) -> bool:
    if any(marks_in(cell) & {Mark.OT, Mark.SO} for cell in cells) or set(cells) == {"Final"}:  # these are endings
        return False
    words = [cell for cell in cells if len(cell) > 1 or cell in "Rr"]  # a lone A or P may be a pool
    return any(_is_regular(cell) is not None for cell in words)


def _are_codes(cells: Sequence[str]) -> bool:
    codes = Counter(cell.removesuffix(".0").lstrip("0") for cell in cells if cell)
    return all(code.isdigit() for code in codes) and 2 * codes[_REGULAR_CODE] >= codes.total() > 0


# The columns that say when a row is from, in a table of any kind.
WHEN: Headers = {
    "season": "Season, Season Name, Season ID, Year, Yr, Season Year",
    "last_year": "Season End, Season End Year",
    "stage_code": "Game Type, Game Type ID, Season Type, Type",
    "stage": "Game Type, Game Type ID, Season Type, Stage, Phase, Session, Type, Competition, Serie, Tournament, Round",
    "league": "League, Lg, Lg ID, League Name, League ID, League Code, Competition, Competition Name, Tournament",
}
WHEN_CHECKS: dict[str, Check] = {
    # At a college, a player's "Year" is his class.
    "season": mostly(lambda cell: not re.fullmatch("(?i)r?-?(fr|so|jr|sr|gr).?|fresh.*|soph.*|junior|senior", cell)),
    "last_year": mostly(re.compile(r"(19|20)\d\d(\.0)?").fullmatch),
    "stage_code": _are_codes,
    "stage": _are_stages,
    "league": bool,
}


def in_regular_season(table: Table, strict: bool) -> list[bool]:
    """For each row, whether nothing marks it as of another stage. The user's own pick of a stage stands.

    `strict` takes it that where a column names the regular season, all else in it is another stage.
    """
    meanings = table.meanings()
    if any(meanings.get(column) in ("stage", "stage_code", "playoff", "exhibition") for column in table.picked_by):
        return [True] * len(table.rows)
    others = {
        column: _other_stages(key, [cell for cell in table.cells_at(column) if cell], strict)
        for column, key in meanings.items()
        if column not in table.picked_by
    }
    return [not any(cells[column] in other for column, other in others.items()) for _, cells in table.rows]


def _other_stages(key: str, cells: Sequence[str], strict: bool) -> set[str]:
    """Those of a column's cells that mark a row as not of the regular season."""
    distinct = set(cells)
    match key:
        case "playoff" | "exhibition":
            return set(filter(as_flag, distinct))
        case "game_id" if all(map(_NHL_GAME_ID.fullmatch, distinct)):
            return {cell for cell in distinct if cell[4:6].lstrip("0") != _REGULAR_CODE}
        case "stage" | "stage_code" if strict and _are_codes(cells):
            return {cell for cell in distinct if cell.removesuffix(".0").lstrip("0") != _REGULAR_CODE}
        case "stage" if strict and any(map(_is_regular, distinct)):
            return {cell for cell in distinct if not _is_regular(cell)}
        case "stage" | "season":
            return {cell for cell in distinct if _is_regular(cell) is False}
        case "notes" | "status":
            return {cell for cell in distinct if re.fullmatch(rf"({_OTHER_STAGE})( game| round| \d+)*", _spaced(cell))}
    return set()


def looks_like_a_day(cell: str) -> bool:
    return is_date(cell) or bool(_EPOCH.fullmatch(cell) or _UNSET.fullmatch(cell))


def game_days(table: Table, notes: Notes, mend: bool) -> Days:
    """`mend` allows for a table that gives each date once, or in which a spreadsheet has swapped day and month."""
    if "date" not in table:
        return [None] * len(table.rows)
    cells = ["" if _UNSET.fullmatch(cell) else _from_epoch(cell) for cell in table.texts("date")]
    days = table.with_cells("date", "date", cells).dates("date")
    if mend and (swapped := _unswapped(cells, days)):
        notes.warn(f"A spreadsheet has swapped day and month in some dates of {table.path.name}; they are put back.")
        days = swapped
    given = [day for day in days if day]
    if mend and len(given) > 1 and len(given) == len(set(given)) <= table.texts("date").count("") * 2:
        for index in range(1, len(days)):
            days[index] = days[index] or days[index - 1]
    return _in_local_time(table, cells, days, notes)


def _in_local_time(table: Table, cells: Sequence[str], days: Days, notes: Notes) -> Days:
    """A header or the cells may say that times are in UTC, or the hours may show it."""
    key = "date" if any(map(_hour, cells)) else "time"
    cells = cells if key == "date" else table.texts("time")
    marked = "utc" in words_of(f"{table.header('date')} {table.header(key)}")
    marked |= any((clock := _CLOCK.search(cell)) and clock[4] for cell in cells)
    hours = [hour for hour in map(_hour, cells) if hour is not None]
    at_night = sum(0 < hour < _MORNING - 2 for hour in hours) > len(hours) / 10 and max(hours) >= 13
    # A spreadsheet shows midnight as the date alone.
    unstated = 0 if key == "date" and len(hours) > len(cells) / 2 else _MORNING
    late = [(unstated if (hour := _hour(cell)) is None else hour) < _MORNING for cell in cells]
    if not (any(hours) and any(late) and (marked or at_night)):  # a date alone is often stamped midnight
        return days
    local = [
        day - datetime.timedelta(1) if day and shift and day.year > 1 else day
        for day, shift in zip(days, late, strict=True)
    ]

    def days_at_work(dates: Days) -> int:
        return len({pair for side in ("visitor", "home") for pair in zip(dates, table.texts(side), strict=True)})

    # Beside a time in UTC, a plain date may be local. If it is not, it has teams play twice in a day.
    plain_date = key == "time" and "utc" not in words_of(table.header("date"))
    if plain_date and days_at_work(local) <= days_at_work(days):
        return days
    notes.warn(
        f"The times in {table.path.name} {'are' if marked else 'seem to be'} in UTC, so {counted(sum(late), 'game')} "
        f"before {_MORNING:02}:00 count as played the evening before, as in the Americas. Local dates would be exact."
    )
    return local


def _hour(cell: str) -> float | None:
    if serial := _SERIAL_TIME.fullmatch(cell):
        return 24 * float(f"0.{serial[1]}")
    if not (clock := _CLOCK.search(" ".join(cell.split()))):
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[3] in "pP") if clock[3] else int(clock[1])
    return hour + int(clock[2] or 0) / 60


def _unswapped(cells: Sequence[str], days: Days) -> Days:
    """A spreadsheet rewrites the dates that it can misread, and leaves the rest. Swapped back, they are in order."""

    def disorder(dates: Days) -> int:
        steps = Counter(one < other for one, other in itertools.pairwise(filter(None, dates)) if one != other)
        return min(steps[True], steps[False])

    shapes: dict[bool, set[str]] = {True: set(), False: set()}
    for cell, day in zip(cells, days, strict=True):
        if day:
            shapes[day.day <= 12].add(re.sub(r"\d+", "0", cell))
    swapped = [day.replace(month=day.day, day=day.month) if day and day.day <= 12 else day for day in days]
    rewritten = shapes[False] and shapes[True].isdisjoint(shapes[False])
    return swapped if rewritten and 2 * disorder(swapped) < disorder(days) else []


def _from_epoch(cell: str) -> str:
    found = _EPOCH.fullmatch(cell)
    return datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC).isoformat() if found else cell


SCHEDULE: Headers = {
    "date": "Local Date, Date, Game Date, Date Played, Date Time, Start Date, Start Time, Start, Start Date Time, "
    "Date UTC, Date Time UTC, Start Time UTC, Timestamp, Day, When",
    "time": "Time, Start Time, Schedule Time, Time UTC, Start Time UTC",
    "game_id": "Game ID, Game Pk, Game Number, Game No, ID",
    "visitor": _TEAM.format("Visitor"),
    "home": _TEAM.format("Home"),
    "matchup": "Matchup, Game, Match, Teams, Fixture, Subject",
    "visitor_goals": _SCORED.format("Visitor") + ", AG, VG",
    "home_goals": _SCORED.format("Home") + ", HG",
    "first_score": "G, Goals, Score, GF, PTS",
    "second_score": "G, Goals, Score, GF, PTS",
    "score": "Score, Final Score, Result, Final, FT",
    "ending": "Ending, OT/SO, SO/OT, Last Period Type, Outcome Last Period Type, Decided In, Finished Type",
    "overtime": "OT, Is OT, Went To OT, OT Periods",
    "shootout": "SO, Shootout, Is SO, Is Shootout, Went To Shootout, Has Shootout",
    "periods": "Period, Periods, Last Period, Final Period, Current Period, Current Period Ordinal",
    "finished": "Final, Is Final, Finished, Completed, Is Completed, Played, Ended",
    "postponed": "Postponed, Is Postponed",
    "cancelled": "Cancelled, Is Cancelled",
    "status": "Status, State, Schedule State, Detailed State, Outcome, Result, Result Type, Decision, "
    "Status Detailed State, Status Abstract State, Status Type Name, Status Type Detail, Status Name, Status Long",
    "notes": "Notes, Note, Comment, Comments, Remarks",
    "playoff": "Playoff, Is Playoff, Playoff Game",
    "exhibition": "Exhibition, Is Exhibition, Preseason, Is Preseason",
    **WHEN,
}
_are_teams = mostly(lambda cell: not is_number(cell) and cell.casefold() not in ("true", "false"))
_are_goals = mostly(lambda cell: GOALS.fullmatch(cell) or (marks_in(cell) and not SCORE.search(cell)))
_are_flags_or_marks = mostly(lambda cell: as_flag(cell) is not None or marks_in(cell))
_CHECKS: dict[str, Check] = {
    "date": mostly(looks_like_a_day),
    "time": mostly(re.compile(r"\d[:.]\d\d|(?i:[ap]m|tb[ad])").search),
    **dict.fromkeys(("game_id", "ending", "notes"), bool),
    **dict.fromkeys(("visitor", "home"), _are_teams),
    "matchup": mostly(MATCHUP.fullmatch),
    **dict.fromkeys(("visitor_goals", "home_goals", "first_score", "second_score"), _are_goals),
    "score": lambda cells: any(map(SCORE.search, cells)),
    **dict.fromkeys(("overtime", "shootout"), _are_flags_or_marks),
    "periods": mostly(lambda cell: re.fullmatch(r"[0345](\.0)?|3rd|OT|SO", cell) or len(SCORE.findall(cell)) >= 3),
    **dict.fromkeys(("finished", "postponed", "cancelled", "playoff", "exhibition"), are_flags),
    "status": lambda cells: mostly(marks_in)(cells) or any(marks_in(cell) for cell in cells if len(cell) > 3),
    **WHEN_CHECKS,
}
SCHEDULE_TABLE = Kind(
    "schedule",
    SCHEDULE,
    (Need("the visitor (Visitor or Away)", ("visitor", "matchup")), Need("home (Home)", ("home", "matchup"))),
    checks=_CHECKS,
    idle_words="team game match linescore",
    sheet="schedule|games|fixtures|results",
    repeats=("status", "stage", "notes"),
)


def with_unnamed_columns(table: Table) -> Table:
    """Gives each side its goals, and reads the dates and goals that have no header."""
    if "visitor" in table and "home" in table:
        table = table.with_column("matchup", None)
    if "first_score" in table and "second_score" in table and "matchup" not in table:
        scores = sorted(table.columns[key] for key in ("first_score", "second_score"))
        for side, column in zip(sides_in_order(table), scores, strict=True):
            if f"{side}_goals" not in table:
                table = table.with_column(f"{side}_goals", column)
    table = table.with_column("first_score", None).with_column("second_score", None)
    if not table.columns.keys() & {"matchup", "visitor_goals", "home_goals", "score"}:
        beside = {side: table.columns[side] + 1 for side in ("visitor", "home")}
        if all(table.is_unnamed(column) and _could_be_goals(table.sample(column)) for column in beside.values()):
            for side, column in beside.items():
                table = table.with_column(f"{side}_goals", column)
    unnamed = {column: table.sample(column) for column in filter(table.is_unnamed, table.other_columns())}
    table = replace(table, further=table.further | {at: "status" for at in unnamed if _are_statuses(unnamed[at])})
    dated = [column for column, cells in unnamed.items() if _are_days(cells)]
    return table.with_column("date", dated[0]) if "date" not in table and len(dated) == 1 else table


def sides_in_order(table: Table) -> list[str]:
    return sorted(("visitor", "home"), key=lambda side: table.columns[side])


def warn_of_unread_columns(table: Table, notes: Notes, has_endings: bool) -> None:
    """Points out what looks like the dates, scores or endings that the schedule would otherwise lack."""
    has_scores = "home_goals" in table and "visitor_goals" in table
    free = {column: words_of(table.labels[column]) for column in table.other_columns() if table.sample(column)}
    goals = [column for column, words in free.items() if words & {"goals"} or _could_be_goals(table.sample(column))]
    if not has_scores and len(goals) == 2:
        sides = sides_in_order(table)
        sides = sides[::-1] if sides[1] in free[goals[0]] else sides
        warn_not_read(table, {column: f"{side}_goals" for column, side in zip(goals, sides, strict=True)}, notes)
    for column, words in free.items():
        cells = table.sample(column)
        if "date" not in table and (_are_days(cells) or "date" in words):
            warn_not_read(table, {column: "date"}, notes, "does not hold whole dates" * (not _are_days(cells)))
        elif not has_scores and len(goals) != 2 and mostly(SCORE.search)(cells):
            warn_not_read(table, {column: "score"}, notes)
        elif not has_scores and len(goals) != 2 and (words & {"result", "score"} or column in goals):
            notes.warn(f"Column {shown(table.title(column))} of {table.path.name} holds no scores such as 5-2.")
        elif has_scores and "status" not in table and _are_statuses(cells):
            warn_not_read(table, {column: "status"}, notes)
        elif has_scores and not has_endings and words & {"ot", "shootout", "so", "ending", "decided", "extra"}:
            warn_not_read(table, {column: "shootout" if words & {"so", "shootout"} else "overtime"}, notes)


def _are_statuses(cells: Sequence[str]) -> bool:
    """Whether some games are called final, and others are said not to be."""
    marks = {mark for cell in set(cells) for mark in marks_in(cell)}
    return mostly(marks_in)(cells) and Mark.FINAL in marks and not marks.isdisjoint({*_STOPPED, Mark.TO_COME})


def _are_days(cells: Sequence[str]) -> bool:
    return bool(cells) and mostly(lambda cell: not is_number(cell) and looks_like_a_day(cell))(cells)


def _could_be_goals(cells: Sequence[str]) -> bool:
    if not all(re.fullmatch(r"1?[0-9](\.0)?", cell) for cell in cells) or len(set(cells)) < 4:
        return False
    goals = list(map(float, cells))
    return 1.5 < statistics.mean(goals) < 6 and goals != sorted(goals)  # rounds come in order
