"""`hockeysim run`."""

from typing import TYPE_CHECKING

import sim
from sim.cli.playing import playing_command

if TYPE_CHECKING:
    from sim.analysis.results import Results


def _show(results: "Results") -> None:
    from sim.cli.run_summary import print_summary

    print_summary(results)


run = playing_command(sim.run, _show, "Play seasons, and print the standings, leaders and goal rates.")
