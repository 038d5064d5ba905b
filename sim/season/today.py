"""A season as it stands, in words and tables. Nothing is played, and no house rule is run."""

from functools import cached_property
from typing import Any

import pandas as pd

from sim.analysis.players import ranked
from sim.display.blocks import Column, words
from sim.kernel.ongoing import Meeting
from sim.kernel.packing.steps import joined
from sim.model.codes import SIDES
from sim.model.league import Goalie, names_of
from sim.model.words import counted, final_score
from sim.runs.claims import holds_a_season
from sim.runs.parquet import to_arrow
from sim.runs.results import Scan
from sim.season.books import Book
from sim.season.lineups import as_date, labels

STATUS = {"computer": "computer", "hand": "by hand", "coached": "coached", "forfeit": "forfeit", "kept": "kept"}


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
    def __init__(self, book: Book) -> None:
        self.book, self.season, self.next = book, book.season, book.to_play()
        self.names = names_of(book.first_league.teams)

    @cached_property
    def games(self) -> pd.DataFrame:
        rows = joined("games", [played.rows["games"] for _, played in sorted(self.season.games.items())])
        return to_arrow("games", rows, self.book.codes).to_pandas()

    def scope(self) -> str:
        if not self.next:
            return "The season is over"
        if not len(self.games):
            return "Before the first game"
        day, number = self.games.date.max(), self.next[0].playoff_round
        stage = f", playoff round {number}" if number else f", {day.date()}" if pd.notna(day) else ""
        return f"After {counted(len(self.games), 'game')}{stage}"

    def when(self, meeting: Meeting) -> str:
        """Its date, or how its series stands."""
        if not meeting.playoff_round:
            return str(as_date(meeting.date) or "")
        wins = zip(meeting.teams, self.season.wins_in(meeting.playoff_round, meeting.teams), strict=True)
        stands = ", ".join(f"{self.book.codes[team]} {won}" for team, won in wins)
        return f"playoff round {meeting.playoff_round}, game {meeting.of_series} ({stands})"

    def told(self, meeting: Meeting) -> str:
        teams, when = " at ".join(self.names[self.book.codes[team]] for team in meeting.teams), self.when(meeting)
        return f"game {meeting.game}, {teams}{f', {when}' if when else ''}"

    def what_next(self) -> str:
        if self.next:
            return f"Next is {self.told(self.next[0])}."
        champions = [self.names[self.book.codes[team]] for team in self.season.teams["alive"].nonzero()[0]]
        return f"The season is over{''.join(f', and its champions are {name}' for name in champions)}."

    def fixture(self, meeting: Meeting) -> dict[str, Any]:
        date, teams = as_date(meeting.date), (self.book.codes[team] for team in meeting.teams)
        return {"game": meeting.game, "date": date and date.isoformat(), **dict(zip(SIDES, teams, strict=True))}

    def fixtures(self) -> pd.DataFrame:
        """An open game is `owed` if it is a manager's, and has a sheet, or the league has gone past it."""
        stored, handed_out, rows = self.season.games, self.book.handed_out(), []
        reached = max((game for game, played in stored.items() if played.how != "kept"), default=0)
        for meeting in sorted([*self.next, *(played.meeting for played in stored.values())]):
            row, played = self.fixture(meeting), stored.get(meeting.game)
            managers = [row[side] for side in SIDES if row[side] in self.book.mine]
            has_sheet = meeting.key in handed_out
            is_due = has_sheet or (bool(managers) and (meeting.game < reached or meeting.playoff_round > 0))
            when = f"round {meeting.playoff_round}, game {meeting.of_series}" if meeting.playoff_round else row["date"]
            row |= {"playoff_round": meeting.playoff_round, "of_series": meeting.of_series, "when": when}
            row |= {"status": STATUS[played.how] if played else "open", "managers": " ".join(managers)}
            rows.append(row | {"sheet": "out" * (has_sheet and not played), "owed": is_due and not played})
        scores = self.games[["game", "visitor_goals", "home_goals", "ending"]]
        scores = scores.assign(score=[_score(game) for game in scores.itertuples()])
        return pd.DataFrame(rows).merge(scores, how="left").astype({f"{side}_goals": "Int64" for side in SIDES})

    def roster(self, team: str) -> list[dict[str, Any]]:
        """Forwards and defensemen by Depth, and then goalies. `today` says who is hurt, suspended or tired."""
        league, cards = self.season.setup.league, self.season.roster(self.book.codes.index(team))
        players, names = league.players, labels(league, {team: cards})

        def rank(card: int) -> tuple[int, float]:
            player = players[card]
            return (2, -player.start_pct) if isinstance(player, Goalie) else (player.is_defenseman, player.depth)

        positions = {card: "/".join(getattr(players[card], "positions", "G")) for card in cards}
        return [
            {"player_id": card, "name": names[card], "position": positions[card], "today": self.state_of(card)}
            for card in sorted(cards, key=rank)
        ]

    def state_of(self, card: int) -> str:
        """Blank for a man who is fit."""
        season, player = self.season, self.season.setup.league.players[card]
        absences = {"suspended": season.suspended.get(card, 0), "hurt": season.games_hurt(card)}
        said = [f"{why} for {counted(games, 'game')}" for why, games in absences.items() if games]
        if isinstance(player, Goalie) and not said:
            run, fatigued = season.goalie_today(card)
            if fatigued or (run >= player.fatigue and season.setup.settings.rules.fatigue):
                return f"{'tired' if fatigued else 'at his limit'} after {run} in a row"
        return ", ".join(said)

    def columns(self, games: pd.DataFrame) -> list[Column]:
        """Of rows of `games`, with their scores, or of `fixtures`."""
        rows = list(games.itertuples())
        when = list(map(_day_or_round, rows))
        return [
            words("Game", (str(game.game) for game in rows)),
            *([words("When", when)] if any(when) else []),
            words("Visitor", (self.names[game.visitor] for game in rows)),
            *([words("Score", (_score(game) + "*" * game.by_hand for game in rows))] if "by_hand" in games else []),
            words("Home", (self.names[game.home] for game in rows)),
        ]


def _day_or_round(game: Any) -> str:
    if game.playoff_round:
        return f"Round\u00a0{game.playoff_round}"
    return "" if pd.isna(game.date) else f"{pd.Timestamp(game.date):%b\u00a0%d}"


def _score(game: Any) -> str:
    return final_score(game.visitor_goals, game.home_goals, game.ending)
