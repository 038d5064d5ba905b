"""The first seven shipped rule files, and one that tries everything. A number of 0 turns a rule off."""

from pathlib import Path

from sim.kernel.house.hooks import HOOKS
from tests.places import PROJECT

RULES = PROJECT / "configs" / "rules"
SEVEN = "back-to-back fights home-ice momentum referees shootout-chart winning-streak"
FILES = [*(str(RULES / f"{name}.py") for name in SEVEN.split()), str(Path(__file__).with_name("wild.py"))]
NUMBERS = "lenient_odds strict_odds momentum_cards streak_bonus tired_odds grudge_odds home_bonus"
ALL_OFF = {"rules.house": FILES} | {f"house.{name}": 0 for name in NUMBERS.split()}


def only(*numbers, **set_to):
    """Settings in which these numbers are at their defaults or as given, and the other rules do nothing."""
    rest = {key: value for key, value in ALL_OFF.items() if key.removeprefix("house.") not in numbers}
    return rest | {f"house.{name}": value for name, value in set_to.items()}


def answering(write, point, answer):
    """A rule file with one function, which asks for all that there is at a point."""
    return [write(f"@on.{point}\ndef mine({', '.join(HOOKS[point].arguments)}):\n    return {answer}", f"{point}.py")]
