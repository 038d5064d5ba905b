"""What a rule file that is not trusted may have at its top level. Whatever else it has is never run."""

import re
from dataclasses import replace

import pytest

from sim.files.rule_files import read_rule_file
from sim.kernel.house.binding import Bound
from sim.kernel.house.top_level import NeedsTrust
from sim.model.errors import InputError
from tests.house.shipped import FILES
from tests.places import PROJECT

RULE = "\n@on.face_off\ndef mine(rating):\n    return rating\n"
MARK = "open('mark', 'w')"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, helper="", debugging=False):
        (tmp_path / "helper.py").write_text(helper)
        (tmp_path / "mine.py").write_text(f"from sim.house import *\n{text}")
        return Bound((read_rule_file(tmp_path / "mine.py", trusted=False),), debugging)

    yield read
    assert not (tmp_path / "mark").exists()


def assert_read_as_if_it_were_run(path):
    """A source is a digest of the functions and of every constant that they use."""
    file = read_rule_file(path, trusted=False)
    assert Bound((file,), False).sources == Bound((replace(file, trusted=True),), False).sources


def test_every_shipped_rule_keeps_to_it():
    for path in [*map(PROJECT.joinpath, FILES), PROJECT / "tests/released/6b2dfbf/rules/grit.py"]:
        assert_read_as_if_it_were_run(path)


def test_every_rule_in_the_manual_keeps_to_it(tmp_path):
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/**/*.md")]
    blocks = [block for page in pages for block in re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))]
    rules = [block for block in blocks if "from sim.house import" in block]
    for text in rules:
        (tmp_path / "example.py").write_text(text, encoding="utf-8")
        assert_read_as_if_it_were_run(tmp_path / "example.py")
    assert rules


def test_numbers_charts_imports_and_annotations(read, tmp_path):
    text = """
import math
import sim.house as house
from typing import Final
import helper
from helper import EDGE as SHARP, bonus

LOW, HIGH = -1, 2**3
ODDS: Final[float] = math.sqrt(HIGH) / 4 + max(LOW, helper.EDGE)
CHART = [(1,) * 2 + (SHARP,), (0, 0.5, len((1, 2)))]
BEST = (Shot.GOAL, house.Shot.MISS)[0]
size: int = number(3, low=0, high=5)

@house.on.face_off
def mine(team: "Team", rating: int) -> int | None:
    return round(ODDS * CHART[0][2]) + bonus() + size + (BEST == Shot.GOAL) + LOW
"""
    read(text, helper="from __future__ import annotations\nEDGE = 7 // 2\ndef bonus(): return EDGE")
    assert_read_as_if_it_were_run(tmp_path / "mine.py")


BEYOND = [
    MARK,
    f"x = {MARK}",
    f"x = (1, {MARK})",
    f"x: {MARK} = 1",
    f"x = number({MARK} and 1, 0, 1) if True else 0",
    f"def other(x={MARK}): pass",
    f"def other(*, x={MARK}): pass",
    f"def other(x: {MARK}): pass",
    f"def other(*x: {MARK}): pass",
    f"def other() -> {MARK}: pass",
    f"@(lambda f: {MARK})\ndef other(): pass",
    "@print\ndef other(): pass",
    f"class Mine: {MARK}",
    f"if True: {MARK}",
    f"assert {MARK}",
    f"x = f'{{{MARK[:4]}(1)}}'",
    "abs = open; x = abs('mark', 'w')",
    "x = eval('1')",
    "x = __import__('os')",
    "x = ().__class__",
    "x = on.shot.point",
    "x = roll.__globals__",
    "import math; x = math.__loader__",
    "import math; math.pi = 3",
    "from math import __loader__",
    "__builtins__ = 1",
    "x = [n for n in range(10**12)]",
    "x = sum(n for n in range(10**12))",
    "x = tuple(range(10**12))",
    "x = 'ab' * 10**12",
    "while True: pass",
]


@pytest.mark.parametrize("text", BEYOND)
def test_anything_else_needs_leave_in_a_helper_too(read, text):
    with pytest.raises(NeedsTrust, match=r"mine\.py, line 2: .*trust_rules=True"):
        read(text + RULE)
    with pytest.raises(NeedsTrust, match=r"helper\.py, line 2: "):
        read("import helper" + RULE, helper=f"from sim.house import *\n{text}")


def test_a_function_of_its_own_is_not_called(read):
    with pytest.raises(NeedsTrust, match="line 3"):
        read(f"def other(): return {MARK}\nx = other()" + RULE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 10**10**10", "line 2: this gives too large a whole number"),
        ("x = 1 << 10**12", "line 2: this gives too large a whole number"),
        ("import math; x = math.factorial(10**9)", "line 2: this gives too large a whole number"),
        ("x = (0,) * 10**12", "line 2: this makes more than 100,000 entries"),
        ("x = (1, 1)" + "\nx = (x, x)" * 99, "more than 100,000 entries"),
        ("x = (1, 1)" + "\nx = x + x" * 99, "more than 100,000 entries"),
        ("x = " + "1 + " * 30_000 + "1", "more than 200 parts"),
        ("x = " + "-" * 30_000 + "1", "more than 200 parts"),
        ("x = 1\n" * 40_000, "at most 200,000 characters"),
        ("x = 1 / 0", "line 2: this divides by zero"),
        ("x = y", "line 2: y is not defined"),
        ("x = Shot.GAOL", "line 2: .*did you mean GOAL"),
        ("@on.after_gaol\ndef other(): pass", "line 2: .*did you mean after_goal"),
        ("@on.shot()\ndef other(): pass", "line 2: .*with no brackets"),
        ("size = number(3, 0, 5)\nx = size * 2", "line 3: .*only inside a rule's functions"),
        ("from typing import sys", "line 2: typing has no sys"),
        ("from sim.house import house", "line 2: house has no house"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_or_a_huge_constant_is_told_as_one(read, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(text + RULE)
    assert not isinstance(refusal.value, NeedsTrust)


@pytest.mark.parametrize(
    "line",
    [
        f"print({MARK})",
        f"print(end={MARK})",
        'print(f"{1:{open(1)}}")',
        'print(f"{1:99999999999}")',
        f"breakpoint(header={MARK})",
        f"x = max(1, 2, key={MARK})",
    ],
)
def test_print_is_no_way_out_of_a_function(read, line):
    with pytest.raises(InputError, match="line 4"):
        read(f"@on.after_game\ndef mine():\n    {line}", debugging=True)


def test_a_declared_name_cannot_be_given_to_another_kind(read):
    """The event would be counted in the counter's place, which the kernel's events may not have."""
    text = 'hits = counter("team")\n(hits,) = (event(),)\n@on.after_game\ndef mine(game): hits.count(game)'
    with pytest.raises(InputError, match="must be declared on a line of its own"):
        read(text)
