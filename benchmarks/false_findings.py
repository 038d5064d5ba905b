"""How often a comparison finds something when its variants differ only by dice. It takes about two minutes.

Seasons are played once, and each trial deals some of them at random to each variant.
"""

import numpy as np
import pandas as pd

from sim.analysis.counts import COLUMNS
from sim.files.config import read_setup
from sim.kernel.simulator import Simulator
from sim.model.setup import Setup
from sim.studies.comparison.changes import Played, changes_in, compared_metrics, paired, seasons_in
from sim.studies.intervals import fewest_for, odds_among


def seasons_of(setup: Setup, count: int) -> list[Played]:
    simulator, teams = Simulator(setup), [team.team for team in setup.league.teams]
    parts = (simulator.fill(first, 20, COLUMNS, {}) for first in range(1, count, 20))
    return list(seasons_in(parts, setup, compared_metrics({"": setup}).values(), teams))


def false_share(setup: Setup, played: list[Played], seasons: int, variants: int, trials: int) -> float:
    """The share of comparisons that call any figure of any variant changed."""
    metrics, dice, false = compared_metrics({"": setup}), np.random.default_rng(1), 0
    fewest, odds = fewest_for(metrics.values()), odds_among(metrics.values())
    for _ in range(trials):
        dealt = dice.choice(len(played), (variants, seasons), replace=False)
        _, *pairs = paired({str(n): map(played.__getitem__, own) for n, own in enumerate(dealt)}, [*metrics]).items()
        table = pd.concat(
            pd.DataFrame({"variant": name, "metric": [*metrics], **pair.estimates(fewest, odds)._asdict()})
            for name, pair in pairs
        )
        changes = (change for name, _ in pairs for change in changes_in(table, name, metrics, seasons).values())
        # Other dice really do give other champions.
        false += any(change.verdict == "changed" and change.metric.group != "outcomes" for change in changes)
    return false / trials


if __name__ == "__main__":
    builtin = read_setup()
    pool = seasons_of(builtin, 1000)
    print("| Seasons | Variants | Comparisons with a false finding |\n|---|---|---|")
    for size in ((5, 2), (20, 2), (100, 3)):
        print("| {} | {} | {:.1%} |".format(*size, false_share(builtin, pool, *size, trials=1000)), flush=True)
