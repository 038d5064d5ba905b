"""The table at one moment: the score, the clock, who is where, the story and the scoresheet so far.

It counts what the kernel has recorded up to there, and must give away nothing that comes later.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from sim.display.blocks import Block, Heading, Table
from sim.kernel.runtime.events import FIRST_NOTE, Note, Roll
from sim.kernel.runtime.points import Point
from sim.live.asks import Bench, rule_at
from sim.live.tape import ANY, CARD, COACHS, TWO_DICE, Entries, Tape
from sim.model.codes import CARD_SECONDS, HOME, NULL, PERIOD_CARDS, PERIOD_SECONDS, SIDES, VISITOR
from sim.model.words import clock, period_name
from sim.replays.game import Event
from sim.replays.narrator import Line, Narrator
from sim.replays.scoresheet import ENDINGS, TEAM_FIGURES, happenings, scoresheet, summary
from sim.replays.transcript import PHRASES

STRETCH = 10  # cards between the points at which the chances of winning are worked out, besides goals
LISTED: dict[int, str] = {
    Note.GOAL: "goals",
    Note.PENALTY: "penalties",
    Note.INJURY: "injuries",
    Note.ATTEMPT: "attempts",
}
# The rule behind each line that tells no roll.
NOTES: dict[int, str] = {
    **dict.fromkeys((Note.IN_NET, Note.STARTS_LEFT), "2.5"),
    **dict.fromkeys((Note.PERIOD, Note.ON_ICE), "3.1"),
    **dict.fromkeys((Note.SUBSTITUTE, Note.STAYS_IN), "3.5"),
    **dict.fromkeys((Note.CHANCE, Note.CONDITION), "8.5"),
    **dict.fromkeys((Note.POWER_PLAY, Note.FLIPPED), "8.2"),
    **dict.fromkeys((Note.SHOOTOUT, Note.ATTEMPT), "11.2"),
    Note.LINEUP: "2.2",
    Note.FACEOFF: "4.1",
    Note.TOO_MANY_CHANCES: "6.5",
    Note.GOAL: "7.2",
    Note.PENALTY: "8.1",
    Note.FATIGUED: "9.4",
    Note.INJURY: "10.2",
    Note.ONE_ON_ONE: "12",
    Note.RESTED: "13.10",
    Note.HOUSE_FLIPPED: "18.4",
}


class Told(NamedTuple):
    line: Line
    rule: str
    moment: int  # that it tells, or that it follows
    what: int  # the kind of event

    @property
    def is_a_goal(self) -> bool:
        return self.what == Note.GOAL


class Scene:
    def __init__(self, tape: Tape, cursor: int, entries: Entries) -> None:
        self.replay, self.shown, self.over = tape.replay, tape.shown(cursor), cursor >= len(tape.moments)
        self.narrator, self.story = Narrator(self.replay), list[Told]()
        self.figures: list[Counter[str]] = [Counter(), Counter()]  # each side's, named as in the games table
        self.lines: dict[int, Counter[str]] = defaultdict(Counter)  # each skater's
        self.listed: Counter[str] = Counter()  # how many rows of each list
        self.period, self.card, self.seconds = 0, 0, 0  # the last two are of the game
        self.drawn: int | None = None  # where the latest action card is among the events
        self.begun = 0  # and where that card, or the period, or the attempt in a shootout began
        self.ice, self.goalies = [[NULL] * 5 for _ in SIDES], [NULL, NULL]
        self.net_empty, self.fatigued = [False, False], set[int]()
        self.box: dict[int, int] = {}  # the card on which each man is back
        self.puck: tuple[int, int] | None = None  # a side and a position
        self.attacking: int | None = None  # the side that is in the other's zone
        self.chance, self.facing_off, self.power_play = NULL, False, NULL
        self.shootout, self.alone = False, NULL  # who is one on one
        self._moment, self._begins, self._just_won = -1, 0, False  # the last is of a face-off
        self.turning_points: list[tuple[int, int, bool]] = []  # a moment, its time, and whether a goal led to it
        self._tell(tape, cursor, entries)

    def _tell(self, tape: Tape, cursor: int, entries: Entries) -> None:
        narrator, events = self.narrator, self.replay.events
        bounds = [0, *(moment.shown for moment in tape.moments[:cursor]), self.shown]
        for number, (first, end) in enumerate(pairwise(bounds), -1):
            self._moment, entry = number, entries.get(number)
            if entry and entry.what.startswith(COACHS) and tape.moments[number].decision:
                self._tell_decision(tape, number)
                first += entry.what == ANY  # no die was rolled
            for narrator.at in range(first, end):
                event = events[narrator.at]
                PHRASES[event.what](narrator, event)
                for line in narrator.lines[len(self.story) :]:
                    rule = "house" if line.kind == "house" else NOTES.get(event.what) or rule_at(events, narrator.at)
                    self.story.append(Told(line, rule, number, event.what))
                if entry and not entry.first and event.what in TWO_DICE:  # he did not say how they fell
                    narrator.lines[-1].dice = f"{narrator.lines[-1].dice.split()[0]} {event.value}"
                (self._follow_roll if event.what < FIRST_NOTE else self._follow_note)(event)
        if not self.over:
            self._look_to_the_next_card(tape, cursor)

    def _tell_decision(self, tape: Tape, number: int) -> None:
        self._look_to_the_next_card(tape, number)
        if tape.moments[number].decision == "drive" and self.story[-1].what == Roll.TENDENCY:
            del self.story[-1], self.narrator.lines[-1]  # it was only advice
        if told := Bench(tape, number).told():
            self.narrator.write(told, "coach")
            self.story.append(Told(self.narrator.lines[-1], "19", number, tape.moments[number].event.what))

    def _look_to_the_next_card(self, tape: Tape, number: int) -> None:
        """A decision that is made between two cards has the clock of the second."""
        if tape.moments[number].decision in ("goalie", "change"):
            asked = (it.question for it in tape.moments[number:] if it.question and it.event.what == CARD)
            self._reach(next((question.detail for question in asked), self.card))

    def _follow_roll(self, event: Event) -> None:
        self._just_won = self._just_won and event.what == Roll.HOUSE
        if event.what == Roll.ACTION_CARD:
            self.drawn = self._begins = self.narrator.at
            self._reach(event.detail)
            self._give_puck(event.who)
            self.attacking, self.chance, self.facing_off, self.alone = None, NULL, False, NULL
        self.begun = self._begins  # the last card stays on the table until there is a roll

    def _follow_note(self, event: Event) -> None:
        what, who, value, detail = event
        if what == Note.ON_ICE:
            self.ice[value][detail], self.net_empty[value] = who, False
            self.box.pop(who, None)
        elif what in (Note.PUCK, Note.PASS, Note.CHANCE):
            self._move(event)
        elif what == Note.HOUSE_RULE and detail == Point.PUCK and self._just_won and self.puck:
            self.figures[self.puck[0]]["faceoff_wins"] -= 1  # a house rule gives the face-off to another
            self._just_won, self.facing_off = False, True
        elif what in LISTED:
            self.listed[LISTED[what]] += 1
            self._count(event, self.replay.rows[LISTED[what]][value])
        elif what == Note.SUBSTITUTE:
            self.ice[self.side(who)][detail] = who
        elif what == Note.FACEOFF:
            self.attacking = self.attacking if detail else None
            self.puck, self.facing_off, self.chance, self.alone = None, True, NULL, NULL
        elif what == Note.ON_GOAL:
            self.figures[self.side(who)]["shots"] += 1
            self.lines[who]["shots"] += 1
        elif what == Note.PERIOD:
            self.period, self._begins, self.drawn, self.puck, self.attacking = value, self.narrator.at, None, None, None
            self._reach(max(self.card, (value - 1) * PERIOD_CARDS))
        elif what == Note.POWER_PLAY:
            self.power_play = self.attacking = value
            self.figures[value]["pp_chances"] += 1
            self.puck, self.chance = None, NULL
        elif what in (Note.FLIPPED, Note.HOUSE_FLIPPED):
            self.power_play = self.power_play if detail else NULL
            self._reach(self.card + value)
        elif what == Note.IN_NET:
            self.goalies[value] = who
        elif what == Note.NET_EMPTY:
            self.net_empty[value] = True
        elif what == Note.FATIGUED:
            self.fatigued.add(who)
        elif what == Note.SHOOTOUT:
            self.shootout, self.drawn, self.puck, self.box, self.net_empty = True, None, None, {}, [False, False]
        elif what == Note.ONE_ON_ONE:
            self.alone, self.attacking, self._begins = who, self.side(who), self.narrator.at

    def _reach(self, card: int) -> None:
        is_a_new_stretch = card // STRETCH > self.card // STRETCH or not self.turning_points
        self.card, self.seconds = card, max(self.seconds, card * CARD_SECONDS)
        self.turning_points += [(self._moment + 1, self.seconds, False)] * is_a_new_stretch
        self.box = {who: back for who, back in self.box.items() if back > card}

    def _give_puck(self, who: int) -> None:
        self.puck = self.side(who), self.ice[self.side(who)].index(who)

    def _move(self, event: Event) -> None:
        who = event.value if event.what == Note.PASS else event.who
        if self.facing_off:
            self.figures[self.side(who)]["faceoff_wins"] += 1
        self._give_puck(who)
        self._just_won, self.facing_off = self.facing_off, False
        self.chance = event.value if event.what == Note.CHANCE else NULL
        self.attacking = self.side(who) if event.what == Note.CHANCE else self.attacking

    def _count(self, event: Event, row: dict[str, Any]) -> None:
        team = self.figures[self.narrator.codes.index(row["team"])]
        if event.what == Note.GOAL:
            team.update(["goals", f"{row['strength'].lower()}_goals"])
            self.lines[event.who]["goals"] += 1
            for helper in (row["assist1_id"], row["assist2_id"]):
                self.lines[helper]["assists"] += 1
            self.seconds = max(self.seconds, (row["period"] - 1) * PERIOD_SECONDS + row["time_s"])
            self.turning_points.append((self._moment + 1, self.seconds, True))
        elif event.what == Note.PENALTY:
            team["pim"] += row["minutes"]
            self.lines[event.who]["pim"] += row["minutes"]
            self.box |= {event.who: self.card + event.detail} if event.detail else {}

    def side(self, who: int) -> int:
        return self.narrator.side(who)

    @property
    def score(self) -> tuple[int, int]:
        """The visitors' goals, then the home team's."""
        if self.over:
            return self.replay.game["visitor_goals"], self.replay.game["home_goals"]
        return self.figures[VISITOR]["goals"], self.figures[HOME]["goals"]

    @property
    def clock(self) -> str:
        """The time that has been played in this period."""
        return clock(min(self.seconds - (self.period - 1) * PERIOD_SECONDS, PERIOD_SECONDS)) if self.period else ""

    @property
    def when(self) -> str:
        if self.over:
            return "Final" + ENDINGS[self.replay.game["ending"]]
        if self.shootout or not self.period:
            return "Shootout" if self.shootout else "Before the game"
        return f"{self.clock} of the {period_name(self.period)}".replace("the OT", "overtime")

    def attempts(self, side: int) -> list[bool]:
        """Of the shootout so far: whether each scored."""
        rows = self.replay.rows["attempts"][: self.listed["attempts"]]
        return [row["goal"] for row in rows if row["kind"] == "shootout" and row["team"] == self.narrator.codes[side]]

    def sheet(self) -> Iterator[Block]:
        """As far as it goes. Ice time, plus/minus and the goalies' lines come at the end."""
        if self.over:
            yield from summary(scoresheet(self.replay))
            return
        rows = {name: self.replay.rows[name][: self.listed[name]] for name in self.replay.rows}
        rows["goals"] = [goal | {"winning": False} for goal in rows["goals"]]
        sides = dict(zip(SIDES, self.figures, strict=True))
        so_far = {f"{side}_{name}": sides[side][name] for side in SIDES for name in TEAM_FIGURES}
        rows["games"] = [self.replay.game | so_far | {"ending": "REG"}]
        events = self.replay.events[: self.shown] if self.period else [Event(Note.PERIOD, NULL, 1, 0)]
        yield from happenings(scoresheet(replace(self.replay, rows=rows, events=events)))
        cards: Any = self.replay.setup.league.players
        for team, lineup in zip(self.replay.teams, self.narrator.dressed, strict=True):
            men = sorted((who for men in lineup.values() for who in men), key=lambda who: cards[who].depth)
            men.sort(key=lambda who: cards[who].is_defenseman)
            counts = [[self.lines[who][name] for name in ("goals", "assists", "shots", "pim")] for who in men]
            lines = [[cards[who].name, cards[who].positions[0], *own] for who, own in zip(men, counts, strict=True)]
            if lines:
                yield from (Heading(team.name), Table.of(["Skater", "Pos", "G", "A", "Shots", "PIM"], lines, 2))
