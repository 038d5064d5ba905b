"""Real seasons, made and replayed as a user would, and held to the card maker's limits. `-s` shows the figures."""

from statistics import median

import pytest

import sim
from sim.analysis.accuracy import accuracy
from sim.cardmaker.fit import CardMaker
from sim.files.league import read_league
from tests.cardmaker.test_fit import unfitted
from tests.places import PROJECT, SHARED, hockeysim, needs_shared

slow = pytest.mark.slow


def within(share):
    return -share, share


# Each figure's least and most: for recent seasons, and for the Databank's.
LIMITS = {
    "goals": (within(0.01), within(0.02)),
    "shots": (within(0.02), within(0.05)),
    "pim": (within(0.02), within(0.05)),
    "assists_per_goal": (within(0.02), within(0.05)),
    "pp_goals": (within(0.04), within(0.08)),
    "sh_goals": (within(0.15), within(0.2)),
    "power_plays": ((2.8, 3.2), within(0.12)),
    "skater_goals": ((0, 1), (0, 1.5)),
    "skater_assists": ((0, 2), (0, 3)),
    "top_ten_assists": (within(0.05), within(0.1)),
    "skater_shots": ((0, 8), (0, 14)),
    "skater_pim": ((0, 3), (0.95, 1)),
    "skater_plus_minus": ((0.85, 1), (0.85, 1)),
    "goalie_save_pct": ((0, 0.003), (0, 0.006)),
    "team_goals_for": ((0, 4), (0, 10)),
    "team_goals_against": ((0, 4), (0, 10)),
    "team_points": ((0.92, 1), (0.94, 1)),
    "shootout_conversion": ((0.3, 0.35), None),
}
RECENT, OLDER = ({key: limits[era] for key, limits in LIMITS.items() if limits[era]} for era in range(2))
# The house rules as written have no empty nets, so the goalies allow those goals too.
AS_WRITTEN = {key: limit for key, limit in RECENT.items() if key != "goalie_save_pct"}
NO_SHOTS_AGAINST = {key: limit for key, limit in OLDER.items() if key != "goalie_save_pct"}
# Under modern.toml plus/minus conflicts with what a card is worth, and gives way: see docs/making-cards.md.
WITH_WORTH = RECENT | {"skater_plus_minus": (0.8, 1)}
MODERN = ["--config", PROJECT / "configs" / "modern.toml"]
VINTAGE = ["--config", PROJECT / "configs" / "vintage.toml"]


def two_errors(count):
    return within(2 / count**0.5)


def as_it_went(ties, shutouts):
    counts = {"ties": two_errors(ties), "goalie_shutouts": two_errors(shutouts), "empty_net_goals": within(0.2)}
    return OLDER | counts | {"top_ten_plus_minus": within(0.25), "left_out": (0, 0)}


def tables(season):
    folder = SHARED / "data" / f"nhl-{season}"
    return [word for name in ("skaters", "goalies", "schedule") for word in (f"--{name}", folder / f"{name}.csv")]


def databank(season):
    return ["--databank", SHARED / "data" / "databank", "--season", season]


@needs_shared
@pytest.mark.parametrize(
    ("source", "limits"),
    [
        pytest.param(tables("2023-24") + MODERN, WITH_WORTH, id="2023-24 modern", marks=slow),
        pytest.param(tables("2025-26") + MODERN, WITH_WORTH, id="2025-26 modern", marks=slow),
        pytest.param(tables("2023-24"), AS_WRITTEN, id="2023-24 as written", marks=slow),
        pytest.param(tables("2025-26"), AS_WRITTEN, id="2025-26 as written", marks=slow),
        pytest.param(databank("1974-75"), NO_SHOTS_AGAINST, id="1974-75", marks=slow),
        pytest.param(databank("1985-86"), OLDER, id="1985-86", marks=slow),
        pytest.param(databank("2003-04"), OLDER, id="2003-04", marks=slow),
        pytest.param(databank("1985-86") + VINTAGE, as_it_went(79, 50), id="1985-86 vintage"),
        pytest.param(databank("2003-04") + VINTAGE, as_it_went(170, 191), id="2003-04 vintage", marks=slow),
    ],
)
def test_a_season_comes_out_as_it_did(tmp_path, source, limits):
    made = hockeysim("make-league", *source, "--out", tmp_path / "league")
    assert made.returncode == 0, made.stderr
    league = read_league(tmp_path / "league")
    assert median(card.shot_stars for card in league.skaters if card.real.get("games", 0) >= 40) == 1
    assert median(card.save_stars for card in league.goalies if card.real.get("games", 0) >= 20) == 1.5
    assert bool(league.notice) == ("--databank" in source) and league.notice.strip() in made.stdout
    suits = "configs/vintage.toml" if "--databank" in source else "configs/modern.toml"
    assert (suits in made.stdout) == ("--config" not in source)

    light = {"detail": "seasons"}
    run = sim.run(league=tmp_path / "league", seasons=250, out=tmp_path / "run", settings=light, quiet=True)
    figures = accuracy(run).set_index("key").value
    print(figures.round(4).to_dict())
    assert not {key: figures[key] for key, (least, most) in limits.items() if not least <= figures[key] <= most}


@needs_shared
@pytest.mark.parametrize(
    ("season", "settings", "three_on_three"),
    [("2014-15", {}, False), ("2014-15", {"rules.open_ice_overtime": True}, True), ("2015-16", {}, True)],
)
def test_three_on_three_came_in_2015_16(tmp_path, monkeypatch, season, settings, three_on_three):
    monkeypatch.setattr(CardMaker, "fit", lambda maker, *_: unfitted(maker))
    made = sim.make_league(
        tmp_path, databank=SHARED / "data/databank", season=season, config=MODERN[1], settings=settings, quiet=True
    )
    rules = read_league(made.folder).settings["rules"]
    assert rules["open_ice_overtime"] == three_on_three == ("not three on three" not in " ".join(made.summary))
    assert {"play_for_the_point_cards", "overtime_push"} <= rules.keys()  # they are fitted, with no schedule
