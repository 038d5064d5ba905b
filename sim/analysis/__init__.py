"""Summaries of a run as tidy pandas frames, each with a matplotlib plot: `leaders` and `plot_leaders`, and so on.

A summary takes a run and, optionally, `seasons=`. A plot takes the summary's frame or its arguments, and `ax=`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
