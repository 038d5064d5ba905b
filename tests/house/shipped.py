"""The shipped rule files, and one that tries everything. A number of 0 turns a rule off."""

from pathlib import Path

from tests.places import PROJECT

RULES = PROJECT / "configs" / "rules"
FILES = [str(file) for file in (*sorted(RULES.glob("*.py")), Path(__file__).with_name("wild.py"))]
NUMBERS = "lenient_odds strict_odds momentum_cards streak_bonus tired_odds grudge_odds home_bonus"
ALL_OFF = {"rules.house": FILES} | {f"house.{name}": 0 for name in NUMBERS.split()}


def only(*numbers, **set_to):
    """Settings in which these numbers are at their defaults or as given, and the other rules do nothing."""
    rest = {key: value for key, value in ALL_OFF.items() if key.removeprefix("house.") not in numbers}
    return rest | {f"house.{name}": value for name, value in set_to.items()}
