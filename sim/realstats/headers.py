"""The headers that other people's tables of skaters, goalies and teams have."""

from sim.files.headers import Headers, Kind, Need
from sim.files.schedule import WHEN

_PLAYER: Headers = {
    **WHEN,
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
TEAMS: Headers = {
    "team": "Team, Code, Team Code, Team Abbrev, Abbrev, Abbreviation, Abbr, Tm",
    "name": "Name, Team Name, Full Name",
    "conference": "Conference, Conference Name, Conf",
    "division": "Division, Division Name, Div",
}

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
TEAM_TABLE = Kind("table of teams", TEAMS, (Need("team (Team or Code)", ("team", "name")),))
