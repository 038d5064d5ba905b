"""A season's folder. `book` has a file for each step, and is all that counts: the rest is written again from it."""

import datetime
import json
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from sim.files.charts import full_charts, read_charts
from sim.files.checksums import BLANK, digest, has_checksum, is_changed, with_checksum
from sim.files.league import read_league
from sim.files.writer import DRAFTS, UNFINISHED, finish_step, write_files
from sim.kernel.ongoing import GAME_TABLES, Meeting, Played
from sim.model.errors import InputError, a_path
from sim.model.house import event_names
from sim.model.league import League
from sim.model.setup import Setup, trusting
from sim.model.tables import TABLES, table_names
from sim.model.words import listed
from sim.runs.claims import BOOK, JOURNAL, OutputFolder, Stored, holds_a_season, locked, refuse_foreign
from sim.runs.folder import RunFolder, setup_files, stored_setup
from sim.runs.identity import ENGINE, SAME_RULES, as_stored
from sim.runs.jobs import Part
from sim.runs.parquet import league_tables, to_arrow, to_parquet
from sim.runs.pool import telling_of_compiles
from sim.runs.results import Results
from sim.season import migration
from sim.season.books import Book, Entry, Names, named

FORMAT = 2
THE_SEASON = Part(1, 1)
SECONDS_TO_WAIT = 60  # for another program's step
OWN_FILE = re.compile(r"run\.json|charts\.toml|(league/)?(rules/)?[^/\\:]+\.py|league/\w+\.(csv|toml|txt)")
BYTES = "latin-1"  # a file in the book has a letter for each of its bytes


class SeasonFolder(OutputFolder):
    noun = "season"

    def stored(self, resume: bool = False, overwrite: bool = False) -> Stored:
        """Nothing ever replaces a season."""
        if holds_a_season(self.path):
            raise InputError(f"{self.path} already holds a season; go on with `season play`, or choose another folder")
        refuse_foreign(self.path, self.noun, "choose another folder")
        return None


def start_book(folder: Path, setup: Setup, mine: list[str]) -> Book:
    SeasonFolder(folder).stored()
    with TemporaryDirectory() as scratch:
        RunFolder(scratch).write_manifest(setup, table_names("box"), complete=True)
        files = {**setup_files(setup), "run.json": Path(scratch, "run.json").read_bytes()}
    texts = {name: content.decode(BYTES) for name, content in files.items() if content}
    first = {"step": "start", "said": f"Started {setup.league.name}.", "mine": mine, "files": texts, "at": _now()}
    book = Book(folder, setup, [first], {})
    book.count_kept_games()
    with SeasonFolder(folder).claimed(bool):
        _write(book, {})
    return book


def read_book(folder: Path | str, trust_rules: bool = False, *, to_play: bool = True) -> Book:
    """It changes nothing. One that is not `to_play` is only to be looked at, and never runs a house rule."""
    if not holds_a_season(folder := a_path("folder", folder)):
        why = f"it has no {JOURNAL}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} holds no season: {why}; begin one with `season start`")
    steps, pages = _read_pages(folder)
    if not pages and not (folder / JOURNAL).exists():  # an earlier release was killed in the middle of a step
        with locked(folder, SECONDS_TO_WAIT):
            finish_step(folder)
    files = {name: text.encode(BYTES) for name, text in steps[0]["files"].items()} if pages else migration.files(folder)
    setup = _setup(folder, files)
    setup, names = trusting(setup) if trust_rules else setup, _mended_names(folder, files, setup)
    if not pages:
        start = {"step": "start", "files": {name: content.decode(BYTES) for name, content in files.items()}}
        return (migration.played_again if to_play else migration.from_its_tables)(folder, setup, start, names)
    book = Book(folder, setup, steps, names)
    book.pages, book.written = pages, len(steps)
    return book


@contextmanager
def open_book(folder: Path | str, trust_rules: bool) -> Iterator[Book]:
    """No other step can be taken during the block."""
    if not ((folder := a_path("folder", folder)) / JOURNAL).exists():
        read_book(folder, to_play=False)  # before the lock, which would make the folder
    with telling_of_compiles(), locked(folder, SECONDS_TO_WAIT):
        yield read_book(folder, trust_rules)


def take(book: Book, step: Entry, also: Mapping[str, bytes] = {}) -> None:
    """Adds a step, unless the book has it already, and stores it with the tables: all of that, or none."""
    if book.steps[-1] is not step:
        book.add(step)
    step["at"] = _now()
    if not book.pages:  # an older season, whose journal must not go before its book is there
        page = _page(book, book.steps[:-1])
        write_files(book.folder, dict([page]))
        book.pages, book.written = [digest(page[1])], len(book.steps) - 1
    _write(book, also)


def open_season(folder: Path) -> tuple[Book, Results]:
    """With its tables, which are written again if they are not those of the book."""
    book = read_book(folder, to_play=False)
    if book.pages and _out_of_date(book):
        try:
            with locked(folder, SECONDS_TO_WAIT):
                book = read_book(folder, to_play=False)
                write_files(folder, _out_of_date(book))
        except InputError:
            if JOURNAL in _out_of_date(book):  # a folder that may only be read is good, if it is up to date
                raise
    return book, results_of(book)


def results_of(book: Book) -> Results:
    return Results(book.folder, played=replace(book.setup, league=book.first_league))


def _now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def _write(book: Book, also: Mapping[str, bytes]) -> None:
    """The step counts from the moment that its file is in the book."""
    name, page = _page(book, book.steps[book.written :])
    book.pages, book.written = [*book.pages, digest(page)], len(book.steps)
    write_files(book.folder, {**also, name: page, UNFINISHED: None, **_out_of_date(book)})
    for drafts in book.folder.glob(f"{DRAFTS}*"):  # of a step that was killed
        rmtree(drafts, ignore_errors=True)


def _out_of_date(book: Book) -> dict[str, bytes]:
    """Whatever the folder should have beside the book, and has not. A copy of the league that was edited stays."""
    events, own = event_names(book.setup.house), book.steps[0]["files"]
    files = {name: text.encode(BYTES) for name, text in own.items() if not (book.folder / name).exists()}
    files["run.json"] = own["run.json"].encode(BYTES)
    files |= {f"{name}/{name}.parquet": to_parquet(table) for name, table in league_tables(book.first_league).items()}
    for name, rows in book.season.tables().items():
        files[f"{name}/{THE_SEASON.file_name}"] = to_parquet(to_arrow(name, rows, book.codes, events, by_hand=True))
    files[JOURNAL] = json.dumps({"format": FORMAT, "pages": len(book.pages)}).encode()
    return {name: content for name, content in files.items() if _content(book.folder / name) != content}


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


# ---- The book's files ----


def _page_name(number: int) -> str:
    return f"{BOOK}/{number:06}.json"


def _page(book: Book, steps: list[Entry]) -> tuple[str, bytes]:
    """The next file. It names the one before it, so that two copies of a season cannot be mixed."""

    def written(played: Played) -> dict[str, Any]:
        rows = {name: rows.view(np.int32).tolist() for name, rows in played.rows.items() if len(rows)}
        return vars(played) | {"meeting": played.meeting._asdict(), "rows": rows}

    columns = {name: " ".join(TABLES[name].names) for name in GAME_TABLES}
    page = {"format": FORMAT, "after": book.pages[-1:], "columns": columns, "steps": steps, "checksum": BLANK}
    content = json.dumps(page, default=written, separators=(",", ":")).encode()
    return _page_name(len(book.pages) + 1), with_checksum(content)


def _read_pages(folder: Path) -> tuple[list[Entry], list[str]]:
    """Every step, and each file's digest."""
    expected = 0
    with suppress(ValueError, TypeError, KeyError, RecursionError):  # before the book, which another step may add to
        expected = int(json.loads(_content(folder / JOURNAL) or b"")["pages"])
    numbers = [int(file.stem) for file in folder.glob(f"{BOOK}/{'[0-9]' * 6}.json")]
    steps: list[Entry] = []
    pages: list[str] = []
    for number in range(1, max([expected, *numbers]) + 1):
        file, content = folder / _page_name(number), _content(folder / _page_name(number))
        without = f"move it, any later file in {BOOK} and {JOURNAL} out of the folder, which takes those steps back"
        advice = f"put back a copy of it, or else {without}" if number > 1 else "put back a copy of it"
        if not content or not has_checksum(content) or is_changed(content):
            raise InputError(f"{file} is missing, damaged or edited; {advice}")
        try:
            page = json.loads(content)
            if page["format"] > FORMAT:
                raise InputError(f"{file} has format {page['format']}, from a later hockeysim; upgrade to read it")
            if page["after"] != pages[-1:]:
                raise InputError(f"{file} is from another copy of this season than the files before it; {advice}")
            for step in page["steps"]:
                if "games" in step:
                    step["games"] = [_played(game, page["columns"]) for game in step["games"]]
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{file} was not written by hockeysim; {advice}") from None
        steps += page["steps"]
        pages.append(digest(content))
    return steps, pages


def _played(game: dict[str, Any], columns: Mapping[str, str]) -> Played:
    """A column that is newer than the game is null."""
    tables = {}
    for name in GAME_TABLES:
        table, figures = TABLES[name], np.array(game["rows"].get(name, ()), np.int32)
        if (stored := tuple(columns.get(name, "").split()) or table.names) != table.names:
            old = dict(zip(stored, figures.reshape(-1, len(stored)).T, strict=True))
            figures = np.column_stack([old.get(it.name, old["game"] * 0 + it.null) for it in table.columns])
        tables[name] = figures.reshape(-1).view(table.row)
    game.update(meeting=Meeting(**game["meeting"]), rows=tables)
    return Played(**game)


# ---- Its league, charts and rules ----


def _setup(folder: Path, files: Mapping[str, bytes]) -> Setup:
    """From the book's own copies. Its rule files go by the names of the folder's, which are what a user would read."""
    if strange := [name for name in files if not OWN_FILE.fullmatch(name)]:
        raise InputError(f"{folder / _page_name(1)} was not written by hockeysim: it has a file {strange[0]!r}")
    for name, content in files.items():
        if name.endswith(".py") and (_content(folder / name) or content).splitlines() != content.splitlines():
            raise InputError(
                f"{folder / name} has been changed, and a season keeps the rules that it began with; "
                "move that file out of the folder, and the season puts its own copy back"
            )
    try:
        setup = _read_setup(tuple(files.items()))
    except InputError as error:
        raise error.within(f"{folder} cannot be opened") from None
    house = tuple(replace(file, path=(folder / "rules" / file.file_name).as_posix()) for file in setup.house)
    rules = setup.settings.rules.model_copy(update={"house": [file.path for file in house]})
    return replace(setup, house=house, settings=setup.settings.model_copy(update={"out": folder, "rules": rules}))


@lru_cache(maxsize=4)  # reading the cards is most of a step, in a program that takes many
def _read_setup(files: tuple[tuple[str, bytes], ...]) -> Setup:
    with TemporaryDirectory() as scratch:
        for name, content in files:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        try:
            manifest = RunFolder(scratch).manifest()
            setup = as_stored(stored_setup(scratch, manifest["settings"]), manifest)
        except InputError as error:
            raise InputError(error.text.replace(scratch + os.sep, "")) from None
    if manifest["engine"] not in SAME_RULES:
        raise InputError(f"it was played by another engine ({manifest['engine']}; this one is {ENGINE})")
    return setup


def _mended_names(folder: Path, files: Mapping[str, bytes], setup: Setup) -> Names:
    """A name that is mended in the folder's copy of the league counts, and rows may be sorted. Nothing else does."""
    edited = [name for name, content in files.items() if (_content(folder / name) or content) != content]
    if not (edited := [str(folder / name) for name in edited if name != "run.json"]):
        return {}

    def unordered(league: League) -> list[Any]:
        parts = league.teams, league.players, league.schedule
        return [league.name, league.season_games, *(sorted(map(repr, part)) for part in parts)]

    source, charts = setup.source, folder / "charts.toml"
    names: Names = {}
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        league = read_league(folder / "league")
        teams, cards = ({(it.team, it.name) for it in source.teams}, {(it.person, it.name) for it in source.players})
        names = {
            "team": dict({(team.team, team.name) for team in league.teams} - teams),
            "player": dict({(card.person, card.name) for card in league.players} - cards),
        }
        same_charts = not charts.exists() or full_charts(read_charts(charts)) == setup.charts
        if same_charts and unordered(league) == unordered(named(source, names)):
            return names
    warnings.warn(
        f"of what was edited in {listed(edited)}, only names count: a season keeps the cards, charts and schedule that "
        "it began with. Move the edited copy out of the folder, and the season puts its own back",
        stacklevel=2,
    )
    return names
