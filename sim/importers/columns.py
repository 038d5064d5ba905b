"""The columns of other people's tables of skaters, goalies and teams: their headers, and whether their cells agree."""

import re
import statistics
from collections.abc import Callable, Sequence
from functools import lru_cache

from sim.files.game_columns import WHEN, WHEN_CHECKS, are_flags
from sim.files.headers import Check, Headers, Kind, Need, mostly, squeezed
from sim.files.numbers import is_number, known_numbers, time_reader
from sim.files.plan import Notes
from sim.files.table import Table, warn_not_read
from sim.model.words import nearest, shown

FORWARD = ("C", "LW", "RW")
_SPELLINGS = {
    "C": "c center centre",
    "LW": "l lw leftwing leftwinger left",
    "RW": "r rw rightwing rightwinger right",
    "W": "w wing winger",
    "F": "f fw fwd forward forwards attacker striker",
    "D": "d ld rd def defense defence defenseman defenceman defensemen defencemen defender",
    "G": "g gk goal goalie goaltender goalkeeper",
}
_POSITION = {spelling: position for position, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FANTASY_SLOTS = ("util", "ir", "na", "bn")

_PLAYER: Headers = {
    **WHEN,
    "name": "Player, Player Name, Full Name, Name, Display Name, Skater, Goalie, Goaltender",
    "first_name": "First Name, First, Given Name",
    "last_name": "Last Name, Last, Surname, Family Name",
    "id": "Player ID, Person, Player-additional, -9999, NHL ID, ID",
    "age": "Age",
    "team": "Team, Tm, Team Code, Tm ID, Teams, Team Name, Club, Team Short Name, Team Full Name",
    "team_id": "Team ID",
    "stint": "Stint",
    "situation": "Situation, Strength",
    "position": "Pos, Position, Position Code, Position Name, Primary Position, Role, P",
    "in_goal": "Goalie, Is Goalie, Goalkeeper, Goaltender",
    "games": "GP, Games Played, Played Games, Games, GPI",
    "minutes": "TOI, Time On Ice, Ice Time, MIN, Minutes, Minutes Played, MP, "
    "Time Played, TOI Minutes, TOI Seconds, Seconds Played",
    "minutes_a_game": "ATOI, TOI/GP, Minutes Per Game",
    "pim": "PIM, PIMs, Penalty Minutes, PM",
    "saves": "SV, Saves",
    "save_pct": "SV%, Save Percentage, SVP",
    "goals_against": "GA, Goals Against",
    "goals_against_average": "GAA, Goals Against Average",
}
SKATERS: Headers = {
    **_PLAYER,
    "goals": "G, Goals",
    "assists": "A, Assists, Total Assists",
    "first_assists": "A1, First Assists, Primary Assists",
    "second_assists": "A2, Second Assists, Secondary Assists",
    "points": "PTS, Points, Total Points, TP, P",
    "shots": "SOG, Shots On Goal, Shots On Net, Shots Into Goal, Shots, S, iSF",
    "plus_minus": "+/-, Plus Minus, Plus/Minus, ±, PM",
    # A bare PP or SH means goals, or assists once the goals have a column.
    "pp_goals": "PPG, PP Goals, PP",
    "pp_assists": "PPA, PP Assists, PP",
    "pp_points": "PPP, PP Points",
    "sh_goals": "SHG, SH Goals, SH",
    "sh_assists": "SHA, SH Assists, SH",
    "sh_points": "SHP, SH Points",
    "faceoff_wins": "FOW, FW, Faceoffs Won, Faceoffs W",
    "faceoff_losses": "FOL, FL, Faceoffs Lost, Faceoffs L",
    "shootout_attempts": "SOA, Shootout Attempts, Shootout Shots",
    "shootout_goals": "Shootout Goals, SO Goals",
}
GOALIES: Headers = {
    **_PLAYER,
    "starts": "GS, Starts, Games Started",
    "shots_against": "SA, Shots Against, Shots On Goal Against, Shots, Shots On Goal, SOG, SOGA",
    # Some tables count from the shooters' side. Their "goals" are goals against only beside "on goal".
    "on_goal": "On Goal",
    "goals": "Goals",
    "shootout_attempts": "Shootout Shots Against, Shootout Attempts",
    "shootout_goals": "Shootout Goals Against",
}
TEAMS: Headers = {
    "season": WHEN["season"],
    "last_year": WHEN["last_year"],
    "team": "Team Code, Code, Abbreviation, Tm, Team",
    "name": "Name, Team Name, Full Name, Team",
    "id": "Team ID, ID",
    "conference": "Conference, Conference Name, Conf",
    "division": "Division, Division Name, Div",
    "points": "Points, PTS",
}

# The minutes that a regular plays in a game.
SKATERS_MINUTES, GOALIES_MINUTES = (4, 40), (20, 75)
_REFERENCE_ID = re.compile(r"[a-z.'_-]{3,7}\d\d")
# A figure that is never more than another.
_PARTS = {"pp_goals": "goals", "pp_assists": "assists", "sh_goals": "goals", "sh_assists": "assists"}
_WANTED = {
    "skaters": ("position", "shots", "pim", "minutes", "plus_minus", "pp_goals", "pp_assists", "sh_goals"),
    "goalies": ("shots_against", "minutes", "starts"),
}
_STAND_INS = {
    "minutes": ["minutes_a_game"],
    "shots_against": ["saves", "save_pct", "on_goal"],
    "pp_assists": ["pp_points"],
}
# Words that make a header another statistic than the one that it resembles.
_ANOTHER_STATISTIC = set(
    """pct avg per x expected blocked missed attempts against for on off ev even es ot shootout winning gw gwg
    empty pp sh danger quality zone rank post playoff career drawn hits hit blk bs tsa take give takeaways giveaways
    age rk weight height number jersey points gsaa qs wins losses w l faceoff fow fol shifts year id""".split()  # noqa: SIM905
)


@lru_cache(maxsize=256)
def read_positions(cell: str) -> tuple[str, ...]:
    """Of C, LW, RW, W, F, D and G, if the cell holds nothing else. The first says which group he is in."""
    words = re.findall(
        r"[^\W\d_]+",
        re.sub(r"(left|right)[ _-]*(?=wing|def)", "" if "def" in cell.casefold() else r"\1", cell.casefold()),
    )
    if any(word not in _POSITION and word not in _FANTASY_SLOTS for word in words):
        return ()
    found = list(dict.fromkeys(_POSITION[word] for word in words if word in _POSITION))
    if found[:1] in (["D"], ["G"]):
        return (found[0],)
    return tuple(position for position in found if position not in ("D", "G"))


def are_counts(cells: Sequence[str]) -> bool:
    numbers = [number for number in known_numbers(cells) if number is not None]
    unlike = sum(number < 0 or number % 1 > 0 for number in numbers)
    return 2 * len(numbers) >= len(cells) and unlike <= max(len(numbers) / 10, len(numbers) > 1)


def _are_times(cells: Sequence[str]) -> bool:
    return 2 * known_numbers(cells, time_reader).count(None) <= len(cells)


def _are_names(cells: Sequence[str]) -> bool:
    return not are_flags(cells) and mostly(lambda cell: not is_number(cell))(cells)


are_positions = mostly(read_positions)
# Any column that is not named here holds counts.
_CHECKS: dict[str, Check] = {
    **dict.fromkeys((*SKATERS, *GOALIES), are_counts),
    **WHEN_CHECKS,
    **dict.fromkeys(("name", "first_name", "last_name", "team", "situation"), _are_names),
    **dict.fromkeys(("id", "team_id", "age", "conference", "division"), bool),
    **dict.fromkeys(("minutes", "minutes_a_game"), _are_times),
    **dict.fromkeys(("save_pct", "goals_against_average"), mostly(is_number)),
    "plus_minus": mostly(lambda cell: is_number(cell) or cell in ("E", "EVEN")),
    "position": are_positions,
    "in_goal": are_flags,
}

_ANY_PLAYER = (
    Need("name (Player or Name)", ("name", "last_name")),
    Need("team (Team or Tm)", ("team", "team_id")),
    Need("games (GP)", ("games",)),
)
GOALS = Need("goals (G)", ("goals",))
ASSISTS = Need("assists (A)", ("assists", "first_assists+second_assists", "goals+points"))
GOALS_AGAINST = Need(
    "goals against (GA, GAA, or two of SA, SV and SV%)",
    (
        "goals_against",
        "goals_against_average",
        "goals+on_goal",
        "shots_against+saves",
        "shots_against+save_pct",
        "saves+save_pct",
    ),
)
SKATER_TABLE = Kind(
    "skaters' table",
    SKATERS,
    (*_ANY_PLAYER, GOALS, ASSISTS),
    checks=_CHECKS,
    idle_words="player skater person current",
    sheet="skater|scoring",
    repeats=("stage",),
)
GOALIE_TABLE = Kind(
    "goalies' table",
    GOALIES,
    (*_ANY_PLAYER, GOALS_AGAINST),
    checks=_CHECKS,
    idle_words="player goalie person current",
    sheet="goal[ikt]",
    repeats=("stage",),
)
TEAM_TABLE = Kind(
    "table of teams", TEAMS, (Need("team (Team or Code)", ("team", "name")),), checks=_CHECKS, sheet="team|standings"
)


def with_unnamed_columns(table: Table) -> Table:
    """Settles the columns whose headers do not say enough, and those that have none."""
    ids, names = table.texts("id"), [squeezed(name) for name in table.texts("name" if "name" in table else "last_name")]
    rows_numbered = len(ids) > 2 and all(cell == str(number) for number, cell in enumerate(ids, ids[:1] != ["0"]))
    people = {(key, name) for key, name in zip(ids, names, strict=True) if key}
    if rows_numbered or len(people) > 1.2 * len(set(ids)):  # or they are sweaters' numbers, or teams'
        table = table.with_column("id", None)
    if "team" not in table:
        table = table.with_column("team", table.columns["team_id"])
    for column in table.other_columns():
        if "id" not in table and _are_ids_of(names, table.cells_at(column)):
            table = table.with_column("id", column)
        elif "position" not in table and table.is_unnamed(column) and _are_surely_positions(table.sample(column)):
            table = table.with_column("position", column)
    return table


def _are_ids_of(names: Sequence[str], cells: Sequence[str]) -> bool:
    """As Hockey-Reference makes them from the names, such as ashgrar01."""
    pairs = zip(names, cells, strict=True)
    return sum(bool(_REFERENCE_ID.fullmatch(cell)) and cell[:3] in name for name, cell in pairs) > 0.8 * len(cells)


def _are_surely_positions(cells: Sequence[str]) -> bool:
    """L and R alone are the side that he shoots from."""
    firsts = {read_positions(cell)[:1] for cell in cells}
    return () not in firsts and ("D",) in firsts and bool(firsts & {("C",), ("F",), ("LW",)})


def without_contradictions(table: Table, notes: Notes) -> Table:
    """A column that often contradicts the goals or assists means something else, such as SOG for shootout goals."""
    for key in ("shots", *_PARTS):
        if key not in table or not _contradicts(table, key, first := table.columns[key]):
            continue
        if first in table.chosen:
            notes.warn(f"Column {table.label(key)} of {table.path.name} does not fit the players' scoring as {key}.")
            continue
        others = (column for column in table.candidates[key] if column in table.other_columns())
        table = table.with_column(key, next((at for at in others if not _contradicts(table, key, at)), None))
        if squeezed(table.labels[first]) == "sog" and "shootout_attempts" in table:
            table = table.with_column("shootout_goals", table.columns.get("shootout_goals", first))
        elif key not in table:
            warn_not_read(table, {first: key}, notes, "does not fit the players' scoring")
    return table


def _contradicts(table: Table, key: str, column: int) -> bool:
    own, other = known_numbers(table.cells_at(column)), known_numbers(table.texts(_PARTS.get(key, "goals")))
    pairs = zip(*((own, other) if key in _PARTS else (other, own)), strict=True)
    wrong = sum(part > whole for part, whole in pairs if part is not None and whole is not None)
    return wrong > max(len(table.rows) / 10, len(table.rows) > 4) or not are_counts(table.sample(column))


def with_ice_time(table: Table, usual: tuple[int, int], notes: Notes) -> Table:
    """Keeps one column of ice time, the first that can be that."""
    keys = [key for key in ("minutes", "minutes_a_game") if key in table]
    believable = next((key for key in keys if ice_time_scale(table, key, usual)), None)
    for key in keys:
        if not believable and any(known_numbers(table.texts(key), time_reader)):
            warn_not_read(table, {table.columns[key]: "pim"}, notes, "is not ice time in minutes or seconds")
        if key != believable:
            table = table.with_column(key, None)
    return table


def ice_time_scale(table: Table, key: str, usual: tuple[int, int]) -> tuple[int, bool] | None:
    """The column's units to a minute, and whether it is for one game. Only one reading gives a `usual` game's time."""
    pairs = zip(known_numbers(table.texts(key), time_reader), known_numbers(table.texts("games")), strict=True)
    known = sorted(((time, games) for time, games in pairs if time and games), key=lambda pair: -pair[1])
    # The regulars tell best, as a total and an average are alike for a player with one game.
    regulars = known[: len(known) // 2 + 1]
    for unit, a_game in ((1, False), (60, False), (1, True), (60, True))[2 * (key == "minutes_a_game") :]:
        averages = [time / unit / (1 if a_game else games) for time, games in regulars]
        if averages and usual[0] <= statistics.median(averages) <= usual[1]:
            return unit, a_game
    return None


def warn_of_unread_columns(table: Table, who: str, notes: Notes) -> None:
    """For each figure that would be estimated, points out a column whose header or numbers look like it."""
    free = [at for at in table.other_columns() if _says_something(table, at) and at not in table.doubted]
    for key in _WANTED[who]:
        if any(have in table for have in (key, *_STAND_INS.get(key, ()))):
            continue
        if (column := next((at for at in free if _looks_like(table, at, key, who)), None)) is not None:
            unknown = f"holds cells such as {shown(table.sample(column)[0])}, which are not understood as {key}"
            warn_not_read(table, {column: key}, notes, unknown * (column in table.candidates.get(key, ())))
            free.remove(column)


def _looks_like(table: Table, column: int, key: str, who: str) -> bool:
    kind, label = table.kind, table.labels[column]
    if kind.keys_for(label):
        return column in table.candidates.get(key, ())
    spellings, words = [name for name in kind.headers[key].split(", ") if len(name) > 2], kind.words(label)
    extra_words = [words - own for own in map(kind.words, spellings) if own and own < words]
    if words & _ANOTHER_STATISTIC and all(extra & _ANOTHER_STATISTIC for extra in extra_words):
        return False
    if extra_words or nearest(label, [name for name in spellings if len(name) > 4], cutoff=0.8):
        return kind.checks[key](table.sample(column))
    return _numbers_suit(table, column, key, who)


def _says_something(table: Table, column: int) -> bool:
    """Not if it is all blanks and zeros, as for what nobody counted, or if it is PPG for points per game."""
    cells = table.sample(column)
    a_game = squeezed(table.labels[column]) == "ppg" and not are_counts(cells)
    return not a_game and any(cell.strip("0.:,") for cell in cells)


def _numbers_suit(table: Table, column: int, key: str, who: str) -> bool:
    """Whether a column adds up as this figure would in any league."""
    cells = table.sample(column)
    if key == "position":
        return _are_surely_positions(cells)
    if key == "minutes":
        usual = (8, 25) if who == "skaters" else (45, 65)
        scale = ice_time_scale(table.with_column("minutes", column), "minutes", usual)
        return scale is not None and (not scale[1] or all(":" in cell for cell in cells))
    values = [value or 0 for value in known_numbers(table.cells_at(column))]
    if len(set(values)) < 3 or any(value % 1 for value in values):
        return False

    def beside(other: str, low: float, high: float, each: Callable[[float, float], bool]) -> bool:
        figures: Sequence[float] = [figure or 0 for figure in known_numbers(table.texts(other))]
        return low * sum(figures) <= sum(values) <= high * sum(figures) and all(map(each, values, figures))

    match key:
        case "shots" | "shots_against":
            return beside("goals" if key == "shots" else "goals_against", 5, 16, lambda own, goals: own >= goals)
        case "starts":
            return beside("games", 0.8, 1, lambda own, games: own <= games)
        case "pim":
            return (
                beside("games", 0.1, 3, lambda own, _: own >= 0)
                and sum(value % 2 for value in values) < len(values) / 4
            )
        case "plus_minus":
            return 0.25 < sum(value < 0 for value in values) / len(values) < 0.75
    return False
