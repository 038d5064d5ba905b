"""A sweep's points, and playing them into its folder, which keeps each one's running totals or a whole run."""

import io
import math
import re
import sys
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.analysis.counts import stored_rows
from sim.analysis.metrics import Metric, metrics_for
from sim.display.blocks import Block, Table
from sim.files.config import Config, as_settings, layer_of
from sim.files.writer import refuse_links, write_files, write_whole
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError, Problems
from sim.model.settings import title_of
from sim.model.setup import Setup, flat
from sim.model.words import OVERWRITE, counted, option, shown
from sim.runs.claims import OutputFolder, Stored
from sim.runs.folder import RunFolder
from sim.runs.identity import ENGINE, SAME_RULES, as_stored, edition_of, inputs, stored_edition
from sim.runs.parquet import to_parquet
from sim.runs.pool import Pool, progress_bar, tell_so_far, telling_of_compiles
from sim.runs.results import Results, Scan
from sim.runs.runner import bytes_needed, check_room, play_run
from sim.studies.choices import as_column, check_apart, never_read, read_values, spelt_as_ours, why_unread, written
from sim.studies.intervals import Ratios, counting_jobs, figures, no_seasons, season_ratios

TABLE, POINTS = "sweep.parquet", "points"
TOTALS_FORMAT = 2

MOST_POINTS, MOST_GAMES = 2000, 10**11

SECONDS_BETWEEN_SAVES, MOST_SO_FAR = 10, 12
_NOT_DECIDING = ("league", "out", "seasons", "rules.charts", "rules.house")  # files count by what they hold


class SweepFolder(OutputFolder):
    noun = "sweep"
    keys: ClassVar[dict[str, type]] = {
        "engine": str,
        "vary": dict,
        "inputs": list,
        "metrics": list,
        "notes": list,
        "notices": list,
    }
    keys |= {"settings.seasons": int, "settings.seed": int, "league.name": str}

    def has_results(self) -> bool:
        return (self.path / POINTS).is_dir()

    def run_of(self, point: int) -> Path:
        return self.path / POINTS / str(point)

    def totals(self, point: int) -> dict[str, np.ndarray] | None:
        """None if they are missing or damaged, since the point can be played again."""
        try:
            return dict(np.load(io.BytesIO((self.path / POINTS / f"{point}.npz").read_bytes())))
        except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
            return None

    def write_totals(self, point: int, arrays: Mapping[str, Any]) -> None:
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)
        write_files(self.path, {f"{POINTS}/{point}.npz": content.getvalue()})

    def remove_results(self) -> None:
        self.remove_report()
        write_files(self.path, {TABLE: None})

    def remove_points(self) -> None:
        """What a user put among them stays."""
        refuse_links(self.path, [POINTS])
        for path in (self.path / POINTS).glob("*"):
            if re.fullmatch(r"\d+\.npz", path.name):
                path.unlink()
            elif path.name.isdigit() and RunFolder(path).is_begun():
                refuse_links(path.parent, [path.name])
                RunFolder(path).remove()


class Grid:
    """Every point is checked here, before any is played. Their setups are made again when they are wanted."""

    def __init__(self, config: Config, vary: Mapping[str, Any]) -> None:
        if not isinstance(vary, Mapping) or not vary:
            example = option("vary", {"rules.overtime_cards": "0..12:4"})
            raise InputError(f"a sweep needs a setting to vary, as in {example}")
        ours = [spelt_as_ours(name, option("vary")) for name in vary]
        check_apart(ours, option("vary"))
        self.vary = {
            str(name).strip(): read_values(name, given, option("vary"), MOST_POINTS) for name, given in vary.items()
        }
        self.size = math.prod(map(len, self.vary.values()))
        if self.size > MOST_POINTS:
            sides = " × ".join(str(len(values)) for values in self.vary.values())
            raise InputError(
                f"that is {sides} = {self.size:,} points, and the limit is {MOST_POINTS:,}; "
                "vary fewer settings, or take longer steps, as in 0..30:5"
            )
        self._config, self.folder = config, SweepFolder(config.out)
        self.keeps_runs = config.given.get("detail", "seasons") != "seasons"
        self.resumed: Mapping[str, Any] | None = None  # the manifest of the sweep that it carries on
        self.first = next(self.setups())[1]
        self.seasons, self.games = self.first.settings.seasons, 0
        self.metrics: dict[str, Metric] = {}
        unread = never_read(ours, [self.first])
        for _, setup in self.setups():
            self.games += self.seasons * len(setup.to_play)
            self._check_games()
            self.metrics |= metrics_for([setup])
            unread = never_read(unread, [setup])
        self.warnings = [f"The sweep varies {why_unread(key)}" for key in unread]

    def _check_games(self) -> None:
        if max(self.games, self.size * self.seasons * len(self.first.to_play)) > MOST_GAMES:
            raise InputError(
                f"{counted(self.size, 'point')} of {counted(self.seasons, 'season')} is more than the limit of "
                f"{MOST_GAMES:,} games; play fewer seasons or fewer points"
            )

    def points(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.vary, values, strict=True)) for values in product(*self.vary.values()))

    def setups(self) -> Iterator[tuple[int, Setup]]:
        """Each point's number, from 1, and its setup."""
        for number, point in enumerate(self.points(), 1):
            setup = self.setup(point)
            yield number, replace(setup, settings=setup.settings.model_copy(update={"out": self.folder.run_of(number)}))

    def setup(self, point: Mapping[str, Any]) -> Setup:
        where = "at " + ", ".join(f"{name} = {shown(written(value))[1:-1]}" for name, value in point.items())
        changes = layer_of(point, where)
        try:
            setup = self._config.changed(changes)
        except InputError as error:
            raise error.within(where) from None
        return as_stored(setup, self.resumed) if self.resumed else setup

    def with_each_file(self) -> Iterator[Setup]:
        """The first point, and enough others to bring in every league, chart or rule file that is named."""
        yield self.first
        first = next(self.points())
        for name, (_, *others) in self.vary.items():
            yield from (self.setup(first | {name: value}) for value in others if not isinstance(value, int))


@contextmanager
def swept(grid: Grid, pool: Pool, resume: bool, overwrite: bool, quiet: bool) -> Iterator[None]:
    """Plays every point and writes the table, and keeps the folder locked while the caller writes the page."""
    folder, about = grid.folder, _about(grid)

    def is_begun(stored: Stored) -> bool:
        if stored and resume:
            grid.resumed = stored
            grid.first = as_stored(grid.first, stored)
            about.update(_about(grid) | stored_edition(stored))
            _check_it_is_the_same(grid, stored, about)
        elif grid.keeps_runs:
            check_room(folder.path, grid.size * bytes_needed(grid.first), overwrite=overwrite)
        return bool(stored and resume)

    with telling_of_compiles(quiet), folder.claimed(is_begun, resume, overwrite) as resuming:
        if not quiet:
            size = f"{counted(grid.size, 'point')} of {counted(grid.seasons, 'season')} each"
            print(f"Sweeping {size}: {grid.games:,} games, and their playoffs.", file=sys.stderr)
        folder.remove_results()
        if not resuming:
            folder.remove_points()  # first, so that a stop leaves no old point under the new manifest
        folder.mark(False, **about)
        done = sum(_totals(grid, *point).seasons for point in grid.setups()) if resuming else 0
        with progress_bar("Seasons", grid.size * grid.seasons, done, quiet=quiet) as advance:
            (_play_runs if grid.keeps_runs else _play_totals)(grid, pool, advance)
        write_whole(folder.path / TABLE, to_parquet(pa.Table.from_pandas(_table(grid), preserve_index=False)))
        folder.mark(True, **about)
        yield


def _about(grid: Grid) -> dict[str, Any]:
    league = grid.first.league
    settings = grid.first.settings.model_dump(mode="json")
    settings |= {"out": str(grid.folder.path), "detail": grid.first.settings.detail if grid.keeps_runs else "seasons"}
    digests, notices = [], []
    notes: list[str] = []
    for setup in grid.with_each_file():
        check_house_rules(setup.house)
        digests.append(inputs(setup))
        notes += setup.notes
        notices += [setup.league.notice] if setup.league.notice else []
    return {
        "engine": ENGINE,
        **edition_of(grid.first),
        "vary": grid.vary,
        "settings": settings,
        "given": as_settings(grid.first),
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
        varied = option("vary", {name: ",".join(map(written, values)) for name, values in stored["vary"].items()})
        raise InputError(f"{cannot} it was played with {varied}; give that again, or use {OVERWRITE}")
    with Problems() as problems:
        for key in (key for key in was if key not in _NOT_DECIDING and was[key] != now.get(key)):
            problems.add(f"{cannot} {key} was {shown(was[key])} and is now {shown(now.get(key))}")
        if (seasons := was["seasons"]) > grid.seasons:
            problems.add(
                f"{cannot} it has {seasons} seasons, not {grid.seasons}; give {option('seasons', seasons)} or more"
            )
    if stored["engine"] not in SAME_RULES or stored["inputs"] != about["inputs"]:
        raise InputError(f"{cannot} its league, charts or rules are not as they were; undo that, or use {OVERWRITE}")


def _totals(grid: Grid, number: int, setup: Setup) -> Ratios:
    """Those of a point so far. A release with other metrics, or other sums, has to begin it again."""
    stored = grid.folder.totals(number) or {}
    if stored.get("format") != TOTALS_FORMAT or list(stored["metrics"]) != list(metrics_for([setup])):
        return no_seasons(setup)
    return Ratios(stored["sums"], int(stored["seasons"]))


def _save(grid: Grid, number: int, setup: Setup, ratios: Ratios) -> None:
    grid.folder.write_totals(number, {"format": TOTALS_FORMAT, "metrics": list(metrics_for([setup])), **vars(ratios)})


def _play_totals(grid: Grid, pool: Pool, advance: Callable[[int], None]) -> None:
    def jobs() -> Iterator[Any]:
        for number, setup in grid.setups():
            yield from counting_jobs(setup, _totals(grid, number, setup).seasons, grid.seasons, number)

    current, saved = None, time.monotonic()
    latest: dict[int, tuple[Setup, Ratios]] = {}
    for job, seasons in pool.play(jobs(), season_ratios):
        if job.key != current:
            current, ratios = job.key, _totals(grid, job.key, job.setup)
            latest = dict([*latest.items(), (current, (job.setup, ratios))][-MOST_SO_FAR:])
        ratios.add(seasons)
        advance(len(seasons))
        if ratios.seasons == grid.seasons or time.monotonic() > saved + SECONDS_BETWEEN_SAVES:
            _save(grid, job.key, job.setup, ratios)
            saved = time.monotonic()
        tell_so_far(partial(_so_far, grid, latest))


def _so_far(grid: Grid, latest: Mapping[int, tuple[Setup, Ratios]]) -> Iterator[Block]:
    points, goals, rows = list(grid.points()), grid.metrics["goals_per_game"], []
    for number, (setup, ratios) in latest.items():
        found = figures(setup, ratios).loc[goals.name]
        figure = goals.show(found.estimate) + goals.show_margin(found.estimate_high - found.estimate)
        rows.append([*map(written, points[number - 1].values()), ratios.seasons, figure])
    yield Table.of([*map(title_of, grid.vary), "Seasons", goals.label], rows)


def _play_runs(grid: Grid, pool: Pool, advance: Callable[[int], None]) -> None:
    for number, setup in grid.setups():
        play_run(setup, pool, resume=True, quiet=True)
        if left := grid.seasons - _totals(grid, number, setup).seasons:
            ratios = no_seasons(setup)
            for rows in stored_rows(Scan(Results(setup.settings.out))):
                ratios.add(season_ratios(setup, rows))
            _save(grid, number, setup, ratios)
            advance(left)


def _table(grid: Grid) -> pd.DataFrame:
    points = [figures(setup, _totals(grid, number, setup)).reset_index() for number, setup in grid.setups()]
    varied = pd.MultiIndex.from_product(map(as_column, grid.vary.values()), names=list(grid.vary)).to_frame(index=False)
    varied = varied.loc[varied.index.repeat([len(point) for point in points])].reset_index(drop=True)
    return pd.concat([varied, pd.concat(points, ignore_index=True)], axis=1)
