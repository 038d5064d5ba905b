"""What a team needs to dress a lineup."""

from collections import Counter
from collections.abc import Iterable

from sim.model.errors import InputError, Problems, shown
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Goalie, League, Skater, Team
from sim.model.values import Unfit, team_code

FEWEST = {"forwards": MIN_FORWARDS, "defensemen": MIN_DEFENSEMEN, "goalies": 1}


def group_of(player: Skater | Goalie) -> str:
    return "goalies" if isinstance(player, Goalie) else "defensemen" if player.is_defenseman else "forwards"


def find_team(league: League, written: str, where: str) -> Team:
    """By its code or its name."""
    teams = {team.team: team for team in league.teams}
    try:
        return teams[team_code({code: team.name for code, team in teams.items()})(str(written))]
    except Unfit as fault:
        raise InputError(f"{where} {shown(written)} {fault}") from None


def find_teams(league: League, written: Iterable[str] | str, where: str) -> list[Team]:
    """Each once, in the order given."""
    found = (find_team(league, each, where) for each in ([written] if isinstance(written, str) else written))
    return list({team.team: team for team in found}.values())


def check_rosters(league: League, where: str) -> None:
    """Every team must be able to dress a lineup."""
    signed = Counter(player.team for player in league.players)
    ready = Counter((player.team, group_of(player)) for player in league.players if not player.sits_out)
    with Problems() as problems:
        for code in (team.team for team in league.teams):
            for group, fewest in FEWEST.items():
                if ready[code, group] < fewest:
                    file = "goalies.csv" if group == "goalies" else "skaters.csv"
                    problems.add(f"{where}: {code} has {ready[code, group]} {group} in {file}; a team needs {fewest}")
            if signed[code] > MAX_PLAYERS_A_TEAM:
                problems.add(f"{where}: {code} has {signed[code]} players; the limit is {MAX_PLAYERS_A_TEAM} a team")
