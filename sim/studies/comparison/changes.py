"""The rows of comparison.parquet, sorted into what changed, what did not, and what cannot be told."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.counts import by_team, count_seasons, ratios_of, stored_rows
from sim.analysis.metrics import Metric, exact_metrics, metrics_for
from sim.model import codes
from sim.model.setup import Setup
from sim.runs.results import Results, Scan, were_played
from sim.studies.intervals import PairedRatios, fewest_for, widening

SEASONS_AT_ONCE = 50
# These set a season beside the baseline's, so only a comparison has them.
OUTCOMES = {
    "shootout_winner_changed": "Shootouts with another winner",
    "playoff_place_changed": "Seasons with another playoff team",
    "champion_changed": "Seasons with another champion",
}

Verdict = Literal["changed", "same", "unclear", "no interval", "not measured"]
ASKED_FIRST = ("goals_per_game", "shootout_conversion")  # always reported, so not picked out from among many
# How often luck alone may give a finding of each family, in a whole comparison. Together they stay under one in
# twenty, with room for Student's t being only nearly right.
FALSE_FINDINGS = {"asked": 0.02, "headlines": 0.015, "details": 0.01}
RESCALED = 0.02  # of all the points; a smaller change in them counts only if it is clear


class Played(NamedTuple):
    """What is kept of one season, or of several along a first axis."""

    ratios: np.ndarray  # as from `ratios_of`
    shootouts: np.ndarray  # for each game, a number for the two teams if it reached a shootout, or else 0
    home_won: np.ndarray  # for each game
    in_playoffs: np.ndarray  # for each team of the comparison
    champion: np.ndarray


def compared_metrics(setups: Mapping[str, Setup]) -> dict[str, Metric]:
    outcomes = {name: Metric(name, label, "outcomes", share=True) for name, label in OUTCOMES.items()}
    metrics = metrics_for(setups.values())
    teams = {name: metric for name, metric in metrics.items() if metric.group == "teams"}
    return {name: metric for name, metric in metrics.items() if name not in teams} | outcomes | teams


def compare_runs(
    variants: list[str], runs: Mapping[str, Results], setups: Mapping[str, Setup], seasons: list[int]
) -> pd.DataFrame:
    """The first variant is the baseline. `runs` are those that have these seasons, and the rest get nulls."""
    teams = list(dict.fromkeys(team.team for setup in setups.values() for team in setup.league.teams))
    metrics = compared_metrics(setups)
    names, baseline = list(metrics), variants[0]
    pairs = {variant: PairedRatios(len(names)) for variant in variants}
    if seasons and baseline in runs:
        streams = [_seasons(run, setups[variant], seasons, metrics.values(), teams) for variant, run in runs.items()]
        for blocks in zip(*map(_blocks, streams), strict=True):
            for variant, block in zip(runs, blocks, strict=True):
                pairs[variant].add(*_with_outcomes(block, blocks[0], names, setups[variant], setups[baseline]))
    odds = {variant: exact_metrics(setup) for variant, setup in setups.items()}
    frames = {}
    for variant, pair in pairs.items():
        estimates = pair.estimates(fewest_for(metrics.values()))
        for name in (name for name, metric in metrics.items() if metric.group == "odds"):
            own, base = (odds.get(side, {}).get(name, math.nan) for side in (variant, baseline))
            bound = own - base if len(seasons) > 1 else math.nan
            for column, value in zip(estimates, (own, base, own - base, bound, bound), strict=True):
                column[names.index(name)] = value
        frames[variant] = pd.DataFrame({"variant": variant, "metric": names, **estimates._asdict()})
    return pd.concat(frames.values(), ignore_index=True)


def _seasons(
    run: Results, setup: Setup, seasons: list[int], metrics: Collection[Metric], teams: list[str]
) -> Iterator[Played]:
    places = np.array([teams.index(team.team) for team in setup.league.teams])
    for rows in stored_rows(Scan(run, None if seasons == run.seasons else seasons)):
        ratios, games = ratios_of(metrics, count_seasons(setup, rows)), rows["games"]
        shootout = (games["ending"] == codes.SHOOTOUT) & were_played(games)
        who_met = places[games["home"]] * len(teams) + places[games["visitor"]]
        shootouts, home_won = (
            values[games["playoff_round"] == 0].reshape(len(ratios), -1)
            for values in (who_met * shootout, games["home_goals"] > games["visitor_goals"])
        )
        in_playoffs = np.zeros((len(ratios), len(teams)), bool)
        in_playoffs[:, places] = by_team(rows["standings"], "playoff_round", len(places))
        champion = places[by_team(rows["standings"], "champion", len(places)).argmax(axis=1)]
        yield from map(Played, ratios, shootouts, home_won, in_playoffs, champion)


def _blocks(seasons: Iterator[Played]) -> Iterator[Played]:
    """Runs of different leagues are cut into parts at different seasons, so they are cut afresh."""
    while block := list(islice(seasons, SEASONS_AT_ONCE)):
        yield Played._make(map(np.stack, zip(*block, strict=True)))


def _with_outcomes(
    own: Played, base: Played, names: list[str], setup: Setup, base_setup: Setup
) -> tuple[np.ndarray, np.ndarray]:
    """Both runs' ratios, with how often things end otherwise than in the baseline. For the baseline that is never."""
    outcomes = {}
    if own.shootouts.shape == base.shootouts.shape:
        in_both = (own.shootouts > 0) & (own.shootouts == base.shootouts)
        changed = in_both & (own.home_won != base.home_won)
        outcomes["shootout_winner_changed"] = changed.sum(axis=1), in_both.sum(axis=1)
    same_teams = {team.team for team in setup.league.teams} == {team.team for team in base_setup.league.teams}
    if same_teams and own.in_playoffs.any() and base.in_playoffs.any():
        outcomes["playoff_place_changed"] = (own.in_playoffs != base.in_playoffs).any(axis=1), 1
        outcomes["champion_changed"] = own.champion != base.champion, 1
    ratios, base_ratios = own.ratios.copy(), base.ratios.copy()
    for name, (above, below) in outcomes.items():
        place = names.index(name)
        ratios[:, place, 0], ratios[:, place, 1], base_ratios[:, place, 1] = above, below, below
    return ratios, base_ratios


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
