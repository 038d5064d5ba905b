"""hockeysim: a Monte Carlo season simulator for tabletop hockey.

The names in `__all__` are the whole public API.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.model.errors import InputError

if TYPE_CHECKING:
    from sim import analysis
    from sim.api.cards import make_league, validate
    from sim.api.loading import load
    from sim.api.playing import compare, run

__all__ = [
    "InputError",
    "analysis",
    "compare",
    "load",
    "make_league",
    "run",
    "validate",
]

# Where each function is in sim/api. It is imported on first use, so that `--help` does not wait for numba and pandas.
_HOMES = {
    "compare": "playing",
    "load": "loading",
    "make_league": "cards",
    "run": "playing",
    "validate": "cards",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"sim.api.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"sim.{name}")
    raise AttributeError(f"module 'sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
