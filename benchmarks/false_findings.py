"""How often a comparison finds something when its variants differ only by dice. It takes about a minute.

Seasons are played once, and each trial deals some of them at random to each variant.
"""

import numpy as np
import pandas as pd

from sim.analysis.counts import COLUMNS, count_seasons, ratios_of
from sim.analysis.metrics import metrics_for
from sim.files.config import read_setup
from sim.kernel.simulator import Simulator
from sim.model.setup import Setup
from sim.studies.comparison.changes import changes_in
from sim.studies.intervals import PairedRatios, fewest_for


def seasons_of(setup: Setup, count: int) -> np.ndarray:
    simulator, metrics = Simulator(setup), metrics_for([setup]).values()
    parts = (count_seasons(setup, simulator.play(first, 20, COLUMNS)) for first in range(1, count, 20))
    return np.concatenate([ratios_of(metrics, counts) for counts in parts])


def false_share(setup: Setup, played: np.ndarray, seasons: int, variants: int, trials: int) -> float:
    """The share of comparisons that call any figure of any variant changed."""
    metrics, dice, false = metrics_for([setup]), np.random.default_rng(1), 0
    fewest = fewest_for(metrics.values())
    for _ in range(trials):
        baseline, *others = played[dice.choice(len(played), (variants, seasons), replace=False)]
        frames = []
        for name, own in enumerate(others):
            pair = PairedRatios(len(metrics))
            pair.add(own, baseline)
            frames.append(pd.DataFrame({"variant": name, "metric": list(metrics), **pair.estimates(fewest)._asdict()}))
        table = pd.concat(frames, ignore_index=True)
        changes = (
            change for name in range(len(others)) for change in changes_in(table, name, metrics, seasons).values()
        )
        false += any(change.verdict == "changed" for change in changes)
    return false / trials


if __name__ == "__main__":
    builtin = read_setup()
    pool = seasons_of(builtin, 2000)
    print("| Seasons | Variants | Comparisons with a false finding |\n|---|---|---|")
    for size in ((5, 2), (20, 2), (60, 2), (60, 4), (300, 2)):
        print("| {} | {} | {:.1%} |".format(*size, false_share(builtin, pool, *size, trials=1000)), flush=True)
