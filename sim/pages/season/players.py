"""Players' lines in a real league's season, where men change teams and shots may go uncounted."""

import pandas as pd

from sim.analysis.players import ranked
from sim.analysis.scan import Scan
from sim.store.steps import holds_a_season


def players_ranked(scan: Scan, stat: str, also: tuple[str, ...]) -> pd.DataFrame:
    """As `ranked`. In a season, `team` has every team that he played for, and goalies gain `saved`, which counts
    only the games whose shots are known.
    """
    players, results = ranked(scan, stat, also), scan.results
    if not holds_a_season(results.folder) or players.empty:
        return players
    kind, people = "goalie" if "shots_against" in players else "skater", scan.players[["player_id", "person"]]
    lines = results.table(f"{kind}_games").merge(results.table("games"), on="game").merge(people)
    lines = lines[lines.playoff_round == 0].astype({"team": str, "home": str}).sort_values("game")
    teams = lines.drop_duplicates(["person", "team"]).groupby("person").team.agg("/".join)
    players = players.assign(team=players.person.map(teams))
    if kind == "goalie":
        counted = lines[lines.visitor_shots.where(lines.team == lines.home, lines.home_shots).notna()]
        shots, goals = (
            players.person.map(counted.groupby("person")[name].sum()) for name in ("shots_against", "goals_against")
        )
        players = players.assign(saved=1 - goals / shots.where(shots > 0))
    return players
