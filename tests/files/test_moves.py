from dataclasses import replace

import pytest

from sim.files.config import setup_for
from sim.model.errors import InputError
from tests.files.leagues import small_league


def with_skaters(changes):
    league = small_league()
    return replace(league, skaters=tuple(replace(s, **changes.get(n, {})) for n, s in enumerate(league.skaters)))


def test_a_trade_slots_him_in_and_changes_no_id():
    league = with_skaters({0: {"line": "1C", "first_game": 3, "last_game": 5, "pk_depth": 1}})
    setup = setup_for(league, {"moves": [{"player": "remi t0 f1", "to": "town 1", "depth": 2}]})
    assert setup.source == league
    assert [player.person for player in setup.league.players] == [player.person for player in league.players]
    assert setup.league.skaters[0] == replace(small_league().skaters[0], team="T1", depth=2)
    assert [skater.depth for skater in setup.league.skaters[15:30]] == [1, *range(3, 12), *range(1, 6)]
    assert "T0 is left with 9 forwards for 10 places" in setup.notes[0]


@pytest.mark.parametrize(("depth", "games"), [(10, 10), (11, 0)])
def test_excess_games_come_off_the_last_by_depth(depth, games):
    setup = setup_for(small_league(), {"moves": [{"player": "T0:Rémi T0 F1", "to": "T1", "depth": depth}]})
    assert f"paced for {games} of his 10 games" in setup.notes[0]


def test_a_goalie_shares_the_starts_of_his_new_team():
    (note,) = setup_for(small_league(), {"moves": [{"player": "T0 Starter", "to": "T1"}]}).notes
    assert f"about {100 * 72.5 / 172.5:.0f}% of its games" in note
    assert "T0 Backup takes the rest" in note


def test_a_man_with_two_cards_sits_or_moves_whole():
    league = with_skaters({0: {"person": "roy", "games": 3}, 15: {"person": "roy", "games": 6}})
    sat = setup_for(league, {"moves": [{"player": "roy", "to": "out"}]}).league
    assert [n for n, player in enumerate(sat.players) if player.sits_out] == [0, 15]
    moved = setup_for(league, {"moves": [{"player": "roy", "to": "T2"}]}).league
    assert [(s.team, s.games) for s in moved.skaters if s.person == "roy" and not s.sits_out] == [("T2", 9)]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([{"player": "T0 Stopper", "to": "T1"}], r"nobody in this league; the nearest are T0 Starter \(T0\)"),
        ([{"player": "Aho", "to": "T1"}], "fits 2 players; give one's person: 'T0:Rémi T0 F1'"),
        ([{"player": "T0 Starter", "to": "T9"}], r"moves\[1\].to = 'T9' is not"),
        ([{"player": "T0 Starter", "to": "T1", "depth": 1}], "goalies rank by start_pct"),
        ([{"player": "T0 Starter"}], r"moves\[1\].to is missing"),
        ([{"player": "T0 Starter", "to": "T1"}] * 2, "moved twice"),
        ([{"player": "T0 Starter", "to": "T1"}, {"player": "T0 Backup", "to": "out"}], "T0 has 0 goalies"),
    ],
)
def test_a_bad_move(moves, message):
    with pytest.raises(InputError, match=message):
        setup_for(with_skaters({0: {"name": "Aho"}, 15: {"name": "Aho"}}), {"moves": moves})
