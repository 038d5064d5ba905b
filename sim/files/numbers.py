"""Numbers and times as tables write them. Each reader takes a whole column, which settles its style."""

import contextlib
import re
from collections.abc import Callable, Sequence

from sim.model.values import Reader, Unfit, plain

_BLANKS = frozenset(["", "-", "--", "---", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none", "#div/0!"])
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+", re.ASCII)
_CLOCK = re.compile(r"(\d{1,7}):([0-5]?\d)(?::([0-5]\d))?(?:\.\d+)?", re.ASCII)


def is_blank(cell: str) -> bool:
    return cell.casefold() in _BLANKS


def _bare(cell: str) -> str:
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3})|\s*%$", "", plain(cell).casefold())
    return re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", text)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(re.sub(r"[.,](?=\d{3}\b)", "", _bare(cell)).replace(",", ".")))


def number_reader(cells: Sequence[str], decimal_marks: str = "") -> Reader[float | None]:
    """Reads 2,153 and 2.153 as thousands, unless that mark is the column's decimal one, and a blank as None.

    `decimal_marks` serve where no cell of the column shows which mark is the decimal one.
    """
    written = [_bare(cell) for cell in set(cells) if not is_blank(cell)]
    shown_marks = {
        marks[-1]
        for text in written
        if (marks := re.findall("[.,]", text)) and (len(set(marks)) > 1 or not _THOUSANDS.fullmatch(text))
    }
    padded = all(text.endswith((".000", ",000")) for text in written)
    decimal = shown_marks or set(decimal_marks or ".," * padded)

    def read(cell: str) -> float | None:
        if is_blank(cell):
            return None
        text = _bare(cell)
        marks = re.findall("[.,]", text)
        grouped = _THOUSANDS.fullmatch(text) and marks[0] not in decimal
        if grouped or len(set(marks)) > 1:
            text = text.replace(marks[0], "")
        text = text.replace(",", ".")
        if not _NUMBER.fullmatch(text) or abs(float(text)) > 1e15:
            raise Unfit("is not a number; leave it blank if it is not known")
        return float(text)

    return read


def time_reader(cells: Sequence[str]) -> Reader[float | None]:
    """Reads 1313:58 as minutes and seconds, and a plain number as it stands."""
    plain_number = number_reader([cell for cell in cells if ":" not in cell])
    clocks = [found for cell in cells if (found := _CLOCK.fullmatch(cell))]
    # A spreadsheet turns 1313:58 into 1313:58:00. Only seconds in that last place show true hours.
    true_hours = any(int(found[3] or 0) for found in clocks)

    def read(cell: str) -> float | None:
        found = _CLOCK.fullmatch(cell.replace(",", ""))
        if not found:
            return plain_number(cell)
        value = int(found[1]) + int(found[2]) / 60
        return value * 60 + int(found[3]) / 60 if true_hours and found[3] else value

    return read


def known_numbers(
    cells: Sequence[str], reader_for: Callable[[Sequence[str]], Reader[float | None]] = number_reader
) -> list[float | None]:
    """A column's numbers, with None for a cell that holds anything else."""
    read, values = reader_for(cells), {}
    for cell in set(cells):
        with contextlib.suppress(Unfit):
            values[cell] = read(cell)
    return list(map(values.get, cells))
