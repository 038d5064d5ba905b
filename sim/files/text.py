"""A file's text, in whichever encoding it was saved, and TOML as people type it."""

import re
import tomllib
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sim.model.errors import InputError
from sim.model.words import a_few, shown

MAX_FILE_BYTES = 100_000_000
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


def read_text(path: Path | str) -> str:
    """A file's text in whichever usual encoding it has, with plain newlines."""
    return decode(read_bytes(path), path, warnings.warn)


def read_bytes(path: Path | str) -> bytes:
    try:
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder; a file is needed here")
        with Path(path).open("rb") as file:
            over = Path(path).stat().st_size > MAX_FILE_BYTES
            data = b"" if over else file.read(MAX_FILE_BYTES + 1)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}") from None
    if over or len(data) > MAX_FILE_BYTES:
        raise too_big(path)
    return data


def too_big(path: Path | str) -> InputError:
    return InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB a file")


def decode(data: bytes, path: Path | str, warn: Warn) -> str:
    import chardet

    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"{path} is {what}")
    # A table's figures would drown its few accents. UTF-16 is known by its zero bytes, so it is shown whole.
    words = _ACCENTED_WORD.findall(data)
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
    text = text.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", re.sub(r"(?<!\r)\r++\n|\r", "\n", text))


def _not_text(path: Path | str, lines_before: int) -> InputError:
    return InputError(
        f"{path} is not text in any usual encoding, or is damaged in line {lines_before + 1}; save it in UTF-8"
    )


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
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
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not TOML: a value is far too long or too deeply nested") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError or RecursionError for text that is not TOML, or that no message could quote."""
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
