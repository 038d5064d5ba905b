import subprocess
import sys

import pandas as pd
import pytest

from sim.display.terminal import printable
from sim.model.words import percent
from tests.places import PROJECT, SAMPLE, hockeysim


def test_help_loads_nothing_heavy():
    script = "import sys, sim.cli; print(*{'numpy', 'numba', 'pandas', 'pyarrow', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "rules.shotout=chart"], "did you mean rules.shootout"),
        (["--set", "rules.shootout"], "KEY=VALUE"),
        (["--seasons", "0"], "seasons = 0"),
        (["--seasons", "many"], "--seasons"),
        (["--workers", "0"], "workers = 0"),
        (["--league", "nowhere"], "no such folder"),
        (["nothing.toml"], "nothing.toml"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, message, tmp_path):
    refused = hockeysim("run", *arguments, cwd=tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert message in refused.stderr and "Traceback" not in refused.stderr
    assert not list(tmp_path.iterdir())


def test_ctrl_c_before_anything_is_written_does_not_advise_resuming(tmp_path):
    script = "import sim, sim.cli\ndef stopped(*_, **__): raise KeyboardInterrupt\nsim.run = stopped\nsim.cli.main()"
    done = subprocess.run([sys.executable, "-c", script, "run"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (130, "Stopped. Nothing had been written.")


def test_the_first_command_works_twice(tmp_path):
    for _ in range(2):
        played = hockeysim("run", PROJECT / "configs/season.toml", "--overwrite", "--seasons", 2, cwd=tmp_path)
        assert played.returncode == 0
        assert "2/2" in played.stderr and "Playoffs" in played.stdout
    assert (tmp_path / "results/season/run.json").exists()


def test_classic_games_end_after_sixty_minutes_and_quiet_prints_nothing(tmp_path):
    played = hockeysim("run", PROJECT / "configs/classic.toml", "--league", SAMPLE, "--quiet", cwd=tmp_path)
    assert (played.returncode, played.stdout, played.stderr) == (0, "", "")
    assert set(pd.read_parquet(tmp_path / "results/classic/games").query("playoff_round == 0").ending) == {"REG", "TIE"}


def test_a_run_says_which_settings_it_did_not_use(tmp_path):
    unused = ["--set", "season.games=3", "--set", "variants.mine.rules.injuries=false"]
    played = hockeysim("run", "--league", SAMPLE, "--seasons", 1, *unused, cwd=tmp_path)
    assert played.returncode == 0
    assert "season.games = 3 is not used" in played.stdout
    assert "The variants are not played" in played.stdout


def test_control_codes_do_not_reach_the_terminal():
    assert printable("a\x1b[31m\rb\n") == "a\ufffd[31m\ufffdb\n"


def test_a_small_chance_is_not_rounded_to_none():
    assert [percent(share) for share in (0, 0.0001, 0.5, 0.9999, 1)] == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]
