"""Plays runs into their folders."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import chain

import pyarrow as pa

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
from sim.store.parts import missing_parts


def play_runs(
    setups: Mapping[str, Setup], pool: Pool, *, resume: bool = False, overwrite: bool = False, quiet: bool = False
) -> None:
    """`setups` are by the label of their progress bars. The workers go from one run to the next without a pause."""
    for setup in setups.values():
        check_house_rules(setup.house)
    with telling_of_compiles(quiet), ExitStack() as claims:
        runs = {}
        for label, setup in setups.items():
            check = partial(_is_begun, setup, resume=resume, overwrite=overwrite)
            runs[label] = _Unfinished(setup, claims.enter_context(claimed(setup.settings.out, check)))
        played = pool.play(chain.from_iterable(run.jobs() for run in runs.values()), part_files)
        for label, run in runs.items():
            run.finish(played, label, quiet)


def _is_begun(setup: Setup, *, resume: bool, overwrite: bool) -> bool:
    """Whether there is a run to carry on. It refuses a folder that may not be played into."""
    folder = RunFolder(setup.settings.out)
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


class _Unfinished:
    """What is left to play of one run."""

    def __init__(self, setup: Setup, resuming: bool) -> None:
        self._setup, self._resuming, self._seasons = setup, resuming, setup.settings.seasons
        self._folder, self._tables = RunFolder(setup.settings.out), table_names(setup.settings.detail)
        self._stored = self._folder.tables_to_write(self._tables, self._seasons) if resuming else {}

    def jobs(self) -> Iterator[Job]:
        """The parts to mend, and then those to add."""
        yield from (Job(self._setup, part, lacking) for part, lacking in self._stored.items() if lacking)
        for part in missing_parts(self._setup, self._stored):
            yield Job(self._setup, part, self._tables)

    def finish(self, played: Iterator[tuple[Job, dict[str, pa.Buffer]]], label: str, quiet: bool) -> None:
        """Takes the files of its own jobs, which are the next in `played`."""
        done = sum(len(part.seasons) for part, lacking in self._stored.items() if not lacking)
        if self._resuming:
            self._folder.reopen(self._setup, changing=done < self._seasons)
        else:
            self._folder.start(self._setup)
        with progress_bar(label, self._seasons, done, quiet=quiet) as advance:
            while done < self._seasons:
                job, files = next(played)
                self._folder.add_part(job.part, files)
                done += len(job.part.seasons)
                advance(len(job.part.seasons))
        self._folder.write_manifest(self._setup, self._tables, complete=True)
