"""Plays one game again, and makes sure that it is the game that the run stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sim.kernel.ongoing import GAME_TABLES, Ongoing
from sim.kernel.simulator import Rows, Simulator
from sim.model.codes import SIDES
from sim.model.errors import InputError
from sim.model.league import Team
from sim.model.setup import Setup, trusting
from sim.runs.claims import holds_a_season
from sim.runs.folder import RunFolder
from sim.runs.parquet import to_arrow
from sim.runs.results import Results
from sim.season.books import played, read_journal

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
    house: Sequence[Row] = ()  # what house rules have counted

    @property
    def game(self) -> Row:
        return self.rows["games"][0]

    @property
    def kept(self) -> bool:
        """Rule 14.6: it has a score, but was not played."""
        return not self.events and not self.game["by_hand"]

    @property
    def teams(self) -> list[Team]:
        """The visitors, then the home team."""
        return [next(team for team in self.setup.league.teams if team.team == self.game[side]) for side in SIDES]


def watch(setup: Setup, season: int, game: int, simulator: Simulator | None = None) -> Replay:
    return _replay(setup, *(simulator or Simulator(setup).stop_after(game)).watch(season, game))


def next_replay(season: Ongoing) -> Replay:
    counts = [count for count in season.counts_of_next_game() if count.lasts != "game"]
    before = [count.value(season.g) * (count.lasts == "event") for count in counts]
    replay = _replay(season.setup, *season.watch_next())
    return replace(
        replay, house=[count.record(count.value(season.g) - was) for count, was in zip(counts, before, strict=True)]
    )


def _replay(setup: Setup, rows: Rows, events: np.ndarray) -> Replay:
    recorded = [Event(*event) for event in events[list(Event._fields)].tolist()]
    return Replay(setup, _readable(rows, setup), recorded)


def replay_game(results: Results, season: int, game: int, trust_rules: bool = False) -> Replay:
    games = results.table("games", seasons=season)
    if not 1 <= game <= len(games):
        regular = int((games.playoff_round == 0).sum())
        playoffs = f", and the playoffs are {regular + 1} to {len(games)}" if regular < len(games) else ""
        raise InputError(f"season {season} has no game {game}; its regular games are 1 to {regular}{playoffs}")
    stored = games[games.game == game].iloc[0].dropna().drop("date", errors="ignore").to_dict()
    if stored.get("by_hand"):
        lists = {name: pa.concat_tables(results.arrow_parts(name, season, None)) for name in GAME_TABLES}
        return Replay(
            results.setup, {name: rows.filter(pc.field("game") == game).to_pylist() for name, rows in lists.items()}, []
        )
    folder = RunFolder(results.folder)
    setup = folder.setup()
    if reason := folder.why_not_the_same(setup):
        raise InputError(f"cannot replay {results.folder}: {reason}. The stored score is {_score(stored)}")
    steps = read_journal(results.folder).steps if holds_a_season(results.folder) else [{"step": "play", "to": game}]
    replay = next_replay(played(trusting(setup) if trust_rules else setup, steps, game - 1, season))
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
    return {name: to_arrow(name, rows[name], codes).to_pylist() for name in GAME_TABLES}
