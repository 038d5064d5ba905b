"""Tables for an invented league of two teams, and what must hold for any season that is read."""

from collections import Counter, defaultdict
from itertools import pairwise

from sim.files.config import setup_for
from sim.importers.tables import read_season
from sim.model.league import League
from sim.model.schedule import make_schedule
from sim.model.words import in_python

SKATERS = """Player,Team,Pos,GP,G,A
Ann Ash,OAK,C,10,12,5
Bea Birch,OAK,D,10,1,9
Cy Cedar,ELM,LW,10,8,7
Di Dock,ELM,D,9,2,3
"""
GOALIES = """Player,Team,GP,GA
Gil Gorse,OAK,10,10
Hal Holly,ELM,10,12
"""


def read(folder, skaters=SKATERS, goalies=GOALIES, season=None, **others):
    """Reads tables given as text."""
    paths = {}
    for name, text in {"skaters": skaters, "goalies": goalies, **others}.items():
        paths[name] = folder / f"{name}.csv"
        paths[name].write_text(text, encoding="utf-8")
    return read_season(**paths, season=season)


def named(season, name):
    return [player for player in season.skaters + season.goalies if player.name == name]


def said(season, words):
    return any(words in in_python(sentence) for sentence in season.summary)


def assert_settings_suit(season):
    """The settings are known ones, the playoffs fit the teams, and there is a schedule or one can be made."""
    about = {key: getattr(season, key) for key in ("name", "season_games", "forwards", "defensemen", "teams")}
    setup_for(League(**about, skaters=(), goalies=(), schedule=season.schedule, settings=season.settings))


def assert_one_team_at_a_time(season):
    """In the order of the games, a man's last for one team comes before his first for the next, and not on one day."""
    games = season.season_games
    schedule = season.schedule or make_schedule(season.teams, games + len(season.teams) * games % 2)
    dated = all(game.date for game in schedule)
    days, careers = defaultdict(list), defaultdict(list)
    for number, game in enumerate(schedule):
        for team in (game.visitor, game.home):
            days[team].append(game.date if dated else number)
    for player in season.skaters + season.goalies:
        careers[player.person].append(player)
    for career in (career for career in careers.values() if len(career) > 1):
        spans = [days[card.team][(card.first_game or 1) - 1 : card.last_game] for card in career]
        assert all(one[-1] < other[0] for one, other in pairwise(sorted(spans))), career[0].name
        assert sum((card.last_game or 999) >= len(days[card.team]) for card in career) == 1, career[0].name


def games_outside_spans(season):
    """Those that traded men lose by playing for one team at a time."""
    games = season.season_games
    players = season.skaters + season.goalies
    return sum(max(min(p.games, games) - ((p.last_game or games) - (p.first_game or 1) + 1), 0) for p in players)


def assert_playable(season):
    assert len(season.teams) >= 2 and season.season_games >= 1
    assert 9 <= season.forwards <= 12 and 4 <= season.defensemen <= 6
    groups = defaultdict(list)
    for skater in season.skaters:
        assert skater.positions == ("D",) or {"C", "LW", "RW"} >= set(skater.positions) != set()
        groups[skater.team, "D" if skater.positions == ("D",) else "F"].append(skater)
    for goalie in season.goalies:
        assert goalie.shots_against is None or goalie.shots_against >= goalie.goals_against >= 0
        groups[goalie.team, "G"].append(goalie)
    assert {team for team, _ in groups} == {team.team for team in season.teams}
    for team in season.teams:
        for group, dressed, fewest in (("F", season.forwards, 9), ("D", season.defensemen, 4), ("G", 1, 1)):
            players = groups[team.team, group]
            assert len(players) >= dressed
            spans = [(player.first_game or 1, player.last_game or season.season_games) for player in players]
            for game in {1, *(last + 1 for _, last in spans if last < season.season_games)}:
                assert sum(first <= game <= last for first, last in spans) >= fewest
            assert sum(player.last_game is None for player in players) >= fewest
            for player, (first, last) in zip(players, spans, strict=True):
                assert player.name and player.games >= 1
                assert 1 <= first <= last <= season.season_games
    assert_one_team_at_a_time(season)
    assert max(Counter((player.person, player.team) for player in season.skaters + season.goalies).values()) == 1
