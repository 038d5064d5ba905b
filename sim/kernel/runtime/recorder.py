"""The recorder. The rules are compiled with it for replays, tests and runs that keep plays, and else without it."""

import numpy as np

from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.events import ANSWER, DICE, FIRST_NOTE, Note, Roll
from sim.kernel.runtime.state import MOST_EVENTS, Game, Given
from sim.model.codes import NULL, PERIOD_CARDS

DICE_OF = np.array([DICE.get(what, (1, 0)) for what in range(FIRST_NOTE)], np.uint8)  # type: ignore[call-overload]


@inline_rule
def is_watched(g: Game) -> bool:
    return g.watched


@inline_rule
def keeps_plays(g: Game) -> bool:
    return g.keeps_plays


@inline_rule
def is_coached(g: Game) -> bool:
    """Only the kernel that has `coach.WITH_COACH` can be."""
    return False


def never(g: Game) -> bool:
    """For a run, where asking at every roll would cost a seventh of the speed."""
    return False


WITHOUT_RECORDER = {is_watched: never, keeps_plays: never}


@inline_rule
def next_entry(g: Game) -> Given:
    return g.recorder.given[min(g.recorder.moment, g.recorder.given_count)]


@rule
def dice_can_give(what: int, detail: int, entry: Given) -> bool:
    dice, faces = DICE_OF[what, 0], DICE_OF[what, 1] or detail
    if dice == 2 and entry.first:
        return 1 <= entry.first <= faces and 1 <= entry.value - entry.first <= faces
    return dice <= entry.value <= dice * faces


@rule
def bring_to_the_top(g: Game, card: int) -> bool:
    """False if it is not in the deck. One that is not further down is among those that were flipped unseen."""
    top = g.card - g.period_start
    if g.house.added_key:  # it has been taken at random (18.4)
        return card == g.deck[top]
    if not 0 <= card < PERIOD_CARDS or g.recorder.drawn >> card & 1:
        return False
    for place in range(top + 1, PERIOD_CARDS):
        if g.deck[place] == card:
            g.deck[place] = g.deck[top]
    return True


@rule
def take_entry(g: Game, what: int, value: int, detail: int) -> int:
    """A moment: the player's roll or answer in place of the computer's, if he has given one that fits."""
    recorder, entry = g.recorder, next_entry(g)
    recorder.moment += 1
    if entry.what != what:
        fits = False
    elif what >= ANSWER:
        fits = recorder.is_allowed or entry.value == value
    elif what == Roll.ACTION_CARD:
        fits = bring_to_the_top(g, entry.value)
    else:
        fits = dice_can_give(what, detail, entry)
    if entry.what != NULL and not fits and not recorder.refused:
        recorder.refused = recorder.moment
    taken = entry.value if fits else value
    if what == Roll.ACTION_CARD and not g.house.added_key:
        recorder.drawn |= 1 << taken
    if what < FIRST_NOTE and DICE_OF[what, 0] == 2:
        recorder.first_die = entry.first if fits else detail
    return taken


@rule
def write_down(g: Game, what: int, who: int, value: int, detail: int) -> int:
    """Returns the value, or the one that a player has given or a test has scripted in its place."""
    recorder = g.recorder
    if recorder.coached:
        if what < FIRST_NOTE or what >= ANSWER:
            value = take_entry(g, what, value, detail)
        if what < FIRST_NOTE and DICE_OF[what, 0] == 2:
            detail = recorder.first_die
        if what == Note.PERIOD:
            recorder.drawn = 0
    for number in range(recorder.scripted if what < FIRST_NOTE else 0):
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
