"""Readers of single values, shared by cards, charts and settings. Each raises `Unfit` saying what would be right."""

import numbers
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from sim.model.errors import did_you_mean, one_of

T = TypeVar("T")
Reader = Callable[[Any], T]

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]000")
_DASHES = re.compile("[\u2010-\u2015\u2212_]")
_STARS = {"✂✂": -1, "✂": -0.5, "blank": 0, "☆": 0.5, "★": 1, "☆☆": 1.5, "★★": 2, "★★☆": 2.5, "★★★": 3}
STAR_SPELLINGS = {float(rating): spelling for spelling, rating in _STARS.items()}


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


def flag(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise Unfit("is not true or false")
    return word in ("true", "yes", "on", "1")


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


def stars(lowest: float) -> Reader[float]:
    """A SHOT or SHOT SAVE rating, in the rulebook's symbols or as a number."""
    allowed = [spelling for rating, spelling in STAR_SPELLINGS.items() if rating >= lowest]
    numeric = f"a number from {lowest:g} to 3 in halves (☆ is 0.5, ★ is 1, ☆☆ is 1.5)"

    def read(value: str) -> float:
        symbols = re.sub("[\\s\ufe0e\ufe0f]", "", value).lower() or "blank"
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

    def read(value: str) -> str:
        if code := codes.get(" ".join(value.casefold().split())):
            return code
        raise Unfit(f"is not a team in teams.csv; {did_you_mean(value, names)}")

    return read


def format_number(value: Any) -> int:
    if as_number(value) != 1:
        raise Unfit("is not 1, the format that this version of hockeysim reads; a newer format needs a newer version")
    return 1
