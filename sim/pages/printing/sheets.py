"""The page that `print-cards` writes: a league's cards, both decks and the charts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sim.kernel.packing.rosters import injury_rating
from sim.model.league import Goalie, Player, Skater, Team
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.pages.html import write_page
from sim.pages.printing.charts import house_chart, printed_charts


def write_cards(setup: Setup, teams: Sequence[Team], out: Path, overwrite: bool = False) -> None:
    values = {
        "league": setup.league,
        "rosters": [_roster(setup, team) for team in teams],
        "action_deck": setup.charts["action_deck"]["cards"],
        "split_deck": setup.charts["split_deck"]["cards"],
        "charts": [
            *printed_charts(setup.charts, setup.settings.rules),
            *(house_chart(file, setup.settings.house) for file in setup.house),
        ],
    }
    write_page(out, "cards.html", "hockeysim print-cards", values, overwrite)


def _roster(setup: Setup, team: Team) -> dict[str, Any]:
    """In the order in which rules 2.2 and 2.5 rank them."""
    cards = [card for card in setup.league.players if card.team == team.team and not card.sits_out]
    skaters = sorted((card for card in cards if isinstance(card, Skater)), key=lambda s: (s.is_defenseman, s.depth))
    goalies = sorted((card for card in cards if isinstance(card, Goalie)), key=lambda goalie: -goalie.start_pct)
    return {
        "team": team,
        "skaters": [(card, _skater_ratings(setup, card), _coaching(card)) for card in skaters],
        "goalies": [(card, _goalie_ratings(card), _coaching(card)) for card in goalies],
    }


def _skater_ratings(setup: Setup, skater: Skater) -> list[tuple[str, Any]]:
    """One for each row of the table that they stand beside."""
    return [
        ("Offense", skater.offense),
        ("Defense (PK)", f"{skater.defense} ({skater.pk_defense or skater.defense})"),
        ("Penetration", skater.penetration),
        ("Tendency", skater.tendency),
        ("Face-off", skater.faceoff),
        ("Assist", f"{skater.assist}{'*' * skater.assist_star}"),
        ("Penalty", skater.penalty),
        ("PIM", skater.pim),
        ("SH breakaway", skater.sh_breakaway),
        ("Point", skater.point or "no"),
        ("Injury", injury_rating(skater, setup.league.season_games, setup.charts)),
        ("SHOT", STAR_SPELLINGS[skater.shot_stars]),
    ]


def _goalie_ratings(goalie: Goalie) -> list[tuple[str, Any]]:
    return [
        ("Start %", f"{goalie.start_pct:g}"),
        ("Fatigue", goalie.fatigue),
        ("SHOT SAVE", STAR_SPELLINGS[goalie.save_stars]),
    ]


def _coaching(card: Player) -> list[str]:
    """Rules 15.1 to 15.3, where the card has them."""
    headings = {
        "line": "Line",
        "pk_depth": "PK depth",
        "shootout_order": "Shooter",
        "first_game": "From game",
        "last_game": "To game",
    }
    return [f"{heading} {value}" for name, heading in headings.items() if (value := getattr(card, name, None))]
