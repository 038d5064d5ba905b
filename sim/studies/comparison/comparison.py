"""`sim.compare`, and a comparison folder, opened."""

import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from sim.analysis.metrics import Metric
from sim.api.arguments import overrides
from sim.files.setups import read_variants
from sim.files.writer import write_whole
from sim.model.errors import Advice, InputError
from sim.model.setup import Setup, differences
from sim.model.words import RESUME, did_you_mean, shown
from sim.runs.folder import RunFolder
from sim.runs.parquet import checked_columns, read_parquet, to_parquet
from sim.runs.pool import Pool
from sim.runs.results import Run
from sim.runs.runner import own_league
from sim.studies.comparison.changes import (
    ASKED_FIRST,
    Change,
    changes_in,
    compare_runs,
    compared_metrics,
    teams_dealing,
    worth_showing,
)
from sim.studies.comparison.findings import Findings, describe, notes_on, shootout_rules, warnings_about
from sim.studies.comparison.folder import TABLE, ComparisonFolder, played

if TYPE_CHECKING:
    from sim.api.loading import Comparison


class Comparison:
    """Variants played on the same dice. `table` is comparison.parquet, and `runs` has each variant's `Run`."""

    def __init__(
        self, folder: Path | str, open_run: Callable[[Path], Run] = Run, *, played: Mapping[str, Setup] = {}
    ) -> None:
        """`played` has the setups of variants that have just been played. It saves reading their leagues back."""
        self.folder = Path(folder)
        self._path, self._played = self.folder.absolute(), played
        manifest = ComparisonFolder(folder).manifest()
        self._variants: list[str] = manifest["variants"]
        self.baseline = self._variants[0]
        begun = [name for name in self._variants if RunFolder(self.folder / name).holds_a_run()]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* is a partial run")  # said once below, for them all
            self.runs = {name: open_run(self.folder / name) for name in begun if name not in manifest["stale"]}
        finished = [set(run.seasons) for run in self.runs.values() if run.seasons]
        self.seasons = sorted(set.intersection(*finished)) if finished else []
        whole = len(finished) == len(self._variants) and len(self.seasons) == manifest["seasons"]
        self.complete: bool = manifest["complete"] and whole
        if not self.complete:
            warnings.warn(
                Advice(
                    f"{folder} is a partial comparison, with {len(self.seasons)} of {manifest['seasons']} seasons "
                    f"for {len(finished)} of {len(self._variants)} variants; finish it with {RESUME}"
                ),
                stacklevel=3,
            )

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self._variants)}: {len(self.seasons):,} seasons in {self.folder}>"

    def check_files(self) -> None:
        """Raises an InputError that names a file which is damaged."""
        for run in self.runs.values():
            run.check_files()
        if self.complete:
            checked_columns(self._path / TABLE)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each variant and metric. For a partial comparison it is worked out from the seasons there are."""
        if self.complete:
            return read_parquet(self._path / TABLE).to_pandas()
        runs = {name: run for name, run in self.runs.items() if run.seasons}
        return compare_runs(self._variants, runs, self.setups, self.seasons)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        """Each metric's `label` and `group`, with `show(value)` and `show_change(difference, high)`."""
        return compared_metrics(self.setups)

    @cached_property
    def differences(self) -> dict[str, list[str]]:
        """For each variant but the baseline, every setting, chart key and card in which it differs."""
        return {
            name: [describe(difference) for difference in differences(self.setups[self.baseline], setup)]
            for name, setup in self._others.items()
        }

    @cached_property
    def findings(self) -> dict[str, list[str]]:
        """For each variant but the baseline, what it does, in a few sentences."""
        findings: dict[str, list[str]] = {}
        for name, setup in self._others.items():
            alike = (earlier for earlier in findings if _same_shootouts(self.setups[earlier], setup))
            baseline = self.setups[self.baseline]
            findings[name] = Findings(self.changes(name), setup, baseline, self.baseline, next(alike, None)).sentences()
        return findings

    @cached_property
    def notes(self) -> list[str]:
        """How moved players fit in, what was not measured, and which variants change nothing."""
        return warnings_about(self.setups) + notes_on(self.setups, len(self.seasons)) if self._others else []

    def changes(self, variant: str, *, brief: bool = False) -> dict[str, Change]:
        """A variant's rows by metric, each with a `verdict` and printable `cells()`. `brief` keeps only the news."""
        if variant not in self._variants:
            raise InputError(f"there is no variant {shown(variant)}; {did_you_mean(variant, self._variants)}")
        dealing = {name: teams_dealing(setup, self.setups[self.baseline]) for name, setup in self._others.items()}
        asked = {*ASKED_FIRST, *(f"points:{team}" for teams in dealing.values() for team in teams)}
        changes = changes_in(self.table, variant, self.metrics, len(self.seasons), asked)
        if not brief:
            return changes
        return {change.metric.name: change for change in worth_showing(changes, dealing.get(variant, []))}

    @cached_property
    def setups(self) -> Mapping[str, Setup]:
        return {name: self._played.get(name) or RunFolder(self._path / name).setup() for name in self.runs}

    @property
    def _others(self) -> dict[str, Setup]:
        setups = self.setups if self.baseline in self.runs else {}
        return {name: setup for name, setup in setups.items() if name != self.baseline}


def _same_shootouts(one: Setup, other: Setup) -> bool:
    ours, theirs = ((shootout_rules(s), s.league.players, s.settings.rules.goal_split_bonus) for s in (one, other))
    return ours == theirs


def conclude(folder: ComparisonFolder, setups: Mapping[str, Setup]) -> None:
    """Writes the table of variants that have all been played, and marks the comparison complete."""
    runs = {name: Run(setup.settings.out, played=setup) for name, setup in setups.items()}
    table = compare_runs(list(setups), runs, setups, next(iter(runs.values())).seasons)
    write_whole(folder.path / TABLE, to_parquet(pa.Table.from_pandas(table, preserve_index=False)))
    folder.write_manifest(setups, [], complete=True)


def compare(
    config: Path | str | None = None,
    *,
    seasons: int | None = None,
    seed: int | None = None,
    league: Path | str | None = None,
    out: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
    trust_rules: bool = False,
) -> "Comparison":
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`."""
    given = overrides(settings, seasons=seasons, seed=seed, league=league, out=out, trust_rules=trust_rules)
    variants = read_variants(
        config, given, find=(lambda name, out: own_league(name, ComparisonFolder(out).runs())) if resume else None
    )
    for warning in warnings_about(variants):
        warnings.warn(Advice(warning), stacklevel=2)
    with (
        Pool(workers, scheduler, meanwhile=["sim.api.loading", "sim.pages.report"]) as pool,
        played(variants, pool, resume=resume, overwrite=overwrite, quiet=quiet) as folder,
    ):
        from sim.api.loading import Comparison
        from sim.pages.report import write_comparison_report
        from sim.runs.results import Results

        conclude(folder, variants)
        comparison = Comparison(folder.path, Results, played=variants)
        write_comparison_report(comparison)
    return comparison
