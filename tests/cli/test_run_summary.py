import re
import subprocess
import sys

import pytest
from rich.cells import cell_len

from sim.cli.commands import run
from tests.analysis.examples import NOTICE, ODD_NAMES, RUNS, TRADED, as_odds


@pytest.fixture
def summary(example, capsys, monkeypatch):
    def printed(name):
        results = example(name)  # first, as it may have to be played
        monkeypatch.setattr("sim.run", lambda *_, **__: results)
        run(settings=None, resume=False, quiet=False)
        return capsys.readouterr().out

    return printed


def cells(text, start):
    return re.search(rf"^{re.escape(start)} +(.*)", text, re.M)[1].split()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", RUNS)
def test_it_fits_80_columns_and_says_where_the_files_are(example, summary, name):
    text, folder = summary(name), str(example(name).folder)
    assert folder in text
    assert max(cell_len(line) for line in text.splitlines() if folder not in line) <= 80
    assert not re.search(r"\bnan\b", text)


def test_its_figures_are_the_runs(example, summary):
    run, text = example("plain"), summary("plain")
    team = run.standings.query("team == 'ASH'")
    *means, _, playoffs, _, title, _ = cells(text, "Ashford Anvils")
    assert means == [f"{team[name].mean():.1f}" for name in ("wins", "losses", "ot_losses", "points")]
    assert (playoffs, title) == (as_odds((team.playoff_round > 0).mean()), as_odds(team.champion.mean()))
    cards = run.skater_seasons[run.skater_seasons.player_id.isin(run.players.query("person == 'moved'").player_id)]
    line = [f"{cards[name].sum() / 20:.1f}" for name in ("games", "goals", "assists", "points")]
    assert cells(text, TRADED)[:5] == ["ASH/BAY", *line]
    assert cells(text, "Goals a game")[0] == f"{run.skater_seasons.goals.sum() / (20 * 336):.2f}"


def test_its_columns_follow_the_rules(summary):
    assert cells(summary("plain"), "Team") == ["W", "L", "OTL", "Pts", "Range", "Playoffs", "±", "Title", "±"]
    assert cells(summary("ties"), "Team") == ["W", "L", "T", "Pts", "Range"]
    assert cells(summary("one season"), "Team") == ["W", "L", "OTL", "Pts", "Playoffs"]
    assert summary("one season").count("Champion") == 1


def test_it_gives_notes_and_notices_and_names_as_text(summary):
    assert "The scores of 200 games stand" in summary("kept")
    assert "3 seasons of 6 (a partial run)" in summary("partial")
    text = summary("odd names")
    assert all(words in text for words in (NOTICE, *ODD_NAMES[:3]))


def test_it_loads_no_plotting_or_statistics_library(example):
    code = (
        "import sys, sim.cli, sim.runs.results; sim.run = lambda *_, **__: sim.runs.results.Results(sys.argv[1]);"
        "sim.cli.commands.run(settings=None, quiet=False);"
        "sys.exit(any(name in sys.modules for name in ('matplotlib', 'scipy', 'jinja2')))"
    )
    done = subprocess.run([sys.executable, "-Xutf8", "-c", code, example("plain").folder], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
