"""The next game: who plays, whom the rules would dress, and who else could."""

import datetime
from collections import Counter
from dataclasses import dataclass

from sim.kernel.ongoing import Count, Ongoing
from sim.kernel.packing.steps import games_played, games_to_miss, record_of
from sim.model.codes import NOBODY, NULL
from sim.model.league import Team
from sim.model.setup import Setup


@dataclass(frozen=True)
class Bench:
    """One team, with its players by `player_id`."""

    team: Team
    dressed: list[int]
    starter: int
    backup: int | None
    roster: list[int]  # all who are with the team today, hurt or not
    hurt: dict[int, int]  # the games that each has still to miss, this one included


@dataclass(frozen=True)
class Upcoming:
    setup: Setup
    game: int
    date: datetime.date | None
    playoff_round: int
    benches: list[Bench]  # the visitors, then the home team
    counts: dict[Count, int]  # what house rules keep, as it stands at the first face-off

    def labels(self) -> dict[int, str]:
        """Both teams' names, with the team or else the `person` added to any that two men share."""
        cards = {card: self.setup.league.players[card] for bench in self.benches for card in bench.roster}
        names = Counter(card.name for card in cards.values())
        mates = Counter((card.name, card.team) for card in cards.values())
        return {
            number: card.name
            if names[card.name] == 1
            else f"{card.name} ({card.team if mates[card.name, card.team] == 1 else card.person})"
            for number, card in cards.items()
        }

    def whose(self, count: Count) -> str:
        """Blank for a count of the game's own."""
        card = count.player_id
        return count.team or "" if card is None else self.labels().get(card, self.setup.league.players[card].name)


def as_date(ordinal: int) -> datetime.date | None:
    return None if ordinal == NULL else datetime.date.fromordinal(ordinal)


def with_their_teams(season: Ongoing, team: str | None = None) -> list[int]:
    """Rule 15.3, for each team's next game."""
    return [
        number
        for number, player in enumerate(season.setup.league.players)
        if team in (None, player.team)
        and not player.sits_out
        and record_of(season.g, number)["first_game"]
        <= games_played(season.g, number) + 1
        <= record_of(season.g, number)["last_game"]
    ]


def hurt(season: Ongoing, players: list[int]) -> dict[int, int]:
    return {player: games for player in players if (games := games_to_miss(season.g, player))}


def upcoming(season: Ongoing) -> Upcoming:
    teams = [season.setup.league.teams[season.g["next"][side]] for side in ("visitor", "home")]
    rosters = [with_their_teams(season, team.team) for team in teams]
    absent = [hurt(season, roster) for roster in rosters]
    with season.before_the_face_off() as g:
        benches = []
        for side, team, roster, out in zip(g["sides"], teams, rosters, absent, strict=True):
            places = [
                at for group in g["teams"][side["team"]]["groups"] for at in group["dressed"][: group["dressed_count"]]
            ]
            dressed = g["skaters"]["player_id"][places].tolist()
            starter, backup = g["goalies"]["player_id"][[side["starter"], side["backup"]]].tolist()
            everyone = sorted({*roster, *dressed, starter})  # a team that is short calls on men outside their spans
            benches.append(Bench(team, dressed, starter, None if side["backup"] == NOBODY else backup, everyone, out))
        counts = {count: count.value(g) for count in season.counts_of_next_game()}
        return Upcoming(season.setup, int(g["game"]), as_date(int(g["date"])), int(g["playoff_round"]), benches, counts)
