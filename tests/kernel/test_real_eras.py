"""Given the real records in the Databank, each era's tiebreak and first round give the real ranks and results."""

from itertools import combinations

import pandas as pd
import pytest

from sim.importers.eras import era_of, playoff_settings
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.season.playoffs import begin_series, qualify
from sim.kernel.season.standings import rank_teams
from sim.kernel.simulator import Simulator
from sim.model.league import Team
from sim.model.schedule import TIEBREAKS
from tests.kernel.tabletop import plain_setup, result
from tests.places import SHARED, needs_shared

pytestmark = needs_shared
RECORD = {"games": "G", "points": "Pts", "wins": "W", "shootout_wins": "SoW", "goals_for": "GF", "goals_against": "GA"}


@pytest.fixture(scope="module")
def nhl():
    teams = pd.read_csv(SHARED / "data/databank/Teams.csv").fillna({"divID": "", "SoW": 0, "playoff": ""})
    return dict(list(teams[(teams.lgID == "NHL") & (teams.year >= 1942)].groupby("year")))


def first_round(table):
    g, pairs = table[0], []
    rank_teams(g)
    if g.playoffs.share:
        qualify(g)
    while begin_series(g) and g.playoff_round == 1:
        pairs.append((g.series.higher, g.series.lower))
    return pairs


def finish(real, **settings):
    """Each team's rank in the league, and the first round's pairs of teams."""
    teams = [Team(team=row.tmID, name=row.tmID, division=row.divID) for row in real.itertuples()]
    simulator = Simulator(plain_setup(teams=teams, schedule=one_game_each(teams), **settings))
    records = simulator.table[0]["teams"]["record"][: len(teams)]
    for ours, theirs in RECORD.items():
        records[ours] = real[theirs]
    pairs = interpreted(first_round, {})(simulator.table)
    return dict(zip(real.tmID, records["league_rank"], strict=True)), [real.iloc[list(pair)] for pair in pairs]


def one_game_each(teams):
    return [result(team.team, None, other.team, None) for team, other in zip(teams, teams[1:] + teams[:1], strict=True)]


def test_teams_level_on_points_in_a_division(nhl):
    """The Databank's table has no games in it, so a tie that went to head to head cannot be tried."""
    tried = 0
    for year, real in nhl.items():
        tiebreak = era_of("NHL", year).tiebreak
        real = real.assign(counted=real.W - real.SoW * (tiebreak == "wins_without_shootouts")).sort_values("rank")
        level = [(a, b) for a, b in combinations(real.itertuples(), 2) if (a.divID, a.Pts) == (b.divID, b.Pts)]
        level = [(a, b) for a, b in level if a.counted != b.counted or "head_to_head" not in TIEBREAKS[tiebreak]]
        if level:
            ranks, _ = finish(real, tiebreak=tiebreak)
            assert all(ranks[higher.tmID] < ranks[lower.tmID] for higher, lower in level), year
            tried += len(level)
    assert tried == 39


def test_one_team_of_each_first_round_pair_really_went_out_in_that_round(nhl):
    """1971-72 and 1972-73 are left out, as head to head decided a place in each."""
    tried = 0
    for year in [*range(1942, 1971), 1973]:
        real, went_out = nhl[year], "SF" if year < 1967 else "QF"
        settings = playoff_settings("NHL", year, int((real.playoff != "").sum()))
        _, pairs = finish(real, tiebreak=era_of("NHL", year).tiebreak, **settings)
        assert all(list(pair.playoff).count(went_out) == 1 and all(pair.playoff) for pair in pairs), year
        tried += len(pairs)
    assert tried == 25 * 2 + 5 * 4
