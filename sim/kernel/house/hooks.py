"""The points that a rule's function can be attached to: what it may ask for there, and what it may change.

A function names the arguments that it wants, so a later release can offer more without breaking it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from sim.kernel.house.views import Goalie
from sim.kernel.house.words import Chance, Penalty, Shot
from sim.kernel.runtime.points import Point
from sim.model.codes import NO_CHANCE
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
A_SHOT = ON_GOALIE | {"chance": "_Chance(_detail & 3)", "strength": "_Strength(_detail >> 2)"}


class On:
    """Where in a game a function is called, as in `@on.after_goal`. docs/reference has each one's arguments."""

    dress = Hook(Point.DRESS, PLAYER | {"may_dress": "_value != 0"}, "may_dress", bool, "_int(_answer)")
    """Before each game, for each healthy skater on the roster. Return False to sit him out, as for a suspension.
    The games that he loses are not made up later. He still dresses if the team would have fewer than 9 forwards or
    4 defensemen."""

    starter = Hook(
        Point.STARTER,
        TEAM | {"goalie": "_Goalie(_g, _value)", "backup": "_Goalie(_g, _value)._backup"},
        "goalie",
        Goalie,
        "_answer._index if _answer._may_start and _answer.team == _Team(_g, _side) else _value",
    )
    """For each team, when the rules have picked its goalie. Return the one who starts; one of the other team is
    ignored. `backup` is the team's best other goalie, or `goalie` again if it has only one."""

    before_game = Hook(Point.BEFORE_GAME, GAME)
    """Once the lineups and the starters are named."""

    period_start = Hook(Point.PERIOD_START, GAME)
    """Before each period's first face-off, overtime included."""

    face_off = Hook(Point.FACE_OFF, PLAYER | {"rating": "_value"}, "rating", int, "_within(_answer, -99, 99)")
    """For each of the two centres. Return his rating for this face-off; an edge beyond 2 counts as 2."""

    check = Hook(
        Point.CHECK, PLAYER | {"carrier": "_Skater(_g, _detail)", "foul": "_value != 0"}, "foul", bool, "_int(_answer)"
    )
    """Each time that `player`'s Defense column has been read. Return True for a penalty, or False for none.
    A foul that is let go is a TAKE."""

    penalty = Hook(
        Point.PENALTY,
        PLAYER | {"carrier": "_Skater(_g, _detail)", "penalty": "_Penalty(_value)"},
        "penalty",
        Penalty,
        "_answer.value",
    )
    """When the penalty chart has been read for `player`."""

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
        A_SHOT | {"result": "_Shot(_SHOTS[_value])"},
        "result",
        Shot,
        "_value if _answer.value == _SHOTS[_value] else _answer.value",  # a save that stands is cleared by the card
    )
    """When the cards have given a shot's result, on a power play too, but not for an empty net.
    A new SAVE is held for a face-off."""

    after_goal = Hook(Point.AFTER_GOAL, A_SHOT)
    """After each goal, but not in a shootout."""

    injury = Hook(Point.INJURY, PLAYER | {"games": "_value"}, "games", int, "_within(_answer, 0, 999)")
    """When a skater is hurt. Return how many further games he misses, from 0 to 999."""

    shootout_order = Hook(
        Point.SHOOTOUT_ORDER,
        ON_GOALIE | {"odds": "_held(_value / _SURE_THING)"},
        "odds",
        float,
        "_within(_as_float(_answer) * _SURE_THING, -(10**9), 10**9)",
    )
    """For each skater who may shoot. `odds` is his chance of scoring, from 0 to 1. Return any number up to 1,000;
    the highest shoots first."""

    one_on_one = Hook(Point.ONE_ON_ONE, ON_GOALIE | {"scores": "_value != 0"}, "scores", bool, "_int(_answer)")
    """After the usual dice of a penalty shot or a shootout attempt. Return True for a goal, or False."""

    after_game = Hook(Point.AFTER_GAME, GAME)
    """When the game has been decided."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a game has no point called {name}; {did_you_mean(name, HOOKS)}")


HOOKS = {name: hook for name, hook in vars(On).items() if isinstance(hook, Hook)}
