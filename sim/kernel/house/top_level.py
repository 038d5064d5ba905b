"""Reads the top level of a rule file that is not trusted, without running any of it.

Only what is listed here has a meaning: imports, declarations, numbers and charts, and functions with their points. A
function is made, but never called. The rewriter makes another from its text, and has a list of its own.
"""

import ast
import builtins
import math
from enum import EnumType
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from sim.kernel.house import arithmetic
from sim.kernel.house.arithmetic import SIGNS, Unanswered, calculate
from sim.kernel.house.hooks import Hook, On
from sim.kernel.house.source import mistake, path_of, said_plainly
from sim.model.errors import InputError, Untrusted
from sim.model.house import DECLARATIONS, Declared, RuleFile
from sim.model.words import did_you_mean, option

MOST_ENTRIES = 100_000  # of all the tuples that are made on the way
OF_A_ROW = (len, max, min, sum)
IN_ANNOTATIONS = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Constant, ast.BinOp, ast.BitOr, ast.Load)
A_TYPE = object()  # stands for whatever is imported from typing


class NeedsTrust(Untrusted):
    """The file goes beyond the rule language."""


class _Beyond(Exception):
    """Its argument is the node that does."""


def read_top_level(file: RuleFile) -> ModuleType:
    """The module that running the file would have made."""
    return _Reader(file).module(file.file_name)


def _module(name: str, members: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(members)
    return module


class _Reader:
    def __init__(self, file: RuleFile) -> None:
        self.file, self.entries = file, 0
        ours = import_module("sim.house")
        self.house = _module("house", {name: getattr(ours, name) for name in ours.__all__})
        self.modules: dict[str, ModuleType] = {}

    def module(self, file_name: str) -> ModuleType:
        if file_name not in self.modules:
            module = self.modules[file_name] = ModuleType(file_name.removesuffix(".py"))
            for statement in ast.parse(self.file.sources[file_name]).body:
                try:
                    self.take(statement, vars(module), file_name)
                except _Beyond as beyond:
                    raise self.refusal(file_name, beyond.args[0].lineno) from None
                except InputError:
                    raise
                except (Unanswered, NameError, AttributeError, IndexError, TypeError, ValueError, SyntaxError) as error:
                    line = getattr(error, "lineno", None) or min(_lines(statement))
                    raise mistake(self.file, file_name, line, said_plainly(error)) from None
        return self.modules[file_name]

    def refusal(self, file_name: str, line: int) -> NeedsTrust:
        said = (
            "this goes beyond the rule language, so the file would have to run as Python, which can do anything that "
            f"you can. Read {path_of(self.file, file_name)} first; then add {option('trust_rules', True)}"
        )
        return NeedsTrust(mistake(self.file, file_name, line, said).text)

    def take(self, node: ast.stmt, names: dict[str, Any], file_name: str) -> None:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.ImportFrom("__future__"):
                pass
            case ast.Import(aliases):
                for alias in aliases:
                    module = self.imported(node, alias.name)
                    if alias.name == "sim.house" and not alias.asname:
                        names["sim"] = self.imported(node, "sim")
                    else:
                        names[alias.asname or alias.name] = module
            case ast.ImportFrom(None, aliases):
                names |= {alias.asname or alias.name: self.imported(node, alias.name) for alias in aliases}
            case ast.ImportFrom(str(source), [ast.alias("*")]):
                members = vars(self.imported(node, source))
                names |= {name: members[name] for name in members if not name.startswith("_")}
            case ast.ImportFrom(str(source), aliases):
                module = self.imported(node, source)
                names |= {alias.asname or alias.name: self.member(node, module, alias.name) for alias in aliases}
            case ast.Assign(targets, value):
                found = self.value(value, names)
                for target in targets:
                    self.assign(target, found, names)
            case ast.AnnAssign(ast.Name() as target, annotation, value):
                _check_annotation(annotation)
                if value:
                    self.assign(target, self.value(value, names), names)
            case ast.FunctionDef(name):
                names[name] = self.function(node, names, file_name)
            case _:
                raise _Beyond(node)

    def imported(self, node: ast.stmt, name: str) -> ModuleType:
        if f"{name}.py" in self.file.sources and name.isidentifier():
            return self.module(f"{name}.py")
        known = {
            "sim": _module("sim", {"house": self.house}),
            "sim.house": self.house,
            "math": math,
            "typing": _module(name, dict.fromkeys(import_module("typing").__all__, A_TYPE)),
        }
        if name not in known:
            raise _Beyond(node)
        return known[name]

    def member(self, node: ast.AST, owner: Any, name: str) -> Any:
        if name.startswith("__") or not isinstance(owner, ModuleType | EnumType | On):
            raise _Beyond(node)
        if isinstance(owner, On):
            return getattr(owner, name)
        members = owner.__members__ if isinstance(owner, EnumType) else vars(owner)
        if name not in members:
            public = [member for member in members if member[0] != "_"]
            raise AttributeError(f"{owner.__name__} has no {name}; {did_you_mean(name, public)}")
        return members[name]

    def assign(self, target: ast.expr, value: Any, names: dict[str, Any]) -> None:
        match target:
            case ast.Name(name) if not name.startswith("__") or name in ("__author__", "__version__"):
                names[name] = value
            case ast.Tuple(parts) | ast.List(parts) if type(value) is tuple and len(parts) == len(value):
                for part, entry in zip(parts, value, strict=True):
                    self.assign(part, entry, names)
            case _:
                raise _Beyond(target)

    def value(self, node: ast.expr, names: dict[str, Any]) -> Any:
        match node:
            case ast.Constant(value) if type(value) is not int or value in arithmetic.WHOLE_NUMBERS:
                return value
            case ast.Name(name) if not name.startswith("__"):
                if name not in names and name not in vars(builtins):
                    raise NameError(name=name)
                return names[name] if name in names else vars(builtins)[name]
            case ast.Attribute(owner, name):
                return self.member(node, self.value(owner, names), name)
            case ast.Tuple(entries) | ast.List(entries):
                return self.chart(tuple(self.value(entry, names) for entry in entries))
            case ast.Subscript(chart, place):
                chart, place = self.value(chart, names), self.value(place, names)
                if type(chart) is tuple or isinstance(chart, Declared):
                    return chart[place]
            case ast.UnaryOp(sign, operand) if type(sign) in SIGNS:
                return self.worked_out(node, SIGNS[type(sign)], self.value(operand, names))
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return self.worked_out(node, SIGNS[type(sign)], self.value(left, names), self.value(right, names))
            case ast.Call(function, given, named):
                function, given = self.value(function, names), [self.value(each, names) for each in given]
                is_declaration = any(function is getattr(self.house, word) for word in DECLARATIONS)
                if is_declaration or (isinstance(function, Hook) and not given):
                    return function(*given, **{str(each.arg): self.value(each.value, names) for each in named})
                if not named and function in (*arithmetic.FUNCTIONS, *OF_A_ROW):
                    return self.worked_out(node, function, *given)
        raise _Beyond(node)

    def worked_out(self, node: ast.expr, operation: Any, *given: Any) -> Any:
        match given:
            case _ if declared := [it for it in given if isinstance(it, Declared)]:
                return +declared[0]  # which says that it has no value yet
            case [tuple(row)] if operation is len:
                return len(row)
            case [tuple(row)] if operation in OF_A_ROW and _are_numbers(self.chart(row)):
                return calculate(operation, row)  # type: ignore[arg-type]
            case [tuple(row), tuple(more)] if operation is SIGNS[ast.Add]:
                return self.chart(row + more)
            case [tuple(row), int(times)] | [int(times), tuple(row)] if operation is SIGNS[ast.Mult]:
                return self.chart(row * min(times, MOST_ENTRIES // max(len(row), 1) + 1))
            case _ if _are_numbers(given) and len(given) <= arithmetic.MOST_OPERANDS:
                return calculate(operation, *given)
        raise _Beyond(node)

    def chart(self, row: tuple[Any, ...]) -> tuple[Any, ...]:
        """A row that is in a chart twice counts twice, or a few short lines could make one too large to read."""
        waiting = [row]
        while waiting:
            self.entries += len(entries := waiting.pop())
            if self.entries > MOST_ENTRIES:
                raise ValueError(f"this makes more than {MOST_ENTRIES:,} entries of charts, which is the limit")
            waiting += [entry for entry in entries if type(entry) is tuple]
        return row

    def function(self, node: ast.FunctionDef, names: dict[str, Any], file_name: str) -> FunctionType:
        arguments = node.args
        for part in (*arguments.defaults, *filter(None, arguments.kw_defaults), *getattr(node, "type_params", ())):
            raise _Beyond(part)
        for annotation in (node.returns, *(it.annotation for it in ast.walk(arguments) if isinstance(it, ast.arg))):
            _check_annotation(annotation)
        hooks = [self.value(decorator, names) for decorator in node.decorator_list]
        compiled = compile(ast.Module([node], []), path_of(self.file, file_name), "exec")
        code = next(it for it in compiled.co_consts if isinstance(it, CodeType) and it.co_name == node.name)
        function = FunctionType(code, names)
        for decorator, hook in reversed(list(zip(node.decorator_list, hooks, strict=True))):
            if not isinstance(hook, Hook):
                raise _Beyond(decorator)
            hook(function)
        return function


def _are_numbers(values: Any) -> bool:
    return all(type(value) in (int, float, bool) for value in values)


def _lines(statement: ast.stmt) -> list[int]:
    return [part.lineno for part in (statement, *getattr(statement, "decorator_list", ()))]


def _check_annotation(annotation: ast.expr | None) -> None:
    """It is never worked out. One that is more than the name of a type was written to be run."""
    if annotation and not all(isinstance(part, IN_ANNOTATIONS) for part in ast.walk(annotation)):
        raise _Beyond(annotation)
