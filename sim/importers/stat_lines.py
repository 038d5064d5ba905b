"""Turns the rows of a skaters' or goalies' table into stat lines, whose figures have one meaning each."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from sim.files.game_columns import as_flag
from sim.files.headers import squeezed
from sim.files.numbers import known_numbers, number_reader, time_reader
from sim.files.plan import Notes, Why
from sim.files.table import MAX_NAME, Table
from sim.importers import columns
from sim.importers.columns import ASSISTS, GOALS, GOALS_AGAINST, read_positions
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_GAMES_A_TEAM
from sim.model.words import a_few, shown

Figures = dict[str, float]  # under the names of RealSkater's and RealGoalie's fields; unknown ones are absent

_SHARED = ("pim", "shootout_attempts", "shootout_goals")
_SPECIAL_TEAMS = ("pp_goals", "pp_assists", "sh_goals", "sh_assists")
SKATER_FIGURES = ("goals", "assists", "shots", *_SPECIAL_TEAMS, "faceoff_wins", "faceoff_losses", *_SHARED)
GOALIE_FIGURES = ("goals_against", "shots_against", "starts", *_SHARED)
_SCORING = ("goals", "assists", "goals_against")
_AFTER_A_NAME = re.compile(r" \(((?:[LR]?[WD]|[ACFG])(?:/[A-Z]{1,2})*)\)$")
# A captain's or a rookie's letter, a sweater's number, and marks for the Hall of Fame or for one who has left.
_BESIDE_A_NAME = re.compile(
    r"\s*[(\[](?:[ACKRac]|AC|IR|[Cc]apt(?:ain|\.)?|#?\d\d?)[)\]]| [-–] [AC]$| \"[AC]\"$"
    r"|^(?:#\d\d?|\d+[.)]|X ?[-–]|\([AC]\)) |^x[ –-]+|^[*+†^ ]+| #\d\d?$|[*+†^©]+$"
)
SEVERAL_TEAMS = re.compile(r"tot(als?)?|traded|multi(ple)?|(\d|all|multi|multiple|several|various)(tms?|teams?|clubs)")
_FOOTER = re.compile(r"(league|team|grand)?(averages?|avg|sum)|.*totals?|opponents?|emptynet|bench")
_GOALIES_ONLY = ("goals_against", "saves", "save_pct", "goals_against_average")


@dataclass
class StatLine:
    """One row: a player's figures with one team, with several, or in all."""

    where: str
    row: int
    name: str
    team: str
    games: int
    figures: Figures
    id: str = ""
    club: str = ""  # the team's id or name, where the table has one beside its code
    age: str = ""
    stint: int = 0
    positions: tuple[str, ...] = ()
    person: str = ""
    replacement: bool = False
    span: tuple[int | None, int | None] = (None, None)
    turn: int = 0  # the place of this team among his own, in time


def by_team(lines: list[StatLine]) -> dict[str, list[StatLine]]:
    rosters = defaultdict(list)
    for line in lines:
        rosters[line.team].append(line)
    return rosters


def check_not_swapped(table: Table) -> None:
    strays, who, lacking = _goalie_rows, "goalies", f"skaters' {GOALS.what} or {ASSISTS.what}"
    if table.kind is columns.GOALIE_TABLE:
        strays, who, lacking = _skater_rows, "skaters", f"goalies' {GOALS_AGAINST.what}"
    players = table.only(bool(name and team) for name, team in zip(_names(table), table.texts("team"), strict=True))
    if players.rows and all(strays(players)):
        raise InputError(
            f"{table.path} cannot serve as the {table.kind.what}: it lists only {who}, so it has no column for "
            f"{lacking}. Are the two files swapped?"
        )


def skater_lines(table: Table, notes: Notes, tell_columns: bool = True) -> list[StatLine]:
    table = columns.with_unnamed_columns(_player_rows(table))
    table = table.only((not goalie for goalie in _goalie_rows(table)), Why.GOALIE)
    for key in _GOALIES_ONLY:
        table = table.with_column(key, None)
    totals = columns.without_contradictions(_situation(table, "all", Why.ONE_STRENGTH), notes)
    totals = columns.with_ice_time(totals, columns.SKATERS_MINUTES, notes)
    if tell_columns:
        _tell_columns(totals, "skaters", notes)
    lines = _skaters(totals, notes)
    if "situation" in table and not any("pp_goals" in line.figures for line in lines):
        _add_special_teams(lines, replace(totals, rows=table.rows), notes)
    return lines


def goalie_lines(table: Table, notes: Notes, tell_columns: bool = True) -> list[StatLine]:
    table = columns.with_unnamed_columns(_player_rows(table))
    table = _situation(table.only((not skater for skater in _skater_rows(table)), Why.SKATER), "all", Why.ONE_STRENGTH)
    if sum(filter(None, known_numbers(table.texts("shots_against")))) <= len(table.rows):
        table = table.with_column("shots_against", None)  # in one list of all players, the shots that they took
    table = columns.with_ice_time(table, columns.GOALIES_MINUTES, notes)
    if "on_goal" not in table:
        table = table.with_column("goals", None)  # those that he scored
    if tell_columns:
        _tell_columns(table, "goalies", notes)
    counts = (*GOALIE_FIGURES, "saves", "on_goal", "goals")
    lines = _lines(table, counts, notes, goalies=True)
    if not any("goals_against" in line.figures or "goals" in line.figures for line in lines):
        notes.say("Goalies' goals against are worked out from their other figures.")
    if odd := [line.name for line in lines if _saves_disagree(line.figures)]:
        notes.warn(f"In {table.path.name}, saves and goals against do not add up to the shots against {a_few(odd)}.")
    with Problems() as problems:
        for line in lines:
            _settle_goals_against(line.figures, line.games)
            if line.figures.get("goals_against", 0) < 0:
                problems.add(f"{line.where}: {shown(line.name)} has more saves than shots against")
    unknown = {line.row: line.name for line in lines if "goals_against" not in line.figures}
    table.plan.leave_out(Why.NO_GOALS_AGAINST, unknown, unknown.values())
    return [_keeping(line, GOALIE_FIGURES) for line in lines if "goals_against" in line.figures]


def _player_rows(table: Table) -> Table:
    """Without footers and notes. Under a traded man's total, the rows for his teams may leave out his name."""
    names, teams, named = table.texts("name"), table.texts("team"), set[int]()
    for at in range(1, len(names)):
        if not names[at] and teams[at] and (SEVERAL_TEAMS.fullmatch(squeezed(teams[at - 1])) or at - 1 in named):
            names[at] = names[at - 1]
            named.add(at)
    table = table.with_cells("name", "name", names) if named else table
    for key, cells in (("name", _names(table)), ("team", table.texts("team")), ("games", table.texts("games"))):
        if cells and not any(cells) and key in table:
            raise InputError(f"{table.path}: column {table.label(key)} is empty; every player needs his {key}")
    rows = zip(_names(table), table.texts("team"), table.texts("games"), strict=True)
    kept = [bool(name and (team or games)) and not _FOOTER.fullmatch(squeezed(name)) for name, team, games in rows]
    return table.only(kept, Why.NO_PLAYER)


def _tell_columns(table: Table, who: str, notes: Notes) -> None:
    table.note_columns()
    if unknown := [cell for cell in table.texts("position") if cell and not read_positions(cell)]:
        what = f"the positions {a_few(map(shown, unknown))} are not understood; write C, LW, RW, F, D or G"
        if who == "skaters" and len(unknown) > len(table.rows) / 2:
            raise InputError(f"{table.path}, column {table.label('position')}: {what}")
        notes.warn(f"In {table.path.name}, {what}.")
    columns.warn_of_unread_columns(table, who, notes)
    short = [
        f"{number} ({name})"
        for (number, _), name in zip(table.rows, _names(table), strict=True)
        if number in table.short_rows
    ]
    last_cells = [cells[-1] for number, cells in table.rows if number not in table.short_rows]
    if short and len(short) < len(last_cells) and (all(last_cells) or len(short) <= 2):
        notes.warn(
            f"In {table.path.name}, row {a_few(short)} has fewer cells than the header. "
            "If a cell is missing from the middle, the figures after it are in the wrong columns."
        )


def _said_to_be_goalies(table: Table) -> list[bool | None]:
    """None where neither a position nor a flag says."""
    rows = zip(_positions(table), table.texts("in_goal"), strict=True)
    return [as_flag(flag) if flag else found == ("G",) if found else None for found, flag in rows]


def _have_kept_goal(table: Table, keys: tuple[str, ...]) -> list[bool]:
    """In one list of all players, skaters may have 0 goals against and a save percentage of 100."""
    kept = [
        [bool(value) and (key != "save_pct" or value not in (1, 100)) for value in known_numbers(table.texts(key))]
        for key in keys
    ]
    return list(map(any, zip(*kept, strict=True)))


def _goalie_rows(table: Table) -> list[bool]:
    said, by_figures = _said_to_be_goalies(table), _have_kept_goal(table, _GOALIES_ONLY[1:])
    if set(said) == {None} and sum(by_figures) > len(said) / 2:
        return [True] * len(said)
    if sum(with_goals_against := _have_kept_goal(table, _GOALIES_ONLY)) < len(said) / 2:  # or they count those on ice
        by_figures = with_goals_against
    return [kept if goalie is None else goalie for goalie, kept in zip(said, by_figures, strict=True)]


def _skater_rows(table: Table) -> list[bool]:
    said, kept_goal = _said_to_be_goalies(table), _have_kept_goal(table, (*_GOALIES_ONLY, "on_goal"))
    one_list = 0 < sum(kept_goal) < len(said) / 2
    return [
        one_list and not kept if goalie is None else not goalie for goalie, kept in zip(said, kept_goal, strict=True)
    ]


def _saves_disagree(figures: Figures) -> bool:
    """Official figures often differ by a few."""
    shots, saves, goals = (figures.get(key, 0) for key in ("shots_against", "saves", "goals_against"))
    return bool(shots and saves and goals) and abs(shots - saves - goals) > 8 + shots / 100


def _situation(table: Table, wanted: str, why: Why | None = None) -> Table:
    """The rows for one strength, in a table that has a row for each."""
    situations = [squeezed(cell) for cell in table.texts("situation")]
    if not any(situations) or (wanted == "all" and table.columns["situation"] in table.picked_by):
        return table
    kept = [situation.startswith(wanted) for situation in situations]
    if wanted == "all" and not any(kept):
        raise InputError(f"{table.where(0, 'situation')}: no row is for 'all' situations; season totals are needed")
    return table.only(kept, why)


def _add_special_teams(lines: list[StatLine], table: Table, notes: Notes) -> None:
    for prefix, situation in (("pp", "5on4"), ("sh", "4on5")):
        aside = replace(table, plan=replace(table.plan, left_out=[]))  # these rows are in the plan already
        parts = _skaters(_situation(aside, situation).with_column("minutes", None), Notes())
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
        notes.say(f"Blank goals or assists count as 0 for {a_few(blank)}.")
    if odd:
        notes.warn(f"In {table.path.name}, goals and assists do not add up to the points of {a_few(odd)}.")
    return [_keeping(line, (*SKATER_FIGURES, "plus_minus")) for line in lines]


def _keeping(line: StatLine, keys: tuple[str, ...]) -> StatLine:
    return replace(line, figures={key: line.figures[key] for key in (*keys, "minutes") if key in line.figures})


def _settle_goals_against(figures: Figures, games: int) -> None:
    if "on_goal" in figures and "goals" in figures:
        figures.setdefault("goals_against", figures["goals"])
        figures.setdefault("shots_against", figures["on_goal"])
    if figures.get("shots_against", float("inf")) < max(figures.get("goals_against", 0), bool(figures.get("saves"))):
        del figures["shots_against"]  # some tables write 0 for shots that nobody counted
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
        del figures["shots_against"]


def _lines(table: Table, counts: tuple[str, ...], notes: Notes, *, goalies: bool) -> list[StatLine]:
    for key in ("name", "id", "team", "first_name", "last_name"):
        table.names(key, MAX_NAME // 2 - 1 if key.endswith("_name") else MAX_NAME)
    games, stints = table.numbers("games"), table.numbers("stint")
    figures = {key: table.numbers(key) for key in counts if key in table}
    if goalies:
        figures |= {key: table.numbers(key, whole=False) for key in ("save_pct", "goals_against_average")}
    else:
        number = number_reader(table.texts("plus_minus"))
        figures["plus_minus"] = table.numbers(
            "plus_minus", lambda cell: 0.0 if cell in ("E", "EVEN") else number(cell), signed=True
        )
    figures["minutes"] = _minutes(table, games, columns.GOALIES_MINUTES if goalies else columns.SKATERS_MINUTES)
    for index, played in enumerate(games):
        if played and played > MAX_GAMES_A_TEAM:
            table.fault(index, "games", f"{played:,.0f} is over the limit of {MAX_GAMES_A_TEAM:,}")
    table.check()
    beside_the_team = [at for at in table.candidates.get("team", ()) if at in table.other_columns()]
    clubs = table.cells_at(beside_the_team[0]) if beside_the_team and "team_id" not in table else table.texts("team_id")
    texts = zip(_names(table), *map(table.texts, ("name", "id", "age", "team")), _positions(table), strict=True)
    lines = [
        StatLine(
            where=table.where(index),
            row=table.rows[index][0],
            name=name,
            team=team,
            games=int(games[index] or 0),
            figures={key: value for key, values in figures.items() if (value := values[index]) is not None},
            id=key or written.partition("\\")[2],
            club=clubs[index],
            age=age,
            stint=int(stints[index] or 0),
            positions=positions,
        )
        for index, (name, written, key, age, team, positions) in enumerate(texts)
    ]
    table.plan.leave_out(Why.NO_GAMES, (line.row for line in lines if not line.games))
    if scorers := [line.name for line in lines if not line.games and any(map(line.figures.get, _SCORING))]:
        notes.warn(f"{table.path.name} gives no games played for {a_few(scorers)}, whose other figures are lost.")
    return [line for line in lines if line.games]


def _minutes(table: Table, games: list[float | None], usual: tuple[int, int]) -> list[float | None]:
    """Ice time in all."""
    for key in ("minutes", "minutes_a_game"):
        if scale := columns.ice_time_scale(table, key, usual):
            unit, a_game = scale
            times = zip(table.numbers(key, time_reader(table.texts(key)), whole=False), games, strict=True)
            return [
                None if time is None or not played else time / unit * (played if a_game else 1)
                for time, played in times
            ]
    return [None] * len(games)


def _has_positions_in_names(table: Table) -> bool:
    """As in "Ann Ash (C/LW)". If only a few names are so, the letter marks a captain or tells namesakes apart."""
    return sum(bool(_AFTER_A_NAME.search(name)) for name in table.texts("name")) > len(table.rows) / 2


def _positions(table: Table) -> list[tuple[str, ...]]:
    cells = table.texts("position")
    if "position" not in table and _has_positions_in_names(table):
        cells = [found[1] if (found := _AFTER_A_NAME.search(name)) else "" for name in table.texts("name")]
    return list(map(read_positions, cells))


def _names(table: Table) -> list[str]:
    names = table.texts("name")
    if _has_positions_in_names(table):
        names = [_AFTER_A_NAME.sub("", name) for name in names]
    parts = zip(names, table.texts("first_name"), table.texts("last_name"), strict=True)
    return [_first_name_first(name) if name else _bare(f"{_bare(first)} {last}") for name, first, last in parts]


def _bare(name: str) -> str:
    return _BESIDE_A_NAME.sub("", _BESIDE_A_NAME.sub("", name)).strip()


def _first_name_first(written: str) -> str:
    name = _bare(written.partition("\\")[0])
    last, _, first = (part.strip() for part in name.partition(","))
    return (
        f"{first} {last}".strip() if name.count(",") == 1 and squeezed(first) not in ("jr", "sr", "ii", "iii") else name
    )
