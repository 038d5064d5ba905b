"""Who goes to which team: by a sheet of rosters, or by a snake draft."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from sim.cardmaker.draft.pool import Prospect
from sim.files.rosters import Pick
from sim.model.errors import InputError, Problems, one_of, shown
from sim.model.league import League
from sim.model.names import by_likeness, meant, spelled_alike, words_of
from sim.model.rosters import FEWEST, group_of

Rosters = dict[str, list[Prospect]]  # by the team's name
SPARE_FORWARDS, SPARE_DEFENSEMEN, GOALIES = 2, 1, 2


def as_picked(picks: Sequence[Pick], pool: Sequence[Prospect], tell: Callable[[str], None]) -> Rosters:
    """`tell` hears of each misspelt name that was taken for the nearest one."""
    names = {man: man.card.name for man in pool}
    rosters: Rosters = {}
    spellings: dict[str, str] = {}
    taken: dict[Prospect, Pick] = {}
    with Problems() as problems:
        for pick in picks:
            team = spellings.setdefault("".join(pick.team.casefold().split()), pick.team)
            with problems.gathered():
                man = _find(pick, names, tell)
                if man in taken:
                    first = f"{taken[man].team} has him already ({taken[man].where})"
                    raise InputError(f"{pick.where}: {names[man]} is taken twice; {first}")
                taken[man] = pick
                rosters.setdefault(team, []).append(man)
    return rosters


def _find(pick: Pick, names: Mapping[Prospect, str], tell: Callable[[str], None]) -> Prospect:
    """Words in brackets after a name, or in a column of their own, say which of several men is meant."""
    typed, hints = pick.player, pick.source
    if typed not in names.values() and (bracketed := re.fullmatch(r"(.+?)\s*\((.*)\)", typed)):
        typed, hints = bracketed[1], f"{hints} {bracketed[2]}"
    found = meant(typed, names)
    if not found:
        near = by_likeness(typed, names)[0][1]
        raise InputError(f"{pick.where}: nobody is called {shown(typed)}; the nearest name is {near.told_apart}")
    asked = set(words_of(hints.replace(",", " ")))
    fitting = [man for man in found if asked <= _words_for(man)]
    if len(fitting) != 1:
        what = "could be" if fitting else f"with {shown(hints.strip())} fits nobody; there is"
        choices = one_of(man.told_apart for man in (fitting or found)[:6])
        raise InputError(f"{pick.where}: {shown(typed)} {what} {choices}; write it as one of those")
    if not spelled_alike(typed, {fitting[0]: names[fitting[0]]}):
        tell(f"{pick.where}: took {shown(typed)} for {names[fitting[0]]}")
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
            raise InputError(f"--draft {teams} needs {teams * fewest} {group}, and there are only {there_are[group]}")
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
