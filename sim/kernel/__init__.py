"""The rulebook, compiled. One file for each part of it; `season.play_seasons` is the way in."""

import hashlib
from functools import cache
from pathlib import Path


def source_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*.py"), key=Path.as_posix):
        # Read as text, so that a checkout with Windows line ends is the same engine.
        digest.update(file.relative_to(folder).as_posix().encode() + file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


@cache
def engine() -> str:
    """Names this kernel. The same engine, inputs and seed give the same tables."""
    return source_hash(Path(__file__).parent)
