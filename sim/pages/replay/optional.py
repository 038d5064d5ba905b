"""Words for the dice of the optional rules."""

from sim.analysis.wording import counted
from sim.kernel.runtime.events import Note, Roll
from sim.model.codes import HOME, VISITOR
from sim.pages.replay.game import Event
from sim.pages.replay.narrator import Narrator, Phrases, needs, one_die

PHRASES = Phrases()


@PHRASES.tells(Roll.SHIFTS)
def shifts(n: Narrator, event: Event) -> None:
    side = HOME if n.last.what == Roll.SHIFTS else VISITOR
    n.write(f"Shift chart, {n.codes[side]}: {', '.join(n.charts['shifts'][str(event.value)])}.", one_die(event, 6))


@PHRASES.tells(Roll.PUSH)
def push(n: Narrator, event: Event) -> None:
    n.write(f"To change the chance, the push {needs(event, 'it changes', 'it stands')}", one_die(event, 20))


@PHRASES.tells(Roll.DUMP_IN)
def dump_in(n: Narrator, event: Event) -> None:
    n.write(
        f"A dump-in by {n.name(event.who)} {needs(event, 'he gives up the puck', 'he plays on')}", one_die(event, 20)
    )


@PHRASES.tells(Note.RESTED)
def rested(n: Narrator, event: Event) -> None:
    n.write(f"{n.name(event.who)} started last night, and rests if another goalie can start.")


@PHRASES.tells(Roll.ABSENCE)
def absence_chart(n: Narrator, event: Event) -> None:
    games = n.charts["absence"]["games"][event.value - 1]
    n.write(f"{n.name(event.who)} is left out. Absence chart: {games}.", one_die(event, 6))


@PHRASES.tells(Note.ABSENT)
def absent(n: Narrator, event: Event) -> None:
    n.add(f"He sits for {counted(event.value, 'game')}.")
