"""Compiled and interpreted, a rule's arithmetic gives Python's values or the same message.

Many expressions go into one helper, which is compiled by itself, with no kernel.
"""

import math
import random
import re
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

import sim.kernel.house.binding  # noqa: F401  (it offers machine code the C functions that it calls)
from sim.files.rule_files import read_rule_file
from sim.kernel.house.guards import held
from sim.kernel.house.rewriter import Rewriter
from sim.kernel.house.source import load
from sim.kernel.runtime.child import child
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.runtime.loader import Library
from sim.kernel.runtime.state import CALL, GAME
from sim.model.errors import InputError
from sim.model.house import EDITION, FIRST_EDITION

WHOLES = [0, 1, -1, 2, -2, 3, -7, 21, 63, 64, 65, 2**31, -(2**32), 2**53, 2**53 + 1, 2**62, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 0.5, -0.5, 1.0, 2.5, -2.675, 0.15, -3.0, 709.9, 2.0**53, 2.0**63, 1e308, -1e308, 5e-324]
FLOATS += [math.inf, -math.inf, math.nan]

SIGNS = ["+", "-", "*", "/", "//", "%", "**", "<", "<=", "==", "!=", "and", "or"]
BITS = ["<<", ">>", "&", "|", "^"]
IN_MATH = "sqrt exp log log2 log10 log1p expm1 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc"
IN_MATH += " gamma lgamma fabs floor ceil trunc isnan isinf isfinite degrees isqrt factorial"
OF_ONE = ["-", "+", "~", "not ", "abs", "int", "float", "round", "bool", *(f"math.{it}" for it in IN_MATH.split())]
OF_TWO = ["min", "max", "round", "math.pow", "math.log", "math.atan2", "math.hypot", "math.fmod", "math.copysign"]
OF_TWO += ["math.gcd", "math.comb", "math.perm"]

# `a` and `b` are whole, `x` and `y` are floats, and `p` and `q` are True or False. `e` and `f` are either kind.
ONE_STEP = [
    *(f"e {sign} f" for sign in SIGNS + BITS),
    *(f"{function}(e)" for function in OF_ONE),
    *(f"{function}(e, f)" for function in OF_TWO),
    *(f"p {sign} q" for sign in ("+", "-", "//", "**", "<", "&", "^", "<<")),
    *("-p", "~p", "abs(p)", "round(p)", "min(p, q)", "max(p, a)", "p and a", "a or q", "a < b", "p == a"),
    *("x ** 2", "x ** 0.5", "2 ** x", "2 ** a", "a < x <= b", "math.frexp(e)[1]", "math.modf(e)[0]"),
    *("(1, 2.5)[p]", "max((a, x, b))", "e in (b, y)", "((a, b) + (x,))[2]", "sum(it for it in (a, y))"),
]
RANGES = ["len(range(e, f))", "len(range(a, b, b))", "len(range(b, 5, a))", "e in range(-3, b)", "a in range(9, b, -2)"]
LOOP = "sum(1 for _ in range(a) for _ in range(b))"


def in_parts(number):
    return number if isinstance(number, int) else 0, float(number), isinstance(number, int)


def entry_to(sums):
    def entry(table, own, which, wholes, floats):
        table[0].house.turns = 0
        a, b, x, y, p, q = wholes[0], wholes[1], held(floats[0]), held(floats[1]), wholes[2] > 0, wholes[3] > 0
        wholes[0], floats[0], wholes[1] = in_parts(sums(table[0], own[0], which, a, b, x, y, p, q))

    return entry


def machine_code(program, name):
    """This runs in the process that compiles."""
    import numba

    from sim.kernel.house import compiler, figures, view_types
    from sim.kernel.runtime.compiler import object_file

    def emit(context, builder, signature, args):
        figure = figures.parts(context, builder, *signature.args, *args)
        return context.make_tuple(builder, signature.return_type, [figure.whole, figure.value, figure.is_whole])

    if not hasattr(in_parts, "is_taught"):
        in_parts.is_taught = True
        view_types.teach(in_parts, numba.typeof((0, 0.0, True)), emit)
    examples = np.zeros(0, GAME), np.zeros(0, CALL), 0, np.zeros(0, np.int64), np.zeros(0)
    return object_file({"sums": entry_to(compiler.taught(program)[name])}, tuple(map(numba.typeof, examples)), {})


class Sums:
    def __init__(self, folder, expressions, edition=EDITION):
        self.expressions = expressions
        lines = ["import math", "def sums(which, a, b, x, y, p, q):", "    e, f = a if p else x, b if q else y"]
        lines += [f"    if which == {number}: return {text}" for number, text in enumerate(expressions)]
        (folder / "sums.py").write_text("\n".join([*lines, "    return e"]))
        file = replace(read_rule_file(folder / "sums.py", trusted=True), edition=edition)
        module = load(file)
        rewriter = Rewriter(file, module, debugging=False)
        name, program = rewriter.rewrite(module.sums).name, rewriter.program
        library = Library(child.ask(f"{__name__}:machine_code", program, name, since=child.interruptions))
        self.records = np.zeros(1, GAME), np.zeros(1, CALL)
        self.ways = partial(library.call, "sums"), interpreted(entry_to(program.space()[name]), {})

    def __call__(self, text, a=0, b=0, x=0.0, y=0.0, p=True, q=True):
        """The value, or the message. Its spelling tells 1 from 1.0, and 0.0 from -0.0."""
        answers = []
        for way in self.ways:
            wholes, floats = np.array([a, b, p, q], np.int64), np.array([x, y])
            try:
                way(*self.records, self.expressions.index(text), wholes, floats)
                answers.append(wholes[0].item() if wholes[1] else floats[0].item())
            except InputError as error:
                answers.append(str(error))
        assert repr(answers[0]) == repr(answers[1]), (text, a, b, x, y, p, q)
        return answers[0]


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    return Sums(tmp_path_factory.mktemp("sums"), [*ONE_STEP, *RANGES, LOOP])


def by_python(text, a, b, x, y, p, q):
    names = {"math": math, "a": a, "b": b, "x": x, "y": y, "p": p, "q": q, "e": a if p else x, "f": b if q else y}
    result = eval(text, names)
    return int(result) if type(result) is bool else result


def awkward_numbers(text):
    """Every way to choose those that the expression reads."""
    names, ways = re.findall(r"\b[a-z]\b", text), {}
    for (a, x), (b, y), p, q in product(*[list(zip(WHOLES, FLOATS, strict=True))] * 2, *[(True, False)] * 2):
        known = {"a": a, "b": b, "x": x, "y": y, "p": p, "q": q, "e": a if p else x, "f": b if q else y}
        ways[repr([known[name] for name in names])] = a, b, x, y, p, q
    return ways.values()


def would_take_for_ever(text, a, b, x, y, p, q):
    """In plain Python, which has no limit on a whole number."""
    grows = any(word in text for word in ("**", "<<", "factorial", "comb", "perm", "round(e, f)"))
    return (grows and max(abs(a) * (p or "2 **" in text), abs(b) * q) > 100) or ("e in range" in text and not p)


@pytest.mark.parametrize("text", ONE_STEP + RANGES)
def test_each_operation_on_awkward_numbers(sums, text):
    for numbers in awkward_numbers(text):
        answer = sums(text, *numbers)
        if would_take_for_ever(text, *numbers) or ("in (b, y)" in text and math.isnan(numbers[3])):
            continue
        try:
            expected = by_python(text, *numbers)
        except (ArithmeticError, ValueError, TypeError):
            expected = None
        if type(expected) is float or (type(expected) is int and -(2**63) <= expected < 2**63):
            assert repr(answer) == repr(expected) or "a range's figures go up to" in str(answer), numbers
        else:
            assert str(answer).startswith(f"sums.py, line {4 + sums.expressions.index(text)}: "), numbers


def test_each_operation_on_ordinary_numbers_to_the_last_digit(sums):
    dice = random.Random(1)
    for text, _ in product(ONE_STEP, range(50)):
        numbers = dice.randint(-9, 30), dice.randint(-9, 9), dice.uniform(-1, 3), dice.uniform(-9, 9)
        numbers += (dice.random() < 0.3, dice.random() < 0.5)
        if not isinstance(answer := sums(text, *numbers), str):
            assert repr(answer) == repr(by_python(text, *numbers)), (text, numbers)


@pytest.mark.parametrize(
    ("text", "numbers", "expected"),
    [
        ("2 ** a", {"a": -1}, 0.5),
        ("2 ** a", {"a": 62}, 4_611_686_018_427_387_904),
        ("2 ** a", {"a": 63}, "too large a whole number"),
        ("2 ** a", {"a": 2**62}, "too large a whole number"),
        ("e ** f", {"a": 0, "b": -1}, "divides by zero"),
        ("x ** 0.5", {"x": -8.0}, "has no answer"),
        ("x ** 2", {"x": 1e308}, "too large a number"),
        ("e * f", {"x": 1e308, "b": 10, "p": False}, math.inf),
        ("math.sqrt(e)", {"a": -1}, "has no answer"),
        ("math.factorial(e)", {"a": 10**18}, "too large a whole number"),
        ("round(e, f)", {"a": 5, "b": -(10**18)}, 0),
        ("int(e)", {"x": math.nan, "p": False}, "has no answer"),
        ("e << f", {"x": 1.0, "p": False}, "needs a whole number"),
        ("len(range(a, b, b))", {}, "step cannot be 0"),
        ("len(range(e, f))", {"p": False}, "each figure of a range is a whole number"),
        (LOOP, {"a": 10**12, "b": 0}, "more than 1,000,000 turns"),
        (LOOP, {"a": 30, "b": 20}, 600),
        ("e in range(-3, b)", {"x": 0.5, "b": 10**18, "p": False}, 0),
        ("e in range(-3, b)", {"x": 2.0, "b": 10**18, "p": False}, 1),
    ],
)
def test_what_is_said(sums, text, numbers, expected):
    answer = sums(text, **numbers)
    assert expected in answer if isinstance(expected, str) else answer == expected


def any_expression(dice, depth):
    """Every part is either kind of number, so that no expression is refused before it is played."""
    if not depth:
        return dice.choice(["e", "f", *(f"({it} if p else f)" for it in ("a", "x", "q", "3", "-0.25"))])
    one, other = any_expression(dice, depth - 1), any_expression(dice, dice.randrange(depth))
    return dice.choice(
        [
            *[f"({one} {dice.choice(SIGNS)} {other})"] * 4,
            f"({dice.choice(['-', 'abs', 'int', 'round', 'not ', 'math.sqrt', 'math.exp', 'math.floor'])}({one}))",
            f"{dice.choice(['min', 'max'])}({one}, {other})",
            f"({one} if {other} else b)",
        ]
    )


@pytest.mark.slow
def test_random_expressions(tmp_path):
    dice, values = random.Random(23), 0
    sums = Sums(tmp_path, [any_expression(dice, 3) for _ in range(25)])
    for text, _ in product(sums.expressions, range(200)):
        wholes = [dice.choice([dice.choice(WHOLES), dice.randint(-5, 5)]) for _ in range(2)]
        floats = [dice.choice([dice.choice(FLOATS), dice.uniform(-5, 5)]) for _ in range(2)]
        numbers = *wholes, *floats, dice.random() < 0.5, dice.random() < 0.5
        if not isinstance(answer := sums(text, *numbers), str):
            assert repr(answer) == repr(by_python(text, *numbers)), (text, numbers)
            values += 1
    assert 2500 < values < 4900  # of 5,000: both values and messages are tried


def test_what_was_stored_under_the_first_edition_keeps_its_arithmetic(tmp_path):
    sums = Sums(tmp_path, ["2 ** a", "a * b", "math.sqrt(x)", "a // b"], FIRST_EDITION)
    assert (sums("2 ** a", a=-1), sums("2 ** a", a=3), sums("a * b", a=2**62, b=6)) == (0, 8, -(2**63))
    assert math.isnan(sums("math.sqrt(x)", x=-1.0)) and "divides by zero" in sums("a // b")
