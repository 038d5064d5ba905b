"""The decks and base-game charts that every made league brings. They are the same for all, so leagues can meet."""

from bisect import bisect_left
from typing import Any

from sim.files.charts import full_charts
from sim.model.codes import POSITIONS
from sim.model.league import Charts

# The share of split cards on which each Assist rating, 0 to 9, is good enough.
FORWARD_ASSISTS = (0.1, 0.2, 0.3, 0.375, 0.45, 0.55, 0.65, 0.75, 0.875, 1.0)
DEFENSE_ASSISTS = (0.05, 0.1, 0.15, 0.225, 0.3, 0.375, 0.475, 0.6, 0.775, 1.0)

# Fights give the carrier minutes that he never earned, so more of an enforcer's come from misconducts.
_PENALTIES = {
    "AA": {"minor": 5, "both": 0, "fight": 7, "misconduct": 8},
    "A": {"minor": 12, "both": 2, "fight": 4, "misconduct": 2},
    "B": {"minor": 16, "both": 1, "fight": 2, "misconduct": 1},
}
# The highest d20 for each. With these, top units and empty nets score nearer their real share.
_ODDS = {"first_power_play_line": 16, "empty_net": 16}
_FIRST_OF_TWO_UNITS = 15  # it has four forwards, so it needs less of the time (13.5)
_DEFENSE_CARDS, _PASS_CARDS = 15, 10
_LOOSE_TO_CENTRE_EVERY = 3  # split cards; no face-off gives a centre the puck, so loose pucks make up for it


def made_charts(two_units: bool = False) -> Charts:
    return {"odds": _ODDS | ({"first_power_play_line": _FIRST_OF_TWO_UNITS} if two_units else {}), **made_decks()}


def pull_chart(sooner: int) -> dict[str, list[int]]:
    """Rule 13.8, for a season in which goalies left sooner.

    Under the usual chart a team that falls three behind puts its goalie back. So where empty-net goals are many, better
    odds alone would leave too many games at that margin. A longer pull spreads the same goals over more scores.
    """
    one, two, three = full_charts()["pull_goalie"]["first"]
    return {"first": [one + sooner // 2, two + sooner, three + sooner], "last": [1, 1, three + sooner - (sooner > 1)]}


def made_decks() -> Charts:
    """All but the odds, which depend on the rules and the season."""
    return {
        "penalty": _PENALTIES,
        "action_deck": {"cards": _action_cards()},
        "split_deck": {"cards": _split_cards()},
    }


def _action_cards() -> list[dict[str, Any]]:
    """More of the play is read on the players' own cards than with the standard deck."""
    return [
        *({"play": "DEFENSE"} for _ in range(_DEFENSE_CARDS - 1)),
        {"play": "DEFENSE", "injury": True},
        *({"play": "PASS"} for _ in range(_PASS_CARDS - 1)),
        {"play": "PASS", "injury": True},
        {"play": "OUT-SELF", "home": "IN-SELF"},
        {"play": "LOOSE", "home": "IN-SELF"},
        {"play": "OUT-ANY"},
        {"play": "DRIVE-SELF"},
        {"play": "IN-ANY4"},
    ]


def _split_cards() -> list[dict[str, Any]]:
    """The standard cards, with the hardest assist to earn listed first, so that a playmaker is seldom crowded out."""
    cards = full_charts()["split_deck"]["cards"]
    places = len(POSITIONS)
    sets = len(cards) // places
    for number, card in enumerate(cards):
        group, turn = divmod(number, places)
        entries = []
        for slot in range(places):
            step = 1 + group % (places - 1)  # each set of cards goes round the positions by another step
            position = POSITIONS[(turn + slot * step) % places]
            rarity = 1 - (slot + (group + 0.5) / sets) / places
            curve = DEFENSE_ASSISTS if position in ("LD", "RD") else FORWARD_ASSISTS
            entries.append(f"{position}{bisect_left(curve, rarity)}")
        card["loose"] = card["loose"][:2] + "C" if number % _LOOSE_TO_CENTRE_EVERY == 0 else card["loose"]
        card["assists"] = " ".join(entries)
    return cards
