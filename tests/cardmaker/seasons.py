"""Small seasons for the card maker's tests."""

from dataclasses import replace

from sim.cardmaker.invented import invented_season
from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.model.league import Team

GAMES, FORWARDS, A_TEAM = 80, 12, 18
SKATER = {
    "games": GAMES,
    "minutes": 16 * GAMES,
    "goals": 12,
    "assists": 20,
    "shots": 120,
    "pim": 40,
    "plus_minus": 0,
    "pp_goals": 2,
    "pp_assists": 4,
    "sh_goals": 1,
    "sh_assists": 0,
}
GOALIE = {"games": 40, "starts": 40, "minutes": 2400, "shots_against": 1080, "goals_against": 108}


def level_season(skaters=None, goalies=None):
    """Two teams of 12 forwards, 6 defensemen and 2 goalies, all alike but for the changes given by their numbers."""
    teams = ("OAK", "ELM")

    def men(kind, a_team, usual, changes):
        for number in range(2 * a_team):
            name = f"{kind.__name__} {number}"
            yield kind(team=teams[number // a_team], name=name, person=name, **usual(number) | changes.get(number, {}))

    def skater(number):
        return SKATER | {"positions": (("C", "LW", "RW")[number % 3] if number % A_TEAM < FORWARDS else "D",)}

    return RealSeason(
        name="Level",
        season_games=GAMES,
        forwards=FORWARDS,
        defensemen=A_TEAM - FORWARDS,
        teams=tuple(Team(team=code, name=code, real={"games": GAMES, "pp_chances": 3 * GAMES}) for code in teams),
        skaters=tuple(men(RealSkater, A_TEAM, skater, skaters or {})),
        goalies=tuple(men(RealGoalie, 2, lambda number: GOALIE, goalies or {})),
    )


def two_teams():
    whole = invented_season()
    codes = [team.team for team in whole.teams[:2]]
    skaters, goalies = (tuple(p for p in group if p.team in codes) for group in (whole.skaters, whole.goalies))
    return replace(whole, teams=whole.teams[:2], skaters=skaters, goalies=goalies, settings={})
