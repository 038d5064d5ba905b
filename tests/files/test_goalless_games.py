"""Rule 14.6: a 0-0 that a league's rules cannot give is a game to come, but for what was stored with it as a tie."""

import json
from itertools import permutations
from pathlib import Path

import pytest

import sim
from sim.files.config import setup_for
from sim.files.league import write_league
from sim.model import setup
from sim.model.league import Fixture
from tests.files.leagues import small_league, teams_of

KEEP = {"season.keep_results": True, "season.playoffs": "none", "detail": "box"}


def league(ending="", **changes):
    """A game that was won, four that are 0-0, and one with no score."""
    scores = [(2, 1, ending), *[(0, 0, "")] * 4, (None, None, "")]
    games = [
        Fixture(visitor=visitor, home=home, visitor_goals=away, home_goals=own, ending=how)
        for (visitor, home), (away, own, how) in zip(permutations(("T0", "T1", "T2"), 2), scores, strict=True)
    ]
    return small_league(teams_of([3]), schedule=tuple(games), **changes)


@pytest.mark.parametrize(
    ("own_rule", "rule_of_the_run", "ending", "kept"),
    [
        (None, None, "", 1),
        ("none", None, "", 5),
        ("none", "chart", "", 5),
        (None, "none", "", 5),
        (None, "none", "SO", 1),
    ],
)
def test_which_are_ties(own_rule, rule_of_the_run, ending, kept):
    source = league(ending, settings={"rules": {"shootout": own_rule}} if own_rule else {})
    made = setup_for(source, KEEP | {"rules.shootout": rule_of_the_run})
    assert (len(made.kept), len(made.to_play)) == (kept, 6 - kept)
    assert any("0-0" in note for note in made.notes) == (kept == 1)


def ties(folder):
    games = sim.load(folder).games
    return int((games.home_goals == games.visitor_goals).sum())


def test_what_was_stored_with_ties_keeps_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_league(league(), "league")
    options = {"league": "league", "settings": KEEP, "quiet": True}
    vary = {"rules.overtime_cards": [0, 8]}
    with monkeypatch.context() as earlier:
        earlier.setattr(setup, "_without_impossible_scores", lambda league, _: league.schedule)
        sim.run(out="old", seasons=1, **options)
        sim.sweep(vary=vary, out="sweep", seasons=2, **options)
        earlier.setattr("sim.runs.folder.edition_of", lambda _: {})
        sim.season.start("season", league="league", settings=KEEP)
    for path in map(Path, ("old/run.json", "sweep/sweep.json")):
        manifest = json.loads(path.read_text())
        del manifest["goalless_to_play"]
        path.write_text(json.dumps(manifest))

    for seasons in (2, 3):
        sim.run(out="old", seasons=seasons, resume=True, **options)
        sim.run(out="new", seasons=seasons, resume=True, **options)
    sim.sweep(vary=vary, out="sweep", seasons=2, resume=True, **options)
    sim.season.play("season", to_end=True)
    assert (ties("old"), ties("season"), ties("new")) == (12, 4, 0)
    for folder in ("old", "new"):
        assert sim.replay(folder, season=3, game=6).to_dict()["home"]["goals"] == sim.load(folder).games.home_goals[17]
