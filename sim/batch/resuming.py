"""Carrying on a stored run: with its own league, and only if the games would be the same."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sim.files.league import NEEDED_FILES
from sim.kernel.simulator import Simulator
from sim.model.differences import differences
from sim.model.errors import InputError, Problems, shown
from sim.model.house import event_names
from sim.model.settings import Settings, checked
from sim.model.setup import Setup
from sim.store.comparison_folder import ComparisonFolder
from sim.store.folder import RunFolder, is_lost, table_names
from sim.store.identity import inputs
from sim.store.parquet import read_parquet, to_arrow


def own_league(name: str, out: Path) -> str | Path:
    """Where to read a league for resuming in `out`: the run's own copy, unless its folder is still to be had.

    The built-in league may be made anew in any release, so a run of it always keeps to its copy.
    """
    if name != "builtin" and Path(name).exists():
        return name
    comparison = ComparisonFolder(out)
    for run in comparison.runs() if comparison.holds_a_comparison() else [RunFolder(out)]:
        copy = run.path / "league"
        needed = (copy / file for file in NEEDED_FILES)
        if run.holds_a_run() and run.manifest()["settings"]["league"] == name and not any(map(is_lost, needed)):
            return copy
    return name


def check_it_is_the_same_run(folder: RunFolder, setup: Setup) -> None:
    cannot = f"cannot resume {folder.path}:"
    with Problems() as problems:
        for key, old, new in differences(_stored_setup(folder, setup), setup):
            if key != "seasons":
                problems.add(f"{cannot} {key} was {shown(old)} and is now {shown(new)}")
            elif new < old:
                problems.add(f"{cannot} it is a run of {old} seasons, not {new}; give --seasons {old} or more")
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
    """Plays one stored season again. It finds what no digest can: a changed program, or a changed run of 0.1.0."""
    simulator, teams = Simulator(setup), [team.team for team in setup.league.teams]
    for name in table_names("seasons"):
        for part in sorted(folder.parts_of(name)):
            with suppress(InputError):  # a damaged file proves nothing
                stored = read_parquet(folder.file(name, part))
                again = to_arrow(name, simulator.play(part.first, 1, [name])[name], teams, event_names(setup.house))
                columns = [column for column in stored.column_names if column in again.column_names]
                if stored.select(columns)[: len(again)].to_pylist() == again.select(columns).to_pylist():
                    break
                return (
                    f"season {part.first} does not come out as it is stored in {folder.file(name, part)}, so the run's "
                    "files or hockeysim itself have been changed; undo that, or play it again with --overwrite"
                )
    return None
