"""`make-league --from`."""

from dataclasses import replace
from itertools import zip_longest

import pytest

import sim
from sim.cardmaker import draft as drafting
from sim.cardmaker.picks import prospects, snake_draft
from sim.files.grid import as_csv
from sim.files.league import league_files, read_league
from sim.files.writer import write_files
from sim.model.rosters import group_of
from tests.places import SAMPLE

LEAGUE = read_league(SAMPLE)
TEAMS = {"Ice Dogs": "ASH", "Ice Cats": "BAY", "Wolves": "DUN"}
PICKS = [[team, card.name] for team, code in TEAMS.items() for card in LEAGUE.players if card.team == code]
STAR = LEAGUE.skaters[0]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The sample, in which ASH's first skater went to HIL after 30 games, and its last outscored all the others."""
    last = [card for card in LEAGUE.skaters if card.team == "ASH"][-1]
    skaters = [replace(card, real={"goals": 50 if card is last else 1, "games": 80}) for card in LEAGUE.skaters]
    skaters[0] = replace(skaters[0], games=30, last_game=30, pim=10)
    skaters.append(replace(skaters[0], team="HIL", games=50, first_game=31, last_game=None, pim=20))
    season = {"playoffs": "league", "playoff_teams": 8, "best_of": [3, 5, 7]}
    folder = tmp_path_factory.mktemp("1990-91")
    write_files(folder, league_files(replace(LEAGUE, name="Old", skaters=tuple(skaters), settings={"season": season})))
    return folder


def drafted(folder, sources, rows, header=("Team", "Player")):
    (folder / "rosters.csv").write_bytes(as_csv(header, rows))
    return read_league(sim.make_league(folder / "league", from_leagues=sources, rosters=folder / "rosters.csv").folder)


def test_a_traded_man_is_one_card_and_all_is_ranked_afresh(source, tmp_path):
    league = drafted(
        tmp_path, source, [[team.upper() if n % 2 else team, name.lower()] for n, (team, name) in enumerate(PICKS)]
    )
    assert [team.team for team in league.teams] == ["ID", "IC", "WOL"]
    (star,) = (card for card in league.skaters if card.name == STAR.name)
    assert (star.games, star.pim, star.first_game, star.last_game) == (80, 30, None, None)
    dogs = [card for card in league.skaters if card.team == "ID"]
    assert sorted(card.depth for card in dogs) == sorted(card.pp_depth for card in dogs) == [*range(1, len(dogs) + 1)]
    assert dogs[0].depth == 1 and dogs[0].name == [card for card in LEAGUE.skaters if card.team == "ASH"][-1].name
    assert not any(card.real for card in (*league.players, *league.teams))
    run = sim.run(league=tmp_path / "league", seasons=1, out=tmp_path / "run", quiet=True)
    assert (run.standings.playoff_round > 0).sum() == 2 and run.standings.champion.sum() == 1


def test_a_column_for_each_team_is_read_the_same(source, tmp_path):
    columns = [[name for team, name in PICKS if team == each] for each in TEAMS]
    assert drafted(tmp_path, source, zip_longest(*columns), header=list(TEAMS)) == drafted(tmp_path, source, PICKS)


def test_a_misspelt_name_is_taken_for_the_nearest(source, tmp_path):
    with pytest.warns(UserWarning, match=f"row 2: took '{STAR.name}x' for {STAR.name}"):
        league = drafted(tmp_path, source, [["Ice Dogs", f"{STAR.name}x"], *PICKS[1:]])
    assert STAR.name in [card.name for card in league.skaters]


def test_seasons_may_be_mixed(source, tmp_path):
    with pytest.raises(sim.InputError, match=rf"row 2: '{STAR.name}' could be {STAR.name} \(HIL \w+ Old\) or"):
        drafted(tmp_path, [source, SAMPLE], PICKS)
    rows = [[*pick, "old"] for pick in PICKS] + [["Wolves", f"{STAR.name} ({LEAGUE.name})", ""]]
    league = drafted(tmp_path, [source, SAMPLE], rows, header=("Team", "Player", "Season"))
    both = {card.name: card.games for card in league.skaters if STAR.name in card.name}
    assert both == {f"{STAR.name} (Old)": 80, f"{STAR.name} ({LEAGUE.name})": STAR.games}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*PICKS, ["Wolves", "Zzyzx Qwerty"]], "nobody is called 'Zzyzx Qwerty'; the nearest name is"),
        ([*PICKS, ["Wolves", STAR.name]], f"{STAR.name} is taken twice; Ice Dogs has him already .*row 2"),
        (PICKS[:-3], "Wolves has a short roster, with 0 goalies"),
        (PICKS[:20], "a league has 2 to 128 teams"),
        ([], r"\.csv lists no players"),
    ],
)
def test_rosters_that_cannot_be_write_nothing(source, tmp_path, rows, message):
    with pytest.raises(sim.InputError, match=message):
        drafted(tmp_path, source, rows)
    assert not (tmp_path / "league").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"draft": 4}, "needs `from_leagues`"),
        ({"from_leagues": SAMPLE}, "either `rosters` or `draft`"),
        ({"from_leagues": SAMPLE, "draft": 1}, "`draft` 1 is not a whole number from 2"),
        ({"from_leagues": SAMPLE, "draft": 40}, "needs 360 forwards"),
        ({"from_leagues": SAMPLE, "draft": 4, "rosters": "a.csv"}, "`draft` cannot be used with `rosters`"),
    ],
)
def test_bad_arguments(tmp_path, arguments, message):
    with pytest.raises(sim.InputError, match=message):
        sim.make_league(tmp_path, **arguments)


def test_the_order_snakes_and_a_full_position_is_passed_over():
    men = prospects({"sample": LEAGUE})
    forwards, goalies = ([man for man in men if group_of(man.card) == group] for group in ("forwards", "goalies"))
    worth = {man: -rank for rank, man in enumerate([*goalies[:3], *forwards[:4]])}
    first, second = snake_draft(2, {"goalies": 1, "forwards": 2}, worth).values()
    assert (first, second) == ([goalies[0], forwards[1], forwards[2]], [goalies[1], forwards[0], forwards[3]])


def test_a_draft_deals_full_teams_from_the_best_cards(tmp_path, monkeypatch):
    monkeypatch.setattr(drafting, "WORTH_SEASONS", 40)
    made = sim.make_league(tmp_path / "draft", from_leagues=SAMPLE, draft=3, settings={"season.games": 20}, quiet=True)
    league = read_league(made.folder)
    assert [team.team for team in league.teams] == ["T1", "T2", "T3"] and "Each plays 20 games" in str(made)
    assert (len(league.skaters), len(league.goalies)) == (3 * (league.forwards + league.defensemen + 3), 6)
    offense = [sum(card.offense for card in each.skaters) / len(each.skaters) for each in (league, LEAGUE)]
    assert offense[0] > offense[1] + 0.3
