"""A comparison's folder: a run folder for each variant, and a manifest that says which are ours."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from sim.files.writer import refuse_links, write_files
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError, Problems
from sim.model.setup import Setup
from sim.model.words import OUT, OVERWRITE, RESUME, shown
from sim.runs.claims import (
    LOCK,
    STARTING,
    Damaged,
    bytes_needed,
    check_flags,
    check_room,
    claimed,
    locked,
    read_manifest,
    refuse_foreign,
    refuse_if_in_use,
    write_manifest,
)
from sim.runs.folder import RunFolder
from sim.runs.pool import Pool, telling_of_compiles
from sim.runs.runner import check_it_is_the_same_run, play_runs

MANIFEST, TABLE, REPORT = "comparison.json", "comparison.parquet", "report.html"
MEND = f"Use {RESUME} with the command that made the comparison, which writes it again and keeps the runs"


class ComparisonFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def holds_a_comparison(self) -> bool:
        lost_its_manifest = (self.path / TABLE).is_file() and not RunFolder(self.path).holds_a_run()
        return (self.path / MANIFEST).is_file() or lost_its_manifest

    def manifest(self) -> dict[str, Any]:
        """`variants` has the baseline first. `stale` names the runs that an --overwrite has yet to remove."""
        file = self.path / MANIFEST
        manifest = read_manifest(file, {"complete": bool, "seasons": int, "variants": list, "stale": list}, MEND)
        names = manifest["variants"] + manifest["stale"]
        plain = all(isinstance(name, str) and name.strip(".") and Path(name).name == name for name in names)
        if not plain or len(manifest["variants"]) < 2:
            raise Damaged(file, "variants should be the names of two or more folders beside it", MEND)
        return manifest

    def write_manifest(self, variants: Mapping[str, Setup], stale: list[str], complete: bool = False) -> None:
        seasons = next(iter(variants.values())).settings.seasons
        write_manifest(self.path / MANIFEST, complete, seasons=seasons, variants=list(variants), stale=stale)

    def runs(self) -> list[RunFolder]:
        """The folder of each variant that is not waiting to be replaced."""
        try:
            manifest = self.manifest()
        except Damaged:
            return [RunFolder(path) for path in sorted(self.path.glob("*"))]
        return [RunFolder(self.path / name) for name in manifest["variants"] if name not in manifest["stale"]]

    def has_run(self, name: str) -> bool:
        """Whether a variant's folder has a run in it, or the beginnings of one."""
        return RunFolder(self.path / name).held_a_run() or (self.path / name / STARTING).exists()

    def remove_run(self, name: str, successor: Setup | None) -> None:
        """What a user put in the folder stays. The marker lets a new run start beside it."""
        folder = self.path / name
        with locked(folder):
            (folder / STARTING).touch()
            RunFolder(folder).clear(successor)
        if not successor:
            (folder / STARTING).unlink()
            (folder / LOCK).unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def played(
    variants: Mapping[str, Setup], pool: Pool, *, resume: bool = False, overwrite: bool = False, quiet: bool = False
) -> Iterator[ComparisonFolder]:
    """Plays every variant, and keeps the folder locked while the caller writes what it finds."""
    folder = ComparisonFolder(next(iter(variants.values())).settings.out.parent)
    for setup in variants.values():
        check_house_rules(setup.house)
    check = partial(_runs_to_replace, folder, variants, resume=resume, overwrite=overwrite)
    with telling_of_compiles(quiet), claimed(folder.path, check) as stale:
        folder.write_manifest(variants, stale)
        write_files(folder.path, {TABLE: None, REPORT: None})
        for name in stale:
            successors = (setup for setup in variants.values() if _same(folder.path / name, setup.settings.out))
            folder.remove_run(name, next(successors, None))
        folder.write_manifest(variants, [])
        width = max(map(len, variants))
        play_runs({name.ljust(width): setup for name, setup in variants.items()}, pool, resume=True, quiet=quiet)
        yield folder


def _runs_to_replace(
    folder: ComparisonFolder, variants: Mapping[str, Setup], *, resume: bool, overwrite: bool
) -> list[str]:
    """The variants on disk that must go first. Every refusal comes from here, and nothing is changed."""
    try:
        manifest = folder.manifest() if folder.holds_a_comparison() else {"complete": None, "variants": [], "stale": []}
    except Damaged:
        # Each run says what it is, so those of the variants that are asked for can still be checked and used.
        found = [name for name in variants if RunFolder(folder.path / name).has_tables()]
        if not found:
            refuse_foreign(folder.path, "comparison", f"choose another {OUT}")
        if not resume and not overwrite:
            raise
        manifest = {"complete": False, "variants": found, "stale": []}
    check_flags(folder.path, "comparison", manifest["complete"], resume=resume, overwrite=overwrite)
    ours = [name for name in dict.fromkeys(manifest["variants"] + manifest["stale"]) if folder.has_run(name)]
    stale = [name for name in ours if overwrite or name in manifest["stale"]]
    kept = [name for name in ours if name not in stale]
    refuse_links(folder.path, [*ours, *variants])
    for name in ours:
        RunFolder(folder.path / name).refuse_links()
        refuse_if_in_use(folder.path / name)
    if dropped := [name for name in kept if name not in variants]:
        raise InputError(
            f"cannot resume {folder.path}: it has a variant {shown(dropped[0])}, and this comparison has not; "
            f"put it back, or use {OVERWRITE}"
        )
    needed = 0
    with Problems() as problems:
        for name, setup in variants.items():
            run = RunFolder(setup.settings.out)
            with problems.gathered():
                if resuming := name in kept and run.held_a_run():
                    check_it_is_the_same_run(run, setup)
                elif not any(_same(run.path, folder.path / old) for old in ours):
                    refuse_foreign(run.path, "comparison", f"rename the variant, or choose another {OUT}")
                needed += bytes_needed(setup, run.parts() if resuming else ())
    check_room(folder.path, needed, overwrite=bool(stale))
    return stale


def _same(one: Path, other: Path) -> bool:
    """Some systems do not tell `Chart` from `chart`."""
    return one.exists() and other.exists() and one.samefile(other)
