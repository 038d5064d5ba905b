"""Times the kernel on request, under this version or the last release, with every table filled.

Its arguments are a league folder, and JSON with a config, settings, and whether to play as a sweep's point does. For
each first season and number of seasons that it is sent, it plays them, and prints the CPU seconds a game.
"""

import json
import sys
import time
from functools import partial

from sim.kernel.simulator import Simulator
from sim.model.tables import TABLES

try:
    from sim.files.config import read_setup
    from sim.studies.intervals import COLUMNS, season_ratios
except ImportError:
    from sim.files.setups import read_setup


config, settings, as_a_sweep = json.loads(sys.argv[2])
setup = read_setup(config, {"league": sys.argv[1]} | settings)
simulator = Simulator(setup)
BOX = TABLES.keys() - {"shots", "shifts"}
play = partial(simulator.fill, tables=COLUMNS if as_a_sweep else BOX, buffers={})
for line in sys.stdin:
    first, seasons = map(int, line.split())
    start = time.process_time()
    rows = play(first, seasons)
    if as_a_sweep:
        season_ratios(setup, rows)
    print((time.process_time() - start) / len(rows["games"]["game"]), flush=True)
