"""The steps of a real league's season, with some games played by hand and the rest by the computer."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.display.blocks import Block, Paragraph, Table
from sim.display.results import Shown, Written
from sim.files.config import Config, Layer
from sim.files.writer import write_files
from sim.kernel.builds import check_house_rules
from sim.kernel.ongoing import Meeting, Ongoing, Played
from sim.kernel.simulator import Rows
from sim.model.codes import NULL
from sim.model.errors import InputError, a_path, whole_number
from sim.model.rosters import find_team, find_teams
from sim.model.words import a_few, counted, listed, one_of, option, shown
from sim.runs.claims import check_place
from sim.runs.pool import telling_of_compiles, watcher
from sim.season.books import Book, Entry
from sim.season.corrections import corrected
from sim.season.entry import game_named, read_scoresheet
from sim.season.folder import open_book, read_book, start_book, take
from sim.season.forms import Form, read_form
from sim.season.lineups import as_handed_out, hand_out, upcoming
from sim.season.rosters import orders_told, read_orders
from sim.season.today import Today

SCORES_SHOWN = 16
HOW_FAR = option("until"), option("games"), option("to_end", True)
SKIP_MINE, CORRECT = option("skip_mine", True), option("correct", True)


class Step(Shown):
    """`games` has the rows that a step put in the games table. `next_game` is None once the season is over."""

    def __init__(self, book: Book, said: Iterable[str], games: Sequence[Played] = ()) -> None:
        today, left = Today(book), book.to_play()
        self.games = today.games[today.games.game.isin([it.meeting.game for it in games])].reset_index(drop=True)
        self.next_game: dict[str, Any] | None = today.fixture(left[0]) if left else None
        self._blocks: list[Block] = [Paragraph(text) for text in said]
        if len(self.games):
            self._blocks.append(Table(today.columns(self.games.tail(SCORES_SHOWN))))
        advice = " It is played by hand: `season sheet` gives what that needs." * any(map(book.is_mine, left[:1]))
        self._blocks.append(Paragraph(today.what_next() + advice))

    def view(self) -> list[Block]:
        return self._blocks


def taken(book: Book, step: Entry, before: Iterable[str] = (), after: Iterable[str] = ()) -> Step:
    """Stores a step, and tells it between any other sentences."""
    take(book, step)
    return Step(book, [*before, step["said"], *after], step.get("games", ()))


@telling_of_compiles()
def start(
    folder: Path | str,
    config: Path | str | None = None,
    *,
    league: Path | str | None = None,
    mine: Iterable[str] | str = (),
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    trust_rules: bool = False,
) -> Step:
    """Begins a season in a new folder. `mine` are the teams whose managers play their games by hand."""
    path = a_path("folder", folder)
    options = {"settings": settings, "league": league, "seed": seed, "out": path, "trust_rules": trust_rules}
    setup = Config(config, options).setup(Layer({"seasons": 1, "detail": "box"}))
    teams = find_teams(setup.league, mine, option("mine"))
    check_house_rules(setup.house)
    book = start_book(path, setup, [team.team for team in teams])
    size = f"{counted(len(setup.league.teams), 'team')} and {counted(len(setup.to_play), 'game')} to play"
    said = f"The season keeps a copy of its house rules. Give each step that plays {option('trust_rules', True)}."
    return Step(book, [f"Started {setup.league.name} in {path}: {size}.", *setup.notes, *[said] * bool(setup.house)])


def play(
    folder: Path | str,
    *,
    until: datetime.date | int | str | None = None,
    games: int | None = None,
    to_end: bool = False,
    skip_mine: bool = False,
    trust_rules: bool = False,
) -> Step:
    """Has the computer play up to the next game that is a manager's; or else every game, as far as you say.

    `until` is a day or a game's number. With `skip_mine` it leaves open the managers' games, and any other whose sheet
    has been handed out.
    """
    if (until is not None) + (games is not None) + bool(to_end) > 1:
        raise InputError(f"give only one of {listed(HOW_FAR)}")
    if games is not None and whole_number("games", games) < 1:
        raise InputError(f"{option('games', games)} is not a number of games from 1 up")
    stops_at_mine = until is None and games is None and not to_end and not skip_mine
    with open_book(folder, trust_rules) as book:
        if stops_at_mine and not book.mine:
            raise InputError(f"{folder} has no team that is played by hand, so say how far: {one_of(HOW_FAR)}")
        played: list[Played] = []
        for meeting in _in_turn(book, None if until is None else _last_game_by(book, until), skip_mine):
            if len(played) == games or (stops_at_mine and book.is_mine(meeting)):
                break
            if watching := watcher.get():  # it may raise, and then nothing is stored
                watching.progress("Games", len(played), games)
            waiting = book.to_play() if skip_mine and meeting.playoff_round else ()
            book.fix_numbers(meeting, side_by_side=any(map(book.is_mine, waiting)))
            played.append(book.season.by_computer(meeting))
            book.season.count(played[-1])
        if not played:
            others = stops_at_mine and not all(map(book.is_mine, book.to_play()))
            return Step(book, ["There was nothing to play." + f" {SKIP_MINE} plays the other teams' games." * others])
        yours = sum(book.is_mine(game.meeting) for game in played)
        said = f"Played {counted(len(played), 'game')}{f', {yours} of them yours' if yours else ''}."
        handed_out = book.handed_out()
        out = [str(game.meeting.game) for game in played if game.meeting.key in handed_out]
        warning = f"A sheet was out for game{'s' * (len(out) > 1)} {a_few(out, 12)}, which {SKIP_MINE} leaves open."
        after = [f"{warning} `season undo` takes this back."] * bool(out)
        return taken(book, {"step": "play", "said": said, "games": played}, after=after)


def _in_turn(book: Book, last: int | None, skip_mine: bool) -> Iterator[Meeting]:
    """Each must be counted before the next is asked for, since a playoff game decides which others are needed."""
    handed_out = book.handed_out()

    def is_wanted(meeting: Meeting) -> bool:
        by_hand = book.is_mine(meeting) or meeting.key in handed_out
        return (last is None or meeting.game <= last) and not (skip_mine and by_hand)

    while meetings := list(filter(is_wanted, book.to_play())):
        yield from meetings[:1] if meetings[0].playoff_round else meetings


def _last_game_by(book: Book, until: datetime.date | int | str) -> int:
    """The playoffs have no dates, so a day never reaches them."""
    if re.fullmatch("[0-9]{1,7}", str(until).strip()):  # eight digits are a date
        last, listed_to = int(str(until)), max([*book.season.games, *(it.game for it in book.to_play())])
        if not 1 <= last <= listed_to:
            raise InputError(f"{option('until', last)} is not a game from 1 to {listed_to}, or a date")
        return last
    day, dates = _a_date(until), book.season.schedule["date"]
    if (dates == NULL).all():
        raise InputError(
            f"this league's schedule has no dates, so give {option('until')} a game's number, or use {option('games')}"
        )
    return next((game for game, date in enumerate(dates) if date > day.toordinal()), len(dates))


def _a_date(day: datetime.date | int | str) -> datetime.date:
    try:
        return day if isinstance(day, datetime.date) else datetime.date.fromisoformat(str(day).strip())
    except ValueError:
        raise InputError(
            f"{option('until')} {shown(day)} is not a date such as 2026-01-15, or a game's number"
        ) from None


def chosen_game(book: Book, game: int | None, team: str | None = None) -> Meeting:
    """One that is still to be played: that game, or that team's next, or else the next."""
    if game is not None and team is not None:
        raise InputError(f"give {option('game')} or {option('team')}, but not both")
    if team is not None:
        code = find_team(book.first_league, team, option("team")).team
        game = next((it.game for it in book.to_play() if book.codes.index(code) in it.teams), None)
        if game is None and book.to_play():
            raise InputError(f"{code} has no game to play, or none that is known to be needed")
    advice = f"to change it, give `season enter` its scoresheet, or its `replay --json`, with {CORRECT}"
    return book.find(None if game is None else whole_number("game", game), advice)


def sheet(
    folder: Path | str,
    *,
    game: int | None = None,
    team: str | None = None,
    out: Path | str = ".",
    overwrite: bool = False,
    trust_rules: bool = False,
) -> Written:
    """Writes a game's page to print, and its workbook to fill in, into the folder `out`.

    It is that `game`, or that `team`'s next, or else the league's next. The sheet holds good whatever happens later.
    """
    from sim.season.sheets import MAKER, is_still_blank, sheet_page, workbook

    with open_book(folder, trust_rules) as book:
        meeting, today = chosen_game(book, game, team), Today(book)
        coming = upcoming(book.season, meeting)
        page, form = (a_path("out", out) / f"game-{meeting.game:04}.{kind}" for kind in ("html", "xlsx"))
        files = {page.name: sheet_page(book.season, coming, today.when(meeting)), form.name: workbook(coming)}
        check_place(page, MAKER, overwrite)
        check_place(form, MAKER, overwrite or is_still_blank(form, coming))
        write_files(page.parent, files)
        book.fix_numbers(meeting)
        step, earlier = hand_out(coming), [each for each in book.sheets_for(meeting) if "perhaps" not in each]
        if not earlier or earlier[-1]["benches"] != step["benches"]:
            take(book, step)
    said = [f"This is {today.told(meeting)}.", f"Wrote {page}, to print, and {form}, to fill in for `season enter`."]
    if book.mine and not book.is_mine(meeting):
        said.append(f"Neither team is played by hand; for a manager's next game, give {option('team')}.")
    return Written(page, [page, form], "\n".join(said))


@telling_of_compiles()
def scoresheet(
    folder: Path | str, *, game: int | None = None, team: str | None = None, trust_rules: bool = False
) -> dict[str, Any]:
    """A blank scoresheet for `enter`, as a dictionary, with both rosters and who is to play. See `sheet`."""
    from sim.season.sheets import blank_scoresheet

    book = read_book(folder, trust_rules)
    meeting = chosen_game(book, game, team)
    return blank_scoresheet(as_handed_out(upcoming(book.season, meeting), book.sheets_for(meeting)))


def enter(
    folder: Path | str,
    scoresheet: Path | str | Mapping[str, Any],
    *,
    game: int | None = None,
    correct: bool = False,
    trust_rules: bool = False,
) -> Step:
    """Takes a game, or a team's lines, from a filled-in workbook or from JSON, in a file or a dictionary.

    `game` is for a scoresheet that does not say which it is. With `correct`, it replaces a game that has been played.
    If it is refused, the error's `fields` may have a message for each place, such as "goals[0].scorer".
    """
    form = read_form(scoresheet if isinstance(scoresheet, Mapping) else a_path("scoresheet", scoresheet))
    with open_book(folder, trust_rules) as book:
        if "lines" in form:
            step, guesses = read_orders(book, form["lines"])
            return taken(book, step, guesses, list(orders_told(book, step)))
        number, first = _which_game(form, game), form["teams"][0]
        if correct and number is None:
            raise first.refusal("game", f"a correction must say which game it is; or give {option('game')}")
        if correct:
            step, guesses, effects = corrected(book, book.stored(number or 0), form)
            return taken(book, step, guesses, effects)
        if number in book.season.games:
            raise first.refusal("game", f"game {number} has been played already; to replace it, add {CORRECT}")
        meeting = book.find(number)
        if number is None and book.mine and not book.is_mine(meeting):
            next_game = f"the next is {book.describe(meeting)}, which no manager plays"
            raise first.refusal("game", f"this names no game, and {next_game}; give its number, or {option('game')}")
        today = upcoming(book.season, meeting)
        checked, guesses = read_scoresheet(form, as_handed_out(today, book.sheets_for(meeting)), book.former_names())
        book.fix_numbers(meeting)
        played = book.season.by_hand(meeting, checked)
        played.excused = today.excused(played)
        said = f"Entered {book.describe(meeting)}."
        return taken(book, {"step": "enter", "said": said, "games": [played], "scoresheet": checked}, guesses)


def _which_game(form: Form, game: int | None) -> int | None:
    number = game_named(form)
    if game is not None and number not in (None, whole_number("game", game)):
        raise form["teams"][0].refusal("game", f"this is game {number}, and not {option('game', game)}")
    return number if game is None else int(game)


def enter_coached(folder: Path | str, kernel: Ongoing, rows: Rows, *, trust_rules: bool = False) -> Step:
    """Stores the rows that a kernel has just played from `stand_before`, with all that the game changed."""
    played = kernel.played(rows, "coached")
    with open_book(folder, trust_rules) as book:
        meeting = next((it for it in book.to_play() if it.key == played.meeting.key), None)
        if meeting is None:
            raise InputError(f"{book.describe(played.meeting)}, is no longer to be played")
        book.fix_numbers(meeting)
        played.meeting, played.rows["games"]["by_hand"] = played.meeting._replace(game=meeting.game), True
        for table in played.rows.values():
            table["game"] = meeting.game
        played.excused = upcoming(book.season, meeting).excused(played)
        return taken(book, {"step": "enter", "said": f"Coached {book.describe(meeting)}.", "games": [played]})


def undo(folder: Path | str, *, trust_rules: bool = False) -> Step:
    """Takes back the last step, and keeps it in the season's folder `undone`."""
    with open_book(folder, trust_rules) as book:
        last, games = book.standing[-1], Today(book).games
        if last["step"] == "start":
            raise InputError(f"{book.folder} is as it started, so there is nothing to undo")
        removed = games[games.game.isin([played.meeting.game for played in last.get("games", ())])]
        rows = json.loads(removed.to_json(orient="records", date_format="iso"))
        kept = last.get("scoresheet") or {"format": 2, **last, "games": rows}
        earlier = [file.name.partition("-")[0] for file in book.folder.glob("undone/*-*")]
        number = 1 + max((int(name) for name in earlier if name.isdecimal()), default=0)
        name, step = f"undone/{number:04}-{last['step']}.json", {"step": "undo", "said": f"Took back: {last['said']}"}
        take(book, step, {name: json.dumps(kept, indent=2).encode() + b"\n"})
        return Step(book, [step["said"], f"What was removed is in {book.folder / name}."])
