"""A file's text, in whichever encoding it was saved, and TOML as people type it."""

import codecs
import re
import tomllib
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from sim.model.errors import InputError
from sim.model.words import shown

MAX_FILE_BYTES = 100_000_000
Warn = Callable[[str], None]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old-style or locked Excel file; save it as CSV or xlsx",
    b"%PDF-": "a PDF document; save its table as CSV or xlsx",
    b"PAR1": "a Parquet file; save it as CSV or xlsx",
    b"\x1f\x8b": "compressed; unpack it first",
}
# Python's name for each encoding that we guess among, and the name that people know. The likeliest comes first.
_OLD_ENCODINGS = {
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "mac_roman": "Mac Roman",
    "cp1251": "Windows-1251",
    "cp1257": "Windows-1257",
    "iso8859_2": "ISO 8859-2",
    "cp850": "DOS 850",
    "cp932": "Shift JIS",
}
# The accented letters of each language. A name keeps to one of them, as "Dvoøák" does not.
_ALPHABETS = (
    *("àâçèéêëîïôùûüœ", "äöüßé", "åäöéüšž", "æøåé", "áðéíóúýþæö", "áéíñóúü", "áâãàçéêíóôõú", "àèéìòù", "äõöüšž"),
    *("áäčďéěíĺľňóôŕřšťúůýž", "ąćęłńóśźż", "áéíóöőúüű", "čćđšž", "āčēģīķļņšūž", "ąčęėįšūųž"),
)
_WORD = re.compile(rb"[@-~\x80-\xff]+")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_OTHER_SCRIPT = re.compile("[А-яЁё]+|[\u3040-\u30ff\u4e00-\u9fff]+")  # Cyrillic, or Japanese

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
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"{path} is {what}")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:1000]
    if encoding is None and head.count(0) > len(head) // 4:
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    if encoding is None and 0 < data.rstrip(b"\x00").count(0) < len(data) / 100:  # any more, and it is not text
        warn(f"{path} has a few zero bytes, which are left out. It may be damaged, so check what is read from it.")
        data = data.replace(b"\x00", b"")
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = "\x00" if encoding or 0 in data.rstrip(b"\x00") else _guess(data, path, warn)
    text = text.rstrip("\x00\x1a").replace("\ufeff", "").replace("\u200b", "") if text != "\x00" else text
    if "\x00" in text:
        raise InputError(f"{path} is not text in any usual encoding; save it as CSV in UTF-8")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text)


def _guess(data: bytes, path: Path | str, warn: Warn) -> str:
    """The text of a file that is not sound UTF-8."""
    text = data.decode("utf-8", "surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    latin, other = (len(re.findall(letters, text)) for letters in ("[\xa0-\u017f\ufeff]", "[\u0180-\ud7ff]"))
    if 4 * latin + other >= strays:  # bytes seldom make a Latin letter of UTF-8 by chance
        line = text.count("\n", 0, next(_STRAY_BYTE.finditer(text)).start()) + 1
        warn(f"{path} is UTF-8 but for {strays:,} of its bytes, the first in line {line}; check the names there.")
        return _STRAY_BYTE.sub(lambda found: bytes([ord(found[0]) & 0xFF]).decode("cp1252", "replace"), text)

    words = list(dict.fromkeys(word for word in _WORD.findall(data) if not word.isascii()))[:2000]
    readings = {name: [word.decode(name, "replace") for word in words] for name in _OLD_ENCODINGS}
    oddities = {name: sum(map(_is_odd, reading)) for name, reading in readings.items()}
    likely = [name for name in readings if oddities[name] == min(oddities.values())]
    # A detector knows sentences, and takes "Lafrenière" for Czech. It chooses only where Western Europe's is out.
    encoding = "cp1252" if "cp1252" in likely else _detected(b" ".join(words), likely)
    chosen = readings[encoding]
    rivals = [readings[name] for name in (*likely, "cp1252") if readings[name] != chosen]
    if rivals or oddities[encoding]:
        doubtful = [word for at, word in enumerate(chosen) if _is_odd(word) or any(word != r[at] for r in rivals)]
        warn(
            f"{path} is not UTF-8, and is read as {_OLD_ENCODINGS[encoding]}, which is a guess. "
            f"If {shown(doubtful[0])} is misspelled, save the file as UTF-8."
        )
    return data.decode(encoding, "replace")


def _detected(sample: bytes, encodings: list[str]) -> str:
    import chardet

    found = chardet.detect(sample, include_encodings=encodings, no_match_encoding=encodings[0], compat_names=False)
    detected = codecs.lookup(found["encoding"] or encodings[0]).name
    return next((name for name in encodings if codecs.lookup(name).name == detected), encodings[0])


def _is_odd(word: str) -> bool:
    """Whether no name would be spelled so: with a sign or a capital in its middle, or letters of two languages."""
    for part in re.split("[|_’‘´“”–—…\xa0]", word):
        foreign = {letter for letter in part.lower() if not letter.isascii()}
        if len(part) < 2 or not foreign:
            continue
        if any(one.islower() and other.isupper() and not (one + other).isascii() for one, other in pairwise(part)):
            return True
        if part[:2].isupper() and not part.isupper() and not part[1].isascii():
            return True
        latin = len(foreign) < len(set(part.lower())) or len(part) < 4
        if not (latin and any(foreign <= set(letters) for letters in _ALPHABETS)) and not _OTHER_SCRIPT.fullmatch(part):
            return True
    return False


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
