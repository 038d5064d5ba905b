"""hockeysim: a Monte Carlo season simulator for tabletop hockey.

The names in __init__.pyi are the whole public API. Each is imported on first use, so that `--help` answers at once.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
