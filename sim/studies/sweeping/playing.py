"""Plays a sweep into its folder."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import pandas as pd
import pyarrow as pa

from sim.analysis.metrics import metrics_for, stored_rows
from sim.analysis.scan import Scan
from sim.analysis.wording import counted
from sim.batch.checks import bytes_needed, check_flags, check_room, claimed
from sim.batch.pool import Pool
from sim.batch.progress import progress_bar, telling_of_compiles
from sim.batch.runner import play_runs
from sim.files.writing import write_whole
from sim.kernel.builds import check_house_rules
from sim.model.differences import flat
from sim.model.errors import InputError, Problems, shown
from sim.model.setup import Setup
from sim.store.identity import ENGINE, SAME_RULES, inputs
from sim.store.manifests import Damaged, write_manifest
from sim.store.parquet import to_parquet
from sim.store.run import Run
from sim.store.sweep_folder import MANIFEST, POINTS, TABLE
from sim.studies.choices import as_column, written
from sim.studies.figures import counting_jobs, figures, no_seasons, season_ratios
from sim.studies.intervals import Ratios
from sim.studies.sweeping.grid import Grid

SECONDS_BETWEEN_SAVES = 10
_NOT_DECIDING = ("league", "out", "seasons", "rules.charts", "rules.house")  # files count by what they hold


@contextmanager
def swept(grid: Grid, pool: Pool, *, resume: bool, overwrite: bool, quiet: bool) -> Iterator[None]:
    """Plays every point and writes the table, and keeps the folder locked while the caller writes the page."""
    folder, about = grid.folder, _about(grid)

    def check() -> bool:
        """Whether there is a sweep to carry on."""
        try:
            stored = folder.manifest() if folder.holds_a_sweep() else None
        except Damaged:
            if overwrite and not resume and (folder.path / POINTS).is_dir():
                return False
            raise
        check_flags(folder.path, "sweep", stored["complete"] if stored else None, resume=resume, overwrite=overwrite)
        if stored and resume:
            _check_it_is_the_same(grid, stored, about)
        elif grid.keeps_runs:
            check_room(folder.path, grid.size * bytes_needed(grid.first), overwrite=overwrite)
        return bool(stored and resume)

    with telling_of_compiles(quiet), claimed(folder.path, check) as resuming:
        if not quiet:
            size = f"{counted(grid.size, 'point')} of {counted(grid.seasons, 'season')} each"
            print(f"Sweeping {size}: {grid.games:,} games, and their playoffs.", file=sys.stderr)
        folder.remove_results()
        if not resuming:
            folder.remove_points()  # first, so that a stop leaves no old point under the new manifest
        write_manifest(folder.path / MANIFEST, False, **about)
        done = sum(_totals(grid, *point).seasons for point in grid.setups()) if resuming else 0
        with progress_bar("Seasons", grid.size * grid.seasons, done, quiet=quiet) as advance:
            (_play_runs if grid.keeps_runs else _play_totals)(grid, pool, advance)
        write_whole(folder.path / TABLE, to_parquet(pa.Table.from_pandas(_table(grid), preserve_index=False)))
        write_manifest(folder.path / MANIFEST, True, **about)
        yield


def _about(grid: Grid) -> dict[str, Any]:
    league = grid.first.league
    settings = grid.first.settings.model_dump(mode="json")
    settings |= {"out": str(grid.folder.path), "detail": "box" if grid.keeps_runs else "seasons"}
    digests, notices = [], []
    notes: list[str] = []
    for setup in grid.with_each_file():
        check_house_rules(setup.house)
        digests.append(inputs(setup))
        notes += setup.notes
        notices += [setup.league.notice] if setup.league.notice else []
    return {
        "engine": ENGINE,
        "vary": grid.vary,
        "settings": settings,
        "inputs": digests,
        "league": {"name": league.name, "teams": [team.team for team in league.teams]},
        "notices": list(dict.fromkeys(notices)),
        "notes": [*dict.fromkeys(notes), *grid.warnings],
        "metrics": [asdict(metric) for metric in grid.metrics.values()],
    }


def _check_it_is_the_same(grid: Grid, stored: dict[str, Any], about: dict[str, Any]) -> None:
    cannot = f"cannot resume {grid.folder.path}:"
    was, now = flat(stored["settings"]), flat(about["settings"])
    if list(stored["vary"].items()) != list(grid.vary.items()):
        varied = " ".join(f"--vary {name}={','.join(map(written, values))}" for name, values in stored["vary"].items())
        raise InputError(f"{cannot} it was played with {varied}; give that again, or use --overwrite")
    with Problems() as problems:
        for key in (key for key in was if key not in _NOT_DECIDING and was[key] != now.get(key)):
            problems.add(f"{cannot} {key} was {shown(was[key])} and is now {shown(now.get(key))}")
        if (seasons := was["seasons"]) > grid.seasons:
            problems.add(f"{cannot} it has {seasons} seasons, not {grid.seasons}; give --seasons {seasons} or more")
    if stored["engine"] not in SAME_RULES or stored["inputs"] != about["inputs"]:
        raise InputError(f"{cannot} its league, charts or rules are not as they were; undo that, or use --overwrite")


def _totals(grid: Grid, number: int, setup: Setup) -> Ratios:
    """Those of a point so far. A release with other metrics has to begin it again."""
    stored = grid.folder.totals(number)
    if stored is None or list(stored.pop("metrics", ())) != list(metrics_for([setup])):
        return no_seasons(setup)
    return Ratios(stored["sums"], int(stored["seasons"]))


def _save(grid: Grid, number: int, setup: Setup, ratios: Ratios) -> None:
    arrays = {"format": 1, "metrics": list(metrics_for([setup])), "sums": ratios.sums, "seasons": ratios.seasons}
    grid.folder.write_totals(number, arrays)


def _play_totals(grid: Grid, pool: Pool, advance: Callable[[int], None]) -> None:
    def jobs() -> Iterator[Any]:
        for number, setup in grid.setups():
            yield from counting_jobs(setup, _totals(grid, number, setup).seasons, grid.seasons, number)

    current, saved = None, time.monotonic()
    for job, seasons in pool.play(jobs(), season_ratios):
        if job.key != current:
            current, ratios = job.key, _totals(grid, job.key, job.setup)
        ratios.add(seasons)
        advance(len(seasons))
        if ratios.seasons == grid.seasons or time.monotonic() > saved + SECONDS_BETWEEN_SAVES:
            _save(grid, job.key, job.setup, ratios)
            saved = time.monotonic()


def _play_runs(grid: Grid, pool: Pool, advance: Callable[[int], None]) -> None:
    for number, setup in grid.setups():
        play_runs({"": setup}, pool, resume=True, quiet=True)
        if left := grid.seasons - _totals(grid, number, setup).seasons:
            ratios = no_seasons(setup)
            for rows in stored_rows(Scan(Run(setup.settings.out))):
                ratios.add(season_ratios(setup, rows))
            _save(grid, number, setup, ratios)
            advance(left)


def _table(grid: Grid) -> pd.DataFrame:
    points = [figures(setup, _totals(grid, number, setup)).reset_index() for number, setup in grid.setups()]
    varied = pd.MultiIndex.from_product(map(as_column, grid.vary.values()), names=list(grid.vary)).to_frame(index=False)
    varied = varied.loc[varied.index.repeat([len(point) for point in points])].reset_index(drop=True)
    return pd.concat([varied, pd.concat(points, ignore_index=True)], axis=1)
