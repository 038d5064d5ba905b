"""The rows of comparison.parquet, from the runs of the variants."""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.metrics import Metric, count_seasons, exact_metrics, metrics_for, ratios_of, stored_rows
from sim.analysis.metrics.counting import by_team
from sim.analysis.scan import Scan, were_played
from sim.model import codes
from sim.model.setup import Setup
from sim.store.run import Run
from sim.studies.intervals import PairedRatios, fewest_for

SEASONS_AT_ONCE = 50
# These set a season beside the baseline's, so only a comparison has them.
OUTCOMES = {
    "shootout_winner_changed": "Shootouts with another winner",
    "playoff_place_changed": "Seasons with another playoff team",
    "champion_changed": "Seasons with another champion",
}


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
    variants: list[str], runs: Mapping[str, Run], setups: Mapping[str, Setup], seasons: list[int]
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
    run: Run, setup: Setup, seasons: list[int], metrics: Collection[Metric], teams: list[str]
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
