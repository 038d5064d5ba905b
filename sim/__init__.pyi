from . import analysis, house, season
from .cardmaker.league import make_league
from .live.game import play_game
from .model.errors import InputError
from .playing import compare, run
from .replays.loaded_dice import try_rules
from .replays.scoresheet import replay
from .reports import export, load, report
from .reports.cards import print_cards
from .starter import init
from .studies.odds import odds
from .studies.series import series
from .studies.sweep import sweep
from .studies.tuning import tune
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
    "play_game",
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
