"""Whether seasons may be played into a folder, be it a run's or a comparison's. A refusal changes nothing."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sim.model.errors import InputError, RunError, shown
from sim.model.setup import Setup
from sim.store.locks import foreign_files, locked, refuse_if_in_use
from sim.store.parts import Part
from sim.store.places import refuse_part_of_a_run
from sim.store.steps import holds_a_season

Plan = TypeVar("Plan")

# Below what any league has been seen to need, so that only a run that clearly cannot fit is refused.
BYTES_A_GAME = {"box": 150, "seasons": 10}
BYTES_A_CARD = 3


@contextmanager
def claimed(folder: Path, check: Callable[[], Plan]) -> Iterator[Plan]:
    """Locks the folder for the block, and gives what `check` found there.

    It is checked before it is made, so that a refusal leaves nothing behind, and again under the lock.
    """
    refuse_part_of_a_run(folder)
    refuse_if_in_use(folder)
    check()
    with locked(folder):
        plan = check()
        try:
            yield plan
        except OSError as error:
            raise RunError(
                f"cannot write {error.filename or folder}: {error.strerror or error}. The finished seasons are kept"
            ) from error


def check_flags(folder: Path, what: str, complete: bool | None, *, resume: bool, overwrite: bool) -> None:
    """`what` is "run" or "comparison". `complete` is that of the one in the folder, or None if there is none."""
    if resume and overwrite:
        raise InputError(f"--resume keeps a {what} and --overwrite replaces it; give only one of them")
    if holds_a_season(folder):
        raise InputError(
            f"{folder} holds a league's season, which only `hockeysim season` changes; choose another --out"
        )
    if complete is None:
        refuse_foreign(folder, what, "choose another --out")
    elif not resume and not overwrite:
        go_on = "extend it with a larger --seasons" if complete else "finish it"
        raise InputError(f"{folder} already holds a {what}; add --overwrite to replace it, or --resume to {go_on}")


def refuse_foreign(folder: Path, what: str, advice: str) -> None:
    if names := foreign_files(folder):
        listed = ", ".join(map(shown, names[:3])) + ", ..." * (len(names) > 3)
        raise InputError(f"{folder} holds something that is not a {what} ({listed}); {advice}")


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
