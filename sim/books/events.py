"""A scoresheet's goals, penalties, injuries and one-on-one attempts, as rows of those tables."""

from typing import Any

from sim.books import cells
from sim.books.forms import EMPTY_NET, Row
from sim.books.lineups import Lineup, Names
from sim.books.upcoming import Upcoming
from sim.model import codes
from sim.model.house import LARGEST_COUNT
from sim.model.league import MAX_GAMES_A_TEAM
from sim.model.names import meant
from sim.model.values import whole

Record = dict[str, Any]


class Events:
    """Each method reads one row. What it returns is sound only if no fault has been found."""

    def __init__(self, game: Upcoming, names: Names, lineups: list[Lineup], ending: str) -> None:
        self.game, self.names, self.ending = game, names, ending
        self.skaters = {card: lineup.team for lineup in lineups for card in lineup.skaters}
        self.goalies = {card: lineup.team for lineup in lineups for card in lineup.goalies}
        self.opponent = {lineups[0].team: lineups[1].team, lineups[1].team: lineups[0].team}

    def goal(self, row: Row) -> Record:
        """It has no `goalie_id` if the scoresheet does not say who was beaten."""
        scorer = self._player(row, "scorer", self.skaters, needed=True)
        team = self.skaters.get(scorer)
        helpers = [self._player(row, key, self.skaters, team) for key in ("assist1", "assist2")] if team else []
        helpers = [card for card in helpers if card is not None]
        if len({scorer, *helpers}) <= len(helpers):
            row.fault("assist1" if scorer == helpers[0] else "assist2", "nobody gets two points for one goal")
        goal = {"team": team, **self._moment(row)}
        for key, card in zip(("scorer", "assist1", "assist2"), [scorer, *helpers, None, None], strict=False):
            goal |= self._named(key, card)
        if meant(row.text("goalie"), {0: EMPTY_NET}) or row.text("goalie").upper() == "EN":
            goal["goalie_id"] = None
        elif team and (beaten := self._player(row, "goalie", self.goalies, self.opponent[team])) is not None:
            goal["goalie_id"] = beaten
        strength = row.read("strength", cells.word(cells.STRENGTHS, {"even": "EV", "ES": "EV"})) or "EV"
        return goal | {"strength": strength, "shot": row.read("shot", cells.word(cells.SHOTS))}

    def penalty(self, row: Row) -> Record:
        card = self._player(row, "name", self.skaters | self.goalies, needed=True)
        lengths = {kind: length["minutes"] for kind, length in self.game.setup.charts["penalty_length"].items()}
        minutes = row.read("minutes", whole(0, 99))
        usual = "goalie" if card in self.goalies else next((k for k in lengths if lengths[k] == minutes), "minor")
        kind = row.read("kind", cells.word(cells.PENALTIES)) or usual
        return self._of_player(row, card) | {"minutes": lengths[kind] if minutes is None else minutes, "kind": kind}

    def injury(self, row: Row) -> Record:
        card = self._player(row, "name", self.skaters | self.goalies, needed=True)
        games = row.read("games_out", whole(0, MAX_GAMES_A_TEAM)) or 0
        length = row.read("length", cells.word(cells.INJURIES)) or ("RATING" if games else "GAME")
        if games and card in self.goalies:
            row.fault("games_out", "a goalie is out for the rest of the game only (rule 10.3)")
        elif games and length in ("OK", "PERIOD"):
            row.fault("games_out", "a man who is back in this game misses no more")
        elif length == "RATING" and not row.text("games_out"):
            row.fault("games_out", "say how many more games he misses, even if it is 0")
        return self._of_player(row, card) | {"length": "RATING" if games else length, "games_out": games}

    def attempt(self, row: Row) -> Record:
        shooter = self._player(row, "shooter", self.skaters, needed=True)
        team = self.skaters.get(shooter)
        goalie = self._player(row, "goalie", self.goalies, self.opponent[team], needed=True) if team else None
        kind = row.read("kind", cells.label(codes.ATTEMPTS)) or "shootout"
        if kind == "shootout" and self.ending != "SO":
            row.fault("kind", "the game did not end in a shootout")
        return {
            "kind": kind,
            "number": row.read("number", cells.count),
            "team": team,
            **self._named("shooter", shooter),
            **self._named("goalie", goalie),
            "approach": row.read("approach", cells.label(codes.APPROACHES)),
            "goal": bool(row.read("goal", cells.yes)),
        }

    def house_count(self, row: Row) -> Record:
        named = [
            count for count in self.game.counts if (count.rule, count.name) == (row.text("rule"), row.text("count"))
        ]
        team = row.read("team", self.names.team_code)
        player = self.names.who(row, "name") if row.text("name") else row.read("player_id", whole(0, LARGEST_COUNT))
        for count in named:
            if count.player_id == player and (player is not None or count.team == team):
                return count.record(row.read("value", whole(-LARGEST_COUNT * (count.lasts != "event"), LARGEST_COUNT)))
        row.fault("count", "no house rule of this season keeps such a count for this game")
        return {}

    def _player(self, row: Row, key: str, among: dict[int, str], team: str | None = None, needed: bool = False) -> Any:
        faults = len(row.problems)
        card = self.names.who(row, key, team)
        if card is None and needed and len(row.problems) == faults:
            row.fault(key, "a player's name is needed")
        elif card is not None and card not in among:
            why = "is a goalie" if card in self.goalies else "is a skater" if card in self.skaters else "did not play"
            hint = "; if he did, say so in the list of skaters or goalies" * (why == "did not play")
            row.fault(key, f"{self.names.labels[card]} {why}{hint}")
            return None
        return card

    def _named(self, key: str, card: int | None) -> Record:
        name = None if card is None else self.names.players[card].name
        return {"player_id" if key == "name" else f"{key}_id": card, key: name}

    def _of_player(self, row: Row, card: int) -> Record:
        return {"team": (self.skaters | self.goalies).get(card), **self._moment(row), **self._named("name", card)}

    def _moment(self, row: Row) -> Record:
        period, length = row.read("period", cells.period), codes.PERIOD_SECONDS
        if period and period > 3 and self.ending == "REG":
            row.fault("period", "the game ended in regulation; if it did not, give its ending")
        elif period and period > 3 and not self.game.playoff_round:
            length = self.game.setup.settings.rules.overtime_cards * codes.CARD_SECONDS or length
            if period > 4:
                row.fault("period", "a regular-season game has only one overtime")
        time = cells.seconds(row, "time", length)
        return {"period": period, "time_s": time and min(time, length - 1)}  # 3.3
