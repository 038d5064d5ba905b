"""Files that carry a checksum, so that damage or a user's edit can be told from what we wrote."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

ABOUT, MADE = "about.csv", "made.json"  # these list the checksums of the files beside them, which have no room for one
_PROPERTIES = "docProps/core.xml"  # the part of a workbook that has its author, and our checksum
_MARK = b"hockeysim-crc32:"
BLANK = (_MARK + b"--------").decode()  # put this where the file's format allows a note
_NEAR_THE_END = 1 << 16


def crc(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def mark_for(content: bytes) -> bytes:
    """What takes the place of the last BLANK: a checksum of every byte but its own eight."""
    return _mark(memoryview(content), content.rindex(_MARK))


def _mark(content: memoryview, at: int) -> bytes:
    return _MARK + b"%08x" % zlib.crc32(content[at + len(BLANK) :], zlib.crc32(content[: at + len(_MARK)]))


def with_checksum(content: bytes) -> bytes:
    marked = bytearray(content)
    fill_in_checksum(memoryview(marked))
    return bytes(marked)


def fill_in_checksum(content: memoryview) -> None:
    """In place. Most files have their BLANK near the end, which saves copying them to search them."""
    start = max(len(content) - _NEAR_THE_END, 0)
    at = bytes(content[start:]).rfind(BLANK.encode())
    at = start + at if at >= 0 else bytes(content).rindex(BLANK.encode())
    content[at : at + len(BLANK)] = _mark(content, at)


def has_checksum(content: bytes) -> bool:
    """Old files have none."""
    return content.rfind(_MARK) >= 0


def is_changed(content: bytes) -> bool:
    return has_checksum(content) and not content.startswith(mark_for(content), content.rindex(_MARK))


def workbook_with_checksum(workbook: bytes) -> bytes:
    parts, content = _parts_of(workbook), io.BytesIO()
    parts[_PROPERTIES] = parts[_PROPERTIES].replace(BLANK.encode(), mark_for(b"".join(parts.values())))
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def _parts_of(workbook: bytes) -> dict[str, bytes]:
    """A workbook is a zip file. Its properties come last here, so that the checksum in them covers all the rest."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return {name: archive.read(name) for name in sorted(archive.namelist(), key=lambda name: name == _PROPERTIES)}


def sha256(content: bytes) -> str:
    """Line endings do not count, as git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def is_ours(folder: Path, name: str, maker: str) -> bool:
    """Whether a file is still as it was written by `maker`, a command."""
    content, kind = (folder / name).read_bytes(), Path(name).suffix.lower()
    with suppress(OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error, RuntimeError):
        if maker == "hockeysim make-league":
            return bool(json.loads((folder / MADE).read_bytes())["sha256"][name] == sha256(content))
        if kind == ".csv":
            about = (folder / ABOUT).read_bytes()
            is_listed = re.search(rb"\b%b %b;" % (re.escape(name.encode()), crc(content).encode()), about)
            return has_checksum(about) and (not is_changed(about) if name == ABOUT else bool(is_listed))
        content = b"".join(_parts_of(content).values()) if kind == ".xlsx" else content
        # Pictures and old pages have no checksum, and count as ours by their maker's name alone.
        return maker.encode() in content and not is_changed(content) and (has_checksum(content) or kind != ".xlsx")
    return False
