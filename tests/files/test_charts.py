import tomllib

import pytest

from sim.files.charts import DATA, full_charts, read_charts
from sim.model.errors import InputError


def test_the_games_own_charts_come_out_as_they_are_written():
    assert full_charts() == tomllib.loads((DATA / "charts.toml").read_text(encoding="utf-8"))


def test_a_file_changes_only_its_keys_and_is_respelled(write):
    mine = """
        [Outcome]
        "★☆" = [1, 1, 1, 1, 1, 1, 1, 1, 1.0]
        "3" = [0, 0, 0, 0, 0, 0, 0, 0, 0]
        [penalty]
        aa = { misconduct = 1, fight = 2, both = 3, minor = 14 }
        [power_play]
        3 = { test = "4S", at_least = 2, strong = ["in – any"], weak = [] }
        [split_deck]
        cards = [{ rebound = "o-any2", loose = "d-c", assists = "c1, lw2", injury = False }]
    """
    charts, expected = full_charts(read_charts(write("mine.toml", mine))), full_charts()
    expected["outcome"] |= {"☆☆": [1] * 9, "★★★": [0] * 9}
    expected["penalty"]["AA"] = {"minor": 14, "both": 3, "fight": 2, "misconduct": 1}
    expected["power_play"]["3"] = {"test": "4s", "at_least": 2, "strong": ["IN-ANY"], "weak": []}
    expected["split_deck"]["cards"] = [{"rebound": "O-ANY2", "loose": "D-C", "assists": "C1 LW2"}]
    assert repr(charts) == repr(expected)  # the order of keys is the order of rolls


PLAY = 'power_play.1 = { test = "LW", at_least = 2, strong = [], '


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds.empty_net = 21", "odds.empty_net = 21 is not a whole number from 0 to 20"),
        ("odds.emty_net = 2", "'odds.emty_net' is not a key; did you mean empty_net?"),
        ("odds = 3", "odds = 3 is not a table"),
        ("tendency.tries = [1, 2, 3]", "tendency.tries has 3 entries; it needs 4"),
        ("tendency.tries = [1, 2, true, 4]", "tendency.tries[3] = true is not"),
        (f"faceoff.even = {['SUP-C'] * 20}", "faceoff.even[1] = 'SUP-C' is not a side (H, V)"),
        (f"{PLAY}weak = {['IN-C'] * 9} }}", "power_play.1.weak has 9 entries; it needs 0 to 8"),
        (f"{PLAY}weak = ['DRIVE-C'] }}", "'DRIVE-C' is not OUT, IN, REB or BKW"),
        (f"{PLAY}weak = [], short_handed = 'BKW-C' }}", "'BKW-C' is not BKW-LW"),
        ("power_play.1.test = 'LW'", "power_play.1.at_least is missing"),
        ("action_deck.cards = [{ play = 'PASS' }]", "has 1 entries; it needs 30"),
        ("split_deck.cards = []", "it needs 1 to 200"),
        ("split_deck.cards = [{ rebound = 'O-C', loose = 'O-C', assists = 'G1' }]", "cards[1].assists = 'G1'"),
        ("injury_rating.A = { forward = 71, defenseman = 65, games = '3-1' }", "games = '3-1' is not"),
        ("injury_rating.F = { forward = 1, defenseman = 0, games = 'd6' }", "must fall from AAA to 0 at F"),
        ("injured_position.G = 3", "injured_position adds up to 21"),
        ("penalty.D = { minor = 1, both = 1, fight = 1, misconduct = 1 }", "penalty.D adds up to 4"),
        (f"outcome.'??' = {[1] * 9}", "stars that were turned into ?"),
        (f"outcome = {{ '1' = {[1] * 9}, '★' = {[1] * 9} }}", "outcome.★ is given twice"),
    ],
)
def test_a_bad_chart_is_explained(write, line, message):
    with pytest.raises(InputError) as raised:
        full_charts(read_charts(write("mine.toml", line)), where="mine.toml")
    assert "mine.toml: " in str(raised.value)
    assert message in str(raised.value)
