"""hockeysim: a Monte Carlo season simulator for tabletop hockey.

`run`, `compare`, `load`, `InputError` and `sim.analysis` are the whole public API.
"""

# Imports wait until they are needed, so that `hockeysim --help` does not load numba and pandas.
from __future__ import annotations

import importlib
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.inputs.errors import InputError

if TYPE_CHECKING:
    from sim.analysis.comparison import Comparison
    from sim.analysis.results import Results

__all__ = ["InputError", "analysis", "compare", "load", "run"]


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
    return Results(setup.settings.out, notes=setup.notes)


def compare(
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
) -> Comparison:
    """Plays each variant on the same dice into OUT/<variant>, and sets it beside the first. See `run`."""
    from sim.analysis.comparison.comparison import conclude
    from sim.analysis.comparison.notes import no_differences
    from sim.analysis.report import write_comparison_report
    from sim.batch.runner import crew
    from sim.batch.variants import played
    from sim.inputs.setup import read_variants

    variants = read_variants(config, _overrides(settings, seasons=seasons, seed=seed, league=league, out=out))
    for warning in no_differences(variants):
        warnings.warn(warning, stacklevel=2)
    with (
        crew(workers, scheduler) as play,
        played(variants, play, resume=resume, overwrite=overwrite, quiet=quiet) as folder,
    ):
        comparison = conclude(folder, variants)
        write_comparison_report(comparison)
    return comparison


def load(folder: Path | str) -> Results | Comparison:
    """Opens a run or a comparison. It warns if that is not complete, and gives the seasons that are."""
    from sim.analysis.results import Results
    from sim.batch.variants import ComparisonFolder

    if not ComparisonFolder(folder).holds_a_comparison():
        return Results(folder)
    from sim.analysis.comparison import Comparison

    return Comparison(folder)


def _overrides(settings: Mapping[str, Any] | None, **named: Any) -> dict[str, Any]:
    if not isinstance(settings, Mapping | None):
        raise InputError('settings must be a dictionary by dotted names, such as {"rules.shootout": "chart"}')
    return {**(settings or {}), **{name: value for name, value in named.items() if value is not None}}


def __getattr__(name: str) -> Any:
    if name == "analysis":
        return importlib.import_module("sim.analysis")
    raise AttributeError(f"module 'sim' has no attribute {name!r}")
