import json
import shlex
import tomllib

import pandas as pd
import pytest
from playwright.sync_api import expect

import sim
from sim.model.charts import CHARTS
from sim.model.settings import FILES, Rules
from tests.app.running import SEASONS, finished, fits_a_phone
from tests.places import PROJECT, hockeysim


@pytest.fixture(autouse=True)
def nothing_changed(app):
    (app.folder / "rules-in-hand.toml").write_text(f'league = "sample"\nseasons = {SEASONS}\n')


def in_hand(app):
    config = tomllib.loads((app.folder / "rules-in-hand.toml").read_text("utf-8"))
    return {key: value for key, value in config.items() if key not in ("format", "league", "seasons")}


def row(tab, label):
    return tab.locator("tr", has=tab.get_by_role("rowheader", name=label, exact=True)).first.locator("td")


def test_one_click_compares_the_chart_and_its_command_does_the_same(app, tab):
    tab.get_by_role("button", name="Compare them").dblclick()
    assert "More goals?" in finished(tab).inner_text() and fits_a_phone(tab)
    assert "“Shootouts”: base → chart" in finished(tab).inner_text()
    assert [path.name for path in app.folder.glob("results/shootout*")] == ["shootout-chart"]
    _, *words = shlex.split(tab.locator(".command code").text_content())
    assert hockeysim(*words, "--out", "again", "--quiet", cwd=app.folder).returncode == 0
    tables = (sim.load(app.folder / name).table for name in ("results/shootout-chart", "again"))
    pd.testing.assert_frame_equal(*tables)


def test_every_rule_and_every_shipped_file_is_there_in_words(tab):
    text = tab.locator("main").text_content()
    for name, field in Rules.model_fields.items():
        assert name in FILES or (field.description in text and tab.locator(f'label[for="change-rules.{name}"]').count())
    shipped = sorted(path.stem for path in PROJECT.glob("configs/rules/*.py"))
    assert tab.eval_on_selector_all('[name="file"]', "boxes => boxes.map(box => box.value)") == shipped
    assert "_" not in " ".join(tab.locator("label").all_text_contents()) and fits_a_phone(tab)


def test_a_change_shows_its_effect_and_a_mistake_loses_nothing(app, tab):
    tab.get_by_label("Length of overtime").fill("99")
    tab.get_by_label("Shootouts", exact=True).select_option("none")
    expect(tab.locator(".setting", has_text="Length of overtime")).to_contain_text("not a whole number from 0 to 30")
    assert in_hand(app) == {}
    tab.get_by_label("Length of overtime").fill("0")
    tab.keyboard.press("Enter")
    expect(tab.locator("#changes")).to_contain_text("Length of overtime: 0")
    finished(tab)
    assert in_hand(app) == {"rules": {"shootout": "none", "overtime_cards": 0}}
    assert row(tab, "Games with a shootout").nth(1).inner_text() == "0.0%" and not tab.locator(".fault").count()
    tab.get_by_label("Save these rules as").fill("No/extras")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Save these rules as")).to_have_value("No/extras")
    expect(tab.locator(".fault")).to_contain_text("will not do")
    tab.get_by_label("Save these rules as").fill("Ties")
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Compare", exact=True).click()
    assert "There are no shootouts" in finished(tab).inner_text()
    assert list(sim.load(app.folder / "results/ties-against-base").runs) == ["base", "ties"]


def test_a_new_change_takes_the_place_of_the_work_in_hand(app, tab):
    tab.get_by_label("Seasons to play").fill("20000")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    tab.get_by_label("Three-on-three overtime").press("Space")
    expect(tab.locator(".so-far")).to_contain_text("±", timeout=120_000)
    tab.get_by_label("Shootouts", exact=True).select_option("none")
    expect(row(tab, "Games with a shootout").nth(1)).to_have_text("0.0%", timeout=60_000)
    tab.get_by_role("button", name="Stop").click()
    assert "stopped before the end" in finished(tab).inner_text()
    played = json.loads((app.folder / "results/effect-of-the-rules-in-hand/mine/run.json").read_text())
    assert (played["complete"], played["settings"]["rules"]["shootout"]) == (False, "none")


def test_a_shipped_rule_is_ticked_and_given_its_number(app, tab):
    tab.get_by_text("More house rules").click()
    tab.get_by_label("Home ice", exact=True).check()
    tab.get_by_label("Home bonus").fill("20")
    tab.keyboard.press("Tab")
    expect(tab.locator("#changes")).to_contain_text("Home bonus: 20")
    finished(tab)
    before, now = (float(row(tab, "Home wins").nth(n).inner_text().rstrip("%")) for n in (0, 1))
    assert now > before + 5 and in_hand(app)["house"] == {"home_bonus": 20}


def test_a_chart_is_edited_as_a_chart_and_its_odds_follow(app, tab):
    tab.get_by_role("link", name="Charts").click()
    # Of 36 rolls, 6 are a GOAL and 6 a SAVE, and the other 24 score on four faces of six.
    blank_on_blank = row(tab, "blank").nth(2)
    expect(blank_on_blank).to_have_text(f"{(6 + 24 * 4 / 6) / 36:.1%}")
    tab.get_by_label("7, Approach").select_option("SAVE")
    expect(blank_on_blank).to_have_text(f"{24 * 4 / 6 / 36:.1%}")
    tab.get_by_role("button", name="Switch it").click()
    finished(tab)
    assert in_hand(app) == {"rules": {"shootout": "chart"}, "charts": {"net_approach": {"rolls": {"7": "SAVE"}}}}
    tab.get_by_label("Chart", exact=True).select_option("penalty")
    tab.get_by_label("D, Minor").fill("10")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("adds up to 11")
    tab.get_by_label("D, Fight").fill("9")
    tab.keyboard.press("Enter")
    expect(tab.locator("#exact-odds tr").last).to_have_text("D50%5%45%0%")
    assert fits_a_phone(tab)
    tab.get_by_role("button", name="Print the kit").click()
    assert "12-20" in finished(tab).frame_locator("iframe").locator(".chart", has_text="Misconduct").first.inner_text()


def test_every_chart_comes_back_from_its_form_as_it_was(app):
    for table in CHARTS.cells:
        fields = app.get("/rules/charts", chart=table).form("change_chart")
        assert app.post(f"/rules/charts?chart={table}", **fields).status == 303 and in_hand(app) == {}, table
    fields = app.get("/rules/charts", chart="split_deck").form("change_chart")
    del fields["charts.split_deck.cards.1.one_assist"]
    app.done("/rules/charts?chart=split_deck", **fields)
    assert in_hand(app) == {"charts": {"split_deck": {"cards": {"1": {"one_assist": False}}}}}


def test_a_result_is_asked_for_and_kept(app, tab):
    tab.get_by_role("link", name="Ask for a result").click()
    tab.get_by_label("I want").select_option("shootout_odds")
    tab.get_by_label("to be").first.fill("lots")
    tab.get_by_role("button", name="Find the change").click()
    expect(tab.locator(".fault")).to_contain_text("'lots' is not a figure")
    assert fits_a_phone(tab)
    tab.get_by_label("to be").first.fill("33 to 37")
    tab.keyboard.press("Enter")
    assert "Every target is met" in finished(tab).inner_text() and tab.locator(".chart mark").count()
    assert "--target shootout_odds=33..37% --free charts.net_approach" in tab.locator(".command code").text_content()
    tab.get_by_label("Save these rules as").fill("Harder")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    kept = sim.compare(
        settings={"variants.base": {}, "variants.kept.config": app.folder / "Harder.toml"},
        league=app.folder / "sample",
        seasons=1,
        out=app.folder.parent / "kept",
        quiet=True,
    )
    assert 0.33 <= kept.changes("kept")["shootout_odds"].mean <= 0.37


def test_a_dial_is_swept(app, tab):
    tab.get_by_role("link", name="Sweep").click()
    tab.get_by_label("Values").fill("0, 30")
    tab.keyboard.press("Enter")
    assert finished(tab).get_by_alt_text("Plot: Goals a game").is_visible() and fits_a_phone(tab)
    assert sim.load(app.folder / "results/length-of-overtime").vary == {"rules.overtime_cards": [0, 30]}


def test_the_rules_page_works_without_scripts(app, browser):
    tab = browser.new_context(java_script_enabled=False).new_page()
    tab.goto(app.address)
    tab.get_by_label("Shootout rounds").fill("5")
    with tab.expect_navigation():
        tab.get_by_label("Shootout rounds").press("Enter")
    assert in_hand(app) == {"rules": {"shootout_rounds": 5}}
    assert "Findings".lower() in app.finished("/").words
    tab.context.close()
