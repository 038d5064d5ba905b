"""A comparison folder, opened, and what it says of itself."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from sim.analysis.metrics import Metric
from sim.display.blocks import Block, Bullets, Paragraph, Section, in_summary
from sim.display.results import Shown
from sim.files.writer import write_whole
from sim.model.errors import Advice, InputError
from sim.model.setup import Setup, differences
from sim.model.words import RESUME, counted, did_you_mean, listed, shown
from sim.runs.folder import RunFolder
from sim.runs.parquet import checked_columns, read_parquet, to_parquet
from sim.runs.report import report_file, settings_section, write_report
from sim.runs.results import Results
from sim.studies.comparison.changes import (
    ASKED_FIRST,
    Change,
    cannot_differ,
    changes_in,
    compare_runs,
    compared_metrics,
    teams_dealing,
    were_refitted,
    worth_showing,
)
from sim.studies.comparison.findings import Findings, describe, notes_on, shootout_rules, warnings_about
from sim.studies.comparison.folder import TABLE, ComparisonFolder
from sim.studies.comparison.playing import margins_in, shortfall
from sim.studies.comparison.tables import every_table, news_table
from sim.studies.intervals import with_estimates

HOW_TO_READ = (
    "± gives the 95% interval of a change, with the luck of the shots taken out. Shares change by percentage points. "
    "A change is called clear only if it stands out among all the figures that were looked at."
)


class Comparison(Shown):
    """Variants played on the same dice. `table` is comparison.parquet, and `runs` has each variant's `Results`."""

    def __init__(self, folder: Path | str, *, played: Mapping[str, Setup] = {}) -> None:
        """`played` has the setups of variants that have just been played. It saves reading their leagues back."""
        self.folder = Path(folder)
        self._path = self.folder.absolute()
        manifest = ComparisonFolder(folder).manifest()
        self._variants: list[str] = manifest["variants"]
        self._within: dict[str, float] = manifest["within"]
        self.baseline = self._variants[0]
        begun = [name for name in self._variants if RunFolder(self.folder / name).holds_a_run()]
        self.runs = {
            name: Results(self.folder / name, played=played.get(name), warn=False)  # it is said once, below
            for name in begun
            if name not in manifest["stale"]
        }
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
            return with_estimates(read_parquet(self._path / TABLE).to_pandas(), "difference")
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
            baseline, alike = self.setups[self.baseline], self._shootouts_as_in(name)
            findings[name] = Findings(self.changes(name), setup, baseline, self.baseline, alike).sentences()
        return findings

    def _shootouts_as_in(self, variant: str) -> str | None:
        """An earlier variant with the same odds in its shootouts, of which all has been said."""
        first = next(name for name, setup in self._others.items() if _same_shootouts(setup, self.setups[variant]))
        is_news = shootout_rules(self.setups[variant]) != shootout_rules(self.setups[self.baseline])
        return first if is_news and first != variant else None

    @cached_property
    def notes(self) -> list[str]:
        """How moved players fit in, what was not measured, and which variants change nothing."""
        if not self._others:
            return []
        return warnings_about(self.setups) + notes_on(self.setups, len(self.seasons)) + self._notes_on_margins()

    @cached_property
    def shortfall(self) -> str:
        return shortfall(margins_in(self.table, self._within, self.metrics), len(self.seasons))

    def _notes_on_margins(self) -> list[str]:
        if not self.complete or not self._within:
            return []
        margins = margins_in(self.table, self._within, self.metrics)
        unmeasured = self.table.metric[self.table.metric.isin(self._within) & self.table.estimate.isna()].unique()
        unmeasured = [name for name in unmeasured if name not in (it.metric.name for it in margins if it.is_unknown)]
        notes = [self.shortfall or f"Every margin was reached: {listed(map(str, margins), 3)}."] * bool(margins)
        if unmeasured:
            notes.append(f"It did not wait for {listed(unmeasured, 3)} where that was not measured.")
        return notes

    def changes(self, variant: str, *, brief: bool = False) -> dict[str, Change]:
        """A variant's rows by metric, each with a `verdict` and printable `cells()`. `brief` keeps only the news."""
        if variant not in self._variants:
            raise InputError(f"there is no variant {shown(variant)}; {did_you_mean(variant, self._variants)}")
        dealing = {name: teams_dealing(setup, self.setups[self.baseline]) for name, setup in self._others.items()}
        asked = {*ASKED_FIRST, *(f"points:{team}" for teams in dealing.values() for team in teams)}
        refitted = variant in self._others and were_refitted(self.setups[variant], self.setups[self.baseline])
        fixed = self._fixed.get(variant, ())
        changes = changes_in(self.table, variant, self.metrics, len(self.seasons), asked, fixed, refitted)
        if not brief:
            return changes
        named = [changes[name] for name in self._within if name in changes]
        return {change.metric.name: change for change in named + worth_showing(changes, dealing.get(variant, []))}

    @cached_property
    def _fixed(self) -> dict[str, set[str]]:
        others = self._others.items()
        fixed = {name: cannot_differ(setup, self.setups[self.baseline], self.metrics) for name, setup in others}
        return fixed | {self.baseline: set(self.metrics)}

    def view(self) -> Iterator[Block]:
        if not self.seasons or not self.findings:
            yield Paragraph(self._nothing_yet)
            return
        baseline = self.runs[self.baseline]
        yield in_summary(Paragraph(f"{self._scope}, seed {baseline.settings['seed']}."))
        for number, (name, findings) in enumerate(self.findings.items(), 1):
            differs = Section("", [Bullets(self.differences[name], "labels")], only="page")
            yield Section(
                name, [differs, Bullets(findings)], "findings", f"against {self.baseline}", link=f"variant-{number}"
            )
        for name, changed in self.differences.items():
            told = ("shootouts", "odds") if self._shootouts_as_in(name) else ()
            changes, brief = (
                {metric: change for metric, change in each.items() if change.metric.group not in told}
                for each in (self.changes(name), self.changes(name, brief=True))
            )
            news = news_table(changes, brief, self.baseline, name)
            yield Section(f"What changes with {name}", [Bullets(changed, "labels"), *news], only="summary")
        yield in_summary(Paragraph(""))
        yield from (Paragraph(note, "note") for note in self.notes)
        if len(self.seasons) > 1:
            yield in_summary(Paragraph(HOW_TO_READ))
        if any("shootout_odds" in self.changes(name, brief=True) for name in self.findings):
            yield in_summary(Paragraph("Shootout odds are exact, from every skater's card on an average goalie."))
        teams = {team.team: team.name for setup in reversed(list(self.setups.values())) for team in setup.league.teams}
        for number, name in enumerate(self.findings, 1):
            tables = every_table(self.changes(name), self.baseline, teams, number)
            yield Section(f"{name}, in figures", tables, only="page", id=f"variant-{number}")
        yield settings_section(f"Settings of {self.baseline}", baseline.settings)

    def report(self) -> bytes:
        """What report.html holds."""
        if not self.seasons or not self.findings:
            raise InputError(self._nothing_yet)
        baseline, leagues = self.runs[self.baseline], [setup.league for setup in self.setups.values()]
        return report_file("Comparison", self._scope, self.view(), leagues, baseline.settings["seed"], baseline.engine)

    @property
    def _scope(self) -> str:
        partial = "" if self.complete else " (a partial comparison)"
        return f"{counted(len(self.seasons), 'season')} of each variant on the same dice{partial}"

    @property
    def _nothing_yet(self) -> str:
        return f"{self.folder} has no two variants with seasons to compare; finish it with {RESUME}."

    @cached_property
    def setups(self) -> Mapping[str, Setup]:
        return {name: run.setup for name, run in self.runs.items()}

    @property
    def _others(self) -> dict[str, Setup]:
        setups = self.setups if self.baseline in self.runs else {}
        return {name: setup for name, setup in setups.items() if name != self.baseline}


def _same_shootouts(one: Setup, other: Setup) -> bool:
    ours, theirs = ((shootout_rules(s), s.league.players, s.settings.rules.goal_split_bonus) for s in (one, other))
    return ours == theirs


def concluded(
    folder: Path, setups: Mapping[str, Setup], within: Mapping[str, float], table: pd.DataFrame
) -> Comparison:
    """Writes the table and the report of variants that have all been played, and marks the comparison complete."""
    write_whole(folder / TABLE, to_parquet(pa.Table.from_pandas(table, preserve_index=False)))
    ComparisonFolder(folder).write_manifest(setups, within, complete=True)
    comparison = Comparison(folder, played=setups)
    write_report(folder, comparison.report())
    return comparison
