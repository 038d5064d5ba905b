"""What a rule file can import, be attached to, see and change."""

import ast
import inspect
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from docs.make_reference.markdown import code, docstring, prose, signature, table
from sim import house
from sim.kernel.house.hooks import HOOKS, On
from sim.kernel.house.views import Skaters


def page() -> Iterator[str]:
    public = [getattr(house, name) for name in house.__all__]
    classes = [thing for thing in public if inspect.isclass(thing)]
    yield "# Rule files"
    yield "A rule file imports all of this from `sim.house`. [Your own house rules](../house-rules.md) shows how."
    yield "## The points of a game"
    yield "`team` is always the team of `player`. Except at `on.starter`, `goalie` is the one whom `player` faces."
    yield table(("Point", "It may ask for", "It may return", "When it is called"), _points())
    yield "## Words"
    words = [kind for kind in classes if issubclass(kind, Enum)]
    rows = [(code(word.__name__), code(*word.__members__), docstring(word)) for word in words]
    yield table(("Word", "Values", "Meaning"), rows)
    yield "## What a rule sees"
    yield f"A rule can read these, and can change none of them. `OnIce` and `Dressed` are alike. {docstring(Skaters)}"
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


def _facts(view: type) -> Iterator[tuple[str, ...]]:
    for kind in reversed(view.__mro__):
        for name, member in vars(kind).items():
            if isinstance(member, property) and not name.startswith("_"):
                yield code(name), code(member.fget.__annotations__["return"]), docstring(member)
