"""A season's book: its steps, each with the games that it stored, and all that follows from them.

A step is only ever added, even one that undoes or corrects another. So the steps before a game are what it began with.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.kernel.ongoing import Meeting, Ongoing, Played
from sim.model.errors import InputError
from sim.model.league import League
from sim.model.rosters import apply_moves, find_cards
from sim.model.settings import Move
from sim.model.setup import Setup

# "step" is its kind, and "said" tells it. It may also have:
#   games     the `Played` that it stored; a correction's takes the place of the game with that number
#   mine      the teams that are played by hand from now on
#   moves     each a `Move`, with the team that each of his `cards` is then with
#   orders    a manager's, by `player_id`, for one `team`
#   names     by "team" and its code, or by "player" and his `person`
#   docked    the points that a `team` loses
#   suspended the games that some `cards` miss
#   counters  what house rules' counters became
#   benches   who was on the sheet that was handed out for the game with this `key`, under the number `game`
#   numbers   the playoff games whose numbers are fixed from now on, each as its number and its key
Entry = dict[str, Any]
Names = Mapping[str, Mapping[str, str]]

ONLY_ADD = ("play", "enter", "forfeit", "sheet")  # the rest may change what earlier steps come to


def standing(steps: Iterable[Entry]) -> list[Entry]:
    """Those that have not been undone. Handing out a sheet is no step to undo, and the sheet holds good."""
    left: list[Entry] = []
    for step in steps:
        if step["step"] == "undo":
            left.pop()
        elif step["step"] != "sheet":
            left.append(step)
    return left


def named(league: League, names: Names) -> League:
    teams, players = names.get("team", {}), names.get("player", {})

    def renamed(cards: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(replace(card, name=players[card.person]) if card.person in players else card for card in cards)

    if not teams and not players:
        return league
    return replace(
        league,
        teams=tuple(replace(team, name=teams.get(team.team, team.name)) for team in league.teams),
        skaters=renamed(league.skaters),
        goalies=renamed(league.goalies),
    )


def after_moves(setup: Setup, moves: Iterable[Mapping[str, Any]]) -> League:
    """Rule 17.3. A move takes the place of any earlier one of his."""
    source, latest = setup.source, dict[str, Move]()
    made = [Move(player=move["player"], to=move["to"], depth=move["depth"]) for move in moves]
    for move in [*setup.settings.moves, *made] if made else ():
        person = source.players[find_cards(source, move.player, "the player")[0]].person
        latest.pop(person, None)
        latest[person] = move
    if not latest:
        return setup.league
    moved, _ = apply_moves(source, setup.settings.model_copy(update={"moves": [*latest.values()]}), in_a_season=True)
    return replace(setup.league, skaters=moved.skaters, goalies=moved.goalies)


class Book:
    """`setup` is what the season began with, and `season` is where the steps have brought it."""

    def __init__(self, folder: Path, setup: Setup, steps: Sequence[Entry], names: Names) -> None:
        """`names` were mended in the folder's own files."""
        self.folder, self.setup, self.steps, self._names = folder, setup, list(steps), names
        self.pages: list[str] = []  # the digest of each file of the book
        self.written = 0  # how many of the steps those have
        self._numbers_to_add: list[tuple[int, tuple[int, ...]]] = []
        self._go_through()

    def add(self, step: Entry) -> None:
        if self._numbers_to_add:
            step["numbers"], self._numbers_to_add = self._numbers_to_add, []
        self.steps.append(step)
        if step["step"] not in ONLY_ADD:
            self._go_through()
        elif step["step"] == "sheet":
            self._on_sheets[step["game"]] = tuple(step["key"])
        else:
            self.standing.append(step)
            for played in step["games"]:
                if played.meeting.game not in self.season.games:
                    self.season.count(played)

    def count_kept_games(self) -> None:
        """Rule 14.6. The first step has them all."""
        for game in self.season.schedule["kept"].nonzero()[0].tolist():
            self.season.count(self.season.by_computer(self.season.meeting(game + 1)))
        self.steps[0]["games"] = list(self.season.games.values())

    def _go_through(self) -> None:
        self.standing = standing(self.steps)
        self.mine: list[str] = next(step["mine"] for step in reversed(self.standing) if "mine" in step)
        self.names = {kind: dict(self._names.get(kind, {})) for kind in ("team", "player")}
        for step in self.standing:
            for kind, names in step.get("names", {}).items():
                self.names[kind] |= names
        self.first_league = named(self.setup.league, self.names)
        self.orders, self.season = _orders(self.standing), self._season_after(self.standing)
        in_force = set(map(id, self.standing))
        fixing = (step for step in self.steps if step["step"] == "sheet" or id(step) in in_force)
        self._numbers = {number: tuple(key) for step in fixing for number, key in step.get("numbers", ())}
        sheets = (step for step in self.steps if step["step"] == "sheet")
        self._on_sheets = {step["game"]: tuple(step["key"]) for step in sheets}

    def _season_after(self, steps: Sequence[Entry], corrections: Sequence[Entry] = (), before: int = 0) -> Ongoing:
        """With `before`, it stops short of that game, which the last of the steps has."""
        league = after_moves(self.setup, [move for step in steps for move in step.get("moves", ())])
        orders = {card: given for team in _orders(steps).values() for card, given in team.items()}
        league = named(_as_ordered(league, orders), self.names)
        season = Ongoing(replace(self.setup, league=league), began=self.setup.league)
        for card, given in orders.items():
            season.give_orders(card, bool(given["sits"]), bool(given["line"]), given["starts"])
        fixes = (step["games"][0] for step in corrections or steps if step["step"] == "correct")
        corrected = {played.meeting.game: played for played in fixes}
        for step in steps:
            for played in step.get("games", ()) if step["step"] != "correct" else ():
                if played.meeting.game == before:
                    return season
                season.count(corrected.get(played.meeting.game, played))
            for move in step.get("moves", ()):
                season.move({card: season.codes.index(team) for card, team in move["cards"]})
            season.change(step.get("counters", {}))
            if "docked" in step:
                season.teams["record"]["points"][season.codes.index(step["team"])] -= step["docked"]
            if "suspended" in step:
                season.suspended |= dict.fromkeys(step["cards"], step["suspended"])
        return season

    def before(self, game: int, *, corrected: bool = False) -> Ongoing:
        """The season as it stood when a stored game began; or as it would have, with the corrections made since."""
        steps = self.standing[: self.step_of(game) + 1]
        season = self._season_after(steps, self.standing if corrected else (), game)
        season.to_play()  # it draws the playoffs
        return season

    def as_after(self, steps: int) -> "Book":
        """As it was when it had only so many."""
        return Book(self.folder, self.setup, self.steps[:steps], self._names)

    def copy_of_the_season(self) -> Ongoing:
        return self._season_after(self.standing)

    def step_of(self, game: int) -> int:
        """The place, among the standing steps, of the one that first stored it."""
        games = ([played.meeting.game for played in step.get("games", ())] for step in self.standing)
        return next(at for at, numbers in enumerate(games) if game in numbers)

    @property
    def codes(self) -> list[str]:
        return self.season.codes

    def is_mine(self, meeting: Meeting) -> bool:
        return any(self.codes[team] in self.mine for team in meeting.teams)

    def to_play(self) -> list[Meeting]:
        """Rule 17.1, in the order of their numbers.

        A number that is on a sheet never goes to another game, even if an undo or a correction leaves it unused.
        """
        meetings, stored = self.season.to_play(), self.season.games
        if not meetings or not meetings[0].playoff_round:
            return meetings
        keys, numbers = {meeting.key for meeting in meetings}, [*self._numbers.items(), *self._on_sheets.items()]
        numbers = [(number, key) for number, key in numbers if self._on_sheets.get(number, key) == key]
        fixed = {key: number for number, key in numbers if key in keys and number not in stored}
        taken = {*stored, *fixed.values(), *self._on_sheets}
        free = (number for number in itertools.count(1) if number not in taken)
        return sorted(meeting._replace(game=fixed.get(meeting.key) or next(free)) for meeting in meetings)

    def fix_numbers(self, meeting: Meeting, side_by_side: bool = False) -> None:
        """Before a game is stored or handed out. Once the playoffs leave a run's order, every game keeps its number."""
        if meeting.playoff_round and (side_by_side or self._numbers or meeting != self.to_play()[0]):
            new = [(it.game, it.key) for it in self.to_play() if self._numbers.get(it.game) != it.key]
            self._numbers |= new
            self._numbers_to_add += new

    def sheets_for(self, meeting: Meeting) -> list[Entry]:
        """Those that have been handed out, the latest last."""
        return [step for step in self.steps if step["step"] == "sheet" and tuple(step["key"]) == meeting.key]

    def handed_out(self) -> set[tuple[int, ...]]:
        """The keys of the games that have had a sheet."""
        return {tuple(step["key"]) for step in self.steps if step["step"] == "sheet" and "perhaps" not in step}

    def former_names(self) -> set[tuple[str, str]]:
        """Each `person` who has been renamed, with every name that a workbook may have for him."""
        given = [self._names, *(step["names"] for step in self.steps if "names" in step)]
        names = {each for mended in given for each in mended.get("player", {}).items()}
        people = {person for person, _ in names}
        return names | {(card.person, card.name) for card in self.setup.league.players if card.person in people}

    def describe(self, meeting: Meeting) -> str:
        return f"game {meeting.game}, {self.codes[meeting.visitor]} at {self.codes[meeting.home]}"

    def find(self, game: int | None, if_played: str = "") -> Meeting:
        """One that is still to be played; by default the next. `if_played` is advice for one that is not."""
        meetings = self.to_play()
        if game in self.season.games:
            raise InputError(f"game {game} has been played already{if_played and '; '}{if_played}")
        if not meetings:
            raise InputError(f"the season in {self.folder} is over: every game has been played already")
        if found := next((meeting for meeting in meetings if game in (None, meeting.game)), None):
            return found
        if game in self._on_sheets:
            raise InputError(f"game {game} had a sheet, but after an undo or a correction it may not be needed")
        raise InputError(
            f"there is no game {game} to play; a playoff game has a number only once it is known to be needed, "
            "and `season fixtures` lists them"
        )

    def stored(self, game: int) -> Played:
        if game not in self.season.games:
            raise InputError(f"game {game} of {self.folder} has not been played")
        return self.season.games[game]


def _orders(steps: Iterable[Entry]) -> dict[str, dict[int, dict[str, Any]]]:
    """Rule 17.5: each team's latest, less those for men who have moved since."""
    orders: dict[str, dict[int, dict[str, Any]]] = {}
    for step in steps:
        if "orders" in step:
            orders[step["team"]] = {int(card): given for card, given in step["orders"].items()}
        moved = [card for move in step.get("moves", ()) for card, _ in move["cards"]]
        for team, card in itertools.product(orders.values(), moved):
            team.pop(card, None)
    return orders


def _as_ordered(league: League, orders: Mapping[int, Mapping[str, Any]]) -> League:
    """Those whom a manager ranks for the power play come before the rest of their team."""
    skaters, ranked = list(league.skaters), Counter[str]()
    for card, given in orders.items():
        if card < len(skaters):
            team, own = skaters[card].team, {name: given[name] for name in ("line", "pk_depth", "shootout_order")}
            skaters[card], ranked[team] = replace(skaters[card], **own), max(ranked[team], given["pp_depth"] or 0)
    for card, skater in enumerate(skaters):
        if last := ranked[skater.team]:
            skaters[card] = replace(skater, pp_depth=orders.get(card, {}).get("pp_depth") or last + skater.pp_depth)
    return replace(league, skaters=tuple(skaters)) if orders else league
