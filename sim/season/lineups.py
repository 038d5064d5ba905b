"""Who played, by a scoresheet's account, and who each name on it is."""

import datetime
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sim.kernel.ongoing import Count, Meeting, Ongoing, Played
from sim.model.codes import NOBODY, NULL
from sim.model.league import Goalie, League, names_of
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

    team: str
    dressed: list[int]
    starter: int
    backup: int | None
    roster: list[int]  # all who are with the team, whether or not they may play
    out: dict[int, int]  # the games that each who is hurt or suspended has still to miss, this one included

    def may_play(self) -> set[int]:
        """A team that is short calls on men who are hurt."""
        return {*self.dressed, self.starter, *(card for card in self.roster if card not in self.out)}


@dataclass(frozen=True)
class Upcoming:
    setup: Setup
    meeting: Meeting
    benches: list[Bench]  # the visitors, then the home team
    suspended: frozenset[int]
    counts: dict[Count, int]  # what house rules keep, as it stands at the first face-off

    @property
    def game(self) -> int:
        return self.meeting.game

    @property
    def playoff_round(self) -> int:
        return self.meeting.playoff_round

    def rosters(self) -> dict[str, list[int]]:
        return {bench.team: bench.roster for bench in self.benches}

    def labels(self) -> dict[int, str]:
        return labels(self.setup.league, self.rosters())

    def excused(self, played: Played) -> list[int]:
        """Those who played in it though they are out today."""
        out = {card for bench in self.benches for card in bench.out.keys() - bench.may_play()}
        return [card for card in played.players() if card in out]

    def whose(self, count: Count) -> str:
        """Blank for a count of the game's own."""
        card = count.player_id
        return count.team or "" if card is None else self.labels().get(card, self.setup.league.players[card].name)


def labels(league: League, rosters: Mapping[str, Sequence[int]]) -> dict[int, str]:
    """These teams' names, with the team or else the `person` added to any that two men share."""
    players = league.players
    men = [(card, players[card].name, team) for team, roster in rosters.items() for card in roster]
    names, mates = Counter(name for _, name, _ in men), Counter((name, team) for _, name, team in men)
    return {
        card: name if names[name] == 1 else f"{name} ({team if mates[name, team] == 1 else players[card].person})"
        for card, name, team in men
    }


def as_date(ordinal: int) -> datetime.date | None:
    return None if ordinal == NULL else datetime.date.fromordinal(ordinal)


def upcoming(season: Ongoing, meeting: Meeting) -> Upcoming:
    """With the lineups that the computer would play today."""
    rosters = [season.roster(team) for team in meeting.teams]
    absent = [{card: games for card in roster if (games := season.games_out(card))} for roster in rosters]
    with season.before_the_face_off(meeting) as g:
        benches = []
        for side, roster, out in zip(g["sides"], rosters, absent, strict=True):
            groups = g["teams"][side["team"]]["groups"]
            places = [at for group in groups for at in group["dressed"][: group["dressed_count"]]]
            dressed = g["skaters"]["player_id"][places].tolist()
            starter, backup = g["goalies"]["player_id"][[side["starter"], side["backup"]]].tolist()
            everyone = sorted({*roster, *dressed, starter})  # a team that is short calls on men outside their spans
            backup = None if side["backup"] == NOBODY else backup
            benches.append(Bench(season.codes[side["team"]], dressed, starter, backup, everyone, out))
        counts = {count: count.value(g) for count in season.counts_of(meeting)}
    suspended = frozenset(card for card, games in season.suspended.items() if games)
    return Upcoming(season.setup, meeting, benches, suspended, counts)


def hand_out(game: Upcoming) -> dict[str, Any]:
    """The step that keeps who is on a sheet."""
    benches = {
        bench.team: {"dressed": bench.dressed, "starter": bench.starter, "may_play": sorted(bench.may_play())}
        for bench in game.benches
    }
    said = f"Handed out the sheet for game {game.game}."
    return {"step": "sheet", "said": said, "game": game.game, "key": list(game.meeting.key), "benches": benches}


def as_it_was_played(played: Played, codes: Sequence[str]) -> dict[str, Any]:
    """A stored game's lineups, as `hand_out` has a sheet's."""
    benches = {}
    for team in played.meeting.teams:
        skaters, goalies = (
            rows["player_id"][rows["team"] == team].tolist()
            for rows in (played.rows["skater_games"], played.rows["goalie_games"])
        )
        if goalies:  # a forfeit has none
            benches[codes[team]] = {"dressed": skaters, "starter": goalies[0], "may_play": skaters + goalies}
    return {"benches": benches}


def as_handed_out(game: Upcoming, sheets: Sequence[Mapping[str, Any]]) -> Upcoming:
    """Rule 17.2: whoever could play when a sheet was handed out still may, and the latest gives the lineups."""
    benches = {bench.team: bench for bench in game.benches}
    for sheet in sheets:
        for team, then in sheet["benches"].items():
            bench, other, allowed = benches[team], benches[next(iter(benches.keys() - {team}))], set(then["may_play"])
            if sheet.get("perhaps"):  # an older season does not say whether it handed one out
                allowed -= set(other.roster)
            else:
                bench = replace(bench, dressed=then["dressed"], starter=then["starter"])
                benches[other.team] = replace(other, roster=[card for card in other.roster if card not in allowed])
            out = {card: games for card, games in bench.out.items() if card not in allowed}
            benches[team] = replace(bench, roster=sorted({*bench.roster, *allowed}), out=out)
    return replace(game, benches=list(benches.values()))


FIGURES = ("shots", "plus_minus", "goals", "assists", "pim", "toi", "shots_against", "goals_against", "decision")


class Names:
    """It forgives a slip in typing, and keeps a note of each name that it had to guess."""

    def __init__(
        self, league: League, rosters: Mapping[str, Sequence[int]], former: Collection[tuple[str, str]] = ()
    ) -> None:
        """`former` has names that men once had, by `person`."""
        self.players, self.labels = league.players, labels(league, rosters)
        self.team_of = {card: team for team, roster in rosters.items() for card in roster}
        self.team_code = team_code(names_of(team for team in league.teams if team.team in rosters))
        self._finder = Finder({card: player.name for card, player in enumerate(self.players)}, self.labels)
        self._former = former
        self.guesses: dict[str, str] = {}

    def notes(self) -> list[str]:
        return [f"Took {shown(typed)} for {name}." for typed, name in self.guesses.items()]

    def who(self, row: Row, key: str, team: str | None = None, typed: str = "", needed: bool = False) -> int | None:
        """None if the cell is blank or at fault. JSON may give an id beside the name, or in its place.

        `typed` is one of the names in a cell that has several.
        """
        typed, number = typed or row.text(key), row.text("player_id" if key == "name" else f"{key}_id")
        team = team or row.read("team", self.team_code)
        among = {card: label for card, label in self.labels.items() if team in (None, self.team_of[card])}
        if by_id := [card for card in among if str(card) == number and typed in ("", self.players[card].name)]:
            return by_id[0]
        if not typed:
            if number:
                row.fault(key, f"player {shown(number)} is not with {self._teams(among)}")
            elif needed:
                row.fault(key, "a player's name is needed")
            return None
        found = self._finder.find(typed, among)
        if not any(words_of(typed) == words_of(among[card]) for card in found):
            found = list(dict.fromkeys([*found, *self._once_called(typed, among)]))
        if len(found) == 1:
            if self._finder.is_guess(typed, found[0]):
                self.guesses[typed] = among[found[0]]
            return found[0]
        if found:
            row.fault(key, f"{shown(typed)} could be {one_of(among[card] for card in found)}")
        else:
            row.fault(key, f"{shown(typed)} is not with {self._teams(among)}; {self._hint(typed, among)}")
        return None

    def _once_called(self, typed: str, among: Collection[int]) -> list[int]:
        """A workbook may be older than a mended name, or than the trade that parted two namesakes."""
        found = []
        for card in among:
            player = self.players[card]
            names = [player.name, *(name for person, name in self._former if person == player.person)]
            tagged = (f"{name} ({tag})" for name in names for tag in (self.team_of[card], player.person))
            if typed in tagged or (names[1:] and Finder(dict(enumerate(names[1:]))).find(typed)):
                found.append(card)
        return found

    def _hint(self, typed: str, among: dict[int, str]) -> str:
        """A surname alone may be a slip for one of these, though some other team has a man of that name."""
        for card in self._finder.find(typed, None if " " in typed else self.labels)[:1]:
            if (team := self.team_of.get(card, self.players[card].team)) not in map(self.team_of.get, among):
                return f"{self.players[card].name} is with {team}"
        return f"the nearest name is {among[self._finder.nearest(typed, among=among)[0]]}"

    def _teams(self, among: dict[int, str]) -> str:
        return one_of(dict.fromkeys(self.team_of[card] for card in among))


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
        blank = replace(team, cells={})
        lineup = Lineup(bench.team, team, _dressed(own[0], bench, game, blank), _in_goal(own[1], bench, blank))
        may_play = bench.may_play()
        for card, row in (lineup.skaters | lineup.goalies).items():
            if card not in may_play:
                why, left = "suspended" if card in game.suspended else "hurt", counted(bench.out[card], "game")
                row.fault("name", f"{names.labels[card]} is {why}, and has {left} to miss, this one included")
        lineups.append(lineup)
    return lineups


def _by_player(rows: list[Row], names: Names, in_goal: bool) -> dict[int, Row]:
    found: dict[int, Row] = {}
    for row in rows:
        if (card := names.who(row, "name", needed=True)) is None:
            continue
        if isinstance(names.players[card], Goalie) != in_goal:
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
            rows[odd_one].fault("dressed", f"{bench.team} dresses {len(men)} {group}; it must dress {allowed}")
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
        at.fault("played", f"{bench.team} has {has}; it needs one starter, and at most one goalie in relief")
    return {card: rows[card] for card in starters + relievers}
