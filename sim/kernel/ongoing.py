"""A season that goes a game at a time, in any order (part 17 of the rules), on the kernel of every run.

Playing a game changes nothing: it gives a `Played`. Only `count` moves the season on, and it plays nothing, runs no
house rule and needs no compiled kernel.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.game.goalies import run_with, would_begin_fatigued, would_start_hot
from sim.kernel.packing.steps import WHOSE, Sheet, joined, pack_entry, record_of, season_lines, season_table, sheet_rows
from sim.kernel.runtime import state
from sim.kernel.runtime.declarations import new_season
from sim.kernel.runtime.interpreter import interpreted, wrapped
from sim.kernel.season import playoffs
from sim.kernel.season.calendar import call_next_game, start_season
from sim.kernel.season.standings import enter_result, points_earned, rank_teams
from sim.kernel.simulator import Rows, Simulator, Tables
from sim.model.codes import HOME, NEVER, NULL, REGULATION, SIDES, VISITOR
from sim.model.house import Counter, Event, declared
from sim.model.league import League
from sim.model.setup import Setup
from sim.model.tables import TABLES, as_rows, table_names

GAME_TABLES = [name for name in table_names("box") if "game" in TABLES[name].names]

# The season's fields that `count` works out from a game's rows, or that only say where the season stands. What a game
# does to any other field, and to house rules' counters and events, is stored with it by name.
WORKED_OUT = {
    "game": "season game date playoff_round series next next_dice finished",
    "team": "game last_date last_starter record points_against points_among_level lot alive brackets seed slot "
    "playoff_wins",
    "skater": "season pace expected_goals",
    "goalie": "season expected_goals hot last_played run",
    "house": "events",
}
FIT_FOR = "skater.fit_for"  # it is stored as counted from his team's last game, since he may be traded
ADDED_UP = ("event.", "skater.games_lost")  # these are stored as what was added, and the rest as what they became

Changes = dict[str, list[list[Any]]]  # by field: its owner, any further indexes, and the value


class Meeting(NamedTuple):
    """A game, played or not. Teams go by their numbers."""

    game: int
    visitor: int
    home: int
    date: int = NULL
    playoff_round: int = 0
    of_series: int = 0  # 1 for a series' first game

    @property
    def teams(self) -> tuple[int, int]:
        return self.visitor, self.home

    @property
    def key(self) -> tuple[int, ...]:
        """A playoff game is the same whatever its number, and whoever is at home."""
        return (self.playoff_round, *sorted(self.teams), self.of_series) if self.playoff_round else (self.game,)


@dataclass
class Played:
    meeting: Meeting
    how: str  # "computer", "hand", "coached", "forfeit" or "kept"
    rows: Rows
    points: list[int] | None = None  # that each side got. None is what the settings give
    changed: Changes = field(default_factory=dict)
    excused: Sequence[int] = ()  # they were out, but played on a sheet that was older than that

    def players(self) -> list[int]:
        return [card for kind in ("skater", "goalie") for card in self.rows[f"{kind}_games"]["player_id"].tolist()]


@dataclass(frozen=True)
class Count:
    """One counter or event, for the game, one team, a team against its opponent, or one player."""

    rule: str
    name: str
    team: str | None
    player_id: int | None
    place: tuple[int, int]  # in the kernel's counters or events
    lasts: str  # "game" or "season"; or "event", which is counted for a team

    def value(self, g: Any) -> int:
        return int(g["house"]["events" if self.lasts == "event" else "counters"][self.place].sum())

    def record(self, value: int) -> dict[str, Any]:
        """As a scoresheet has it: a counter's value after the game, or how often an event came in it."""
        return {"rule": self.rule, "count": self.name, "team": self.team, "player_id": self.player_id, "value": value}


def house_counts(setup: Setup, teams: Sequence[str]) -> list[Count]:
    """For a game between these teams."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    players = enumerate(setup.league.players if setup.house else ())
    owners: dict[str, list[tuple[str | None, int | None, int]]] = {
        "game": [(None, None, 0)],
        "team": [(team, None, numbers[team]) for team in teams],
        "rivals": [
            (ours, None, numbers[ours] * len(numbers) + numbers[theirs]) for ours, theirs in (teams, teams[::-1])
        ],
        "player": [(card.team, number, number) for number, card in players if card.team in teams and not card.sits_out],
    }
    kinds = [
        (slot, file, name, it.of, it.lasts) for slot, (file, name, it) in enumerate(declared(setup.house, Counter))
    ]
    kinds += [(slot, file, name, "team", "event") for slot, (file, name, _) in enumerate(declared(setup.house, Event))]
    return [
        Count(file.name, name, team, player, (slot, owner), lasts)
        for slot, file, name, of, lasts in kinds
        for team, player, owner in owners[of]
    ]


# ---- These call the kernel's rules, as plain Python and without house rules. ----


@cache
def _plainly(function: Callable[..., Any]) -> Callable[..., Any]:
    return interpreted(function, {new_season: lambda _: None})  # a table that has just been packed is blank already


def _start(table: Any, schedule: Any, season: int) -> None:
    start_season(table[0], season)
    call_next_game(table[0], schedule)


def _count_score(g: Any, goals: Sequence[int], ending: int, teams: Sequence[int], points: list[int] | None) -> None:
    g.ending, sides = ending, (g.sides[VISITOR], g.sides[HOME])
    for side, team, scored in zip(sides, teams, goals, strict=True):
        side.team, side.goals = team, scored
    for which, (side, other) in enumerate((sides, sides[::-1])):
        side.points = points[which] if points else points_earned(g, side, other)
        enter_result(g, side, other)


def _rank(table: Any) -> None:
    rank_teams(table[0])


def _qualify(table: Any) -> None:
    playoffs.qualify(table[0])


def _draw_round(table: Any) -> list[tuple[int, int]]:
    """The higher and the lower seed of each series of the next round."""
    g, pairs = table[0], []
    for rank in range(g.team_count if playoffs.begin_round(g) else 0):
        higher = g.ranking[rank]
        lower = playoffs.lower_seed_to_meet(g, g.teams[higher], g.series.stage, g.series.slots)
        if lower != NULL:
            g.teams[higher].record.playoff_round = g.teams[lower].record.playoff_round = g.playoff_round
            pairs.append((higher, lower))
    return pairs


def _goes_on(table: Any, higher: int, lower: int) -> bool:
    table[0].series.higher, table[0].series.lower = higher, lower
    return playoffs.series_goes_on(table[0])


def _call_game(table: Any, number: int) -> None:
    playoffs.call_game_of_series(table[0], number)


def _resume(table: Any, schedule: Any) -> None:
    g = table[0]
    if not g.playoff_round:
        call_next_game(g, schedule)
        return
    g.series.rank, g.series.undecided = 0, False
    playoffs.call_playoff_game(g)


class Ongoing(Simulator):
    watches_compiled = False  # one game takes a twentieth of a second, and a kernel with the recorder 20 s to compile

    def __init__(self, setup: Setup, number: int = 1, *, began: League | None = None, interpret: bool = False) -> None:
        """`number` is the season whose dice it has. `setup` has today's rosters, and `began` those of opening day."""
        super().__init__(setup, interpret=interpret)
        self.setup, self.number, self.g, self._plain = setup, number, self.table[0], wrapped(self.table)[0]
        self.codes = [team.team for team in setup.league.teams]
        self.teams, self._skaters = self.g["teams"][: len(self.codes)], len(setup.league.skaters)
        self.team_of = np.array([self.codes.index(card.team) for card in (began or setup.league).players])
        self.games: dict[int, Played] = {}  # by number, in the order in which they were counted
        self.suspended: dict[int, int] = {}  # by `player_id`, the games still to serve
        self.benched: set[int] = set()  # goalies whom their managers sit
        self.rounds: list[list[tuple[int, int]]] = []  # the series of each that has been drawn, higher seeds first
        self.hurt_for: dict[int, np.ndarray] = {}  # by game, as things stood before it: the skaters who were out
        self.tired_for: dict[int, list[int]] = {}  # and those of its goalies who were fatigued
        self._not_added: list[Rows] = []  # games that the players' lines in the kernel do not have yet
        self._kept: list[tuple[Meeting, np.ndarray]] = []  # what each kept score added to its teams' records
        self._regular, self._buffers = 0, dict[str, np.ndarray]()
        self._fields, self._memory = self._stored_fields(), self._changing_memory()
        _plainly(_start)(self.table, self.schedule, number)
        self.g["step"]["resumes"] = True

    # ---- Where it stands ----

    @property
    def finished(self) -> bool:
        return not self.to_play()

    def meeting(self, game: int) -> Meeting:
        """Of the regular season."""
        return Meeting(game, *self.schedule[["visitor", "home", "date"]][game - 1].tolist())

    def to_play(self) -> list[Meeting]:
        """In the order of a run. Playoff games have no numbers, and are only those that are sure to be needed."""
        if self._regular < len(self.schedule):
            fixtures = enumerate(self.schedule[["visitor", "home", "date"]].tolist(), 1)
            return [Meeting(game, *fixture) for game, fixture in fixtures if game not in self.games]
        series, meetings = self._series_in_play(), []
        played = {game.meeting.key for game in self.games.values() if game.meeting.playoff_round}
        for pair in series:
            wins, length = self.wins_in(len(self.rounds), pair), self.g["playoffs"]["best_of"][len(self.rounds) - 1]
            for number in range(1, min(wins) + length // 2 + 2):
                visitor, home = pair[::-1] if playoffs.higher_seed_is_home(number) else pair
                meetings.append(Meeting(0, visitor, home, NULL, len(self.rounds), number))
        return [meeting for meeting in meetings if meeting.key not in played]

    def wins_in(self, playoff_round: int, teams: Sequence[int]) -> list[int]:
        return [int(self.teams["playoff_wins"][team, playoff_round - 1]) for team in teams]

    def _series_in_play(self) -> list[tuple[int, int]]:
        """Once the regular season is over. It draws each round when the one before it has been decided."""
        g = self.g
        if not self.rounds and not g["finished"]:
            _plainly(_rank)(self.table)
            if g["playoffs"]["share"]:
                runs = g["goalies"]["run"][: g["goalie_count"]].copy()  # `count` has rested them already
                _plainly(_qualify)(self.table)
                g["goalies"]["run"][: len(runs)] = runs
        while not g["finished"]:
            if self.rounds and (left := [pair for pair in self.rounds[-1] if _plainly(_goes_on)(self.table, *pair)]):
                return left
            if pairs := _plainly(_draw_round)(self.table):
                self.rounds.append(pairs)
            g["finished"] = not pairs
        return []

    def in_the_playoffs_by(self, order: Sequence[int]) -> list[int]:
        """The teams that would qualify, if they finished in this order."""
        if not self.g["playoffs"]["share"]:
            return []
        with self._for_now():
            records, divisions = self.teams["record"], self.teams["division"][list(order)].tolist()
            self.g["ranking"][: len(order)], records["league_rank"][list(order)] = order, range(1, len(order) + 1)
            records["division_rank"][list(order)] = [divisions[: at + 1].count(own) for at, own in enumerate(divisions)]
            _plainly(_qualify)(self.table)
            return np.flatnonzero(self.teams["alive"]).tolist()

    def games_played(self, card: int) -> int:
        """By his team."""
        return int(self.teams["game"][self.team_of[card]])

    def games_hurt(self, card: int) -> int:
        fit_for = int(record_of(self.g, card)["fit_for"]) if card < self._skaters else 0
        return max(fit_for - self.games_played(card) - 1, 0)

    def games_out(self, card: int) -> int:
        return max(self.games_hurt(card), self.suspended.get(card, 0))

    def roster(self, team: int) -> list[int]:
        """Rule 15.3, for its next game."""
        players, game = self.setup.league.players, self.teams["game"][team] + 1
        cards = [card for card in np.flatnonzero(self.team_of == team).tolist() if not players[card].sits_out]
        spans = (record_of(self.g, card)[["first_game", "last_game"]].tolist() for card in cards)
        return [card for card, (first, last) in zip(cards, spans, strict=True) if first <= game <= last]

    def goalie_today(self, card: int) -> tuple[int, bool]:
        """How many of his team's games he has played in a row, and whether he would begin the next fatigued."""
        goalie, game = self._plain.goalies[self._plain.by_player_id[card]], self.games_played(card) + 1
        return run_with(goalie, game) - 1, would_begin_fatigued(self._plain, goalie, game)

    def tables(self) -> Rows:
        in_the_season = self._regular < len(self.schedule)
        finished = not in_the_season and self.finished
        with self._for_now():
            if in_the_season:
                _plainly(_rank)(self.table)
            rows = {"standings": self.teams["record"].copy()}
        rows["standings"]["champion"] = self.teams["alive"] & finished
        in_order = [self.games[game].rows for game in sorted(self.games)]
        rows |= {name: joined(name, [game[name] for game in in_order]) for name in GAME_TABLES}
        regular = [game.rows for game in self.games.values() if not game.meeting.playoff_round]
        team_of = list(enumerate(self.team_of.tolist()))
        for kind, cards in (("skater", team_of[: self._skaters]), ("goalie", team_of[self._skaters :])):
            rows[f"{kind}_seasons"] = season_table(f"{kind}_seasons", season_lines(kind, regular), dict(cards))
        counts = self.g["house"]["events"][: self.g["house"]["event_count"], : len(self.codes)]
        events = [(1, team, event, *counts[event, team]) for event, team in np.ndindex(counts.shape[:2])]
        rows["house_events"] = np.array(events, TABLES["house_events"].row)
        return {name: rows[name] for name in table_names("box")}

    # ---- What moves it on ----

    def count(self, played: Played) -> None:
        meeting, teams, game = played.meeting, list(played.meeting.teams), played.rows["games"][0]
        goals = [int(game[f"{side}_goals"]) for side in SIDES]
        self.games[meeting.game] = played
        if played.how != "kept":
            self._count_players(played)
        self.change(played.changed)
        if meeting.playoff_round:
            self.teams["playoff_wins"][teams[goals[HOME] > goals[VISITOR]], meeting.playoff_round - 1] += 1
            return
        before = self._records()[teams] if played.how == "kept" else None
        _count_score(self._plain, goals, int(game["ending"]), teams, played.points)
        if before is not None:
            self._kept.append((meeting, self._records()[teams] - before))
        self._not_added.append(played.rows)
        self._regular += 1
        if self._regular == len(self.schedule):
            self.g["goalies"]["run"][: self.g["goalie_count"]] = 0  # 9.1

    def _count_players(self, played: Played) -> None:
        """Rules 9.1, 9.2 and 10.2. For a man who has been traded since, it was no game of his team's."""
        g, meeting, skaters = self._plain, played.meeting, self.g["by_player_id"][: self._skaters]
        fit_for, games = self.g["skaters"]["fit_for"], self.teams["game"]
        games[list(meeting.teams)] += 1
        out = np.flatnonzero(fit_for[skaters] > games[self.team_of[: self._skaters]]).tolist()
        self.hurt_for[meeting.game] = np.array([card for card in out if self.team_of[card] in meeting.teams], int)
        for card in set(played.excused).intersection(self.hurt_for[meeting.game].tolist()):
            fit_for[skaters[card]] += 1
        for card in self.suspended:
            serves = self.team_of[card] in meeting.teams and card not in played.excused
            self.suspended[card] = max(self.suspended[card] - serves, 0)
        for card, missed in played.rows["injuries"][["player_id", "games_out"]].tolist():
            if card < self._skaters:  # a goalie misses no later game (10.3)
                fit_for[skaters[card]] = max(fit_for[skaters[card]], self.games_played(card) + missed + 1)
        lines = played.rows["goalie_games"][["team", "player_id", "started", "goals_against"]].tolist()
        drawn, g.playoff_round, self.tired_for[meeting.game] = g.playoff_round, meeting.playoff_round, []
        for team, card, started, allowed in lines:
            if self.team_of[card] != team:
                continue
            goalie, game = g.goalies[g.by_player_id[card]], g.teams[team].game
            if started:
                g.teams[team].last_starter = g.by_player_id[card]
                self.tired_for[meeting.game] += [card] * would_begin_fatigued(g, goalie, game)
            goalie.run, goalie.last_played = run_with(goalie, game), game
            alone = sum(line[0] == team for line in lines) == 1
            goalie.hot = alone and would_start_hot(g, goalie, goalie.run) and allowed <= g.rules.hot_max_goals
        g.playoff_round = drawn

    def change(self, changes: Changes) -> None:
        for name, rows in changes.items():
            values, is_a_players = self._fields[name], name.startswith(("skater.", "goalie."))
            for owner, *further, value in rows:
                place = (self.g["by_player_id"][owner] if is_a_players else owner, *further)
                if name == FIT_FOR:
                    value = max(values[place], self.games_played(owner) + value)
                values[place] = values[place] + value if name.startswith(ADDED_UP) else value

    def move(self, teams: Mapping[int, int]) -> None:
        """Rule 17.3. `teams` has the team that each of one man's cards is with from now on."""
        self._add_up()
        absence = max(map(self.games_hurt, teams))
        if to_serve := max(self.suspended.pop(card, 0) for card in teams):  # he may go on another of his cards
            self.suspended |= {card: to_serve for card in teams if not self.setup.league.players[card].sits_out}
        for card, team in teams.items():
            games_then, self.team_of[card] = self.games_played(card), team
            record, games = record_of(self.g, card), self.games_played(card)
            record["first_game"] = games + 1
            if card < self._skaters:
                record["fit_for"], record["away_until"] = games + absence + 1, 0
                record["games_lost"] = -record["season"]["games"]  # so he is paced from today
                continue
            for name in ("last_played", "barred_from"):  # these count his team's games
                record[name] = record[name] + games - games_then if record[name] >= games_then > 0 else 0
            left = max(int(self.teams["scheduled"][team]) - games, 0)
            starts = ceil(self.setup.league.goalies[card - self._skaters].start_pct * left / 100)
            record["allowance"] = record["season"]["starts"] + starts

    def give_orders(self, card: int, sits: bool = False, dresses: bool = False, starts: str = "") -> None:
        """Rule 17.5. A goalie `starts` "always" or "unless tired"."""
        if card < self._skaters:
            record_of(self.g, card)["orders"] = dresses - sits
        elif sits:
            self.benched.add(card)
        elif starts:
            team = self.teams[record_of(self.g, card)["team"]]
            team["named_starter"], team["rests_him"] = self.g["by_player_id"][card], starts != "always"

    def _add_up(self) -> None:
        """Pace, starts and house rules go by each man's season so far."""
        for kind in ("skater", "goalie") if self._not_added else ():
            lines = season_lines(kind, self._not_added)
            places, seasons = self.g["by_player_id"][lines["player_id"]], self.g[f"{kind}s"]["season"]
            for column in TABLES[f"{kind}_seasons"].columns:
                if column.kind == "count" and column.name not in WHOSE:
                    np.add.at(seasons[column.name], places, lines[column.name])
        self._not_added = []

    # ---- Playing ----

    def stand_before(self, meeting: Meeting) -> None:
        """The next call of `play` or `watch` plays just this game, and `played` then makes a record of it."""
        g, schedule = self.g, self.schedule
        self._keep_out_the_absent()
        g["game"], g["playoff_round"], g["finished"] = meeting.game - 1, meeting.playoff_round, False
        if meeting.playoff_round:
            home_first = playoffs.higher_seed_is_home(meeting.of_series)
            higher, lower = meeting.teams[::-1] if home_first else meeting.teams
            g["series"]["higher"], g["series"]["lower"] = higher, lower
            g["series"]["wins"], g["series"]["losses"] = self.wins_in(meeting.playoff_round, (higher, lower))
            _plainly(_call_game)(self.table, meeting.of_series)
        else:
            g["next"], g["next_dice"] = schedule[meeting.game - 1], meeting.game
            for team in meeting.teams:  # days off go by the calendar, whenever the games were played
                earlier = schedule[: meeting.game - 1]
                dates = earlier["date"][(earlier["visitor"] == team) | (earlier["home"] == team)]
                self.teams["last_date"][team] = dates[-1] if len(dates) else 0
        for kept, added in self._kept if self.setup.house else ():  # rules that read a record see no later score
            if kept.game > meeting.game:
                self._records()[list(kept.teams)] -= added
        g["step"]["one_game"], self._meeting = True, meeting
        self._began = {name: values.copy() for name, values in self._fields.items()}, self._points()

    @contextmanager
    def before(self, meeting: Meeting) -> Iterator[None]:
        """Afterwards all is as it was."""
        with self._for_now():
            self.stand_before(meeting)
            yield

    def played(self, rows: Rows, how: str) -> Played:
        """The game that has just been played from `stand_before`, and that gave these rows."""
        (fields, points), changed = self._began, Changes()
        for name, values in self._fields.items():
            for place in map(tuple, np.argwhere(values != fields[name]).tolist()):
                kind, value = name.partition(".")[0], values[place].item()
                owner = int(self.g[f"{kind}s"]["player_id"][place[0]]) if kind in ("skater", "goalie") else place[0]
                value -= fields[name][place].item() if name.startswith(ADDED_UP) else 0
                value -= self.games_played(owner) if name == FIT_FOR else 0
                changed.setdefault(name, []).append([owner, *place[1:], value])
        rows = {name: rows[name] for name in GAME_TABLES}
        rows["goals"] = rows["goals"][rows["goals"]["scorer_id"] != NULL]  # a scoresheet need not list them
        return Played(self._meeting, how, rows, (self._points() - points).tolist(), changed)

    def by_computer(self, meeting: Meeting) -> Played:
        with self.before(meeting):
            return self.played(self._play_it(), "kept" if self.g["next"]["kept"] else "computer")

    def by_forfeit(self, meeting: Meeting, loser: int) -> Played:
        """Rule 17.7."""
        with self.before(meeting):
            fixture = self.g["next"]
            fixture["kept"], fixture["ending"] = True, REGULATION
            fixture["visitor_goals"], fixture["home_goals"] = (team != loser for team in meeting.teams)
            return self.played(self._play_it(), "forfeit")

    def by_hand(self, meeting: Meeting, sheet: Sheet) -> Played:
        house, in_playoffs = self.g["house"], int(meeting.playoff_round > 0)
        given = {(it["rule"], it["count"], it["team"], it["player_id"]): it["value"] for it in sheet.get("house", ())}
        with self.before(meeting):
            events_before = house["events"][: house["event_count"]].copy()
            rows = self._follow(sheet_rows(sheet, self.codes))
            for count in self.counts_of(meeting) if given else ():
                value = given.get((count.rule, count.name, count.team, count.player_id))
                if value is not None and count.lasts == "event":
                    house["events"][count.place][in_playoffs] = events_before[count.place][in_playoffs] + value
                elif value is not None:
                    house["counters"][count.place] = value
            return self.played(rows, "hand")

    def counters(self) -> np.ndarray:
        """A line for each of the house rules' counters. It is the kernel's own memory."""
        owners = max(len(self.team_of) + 2, len(self.codes) ** 2)
        return self.g["house"]["counters"][: self.g["house"]["counter_count"], :owners]

    def counters_as_changes(self, values: np.ndarray, wanted: np.ndarray) -> Changes:
        """Both are shaped as `counters`."""
        return {
            name: [[owner, int(values[slot, owner])] for owner in np.flatnonzero(wanted[slot]).tolist()]
            for slot, name in self._season_counters().items()
        }

    def counters_after(self, played: Played, more: np.ndarray | int) -> np.ndarray:
        """What the rules before and after a stored game would make of the counters, if they began with `more`."""
        with self.before(played.meeting):
            self.counters()[:] += more
            self._follow(played.rows)
            return self.counters().copy()

    def counts_of(self, meeting: Meeting) -> list[Count]:
        return house_counts(self.setup, [self.codes[team] for team in meeting.teams])

    @contextmanager
    def before_the_face_off(self, meeting: Meeting) -> Iterator[Any]:
        """The kernel's state with a game's lineups set. Afterwards all is as it was."""
        with self.before(meeting):
            self.g["step"]["only_lineups"] = True
            self.play(self.number, 1, ())
            yield self.g

    def play_to(self, game: int) -> Meeting:
        """As a run does, in one go and keeping no rows. It gives the game after that, which is then the next played."""
        g, step = self.g, self.g["step"]
        step["pauses"], step["after_game"] = True, game
        self.play(self.number, 1, ())
        step["pauses"], step["one_game"] = False, True
        visitor, home, date = g["next"][["visitor", "home", "date"]].tolist()
        return Meeting(game + 1, visitor, home, date, int(g["playoff_round"]))

    def finishes(self, seasons: range, tables: Collection[str]) -> Iterator[Rows]:
        """Rule 17.4: the rest of the season, on the dice of each of these."""
        self.schedule["counted"] = [game in self.games for game in range(1, len(self.schedule) + 1)]
        over = self.finished
        with self._for_now():
            self._keep_out_the_absent()
            self.g["game"] = len(self.games) if self._regular == len(self.schedule) else 0
            if not over:
                _plainly(_resume)(self.table, self.schedule)
            for season in seasons:
                rows = self.play(season, 1, tables)
                self.rewind()
                for table in rows.values():
                    table["season"] = season
                yield rows
        self.schedule["counted"] = False

    def fill(self, first: int, count: int, tables: Collection[str], buffers: dict[str, np.ndarray]) -> Tables:
        self._before = self._saved()
        return super().fill(first, count, tables, buffers)

    def rewind(self) -> None:
        """To where it stood before the last call of `play` or `watch`."""
        self._restore(self._before)

    def _play_it(self) -> Rows:
        tables = self.fill(self.number, 1, GAME_TABLES, self._buffers)
        return {name: as_rows(name, columns) for name, columns in tables.items()}

    def _follow(self, rows: Rows) -> Rows:
        for team, card in rows["goalie_games"][["team", "player_id"]].tolist():
            if self.team_of[card] != team:  # he has been traded since, and that counts his new team's games
                record_of(self.g, card)["last_played"] = NULL
        pack_entry(self.g, rows)
        try:
            return self._play_it()
        finally:
            self.g["entry"]["waiting"] = False

    def _keep_out_the_absent(self) -> None:
        """Rules 17.5 and 17.7."""
        self._add_up()
        absent = dict(self.suspended)
        for card in self.benched:  # he plays rather than one who is suspended
            goalies = (mate for mate in self.roster(self.team_of[card]) if mate >= self._skaters)
            if any(mate not in self.benched and not self.suspended.get(mate) for mate in goalies):
                absent[card] = NEVER
        for card, games in absent.items():
            record, name = record_of(self.g, card), "fit_for" if card < self._skaters else "first_game"
            record[name] = max(record[name], self.games_played(card) + games + 1 if games else 0)

    def _points(self) -> np.ndarray:
        return self.teams["record"]["points"][list(self._meeting.teams)]

    def _records(self) -> np.ndarray:
        """The teams' own rows of the standings, as plain numbers."""
        return self.teams["record"][:, None].view(np.int32)

    # ---- Its memory ----

    def _stored_fields(self) -> dict[str, np.ndarray]:
        """By name: the kernel's own memory of each field that is not WORKED_OUT. Its first index is the owner."""
        g, fields = self.g, dict[str, np.ndarray]()
        parts = {
            "game": (state.GAME, self.table),
            "team": (state.TEAM, self.teams),
            "skater": (state.SKATER, g["skaters"][: g["skater_count"]]),
            "goalie": (state.GOALIE, g["goalies"][: g["goalie_count"]]),
            "house": (state.HOUSE, self.table["house"]),
        }
        for kind, (declaration, records) in parts.items():
            lifetimes: Any = declaration.metadata
            for name in lifetimes["season"]:
                if name not in WORKED_OUT[kind].split():
                    fields |= _plain_fields(f"{kind}.{name}", records[name])
        fields |= {name: self.counters()[slot] for slot, name in self._season_counters().items()}
        for slot, (_, name, _) in enumerate(declared(self.setup.house, Event)):
            fields[f"event.{name}"] = g["house"]["events"][slot]
        return fields

    def _season_counters(self) -> dict[int, str]:
        counters = enumerate(declared(self.setup.house, Counter))
        return {slot: f"counter.{file.name}.{name}" for slot, (file, name, it) in counters if it.lasts != "game"}

    @contextmanager
    def _for_now(self) -> Iterator[None]:
        self._add_up()
        saved, step = self._saved(), self.g["step"].copy()
        try:
            yield
        finally:
            self._restore(saved)
            self.g["step"] = step

    def _changing_memory(self) -> list[np.ndarray]:
        """All that lasts from one game to the next."""
        g = self.g
        counts = {"sides": 2} | {f"{part}s": g[f"{part}_count"] for part in ("team", "skater", "goalie")}
        return [
            g["season_bytes"],
            g["house"]["season_bytes"],
            *(g[part]["season_bytes"][:count] for part, count in counts.items()),
            g["goalies"]["first_game"][: g["goalie_count"]],
            g["ranking"],
            self.counters(),
        ]

    def _saved(self) -> list[np.ndarray]:
        return [part.copy() for part in self._memory]

    def _restore(self, saved: list[np.ndarray]) -> None:
        for part, content in zip(self._memory, saved, strict=True):
            part[:] = content


def _plain_fields(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    if not values.dtype.names:
        return {name: values}
    parts = (_plain_fields(f"{name}.{part}", values[part]) for part in values.dtype.names)
    return {key: view for part in parts for key, view in part.items()}
