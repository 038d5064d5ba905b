"""The columns of a schedule: by their headers, and by what they hold where the headers do not say."""

import re
import statistics
from collections.abc import Sequence

from sim.files.column_notes import warn_not_read
from sim.files.game_days import looks_like_a_day
from sim.files.game_words import WHEN, WHEN_CHECKS, Mark, are_flags, as_flag, marks_in
from sim.files.header_words import words_of
from sim.files.headers import Check, Headers, Kind, Need, mostly
from sim.files.notes import Notes
from sim.files.numbers import is_number
from sim.files.table import Table
from sim.model.errors import shown

# 5 - 2 or 5:2, but not a time such as 19:00 or 7:30, a date or a record.
SCORE = re.compile(r"(?<![\d:/-])(\d\d?)(?:\s*[-–]\s*|\s*:\s+|:(?!0\d|1[5-9]|[2-5]\d))(\d\d?)(?![\d:/]|-\d)", re.ASCII)
GOALS = re.compile(r"(\d+(?:[.,]0*)?)\s*([(*A-Za-z].*)?", re.ASCII)  # 3, or 3 (OT)
MATCHUP = re.compile(r"(.+?)\s+(@|at|vs?\.?|[-–])\s+(.+)", re.IGNORECASE)

_TEAM = "{0}, {0} Team, {0}/Neutral, {0} Code, {0} Name, {0} Full Name, {0} Display Name, {0} Short Name, \
{0} Common Name, {0} Place Name, {0} City, {0} ID"
_SCORED = "{0} Goals, {0} Score, {0} Final, {0} Final Score, {0} Final Goals, {0} Goals For, {0} GF, {0} Points"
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
