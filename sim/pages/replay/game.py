"""Plays one game again, and makes sure that it is the game that the run stored."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.simulator import Simulator
from sim.model.codes import SIDES
from sim.model.errors import InputError
from sim.model.league import Team
from sim.model.setup import Setup, trusting
from sim.store.folder import RunFolder
from sim.store.parquet import to_arrow
from sim.store.run import Run

Row = dict[str, Any]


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

    @property
    def game(self) -> Row:
        return self.rows["games"][0]

    @property
    def kept(self) -> bool:
        """Rule 14.6: it has a score, but was not played."""
        return not self.events

    @property
    def teams(self) -> list[Team]:
        """The visitors, then the home team."""
        return [next(team for team in self.setup.league.teams if team.team == self.game[side]) for side in SIDES]


def watch(setup: Setup, season: int, game: int, simulator: Simulator | None = None) -> Replay:
    rows, events = (simulator or Simulator(setup).stop_after(game)).watch(season, game)
    seen = [Event(*event) for event in events[list(Event._fields)].tolist()]
    return Replay(setup, _readable(rows, setup), seen)


def replay_game(results: Run, season: int, game: int, trust_rules: bool = False) -> Replay:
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
    replay = watch(trusting(setup) if trust_rules else setup, season, game)
    if not replay.rows["games"] or any(replay.game[column] != figure for column, figure in stored.items()):
        raise InputError(
            f"game {game} of season {season} does not come out as it is stored ({_score(stored)}), so the files "
            f"in {results.folder} or hockeysim itself have been changed; undo that, or play the run again"
        )
    return replay


def _score(game: Row) -> str:
    return ", ".join(f"{game[side]} {game[f'{side}_goals']}" for side in SIDES)


def _readable(rows: dict[str, np.ndarray], setup: Setup) -> dict[str, list[Row]]:
    codes = [team.team for team in setup.league.teams]
    return {name: to_arrow(name, table, codes).to_pylist() for name, table in rows.items()}
