"""`modern.toml` and each shipped rule give the games that they gave at commit 6b2dfbf. Never remake a digest.

Each case is played from the frozen copies, which users have from `init`, and from the files that are shipped today.
The rule files are the set that tests/house compiles, so they cost no compile while they are unchanged. A rule is played
by turning the others off with their numbers. `shootout-chart.py` has no number, and is in every case.
"""

from functools import partial

import pytest

import sim
from sim.model.house import FIRST_EDITION, RuleFile
from tests.places import PROJECT
from tests.released.pinned import STORED, assert_as_released

LEAGUE = STORED.parent / "games" / "coached"  # it has dates, for back-to-back.py and rest_goalies
NUMBERS = {
    "back-to-back": ["tired_odds"],
    "fights": ["grudge_odds"],
    "home-ice": ["home_bonus"],
    "momentum": ["momentum_cards"],
    "referees": ["lenient_odds", "strict_odds"],
    "shootout-chart": [],
    "winning-streak": ["streak_bonus"],
}
either_copy = pytest.mark.parametrize("configs", [STORED, PROJECT / "configs"], ids=["frozen", "shipped"])


def play(out, config=None, settings=None):
    return sim.run(config, league=LEAGUE, seasons=1, seed=31, out=out / "run", settings=settings, quiet=True)


def only(rules, configs):
    files = [*(configs / "rules" / f"{name}.py" for name in NUMBERS), STORED / "rules/wild.py"]
    off = {f"house.{number}": 0 for name, numbers in NUMBERS.items() if name not in rules for number in numbers}
    return {"rules.house": [str(file) for file in files]} | off


@either_copy
def test_modern(configs, tmp_path):
    assert_as_released("modern", play(tmp_path, configs / "modern.toml"))


@either_copy
@pytest.mark.parametrize("rule", NUMBERS)
def test_each_rule(rule, configs, tmp_path):
    assert_as_released(f"{rule}.py", play(tmp_path, settings=only([rule], configs)))


@either_copy
def test_every_rule_with_modern(configs, tmp_path):
    assert_as_released("modern and every rule", play(tmp_path, configs / "modern.toml", only(NUMBERS, configs)))


def test_a_rule_that_reads_every_fact_and_answers_at_every_point(tmp_path, monkeypatch):
    """It sits skaters out, so these are the games of the first edition, under which a stored run goes on."""
    monkeypatch.setattr("sim.files.rule_files.RuleFile", partial(RuleFile, edition=FIRST_EDITION))
    assert_as_released("wild.py", play(tmp_path, settings=only([], STORED) | {"house.wild": 1}))
