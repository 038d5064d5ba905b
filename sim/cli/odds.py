"""`hockeysim odds`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.terminal import show, show_json

Shot = Annotated[str | None, Option("--shot", metavar="R", help="A SHOT rating: stars, or -1 to 3 in halves.")]
Save = Annotated[str | None, Option("--save", metavar="R", help="A SHOT SAVE rating: stars, or 0 to 3 in halves.")]
Shooter = Annotated[str | None, Option("--shooter", metavar="NAME", help="A skater, for both methods' odds.")]
Goalie = Annotated[str | None, Option("--goalie", metavar="NAME", help="The goalie that he shoots on.")]


def odds(
    shot: Shot = None,
    save: Save = None,
    league: options.League = None,
    shooter: Shooter = None,
    goalie: Goalie = None,
    assignments: options.Assignments = None,
    as_json: options.Json = False,
) -> None:
    """Print the exact odds on the shootout chart, or for one shooter on one goalie."""
    found = sim.odds(
        shot, save, league=league, shooter=shooter, goalie=goalie, settings=options.settings_from(assignments)
    )
    if as_json:
        show_json(found.json())
    else:
        show(found.view())
