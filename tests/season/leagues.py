"""A league whose season takes no time, and ways to look at a season's folder."""

import datetime
from dataclasses import replace
from itertools import permutations

import sim
from sim.files.league import league_files, read_league
from sim.files.writer import write_files
from sim.model.league import Fixture
from sim.season.folder import read_book
from sim.season.lineups import upcoming
from tests.places import SAMPLE

TEAMS = ("ASH", "BAY", "DUN", "HIL")
PLAYOFFS = {"season.playoffs": "league", "season.playoff_teams": 4, "season.best_of": 3}
OPENING_DAY = datetime.date(2030, 10, 1)


def write_small_league(folder):
    """Four of the sample's teams, for 48 games, two a day. The first three have ASH at BAY, DUN and HIL."""
    league = read_league(SAMPLE)
    pairs = list(permutations(TEAMS, 2)) * 4
    small = replace(
        league,
        teams=tuple(team for team in league.teams if team.team in TEAMS),
        skaters=tuple(card for card in league.skaters if card.team in TEAMS),
        goalies=tuple(replace(card, fatigue=2) for card in league.goalies if card.team in TEAMS),
        schedule=tuple(
            Fixture(visitor=visitor, home=home, date=OPENING_DAY + datetime.timedelta(number // 2))
            for number, (visitor, home) in enumerate(pairs)
        ),
        settings={"season": {key.removeprefix("season."): value for key, value in PLAYOFFS.items()}},
    )
    write_files(folder, league_files(small))
    return folder


def coming(folder, game=None):
    """A game's lineups, as the computer would play them today."""
    book = read_book(folder, trust_rules=True)
    return upcoming(book.season, book.find(game))


def score(visitor, home, **more):
    return {"visitor": {"goals": visitor}, "home": {"goals": home}, **more}


def lines(folder, table, name):
    rows = sim.load(folder).table(table, names=True)
    return rows[rows.name == name]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and "lock" not in file.name}


def tables(folder):
    return {file.parent.name: file.read_bytes() for file in folder.glob("*/*.parquet")}


def kernel_before(folder, game=None):
    """Its next `play` or `watch` plays one game that is still to be played."""
    book = read_book(folder)
    book.season.stand_before(book.find(game))
    return book.season
