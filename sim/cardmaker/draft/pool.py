"""The players who can be drafted, each as one card for his whole season."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from sim.files.setups import setup_for
from sim.kernel.packing.rosters import injury_rating
from sim.model.league import Goalie, League, Skater
from sim.model.moves import as_one_card


@dataclass(frozen=True, eq=False)
class Prospect:
    card: Skater | Goalie  # `real` has his figures for all his teams
    league: League
    folder: str
    player_ids: list[int]  # of his cards in that league

    @property
    def told_apart(self) -> str:
        """As a roster may write him."""
        position = "G" if isinstance(self.card, Goalie) else self.card.positions[0]
        return f"{self.card.name} ({self.card.team} {position} {self.league.name})"


def prospects(leagues: dict[str, League]) -> list[Prospect]:
    """`leagues` are by folder. Games are scaled to the length of the first one's season."""
    length, found = next(iter(leagues.values())).season_games, []
    for folder, league in leagues.items():
        charts, players = setup_for(league).charts, league.players
        men = defaultdict(list)
        for player_id, card in enumerate(players):
            men[card.person, type(card)].append(player_id)
        for ids in men.values():
            card, real = as_one_card([players[each] for each in ids]), Counter[str]()
            for each in ids:
                real.update(players[each].real)
            if isinstance(card, Skater):
                # Rule 1.3 goes by the length of the season that the card comes from.
                injury = injury_rating(card, league.season_games, charts)
                games = min(round(card.games * length / league.season_games), length)
                pim = sum(getattr(players[each], "pim", 0) for each in ids)
                card = replace(card, injury=injury, games=games, pim=pim, pk_depth=None, shootout_order=None)
            found.append(Prospect(replace(card, real=dict(real)), league, folder, ids))
    return found
