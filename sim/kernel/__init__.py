"""The rulebook, compiled or interpreted. `simulator.Simulator` is the way in."""

import hashlib
from functools import cache
from pathlib import Path


def source_files() -> list[Path]:
    """All that is compiled into the kernel. The layout of its records is in its signature."""
    kernel = Path(__file__).parent
    return [*sorted(kernel.rglob("*.py"), key=Path.as_posix), kernel.parent / "model" / "codes.py"]


def source_hash(files: list[Path]) -> str:
    # Read as text, so that a checkout with Windows line ends is the same engine.
    texts = [(file.name, file.read_text(encoding="utf-8")) for file in files]
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]


@cache
def engine() -> str:
    """Names the kernel's source, for the compile cache. It changes with any comment, so it does not identify a run."""
    return source_hash(source_files())
