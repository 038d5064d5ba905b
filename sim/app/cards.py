"""Cards: fit them to a season's statistics, look at them as they are printed, and edit them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.app import folder, unfinished, work, workspace
from sim.app.commands import Command
from sim.app.pages import Area, Ask, on_any_page
from sim.app.rule_sets import RuleSet, set_choices
from sim.app.wording import ERAS, meaning_of
from sim.app.workspace import LEAGUES, STATISTICS, Found
from sim.files.cards import ROLLS, cells_of, readers_of
from sim.files.charts import CONFIGS
from sim.files.league import BUILTIN, league_files, with_a_card, with_their_record
from sim.files.plan import Refused
from sim.importers.tables import read_season
from sim.model.codes import PENALTY_RATINGS
from sim.model.errors import InputError
from sim.model.league import Goalie, League, Player, Skater, names_of
from sim.model.values import STAR_SPELLINGS
from sim.model.vocabulary import INJURY_RATINGS
from sim.reports.cards import faces_of
from sim.runs.claims import refuse_part_of_a_run

FILES = {
    "skaters": "Skaters",
    "goalies": "Goalies",
    "schedule": "Schedule, if you have it",
    "teams": "Teams, if you have them",
}
SEASONS_TO_CHECK = 100

_STARS = {f"{rating}": stars for rating, stars in STAR_SPELLINGS.items()}
# Each rating as the card prints it, with its choices or an example.
RATINGS: dict[str, tuple[str, Any]] = {
    "positions": ("Positions", "C/LW"),
    "games": ("Games", "82"),
    "depth": ("Depth", "1 is best"),
    "pp_depth": ("PP depth", "1 is best"),
    "offense": ("Offense", "1 to 4"),
    "defense": ("Defense", "1 to 5"),
    "pk_defense": ("PK defense", "the same"),
    "penetration": ("Penetration", "1 to 4"),
    "tendency": ("Tendency", "1 to 4"),
    "faceoff": ("Face-off", "0 to 2"),
    "assist": ("Assist", "0 to 9, or 9*"),
    "penalty": ("Penalty", {it: it for it in PENALTY_RATINGS}),
    "pim": ("PIM", "20"),
    "sh_breakaway": ("SH breakaway", "0 to 6"),
    "point": ("Point", {"": "no"} | {it: it for it in ("POINT", "POINT*", "POINT**")}),
    "injury": ("Injury", {"": "By Games"} | {it: it for it in INJURY_RATINGS}),
    "shot_stars": ("SHOT", _STARS),
    "start_pct": ("Start %", "0 to 100"),
    "fatigue": ("Fatigue", "3"),
    "save_stars": ("SHOT SAVE", {rating: stars for rating, stars in _STARS.items() if float(rating) >= 0}),
}
COLUMNS = {
    "outside": "Outside",
    "inside": "Inside",
    "rebound": "Reb/Bkwy",
    "passing": "Passing",
    "defending": "Defense",
}
COLUMNS |= {"roll": "Goalie"}

area = Area("Cards", "cards.html")


@area.page("/cards")
def leagues(ask: Ask) -> dict[str, Any]:
    dropped = [path for path in sorted(STATISTICS.glob("*/")) if not STATISTICS.is_symlink() and not path.is_symlink()]
    lists = {"own": folder.listed("league"), "built_in": workspace.BUILT_IN, "dropped": dropped}
    return {"title": "Cards", "files": FILES, **lists}


@leagues.action
def upload(ask: Ask) -> str:
    if not ask.files:
        ask.faults["skaters"] = "Choose a file of skaters."
    ask.check()
    place = workspace.unused(STATISTICS / workspace.as_a_name(ask["name"] or "my league"))
    _keep_uploads(ask, place)
    return statistics.at(folder=place, name=ask["name"])


def _keep_uploads(ask: Ask, place: Path) -> None:
    for role in FILES.keys() & ask.files.keys():
        workspace.delete(place / role)
        workspace.write(place / role / ask.files[role].safe_name, ask.files[role].content)


def _how_to_read(ask: Ask) -> dict[str, Any]:
    """The arguments of `make_league` that say what to read."""
    place = workspace.inside(ask["folder"])
    found = {role: sorted(workspace.inside(place / role).glob("[!.]*")) for role in FILES}
    files = {role: workspace.inside(paths[0]) for role, paths in found.items() if paths}
    if not files:
        raise InputError(f"There are no statistics in {place}. They may have been deleted.")
    if players := files.get("skaters", files.get("goalies")):  # one table may have them all
        files = {"skaters": players, "goalies": players} | files
    columns = dict(choice.rpartition("=")[::2] for choice in ask.every("column") if choice)
    where = {ask["where"]: ask["is"]} if ask["where"] and ask["is"] else {}
    return files | {"columns": columns, "where": where, "season": ask["season"] or None}


@area.page("/cards/statistics")
def statistics(ask: Ask) -> dict[str, Any]:
    given, place = _how_to_read(ask), Path(ask["folder"])

    def read() -> dict[str, Any]:
        if "skaters" not in given:
            return {"plans": (), "refusal": "There is no file of skaters yet.", "notes": ()}
        try:
            season = read_season(**given)
        except Refused as refusal:
            return {"plans": refusal.plans, "refusal": _by_their_names(refusal.text, given), "notes": ()}
        return {"plans": season.plans, "refusal": "", "notes": season.summary, "season": season}

    stamps = [workspace.stamp(place / role) for role in FILES]
    reading = work.reading(repr((given, stamps)), "Reading your files", read)
    rules = {"": "The house rules as they are written"} | ERAS
    rules |= {config: words for config, words in set_choices().items() if config and Path(config).exists()}
    values = {"work": reading, "given": given, "rules": rules, "files": FILES, "meaning": meaning_of}
    return {"title": "How your files were read", "above": [("Cards", leagues.at())], **values}


def _by_their_names(text: str, given: dict[str, Any]) -> str:
    """The user knows his files by their names, and not by where they are kept."""
    for path in (given[role] for role in FILES if role in given):
        text = text.replace(str(path), path.name)
    return text + "\nIf the goalies have a file of their own, add it below." * (given["skaters"] == given["goalies"])


@statistics.action
def read_again(ask: Ask) -> str:
    choices = {name: ask[name] for name in ("folder", "season", "where", "is", "rules", "name")}
    return statistics.at(**choices, column=list(dict.fromkeys(filter(None, ask.every("column")))))


@statistics.action
def replace_files(ask: Ask) -> str:
    _how_to_read(ask)
    _keep_uploads(ask, Path(ask["folder"]))
    return statistics.at(folder=ask["folder"], name=ask["name"])


@statistics.action
@unfinished.may_begin_again
def fit(ask: Ask) -> str:
    config = workspace.inside(ask["rules"]) if ask["rules"] else None
    if config and ask["rules"] in ERAS and not config.exists():
        workspace.write(config, (CONFIGS / config).read_bytes())
    out = workspace.unused(LEAGUES / workspace.as_a_name(ask["name"]), work.works)
    fitting = Command("make-league", **_how_to_read(ask), config=config, out=out)
    address = folder.write(out, f"Cards for {ask['name'] or out.name}", fitting)
    unfinished.keep(work.works[out.as_posix()], fit, ask)
    return address


def _above(name: str, cards: League) -> list[tuple[str, str]]:
    title = cards.name if name in BUILTIN else Found(Path(name), "league").title
    return [("Cards", leagues.at()), (title, league.at(folder=name))]


@area.page("/cards/league")
def league(ask: Ask) -> dict[str, Any]:
    setup = RuleSet(ask["folder"]).setup
    cards = setup.league
    team = next((team for team in cards.teams if team.team == ask["team"]), cards.teams[0])
    numbers = {id(card): number for number, card in enumerate(cards.players)}
    *above, (title, _) = _above(ask["folder"], cards)
    return {
        "title": title,
        "above": above,
        "cards": cards,
        "team": team,
        "teams": names_of(sorted(cards.teams, key=lambda team: team.name)),
        "faces": {numbers[id(face.card)]: face for face in faces_of(setup, team)},
        "sets": set_choices(),
        "is_real": any(card.real for card in cards.skaters),
    }


@on_any_page
def replay_the_season(ask: Ask) -> str:
    cards = workspace.league(ask["league"])
    out = folder.new_result(f"{Path(ask['league']).name} replayed")
    playing = Command("run", league=ask["league"], seasons=SEASONS_TO_CHECK, out=out)
    return folder.play("run", cards.name, playing, part="Real against simulated")


def _card_asked_for(ask: Ask, cards: League) -> tuple[type[Player], Skater | Goalie | None]:
    if ask["card"] in ("skater", "goalie"):
        return Skater if ask["card"] == "skater" else Goalie, None
    number = ask.number("card")
    if ask["whose"]:  # a card that was added since the form was shown may have moved it
        number = next((number for number, card in enumerate(cards.players) if _whose(card) == ask["whose"]), None)
    if number is None or number >= len(cards.players):
        raise InputError(f"{cards.name} has no such card.")
    return type(found := cards.players[number]), found


def _whose(card: Player) -> str:
    return f"{card.team} {card.first_game} {card.person}"


def _is_the_users(name: str) -> bool:
    """A built-in league, or a run's own copy, is never changed."""
    with suppress(InputError):
        refuse_part_of_a_run(Path(name))
        return name not in BUILTIN
    return False


@area.page("/cards/card")
def card(ask: Ask) -> dict[str, Any]:
    setup = RuleSet(ask["folder"]).setup
    cards = setup.league
    kind, shown = _card_asked_for(ask, cards)
    names = readers_of(kind, ())
    cells = {name: "" if cell is None else cell for name, cell in cells_of(shown).items()} if shown else {}
    team = next((it for it in cards.teams if it.team == cells.get("team", ask["team"])), cards.teams[0])
    return {
        "title": shown.name if shown else f"A new {ask['card']}",
        "above": [*_above(ask["folder"], cards), (team.name, league.at(folder=ask["folder"], team=team.team))],
        "face": next((face for face in faces_of(setup, team) if face.card is shown), None),
        "cells": {"team": team.team, "shot_stars": 0.0} | cells,
        "version": hash(repr(shown)),
        "whose": _whose(shown) if shown else "",
        "teams": names_of(cards.teams),
        "ratings": {name: about for name, about in RATINGS.items() if name in names},
        "columns": {column: title for column, title in COLUMNS.items() if f"{column}_2" in names},
        "rolls": ROLLS,
        "is_the_users": _is_the_users(ask["folder"]),
    }


@card.action
def save_card(ask: Ask) -> str:
    name, cards = ask["folder"], workspace.league(ask["folder"])
    kind, old = _card_asked_for(ask, cards)
    readers = {column: read for column, read in readers_of(kind, cards.teams).items() if column in ask.form}
    read = {column: ask.read(column, reader) for column, reader in readers.items()}
    first = {fault: column for column, fault in reversed(ask.faults.items())}  # or a blank card is a wall of them
    ask.faults = {column: fault if first[fault] == column else "This too." for column, fault in ask.faults.items()}
    ask.check()
    if ask["version"] != str(hash(repr(old))):
        raise InputError("This card has been changed elsewhere since the page was shown. Save again to replace that.")
    cells = {column: value if isinstance(value, str) else ask[column] for column, value in read.items()}
    number = None if old is None or ask["as"] == "new" else cards.players.index(old)
    index = number and number - len(cards.skaters) * (kind is Goalie)
    if isinstance(old, Skater) and (old.team, old.positions) != (read["team"], read["positions"]):
        cells["line"] = ""  # his place was in other lines
    place = Path(name)
    if not _is_the_users(name):
        place = workspace.unused(LEAGUES / workspace.as_a_name(f"my {cards.name}"))
        workspace.write_all(place, with_their_record(league_files(cards)))
    try:
        workspace.write_all(place, with_a_card(place, cards, kind, index, cells))
    except InputError:
        if place != Path(name):
            workspace.delete(place)
        raise
    newest = len(cards.skaters if kind is Skater else cards.players)
    return card.at(folder=workspace.league_name(place), card=newest if number is None else number, saved=1)
