"""Changing many files of a season's folder as one step, which a killed program cannot leave half made.

All the new files are first put in one archive, which arrives whole or not at all. Once it is there the step has been
taken: whoever next opens the folder and finds the archive writes its files out.
"""

import io
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from sim.files.writer import DRAFTS, write_files, write_whole
from sim.model.errors import InputError

UNFINISHED = ".hockeysim-step.zip"


def take_step(folder: Path, files: Mapping[str, bytes]) -> None:
    """The caller holds the folder's lock."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    write_whole(folder / UNFINISHED, content.getvalue())
    try:
        write_files(folder, files)
    except Exception:
        if not any(folder.glob(f"{DRAFTS}*/*.old")):  # every old file is back in its place
            (folder / UNFINISHED).unlink()
        raise
    _tidy(folder)


def finish_step(folder: Path) -> None:
    """The caller holds the folder's lock."""
    if not (folder / UNFINISHED).exists():
        return
    try:
        with zipfile.ZipFile(folder / UNFINISHED) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        if any(path.anchor or ".." in path.parts for path in map(PureWindowsPath, files)):
            raise zipfile.BadZipFile
    except zipfile.BadZipFile:
        raise InputError(f"{folder / UNFINISHED} is damaged, or was not written by hockeysim; delete it") from None
    write_files(folder, files)
    _tidy(folder)


def _tidy(folder: Path) -> None:
    for drafts in folder.glob(f"{DRAFTS}*"):
        shutil.rmtree(drafts, ignore_errors=True)
    (folder / UNFINISHED).unlink()
