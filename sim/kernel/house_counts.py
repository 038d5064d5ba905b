"""What house rules keep count of beyond a game, which a scoresheet must be able to say (17.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.model.house import Counter, Event, declared
from sim.model.setup import Setup


@dataclass(frozen=True)
class Count:
    """One counter or event, for the game, one team or one player."""

    rule: str
    name: str
    team: str | None
    player_id: int | None
    place: tuple[int, int]  # in the kernel's counters or events
    lasts: str  # "game" or "season"; or "event", which is counted for a team

    def value(self, g: Any) -> int:
        return int(g["house"]["events" if self.lasts == "event" else "counters"][self.place].sum())

    def record(self, value: int) -> dict[str, Any]:
        """As a scoresheet has it: a counter's value after the game, or how often an event came in it."""
        return {"rule": self.rule, "count": self.name, "team": self.team, "player_id": self.player_id, "value": value}


def house_counts(setup: Setup, teams: Sequence[str]) -> list[Count]:
    """For a game between these teams."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    players = enumerate(setup.league.players if setup.house else ())
    owners: dict[str, list[tuple[str | None, int | None, int]]] = {
        "game": [(None, None, 0)],
        "team": [(team, None, numbers[team]) for team in teams],
        "player": [(card.team, number, number) for number, card in players if card.team in teams and not card.sits_out],
    }
    kinds = [
        (slot, file, name, it.of, it.lasts) for slot, (file, name, it) in enumerate(declared(setup.house, Counter))
    ]
    kinds += [(slot, file, name, "team", "event") for slot, (file, name, _) in enumerate(declared(setup.house, Event))]
    return [
        Count(file.name, name, team, player, (slot, owner), lasts)
        for slot, file, name, of, lasts in kinds
        for team, player, owner in owners[of]
    ]
