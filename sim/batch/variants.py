"""Plays variants into a comparison folder."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sim.batch.checks import bytes_needed, check_room, parts_to_keep
from sim.batch.pool import Pool
from sim.batch.runner import play_run
from sim.model.errors import InputError, Problems, RunError, shown
from sim.model.setup import Setup
from sim.store.comparison_folder import REPORT, TABLE, ComparisonFolder
from sim.store.folder import foreign_files, locked, refuse_if_in_use


@contextmanager
def played(
    variants: Mapping[str, Setup], pool: Pool, *, resume: bool = False, overwrite: bool = False, quiet: bool = False
) -> Iterator[ComparisonFolder]:
    """Plays every variant, and keeps the folder locked while the caller writes what it finds."""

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
                play_run(setup, pool, resume=True, quiet=quiet, label=name.ljust(width))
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
    if names := foreign_files(path):
        listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
        raise InputError(f"{path} holds something that a comparison did not write ({listed}); {advice}")


def _same(one: Path, other: Path) -> bool:
    """Some systems do not tell `Chart` from `chart`."""
    return one.exists() and other.exists() and one.samefile(other)
