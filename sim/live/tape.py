"""The kernel's recording of a whole game, from the player's entries and the computer's dice and choices for the rest.

A *moment* is a roll, or an asking of either coach. They are numbered from 0, and an entry stands for one of them.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sim.kernel.game.coach import ASKED_AT, IS_PULLED, IS_RELIEVED
from sim.kernel.ongoing import GAME_TABLES, Meeting, Ongoing
from sim.kernel.runtime.events import ANSWER, DICE, FIRST_NOTE, Coach, Note, Roll
from sim.kernel.runtime.points import Point
from sim.kernel.runtime.state import GIVEN, MOST_MOMENTS
from sim.kernel.simulator import Rows
from sim.model.codes import HOME, LW, MOST_BEHIND, NULL, RD, REGULATION_CARDS, SIDES, VISITOR
from sim.model.errors import InputError
from sim.model.setup import Setup
from sim.model.tables import as_rows
from sim.replays.game import Event, Replay, readable

DRESS, STARTER, LINEUP, PLACE, CARD, DRIVE, SHOOTOUT_ORDER = (ANSWER + point for point in ASKED_AT)
# What each kind of entry is called in a stored game. The coach's pick for an ANY takes the place of a die.
COACHS, ANY = "coach_", "coach_any"
KINDS = {roll.name.lower(): int(roll) for roll in Roll} | {ANY: int(Roll.AT_RANDOM)}
KINDS |= {f"{COACHS}{Point(point).name.lower()}": ANSWER + point for point in ASKED_AT}
NAMES = {what: name for name, what in KINDS.items() if name != ANY}
TWO_DICE = [int(what) for what, (count, _) in DICE.items() if count == 2]

ONCE_A_GAME = {DRESS: "dress", STARTER: "starter", LINEUP: "lines", SHOOTOUT_ORDER: "shooters"}
UNITS = ("change", "power_play", "killers")  # by strength
QUESTION = int(Coach.QUESTION)
NOTED = {Note.ON_ICE, Note.SUBSTITUTE, Note.GOAL, Note.PERIOD}  # they bear on whether a decision is worth a stop
OPENINGS = {Note.FACEOFF, Note.ONE_ON_ONE}  # with no detail, each begins a card, or an attempt in the shootout
LATE = 6  # cards from the end, on which a team that trails is asked about its goalie
OTHER_DICE = 1_000_000_000  # a season's number that no run has


class Entry(NamedTuple):
    what: str
    value: int  # an action card's is its printed number
    first: int = 0  # of two dice, if he gave both


class Moment(NamedTuple):
    event: Event
    shown: int  # how many of the replay's events come before it
    place: int  # its own among all that were recorded
    question: Event | None  # `value` is the side that is asked
    decision: str  # the kind that begins here, if there is one worth stopping for
    begins_a_card: bool
    is_forced: bool  # the draw of a card that has been taken at random (18.4)


Entries = Mapping[int, Entry]


class Tape:
    def __init__(self, setup: Setup, rows: Rows, events: np.ndarray, refused: int | None) -> None:
        """`refused` is the first moment whose entry did not fit it."""
        self.setup, self.rows, self._events, self.refused = setup, rows, events, refused

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.setup, readable(self.rows, self.setup), self.events)

    @cached_property
    def events(self) -> list[Event]:
        """As a replay has them, without the coaches'."""
        return list(map(Event._make, self._events[self._events["what"] < QUESTION].tolist()))

    @property
    def codes(self) -> list[str]:
        """The visitors' and the home team's."""
        return [self.setup.league.teams[self.rows["games"][side][0]].team for side in SIDES]

    @cached_property
    def moments(self) -> list[Moment]:
        return _Reader(self).moments(self._events)

    def shown(self, number: int) -> int:
        """How many of the replay's events come before a moment, or before the end."""
        return self.moments[number].shown if number < len(self.moments) else len(self.events)

    def options(self, place: int) -> list[Event]:
        """Those of the question that is answered at this place."""
        first = place
        while self._events["what"][first - 1] == Coach.OPTION:
            first -= 1
        return [Event(*option) for option in self._events[first:place].tolist()]

    def askings(self, number: int) -> list[int]:
        """All the moments of the decision that begins at this one."""
        first, found = self.moments[number], []
        if first.event.what not in (PLACE, *ONCE_A_GAME):
            return [number]
        for later, moment in enumerate(self.moments[number:], number):
            if moment.question and moment.event[:2] == first.event[:2]:
                found.append(later)
                if first.event.what == PLACE and moment.question.detail & 7 == RD:
                    break
        return found

    def shooters(self, side: int) -> list[int]:
        events = self._events
        return events["who"][(events["what"] == Coach.SHOOTER) & (events["value"] == side)].tolist()

    def as_entries(self, before: int) -> np.ndarray:
        """Every moment before this one, whoever's it was."""
        what = self._events["what"]
        events = self._events[(what < FIRST_NOTE) | (what >= ANSWER)][:before]
        given = np.zeros(len(events), GIVEN)
        given["what"], given["value"] = events["what"], events["value"]
        given["first"] = events["detail"] * np.isin(events["what"], TWO_DICE)
        return given


class _Reader:
    """Goes through a recording once, and finds where cards and decisions begin."""

    def __init__(self, tape: Tape) -> None:
        self.tape, self.met = tape, set[tuple[int, int]]()
        self.side_of: dict[int, int] = {}
        self.score = [0, 0]
        self.has_news = [False, False]  # for each side: a goal against or an intermission, since it last chose
        self.is_pulled = [False, False]
        self.ice = [[NULL] * 5, [NULL] * 5]
        self.due: list[int] = []  # the five that the computer is sending out

    def moments(self, events: np.ndarray) -> list[Moment]:
        places = np.flatnonzero(events["what"] != Coach.OPTION)
        found: list[Moment] = []
        shown, question, unit_begins = 0, None, 0
        is_between_cards, has_faced_off, is_added = False, False, False
        for place, event in zip(places.tolist(), map(Event._make, events[places].tolist()), strict=True):
            what = event.what
            if what == QUESTION:
                question = event
            elif what in NOTED:
                self._note(event)
            elif FIRST_NOTE <= what < ANSWER:
                is_between_cards |= what in OPENINGS and not event.detail
            else:
                begins = what == Roll.ACTION_CARD and not has_faced_off
                if is_between_cards and what in (Roll.FACEOFF, Roll.ONE_ON_ONE_SHOT, Roll.NET_APPROACH):
                    begins, is_between_cards, has_faced_off = True, False, True
                decision = self._decision(event, question, place) if question else ""
                is_forced = is_added and what == Roll.ACTION_CARD
                found.append(Moment(event, shown, place, question, decision, begins, is_forced))
                if question and what == PLACE:
                    unit_begins = len(found) - 1 if decision else unit_begins
                    if self._is_no_change(event, question):
                        found[unit_begins] = found[unit_begins]._replace(decision="")
                has_faced_off &= what != Roll.ACTION_CARD
                is_added, question = (is_added and not is_forced) or what == Roll.HOUSE_ADDED_CARD, None
            shown += what < QUESTION
        return found

    def _note(self, event: Event) -> None:
        if event.what == Note.ON_ICE:
            self.ice[event.value][event.detail], self.side_of[event.who] = event.who, event.value
        elif event.what == Note.SUBSTITUTE:
            side = self.side_of[event.who] = self.side_of[event.value]
            self.ice[side][event.detail] = event.who
        elif event.what == Note.GOAL:
            self.score[self.side_of[event.who]] += 1
            self.has_news[self.side_of[event.who] ^ 1] = True
        elif event.what == Note.PERIOD and event.value > 1:
            self.has_news = [True, True]

    def _decision(self, answer: Event, question: Event, place: int) -> str:
        if answer.what in ONCE_A_GAME:
            is_first = answer[:2] not in self.met
            self.met.add(answer[:2])
            has_a_choice = answer.what != STARTER or len(self.tape.options(place)) > 1
            return ONCE_A_GAME[answer.what] * (is_first and has_a_choice)
        if answer.what == PLACE:
            return UNITS[question.detail >> 3] * (question.detail & 7 == LW)
        if answer.what == CARD:
            return "goalie" * self._goalie_matters(answer, question.detail, place)
        return "drive" if answer.what == DRIVE else "any"

    def _is_no_change(self, answer: Event, question: Event) -> bool:
        """Whether this ends the sending out of the five who are on already."""
        position = question.detail & 7
        self.due = [*self.due[:position], answer.detail]
        return question.detail == RD and self.due == self.ice[answer.who] and answer.value == answer.detail

    def _goalie_matters(self, answer: Event, card: int, place: int) -> bool:
        side = answer.who
        had_news, self.has_news[side] = self.has_news[side], False
        was_pulled, self.is_pulled[side] = self.is_pulled[side], answer.value == IS_PULLED
        trails = 1 <= self.score[side ^ 1] - self.score[side] <= MOST_BEHIND
        if was_pulled or answer.detail == IS_PULLED or (trails and REGULATION_CARDS - LATE <= card < REGULATION_CARDS):
            return True
        return had_news and any(option.value == IS_RELIEVED for option in self.tape.options(place))


class Engine:
    """The kernel, standing before one game. It is for one thread at a time."""

    def __init__(self, season: Ongoing, meeting: Meeting) -> None:
        self.season, self.meeting, self._buffers = season, meeting, dict[str, np.ndarray]()
        self._recorder = season.g["recorder"]
        self._recorder["coached"], self._recorder["game"] = True, meeting.game

    def play(self, entries: Entries, *, stay: bool = False) -> Tape:
        """With `stay`, the season is left at the end of the game."""
        if max(entries, default=0) >= MOST_MOMENTS:
            raise InputError(f"this game has had {MOST_MOMENTS:,} rolls, so the computer must play the rest")
        given = np.zeros(max(entries, default=-1) + 1, GIVEN)
        given["what"] = NULL
        for number, (name, value, first) in entries.items():
            given[number] = KINDS[name], value - (KINDS[name] == Roll.ACTION_CARD), first
        self._give(given, lists_options=True)
        try:
            tables = self.season.fill(self.season.number, 1, GAME_TABLES, self._buffers)
        finally:
            if not stay:
                self.season.rewind()
        recorder, rows = self._recorder, {name: as_rows(name, columns) for name, columns in tables.items()}
        past_the_end = min((number + 1 for number in entries if number >= recorder["moment"]), default=0)
        refused = int(recorder["refused"]) or past_the_end
        events = recorder["events"][: recorder["count"]].copy()
        return Tape(self.season.setup, rows, events, refused - 1 if refused else None)

    def endings(self, tape: Tape, before: int, times: int) -> Iterator[int | None]:
        """The winning side of each, or None for a tie. From that moment on, the dice are those of other seasons."""
        self._give(tape.as_entries(min(before, MOST_MOMENTS)), lists_options=False)
        result = self.season.g["result"]
        for number in range(OTHER_DICE, OTHER_DICE + times):
            try:
                self.season.fill(number, 1, (), self._buffers)
            finally:
                self.season.rewind()
            lead = result["home_goals"] - result["visitor_goals"]
            yield HOME if lead > 0 else VISITOR if lead < 0 else None

    def _give(self, given: np.ndarray, lists_options: bool) -> None:
        recorder = self._recorder
        recorder["given"][: len(given)], recorder["given"][len(given)] = given, (NULL, NULL, 0)
        recorder["given_count"], recorder["lists_options"] = len(given), lists_options
