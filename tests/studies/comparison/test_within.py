"""A comparison that plays until its changes are known closely enough."""

import shutil
from unittest import mock

import pandas as pd
import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.runs import pool
from sim.runs.folder import RunFolder
from tests.places import SAMPLE

pytestmark = pytest.mark.usefixtures("without_pictures")

VARIANTS = {"base": {}, "quiet": {"rules": {"zone_faceoff_shot": False}}, "chart": {"rules": {"shootout": "chart"}}}
WITHIN = {"goals_per_game": 0.012, "home_win_share": "1%"}


def compare(out, **options):
    return sim.compare(league=SAMPLE, out=out, settings={"variants": VARIANTS}, **{"quiet": True} | options)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return compare(tmp_path_factory.mktemp("within"), within=WITHIN, workers=1)


def test_it_stops_at_the_first_look_that_reaches_every_margin(found, tmp_path):
    changes = found.changes("quiet", brief=True)
    assert changes["goals_per_game"].margin <= 0.012 and changes["home_win_share"].margin <= 0.01
    assert sim.load(found.folder).complete and sim.load(found.folder / "chart").seasons == found.seasons
    assert any(note.startswith("Every margin was reached") for note in sim.load(found.folder).notes)
    # Its sign was plain long before. The looks are 20 seasons apart.
    with pytest.warns(UserWarning, match=r"did not reach every margin: goals_per_game ± .* It would take about"):
        short = compare(tmp_path, within=WITHIN, seasons=len(found.seasons) - 20)
    assert short.complete and short.changes("quiet")["goals_per_game"].verdict == "changed"
    assert "did not reach" in (tmp_path / "report.html").read_text("utf-8")


def test_it_has_every_figure_of_a_comparison_of_that_many_seasons(found, tmp_path):
    plain = compare(tmp_path, seasons=len(found.seasons))
    pd.testing.assert_frame_equal(found.table, plain.table, check_exact=True)
    with pytest.raises(sim.InputError, match='play it again with detail = "box"'):
        found.runs["base"].table("skater_games")
    assert compare(tmp_path, within={"goals_per_game": 1}, resume=True).seasons == found.seasons
    assert len(sim.load(tmp_path / "base").skater_games)


@pytest.mark.slow
def test_neither_workers_nor_a_stop_nor_a_wider_margin_first_moves_the_end(found, tmp_path):
    assert len(compare(tmp_path, within={"goals_per_game": 0.1}, workers=3).seasons) == 20
    add_part = RunFolder.add_part

    def stop(folder, part, files):
        if folder.path.name == "quiet":
            raise KeyboardInterrupt
        add_part(folder, part, files)

    with mock.patch.object(RunFolder, "add_part", stop), pytest.raises(KeyboardInterrupt):
        compare(tmp_path, within=WITHIN, resume=True)
    with mock.patch.object(pool, "play_job", wraps=pool.play_job) as played:
        resumed = compare(tmp_path, within=WITHIN, resume=True, workers=3)
    pd.testing.assert_frame_equal(resumed.table, found.table, check_exact=True)
    assert min(call.args[0].part.first for call in played.call_args_list) == 21


def test_it_goes_on_by_a_number_of_seasons_too(found, tmp_path):
    longer = compare(shutil.copytree(found.folder, tmp_path / "out"), seasons=len(found.seasons) + 1, resume=True)
    assert longer.complete and not any("margin" in note for note in longer.notes)


def test_seasons_that_came_out_alike_stop_it_at_once_only_if_none_can_differ(tmp_path):
    def seasons(name, rules):
        settings = {"rules.fatigue_game_goals": 40, "variants": {"base": {}, name: {"rules": rules}}}
        options = {"league": SAMPLE, "out": tmp_path / name, "settings": settings, "quiet": True}
        found = sim.compare(within={"goals_per_game": 0.01}, **options)
        return len(found.seasons), found.changes(name)["goals_per_game"].show_change()

    assert seasons("chart", {"shootout": "chart"}) == (20, "0")
    # Nobody lets in 39 goals, but the settings do not show that.
    assert seasons("rare", {"fatigue_game_goals": 39}) == (200, "none seen")


def test_it_waits_for_a_rare_kind_of_attempt_and_says_what_it_cannot_measure(tmp_path):
    with pytest.warns(UserWarning, match="40 seasons did not reach .* with no interval yet"):
        compare(tmp_path / "rare", within={"shootout_conversion_shot:-1": "10%"}, seasons=40)
    with pytest.warns(UserWarning, match="cannot measure comeback_share"):
        settings = {"detail": "seasons"}
        sim.compare(league=SAMPLE, out=tmp_path / "none", within={"comeback_share": "1%"}, settings=settings)


def test_the_command_shows_the_margins_closing_and_waits_for_nothing_unmeasured(tmp_path):
    words = ["compare", "--league", str(SAMPLE), "--out", str(tmp_path), "--set", "season.playoffs=none"]
    done = CliRunner().invoke(app, [*words, "--within", "points=0.9", "--within", "series_length=0.1"])
    lines = [line.split() for line in done.stderr.splitlines() if "wanted 0.9" in line]
    assert done.exit_code == 0 and len(lines) > 1 and float(lines[0][4]) > 0.9 >= float(lines[-1][4])
    assert "It did not wait for series_length" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("within", "message"),
    [
        ({"goals_a_game": 0.1}, "did you mean goals_per_game"),
        *(({"goals_per_game": size}, "is not a number above 0") for size in (0, -1, "soon", None, float("nan"))),
        ({"goals_per_game": "1%"}, "it is not a share"),
        ({"home_win_share": 2}, "a share runs from 0 to 1"),
        (0.005, "is not margins by metric"),
    ],
)
def test_a_wrong_margin_is_explained_before_anything_is_written(tmp_path, within, message):
    with pytest.raises(sim.InputError, match=message):
        compare(tmp_path / "out", within=within)
    assert not (tmp_path / "out").exists()
