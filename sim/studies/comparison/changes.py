"""One variant's rows of the table, sorted into what changed, what did not, and what cannot be told."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

import pandas as pd

from sim.analysis.metrics import Metric
from sim.model.setup import Setup
from sim.studies.intervals import widening

Verdict = Literal["changed", "same", "unclear", "no interval", "not measured"]
ASKED_FIRST = ("goals_per_game", "shootout_conversion")  # always reported, so not picked out from among many
# How often luck alone may give a finding of each family, in a whole comparison. Together they stay under one in
# twenty, with room for Student's t being only nearly right.
FALSE_FINDINGS = {"asked": 0.02, "headlines": 0.015, "details": 0.01}
RESCALED = 0.02  # of all the points; a smaller change in them counts only if it is clear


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


def changes_in(
    table: pd.DataFrame, variant: str, metrics: Mapping[str, Metric], seasons: int, asked: Collection[str] = ASKED_FIRST
) -> dict[str, Change]:
    """One 95% interval in twenty misses 0 by luck, so "changed" allows for every figure of every variant.

    The chance of any false finding is shared out between the families, and evenly within each (Bonferroni).
    """
    family_of = {name: "asked" if name in asked else _family(metric) for name, metric in metrics.items()}
    looks = Counter(family_of.get(name) for name in table["metric"][table["high"] > table["low"]])
    # A table that an earlier release stored lacks the newer metrics, and these come as not measured.
    rows = table[table["variant"] == variant].set_index("metric").reindex(metrics).reset_index()
    changes = {}
    for row in rows.itertuples():
        metric, family, margin = metrics[row.metric], family_of[row.metric], row.high - row.difference
        risk = FALSE_FINDINGS[family] / max(looks[family], 1)
        # A few seasons can agree to the point by luck, and then their spread says nothing. This is the sign test.
        could_agree = 2.0 ** (1 - seasons) > risk
        if metric.group == "odds":
            verdict = _verdict(row.difference, 0)
        elif could_agree and (metric.group == "teams" or margin < abs(row.difference) * 1e-6):
            verdict = _verdict(row.difference, margin + abs(row.difference))
        else:
            verdict = _verdict(row.difference, margin * widening(seasons, risk))
        changes[row.metric] = Change(metric, row.mean, row.baseline, row.difference, row.low, row.high, verdict)
    return changes


def _family(metric: Metric) -> str:
    return "headlines" if metric.headline else "details"


def points_are_rescaled(changes: Mapping[str, Change]) -> bool:
    """Whether the league hands out more points or fewer, so that a team's points say nothing of how it fares."""
    points = [change for name, change in changes.items() if name.startswith("points:") and change.baseline > 0]
    shift = math.fsum(change.difference for change in points if not math.isnan(change.difference))
    large = abs(shift) > RESCALED * math.fsum(change.baseline for change in points)
    return large or ("points_per_team" in changes and changes["points_per_team"].verdict == "changed")


def team_measures(changes: Mapping[str, Change]) -> tuple[str, ...]:
    return "rank" if points_are_rescaled(changes) else "points", "playoff_odds", "title_odds"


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
    if changes.get("shootout_conversion") in shown:
        by_shot = (change for name, change in changes.items() if name.startswith("shootout_conversion_shot:"))
        after = shown.index(changes["shootout_conversion"]) + 1
        shown[after:after] = [change for change in by_shot if change.margin > 0]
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
    """The clear changes of teams that are not in a trade: points or rank first, and the largest first."""
    measures = team_measures(changes)
    clear = [
        change
        for name, change in changes.items()
        if name.partition(":")[0] in measures and change.verdict == "changed" and name.partition(":")[2] not in dealing
    ]
    return sorted(clear, key=lambda change: (change.metric.share, -abs(change.difference)))
