"""How often the estimates' intervals hold the truth, and how often a comparison finds what is not there.

Seasons are played once, and each trial deals some of them at random. It takes about ten minutes.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from sim.analysis.counts import COLUMNS, count_seasons, ratios_of
from sim.analysis.metrics import metrics_for
from sim.files.config import read_setup
from sim.kernel.simulator import Simulator
from sim.model.setup import Setup
from sim.studies.comparison.changes import Played, Tally, changes_in, seasons_in
from sim.studies.intervals import PairedRatios, Ratios

SMALL = {"league": Path(__file__).parent.parent / "tests/sample_league", "season.playoffs": "none"}
FIGURES = ("goals_per_game", "points:ASH", "home_win_share")
LONG_RUN = 40_000  # seasons. Its own error then costs an interval of 200 seasons less than one in a hundred
# It gives goals and takes them away, by the score and by its own dice, and more so for one side.
SHOT_RULE = """
from sim.house import Shot, on, roll


@on.shot
def bounces(team, result):
    if result == Shot.SAVE and team.lead < 0 and roll(20) == 1:
        return Shot.GOAL
    if result == Shot.GOAL and not team.is_home and roll(20) <= 4:
        return Shot.SAVE
    return result
"""


def long_run(seasons: int, settings: dict[str, object], games: int | None = None) -> np.ndarray:
    """The ratios of each season of eight teams, or of only its first few `games`."""
    setup = read_setup(None, SMALL | settings)
    league = replace(setup.league, schedule=setup.league.schedule[:games])
    setup = replace(setup, league=league, to_play=setup.to_play[:games])
    simulator, metrics = Simulator(setup), [metrics_for([setup])[name] for name in FIGURES]
    parts = (simulator.fill(first, 500, ["games", "standings"], {}) for first in range(1, seasons, 500))
    return np.concatenate([ratios_of(metrics, count_seasons(setup, rows)) for rows in parts])


def coverage(variant: np.ndarray, baseline: np.ndarray | None, seasons: int, trials: int) -> np.ndarray:
    """For each figure, the share of intervals that hold the long run's plain mean, or its plain change."""
    dealt = np.random.default_rng(seasons).integers(len(variant), size=(seasons, trials))
    truth, own = _means(variant), variant[dealt].reshape(seasons, -1, 3)
    if baseline is None:
        alone = Ratios.empty(own.shape[1])
        alone.add(own)
        estimate, margin = alone.of_means().without_luck()
    else:
        pair, truth = PairedRatios(own.shape[1]), truth - _means(baseline)
        pair.add(own, baseline[dealt].reshape(own.shape))
        found = pair.estimates()
        estimate, margin = found.estimate, found.estimate_high - found.estimate
    return (abs(estimate - np.tile(truth, trials)) <= margin).reshape(trials, -1).mean(axis=0)


def _means(ratios: np.ndarray) -> np.ndarray:
    above, below, _ = ratios.sum(axis=0).T
    return above / below


def seasons_of(setup: Setup, count: int) -> list[Played]:
    simulator, tally = Simulator(setup), Tally([""], {"": setup})
    parts = (simulator.fill(first, 20, COLUMNS, {}) for first in range(1, count, 20))
    return [season for rows in parts for season in seasons_in(setup, rows, tally.metrics.values(), tally.teams)]


def false_share(setup: Setup, played: list[Played], seasons: int, variants: int, trials: int) -> float:
    """The share of comparisons that call any figure of any variant changed."""
    names, dice, false = list(map(str, range(variants))), np.random.default_rng(1), 0
    for _ in range(trials):
        dealt = dice.choice(len(played), (variants, seasons), replace=False)
        tally = Tally(names, {"": setup})  # no variant has a setup, so no figure is known to be fixed
        tally.add({name: map(played.__getitem__, own) for name, own in zip(names, dealt, strict=True)}, seasons)
        table = tally.table().query("variant != '0'")
        changes = (change for name in names[1:] for change in changes_in(table, name, tally.metrics, seasons).values())
        # Other dice really do give other champions.
        false += any(change.verdict == "changed" and change.metric.group != "outcomes" for change in changes)
    return false / trials


def main(rule_file: Path) -> None:
    rule_file.write_text(SHOT_RULE, "utf-8")
    base = long_run(LONG_RUN, {})
    switched = long_run(LONG_RUN, {"rules.zone_faceoff_shot": False})
    overruled = long_run(LONG_RUN, {"rules.house": str(rule_file)})
    cases = {
        "Mean, default rules": (base, None),
        "Change, without rule 4.1's shot": (switched, base),
        "Mean, with an `on.shot` rule": (overruled, None),
        "Change, with an `on.shot` rule": (overruled, base),
    }
    print(f"| Intervals that hold the truth | Seasons | {' | '.join(FIGURES)} |\n|---|---|---|---|---|")
    for case, runs in cases.items():
        for seasons in (20, 200):
            print(
                f"| {case} | {seasons} |", *(f"{share:.1%} |" for share in coverage(*runs, seasons, 5000)), flush=True
            )
    builtin = read_setup()
    pool = seasons_of(builtin, 1000)
    print("\n| Seasons | Variants | Comparisons with a false finding |\n|---|---|---|")
    for size in ((5, 2), (20, 2), (200, 2), (100, 3)):
        print("| {} | {} | {:.1%} |".format(*size, false_share(builtin, pool, *size, trials=1000)), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "bounces.py"))
