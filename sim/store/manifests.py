"""The JSON file that says what a folder holds, such as run.json."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sim.files.writing import write_whole
from sim.model.errors import InputError, shown

FORMAT = 1
PLAY_AGAIN = "Put back a copy of it, or play it again with --overwrite; the same settings and seed give the same games"


class Damaged(InputError):
    """A manifest that cannot be used. --overwrite may go past it, if the rest of the folder is plainly ours."""

    def __init__(self, path: Path, why: str, advice: str = PLAY_AGAIN) -> None:
        super().__init__(f"{path} is damaged, or was not written by hockeysim: {why}. {advice}")


def read_manifest(path: Path, keys: Mapping[str, type], advice: str = PLAY_AGAIN) -> dict[str, Any]:
    """A JSON file of ours, checked for its format and for the types of its keys, such as "settings.seed"."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        raise Damaged(path, "it is missing", advice) from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    try:
        manifest = json.loads(text)
    except (ValueError, RecursionError):
        raise Damaged(path, "it is not JSON" if text.strip() else "it is empty", advice) from None
    if isinstance(manifest, dict) and isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise InputError(f"{path} has format {manifest['format']}, from a later hockeysim; upgrade to read it")
    for key, kind in {"format": int, **keys}.items():
        value = manifest
        for name in key.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        if not isinstance(value, kind):
            raise Damaged(path, f"it has no {key}" if value is None else f"its {key} cannot be {shown(value)}", advice)
    return manifest


def write_manifest(path: Path, complete: bool, **keys: Any) -> None:
    manifest = {"format": FORMAT, "complete": complete, "version": version("hockeysim"), **keys}
    write_whole(path, json.dumps(manifest, indent=2).encode() + b"\n")
