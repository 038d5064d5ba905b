"""What the player is asked for, in words: a roll or a card by its name, or a decision with its options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, NamedTuple

from sim.kernel.game.coach import CERTAIN, IS_PULLED, IS_RELIEVED, STAYS_IN, WAYS_IN
from sim.kernel.runtime.events import DICE, Note, Roll
from sim.live.tape import ANY, NAMES, Entry, Moment, Tape
from sim.model.codes import HOME, LD, NULL, PERIOD_CARDS, POSITIONS, TARGETS, VISITOR
from sim.model.errors import InputError
from sim.model.house import house_files
from sim.model.league import MIN_DEFENSEMEN, MIN_FORWARDS
from sim.model.names import Finder
from sim.model.words import counted, listed, one_of, percent, shown
from sim.replays.game import Event
from sim.replays.play import SHOOTING

OWN = {"dice": "The dice of play", "cards": "Action and split cards", "chores": "Lineups, timing, assists and injuries"}
STOPS = {
    "lineup": "Who dresses, who starts, and the lines",
    "drive": "Whether to try to penetrate",
    "any": "Who gets the puck on ANY",
    "special_teams": "The power-play unit and the killers",
    "goalie": "Changing or pulling the goalie",
    "shooters": "The shootout order",
    "change": "Every line change",
}
USUAL_STOPS = tuple(name for name in STOPS if name != "change")
STOP_OF = dict.fromkeys(("dress", "starter", "lines"), "lineup")  # for the decisions that share one
STOP_OF |= dict.fromkeys(("power_play", "killers"), "special_teams")
DICE_THAT_EXIST = (4, 6, 8, 10, 12, 20, 100)
EXTRA_SHOOTERS = 2  # who are named, beyond the first rounds


class Use(NamedTuple):
    rule: str
    words: str  # after the dice's name
    is_chore: bool = False


USES: dict[int, Use] = {
    Roll.LINE_ORDER: Use("2.3", "for the order of {team}'s lines", True),
    Roll.PAIR_ORDER: Use("2.3", "for the order of {team}'s pairs", True),
    Roll.BENCH_SHIFT: Use("2.4", "for whose shift {who} takes", True),
    Roll.STARTER: Use("2.5", "for {team}'s starting goalie", True),
    Roll.ACTION_CARD: Use("3.2", "for {who}"),
    Roll.FACEOFF: Use("4.1", "on the face-off chart"),
    Roll.AT_RANDOM: Use("4.2", "among those who fit, counted from LW to RD", True),
    Roll.PASSING: Use("3.2", "on {who}'s Passing column"),
    Roll.DEFENDING: Use("4.3", "on {who}'s Defense column"),
    Roll.SPLIT: Use("6.1", "for the split, which needs {detail} or less"),
    Roll.LOOSE_PUCK: Use("4.4", "for the loose puck"),
    Roll.TENDENCY: Use("5.2", "for {who}'s Tendency"),
    Roll.DEFENDER: Use("5.3", "for the defender to beat"),
    Roll.PENETRATION: Use("5.3", "to get past {who}"),
    Roll.HAULED_DOWN: Use("5.4", "for whether {who} is hauled down"),
    Roll.SHOT: Use("6.1", "on {who}'s {column} column"),
    Roll.GOALIE: Use("6.4", "on {who}'s card"),
    Roll.CLEARANCE: Use("6.2", "for the defender who gets the puck"),
    Roll.REBOUND: Use("6.3", "for the rebound"),
    Roll.PENALTY: Use("8.1", "on the penalty chart, for {who}"),
    Roll.POWER_PLAY_LINE: Use("8.3", "for the power-play unit", True),
    Roll.POWER_PLAY: Use("8.5", "on the power-play chart"),
    Roll.SH_BREAKAWAY: Use("8.6", "for a short-handed breakaway by {who}"),
    Roll.RETALIATION: Use("8.8", "for who retaliates"),
    Roll.EMPTY_NET: Use("13.2", "for {who}'s shot at the empty net"),
    Roll.HOUSE_LAST_CARDS: Use("18.2", "for whether there is time for a roll on the chart"),
    Roll.GOAL_TIME: Use("3.3", "for the time of the goal", True),
    Roll.ASSISTS: Use("7.2", "for the assists", True),
    Roll.GOAL_CARD: Use("8.7", "for the card on which the goal is timed", True),
    Roll.INJURY: Use("10.1", "for the injury check", True),
    Roll.INJURED_TEAM: Use("10.1", "for the injured team", True),
    Roll.INJURED_POSITION: Use("10.1", "for the injured position", True),
    Roll.INJURY_LENGTH: Use("10.2", "for the length of {who}'s injury", True),
    Roll.GAMES_OUT: Use("10.2", "for the games that {who} misses", True),
    Roll.FIRST_TO_SHOOT: Use("11.2", "for who shoots first"),
    Roll.ONE_ON_ONE_SHOT: Use("12.1", "on {who}'s {column} column"),
    Roll.ONE_ON_ONE_GOALIE: Use("12.1", "on {who}'s card"),
    Roll.ONE_ON_ONE_SPLIT: Use("12.1", "for the split, which needs {detail} or less"),
    Roll.NET_APPROACH: Use("12.2", "on the net approach chart, for {who}"),
    Roll.OUTCOME: Use("12.2", "for {who}'s deke or shot"),
    Roll.WINNER: Use("11.2", "for the winner"),
    Roll.SHIFTS: Use("13.4", "on the shift chart, for {team}", True),
    Roll.KILLERS: Use("13.5", "for the killers' unit", True),
    Roll.PUSH: Use("13.6", "for the push, which needs {detail} or less"),
    Roll.DUMP_IN: Use("13.9", "for a dump-in by {who}"),
    Roll.ABSENCE: Use("13.11", "for {who}'s absence", True),
    Roll.FORM: Use("13.13", "for {who}'s form", True),
    Roll.BIG_SAVE: Use("13.13", "for a big save by {who}"),
    Roll.HOUSE_ADDED_CARD: Use("18.4", "for the added card", True),
    Roll.HOUSE: Use("house", "for the house rule {who}"),
}
SPLIT_CARDS = (Roll.LOOSE_PUCK, Roll.REBOUND, Roll.ASSISTS, Roll.INJURY)
CARDS = (Roll.ACTION_CARD, *SPLIT_CARDS)


def rule_at(events: Sequence[Event], at: int) -> str:
    """Of a roll. A split goes by the column that it is on."""
    if events[at].what == Roll.SPLIT:
        return next(USES[it.what].rule for it in reversed(events[:at]) if it.what < Roll.HOUSE)
    return USES[events[at].what].rule if events[at].what in USES else ""


def needs_to_be_his(what: int) -> set[str]:
    """Which of OWN the player must have taken on, to be asked for this roll."""
    return ({"cards"} if what in CARDS else set()) | ({"chores"} if USES[what].is_chore else set()) or {"dice"}


@dataclass(frozen=True)
class Dice:
    """A roll or a card that is the player's."""

    name: str
    text: str
    rule: str
    count: int
    faces: int
    is_a_card: bool
    drawn: frozenset[int] = frozenset()  # action cards that this period has had
    needs_both: bool = False  # a rule file looks for doubles

    def __str__(self) -> str:
        return self.text

    @property
    def totals(self) -> range:
        return range(self.count, self.count * self.faces + 1)

    def entry(self, dice: Sequence[Any]) -> Entry:
        """From its total, or from each of two dice."""
        both = ", or each die" * (self.count == 2)
        if not 1 <= len(dice) <= self.count or any(isinstance(it, bool) or not isinstance(it, Integral) for it in dice):
            raise InputError(f"{self.text} needs a whole number from {self.count} to {self.totals[-1]}{both}")
        total, allowed = int(sum(dice)), range(1, self.faces + 1) if dice[1:] else self.totals
        if wrong := [int(die) for die in dice if die not in allowed]:
            what = f"a d{self.faces}" if dice[1:] else "it"
            raise InputError(f"{self.text} cannot be {shown(wrong[0])}: {what} gives {allowed[0]} to {allowed[-1]}")
        if total in self.drawn:
            raise InputError(f"action card {total} has been drawn already in this period")
        if self.needs_both and not dice[1:] and total in (4, 6, 8, 10):
            raise InputError(f"a house rule looks for doubles, so give each die, as in {total // 2} and {total // 2}")
        return Entry(self.name, total, int(dice[0]) if dice[1:] else 0)


def dice_at(tape: Tape, number: int) -> Dice:
    moment, setup = tape.moments[number], tape.setup
    event, before, after = moment.event, tape.events[: moment.shown], tape.events[moment.shown :]
    (count, faces), drawn = DICE.get(Roll(event.what), (1, event.detail)), set[int]()
    name = f"{count}d{faces}".removeprefix("1") if faces in DICE_THAT_EXIST else f"A number from 1 to {faces}"
    if event.what == Roll.ACTION_CARD:
        name, faces = "An action card", PERIOD_CARDS
        begun = max(at for at, it in enumerate(before) if it.what == Note.PERIOD)
        draws = (it for it in tape.moments[:number] if it.shown > begun and it.event.what == Roll.ACTION_CARD)
        drawn = {it.event.value + 1 for it in draws if not it.is_forced}
    elif event.what in SPLIT_CARDS:
        name = "A split card"
    side = next((it.value for it in reversed(before) if it.what == Note.LINEUP), VISITOR)
    if event.what == Roll.SHIFTS:
        side = HOME if before[-1].what == Roll.SHIFTS else VISITOR
    whose: Any = setup.house if event.what == Roll.HOUSE else setup.league.players
    words, rule = USES[event.what].words, rule_at(tape.events, moment.shown)
    words = words.format(
        who="" if event.who == NULL else whose[event.who].name,
        team=tape.codes[side],
        detail=event.detail,
        column=SHOOTING[next(it.detail for it in after if it.what == Note.READ)][0] if "{column}" in words else "",
    )
    both = (count, faces) == (2, 6) and any("doubles" in text for text in house_files(setup.house).values())
    is_a_card = event.what in CARDS
    return Dice(NAMES[event.what], f"{name} {words}", rule, count, faces, is_a_card, frozenset(drawn), both)


@dataclass(frozen=True)
class Option:
    value: int  # a man's is his player_id
    name: str
    note: str = field(default="", compare=False)
    odds: float | None = field(default=None, compare=False)  # of a goal, exactly


@dataclass(frozen=True)
class Decision:
    """`default` is the computer's choice: one option, or those who dress, or a man for each of `places`."""

    name: str
    team: str
    text: str
    rule: str
    options: list[Option]
    default: list[Option]
    places: Mapping[str, list[Option]] = field(default_factory=dict)  # each with those who may fill it
    last_time: list[Option] = field(default_factory=list)  # the unit that he last sent out for this, if it may go again

    def __str__(self) -> str:
        return f"{self.text} The computer says: {listed(option.name for option in self.default)}."

    def remembering(self, earlier: "Decision") -> "Decision":
        fits = all(man in allowed for man, allowed in zip(earlier.default, self.places.values(), strict=True))
        return replace(self, last_time=earlier.default) if fits and earlier.default != self.default else self

    def picks(self, choice: Any) -> list[Option]:
        """From an option, its value or its name; a list of those; or for `places`, a dictionary by place."""
        if isinstance(choice, Mapping) and self.places:
            return self._checked(self._with_changes(choice))
        each = choice if isinstance(choice, list | tuple) else [choice]
        return self._checked([self._option(it) for it in each])

    def _option(self, given: Any) -> Option:
        found = [it for it in self.options if given in (it, it.value)]
        if isinstance(given, str):
            found = Finder({option: option.name for option in self.options}).find(given)
        if len(found) != 1:
            raise InputError(f"{shown(given)} is not one of the choices; use {one_of(it.name for it in self.options)}")
        return found[0]

    def _with_changes(self, changes: Mapping[str, Any]) -> list[Option]:
        """A man who has another place changes places."""
        men, labels = list(self.default), list(self.places)
        for label, man in ((label, self._option(given)) for label, given in changes.items()):
            if label not in labels:
                raise InputError(f"there is no place called {shown(label)}; use {one_of(labels)}")
            if man in men:
                men[men.index(man)] = men[labels.index(label)]
            men[labels.index(label)] = man
        return men

    def _checked(self, picks: list[Option]) -> list[Option]:
        if twice := [it for number, it in enumerate(picks) if it in picks[:number]]:
            raise InputError(f"{twice[0].name} is named twice")
        wanted = len(self.places) or 1
        if self.name not in ("dress", "shooters") and len(picks) != wanted:
            raise InputError(f"this needs {counted(wanted, 'choice')}, not {len(picks)}")
        for (label, allowed), man in zip(self.places.items(), picks, strict=False):
            if man not in allowed:
                raise InputError(f"by the rules, {man.name} cannot play {label} here")
        return picks


class Bench:
    """One decision, as a recording has it: what is asked, how it was answered, and the entries for another answer."""

    def __init__(self, tape: Tape, number: int) -> None:
        self.tape, self.first = tape, tape.moments[number]
        self.askings = {later: tape.moments[later] for later in tape.askings(number)}
        self.kind, self.question = self.first.decision, _question(self.first)
        self.cards: Any = tape.setup.league.players
        self.side = self.question.value

    @property
    def team(self) -> str:
        return self.tape.codes[self.side]

    @property
    def is_overruled(self) -> bool:
        return any(moment.event.value != moment.event.detail for moment in self.askings.values())

    def decision(self) -> Decision:
        askers: dict[str, Callable[[], Decision]] = {
            "dress": self._dress,
            "starter": self._starter,
            "drive": self._drive,
            "any": self._any,
            "goalie": self._goalie,
            "shooters": self._shooters,
        }
        return askers.get(self.kind, self._places)()

    def entries(self, picks: Sequence[Option], is_default: bool) -> dict[int, Entry]:
        name = ANY if self.kind == "any" else NAMES[self.first.event.what]
        values = [pick.value for pick in picks]
        if is_default:  # the first marks it as his
            return {next(iter(self.askings)): Entry(name, self.first.event.value)}
        whom = [_question(moment).who for moment in self.askings.values()]
        if self.kind == "dress":
            values = [int(who in values) for who in whom]
        elif self.kind == "shooters":
            values = [values.index(who) + 1 if who in values else 0 for who in whom]
        elif self.kind == "any":
            values = [option.value for option in self.tape.options(self.first.place) if option.who in values]
        return {number: Entry(name, value) for number, value in zip(self.askings, values, strict=False)}

    def check(self, picks: Sequence[Option]) -> None:
        """Of a recording that has them. The kernel would make up or cut down a lineup of the wrong size."""
        if self.kind == "dress" and set(self._dress().default) != set(picks):
            league = self.tape.setup.league
            backs = sum(self.cards[pick.value].is_defenseman for pick in picks)
            allowed = f"{_span(MIN_FORWARDS, league.forwards)} and {_span(MIN_DEFENSEMEN, league.defensemen)}"
            raise InputError(f"that is {len(picks) - backs} at forward and {backs} on defense; dress {allowed}")

    def told(self) -> str:
        """For the story. Nothing, where the rest of the story says it all."""
        answer, coach = self.first.event, f"{self.team}'s coach"
        if self.kind == "any":
            return f"{coach} picks {self._any().default[0].name}."
        if self.kind == "drive":
            return f"{coach} has him {'try to get inside' if answer.value else 'shoot from outside'}."
        if not self.is_overruled:
            return ""
        if self.kind == "goalie":
            return f"{coach} {('keeps his goalie in', 'pulls his goalie', 'changes goalies')[answer.value]}."
        if self.kind == "lines":
            lines = self._places()
            places = zip(lines.places, lines.default, strict=True)
            return f"{coach} sets his lines: {', '.join(f'{place} {man.name}' for place, man in places)}."
        named = {"dress": "who dresses", "starter": "the starter", "shooters": "the shooters"}
        return f"{coach} names {named.get(self.kind, 'who goes out')}."

    def _man(self, who: int, note: str = "", odds: float | None = None) -> Option:
        card = self.cards[who]
        if not note:
            defense = f"PK {card.pk_defense or card.defense}" if self.kind == "killers" else f"Def {card.defense}"
            note = f"{'/'.join(card.positions)}, Off {card.offense}, {defense}"
        return Option(who, card.name, note, odds)

    def _one_of(self, text: str, rule: str, options: list[Option]) -> Decision:
        default = [option for option in options if option.value == self.first.event.value]
        return Decision(self.kind, self.team, text, rule, options, default)

    def _offered(self) -> list[Event]:
        return self.tape.options(self.first.place)

    def _dress(self) -> Decision:
        options = [self._man(_question(moment).who) for moment in self.askings.values()]
        dressed = {event.who for event in self.tape.events if event.what == Note.LINEUP}
        default = [option for option in options if option.value in dressed]
        return Decision(self.kind, self.team, f"Who dresses for {self.team}?", "2.1", options, default)

    def _starter(self) -> Decision:
        counts_starts, options = self.tape.setup.settings.rules.goalie_usage and not self.question.detail, []
        for offered in self._offered():
            left, tired = divmod(offered.detail, 2)
            notes = [
                f"Start {self.cards[offered.who].start_pct:g}%",
                *[f"{counted(left, 'start')} left"] * counts_starts,
            ]
            options.append(self._man(offered.who, ", ".join(notes + ["would begin fatigued"] * tired)))
        return self._one_of(f"Who starts in goal for {self.team}?", "2.6" if self.question.detail else "2.5", options)

    def _drive(self) -> Decision:
        outside, inside = (offered.detail / CERTAIN for offered in self._offered())
        gets_in = f"He gets inside {percent(self.question.detail / WAYS_IN)} of the time, or else loses the puck"
        options = [Option(0, "Shoot", "From outside", outside), Option(1, "Penetrate", gets_in, inside)]
        return self._one_of(f"Does {self.cards[self.question.who].name} try to get inside?", "5.3", options)

    def _any(self) -> Decision:
        fit = [self.cards[offered.who] for offered in self._offered()]
        options = [
            self._man(offered.who, f"{'/'.join(card.positions)}, Off {card.offense}, Penetration {card.penetration}")
            for offered, card in zip(self._offered(), fit, strict=True)
        ]
        text = f"Who gets the puck for {self.team}, on {TARGETS[self.question.detail]}?"
        return Decision(self.kind, self.team, text, "4.2", options, [options[self.first.event.value - 1]])

    def _goalie(self) -> Decision:
        offered, name = {it.value: it for it in self._offered()}, self.cards[self.question.who].name
        scores = f"{self.tape.setup.charts['odds']['empty_net']} in 20"
        options = [
            Option(STAYS_IN, "Keep him in", f"{name} is fatigued" if offered[STAYS_IN].detail else name),
            Option(IS_PULLED, "Pull him", f"Your team presses for this card, and a chance against it scores {scores}"),
        ]
        if IS_RELIEVED in offered:
            options.append(
                Option(IS_RELIEVED, "Change goalies", f"{self.cards[offered[IS_RELIEVED].who].name} goes in")
            )
        return self._one_of(f"Does {name} stay in goal for {self.team}?", "19", options)

    def _shooters(self) -> Decision:
        odds = {question.who: question.detail / CERTAIN for question in map(_question, self.askings.values())}
        options = [self._man(who, odds=odds[who]) for who in self.tape.shooters(self.side)]
        default = options[: self.tape.setup.settings.rules.shootout_rounds + EXTRA_SHOOTERS]
        places = {f"Shooter {turn}": options for turn in range(1, len(default) + 1)}
        return Decision(self.kind, self.team, f"Who shoots for {self.team}?", "11.2", options, default, places)

    def _places(self) -> Decision:
        places = {}
        for moment in self.askings.values():
            line, position = divmod(_question(moment).detail, 8)
            label = f"{line + 1}{POSITIONS[position]}" if self.kind == "lines" else POSITIONS[position]
            men = sorted((it.who for it in self.tape.options(moment.place)), key=lambda who: self._rank(who, position))
            places[label] = list(map(self._man, men))
        text, rule = {
            "lines": (f"What are {self.team}'s lines today?", "2.2"),
            "change": (f"Who goes out for {self.team}?", "3.1"),
            "power_play": (f"Who is on the power play for {self.team}?", "8.3"),
            "killers": (f"Who kills the penalty for {self.team}?", "8.4"),
        }[self.kind]
        options = list(dict.fromkeys(man for men in places.values() for man in men))
        return Decision(self.kind, self.team, text, rule, options, list(map(self._man, self._placed())), places)

    def _placed(self) -> list[int]:
        """A rule file may move a man whom it has placed already, and then the man whom he displaces has his place."""
        men: list[int] = []
        since = self.first.shown
        for moment in self.askings.values():
            if moment.event.value in men:
                moved = (it.who for it in self.tape.events[since : moment.shown] if it.what == Note.HOUSE_RULE)
                men[men.index(moment.event.value)] = next(moved, moment.event.detail)
            men.append(moment.event.value)
            since = moment.shown
        return men

    def _rank(self, who: int, position: int) -> tuple[bool, int]:
        return self.cards[who].is_defenseman != (position >= LD), self.cards[who].depth


def _question(moment: Moment) -> Event:
    assert moment.question
    return moment.question


def _span(fewest: int, most: int) -> str:
    return f"{fewest} to {most}" if most > fewest else str(fewest)
