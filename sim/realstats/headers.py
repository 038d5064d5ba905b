"""The one list of header names, and what each means in each kind of table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# What a column holds, and its headers, the most telling first. Case, spaces and most punctuation do not count.
Headers = Mapping[str, str]

_WHEN: Headers = {
    "season": "Season, Season ID, Year, Yr",
    "stage": "Game Type, Game Type ID, Season Type, Stage",
}
_PLAYER: Headers = {
    **_WHEN,
    "name": "Player, Player Name, Skater Full Name, Goalie Full Name, Full Name, Name, Skater, Goalie, Goaltender",
    "first_name": "First Name, First, Given Name",
    "last_name": "Last Name, Last, Surname, Family Name",
    "id": "Player ID, Person, Player-additional, -9999, NHL ID, ID",
    "age": "Age",
    "team": "Team, Tm, Team Abbrevs, Team Abbrev, Team Code, Tm ID, Teams, Team Name, Club",
    "league": "Lg ID",
    "stint": "Stint",
    "situation": "Situation",
    "position": "Pos, Position, Positions, Position Code",
    "games": "GP, Games, Games Played, GPI, Gms",
    "minutes": "TOI, Time On Ice, Ice Time, MIN, Mins, Minutes, Minutes Played, MP",
    "minutes_a_game": "ATOI, TOI/GP, TOI/G, Time On Ice Per Game, Avg TOI",
    "pim": "PIM, PIMs, Penalty Minutes, Penality Minutes, Pen Min",
    "saves": "SV, Svs, Saves",
    "save_pct": "SV%, Save%, SV Pct, Save Pct, Save Percentage",
    "goals_against_average": "GAA, Goals Against Average",
}
SKATERS: Headers = {
    **_PLAYER,
    "goals": "G, Goals, I_F_goals",
    "assists": "A, Assists, Total Assists, Ast",
    "first_assists": "A1, First Assists, Primary Assists, I_F_primaryAssists",
    "second_assists": "A2, Second Assists, Secondary Assists, I_F_secondaryAssists",
    "points": "PTS, Points, Total Points, TP, P, I_F_points",
    "shots": "SOG, Shots, Shots On Goal, S, I_F_shotsOnGoal",
    "plus_minus": "+/-, Plus Minus, Plus/Minus, ±",
    # A bare PP or SH means goals, or assists once the goals have a column.
    "pp_goals": "PPG, PP Goals, Power Play Goals, Goals PP, PP",
    "pp_assists": "PPA, PP Assists, Power Play Assists, Assists PP, PP",
    "pp_points": "PPP, PP Points, Power Play Points",
    "sh_goals": "SHG, SH Goals, Short Handed Goals, Goals SH, SH",
    "sh_assists": "SHA, SH Assists, Short Handed Assists, Assists SH, SH",
    "sh_points": "SHP, SH Points, Short Handed Points",
    "faceoff_wins": "FOW, FW, Faceoffs Won, Faceoff Wins",
    "faceoff_losses": "FOL, FL, Faceoffs Lost, Faceoff Losses",
    "shootout_attempts": "SOA, Shootout Attempts, Shootout Shots",
    "shootout_goals": "Shootout Goals",
}
GOALIES: Headers = {
    **_PLAYER,
    "starts": "GS, Starts, Games Started",
    "goals_against": "GA, Goals Against, Goals Allowed",
    "shots_against": "SA, Shots Against, Shots, SOG, SOGA",
    # Some tables count from the shooters' side. Their "goals" are goals against only beside "on goal".
    "on_goal": "On Goal",
    "goals": "Goals",
    "shootout_attempts": "Shootout Shots Against, Shootout Attempts",
    "shootout_goals": "Shootout Goals Against",
}
SCHEDULE: Headers = {
    **_WHEN,
    "date": "Date, Game Date, Day",
    "visitor": "Visitor, Visitors, Away, Away Team, Visiting Team, Visitor Team, Road, Visitor/Neutral",
    "home": "Home, Home Team, Home/Neutral",
    "visitor_goals": "Visitor Goals, Away Goals, Visitor Score, Away Score, Visitor G, Away G",
    "home_goals": "Home Goals, Home Score, Home G",
    "first_score": "G, Goals, Score",
    "second_score": "G, Goals, Score, G.1, Score.1",
    "ending": "Ending, OT/SO, OT, Overtime, Last Period Type, Status",
}
TEAMS: Headers = {
    "team": "Team, Code, Team Code, Team Abbrev, Abbrev, Abbreviation, Abbr, Tm",
    "name": "Name, Team Name, Full Name",
    "conference": "Conference, Conference Name, Conf",
    "division": "Division, Division Name, Div",
}


@dataclass(frozen=True)
class Need:
    """Something that a table must have: any one of several sets of columns."""

    what: str
    ways: tuple[str, ...]  # each is one or more keys of a Headers, joined by +

    def met_by(self, columns: Mapping[str, object]) -> bool:
        return any(all(key in columns for key in way.split("+")) for way in self.ways)


@dataclass(frozen=True)
class Kind:
    """A kind of table."""

    what: str
    headers: Headers
    needs: tuple[Need, ...]


_ANY_PLAYER = (
    Need("name (Player or Name)", ("name", "last_name")),
    Need("team (Team or Tm)", ("team",)),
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
SKATER_TABLE = Kind("skaters' table", SKATERS, (*_ANY_PLAYER, GOALS, ASSISTS))
GOALIE_TABLE = Kind("goalies' table", GOALIES, (*_ANY_PLAYER, GOALS_AGAINST))
SCHEDULE_TABLE = Kind(
    "schedule", SCHEDULE, (Need("the visitor (Visitor or Away)", ("visitor",)), Need("home (Home)", ("home",)))
)
TEAM_TABLE = Kind("table of teams", TEAMS, (Need("team (Team or Code)", ("team", "name")),))


def plain(header: str) -> str:
    """A header without its case, spaces, sort arrows and other decoration."""
    return re.sub(r"[^\w%+/±]|_", "", header.casefold())


def find_columns(headers: Headers, labels: Sequence[str], above: Sequence[str] = ()) -> dict[str, int]:
    """Which column holds what. `above` is a row of group names, each of which holds until the next."""
    alone = [plain(label) for label in labels]
    grouped, group = [], ""
    for index, label in enumerate(alone):
        group = (plain(above[index]) if index < len(above) else "") or group
        grouped.append(group + label if group and label else "")
    found: dict[str, int] = {}
    # Under "PP", "G" means power-play goals and nothing else, so grouped names choose first.
    for spelled in (grouped, alone):
        for key, names in headers.items():
            for name in map(plain, names.split(", ")):
                free = [i for i, label in enumerate(spelled) if label == name and i not in found.values()]
                if free and key not in found:
                    found[key] = free[0]
    return found
