"""`hockeysim worth`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options
from sim.cli.terminal import show_result


def worth(
    league: Annotated[str, Argument(metavar="LEAGUE", help="A league folder, or builtin.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the workbook and plot.")] = Path("results/worth"),
    seasons: Annotated[int | None, Option(metavar="N", help="The fewest seasons that a card plays (400).")] = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    assignments: options.Assignments = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace files even if they were edited.")] = False,
    quiet: options.Quiet = False,
    as_json: options.Json = False,
    trust_rules: options.TrustRules = False,
) -> None:
    """Find what each card adds to an average team."""
    found = sim.worth(
        league,
        out=out,
        seasons=seasons,
        seed=seed,
        workers=workers,
        settings=options.settings_from(assignments),
        overwrite=overwrite,
        quiet=quiet or as_json,
        trust_rules=trust_rules,
    )
    if as_json or not quiet:
        show_result(found, as_json)
