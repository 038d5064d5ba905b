from sim.files.config import read_setup
from sim.model.setup import differences
from tests.places import PROJECT, hockeysim, read_variants


def test_the_starter_configs_play_as_the_projects_own(tmp_path):
    assert hockeysim("init", tmp_path).returncode == 0
    for config in (PROJECT / "configs").glob("*.toml"):
        theirs, ours = read_variants(tmp_path / config.name), read_variants(config)
        assert list(theirs) == list(ours)
        for name, setup in theirs.items():
            assert setup.settings.league == ("builtin-modern" if config.stem == "modern" else str(tmp_path / "league"))
            assert differences(setup, ours[name]) == []


def test_a_change_to_the_charts_is_played_and_is_never_written_over(tmp_path):
    hockeysim("init", tmp_path)
    assert hockeysim("init", tmp_path).returncode == 0
    charts = tmp_path / "league/charts.toml"
    edited = charts.read_text(encoding="utf-8").replace("tries = [2, 5, 9, 13]", "tries = [1, 2, 3, 4]")
    charts.write_text(edited, encoding="utf-8")
    again = hockeysim("init", tmp_path)
    assert again.returncode == 2 and "charts.toml is already there" in again.stderr
    assert read_setup(tmp_path / "season.toml").charts["tendency"]["tries"] == [1, 2, 3, 4]
