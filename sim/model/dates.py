"""Dates as people and spreadsheets write them."""

import datetime
import re
import warnings
from collections.abc import Sequence

from sim.model.errors import InputError, Problems, shown

_TIME = r"\.?(?:[T ,]+\d{1,2}[:.h]\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/. ]+(\d\d?)[-/. ]+(\d\d?)Z?{_TIME}", re.ASCII)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0+|T\d{4}.*)?", re.ASCII)
_YEAR_LAST = re.compile(rf"(?:[A-Za-z]+\.?,? )?(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{{4}}|\d\d){_TIME}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)


def read_dates(values: Sequence[str], where: str, rows: Sequence[int] | None = None) -> list[datetime.date | None]:
    """A whole column of dates, None for a blank. One date such as 25/10/2025 settles day and month for all.

    `where` names the file and column in messages, and `rows` gives each value's row number.
    """
    texts = [" ".join(value.split()) for value in values]
    distinct = [text for text in dict.fromkeys(texts) if text]
    day_first = _day_comes_first(distinct, where)
    dates = {text: _read_date(text, day_first) for text in distinct}
    with Problems() as problems:
        for index, text in enumerate(texts):
            if text and dates[text] is None:
                row = f", row {rows[index]}" if rows else ""
                problems.add(f"{where}{row}: {shown(text)} is not a date; write year-month-day, as in 2026-01-15")
    return [dates.get(text) for text in texts]


def is_date(text: str) -> bool:
    """Whether this is a date, with the day or the month first."""
    return bool(_read_date(text, day_first=True) or _read_date(text, day_first=False))


def _day_comes_first(texts: list[str], where: str) -> bool:
    pairs = [(text, int(found[1]), int(found[2])) for text in texts if (found := _YEAR_LAST.fullmatch(text))]
    day_first = next((text for text, first, second in pairs if second <= 12 < first <= 31), None)
    month_first = next((text for text, first, second in pairs if first <= 12 < second <= 31), None)
    unclear = next((text for text, first, second in pairs if first != second and max(first, second) <= 12), None)
    advice = "write year-month-day, as in 2026-01-15"
    if day_first and month_first:
        raise InputError(f"{where}: {shown(day_first)} has the day first and {shown(month_first)} the month; {advice}")
    if unclear and not day_first and not month_first:
        raise InputError(f"{where}: day and month cannot be told apart in {shown(unclear)}; {advice}")
    return bool(day_first)


def _read_date(text: str, day_first: bool) -> datetime.date | None:
    try:
        if found := _YEAR_FIRST.fullmatch(text) or _PACKED.fullmatch(text):
            return datetime.date(*map(int, found.groups()))
        if found := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, found.groups())
            day, month = (first, second) if day_first else (second, first)
            return datetime.date(full_year(year), month, day)
        if found := _SERIAL.fullmatch(text):
            return _SPREADSHEET_DAY_ZERO + datetime.timedelta(int(found[1]))
        if len(text) <= 80 and _MONTH_NAME.search(text):
            return _read_words(text)
    except (ValueError, ArithmeticError):
        pass
    return None


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 40 else 1900)


def _read_words(text: str) -> datetime.date | None:
    """Such as "Tue, Oct 7, 2025" or "7-Oct-25"."""
    from dateutil import parser

    class FixedCentury(parser.parserinfo):
        """dateutil's own reading of a two-digit year changes with today's date."""

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return full_year(year)

    # dateutil fills what is missing from a default, so two defaults show whether anything was.
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        one, other = (parser.parse(text, FixedCentury(), default=day, ignoretz=True).date() for day in defaults)
    return one if one == other else None
