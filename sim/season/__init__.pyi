from .forecast import odds
from .office import dock, fixtures, forfeit, lines, log, managers, move, rename, suspend, teams, trade
from .steps import enter, play, scoresheet, sheet, start, undo

__all__ = [
    "dock",
    "enter",
    "fixtures",
    "forfeit",
    "lines",
    "log",
    "managers",
    "move",
    "odds",
    "play",
    "rename",
    "scoresheet",
    "sheet",
    "start",
    "suspend",
    "teams",
    "trade",
    "undo",
]
