"""A season's folder and its journal, season.json. The season is always played again from that alone."""

import datetime
import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sim.files.writer import UNFINISHED, take_step
from sim.kernel.builds import is_compiled
from sim.kernel.ongoing import Ongoing
from sim.kernel.season.calendar import play_seasons
from sim.model.codes import NULL
from sim.model.errors import InputError
from sim.model.house import event_names
from sim.model.rosters import apply_moves, find_cards
from sim.model.settings import Move
from sim.model.setup import Setup, trusting
from sim.model.words import option
from sim.runs.claims import FORMAT, JOURNAL, OutputFolder, Stored, holds_a_season, locked, read_manifest, refuse_foreign
from sim.runs.folder import RunFolder
from sim.runs.jobs import Part
from sim.runs.parquet import to_arrow, to_parquet
from sim.season.lineups import as_date, hurt, with_their_teams

# {"step": "play", "to": game}, {"step": "enter", "scoresheet": ...} or {"step": "move", "player", "to", "depth"}
Entry = dict[str, Any]
# What is checked, each time, to be as it was. A later release may add columns, but never changes these.
RESULTS = {
    "games": ("game", "visitor", "home", "visitor_goals", "home_goals", "visitor_shots", "home_shots", "ending"),
    "skater_games": ("game", "player_id", "goals", "assists", "shots", "pim"),
    "goalie_games": ("game", "player_id", "goals_against"),
}

FEW_GAMES = 200  # on a fresh install, these are interpreted sooner than the kernel is compiled

THE_SEASON = Part(1, 1)
GAMES_AHEAD = 16


@dataclass
class Journal:
    mine: list[str]
    steps: list[Entry] = field(default_factory=list)
    results: str = ""  # a digest of the games so far
    today: dict[str, Any] = field(default_factory=dict)  # what a page needs that no table has

    @property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.steps).encode()).hexdigest()[:16]

    def as_file(self) -> bytes:
        """A step to a line."""
        head = {"format": FORMAT, "checksum": self.checksum, **asdict(Journal(self.mine, [], self.results, self.today))}
        lines = [f'"{key}": {json.dumps(value)}' for key, value in head.items() if key != "steps"]
        steps = ",\n".join(map(json.dumps, self.steps))
        return ("{\n" + ",\n".join([*lines, f'"steps": [\n{steps}\n]']) + "\n}\n").encode()


def read_journal(folder: Path) -> Journal:
    if not holds_a_season(folder):
        why = "it has no season.json" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no season: {why}; begin one with `season start`")
    keys = {"checksum": str, "mine": list, "steps": list, "results": str, "today.next": list, "today.hurt": list}
    stored = read_manifest(folder / JOURNAL, keys, "Put back a copy of it; the tables beside it are untouched")
    journal = Journal(stored["mine"], stored["steps"], stored["results"], stored["today"])
    if journal.checksum != stored["checksum"]:
        raise InputError(f"the steps in {folder / JOURNAL} have been edited; put them back, and use `season undo`")
    return journal


def digest(rows: Mapping[str, np.ndarray]) -> str:
    columns = (rows[table][column].astype("<i4").tobytes() for table, names in RESULTS.items() for column in names)
    return hashlib.sha256(b"".join(columns)).hexdigest()[:16]


def played(setup: Setup, steps: Iterable[Entry], last_game: int | None = None, number: int = 1) -> Ongoing:
    """The season after these steps; or as it stood, moves and all, when the game after `last_game` began."""
    few = last_game is not None and last_game <= FEW_GAMES
    season = Ongoing(setup, number, interpret=few and not is_compiled(play_seasons, setup.house))
    _pass_kept_games(season, last_game)
    for step in steps:
        if season.game == last_game and step["step"] != "move":
            break
        take(season, step, last_game)
        if step["step"] == "play" and season.game < step["to"]:
            break
    return season


def take(season: Ongoing, step: Entry, last_game: int | None = None) -> None:
    if step["step"] == "play":
        season.play_to(step["to"] if last_game is None else min(step["to"], last_game))
    elif step["step"] == "enter":
        season.enter(step["scoresheet"])
    else:
        _move(season, Move(player=step["player"], to=step["to"], depth=step["depth"]))
    _pass_kept_games(season, last_game)


def _pass_kept_games(season: Ongoing, last_game: int | None) -> None:
    """Rule 14.6. So the next game is always one that is to be played."""
    game, kept = season.game, season.schedule["kept"][:last_game]
    while game < len(kept) and kept[game]:
        game += 1
    if game > season.game:
        season.play_to(game)


def _move(season: Ongoing, move: Move) -> None:
    """Rule 17.3. It takes the place of any earlier move of his."""
    source, settings = season.setup.source, season.setup.settings
    cards = find_cards(source, move.player, "the player")
    others = [each for each in settings.moves if find_cards(source, each.player, "the player") != cards]
    settings = settings.model_copy(update={"moves": [*others, move]})
    league, _ = apply_moves(source, settings, in_a_season=True)
    season.move(replace(season.setup, league=league, settings=settings), cards)


def play_up_to(season: Ongoing, teams: Collection[str]) -> None:
    """To the next game of one of these teams, or else to the end."""
    numbers = {season.codes.index(team) for team in teams}
    left = season.schedule[season.game :][["visitor", "home", "kept"]].tolist()
    others = next((at for at, (*sides, kept) in enumerate(left) if numbers.intersection(sides) and not kept), len(left))
    season.play_to(season.game + others)
    while not season.finished and set(teams).isdisjoint(season.next_teams()):
        season.play_to(season.game + 1)


def play_through(season: Ongoing, day: datetime.date) -> None:
    """The playoffs have no dates, so this never reaches them."""
    dates = season.schedule["date"]
    if (dates == NULL).all():
        raise InputError(
            f"this league's schedule has no dates, so {option('until')} cannot be used; use {option('games')}"
        )
    season.play_to(next((game for game, date in enumerate(dates) if date > day.toordinal()), len(dates)))


def play_some(season: Ongoing, games: int) -> None:
    """Kept results do not count among them."""
    to_play = [game for game, kept in enumerate(season.schedule["kept"], 1) if game > season.game and not kept]
    beyond = min(games - len(to_play), 1_000_000)
    season.play_to(to_play[games - 1] if beyond <= 0 else max(season.game, len(season.schedule)) + beyond)


class Books:
    """`setup` is what the season began with, and `season` is where the journal's steps have brought it."""

    def __init__(self, folder: Path, setup: Setup, journal: Journal) -> None:
        self.folder, self.setup, self.journal = folder, setup, journal
        self.season = played(setup, journal.steps)

    def add(self, step: Entry) -> None:
        """Stores a step that `season` has taken."""
        self.journal.steps.append(step)
        self.store()

    def undo(self) -> tuple[Entry, Path]:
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


class SeasonFolder(OutputFolder):
    noun = "season"

    def stored(self, resume: bool = False, overwrite: bool = False) -> Stored:
        """Nothing ever replaces a season."""
        if self.holds_one() or (self.path / UNFINISHED).exists():
            raise InputError(f"{self.path} already holds a season; go on with `season play`, or choose another folder")
        refuse_foreign(self.path, self.noun, "choose another folder")
        return None


def start_books(folder: Path, setup: Setup, mine: list[str]) -> Books:
    SeasonFolder(folder).stored()
    books = Books(folder, setup, Journal(mine))
    with SeasonFolder(folder).claimed(bool), TemporaryDirectory() as scratch:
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
