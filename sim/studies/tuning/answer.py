"""A tuning from end to end: the search, the check on new dice, and the config that plays the answer."""

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis.metrics import metrics_for
from sim.files.charts import full_charts
from sim.files.config import Config, layer_of, merged
from sim.files.text import as_toml
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.model.words import option
from sim.runs.pool import Pool, progress_bar
from sim.studies.choices import never_read, why_unread
from sim.studies.intervals import counting_jobs, figures, no_seasons, season_ratios
from sim.studies.tuning.dials import limits_on, read_dials
from sim.studies.tuning.search import Search, obstacles
from sim.studies.tuning.trials import Target, Trials, changes_at, read_targets

USUAL_GAMES, MOST_USUAL_SEASONS = 500_000, 5000  # of the check, if no number of seasons is given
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
        before, after = self._checked([self.start, tuned] if changes else [tuned], pool, quiet)
        missed = [n for n, target in enumerate(self.targets) if target.miss(target.figure_in(after)[0])]
        blocked = {self.targets[n].metric.name: list(obstacles(search, best, n)) for n in missed}
        tries = [
            (sum(dial.steps(value) for dial, value in zip(self.dials, point, strict=True)), *reading.mean)
            for point, reading in trials.latest.values()
        ]
        starts = {dial.name: dial.start for dial in self.dials}
        return Answer(
            self.targets,
            self.seasons,
            self.start,
            tuned,
            {name: (starts[name], value) for name, value in changes.items()},
            best.steps,
            before,
            after,
            blocked,
            pd.DataFrame(tries, columns=["steps", *(target.metric.name for target in self.targets)]),
        )

    def _checked(self, setups: list[Setup], pool: Pool, quiet: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        totals = list(map(no_seasons, setups))
        jobs = (job for n, setup in enumerate(setups) for job in counting_jobs(setup, 0, self.seasons, n))
        with progress_bar("Checking on new dice", len(setups) * self.seasons, quiet=quiet) as advance:
            for job, ratios in pool.play(jobs, season_ratios):
                totals[job.key].add(ratios)
                advance(len(ratios))
        return figures(setups[0], totals[0]), figures(setups[-1], totals[-1])

    def as_config(self, answer: Answer) -> bytes:
        """All that was given, with the changes. Its charts are in it, and its paths are whole, so it plays anywhere."""
        changes = layer_of({name: new for name, (_, new) in answer.changes.items()})
        given = merged([self.config.given, changes.given])
        given |= {"seasons": self.seasons, "seed": self.start.settings.seed}
        del given["out"]
        rules = given.get("rules", {})
        rules.pop("charts", None)
        if "house" in rules:
            rules["house"] = [Path(path).resolve().as_posix() for path in rules["house"]]
        if given.get("league", "builtin") != "builtin":
            given["league"] = Path(given["league"]).resolve().as_posix()
        own = full_charts(answer.after.source.charts)
        for table, keys in answer.after.charts.items():
            for key, value in keys.items():
                if value != (was := own[table][key]):
                    whole = dict.fromkeys(was, False) | value if isinstance(value, dict) else value
                    given.setdefault("charts", {}).setdefault(table, {})[key] = whole
        return as_toml(_without_nulls(given))


def _without_nulls(value: Any) -> Any:
    """TOML has none, and a blank means the same to a setting."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items()}
    return list(map(_without_nulls, value)) if isinstance(value, list) else "" if value is None else value
