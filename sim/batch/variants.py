"""Plays variants into a comparison folder: a run folder for each, and a manifest that says which are ours."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.batch.checks import bytes_needed, check_room, parts_to_keep
from sim.batch.errors import RunError
from sim.batch.folder import (
    FORMAT,
    LOCK,
    STARTING,
    RunFolder,
    foreign_files,
    locked,
    read_manifest,
    refuse_if_in_use,
    write_whole,
)
from sim.inputs.errors import InputError, Problems, shown
from sim.inputs.setup import Setup

if TYPE_CHECKING:
    from sim.batch.runner import Crew

MANIFEST, TABLE, REPORT = "comparison.json", "comparison.parquet", "report.html"


class ComparisonFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def holds_a_comparison(self) -> bool:
        return (self.path / MANIFEST).is_file()

    def manifest(self) -> dict[str, Any]:
        """`variants` has the baseline first. `stale` names the runs that an --overwrite has yet to remove."""
        file = self.path / MANIFEST
        manifest = read_manifest(file, {"complete": bool, "seasons": int, "variants": list, "stale": list})
        names = manifest["variants"] + manifest["stale"]
        plain = all(isinstance(name, str) and name.strip(".") and Path(name).name == name for name in names)
        if not plain or len(manifest["variants"]) < 2:
            raise InputError(f"{file} is damaged: variants should be the names of two or more folders beside it")
        return manifest

    def write_manifest(self, variants: Mapping[str, Setup], stale: list[str], complete: bool = False) -> None:
        manifest = {
            "format": FORMAT,
            "complete": complete,
            "version": version("hockeysim"),
            "seasons": next(iter(variants.values())).settings.seasons,
            "variants": list(variants),
            "stale": stale,
        }
        write_whole(self.path / MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")

    def has_run(self, name: str) -> bool:
        """Whether a variant's folder has a run in it, or the beginnings of one."""
        return RunFolder(self.path / name).holds_a_run() or (self.path / name / STARTING).exists()

    def remove_run(self, name: str, *, reuse: bool) -> None:
        """What a user put in the folder stays. The marker lets a new run start beside it."""
        folder = self.path / name
        with locked(folder):
            (folder / STARTING).touch()
            RunFolder(folder).clear()
        if not reuse:
            (folder / STARTING).unlink()
            (folder / LOCK).unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def played(
    variants: Mapping[str, Setup], play: "Crew", *, resume: bool = False, overwrite: bool = False, quiet: bool = False
) -> Iterator[ComparisonFolder]:
    """Plays every variant, and keeps the folder locked while the caller writes what it finds."""
    from sim.batch.runner import play_run  # here, so that `sim.load` does not wait for numba

    folder = ComparisonFolder(next(iter(variants.values())).settings.out.parent)
    # Checked once before the folder is made, so that a refusal leaves nothing behind, and again under the lock.
    refuse_if_in_use(folder.path)
    _runs_to_replace(folder, variants, resume=resume, overwrite=overwrite)
    with locked(folder.path):
        stale = _runs_to_replace(folder, variants, resume=resume, overwrite=overwrite)
        try:
            folder.write_manifest(variants, stale)
            for name in (TABLE, REPORT):
                (folder.path / name).unlink(missing_ok=True)
            for name in stale:
                folder.remove_run(name, reuse=any(_same(folder.path / name, folder.path / new) for new in variants))
            folder.write_manifest(variants, [])
            width = max(map(len, variants))
            for name, setup in variants.items():
                play_run(setup, play, resume=True, quiet=quiet, label=name.ljust(width))
            yield folder
        except OSError as error:
            raise RunError(
                f"cannot write to {folder.path}: {error.strerror or error}. The finished seasons are kept"
            ) from error


def _runs_to_replace(
    folder: ComparisonFolder, variants: Mapping[str, Setup], *, resume: bool, overwrite: bool
) -> list[str]:
    """The variants on disk that must go first. Every refusal comes from here, and nothing is changed."""
    if resume and overwrite:
        raise InputError("--resume keeps a comparison and --overwrite replaces it; give only one of them")
    kept, stale = _runs_on_disk(folder, resume=resume, overwrite=overwrite)
    for name in kept + stale:
        refuse_if_in_use(folder.path / name)
    if dropped := [name for name in kept if name not in variants]:
        raise InputError(
            f"cannot resume {folder.path}: it has a variant {shown(dropped[0])}, and this comparison has not; "
            "put it back, or use --overwrite"
        )
    needed = 0
    with Problems() as problems:
        for name, setup in variants.items():
            with problems.gathered():
                parts = parts_to_keep(setup, resume=True, overwrite=False) if name in kept else None
                needed += bytes_needed(setup, parts or ())
                if not any(_same(setup.settings.out, folder.path / ours) for ours in kept + stale):
                    _refuse_foreign(setup.settings.out, "rename the variant, or choose another --out")
    check_room(folder.path, needed, overwrite=bool(stale))
    return stale


def _runs_on_disk(folder: ComparisonFolder, *, resume: bool, overwrite: bool) -> tuple[list[str], list[str]]:
    """Those to carry on from, and those to remove."""
    if not folder.holds_a_comparison():
        _refuse_foreign(folder.path, "choose another --out")
        return [], []
    manifest = folder.manifest()
    if not resume and not overwrite:
        go_on = "extend it with a larger --seasons" if manifest["complete"] else "finish it"
        raise InputError(
            f"{folder.path} already holds a comparison; add --overwrite to replace it, or --resume to {go_on}"
        )
    ours = [name for name in dict.fromkeys(manifest["variants"] + manifest["stale"]) if folder.has_run(name)]
    stale = [name for name in ours if overwrite or name in manifest["stale"]]
    return [name for name in ours if name not in stale], stale


def _refuse_foreign(path: Path, advice: str) -> None:
    if names := [name for name in foreign_files(path) if name != f".{MANIFEST}.tmp"]:
        listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
        raise InputError(f"{path} holds something that a comparison did not write ({listed}); {advice}")


def _same(one: Path, other: Path) -> bool:
    """Some systems do not tell `Chart` from `chart`."""
    return one.exists() and other.exists() and one.samefile(other)
