"""Turns a rule's functions into ones that the kernel can call.

Each function is handed the kernel's record as `_g`, its numbers, counters and dice become calls on that record, and
whatever could go wrong gets a guard. It is also handed `_own`, which says where in the record its file's own things
lie, so the code is the same beside any other files. It keeps the old code's file and lines, for debuggers and messages.
"""

import ast
import builtins
import marshal
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import partial, reduce
from types import FunctionType, ModuleType
from typing import Any, NoReturn, get_type_hints

from sim.kernel.house import arithmetic, counters, guards, views, words
from sim.kernel.house.guards import DEEPEST_CHART, MOST_IN_A_CHART, MOST_IN_A_ROW, TOO_BIG_A_CHART
from sim.kernel.house.hooks import Hook
from sim.kernel.house.source import Place, mistake, path_of, place_in, slips_in
from sim.kernel.house.views import ACTIONS, facts
from sim.kernel.runtime.points import Point, ask_file
from sim.model.codes import SURE_THING
from sim.model.errors import InputError
from sim.model.house import FIRST_EDITION, Column, Counter, Declared, Event, Number, RuleFile, declared
from sim.model.words import did_you_mean, nearest, one_of

MOST_TURNS = 1_000_000  # of all the rules' loops and helpers, in one game
MOST_TURNS_AT_FIRST = 1_000_000_000
# Each helper is compiled again wherever it is called, so these count it again too.
MOST_TERMS, DEEPEST_HELPER = 20_000, 10
ENTRIES_A_TERM = 10  # of a chart, each time that it is named

BUILTINS = ("abs", "bool", "float", "int", "len", "max", "min", "range", "round")
DEBUGGING = (print, breakpoint)  # these are left out unless the user has asked for the interpreter
# How each total starts, and how it takes in the next entry.
TOTALS = {
    sum: ("0", "_total += IT"),
    any: ("False", "_total |= bool(IT)"),
    all: ("True", "_total &= bool(IT)"),
    max: ("0", "if True: _next = IT; _total = max(_total, _next) if _begun else _next; _begun = True"),
    min: ("0", "if True: _next = IT; _total = min(_total, _next) if _begun else _next; _begun = True"),
}
TO_IMPORT = ("roll", *(word.__name__ for word in words.WORDS))
ON_THE_TABLE = ("dice", "doubles", "goalie_dice", "split", "split_die", "action_card")
OWNERS = {"game": views.Game, "team": views.Team, "player": views.Player, "rivals": views.Team}
FACTS = sorted({name for view in (views.Game, views.Team, views.Skater, views.Goalie) for name in facts(view)})
FLOAT_FACTS = {name for view in (views.Skater, views.Goalie) for name, kind in facts(view).items() if kind is float}

ALLOWED = (
    *(ast.Assign, ast.AnnAssign, ast.AugAssign, ast.If, ast.For, ast.Return, ast.Break, ast.Continue, ast.Pass),
    *(ast.Expr, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.keyword, ast.NamedExpr),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.List),
    *(ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.expr_context),
)
INSTEAD = {
    ast.While: "a while loop, which might never end; use for with range() and break",
    ast.Global: "global; keep what must last in a counter",
    ast.Dict: "a dict; write a chart as a tuple, or use if and elif",
    ast.Slice: "a slice such as [:2]; use a for loop with range()",
    ast.Lambda: "lambda; to find the best of some skaters, use a for loop",
    ast.Set: "a set; use a tuple, as in (1, 2, 3)",
    ast.ListComp: "a list comprehension, except inside sum(), min(), max(), any() or all(); use a for loop",
    ast.GeneratorExp: "a generator, except inside sum(), min(), max(), any() or all(); use a for loop",
    ast.FunctionDef: "a function inside a function; move it to the top level",
    ast.JoinedStr: "text, except in print()",
    ast.Import: "an import inside a function; move it to the top of the file",
    ast.ImportFrom: "an import inside a function; move it to the top of the file",
}
HIDDEN = {
    **{name: getattr(views, name) for name in ("Game", "Team", "Skater", "Goalie", "Assists", "WereOn")},
    **{name: getattr(view, name) for name, view in ACTIONS.items()},
    **{word.__name__: guards.WordOf(word) for word in words.WORDS},
    "SHOTS": words.SHOTS,
    **{name: getattr(counters, name) for name in ("roll_die", "read_number", "read_column", "read_counter")},
    **{name: getattr(counters, name) for name in ("set_counter", "count_event", "take_turn", "settle")},
    **{name: getattr(counters, name) for name in ("begin", "is_doubles")},
    **{name: getattr(guards, name) for name in ("within", "is_among", "lesser", "greater", "held", "as_float")},
    "ask_file": ask_file,
} | {"InputError": InputError, "SURE_THING": SURE_THING, "int": int, "len": len, "range": range}
OUR_NAMES = rf"_(({'|'.join(HIDDEN)}|g|own)$|\d|row_|place_|pair)"
ASKED = "_side, _skater, _detail = _g.house.asked_side, _g.house.asked_skater, _g.house.asked_detail"
POINT_ARGUMENTS = "_g, _own, _side, _skater, _detail, _value"


def roll(faces: int) -> int:
    """Rolls one of this rule's own dice: `roll(6)` is from 1 to 6."""
    raise TypeError("dice can be rolled only inside a rule's functions")


@dataclass(frozen=True)
class Rewritten:
    name: str  # in its `Program`
    terms: int  # with those of its helpers
    depth: int  # of its longest chain of helpers


@dataclass
class Program:
    """A rule file's new functions and all that they use, as data. Sent this, the compiler need not run the file."""

    file: RuleFile
    kept: dict[str, Any]  # a function is its code as bytes, or a `partial` that makes it
    entries: dict[str, str]  # for the name of each point that the file uses, its function's name in `kept`
    functions: dict[str, int]  # the first line of each of the user's own that is on a point
    reads_the_table: bool = False  # the kernel shows its rolls and its action card only if some file does

    def space(self) -> dict[str, Any]:
        """Everything by its name, ready to be called."""
        space = {f"_{name}": value for name, value in HIDDEN.items()}
        for name, value in self.kept.items():
            if isinstance(value, bytes | partial):
                value = FunctionType(marshal.loads(value), space) if isinstance(value, bytes) else value()
                value.__name__ += name  # the linker must tell it from all others
            space[name] = value
        return space


class Rewriter:
    """Makes one rule file's `program`."""

    def __init__(self, file: RuleFile, module: ModuleType, debugging: bool) -> None:
        self.file, self.debugging = file, debugging
        self.program = Program(file, {}, {}, {})
        self.helpers: dict[FunctionType, Rewritten | None] = {}  # None while one is being rewritten
        self.terms = 0  # of its functions that are on points
        self.slots = {
            id(vars(module).get(name)): (name, f"_own.{kind.__name__.lower()} + {slot}")
            for kind in (Number, Counter, Event, Column)
            for slot, (_, name, it) in enumerate(declared([file], kind))
            if vars(module).get(name) == it  # a name may have been given to something else since
        }
        self.definitions = {
            (path_of(self.file, name), min([node.lineno, *(part.lineno for part in node.decorator_list)])): (
                name,
                text,
                node,
            )
            for name, text in self.file.sources.items()
            for node in ast.parse(text).body
            if isinstance(node, ast.FunctionDef)
        }

    def keep(self, value: Any) -> str:
        """Puts a value where the new code finds it, and returns its name there."""
        self.program.kept[name := f"_{len(self.program.kept)}"] = value
        return name

    def keep_function(self, node: Any, path: str) -> str:
        made: dict[str, Any] = {}
        exec(compile(ast.fix_missing_locations(ast.Module([node], [])), path, "exec"), {}, made)
        return self.keep(marshal.dumps(made[node.name].__code__))

    def add_points(self, functions: Iterable[Any]) -> None:
        """Gives each point one function, in which those that are on it have their say, and then the next file."""
        bodies: dict[Point, list[str]] = {}
        for function in functions:
            for hook in function.hooks:
                name = self.rewrite(function, hook).name
                self.program.functions[name] = function.__code__.co_firstlineno
                answer = f"_settle(_g, {hook.point:d}, _skater, _value, {name}({POINT_ARGUMENTS}))"
                bodies.setdefault(hook.point, []).append(f"if {hook.still_open}: _value = {answer}")
        for point, body in bodies.items():
            body.append(f"_own = _g.house.calls[{point:d}, _own.next]")
            body.append("return _ask_file(_g, _own, _value) if _own.address else _value")
            text = "\n    ".join([f"def {point.name}(_g, _own, _value):", ASKED, "_begin(_g, _own.file)", *body])
            self.program.entries[point.name] = self.keep_function(ast.parse(text).body[0], "<house rules>")

    def rewrite(self, function: FunctionType, hook: Hook | None = None) -> Rewritten:
        file_name, text, old = self.definitions[function.__code__.co_filename, function.__code__.co_firstlineno]
        # The new code is made out of the old, so a function that is on two points is parsed for each.
        node = next(node for node in ast.parse(text).body if node.lineno == old.lineno)
        try:
            return _Function(self, file_name, function.__globals__, hook).rewritten(node)
        except (RecursionError, SyntaxError):  # the second is for loops within loops
            said = f"{old.name} has too many parts within one another; split it into steps"
            raise mistake(self.file, file_name, old.lineno, said) from None


class _Function(ast.NodeTransformer):
    def __init__(self, rewriter: Rewriter, file_name: str, names: dict[str, Any], hook: Hook | None) -> None:
        self.rewriter, self.file_name, self.names, self.hook = rewriter, file_name, names, hook
        self.locals: set[str] = set()
        self.terms = self.depth = self.loops = 0
        self.entries = 0  # of the chart that is being frozen

    def rewritten(self, node: Any, ours: bool = False) -> Rewritten:
        given = [argument.arg for argument in node.args.args]
        stored = [part for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
        self.locals = {*given, *(name.id for name in stored)}
        for name in [] if ours else stored:
            if isinstance(self.names.get(name.id), Declared):
                whose = getattr(self.names[name.id], "of", "team").replace("rivals", "team")
                self.refuse(name, f"{name.id} is declared above; a counter is changed as in {name.id}[{whose}] = 1")
            if name.id.startswith("_") and name.id != "_":
                self.refuse(name, "a name inside a rule cannot begin with _")
        if any(re.match(OUR_NAMES, name) for name in given):
            self.refuse(node, "an argument's name cannot begin with _")
        arguments = node.args
        if arguments.vararg or arguments.kwarg or arguments.kwonlyargs or arguments.posonlyargs or arguments.defaults:
            self.refuse(node, "a rule's functions take plain arguments, with no defaults and no *")
        for slip in [] if ours else slips_in(node, self.hook.changes if self.hook else "", self.is_a_word):
            self.refuse(*slip)
        read = {*given, *(part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute))}
        self.rewriter.program.reads_the_table |= not read.isdisjoint(ON_THE_TABLE)
        self.add_terms(node, 0 if ours else sum(isinstance(part, ast.expr | ast.stmt) for part in ast.walk(node)))
        body = [self.visit(statement) for statement in node.body[bool(ast.get_docstring(node)) :]]
        if hook := self.hook:
            for name in given:
                if name not in hook.arguments:
                    self.refuse(node, f"on.{hook.name} has no {name} to give; ask for {one_of(hook.arguments)}")
            first = [self.code(node, f"{name} = {hook.arguments[name]}") for name in given]
            body = [*first, *body, self.code(node, "return _value")]
            self.rewriter.terms += self.terms
        elif not ours:
            body = [self.turn(node), *body]
        new = self.code(node, f"def {node.name}({POINT_ARGUMENTS if hook else ', '.join(['_g, _own', *given])}): pass")
        new.body = body
        path = path_of(self.rewriter.file, self.file_name)
        return Rewritten(self.rewriter.keep_function(new, path), self.terms, self.depth)

    def add_terms(self, at: Any, count: int) -> None:
        self.terms += count
        if self.rewriter.terms + self.terms > MOST_TERMS:
            limit = f"{MOST_TERMS:,} names, numbers and signs, counting a helper's each time that it is named"
            self.refuse(at, f"this makes the rule too long to compile; the limit is {limit}")

    def call_of(self, at: Any, helper: Rewritten) -> str:
        self.add_terms(at, helper.terms)
        self.depth = max(self.depth, helper.depth + 1)
        self.check_depth(at, self.depth)
        return helper.name

    def check_depth(self, at: Any, depth: int) -> None:
        if depth > DEEPEST_HELPER:
            self.refuse(at, f"helpers may call helpers only {DEEPEST_HELPER} deep")

    def turn(self, at: Any) -> Any:
        """Goes at the start of each loop's body, and of each helper."""
        most = MOST_TURNS_AT_FIRST if self.rewriter.file.edition == FIRST_EDITION else MOST_TURNS
        said = f"the rules' loops and helpers have taken more than {most:,} turns in one game, the limit"
        return self.code(at, f"if _take_turn(_g) > {most}: raise _InputError({self.place(at)(said)!r})")

    def place(self, at: Any) -> Place:
        return place_in(self.rewriter.file, self.file_name, at.lineno)

    def call(self, at: Any, function: str, *given: Any) -> Any:
        call = self.code(at, f"{function}()")
        call.args = list(given)
        return call

    def operation(self, at: Any, operation: Any, *numbers: Any) -> Any:
        in_play = guards.Calculation(arithmetic.OPERATIONS.index(operation), self.rewriter.file.edition, self.place(at))
        return self.call(at, self.rewriter.keep(in_play), *numbers)

    def refuse(self, node: Any, message: str) -> NoReturn:
        raise mistake(self.rewriter.file, self.file_name, node.lineno, message)

    def code(self, at: Any, source: str, **parts: Any) -> Any:
        """New code on the line of `at`, with each name in `parts` replaced by that node."""

        class Fill(ast.NodeTransformer):
            def visit(self, node: Any) -> Any:
                if isinstance(node, ast.Name) and node.id in parts:
                    return parts[node.id]
                node.lineno = node.end_lineno = at.lineno
                node.col_offset = node.end_col_offset = 0
                return self.generic_visit(node)

        statement = Fill().visit(ast.parse(source).body[0])
        return statement.value if isinstance(statement, ast.Expr) else statement

    def guard(self, at: Any, make: Any, *given: Any) -> str:
        """A check made while the game is played. The last that is `given` is its complaint."""
        return self.rewriter.keep(partial(make, *given[:-1], self.place(at)(given[-1])))

    def of_kind(self, node: Any, what: str, *kinds: type) -> Any:
        check = guards.OfKind(self.place(node), what, kinds)
        return self.call(node, self.rewriter.keep(check), self.visit(node))

    def outside(self, node: Any) -> Any:
        """What a name from outside the function stands for, as in `momentum_cards` or `math.sqrt`; else None."""
        if isinstance(node, ast.Name) and node.id not in self.locals:
            known = vars(builtins) | self.names
            if node.id not in known or node.id.startswith("__"):
                near = did_you_mean(node.id, [*self.locals, *(name for name in self.names if name[0] != "_")])
                advice = "ask for it as an argument" if self.hook and node.id in self.hook.arguments else near
                advice = "add it to `from sim.house import ...`" if node.id in TO_IMPORT else advice
                self.refuse(node, f"{node.id} is not defined; {advice}")
            return known[node.id]
        if isinstance(node, ast.Attribute) and isinstance(owner := self.outside(node.value), ModuleType | EnumType):
            members = owner.__members__ if isinstance(owner, EnumType) else vars(owner)
            if node.attr not in members:
                self.refuse(node, f"there is no {ast.unparse(node)}; {did_you_mean(node.attr, members)}")
            return members[node.attr]
        return None

    def is_a_word(self, node: Any) -> bool:
        return isinstance(node, ast.Attribute) and isinstance(self.outside(node), Enum)

    def slot(self, node: Any, it: Declared) -> tuple[str, str]:
        """Its name, and the code for its place in the record."""
        if id(it) not in self.rewriter.slots:
            self.refuse(
                node, f"{ast.unparse(node)} must be declared on a line of its own in {self.rewriter.file.file_name}"
            )
        return self.rewriter.slots[id(it)]

    def frozen(self, node: Any, value: Any, depth: int = 0) -> Any:
        if isinstance(value, list | tuple):
            self.entries += len(value)
            if len(value) > MOST_IN_A_ROW or self.entries > MOST_IN_A_CHART or depth >= DEEPEST_CHART:
                self.refuse(node, TOO_BIG_A_CHART)
            return tuple(self.frozen(node, entry, depth + 1) for entry in value)
        if type(value) is int and value not in arithmetic.WHOLE_NUMBERS:
            self.refuse(node, arithmetic.TOO_LONG)
        if type(value) not in (int, float, bool) and not (
            isinstance(value, Enum) and type(value).__module__ == words.__name__
        ):
            kind = {dict: "a dictionary", str: "text", type(None): "None"}.get(type(value), f"a {type(value).__name__}")
            advice = "it has numbers, words such as Shot.GOAL, and tuples or lists of one or the other"
            self.refuse(node, f"{ast.unparse(node)} is or holds {kind}, which a rule cannot use; {advice}")
        return value

    def owner(self, node: ast.Subscript, it: Counter | Column) -> tuple[str, Any]:
        name, slot = self.slot(node.value, it)
        if isinstance(it, Counter):
            whose = self.of_kind(node.slice, f"{name} is counted for", OWNERS[it.of])
            return slot, self.code(node, "IT._rivalry" if it.of == "rivals" else "IT._owner", IT=whose)
        whose = self.of_kind(node.slice, f"{name} is a column for", views.Player, views.Team)
        return slot, self.code(node, "IT._row", IT=whose)

    def generic_visit(self, node: Any) -> Any:
        if not isinstance(node, ALLOWED):
            keyword = type(node).__name__.lower().replace("classdef", "class").replace("delete", "del")
            self.refuse(node, f"a rule cannot use {INSTEAD.get(type(node), keyword)}")
        return super().generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> Any:
        if type(node.value) not in (int, float, bool):
            self.refuse(node, f"a rule cannot use {ast.unparse(node)}; it has numbers, and words such as Shot.GOAL")
        return self.call(node, "_held", node) if type(self.frozen(node, node.value)) is float else node

    def visit_Tuple(self, node: ast.Tuple | ast.List) -> Any:
        if len(node.elts) > MOST_IN_A_ROW:
            self.refuse(node, TOO_BIG_A_CHART)
        row = self.generic_visit(ast.copy_location(ast.Tuple(node.elts, node.ctx), node))
        return self.call(node, "_held", row) if isinstance(node.ctx, ast.Load) else row

    visit_List = visit_Tuple

    def visit_Name(self, node: Any) -> Any:
        if isinstance(node, ast.Name) and node.id in self.locals:
            return node
        value = self.outside(node)
        if isinstance(value, Number):
            return self.code(node, f"_read_number(_g, {self.slot(node, value)[1]})")
        if isinstance(value, Declared):
            name = ast.unparse(node)
            whose = getattr(value, "of", "player").replace("rivals", "team")
            example = f"{name}.count(team)" if isinstance(value, Event) else f"{name}[{whose}]"
            self.refuse(node, f"say whose {name} is meant, as in {example}")
        self.entries = 0
        value = self.frozen(node, value)
        self.add_terms(node, self.entries // ENTRIES_A_TERM)
        return self.code(node, f"_held({self.rewriter.keep(value)})")

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if self.outside(node) is not None:
            return self.visit_Name(node)
        if not isinstance(node.ctx, ast.Load):
            self.refuse(node, f"{ast.unparse(node)} cannot be changed; return a new value, or keep one in a counter")
        if isinstance(it := self.names.get(node.attr), Counter | Column):
            self.refuse(
                node, f"{node.attr} is a {type(it).__name__.lower()}; write {node.attr}[{ast.unparse(node.value)}]"
            )
        if node.attr in ACTIONS:
            self.refuse(node, f"{node.attr} does something, so it needs brackets after it")
        if node.attr not in (public := [name for name in FACTS if name[0] != "_"]):
            near = nearest(node.attr, [*public, *ACTIONS], cutoff=0.7)
            advice = (
                f"did you mean {near[0]}?" if near else "the manual lists what a rule sees, and a column can add more"
            )
            self.refuse(node, f"nothing in a game has {node.attr}; {advice}")
        fact = self.generic_visit(node)
        return self.call(node, "_held", fact) if node.attr in FLOAT_FACTS else fact

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(self.outside(node.value), Event):
            self.visit_Name(node.value)
        if not isinstance(node.ctx, ast.Load):
            self.refuse(node, f"{ast.unparse(node.value)} cannot be changed so; set one counter at a time")
        if isinstance(it := self.outside(node.value), Counter | Column):
            slot, owner = self.owner(node, it)
            if isinstance(it, Counter):
                return self.code(node, f"_read_counter(_g, {slot}, IT)", IT=owner)
            lacking = f"the file that {ast.unparse(node.slice)} comes from has no column {ast.unparse(node.value)}"
            guard = self.guard(node, guards.known, lacking)
            return self.code(node, f"_held({guard}(_read_column(_g, {slot}, IT)))", IT=owner)
        complaint = f"{ast.unparse(node.value)} has no such entry; its entries are counted from 0"
        number = self.of_kind(node.slice, "an entry's place is", int)
        guard = self.guard(node, guards.in_range, complaint)
        return self.code(node, f"{guard}(ROW, IT)", ROW=self.visit(node.value), IT=number)

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node.targets:
            case [ast.Subscript(counter) as target] if isinstance(it := self.outside(counter), Counter):
                slot, owner = self.owner(target, it)
                value = self.of_kind(node.value, "a counter holds", int)
                return self.code(node, f"_ = _set_counter(_g, {slot}, WHOSE, IT)", WHOSE=owner, IT=value)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit(self.code(node, "TO = IT", TO=node.target, IT=node.value) if node.value else ast.Pass())

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        old = self.code(node, ast.unparse(node.target))
        new = ast.copy_location(ast.BinOp(old, node.op, node.value), node)
        return self.visit(self.code(node, "TO = IT", TO=node.target, IT=new))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if type(node.op) not in arithmetic.SIGNS:
            self.refuse(node, "a rule cannot use @")
        return self.operation(node, arithmetic.SIGNS[type(node.op)], self.visit(node.left), self.visit(node.right))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        match node:
            case ast.UnaryOp(ast.Not()):
                return self.generic_visit(node)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return self.visit(ast.copy_location(ast.Constant(-number), node))
        return self.operation(node, arithmetic.SIGNS[type(node.op)], self.visit(node.operand))

    def visit_Compare(self, node: ast.Compare) -> Any:
        node.ops = [{ast.Is: ast.Eq, ast.IsNot: ast.NotEq}.get(type(op), type(op))() for op in node.ops]
        match node:  # `in` would take a branch for each word, and dice make those hard to guess
            case ast.Compare(ast.Name(it), [ast.In()], [ast.Tuple(row)]) if row and all(map(self.is_a_word, row)):
                return self.visit(self.code(node, " | ".join(f"({it} == {ast.unparse(word)})" for word in row)))
            case ast.Compare(value, [ast.In() | ast.NotIn() as test], [row]):
                found = self.call(node, "_is_among", self.visit(value), self.visit(row))
                return found if isinstance(test, ast.In) else self.code(node, "not IT", IT=found)
        if any(isinstance(test, ast.In | ast.NotIn) for test in node.ops):
            self.refuse(node, "`in` cannot be part of a longer comparison; join the two with `and`")
        return self.generic_visit(node)

    def visit_For(self, node: Any) -> Any:
        over_a_range = isinstance(node.iter, ast.Call) and self.outside(node.iter.func) is range
        self.generic_visit(node)
        node.body.insert(0, self.turn(node))
        if over_a_range:
            return node
        self.loops += 1
        row, place = f"_row_{self.loops}", f"_place_{self.loops}"
        loop = self.code(node, f"for {place} in _range(_len({row})): TO = {row}[{place}]", TO=node.target)
        loop.body, loop.orelse = loop.body + node.body, node.orelse
        block = self.code(node, f"if True: {row} = ROW", ROW=node.iter)
        block.body.append(loop)
        return block

    def visit_Return(self, node: ast.Return) -> Any:
        hook = self.hook
        is_bare = node.value is None or (isinstance(node.value, ast.Constant) and node.value.value is None)
        if not hook or is_bare:
            return self.code(node, "return _value" if hook else "return") if is_bare else self.generic_visit(node)
        if isinstance(choice := node.value, ast.IfExp):  # either side may be None
            ways = [[self.code(node, "return IT", IT=value)] for value in (choice.body, choice.orelse)]
            return self.visit(ast.copy_location(ast.If(choice.test, *ways), node))
        if not hook.answer:
            self.refuse(node, f"on.{hook.name} has nothing to change, so it returns nothing")
        kinds = (int, float) if hook.answer is float else (hook.answer,)
        answer = self.of_kind(node.value, f"the {hook.changes} that on.{hook.name} returns must be", *kinds)
        return self.code(node, f"if True: _answer = IT; return {hook.as_code}", IT=answer)

    def visit_Call(self, node: ast.Call) -> Any:
        match node:
            case ast.Call(ast.Attribute(event, "count"), [whose], []) if isinstance(it := self.outside(event), Event):
                whose = self.of_kind(whose, "an event is counted for", *dict.fromkeys(OWNERS.values()))
                return self.code(node, f"_count_event(_g, {self.slot(event, it)[1]}, IT._team)", IT=whose)
            case ast.Call(ast.Attribute(event)) if isinstance(self.outside(event), Event):
                self.visit_Name(event)
            case ast.Call(ast.Attribute(attr=fact), []) if fact in FACTS:
                self.refuse(node, f"{fact} is not a function; leave out the brackets")
            case ast.Call(ast.Attribute(whose, name)) if self.outside(node.func) is None:
                return self.action(node, whose, name)
        called = self.outside(node.func)
        match node.args:
            case [ast.GeneratorExp() | ast.ListComp() as each] if called in tuple(TOTALS):
                return self.total(each, called)
            case [faces] if called is roll:
                guard = self.guard(node, guards.at_least, 1, f"a die needs at least one face, and at most {1 << 31:,}")
                faces = self.of_kind(faces, "a die's faces are", int)
                return self.code(node, f"_roll_die(_g, _own.file, {guard}(IT))", IT=faces)
        if called in DEBUGGING:
            return self.debugging(node, called)
        if called in (*(getattr(builtins, name) for name in BUILTINS), *arithmetic.FUNCTIONS, *arithmetic.PAIRS):
            return self.built_in(node, called)
        given = [*map(self.visit, node.args)]
        return self.call(node, self.helper(node, called), self.code(node, "_g"), self.code(node, "_own"), *given)

    def action(self, node: ast.Call, whose: Any, name: str) -> Any:
        if name not in ACTIONS:
            near = nearest(name, ACTIONS, cutoff=0.7)
            others = f"it can call {one_of(ACTIONS)}; to search some skaters or a chart, use a for loop"
            advice = f"did you mean {near[0]}?" if near else others
            self.refuse(node, f"a rule cannot call {ast.unparse(node.func)}; {advice}")
        kinds = [kind for argument, kind in get_type_hints(HIDDEN[name]).items() if argument != "return"]
        if node.keywords or len(node.args) != len(kinds):
            takes = f"{one_of(map(guards.in_words, kinds))}, with no name" if kinds else "nothing"
            self.refuse(node, f"{name} takes {takes}")
        given = [self.of_kind(value, f"{name} takes", kind) for value, kind in zip(node.args, kinds, strict=True)]
        return self.call(node, f"_{name}", self.of_kind(whose, f"{name} is for", ACTIONS[name]), *given)

    def built_in(self, node: ast.Call, called: Any) -> Any:
        if node.keywords:
            self.refuse(node, f"give {ast.unparse(node.func)} its arguments with no names")
        if called is range:
            return self.range(node)
        if called in (min, max) and len(node.args) == 1:
            return self.total(self.code(node, "(_entry for _entry in ROW)", ROW=node.args[0]), called)
        given = [*map(self.visit, node.args)]
        if called in (min, max) and given:
            return reduce(partial(self.call, node, "_lesser" if called is min else "_greater"), given)
        if called in arithmetic.PAIRS and len(given) == 1:
            first, second = arithmetic.HALVES[called]
            first = self.operation(node, first, self.code(node, "(_pair := IT)", IT=given[0]))
            return self.code(node, "_held((A, B))", A=first, B=self.operation(node, second, self.code(node, "_pair")))
        if called in arithmetic.FUNCTIONS:
            return self.operation(node, called, *given)
        return self.call(node, self.rewriter.keep(called), *given)

    def range(self, node: ast.Call) -> Any:
        guard = self.guard(node, guards.range_figure, f"a range's figures go up to {guards.FARTHEST:,} either way")
        given = [self.call(node, guard, self.of_kind(each, "each figure of a range is", int)) for each in node.args]
        if len(given) == 3:
            given[2] = self.call(node, self.guard(node, guards.range_step, "a range's step cannot be 0"), given[2])
        return self.call(node, "_range", *given)

    def helper(self, node: ast.Call, called: Any) -> str:
        helpers, code, name = self.rewriter.helpers, getattr(called, "__code__", None), ast.unparse(node.func)
        if called is roll:
            self.refuse(node, "roll takes the die's number of faces, as in roll(6); for 2d6, add two rolls")
        if not code or (code.co_filename, code.co_firstlineno) not in self.rewriter.definitions:
            own = one_of(["the functions in its own files", "roll", "those of math", *BUILTINS])
            self.refuse(node, f"a rule cannot call {name}; it may call {own}")
        if node.keywords or (len(node.args) != code.co_argcount and not called.__defaults__):
            self.refuse(node, f"{name} takes {code.co_argcount} argument{'s' * (code.co_argcount != 1)}, with no names")
        if called not in helpers:
            helpers[called] = None
            self.check_depth(node, list(helpers.values()).count(None))
            helpers[called] = self.rewriter.rewrite(called)
        if not (helper := helpers[called]):
            self.refuse(node, f"{name} calls itself, which might never end; use a for loop")
        return self.call_of(node, helper)

    def total(self, each: Any, called: Any) -> Any:
        """`sum(... for ...)` and its like become a helper with a loop."""
        start, step = TOTALS[called]
        body = self.code(each, step, IT=each.elt)
        for clause in reversed(each.generators):
            for test in reversed(clause.ifs):
                body = ast.copy_location(ast.If(test, [body], []), each)
            body = ast.copy_location(ast.For(clause.target, clause.iter, [body], []), each)
        names = [name for name in ast.walk(each) if isinstance(name, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        used = sorted({name.id for name in names} & self.locals - bound)
        helper = self.code(each, f"def total({', '.join(used)}): _total, _begun = {start}, False; return _total")
        helper.body.insert(1, body)
        helper = _Function(self.rewriter, self.file_name, self.names, None).rewritten(helper, ours=True)
        return self.code(each, f"{self.call_of(each, helper)}({', '.join(['_g, _own', *used])})")

    def debugging(self, node: ast.Call, called: Any) -> Any:
        if not self.rewriter.debugging:
            return self.code(node, "None")
        for named in node.keywords:
            if called is not print or named.arg == "file" or not isinstance(named.value, ast.Constant):
                self.refuse(node, "print takes only sep, end and flush by name, each written out")
        node.func, node.args = self.code(node, self.rewriter.keep(called)), [*map(self.printed, node.args)]
        return node

    def printed(self, node: Any) -> Any:
        """Text may be used here, and nowhere else."""
        match node:
            case ast.JoinedStr(parts):
                node.values = [*map(self.printed, parts)]
            case ast.FormattedValue(value, _, layout):
                if layout and not re.fullmatch(r"f'(?!.*\d{4})[^{}]*'", ast.unparse(layout)):
                    self.refuse(node, "write the layout after : out, as in {odds:.2f}")
                node.value = self.visit(value)
            case _ if not isinstance(node, ast.Constant):
                return self.visit(node)
        return node
