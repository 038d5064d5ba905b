"""Gives the kernel a game's house rules: each file's code by itself, and a table of whom to call at each point."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np

from sim.kernel.house import guards
from sim.kernel.house.arithmetic import ASK_PYTHON, answer_machine_code
from sim.kernel.house.rewriter import Program, Rewriter
from sim.kernel.house.shortcuts import c_functions
from sim.kernel.house.source import last_line_in, load, mistake, path_of
from sim.kernel.house.top_level import read_top_level
from sim.kernel.runtime.cache import COMPILER, cached, fingerprint
from sim.kernel.runtime.child import child
from sim.kernel.runtime.declarations import Replacements
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.runtime.loader import Library, offer, patiently, raise_any
from sim.kernel.runtime.points import READS_THE_TABLE, Point, ask_file
from sim.kernel.runtime.recorder import WITHOUT_RECORDER
from sim.kernel.runtime.state import CALLS
from sim.model.errors import InputError
from sim.model.house import FIRST_EDITION, Column, Counter, Event, House, Number, RuleFile, declared

COMPILER_OF_RULES = (
    *COMPILER,
    *(f"house/{name}.py" for name in ("compiler", "view_types", "figures", "guards", "shortcuts", "arithmetic")),
)

_checked: set[str] = set()
_loaded: dict[tuple[str, bool], Library] = {}
_loading = threading.Lock()

offer(c_functions() | {ASK_PYTHON: answer_machine_code})


def source_of(program: Program) -> str:
    """Names a file's machine code. Its folder, the other files and the values of its numbers are no part of that."""
    space = program.space()
    entries = {point: space[name] for point, name in program.entries.items()}
    return fingerprint((entries, WITHOUT_RECORDER, CALLS), COMPILER_OF_RULES)


class Bound:
    """Making one finds the mistakes that show in the files' text. It runs the top level of those that are trusted."""

    def __init__(self, house: House, debugging: bool) -> None:
        self.house = house
        self.programs: list[Program] = []
        held_to_the_language = {file.name: read_top_level(file) for file in house if not file.trusted}
        for file in house:
            module = load(file) if file.trusted else held_to_the_language[file.name]
            rewriter = Rewriter(file, module, debugging)
            rewriter.add_points(_hooked_functions(file, module, rewriter))
            self.programs.append(rewriter.program)

    @cached_property
    def sources(self) -> list[str]:
        return [*map(source_of, self.programs)]

    def check_types(self) -> None:
        """Finds the other mistakes that show before a game is played."""
        for program, source in zip(self.programs, self.sources, strict=True):
            if source not in _checked:
                patiently(_from_the_compiler, "check_types", program, source, child.interruptions)
                _checked.add(source)

    def compile_ahead(self, watching: bool) -> None:
        """Returns at once. Whatever goes wrong is met again, and raised, when a game needs the code."""
        since = child.interruptions

        def compile_each() -> None:
            with suppress(Exception):
                self.check_types()
                for program, source in zip(self.programs, self.sources, strict=True):
                    _library(program, source, watching, since)

        threading.Thread(target=compile_each, daemon=True).start()

    def compiled(self, kernel: Callable[..., Any], watching: bool) -> Callable[..., Any]:
        """`kernel` has `points.WITH_HOUSE_RULES`. The files are compiled when it is first called."""

        @cache
        def calls() -> np.ndarray:
            since, files = child.interruptions, zip(self.programs, self.sources, strict=True)
            libraries = [patiently(_library, program, source, watching, since) for program, source in files]
            return self._calls(lambda number, point: libraries[number].address(point))

        return lambda table, *args: self._play(kernel, calls(), table, *args)

    def interpreted(self, function: Callable[..., Any], replacements: Replacements) -> Callable[..., Any]:
        """Here an address is a place in a list."""
        spaces = [program.space() for program in self.programs]
        entries: list[Any] = [None]

        def address(number: int, point: str) -> int:
            entries.append(spaces[number][self.programs[number].entries[point]])
            return len(entries) - 1

        def ask(g: Any, call: Any, value: int) -> int:
            return entries[call.address](g, call, value)

        for space in spaces:
            space["_ask_file"] = ask
        kernel = interpreted(function, {**replacements, ask_file: ask})
        return self._explaining(partial(self._play, kernel, self._calls(address)))

    def _calls(self, address: Callable[[int, str], int]) -> np.ndarray:
        calls = np.zeros(CALLS[1], CALLS[0])
        for number, program in enumerate(self.programs):
            firsts = [len(declared(self.house[:number], kind)) for kind in (Number, Counter, Event, Column)]
            for point in program.entries:
                turn = np.count_nonzero(calls[Point[point]]["address"])
                calls[Point[point], turn] = address(number, point), turn + 1, number, *firsts
        return calls

    def _play(self, kernel: Callable[..., Any], calls: np.ndarray, table: np.ndarray, *args: Any) -> None:
        house, benching = table[0]["house"], [it.file for it in self.programs if Point.DRESS.name in it.entries]
        house["takes_games"] = any(file.edition != FIRST_EDITION for file in benching)
        house["calls"], house["fault"] = calls, (0, 0)
        house["asked"] = sum(1 << point for point in Point if calls[point, 0]["address"])
        house["asked"] |= READS_THE_TABLE * any(program.reads_the_table for program in self.programs)
        kernel(table, *args)
        raise_any(house["fault"])

    def _explaining(self, play: Callable[..., Any]) -> Callable[..., Any]:
        """An interpreted kernel whose errors are told by their place in a rule's file, if they have one."""

        def call(*args: Any) -> Any:
            try:
                return play(*args)
            except (AttributeError, TypeError, ValueError, ArithmeticError, NameError) as error:
                places = [(file, *place) for file in self.house if (place := last_line_in(file, error))]
                if isinstance(error, InputError) or not places:
                    raise
                owner, is_missing = type(getattr(error, "obj", None)), isinstance(error, AttributeError)
                message = guards.no_such_fact(owner, str(getattr(error, "name", ""))) if is_missing else str(error)
                file, file_name, line = places[0]
                raise mistake(file, file_name, line, message) from error

        return call


def _library(program: Program, source: str, watching: bool, since: int) -> Library:
    with _loading:
        if (source, watching) not in _loaded:
            code = _from_the_compiler("compile_rules", program, source, since, watching)
            _loaded[source, watching] = Library(code)
        return _loaded[source, watching]


def _from_the_compiler(task: str, program: Program, source: str, since: int, *options: bool) -> Any:
    ask = partial(child.ask, f"sim.kernel.house.compiler:{task}", program, source, *options, since=since)
    return cached(f"{task}-{source}", "rule", options, ask)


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
