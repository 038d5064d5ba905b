"""Plays variants into a comparison folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sim.batch.checks import bytes_needed, check_flags, check_room, claimed, refuse_foreign
from sim.batch.pool import Pool
from sim.batch.progress import telling_of_compiles
from sim.batch.resuming import check_it_is_the_same_run
from sim.batch.runner import play_runs
from sim.files.writing import refuse_links, write_files
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError, Problems, shown
from sim.model.setup import Setup
from sim.store.comparison_folder import REPORT, TABLE, ComparisonFolder
from sim.store.folder import RunFolder
from sim.store.locks import refuse_if_in_use
from sim.store.manifests import Damaged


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
            refuse_foreign(folder.path, "comparison", "choose another --out")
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
            "put it back, or use --overwrite"
        )
    needed = 0
    with Problems() as problems:
        for name, setup in variants.items():
            run = RunFolder(setup.settings.out)
            with problems.gathered():
                if resuming := name in kept and run.held_a_run():
                    check_it_is_the_same_run(run, setup)
                elif not any(_same(run.path, folder.path / old) for old in ours):
                    refuse_foreign(run.path, "comparison", "rename the variant, or choose another --out")
                needed += bytes_needed(setup, run.parts() if resuming else ())
    check_room(folder.path, needed, overwrite=bool(stale))
    return stale


def _same(one: Path, other: Path) -> bool:
    """Some systems do not tell `Chart` from `chart`."""
    return one.exists() and other.exists() and one.samefile(other)
