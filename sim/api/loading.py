"""`sim.load`, and a comparison and a sweep as users hold them."""

from pathlib import Path

from sim.display.blocks import Block, Shown
from sim.runs.results import Results
from sim.studies.comparison import comparison
from sim.studies.comparison.folder import ComparisonFolder
from sim.studies.grid import SweepFolder
from sim.studies.sweep import StoredSweep


class Comparison(comparison.Comparison):
    """Variants played on the same dice. `table` is comparison.parquet, and `runs` has each variant's `Results`."""

    def _repr_html_(self) -> str:
        from sim.display.blocks import as_html
        from sim.studies.comparison.view import comparison_view

        return as_html(comparison_view(self))


class Sweep(StoredSweep, Shown):
    """Every combination of some settings' values. `table` is sweep.parquet, and `plot` draws any metric."""

    def view(self) -> list[Block]:
        from sim.studies.sweep import sweep_view

        return list(sweep_view(self))


def load(folder: Path | str) -> Results | Comparison | Sweep:
    """Opens a run, a comparison or a sweep, and names any damaged file.

    If a run or a comparison is not complete, it warns, and gives what is.
    """
    if SweepFolder(folder).holds_a_sweep():
        return Sweep(folder)
    loaded = Comparison(folder, Results) if ComparisonFolder(folder).holds_a_comparison() else Results(folder)
    loaded.check_files()
    return loaded
