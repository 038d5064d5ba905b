"""The rows of comparison.parquet, sorted into what changed, what did not, and what cannot be told."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from sim.analysis.counts import Rows, by_team, count_seasons, in_luck_units, luck_in, ratios_of, stored_rows
from sim.analysis.metrics import ONE_A_SEASON, Group, Metric, exact_metrics, metrics_for
from sim.model import codes
from sim.model.setup import Setup, differences
from sim.model.words import simulated_odds
from sim.runs.results import Results, Scan, were_played
from sim.runs.standings import odds_interval
from sim.studies.choices import never_read
from sim.studies.intervals import Estimates, PairedRatios, fewest_for, odds_among, widening

SEASONS_AT_ONCE = 50
# These set a season beside the baseline's, so only a comparison has them.
AGAINST_THE_BASELINE = (
    Metric("favourite_win_share", "Stronger team wins", "skill", share=True),
    Metric("shootout_favourite_win_share", "Stronger team wins a shootout", "skill", share=True),
    Metric("shootout_winner_changed", "Shootouts with another winner", "outcomes", share=True),
    Metric("playoff_place_changed", "Seasons with another playoff team", "outcomes", below=ONE_A_SEASON, share=True),
    Metric("champion_changed", "Seasons with another champion", "outcomes", below=ONE_A_SEASON, share=True),
)

# The groups and families of metrics that a setting can move, where it leaves the regular season's play alone.
_SERIES = {"playoffs", "playoff_events_per_game", "title_odds", "champion_changed"}
_PLACES = _SERIES | {"playoff_odds", "playoff_place_changed"}
_POINTS = _PLACES | {"rank", "points", "points_spread"}
_SHOOTOUTS = _POINTS | {"skill", "shootouts", "home_win_share", "comeback_share", "shootout_winner_changed"}
_TIES = _SHOOTOUTS | {"shootout_share", "tie_share", "one_goal_share", "points_per_team"}

Verdict = Literal["changed", "same", "unclear", "no interval", "not measured"]
# These are always reported, so they are not picked out from among many.
ASKED_FIRST = ("goals_per_game", "shootout_conversion", "favourite_win_share", "shootout_favourite_win_share")
# How often luck alone may give a finding of each family, in a whole comparison. Together they stay under one in
# twenty, with room for Student's t being only nearly right.
FALSE_FINDINGS = {"asked": 0.015, "headlines": 0.01, "details": 0.01}
# A fit has luck of its own, which more seasons do not take out. Fits under the same rules differ about as much as
# means of so many seasons do.
FIT_SEASONS, FIT_SEASONS_FOR_A_TEAM = 10, 100
RESCALED, CLEARLY_RESCALED = 0.02, 0.002  # of all the points; the smaller change counts only if it is beyond luck


class Played(NamedTuple):
    """What is kept of one season, or of several along a first axis."""

    ratios: np.ndarray  # as from `ratios_of`
    home: np.ndarray  # for each game, by its place among the comparison's teams
    visitor: np.ndarray
    result: np.ndarray  # for each game: 1 if the home team won, -1 if it lost and 0 for a tie
    played: np.ndarray  # for each game: False if its score was kept
    shootout: np.ndarray
    luck: np.ndarray  # for each game: the home team's, less the visitors'
    points: np.ndarray  # for each team of the comparison, and NaN for one that is not in this league
    in_playoffs: np.ndarray
    champion: np.ndarray


def compared_metrics(setups: Mapping[str, Setup]) -> dict[str, Metric]:
    metrics = [*AGAINST_THE_BASELINE, *metrics_for(setups.values()).values()]
    return {metric.name: metric for metric in sorted(metrics, key=lambda metric: get_args(Group).index(metric.group))}


def reach_of(key: str, setup: Setup, baseline: Setup) -> set[str] | None:
    """The groups and families of metrics that one of `differences` can move. None is for all of them."""
    both = [each.settings.rules for each in (setup, baseline)]
    if key == "detail" or never_read([key], [setup, baseline]):
        return set()
    if key.startswith(("season.best_of", "season.reseed", "season.first_round", "rules.playoff_")):
        return _SERIES
    if key.startswith("season.playoff"):
        return _PLACES
    if setup.house or baseline.house:  # a rule file may go by who has won
        return None
    if key.startswith(("season.points", "season.tiebreak")):
        return _POINTS | {"points_per_team"}
    of_the_chart = key.startswith(("charts.net_approach", "charts.outcome"))
    if key.startswith("rules.shootout") or (of_the_chart and all(rules.penalty_shot == "base" for rules in both)):
        return _TIES if any(rules.shootout == "none" for rules in both) else _SHOOTOUTS
    return None


def cannot_differ(setup: Setup, baseline: Setup, metrics: Mapping[str, Metric]) -> set[str]:
    """The metrics that must come out the same on any dice, as far as the settings tell."""
    moved: set[str] = set()
    for difference in differences(baseline, setup):
        reach = reach_of(difference.key, setup, baseline)
        moved.update(get_args(Group) if reach is None else reach)
    fixed = {name for name, metric in metrics.items() if not {metric.group, metric.family} & moved}
    return fixed | (_fixed_by_rule(setup, metrics) & _fixed_by_rule(baseline, metrics))


def _fixed_by_rule(setup: Setup, metrics: Mapping[str, Metric]) -> set[str]:
    """Those in which the dice have no say."""
    rules, season, own = setup.settings.rules, setup.settings.season, metrics_for([setup])
    worth, ties_stand = season.points, rules.shootout == "none"
    handed_out = {worth.win, 2 * worth.tie if ties_stand else worth.shootout_win + worth.shootout_loss}
    handed_out |= {worth.overtime_win + worth.overtime_loss} if rules.overtime_cards else set()
    families = {
        "tie_share": not ties_stand,
        "shootout_share": ties_stand,
        "overtime_share": not rules.overtime_cards,
        "points_per_team": len(handed_out) == 1,
        "playoff_odds": season.playoff_teams == len(setup.league.teams),
        **dict.fromkeys(("injuries_per_game", "games_lost_per_team"), not rules.injuries),
        **dict.fromkeys(("fatigued_start_share", "fatigued_goalie_share"), not rules.fatigue),
    }
    if setup.house:  # a rule file can give points, and hurt a man
        families |= dict.fromkeys(("points_per_team", "injuries_per_game", "games_lost_per_team"), False)
    not_played = {name for name, metric in metrics.items() if metric.group == "house" and name not in own}
    return not_played | {name for name, metric in metrics.items() if families.get(metric.family)}


class Tally:
    """The running totals of each variant beside the first, which is the baseline."""

    def __init__(self, variants: list[str], setups: Mapping[str, Setup]) -> None:
        """A variant that is not among the `setups`, or is given no seasons, gets nulls."""
        self.metrics, self.seasons, self.setups = compared_metrics(setups), 0, setups
        self.teams = list(dict.fromkeys(team.team for setup in setups.values() for team in setup.league.teams))
        self._pairs = {variant: PairedRatios(len(self.metrics)) for variant in variants}
        self._baseline, self._points_so_far = variants[0], np.zeros(1)

    def add(self, streams: Mapping[str, Iterator[Played]], seasons: int) -> None:
        """Takes this many more seasons of each variant, one variant after another."""
        names, base = list(self.metrics), _stacked(streams[self._baseline], seasons)
        # A season is judged by those before it, so that no game has a say in who its own favourite is.
        strength = self._points_so_far + base.points.cumsum(axis=0) - base.points
        self._points_so_far = self._points_so_far + base.points.sum(axis=0)
        for variant, stream in streams.items():
            block = base if variant == self._baseline else _stacked(stream, seasons)
            _count_favourites(block, strength, names)
            self._pairs[variant].add(*_with_outcomes(block, base, names))
        self.seasons += seasons

    def estimates(self, variant: str) -> Estimates:
        names, metrics = list(self.metrics), self.metrics.values()
        counted = odds_among(metrics) & [name not in self.fixed.get(variant, ()) for name in names]
        found = self._pairs[variant].estimates(fewest_for(metrics), counted)
        # The baseline never differs from itself, so these are plain counts of seasons.
        alone = counted & [metric.group == "outcomes" for metric in metrics] & ~np.isnan(found.low)
        ends = odds_interval(np.rint(found.mean[alone] * self.seasons), self.seasons)
        found.low[alone], found.high[alone] = found.estimate_low[alone], found.estimate_high[alone] = ends
        for name in (metric.name for metric in metrics if metric.group == "odds"):
            own, base = (self._odds.get(side, {}).get(name, math.nan) for side in (variant, self._baseline))
            bound = own - base if self.seasons > 1 else math.nan
            for column, value in zip(found, (own, base, *(own - base, bound, bound) * 2), strict=True):
                column[names.index(name)] = value
        return found

    def table(self) -> pd.DataFrame:
        frames = [
            pd.DataFrame({"variant": variant, "metric": list(self.metrics), **self.estimates(variant)._asdict()})
            for variant in self._pairs
        ]
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def fixed(self) -> dict[str, set[str]]:
        base = self.setups.get(self._baseline)
        return {name: cannot_differ(setup, base, self.metrics) for name, setup in self.setups.items() if base}

    @cached_property
    def _odds(self) -> dict[str, dict[str, float]]:
        return {variant: exact_metrics(setup) for variant, setup in self.setups.items() if variant in self._pairs}


def compare_runs(
    variants: list[str], runs: Mapping[str, Results], setups: Mapping[str, Setup], seasons: list[int]
) -> pd.DataFrame:
    """From what is stored. `runs` are those that have these seasons."""
    tally = Tally(variants, setups)
    if seasons and variants[0] in runs:
        streams = {variant: stored_seasons(run, seasons, tally) for variant, run in runs.items()}
        while left := len(seasons) - tally.seasons:
            tally.add(streams, min(left, SEASONS_AT_ONCE))
    return tally.table()


def stored_seasons(run: Results, seasons: list[int], tally: Tally) -> Iterator[Played]:
    for rows in stored_rows(Scan(run, None if seasons == run.seasons else seasons)):
        yield from seasons_in(run.setup, rows, tally.metrics.values(), tally.teams)


def seasons_in(setup: Setup, rows: Rows, metrics: Collection[Metric], teams: list[str]) -> list[Played]:
    places = np.array([teams.index(team.team) for team in setup.league.teams], np.int16)
    ratios, games = ratios_of(metrics, count_seasons(setup, rows)), rows["games"]
    in_a_game = (
        places[games["home"]],
        places[games["visitor"]],
        np.sign(games["home_goals"] - games["visitor_goals"]),
        were_played(games),
        games["ending"] == codes.SHOOTOUT,
        luck_in(games, "home") - luck_in(games, "visitor"),
    )
    regular = games["playoff_round"] == 0
    by_season = (values[regular].reshape(len(ratios), -1) for values in in_a_game)
    points, in_playoffs = np.full((len(ratios), len(teams)), np.nan), np.zeros((len(ratios), len(teams)), bool)
    points[:, places] = by_team(rows["standings"], "points", len(places))
    in_playoffs[:, places] = by_team(rows["standings"], "playoff_round", len(places))
    champion = places[by_team(rows["standings"], "champion", len(places)).argmax(axis=1)]
    return list(map(Played, ratios, *by_season, points, in_playoffs, champion))


def _stacked(stream: Iterator[Played], seasons: int) -> Played:
    return Played._make(map(np.stack, zip(*islice(stream, seasons), strict=True)))


def _count_favourites(own: Played, strength: np.ndarray, names: list[str]) -> None:
    """Fills in its ratios. `strength` is by season and team. A game between equals has no favourite."""
    edge = np.take_along_axis(strength, own.home, axis=1) - np.take_along_axis(strength, own.visitor, axis=1)
    judged, won = own.played & (abs(edge) > 0), (1 + np.sign(edge) * own.result) / 2
    for name, games in (("favourite_win_share", judged), ("shootout_favourite_win_share", judged & own.shootout)):
        own.ratios[:, names.index(name), :2] = np.column_stack([won.sum(axis=1, where=games), games.sum(axis=1)])
    luck = (np.sign(edge) * own.luck).sum(axis=1, where=judged)
    own.ratios[:, names.index("favourite_win_share"), 2] = in_luck_units(luck)


def _with_outcomes(own: Played, base: Played, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Both runs' ratios, with how often things end otherwise than in the baseline. For the baseline that is never."""
    outcomes = {}
    if own.home.shape == base.home.shape:
        same_game = (own.home == base.home) & (own.visitor == base.visitor) & own.played & base.played
        in_both = same_game & own.shootout & base.shootout
        outcomes["shootout_winner_changed"] = (in_both & (own.result != base.result)).sum(axis=1), in_both.sum(axis=1)
    same_teams = np.array_equal(np.isnan(own.points), np.isnan(base.points))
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
    estimate: float  # the difference, with the luck taken out
    estimate_low: float
    estimate_high: float
    verdict: Verdict

    @property
    def level(self) -> float:
        """The variant's figure as it is shown: the baseline's, and the estimate of the change."""
        return max(self.baseline + self.estimate, 0) if self.mean > 0 and self.baseline > 0 else self.mean

    @property
    def margin(self) -> float:
        """To the further end, as the interval of a change in odds is lopsided."""
        return max(self.estimate_high - self.estimate, self.estimate - self.estimate_low)

    @property
    def at_most(self) -> float:
        """The largest change, either way, that the interval allows."""
        return max(abs(self.estimate_low), abs(self.estimate_high))

    def cells(self) -> list[str]:
        """The label, the baseline's figure, the variant's, and the change."""
        return [self.metric.label, *self.show_both(), self.show_change()]

    def show_both(self) -> tuple[str, str]:
        """The baseline's figure and the variant's. Odds that could be otherwise are never none or all."""
        if self.metric.is_odds and self.metric.group != "outcomes" and self.verdict != "same":
            return simulated_odds(self.baseline), simulated_odds(self.mean)
        return self.metric.show_both(self.baseline, self.level)

    def show_change(self) -> str:
        if self.verdict == "unclear" and not self.estimate and not self.margin:
            return "none seen"  # which is not to say that there is none
        return self.metric.show_change(self.estimate, self.estimate + self.margin)


def changes_in(
    table: pd.DataFrame,
    variant: str,
    metrics: Mapping[str, Metric],
    seasons: int,
    asked: Collection[str] = ASKED_FIRST,
    fixed: Collection[str] = (),
    refitted: bool = False,
) -> dict[str, Change]:
    """One 95% interval in twenty misses 0 by luck, so "changed" allows for every figure of every variant.

    The chance of any false finding is shared out between the families, and evenly within each (Bonferroni).
    Only those that are `fixed` can be "same".
    """
    family_of = {name: "asked" if name in asked else _family(metric) for name, metric in metrics.items()}
    looks = Counter(family_of.get(name) for name in table["metric"][table["high"] > table["low"]])
    # A table that an earlier release stored lacks the newer metrics, and these come as not measured.
    rows = table[table["variant"] == variant].set_index("metric").reindex(metrics).reset_index()
    changes = {}
    for row in rows.itertuples():
        change = Change(
            metrics[row.metric], **{name: getattr(row, name) for name in Estimates._fields}, verdict="unclear"
        )
        if refitted and change.metric.group not in ("odds", "outcomes"):
            change = _with_the_luck_of_a_fit(change, seasons)
        family = family_of[row.metric]
        verdict = _verdict(change, seasons, FALSE_FINDINGS[family] / max(looks[family], 1), row.metric in fixed)
        changes[row.metric] = change._replace(verdict=verdict)
    return changes


def were_refitted(setup: Setup, baseline: Setup) -> bool:
    return (setup.settings.refit or baseline.settings.refit) and setup.source.players != baseline.source.players


def _with_the_luck_of_a_fit(change: Change, seasons: int) -> Change:
    as_many = FIT_SEASONS_FOR_A_TEAM if change.metric.group == "teams" else FIT_SEASONS
    luck = (change.high - change.low) / 2 * math.sqrt(seasons / as_many)
    below, above = (math.hypot(end - change.estimate, luck) for end in (change.estimate_low, change.estimate_high))
    return change._replace(estimate_low=change.estimate - below, estimate_high=change.estimate + above)


def _verdict(change: Change, seasons: int, risk: float, fixed: bool) -> Verdict:
    size, margin = abs(change.estimate), change.margin
    if math.isnan(size):
        return "not measured"
    if change.metric.group == "odds":
        return "changed" if size else "same"
    if math.isnan(margin):
        return "no interval"
    if not size:
        return "same" if fixed and not margin else "unclear"
    # A few seasons can agree to the point by luck, and then their spread says nothing. This is the sign test.
    if 2.0 ** (1 - seasons) > risk and (change.metric.group == "teams" or margin < size * 1e-6):
        return "unclear"
    return "changed" if size > margin * widening(seasons, risk) else "unclear"


def _family(metric: Metric) -> str:
    return "headlines" if metric.headline else "details"


def points_are_rescaled(changes: Mapping[str, Change]) -> bool:
    """Whether the league hands out more points or fewer, so that a team's points say nothing of how it fares."""
    points = [change for name, change in changes.items() if name.startswith("points:") and change.baseline > 0]
    shift = math.fsum(change.estimate for change in points if not math.isnan(change.estimate))
    share = abs(shift) / (math.fsum(change.baseline for change in points) or 1)
    clear = "points_per_team" in changes and changes["points_per_team"].verdict == "changed"
    return share > (CLEARLY_RESCALED if clear else RESCALED)


def team_measures(changes: Mapping[str, Change]) -> tuple[str, ...]:
    return "rank" if points_are_rescaled(changes) else "points", "playoff_odds", "title_odds"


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
        return one_sided or abs(change.estimate) >= 0.001
    return one_sided or change.verdict == "changed" or (change.verdict == "no interval" and change.estimate != 0)


def team_changes(changes: Mapping[str, Change], team: str) -> list[Change]:
    rows = (changes[f"{name}:{team}"] for name in ("points", "playoff_odds", "title_odds"))
    return [change for change in rows if change.verdict != "not measured"]


def standing_out(changes: Mapping[str, Change], dealing: list[str]) -> list[Change]:
    """The clear changes of teams that are not in a trade: points or rank first, and the largest first."""
    measures = team_measures(changes)
    clear = [
        change
        for name, change in changes.items()
        if change.metric.family in measures and change.verdict == "changed" and name.partition(":")[2] not in dealing
    ]
    return sorted(clear, key=lambda change: (change.metric.share, -abs(change.estimate)))
