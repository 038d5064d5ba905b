"""The recorder. The rules are compiled with it for replays, tests and runs that keep plays, and else without it."""

from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.state import MOST_EVENTS, Game
from sim.model.codes import NULL


@inline_rule
def is_watched(g: Game) -> bool:
    return g.watched


@inline_rule
def keeps_plays(g: Game) -> bool:
    return g.keeps_plays


def never(g: Game) -> bool:
    """For a run, where asking at every roll would cost a seventh of the speed."""
    return False


WITHOUT_RECORDER = {is_watched: never, keeps_plays: never}


@rule
def write_down(g: Game, what: int, who: int, value: int, detail: int) -> int:
    """Returns the value, or the one that a test has scripted in its place."""
    recorder = g.recorder
    for number in range(recorder.scripted):
        loaded = recorder.script[number]
        if loaded.what == what and (what != Roll.HOUSE or loaded.who == who):
            loaded.what, value = NULL, loaded.value
            break
    if recorder.count < MOST_EVENTS:
        event = recorder.events[recorder.count]
        event.what, event.who, event.value, event.detail = what, who, value, detail
        recorder.count += 1
    return value


@inline_rule
def record_if(g: Game, wanted: bool, what: int, who: int, value: int, detail: int) -> int:
    """Records a roll or a note, if it is `wanted` and the game is watched. Returns its value."""
    return write_down(g, what, who, value, detail) if is_watched(g) and wanted else value


@inline_rule
def note(g: Game, what: int, who: int, value: int, detail: int) -> None:
    record_if(g, True, what, who, value, detail)
