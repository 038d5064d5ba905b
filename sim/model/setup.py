"""Everything that a run is played with, put together and checked, and how two such setups differ."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sim.model import schedule as playoffs
from sim.model.errors import InputError, Problems
from sim.model.house import Column, House, check_house, declared, house_files, house_numbers
from sim.model.league import Charts, Fixture, League
from sim.model.rosters import apply_moves
from sim.model.schedule import games_by_team, make_schedule
from sim.model.settings import Season, Settings
from sim.model.values import as_number
from sim.model.words import did_you_mean, shown

_PATHS = ("league", "out", "rules.charts", "rules.house")
_MOST_LISTED = 10


@dataclass(frozen=True)
class Setup:
    settings: Settings  # season.games and season.playoff_teams are never None here
    source: League  # as it was read
    league: League  # after the moves
    charts: Charts
    kept: tuple[Fixture, ...]  # games whose scores stand (rule 14.6)
    to_play: tuple[Fixture, ...]  # the others, without scores
    notes: tuple[str, ...] = ()  # sentences for the user
    house: House = ()  # the user's own rules; `settings.house` has every number that they declare
    as_written: bool = False  # see `resolved`


def resolved(source: League, settings: Settings, charts: Charts, house: House = (), as_written: bool = False) -> Setup:
    """`as_written` plays as runs once were: every 0-0 is a tie, and spans take the kept games to come first."""
    season, notes = settings.season, []
    schedule = source.schedule if as_written else _without_impossible_scores(source, settings)
    games = max(games_by_team(source.schedule).values(), default=season.games or source.season_games)
    if season.games not in (None, games):
        notes.append(f"season.games = {season.games} is not used, as the league has a schedule.csv.")
    season = season.model_copy(
        update={
            "games": games,
            "playoff_teams": playoffs.playoff_places(source, season),
            "keep_results": season.keep_results or season.keep_until is not None,
        }
    )
    playoffs.rounds(source, season)
    kept, to_play = _split(schedule or make_schedule(source.teams, games), season)
    if season.keep_results:
        until = f" up to {season.keep_until}" if season.keep_until else ""
        stand = f"The scores of {len(kept):,} games{until} stand" if kept else f"The schedule has no scores{until}"
        notes.append(f"{stand}, and {len(to_play):,} games are left to play.")
        if schedule is not source.schedule:
            notes.append("A 0-0 in the schedule is a game still to be played, as this league has shootouts.")
    league, moves = apply_moves(source if schedule is source.schedule else replace(source, schedule=schedule), settings)
    check_house(house)
    notes += [*moves, *_on_house_rules(house, league)]
    rules = settings.rules.model_copy(update={"house": [file.path for file in house]})
    numbers = house_numbers(house, settings.house)
    settings = settings.model_copy(update={"season": season, "rules": rules, "house": numbers})
    return Setup(settings, source, league, charts, kept, to_play, tuple(notes), house, as_written)


def trusting(setup: Setup) -> Setup:
    """With leave to run its rule files, wherever they came from."""
    return replace(setup, house=tuple(replace(file, trusted=True) for file in setup.house))


def own_column(league: League, name: str, column: Column) -> list[float]:
    """A column of the user's own, for each card and then each team. With no default, it is NaN in a file without it."""
    figures: list[float] = []
    files: tuple[Any, ...] = league.skaters, league.goalies, league.teams
    with Problems() as problems:
        for owners in files:
            cells = [owner.own.get(name.lower(), "") for owner in owners]
            blank = column.default if column.default is not None else 0 if any(cells) else math.nan
            for owner, written in zip(owners, cells, strict=True):
                if (figure := as_number(written) if written else blank) is None:
                    problems.add(
                        f"{owner.name} ({owner.team}) has {name} = {shown(written)}, and a rule needs a number"
                    )
                figures.append(float(figure or 0))
    return figures


def _on_house_rules(house: House, league: League) -> list[str]:
    names = [file.file_name + " (as shipped)" * file.is_shipped for file in house]
    notes = [f"House rules: {', '.join(names)}."] if house else []
    if not any(game.date for game in league.schedule):
        notes += [
            f"{file.file_name} reads dates, and the schedule has none, so what depends on them does nothing."
            for file in house
            if file.reads_dates
        ]
    there = dict.fromkeys(name for owner in (*league.players, *league.teams) for name in owner.own)
    for file, name, column in declared(house, Column):
        own_column(league, name, column)
        if name.lower() not in there:
            lacks = f"{file.file_name} reads a column {name}, and no card or team of {league.name} has a number in one"
            if column.default is None:
                advice = f"{did_you_mean(name, there)} Or add it" if there else "add it"
                raise InputError(f"{lacks}; {advice} to skaters.csv, goalies.csv or teams.csv")
            notes.append(f"{lacks}, so it is {column.default:g} for all.")
    return notes


def _without_impossible_scores(league: League, settings: Settings) -> tuple[Fixture, ...]:
    """Rule 14.6. Turning shootouts off for one run makes no ties of the 0-0s in a season that has had shootouts."""
    had_shootouts = any(game.ending == "SO" for game in league.schedule)
    rule = league.settings.get("rules", {}).get("shootout")
    may_tie = rule == "none" or (settings.rules.shootout == "none" and not had_shootouts)
    if may_tie or not any(game.goalless for game in league.schedule):
        return league.schedule
    return tuple(game.unplayed() if game.goalless else game for game in league.schedule)


def _split(schedule: tuple[Fixture, ...], season: Season) -> tuple[tuple[Fixture, ...], tuple[Fixture, ...]]:
    """The games that are kept, and those that are played."""
    until = season.keep_until
    undated = [game for game in schedule if not game.date]
    if until and (len(undated) == len(schedule) or any(game.home_goals is not None for game in undated)):
        raise InputError(
            f"season.keep_until = {until} needs a schedule.csv with a date for every game that has a score; "
            "add the dates, or use season.keep_results to keep every score"
        )
    kept, to_play = [], []
    for game in schedule:
        if season.keep_results and game.home_goals is not None and not (until and game.date and game.date > until):
            kept.append(game)
        else:
            to_play.append(game.unplayed())
    return tuple(kept), tuple(to_play)


class Difference(NamedTuple):
    key: str
    old: Any
    new: Any


def differences(a: Setup, b: Setup) -> list[Difference]:
    """Every setting, chart key and part of the league in which `b` is not `a`. Where a file is does not count."""
    settings = _changes(flat(a.settings.model_dump(mode="json")), flat(b.settings.model_dump(mode="json")))
    found = [change for change in settings if change.key not in _PATHS]
    for table, keys in a.charts.items():
        found += _changes(keys, b.charts[table], f"charts.{table}.")
    found += _rule_changes(a, b)
    return found + list(_league_changes(a.source, b.source))


def _rule_changes(a: Setup, b: Setup) -> list[Difference]:
    old, new = ([file.file_name for file in setup.house] for setup in (a, b))
    if old != new:
        return [Difference("rules.house", ", ".join(old) or "none", ", ".join(new) or "none")]
    was, now = house_files(a.house), house_files(b.house)
    return [Difference(name, "one text", "another") for name in now if was.get(name) != now[name]]


def flat(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Tables within tables, by dotted names."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        found |= flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {prefix + key: value}
    return found


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> list[Difference]:
    keys = {**old, **new}
    return [Difference(prefix + key, old.get(key), new.get(key)) for key in keys if old.get(key) != new.get(key)]


def _league_changes(a: League, b: League) -> Iterator[Difference]:
    for key in ("name", "season_games", "forwards", "defensemen"):
        yield from _changes({key: getattr(a, key)}, {key: getattr(b, key)}, "league.")
    for key, noun in (("teams", "teams"), ("skaters", "skaters"), ("goalies", "goalies"), ("schedule", "games")):
        old, new = getattr(a, key), getattr(b, key)
        if len(old) != len(new):
            yield Difference(f"league.{key}", f"{len(old):,} {noun}", f"{len(new):,} {noun}")
        elif rows := [row for row in range(len(old)) if old[row] != new[row]]:
            cells = [cell for row in rows[: _MOST_LISTED + 1] for cell in _row_changes(key, row, old, new)]
            summary = Difference(f"league.{key}", f"{len(old):,} {noun}", f"{len(rows):,} of them changed")
            yield from cells if len(cells) <= _MOST_LISTED else [summary]


def _row_changes(key: str, row: int, old: Sequence[Any], new: Sequence[Any]) -> list[Difference]:
    label = row + 1 if isinstance(old[row], Fixture) else old[row].name
    was, now = (flat(vars(rows[row]) | {"own": {}}) for rows in (old, new))
    return _changes(was, now, f"league.{key}[{label}].")
