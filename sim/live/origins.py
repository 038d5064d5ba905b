"""Where a game comes from: two teams, a stored run, or a league's season. Each can stand the kernel before it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from sim.files.config import Config, layer_of
from sim.files.league import read_league
from sim.files.writer import Files
from sim.kernel.ongoing import Meeting, Ongoing, Played
from sim.live.tape import Engine, Entries, Tape
from sim.model.errors import InputError, whole_number
from sim.model.setup import Setup, trusting
from sim.model.words import option
from sim.runs.folder import RunFolder, setup_files, stored_setup
from sim.runs.identity import ENGINE, SAME_RULES, as_stored, edition_of, inputs
from sim.runs.results import open_run
from sim.season.books import Book
from sim.season.folder import read_book
from sim.season.steps import Step, chosen_game, enter, enter_coached
from sim.studies.series import between, read_entrant

BEST_PLAYERS = {"rules.skater_usage": False, "rules.goalie_usage": False}  # for a game that stands in no season


@dataclass(frozen=True)
class FromASetup:
    """Game number `game` of a season that the computer plays up to there. Its own dice are from `seed`."""

    setup: Setup
    season: int
    game: int
    seed: int

    def engine(self) -> Engine:
        season = Ongoing(self.setup, self.season)
        season.g["recorder"]["coached"] = True  # so that one kernel serves for the games before it too
        meeting = season.play_to(self.game - 1)
        if season.g["finished"] or season.g["next"]["kept"]:
            raise InputError(f"season {self.season} has no game {self.game} that is played with dice")
        season.g["seed"] = self.seed
        return Engine(season, meeting)

    def files(self) -> Files:
        return setup_files(self.setup)

    def manifest(self, folder: Path) -> dict[str, Any]:
        own = {"season": self.season, "game": self.game, "seed": self.seed, **edition_of(self.setup)}
        return own | {"inputs": inputs(self.setup), "settings": self.setup.settings.model_dump(mode="json")}


@dataclass(frozen=True)
class FromASeason:
    """`book` ends where the season stood when the game began. It is only ever added to, so that can be found again."""

    book: Book
    meeting: Meeting
    trust_rules: bool

    @property
    def setup(self) -> Setup:
        return self.book.season.setup

    def engine(self) -> Engine:
        season = self.book.copy_of_the_season()
        season.to_play()  # it draws the playoffs
        season.stand_before(self.meeting)
        return Engine(season, self.meeting)

    def files(self) -> Files:
        return {}

    def manifest(self, folder: Path) -> dict[str, Any]:
        try:
            path = Path(os.path.relpath(self.book.folder, folder))
        except ValueError:  # it is on another drive
            path = self.book.folder.resolve()
        own = {"books": path.as_posix(), "steps": len(self.book.steps), "pages": self.book.pages[-1:]}
        return own | {"game": self.meeting.game}

    def standing(self, tape: Tape, today: Book | None = None) -> Literal["open", "entered", "taken", "gone"]:
        """It is `entered` if the books have this very game today, and `taken` if they have another result for it."""
        today = today or read_book(self.book.folder, to_play=False)
        if not (stored := self._stored(today)):
            return "open" if any(it.key == self.meeting.key for it in today.to_play()) else "gone"
        figures = ["player_id", "goals", "assists", "shots", "pim", "toi_s"]
        theirs, ours = (np.sort(rows["skater_games"][figures]) for rows in (stored.rows, tape.rows))
        return "entered" if np.array_equal(theirs, ours) else "taken"

    def _stored(self, today: Book) -> Played | None:
        return next((it for it in today.season.games.values() if it.meeting.key == self.meeting.key), None)

    def correct(self, sheet: Mapping[str, Any]) -> Step:
        """A playoff game may have been given another number since it began."""
        stored = self._stored(read_book(self.book.folder, to_play=False))
        number = (stored.meeting if stored else self.meeting).game
        return enter(self.book.folder, {**sheet, "game": number}, correct=True, trust_rules=self.trust_rules)

    def enter(self, entries: Entries) -> Step:
        engine = self.engine()
        rows = engine.play(entries, stay=True).rows
        return enter_coached(self.book.folder, engine.season, rows, trust_rules=self.trust_rules)


Origin = FromASetup | FromASeason


def two_teams(visitor: str, home: str, playoff: bool, config: Path | str | None, options: Mapping[str, Any]) -> Origin:
    """The home team's league gives the rules (15.7)."""
    given = Config(config, options)
    league, read = given.given.get("league", "builtin"), cache(read_league)
    entrants = [read_entrant(team if ":" in team else f"{league}:{team}", read) for team in (home, visitor)]
    season = {"keep_results": playoff, "playoffs": "league", "playoff_teams": 2, "best_of": 1}
    changes = layer_of(BEST_PLAYERS | {f"season.{name}": value for name, value in season.items()})
    setup = between(entrants[0], entrants[1], given, changes, playoff)
    return FromASetup(setup, 1, 1 + playoff, setup.settings.seed)


def of_a_run(path: Path, season: int, game: int, seed: int | None, trust_rules: bool) -> Origin:
    results, folder = open_run(path), RunFolder(path)
    if not 1 <= game <= (games := len(results.table("games", seasons=season))):
        raise InputError(f"season {season} has no game {game}; its games are 1 to {games}")
    setup = folder.setup()
    if reason := folder.why_not_the_same(setup):
        raise InputError(f"cannot take up a game of {path}: {reason}")
    if seed is not None and not 0 <= seed < 2**63:
        raise InputError(f"{option('seed', seed)} is not from 0 to {2**63 - 1:,}")
    setup = trusting(setup) if trust_rules else setup
    return FromASetup(setup, season, game, setup.settings.seed if seed is None else seed)


def of_a_season(path: Path, game: int | None, trust_rules: bool) -> Origin:
    book = read_book(path, trust_rules)
    return FromASeason(book, chosen_game(book, game), trust_rules)


def books_of(folder: Path, stored: Mapping[str, Any]) -> Path | None:
    """The season of a stored game."""
    return Path(os.path.normpath(folder / stored["books"])) if "books" in stored else None


def as_it_began(folder: Path, stored: Mapping[str, Any], trust_rules: bool) -> Origin:
    """From what `manifest` gave."""
    if stored["engine"] not in SAME_RULES:
        raise InputError(f"{folder} was begun with another engine ({stored['engine']}; this one is {ENGINE})")
    if books := books_of(folder, stored):
        today = read_book(books, trust_rules)
        if not set(stored["pages"]) <= set(today.pages) or not 1 <= stored["steps"] <= len(today.steps):
            raise InputError(f"{books} no longer holds the season in which {folder} was begun")
        book = today.as_after(stored["steps"])
        book.pages = stored["pages"]
        return FromASeason(book, book.find(stored["game"]), trust_rules)
    setup = as_stored(stored_setup(folder, stored["settings"]), stored)
    if inputs(setup) != stored["inputs"]:
        raise InputError(f"the cards, charts or rules in {folder} have been changed since its game began; undo that")
    season, game, seed = (whole_number(name, stored[name]) for name in ("season", "game", "seed"))
    return FromASetup(trusting(setup) if trust_rules else setup, season, game, seed)
