from . import analysis, house, season
from .api.loading import load
from .api.searching import sweep, tune
from .api.showing import export, init, print_cards, replay, report
from .cardmaker.league import make_league
from .model.errors import InputError
from .replays.loaded_dice import try_rules
from .runs.runner import run
from .studies.comparison.comparison import compare
from .studies.odds import odds
from .studies.series import series
from .studies.validation import validate
from .studies.worth import worth

__version__: str
__all__ = [
    "InputError",
    "analysis",
    "compare",
    "export",
    "house",
    "init",
    "load",
    "make_league",
    "odds",
    "print_cards",
    "replay",
    "report",
    "run",
    "season",
    "series",
    "sweep",
    "try_rules",
    "tune",
    "validate",
    "worth",
]
