"""The pages, in a real browser."""

import base64
import functools
import re
import shutil

import pytest

import sim
from tests.analysis.examples import NOTICE, ODD_NAMES, TRADED, as_odds, compared
from tests.places import SAMPLE, column

PHONE = {"width": 360, "height": 740}
ALWAYS = {"Standings", "Settings"}
PLAYED = {"Leaders", "Goals", "Team by team"}
CHART = {"base": {}, "chart": {"rules": {"shootout": "chart"}}}


@pytest.fixture(scope="module")
def report(example):
    return functools.cache(lambda name: sim.report(example(name)).path)


def assert_sound(page):
    """Every picture shows, no figure is missing, and a phone need not scroll the page sideways."""
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert not re.search(r"\b(nan|inf|None)\b", page.inner_text("body"))
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize(
    ("name", "sections", "has", "lacks"),
    [
        (
            "plain",
            PLAYED,
            ["Goals by minute", "Goals by score", "Games lost to injury", "Fresh and fatigued", "20 seasons"],
            [],
        ),
        ("no box scores", PLAYED, ["Final scores"], ["Goals by minute", "Games lost to injury", "Fresh and fatigued"]),
        ("ties", PLAYED, ["Best record"], ["Title", "Shootout tries", "OTL"]),
        pytest.param("partial", PLAYED, ["3 seasons of 6 (a partial run)"], [], marks=pytest.mark.slow),
        pytest.param("kept", PLAYED, ["The scores of 200 games stand"], [], marks=pytest.mark.slow),
        ("all kept", set(), ["0 games are left"], ["Top scorer"]),
        pytest.param("two teams", PLAYED, ["2\xa0teams"], [], marks=pytest.mark.slow),
        pytest.param("128 teams", PLAYED, ["Team T127"], [], marks=pytest.mark.slow),
        ("odd names", {*PLAYED, "Real against simulated"}, ["not a forecast", NOTICE, *ODD_NAMES], []),
    ],
)
def test_a_report_has_what_its_run_has(page, report, name, sections, has, lacks):
    page.goto(report(name).as_uri())
    assert set(page.locator("h2").all_text_contents()) == ALWAYS | sections
    text = page.text_content("header") + page.text_content("main") + page.text_content("footer")
    assert [words for words in has if words not in text] == []
    assert [words for words in lacks if words in text] == []
    assert page.locator("script").count() == 1
    assert_sound(page)


def test_the_figures_are_the_runs(page, report, example):
    run = example("plain")
    page.goto(report("plain").as_uri())
    means = run.standings.merge(run.teams).groupby("name")[["points", "champion"]].mean()
    means = means.loc[column(page, "standings", "Team")]
    assert column(page, "standings", "Pts") == [f"{points:.1f}" for points in sorted(means.points, reverse=True)]
    assert column(page, "standings", "Title") == list(map(as_odds, means.champion))
    assert as_odds(means.champion.max()) + " ± " in page.locator(".headlines li").first.inner_text()
    assert (column(page, "skaters", "Skater")[0], column(page, "skaters", "Team")[0]) == (TRADED, "ASH/BAY")
    best = run.goalie_seasons.groupby("player_id").sum(numeric_only=True).nlargest(1, "wins").iloc[0]
    assert column(page, "goalies", "GAA")[0] == f"{best.goals_against * 3600 / best.toi_s:.2f}"
    assert "seed\xa01" in page.inner_text("header")
    assert str(run.folder.parent) not in page.content()


def test_divisions_rate_leaders_and_lines_are_the_runs(page, report, example):
    run = example("plain")
    page.goto(report("plain").as_uri())
    tables = page.locator("[id^=division-]").count()
    listed = [frozenset(column(page, f"division-{number + 1}", "Team")) for number in range(tables)]
    assert set(listed) == {frozenset(names) for _, names in run.teams.groupby(["conference", "division"])["name"]}

    goalies, skaters = (
        table.drop(columns="team").merge(run.players).groupby("name").sum(numeric_only=True)
        for table in (run.goalie_seasons, run.skater_seasons)
    )
    saved = (1 - goalies.goals_against / goalies.shots_against)[goalies.games >= 0.3 * goalies.games.max()]
    assert column(page, "saves", "Goalie")[:3] == list(saved.nlargest(3).index)
    seconds = (skaters.toi_s / skaters.games)[column(page, "ice-time", "Skater")[0]]
    assert column(page, "ice-time", "TOI")[0] == "{}:{:02}".format(*divmod(round(seconds), 60))

    assert page.locator(".compact").count() == len(run.teams)
    places = column(page, "lines-1", "Line")
    assert places[:9] + places[-5:-1] == [f"{line}{spot}" for line in "123" for spot in ("LW", "C", "RW")] + [
        f"{pair}{spot}" for pair in "12" for spot in ("LD", "RD")
    ]
    first = run.teams.sort_values("name").team.iloc[0]
    depth = {card.name: card.depth for card in run.setup.league.skaters if card.team == first}
    ranks = [depth[name] for name in column(page, "lines-1", "Skater")]
    assert max(ranks[:3]) <= min(ranks[3:6]) and max(ranks[3:6]) <= min(ranks[6:9])  # rule 2.2


def test_tables_sort_by_value_and_by_keyboard(page, report):
    page.goto(report("plain").as_uri())
    plus_minus = page.locator("#skaters").get_by_role("button", name="+/−")
    for falling in (True, False):
        plus_minus.click()
        values = [float(text.replace("−", "-")) for text in column(page, "skaters", "+/−")]
        assert values == sorted(values, reverse=falling)
    assert values[0] < 0 < 10 < values[-1]  # as text they would be in another order
    page.locator("#standings").get_by_role("button", name="Team").press("Enter")
    assert column(page, "standings", "Team") == sorted(column(page, "standings", "Team"))
    assert page.locator("#standings [aria-sort=ascending]").all_text_contents() == ["Team"]


def test_nothing_is_cut_off_in_print(page, report):
    page.goto(report("odd names").as_uri())
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_names_stay_text_in_the_pictures(report):
    pictures = re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', report("odd names").read_text("utf-8"))
    points = base64.b64decode(pictures[0]).decode()
    assert ODD_NAMES[1] in points
    assert "&lt;script&gt;" in points


def test_one_season_has_its_champion_and_its_series(page, example, tmp_path):
    run = sim.load(shutil.copytree(example("modern").folder, tmp_path / "run"))
    page.goto(sim.report(run, season=2).path.as_uri())
    teams = run.standings.query("season == 2").merge(run.teams).sort_values("league_rank")
    champion = teams[teams.champion].iloc[0]
    assert column(page, "standings", "Team") == list(teams["name"])
    assert column(page, "standings", "Pts") == [str(points) for points in teams.points]
    assert sorted(column(page, "standings", "Playoffs")) == [
        "Champion",
        "Final",
        *["Round 1"] * 2,
        *["Round 2"] * 2,
        "–",
        "–",
    ]
    assert column(page, "series", "Round") == ["Final", "Round 2", "Round 2", "Round 1", "Round 1"]
    assert column(page, "series", "Winner")[0] == champion["name"]
    final = run.games.query("season == 2 and playoff_round == 3")
    assert column(page, "series", "Games")[0] == f"4–{len(final) - 4}"
    assert "Season 2 of 3" in page.inner_text("header")
    assert_sound(page)


def test_a_comparison_shows_its_findings_and_draws_its_intervals(page, tmp_path):
    comparison = compared(tmp_path, CHART)
    page.goto(sim.report(comparison).path.as_uri())
    assert page.locator(".findings li").all_text_contents() == [
        "rules.shootout: base → chart",
        *comparison.findings["chart"],
    ]
    assert column(page, "figures-1-1", "Change")[0] == "0"  # goals a game
    assert column(page, "figures-1-5", "Verdict")[0] == "changed"  # shootout conversion

    points = comparison.table.query("variant == 'chart' and metric.str.startswith('points:')")
    codes = comparison.runs["base"].teams.set_index("name").team
    best = points.set_index("metric").loc["points:" + codes[column(page, "teams-1", "Team")[0]]]
    assert best.difference == pytest.approx(points.difference.max())
    reach = int(re.search(r"\d+", page.inner_text("#teams-1 th.drawn"))[0])
    track, line = (page.locator(f"#teams-1 .{part}").first.bounding_box() for part in ("track", "line"))
    ends = [(2 * (x - track["x"]) / track["width"] - 1) * reach for x in (line["x"], line["x"] + line["width"])]
    assert ends == pytest.approx([best.low, best.high], abs=0.02 * reach)
    assert_sound(page)


@pytest.mark.parametrize(
    "settings", [{"seasons": 1}, {"seasons": 2, "detail": "seasons", "season.playoffs": "none"}], ids=["one", "bare"]
)
def test_a_comparison_of_unlike_leagues_and_rules(page, example, tmp_path, settings):
    odd, small = (example(name).folder / "league" for name in ("odd names", "two teams"))
    variants = {"odd": {"league": odd}, "ties": {"rules": {"shootout": "none"}}, "small": {"league": small}}
    page.goto(sim.report(compared(tmp_path, variants, **settings)).path.as_uri())
    assert page.inner_text("h1") == ODD_NAMES[0]
    assert NOTICE in page.inner_text("footer")
    assert page.locator("#teams-1").count() == 1
    assert page.locator("#teams-2").count() == 0  # no team is in both
    assert not [path for path in (odd.parent, SAMPLE.parent) if str(path) in page.content()]
    assert_sound(page)


def test_out_replaces_only_an_earlier_report(example, tmp_path):
    run, out = example("all kept"), tmp_path / "mail" / "week.html"
    for _ in range(2):
        written = sim.report(run, out=out)
    assert written.path == out and "&lt;h2&gt;Standings" in written._repr_html_()
    out.write_text("my own page")
    with pytest.raises(sim.InputError, match="overwrite=True"):
        sim.report(run.folder, out=out)
    assert out.read_text() == "my own page"
