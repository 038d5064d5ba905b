"""Runs a rule file's top level, from the text that was read, and tells its mistakes by file and line."""

import builtins
import re
import traceback
from pathlib import PurePath
from types import ModuleType
from typing import Any

from sim.model.errors import InputError
from sim.model.house import RuleFile


def mistake(file: RuleFile, file_name: str, line: int, message: str) -> InputError:
    """`file_name` is the rule's own, or a helper's."""
    lines = file.sources[file_name].split("\n")
    quoted = f"\n    {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""
    return InputError(f"{file_name}, line {line}: {message}{quoted}")


def path_of(file: RuleFile, file_name: str) -> str:
    return str(PurePath(file.path).with_name(file_name))


def last_line_in(file: RuleFile, error: BaseException) -> tuple[str, int] | None:
    """The innermost place in a rule's files that an error passed through."""
    names = {path_of(file, name): name for name in file.sources}
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next(((names[path], line) for path, line in reversed(frames) if path in names), None)


def load(file: RuleFile) -> ModuleType:
    """Its helpers are its own: they are not shared with another rule, or with the rest of the process."""
    modules: dict[str, ModuleType] = {}

    def run(file_name: str) -> ModuleType:
        if file_name not in modules:
            module = modules[file_name] = ModuleType(file_name.removesuffix(".py"))
            vars(module).update(
                __builtins__=vars(builtins) | {"__import__": bring_in}, __file__=path_of(file, file_name)
            )
            exec(compile(file.sources[file_name], path_of(file, file_name), "exec"), vars(module))
        return modules[file_name]

    def bring_in(name: str, space: Any = None, local: Any = None, wanted: Any = (), level: int = 0) -> Any:
        if level and not name:  # from . import helper
            package = ModuleType("rules")
            vars(package).update({helper: run(f"{helper}.py") for helper in wanted})
            return package
        return run(f"{name}.py") if f"{name}.py" in file.sources else __import__(name, None, None, wanted)

    try:
        return run(file.file_name)
    except (Exception, SystemExit) as error:
        place = last_line_in(file, error) or (file.file_name, 1)
        if isinstance(error, SyntaxError) and PurePath(error.filename or "").name in file.sources:
            place = PurePath(error.filename or "").name, error.lineno or 1
        raise mistake(file, *place, _in_words(error)) from None


def _in_words(error: BaseException) -> str:
    if isinstance(error, ZeroDivisionError):
        return "this divides by zero"
    if isinstance(error, NameError):
        return f"{error.name} is not defined; is it misspelt, or missing from `from sim.house import ...`?"
    return re.sub(r" \(/.*\)$|^$", "", str(getattr(error, "msg", None) or error)) or type(error).__name__
