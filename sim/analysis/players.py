"""How the players do. A traded player's cards are added together."""

from collections import defaultdict
from numbers import Integral

import numpy as np
import pandas as pd

from sim.analysis.histogram import Histogram
from sim.analysis.scan import Scan, check_choice
from sim.model.errors import InputError
from sim.store.run import Run, Seasons

SKATER_STATS = ("points", "goals", "assists", "plus_minus", "shots", "pim", "pp_goals", "sh_goals", "winning_goals")
GOALIE_STATS = ("wins", "shutouts")
SKATER_LINE = ("games", "goals", "assists")
GOALIE_LINE = ("games", "shots_against", "goals_against")


def leaders(results: Run, stat: str = "points", *, top: int | None = 10, seasons: Seasons = None) -> pd.DataFrame:
    """The `top` players (None for all) by their mean season in `stat`, with its range across seasons."""
    check_choice(stat, SKATER_STATS + GOALIE_STATS, "there are no leaders in")
    return ranked(Scan(results, seasons), stat).iloc[: _how_many(top)]


def plus_minus(results: Run, *, top: int | None = 10, seasons: Seasons = None) -> pd.DataFrame:
    """The `top` best and the `top` worst skaters (None for all) by mean plus/minus, with its range across seasons."""
    table, count = ranked(Scan(results, seasons), "plus_minus"), _how_many(top)
    return table if count is None else table.drop(table.index[count:-count]).reset_index(drop=True)


def ranked(scan: Scan, stat: str, also: tuple[str, ...] = ()) -> pd.DataFrame:
    """Everyone who played, best first, with the means of his usual line and of `also`."""
    in_goal = stat in GOALIE_STATS
    people, person_of = people_on(scan.players[(scan.players.position == "G") == in_goal])
    line = [name for name in dict.fromkeys((GOALIE_LINE if in_goal else SKATER_LINE) + also) if name != stat]
    histogram = Histogram(len(people))
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(people)))
    table = "goalie_seasons" if in_goal else "skater_seasons"
    for part in scan.parts(table, f"season player_id {stat} {' '.join(line)}"):
        who = person_of[part["player_id"]]
        histogram.add_seasons(part["season"], who, part[stat])
        for name in line:
            totals[name] += np.bincount(who, part[name], len(people))
    means = {name: total / scan.seasons for name, total in totals.items()} | {stat: histogram.mean()}
    players = people.assign(**means, **histogram.spread())
    players = players[players.games > 0]
    order = [stat, "games" if in_goal else "goals"]
    return players.sort_values(list(dict.fromkeys(order)), ascending=False, kind="stable", ignore_index=True)


def people_on(cards: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """A row per person on these cards, and for each player_id the number of his row."""
    person_of = np.zeros(cards.player_id.max() + 1, np.int64)
    person_of[cards.player_id], _ = pd.factorize(cards.person)
    teams: dict[str, dict[str, None]] = defaultdict(dict)
    for person, team in zip(cards.person.tolist(), cards.team.tolist(), strict=True):
        teams[person][team] = None
    people = cards.drop_duplicates("person", ignore_index=True)[["person", "name", "team", "position"]]
    return people.assign(team=["/".join(codes) for codes in teams.values()]), person_of


def _how_many(top: int | None) -> int | None:
    if top is not None and not (isinstance(top, Integral) and top > 0):
        raise InputError(f"top = {top!r} is not a number of players from 1 up, or None for all")
    return top
