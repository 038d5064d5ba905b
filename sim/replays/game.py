"""Plays one game again, and makes sure that it is the game that the run stored."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.builds import is_compiled
from sim.kernel.ongoing import GAME_TABLES, Meeting, Ongoing
from sim.kernel.season.calendar import play_seasons
from sim.kernel.simulator import Rows, Simulator
from sim.model.codes import SIDES
from sim.model.errors import InputError
from sim.model.league import Team
from sim.model.setup import Setup, trusting
from sim.runs.folder import RunFolder
from sim.runs.parquet import to_arrow
from sim.runs.results import Results
from sim.season.books import Book

Row = dict[str, Any]
FEW_GAMES = 200  # on a fresh install, these are interpreted sooner than the kernel is compiled


class Event(NamedTuple):
    what: int
    who: int
    value: int
    detail: int


@dataclass(frozen=True)
class Replay:
    setup: Setup
    rows: dict[str, list[Row]]  # this game's rows of each table, with team codes and labels
    events: list[Event]
    house: Sequence[Row] = ()  # what house rules have counted
    typed: Mapping[str, Any] = field(default_factory=dict)  # the scoresheet of a game by hand
    forfeit: bool = False

    @property
    def game(self) -> Row:
        return self.rows["games"][0]

    @property
    def kept(self) -> bool:
        """Rule 14.6: it has a score, but was not played."""
        return not self.rows["goalie_games"]

    @property
    def teams(self) -> list[Team]:
        """The visitors, then the home team."""
        return [next(team for team in self.setup.league.teams if team.team == self.game[side]) for side in SIDES]


def watch(setup: Setup, season: int, game: int, simulator: Simulator | None = None) -> Replay:
    return _replay(setup, *(simulator or Simulator(setup).stop_after(game)).watch(season, game))


@contextmanager
def _counting(season: Ongoing, meeting: Meeting) -> Iterator[list[Row]]:
    """What house rules have counted, once the block has taken the season past the game."""
    counts = [count for count in season.counts_of(meeting) if count.lasts != "game"]
    before = [count.value(season.g) * (count.lasts == "event") for count in counts]
    house: list[Row] = []
    yield house
    house += [count.record(count.value(season.g) - was) for count, was in zip(counts, before, strict=True)]


def next_replay(season: Ongoing, meeting: Meeting) -> Replay:
    """Of the game that the season stands before."""
    with _counting(season, meeting) as house:
        return replace(_replay(season.setup, *season.watch(season.number, meeting.game)), house=house)


def _replay(setup: Setup, rows: Rows, events: np.ndarray) -> Replay:
    recorded = [Event(*event) for event in events[list(Event._fields)].tolist()]
    return Replay(setup, readable(rows, setup), recorded)


def replay_game(results: Results, season: int, game: int, trust_rules: bool = False) -> Replay:
    games = results.table("games", seasons=season)
    if not 1 <= game <= len(games):
        regular = int((games.playoff_round == 0).sum())
        playoffs = f", and the playoffs are {regular + 1} to {len(games)}" if regular < len(games) else ""
        raise InputError(f"season {season} has no game {game}; its regular games are 1 to {regular}{playoffs}")
    stored = games[games.game == game].iloc[0].dropna().drop("date", errors="ignore").to_dict()
    folder = RunFolder(results.folder)
    setup = folder.setup()
    if reason := folder.why_not_the_same(setup):
        raise InputError(f"cannot replay {results.folder}: {reason}. The stored score is {_score(stored)}")
    setup = trusting(setup) if trust_rules else setup
    ongoing = Ongoing(setup, season, interpret=game <= FEW_GAMES and not is_compiled(play_seasons, setup.house))
    replay = next_replay(ongoing, ongoing.play_to(game - 1))
    if not replay.rows["games"] or any(replay.game[column] != figure for column, figure in stored.items()):
        raise InputError(
            f"game {game} of season {season} does not come out as it is stored ({_score(stored)}), so the files "
            f"in {results.folder} or hockeysim itself have been changed; undo that, or play the run again"
        )
    return replay


def as_stored(book: Book, game: int) -> Replay:
    """A game of a league's season, without its dice."""
    played = book.stored(game)
    steps = (step for step in reversed(book.standing) if any(each is played for each in step.get("games", ())))
    rows, typed = readable(played.rows, book.season.setup), next(steps).get("scoresheet", {})
    return Replay(book.season.setup, rows, [], typed=typed, forfeit=played.how == "forfeit")


def replay_from_the_book(book: Book, game: int) -> Replay:
    """A computer's game is played from what it began with, whatever has been corrected since."""
    played, stored = book.stored(game), as_stored(book, game)
    season = book.before(game, corrected=played.how != "computer")
    if played.how != "computer":
        with _counting(season, played.meeting) as house:
            season.count(played)
        return replace(stored, house=house)
    season.stand_before(played.meeting)
    replay = next_replay(season, played.meeting)
    if any(figure not in (None, replay.game[column]) for column, figure in stored.game.items()):
        raise InputError(
            f"game {game} does not come out as it is stored ({_score(stored.game)}), so hockeysim itself has been "
            f"changed. The game stands in {book.folder} all the same"
        )
    return replay


def _score(game: Row) -> str:
    return ", ".join(f"{game[side]} {game[f'{side}_goals']}" for side in SIDES)


def readable(rows: dict[str, np.ndarray], setup: Setup) -> dict[str, list[Row]]:
    codes = [team.team for team in setup.league.teams]
    return {name: to_arrow(name, rows[name], codes, by_hand=True).to_pylist() for name in GAME_TABLES}
