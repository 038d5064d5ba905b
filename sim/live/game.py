"""`sim.play_game`."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import sim
from sim.display.blocks import Block, Heading, Paragraph
from sim.display.results import Shown
from sim.files.writer import write_files
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.runtime.state import MOST_MOMENTS
from sim.live import origins
from sim.live.asks import OWN, STOP_OF, STOPS, USES, USUAL_STOPS, Bench, Decision, Dice, dice_at, needs_to_be_his
from sim.live.origins import FromASeason, Origin
from sim.live.scene import Scene
from sim.live.tape import KINDS, Engine, Entry, Tape
from sim.model.codes import GOALIE_RATING, HOME, SIDES, VISITOR
from sim.model.errors import InputError, a_count, a_path, check_choice, whole_number
from sim.model.words import OUT, listed, option
from sim.replays.house_log import deeds
from sim.replays.scoresheet import Scoresheet, scoresheet
from sim.replays.transcript import as_text
from sim.runs.claims import FORMAT, Damaged, holds_a_season, read_manifest, refuse_foreign, refuse_part_of_a_run
from sim.runs.identity import ENGINE
from sim.runs.pool import telling_of_compiles
from sim.season.steps import Step

MANIFEST = "match.json"
KEYS = {"engine": str, "game": int, "coach": list, "own": list, "stops": list, "entries": list, "cursors": list}
PUT_IT_BACK = "Put back a copy of it, or begin the game again"
PACES = ("step", "card", "shot", "goal", "decision", "period", "game")
HANDED_OVER = ("period", "game")  # on the way there, the computer rolls and decides
ENDINGS, MOST_ENDINGS = 400, 1_000_000

Words = Iterable[str] | str


class Chances(NamedTuple):
    visitor: float
    home: float
    tie: float


class Position(NamedTuple):
    """It is never changed, so another thread may look at one while the game goes on."""

    entries: Mapping[int, Entry]  # by moment. All come before the cursor
    cursors: tuple[int, ...]  # the moment at which each step ended
    tape: Tape


class LiveGame(Shown):
    """A game in progress. Each step is stored at once, if it has a folder."""

    def __init__(self, origin: Origin, entries: Mapping[int, Entry], cursors: Iterable[int]) -> None:
        self.origin, self._engine = origin, origin.engine()
        self.position = Position(entries, tuple(cursors), self._engine.play(entries))
        self.codes = self.position.tape.codes
        self.coach, self.own, self.stops = list[str](), list[str](), list(USUAL_STOPS)
        self.folder: Path | None = None
        self.in_the_books = False
        self._about: dict[str, Any] = {}  # what its manifest says of its origin
        self._stored = b""
        self._scene: tuple[Position, Scene] | None = None
        self._ending = threading.Lock()

    # ---- Where it stands ----

    @property
    def cursor(self) -> int:
        return self.position.cursors[-1]

    @property
    def over(self) -> bool:
        """Whether it has been played to its end."""
        return self.cursor >= len(self.position.tape.moments)

    @property
    def scene(self) -> Scene:
        position = self.position
        if not self._scene or self._scene[0] is not position:
            self._scene = position, Scene(position.tape, position.cursors[-1], position.entries)
        return self._scene[1]

    @property
    def score(self) -> tuple[int, int]:
        """The visitors' goals and the home team's."""
        return self.scene.score

    @property
    def asks(self) -> Dice | Decision | None:
        tape = self.position.tape
        if self.over or not self._is_his(tape, self.cursor):
            return None
        if not self._stops_at(tape, self.cursor):
            return dice_at(tape, self.cursor)
        decision = Bench(tape, self.cursor).decision()
        if decision.name in ("power_play", "killers"):
            same = (at for at in sorted(self.position.entries)[::-1] if tape.moments[at].decision == decision.name)
            benches = (Bench(tape, at) for at in same)
            if earlier := next((it for it in benches if it.team == decision.team and it.is_overruled), None):
                return decision.remembering(earlier.decision())
        return decision

    def scoresheet(self) -> Scoresheet:
        """Of a game that is over, as `replay` gives it with `rolls`."""
        if not self.over:
            raise InputError('the game is not over; `step("game")` has the computer finish it')
        replay = self.position.tape.replay
        return Scoresheet(scoresheet(replay), [told.line for told in self.scene.story], list(deeds(replay)))

    @property
    def last_cursor(self) -> int:
        """The first moment of the latest step."""
        return (-1, *self.position.cursors)[-2]

    def view(self) -> Iterator[Block]:
        scene, asks = self.scene, self.asks
        yield Heading(f"{self.score_line}. {scene.when}")
        if lines := [told.line for told in scene.story if told.moment >= self.last_cursor][-20:]:
            yield Paragraph(as_text(lines), "verbatim")
        if asks:
            yield Paragraph(str(asks))

    @property
    def score_line(self) -> str:
        teams = self.position.tape.replay.teams
        return " at ".join(f"{team.name} {goals}" for team, goals in zip(teams, self.score, strict=True))

    # ---- Playing ----

    def step(self, to: str = "step") -> "LiveGame":
        """The computer rolls or decides what is asked, and play goes on: a `step`, a `card`, or to the next `shot`,
        `goal` or `decision`. Each stops for what is yours. To end the `period` or `game`, the computer does it all.
        """
        asks = self.asks
        if isinstance(asks, Decision):
            return self.choose(asks.default, to)
        return self._go_on(self.position.entries, self.position.tape, self.cursor, to)

    def roll(self, *dice: int, to: str = "step") -> "LiveGame":
        """Gives the roll that is asked for, as its total or as each die; or the number on a card."""
        if not isinstance(asks := self.asks, Dice):
            raise InputError(f"no roll is asked for{f', but a decision. {asks.text}' if asks else ''}")
        entries = {**self.position.entries, self.cursor: asks.entry(dice)}
        return self._go_on(entries, self._engine.play(entries), self.cursor, to)

    def choose(self, choice: Any, to: str = "step") -> "LiveGame":
        """Answers a decision with an option or its name, or a list of them. Places also take `{"1C": name}`."""
        if not isinstance(asks := self.asks, Decision):
            raise InputError(f"no decision is asked for{f', but a roll: {asks.text}' if asks else ''}")
        picks, bench = asks.picks(choice), Bench(self.position.tape, self.cursor)
        is_default = set(picks) == set(asks.default) if asks.name == "dress" else picks == asks.default
        for _ in range(len(bench.askings)):  # an answer may change what is rolled before the next is asked
            numbers, entries = list(bench.askings), {**self.position.entries, **bench.entries(picks, is_default)}
            bench = bench if is_default else Bench(self._engine.play(entries), self.cursor)
            if list(bench.askings) == numbers:
                break
        bench.check(picks)
        return self._go_on(entries, bench.tape, max(bench.askings), to)

    def take_back(self, steps: int = 1) -> "LiveGame":
        """Undoes the latest steps, with whatever you rolled or chose in them."""
        entries, cursors, _ = self.position
        if not 1 <= whole_number("steps", steps) < len(cursors):
            raise InputError(f"{option('steps', steps)} cannot be taken back, as the game has had {len(cursors) - 1}")
        origin = self.origin
        if self.in_the_books and isinstance(origin, FromASeason) and origin.standing(self.position.tape) == "entered":
            raise InputError(f"the game is in the books of {origin.book.folder}; undo that there first")
        kept = {number: entry for number, entry in entries.items() if number < cursors[-steps - 1]}
        tape = self.position.tape if len(kept) == len(entries) else self._engine.play(kept)
        return self._change(position=Position(kept, cursors[:-steps], tape), in_the_books=False)

    def take_over(self, coach: Words | None = None, own: Words | None = None, stops: Words | None = None) -> "LiveGame":
        """Changes what is yours from here on. They are as for `play_game`."""
        teams = dict(zip(SIDES, self.codes, strict=True))
        named = _chosen("coach", coach, [*self.codes, *SIDES, "both"], self.coach)
        return self._change(
            coach=[code for side, code in teams.items() if {side, code, "both"} & set(named)],
            own=_chosen("own", own, list(OWN), self.own),
            stops=_chosen("stops", stops, list(STOPS), self.stops),
        )

    def enter(self) -> Step:
        """Puts a season's game that is over in its books, with the whole box score. It cannot go in twice."""
        return self._enter(may_correct=False)

    def enter_instead(self) -> Step:
        """As `enter`, but it takes the place of any result that the game has been given since it began."""
        return self._enter(may_correct=True)

    def _enter(self, may_correct: bool) -> Step:
        if not isinstance(origin := self.origin, FromASeason) or not self.over:
            raise InputError("only a season's game goes in its books, and only once it is over")
        if (standing := origin.standing(self.position.tape)) == "entered":
            self._change(in_the_books=True)
            raise InputError(f"the game is in the books of {origin.book.folder} already")
        self._refuse_if_changed()
        is_instead = may_correct and standing == "taken"
        step = origin.correct(self.scoresheet().to_dict()) if is_instead else origin.enter(self.position.entries)
        self._change(in_the_books=True)
        return step

    def _stops_at(self, tape: Tape, number: int) -> bool:
        moment = tape.moments[number]
        is_coached = moment.question and self.codes[moment.question.value] in self.coach
        return bool(is_coached and STOP_OF.get(moment.decision, moment.decision) in self.stops)

    def _is_his(self, tape: Tape, number: int) -> bool:
        moment = tape.moments[number]
        if self._stops_at(tape, number):
            return True
        return self._is_a_roll(tape, number) and needs_to_be_his(moment.event.what) <= {*self.own}

    def _is_a_roll(self, tape: Tape, number: int) -> bool:
        """Where the coach decides about a drive, the roll for Tendency is only how the computer advises him."""
        moment = tape.moments[number]
        if moment.event.what == Roll.TENDENCY and "drive" in self.stops:
            return tape.setup.league.players[moment.event.who].team not in self.coach
        return moment.event.what in USES and not moment.is_forced

    def _is_a_step(self, tape: Tape, number: int) -> bool:
        """The computer's chores go with the step before them."""
        what = tape.moments[number].event.what
        return self._is_a_roll(tape, number) and not USES[what].is_chore and what != Roll.HOUSE

    def _go_on(self, entries: Mapping[int, Entry], tape: Tape, last: int, pace: str) -> "LiveGame":
        """`last` is the last moment that has been settled."""
        check_choice(pace, PACES, "there is no pace called")
        if self.over:
            raise InputError("the game is over")
        if tape.refused is not None:
            raise InputError("the rules do not allow that here")
        stop = last + 1
        arrived = pace == "step" and self.cursor in entries and tape.moments[self.cursor].decision != "drive"
        while stop < len(tape.moments):
            arrived = arrived or self._arrives(tape, stop - 1, pace)
            if (arrived or pace not in HANDED_OVER) and self._is_his(tape, stop):
                break
            if arrived and (tape.moments[stop].begins_a_card if pace == "card" else self._is_a_step(tape, stop)):
                break
            stop += 1
        return self._change(position=Position(entries, (*self.position.cursors, stop), tape))

    def _arrives(self, tape: Tape, number: int, pace: str) -> bool:
        """Whether this moment, and what follows it up to the next, is what a pace goes to."""
        if pace in ("step", "card"):
            return self._is_a_step(tape, number)
        for what, _, value, _ in tape.events[tape.shown(number) : tape.shown(number + 1)]:
            is_a_shot = what in (Roll.EMPTY_NET, Note.ATTEMPT) or (what == Note.READ and value != GOALIE_RATING)
            is_a_goal = what == Note.GOAL or (what == Note.ATTEMPT and tape.rows["attempts"]["goal"][value])
            is_a_break = what == Note.SHOOTOUT or (what == Note.PERIOD and value > 1)
            if {"shot": is_a_shot, "goal": is_a_goal, "period": is_a_break}.get(pace):
                return True
        return False

    def begin(self) -> None:
        """Goes to the first thing that is the player's, or else to the first face-off."""
        tape = self.position.tape
        stops = (at for at in range(len(tape.moments)) if self._is_his(tape, at) or self._is_a_step(tape, at))
        self.position = self.position._replace(cursors=(next(stops),))

    # ---- Chances of winning ----

    def chances(self, times: int = ENDINGS) -> Chances:
        """The shares of `visitor`, `home` and `tie`, when the computer finishes the game that often on other dice."""
        return self.chances_at(self.position.tape, self.cursor, a_count("times", times, MOST_ENDINGS))

    def chances_at(self, tape: Tape, moment: int, times: int, between: Callable[[], None] = lambda: None) -> Chances:
        """It has a kernel of its own, so that it holds up no step. `between` may raise, to give it up."""
        won: Counter[int | None] = Counter()
        with self._ending:
            for winner in self._other_engine.endings(tape, moment, times if moment < len(tape.moments) else 1):
                won[winner] += 1
                between()
        return Chances(*(won[winner] / won.total() for winner in (VISITOR, HOME, None)))

    @cached_property
    def _other_engine(self) -> Engine:
        return self.origin.engine()

    # ---- Its folder ----

    def keep_in(self, folder: Path) -> None:
        refuse_part_of_a_run(folder)
        if (folder / MANIFEST).exists():
            raise InputError(f"{folder} already holds a game; give it as `folder` to go on, or choose another {OUT}")
        refuse_foreign(folder, "game")
        self._about = {"engine": ENGINE, **self.origin.manifest(folder)}
        content = self._manifest()
        write_files(folder, {**self.origin.files(), MANIFEST: content})
        self.folder, self._stored = folder, content

    def is_as_stored(self) -> bool:
        return not self.folder or ((file := self.folder / MANIFEST).is_file() and file.read_bytes() == self._stored)

    def _refuse_if_changed(self) -> None:
        if not self.is_as_stored():
            raise InputError(f"the game in {self.folder} has been played on, moved or deleted elsewhere; open it again")

    def _change(self, **members: Any) -> "LiveGame":
        """All of it is stored, or nothing changes."""
        self._refuse_if_changed()
        before = {name: getattr(self, name) for name in members}
        vars(self).update(members)
        try:
            if self.folder:
                write_files(self.folder, {MANIFEST: (content := self._manifest())})
                self._stored = content
        except BaseException:
            vars(self).update(before)
            raise
        return self

    def _manifest(self) -> bytes:
        entries = [{"moment": number, **entry._asdict()} for number, entry in sorted(self.position.entries.items())]
        own = {"score": self.score_line, "when": self.scene.when, "over": self.over, "entered": self.in_the_books}
        own |= {"coach": self.coach, "own": self.own, "stops": self.stops}
        own |= {"entries": entries, "cursors": self.position.cursors}
        return json.dumps({"format": FORMAT, "version": sim.__version__, **self._about, **own}).encode()

    @classmethod
    def opened(cls, folder: Path, trust_rules: bool) -> "LiveGame":
        file = folder / MANIFEST
        stored, content = read_manifest(file, KEYS, PUT_IT_BACK), file.read_bytes()
        try:
            entries, cursors = dict(map(_entry, stored["entries"])), [whole_number("", it) for it in stored["cursors"]]
        except (KeyError, TypeError, ValueError):
            raise Damaged(file, "its entries are not as a game lists them", PUT_IT_BACK) from None
        try:
            game = cls(origins.as_it_began(folder, stored, trust_rules), entries, cursors)
        except (KeyError, TypeError, OverflowError):
            raise Damaged(file, "it does not say which game it is", PUT_IT_BACK) from None
        tape = game.position.tape
        if tape.refused is not None:
            raise Damaged(file, f"its entry for moment {tape.refused} does not fit the game", PUT_IT_BACK)
        in_order = cursors and cursors == sorted(set(cursors)) and cursors[0] >= 0
        if not in_order or not max(entries, default=-1) < cursors[-1] <= len(tape.moments):
            raise Damaged(file, "its cursors do not fit the game", PUT_IT_BACK)
        game.take_over(stored["coach"], stored["own"], stored["stops"])
        game.folder, game._stored, game.in_the_books = folder, content, stored.get("entered") is True
        game._about = {key: value for key, value in stored.items() if key not in ("format", "version")}
        return game


def _entry(stored: Mapping[str, Any]) -> tuple[int, Entry]:
    number, value, first = (whole_number(key, stored[key]) for key in ("moment", "value", "first"))
    if stored["what"] not in KINDS or not 0 <= number < MOST_MOMENTS or max(abs(value), abs(first)) >= 2**31:
        raise ValueError
    return number, Entry(stored["what"], value, first)


def _chosen(name: str, given: Words | None, allowed: list[str], otherwise: list[str]) -> list[str]:
    if given is None:
        return otherwise
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for word in words:
        check_choice(word, allowed, f"{option(name)} cannot have")
    return [word for word in allowed if word in words]


@telling_of_compiles()
def play_game(
    folder: Path | str | None = None,
    *,
    visitor: str | None = None,
    home: str | None = None,
    playoff: bool = False,
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    season: int | None = None,
    game: int | None = None,
    seed: int | None = None,
    coach: Words | None = None,
    own: Words | None = None,
    stops: Words | None = None,
    out: Path | str | None = None,
    trust_rules: bool = False,
) -> LiveGame:
    """Begins a game that is played step by step, and keeps it in `out` if that is given.

    It is between `visitor` and `home`, each a team or "LEAGUE:TEAM", by the home team's rules. Or `folder` is a
    league's season, with a `game` to be played; or a run, whose `season` and `game` are taken up on their own dice or
    another `seed`'s; or an earlier `out`, to go on with.

    `coach` is a team's code, "visitor", "home" or "both". `own` is what you roll and draw yourself: any of "dice",
    "cards" and "chores". `stops` are the decisions that you are asked for: any of "lineup", "drive", "any",
    "special_teams", "goalie", "shooters" and "change"; by default all but the last, which is every line change.
    """
    given: dict[str, Any] = {"visitor": visitor, "home": home, "playoff": playoff or None}
    given |= {"config": config, "settings": settings, "out": out}
    numbers = {"season": season, "game": game, "seed": seed}
    given |= {name: None if it is None else whole_number(name, it) for name, it in numbers.items()}

    def takes_only(kind: str, *names: str) -> None:
        if others := [option(name) for name, value in given.items() if value is not None and name not in names]:
            raise InputError(f"{kind} takes no {listed(others)}")

    path = None if folder is None else a_path("folder", getattr(folder, "folder", folder))
    if path is None:
        takes_only("a game between two teams", "visitor", "home", "playoff", "config", "settings", "seed", "out")
        if visitor is None or home is None:
            raise InputError(f"give {option('visitor')} and {option('home')}, or the {option('folder')} of a game")
        options = {"settings": settings, "seed": seed, "trust_rules": trust_rules}
        origin = origins.two_teams(str(visitor), str(home), bool(playoff), config, options)
    elif (path / MANIFEST).exists():
        takes_only("a game that has begun")
        begun = LiveGame.opened(path, trust_rules)
        return begun if (coach, own, stops) == (None, None, None) else begun.take_over(coach, own, stops)
    elif holds_a_season(path):
        takes_only("a season's game", "game", "out")
        origin = origins.of_a_season(path, game, trust_rules)
    else:
        takes_only("a run's game", "season", "game", "seed", "out")
        origin = origins.of_a_run(path, 1 if season is None else season, 1 if game is None else game, seed, trust_rules)
    return begin(origin, coach, own, stops, None if out is None else a_path("out", out))


def begin(origin: Origin, coach: Words | None, own: Words | None, stops: Words | None, out: Path | None) -> LiveGame:
    live = LiveGame(origin, {}, [0]).take_over(coach, own, stops)
    live.begin()
    if out:
        live.keep_in(out)
    return live
