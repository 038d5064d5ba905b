"""`refit = true`, on two teams: one league with statistics on its cards, and the same cards without."""

from dataclasses import replace

import pytest

import sim
from sim.cardmaker.fit import CardMaker
from sim.cardmaker.league import save_league
from sim.files.league import read_league, write_league
from tests.places import PROJECT

pytestmark = pytest.mark.usefixtures("without_pictures")

LIVELY = {"rules": {"goal_split_bonus": 4, "long_change": 20, "open_ice_overtime": True}}
VARIANTS = {"base": {}, "printed": LIVELY, "refitted": LIVELY | {"refit": True}}


def two_teams(folder, real=True):
    league = read_league("builtin")
    codes = [team.team for team in league.teams[:2]]
    teams, skaters, goalies = (
        tuple(replace(one, real=one.real if real else {}) for one in group if one.team in codes)
        for group in (league.teams, league.skaters, league.goalies)
    )
    skaters = (replace(skaters[0], shootout_order=1, own={"grit": "3"}), *skaters[1:])
    write_league(replace(league, teams=teams, skaters=skaters, goalies=goalies, settings={}), folder)
    return folder


def compare(folder, variants=VARIANTS, **options):
    settings = {"variants": variants, "detail": "seasons", "season.playoffs": "none"}
    options = {"league": folder / "league", "seasons": 150, "quiet": True} | options
    return sim.compare(out=folder / "out", settings=settings, **options)


@pytest.fixture(scope="module", params=[True, False], ids=["statistics", "none"])
def compared(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("refit")
    two_teams(folder / "league", request.param)
    return folder, compare(folder), request.param


def goals(run):
    return run.skater_seasons.groupby("player_id").expected_goals.mean()


def test_scoring_is_held_to_the_statistics_or_else_to_the_baseline(compared):
    folder, comparison, real = compared
    base, printed, refitted = (goals(comparison.runs[name]) for name in VARIANTS)
    wanted = base * 0 + [card.real["goals"] for card in read_league(folder / "league").skaters] if real else base
    assert printed.sum() > 1.15 * base.sum()
    assert refitted.sum() == pytest.approx(wanted.sum(), rel=0.015)
    assert ((refitted - wanted) ** 2).mean() ** 0.5 < 1


def test_the_findings_say_which_reading_they_give(compared):
    printed, refitted = (" ".join(map(str, compared[1].findings[name])) for name in ("printed", "refitted"))
    assert "add refit = true" in printed and "were fitted again" not in printed
    assert "were fitted again for this variant" in refitted and "add refit = true" not in refitted


def test_the_run_keeps_the_league_with_its_rules_and_what_the_user_wrote(compared, tmp_path):
    folder = compared[0]
    kept, before = read_league(folder / "out/refitted/league"), read_league(folder / "league")
    assert kept.settings["rules"] == kept.fitted_under == LIVELY["rules"] and kept.charts == before.charts
    assert kept.skaters != before.skaters
    assert (kept.skaters[0].shootout_order, kept.skaters[0].own) == (1, {"grit": "3"})
    sim.print_cards(folder / "out/refitted/league", tmp_path / "cards.html")
    assert "Add 20 in the second period." in (tmp_path / "cards.html").read_text(encoding="utf-8")


def test_nothing_is_fitted_to_resume_or_to_refuse(compared, monkeypatch):
    folder = compared[0]
    monkeypatch.delattr(CardMaker, "fit")
    with pytest.raises(sim.InputError, match="already holds a comparison"):
        compare(folder)
    with pytest.raises(sim.InputError, match="long_change was 20 and is now 0"):
        compare(folder, VARIANTS | {"refitted": {"refit": True, "rules": {"goal_split_bonus": 4}}}, resume=True)
    assert len(compare(folder, seasons=151, resume=True).runs["refitted"].seasons) == 151


def test_cards_with_no_statistics_stay_as_they_are_under_their_own_rules(tmp_path):
    league = two_teams(tmp_path / "league", real=False)
    run = sim.run(league=league, seasons=1, out=tmp_path / "run", settings={"refit": True}, quiet=True)
    assert run.setup.league.players == read_league(league).players


def test_two_fits_differ_by_luck_and_many_seasons_make_no_finding_of_that(tmp_path):
    two_teams(tmp_path / "league")
    again = {"refit": True, "rules": {"random_line_order": False}}  # it moves the dice, and favours nobody
    found = compare(tmp_path, {"base": {"refit": True}, "again": again}, seasons=3000)
    clear = {name for name, change in found.changes("again").items() if change.verdict == "changed"}
    assert not {name for name in clear if name == "goals_per_game" or found.metrics[name].group == "teams"}
    goals, dice_alone = found.changes("again")["goals_per_game"], found.table.set_index(["variant", "metric"])
    assert goals.margin > dice_alone.high["again", "goals_per_game"] - goals.difference


def test_a_refit_keeps_what_an_edit_did_to_a_card(tmp_path):
    save_league(league := read_league(two_teams(tmp_path / "plain")), tmp_path / "league")
    sniper = replace(league.skaters[0], inside=("GOAL",) * 11)
    write_league(replace(league, skaters=(sniper, *league.skaters[1:])), tmp_path / "league")
    found = compare(tmp_path, {"base": {}, "refitted": {"refit": True, "rules": {"long_change": 3}}})
    assert goals(found.runs["refitted"])[0] > 1.5 * sniper.real["goals"]
    assert any("have been edited" in note for note in found.notes)


def test_a_study_that_cannot_refit_says_so(tmp_path):
    with pytest.raises(sim.InputError, match="refit = true is only for run, compare and print-cards"):
        sim.sweep(vary={"rules.dump_in": [0, 1]}, settings={"refit": True}, out=tmp_path / "sweep")


@pytest.mark.slow
def test_the_built_in_league_keeps_its_scoring_under_modern_toml(tmp_path):
    options = {"league": "builtin", "out": tmp_path, "quiet": True, "settings": {"refit": True, "detail": "seasons"}}
    run = sim.run(PROJECT / "configs/modern.toml", seasons=20, **options)
    assert goals(run).sum() / 1312 == pytest.approx(2 * 3.06, abs=0.05)  # the invented season's
    again = sim.run(PROJECT / "configs/modern.toml", seasons=21, resume=True, **options)
    assert again.setup.league.skaters == run.setup.league.skaters != read_league("builtin").skaters
