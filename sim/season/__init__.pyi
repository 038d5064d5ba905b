from .forecast import odds
from .steps import enter, move, play, sheet, start, undo

__all__ = ["enter", "move", "odds", "play", "sheet", "start", "undo"]
