"""`hockeysim series`."""

from typing import Annotated

from typer import Argument, Option

import sim
from sim.cli import options
from sim.cli.terminal import show_result


def series(
    first: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The team with home ice. Its league gives the rules.")],
    second: Annotated[str, Argument(metavar="LEAGUE:TEAM", help="The other team, from any league.")],
    best_of: Annotated[int, Option("--best-of", metavar="N", help="The length of the series.")] = 7,
    times: Annotated[int, Option("--times", metavar="N", help="How many times to play it.")] = 10_000,
    seed: options.Seed = None,
    workers: options.Workers = None,
    assignments: options.Assignments = None,
    trust_rules: options.TrustRules = False,
    as_json: options.Json = False,
) -> None:
    """Find the odds in a playoff series between any two teams."""
    settings = options.settings_from(assignments)
    odds = sim.series(
        first,
        second,
        best_of=best_of,
        times=times,
        seed=seed,
        workers=workers,
        settings=settings,
        quiet=as_json,
        trust_rules=trust_rules,
    )
    show_result(odds, as_json)
