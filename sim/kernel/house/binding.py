"""Joins a game's house rules into the one function that the kernel asks at every point."""

import hashlib
import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError

from sim.kernel.house import counters, guards, views
from sim.kernel.house.hooks import Hook
from sim.kernel.house.rewriter import POINT_ARGUMENTS, Rewriter
from sim.kernel.house.source import last_line_in, load, mistake, path_of
from sim.kernel.house.top_level import read_top_level
from sim.kernel.house.view_types import CLOSES, GAME_TYPE, OPENS, facts, result_type
from sim.kernel.runtime.compiler import get_ready
from sim.kernel.runtime.declarations import Replacements
from sim.kernel.runtime.points import Point, ask_house, games_can_be_lost
from sim.model.errors import InputError
from sim.model.house import FIRST_EDITION, House, RuleFile
from sim.model.words import did_you_mean


class Bound:
    """Making one finds the mistakes that show in the files' text. It runs the top level of those that are trusted."""

    def __init__(self, house: House, debugging: bool) -> None:
        self.house = house
        self._rewriters: list[Rewriter] = []
        self._hooked: list[tuple[Hook, Rewriter, str, FunctionType]] = []
        held_to_the_language = {file.name: read_top_level(file) for file in house if not file.trusted}
        for number, file in enumerate(house):
            module = load(file) if file.trusted else held_to_the_language[file.name]
            rewriter = Rewriter(house, number, module, debugging)
            self._rewriters.append(rewriter)
            for function in _hooked_functions(file, module, rewriter):
                self._hooked += [
                    (hook, rewriter, rewriter.rewrite(function, hook).name, function) for hook in function.hooks
                ]
        made_of = [(it.file.sources, it.file.edition, it.constants) for it in self._rewriters]
        self.source = hashlib.sha256(repr(made_of).encode()).hexdigest()[:16]

    def check_types(self) -> None:
        """Finds the other mistakes that show before a game is played. It takes a second or two."""
        with global_compiler_lock:
            get_ready()
            for _, rewriter, name, function in self._hooked:
                try:
                    result_type(rewriter.space[name], (GAME_TYPE, *[types.int64] * 4))
                except NumbaError as error:
                    raise _wrong_type(rewriter.file, function, str(error)) from None

    def replacements(self) -> Replacements:
        """What the kernel is built with, in place of rules of its own."""
        benching = [it for hook, it, *_ in self._hooked if hook.point == Point.DRESS]
        takes_games = any(rewriter.file.edition != FIRST_EDITION for rewriter in benching)
        return {ask_house: self._answering(), games_can_be_lost: lambda: takes_games}

    def _answering(self) -> Callable[..., int]:
        """The function to stand in for `points.ask_house`. Rules have their say in the order of their files."""
        space: dict[str, Any] = {
            name: getattr(counters, name) for name in ("wipe_for_season", "wipe_for_game", "settle")
        }
        lines = [
            "def ask_house(_g, _point, _side, _skater, _detail, _value):",
            f"    if _point == {Point.NEW_SEASON:d}: wipe_for_season(_g)",
            f"    if _point == {Point.NEW_GAME:d}: wipe_for_game(_g)",
        ]
        for number, (hook, rewriter, name, _) in enumerate(self._hooked):
            space[f"rule_{number}"] = rewriter.space[name]
            answer = f"settle(_g, {rewriter.number}, _point, _skater, _value, rule_{number}({POINT_ARGUMENTS}))"
            lines.append(f"    if _point == {hook.point:d} and {hook.still_open}: _value = {answer}")
        exec(compile("\n".join([*lines, "    return _value"]), "<house rules>", "exec"), space)
        return space["ask_house"]

    def explaining(self, play: Callable[..., Any]) -> Callable[..., Any]:
        """An interpreted kernel whose errors are told by their place in a rule's file, if they have one."""

        def call(*args: Any) -> Any:
            try:
                return play(*args)
            except (AttributeError, TypeError, ValueError, ArithmeticError, NameError) as error:
                places = [(file, *place) for file in self.house if (place := last_line_in(file, error))]
                if isinstance(error, InputError) or not places:
                    raise
                owner, is_missing = type(getattr(error, "obj", None)), isinstance(error, AttributeError)
                message = _no_such_fact(owner, str(getattr(error, "name", ""))) if is_missing else str(error)
                file, file_name, line = places[0]
                raise mistake(file, file_name, line, message) from error

        return call


def _hooked_functions(file: RuleFile, module: Any, rewriter: Rewriter) -> list[Any]:
    found = list(
        dict.fromkeys(it for it in vars(module).values() if isinstance(it, FunctionType) and hasattr(it, "hooks"))
    )
    places = [(function.__code__.co_filename, function.__code__.co_firstlineno) for function in found]
    for (path, line), (file_name, _, node) in rewriter.definitions.items():
        if file_name == file.file_name and node.decorator_list and (path, line) not in places:
            raise mistake(file, file_name, node.lineno, f"{node.name} is never called; give each function its own name")
    for function, (path, line) in zip(found, places, strict=True):
        if (path, line) not in rewriter.definitions:
            name = next((name for name in file.sources if path_of(file, name) == path), file.file_name)
            raise mistake(file, name, line, f"{function.__name__} must be written with def, at the top level")
    if not found:
        raise InputError(f"{file.path} does nothing: no function in it has a line such as @on.after_goal above it")
    return found


def _no_such_fact(kind: type, name: str) -> str:
    known = [fact for fact in facts(kind) if fact[0] != "_"] if issubclass(kind, views.View) else []
    return f"{guards.in_words(kind)} has no {name}{f'; {did_you_mean(name, known)}' if known else ''}"


def _wrong_type(file: RuleFile, function: FunctionType, report: str) -> InputError:
    """numba reports the innermost place first."""
    report = re.sub(r"\x1b\[[\d;]*m", "", report)
    places = [(name, int(line)) for name, line in re.findall(r'File "(?:.*?[\\/])?([^"\\/]+)", line (\d+)', report)]
    place = next(
        (place for place in places if place[0] in file.sources), (file.file_name, function.__code__.co_firstlineno)
    )
    if ours := re.search(f"{OPENS}(.*?){CLOSES}", report):
        message = ours[1]
    elif unknown := re.search(r"Unknown attribute '(\w+)' of type (\w+)", report):
        message = _no_such_fact(getattr(views, unknown[2], float if "float" in unknown[2] else int), unknown[1])
    elif re.search("Can't unify return|Cannot unify|Optional", report):
        message = "a name or a helper gives one kind of value here and another elsewhere; keep each to one kind"
    else:
        message = (
            "these kinds of value do not go together. Compare a word with a word of its own kind, as in "
            "result == Shot.GOAL or result in (Shot.GOAL, Shot.MISS); use <, > and sums only "
            "on numbers; and give every row of a chart the same length and kind"
        )
    return mistake(file, place[0], place[1], message)
