"""A draft's picks: who can be taken, and who goes to which team, by a sheet of rosters or by a snake draft."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sim.cardmaker.roster_sheets import Pick, read_picks
from sim.files.config import setup_for
from sim.kernel.packing.rosters import injury_rating
from sim.model.errors import SCREENFUL, InputError, Problems
from sim.model.league import Goalie, League, Skater
from sim.model.names import Finder, folded, words_of
from sim.model.rosters import FEWEST, as_one_card, group_of
from sim.model.words import one_of, option, shown

SPARE_FORWARDS, SPARE_DEFENSEMEN, GOALIES = 2, 1, 2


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


Rosters = dict[str, list[Prospect]]  # by the team's name


def as_picked(path: Path, pool: Sequence[Prospect], tell: Callable[[str], None]) -> Rosters:
    """The rosters in a file. `tell` hears of each name that was guessed, and of each sheet that was left out."""
    finder = Finder({man: man.card.name for man in pool})

    @cache
    def read(typed: str) -> tuple[str, str, list[Prospect]]:
        """The name, any words in brackets after it, and whom it fits."""
        name, _, hints = typed.partition("(")
        if (found := finder.find(typed)) or not hints.endswith(")"):
            return typed, "", found
        return name.strip(), hints[:-1], finder.find(name.strip())

    picks, strays = read_picks(path, lambda typed: bool(read(typed)[2]), tell)
    rosters: Rosters = {}
    spellings: dict[str, str] = {}
    taken: dict[Prospect, Pick] = {}
    with Problems() as problems:
        for pick in picks:
            team = spellings.setdefault("".join(folded(pick.team).split()), pick.team)
            name, hints, found = read(pick.player)
            with problems.gathered():
                if not found:
                    near = finder.nearest(name) if len(problems) < SCREENFUL else []  # the rest are only counted
                    offer = "".join(f"; the nearest name is {man.told_apart}" for man in near)
                    raise InputError(f"{pick.where}: nobody is called {shown(name)}{offer}")
                man = _told_apart(found, name, f"{pick.source} {hints}".strip(), pick.where)
                if finder.is_guess(name, man):
                    tell(f"{pick.where}: took {shown(name)} for {man.card.name}")
                if man not in taken:
                    taken[man] = pick._replace(team=team)
                    rosters.setdefault(team, []).append(man)
                elif taken[man].team != team or taken[man].sheet == pick.sheet:  # another sheet may repeat a roster
                    first = f"{taken[man].team} has him already ({taken[man].where})"
                    raise InputError(f"{pick.where}: {man.card.name} is taken twice; {first}")
        for stray in strays:
            if taken.keys().isdisjoint(read(stray.player)[2]):
                problems.add(f"{stray.where}: {shown(stray.player)} is under no team; give him one, or take him out")
    return rosters


def _told_apart(namesakes: list[Prospect], name: str, hints: str, where: str) -> Prospect:
    """Words in brackets after a name, or in a column of their own, say which of several men is meant."""
    asked = set(words_of(hints.replace(",", " ")))
    fitting = [man for man in namesakes if not asked or asked <= _words_for(man)]
    if len(fitting) != 1:
        what = "could be" if fitting else f"with {shown(hints)} fits nobody; there is"
        choices = one_of(man.told_apart for man in (fitting or namesakes)[:6])
        raise InputError(f"{where}: {shown(name)} {what} {choices}; write it as one of those")
    return fitting[0]


def _words_for(man: Prospect) -> set[str]:
    teams = [man.league.players[card].team for card in man.player_ids]
    positions = getattr(man.card, "positions", ["G"])
    return set(
        words_of(" ".join([*teams, *positions, man.league.name, *re.split(r"[/\\]", man.folder)]).replace(",", " "))
    )


def roster_size(teams: int, pool: Sequence[Prospect], league: League) -> dict[str, int]:
    """How many of each group a team takes: a full lineup and some spares, or as many as there are to go round."""
    wanted = {"forwards": league.forwards + SPARE_FORWARDS, "defensemen": league.defensemen + SPARE_DEFENSEMEN}
    there_are = Counter(group_of(man.card) for man in pool)
    for group, fewest in FEWEST.items():
        if there_are[group] < teams * fewest:
            needs = f"{option('draft', teams)} needs {teams * fewest} {group}"
            raise InputError(f"{needs}, and there are only {there_are[group]}")
    return {group: min(count, there_are[group] // teams) for group, count in (wanted | {"goalies": GOALIES}).items()}


def snake_draft(teams: int, size: dict[str, int], worth: Mapping[Prospect, float]) -> Rosters:
    """Each takes the best man left for whom it has room, and the order turns round after every round."""
    rosters: Rosters = {f"Team {number}": [] for number in range(1, teams + 1)}
    left, order = sorted(worth, key=lambda man: -worth[man]), list(rosters.values())
    for _ in range(sum(size.values())):
        for roster in order:
            has = Counter(group_of(man.card) for man in roster)
            best = next(man for man in left if has[group_of(man.card)] < size[group_of(man.card)])
            left.remove(best)
            roster.append(best)
        order.reverse()
    return rosters
