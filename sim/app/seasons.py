"""Seasons: play a batch, go from its standings down to one game's dice, and play a series."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from sim.app import folder, unfinished, work, workspace
from sim.app.commands import Command
from sim.app.pages import Area, Ask, link
from sim.app.rule_sets import read_set, set_choices
from sim.app.wording import as_html
from sim.app.workspace import Found
from sim.display.blocks import Block, Paragraph, Section, Table
from sim.files.league import folder_of, teams_of
from sim.model import values
from sim.model.errors import InputError
from sim.model.house import house_files
from sim.model.league import names_of
from sim.model.settings import MAX_BEST_OF, MAX_SEASONS
from sim.reports.run import games_table, run_view, team_view
from sim.runs.results import Results, Scan
from sim.studies.validation import Validation

RUNS = ("run", "season")
GAMES, REAL = "Games", "Real against simulated"

area = Area("Seasons", "seasons.html")


@area.page("/seasons", "Play seasons")
def batches(ask: Ask) -> dict[str, Any]:
    choices = {"sets": set_choices(), "leagues": workspace.leagues()}
    return {"title": "Play seasons", "runs": folder.listed("run"), **choices}


@batches.action
def play(ask: Ask) -> str:
    rules = ask.read("set", partial(read_set, league=ask["league"]))
    seasons, seed = ask.read("seasons", values.whole(1, MAX_SEASONS)), ask.read("seed", values.whole(0, 2**63 - 1))
    ask.check()
    name = " ".join(part.rpartition("/")[2].removesuffix(".toml") for part in (rules.league, ask["set"]))
    command = Command("run", **rules.options, seasons=seasons, seed=seed, out=folder.new_result(name))
    return folder.play("run", rules.setup.league.name, command)


def _season(ask: Ask) -> int | None:
    """None is all of them."""
    if not ask["season"]:
        return None
    with suppress(values.Unfit):
        return values.whole(1, MAX_SEASONS)(ask["season"])
    raise InputError(f"There is no season {ask['season']}.")


def _linked(blocks: Iterable[Block], heading: str, links: Mapping[str, str]) -> Iterator[Block]:
    """The rows of each table that begins with this heading lead somewhere."""
    for block in blocks:
        if isinstance(block, Section):
            block = replace(block, blocks=_linked(block.blocks, heading, links))
        elif isinstance(block, Table) and (first := block.columns[0]).heading == heading:
            block = replace(
                block, columns=[replace(first, links=[links.get(it, "") for it in first.texts]), *block.columns[1:]]
            )
        yield block


def _games(results: Results, season: int | None, team: str = "") -> Iterator[Block]:
    season = season or results.seasons[0]
    games = results.table("games", seasons=season)
    games = games[(games.home == team) | (games.visitor == team)] if team else games
    table = games_table(games, names_of(results.setup.league.teams))
    links = {str(number): game.at(folder=results.folder, season=season, game=number) for number in games.game}
    yield Paragraph(f"Season {season:,}. Choose a game for its scoresheet, and every roll of its dice.", "lede")
    yield from _linked([table], "Game", links)


@area.page("/seasons/run")
def run(ask: Ask) -> dict[str, Any]:
    path, season, part = workspace.inside(ask["folder"]), _season(ask), ask["part"] or "Standings"

    def overview(found: Found) -> Any:
        results = Results(path)
        blocks = folder.without_settings(run_view(Scan(results, season), season)) if results.seasons else []
        parts = {block.title: block.blocks for block in blocks if isinstance(block, Section)}
        if REAL in parts and not season:
            parts[REAL] = chain(parts[REAL], _largest_misses(results))
        above = [block for block in blocks if not isinstance(block, Section)]
        return above, {"results": results, "parts": parts and parts | {GAMES: _games(results, season)}}

    def one_part(results: Results, parts: Mapping[str, Iterable[Block]]) -> Any:
        teams = {it.name: team.at(folder=path, team=it.team, season=season) for it in results.setup.league.teams}
        return work.bit_by_bit(_linked(parts.get(part, ()), "Team", teams))

    whole, reading = folder.stored(path, RUNS, ("run", season), overview), None
    if isinstance(whole.result, folder.Stored):
        reading = work.reading((whole.id, whole.begun, part), "Working it out", partial(one_part, **whole.result.extra))
    title = whole.title if whole.address else workspace.title(path / "league")
    return {"title": title, "above": [("Seasons", batches.at())], "work": whole, "reading": reading, "part": part}


def _largest_misses(results: Results) -> Iterator[Block]:
    yield from Validation(results).largest_misses()


@area.page("/seasons/team")
def team(ask: Ask) -> dict[str, Any]:
    path, season, code = workspace.inside(ask["folder"]), _season(ask), ask["team"]
    cards = workspace.opened(path, *RUNS).path / "league"
    names = names_of(teams_of(cards))
    if code not in names:
        raise InputError(f"These seasons have no team {code}.")

    def view(found: Found) -> Any:
        results = Results(path)
        players = enumerate(results.setup.league.players)
        links = {it.name: link("/cards/card", folder=cards, card=number) for number, it in players if it.team == code}
        blocks = _linked(_linked(team_view(Scan(results, season), code), "Skater", links), "Goalie", links)
        return [*blocks, Section(GAMES, _games(results, season, code))], {"seasons": results.seasons}

    above = [("Seasons", batches.at()), (Found(path, "").title, run.at(folder=path, season=season))]
    return {"title": names[code], "above": above, "work": folder.stored(path, RUNS, ("team", season, code), view)}


@area.page("/seasons/game")
def game(ask: Ask) -> dict[str, Any]:
    found, season = workspace.opened(ask["folder"], *RUNS), _season(ask) or 1
    number, path = ask.number("game") or 1, found.path
    replay = Command("replay", path, season=season, game=number, rolls=bool(ask["rolls"]))
    above = [("Seasons", batches.at()), (Found(path, "").title, run.at(folder=path, season=season, part=GAMES))]
    if found.kind == "season":
        above = [(found.title, folder.address_of(found))]
    playing = _answer(replay, "Playing it again", workspace.stamp(path))
    return {"title": f"Game {number:,}", "above": above, "work": playing, "path": path}


def _answer(command: Command, title: str, stamp: Any) -> work.Work:
    """Of a command that writes nothing. `stamp` is that of the files that it reads."""
    return work.reading((str(command), stamp), title, lambda: as_html(command().view()), command)


def teams_by_league() -> dict[str, dict[str, str]]:
    teams: dict[str, dict[str, str]] = {}
    for name, title in workspace.leagues().items():
        with suppress(InputError):  # its own page says what is wrong with it
            teams[title if title not in teams else name] = {f"{name}:{it.team}": it.name for it in teams_of(name)}
    return teams


@area.page("/seasons/series", "Play a series")
def series(ask: Ask) -> dict[str, Any]:
    teams = teams_by_league()
    usual = dict(zip(("first", "second"), next(iter(teams.values())), strict=False)) | {"best_of": "7", "set": ""}
    chosen = {name: ask[name] or value for name, value in usual.items()}
    lengths = {length: f"Best of {length}" for length in range(1, MAX_BEST_OF + 1, 2)}
    choices = {"teams": teams, "lengths": lengths, "sets": set_choices(), "chosen": chosen}
    return {"title": "Play a series", "work": _series(**chosen) if ask["first"] else None, **choices}


@series.action
@unfinished.may_begin_again
def play_series(ask: Ask) -> str:
    chosen = {name: ask[name] for name in ("first", "second", "best_of", "set")}
    unfinished.keep(work.works[_series(**chosen).key], play_series, ask)
    return series.at(**chosen)


def _series(first: str, second: str, best_of: str, set: str) -> work.Work:
    leagues = [side.rpartition(":")[0] for side in (first, second)]
    rules, _ = read_set(set, leagues[0]), workspace.league(leagues[1])
    length = int(best_of) if best_of.isdecimal() else 7
    house = rules.setup.house
    command = Command("series", first, second, best_of=length, settings=rules.of_a_game, house=lambda: house)
    title = f"The series, {first.rpartition(':')[2]} against {second.rpartition(':')[2]}"
    stamp = *map(workspace.stamp, map(folder_of, leagues)), *house_files(house).values()
    return _answer(command, title, stamp)
