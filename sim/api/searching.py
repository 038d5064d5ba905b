"""`sim.sweep` and `sim.tune`."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.api.arguments import overrides
from sim.api.loading import Sweep
from sim.files.setups import Variations
from sim.files.writer import write_whole
from sim.model.errors import Advice, InputError
from sim.model.words import OUT, OVERWRITE
from sim.pages.report import write_report
from sim.runs.claims import claimed, refuse_foreign, write_manifest
from sim.runs.pool import Pool
from sim.studies.grid import Grid, swept
from sim.studies.sweep import sweep_page
from sim.studies.tuning.tuning import Tuning
from sim.studies.tuning.view import Tuned, tuning_page

TUNING_MANIFEST = "tuning.json"


def sweep(
    config: Path | str | None = None,
    *,
    vary: Mapping[str, Iterable[Any] | str],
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
    trust_rules: bool = False,
) -> Sweep:
    """Plays every combination of some settings' values on the same dice. The other arguments are those of `run`.

    `vary` has the values by dotted name: `{"rules.overtime_cards": [0, 4, 8], "rules.shootout": "base,chart"}`.
    """
    given = overrides(settings, seasons=seasons, seed=seed, league=league, out=out, trust_rules=trust_rules)
    grid = Grid(Variations(config, given, "results/sweep"), vary)
    for warning in grid.warnings:
        warnings.warn(Advice(warning), stacklevel=2)
    with Pool(workers, scheduler) as pool, swept(grid, pool, resume=resume, overwrite=overwrite, quiet=quiet):
        result = Sweep(grid.folder.path)
        write_report(result.folder, "report/sweep.html", sweep_page(result), None, True)
    return result


def tune(
    config: Path | str | None = None,
    *,
    targets: Mapping[str, float | str | tuple[float | None, float | None]],
    free: Iterable[str] | Mapping[str, Iterable[Any] | str | None],
    seasons: int | None = None,
    seed: int | None = None,
    league: Path | str | None = None,
    out: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    quiet: bool = False,
    trust_rules: bool = False,
) -> Tuned:
    """Searches what is `free` for the smallest change that meets the targets, and writes it as OUT/tuned.toml.

    A target is a metric with a value or a range: `{"goals_per_game": (5.9, 6.1), "shootout_share": 0.06}`. If none
    can be found that meets them all, the result has `met` false, the nearest change, and the `obstacles`.
    """
    given = overrides(settings, seasons=seasons, seed=seed, league=league, out=out, trust_rules=trust_rules)
    tuning = Tuning(Variations(config, given, "results/tune"), targets, free)
    folder = tuning.start.settings.out

    def check() -> None:
        if not (folder / TUNING_MANIFEST).is_file():
            refuse_foreign(folder, "tuning", f"choose another {OUT}")
        elif not overwrite:
            raise InputError(f"{folder} already holds a tuning; add {OVERWRITE} to replace it")

    with Pool(workers, scheduler) as pool, claimed(folder, check):
        answer = tuning.answer(pool, quiet)
        tuned = Tuned(answer, folder)
        page = tuning_page(tuned, answer)
        write_manifest(folder / TUNING_MANIFEST, False)
        write_whole(tuned.config, tuning.config(answer))
        write_report(folder, "report/tuning.html", page, None, True)
        write_manifest(folder / TUNING_MANIFEST, True, **tuned.json())
    return tuned
