"""Whether a run may go into its folder. Nothing here changes anything."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from sim.kernel import engine
from sim.model.differences import differences
from sim.model.errors import InputError, Problems, shown
from sim.model.setup import Setup
from sim.store.folder import RunFolder, foreign_files
from sim.store.parts import Part

# Below what any league has been seen to need, so that only a run that clearly cannot fit is refused.
BYTES_A_GAME = {"box": 150, "seasons": 10}
BYTES_A_CARD = 3


def parts_to_keep(setup: Setup, *, resume: bool, overwrite: bool) -> list[Part] | None:
    """The parts already in the folder that this run carries on from; None if it starts afresh."""
    folder = RunFolder(setup.settings.out)
    if resume and overwrite:
        raise InputError("--resume keeps a run and --overwrite replaces it; give only one of them")
    if not folder.holds_a_run():
        if names := foreign_files(folder.path):
            listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
            raise InputError(f"{folder.path} holds something that is not a run ({listed}); choose another --out")
        return None
    manifest = folder.manifest()
    if overwrite:
        return None
    if not resume:
        go_on = "extend it with a larger --seasons" if manifest["complete"] else "finish it"
        raise InputError(f"{folder.path} already holds a run; add --overwrite to replace it, or --resume to {go_on}")
    _check_it_is_the_same_run(folder, manifest["engine"], setup)
    return folder.parts(setup.settings.detail)


def _check_it_is_the_same_run(folder: RunFolder, its_engine: str, setup: Setup) -> None:
    cannot = f"cannot resume {folder.path}:"
    if its_engine != engine():
        raise InputError(f"{cannot} it was played by engine {its_engine} and this is {engine()}; use --overwrite")
    with Problems() as problems:
        for key, old, new in differences(folder.setup(), setup):
            if key != "seasons":
                problems.add(f"{cannot} {key} was {shown(old)} and is now {shown(new)}")
            elif new < old:
                problems.add(f"{cannot} it is a run of {old} seasons, not {new}; give --seasons {old} or more")


def bytes_needed(setup: Setup, kept: Iterable[Part] = ()) -> int:
    seasons = setup.settings.seasons - sum(len(part.seasons) for part in kept)
    a_season = len(setup.to_play) * BYTES_A_GAME[setup.settings.detail] + len(setup.league.players) * BYTES_A_CARD
    return seasons * a_season


def check_room(folder: Path, needed: int, *, overwrite: bool) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    if needed > free and overwrite:
        free += sum(file.stat().st_size for file in folder.rglob("seasons-*.parquet"))
    if needed > free:
        raise InputError(
            f"this run needs at least {_size(needed)} and the disk of {folder} has {_size(free)} free; "
            'play fewer seasons, or set detail = "seasons" (--set detail=seasons), which needs about a tenth as much'
        )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"
