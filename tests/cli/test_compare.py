import re

import pytest

import sim
from sim.files.config import read_setup
from sim.model.setup import differences
from tests.places import PROJECT, SAMPLE, hockeysim, read_variants

CONFIGS = PROJECT / "configs"


def test_with_no_arguments_it_answers_gambrill_and_then_gives_a_table(tmp_path):
    done = hockeysim("compare", "--seasons", 10, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = " ".join(done.stdout.split())
    expected = [
        "scissors players? Yes.",
        "More goals? Yes.",
        "29.5% to 33.7%",
        "drama?",
        "stay exactly the same",
        "skill",
    ]
    expected += ["rules.shootout: base → chart", "Shootout conversion", "rules.penalty_shot: base → chart"]
    assert sorted(expected, key=text.index) == expected
    lines = done.stdout.splitlines()
    assert max(map(len, lines)) <= 80 and len(lines) < 90
    written = {path.name for path in (tmp_path / "results" / "compare").iterdir()}
    assert written >= {"base", "chart", "chart-and-penalty-shots", "comparison.parquet", "report.html"}


def test_a_variant_that_changes_nothing_is_warned_of_even_when_quiet(tmp_path):
    (tmp_path / "same.toml").write_text("[variants.base]\n[variants.mine]\nrules.fatigue = true\n")
    done = hockeysim("compare", "same.toml", "--league", SAMPLE, "--seasons", 2, "--quiet", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "warning: Variant mine does not differ from base" in done.stderr
    assert sim.load(tmp_path / "results" / "same").findings["mine"] == [
        "Every figure that both have is exactly as in base."
    ]


def test_a_trade_is_told_in_points_and_playoff_odds_with_its_usage(tmp_path):
    variants = {"base": {}, "trade": {"moves": [{"player": "Sami Oak", "to": "DUN"}]}}
    settings = {"variants": variants, "detail": "seasons"}
    played = sim.compare(league=SAMPLE, seasons=100, out=tmp_path, settings=settings, quiet=True)
    assert re.search(r"\(DUN\): \+[\d.]+ ± [\d.]+ points a season; playoff odds", played.findings["trade"][0])
    assert "(FJO): " in played.findings["trade"][1]
    assert played.changes("trade")["points:DUN"].low > 0  # the best goalie goes to the team with the worst
    assert {"points:DUN", "playoff_odds:FJO"} <= set(played.changes("trade", brief=True))
    assert any(note.startswith("trade: Sami Oak moves from FJO to DUN. He is number") for note in played.notes)
    loaded = sim.load(tmp_path)
    assert (loaded.findings, loaded.notes, loaded.differences) == (played.findings, played.notes, played.differences)


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.toml")), ids=lambda config: config.name)
def test_every_config_loads_and_each_variant_changes_something(config):
    assert read_setup(config).settings.out.name == config.stem
    if "[variants." in config.read_text(encoding="utf-8"):
        baseline, *others = read_variants(config).values()
        assert all(differences(baseline, other) for other in others)


def test_the_shootout_config_is_the_default_comparison():
    default, config = read_variants(), read_variants(CONFIGS / "shootout.toml")
    assert list(default) == list(config)
    assert not any(differences(default[name], config[name]) for name in default)
