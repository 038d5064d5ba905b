"""A rule file's text: running its top level, and telling its mistakes by file and line."""

import ast
import builtins
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePath
from types import ModuleType
from typing import Any

from sim.model.errors import InputError
from sim.model.house import RuleFile

Slip = tuple[Any, str]  # a node, and what is wrong there
LONGEST_QUOTE = 200
LEAVES = (ast.Return, ast.Break, ast.Continue)


@dataclass(frozen=True)
class Place:
    """A line of a rule's file. Called, it puts itself to a complaint."""

    file_name: str
    line: int
    quoted: str

    def __call__(self, complaint: str) -> str:
        return f"{self.file_name}, line {self.line}: {complaint}{self.quoted}"


def place_in(file: RuleFile, file_name: str, line: int) -> Place:
    """`file_name` is the rule's own, or a helper's."""
    lines = file.sources[file_name].split("\n")
    text = lines[line - 1].strip()[:LONGEST_QUOTE] if 0 < line <= len(lines) else ""
    quoted = "\n    " + "".join(letter if letter.isprintable() else " " for letter in text) if text else ""
    return Place(file_name, line, quoted)


def mistake(file: RuleFile, file_name: str, line: int, message: str) -> InputError:
    return InputError(place_in(file, file_name, line)(message))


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
        raise mistake(file, *place, said_plainly(error)) from None


def said_plainly(error: BaseException) -> str:
    if isinstance(error, ZeroDivisionError):
        return "this divides by zero"
    if isinstance(error, NameError):
        return f"{error.name} is not defined; is it misspelt, or missing from `from sim.house import ...`?"
    return re.sub(r" \(/.*\)$|^$", "", str(getattr(error, "msg", None) or error)) or type(error).__name__


def slips_in(function: ast.FunctionDef, changes: str, is_a_word: Callable[[Any], bool]) -> Iterator[Slip]:
    """`changes` is the argument that the function may give a new value for, if any."""
    nodes = list(ast.walk(function))
    answers = any(isinstance(node, ast.Return) and node.value for node in nodes)
    for node in nodes:
        match node:
            case ast.BoolOp(values=[first, *others]):
                for value in others:
                    is_figure = isinstance(value, ast.Constant) and type(value.value) is int
                    if is_a_word(value) or (is_figure and isinstance(first, ast.Compare)):
                        yield (
                            value,
                            f"{ast.unparse(value)} is no test by itself; write x in (A, B), or x == A or x == B",
                        )
            case ast.Expr(value) if not isinstance(value, ast.Call | ast.Constant):
                yield node, "this line does nothing; is `return` missing?"
            case ast.Name(name, ast.Store()) if name == changes and not answers:
                yield node, f"giving {name} a new value changes nothing in the game; return it"
    unset = _stored(function.body) - {argument.arg for argument in function.args.args}
    yield from _read_while_unset(function.body, unset)


def _stored(nodes: Iterable[Any]) -> set[str]:
    names = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _read_while_unset(body: list[Any], unset: set[str]) -> Iterator[Slip]:
    """Compiled, such a name would quietly be 0. `unset` is left with those that may still have no value."""
    for statement in body:
        if isinstance(statement, ast.If):
            yield from _reads(statement.test, unset)
            ways = [set(unset), set(unset)]
            for branch, left in zip((statement.body, statement.orelse), ways, strict=True):
                yield from _read_while_unset(branch, left)
            unset &= ways[0] | ways[1]
        elif isinstance(statement, ast.For):  # it may go round no times
            yield from _reads(statement.iter, unset)
            yield from _read_while_unset(statement.body, unset - _stored([statement.target]))
            yield from _read_while_unset(statement.orelse, set(unset))
        else:
            yield from _reads(statement, unset)
            unset -= set(unset) if isinstance(statement, LEAVES) else _stored([statement])


def _reads(node: Any, unset: set[str]) -> Iterator[Slip]:
    unset -= _stored(part.target for part in ast.walk(node) if isinstance(part, ast.NamedExpr))
    its_own = _stored(part for part in ast.walk(node) if isinstance(part, ast.comprehension))
    for name in ast.walk(node):
        is_read = isinstance(name, ast.Name) and (isinstance(name.ctx, ast.Load) or isinstance(node, ast.AugAssign))
        if is_read and name.id in unset - its_own:  # type: ignore[attr-defined]
            yield name, f"{ast.unparse(name)} may have no value here; give it one first, before any if or for"
