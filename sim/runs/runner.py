"""`sim.run`: plays runs into their folders, and carries on a stored one only if the games would be the same."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa

from sim.files.config import Config
from sim.files.league import BUILTIN, NEEDED_FILES
from sim.kernel.builds import check_house_rules
from sim.kernel.simulator import Simulator
from sim.model.errors import InputError, Problems
from sim.model.house import event_names
from sim.model.settings import Settings, checked
from sim.model.setup import Setup, differences
from sim.model.tables import table_names
from sim.model.words import OVERWRITE, option, shown
from sim.options import RunOptions, takes_options
from sim.runs.claims import Stored
from sim.runs.folder import RunFolder, is_lost
from sim.runs.identity import as_stored, inputs
from sim.runs.jobs import Job, Part, missing_parts
from sim.runs.parquet import part_files, read_parquet, to_arrow
from sim.runs.pool import Pool, progress_bar, telling_of_compiles

if TYPE_CHECKING:
    from sim.runs.results import Results

# Below what any league has been seen to need, so that only a run that clearly cannot fit is refused.
BYTES_A_GAME = {"plays": 1500, "box": 150, "seasons": 10}
BYTES_A_CARD = 3


@takes_options
def run(config: Path | str | None = None, **options: Unpack[RunOptions]) -> "Results":
    """Plays seasons into a run folder. `settings` go by dotted names, as in `{"rules.shootout": "chart"}`."""
    find = (lambda name, out: own_league(name, [RunFolder(out)])) if options["resume"] else None
    setup = Config(config, options, find=find).setup()
    with Pool(options["workers"], options["scheduler"], meanwhile=["sim.runs.results"]) as pool:
        play_runs({"Seasons": setup}, pool, options["resume"], options["overwrite"], options["quiet"])
    from sim.runs.results import Results

    return Results(setup.settings.out, played=setup)


def play_runs(
    setups: Mapping[str, Setup], pool: Pool, resume: bool = False, overwrite: bool = False, quiet: bool = False
) -> None:
    """`setups` are by the label of their progress bars. The workers go from one run to the next without a pause."""
    setups = {label: _as_begun(setup) if resume else setup for label, setup in setups.items()}
    for setup in setups.values():
        check_house_rules(setup.house)
    with telling_of_compiles(quiet), ExitStack() as claims:
        runs = {}
        for label, setup in setups.items():
            claim = RunFolder(setup.settings.out).claimed(partial(_is_begun, setup, resume), resume, overwrite)
            runs[label] = _Unfinished(setup, claims.enter_context(claim))
        played = pool.play(chain.from_iterable(run.jobs() for run in runs.values()), part_files)
        for label, run in runs.items():
            run.finish(played, label, quiet)


def _as_begun(setup: Setup) -> Setup:
    with suppress(InputError):  # there is no run to carry on, or `_is_begun` will say what is wrong with it
        return as_stored(setup, RunFolder(setup.settings.out).manifest())
    return setup


def own_league(name: str, runs: Iterable[RunFolder]) -> str | Path:
    """Where to read a league for resuming: a run's own copy, unless its folder is still to be had.

    A built-in league may be made anew in any release, so a run of one always keeps to its copy.
    """
    if name not in BUILTIN and Path(name).exists():
        return name
    for run in runs:
        needed = (run.path / "league" / file for file in NEEDED_FILES)
        if run.holds_a_run() and name in _names_of_its_league(run) and not any(map(is_lost, needed)):
            return run.path / "league"
    return name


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


def _is_begun(setup: Setup, resume: bool, stored: Stored) -> bool:
    """Whether there is a run to carry on."""
    folder, resuming = RunFolder(setup.settings.out), resume and stored is not None
    folder.refuse_links()
    if resuming:
        check_it_is_the_same_run(folder, setup)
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
