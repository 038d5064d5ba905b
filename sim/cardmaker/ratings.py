"""The ratings that follow from a player's statistics alone, and need no fitting."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from sim.analysis.accuracy import REGULAR_GAMES, REGULAR_GOALIE_GAMES
from sim.cardmaker.rates import Rates
from sim.files.cards import MAX_PIM
from sim.kernel.packing.rosters import games_in_span, injury_rating
from sim.model.league import SKATER_COLUMNS, Charts, Goalie, Skater
from sim.realstats.real import RealPlayer, RealSeason

_NOT_FIGURES = ("team", "name", "person", "positions", "first_game", "last_game", "replacement")


def standing(score: pd.Series, games: pd.Series, regular: int = REGULAR_GAMES) -> pd.Series:
    """Each score's rank among the regulars', in standard deviations from the median regular."""
    regulars = np.sort(score[games >= min(regular, games.max() / 2)])
    below = (np.searchsorted(regulars, score, "left") + np.searchsorted(regulars, score, "right")) / 2
    return pd.Series(ndtri((below + 0.5) / (len(regulars) + 1)), score.index)


def _graded(rank: pd.Series, cuts: list[float]) -> np.ndarray:
    return 1 + np.searchsorted(cuts, rank)


def _relative(figure: pd.Series, skaters: pd.DataFrame) -> pd.Series:
    """A figure against the average at his position."""
    return figure / figure.groupby(skaters.defenseman).transform("mean").clip(lower=1e-9)


def _rank_on_team(score: pd.Series, skaters: pd.DataFrame) -> pd.Series:
    return score.groupby(skaters.club).rank(method="first", ascending=False).astype(int)


def checking(skaters: pd.DataFrame) -> pd.Series:
    """How good a defender he seems: by plus/minus beyond what his scoring explains, and by short-handed points."""
    scoring = skaters.goals + skaters.assists - skaters.pp_goals - skaters.pp_assists
    plus_minus = skaters.plus_minus.fillna(skaters.team_checking) * skaters.games / (skaters.games + 30)
    score = plus_minus - 0.1 * scoring + 4 * (skaters.sh_goals + skaters.sh_assists) + 0.08 * skaters.defenseman
    return standing(score + 0.15 * skaters.trust, skaters.games)


def skater_cards(real: RealSeason, rates: Rates, charts: Charts) -> list[Skater]:
    """Cards with blank columns, and stand-ins for the ratings that are fitted."""
    s = rates.skaters
    points, pp_points = s.goals + s.assists, s.pp_goals + s.pp_assists
    ice_time = _relative(s.minutes / s.games.clip(lower=1), s).fillna(1.0)
    worth = (points + 0.3 * ice_time * s.trust) * (0.5 + 0.5 * s.trust) * (0.8 + 0.2 * s.career / s.career.max())
    # Linemates share most of their plus/minus, so those with a like one are drawn together.
    plus_minus = s.plus_minus.fillna(0) * s.games / (s.games + 20)
    worth *= np.exp(0.3 * (plus_minus - plus_minus.groupby(s.club).transform("mean")).clip(-0.5, 0.5))
    finishing = (s.goals * s.games + 3) / (s.shots * s.games + 40)
    shootouts = ((s.shootout_goals - 0.32 * s.shootout_attempts) / (s.shootout_attempts + 15)).fillna(0)
    sniping = standing(standing(s.goals, s.games) + 0.5 * standing(finishing, s.games) + 5 * shootouts, s.games)
    ratings = pd.DataFrame(
        {
            "depth": _rank_on_team(worth, s),
            "pp_depth": _rank_on_team(pp_points + 0.1 * points, s),
            "defense": _graded(checking(s), [-1.3, -0.45, 0.55, 1.4]),
            "penetration": _graded(standing(points + s.goals, s.games), [-0.6, 0.3, 1.1]),
            "tendency": _graded(standing(finishing, s.games), [-0.6, 0.1, 0.9]),
            "faceoff": _faceoffs(s, points),
            "point": _point_men(s, pp_points),
            "shot_stars": (2 + 1.6 * sniping).round().clip(-2, 6).astype(int) / 2,
        }
    )
    blank_columns: dict[str, Any] = dict.fromkeys(SKATER_COLUMNS, ())
    cards = []
    for skater, row, rated in zip(real.skaters, s.itertuples(), ratings.to_dict("records"), strict=True):
        # A team that folded in mid-season plays a whole one.
        stretch = real.season_games / rates.teams.games[row.club]
        stretch = stretch if stretch > 1.15 and not skater.replacement else 1
        card = Skater(
            **_identity(skater),
            **rated,
            positions=skater.positions,
            games=min(round(skater.games * stretch), max(real.season_games, skater.games)),
            pim=min(round(row.pim * skater.games if skater.pim is None else skater.pim), MAX_PIM),
            offense=1,
            assist=0,
            penalty="D",
            **blank_columns,
        )
        # A trade is not an injury, so the rating goes by his games for all his teams.
        whole_season = replace(card, games=max(round(row.career), card.games))
        cards.append(replace(card, injury=injury_rating(whole_season, real.season_games, charts)))
    return cards


def _faceoffs(s: pd.DataFrame, points: pd.Series) -> np.ndarray:
    taken = s.faceoff_wins + s.faceoff_losses
    known = taken.notna()
    centre = np.where(known, taken > 3 * s.games, s.positions.str[0] == "C") & ~s.defenseman
    good = np.where(known, (s.faceoff_wins + 25) / (taken + 50) > 0.52, standing(points, s.games) > 0.8)
    return centre * (1 + good)


def _point_men(s: pd.DataFrame, pp_points: pd.Series) -> np.ndarray:
    """Rule 8.3: the four best power-play forwards, as far as they outscore the second defenseman."""
    rank = pp_points.groupby([s.club, s.defenseman]).rank(method="first", ascending=False)
    rival = pp_points.where(s.defenseman & (rank == 2)).groupby(s.club).transform("max")
    edge = (pp_points / (rival + 0.02)).where(~s.defenseman & (rank <= 4), 0)
    return np.select([edge > 1.8, edge > 1.3, edge > 1.0], ["POINT", "POINT**", "POINT*"], "")


def goalie_cards(real: RealSeason, rates: Rates) -> list[Goalie]:
    """Cards with a blank column."""
    g = rates.goalies
    shootouts = ((0.32 * g.shootout_attempts - g.shootout_goals) / (g.shootout_attempts + 40)).fillna(0)
    saving = standing(-g.goals_a_shot, g.games, REGULAR_GOALIE_GAMES) + 10 * shootouts
    stars = (3 + 1.3 * standing(saving, g.games, REGULAR_GOALIE_GAMES)).round().clip(0, 6).astype(int) / 2
    cards = []
    for goalie, share, save_stars in zip(real.goalies, g.share, stars, strict=True):
        # Rule 2.5 rounds an allowance up, so Start % is rounded down.
        start_pct = math.floor(1000 * share + 0.01) / 10
        card = Goalie(**_identity(goalie), start_pct=start_pct, fatigue=0, save_stars=save_stars, rolls=())
        workload = min(share * real.season_games / games_in_span(card, real.season_games), 0.999)
        cards.append(replace(card, fatigue=min(round(1 + 2.5 * workload / (1 - workload)), real.season_games)))
    return cards


def _identity(player: RealPlayer) -> dict:
    figures = {name: value for name, value in vars(player).items() if name not in _NOT_FIGURES and value is not None}
    shared = {name: getattr(player, name) for name in ("team", "name", "person", "first_game", "last_game")}
    return shared | {"real": {} if player.replacement else {name: round(value, 2) for name, value in figures.items()}}
