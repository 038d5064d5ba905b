"""The odds in a series as users hold them, and as they see them."""

from copy import deepcopy
from typing import Any

import pandas as pd

from sim.analysis.wording import counted, percent
from sim.pages.view import Block, Heading, Paragraph, Shown, Table

ERAS = (
    "Each set of cards is fitted to its own era, and nothing adjusts one era to the other: this is a contest of cards, "
    "not a ranking of the real teams. The rules, charts and lineup size are those of {}."
)


class Series(Shown):
    """`teams` has each side's chances, `scorers` the leaders in an average series, and `to_dict()` the JSON."""

    def __init__(self, odds: dict[str, Any]) -> None:
        self._odds = odds
        self.teams = pd.json_normalize(odds["teams"], sep="_")
        self.scorers = pd.DataFrame(odds["scorers"])

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self._odds)

    def view(self) -> list[Block]:
        odds, teams = self._odds, self._odds["teams"]
        names = [f"{t['name']} ({t['team']}{', ' + t['league'] if odds['across_leagues'] else ''})" for t in teams]
        played = f"Best of {odds['best_of']}, played {counted(odds['times'], 'time')}."
        chances = [
            [
                team["team"],
                f"{percent(team['chance'])} ± {100 * team['margin']:.1f}",
                *map(percent, team["in_games"].values()),
                f"{team['goals_per_game']:.2f}",
            ]
            for team in teams
        ]
        figures = ("games", "goals", "assists", "points")
        scorers = [[man["name"], man["team"], *(f"{man[name]:.1f}" for name in figures)] for man in odds["scorers"]]
        return [
            Heading(" against ".join(names)),
            Paragraph(f"{played} {teams[0]['team']} has home ice."),
            *(Paragraph(_told(move)) for move in odds["moves"]),
            *(Paragraph(f"House rule: {path}") for path in odds["house_rules"]),
            Table(["Team", "Wins the series", *(f"in {n}" for n in teams[0]["in_games"]), "Goals a game"], chances),
            Paragraph("The ± is the 95% margin of error, in points of percentage."),
            Heading("Leading scorers, in an average series"),
            Table(["Player", "Team", "GP", "G", "A", "PTS"], scorers, text_columns=2),
            *([Paragraph(""), Paragraph(ERAS.format(teams[0]["league"]))] if odds["across_leagues"] else []),
        ]


def _told(move: dict[str, Any]) -> str:
    return f"{move['player']} {'sits out' if move['to'].lower() == 'out' else 'plays for ' + move['to']}."
