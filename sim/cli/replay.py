"""`hockeysim replay`."""

from typing import Annotated

from typer import Option

import sim
from sim.cli import options
from sim.cli.terminal import show_result


def replay(
    folder: options.RunFolder,
    season: Annotated[int, Option("--season", metavar="S", help="The season, from 1.")] = 1,
    game: Annotated[int, Option("--game", metavar="G", help="The game, from 1. The playoffs come last.")] = 1,
    rolls: Annotated[bool, Option("--rolls", help="Also show the lines, and every card and die.")] = False,
    trust_rules: options.TrustRules = False,
    as_json: options.Json = False,
) -> None:
    """Print one game's scoresheet."""
    show_result(sim.replay(folder, season, game, rolls=rolls, trust_rules=trust_rules), as_json)
