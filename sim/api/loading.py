"""`sim.load`, and a run as users hold it."""

from pathlib import Path

from sim.analysis import wording
from sim.analysis.comparison import Comparison
from sim.store.comparison_folder import ComparisonFolder
from sim.store.run import Run


class Results(Run):
    """The tables of a run. Each is a pandas attribute, read on first use: `results.games`, `results.standings`."""

    def __repr__(self) -> str:
        return f"<Results of {wording.seasons_played(self)} in {self.folder}>"

    def _repr_html_(self) -> str:
        from sim.pages.report.glance import glance

        return glance(self)


def load(folder: Path | str) -> Results | Comparison:
    """Opens a run or a comparison. It warns if that is not complete, and gives the seasons that are."""
    return Comparison(folder, Results) if ComparisonFolder(folder).holds_a_comparison() else Results(folder)
