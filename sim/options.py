"""The options of everything that plays games, declared once for Python and for the command line."""

import functools
import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, ParamSpec, TypedDict, TypeVar, get_args, get_type_hints

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Help(NamedTuple):
    text: str
    metavar: str | None = None


class PlayOptions(TypedDict, total=False):
    seed: Annotated[int | None, Help("The same seed gives the same dice (1).", "N")]
    workers: Annotated[int | None, Help("How many cores to use (all).", "N")]
    settings: Annotated[Mapping[str, Any] | None, Help("Any setting, as in rules.shootout=chart.", "KEY=VALUE")]
    quiet: Annotated[bool, Help("Print only errors and warnings.")]
    trust_rules: Annotated[bool, Help("Run rule files that came with a folder, as any Python. Read them first.")]


class OutputOptions(PlayOptions, total=False):
    seasons: Annotated[int | None, Help("How many seasons to play (100).", "N")]
    out: Annotated[Path | str | None, Help("Where to write (results/<config's name>).", "DIR")]
    overwrite: Annotated[bool, Help("Replace what an earlier run wrote to the folder.")]


class StudyOptions(OutputOptions, total=False):
    league: Annotated[Path | str | None, Help("A league folder, builtin or builtin-modern.", "DIR")]
    scheduler: Annotated[str | None, Help("Play on a Dask cluster, as in tcp://host:8786.", "ADDRESS")]


class RunOptions(StudyOptions, total=False):
    resume: Annotated[bool, Help("Finish a stopped run, or extend one with more seasons.")]


def spelled_out(function: Callable[..., Any]) -> inspect.Signature:
    """Its signature, with each of its `**options` as an argument. A switch is off, and anything else is None."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.name != "options"]
    if "options" in signature.parameters:
        (declared,) = get_args(signature.parameters["options"].annotation)
        for name, kind in get_type_hints(declared, include_extras=True).items():
            default = False if get_args(kind)[0] is bool else None
            own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind))
    return signature.replace(parameters=own)


def takes_options(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """`help` and a notebook then list each option, a misspelt one is refused, and the function is given them all."""
    signature = spelled_out(function)

    @functools.wraps(function)
    def with_every_option(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        given = signature.bind(*args, **kwargs)
        given.apply_defaults()
        return function(*given.args, **given.kwargs)

    plain = [_without_help(each) for each in signature.parameters.values()]
    vars(with_every_option)["__signature__"] = signature.replace(parameters=plain)
    return with_every_option


def _without_help(parameter: inspect.Parameter) -> inspect.Parameter:
    has_help = hasattr(parameter.annotation, "__metadata__")
    return parameter.replace(annotation=get_args(parameter.annotation)[0]) if has_help else parameter
