"""Every command, with its arguments and options. They are read from typer, so no terminal's width plays a part."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer.main

from docs.make_reference.markdown import code, prose, table
from sim.cli.app import app


def page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`hockeysim COMMAND --help` says the same in the terminal. A default stands in brackets. "
        "Each command is also a [Python function](python.md)."
    )
    yield from _commands(typer.main.get_command(app), "hockeysim")


def _commands(group: Any, before: str) -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{before} {name}")
            continue
        shown = [parameter for parameter in command.params if not parameter.hidden]
        arguments = [_spelling(parameter) for parameter in shown if parameter.param_type_name == "argument"]
        yield f"## {before} {name}"
        yield f"```sh\n{' '.join([before, name, *arguments, '[OPTIONS]'])}\n```"
        yield from map(prose, inspect.cleandoc(command.help).split("\n\n"))
        yield table(("Argument or option", "Meaning"), [(code(_spelling(each)), _meaning(each)) for each in shown])


def _spelling(parameter: Any) -> str:
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return value
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {value}"


def _meaning(parameter: Any) -> str:
    meaning = prose(parameter.help)
    if parameter.required and parameter.param_type_name == "option":
        return f"{meaning} It is required."
    if parameter.default and parameter.show_default:
        return f"{meaning.removesuffix('.')} ({parameter.default})."
    return meaning
