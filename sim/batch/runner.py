"""Plays a run into its folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Integral

from sim.batch.checks import bytes_needed, check_room, parts_to_keep
from sim.batch.progress import progress_bar
from sim.batch.workers import Played, cores, play_here
from sim.model.errors import InputError, RunError, shown
from sim.model.setup import Setup
from sim.store.folder import RunFolder, locked, refuse_if_in_use
from sim.store.parts import Part, missing_parts, seasons_a_part

MOST_WORKERS = 1024
Crew = Callable[[Setup, Iterator[Part]], Played]


@contextmanager
def crew(workers: int | None = None, scheduler: str | None = None) -> Iterator[Crew]:
    """Whoever plays the parts: this machine's cores, or a cluster. Ask for it before touching any folder."""
    if workers is not None and (not isinstance(workers, Integral) or not 1 <= workers <= MOST_WORKERS):
        raise InputError(f"workers = {shown(workers)} is not a whole number from 1 to {MOST_WORKERS}")
    if scheduler is None:
        yield partial(play_here, workers=int(workers or cores()))
        return
    from sim.batch.cluster import connected, play_on_cluster

    with connected(scheduler) as client:
        yield partial(play_on_cluster, client=client)


def play_run(
    setup: Setup, play: Crew, *, resume: bool = False, overwrite: bool = False, quiet: bool = False, label: str = ""
) -> None:
    settings, folder = setup.settings, RunFolder(setup.settings.out)
    # Checked once before the folder is made, so that a refused run leaves nothing behind, and again under the lock.
    refuse_if_in_use(folder.path)
    kept = parts_to_keep(setup, resume=resume, overwrite=overwrite)
    check_room(folder.path, bytes_needed(setup, kept or ()), overwrite=overwrite)
    with locked(folder.path):
        kept = parts_to_keep(setup, resume=resume, overwrite=overwrite)
        done = sum(len(part.seasons) for part in kept or ())
        try:
            if kept is None:
                folder.start(setup)
            elif done < settings.seasons:
                folder.write_manifest(settings, complete=False)
                folder.keep_only(kept)
            with progress_bar(label or "Seasons", settings.seasons, done, quiet=quiet) as advance:
                for part, files in play(setup, missing_parts(settings.seasons, kept or (), seasons_a_part(setup))):
                    folder.add_part(part, files)
                    advance(len(part.seasons))
            folder.write_manifest(settings, complete=True)
        except OSError as error:
            raise RunError(
                f"cannot write to {folder.path}: {error.strerror or error}. The finished seasons are kept"
            ) from error
