"""Plays a run into its folder."""

from sim.batch.checks import bytes_needed, check_room, parts_to_keep
from sim.batch.jobs import Job
from sim.batch.pool import MOST_WORKERS, Pool
from sim.batch.progress import progress_bar
from sim.model.errors import RunError
from sim.model.setup import Setup
from sim.store.folder import RunFolder, locked, refuse_if_in_use, table_names
from sim.store.parquet import part_files
from sim.store.parts import missing_parts, seasons_a_part

__all__ = ["MOST_WORKERS", "crew", "play_run"]
crew = Pool


def play_run(
    setup: Setup, pool: Pool, *, resume: bool = False, overwrite: bool = False, quiet: bool = False, label: str = ""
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
            parts = missing_parts(settings.seasons, kept or (), seasons_a_part(setup))
            jobs = (Job(setup, part, table_names(settings.detail)) for part in parts)
            with progress_bar(label or "Seasons", settings.seasons, done, quiet=quiet) as advance:
                for job, files in pool.play(jobs, part_files):
                    folder.add_part(job.part, files)
                    advance(len(job.part.seasons))
            folder.write_manifest(settings, complete=True)
        except OSError as error:
            raise RunError(
                f"cannot write to {folder.path}: {error.strerror or error}. The finished seasons are kept"
            ) from error
