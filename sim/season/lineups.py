"""Who played, by a scoresheet's account, and who each name on it is."""

import datetime
from collections import Counter
from dataclasses import dataclass

from sim.kernel.ongoing import Count, Ongoing
from sim.kernel.packing.steps import games_played, games_to_miss, record_of
from sim.model.codes import NOBODY, NULL
from sim.model.league import Goalie, Team
from sim.model.names import Finder, words_of
from sim.model.rosters import FEWEST, group_of
from sim.model.setup import Setup
from sim.model.values import team_code
from sim.model.words import counted, one_of, shown
from sim.season import forms
from sim.season.forms import Form, Row


@dataclass(frozen=True)
class Bench:
    """One team, with its players by `player_id`."""

    team: Team
    dressed: list[int]
    starter: int
    backup: int | None
    roster: list[int]  # all who are with the team today, hurt or not
    hurt: dict[int, int]  # the games that each has still to miss, this one included


@dataclass(frozen=True)
class Upcoming:
    setup: Setup
    game: int
    date: datetime.date | None
    playoff_round: int
    benches: list[Bench]  # the visitors, then the home team
    counts: dict[Count, int]  # what house rules keep, as it stands at the first face-off

    def labels(self) -> dict[int, str]:
        """Both teams' names, with the team or else the `person` added to any that two men share."""
        cards = {card: self.setup.league.players[card] for bench in self.benches for card in bench.roster}
        names = Counter(card.name for card in cards.values())
        mates = Counter((card.name, card.team) for card in cards.values())
        return {
            number: card.name
            if names[card.name] == 1
            else f"{card.name} ({card.team if mates[card.name, card.team] == 1 else card.person})"
            for number, card in cards.items()
        }

    def whose(self, count: Count) -> str:
        """Blank for a count of the game's own."""
        card = count.player_id
        return count.team or "" if card is None else self.labels().get(card, self.setup.league.players[card].name)


def as_date(ordinal: int) -> datetime.date | None:
    return None if ordinal == NULL else datetime.date.fromordinal(ordinal)


def with_their_teams(season: Ongoing, team: str | None = None) -> list[int]:
    """Rule 15.3, for each team's next game."""
    return [
        number
        for number, player in enumerate(season.setup.league.players)
        if team in (None, player.team)
        and not player.sits_out
        and record_of(season.g, number)["first_game"]
        <= games_played(season.g, number) + 1
        <= record_of(season.g, number)["last_game"]
    ]


def hurt(season: Ongoing, players: list[int]) -> dict[int, int]:
    return {player: games for player in players if (games := games_to_miss(season.g, player))}


def upcoming(season: Ongoing) -> Upcoming:
    teams = [season.setup.league.teams[season.g["next"][side]] for side in ("visitor", "home")]
    rosters = [with_their_teams(season, team.team) for team in teams]
    absent = [hurt(season, roster) for roster in rosters]
    with season.before_the_face_off() as g:
        benches = []
        for side, team, roster, out in zip(g["sides"], teams, rosters, absent, strict=True):
            places = [
                at for group in g["teams"][side["team"]]["groups"] for at in group["dressed"][: group["dressed_count"]]
            ]
            dressed = g["skaters"]["player_id"][places].tolist()
            starter, backup = g["goalies"]["player_id"][[side["starter"], side["backup"]]].tolist()
            everyone = sorted({*roster, *dressed, starter})  # a team that is short calls on men outside their spans
            benches.append(Bench(team, dressed, starter, None if side["backup"] == NOBODY else backup, everyone, out))
        counts = {count: count.value(g) for count in season.counts_of_next_game()}
        return Upcoming(season.setup, int(g["game"]), as_date(int(g["date"])), int(g["playoff_round"]), benches, counts)


FIGURES = ("shots", "plus_minus", "goals", "assists", "pim", "toi", "shots_against", "goals_against", "decision")


class Names:
    """It forgives a slip in typing, and keeps a note of each name that it had to guess."""

    def __init__(self, game: Upcoming) -> None:
        self.players, self.labels = game.setup.league.players, game.labels()
        self.team_code = team_code({bench.team.team: bench.team.name for bench in game.benches})
        self._finder = Finder({card: player.name for card, player in enumerate(self.players)}, self.labels)
        self.guesses: dict[str, str] = {}

    def who(self, row: Row, key: str, team: str | None = None) -> int | None:
        """None if the cell is blank or at fault. JSON may give an id beside the name, or in its place."""
        typed, number = row.text(key), row.text("player_id" if key == "name" else f"{key}_id")
        team = team or row.read("team", self.team_code)
        among = {card: label for card, label in self.labels.items() if team in (None, self.players[card].team)}
        if by_id := [card for card in among if str(card) == number and typed in ("", self.players[card].name)]:
            return by_id[0]
        if not typed:
            if number:
                row.fault(key, f"player {shown(number)} is not with {self._teams(among)}")
            return None
        found = self._finder.find(typed, among)
        if len(found) == 1:
            if words_of(typed) not in (words_of(among[found[0]]), words_of(self.players[found[0]].name)):
                self.guesses[typed] = among[found[0]]
            return found[0]
        if found:
            row.fault(key, f"{shown(typed)} could be {one_of(among[card] for card in found)}")
        else:
            near = among[self._finder.nearest(typed, among=among)[0]]
            row.fault(key, f"{shown(typed)} is not with {self._teams(among)} for this game; the nearest name is {near}")
        return None

    def _teams(self, among: dict[int, str]) -> str:
        return one_of(dict.fromkeys(self.players[card].team for card in among))


@dataclass
class Lineup:
    """Each man who played, with his row of the scoresheet, which may be blank. The starter is the first goalie."""

    team: str
    totals: Row
    skaters: dict[int, Row]
    goalies: dict[int, Row]


def read_lineups(form: Form, game: Upcoming, names: Names, totals: list[Row]) -> list[Lineup]:
    skaters, goalies = (
        _by_player(form[table], names, table == "goalie_games") for table in ("skater_games", "goalie_games")
    )
    lineups = []
    for bench, team in zip(game.benches, totals, strict=True):
        own = [{card: row for card, row in rows.items() if card in bench.roster} for rows in (skaters, goalies)]
        blank = Row({}, team.where, team.problems)
        lineup = Lineup(bench.team.team, team, _dressed(own[0], bench, game, blank), _in_goal(own[1], bench, blank))
        for card, row in (lineup.skaters | lineup.goalies).items():
            if card in bench.hurt and card not in (*bench.dressed, bench.starter, bench.backup):
                left = counted(bench.hurt[card], "game")
                row.fault("name", f"{names.labels[card]} is hurt, and has {left} to miss, this one included")
        lineups.append(lineup)
    return lineups


def _by_player(rows: list[Row], names: Names, in_goal: bool) -> dict[int, Row]:
    found: dict[int, Row] = {}
    for row in rows:
        card = names.who(row, "name")
        if card is None:
            if not row.text("name") and not row.text("player_id"):
                row.fault("name", "a player's name is needed")
        elif isinstance(names.players[card], Goalie) != in_goal:
            row.fault("name", f"{names.labels[card]} is {'not ' * in_goal}a goalie")
        elif card in found:
            row.fault("name", f"{names.labels[card]} is listed twice")
        else:
            found[card] = row
    return found


def _sat_out(row: Row, key: str) -> None:
    if given := [figure for figure in FIGURES if row.text(figure) not in ("", "0")]:
        row.fault(given[0], f"he has a figure here, but {key.capitalize()} says that he did not play")


def _dressed(rows: dict[int, Row], bench: Bench, game: Upcoming, blank: Row) -> dict[int, Row]:
    league = game.setup.league
    marked = any("dressed" in row.cells for row in rows.values())
    if not marked and rows.keys() <= set(bench.dressed) and len(rows) < FEWEST["forwards"] + FEWEST["defensemen"]:
        return {card: rows.get(card, blank) for card in bench.dressed}  # JSON that lists only a few
    dressed = {card: row for card, row in rows.items() if not marked or row.read("dressed", forms.yes)}
    for card in rows.keys() - dressed.keys():
        _sat_out(rows[card], "dressed")
    for group in ("forwards", "defensemen"):
        men = [card for card in dressed if group_of(league.players[card]) == group]
        if not FEWEST[group] <= len(men) <= getattr(league, group):
            odd_one = next((card for card in men if card not in bench.dressed), men[-1] if men else next(iter(rows)))
            allowed = f"{FEWEST[group]} to {getattr(league, group)}"
            rows[odd_one].fault("dressed", f"{bench.team.team} dresses {len(men)} {group}; it must dress {allowed}")
    if dressed.keys() == set(bench.dressed):
        return {card: dressed[card] for card in bench.dressed}
    return dressed


def _in_goal(rows: dict[int, Row], bench: Bench, blank: Row) -> dict[int, Row]:
    if not rows:
        return {bench.starter: blank}
    roles = {}
    for number, (card, row) in enumerate(rows.items()):
        if "played" in row.cells:
            roles[card] = row.read("played", forms.word(forms.PLAYED, {"start": "started", "relief": "relieved"}))
        else:
            started = row.read("started", forms.yes) if row.text("started") else number == 0
            roles[card] = "started" if started else "relieved"
        if roles[card] in (None, "no"):
            _sat_out(row, "played")
    starters, relievers = ([card for card in rows if roles[card] == role] for role in ("started", "relieved"))
    if len(starters) != 1 or len(relievers) > 1:
        has = f"{counted(len(starters), 'starter')} and {len(relievers)} in relief"
        at = rows[(starters[1:] + relievers + list(rows))[0]]
        at.fault("played", f"{bench.team.team} has {has}; it needs one starter, and at most one goalie in relief")
    return {card: rows[card] for card in starters + relievers}
