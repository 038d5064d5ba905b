"""With all of the NHL's 2023-24 results kept, the standings and the playoff bracket are the real ones."""

import csv
import json

import pytest

from sim.importers.tables import read_season
from tests.kernel.tabletop import GOAL, seasons
from tests.places import SHARED, needs_shared

pytestmark = needs_shared
DATA = SHARED / "data" / "nhl-2023-24"
REAL_COLUMNS = {
    "games": "gamesPlayed", "wins": "wins", "losses": "losses", "ot_losses": "otLosses", "ties": "ties",
    "points": "points", "regulation_wins": "regulationWins", "shootout_wins": "shootoutWins",
    "shootout_losses": "shootoutLosses", "goals_for": "goalFor", "goals_against": "goalAgainst",
    "league_rank": "leagueSequence", "conference_rank": "conferenceSequence", "division_rank": "divisionSequence",
}  # fmt: skip


@pytest.fixture(scope="module")
def played():
    real = read_season(DATA / "skaters.csv", DATA / "goalies.csv", DATA / "schedule.csv")
    options = {"teams": real.teams, "schedule": real.schedule, "games": 82}
    return seasons([GOAL], keep_results=True, playoffs=real.settings["season"]["playoffs"], **options)


def test_the_standings(played):
    assert (len(played.setup.kept), len(played.setup.to_play)) == (1312, 0)
    real = {
        row["teamAbbrev"]["default"].replace("VGK", "VEG"): {ours: row[theirs] for ours, theirs in REAL_COLUMNS.items()}
        for row in json.loads((DATA / "standings.json").read_text(encoding="utf-8"))["standings"]
    }
    # Minnesota forfeited the point for an overtime loss by pulling its goalie, and here it keeps it.
    minnesota, pittsburgh = real["MIN"], real["PIT"]
    for column, change in {"points": 1, "ot_losses": 1, "losses": -1}.items():
        minnesota[column] += change
    minnesota["league_rank"], pittsburgh["league_rank"] = pittsburgh["league_rank"], minnesota["league_rank"]
    assert {row.team: {column: getattr(row, column) for column in REAL_COLUMNS} for row in played.standings} == real


def test_the_first_round(played):
    def openers(games):
        first = {}
        for visitor, home in games:
            first.setdefault(frozenset([visitor, home]), (visitor, home))
        return set(list(first.values())[:8])

    with (DATA / "schedule.csv").open(encoding="utf-8", newline="") as file:
        real = [(row["Visitor"], row["Home"]) for row in csv.DictReader(file)][1312:]
    names = {team.team: team.name for team in played.setup.league.teams}
    ours = [(names[visitor], names[home]) for visitor, home in played.select("games", "visitor home", playoff_round=1)]
    assert len(openers(real)) == 8 and openers(ours) == openers(real)
