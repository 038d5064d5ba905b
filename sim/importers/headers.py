"""The headers that other people's tables of skaters, goalies and teams have."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sim.files.game_columns import WHEN, WHEN_CHECKS, are_flags
from sim.files.headers import Check, Headers, Kind, Need, mostly
from sim.files.numbers import is_number, known_numbers, time_reader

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

_PLAYER: Headers = {
    **WHEN,
    "name": "Player, Player Name, Full Name, Name, Display Name, Skater, Goalie, Goaltender",
    "first_name": "First Name, First, Given Name",
    "last_name": "Last Name, Last, Surname, Family Name",
    "id": "Player ID, Person, Player-additional, -9999, NHL ID, ID",
    "age": "Age",
    "team": "Team, Tm, Team Code, Tm ID, Teams, Team Name, Club, Team Short Name, Team Full Name",
    "team_id": "Team ID",
    "league": "Lg ID",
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
    "save_pct": "SV%, Save Percentage",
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
    "conference": "Conference, Conference Name, Conf",
    "division": "Division, Division Name, Div",
    "points": "Points, PTS",
}


@lru_cache(maxsize=256)
def read_positions(cell: str) -> tuple[str, ...]:
    """Of C, LW, RW, W, F, D and G. The first says whether he is a forward, a defenseman or a goalie."""
    words = re.findall(
        "[a-z]+", re.sub(r"(left|right)[ _-]*(?=wing|def)", "" if "def" in cell.casefold() else r"\1", cell.casefold())
    )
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
    **dict.fromkeys(("name", "first_name", "last_name", "team", "league", "situation"), _are_names),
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
)
GOALIE_TABLE = Kind(
    "goalies' table",
    GOALIES,
    (*_ANY_PLAYER, GOALS_AGAINST),
    checks=_CHECKS,
    idle_words="player goalie person current",
    sheet="goal[ikt]",
)
TEAM_TABLE = Kind(
    "table of teams", TEAMS, (Need("team (Team or Code)", ("team", "name")),), checks=_CHECKS, sheet="team|standings"
)
