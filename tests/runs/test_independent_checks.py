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


@pytest.fixture(scope="module", params=RULES)
def run(request, tmp_path_factory):
    settings = RULES[request.param] | {"rules.charts": str(SHARED / "charts.toml")}
    out = tmp_path_factory.mktemp("check") / request.param
    return sim.run(league=SHARED / "leagues/sample", seasons=400, out=out, settings=settings, quiet=True).folder


@pytest.mark.parametrize("run", ["default", *slow("options")], indirect=True)
def test_the_audit_passes(run):
    audit = check("audit.py", run)
    assert (audit.returncode, audit.stdout) == (0, "the run's tables agree\n"), audit.stderr


def test_rates_match_those_under_the_same_rules(run):
    rates = check("rates.py", run, SHARED / f"leagues/expected/{run.name}.csv")
    assert (rates.returncode, rates.stdout) == (0, "no figure differs by more than chance\n"), rates.stderr
