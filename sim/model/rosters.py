"""What a team needs to dress a lineup."""

from collections import Counter

from sim.model.errors import Problems
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Goalie, League, Skater

FEWEST = {"forwards": MIN_FORWARDS, "defensemen": MIN_DEFENSEMEN, "goalies": 1}


def group_of(player: Skater | Goalie) -> str:
    return "goalies" if isinstance(player, Goalie) else "defensemen" if player.is_defenseman else "forwards"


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
