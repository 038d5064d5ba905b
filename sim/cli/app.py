"""The list of commands, and how failures become messages and exit statuses."""

import gc
import io
import os
import sys
import warnings
from typing import Annotated, Any

import typer

from sim.cli import (
    compare,
    export,
    init,
    make_league,
    odds,
    print_cards,
    replay,
    report,
    run,
    searching,
    season,
    series,
    validate,
    worth,
)
from sim.cli.terminal import complain
from sim.model.errors import Advice, InputError, RunError

FAILED, BAD_INPUT = 1, 2

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command("run")(run.run)
app.command("compare")(compare.compare)
app.command("sweep")(searching.sweep)
app.command("tune")(searching.tune)
app.command("odds")(odds.odds)
app.add_typer(season.season, name="season")
app.command("make-league")(make_league.make_league)
app.command("validate")(validate.validate)
app.command("worth")(worth.worth)
app.command("replay")(replay.replay)
app.command("report")(report.report)
app.command("export")(export.export)
app.command("series")(series.series)
app.command("print-cards")(print_cards.print_cards)
app.command("init")(init.init)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        from sim.runs.identity import ENGINE

        print(f"hockeysim {version('hockeysim')}, engine {ENGINE}")
        raise typer.Exit


@app.callback()
def hockeysim(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Play thousands of tabletop hockey seasons, and find out what a house rule does."""


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    complain(f"warning: {message.text if isinstance(message, Advice) else message}")


def main() -> None:
    gc.set_threshold(500_000)  # importing numba and pandas makes many objects and no garbage
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for some
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # its idle threads would spin on the workers' cores
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can show a star
    warnings.showwarning = _show_warning
    try:
        app(prog_name="hockeysim")
    except InputError as error:
        complain(f"error: {error.text}")
        sys.exit(BAD_INPUT)
    except RunError as error:
        complain(f"error: {error.text}")
        sys.exit(FAILED)
    except OSError as error:
        complain(f"error: {os.fsdecode(error.filename or '')}{': ' * bool(error.filename)}{error.strerror or error}")
        sys.exit(FAILED)
    finally:
        gc.freeze()  # or Python would search all those objects for garbage as it exits
