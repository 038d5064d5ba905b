"""Games lost to injury."""

import numpy as np
import pandas as pd

from sim.analysis.histogram import Histogram
from sim.analysis.players import people_on
from sim.analysis.scan import Scan, check_choice
from sim.model.codes import NEVER, SHAKEN_UP
from sim.model.tables import Columns
from sim.store.run import Run, Seasons

SPLITS = ("team", "player")


def games_lost(results: Run, by: str = "team", *, seasons: Seasons = None) -> pd.DataFrame:
    """By "team" or "player", most first: mean `injuries` and `games_lost` in a regular season, with a range."""
    check_choice(by, SPLITS, "games lost cannot be split by")
    scan = Scan(results, seasons)
    rows, person_of = people_on(scan.players) if by == "player" else (scan.teams[["team", "name"]], None)
    lost, injuries = Histogram(len(rows)), np.zeros(len(rows))
    for games, hurt in scan.with_games("injuries", "team player_id length games_out", "home visitor"):
        who = hurt["team"] if person_of is None else person_of[hurt["player_id"]]
        injuries += np.bincount(who, hurt["length"] != SHAKEN_UP, len(rows))
        lost.add_seasons(hurt["season"], who, games_missed(games, hurt))
    lost.fill_with_zeros(scan.seasons)
    table = rows.assign(injuries=injuries / scan.seasons, games_lost=lost.mean(), **lost.spread())
    return table.sort_values("games_lost", ascending=False, kind="stable", ignore_index=True)


def games_missed(games: Columns, injuries: Columns) -> np.ndarray:
    """The games that each injury cost: none after the regular season, and none that an earlier one had taken.

    `games` are those played in one regular season or more. Every season has the same schedule.
    """
    teams = np.stack([games["home"], games["visitor"]])
    plays = np.zeros((games["game"].max(initial=0) + 1, teams.max(initial=0) + 1), int)
    plays[games["game"], teams] = 1
    games_left = plays.sum(axis=0) - plays.cumsum(axis=0)
    left = games_left[injuries["game"], injuries["team"]]
    left_on_return = np.maximum(0, left - injuries["games_out"])
    # Each man's injuries in turn. Lowering each man below the one before lets one running minimum serve them all.
    same_man = injuries["season"].astype(np.int64) << 32 | injuries["player_id"]
    order = same_man.argsort(kind="stable")
    lowered = NEVER * np.cumsum(np.diff(same_man[order], prepend=0) != 0)
    left_on_last_return = np.empty_like(left)
    left_on_last_return[order] = np.minimum.accumulate(np.append(0, left_on_return[order] - lowered))[:-1] + lowered
    return np.maximum(0, np.minimum(left, left_on_last_return) - left_on_return)
