"""Real statistics, from the files that people already have, read into a RealSeason."""

from sim.realstats.databank import read_databank
from sim.realstats.from_tables import read_season

__all__ = ["read_databank", "read_season"]
