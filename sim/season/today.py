"""A season as it stands, from its folder alone: nothing is played, and no house rule is run."""

from functools import cached_property
from typing import Any

import pandas as pd

from sim.analysis.players import ranked
from sim.display.blocks import Column, words
from sim.model.words import counted
from sim.runs.claims import holds_a_season
from sim.runs.results import Results, Scan
from sim.season.books import read_journal

ENDINGS = {"REG": "", "OT": " OT", "SO": " SO", "TIE": ""}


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


class Today:
    def __init__(self, results: Results) -> None:
        self.results, self.journal = results, read_journal(results.folder)
        self.games, self.teams = results.table("games"), results.table("teams")
        self.names: dict[str, str] = dict(zip(self.teams.team, self.teams.name, strict=True))
        self.next: list[dict[str, Any]] = self.journal.today["next"]
        self.playoff_round: int = self.journal.today["playoff_round"]

    @cached_property
    def champion(self) -> str | None:
        standings = self.results.table("standings")
        return next((self.names[team] for team in standings.team[standings.champion]), None)

    def scope(self) -> str:
        if not self.next:
            return "The season is over"
        if not len(self.games):
            return "Before the first game"
        day = self.games.date.iloc[-1]
        stage = (
            f", playoff round {self.playoff_round}"
            if self.playoff_round
            else f", {day.date()}"
            if pd.notna(day)
            else ""
        )
        return f"After {counted(len(self.games), 'game')}{stage}"

    def when(self, game: dict[str, Any]) -> str:
        """Of a coming game: its date, or how its series stands."""
        if not self.playoff_round:
            return game["date"] or ""
        teams = [game["visitor"], game["home"]]
        series = self.games[(self.games.playoff_round == self.playoff_round) & self.games.home.isin(teams)]
        winners = [row.home if row.home_goals > row.visitor_goals else row.visitor for row in series.itertuples()]
        stands = ", ".join(f"{team} {winners.count(team)}" for team in teams)
        return f"playoff round {self.playoff_round} ({stands})"

    def what_next(self) -> str:
        if not self.next:
            return f"The season is over{f', and its champions are {self.champion}' if self.champion else ''}."
        game, when = self.next[0], self.when(self.next[0])
        teams = f"{self.names[game['visitor']]} at {self.names[game['home']]}"
        return f"Next is game {game['game']}, {teams}{f', {when}' if when else ''}."

    def is_mine(self, game: dict[str, Any]) -> bool:
        return bool({game["visitor"], game["home"]}.intersection(self.journal.mine))

    def scores(self, games: pd.DataFrame) -> list[Column]:
        rows = list(games.itertuples())
        when = [
            f"Round {g.playoff_round}" if g.playoff_round else "" if pd.isna(g.date) else f"{g.date:%b %d}"
            for g in rows
        ]
        return [
            words("Game", (str(game.game) for game in rows)),
            *([words("When", when)] if any(when) else []),
            words("Visitor", (self.names[game.visitor] for game in rows)),
            words("Score", (f"{g.visitor_goals}–{g.home_goals}{ENDINGS[g.ending]}{'*' * g.by_hand}" for g in rows)),
            words("Home", (self.names[game.home] for game in rows)),
        ]
