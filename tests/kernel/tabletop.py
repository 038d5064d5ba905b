"""A game of V at H in which nothing happens unless a test asks for it.

    play({5: GOAL, 12: "V OUT-LD"}, cards={"H 1C": {"offense": 4}}, pull_goalie=True, GOAL_TIME=[7])

- The plan says what is drawn on each card of the game, counted from 1 to 90 and on into overtime. On all other cards
  H's centre has the puck and does nothing. Before a play marked "V", he gives it to V's centre.
- Skaters are named for the places that rule 2.2 gives them ("H 1C", "V 2LD"), and the rest by rank ("H F10", "H D5",
  "H G1"). `cards` changes the ratings or columns of all whose names fit a pattern.
- On a plain card every inside shot scores, every other shot is cleared to the centre, and the Defense column is a
  penalty. H wins every face-off. Ties stand, and there are no playoffs.
- Keywords in capitals are loaded dice, named as in `Roll`. The others are settings.
"""

from collections import namedtuple
from fnmatch import fnmatchcase
from functools import cached_property
from types import SimpleNamespace

from sim.files.charts import full_charts
from sim.files.config import setup_for
from sim.kernel.runtime.events import Note, Roll
from sim.kernel.simulator import Simulator
from sim.model.codes import CHANCES, NULL
from sim.model.house import event_names
from sim.model.league import SKATER_COLUMNS, Fixture, Goalie, League, Skater, Team
from sim.model.settings import Rules, Season
from sim.model.tables import TABLES

CHARTS = full_charts()
POSITIONS = ("LW", "C", "RW", "LD", "RD")
SIDES = ("V", "H")

GOAL, V_GOAL = "IN-SELF", "V IN-SELF"
PENALTY, H_PENALTY = "DEFENSE", "V DEFENSE"  # on V's centre, and on H's
QUIET = {"play": "LOSE", "home": "LOOSE"}
GIVEAWAY = {"play": "LOOSE", "home": "LOSE"}
INJURY = QUIET | {"injury": True}
INJURY_ROLL = {"LW": 1, "C": 5, "RW": 9, "LD": 13, "RD": 16, "G": 19}

# What a die shows once the test's own are used up: lines in order, a minor, a power play with no shots, and so on.
DULL_DICE = {
    "LINE_ORDER": 1, "PAIR_ORDER": 1, "TENDENCY": 20, "HAULED_DOWN": 20, "GOAL_TIME": 20, "GOAL_CARD": 1, "PENALTY": 1,
    "POWER_PLAY": 16, "POWER_PLAY_LINE": 1, "SH_BREAKAWAY": 6, "INJURED_TEAM": 6, "FIRST_TO_SHOOT": 1,
}  # fmt: skip

PLAIN_SKATER = {
    "offense": 2, "defense": 3, "penetration": 2, "tendency": 2, "faceoff": 0, "assist": 5, "penalty": "D", "pim": 10,
    "injury": "AAA", "shot_stars": 0, "outside": "X-C", "inside": "GOAL", "rebound": "X-C", "passing": "LOSE",
    "defending": "PENALTY",
}  # fmt: skip
PLAIN_GOALIE = {"fatigue": 99, "save_stars": 0, "rolls": "X-C"}
FORWARDS = [f"{line}{position}" for line in "123" for position in ("C", "LW", "RW")]  # by Depth
DEFENSEMEN = ["1LD", "1RD", "2LD", "2RD"]


def unit(team, line, pair):
    """The five names of a line and a pair, from LW to RD."""
    return [f"{team} {pair if position.endswith('D') else line}{position}" for position in POSITIONS]


def column(otherwise, **results):
    """A column such as `column("LOSE", on_7="GOAL")`."""
    return tuple(results.get(f"on_{roll}", otherwise) for roll in range(2, 13))


def _card(kind, name, fields, edits):
    for pattern, edit in edits.items():
        if fnmatchcase(name, pattern):
            fields = fields | {key: value for key, value in edit.items() if key in kind.__dataclass_fields__}
    for key in (*SKATER_COLUMNS, "rolls"):
        if isinstance(fields.get(key), str):
            fields = fields | {key: column(fields[key])}
    return kind(**{"team": name.split()[0], "name": name, "person": name} | fields)


def plain_league(teams=SIDES, cards=None, roster=(9, 4, 2), dress=None, games=1, schedule=None, **more):
    """`roster` is each team's forwards, defensemen and goalies. With no schedule, V visits H `games` times."""
    teams = tuple(team if isinstance(team, Team) else Team(team=team, name=team) for team in teams)
    forwards, defensemen, goalies = roster
    places = [(name, name[1:]) for name in FORWARDS] + [(f"F{rank}", "C") for rank in range(10, forwards + 1)]
    places += [(name, "D") for name in DEFENSEMEN + [f"D{rank}" for rank in range(5, defensemen + 1)]]
    skaters, keepers, cards = [], [], cards or {}
    for team in teams:
        for depth, (name, position) in enumerate(places, 1):
            fields = PLAIN_SKATER | {"positions": (position,), "games": games, "depth": depth, "pp_depth": depth}
            skaters.append(_card(Skater, f"{team.team} {name}", fields, cards))
        for rank in range(1, goalies + 1):
            keepers.append(
                _card(Goalie, f"{team.team} G{rank}", PLAIN_GOALIE | {"start_pct": 100 * (rank == 1)}, cards)
            )
    for pattern, edit in cards.items():
        fits = [card for card in skaters + keepers if fnmatchcase(card.name, pattern)]
        assert all(any(hasattr(card, key) for card in fits) for key in edit), f"no card fits {pattern}: {edit}"
    forwards, defensemen = dress or (min(forwards, 12), min(defensemen, 6))
    schedule = [Fixture(visitor="V", home="H")] * games if schedule is None else schedule
    return League(
        name="Plain", season_games=games, forwards=forwards, defensemen=defensemen, teams=teams,
        skaters=tuple(skaters), goalies=tuple(keepers), schedule=tuple(schedule), **more,
    )  # fmt: skip


def result(visitor, visitor_goals, home, home_goals, ending="", date=None):
    return Fixture(
        visitor=visitor, home=home, visitor_goals=visitor_goals, home_goals=home_goals, ending=ending, date=date
    )


def _action_card(card):
    return card if isinstance(card, dict) else {"play": card.removeprefix("V ")}


def plain_setup(deck=(), *, charts=None, split=({},), puck="C", playoff=False, **options):
    """`deck` is filled up with quiet cards, and `puck` is where H has it. With `playoff`, H is the higher seed."""
    settings = {"season.playoffs": "none", "rules.shootout": "none"}
    if playoff:
        series = {"schedule": [result("V", 0, "H", 1)], "keep_results": True, "playoffs": "league", "best_of": 1}
        options = series | options
    for prefix, names in (("rules.", Rules.model_fields), ("season.", set(Season.model_fields) - {"games"})):
        settings |= {prefix + name: options.pop(name) for name in names if name in options}
    settings |= {name: options.pop(name) for name in ("moves", "seed") if name in options}
    settings["rules.house"] = options.pop("rule_files", None)
    plain_split = {"rebound": "D-C", "loose": f"O-{puck}", "assists": "", "injury": True}
    quiet = {
        "action_deck": {"cards": [*map(_action_card, deck), *[QUIET] * (30 - len(deck))]},
        "split_deck": {"cards": [plain_split | card for card in split]},
        "faceoff": dict.fromkeys(CHARTS["faceoff"], [f"H-{puck}"] * 20),
    }
    return setup_for(plain_league(charts=quiet | (charts or {}), **options), settings)


class Tables:
    """The kernel's rows, with names and labels in place of numbers: `tables.goals[0].scorer`."""

    def __init__(self, rows, setup):
        self._rows = {name: table.copy() for name, table in rows.items()}
        self.setup, self.names = setup, [player.name for player in setup.league.players]

    def __getattr__(self, table):
        if table not in TABLES:
            raise AttributeError(table)
        columns = {spec.name.removesuffix("_id"): self._read(table, spec) for spec in TABLES[table].columns}
        rows = [SimpleNamespace(**dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
        setattr(self, table, rows)
        return rows

    def _read(self, table, spec):
        words = {"team": [team.team for team in self.setup.league.teams], "flag": (False, True), "label": spec.labels}
        words["event"] = event_names(self.setup.house)
        words = self.names if spec.name.endswith("_id") else words.get(spec.kind)
        values = self._rows[table][spec.name].tolist()
        assert not words or min(values, default=0) >= -spec.nullable, f"{table}.{spec.name} has a negative code"
        return [None if spec.nullable and value == spec.null else words[value] if words else value for value in values]

    def select(self, table, columns, **where):
        """Tuples of these columns, or the values of one, from the rows that fit."""
        rows = [row for row in getattr(self, table) if all(getattr(row, key) == where[key] for key in where)]
        picked = [tuple(getattr(row, name) for name in columns.split()) for row in rows]
        return picked if " " in columns else [value for (value,) in picked]


def seasons(deck=(), count=1, **options):
    """Seasons with no loaded dice, in which each card of `deck` is drawn once a period."""
    setup = plain_setup(deck, **options)
    return Tables(Simulator(setup).play(1, count), setup)


Event = namedtuple("Event", "what who value detail card")


class Game(Tables):
    """One watched game. An event's `card` is the last one drawn, so a face-off belongs to the card before it."""

    def __init__(self, simulator, setup, number=1, script=(), season=1):
        self._simulator, self._number, self._script, self._season = simulator, number, script, season
        rows, events = self._with_loaded_dice(lambda: simulator.watch(season, number))
        super().__init__(rows, setup)
        self.events, card = [], 0
        for what, who, value, detail in events.tolist():
            who = NULL if what in (Roll.HOUSE, Note.HOUSE_COUNTER, Note.HOUSE_EVENT) else who
            card = detail + 1 if what == Roll.ACTION_CARD else card
            self.events.append(Event(what, self.name(who), value, detail, card))
        self.drawn = [event.card for event in self.seen(Roll.ACTION_CARD)]

    def _with_loaded_dice(self, play_it):
        simulator = self._simulator
        simulator.loaded_dice = [(int(purpose), 0, value) for purpose, value in self._script]
        simulator.table[0]["recorder"]["game"] = self._number
        played = play_it()
        simulator.loaded_dice = []
        return played

    @cached_property
    def season(self):
        """The whole season that it is part of. The other games have no loaded dice, and go as in `seasons`."""
        return Tables(self._with_loaded_dice(lambda: self._simulator.play(self._season, 1)), self.setup)

    @property
    def next_season(self):
        """Played by the same simulator, with no loaded dice."""
        return Tables(self._simulator.play(self._season + 1, 1), self.setup)

    def name(self, player_id):
        return None if player_id == NULL else self.names[player_id]

    def seen(self, what, card=None):
        return [event for event in self.events if event.what == what and card in (None, event.card)]

    @property
    def row(self):
        return self.games[0]

    @property
    def score(self):
        """V's goals, H's goals and the ending."""
        return self.row.visitor_goals, self.row.home_goals, self.row.ending

    def player(self, name):
        [line] = [row for row in self.skater_games + self.goalie_games if row.player == name]
        return line

    def carrier(self, card):
        [drawn] = self.seen(Roll.ACTION_CARD, card)
        return drawn.who

    def chances(self, card=None):
        return [f"{CHANCES[event.value]} {event.who}" for event in self.seen(Note.CHANCE, card)]

    def faceoffs(self, card):
        return ["zone" if event.detail else "centre" for event in self.seen(Note.FACEOFF, card)]

    def lineup(self, team):
        """The 13 places, three lines from LW to RW and then two pairs, followed by the bench."""
        places = [event for event in self.seen(Note.LINEUP) if SIDES[event.value] == team]
        return [event.who for event in sorted(places, key=lambda event: event.detail)]

    def _units(self, team, moment):
        ice = [None] * 5
        for event in self.events:
            if event.what == Note.ON_ICE and SIDES[event.value] == team:
                ice[event.detail] = event.who
            elif event.what == moment:
                yield event.card, ice.copy()

    def ice(self, team, card):
        """Who is on, from LW to RD, when a card is drawn."""
        return dict(self._units(team, Roll.ACTION_CARD))[card]

    def special_teams(self, team):
        """Who is on for each power play, whichever team has it."""
        return [ice for _, ice in self._units(team, Roll.POWER_PLAY)]


def play(plan=None, game=None, **options):
    """Plays a game by a plan. It fails if a planned card is not drawn, or a loaded die is not rolled."""
    plan = dict(plan or {})
    for card in [card for card, text in plan.items() if isinstance(text, str) and text.startswith("V ")]:
        assert plan.setdefault(card - 1, GIVEAWAY) is GIVEAWAY, f"V cannot be given the puck for card {card}"
    deck = []
    for card in map(_action_card, plan.values()):
        deck += [card] * (card not in deck)
    dice = {name: options.pop(name) for name in list(options) if name.isupper()}
    dice = {name: [rolls] if isinstance(rolls, int) else list(rolls) for name, rolls in dice.items()}
    script = [(Roll[name], roll) for name, rolls in dice.items() for roll in rolls]
    script += [(Roll[name], roll) for _ in range(30) for name, roll in DULL_DICE.items()]
    setup = plain_setup(deck, **options)
    simulator, number = Simulator(setup), game or 1 + options.get("playoff", False)

    # Flipped cards are not drawn, so the pile is stacked again until it fits the cards that were.
    drawn = list(range(1, 201))
    for _ in range(len(plan) + 1):
        pile = [(Roll.ACTION_CARD, deck.index(_action_card(plan[card])) if card in plan else 29) for card in drawn]
        played = Game(simulator, setup, number, script + pile)
        if not plan or played.drawn[: len(drawn)] == drawn[: len(played.drawn)]:
            break
        drawn = (played.drawn + list(range(played.drawn[-1] + 1, 400)))[:200]
    else:
        raise AssertionError("the cards cannot be stacked to fit the plan")
    assert set(plan) <= set(played.drawn), f"cards {set(plan) - set(played.drawn)} were not drawn"
    for name, rolls in dice.items():
        assert [event.value for event in played.seen(Roll[name])][: len(rolls)] == rolls, f"{name} was not rolled"
    return played
