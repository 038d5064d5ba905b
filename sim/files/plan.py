"""How a file is read, as data: what each column is, which rows are left out and why, and which team each name means."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from sim.model.errors import InputError
from sim.model.words import a_few, counted, shown


class Why(Enum):
    """Why rows are left out: what each is, and what is said of them."""

    NOT_PICKED = "row", " that the choice of rows does not pick"
    OTHER_SEASON = "row", " of another season"
    OTHER_STAGE = "row", " marked as not of the regular season"
    ONE_STRENGTH = "row", " for one strength only"
    NO_PLAYER = "row", " with no player, such as a footer"
    NO_GAMES = "row", " with no games played"
    GOALIE = "goalie", " listed in the skaters' table"
    SKATER = "skater", " listed in the goalies' table"
    NO_GOALS_AGAINST = "goalie", " with no goals against given"
    REPEATED = "row", " that the table repeats"
    TOTAL = "total", " beside the rows for each of a man's teams"
    NO_TEAM = "player", " with no team, only a total"
    FREE_AGENT = "free agent", ""
    NO_GAME = "row", " with no game, such as a bye or a footer"
    CANCELLED = "cancelled game", ""
    POSTPONED = "postponed game", ""
    NOT_FINAL = "score", " of games that are not over, which stay to be played"
    OUTSIDERS = "game", " of teams outside the league"
    PRESEASON = "exhibition game", " before those that the statistics cover"
    PLAYOFFS = "playoff game", " at the end"
    NOT_COVERED = "game", " that the statistics do not cover"


class Column(NamedTuple):
    title: str  # as `columns` and `where` name it
    meaning: str  # blank if it is not read
    by_user: bool
    examples: tuple[str, ...]


class LeftOut(NamedTuple):
    why: Why
    rows: tuple[int, ...]  # their numbers in the file
    names: tuple[str, ...]  # of the players, teams or column concerned
    goals: float  # those that are lost with them


@dataclass
class Plan:
    path: Path
    what: str  # such as "schedule"
    meanings: tuple[str, ...]  # those that a column can be given
    sheets: tuple[str, ...]  # the file's tables that could serve, of which the first is read
    columns: tuple[Column, ...] = ()
    left_out: list[LeftOut] = field(default_factory=list)
    teams: dict[str, str] = field(default_factory=dict)  # the code for each of the file's spellings

    def leave_out(self, why: Why, rows: Iterable[int], names: Iterable[str] = (), goals: float = 0) -> None:
        if numbers := tuple(sorted(rows)):
            self.left_out.append(LeftOut(why, numbers, tuple(dict.fromkeys(names)), goals))

    def sentences(self) -> Iterator[str]:
        if self.sheets[1:]:
            others = a_few(map(shown, self.sheets[1:]))
            yield f"The {self.what} is {shown(self.sheets[0])} in {self.path.name}, and not {others}."
        if self.columns:
            used = (
                title if title.casefold() == meaning else f"{title} ({meaning})"
                for title, meaning, *_ in self.columns
                if meaning
            )
            unused = (column.title for column in self.columns if not column.meaning and column.examples)
            yield f"Columns used in {self.path.name}: {a_few(used, 60)}. Not used: {a_few(unused, 60) or 'none'}."
        yield from map(self.say, self.left_out)
        if renamed := [f"{label} is {code}" for label, code in self.teams.items() if label != code]:
            yield f"Teams in {self.path.name}: {a_few(renamed, 40)}."

    def say(self, left_out: LeftOut) -> str:
        (noun, cause), rows = left_out.why.value, left_out.rows
        goals = f", with {counted(left_out.goals, 'goal')}" * bool(left_out.goals)
        names = f": {a_few(left_out.names, 4)}" * bool(left_out.names)
        place = f"row {rows[0]}" if len(rows) == 1 else f"from row {rows[0]}"
        return f"Left out {counted(len(rows), noun)}{cause}{goals}{names} ({self.path.name}, {place})."


@dataclass
class Notes:
    """What reading some files has to tell."""

    plans: list[Plan] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def say(self, sentence: str) -> None:
        if sentence not in self.summary:
            self.summary.append(sentence)

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)


class Refused(InputError):
    """It has the plans as far as they got, for the user to correct."""

    plans: tuple[Plan, ...] = ()
