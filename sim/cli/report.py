"""`hockeysim report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli.terminal import say


def report(
    folder: Annotated[Path, Argument(help="A run's folder, or a comparison's.", metavar="RUN")],
    season: Annotated[int | None, Option("--season", metavar="S", help="Only this season (all).")] = None,
) -> None:
    """Write RUN/report.html: one page of findings, standings, leaders and plots."""
    from sim.pages.report import write_comparison_report, write_run_report
    from sim.store.run import Run

    loaded = sim.load(folder)
    if isinstance(loaded, Run):
        say(f"Wrote {write_run_report(loaded, season)}")
    elif season is None:
        say(f"Wrote {write_comparison_report(loaded)}")
    else:
        raise sim.InputError(
            f"{folder} is a comparison; for one season name a variant, as in {folder / loaded.baseline}"
        )
