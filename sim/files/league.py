"""A league folder: reading, checking and writing it."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import Field

from sim.files import cards
from sim.files.charts import DATA, full_charts, read_charts, with_entries
from sim.files.checksums import MADE, is_ours, sha256
from sim.files.headers import Kind, Need
from sim.files.rule_files import FOLDER, copies_of, read_copy, rule_named
from sim.files.schedule import read_schedule, schedule_csv
from sim.files.table import read_table
from sim.files.text import as_toml, check_within, on_disk, read_text, read_toml
from sim.files.writer import DRAFTS, Files, write_files
from sim.model.charts import apart_from_charts
from sim.model.errors import InputError, Problems
from sim.model.league import (
    MAX_GAMES_A_TEAM,
    MAX_TEAMS,
    MIN_DEFENSEMEN,
    MIN_FORWARDS,
    Charts,
    League,
    Player,
    Skater,
    Team,
)
from sim.model.rosters import check_rosters
from sim.model.settings import FILES, Format, HouseNumbers, Name, Rules, Season, Section, checked, whole
from sim.model.values import text
from sim.model.words import shown

BUILTIN = {"builtin": DATA / "league", "builtin-modern": DATA / "league-modern"}
NEEDED_FILES = ("league.toml", "teams.csv", "skaters.csv", "goalies.csv")
CARD_FILES = ("skaters.csv", "goalies.csv")
MAKER = "hockeysim make-league"
MAX_CODE = 40
_TEAM_HEADERS = {
    "team": "team, code",
    "name": "name, team name",
    "conference": "conference, conf",
    "division": "division, div",
}
_TEAM_TABLE = Kind("table of teams", _TEAM_HEADERS, (Need("team", ("team",)),), ours=True)


class LeagueFile(Section):
    """league.toml."""

    format: Format = 1
    name: Name = ""
    season_games: Annotated[int, whole(1, MAX_GAMES_A_TEAM)]
    forwards: Annotated[int, whole(MIN_FORWARDS, 12)] = 11
    defensemen: Annotated[int, whole(MIN_DEFENSEMEN, 6)] = 5
    season: Season = Field(default_factory=Season)
    rules: Rules = Field(default_factory=Rules)
    house: HouseNumbers = Field(default_factory=dict)
    fitted_under: Rules | None = None


def folder_of(league: Path | str) -> Path:
    return BUILTIN[league] if isinstance(league, str) and league in BUILTIN else on_disk(Path(league))


def teams_of(league: Path | str) -> tuple[Team, ...]:
    """Without waiting for its cards to be read."""
    return _read_teams(_files(folder_of(league))["teams.csv"])


def read_league(folder: Path | str) -> League:
    """The league in a folder, or a built-in one by its name."""
    folder = folder_of(folder)
    files = _files(folder)
    _warn_of_unread_tables(sorted(folder.iterdir()), files)
    season_games = 0
    with Problems() as problems:
        with problems.gathered():
            about, charts = _read_league_file(files["league.toml"])
            season_games = about.season_games
            house = tuple(read_copy(rule_named(name, on_disk(folder / name))) for name in about.rules.house)
        teams: tuple[Team, ...] = ()
        with problems.gathered():
            teams = _read_teams(files["teams.csv"])
        if teams:
            with problems.gathered():
                skaters = cards.read_skaters(files["skaters.csv"], teams)
            with problems.gathered():
                goalies = cards.read_goalies(files["goalies.csv"], teams)
            with problems.gathered():
                schedule = read_schedule(files["schedule.csv"], teams, season_games) if "schedule.csv" in files else ()
    persons = {player.person for player in skaters + goalies}
    league = League(
        name=about.name or folder.resolve().name,
        season_games=about.season_games,
        forwards=about.forwards,
        defensemen=about.defensemen,
        teams=teams,
        skaters=cards.with_persons(skaters, persons),
        goalies=cards.with_persons(goalies, persons),
        schedule=schedule,
        settings=league_settings(about.model_dump(exclude_unset=True)),
        charts=charts,
        house=house,
        fitted_under=about.model_dump(mode="json", exclude_unset=True).get("fitted_under"),
        edited=(folder / MADE).is_file() and not all(is_ours(folder, files[name].name, MAKER) for name in CARD_FILES),
        notice=read_text(files["notice.txt"]) if "notice.txt" in files else "",
    )
    check_rosters(league, str(folder))
    # make-league has not always recorded the rules, but an unedited league.toml still has them. A draft's cards,
    # which have no real figures, were fitted in other leagues.
    if league.fitted_under is None and skaters[0].real and is_ours(folder, files["league.toml"].name, MAKER):
        return league.as_fitted()
    return league


def with_a_card(folder: Path, league: League, kind: type[Player], index: int | None, cells: Mapping[str, str]) -> Files:
    """The files of the league in `folder` that change with a card, as `cards.with_card` has it. They are checked."""
    name, read = ("skaters", cards.read_skaters) if kind is Skater else ("goalies", cards.read_goalies)
    old = _files(folder)[f"{name}.csv"]
    content = cards.with_card(old, kind, index, cells)
    with TemporaryDirectory(prefix=DRAFTS, dir=folder) as drafts:
        (draft := Path(drafts, f"{name}.csv")).write_bytes(content)
        try:
            changed: dict[str, Any] = {name: read(draft, league.teams)}
        except InputError as error:
            raise InputError(error.text.replace(str(draft), str(old))) from None
    check_rosters(replace(league, **changed), str(folder))
    return {old.name: None} | {f"{name}.csv": content}


def write_league(league: League, folder: Path | str) -> None:
    """Write a folder that reads back as this league, in place of any league that is there."""
    write_files(Path(folder), league_files(league))


def with_their_record(files: Files) -> Files:
    """By which edits to a made league are known."""
    digests = {name: sha256(content) for name, content in sorted(files.items()) if content}
    return {MADE: json.dumps({"format": 1, "sha256": digests}, indent=2).encode() + b"\n", **files}


def league_files(league: League) -> Files:
    settings = league_settings(dict(league.settings))
    if league.charts:
        settings["rules"] = settings.get("rules", {}) | {"charts": "charts.toml"}
    if league.house:
        settings["rules"] = settings.get("rules", {}) | {"house": [f"{FOLDER}/{it.file_name}" for it in league.house]}
    if league.fitted_under is not None:
        settings["fitted_under"] = league.fitted_under
    about = {key: getattr(league, key) for key in ("name", "season_games", "forwards", "defensemen")}
    return {
        **copies_of(league.house),
        "teams.csv": cards.csv_with_real(["team", "name", "conference", "division"], [*map(vars, league.teams)]),
        "skaters.csv": cards.skaters_csv(league.skaters),
        "goalies.csv": cards.goalies_csv(league.goalies),
        "schedule.csv": schedule_csv(league.schedule) if league.schedule else None,
        "NOTICE.txt": league.notice.encode() or None,
        "charts.toml": as_toml(league.charts) if league.charts else None,
        "league.toml": as_toml(about | settings),
    }


def league_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Those of some settings that a league keeps as its own: [season], [rules] and [house], without any file's path."""
    tables = {
        table: {key: value for key, value in settings.get(table, {}).items() if key not in FILES and value is not None}
        for table in ("season", "rules", "house")
    }
    return {table: keys for table, keys in tables.items() if keys}


def warn_of_unused_charts(folder: Path | str, used: Iterable[Path]) -> None:
    """Charts are not read just for being in the folder. `used` are the files that a config or an option names."""
    path = on_disk(Path(folder)) / "charts.toml"
    if folder in BUILTIN or not path.is_file() or any(path.samefile(other) for other in used if other.exists()):
        return
    about, _ = _read_league_file(_files(path.parent)["league.toml"])
    if about.rules.charts is None or not path.samefile(on_disk(path.parent / about.rules.charts)):
        advice = 'to play by it, put charts = "charts.toml" under [rules] in league.toml'
        warnings.warn(f"{path} is not used; {advice}", stacklevel=2)


def _files(folder: Path) -> dict[str, Path]:
    """A league's files by their usual names. Any letter case will do, and a workbook where there is no CSV file."""
    check_within(folder)
    try:
        paths = sorted(folder.iterdir())
    except (OSError, ValueError) as error:
        why = "there is no such folder" if not os.path.lexists(folder) else getattr(error, "strerror", error)
        kinds = f"{', '.join(BUILTIN)} or a folder with {', '.join(NEEDED_FILES)}"
        raise InputError(f"{folder}: {why}; a league is {kinds}") from None
    files = {path.name.lower(): path for path in paths}
    files = {name.replace(".xlsx", ".csv"): path for name, path in files.items()} | files
    if missing := [name for name in NEEDED_FILES if name not in files]:
        raise InputError(f"{folder} is not a league folder: it has no {' or '.join(missing)}")
    return files


def _warn_of_unread_tables(paths: list[Path], files: dict[str, Path]) -> None:
    """Save As leaves skaters.xlsx beside skaters.csv, and Notepad makes schedule.csv.txt."""
    for path in paths:
        table = path.name.lower().partition(".")[0]
        if table not in ("teams", "skaters", "goalies", "schedule") or not path.is_file():
            continue
        read = files.get(f"{table}.csv")
        if read is None:
            warnings.warn(f"{path} is not read; to play it, save it as {table}.csv or {table}.xlsx", stacklevel=2)
        elif read.is_file() and path.stat().st_mtime > read.stat().st_mtime:
            warnings.warn(f"{path} is newer than {read.name}, but only {read.name} is read", stacklevel=2)


def _read_league_file(path: Path) -> tuple[LeagueFile, Charts]:
    """league.toml, and the chart keys that it gives, in a file or by itself."""
    table, entries = apart_from_charts(read_toml(path), str(path))
    about = checked(LeagueFile, table, str(path))
    file = about.rules.charts and on_disk(path.parent / about.rules.charts)
    charts = with_entries(read_charts(file) if file else {}, entries)
    full_charts(charts, where=str(path if entries else file))
    return about, charts


def _read_teams(path: Path) -> tuple[Team, ...]:
    table = read_table(path, _TEAM_TABLE, MAX_TEAMS)
    codes = table.column("team", text(MAX_CODE))
    names, conferences, divisions = map(table.names, ("name", "conference", "division"))
    real, own = cards.read_real(table), cards.read_own(table)
    firsts: dict[str, int] = {}
    for index, code in enumerate(codes):
        if code and (first := firsts.setdefault(code.casefold(), index)) != index:
            row = table.rows[first][0]
            table.fault(index, "team", f"{shown(code)} is also in row {row}; give each team its own code")
    table.check()
    if len(codes) < 2:
        raise InputError(f"{path}: a league needs at least 2 teams, and this has {len(codes)}")
    columns = zip(codes, names, _one_spelling(conferences), _one_spelling(divisions), real, own, strict=True)
    return tuple(
        Team(team=code, name=name or code, conference=conference, division=division, real=figures, own=cells)
        for code, name, conference, division, figures, cells in columns
    )


def _one_spelling(names: list[str]) -> list[str]:
    """East and EAST are one conference."""
    firsts: dict[str, str] = {}
    return [firsts.setdefault(name.casefold(), name) for name in names]
