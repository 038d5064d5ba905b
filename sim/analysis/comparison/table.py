"""The rows of comparison.parquet, from the runs of the variants."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
import pandas as pd

from sim.analysis.comparison.intervals import PairedRatios
from sim.analysis.comparison.metrics import Metric, all_metrics, by_rating
from sim.analysis.comparison.tallies import Tally, tallies
from sim.analysis.odds import SHOT_RATINGS, odds_on_the_average_goalie
from sim.model.setup import Setup
from sim.store.run import Run

SEASONS_AT_ONCE = 50
FEWEST_ATTEMPTS = 30  # below this, a few attempts that all score would pass for a certainty


def teams_of(setups: Mapping[str, Setup]) -> list[str]:
    return list(dict.fromkeys(team.team for setup in setups.values() for team in setup.league.teams))


def compare_runs(
    variants: list[str], runs: Mapping[str, Run], setups: Mapping[str, Setup], seasons: list[int]
) -> pd.DataFrame:
    """The first variant is the baseline. `runs` are those that have these seasons, and the rest get nulls."""
    teams = teams_of(setups)
    metrics = all_metrics(teams)
    names, baseline = list(metrics), variants[0]
    pairs = {variant: PairedRatios(len(names)) for variant in variants}
    if seasons and baseline in runs:
        streams = [_blocks(tallies(run, setups[variant], seasons, names, teams)) for variant, run in runs.items()]
        for blocks in zip(*streams, strict=True):
            for variant, block in zip(runs, blocks, strict=True):
                pairs[variant].add(*_with_outcomes(block, blocks[0], names, setups[variant], setups[baseline]))
    fewest = np.array([FEWEST_ATTEMPTS * _is_of_attempts(metric) for metric in metrics.values()])
    odds = {variant: _exact_odds(setup) for variant, setup in setups.items()}
    frames = {}
    for variant, pair in pairs.items():
        estimates = pair.estimates(fewest)
        for name in (name for name, metric in metrics.items() if metric.group == "odds"):
            own, base = (odds.get(side, {}).get(name, math.nan) for side in (variant, baseline))
            bound = own - base if len(seasons) > 1 else math.nan
            for column, value in zip(estimates, (own, base, own - base, bound, bound), strict=True):
                column[names.index(name)] = value
        frames[variant] = pd.DataFrame({"variant": variant, "metric": names, **estimates._asdict()})
    return pd.concat(frames.values(), ignore_index=True)


def _is_of_attempts(metric: Metric) -> bool:
    return metric.share and metric.group in ("shootouts", "penalty shots")


def _blocks(seasons: Iterator[Tally]) -> Iterator[Tally]:
    """Runs of different leagues are cut into parts at different seasons, so they are cut afresh."""
    while block := list(islice(seasons, SEASONS_AT_ONCE)):
        yield Tally._make(map(np.stack, zip(*block, strict=True)))


def _with_outcomes(
    own: Tally, base: Tally, names: list[str], setup: Setup, base_setup: Setup
) -> tuple[np.ndarray, np.ndarray]:
    """Both runs' ratios, with how often things end otherwise than in the baseline. For the baseline that is never."""
    outcomes = {}
    if own.shootouts.shape == base.shootouts.shape:
        in_both = (own.shootouts > 0) & (own.shootouts >> 1 == base.shootouts >> 1)
        changed = in_both & (own.shootouts != base.shootouts)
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


def _exact_odds(setup: Setup) -> dict[str, float]:
    """Every skater's shootout odds, whether or not a coach would send him, averaged in proportion to Games."""
    if setup.settings.rules.shootout == "none":
        return {}
    odds_of = odds_on_the_average_goalie(setup.league, setup.charts, setup.settings.rules.shootout)
    skaters = [skater for skater in setup.league.skaters if not skater.sits_out]
    odds = np.array([float(odds_of(skater)) for skater in skaters])
    games, stars = np.array([(skater.games, skater.shot_stars) for skater in skaters]).T
    groups = {
        "shootout_odds": games,
        "shootout_odds_scissors": games * (stars < 0),
        "shootout_odds_defensemen": games * [skater.is_defenseman for skater in skaters],
        **{by_rating("shootout_odds_shot", rating): games * (stars == rating) for rating in SHOT_RATINGS},
    }
    return {name: math.fsum(odds * weights) / weights.sum() for name, weights in groups.items() if weights.any()}
