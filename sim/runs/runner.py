"""Plays runs into their folders, and carries on a stored one only if the games would be the same."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from heapq import merge
from pathlib import Path

from sim.display.blocks import Block, Paragraph
from sim.files.league import BUILTIN, NEEDED_FILES
from sim.kernel.builds import check_house_rules
from sim.kernel.simulator import Simulator
from sim.model.errors import InputError, Problems
from sim.model.house import event_names
from sim.model.settings import Settings, checked
from sim.model.setup import Setup, differences
from sim.model.tables import table_names
from sim.model.words import OVERWRITE, option, shown
from sim.runs.claims import Stored
from sim.runs.folder import RunFolder, is_lost
from sim.runs.identity import as_stored, inputs
from sim.runs.jobs import Job, Part, missing_parts
from sim.runs.parquet import part_files, read_parquet, to_arrow
from sim.runs.pool import Pool, progress_bar, tell_so_far, telling_of_compiles

# Below what any league has been seen to need, so that only a run that clearly cannot fit is refused.
BYTES_A_GAME = {"plays": 1500, "box": 150, "goals": 40, "seasons": 10}
BYTES_A_CARD = 3


def play_run(setup: Setup, pool: Pool, resume: bool = False, overwrite: bool = False, quiet: bool = False) -> None:
    seasons = setup.settings.seasons
    with telling_of_compiles(quiet), claimed_run(setup, resume, overwrite) as run:
        parts = run.parts(Part(1, seasons))
        played = pool.play((Job(run.setup, part, lacking) for part, lacking in parts if lacking), part_files)
        run.begin()
        with progress_bar("Seasons", seasons, len(run.whole_seasons), quiet=quiet) as advance:
            for job, files in played:
                run.folder.add_part(job.part, files)
                advance(len(job.part.seasons))
                tell_so_far(run.view)
        run.end(seasons)


@contextmanager
def claimed_run(setup: Setup, resume: bool, overwrite: bool, needs_room: bool = True) -> Iterator["Unfinished"]:
    """Its folder is locked for the block. Nothing in it changes before `begin`."""
    setup = _as_begun(setup) if resume else setup
    check_house_rules(setup.house)
    plan = partial(_is_begun, setup, resume, needs_room)
    with RunFolder(setup.settings.out).claimed(plan, resume, overwrite) as resuming:
        yield Unfinished(setup, resuming)


def with_seasons(setup: Setup, seasons: int) -> Setup:
    return replace(setup, settings=setup.settings.model_copy(update={"seasons": seasons}))


def _as_begun(setup: Setup) -> Setup:
    with suppress(InputError):  # there is no run to carry on, or `_is_begun` will say what is wrong with it
        return as_stored(setup, RunFolder(setup.settings.out).manifest())
    return setup


def own_league(name: str, runs: Iterable[RunFolder]) -> str | Path:
    """Where to read a league for resuming: a run's own copy, unless its folder is still to be had.

    A built-in league may be made anew in any release, so a run of one always keeps to its copy. A refitted copy
    is another league, and serves only where no other is left.
    """
    if name not in BUILTIN and Path(name).exists():
        return name
    last_resort: str | Path = name
    for run in runs:
        needed = (run.path / "league" / file for file in NEEDED_FILES)
        if run.holds_a_run() and name in _names_of_its_league(run) and not any(map(is_lost, needed)):
            if not run.manifest()["settings"].get("refit"):
                return run.path / "league"
            last_resort = name if name in BUILTIN else run.path / "league"
    return last_resort


def _names_of_its_league(run: RunFolder) -> list[str]:
    """For old files: modern.toml named no league in 0.1.0, so a run of it then was of builtin."""
    manifest = run.manifest()
    name = manifest["settings"]["league"]
    return [name, "builtin-modern"] if (name, manifest.get("version")) == ("builtin", "0.1.0") else [name]


def check_it_is_the_same_run(folder: RunFolder, setup: Setup) -> None:
    cannot = f"cannot resume {folder.path}:"
    with Problems() as problems:
        for key, old, new in differences(_stored_setup(folder, setup), setup):
            if key != "seasons":
                problems.add(f"{cannot} {key} was {shown(old)} and is now {shown(new)}")
            elif new < old:
                problems.add(f"{cannot} it is a run of {old} seasons, not {new}; give {option('seasons', old)} or more")
    if reason := folder.why_not_the_same(setup) or _season_that_differs(folder, setup):
        raise InputError(f"{cannot} {reason}")


def _stored_setup(folder: RunFolder, setup: Setup) -> Setup:
    """Where the run has lost a file of its league or its charts, those given stand in, subject to the other checks."""
    manifest, lost = folder.manifest(), folder.lost_inputs(setup)
    if not lost or manifest.get("inputs") != inputs(setup):
        try:
            return folder.setup()
        except InputError:
            if not lost:
                raise
    return replace(setup, settings=checked(Settings, manifest["settings"], str(folder.path / "run.json")))


def _season_that_differs(folder: RunFolder, setup: Setup) -> str | None:
    """Plays one stored season again. It finds what no digest can: a changed program, or a changed old run."""
    simulator, teams = Simulator(setup), [team.team for team in setup.league.teams]
    played = cache(lambda season: simulator.play(season, 1, table_names("seasons")))
    for name in table_names("seasons"):
        for part in sorted(folder.parts_of(name)):
            with suppress(InputError):  # a damaged file proves nothing
                stored = read_parquet(folder.file(name, part))
                again = to_arrow(name, played(part.first)[name], teams, event_names(setup.house))
                columns = [column for column in stored.column_names if column in again.column_names]
                if stored.select(columns)[: len(again)].to_pylist() == again.select(columns).to_pylist():
                    break
                return (
                    f"season {part.first} does not come out as it is stored in {folder.file(name, part)}, so the run's "
                    f"files or hockeysim itself have been changed; undo that, or play it again with {OVERWRITE}"
                )
    return None


def _is_begun(setup: Setup, resume: bool, needs_room: bool, stored: Stored) -> bool:
    """Whether there is a run to carry on."""
    folder, resuming = RunFolder(setup.settings.out), resume and stored is not None
    folder.refuse_links()
    if resuming:
        check_it_is_the_same_run(folder, setup)
    if needs_room:
        check_room(folder.path, bytes_needed(setup, folder.parts() if resuming else ()), overwrite=not resume)
    return resuming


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
            f"play fewer seasons, or give {option('settings', {'detail': 'seasons'}, flag='set')}, which needs a tenth"
        )


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.1f} MB"


class Unfinished:
    """What is left to play of one run."""

    def __init__(self, setup: Setup, resuming: bool) -> None:
        self.setup, self._resuming = setup, resuming
        self.folder, self.tables = RunFolder(setup.settings.out), table_names(setup.settings.detail)
        self.stored = self.folder.tables_to_write(self.tables, setup.settings.seasons) if resuming else {}
        self.whole_seasons = [season for part, lacking in self.stored.items() if not lacking for season in part.seasons]

    def parts(self, among: Part) -> Iterator[tuple[Part, list[str]]]:
        """In order, each part that begins among these seasons, with the tables that have yet to be written."""
        stored = (each for each in self.stored.items() if each[0].first in among.seasons)
        return merge(stored, ((part, self.tables) for part in missing_parts(self.setup, self.stored, among)))

    def begin(self) -> None:
        if self._resuming:
            self.folder.reopen(self.setup, changing=len(self.whole_seasons) < self.setup.settings.seasons)
        else:
            self.folder.start(self.setup)

    def view(self) -> Iterator[Block]:
        from sim.runs.results import Results  # it brings pandas, which playing does without

        return Results(self.folder.path, played=self.setup, warn=False).view([Paragraph("")])

    def end(self, seasons: int) -> None:
        """It may end with fewer seasons than it was to have."""
        self.folder.write_manifest(with_seasons(self.setup, seasons), self.tables, complete=True)
