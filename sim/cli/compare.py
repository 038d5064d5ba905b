"""`hockeysim compare`."""

from typing import TYPE_CHECKING

from sim.cli.playing import playing_command
from sim.cli.terminal import say, show
from sim.display.blocks import wrapped

if TYPE_CHECKING:
    from sim.studies.comparison.comparison import Comparison


def _show(comparison: "Comparison") -> None:
    from sim.studies.comparison.folder import REPORT, TABLE
    from sim.studies.comparison.view import comparison_view

    show(map(wrapped, comparison_view(comparison)))
    say(f"Every figure, by rating and by team, is in {comparison.folder / TABLE}")
    say(f"The page with plots is {comparison.folder / REPORT}")


compare = playing_command("compare", _show, "Play house rules or trades on the same dice, and say what changes.")
