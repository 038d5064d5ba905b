"""Games lost to injury."""

import numpy as np
import pandas as pd

from sim.analysis.players import people_on
from sim.analysis.scan import Columns, Scan, check_choice
from sim.analysis.tally import Tally
from sim.model.codes import SHAKEN_UP
from sim.store.run import Run, Seasons

SPLITS = ("team", "player")


def games_lost(results: Run, by: str = "team", *, seasons: Seasons = None) -> pd.DataFrame:
    """By "team" or "player", most first: mean `injuries` and `games_lost` in a regular season, with a range."""
    check_choice(by, SPLITS, "games lost cannot be split by")
    scan = Scan(results, seasons)
    rows, person_of = people_on(scan.players) if by == "player" else (scan.teams[["team", "name"]], None)
    lost, injuries = Tally(len(rows)), np.zeros(len(rows))
    for games, hurt in scan.with_games("injuries", "team player_id length games_out", "home visitor"):
        who = hurt["team"] if person_of is None else person_of[hurt["player_id"]]
        injuries += np.bincount(who, hurt["length"] != SHAKEN_UP, len(rows))
        lost.add_seasons(hurt["season"], who, _missed(games, hurt))
    lost.fill_with_zeros(scan.seasons)
    table = rows.assign(injuries=injuries / scan.seasons, games_lost=lost.mean(), **lost.spread())
    return table.sort_values("games_lost", ascending=False, kind="stable", ignore_index=True)


def _missed(games: Columns, hurt: Columns) -> np.ndarray:
    """The games that each injury cost: none after the regular season, and none that an earlier one had taken."""
    sides = pd.DataFrame(
        {"season": games["season"].repeat(2), "team": np.column_stack([games["visitor"], games["home"]]).ravel()}
    )
    games_left = sides.groupby(["season", "team"]).cumcount(ascending=False).to_numpy()
    left = games_left[2 * hurt["at"] + (games["home"][hurt["at"]] == hurt["team"])]
    left_on_return = pd.Series(np.maximum(0, left - hurt["games_out"]))
    same_man = [hurt["season"], hurt["player_id"]]
    left_on_last_return = left_on_return.groupby(same_man).cummin().groupby(same_man).shift().to_numpy()
    return np.maximum(0, np.fmin(left, left_on_last_return) - left_on_return.to_numpy())
