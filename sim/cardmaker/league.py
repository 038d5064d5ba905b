"""`sim.make_league`."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sim.cardmaker.decks import made_decks
from sim.cardmaker.draft import draft_league
from sim.cardmaker.fit import CardMaker
from sim.cardmaker.invented import invented_season
from sim.display.blocks import Block, Paragraph
from sim.display.results import Shown
from sim.files.checksums import MADE, is_ours
from sim.files.config import Config, layer_of, merged, setup_for
from sim.files.league import MAKER, league_files, league_settings, with_their_record
from sim.files.rule_files import copies_of
from sim.files.writer import write_files
from sim.importers.databank import read_databank
from sim.importers.eras import THREE_ON_THREE
from sim.importers.real import RealSeason
from sim.importers.seasons import season_name
from sim.importers.tables import read_season
from sim.model.errors import Advice, InputError, a_path
from sim.model.house import House
from sim.model.league import League
from sim.model.words import OVERWRITE, a_few, in_python, option
from sim.runs.claims import refuse_foreign, refuse_part_of_a_run
from sim.runs.folder import STORED_LEAGUE, RunFolder
from sim.runs.pool import Pool, progress_bar

_LEAGUE_FILES = {name.lower() for name in (*STORED_LEAGUE, MADE)}


def check_room(folder: Path, overwrite: bool, sources: list[Path], house: House = ()) -> None:
    """Refuses a folder in which saving would lose something. `sources` are the files that the league is made from."""
    refuse_part_of_a_run(folder)
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{option('out', folder)}: {nearest} is a file; name a new or empty folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{option('out', folder)}: {nearest} cannot be written to; name another folder")
    if nearest != folder:
        return
    if RunFolder(folder).holds_a_run():
        raise InputError(f"{option('out', folder)} holds a run; a league needs a folder of its own")
    replaced = _league_files(folder)
    if read := [path.name for path in replaced if any(path.resolve() == source.resolve() for source in sources)]:
        raise InputError(
            f"{option('out', folder)} holds {a_few(read)}, which the league is made from; name another folder"
        )
    if folders := [path.name for path in replaced if path.is_dir()]:
        raise InputError(
            f"{option('out', folder)} has a folder named {a_few(folders)}, as a league's file is; name another"
        )
    if overwrite:
        return
    if not (folder / MADE).is_file():
        advice = f"name a new or empty folder, or add {OVERWRITE} to replace any league files there and leave the rest"
        refuse_foreign(folder, "league that make-league wrote", advice)
    copies = copies_of(house)
    others = [
        name for name, copy in copies.items() if (folder / name).is_file() and (folder / name).read_bytes() != copy
    ]
    there = [*(path.name for path in replaced if path.name != MADE), *others]
    if edited := [name for name in there if not is_ours(folder, name, MAKER)]:
        raise InputError(
            f"{option('out', folder)} holds a league whose {a_few(edited)} changed after it was made; "
            f"name another folder, or add {OVERWRITE} to lose those changes"
        )


def save_league(league: League, folder: Path) -> None:
    """Other files in the folder stay as they are."""
    files = league_files(league)
    old = _league_files(folder) if folder.is_dir() else []
    respelled = {path.name: None for path in old if path.name not in files}  # such as Skaters.csv
    write_files(folder, {**respelled, **with_their_record(files)})


def _league_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.lower() in _LEAGUE_FILES)


# Each source of statistics: the arguments that it needs, and those that it also takes.
_SOURCES = {
    "rosters": (("from_leagues", "rosters"), ()),
    "draft": (("from_leagues", "draft"), ()),
    "invented": (("invented",), ()),
    "databank": (("databank", "season"), ("league", "schedule", "columns", "where")),
    "skaters": (("skaters", "goalies"), ("schedule", "teams", "season", "columns", "where")),
}
_FLAGS = {"from_leagues": "from", "columns": "column"}


@dataclass(frozen=True, repr=False)
class MadeLeague(Shown):
    """A league that has just been written. It stands for its folder, as in `sim.run(league=made)`."""

    folder: Path
    name: str
    _sentences: tuple[str, ...]
    notice: str  # what the source of the statistics asks to have shown

    @property
    def summary(self) -> tuple[str, ...]:
        """What was read, estimated and written, a sentence each."""
        return tuple(map(in_python, self._sentences))

    def __fspath__(self) -> str:
        return str(self.folder)

    def view(self) -> list[Block]:
        return [Paragraph(text) for text in (*self._sentences, self.notice) if text]


def make_league(
    out: Path | str,
    *,
    skaters: Path | str | None = None,
    goalies: Path | str | None = None,
    schedule: Path | str | None = None,
    teams: Path | str | None = None,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, str | int | Sequence[str | int]] | None = None,
    databank: Path | str | None = None,
    league: str | None = None,
    invented: bool = False,
    from_leagues: Iterable[Path | str] | Path | str = (),
    rosters: Path | str | None = None,
    draft: int | None = None,
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    quiet: bool = False,
) -> MadeLeague:
    """Makes a league of cards from a real season's statistics, and writes it to the folder `out`.

    Give tables of `skaters` and `goalies`, or the Hockey `databank` folder and a `season` such as "1985-86". The cards
    are fitted under the rules of `config` and `settings`, and the league keeps those rules. `columns` says
    what a header means, as in {"Skott": "shots"}, or that it is to be left alone, as in {"Year": "ignore"}. `where`
    picks rows by a cell or any of several, as in {"League": "Premier"}.

    For a draft league, give `from_leagues`, whose cards are used as they are, and either a sheet of `rosters` or the
    number of teams to `draft`.
    """
    named = {"skaters": skaters, "goalies": goalies, "schedule": schedule, "teams": teams, "databank": databank}
    paths = {name: a_path(name, value) for name, value in (named | {"rosters": rosters}).items() if value is not None}
    folders = (
        from_leagues if isinstance(from_leagues, Iterable) and not isinstance(from_leagues, str) else [from_leagues]
    )
    others = {
        "season": season and str(season),
        "league": league,
        "columns": _columns(columns),
        "where": _where(where),
        "invented": invented or None,
        "from_leagues": [a_path("from_leagues", each) for each in folders] or None,
        "draft": draft,
    }
    given: dict[str, Any] = paths | {name: value for name, value in others.items() if value is not None}
    source, folder = _source(given), a_path("out", out)
    pool = Pool(workers)
    wanted = Config(config, {"settings": settings})
    rules, charts, house = league_settings(wanted.given), wanted.charts(made_decks()), wanted.house()
    sources = [*paths.values(), *([Path(config)] if config else []), *(Path(databank).glob("*") if databank else [])]
    sources += [file for each in given.get("from_leagues", ()) for file in each.glob("*")]
    check_room(folder, overwrite, sources, house)

    if "from_leagues" in given:
        made = draft_league(given["from_leagues"], given[source], folder.resolve().name, pool, quiet, warnings.warn)
        charts = wanted.charts(made.charts)
        made = replace(made, settings=merged([made.settings, rules]), charts=charts, house=house or made.house)
        return _saved_draft(made, folder, overwrite, sources)
    real = _read(source, given, rules.get("season", {}).get("points", {}))
    rules, on_the_rules = _for_its_era(real, rules, layer_of(settings or {}).given.get("rules", {}))
    maker = CardMaker(real, rules, charts, house)
    for warning in real.warnings:
        warnings.warn(Advice(warning), stacklevel=2)
    with progress_bar("Fitting cards", maker.seasons, quiet=quiet) as advance:
        made = maker.fit(advance, pool).as_fitted()
    check_room(folder, overwrite, sources, house)  # again, as a card may have been edited meanwhile
    save_league(made, folder)
    leave = f": play it with {option('trust_rules', True)}"
    kept = [f"It was fitted under the house rule {it.path}, and keeps a copy{leave}." for it in house]
    on_the_rules += [] if source == "invented" else _config_that_suits(real, made)
    summary = (*real.summary, *maker.rates.estimates, *on_the_rules, _wrote(made, folder), *kept)
    return MadeLeague(folder, made.name, summary, made.notice)


def _for_its_era(real: RealSeason, settings: dict[str, Any], by_name: Mapping[str, Any]) -> tuple[dict, list[str]]:
    """A config serves many seasons, so its three on three is left out of those that had none, unless asked for."""
    too_early = (real.nhl_year or THREE_ON_THREE) < THREE_ON_THREE
    if not too_early or not settings.get("rules", {}).get("open_ice_overtime") or "open_ice_overtime" in by_name:
        return settings, []
    asking = option("settings", {"rules.open_ice_overtime": True}, flag="set")
    said = f"Overtime is not three on three, which came in {season_name(THREE_ON_THREE)}; {asking} makes it so."
    return merged([settings, {"rules": {"open_ice_overtime": False}}]), [said]


def _config_that_suits(real: RealSeason, made: League) -> list[str]:
    had_ties = real.settings.get("rules", {}).get("shootout") == "none"
    name, its_rule = ("vintage", "goalie_form") if had_ties else ("modern", "shift_chart")
    if made.settings.get("rules", {}).get(its_rule):
        return []
    return [f"For games that go as this season's did, make it with {option('config', f'configs/{name}.toml')}."]


def _wrote(made: League, folder: Path) -> str:
    return f"Wrote {made.name} to {folder}: {len(made.teams)} teams and {len(made.players):,} cards."


def _saved_draft(made: League, folder: Path, overwrite: bool, sources: list[Path]) -> MadeLeague:
    season = setup_for(made).settings.season
    check_room(folder, overwrite, sources, made.house)
    save_league(made, folder)
    summary = (
        _wrote(made, folder),
        f"The teams are {', '.join(f'{team.name} ({team.team})' for team in made.teams)}.",
        f"Each plays {season.games} games"
        + (f", and {season.playoff_teams} make the playoffs." if season.playoffs != "none" else "."),
    )
    return MadeLeague(folder, made.name, summary, made.notice)


def _source(given: dict[str, Any]) -> str:
    def named(name: str) -> str:
        return option(name, flag=_FLAGS.get(name, ""))

    if ("from_leagues" in given) != ("rosters" in given or "draft" in given):
        raise InputError(
            f"a draft league needs {named('from_leagues')}, and either {named('rosters')} or {named('draft')}"
        )
    source = next((name for name in _SOURCES if name in given), "skaters")
    needed, optional = _SOURCES[source]
    if any(name not in given for name in needed):
        raise InputError(
            f"making a league needs {named('skaters')} and {named('goalies')}, "
            f"or {named('databank')} and {option('season', '1974-75')}"
        )
    if stray := [named(name) for name in given if name not in (*needed, *optional)]:
        raise InputError(f"{' and '.join(stray)} cannot be used with {named(source)}; leave out one or the other")
    return source


def _columns(columns: Any) -> Mapping[str, str] | None:
    if columns and not (
        isinstance(columns, Mapping) and all(isinstance(text, str) for text in (*columns, *columns.values()))
    ):
        raise InputError('columns must give a meaning for each header, as in {"Skott": "shots"}')
    return columns or None


def _where(where: Any) -> dict[str, list[str]] | None:
    if not where:
        return None
    if isinstance(where, Mapping):
        picks = {header: cells if isinstance(cells, list | tuple) else [cells] for header, cells in where.items()}
        if all(isinstance(header, str) and cells for header, cells in picks.items()):
            return {header: list(map(str, cells)) for header, cells in picks.items()}
    raise InputError('where must give a cell, or a list of them, for each header, as in {"League": "Premier"}')


def _read(source: str, given: dict[str, Any], points: Mapping[str, int]) -> RealSeason:
    if source == "invented":
        return invented_season()
    if source == "databank":
        return read_databank(given.pop("databank"), **given, points=points)
    return read_season(**given, points=points)
