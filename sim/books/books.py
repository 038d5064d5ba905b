"""A season's folder, opened to take a step."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sim.batch.checks import claimed, refuse_foreign
from sim.books.journal import Journal, Step, digest, read_journal
from sim.books.playing import played
from sim.books.upcoming import as_date, hurt, with_their_teams
from sim.kernel.ongoing import Ongoing
from sim.model.errors import InputError
from sim.model.house import event_names
from sim.model.setup import Setup, trusting
from sim.store.folder import RunFolder
from sim.store.locks import locked
from sim.store.parquet import to_arrow, to_parquet
from sim.store.parts import Part
from sim.store.steps import JOURNAL, UNFINISHED, holds_a_season, take_step

THE_SEASON = Part(1, 1)
GAMES_AHEAD = 16


class Books:
    """`setup` is what the season began with, and `season` is where the journal's steps have brought it."""

    def __init__(self, folder: Path, setup: Setup, journal: Journal) -> None:
        self.folder, self.setup, self.journal = folder, setup, journal
        self.season = played(setup, journal.steps)

    def add(self, step: Step) -> None:
        """Stores a step that `season` has taken."""
        self.journal.steps.append(step)
        self.store()

    def undo(self) -> tuple[Step, Path]:
        """The last step, and the file that now keeps it."""
        if not self.journal.steps:
            raise InputError(f"{self.folder} is as it started, so there is nothing to undo")
        step, games = self.journal.steps.pop(), self.season.tables()["games"]
        self.season = played(self.setup, self.journal.steps)
        removed = to_arrow("games", games[games["game"] > self.season.game], self.season.codes).to_pylist()
        kept = step.get("scoresheet") or {"format": 1, **step, "games": removed}
        earlier = [file.name.partition("-")[0] for file in self.folder.glob("undone/*-*")]
        number = 1 + max((int(name) for name in earlier if name.isdecimal()), default=0)
        name = f"undone/{number:04}-{step['step']}.json"
        self.store({name: json.dumps(kept, indent=2, default=str).encode() + b"\n"})
        return step, self.folder / name

    def store(self, also: Mapping[str, bytes] = {}) -> None:
        rows, season = self.season.tables(), self.season
        self.journal.results, self.journal.today = digest(rows), _today(season, self.journal.mine)
        tables = {
            f"{name}/{THE_SEASON.file_name}": to_arrow(
                name, table, season.codes, event_names(self.setup.house), by_hand=True
            )
            for name, table in rows.items()
        }
        files = {name: to_parquet(table) for name, table in tables.items()}
        take_step(self.folder, {**also, **files, JOURNAL: self.journal.as_file()})


def start_books(folder: Path, setup: Setup, mine: list[str]) -> Books:
    def check() -> None:
        if holds_a_season(folder) or (folder / UNFINISHED).exists():
            raise InputError(f"{folder} already holds a season; go on with `season play`, or choose another folder")
        refuse_foreign(folder, "season", "choose another folder")

    check()
    books = Books(folder, setup, Journal(mine))
    with claimed(folder, check), TemporaryDirectory() as scratch:
        run = RunFolder(scratch)
        run.start(setup)
        run.write_manifest(setup, list(books.season.tables()), complete=True)
        files = (file for file in sorted(run.path.rglob("*")) if file.is_file())
        books.store({file.relative_to(scratch).as_posix(): file.read_bytes() for file in files})
    return books


def read_books(folder: Path, trust_rules: bool = False) -> Books:
    """Refuses a season whose games no longer come out as they were played."""
    run = RunFolder(folder)
    run.finish_any_step()
    journal, setup = read_journal(folder), run.setup()
    setup = trusting(setup) if trust_rules else setup
    books = None if run.why_not_the_same(setup) else Books(folder, setup, journal)
    if books is None or digest(books.season.tables()) != journal.results:
        raise InputError(
            f"the games in {folder} would no longer come out as they were played, so its league, charts.toml, rule "
            "files or run.json, or else hockeysim itself, have been changed; undo that. Its tables are untouched"
        )
    return books


@contextmanager
def open_books(folder: Path, trust_rules: bool) -> Iterator[Books]:
    """No other step can be taken during the block."""
    RunFolder(folder).finish_any_step()
    read_journal(folder)  # before the lock, which would make the folder
    with locked(folder):
        yield read_books(folder, trust_rules)


def _today(season: Ongoing, mine: list[str]) -> dict[str, Any]:
    """`next` has the next few games, and the next of each of `mine`. In the playoffs only one is known."""
    fixtures = season.schedule[season.game :] if season.game < len(season.schedule) else [season.g["next"]]
    coming: list[dict[str, Any]] = []
    waiting = set(mine)
    for game, fixture in enumerate([] if season.finished else fixtures, season.game + 1):
        visitor, home, date = season.codes[fixture["visitor"]], season.codes[fixture["home"]], as_date(fixture["date"])
        if not fixture["kept"] and (len(coming) < GAMES_AHEAD or waiting & {visitor, home}):
            coming.append({"game": game, "date": date and date.isoformat(), "visitor": visitor, "home": home})
            waiting -= {visitor, home}
    out = hurt(season, with_their_teams(season))
    return {
        "game": season.game,
        "playoff_round": int(season.g["playoff_round"]),
        "next": coming,
        "hurt": [
            {"player_id": player, "team": season.setup.league.players[player].team, "games": games}
            for player, games in out.items()
        ],
    }
