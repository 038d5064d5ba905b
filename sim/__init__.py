"""hockeysim: a Monte Carlo season simulator for tabletop hockey.

The names in `__all__` are the whole public API.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.model.errors import InputError

if TYPE_CHECKING:
    from sim import analysis, house
    from sim.api import season
    from sim.api.cards import make_league, validate
    from sim.api.comparing import compare
    from sim.api.loading import load
    from sim.api.odds import odds
    from sim.api.running import run
    from sim.api.searching import sweep, tune
    from sim.api.series import series
    from sim.api.showing import export, init, print_cards, replay, report
    from sim.api.trying import try_rules
    from sim.api.worth import worth

__all__ = [
    "InputError",
    "analysis",
    "compare",
    "export",
    "house",
    "init",
    "load",
    "make_league",
    "odds",
    "print_cards",
    "replay",
    "report",
    "run",
    "season",
    "series",
    "sweep",
    "try_rules",
    "tune",
    "validate",
    "worth",
]

# Where each function is in sim/api. It is imported on first use, so that `--help` does not wait for numba and pandas.
_HOMES = {
    "compare": "comparing",
    "export": "showing",
    "init": "showing",
    "load": "loading",
    "make_league": "cards",
    "odds": "odds",
    "print_cards": "showing",
    "replay": "showing",
    "report": "showing",
    "run": "running",
    "series": "series",
    "try_rules": "trying",
    "sweep": "searching",
    "tune": "searching",
    "validate": "cards",
    "worth": "worth",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"sim.api.{_HOMES[name]}"), name)
    if name == "season":
        return importlib.import_module("sim.api.season")
    if name in __all__:
        return importlib.import_module(f"sim.{name}")
    raise AttributeError(f"module 'sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
