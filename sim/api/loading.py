"""`sim.load`, and a run as users hold it."""

from pathlib import Path

from sim.analysis import wording
from sim.store.comparison_folder import ComparisonFolder
from sim.store.run import Run
from sim.studies import comparison


class Results(Run):
    """The tables of a run. Each is a pandas attribute, read on first use: `results.games`, `results.standings`."""

    def __repr__(self) -> str:
        return f"<Results of {wording.seasons_played(self)} in {self.folder}>"

    def _repr_html_(self) -> str:
        from sim.pages.report.glance import glance

        return glance(self)


class Comparison(comparison.Comparison):
    """Variants played on the same dice. `table` is comparison.parquet, and `runs` has each variant's `Results`."""

    def _repr_html_(self) -> str:
        from sim.pages.comparison import comparison_view
        from sim.pages.view import as_html

        return as_html(comparison_view(self))


def load(folder: Path | str) -> Results | Comparison:
    """Opens a run or a comparison, and names any damaged file. If it is not complete, it warns, and gives what is."""
    loaded = Comparison(folder, Results) if ComparisonFolder(folder).holds_a_comparison() else Results(folder)
    loaded.check_files()
    return loaded
