"""Code is never run unasked. The rule here leaves a mark whenever its file is run."""

import shutil

import pytest

import sim
from sim.kernel import builds
from tests.house.shipped import RULES
from tests.places import PROJECT, hockeysim

pytestmark = pytest.mark.usefixtures("without_pictures")

TWO_TEAMS = PROJECT / "tests/released/format-1/league"
QUICK = {"seasons": 1, "quiet": True, "settings": {"season.playoffs": "none", "season.keep_until": "2026-01-04"}}


@pytest.fixture
def was_run(tmp_path, monkeypatch):
    """Whether the league's rule has been run since this was last asked."""
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(TWO_TEAMS, "league")
    rule = f"open('mark', 'w').close()\n{(RULES / 'referees.py').read_text()}"
    (tmp_path / "league/referees.py").write_text(f'"""Leaves <b>a mark</b>."""\n{rule}')
    with (tmp_path / "league/league.toml").open("a") as file:
        file.write('\n[rules]\nhouse = ["referees.py"]\n\n[house]\nstrict_odds = 55\n')

    def was_run():
        builds._made.clear()
        found = (tmp_path / "mark").exists()
        (tmp_path / "mark").unlink(missing_ok=True)
        return found

    was_run()
    return was_run


def test_a_leagues_code_needs_leave_and_nothing_is_written_without_it(was_run, tmp_path):
    for attempt in (
        lambda: sim.run(league="league", out="out", **QUICK),
        lambda: sim.compare(league="league", out="out", **QUICK),
        lambda: sim.series("league:ASH", "league:BAY", times=1, quiet=True),
    ):
        with pytest.raises(sim.InputError, match=r"league/referees\.py.*trust_rules=True"):
            attempt()
    assert not was_run() and not (tmp_path / "out").exists()
    sim.series("league:ASH", "league:BAY", times=1, best_of=1, quiet=True, trust_rules=True)
    assert was_run()


@pytest.mark.parametrize("where", ["", "[variants.base]\n[variants.other]\n"])
def test_a_configs_code_needs_leave_before_any_of_it_runs(was_run, tmp_path, where):
    shutil.copy(RULES / "momentum.py", tmp_path)
    (tmp_path / "config.toml").write_text(f'{where}rules.house = ["momentum.py", "league/referees.py"]')
    play = sim.compare if where else sim.run
    options = QUICK | {"league": TWO_TEAMS, "out": "out"}
    with pytest.raises(sim.InputError, match=r"referees\.py, line 2: this goes beyond.*trust_rules=True"):
        play("config.toml", **options)
    assert not was_run() and not (tmp_path / "out").exists()
    play("config.toml", trust_rules=True, **options)
    assert was_run()


def test_no_other_command_runs_a_configs_code_either(was_run, tmp_path):
    (tmp_path / "config.toml").write_text(f'league = "{TWO_TEAMS.as_posix()}"\nrules.house = ["league/referees.py"]')
    for attempt in (
        lambda: sim.sweep("config.toml", vary={"rules.overtime_cards": [0, 8]}, quiet=True),
        lambda: sim.tune("config.toml", targets={"goals_per_game": 6}, free=["rules.goal_split_bonus"], quiet=True),
        lambda: sim.season.start("season", "config.toml"),
        lambda: sim.make_league("made", config="config.toml", invented=True, quiet=True),
    ):
        with pytest.raises(sim.InputError, match="this goes beyond the rule language"):
            attempt()
    sim.print_cards(TWO_TEAMS, "cards.html", config="config.toml")
    assert not was_run()


def test_a_file_that_keeps_to_the_language_needs_no_leave_in_a_config_but_does_in_a_league(was_run, tmp_path):
    shutil.copy(RULES / "referees.py", tmp_path / "league")
    (tmp_path / "config.toml").write_text('league = "league"\nrules.house = ["league/referees.py"]')
    assert len(sim.run("config.toml", out="one", **QUICK).house_events) == 4
    for attempt in (lambda: sim.run(league="league", out="other", **QUICK), lambda: sim.replay("one", game=6)):
        with pytest.raises(sim.InputError, match=r"came with a folder.*trust_rules=True"):
            attempt()


def test_no_file_can_give_that_leave(was_run, tmp_path):
    (tmp_path / "config.toml").write_text('league = "league"\ntrust_rules = true')
    with pytest.raises(sim.InputError, match="is not a setting"):
        sim.run("config.toml")
    assert not was_run()


def test_a_run_is_read_without_its_code_and_replayed_only_with_leave(was_run, tmp_path):
    played = sim.run(league="league", out="out", trust_rules=True, **QUICK)
    assert was_run() and "House rules: referees.py." in played.notes
    sim.print_cards("league", "cards.html")
    shutil.rmtree("league")
    run = sim.load("out")
    assert run.settings["house"] == {"lenient_odds": 6, "strict_odds": 55} and len(run.house_events) == 4
    sim.report(run)
    sim.export(run, "sheets")
    with pytest.raises(sim.InputError, match=r"out/rules/referees\.py.*trust_rules=True"):
        sim.replay(run, game=6)
    with pytest.raises(sim.InputError, match="trust_rules=True"):
        sim.run(league="league", out="out", resume=True, **QUICK)
    assert not was_run()
    told = str(sim.replay(run, game=6, rolls=True, trust_rules=True))
    assert was_run() and "House rule referees rolls a d6." in told and "out/rules/referees.py" in told
    page = (tmp_path / "cards.html").read_text(encoding="utf-8")
    assert "Leaves &lt;b&gt;a mark&lt;/b&gt;." in page and "The number for strict odds is 55." in page

    with (tmp_path / "out/rules/referees.py").open("a") as file:
        file.write("# edited\n")
    with pytest.raises(sim.InputError, match="played with other house rules"):
        sim.replay("out", game=6, trust_rules=True)


def test_code_that_the_user_names_runs_and_is_named(was_run):
    settings = ["--set", "rules.house=league/referees.py", "--set", "season.playoffs=none"]
    done = hockeysim("run", "--league", "league", "--seasons", 1, *settings)
    assert was_run() and "House rules: referees.py." in done.stdout


def test_a_mistake_in_a_rule_does_not_cost_the_run_that_it_would_replace(was_run, tmp_path):
    sim.run(league="league", out="out", trust_rules=True, **QUICK)
    (tmp_path / "league/referees.py").write_text(
        "from sim.house import on, number\nstrict_odds = number(1, 0, 99)\non.x"
    )
    with pytest.raises(sim.InputError, match="line 3"):
        sim.run(league="league", out="out", trust_rules=True, overwrite=True, **QUICK)
    assert sim.load("out").complete
