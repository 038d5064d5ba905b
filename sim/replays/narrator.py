"""What someone watching the table keeps in mind, and the lines that he has written so far.

He works nothing out. The kernel records which row or column it read and what came of it, and he looks up the words.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from sim.kernel.runtime.events import Note
from sim.model.codes import NULL, POSITIONS
from sim.replays.game import Event, Replay

Kind = Literal["heading", "card", "step", "house"]


@dataclass
class Line:
    kind: Kind
    dice: str  # such as "d20 7", "2d6 3+4=7", "action 13" or "split 22"; blank if nothing was rolled or drawn
    text: str


class Narrator:
    def __init__(self, replay: Replay) -> None:
        self.replay, self.rows, self.charts = replay, replay.rows, replay.setup.charts
        self.cards: tuple[Any, ...] = replay.setup.league.players
        self.codes = [team.team for team in replay.teams]
        self.lines: list[Line] = []
        self.at = 0  # the number of the event that is being told
        self.sides = {event.who: event.value for event in replay.events if event.what in (Note.LINEUP, Note.IN_NET)}
        self.dressed: list[dict[int, list[int]]] = [{}, {}]  # by side and lineup place
        self.ice = [[NULL] * len(POSITIONS) for _ in self.codes]
        self.ice_as_told = [unit.copy() for unit in self.ice]
        self.tactics, self.tactics_as_told = ["", ""], ["", ""]
        self.score = [0, 0]
        self.carrier = NULL
        self.result = ""  # the last one read on a column
        self.power_play: dict[str, Any] | None = None  # the chart's row, while its shots are played
        self.one_on_one: tuple[int, int] | None = None  # the shooter and the goalie, during an attempt

    @property
    def last(self) -> Event:
        """The event before this one."""
        return self.replay.events[self.at - 1]

    def coming(self, what: int) -> Event:
        """The next event of a kind."""
        return next(event for event in self.replay.events[self.at :] if event.what == what)

    def write(self, text: str, dice: str = "", kind: Kind = "step") -> None:
        self.lines.append(Line(kind, dice, text))

    def add(self, text: str) -> None:
        """Goes on with the last line, unless that was a house rule's."""
        if self.lines[-1].kind == "house":
            self.write(text)
        else:
            self.lines[-1].text += f" {text}"

    def name(self, who: int) -> str:
        return self.cards[who].name

    def side(self, who: int) -> int:
        return self.sides[who]

    def placed(self, who: int) -> str:
        """Such as "Kai Viburnum (ASH C)"."""
        unit = self.ice[self.side(who)]
        position = f" {POSITIONS[unit.index(who)]}" if who in unit else ""
        return f"{self.name(who)} ({self.codes[self.side(who)]}{position})"

    def split_card(self, event: Event) -> tuple[dict[str, Any], str]:
        """The card that was drawn, and its name."""
        return self.charts["split_deck"]["cards"][event.value - 1], f"split {event.value}"


Teller = Callable[[Narrator, Event], None]


class Phrases(dict[int, Teller]):
    """The function that puts each kind of event into words."""

    def tells(self, *events: int) -> Callable[[Teller], Teller]:
        def enter(teller: Teller) -> Teller:
            self.update(dict.fromkeys(events, teller))
            return teller

        return enter


def one_die(event: Event, faces: int) -> str:
    return f"d{faces} {event.value}"


def two_dice(event: Event, faces: int = 6) -> str:
    first = min(max(event.detail, event.value - faces), event.value - 1)  # loaded dice give only the total
    return f"2d{faces} {first}+{event.value - first}={event.value}"


def drawn_lot(event: Event) -> str:
    return f"{event.value} of {event.detail}"


def needs(event: Event, made: str, missed: str) -> str:
    """For a roll that succeeds on `detail` or less."""
    target = f"needs {event.detail} or less" if event.detail else "has no chance"
    return f"{target}: {made if event.value <= event.detail else missed}."
