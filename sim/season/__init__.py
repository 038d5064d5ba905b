"""`sim.season`: a real league's season, with some games played by hand and the rest by the computer."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
