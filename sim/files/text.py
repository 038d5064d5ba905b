"""A file's text, in whichever encoding it was saved, and TOML and JSON as people type it."""

import contextlib
import json
import os
import re
import tomllib
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from sim.model.errors import InputError
from sim.model.words import a_few, shown

MAX_FILE_BYTES, MAX_TOML_BYTES = 100_000_000, 1_000_000
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # as in a spreadsheet
MAX_AREA = 20_000_000  # rows times columns
MAX_CELLS = 1_000_000  # in a workbook, a web page or JSON, which are far slower to read than CSV
MAX_TABLES = 2000
MAX_KEY_PARTS = 50


only_within: list[Path] = []  # if there are any, no file outside these folders is read, whatever names it


def check_within(path: Path | str) -> None:
    if only_within and not any(Path(os.path.realpath(path)).is_relative_to(folder) for folder in only_within):
        raise InputError(f"{path} is outside the app's folder, or is a link that leads out of it; put a copy inside")


def too_big(path: Path | str, most: int = MAX_FILE_BYTES) -> InputError:
    return InputError(f"{path} is over the limit of {most // 1_000_000} MB for such a file")


def too_deep(path: Path | str) -> InputError:
    return InputError(f"{path} is nested too deeply to be read; save the table in it as CSV or xlsx")


def check_count(path: Path | str, count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(f"{path} is over the limit of {most:,} {things}; save only the part that is needed")


def check_size(path: Path | str, rows: int, columns: int, area: int) -> None:
    check_count(path, rows, MAX_ROWS, "rows")
    check_count(path, columns, MAX_COLUMNS, "columns")
    check_count(path, area, MAX_AREA, "cells, blank ones included")


Warn = Callable[[str], None]

_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old-style or locked Excel file; save it as CSV or xlsx",
    b"%PDF-": "a PDF document; save its table as CSV or xlsx",
    b"PAR1": "a Parquet file; save it as CSV or xlsx",
    b"\x1f\x8b": "compressed; unpack it first",
}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Each older encoding by chardet's name for it, and by the name that people know.
# Windows-1250 is left out: with it, chardet takes the NHL's French and Swedish names for Czech.
_OLD_ENCODINGS = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "mac-roman": "Mac Roman",
    "cp932": "Shift JIS",
}
_ACCENTED_WORD = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-~\x80-\xff]*")

_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0\u3000", '"""\'\'  ')
_LOUD_FLAG = re.compile(r"(=\s*)(true|false)(?=\s*(?:[,}#]|$))", re.IGNORECASE | re.MULTILINE)
_TOO_MANY_PARTS = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}""")


def on_disk(path: Path) -> Path:
    """The path as the disk spells it. An é may be one character or two, and only some systems take them as the same."""
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path()
    for part in path.parts:
        with contextlib.suppress(OSError, ValueError):  # whoever opens the path says what is wrong with it
            if not os.path.lexists(found / part):
                alike = (it.name for it in sorted(found.iterdir()) if tidy(it.name) == tidy(part))
                part = next(alike, part)
        found /= part
    return found


def read_text(path: Path | str) -> str:
    """A file's text in whichever usual encoding it has, with plain newlines."""
    return decode(read_bytes(path), path, warnings.warn)


def read_bytes(path: Path | str, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        check_within(path)
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder; a file is needed here")
        with Path(path).open("rb") as file:
            over = Path(path).stat().st_size > most
            data = b"" if over else file.read(most + 1)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if over or len(data) > most:
        raise too_big(path, most)
    return data


def decode(data: bytes, path: Path | str, warn: Warn) -> str:
    import chardet

    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"{path} is {what}")
    # A table's figures would drown its few accents. UTF-16 is known by its zero bytes, so it is shown whole.
    words = [] if data.isascii() else [word[0] for word in islice(_ACCENTED_WORD.finditer(data), 10_000)]
    sample = data if 0 in data else b" ".join([*words, b""])
    encoding = chardet.detect(sample, include_encodings=[*_UNICODE, *_OLD_ENCODINGS], compat_names=False)["encoding"]
    try:
        text = data.decode(encoding or "utf-8").rstrip("\x00\x1a")
    except UnicodeDecodeError as error:
        raise _not_text(path, data.count(b"\n", 0, error.start)) from None
    if "\x00" in text:
        raise _not_text(path, text.count("\n", 0, text.index("\x00")))
    if encoding in _OLD_ENCODINGS and words:
        warn(
            f"{path} is not UTF-8, and is read as {_OLD_ENCODINGS[encoding]}, which is a guess. "
            f"If {a_few((shown(word.decode(encoding, 'replace')) for word in words), 4)} "
            "should be spelled otherwise, save the file as UTF-8."
        )
    return tidy(text)


def tidy(text: str) -> str:
    """With plain newlines, each accent joined to its letter, and no invisible marks."""
    text = text.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", re.sub(r"(?<!\r)\r++\n|\r", "\n", text) if "\r" in text else text)


def _not_text(path: Path | str, lines_before: int) -> InputError:
    return InputError(
        f"{path} is not text in any usual encoding, or is damaged in line {lines_before + 1}; save it in UTF-8"
    )


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path, MAX_TOML_BYTES), path, warnings.warn)
    try:
        return parse_toml(text)
    except (ValueError, RecursionError):
        pass
    # Curly quotes and True can mean only one thing in a file that cannot be read as it stands.
    text = _LOUD_FLAG.sub(lambda found: found[0].lower(), text.translate(_TYPOGRAPHY))
    try:
        return parse_toml(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_explain(path, text, str(error))) from None
    except InputError as error:
        raise error.within(str(path)) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not TOML: a value is far too long or too deeply nested") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError or RecursionError for text that is not TOML, or that no message could quote."""
    if key := _TOO_MANY_PARTS.search(text):  # tomllib's time and memory grow with the square of their number
        line = text.count("\n", 0, key.start()) + 1
        raise InputError(f"the key in line {line} is over the limit of {MAX_KEY_PARTS} dotted parts")
    table = tomllib.loads(text)
    repr(table)
    return table


def as_toml(tables: Mapping[str, Any]) -> bytes:
    import tomli_w

    return tomli_w.dumps({"format": 1, **tables}).encode()


def _explain(path: Path, text: str, error: str) -> str:
    lines = text.split("\n")
    found = re.search(r" \(at line (\d+), column \d+\)", error)
    number = int(found[1]) if found else len(text.rstrip().split("\n"))
    line = lines[number - 1].strip()
    if "\\" in line:
        advice = "write a Windows path with / or between 'single quotes'"
    elif line.startswith('"?'):
        advice = 'stars were turned into ? when the file was saved; save it as UTF-8, or write numbers such as "1.5"'
    elif "overwrite" in error or "twice" in error:
        advice = "give each key and each [table] once"
    else:
        advice = 'write key = value, with text in "quotes" and # before a comment'
    return f"{path}, line {number}: {shown(line)} is not TOML ({error.split(' (at ')[0]}); {advice}"


def parse_json(text: str, path: Path | str) -> Any:
    """One document, or a list of those that stand one on each line.

    Numbers keep their digits, however many, so that whoever reads one can say where it is wrong.
    """
    check_count(path, sum(map(text.count, ",[{")), 2 * MAX_CELLS, "values")
    parse = json.JSONDecoder(parse_int=Decimal, parse_float=str, object_hook=_in_one_language).decode
    try:
        try:
            return parse(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [parse(line) for line in text.split("\n") if line.strip()]
    except ValueError as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from None
    except RecursionError:
        raise too_deep(path) from None


def _in_one_language(record: dict[str, Any]) -> Any:
    """The NHL gives a name as {"default": "Montreal", "fr": "Montréal"}."""
    is_a_name = "default" in record and all(isinstance(value, str) for value in record.values())
    return record["default"] if is_a_name else record
