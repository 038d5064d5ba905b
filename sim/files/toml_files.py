"""TOML as people type it."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.files.text import read_text
from sim.model.errors import InputError, shown

_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0\u3000", '"""\'\'  ')
_LOUD_FLAG = re.compile(r"(=\s*)(true|false)(?=\s*(?:[,}#]|$))", re.IGNORECASE | re.MULTILINE)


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
