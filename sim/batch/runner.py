"""Plays a run into its folder."""

from itertools import chain

from sim.batch.checks import bytes_needed, check_flags, check_room, claimed, refuse_foreign
from sim.batch.jobs import Job
from sim.batch.pool import Pool
from sim.batch.progress import progress_bar, telling_of_compiles
from sim.batch.resuming import check_it_is_the_same_run
from sim.kernel.builds import check_house_rules
from sim.model.setup import Setup
from sim.store.folder import RunFolder, table_names
from sim.store.manifests import Damaged
from sim.store.parquet import part_files
from sim.store.parts import missing_parts, seasons_a_part


def play_run(
    setup: Setup, pool: Pool, *, resume: bool = False, overwrite: bool = False, quiet: bool = False, label: str = ""
) -> None:
    settings, folder = setup.settings, RunFolder(setup.settings.out)

    check_house_rules(setup.house)

    def check() -> bool:
        """Whether there is a run to carry on."""
        try:
            complete = folder.manifest()["complete"] if folder.held_a_run() else None
        except Damaged:
            if not folder.has_tables():
                refuse_foreign(folder.path, "run", "choose another --out")
            if not overwrite:
                raise
            complete = False
        check_flags(folder.path, "run", complete, resume=resume, overwrite=overwrite)
        folder.refuse_links()
        resuming = resume and complete is not None
        if resuming:
            check_it_is_the_same_run(folder, setup)
        check_room(folder.path, bytes_needed(setup, folder.parts() if resuming else ()), overwrite=overwrite)
        return resuming

    with telling_of_compiles(quiet), claimed(folder.path, check) as resuming:
        if not resuming:
            folder.start(setup)
        tables = table_names(settings.detail)
        stored = folder.tables_to_write(tables, settings.seasons)
        to_mend = (Job(setup, part, lacking) for part, lacking in stored.items() if lacking)
        to_add = (Job(setup, part, tables) for part in missing_parts(settings.seasons, stored, seasons_a_part(setup)))
        done = sum(len(part.seasons) for part, lacking in stored.items() if not lacking)
        if resuming:
            folder.reopen(setup, changing=done < settings.seasons)
        with progress_bar(label or "Seasons", settings.seasons, done, quiet=quiet) as advance:
            for job, files in pool.play(chain(to_mend, to_add), part_files):
                folder.add_part(job.part, files)
                advance(len(job.part.seasons))
        folder.write_manifest(setup, tables, complete=True)
