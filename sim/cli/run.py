"""`hockeysim run`."""

from typing import TYPE_CHECKING

from sim.cli.playing import playing_command

if TYPE_CHECKING:
    from sim.store.run import Run


def _show(results: "Run") -> None:
    from sim.cli.run_summary import print_summary

    print_summary(results)


run = playing_command("run", _show, "Play seasons, and print the standings, leaders and goal rates.")
