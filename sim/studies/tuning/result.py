"""What a tuning found, as `sim.tune` gives it and as its page shows it."""

import json
import math
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.analysis.metrics import metrics_for
from sim.display.blocks import Block, Bullets, Column, Paragraph, Plot, Section, Table, columns_of, pairs
from sim.display.results import Shown
from sim.files.charts import full_charts
from sim.files.config import Config, as_settings, layer_of, merged
from sim.files.league import BUILTIN
from sim.files.rule_files import shipped_rules
from sim.files.text import as_toml
from sim.kernel.builds import check_house_rules
from sim.model.charts import grid_of
from sim.model.errors import InputError, check_choice
from sim.model.league import Charts
from sim.model.settings import title_of
from sim.model.setup import Setup
from sim.model.words import counted, listed, option
from sim.runs.pool import Pool, progress_bar
from sim.runs.report import settings_section
from sim.studies.choices import labels, never_read, why_unread, written
from sim.studies.intervals import ESTIMATES, PLAIN, Ratios, counting_jobs, figures, no_seasons, season_ratios
from sim.studies.tuning.dials import limits_on, read_dials
from sim.studies.tuning.search import Search, Tried, obstacles
from sim.studies.tuning.trials import HUGE, SHOOTOUT_CHARTS, Target, Trials, changes_at, range_as_typed, read_targets

USUAL_GAMES, MOST_USUAL_SEASONS = 500_000, 5000  # the most for one rule, if no number of seasons is given
LEAST_CHECK = 0.125  # of those
OTHER_DICE = 1 << 62  # turns the user's seed into that of the search


@dataclass(frozen=True)
class Answer:
    targets: list[Target]
    seasons: int
    before: Setup
    after: Setup
    changes: dict[str, tuple[Any, Any]]  # by dotted name, from what and to what
    steps: int
    figures_before: pd.DataFrame  # both are on dice that the search never saw
    figures_after: pd.DataFrame
    obstacles: dict[str, list[str]]  # for each target that is missed
    tries: pd.DataFrame  # the `steps` of every point that was looked at, and each target's figure there


class Tuning:
    """Making one checks the question, and plays nothing."""

    def __init__(self, config: Config, targets: Mapping[str, Any], free: Iterable[str] | Mapping[str, Any]) -> None:
        self.config, self.start = config, config.changed()
        self.targets = read_targets(targets, metrics_for([self.start]))
        self._wanted = {name: range_as_typed(wanted) for name, wanted in targets.items()}
        self.dials = read_dials(free, self.start)
        self.seasons = self.start.settings.seasons
        if "seasons" not in config.given:
            self.seasons = min(10 * math.ceil(USUAL_GAMES / 10 / max(len(self.start.to_play), 1)), MOST_USUAL_SEASONS)
        if self.seasons == 1:
            raise InputError(
                f"a tuning needs at least 2 seasons to tell a change from luck; leave {option('seasons')} out"
            )
        check_house_rules(self.start.house)
        names = [dial.name for dial in self.dials]
        for key in never_read(names, [self.start], also_free=names):
            warnings.warn(f"The tuning frees {why_unread(key)}", stacklevel=4)

    def answer(self, pool: Pool, quiet: bool) -> Answer:
        with progress_bar("Searching, seasons", None, quiet=quiet) as advance:
            trials = Trials(self.config, self.dials, self.targets, self.start.settings.seed ^ OTHER_DICE, pool, advance)
            search = Search(trials, self.dials, limits_on(self.dials, self.start.charts), self.targets, self.seasons)
            best = search.best()
            if best.doubt:
                search.options(best.point)  # for the obstacles, while the bar is up
        changes = changes_at(self.dials, best.point)
        tuned = self.config.changed(layer_of(changes))
        setups = [self.start, tuned] if changes else [tuned]
        totals = list(map(no_seasons, setups))
        for seasons in self._checks(best):
            before, after = _checked(setups, totals, seasons, pool, quiet)
            missed = [n for n, target in enumerate(self.targets) if target.miss(target.figure_in(after)[0])]
            if missed == [n for n, target in enumerate(self.targets) if target.miss(best.mean[n])]:
                break
        blocked = {self.targets[n].metric.name: list(obstacles(search, best, n)) for n in missed}
        tries = [
            (sum(dial.steps(value) for dial, value in zip(self.dials, point, strict=True)), *reading.mean)
            for point, reading in trials.latest.values()
        ]
        starts = {dial.name: dial.start for dial in self.dials}
        return Answer(
            self.targets,
            seasons,
            self.start,
            tuned,
            {name: (starts[name], value) for name, value in changes.items()},
            best.steps,
            before,
            after,
            blocked,
            pd.DataFrame(tries, columns=["steps", *(target.metric.name for target in self.targets)]),
        )

    def _checks(self, best: Tried) -> list[int]:
        """The seasons that settled it in the search should do so again. All are played if the new dice disagree."""
        if "seasons" in self.config.given:
            return [self.seasons]
        return sorted({max(best.seasons, math.ceil(LEAST_CHECK * self.seasons)), self.seasons})

    def asked(self) -> dict[str, Any]:
        """The question, as `sim.tune` takes it. Its paths lead from its own folder."""
        settings, league = as_settings(self.start), self.start.settings.league
        if "rules.house" in settings:
            settings["rules.house"] = [
                it.name if it.is_shipped else _seen_from(self.config.out, it.path) for it in self.start.house
            ]
        return {
            "league": league if league in BUILTIN else _seen_from(self.config.out, league),
            **{name: self.config.given[name] for name in ("seasons", "seed") if name in self.config.given},
            "settings": settings,
            "targets": self._wanted,
            "free": list(dict.fromkeys(dial.as_typed for dial in self.dials)),
        }

    def as_config(self, answer: Answer) -> bytes:
        """All that was given, with the changes. Its charts are in it, and its paths lead from its own folder."""
        changes = layer_of({name: new for name, (_, new) in answer.changes.items()})
        given = merged([self.config.given, changes.given])
        given |= {"seasons": answer.seasons, "seed": self.start.settings.seed}
        del given["out"]
        rules = given.get("rules", {})
        rules.pop("charts", None)
        if "house" in rules:
            rules["house"] = [it if it in shipped_rules() else _seen_from(self.config.out, it) for it in rules["house"]]
        if given.get("league", "builtin") not in BUILTIN:
            given["league"] = _seen_from(self.config.out, given["league"])
        own = full_charts(answer.after.source.charts)
        for table, keys in answer.after.charts.items():
            for key, value in keys.items():
                if value != (was := own[table][key]):
                    whole = dict.fromkeys(was, False) | value if isinstance(value, dict) else value
                    given.setdefault("charts", {}).setdefault(table, {})[key] = whole
        return as_toml(_without_nulls(given))


def _checked(
    setups: list[Setup], totals: list[Ratios], seasons: int, pool: Pool, quiet: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Plays on until their totals have this many seasons, and gives the figures of the first and the last."""
    done = totals[0].seasons
    jobs = (job for n, setup in enumerate(setups) for job in counting_jobs(setup, done, seasons, n))
    with progress_bar("Checking on new dice", len(setups) * (seasons - done), quiet=quiet) as advance:
        for job, ratios in pool.play(jobs, season_ratios):
            totals[job.key].add(ratios)
            advance(len(ratios))
    return figures(setups[0], totals[0]), figures(setups[-1], totals[-1])


def _seen_from(folder: Path, path: str) -> str:
    """A whole path would tell its reader the user's name. Only one on another Windows drive has no other form."""
    start, end = folder.resolve(), Path(path).resolve()
    return (Path(os.path.relpath(end, start)) if start.drive == end.drive else end).as_posix()


def _without_nulls(value: Any) -> Any:
    """TOML has none, and a blank means the same to a setting."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items()}
    return list(map(_without_nulls, value)) if isinstance(value, list) else "" if value is None else value


if TYPE_CHECKING:
    from matplotlib.axes import Axes

CONFIG, MOST_COLUMNS, MOST_OTHERS, WORTH_A_MENTION = "tuned.toml", 11, 6, 0.01
STEPS = (
    "Moving a number by one is a step, and so is changing a word. "
    "Most tries had only a first look, so their figures are rough."
)
HOW_TO_READ = {
    "net_approach": "Roll 2d6. On a DEKE or a SHOT, go to the outcome chart.",
    "outcome": "The highest third d6 that scores. SHOT SAVE is down the side, and the shooter's SHOT across.",
}


class Tuned(Shown):
    """The answer of a tuning. Its figures are from dice that the search never saw."""

    def __init__(self, answer: Answer, folder: Path) -> None:
        self._answer, self.folder, self.config = answer, folder, folder / CONFIG
        self.met = not answer.obstacles
        self.changes = {name: new for name, (_, new) in answer.changes.items()}
        self.obstacles = answer.obstacles

    @property
    def table(self) -> pd.DataFrame:
        """A row for each target: what is wanted, the figure `before`, its `mean` now with an interval, and `met`.

        `estimate` is the mean with the luck of the shots taken out. It has an interval too, and decides `met`.
        """
        rows = []
        for target in self._answer.targets:
            before, _ = target.figure_in(self._answer.figures_before, PLAIN)
            mean, margin = target.figure_in(self._answer.figures_after, PLAIN)
            estimate, reach = target.figure_in(self._answer.figures_after)
            figures = before, mean, mean - margin, mean + margin, not target.miss(estimate)
            estimates = estimate, estimate - reach, estimate + reach
            rows.append((target.metric.name, target.low, target.high, *figures, *estimates))
        return pd.DataFrame(rows, columns=["target", "wanted_low", "wanted_high", "before", *PLAIN, "met", *ESTIMATES])

    def json(self) -> dict[str, Any]:
        """What tuning.json holds."""
        targets = json.loads(self.table.to_json(orient="records"))
        return {"met": self.met, "changes": self.changes, "targets": targets, "obstacles": self.obstacles}

    def plot(self, target: str | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Each rule that was tried, by the size of its change and its figure for one target: by default the first."""
        from sim.studies.plots import plot_tries

        answer, targets = self._answer, {target.metric.name: target for target in self._answer.targets}
        check_choice(name := target or next(iter(targets)), list(targets), "this tuning has no target")
        chosen, tries = targets[name], answer.tries.rename(columns={name: "mean"})
        found = answer.steps, chosen.figure_in(answer.figures_after)[0]
        return plot_tries(tries[tries["mean"] < HUGE], chosen.metric, (chosen.low, chosen.high), found, ax)

    def view(self) -> Iterator[Block]:
        answer = self._answer
        yield Section("", [Paragraph(_verdict(answer))], "findings")
        if answer.changes:
            rows = [(name, title_of(name), *labels(name, values)) for name, values in answer.changes.items()]
            yield Table(columns_of(("Change", "What", "From", "To"), rows, 2), "Changes", "changes", "narrow")
        yield Table(_targets(answer), "Targets", "targets")
        for label, sentences in _obstacles(answer).items():
            yield Section(f"What stands in the way: {label}", [Bullets(sentences)], "findings")
        if others := _side_effects(answer):
            yield Section("What else changes most", [Table(others, "What else changes", "others", "narrow")], "whole")
        yield from (Paragraph(note, "note") for note in (_how_checked(answer), *answer.after.notes))
        charts = list(_charts(answer.before.charts, answer.after.charts))
        yield from charts
        plots = pairs(Plot(partial(self.plot, target.metric.name)) for target in answer.targets)
        yield Section(
            "The search", [Paragraph(STEPS, "lede"), plots], "whole new-page" if charts else "whole", only="page"
        )
        settings = answer.after.settings.model_dump(mode="json") | {"seasons": answer.seasons}
        yield settings_section("Settings, as in tuned.toml", settings)


def _verdict(answer: Answer) -> str:
    size = f"{counted(len(answer.changes), 'change')}, of {counted(answer.steps, 'step')} in all"
    if answer.obstacles:
        missed = listed(_obstacles(answer))
        nearest = f"The nearest result takes {size}." if answer.changes else "No change comes nearer."
        return f"No rule was found that meets the target for {missed}. {nearest}"
    if not answer.changes:
        return "The rules meet every target as they are."
    return f"Every target is met by {size}."


def _obstacles(answer: Answer) -> dict[str, list[str]]:
    labels = {target.metric.name: target.metric.in_a_sentence for target in answer.targets}
    return {labels[name]: sentences for name, sentences in answer.obstacles.items()}


def _how_checked(answer: Answer) -> str:
    return (
        f"These figures are from {counted(answer.seasons, 'season')} with seed {answer.after.settings.seed}, "
        "on dice that the search never saw, with the luck of the shots taken out. ± gives a 95% interval."
    )


def _targets(answer: Answer) -> list[Column]:
    rows = []
    for target in answer.targets:
        metric, (mean, margin) = target.metric, target.figure_in(answer.figures_after)
        now = metric.show(mean) + metric.show_margin(margin)
        before = metric.show(target.figure_in(answer.figures_before)[0])
        rows.append((metric.label, target.wanted, before, now, "no" if target.miss(mean) else "yes"))
    return columns_of(("Target", "Wanted", "Before", "Now", "Met"), rows)


def _side_effects(answer: Answer) -> list[Column]:
    """The other main figures that move the most, if by more than their two intervals together."""
    aimed, rows = {part for target in answer.targets for part in target.parts}, {}
    for name, metric in metrics_for([answer.after]).items():
        if metric.headline and name not in aimed and name in answer.figures_before.index:
            before, after = answer.figures_before.loc[name], answer.figures_after.loc[name]
            apart = after.estimate_low > before.estimate_high or after.estimate_high < before.estimate_low
            if apart and not math.isclose(before.estimate, after.estimate, rel_tol=WORTH_A_MENTION):
                cells = metric.label, *metric.show_both(before.estimate, after.estimate)
                rows[cells] = min(before.estimate, after.estimate) / max(before.estimate, after.estimate)
    return columns_of(("Figure", "Before", "Now"), sorted(rows, key=rows.__getitem__)[:MOST_OTHERS]) if rows else []


def _charts(before: Charts, after: Charts) -> Iterator[Section]:
    """Those that change. The two shootout charts are read together, so they are printed together."""
    changed = {table for table in after if after[table] != before[table]}
    read_with_them = SHOOTOUT_CHARTS if changed.intersection(SHOOTOUT_CHARTS) else ()
    for number, table in enumerate(table for table in after if table in (*changed, *read_with_them)):
        was, now = _grid(table, before), _grid(table, after)
        said = "Changed cells are boxed." if table in changed else "It is unchanged."
        shown = {"Before": (was, now), "After": (now, was)} if table in changed else {"Before and after": (now, now)}
        blocks: list[Block] = [Paragraph(f"{HOW_TO_READ.get(table, '')} {said}", "lede")]
        blocks += [Table(list(map(_boxed, *grids)), title, style="chart") for title, grids in shown.items()]
        yield Section(title_of(f"charts.{table}"), blocks, "whole" if number else "whole new-page", only="page")


def _boxed(own: Sequence[str], other: Sequence[str]) -> Column:
    return Column(own[0], own[1:], boxed={row for row, cell in enumerate(own[1:]) if cell != other[row + 1]})


def _grid(table: str, charts: Charts) -> Sequence[Sequence[str]]:
    """Its columns, each with its heading first. A wide one is turned on its side."""
    rows = grid_of(table, charts)
    headings = list(next(iter(rows.values())))
    grid = [
        ["", *headings],
        *([key, *(_cell(row[it][1]) if it in row else "" for it in headings)] for key, row in rows.items()),
    ]
    return list(zip(*grid, strict=True)) if len(headings) <= MOST_COLUMNS else grid


def _cell(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else "" if value is False else written(value)
