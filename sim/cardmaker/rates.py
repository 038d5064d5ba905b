"""What each card should do in a game: real rates, with gaps estimated and small samples shrunk."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sim.analysis.accuracy import REGULAR_GAMES, REGULAR_GOALIE_GAMES
from sim.files.notes import count
from sim.realstats.real import RealPlayer, RealSeason

_PRIOR_GAMES, _PRIOR_SHOTS = 20, 400  # the weight of the norm, for one who hardly played
# Round figures of the NHL, for files that lack them: shots a team and game, and minutes a skater and game.
_USUAL_SHOTS, _USUAL_PIM = 30.0, 0.5
SKATER_FIGURES = ["goals", "assists", "shots", "pim", "pp_goals", "pp_assists", "sh_goals", "sh_assists"]


@dataclass(frozen=True)
class Rates:
    """Rows are in the real season's order, and `club` is a row of `teams`."""

    skaters: pd.DataFrame  # SKATER_FIGURES and plus_minus a game; trust is 1 for a regular, and less for the others
    goalies: pd.DataFrame  # share of the starts, and goals allowed a shot
    teams: pd.DataFrame  # games, and figures a game; SKATER_FIGURES are NaN where much of the roster is missing
    power_plays: float  # a team and game
    estimates: tuple[str, ...]  # a sentence for each figure that was estimated


def real_rates(real: RealSeason) -> Rates:
    skaters, goalies = _frame(real, real.skaters), _frame(real, real.goalies)
    skaters["defenseman"] = [skater.positions[0] == "D" for skater in real.skaters]
    known = ["games", "goals_for", "goals_against", "pp_chances"]
    teams = pd.DataFrame([dict(team.real) for team in real.teams], range(len(real.teams)), known, float)
    estimates = _what_is_missing(skaters, goalies)

    goalies["played"] = (goalies.minutes / 60).fillna(goalies.starts).fillna(0.93 * goalies.games)
    dressed = skaters.groupby("club").games.sum() / (real.forwards + real.defensemen)
    in_goal = goalies.groupby("club").played.sum()
    likely = np.maximum(in_goal.round(), skaters.groupby("club").games.max())
    # Where most teams have the same number, the season is over, and the others' is thrown off by trades.
    finished = (likely == real.season_games).mean() > 0.5
    over = finished & (likely > 0.85 * real.season_games)
    teams["games"] = teams.games.fillna(likely.mask(over | (likely == 0), real.season_games)).clip(lower=1)
    whole = (dressed > 0.96 * teams.games) | (skaters.groupby("club").goals.sum() > 0.97 * teams.goals_for)

    _estimate_skaters(skaters, goalies, real.forwards + real.defensemen)
    totals = skaters.groupby("club")[SKATER_FIGURES].sum()
    totals["goals"] = teams.goals_for.fillna(totals.goals)
    teams[SKATER_FIGURES] = totals.div(teams.games, axis=0).where(whole, axis=0)
    skaters = _skater_rates(skaters, _enough(REGULAR_GAMES, real))

    usual = skaters[["shots", "pim"]].mul(skaters.games, axis=0).sum() / skaters.games.sum()
    shots, pim = usual * (real.forwards + real.defensemen)
    goalies = _goalie_rates(goalies, shots, real)
    allowed = (goalies.share * goalies.goals_a_game).groupby(goalies.club).sum()
    teams["goals_against"] = (teams.goals_against / teams.games).fillna(allowed)
    skaters["team_checking"] = 0.3 * skaters.club.map(teams.goals_against.mean() - teams.goals_against)
    power_plays = teams.pp_chances.sum() / teams.games[teams.pp_chances.notna()].sum().clip(1)
    if not power_plays:
        # The curve passes near the NHL's figures from the 1960s to today.
        power_plays = min(3.0 * (pim / 8.9) ** 0.55, pim / 2.3)
        estimates.append(f"Power plays are estimated from penalty minutes, at {power_plays:.1f} a team and game.")
    return Rates(skaters, goalies, teams, float(power_plays), tuple(estimates))


def _frame(real: RealSeason, players: tuple[RealPlayer, ...]) -> pd.DataFrame:
    """A replacement has no games here, as he has no statistics."""
    frame = pd.DataFrame(map(vars, players))
    figures = frame.columns.difference(["team", "name", "person", "positions", "replacement"])
    frame[figures] = frame[figures].astype(float)
    frame["club"] = frame.team.map({team.team: number for number, team in enumerate(real.teams)})
    frame.loc[frame.replacement, "games"] = 0.0
    return frame


def _what_is_missing(skaters: pd.DataFrame, goalies: pd.DataFrame) -> list[str]:
    gaps = [
        (skaters, "shots", "Shots are estimated from goals", "skater"),
        (skaters, "pim", "Penalty minutes are taken to be average", "skater"),
        (skaters, "pp_goals", "Power-play goals are estimated from points", "skater"),
        (skaters, "sh_goals", "Short-handed goals are estimated from goals", "skater"),
        (skaters, "plus_minus", "Defense is estimated from the team's goals against", "skater"),
        (skaters, "minutes", "Depth is estimated from points and games, with no ice time,", "skater"),
        (skaters, "faceoff_wins", "Face-off ratings are estimated from position and points", "skater"),
        (goalies, "shots_against", "Shots against are estimated from goals against", "goalie"),
        (goalies, "starts", "Starts are estimated from time played", "goalie"),
    ]
    return [
        f"{sentence} for {count(missing, who)}."
        for players, figure, sentence, who in gaps
        if (missing := (players[figure].isna() & ~players.replacement).sum())
    ]


def _estimate_skaters(skaters: pd.DataFrame, goalies: pd.DataFrame, dressed: int) -> None:
    games, goals, assists = skaters.games, skaters.goals, skaters.assists
    scoring = max(goals.sum() / games.sum(), 0.01)
    shots = 0.9 * games + goals * np.where(skaters.defenseman, 1.15, 0.72) / scoring
    faced = goalies[goalies.shots_against > 0]
    a_game = faced.shots_against.sum() / faced.played.sum() if faced.played.sum() else _USUAL_SHOTS
    skaters["shots"] = skaters.shots.fillna(shots * a_game / dressed * games.sum() / shots.sum()).clip(lower=goals)
    skaters["pim"] = skaters.pim.fillna(_USUAL_PIM * games)
    stardom = (goals + assists) / (games + 10) / (2.7 * scoring)
    on_power_play = (0.14 * stardom * (1 + skaters.defenseman)).clip(upper=0.35)
    skaters["pp_goals"] = skaters.pp_goals.fillna(goals * on_power_play)
    skaters["pp_assists"] = skaters.pp_assists.fillna(assists * (skaters.pp_goals + 10 * on_power_play) / (goals + 10))
    skaters["sh_goals"] = skaters.sh_goals.fillna(0.027 * goals)
    skaters["sh_assists"] = skaters.sh_assists.fillna(0.0)


def _enough(regular: int, real: RealSeason) -> float:
    """A regular's games: fewer in a short season, but never just a handful."""
    return regular * min(max(real.season_games / 80, 0.5), 1)


def _doubt(games: pd.Series, regular: float) -> pd.Series:
    return (1 - games / regular).clip(lower=0)


def _skater_rates(skaters: pd.DataFrame, regular: float) -> pd.DataFrame:
    """A short stay with one team leans on the player's whole season, and a short season on his position's norm."""
    rates = skaters.copy()
    career = skaters.groupby("person").games.transform("sum")
    rates["trust"] = career / (career + _PRIOR_GAMES * _doubt(career, regular))
    lean = _PRIOR_GAMES * _doubt(skaters.games, regular)
    position, part_timer = skaters.defenseman, career < regular

    def pooled(figure: pd.Series, among: pd.Series | bool = True) -> pd.Series:
        return (figure * among).groupby(position).transform("sum")

    for name in SKATER_FIGURES:
        figure = skaters[name].fillna(0)
        whole_season = figure.groupby(skaters.person).transform("sum") / career.clip(lower=1)
        own = (figure + lean * whole_season) / (skaters.games + lean)
        # The norm is that of the position's other part-timers, where there are enough of them.
        average = pooled(figure) / pooled(skaters.games).clip(lower=1)
        norm = (pooled(figure, part_timer) + 100 * 0.7 * average) / (pooled(skaters.games, part_timer) + 100)
        norm = norm.mask(skaters.replacement, np.minimum(norm, 0.6 * average))
        rates[name] = rates.trust * own + (1 - rates.trust) * norm
    rates["plus_minus"] = skaters.plus_minus / skaters.games.clip(lower=1)
    rates["career"] = career
    return rates


def _goalie_rates(goalies: pd.DataFrame, shots_a_game: float, real: RealSeason) -> pd.DataFrame:
    rates = goalies.copy()
    played = goalies.played.fillna(0)
    usual = max(goalies.goals_against.sum() / max(played.sum(), 1), 0.1)
    # A team that allows more goals allows more shots too: a little under half of the difference.
    by_team = (goalies.goals_against.groupby(goalies.club).transform("sum") + usual) / (
        played.groupby(goalies.club).transform("sum") + 1
    )
    shots = goalies.shots_against.fillna(played * shots_a_game * (by_team / usual) ** 0.4)
    prior = _PRIOR_SHOTS * _doubt(goalies.games, _enough(REGULAR_GOALIE_GAMES, real)) + 1
    norm = 1.05 * (goalies.goals_against.sum() + 0.1) / (shots.sum() + 1)
    rates["goals_a_shot"] = (goalies.goals_against + prior * norm) / (shots + prior)
    rates["goals_a_game"] = (goalies.goals_against + usual) / (played + 1)
    starts = goalies.starts.fillna(played).where(~goalies.replacement, [goalie.games for goalie in real.goalies])
    starts += 1e-6
    rates["share"] = starts / starts.groupby(goalies.club).transform("sum")
    return rates
