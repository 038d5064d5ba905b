"""What the card maker takes a season's figures to mean."""

from dataclasses import replace

import pytest

from sim.cardmaker.invented import invented_season
from sim.cardmaker.rates import real_rates
from tests.cardmaker.seasons import level_season


def test_a_goalie_with_one_bad_night_is_taken_for_little_worse_than_the_rest():
    night = {"games": 1, "starts": 1, "minutes": 60, "shots_against": 20, "goals_against": 10}
    rates = real_rates(level_season(goalies={1: night})).goalies.goals_a_shot
    assert rates[0] == pytest.approx(108 / 1080, abs=0.002) and rates[0] < rates[1] < (108 / 1080 + 10 / 20) / 2


@pytest.mark.parametrize(("share", "games"), [(0.95, 82), (0.5, 41)])
def test_in_a_finished_season_a_team_that_seems_a_few_games_short_played_them_all(share, games):
    season = invented_season()
    code = season.teams[0].team

    def cut(player, *figures):
        shorter = {name: int(getattr(player, name) * share + 0.5 * (name != "games")) for name in figures}
        return replace(player, **shorter) if player.team == code else player

    season = replace(
        season,
        teams=tuple(replace(team, real={}) for team in season.teams),
        skaters=tuple(cut(skater, "games") for skater in season.skaters),
        goalies=tuple(cut(goalie, "games", "starts") for goalie in season.goalies),
    )
    assert real_rates(season).teams.games[0] == pytest.approx(games, abs=1)
