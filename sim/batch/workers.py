"""Old names, until their callers have moved."""

from sim.batch.pool import cores
from sim.batch.progress import on_compile

__all__ = ["cores", "on_compile"]
