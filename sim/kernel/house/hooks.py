"""The points that a rule's function can be attached to: what it may ask for there, and what it may change.

A function names the arguments that it wants, so a later release can offer more without breaking it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from sim.kernel.house.views import Goalie, Skater
from sim.kernel.house.words import Chance, Penalty, Play, Shot, Tactic
from sim.kernel.runtime.points import Point
from sim.model.codes import DRIVE, NO_CHANCE, OUT, PERIOD_CARDS
from sim.model.words import did_you_mean

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Hook:
    """Arguments and answers are Python source, over the arguments of `points.ask_house` with a _ before each."""

    point: Point
    arguments: Mapping[str, str]
    changes: str = ""  # the argument that it may give a new value for
    answer: type | None = None
    as_code: str = "_value"  # the kernel's value, kept within its limits, from the function's `_answer`
    still_open: str = "True"  # whether an earlier rule has left anything to ask about

    def __call__(self, function: Function | None = None) -> Function:
        if function is None or not hasattr(function, "__code__"):
            raise TypeError(f"write @on.{self.name} just above a function, with no brackets")
        function.hooks = (*getattr(function, "hooks", ()), self)  # type: ignore[attr-defined]
        return function

    @property
    def name(self) -> str:
        return self.point.name.lower()


GAME = {"game": "_Game(_g, 0)"}
TEAM = GAME | {"team": "_Team(_g, _side)"}
PLAYER = TEAM | {"player": "_Skater(_g, _skater)"}
ON_GOALIE = PLAYER | {"goalie": "_Team(_g, _side ^ 1).goalie"}
KIND_OF_SHOT = {"chance": "_Chance(_detail & 7)", "strength": "_Strength(_detail >> 3)"}
A_SHOT = ON_GOALIE | KIND_OF_SHOT
A_GOAL = A_SHOT | {"assists": "_Assists(_g, 0)", "period": "_int(_g.logs.goals[_g.logs.goal_count - 1].period)"}
CHOSEN = TEAM | {"player": "_Skater(_g, _value)"}  # where the answer is a skater
CARRIER = {"carrier": "_Skater(_g, _detail)"}
DIE = {"dice": "_g.house.dice[0] >> 6"}
DICE = DIE | {"doubles": "_is_doubles(_g.house.dice[0])"}
SPLIT = {"split": "_g.house.split >> 6", "split_die": "_g.house.split & 63"}
A_RESULT = {"play": "_Play(_value)"}

ON_THE_ICE = "_answer._index if _answer.is_on_ice and _answer.team._index == _side else _value"
ON_A_COLUMN = f"_value if _answer.value in {Play.PASS.value, Play.DEFENSE.value} else _answer.value"


class On:
    """Where in a game a function is called, as in `@on.after_goal`. docs/reference has each one's arguments."""

    dress = Hook(Point.DRESS, PLAYER | {"may_dress": "_value != 0"}, "may_dress", bool, "_int(_answer)")
    """Before each game, for each healthy skater on the roster. Return False to sit him out, as for a suspension.
    The games that he loses are not made up later. He still dresses if the team would have fewer than 9 forwards or
    4 defensemen."""

    dress_goalie = Hook(
        Point.DRESS_GOALIE,
        TEAM | {"goalie": "_Goalie(_g, _skater)", "may_dress": "_value != 0"},
        "may_dress",
        bool,
        "_int(_answer)",
    )
    """The same for each goalie. One who sits neither starts nor is the backup. If all of a team's sit, none does."""

    starter = Hook(
        Point.STARTER,
        TEAM | {"goalie": "_Goalie(_g, _value)", "backup": "_Goalie(_g, _value)._backup"},
        "goalie",
        Goalie,
        "_answer._index if _answer._may_start and _answer.team == _Team(_g, _side) else _value",
    )
    """For each team, when the rules have picked its goalie. Return the one who starts; one of the other team is
    ignored. `backup` is the team's best other goalie, or `goalie` again if it has only one."""

    lineup = Hook(
        Point.LINEUP,
        CHOSEN | {"line": "1 + (_detail >> 3)", "place": "_detail & 7"},
        "player",
        Skater,
        "_answer._index if _answer.is_available and _answer._group == _Skater(_g, _value)._group else _value",
    )
    """For each place in today's lines and pairs, once both teams have dressed; with `shift_chart`, for the bench's too.
    `line` counts from 1, and `place` is 0 to 4. Return who has it, and the two men change places. One who is not
    among the team's dressed forwards, or for a pair its dressed defensemen, is ignored."""

    before_game = Hook(Point.BEFORE_GAME, GAME)
    """Once the lineups and the starters are named."""

    period_start = Hook(Point.PERIOD_START, GAME)
    """Before each period's first face-off, overtime included."""

    period_end = Hook(Point.PERIOD_END, GAME)
    """Once a period, when its time is up. Cards that are added now are played before it ends."""

    place = Hook(
        Point.PLACE,
        CHOSEN | {"place": "_detail & 7", "strength": "_Strength(_detail >> 3 & 3)", "were_on": "_WereOn(_g, _side)"},
        "player",
        Skater,
        "_answer._index if _answer._may_go_on and _answer.team._index == _side else _value",
    )
    """For each place, whenever a team sends out its skaters: at every line change, for special teams, after a penalty
    or an injury, and on each card that needs a substitute. All five are asked, even if only the forwards or the
    defensemen change. `place` is 0 to 4, for LW, C, RW, LD and RD. Return who
    fills it; one who is unavailable, on the ice already or on the other team is ignored. The visitors go first.
    `were_on` is the team's skaters before this change."""

    card = Hook(Point.CARD, TEAM | {"tactic": "_Tactic(_value)"}, "tactic", Tactic, "_answer.value")
    """For each team, before each action card is drawn. Return its tactic for that card. A power play draws none and
    has no tactics: shape it at `on.power_play_shot`."""

    action_card = Hook(Point.ACTION_CARD, PLAYER | A_RESULT, "play", Play, "_answer.value")
    """When a card has been drawn for `player`. A chance that you change stays the same man's, and a new one is the
    carrier's own."""

    passing = Hook(Point.PASSING, PLAYER | A_RESULT | DICE, "play", Play, ON_A_COLUMN)
    """When `player`'s Passing column has been read. PASS and DEFENSE are ignored."""

    checker = Hook(
        Point.CHECKER,
        CHOSEN | {"carrier": "_Skater(_g, _detail >> 1)", "is_drive": "_detail & 1 != 0"},
        "player",
        Skater,
        ON_THE_ICE,
    )
    """Before `player`'s Defense column is read, or with `is_drive`, before `carrier` tries to get inside past him.
    Return which of his team on the ice checks."""

    defense = Hook(Point.DEFENSE, PLAYER | CARRIER | A_RESULT | DICE, "play", Play, ON_A_COLUMN)
    """When `player`'s Defense column has been read, before any split is rolled. PASS and DEFENSE are ignored."""

    puck = Hook(
        Point.PUCK,
        CHOSEN | {"team": "_Skater(_g, _value).team", "how": "_Puck(_detail)"},
        "player",
        Skater,
        "_answer._index if _answer.is_on_ice else _value",
    )
    """When `player` gets the puck other than by a pass. Return who has it, of either team on the ice. That decides who
    won a face-off, and whether a rebound is shot."""

    shooter = Hook(Point.SHOOTER, ON_GOALIE | CHOSEN | KIND_OF_SHOT, "player", Skater, ON_THE_ICE)
    """Before each chance, shot on a power play and penalty shot. Return which of his team on the ice takes it.
    A drive is one chance, even if he gets inside."""

    drive = Hook(Point.DRIVE, ON_GOALIE | {"tries": "_value != 0"}, "tries", bool, "_int(_answer)")
    """When `player` has a drive. Return True if he tries to get inside, or False if he shoots from outside."""

    face_off = Hook(Point.FACE_OFF, PLAYER | {"rating": "_value"}, "rating", int, "_within(_answer, -99, 99)")
    """For each of the two centres. Return his rating for this face-off; an edge beyond 2 counts as 2."""

    check = Hook(Point.CHECK, PLAYER | CARRIER | {"foul": "_value != 0"} | DICE | SPLIT, "foul", bool, "_int(_answer)")
    """Each time that `player`'s Defense column has been read. Return True for a penalty, or False for none.
    A foul that is let go is a TAKE."""

    penalty = Hook(
        Point.PENALTY,
        PLAYER | CARRIER | {"penalty": "_Penalty(_value)"} | DIE,
        "penalty",
        Penalty,
        "_answer.value",
    )
    """When the penalty chart has been read for `player`."""

    after_penalty = Hook(Point.AFTER_PENALTY, PLAYER | {"penalty": "_Penalty(_detail)"})
    """For each skater who has been given one: both men in a fight, and those whom a rule penalizes too. It is not
    called for a goalie, and the man who retaliates against one has BOTH."""

    power_play = Hook(
        Point.POWER_PLAY,
        TEAM | {"penalty": "_Penalty(_detail)", "cards": "_value"},
        "cards",
        int,
        f"_within(_answer, 0, {PERIOD_CARDS})",
    )
    """Before `team` goes on one, while those who were on for the penalty are still on the ice. Return how many cards
    it lasts, up to 30; with 0 there is none. Each 3 are a roll on the chart. A double minor is two power plays."""

    power_play_shot = Hook(
        Point.POWER_PLAY_SHOT,
        ON_GOALIE | {"chance": "_Chance(_value)"},
        "chance",
        Chance,
        f"{OUT} if _answer.value == {DRIVE} else _answer.value",
        f"_value != {NO_CHANCE}",
    )
    """Before each shot by the team on the power play. NONE leaves the shot out, and a DRIVE is an outside shot.
    `give_chance` adds one."""

    power_play_goal = Hook(Point.POWER_PLAY_GOAL, A_GOAL | {"ends": "_value != 0"}, "ends", bool, "_int(_answer)")
    """After a goal by either team during a power play. Return whether that ends it."""

    after_power_play = Hook(Point.AFTER_POWER_PLAY, TEAM | {"goals": "_detail"})
    """When `team`'s power play is over, with how many `goals` it scored on it."""

    chance = Hook(
        Point.CHANCE,
        ON_GOALIE | {"chance": "_Chance(_value)"},
        "chance",
        Chance,
        "_answer.value",
        f"_value != {NO_CHANCE}",
    )
    """When `player` has a chance, but not on a power play."""

    shot = Hook(
        Point.SHOT,
        A_SHOT | {"result": "_Shot(_SHOTS[_value])"} | DICE | {"goalie_dice": "_g.house.dice[1] >> 6"} | SPLIT,
        "result",
        Shot,
        "_value if _answer.value == _SHOTS[_value] else _answer.value",  # a save that stands is cleared by the card
    )
    """When the cards have given a shot's result, on a power play too, but not for an empty net.
    A new SAVE is held for a face-off. `goalie_dice` is 0 if his card was not read."""

    after_goal = Hook(Point.AFTER_GOAL, A_GOAL)
    """After each goal, but not in a shootout. `assists` is the skaters who have one. `period` is the one in which it is
    timed, which on a power play may be the next."""

    injury = Hook(Point.INJURY, PLAYER | {"games": "_value"} | DICE, "games", int, "_within(_answer, 0, 999)")
    """When a skater is hurt. Return how many further games he misses, from 0 to 999."""

    shootout_order = Hook(
        Point.SHOOTOUT_ORDER,
        ON_GOALIE | {"odds": "_held(_value / _SURE_THING)"},
        "odds",
        float,
        "_within(_as_float(_answer) * _SURE_THING, -(10**9), 10**9)",
    )
    """For each skater who may shoot. `odds` is his chance of scoring, from 0 to 1. Return any number up to 1,000;
    the highest shoots first, and the lowest only if the shootout gets that far."""

    one_on_one = Hook(Point.ONE_ON_ONE, ON_GOALIE | {"scores": "_value != 0"} | DICE, "scores", bool, "_int(_answer)")
    """After the usual dice of a penalty shot or a shootout attempt. Return True for a goal, or False."""

    after_game = Hook(Point.AFTER_GAME, GAME)
    """When the game has been decided."""

    points = Hook(Point.POINTS, TEAM | {"points": "_value"}, "points", int, "_within(_answer, -100, 100)")
    """For each team, after `on.after_game` in the regular season. Return its points in the standings."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a game has no point called {name}; {did_you_mean(name, HOOKS, most=len(HOOKS))}")


HOOKS = {name: hook for name, hook in vars(On).items() if isinstance(hook, Hook)}
