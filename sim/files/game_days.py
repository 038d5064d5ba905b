"""The day of each game, as it was at the rink."""

import datetime
import re

from sim.files.header_words import words_of
from sim.files.notes import Notes
from sim.files.table import Table
from sim.model.dates import is_date
from sim.model.errors import counted

_EPOCH = re.compile(r"(\d{9,10})(?:000)?(?:\.0+)?", re.ASCII)  # seconds or milliseconds since 1970
_CLOCK = re.compile(r"[T ](\d\d):(\d\d)(?::\d\d(?:\.\d+)?)? ?(Z|UTC|GMT|\+00:?(?:00)?)?$", re.ASCII)
_UNSET = re.compile(r"tb[adc]|ppd|postponed", re.IGNORECASE)
# In UTC, an evening in the Americas runs past midnight, and no game in Europe starts before this hour.
_MORNING = 6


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
    marked = "utc" in words_of(table.labels[table.columns["date"]]) or any(clock and clock[3] for clock in clocks)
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
