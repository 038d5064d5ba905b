"""The columns of a schedule: by their headers, and by what they hold where the headers do not say."""

import datetime
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from sim.files.headers import Check, Headers, Kind, Need, mostly, squeezed, words_of
from sim.files.numbers import is_blank, is_number
from sim.files.table import Notes, Table, warn_not_read
from sim.model.values import is_date
from sim.model.words import counted, shown

_EPOCH = re.compile(r"(\d{9,10})(?:000)?(?:\.0+)?", re.ASCII)  # seconds or milliseconds since 1970
_CLOCK = re.compile(r"[T ](\d\d):(\d\d)(?::\d\d(?:\.\d+)?)? ?(Z|UTC|GMT|\+00:?(?:00)?)?$", re.ASCII)
_UNSET = re.compile(r"tb[adc]|ppd|postponed", re.IGNORECASE)
# In UTC, an evening in the Americas runs past midnight, and no game in Europe starts before this hour.
_MORNING = 6

# 5 - 2 or 5:2, but not a time such as 19:00 or 7:30, a date or a record.
SCORE = re.compile(r"(?<![\d:/-])(\d\d?)(?:\s*[-–]\s*|\s*:\s+|:(?!0\d|1[5-9]|[2-5]\d))(\d\d?)(?![\d:/]|-\d)", re.ASCII)
GOALS = re.compile(r"(\d+(?:[.,]0*)?)\s*([(*A-Za-z].*)?", re.ASCII)  # 3, or 3 (OT)
MATCHUP = re.compile(r"(.+?)\s+(@|at|vs?\.?|[-–])\s+(.+)", re.IGNORECASE)

_TEAM = "{0}, {0} Team, {0}/Neutral, {0} Code, {0} Name, {0} Full Name, {0} Display Name, {0} Short Name, \
{0} Common Name, {0} Place Name, {0} City, {0} ID"
_SCORED = "{0} Goals, {0} Score, {0} Final, {0} Final Score, {0} Final Goals, {0} Goals For, {0} GF, {0} Points"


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


def looks_like_a_day(cell: str) -> bool:
    return is_date(cell) or bool(_EPOCH.fullmatch(cell) or _UNSET.fullmatch(cell))


def game_days(table: Table, notes: Notes, fill_down: bool) -> list[datetime.date | None]:
    """`fill_down` allows for a table that gives each date once, on the first game of that day."""
    if "date" not in table:
        return [None] * len(table.rows)
    cells = ["" if _UNSET.fullmatch(cell) else _from_epoch(cell) for cell in table.texts("date")]
    days = table.with_cells("date", "date", cells).dates("date")
    given = [day for day in days if day]
    if fill_down and len(given) > 1 and len(given) == len(set(given)) <= table.texts("date").count("") * 2:
        for index in range(1, len(days)):
            days[index] = days[index] or days[index - 1]

    clocks = [_CLOCK.search(cell) for cell in cells]
    hours = [int(clock[1]) + int(clock[2]) / 60 for clock in clocks if clock]
    marked = "utc" in words_of(table.header("date")) or any(clock and clock[3] for clock in clocks)
    at_night = sum(0 < hour < _MORNING - 2 for hour in hours) > len(hours) / 10 and max(hours) >= 13
    late = [bool(clock and int(clock[1]) < _MORNING) for clock in clocks]
    if not (any(hours) and any(late) and (marked or at_night)):  # a date alone is often stamped midnight
        return days
    notes.warn(
        f"The times in {table.path.name} {'are' if marked else 'seem to be'} in UTC, so {counted(sum(late), 'game')} "
        f"before {_MORNING:02}:00 count as played the evening before, as in the Americas. Local dates would be exact."
    )
    return [
        day - datetime.timedelta(1) if day and shift and day.year > 1 else day
        for day, shift in zip(days, late, strict=True)
    ]


def _from_epoch(cell: str) -> str:
    found = _EPOCH.fullmatch(cell)
    return datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC).isoformat() if found else cell


SCHEDULE: Headers = {
    "date": "Local Date, Date, Game Date, Date Played, Date Time, Start Date, Start Time, Start, Start Date Time, "
    "Date UTC, Date Time UTC, Start Time UTC, Timestamp, Day",
    "time": "Time, Start Time, Schedule Time",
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
    "periods": "Period, Periods, Last Period, Final Period, Current Period",
    "finished": "Final, Is Final, Finished, Completed, Is Completed, Played, Ended",
    "postponed": "Postponed, Is Postponed",
    "cancelled": "Cancelled, Is Cancelled",
    "status": "Status, State, Schedule State, Detailed State, Outcome, Result, Result Type, Decision",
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
    "periods": mostly(lambda cell: re.fullmatch(r"[0345](\.0)?", cell) or len(SCORE.findall(cell)) >= 3),
    **dict.fromkeys(("finished", "postponed", "cancelled", "playoff", "exhibition"), are_flags),
    "status": mostly(marks_in),
    **WHEN_CHECKS,
}
SCHEDULE_TABLE = Kind(
    "schedule",
    SCHEDULE,
    (Need("the visitor (Visitor or Away)", ("visitor", "matchup")), Need("home (Home)", ("home", "matchup"))),
    checks=_CHECKS,
    idle_words="team game match",
    sheet="schedule|games|fixtures|results",
)


def with_unnamed_columns(table: Table) -> Table:
    """Also reads the columns that can be told by what they hold. Further statuses are "status 2" and so on."""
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
        if all(_is_unnamed(table, column) and _could_be_goals(table.sample(column)) for column in beside.values()):
            for side, column in beside.items():
                table = table.with_column(f"{side}_goals", column)
    dated = [column for column in table.other_columns() if _are_days(table.sample(column))]
    if "date" not in table and len(dated) == 1:
        table = table.with_column("date", dated[0])
    stage = [table.columns["stage"]] if "stage" in table else []  # a "Type" may be REG, OT or SO
    for column in (*table.other_columns(), *stage):
        cells = set(table.cells_at(column)) - {""}
        endings = any(marks_in(cell) & {Mark.OT, Mark.SO} for cell in cells) if column in stage else True
        if endings and (
            _are_statuses(cells) or (column in table.candidates.get("status", ()) and any(map(marks_in, cells)))
        ):
            table = table.with_column(f"status {column}", column)
    return table


def sides_in_order(table: Table) -> list[str]:
    return sorted(("visitor", "home"), key=lambda side: table.columns[side])


def warn_of_unread_columns(table: Table, notes: Notes, has_endings: bool) -> None:
    """Points out what looks like the dates, scores or endings that the schedule would otherwise lack."""
    has_scores = "score" in table or ("home_goals" in table and "visitor_goals" in table)
    statuses = [column for key, column in table.columns.items() if key.startswith("status")]
    for column in statuses if not has_scores else ():
        if cells := [cell for cell in table.sample(column) if re.search(r"\d, .*\d|\d ?[-–] ?\d", cell)]:
            warn_not_read(table, column, "score", notes, f"has scores such as {shown(cells[0])} and not such as 5-2")
    for column in table.other_columns():
        cells, words = table.sample(column), words_of(table.labels[column])
        if not cells:
            continue
        if "date" not in table and (_are_days(cells) or "date" in words):
            why = "" if _are_days(cells) else "does not hold whole dates with their years"
            warn_not_read(table, column, "date", notes, why)
        elif not has_scores and (mostly(SCORE.search)(cells) or words & {"result", "score"} == words != set()):
            warn_not_read(table, column, "score", notes)
        elif not has_scores and (words & {"goals", "score"} or _could_be_goals(cells)):
            warn_not_read(table, column, f"{_likely_side(table, column)}_goals", notes, "looks like goals")
        elif (
            has_scores and not has_endings and words & {"ot", "shootout", "so", "ending", "decided", "period", "extra"}
        ):
            warn_not_read(table, column, "shootout" if words & {"so", "shootout"} else "ending", notes)


def _likely_side(table: Table, column: int) -> str:
    named = words_of(table.labels[column]) & {"visitor", "home"}
    return min(sorted(named) or ("visitor", "home"), key=lambda side: abs(table.columns.get(side, 0) + 1 - column))


def _is_unnamed(table: Table, column: int) -> bool:
    return column in table.other_columns() and bool(re.fullmatch(r"(Unnamed: ?)?\d*", table.labels[column]))


def _are_days(cells: Sequence[str]) -> bool:
    return bool(cells) and mostly(lambda cell: not is_number(cell) and looks_like_a_day(cell))(cells)


def _are_statuses(cells: set[str]) -> bool:
    if not 0 < len(cells) < 50:
        return False
    marks = [marks_in(cell) if len(cell) < 40 else frozenset() for cell in cells if as_flag(cell) is not False]
    telling = any(found - {Mark.TO_COME, Mark.FINAL} for found in marks)
    return telling and 3 * sum(map(bool, marks)) >= 2 * len(marks)


def _could_be_goals(cells: Sequence[str]) -> bool:
    if not all(re.fullmatch(r"1?[0-9](\.0)?", cell) for cell in cells) or len(set(cells)) < 4:
        return False
    goals = list(map(float, cells))
    return 1.5 < statistics.mean(goals) < 6 and goals != sorted(goals)  # rounds come in order
