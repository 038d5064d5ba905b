"""Plays a comparison's variants side by side, a block of seasons at a time, until there are enough."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from sim.analysis.metrics import Metric
from sim.display.blocks import Block, Heading
from sim.kernel.simulator import Tables
from sim.model.errors import InputError, Problems
from sim.model.setup import Setup
from sim.model.values import as_number
from sim.model.words import counted, did_you_mean, listed, option, shown
from sim.runs.folder import RunFolder
from sim.runs.jobs import Job, Part, seasons_a_part
from sim.runs.parquet import part_files
from sim.runs.pool import Pool, progress_bar, tell_so_far, watcher
from sim.runs.results import Results
from sim.runs.runner import Unfinished
from sim.studies.comparison.changes import Played, Tally, changes_in, seasons_in, stored_seasons, were_refitted
from sim.studies.comparison.tables import at_a_glance
from sim.studies.intervals import ATTEMPTS

USUAL_MOST = 10_000  # seasons, where there are margins to reach and nobody has said
FEWEST_TO_STOP = 20  # with fewer seasons, an interval is too often narrow by chance
FEWEST_ALIKE = 200  # a change that has not shown in so many seasons comes in fewer than 1.5% of them
PARTS_A_BLOCK, LARGEST_BLOCK = 8, 500  # going from one variant to the next takes time, and a block takes memory
BETWEEN_LOOKS, BETWEEN_LINES = 0.06, 0.3  # more seasons, as a share of those so far

Counted = tuple[dict[str, pa.Buffer], list[Played]]


def read_margins(given: Mapping[str, Any] | None, metrics: Mapping[str, Metric]) -> dict[str, float]:
    """By metric. "points" stands for every team's "points:TEAM"."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"within = {shown(given)} is not margins by metric, as in {{'goals_per_game': 0.005}}")
    margins: dict[str, float] = {}
    with Problems() as problems:
        for name, written in (given or {}).items():
            named = [metric for metric in metrics.values() if name in (metric.name, metric.family)]
            in_percent, said = str(written).strip().endswith("%"), f"{option('within')} {shown(name)}"
            size = float(as_number(str(written).strip().removesuffix("%")) or 0) / (100 if in_percent else 1)
            if not named:
                problems.add(f"{said} is not a metric; {did_you_mean(str(name), metrics)}")
            elif not 0 < size < math.inf:
                problems.add(f"{said} = {shown(written)} is not a number above 0, such as 0.005")
            elif named[0].share and size >= 1:
                problems.add(f"{said} = {shown(written)}: a share runs from 0 to 1, so write it as in 0.01 or 1%")
            elif in_percent and not named[0].share:
                problems.add(f"{said} = {shown(written)}: it is not a share, so give the margin as a plain number")
            else:
                margins |= {metric.name: min(size, margins.get(metric.name, size)) for metric in named}
    return margins


def with_usual_settings(setup: Setup, has_margins: bool, resume: bool) -> Setup:
    """Margins may take thousands of seasons, so the tables that no metric needs are left out unless they are asked for.

    A run keeps the detail that it began with, whether it goes on with margins or without.
    """
    usual: dict[str, Any] = {"seasons": USUAL_MOST, "detail": "goals"} if has_margins else {}
    with suppress(InputError):  # there is no such run, or resuming it will say what is wrong
        if resume and (detail := RunFolder(setup.settings.out).manifest()["settings"]["detail"]) in ("goals", "box"):
            usual["detail"] = detail
    unset = {name: value for name, value in usual.items() if name not in setup.settings.model_fields_set}
    return replace(setup, settings=setup.settings.model_copy(update=unset))


class Margin(NamedTuple):
    """How closely a change is known, in the variant where it is known least."""

    metric: Metric
    wanted: float
    reached: float  # infinite while it has no interval

    @property
    def is_unknown(self) -> bool:
        return math.isinf(self.reached)

    def __str__(self) -> str:
        wanted, reached = (
            f"{100 * size:.3g}%" if self.metric.share else f"{size:.3g}" for size in (self.wanted, self.reached)
        )
        known = "with no interval yet" if self.is_unknown else f"± {reached}"
        return f"{self.metric.name} {known} (wanted {wanted})"


def margins_in(table: pd.DataFrame, within: Mapping[str, float], metrics: Mapping[str, Metric]) -> list[Margin]:
    """The furthest from what is wanted first.

    A change that is not measured is left out, as waiting may never help, unless it is of a rare kind of attempt.
    """
    family = table.metric.map({name: it.family for name, it in metrics.items() if it.group in ATTEMPTS})
    is_measured = table.estimate.notna()
    may_be = is_measured.groupby([table.variant, family.fillna(table.metric)]).transform("any")
    rows = table[table.metric.isin(within) & may_be & (table.variant != table.variant.iloc[0])]
    reach = pd.concat([rows.estimate_high - rows.estimate, rows.estimate - rows.estimate_low], axis=1).max(axis=1)
    widest = reach.fillna(math.inf).groupby(rows.metric, sort=False).max()
    margins = [Margin(metrics[name], within[name], reached) for name, reached in widest.items()]
    return sorted(margins, key=lambda margin: -margin.reached / margin.wanted)


def shortfall(margins: list[Margin], seasons: int) -> str:
    """What to say if some margins were not reached."""
    if not (short := [margin for margin in margins if margin.reached > margin.wanted]):
        return ""
    said = f"{counted(seasons, 'season')} did not reach every margin: {listed(map(str, short), 3)}."
    needed = seasons * (short[0].reached / short[0].wanted) ** 2
    about = f" It would take about {max(float(f'{needed:.2g}'), seasons + 1):,.0f}." if math.isfinite(needed) else ""
    return f"{said}{about}"


def play(runs: Mapping[str, Unfinished], within: Mapping[str, float], pool: Pool, quiet: bool) -> Tally:
    """The workers count what they play, so only what was stored before is read."""
    tally = Tally(list(runs), {name: run.setup for name, run in runs.items()})
    baseline = next(iter(runs.values())).setup
    stored = max((part.last for run in runs.values() for part in run.stored), default=0)
    # It may stop where the stored runs all end. A run that was cut short must not move the looks.
    level = all(len(run.whole_seasons) == stored for run in runs.values())
    blocks = partial(_blocks, baseline, bool(within or watcher.get()), stored if within and level else 0)
    jobs = (
        Job(run.setup, part, run.tables)
        for block in blocks()
        for run in runs.values()
        for part, lacking in run.parts(block)
        if lacking
    )
    played = pool.play(jobs, partial(_files_and_seasons, list(tally.metrics.values()), tally.teams))
    for run in runs.values():
        run.begin()
    most, done, told = baseline.settings.seasons, sum(len(run.whole_seasons) for run in runs.values()), 0
    with progress_bar("Seasons", len(runs) * most, done, quiet=quiet or bool(within)) as advance:
        streams = {name: _seasons_of(run, blocks(), played, tally, advance) for name, run in runs.items()}
        for block in blocks():
            tally.add(streams, len(block.seasons))
            tell_so_far(partial(_so_far, tally, list(runs)))
            if within and block.last >= stored:
                margins = margins_in(tally.table(), within, tally.metrics)
                is_enough = all(_is_reached(margin, tally) for margin in margins)
                is_due = block.last >= min(told * (1 + BETWEEN_LINES), most)
                if margins and not quiet and (is_enough or is_due):
                    told = block.last
                    print(f"{counted(told, 'season'):>14}: {listed(map(str, margins), 3)}", file=sys.stderr)
                if is_enough:
                    break
    for run in runs.values():
        run.end(tally.seasons)
    return tally


def _is_reached(margin: Margin, tally: Tally) -> bool:
    """Seasons that all came out alike have no spread, but a rare change may be still to come."""
    cannot_differ = all(margin.metric.name in fixed for fixed in tally.fixed.values())
    return margin.reached <= margin.wanted and (margin.reached > 0 or cannot_differ or tally.seasons >= FEWEST_ALIKE)


def _so_far(tally: Tally, variants: list[str]) -> Iterator[Block]:
    table = tally.table()
    for variant in variants[1:]:
        if variants[2:]:
            yield Heading(variant)
        refitted = were_refitted(tally.setups[variant], tally.setups[variants[0]])
        yield at_a_glance(
            changes_in(table, variant, tally.metrics, tally.seasons, fixed=tally.fixed[variant], refitted=refitted)
        )


def _blocks(setup: Setup, growing: bool, also_after: int) -> Iterator[Part]:
    """Margins are looked at after each block, so these must not depend on the workers."""
    usual, most, last = seasons_a_part(setup), setup.settings.seasons, 0
    largest = min(PARTS_A_BLOCK * usual, LARGEST_BLOCK)
    while last < most:
        size = largest
        if growing:
            size = min(max(int(last * BETWEEN_LOOKS), min(usual, FEWEST_TO_STOP)), largest) if last else FEWEST_TO_STOP
        first, last = last + 1, min(last + size, most)
        if max(first, FEWEST_TO_STOP) <= also_after < last:
            yield Part(first, also_after)
            first = also_after + 1
        yield Part(first, last)


def _files_and_seasons(metrics: list[Metric], teams: list[str], setup: Setup, tables: Tables) -> Counted:
    return part_files(setup, tables), seasons_in(setup, tables, metrics, teams)


def _seasons_of(
    run: Unfinished,
    blocks: Iterator[Part],
    played: Iterator[tuple[Job, Counted]],
    tally: Tally,
    advance: Callable[[int], None],
) -> Iterator[Played]:
    """The tally asks for seasons in the order of the jobs, so the next of those `played` is always this run's."""
    stored = stored_seasons(Results(run.folder.path, played=run.setup, warn=False), run.whole_seasons, tally)
    for part, lacking in (each for block in blocks for each in run.parts(block)):
        if lacking:
            _, (files, seasons) = next(played)
            run.folder.add_part(part, {name: files[name] for name in lacking})
            advance(len(seasons))
            yield from seasons
        else:
            yield from islice(stored, len(part.seasons))
