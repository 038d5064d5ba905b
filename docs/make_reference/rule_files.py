"""What a rule file can import, be attached to, see and change."""

import ast
import inspect
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from docs.make_reference.markdown import code, docstring, prose, signature, table
from sim import house
from sim.kernel.house.hooks import HOOKS, On
from sim.kernel.house.views import ACTIONS, Players
from sim.kernel.runtime.state import MOST_ORDERS, MOST_ORDERS_A_CARD


def page() -> Iterator[str]:
    public = [getattr(house, name) for name in house.__all__]
    classes = [thing for thing in public if inspect.isclass(thing)]
    yield "# Rule files"
    yield "A rule file imports all of this from `sim.house`. [Your own house rules](../house-rules.md) shows how."
    yield "## The points of a game"
    yield "`team` is always the team of `player`. Where there is a `player`, `goalie` is the one whom he faces."
    yield (
        "`dice` is the roll that was just read, and `doubles` says whether its two dice were alike. For a result of "
        "`GOAL 1-n` or `PENALTY 1-n` on a skater's card, or `GOAL 1-n` on a goalie's, `split` is *n* and `split_die` "
        "is the d20. Otherwise both are 0, as they are after a big save (rule 13.13)."
    )
    yield table(("Point", "It may ask for", "It may return", "When it is called"), _points())
    yield "## What a rule can make happen"
    yield (
        "Each is carried out when the card ends, in order (rule 18.3). A man who is not in the game is ignored, and so "
        f"is all beyond {MOST_ORDERS_A_CARD} on one card and {MOST_ORDERS} in a game."
    )
    yield table(("Call", "What it does"), _actions())
    yield "## Words"
    words = [kind for kind in classes if issubclass(kind, Enum)]
    rows = [(code(word.__name__), code(*word.__members__), docstring(word)) for word in words]
    yield table(("Word", "Values", "Meaning"), rows)
    yield "## What a rule sees"
    alike = f"`OnIce`, `Dressed`, `Line` and `Goalies` are alike. {docstring(Players)}"
    yield f"A rule can read these, and cannot set them. {alike}"
    for view in (kind for kind in classes if kind not in words):
        yield f"### `{view.__name__}`"
        yield table(("Name", "Type", "Meaning"), _facts(view))
    yield "## Declarations and dice"
    for function in filter(inspect.isfunction, public):
        yield f"### `{function.__name__}`"
        yield signature(function.__name__, function)
        yield docstring(function)


def _points() -> Iterator[tuple[str, ...]]:
    # Python does not keep the docstring of an attribute, so each is read from under its line.
    lines = list(ast.iter_child_nodes(ast.parse(inspect.getsource(On)).body[0]))
    said = {
        ast.unparse(line.targets[0]): ast.literal_eval(after.value)
        for line, after in pairwise(lines)
        if isinstance(line, ast.Assign) and isinstance(after, ast.Expr)
    }
    for name, hook in HOOKS.items():
        answer = f"a new `{hook.changes}` (`{hook.answer.__name__}`)" if hook.answer else "nothing"
        yield code(f"on.{name}"), code(*hook.arguments), answer, prose(said[name])


def _actions() -> Iterator[tuple[str, ...]]:
    for name, view in ACTIONS.items():
        _, *arguments = inspect.signature(getattr(view, name)).parameters
        yield code(f"{view.__name__.lower()}.{name}({', '.join(arguments)})"), docstring(getattr(view, name))


def _facts(view: type) -> Iterator[tuple[str, ...]]:
    for kind in reversed(view.__mro__):
        for name, member in vars(kind).items():
            if isinstance(member, property) and not name.startswith("_"):
                yield code(name), code(member.fget.__annotations__["return"]), docstring(member)
