"""Turns the rows of a skaters' or goalies' table into stat lines, whose figures have one meaning each."""

import re
import statistics
from dataclasses import dataclass, replace

from sim.files.headers import squeezed
from sim.files.notes import Notes, count, listed
from sim.files.numbers import number_reader, time_reader
from sim.files.table import MAX_NAME, Table
from sim.model.errors import InputError, Problems, shown
from sim.model.league import MAX_GAMES_A_TEAM
from sim.realstats.headers import ASSISTS, GOALS, GOALS_AGAINST
from sim.realstats.positions import read_positions

Figures = dict[str, float]  # under the names of RealSkater's and RealGoalie's fields; unknown ones are absent

_SHARED = ("pim", "shootout_attempts", "shootout_goals")
_SPECIAL_TEAMS = ("pp_goals", "pp_assists", "sh_goals", "sh_assists")
SKATER_FIGURES = ("goals", "assists", "shots", *_SPECIAL_TEAMS, "faceoff_wins", "faceoff_losses", *_SHARED)
GOALIE_FIGURES = ("goals_against", "shots_against", "starts", *_SHARED)
_FOOTER = re.compile(r"(league|team|grand)?(averages?|avg|totals?|sum)|emptynet|bench")
_REFERENCE_ID = re.compile(r"[a-z.'_-]{3,7}\d\d")


@dataclass
class StatLine:
    """One row: a player's figures with one team, with several, or in all."""

    where: str
    name: str
    team: str
    games: int
    figures: Figures
    id: str = ""
    age: str = ""
    stint: int = 0
    positions: tuple[str, ...] = ()
    person: str = ""
    span: tuple[int | None, int | None] = (None, None)
    # Where the order of a traded player's teams is known: his games before and after this team.
    games_elsewhere: tuple[int, int] = (0, 0)


def skater_lines(table: Table, notes: Notes) -> list[StatLine]:
    table = _recognise_by_contents(_player_rows(table, notes))
    goalies = _goalie_rows(table)
    if goalies and all(goalies):
        raise InputError(
            f"{table.path} cannot serve as the skaters' table: it lists only goalies, so it has no column for "
            f"skaters' {GOALS.what} or {ASSISTS.what}. Are the two files swapped?"
        )
    if any(goalies):
        names = {name for name, goalie in zip(_names(table), goalies, strict=True) if goalie}
        notes.say(f"Left out {count(len(names), 'goalie')} listed in the skaters' table.")
    table = table.only(not goalie for goalie in goalies)
    lines = _skaters(_situation(table, "all"), notes)
    if "situation" in table and not any("pp_goals" in line.figures for line in lines):
        _add_special_teams(lines, table, notes)
    return lines


def goalie_lines(table: Table, notes: Notes) -> list[StatLine]:
    table = _player_rows(table, notes)
    skaters = [positions not in ((), ("G",)) for positions in map(read_positions, table.texts("position"))]
    if skaters and all(skaters):
        raise InputError(
            f"{table.path} cannot serve as the goalies' table: it lists only skaters, so it has no column for "
            f"goalies' {GOALS_AGAINST.what}. Are the two files swapped?"
        )
    if any(skaters):
        notes.say(f"Left out {count(sum(skaters), 'skater')} listed in the goalies' table.")
    table = _recognise_by_contents(_situation(table.only(not skater for skater in skaters), "all"))
    counts = (*GOALIE_FIGURES, "saves", *(("on_goal", "goals") if "on_goal" in table else ()))
    lines = _lines(table, counts, notes, goalies=True)
    if not any("goals_against" in line.figures or "goals" in line.figures for line in lines):
        notes.say("Goalies' goals against are worked out from their other figures.")
    with Problems() as problems:
        for line in lines:
            _settle_goals_against(line.figures, line.games)
            if line.figures.get("goals_against", 0) < 0:
                problems.add(f"{line.where}: {shown(line.name)} has more saves than shots against")
    if unknown := [line.name for line in lines if "goals_against" not in line.figures]:
        notes.say(f"Left out {count(len(unknown), 'goalie')} with no goals against given: {listed(unknown)}.")
    return [_keeping(line, GOALIE_FIGURES) for line in lines if "goals_against" in line.figures]


def _player_rows(table: Table, notes: Notes) -> Table:
    """Without footers and notes."""
    rows = zip(_names(table), table.texts("team"), table.texts("games"), strict=True)
    kept = [bool(name and (team or games)) and not _FOOTER.fullmatch(squeezed(name)) for name, team, games in rows]
    if others := kept.count(False):
        notes.say(f"Left out {count(others, 'row')} of {table.path.name} with no player, such as a footer.")
    return table.only(kept)


def _recognise_by_contents(table: Table) -> Table:
    """Settles the columns whose headers do not say enough."""
    columns = dict(table.columns)
    for column, label in enumerate(table.labels):
        if squeezed(label) == "p" and any(map(read_positions, table.cells_at(column))):  # and not points
            columns = {"position": column} | {key: at for key, at in columns.items() if at != column}
    ids = table.texts("id")
    if len(ids) > 2 and all(cell == str(number) for number, cell in enumerate(ids, ids[:1] != ["0"])):
        columns.pop("id", None)  # row numbers
    for column in table.other_columns():
        cells = table.cells_at(column)
        if sum(bool(_REFERENCE_ID.fullmatch(cell)) for cell in cells) > 0.9 * len(cells):
            columns.setdefault("id", column)
    if sum(bool(re.fullmatch(r"\d?[.,]\d*[1-9]\d*", cell)) for cell in table.texts("pp_goals")) > len(ids) / 4:
        del columns["pp_goals"]  # "PPG" as points per game
    return replace(table, columns=columns)


def _goalie_rows(table: Table) -> list[bool]:
    keepers = zip(*map(table.texts, ("saves", "save_pct", "goals_against_average")), strict=True)
    by_figures = [any(re.search("[1-9]", cell) for cell in cells) for cells in keepers]
    if "position" not in table and sum(by_figures) > len(by_figures) / 2:
        return [True] * len(by_figures)
    positions = map(read_positions, table.texts("position"))
    return [found == ("G",) if found else keeps for found, keeps in zip(positions, by_figures, strict=True)]


def _situation(table: Table, wanted: str) -> Table:
    """The rows for one strength, in a table that has a row for each."""
    situations = [squeezed(cell) for cell in table.texts("situation")]
    if not any(situations):
        return table
    kept = [situation.startswith(wanted) for situation in situations]
    if wanted == "all" and not any(kept):
        raise InputError(f"{table.where(0, 'situation')}: no row is for 'all' situations; season totals are needed")
    return table.only(kept)


def _add_special_teams(lines: list[StatLine], table: Table, notes: Notes) -> None:
    for prefix, situation in (("pp", "5on4"), ("sh", "4on5")):
        parts = _skaters(_situation(table, situation), Notes())
        by_player = {(part.id, part.name, part.team): part.figures for part in parts}
        for line in lines:
            if part := by_player.get((line.id, line.name, line.team)):
                line.figures |= {f"{prefix}_goals": part["goals"], f"{prefix}_assists": part["assists"]}
                notes.say("Power-play and short-handed scoring is that at 5 on 4 and at 4 on 5.")


def _skaters(table: Table, notes: Notes) -> list[StatLine]:
    extras = ("points", "first_assists", "second_assists", "pp_points", "sh_points")
    lines = _lines(table, (*SKATER_FIGURES, *extras), notes, goalies=False)
    blank, odd = [], []
    for line in lines:
        figures = line.figures
        if "first_assists" in figures and "second_assists" in figures:
            figures.setdefault("assists", figures["first_assists"] + figures["second_assists"])
        for prefix in ("", "pp_", "sh_"):
            points, goals = figures.get(f"{prefix}points"), figures.get(f"{prefix}goals")
            if points is not None and goals is not None:
                figures.setdefault(f"{prefix}assists", max(points - goals, 0))
        if "goals" not in figures or "assists" not in figures:
            blank.append(line.name)
        total = figures.setdefault("goals", 0) + figures.setdefault("assists", 0)
        if figures.get("points", total) != total:
            odd.append(line.name)
    if lines and len(blank) == len(lines):
        raise InputError(f"{table.path} cannot serve as the skaters' table: {GOALS.what} or {ASSISTS.what} is empty")
    if blank:
        notes.say(f"Blank goals or assists count as 0 for {listed(blank)}.")
    if odd:
        notes.warn(f"In {table.path.name}, goals and assists do not add up to the points of {listed(odd)}.")
    _drop_the_impossible(lines, table, notes)
    return [_keeping(line, (*SKATER_FIGURES, "plus_minus")) for line in lines]


def _drop_the_impossible(lines: list[StatLine], table: Table, notes: Notes) -> None:
    """A column that often contradicts the goals or assists means something else, such as SH for shots."""
    pairs = {key: (key, key[3:]) for key in _SPECIAL_TEAMS} | {"shots": ("goals", "shots")}
    for key, (part, whole) in pairs.items():
        wrong = sum(key in line.figures and line.figures[part] > line.figures[whole] for line in lines)
        if wrong > len(lines) / 10:
            label = table.label(key)
            notes.warn(f"Column {label} of {table.path.name} does not fit the players' scoring, and is not used.")
            for line in lines:
                line.figures.pop(key, None)


def _keeping(line: StatLine, keys: tuple[str, ...]) -> StatLine:
    return replace(line, figures={key: line.figures[key] for key in (*keys, "minutes") if key in line.figures})


def _settle_goals_against(figures: Figures, games: int) -> None:
    if "on_goal" in figures and "goals" in figures:
        figures.setdefault("goals_against", figures["goals"])
        figures.setdefault("shots_against", figures["on_goal"])
    shots, saves, stopped = figures.get("shots_against"), figures.get("saves"), figures.get("save_pct")
    while stopped and stopped > 1:  # 91.5, or 915
        stopped /= 10
    if "goals_against" not in figures:
        if shots is not None and saves is not None:
            figures["goals_against"] = shots - saves
        elif shots is not None and stopped is not None:
            figures["goals_against"] = round(shots * (1 - stopped))
        elif saves is not None and stopped:
            figures["goals_against"] = round(saves / max(stopped, 0.01) - saves)
        elif "goals_against_average" in figures:
            full_games = figures.get("minutes", 60 * games) / 60
            figures["goals_against"] = round(figures["goals_against_average"] * full_games)
        elif shots == 0:
            figures["goals_against"] = 0
        else:
            return
    if shots is None and saves is not None:
        figures["shots_against"] = saves + figures["goals_against"]
    elif shots is None and stopped is not None and stopped < 1:
        figures["shots_against"] = round(figures["goals_against"] / (1 - stopped))
    if figures.get("shots_against", float("inf")) < figures["goals_against"]:
        del figures["shots_against"]  # some tables write 0 for shots that nobody counted


def _lines(table: Table, counts: tuple[str, ...], notes: Notes, *, goalies: bool) -> list[StatLine]:
    for key in ("name", "id", "team", "first_name", "last_name"):
        table.names(key, MAX_NAME // 2 - 1 if key.endswith("_name") else MAX_NAME)
    games, stints = table.numbers("games"), table.numbers("stint")
    columns = {key: table.numbers(key) for key in counts if key in table}
    if goalies:
        columns |= {key: table.numbers(key, whole=False) for key in ("save_pct", "goals_against_average")}
    else:
        number = number_reader(table.texts("plus_minus"))
        columns["plus_minus"] = table.numbers(
            "plus_minus", lambda cell: 0.0 if cell in ("E", "EVEN") else number(cell), signed=True
        )
    columns["minutes"] = _minutes(table, games, notes, usual=(20, 75) if goalies else (4, 40))
    for index, played in enumerate(games):
        if played and played > MAX_GAMES_A_TEAM:
            table.fault(index, "games", f"{played:,.0f} is over the limit of {MAX_GAMES_A_TEAM:,}")
    table.check()
    texts = zip(_names(table), *map(table.texts, ("name", "id", "age", "team", "position")), strict=True)
    lines = [
        StatLine(
            where=table.where(index),
            name=name,
            team=team,
            games=int(games[index] or 0),
            figures={key: value for key, values in columns.items() if (value := values[index]) is not None},
            id=key or written.partition("\\")[2],
            age=age,
            stint=int(stints[index] or 0),
            positions=read_positions(position),
        )
        for index, (name, written, key, age, team, position) in enumerate(texts)
    ]
    if idle := sum(not line.games for line in lines):
        notes.say(f"Left out {count(idle, 'row')} of {table.path.name} with no games played.")
    return [line for line in lines if line.games]


def _minutes(table: Table, games: list[float | None], notes: Notes, usual: tuple[int, int]) -> list[float | None]:
    """Ice time in all. It may be in minutes or seconds, in all or a game: only one gives a `usual` game's minutes."""
    for key, ways in (("minutes", ((1, False), (60, False), (1, True))), ("minutes_a_game", ((1, True), (60, True)))):
        times = table.numbers(key, time_reader(table.texts(key)), whole=False)
        for unit, a_game in ways:
            minutes = [
                None if time is None or not played else time / unit * (played if a_game else 1)
                for time, played in zip(times, games, strict=True)
            ]
            known = [
                (total / played, int(played)) for total, played in zip(minutes, games, strict=True) if total and played
            ]
            # The regulars tell best, as a total and an average are alike for a player with one game.
            regulars = sorted(known, key=lambda pair: -pair[1])[: len(known) // 2 + 1]
            if regulars and usual[0] <= statistics.median(average for average, _ in regulars) <= usual[1]:
                return minutes
        if any(times):
            label = table.label(key)
            notes.warn(f"Column {label} of {table.path.name} is not ice time in minutes or seconds, and is not used.")
    return [None] * len(games)


def _names(table: Table) -> list[str]:
    parts = zip(table.texts("name"), table.texts("first_name"), table.texts("last_name"), strict=True)
    return [_first_name_first(name) if name else f"{first} {last}".strip() for name, first, last in parts]


def _first_name_first(written: str) -> str:
    name = written.partition("\\")[0].rstrip("* ")  # a star marks the Hall of Fame, or a rookie
    last, _, first = (part.strip() for part in name.partition(","))
    return (
        f"{first} {last}".strip() if name.count(",") == 1 and squeezed(first) not in ("jr", "sr", "ii", "iii") else name
    )
