"""`hockeysim replay`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from sim.cli import options
from sim.cli.terminal import complain, show_json


def replay(
    folder: options.RunFolder,
    season: Annotated[int, Option("--season", metavar="S", help="The season, from 1.")] = 1,
    game: Annotated[int, Option("--game", metavar="G", help="The game, from 1. The playoffs come last.")] = 1,
    rolls: Annotated[bool, Option("--rolls", help="Also show the lines, and every card and die.")] = False,
    as_json: options.Json = False,
) -> None:
    """Print one game's scoresheet."""
    from sim.batch.progress import COMPILING
    from sim.batch.workers import on_compile
    from sim.cli.scoresheet import print_scoresheet
    from sim.pages.replay.game import replay_game
    from sim.pages.replay.scoresheet import scoresheet
    from sim.pages.replay.transcript import as_text, transcript
    from sim.store.run import Run

    with on_compile(lambda: complain(COMPILING)):
        played = replay_game(Run(folder), season, game)
    sheet, lines = scoresheet(played), transcript(played) if rolls else []
    if as_json:
        show_json(sheet | ({"rolls": [asdict(line) for line in lines]} if rolls else {}))
    else:
        print_scoresheet(sheet, as_text(lines))
