"""Play: a game step by step, with the computer's dice or the player's own, and with or without a coach."""

import json
import re
import secrets
from contextlib import suppress
from copy import copy
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.responses import HTMLResponse, Response

from sim.app import league, work, workspace
from sim.app.commands import Command
from sim.app.pages import Area, Ask
from sim.app.readings import Table, men_on_ice, play_of
from sim.app.rule_sets import read_set, rule_title, set_choices, told_of
from sim.app.seasons import teams_by_league
from sim.app.wording import TEMPLATES, as_html
from sim.app.work import Stopped, Work, works
from sim.display.html import page_file
from sim.files.charts import DATA
from sim.kernel.runtime.events import DICE, Note, Roll
from sim.live import origins
from sim.live.asks import CARDS, OWN, STOPS, USES, Decision, Dice
from sim.live.game import ENDINGS, Chances, LiveGame, Position
from sim.live.origins import FromASeason
from sim.live.scene import Scene, Told
from sim.model.codes import CARD_SECONDS, PERIOD_CARDS, PERIOD_SECONDS, SIDES
from sim.model.errors import InputError
from sim.model.words import percent, period_name, simulated_odds
from sim.replays.transcript import as_tables
from sim.season.folder import read_book
from sim.season.steps import chosen_game
from sim.season.today import Today

GAMES, KIND = Path("games"), "match"
RULEBOOK = DATA / "rules.md" if (DATA / "rules.md").exists() else DATA.parent.parent / "docs" / "rules.md"
LINES_NOW, LINES_OF_STORY, MOST_KEYS = 4, 120, 40
# Each with its words and its key.
PACES = {
    "step": ("Step", "Space"),
    "card": ("Card", "C"),
    "shot": ("Shot", "S"),
    "goal": ("Goal", "G"),
    "decision": ("Decision", "D"),
    "period": ("End period", "P"),
    "game": ("End game", "E"),
}

area = Area("Play", "play.html")


# ---- Beginning a game ----


@area.page("/play")
def games(ask: Ask) -> dict[str, Any]:
    begun = [(found, found.manifest) for found in workspace.found(KIND)]
    values = {"title": "Play a game", "begun": begun, "own": OWN, "fixture": None}
    if ask["season"]:
        path, number = workspace.opened(ask["season"], "season").path, ask.number("game")
        reading = partial(_fixture, path, number)
        fixture = work.reading((path, "fixture", number), "Opening the books", reading, stamp=workspace.stamp(path))
        own = [(found, found.manifest) for found, game in league.begun_on_screen(path) if game == number]
        return values | {"fixture": fixture, "begun": own}
    teams = teams_by_league()
    usual = dict(zip(SIDES, next(iter(teams.values())), strict=False))
    return values | {"teams": teams, "usual": usual, "sets": set_choices(), "seasons": workspace.found("season")}


def _fixture(season: Path, number: int | None) -> dict[str, Any]:
    """By default, he coaches the teams that are played by hand."""
    book = read_book(season, to_play=False)
    meeting, today = chosen_game(book, number), Today(book)
    codes = dict(zip(SIDES, (book.codes[team] for team in meeting.teams), strict=True))
    mine = [side for side, code in codes.items() if code in book.mine]
    names = {side: today.names[code] for side, code in codes.items()}
    return {"told": today.told(meeting), "names": names, "coach": "both" if mine[1:] else "".join(mine)}


@games.action
def begin(ask: Ask) -> str:
    his: dict[str, Any] = {"coach": ask.every("coach") if ask["coach"] else None, "own": ask.every("own")}
    if ask["season"]:
        season, number = workspace.opened(ask["season"], "season").path, ask.number("game")
        out = workspace.unused(GAMES / workspace.as_a_name(f"{season.name} game {number or ''}"), works)
        command = Command("play_game", season, game=number, **his, out=out)
    else:
        leagues = {side: ask[side].rpartition(":") for side in SIDES}
        rules = ask.read("set", lambda name: read_set(name, leagues["home"][0]))
        ask.read("visitor", lambda _: workspace.league(leagues["visitor"][0]))
        ask.check()
        out = workspace.unused(GAMES / workspace.as_a_name(" at ".join(it[2] for it in leagues.values())), works)
        teams = {side: f"{league or 'builtin'}:{team}" for side, (league, _, team) in leagues.items()}
        game = {"playoff": bool(ask["playoff"]), "settings": rules.of_a_game, "seed": secrets.randbelow(10**9)}
        command = Command("play_game", **teams, **game, **his, out=out, house=lambda: rules.setup.house)
    return work.begin(out.as_posix(), "A game", command, table.at(folder=out))


def _opened(ask: Ask, patience: float | None = work.PATIENCE) -> Work:
    """Its result is the game. That stays open, so that a step need not wait for the cards to be read."""
    path = workspace.inside(ask["folder"])
    opening = works.get(path.as_posix())
    if not opening or (opening.state == "done" and not _is_current(opening.result)):
        found = workspace.opened(path, KIND)
        if books := league.season_of(found):
            workspace.opened(books, "season")
        command = Command("play_game", path, house=lambda: origins.as_it_began(path, found.manifest, False).setup.house)
        work.begin(path.as_posix(), "A game", command, table.at(folder=path))
    return copy(works[path.as_posix()].wait(patience))


def _is_current(result: Any) -> bool:
    return isinstance(result, LiveGame) and result.is_as_stored()


def _game(ask: Ask) -> LiveGame:
    opened = _opened(ask, patience=10)
    if opened.state != "done":
        raise InputError(opened.error or "The game is still being opened.")
    return opened.result


# ---- The table ----


class Kept(NamedTuple):
    table: Table
    chances: dict[Any, Chances]


_kept: WeakKeyDictionary[LiveGame, Kept] = WeakKeyDictionary()
_steps = [0]  # how many have been asked for. Working out the chances gives way to each


def _kept_for(game: LiveGame) -> Kept:
    if game not in _kept:
        _kept[game] = Kept(Table(game.origin.setup, game.codes), {})
        game.chances(1)  # their kernel is packed now, and not in the middle of a step
    return _kept[game]


def _stamp(game: LiveGame) -> str:
    return f"{len(game.position.cursors)}-{game.cursor}"


@area.page("/play/game")
def table(ask: Ask) -> dict[str, Any]:
    opened = _opened(ask)
    values = {"title": "A game", "above": [("Play", games.at())], "work": opened}
    if opened.state != "done":
        return values
    game, cards = copy(opened.result), _kept_for(opened.result).table  # another tab may take a step meanwhile
    scene, asks = game.scene, game.asks
    is_a_drive = isinstance(asks, Decision) and asks.name == "drive"  # its roll for Tendency is only advice
    story = scene.story[-LINES_OF_STORY : -1 if is_a_drive and scene.story[-1].what == Roll.TENDENCY else None]
    return values | {
        "title": " at ".join(team.name for team in scene.replay.teams),
        "game": game,
        "scene": scene,
        "stamp": _stamp(game),
        "period": period_name(scene.period) if scene.period else "",
        "men": men_on_ice(scene),
        "action": _action_card(scene),
        "reading": cards.carriers(scene) if is_a_drive else cards.reading(game),
        "rolled": [] if is_a_drive else _latest_roll(game),
        "dice": asks if isinstance(asks, Dice) else None,
        "keys": cards.results(game, asks) if isinstance(asks, Dice) and len(asks.totals) <= MOST_KEYS else {},
        "decision": asks if isinstance(asks, Decision) else None,
        "now": _latest(story, game.last_cursor) if scene.period or not isinstance(asks, Decision) else [],
        "story": story,
        "so_far": as_html(scene.sheet()),
        "chances": _line_of_chances(game.position, scene, _kept_for(opened.result)),
        "books": game.origin.book.folder if isinstance(game.origin, FromASeason) else None,
        "standing": league.standing_of(game),
        "paces": PACES,
        "own": OWN,
        "stops": STOPS,
        "percent": percent,
    }


def _latest(story: list[Told], since: int) -> list[Told]:
    """The end of the latest step, and a goal that came just before that. The rink shows who is on."""
    story = [told for told in story if told.what != Note.ON_ICE]
    lines = [told for told in story if told.moment >= since] or story[-1:]
    return [told for told in lines[-2 * LINES_NOW : -LINES_NOW] if told.is_a_goal] + lines[-LINES_NOW:]


def _action_card(scene: Scene) -> dict[str, Any] | None:
    if scene.drawn is None:
        return None
    _, who, value, detail = scene.replay.events[scene.drawn]
    card = scene.replay.setup.charts["action_deck"]["cards"][value]
    told = {"play": play_of(card, scene.side(who)), "injury": card.get("injury"), "who": scene.narrator.name(who)}
    return told | {"number": value + 1, "count": detail % PERIOD_CARDS + 1}


def _latest_roll(game: LiveGame) -> list[tuple[int, int]]:
    """Each die's faces, and what it shows. A total that the player gave by itself has no faces."""
    for number in range(game.cursor - 1, max(game.last_cursor, 0) - 1, -1):
        (what, _, value, detail), entry = game.position.tape.moments[number].event, game.position.entries.get(number)
        if what in USES and what not in CARDS and what != Roll.AT_RANDOM and (entry or not USES[what].is_chore):
            count, faces = DICE.get(Roll(what), (1, detail))
            if count == 2:
                return [(faces, detail), (faces, value - detail)] if detail else [(0, value)]
            return [(faces, value)]
    return []


def _at_the_table(ask: Ask) -> LiveGame:
    _steps[0] += 1
    game = _game(ask)
    if ask["stamp"] != _stamp(game):
        raise InputError("The game has moved on since that was shown, so nothing was done. This is how it stands.")
    return game


def _as_a_number(typed: str) -> Any:
    """Anything else is left for the game to refuse."""
    return int(typed) if typed.isdecimal() and len(typed) < 20 else typed


@table.action
def go(ask: Ask) -> None:
    game, pace = _at_the_table(ask), ask["pace"] or "step"
    asks, typed = game.asks, ask["key"] or " ".join(ask.every("dice")).strip()
    with ask.blaming("dice"):
        if ask["back"]:
            game.take_back()
        elif ask["books"] == "instead":
            game.enter_instead()
        elif ask["books"]:
            game.enter()
        elif isinstance(asks, Dice) and typed:
            game.roll(*map(_as_a_number, re.split(r"[\s,+]+", typed)), to=pace)
        elif isinstance(asks, Decision) and ask["again"]:
            game.choose(asks.last_time, pace)
        elif isinstance(asks, Decision) and (ask["choice"] or asks.name == "dress"):
            game.choose([*map(_as_a_number, ask.every("choice"))], pace)
        else:
            game.step(pace)
    ask.check()


@table.action
def take_over(ask: Ask) -> None:
    _game(ask).take_over(*(ask.every(name) for name in ("coach", "own", "stops")))


# ---- Chances of winning ----


def _points(position: Position, scene: Scene) -> dict[Any, tuple[int, int, bool]]:
    """The moments of the line, the latest first. Each is known by all that the player had given up to it."""
    points = list(scene.turning_points)
    if not points or points[-1][0] < position.cursors[-1]:
        points.append((position.cursors[-1], scene.seconds, False))
    given = sorted(position.entries.items())
    return {(point[0], hash(tuple(it for it in given if it[0] < point[0]))): point for point in points[::-1]}


def _line_of_chances(position: Position, scene: Scene, kept: Kept) -> dict[str, Any]:
    """The line is high where the visitors are likely to win, and a goal is a step in it."""
    points = _points(position, scene)
    length = max(3 * PERIOD_SECONDS, scene.seconds + CARD_SECONDS * (scene.period > 3))
    known = [(*point, kept.chances[key]) for key, point in reversed(points.items()) if key in kept.chances]
    line: list[tuple[float, float]] = []
    for _, seconds, is_a_goal, chances in known:
        x = round(100 * seconds / length, 1)
        line += [(x, line[-1][1])] if line and is_a_goal else []
        line.append((x, round(100 * (chances.home + chances.tie / 2), 1)))
    breaks = [100 * seconds / length for seconds in range(PERIOD_SECONDS, length, PERIOD_SECONDS)]
    shares = [share for side, share in enumerate(known[-1][-1]) if share or side < len(SIDES)] if known else []
    is_stale = next(iter(points)) not in kept.chances
    now = {"now": [simulated_odds(share, scene.over and not is_stale, 0) for share in shares], "is_stale": is_stale}
    return now | {"line": line, "breaks": breaks, "is_whole": len(known) == len(points), "times": ENDINGS}


@area.page("/play/chances")
def chances(ask: Ask) -> Response:
    """Works out one more point of the line, the latest first. The page asks until the line is whole."""
    live, steps = _game(ask), _steps[0]
    game, kept = copy(live), _kept_for(live)

    def give_way() -> None:
        if _steps[0] != steps:
            raise Stopped

    lacking = [(key, point[0]) for key, point in _points(game.position, game.scene).items() if key not in kept.chances]
    with suppress(Stopped):
        for key, moment in lacking[:1]:
            kept.chances[key] = live.chances_at(game.position.tape, moment, ENDINGS, give_way)
    line = _line_of_chances(game.position, game.scene, kept)
    macros = TEMPLATES.get_template("app/templates/play.html").make_module({"ask": ask})
    return HTMLResponse(macros.chances_line(line, game.codes, _stamp(game)))


# ---- The scoresheet and the rules ----


@area.page("/play/sheet")
def sheet(ask: Ask) -> dict[str, Any] | Response:
    game = copy(_game(ask))
    scene, name = game.scene, workspace.as_a_name(Path(ask["folder"]).name).encode("ascii", "ignore").decode()
    blocks = [as_tables(told.line for told in scene.story)] if ask["rolls"] else list(scene.sheet())
    if not ask["save"]:
        above = [("Play", games.at()), ("Back to the table", table.at(folder=ask["folder"]))]
        shown = {"when": scene.when, "html": as_html(blocks), "over": game.over}
        return {"title": game.score_line, "above": above, **shown}
    if ask["save"] == "json":
        content, suffix = json.dumps(game.scoresheet().to_dict(), indent=1).encode(), "json"
    else:
        league = game.origin.setup.league
        about = {"kicker": "Scoresheet", "title": game.score_line, "scope": [scene.when, league.name]}
        ending = {"notices": [league.notice] * bool(league.notice), "footer": "Played with hockeysim."}
        content, suffix = page_file("display/page.html", "hockeysim app", blocks=blocks, **about, **ending), "html"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(content, media_type="application/octet-stream", headers=headers)


@cache
def rulebook() -> dict[str, str]:
    """The text of each rule and of each part, by its number."""
    rules = {}
    for part in re.split(r"^## ", RULEBOOK.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        heading, _, text = part.partition("\n")
        rules[heading.partition(".")[0]] = f"### {heading}\n{text}"
        for each in re.split(r"^(?=\*\*\d+\.\d+)", text, flags=re.MULTILINE)[1:]:
            rules[each.split()[0].strip("*")] = f"### {heading}\n{each}"
    return rules


@area.page("/play/rule")
def rule(ask: Ask) -> dict[str, Any]:
    rules, number = rulebook(), ask["rule"]
    if number == "house":
        files = _game(ask).origin.setup.house
        return {"title": "House rules", "text": "", "files": {rule_title(it): " ".join(told_of(it)) for it in files}}
    if number not in rules:
        raise InputError("There is no such rule.")

    def linked(found: re.Match[str]) -> str:
        return f"[{found[0]}]({rule.at(rule=found[0])})" if found[0] in rules else found[0]

    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", rules[number])  # the rest of the manual is not here
    text = re.sub(r"(?<![*\d])\d+\.\d+", linked, text)
    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    return {"title": f"{'Rule' if '.' in number else 'Part'} {number}", "text": Markup(html), "files": {}}
