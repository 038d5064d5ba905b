"""Readers of values as people type them, shared by cards, charts and settings. `Unfit` says what would be right."""

import datetime
import numbers
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from sim.model.errors import InputError, Problems
from sim.model.words import did_you_mean, one_of, shown

T = TypeVar("T")
Reader = Callable[[Any], T]

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]000")
_DASHES = re.compile("[\u2010-\u2015\u2212_]")
_YES, _NO = ("true", "t", "yes", "y", "on", "1", "x", "✓"), ("false", "f", "no", "n", "off", "0")
_YES_OR_NO = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_STARS = {"✂✂": -1, "✂": -0.5, "blank": 0, "☆": 0.5, "★": 1, "☆☆": 1.5, "★★": 2, "★★☆": 2.5, "★★★": 3}
STAR_SPELLINGS = {float(rating): spelling for spelling, rating in _STARS.items()}

_TIME = r"\.?(?:[T ,]+\d{1,2}[:.h]\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/. ]+(\d\d?)[-/. ]+(\d\d?)Z?{_TIME}", re.ASCII)
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)(?:\.0+|T\d{4}.*)?", re.ASCII)
_YEAR_LAST = re.compile(rf"(?:[A-Za-z]+\.?,? )?(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{{4}}|\d\d){_TIME}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_SPREADSHEET_DAY_ZERO = datetime.date(1899, 12, 30)


class Unfit(ValueError):
    """A value is wrong. The message follows the value in a sentence, as in "is not a number"."""


def plain(written: str) -> str:
    """Text with a word processor's dashes, spaces and wide characters made ordinary."""
    return _DASHES.sub("-", unicodedata.normalize("NFKC", written)).strip()


def as_number(value: Any) -> Decimal | None:
    """A finite number, given as one or as text with either decimal mark."""
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    written = plain(value) if isinstance(value, str) else str(value) if isinstance(value, numbers.Real) else ""
    return Decimal(written.replace(",", ".")) if _NUMBER.fullmatch(written) else None


def whole(low: int, high: int) -> Reader[int]:
    def read(value: Any) -> int:
        number = as_number(value)
        if number is None or not low <= number <= high or number % 1:
            raise Unfit(f"is not a whole number from {low} to {high}")
        if isinstance(value, str) and _THOUSANDS.fullmatch(value) and number * 1000 <= high:
            raise Unfit(f"could be {number:.0f} or {number * 1000:.0f}; write digits only")
        return int(number)

    return read


def percentage(value: str) -> float:
    number = as_number(value.removesuffix("%"))
    if number is None or not 0 <= number <= 100:
        raise Unfit("is not a number from 0 to 100")
    return float(number)


def yes_or_no(value: Any) -> bool | None:
    """None for a value that says neither, as a blank does."""
    return _YES_OR_NO.get(str(value).strip().casefold().removesuffix(".0"))


def flag(value: Any) -> bool:
    if (answer := yes_or_no(value)) is None:
        raise Unfit("is not true or false")
    return answer


def text(longest: int) -> Reader[str]:
    """A name. Line breaks and other control characters in it become spaces."""

    def read(value: Any) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise Unfit("is not text in quotes")
        name = " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", str(value)).split())
        if not 0 < len(name) <= longest:
            raise Unfit(f"is not a name of 1 to {longest} characters")
        return name

    return read


def _squeezed(word: str) -> str:
    """A word without its case, spaces and dashes, but for a dash between digits: 1-13 is not 11-3."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", "".join(plain(word).upper().split()))


def choice(words: Iterable[str], right: str = "", also: Mapping[str, str] | None = None) -> Reader[str]:
    """One of some words, however it is typed. `right` describes them if they are many; `also` has other spellings."""
    words = list(words)
    spellings = {_squeezed(spelling): word for spelling, word in ({w: w for w in words} | dict(also or {})).items()}

    def read(value: Any) -> str:
        if isinstance(value, str) and (word := spellings.get(_squeezed(value))) is not None:
            return word
        raise Unfit(f"is not {right or one_of(words)}")

    return read


def or_blank(reader: Reader[T], blank: Any = None) -> Reader[Any]:
    return lambda value: blank if value is None or value == "" else reader(value)


def star_symbols(value: str) -> str:
    """With ★ for each asterisk or other full star, as few keyboards have one."""
    return re.sub("[*＊∗⭐]", "★", re.sub("[\\s\ufe0e\ufe0f]", "", value))


def stars(lowest: float) -> Reader[float]:
    """A SHOT or SHOT SAVE rating, in the rulebook's symbols or as a number."""
    allowed = [spelling for rating, spelling in STAR_SPELLINGS.items() if rating >= lowest]
    numeric = f"a number from {lowest:g} to 3 in halves (☆ is 0.5, ★ is 1, ☆☆ is 1.5)"

    def read(value: str) -> float:
        symbols = star_symbols(value).lower() or "blank"
        rating = _STARS.get("☆☆" if symbols == "★☆" else symbols, as_number(value))
        if "?" in value or "\ufffd" in value:
            raise Unfit(f"looks like stars that were turned into ? when the file was saved; write {numeric}")
        if rating is None or float(rating) not in STAR_SPELLINGS or rating < lowest:
            raise Unfit(f"is not {one_of(allowed)}, nor {numeric}")
        return float(rating)

    return read


def team_code(names: Mapping[str, str]) -> Reader[str]:
    """A team's code, from the code or the full name in any letter case. `names` maps codes to names."""
    codes: dict[str, str | None] = {}
    for code, name in names.items():
        codes[name.casefold()] = None if name.casefold() in codes else code
    codes |= {code.casefold(): code for code in names}
    codes = {f"{name} ({code})".casefold(): code for code, name in names.items()} | codes  # as on a printed card

    def read(value: str) -> str:
        if code := codes.get(" ".join(value.casefold().split())):
            return code
        raise Unfit(f"is not a team in teams.csv; {did_you_mean(value, names)}")

    return read


def format_number(value: Any) -> int:
    if as_number(value) != 1:
        raise Unfit("is not 1, the format that this version of hockeysim reads; a newer format needs a newer version")
    return 1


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
