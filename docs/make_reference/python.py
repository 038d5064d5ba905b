"""The public functions, and the public members of what they return."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType
from typing import Any, get_args

import sim
from docs.make_reference.markdown import call, code, docstring, signature, table, type_name

# The members of a result that are public, by the function that gives it. Naming one here is a promise to keep it.
# A sentence is given where the member has no docstring of its own, or one that says too little.
MEMBERS = {
    "sim.run": {
        "table": "",
        "parts": "",
        "seasons": "The numbers of the seasons that it has.",
        "complete": "False for a stopped run, which has its finished seasons.",
        "folder": "Where it is.",
        "settings": "All its settings, as in `run.json`.",
        "engine": "The version of the rules that played it.",
    },
    "sim.compare": {
        "table": "A row for each `variant` and `metric`, with its `mean`, the `baseline`'s, their `difference`, and "
        "`low` and `high` for the 95% interval of that. `estimate`, `estimate_low` and `estimate_high` are the "
        "same three with the luck taken out.",
        "runs": "Each variant's run, by name.",
        "findings": "For each variant but the baseline, the sentences on what changes.",
        "differences": "For each variant but the baseline, the sentences on how it is set up differently.",
        "notes": "How moved players fit in, and what was not measured.",
        "changes": "That variant's rows by metric, each with a `verdict`: `changed`, `unclear`, `same`, `no interval` "
        "or `not measured`.",
        "metrics": "Each metric's `label` and `group`, by name.",
        "baseline": "The first variant's name.",
        "seasons": "The seasons that are compared.",
        "complete": "Whether all were played.",
        "folder": "Where it is.",
    },
    "sim.sweep": {
        "table": "What `sweep.parquet` holds.",
        "findings": "The sentences about each varied setting.",
        "plot": "A curve by one setting, or a heat map by a list of two. Without `by`, it takes those that matter "
        "most. Any other setting is held at its first value.",
        "vary": "The values of each varied setting.",
        "seasons": "The seasons of each point.",
        "metrics": "Each metric's label, by name.",
        "folder": "Where it is.",
    },
    "sim.tune": {
        "met": "Whether every target is met. Missing one raises no error.",
        "changes": "The new values by dotted name, ready for `settings=`.",
        "table": "A row for each `target`: `wanted_low` and `wanted_high`, its figure `before`, its `mean` now with "
        "`low` and `high`, and `met`. `estimate`, `estimate_low` and `estimate_high` have the luck taken out, and "
        "decide `met`.",
        "obstacles": "For each target that is missed, the sentences on what stands in the way.",
        "plot": "Every try, by its steps and its figure for that target.",
        "config": "The path of `tuned.toml`.",
        "folder": "Where it is.",
        "json": "What `tuning.json` holds.",
    },
    "sim.odds": {
        "table": "Each chance as a number (`goal`) and as a fraction (`exactly`).",
        "conversion": "With a league's whole chart, the conversion to expect by each method.",
        "json": "What `--json` prints.",
    },
    "sim.validate": {
        "figures": "Each figure of accuracy, with its limit.",
        "shape": "The shape of the games, simulated and real.",
        "misses": "The five players or teams that are furthest off in each figure.",
        "skaters": "Each skater's simulated and real figures.",
        "goalies": "The same for goalies.",
        "teams": "The same for teams.",
    },
    "sim.series": {
        "teams": "A table with a row for each side.",
        "scorers": "The leading scorers in an average series.",
        "to_dict": "What `--json` prints.",
    },
    "sim.worth": {"table": "A row for each card.", "plot": ""},
    "sim.replay": {"table": "Any of the JSON's lists, for pandas.", "to_dict": "What `--json` prints."},
    "sim.play_game": {
        "asks": "What it waits for, or None. A roll has `name`, `text` and `rule`. A decision has those, `team`, "
        "`options` (each with `name`, `note` and any `odds`), the computer's `default`, and any `places`.",
        **dict.fromkeys(("step", "roll", "choose", "take_back", "take_over"), ""),
        **dict.fromkeys(("score", "over", "chances", "scoresheet", "enter"), ""),
    },
    "sim.export": {"files": "The files that were written."},
    "sim.season.play": {
        "games": "The rows that the step added to the `games` table.",
        "next_game": "Its number, date and teams, or None when the season is over.",
    },
    "sim.season.fixtures": {
        "table": "A row for each game, with its `status` (`open` until it is played), its `managers`, and whether it "
        "is `owed`."
    },
    "sim.season.odds": {
        "table": "The columns of `points_ranges` and `playoff_odds`, with `games_now` and `points_now`."
    },
}


def page() -> Iterator[str]:
    yield "# Python"
    yield (
        "Arguments are named like the [commands' options](commands.md), with `settings` for `--set`. A result prints "
        "as its command does, and shows as tables in a notebook. Its members are listed under the first function "
        "that gives it, and a run also has each of its [tables](tables.md) as an attribute. "
        "Bad input raises `sim.InputError`, and `sim.__version__` is the release. "
        "`sim.house` is for [rule files](rule-files.md)."
    )
    for module in (sim, sim.season, sim.analysis):
        yield f"## `{module.__name__}`"
        yield from _functions(module)


def _functions(module: ModuleType) -> Iterator[str]:
    for name in module.__all__:
        function, full_name = getattr(module, name), f"{module.__name__}.{name}"
        if not inspect.isfunction(function):
            continue
        result = inspect.signature(function).return_annotation
        yield f"### `{full_name}`"
        yield signature(full_name, function, type_name(result))
        yield docstring(function)
        if full_name in MEMBERS:
            kinds = _classes(result)
            yield table(("In its result", "Meaning"), [_member(kinds, *each) for each in MEMBERS[full_name].items()])


def _classes(result: Any) -> list[type]:
    """The classes that a result may have. One that is named in quotes is imported late, so it is looked for."""
    if not isinstance(result, str):
        return list(get_args(result) or [result])
    modules = [import_module(each.name) for each in walk_packages(sim.__path__, "sim.") if each.name != "sim.__main__"]
    return [vars(module)[name] for name in re.findall(r"\w+", result) for module in modules if name in vars(module)]


def _member(kinds: list[type], name: str, meaning: str) -> tuple[str, str]:
    for kind in kinds:
        member = getattr(kind, name, None)
        if inspect.isfunction(member):
            return code(f"{name}{call(member, types=False)}"), meaning or docstring(member)
        if member is not None or name in _attributes(kind):
            return code(name), meaning or docstring(member)
    raise LookupError(f"{name} is public, but {kinds[0].__name__} no longer has it")


def _attributes(kind: type) -> set[str]:
    """The fields of a class, and what its methods set on `self`."""
    names: set[str] = set()
    for base in (base for base in kind.__mro__ if base.__module__.startswith("sim.")):
        names |= set(inspect.get_annotations(base))
        nodes = ast.walk(ast.parse(inspect.getsource(base)))
        names |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    return names
