"""`hockeysim run`."""

from typing import TYPE_CHECKING

from sim.cli.playing import playing_command
from sim.cli.terminal import say, show

if TYPE_CHECKING:
    from sim.runs.results import Run


def print_summary(results: "Run") -> None:
    from sim.pages.run_summary import run_view

    show(run_view(results))
    say(f"\nThe tables are in {results.folder}")
    folder = f'"{results.folder}"' if " " in str(results.folder) else results.folder
    say(f"For a page with plots: hockeysim report {folder}")


run = playing_command("run", print_summary, "Play seasons, and print the standings, leaders and goal rates.")
