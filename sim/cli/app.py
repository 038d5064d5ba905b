"""How a function becomes a command, and how its failures become messages and exit statuses."""

import functools
import gc
import inspect
import io
import json
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Exit, Option, Typer

import sim
from sim.display.terminal import complain, show
from sim.model.errors import Advice, InputError, RunError
from sim.model.words import command_line, shown
from sim.options import Help, RunOptions, spelled_out
from sim.runs import has_claimed

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
Command = Callable[..., None]

app = Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Config = Annotated[
    Path | None, Argument(help="A TOML file of settings. Without one, the defaults.", metavar="[CONFIG]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Shared = Any  # an argument that is one of RunOptions, and has its type and help from there


def command(group: Typer = app, **own_help: str) -> Callable[[Command], Command]:
    """Makes a function a command. `own_help` is for a shared option that means something else there."""

    def register(function: Command) -> Command:
        signature = spelled_out(function)
        parameters = [_for_typer(each, own_help.get(each.name)) for each in signature.parameters.values()]

        @functools.wraps(function)
        def parsed(**given: Any) -> None:
            if "settings" in given:
                from sim.files.config import parse_assignment

                given["settings"] = dict(map(parse_assignment, given["settings"] or ()))
            (_resumable(function) if "resume" in given else function)(**given)

        vars(parsed)["__signature__"] = signature.replace(parameters=parameters)
        parsed.__annotations__ = {each.name: each.annotation for each in parameters}
        return group.command()(parsed)

    return register


def _for_typer(parameter: inspect.Parameter, own_help: str | None) -> inspect.Parameter:
    name = parameter.name
    declared = RunOptions.__annotations__[name] if parameter.annotation is Shared else parameter.annotation
    if not isinstance(getattr(declared, "__metadata__", [None])[0], Help):
        return parameter
    kind, about = get_args(declared)
    flag, text = "--" + name.replace("_", "-"), own_help or about.text
    if name == "settings":
        kind, flag, text = list[str] | None, "--set", f"{text} Repeatable."
    kind = str | None if Path in get_args(kind) else kind  # as typed: ./builtin is a folder, and builtin is not
    return parameter.replace(annotation=Annotated[kind, Option(flag, metavar=about.metavar, help=text)])


def _resumable(function: Command) -> Command:
    """It stops at once, and says how to go on."""

    def stoppable(**given: Any) -> None:
        again = command_line(*(word for word in sys.argv[1:] if word not in ("--overwrite", "--resume")), "--resume")
        try:
            function(**given)
        except RunError as error:
            raise RunError(f"{error.text}. To go on:\n  {again}") from None
        except KeyboardInterrupt:
            kept = f"The finished seasons are kept. To go on:\n  {again}"
            complain(f"Stopped. {kept if has_claimed.is_set() else 'Nothing had been written.'}")
            sys.stdout.flush()
            os._exit(INTERRUPTED)  # an ordinary exit would wait for the workers' jobs

    return stoppable


def by_name(given: list[str] | None, flag: str, example: str, split: Any = str.partition) -> dict[str, str]:
    """The values of an option that is written as NAME=VALUE."""
    found: dict[str, str] = {}
    for written in given or ():
        name, equals, value = map(str.strip, split(written, "="))
        if not equals or not name or name in found:
            fault = "is given twice" if name in found else f"is not NAME=VALUE; write it as in {flag} {example}"
            raise InputError(f"{flag} {shown(name if name in found else written)} {fault}")
        found[name] = value
    return found


def show_result(result: Any, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps((getattr(result, "to_dict", None) or result.json)(), indent=2, allow_nan=False))
    else:
        show(result.view())


def _print_version(asked: bool) -> None:
    if asked:
        from sim.runs.identity import ENGINE

        print(f"hockeysim {sim.__version__}, engine {ENGINE}")
        raise Exit


@app.callback()
def hockeysim(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Play thousands of tabletop hockey seasons, and find out what a house rule does."""


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    complain(f"warning: {message.text if isinstance(message, Advice) else message}")


def main() -> None:
    gc.set_threshold(500_000)  # importing pandas makes many objects and no garbage
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every installed package for some
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # its idle threads would spin on the workers' cores
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Not every console can show a star, but a file can hold one, whatever Windows would write there.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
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
