"""The kernel against an audit of its tables, and against the rates of an independent implementation."""

import subprocess
import sys

import pytest

import sim
from tests.places import SHARED, needs_shared, slow

pytestmark = needs_shared

RULES = {
    "default": {},
    "options": {"rules.shootout": "chart", "rules.penalty_shot": "chart"}
    | dict.fromkeys(["rules.pull_goalie", "rules.open_ice_overtime", "rules.play_for_the_point"], True),
}


def check(script, *arguments):
    return subprocess.run([sys.executable, SHARED / script, *arguments], capture_output=True, text=True)


def play(rules, seasons, folder):
    settings = RULES[rules] | {"rules.charts": str(SHARED / "charts.toml")}
    return sim.run(league=SHARED / "leagues/sample", seasons=seasons, out=folder, settings=settings, quiet=True).folder


@pytest.mark.parametrize("seasons", [20, *slow(400)])
@pytest.mark.parametrize("rules", RULES)
def test_the_audit_passes(rules, seasons, tmp_path):
    audit = check("audit.py", play(rules, seasons, tmp_path))
    assert (audit.returncode, audit.stdout) == (0, "the run's tables agree\n"), audit.stderr


@pytest.mark.parametrize("rules", RULES)
def test_rates_match_those_under_the_same_rules(rules, tmp_path):
    rates = check("rates.py", play(rules, 400, tmp_path), SHARED / f"leagues/expected/{rules}.csv")
    assert (rates.returncode, rates.stdout) == (0, "no figure differs by more than chance\n"), rates.stderr
