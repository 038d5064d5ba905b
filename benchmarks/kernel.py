"""Prints the kernel's CPU seconds a game, with every table filled. It runs under this version and the first release.

Arguments: a league folder, and then JSON with the settings of each case. The cases are timed in turns.
"""

import json
import sys
import time

from sim.kernel.simulator import Simulator

try:
    from sim.files.setups import read_setup
except ImportError:
    from sim.inputs.setup import read_setup

SEASONS, TURNS = 14, 8


def seconds_a_game(simulator: Simulator, first: int) -> float:
    start = time.process_time()
    games = len(simulator.play(first, SEASONS)["games"])
    return (time.process_time() - start) / games


simulators = [
    Simulator(read_setup(config, {"league": sys.argv[1]} | given)) for config, given in json.loads(sys.argv[2])
]
turns = [[seconds_a_game(simulator, 1 + turn * SEASONS) for simulator in simulators] for turn in range(TURNS)]
print(json.dumps([min(times) for times in zip(*turns, strict=True)]))  # noise only ever adds time
