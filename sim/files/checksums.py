"""A file that carries its own checksum, so that damage or a user's edit can be told from what we wrote."""

import zlib

_MARK = b"hockeysim-crc32:"
BLANK = (_MARK + b"--------").decode()  # put this where the file's format allows a note


def crc(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def mark_for(content: bytes) -> bytes:
    """What takes the place of the last BLANK: a checksum of every byte but its own eight."""
    at, view = content.rindex(_MARK) + len(_MARK), memoryview(content)
    return _MARK + b"%08x" % zlib.crc32(view[at + 8 :], zlib.crc32(view[:at]))


def with_checksum(content: bytes) -> bytes:
    at, view = content.rindex(BLANK.encode()), memoryview(content)
    return b"".join((view[:at], mark_for(content), view[at + len(BLANK) :]))


def has_checksum(content: bytes) -> bool:
    """What release 0.1.0 wrote has none."""
    return content.rfind(_MARK) >= 0


def is_changed(content: bytes) -> bool:
    return has_checksum(content) and not content.startswith(mark_for(content), content.rindex(_MARK))
