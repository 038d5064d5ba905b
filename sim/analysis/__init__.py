"""Summaries of a run as tidy pandas frames, each with a matplotlib plot: `leaders` and `plot_leaders`, and so on.

A summary takes a run and, optionally, `seasons=`. A plot takes the summary's frame or its arguments, and `ax=`.
"""

import importlib
from typing import Any

# Where each summary and its plot are. They are imported on first use, since every command comes through here.
_MODULES = {
    "league_rates": ("rates", "scoring"),
    "goal_rates": ("goals", "scoring"),
    "fatigue_rates": ("fatigue", "scoring"),
    "score_distribution": ("scores", "scoring"),
    "final_scores": ("scores", "scoring"),
    "points_ranges": ("teams", "ranges"),
    "playoff_odds": ("teams", "ranges"),
    "leaders": ("players", "ranges"),
    "plus_minus": ("players", "ranges"),
    "games_lost": ("injuries", "ranges"),
    "real_against_simulated": ("accuracy", "beside"),
    "by_variant": ("variants", "beside"),
}

__all__ = [name for summary in _MODULES for name in (summary, f"plot_{summary}")]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sim.analysis' has no attribute {name!r}")
    summary, plot = _MODULES[name.removeprefix("plot_")]
    module = summary if name in _MODULES else f"plots.{plot}"
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
