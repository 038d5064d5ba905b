"""A run as users hold it."""

from sim.analysis import wording
from sim.store.run import Run


class Results(Run):
    """The tables of a run. Each is a pandas attribute, read on first use: `results.games`, `results.standings`."""

    def __repr__(self) -> str:
        return f"<Results of {wording.seasons_played(self)} in {self.folder}>"

    def _repr_html_(self) -> str:
        from sim.pages.report.glance import glance

        return glance(self)
