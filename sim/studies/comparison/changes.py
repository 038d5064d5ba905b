"""One variant's rows of the table, sorted into what changed, what did not, and what cannot be told."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

import pandas as pd

from sim.analysis.metrics import Metric
from sim.model.setup import Setup
from sim.studies.intervals import widening

Verdict = Literal["changed", "same", "unclear", "no interval", "not measured"]
ASKED_FIRST = ("goals_per_game", "shootout_conversion")  # always reported, so not picked out from among many


class Change(NamedTuple):
    metric: Metric
    mean: float
    baseline: float
    difference: float
    low: float
    high: float
    verdict: Verdict

    @property
    def margin(self) -> float:
        return self.high - self.difference

    def cells(self) -> list[str]:
        """The label, the baseline's figure, the variant's, and the change."""
        return [self.metric.label, *self.metric.show_both(self.baseline, self.mean), self.show_change()]

    def show_change(self) -> str:
        return self.metric.show_change(self.difference, self.high)


def changes_in(table: pd.DataFrame, variant: str, metrics: Mapping[str, Metric], seasons: int) -> dict[str, Change]:
    """One 95% interval in twenty misses 0 by luck, so "changed" allows for how many like it were looked at."""
    # A table that an earlier release stored lacks the newer metrics, and these come as not measured.
    rows = list(table[table["variant"] == variant].set_index("metric").reindex(metrics).reset_index().itertuples())
    looks = dict.fromkeys(("headline", "breakdown", "teams"), 0)
    for row in rows:
        looks[_family(metrics[row.metric])] += row.high > row.low
    wider = {family: widening(seasons, count) for family, count in looks.items()}
    changes = {}
    for row in rows:
        metric = metrics[row.metric]
        family, margin = _family(metric), row.high - row.difference
        # A few seasons can agree to the point by luck, and then their spread says nothing. This is the sign test.
        could_agree = 2.0 ** (1 - seasons) > 0.05 / max(looks[family], 1)
        if metric.group == "odds":
            verdict = _verdict(row.difference, 0)
        elif could_agree and (family == "teams" or margin < abs(row.difference) * 1e-6):
            verdict = _verdict(row.difference, margin + abs(row.difference))
        else:
            verdict = _verdict(row.difference, margin * (1 if row.metric in ASKED_FIRST else wider[family]))
        changes[row.metric] = Change(metric, row.mean, row.baseline, row.difference, row.low, row.high, verdict)
    return changes


def _family(metric: Metric) -> str:
    return "teams" if metric.group == "teams" else "headline" if metric.headline else "breakdown"


def _verdict(difference: float, margin: float) -> Verdict:
    if math.isnan(difference):
        return "not measured"
    if math.isnan(margin):
        return "no interval"
    if abs(difference) > margin:
        return "changed"
    return "unclear" if margin else "same"


def teams_dealing(setup: Setup, baseline: Setup) -> list[str]:
    """The teams whose players are not the baseline's because of moves, those that gain one first."""
    if setup.settings.moves == baseline.settings.moves or setup.source.players != baseline.source.players:
        return []
    moved = [(now, was) for now, was in zip(setup.league.players, baseline.league.players, strict=True) if now != was]
    return list(dict.fromkeys([now.team for now, _ in moved] + [was.team for _, was in moved]))


def worth_showing(changes: Mapping[str, Change], dealing: list[str], most_teams: int = 6) -> list[Change]:
    """The rows for a short table: the teams in a trade, the headlines that moved, and other teams that stand out."""
    shown = [change for team in dealing for change in team_changes(changes, team)]
    shown += [
        change
        for change in changes.values()
        if change.metric.headline and change.metric.group != "outcomes" and _has_news(change)
    ]
    return shown + standing_out(changes, dealing)[:most_teams]


def _has_news(change: Change) -> bool:
    one_sided = math.isnan(change.mean) != math.isnan(change.baseline)
    if change.metric.group == "odds":  # sitting one man out moves a league's average by a hair
        return one_sided or abs(change.difference) >= 0.001
    return one_sided or change.verdict == "changed" or (change.verdict == "no interval" and change.difference != 0)


def team_changes(changes: Mapping[str, Change], team: str) -> list[Change]:
    rows = (changes[f"{name}:{team}"] for name in ("points", "playoff_odds", "title_odds"))
    return [change for change in rows if change.verdict != "not measured"]


def standing_out(changes: Mapping[str, Change], dealing: list[str]) -> list[Change]:
    """The clear changes of teams that are not in a trade: points first, and the largest first."""
    clear = [
        change
        for name, change in changes.items()
        if change.metric.group == "teams" and change.verdict == "changed" and name.partition(":")[2] not in dealing
    ]
    return sorted(clear, key=lambda change: (change.metric.share, -abs(change.difference)))
