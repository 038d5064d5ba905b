"""Finding a player from his name as someone typed it, in every command that takes one."""

from dataclasses import replace

import pytest

import sim
from sim.files.config import setup_for
from sim.files.grid import as_csv
from sim.files.league import read_league, write_league
from sim.model.names import Finder
from sim.model.rosters import find_cards
from sim.model.words import nearest
from tests.places import SAMPLE

NAMES = (
    *("David Pastrňák", "Jack Hughes", "Quinn Hughes", "Ryan Nugent-Hopkins", "Chris Kreider", "Connor McDavid"),
    *("J.T. Miller", "James van Riemsdyk", "Mitchell Marner", "Marco Rossi", "Brendan Smith", "Nicklas Bäckström"),
    *("Taylor Hall", "Justin Faulk", "Erik Karlsson", "Nikita Kucherov", "Ryan Johnson", "Wyatt Johnston"),
    *("Mads Søgaard", "Jackson Cates", "Andrei Svechnikov", "Wayne Gretzky (1985-86)", "Player 1000001"),
)
FINDER = Finder({name: name for name in NAMES})


@pytest.mark.parametrize(
    ("name", "plain", "guessed"),
    [
        ("David Pastrňák", ["pastrnak", "Pastrňák, David", "PASTRNAK,D.", "D.Pastrnak"], ["Davd Pasternak"]),
        ("Quinn Hughes", ["q. hughes", " Quinn\xa0 Hughes"], ["Quin Hughes", "Q Hugehs"]),
        ("Ryan Nugent-Hopkins", ["nugent hopkins", "Nugent\u2011Hopkins, Ryan"], ["Ryan Nugent-Hopkin"]),
        ("Connor McDavid", ["Connor Mc David"], ["Conor McDavid", "Connor McDavdi", "McDavd"]),
        ("J.T. Miller", ["JT Miller", "Miller, J. T.", "J. Miller"], []),
        ("James van Riemsdyk", ["van Riemsdyk", "van Riemsdyk, J", "James vanRiemsdyk"], []),
        ("Mitchell Marner", [], ["Mitch Marner"]),
        ("Nikita Kucherov", [], ["Nikita Kucharov", "Nikita Kucherovv"]),
        ("Mads Søgaard", ["Mads Sogaard"], []),
        ("Wayne Gretzky (1985-86)", ["Gretzky, Wayne", "wayne gretzky (1985-86)"], []),
    ],
)
def test_names_as_people_type_them(name, plain, guessed):
    for typed in plain + guessed:
        assert FINDER.find(typed) == [name], typed
        assert FINDER.is_guess(typed, name) == (typed in guessed), typed


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Chris Driedger", "Chris Kreider"),
        ("Jake Hughes", "Jack Hughes"),
        ("Marc Rossi", "Marco Rossi"),
        ("Brenden Smith", "Brendan Smith"),
        ("Niklas Backstrom", "Nicklas Bäckström"),
        ("Andre Svechnikov", "Andrei Svechnikov"),
        ("Bryan Johnson", "Ryan Johnson"),
        ("Jack Cates", "Jackson Cates"),
        ("Ryan Johnston", "Ryan Johnson"),
        ("Taylor Hill", "Taylor Hall"),
        ("Justin Falk", "Justin Faulk"),
        ("Erik Carlsson", "Erik Karlsson"),
        ("Mitch Marnerr", "Mitchell Marner"),
        ("Player 1000002", "Player 1000001"),
        ("Connor", "Connor McDavid"),
    ],
)
def test_another_mans_name_is_refused_and_the_nearest_offered(typed, offered):
    assert (FINDER.find(typed), FINDER.nearest(typed)) == ([], [offered])


@pytest.mark.parametrize("typed", ["", "?", "H", "Bobby Orr", "x" * 100_000], ids=len)
def test_what_is_no_name_finds_nobody(typed):
    assert FINDER.find(typed) == [] and len(FINDER.nearest(typed, 3)) == 3


def test_a_surname_fits_all_who_have_it():
    assert FINDER.find("Hughes") == ["Jack Hughes", "Quinn Hughes"]
    assert FINDER.find("Hughes", among={"Quinn Hughes"}) == ["Quinn Hughes"]


def test_a_man_who_is_elsewhere_is_not_taken_for_one_who_is_here():
    finder = Finder(dict(enumerate(["Pierre Dubois", "Pierre-Luc Dubois"])))
    assert finder.find("Pierre Dubois", among={1}) == []


@pytest.mark.parametrize(
    ("stored", "card"), [("Aho", 0), ("aho-2", 1), ("AHO-2", 1), ("Rémi", 2), ("Remi", 3), ("jt roy", 4), ("soren", 6)]
)
def test_a_stored_move_means_the_man_that_it_did(stored, card):
    """Release 0.1.0 went by the person, then the name, and then either without case or accents."""
    league = read_league(SAMPLE)
    names = ["Aho", "Aho", "Rémi", "Remi", "JT Roy", "J.T. Roy", "Sören", "Søren"]
    persons = ["Aho", "aho-2", *"abcdef"]
    cards = [replace(league.skaters[0], name=name, person=person) for name, person in zip(names, persons, strict=True)]
    assert find_cards(replace(league, skaters=tuple(cards)), stored, "player") == [card]


def test_the_nearest_word_keeps_its_case_and_its_cutoff():
    assert nearest("GOLS", ["Assists", "Goals", "Goalie"], 2) == ["Goals", "Goalie"]
    assert nearest("shotz", ["shots"], cutoff=0.8) == ["shots"]  # 8 of their 10 letters are shared
    assert nearest("shotz", ["shots"], cutoff=0.81) == []


STAR = "Jiří Dvořáček"
every_way = pytest.mark.parametrize("typed", ["Dvořáček, Jiří", "J. Dvořáček", "Jiri Dvoracek", "Jiri Dvoracke"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two teams of the sample, with STAR as ASH's first skater."""
    league, teams = read_league(SAMPLE), ("ASH", "BAY")
    skaters = (replace(league.skaters[0], name=STAR, person="star"), *league.skaters[1:])
    league = replace(
        league,
        teams=league.teams[:2],
        skaters=tuple(card for card in skaters if card.team in teams),
        goalies=tuple(card for card in league.goalies if card.team in teams),
        schedule=(),
        settings={"season": {"games": 4, "playoffs": "none"}},
    )
    write_league(league, folder := tmp_path_factory.mktemp("league"))
    return folder


@every_way
def test_a_move_finds_him(folder, typed):
    moved = setup_for(read_league(folder), {"moves": [{"player": typed, "to": "BAY"}]}).league
    assert (moved.skaters[0].name, moved.skaters[0].team) == (STAR, "BAY")


@every_way
def test_odds_find_him(folder, typed):
    assert STAR in str(sim.odds(league=folder, shooter=typed, goalie=read_league(folder).goalies[0].name))


@every_way
@pytest.mark.filterwarnings("ignore:.*took 'Jiri Dvoracke' for")
def test_a_draft_finds_him(folder, tmp_path, typed):
    rows = [[card.team, card.name.replace(STAR, typed)] for card in read_league(folder).players]
    (tmp_path / "rosters.csv").write_bytes(as_csv(["Team", "Player"], rows))
    made = sim.make_league(tmp_path / "league", from_leagues=folder, rosters=tmp_path / "rosters.csv")
    assert [card.team for card in read_league(made.folder).skaters if card.name == STAR] == ["ASH"]


@every_way
def test_a_scoresheet_finds_him(folder, tmp_path, typed):
    sim.season.start(tmp_path, league=folder, mine="ASH")
    score = {"visitor": {"goals": 2}, "home": {"goals": 1}}
    sim.season.enter(tmp_path, {**score, "penalties": [{"name": typed, "period": 1, "minutes": 2}]})
    assert sim.load(tmp_path).table("skater_seasons", names=True).set_index("name").pim[STAR] == 2
