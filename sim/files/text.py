"""A file's text, in whichever encoding it was saved."""

import codecs
import re
import unicodedata
from pathlib import Path

from sim.model.errors import InputError

MAX_FILE_BYTES = 100_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_text(path: Path | str) -> str:
    """A file's text in whichever usual encoding it has, with plain newlines."""
    return decode(read_bytes(path), path)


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


def decode(data: bytes, path: Path | str) -> str:
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old-style or locked Excel file; save it as CSV or xlsx")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:1000]
    if encoding is None and head.count(0) > len(head) // 4:
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt).rstrip("\x00\x1a")
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            text = text.replace("\ufeff", "").replace("\u200b", "")
            return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text)
    raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
