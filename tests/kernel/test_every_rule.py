"""No numbered rule goes without a test."""

import re
from pathlib import Path

from tests.places import PROJECT

NOT_THE_KERNELS = {"15.5", "15.7"}  # moves and series change what the kernel is handed


def test_the_rules_and_the_tests_have_the_same_numbers():
    rulebook = (PROJECT / "docs" / "rules.md").read_text(encoding="utf-8")
    rules = set(re.findall(r"^\*\*(\d+\.\d+)\b", rulebook, re.MULTILINE))
    files = [*Path(__file__).parent.glob("test_rules_*.py"), *(PROJECT / "tests" / "season").glob("test_*.py")]
    tests = "".join(file.read_text(encoding="utf-8") for file in files)
    tested = {f"{part}.{rule}" for part, rule in re.findall(r"^def test_(\d+)_(\d+)_", tests, re.MULTILINE)}
    assert rules - NOT_THE_KERNELS == tested - NOT_THE_KERNELS
    assert rules > NOT_THE_KERNELS
