"""hockeysim: a Monte Carlo season simulator for tabletop hockey.

`run`, `compare`, `load`, `InputError` and `sim.analysis` are the whole public API.
"""

# Imports wait until they are needed, so that `hockeysim --help` does not load numba and pandas.
from __future__ import annotations

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.inputs.errors import InputError

if TYPE_CHECKING:
    from sim.analysis.results import Results

__all__ = ["InputError", "analysis", "load", "run"]


def run(
    config: Path | str | None = None,
    *,
    seasons: int | None = None,
    seed: int | None = None,
    league: Path | str | None = None,
    out: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    quiet: bool = False,
) -> Results:
    """Plays seasons into a run folder. `settings` go by dotted names, as in `{"rules.shootout": "chart"}`."""
    from sim.analysis.results import Results
    from sim.batch.runner import crew, play_run
    from sim.inputs.setup import read_setup

    setup = read_setup(config, _overrides(settings, seasons=seasons, seed=seed, league=league, out=out))
    with crew(workers, scheduler) as play:
        play_run(setup, play, resume=resume, overwrite=overwrite, quiet=quiet)
    return Results(setup.settings.out)


def load(folder: Path | str) -> Results:
    """Opens a run folder. It warns if the run is not complete, and gives the seasons that are."""
    from sim.analysis.results import Results

    return Results(folder)


def _overrides(settings: Mapping[str, Any] | None, **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping | None):
        raise InputError('settings must be a dictionary by dotted names, such as {"rules.shootout": "chart"}')
    return {**(settings or {}), **{name: value for name, value in named.items() if value is not None}}


def __getattr__(name: str) -> Any:
    if name == "analysis":
        return importlib.import_module("sim.analysis")
    raise AttributeError(f"module 'sim' has no attribute {name!r}")
