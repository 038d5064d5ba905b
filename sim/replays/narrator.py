"""What someone watching the table keeps in mind, and the lines that he has written so far.

He works nothing out. The kernel records which row or column it read and what came of it, and he looks up the words.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sim.kernel.runtime.events import Note, Roll
from sim.model.codes import NULL, POSITIONS
from sim.model.words import counted
from sim.replays.game import Event, Replay
from sim.season.forms import PENALTIES, STRENGTHS

CHANCE_NAMES = {"OUT": "outside shot", "IN": "inside shot", "REB": "rebound", "BKW": "breakaway", "DRIVE": "drive"}
STRENGTH_NAMES, PENALTY_NAMES = ({code: word for word, code in it.items()} for it in (STRENGTHS, PENALTIES))


def absence(length: str, games_out: int) -> str:
    """Rule 10.2."""
    if length == "OK":
        return "shaken up, and plays on"
    more = f" and {counted(games_out, 'more game')}" if games_out else ""
    return f"out for the rest of the {'period' if length == 'PERIOD' else 'game'}{more}"


class DieChart(NamedTuple):
    title: str
    rule: str
    faces: tuple[str, ...]  # for a d6, 1 first


_TEAMS = ("visitors",) * 3 + ("home team",) * 3

D6_CHARTS = {
    Roll.LINE_ORDER: DieChart("Line order", "2.3", ("123", "132", "213", "231", "312", "321")),
    Roll.PAIR_ORDER: DieChart("Pair order", "2.3", ("12",) * 3 + ("21",) * 3),
    Roll.DEFENDER: DieChart("Defender to beat", "5.3", ("his opponent", "his opponent", "LD", "LD", "RD", "RD")),
    Roll.CLEARANCE: DieChart(
        "Any D player", "6.2", ("LW", "C", "RW", "LD", "RD", "best Offense less opponent's Defense")
    ),
    Roll.GOAL_CARD: DieChart(
        "Card of a power-play goal", "8.7", ("this card",) * 2 + ("first flipped",) * 2 + ("second flipped",) * 2
    ),
    Roll.RETALIATION: DieChart(
        "Retaliation", "8.8", ("LW", "C", "RW", *("forward with the most PIM",) * 2, "skater with the most PIM")
    ),
    Roll.KILLERS: DieChart("Killers, with two units", "13.5", ("first unit",) * 3 + ("second unit",) * 3),
    Roll.INJURED_TEAM: DieChart("Injured team", "10.1", _TEAMS),
    Roll.FIRST_TO_SHOOT: DieChart("First to shoot", "11.2", _TEAMS),
    Roll.WINNER: DieChart("Winner by the die", "11.1, 11.2", _TEAMS),
}


def d20_faces(shares: Mapping[str, int]) -> list[str]:
    """The result of each roll, 1 first, of a chart that says how many rolls each result has."""
    return [result for result, rolls in shares.items() for _ in range(rolls)]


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

    @property
    def score_line(self) -> str:
        """Such as "ASH 2, BAY 1"."""
        return ", ".join(f"{code} {goals}" for code, goals in zip(self.codes, self.score, strict=True))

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
