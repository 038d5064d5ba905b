"""A file that carries its own checksum, so that damage or a user's edit can be told from what we wrote."""

import zlib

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
    """What release 0.1.0 wrote has none."""
    return content.rfind(_MARK) >= 0


def is_changed(content: bytes) -> bool:
    return has_checksum(content) and not content.startswith(mark_for(content), content.rindex(_MARK))
