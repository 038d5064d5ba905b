"""League: draft teams, start a season, and keep its books."""

import json
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from sim.app import folder, scoresheets, unfinished, work, workspace
from sim.app.commands import Command
from sim.app.pages import Action, Area, Ask, Mistaken, Page
from sim.app.rule_sets import read_set, set_choices
from sim.app.wording import as_html
from sim.app.work import Work, works
from sim.app.workspace import LEAGUES
from sim.display.blocks import Section, Table
from sim.files.grid import as_csv
from sim.files.league import teams_of
from sim.live.game import LiveGame
from sim.live.origins import FromASeason, books_of
from sim.model import values
from sim.model.codes import SIDES
from sim.model.errors import InputError
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Goalie, names_of
from sim.reports.weekly import page_of
from sim.runs.claims import BOOK
from sim.season import forms
from sim.season.folder import read_book, results_of
from sim.season.lineups import labels
from sim.season.rosters import PLACES, orders_of
from sim.season.steps import Step
from sim.season.today import Today

SEASONS, DRAFTS, SCORESHEETS = Path("seasons"), Path("drafts"), Path("scoresheets")
GAMES_A_PAGE, MOST_TYPED_TEAMS = 60, 16
QUICK = 1.5  # seconds. A step that takes longer shows its progress
NOT_ON_THE_FIRST_PAGE = ("Results", "Teams", "Next games", "Still owed", "Odds")

area = Area("League", "league.html")
_looking = threading.Lock()  # a book works some things out in place


@area.page("/league", "Seasons")
def seasons(ask: Ask) -> dict[str, Any]:
    leagues = workspace.leagues()
    chosen = ask["league"] if ask["league"] in leagues else "builtin"
    teams = names_of(sorted(teams_of(chosen), key=lambda team: team.name))
    choices = {"leagues": leagues, "chosen": chosen, "teams": teams, "sets": set_choices()}
    return {"title": "Run a league", "begun": folder.listed("season"), **choices}


@seasons.action
def start(ask: Ask) -> str:
    rules = ask.read("set", partial(read_set, league=ask["league"] or "builtin"))
    seed = ask.read("seed", values.whole(0, 2**63 - 1))
    games = ask.read("games", values.or_blank(values.whole(1, MAX_GAMES_A_TEAM)))
    ask.check()
    with ask.blaming("games"):
        if games and rules.setup.league.schedule:
            raise InputError("This league has a schedule of its own, so leave this blank.")
        rules = rules.changed({"season.games": games} if games else {})
    ask.check()
    path = workspace.unused(SEASONS / workspace.as_a_name(ask["name"] or "my season"), works)
    starting = Command(
        "season start", path, **rules.options, mine=ask.every("mine"), seed=seed, house=lambda: rules.setup.house
    )
    return _carry_out(path, starting)


@area.page("/league/draft", "Draft teams")
def draft(ask: Ask) -> dict[str, Any]:
    return {"title": "Draft teams", "leagues": workspace.leagues(), "most": MOST_TYPED_TEAMS}


@draft.action
@unfinished.may_begin_again
def make_teams(ask: Ask) -> str:
    if not (sources := [name for name in ask.every("from") if name in workspace.leagues()]):
        ask.faults["from"] = "Tick at least one league to pick from."
    out = workspace.unused(LEAGUES / workspace.as_a_name(ask["name"] or "draft"), works)
    picks = [
        (ask[f"team{number}"] or f"Team {number}", name.strip())
        for number in range(1, MOST_TYPED_TEAMS + 1)
        for name in ask[f"picks{number}"].splitlines()
        if name.strip()
    ]
    how: dict[str, Any] = {"rosters": DRAFTS / f"{out.name}.csv"}
    if ask["do"] or not (picks or ask.files):
        how = {"draft": ask.read("teams", values.whole(2, MAX_TEAMS))}
    ask.check()
    command = Command("make-league", from_leagues=sources, **how, out=out)
    if is_typed := "rosters" in how:
        workspace.write(
            how["rosters"], ask.files["sheet"].content if "sheet" in ask.files else as_csv(("Team", "Player"), picks)
        )
    with ask.blaming("picks" if is_typed else "teams"):  # picks play no games, and what was typed must not be lost
        _at_once(out, command, folder.made.at(path=out), f"Teams for {out.name}", None if is_typed else QUICK)
    ask.check()
    unfinished.keep(works[out.as_posix()], make_teams, ask)
    return folder.made.at(path=out)


draft.actions["deal"] = make_teams


def _at_once(path: Path, command: Command, address: str, title: str, patience: float | None = None) -> None:
    """Raises what is wrong with it, if it ends within `patience`. Leave for rule files is asked on its page."""
    key = workspace.inside(path).as_posix()
    if key in works and works[key].state == "busy":
        raise InputError("The last step is still being taken. Try again when it has ended.")
    work.begin(key, title, command, address)
    if (ended := works[key].wait(patience)).failure and not ended.unread:
        del works[key]
        raise ended.failure


def _carry_out(path: Path, command: Command, patience: float | None = QUICK) -> str:
    _at_once(path, command, address := today.at(folder=path, told=1), workspace.Found(path, "season").title, patience)
    return address


def _version(path: Path) -> str:
    """It is another after every step, whoever took it."""
    pages = sorted(path.glob(f"{BOOK}/*.json"))
    return f"{len(pages)}-{pages[-1].stat().st_mtime_ns if pages else 0}"


def _step(ask: Ask, name: str, *arguments: Any, patience: float | None = None, **options: Any) -> str:
    path = workspace.opened(ask["folder"], "season").path
    if ask["version"] and ask["version"] != _version(path):
        raise InputError(
            "The season has moved on since that page was shown, so nothing was done. This is how it stands."
        )
    return _carry_out(path, Command(f"season {name}", path, *arguments, **options), patience)


@lru_cache(4)
def _today(path: Path, version: str) -> Today:
    return Today(read_book(path, to_play=False))


def _in_a_season(ask: Ask, part: Hashable, look: Callable[[Today], dict[str, Any]]) -> dict[str, Any]:
    """The values of a season's page. `look` gives its own, from the books as they stand."""
    path = workspace.inside(ask["folder"])
    step, reading = work.as_it_stands(path.as_posix()), None
    version, on_screen = _version(path), {number: found.path for found, number in reversed(begun_on_screen(path))}

    def read() -> dict[str, Any]:
        with _looking:
            now = _today(path, version)
            last = now.book.standing[-1]
            about: dict[str, Any] = {
                "scope": now.scope(),
                "next": now.what_next(),
                "league": now.book.first_league.name,
            }
            about |= {"last": last["said"] * (last["step"] != "start"), "names": now.names, "mine": now.book.mine}
            return about | look(now)

    if not step or step.state == "done" or workspace.kind_of(path):
        workspace.opened(path, "season")
        reading = _read(ask, (path, version, part), read)
    if step and step.state == "done" and (ask.form or not ask["told"]):
        step = None  # it is old news
    said = _said(step.result) if step and step.state == "done" else ""
    shared = {"reading": reading, "step": step, "said": said, "version": version, "path": path, "tabs": TABS}
    title = workspace.Found(path, "season").title
    return {"title": title, "above": [("League", seasons.at())], "on_screen": on_screen, **shared}


def season_of(game: workspace.Found) -> Path | None:
    with suppress(TypeError):
        return books_of(game.path, game.manifest)
    return None


def begun_on_screen(season: Path) -> list[tuple[workspace.Found, int]]:
    """Each with its number, the newest first. Those of an earlier season in the same place are left out."""
    begun = []
    for found in (found for found in workspace.found("match") if season_of(found) == season):
        with suppress(InputError, KeyError, TypeError):  # opening the season or the game says what is wrong with it
            stored, book = found.manifest, _today(season, _version(season)).book
            if type(stored["game"]) is int and set(stored["pages"]) <= set(book.pages):
                begun.append((found, stored["game"]))
    return begun


def standing_of(game: LiveGame) -> str:
    """As `FromASeason.standing` gives it, from the books that the season's own pages keep open."""
    if not isinstance(origin := game.origin, FromASeason):
        return ""
    with _looking:
        return origin.standing(game.position.tape, _today(origin.book.folder, _version(origin.book.folder)).book)


def _read(ask: Ask, key: Hashable, read: Callable[[], Any]) -> Work:
    """After a mistake it waits, as the form must be drawn now, with what was typed."""
    return work.reading(key, "Opening the books", read, patience=None if ask.form else work.PATIENCE)


def _said(result: Any) -> str:
    """A step ends by saying what is next, which the page says already."""
    if not isinstance(result, Step):
        return as_html(result.view())
    said = result.view()[:-1]
    folded = [
        Section("The latest scores", [it], "folded") for it in said if isinstance(it, Table) and result.games[1:].size
    ]
    return as_html([*(it for it in said if not isinstance(it, Table)), *folded])


def _games(games: Any) -> list[dict[str, Any]]:
    return games.astype(object).fillna("").to_dict("records")


@area.page("/league/season")
def today(ask: Ask) -> dict[str, Any]:
    def look(now: Today) -> dict[str, Any]:
        games = now.fixtures()
        waiting = games[(games.status == "open") & (games.managers != "")]
        page = page_of(now, results_of(now.book), len(now.book.steps))
        sections = [it for it in page if isinstance(it, Section) and it.title not in NOT_ON_THE_FIRST_PAGE]
        dates = games.date[games.status == "open"].dropna()
        values = {"is_over": not now.next, "first_date": dates.min() if len(dates) else "", "page": as_html(sections)}
        values["open"] = set(games.game[games.status == "open"])
        return values | {"waiting": _games(waiting.head(max(len(now.book.mine), waiting.owed.sum() + 1, 3)))}

    return _in_a_season(ask, "today", look)


@today.action
def play(ask: Ask) -> str:
    how_far: dict[str, Any] = {}
    if ask["far"] == "games":
        how_far = {"games": ask.read("games", values.whole(1, 10**6))}
    elif ask["far"] == "until":
        how_far = {"until": ask.read("until", values.text(10))}
    ask.check()
    skip_mine = bool(ask["far"] and ask["skip_mine"])
    return _step(ask, "play", **how_far, to_end=ask["far"] == "end", skip_mine=skip_mine, patience=QUICK)


@area.page("/league/fixtures")
def fixtures(ask: Ask) -> dict[str, Any]:
    team, played, first = ask["team"], bool(ask["played"]), ask.number("from") or 0

    def look(now: Today) -> dict[str, Any]:
        games = now.fixtures()
        games = games[(games.status != "open") == played][:: -1 if played else 1]
        games = games[(games.home == team) | (games.visitor == team)] if team else games
        more = first + GAMES_A_PAGE if len(games) > first + GAMES_A_PAGE else 0
        return {"games": _games(games[first : first + GAMES_A_PAGE]), "more": more}

    return _in_a_season(ask, ("fixtures", team, played, first), look)


def _game_asked_for(ask: Ask) -> int:
    if (number := ask.number("game")) is None:
        raise InputError("Choose a game from the fixtures.")
    return number


@area.page("/league/game")
def scoresheet(ask: Ask) -> dict[str, Any]:
    number, path = _game_asked_for(ask), workspace.opened(ask["folder"], "season").path

    def look(now: Today) -> dict[str, Any]:
        if is_played := number in now.season.games:
            played = Command("replay", path, game=number)().to_dict()
            sheet = scoresheets.to_correct(played, _men_of(now, played))
            sheet = scoresheets.bare(sheet) if ask["bare"] else sheet
        else:
            sheet = Command("season scoresheet", path, game=number)()
        teams = [sheet[side]["team"] for side in SIDES]
        lists = scoresheets.LINEUPS
        rosters = {
            team: {it: [row["name"] for row in sheet[it] if row["team"] == team] for it in lists} for team in teams
        }
        return {"sheet": sheet, "is_played": is_played, "choices": scoresheets.choices(rosters), "number": number}

    more = {
        name: scoresheets.rows_in(ask.form, name) + scoresheets.MORE_ROWS * (ask["more"] == name)
        for name in scoresheets.EVENTS
    }
    return _in_a_season(ask, ("game", number, ask["bare"]), look) | {
        "layout": scoresheets,
        "headings": forms.HEADINGS,
        "fewest": more,
    }


def _men_of(now: Today, played: dict[str, Any]) -> dict[int, dict[str, Any]]:
    """Those who played, and those who are with the two teams today."""
    teams = [played[side]["team"] for side in SIDES]
    team_of = {card: team for team in teams for card in now.season.roster(now.book.codes.index(team))}
    team_of |= {row["player_id"]: row["team"] for name in scoresheets.LINEUPS for row in played[name]}
    league = now.season.setup.league
    names = labels(league, {team: [card for card in team_of if team_of[card] == team] for team in teams})
    return {
        card: {"team": team, "name": names[card], "in_goal": isinstance(league.players[card], Goalie)}
        for card, team in team_of.items()
    }


def _enter(ask: Ask, name: str, **options: Any) -> str:
    """What was typed is kept as a file, so that the step has a command."""
    sheet, rows = scoresheets.as_typed(ask.form)
    file = SCORESHEETS / workspace.opened(ask["folder"], "season").name / f"{name}.json"
    workspace.write(file, json.dumps({"format": 1, **sheet}, indent=1).encode(), keep_old=False)
    try:
        return _step(ask, "enter", file, **options)
    except forms.FormError as error:
        for place, fault in error.texts.items():
            row, dot, key = place.partition(".")
            ask.faults[f"{rows.get(row, row)}{dot}{key}"] = fault[:1].upper() + fault[1:]
        if ask.faults.keys() <= ask.form.keys() - {"game", "team"}:
            raise Mistaken from None
        raise InputError("\n".join(ask.faults.values())) from None


@scoresheet.action
def enter_game(ask: Ask) -> str:
    if ask["more"]:
        raise Mistaken  # with no faults, which draws the form again
    return _enter(ask, f"game-{_game_asked_for(ask):04}", correct=bool(ask["correct"]))


@area.page("/league/lines")
def lines(ask: Ask) -> dict[str, Any]:
    def look(now: Today) -> dict[str, Any]:
        team = ask["team"] if ask["team"] in now.names else [*now.book.mine, *now.names][0]
        return {"team": team, "men": [man | orders_of(now.book, man["player_id"]) for man in now.roster(team)]}

    places = {group: {"": ""} | {it: it for it in PLACES if it.endswith("D") == group} for group in (False, True)}
    return _in_a_season(ask, ("lines", ask["team"]), look) | {"places": places}


@lines.action
def set_lines(ask: Ask) -> str:
    _enter(ask, f"lines-{workspace.as_a_name(ask['team'])}")
    return lines.at(folder=ask["folder"], team=ask["team"], told=1)


def _rosters(now: Today) -> dict[str, list[dict[str, Any]]]:
    """Each man's `known_as` tells him from all others in the league."""
    players, everybody = now.season.setup.league.players, {team: now.roster(team) for team in now.names}
    people: dict[str, set[str]] = {}
    for card in players:
        people.setdefault(card.name, set()).add(card.person)
    for man in (man for roster in everybody.values() for man in roster):
        card = players[man["player_id"]]
        man["known_as"] = card.name if len(people[card.name]) == 1 else card.person
    return everybody


@area.page("/league/trade")
def trades(ask: Ask) -> dict[str, Any]:
    def look(now: Today) -> dict[str, Any]:
        asked = [team for team in (ask["first"], ask["second"]) if team in now.names]
        return {"rosters": _rosters(now), "pair": list(dict.fromkeys([*asked, *now.book.mine, *now.names]))[:2]}

    return _in_a_season(ask, ("trade", ask["first"], ask["second"]), look)


@trades.action
def trade(ask: Ask) -> str:
    going = {man: ask[f"to_{side}"] for side in ("first", "second") for man in ask.every(f"from_{side}")}
    if not going:
        raise InputError("Tick the players who change teams.")
    return _step(ask, "trade", to=going)


@area.page("/league/office")
def office(ask: Ask) -> dict[str, Any]:
    def look(now: Today) -> dict[str, Any]:
        men = {now.names[team]: {it["known_as"]: it["name"] for it in own} for team, own in _rosters(now).items()}
        return {"men": men, "log": [step["said"] for step in now.book.standing[::-1]]}

    return _in_a_season(ask, "office", look)


@office.action
def managers(ask: Ask) -> str:
    return _step(ask, "managers", ask.every("mine"))


@office.action
def suspend(ask: Ask) -> str:
    games = ask.read("games", values.whole(0, MAX_GAMES_A_TEAM))
    ask.check()
    return _step(ask, "suspend", ask["player"], games=games)


@office.action
def dock(ask: Ask) -> str:
    points = ask.read("points", values.whole(-MAX_GAMES_A_TEAM, MAX_GAMES_A_TEAM))
    ask.check()
    return _step(ask, "dock", ask["team"], points=points)


@office.action
def forfeit(ask: Ask) -> str:
    return _step(ask, "forfeit", ask["team"])


@office.action
def rename(ask: Ask) -> str:
    name = ask.read("new", values.text(100))
    ask.check()
    return _step(ask, "rename", ask["old"], name)


TABS: dict[str, Page] = {"Today": today, "Fixtures": fixtures, "Lines": lines, "Trade": trades, "Commissioner": office}


def on_a_seasons_pages(function: Action) -> Action:
    for page in (*TABS.values(), scoresheet):
        page.action(function)
    return function


@on_a_seasons_pages
def undo(ask: Ask) -> str:
    return _step(ask, "undo")


@on_a_seasons_pages
def work_out_odds(ask: Ask) -> str:
    return _step(ask, "odds", patience=work.PATIENCE)


@on_a_seasons_pages
def hand_out(ask: Ask) -> str:
    path, number = workspace.opened(ask["folder"], "season").path, _game_asked_for(ask)
    out = workspace.inside(folder.DOWNLOADS / path.name)
    return folder.write(
        out / f"game-{number:04}.html", f"Game {number}", Command("season sheet", path, game=number, out=out)
    )


@on_a_seasons_pages
def take_workbook(ask: Ask) -> str:
    if "workbook" not in ask.files:
        ask.faults["workbook"] = "Choose the workbook that was filled in."
    ask.check()
    upload, season = ask.files["workbook"], workspace.opened(ask["folder"], "season")
    file = workspace.unused(SCORESHEETS / season.name / upload.safe_name)
    workspace.write(file, upload.content)
    return _step(ask, "enter", file, correct=bool(ask["correct"]))
