"""What each card should do in a game: real rates, with gaps estimated and small samples shrunk, and their ranks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from sim.analysis.accuracy import FULL_SEASON, REGULAR_GAMES, REGULAR_GOALIE_GAMES
from sim.importers.real import RealPlayer, RealSeason
from sim.model.words import counted

# Shrinking small samples.
_PRIOR_GAMES, _PRIOR_SHOTS = 40, 400  # the weight of the norm, for one who hardly played
_PART_TIMER, _REPLACEMENT = 0.7, 0.6  # their usual rates, as shares of the average at their position
_PART_TIMER_GAMES = 100  # the weight of that usual rate, beside this season's own part-timers
_SPARE_GOALIE = 1.05  # one who hardly played allows this many times the average goals a shot
_SHORTEST_SEASON = 0.5  # of a full one: below it, a regular needs no fewer games

# Telling how many games the statistics cover, and whether a roster is whole.
_NEARLY_OVER = 0.85  # in a finished season, a team that seems to have played this share of its games played them all
_WHOLE_LINEUPS, _WHOLE_GOALS = 0.96, 0.97  # its skaters account for this share of either

_FEWEST_RESULTS = 50  # games, before the share that went past regulation means anything
_STEADY_RESULTS, _USUAL_HOME_EDGE = 100, 0.08  # so many usual games steady a short season's home advantage
SHOOTOUT_CONVERSION = 0.325  # the NHL's, over the years
_MOST_EMPTY_NET = 0.09  # of the goals; a larger gap shows that goalies are missing

# Round figures of the NHL, for files that lack them.
_USUAL_SHOTS, _USUAL_PIM = 30.0, 0.5  # shots a team and game, and minutes a skater and game
_GOALIE_TIME = 0.93  # the share of a game that he plays, on average
_SHOTS_WITHOUT_GOALS = 0.9  # a game, by one who never scores
_SHOTS_WITH_GOALS = {"defenseman": 1.15, "forward": 0.72}  # more a game, for the average skater's goals
_POINTS_A_GOAL = 2.7
_POWER_PLAY_SHARE, _MOST_POWER_PLAY_SHARE = 0.14, 0.35  # of a forward's goals, for average points; twice for a D
_ESTIMATE_WEIGHT = 10  # games or goals, by which those estimates are steadied
_SHORT_HANDED_SHARE = 0.027  # of goals
_ON_ICE_SHARE = 0.3  # of his team's goals against, that a skater is on the ice for
_SHOTS_WITH_GOALS_AGAINST = 0.4  # a team that allows 10% more goals allows 4% more shots
# 3 power plays a team and game at 8.9 minutes, rising by this power, pass near the NHL's figures since the 1960s.
_USUAL_POWER_PLAYS, _USUAL_TEAM_PIM, _POWER_PLAY_CURVE = 3.0, 8.9, 0.55
_FEWEST_MINUTES_A_POWER_PLAY = 2.3

SKATER_FIGURES = ["goals", "assists", "shots", "pim", "pp_goals", "pp_assists", "sh_goals", "sh_assists"]

# Checking is plus/minus a game, less what his scoring explains, and with these signs that his coach trusted him.
_PLUS_A_POINT, _A_SHORT_HANDED_POINT, _FOR_A_DEFENSEMAN, _FOR_A_REGULAR = 0.1, 4, 0.08, 0.15
_STEADY_CHECKING, _STEADY_GAMES = 30, 20  # so many level games are added to a small sample
_WIDEST_PLUS_MINUS = 0.5  # a game, beside his teammates


@dataclass(frozen=True)
class Rates:
    """Rows are in the real season's order, and `team_row` is a row of `teams`."""

    skaters: pd.DataFrame  # SKATER_FIGURES and plus_minus a game; trust is 1 for a regular, and less for the others
    goalies: pd.DataFrame  # share of the starts, and goals allowed a shot
    teams: pd.DataFrame  # games, and figures a game; SKATER_FIGURES are NaN where much of the roster is missing
    power_plays: float  # a team and game
    estimates: tuple[str, ...]  # a sentence for each figure that was estimated
    empty_net: float | None = None  # the share of goals
    shutouts: float | None = None  # for a team and game
    # Shares of the games, where the schedule or the standings tell them.
    past_regulation: float | None = None  # that of `undecided`, where overtimes are not marked
    undecided: float | None = None  # ties and shootouts
    home_edge: float | None = None  # the home team's wins, less its losses
    won_by_three: float | None = None
    shootout_conversion: float = SHOOTOUT_CONVERSION


def real_rates(real: RealSeason) -> Rates:
    skaters, goalies = _frame(real, real.skaters), _frame(real, real.goalies)
    skaters["defenseman"] = [skater.positions[0] == "D" for skater in real.skaters]
    known = ["games", "goals_for", "goals_against", "pp_chances"]
    teams = pd.DataFrame([dict(team.real) for team in real.teams], range(len(real.teams)), known, float)
    estimates = _what_is_missing(skaters, goalies)

    goalies["played"] = _games_in_goal(
        goalies, teams.games.fillna(skaters.groupby("team_row").games.max().clip(real.season_games))
    )
    dressed = skaters.groupby("team_row").games.sum() / (real.forwards + real.defensemen)
    in_goal = goalies.groupby("team_row").played.sum()
    likely = np.maximum(in_goal.round(), skaters.groupby("team_row").games.max())
    # Where most teams have the same number, the season is over, and the others' is thrown off by trades.
    finished = (likely == real.season_games).mean() > 0.5
    over = finished & (likely > _NEARLY_OVER * real.season_games)
    teams["games"] = teams.games.fillna(likely.mask(over | (likely == 0), real.season_games)).clip(lower=1)
    scored = skaters.groupby("team_row").goals.sum()
    whole = (dressed > _WHOLE_LINEUPS * teams.games) | (scored > _WHOLE_GOALS * teams.goals_for) | real.short_benches

    skaters["sh_known"] = skaters.sh_goals.notna()
    _estimate_skaters(skaters, goalies, real.forwards + real.defensemen)
    totals = skaters.groupby("team_row")[SKATER_FIGURES].sum()
    totals["goals"] = teams.goals_for.fillna(totals.goals)
    teams[SKATER_FIGURES] = totals.div(teams.games, axis=0).where(whole, axis=0)
    skaters = _skater_rates(skaters, _regular_games(REGULAR_GAMES, real))

    usual = skaters[["shots", "pim"]].mul(skaters.games, axis=0).sum() / skaters.games.sum()
    shots, pim = usual * (real.forwards + real.defensemen)
    goalies = _goalie_rates(goalies, shots, real)
    allowed = (goalies.share * goalies.goals_a_game).groupby(goalies.team_row).sum()
    teams["goals_against"] = (teams.goals_against / teams.games).fillna(allowed)
    skaters["team_checking"] = _ON_ICE_SHARE * skaters.team_row.map(teams.goals_against.mean() - teams.goals_against)
    power_plays = teams.pp_chances.sum() / teams.games[teams.pp_chances.notna()].sum().clip(1)
    if not power_plays:
        on_the_curve = _USUAL_POWER_PLAYS * (pim / _USUAL_TEAM_PIM) ** _POWER_PLAY_CURVE
        power_plays = min(on_the_curve, pim / _FEWEST_MINUTES_A_POWER_PLAY)
        estimates.append(f"Power plays are estimated from penalty minutes, at {power_plays:.1f} a team and game.")
    results = _from_the_standings(real) | _from_the_schedule(real)
    results["shootout_conversion"] = real.shootout_conversion or SHOOTOUT_CONVERSION
    return Rates(skaters, goalies, teams, float(power_plays), tuple(estimates), _empty_net(real), **results)


def _league_total(real: RealSeason, figure: str) -> float:
    """0 where it is not known."""
    return sum(team.real.get(figure, 0) for team in real.teams)


def _from_the_standings(real: RealSeason) -> dict[str, Any]:
    ties, games = _league_total(real, "ties") / 2, _league_total(real, "games") / 2
    counts = {
        "shutouts": _league_total(real, "shutouts") / 2,
        "past_regulation": ties + _league_total(real, "overtime_losses"),
        "undecided": ties + _league_total(real, "shootout_losses"),
    }
    return {name: count / games for name, count in counts.items() if count and games >= _FEWEST_RESULTS}


def _from_the_schedule(real: RealSeason) -> dict[str, Any]:
    """One with no game past regulation just does not mark them."""
    margins, endings = [], []
    for game in real.schedule:
        if game.home_goals is not None and game.visitor_goals is not None:
            margins.append(game.home_goals - game.visitor_goals)
            endings.append(game.ending)
    if len(margins) < _FEWEST_RESULTS:
        return {}
    margin, ending = np.array(margins), np.array(endings)
    shares = {
        "past_regulation": ((ending != "") | (margin == 0)).mean(),
        "undecided": ((ending == "SO") | (margin == 0)).mean(),
        "won_by_three": (abs(margin) == 3).mean(),
    }
    edge = (np.sign(margin).sum() + _STEADY_RESULTS * _USUAL_HOME_EDGE) / (len(margin) + _STEADY_RESULTS)
    return {name: share for name, share in shares.items() if share} | {"home_edge": edge}


def _empty_net(real: RealSeason) -> float | None:
    """Where they are not counted, these are the goals that no goalie is charged with."""
    scored = sum(skater.goals for skater in real.skaters)
    uncharged = scored - sum(goalie.goals_against for goalie in real.goalies)
    share = (_league_total(real, "empty_net_against") or uncharged) / max(scored, 1)
    return share if 0 < share < _MOST_EMPTY_NET else None


def _games_in_goal(goalies: pd.DataFrame, team_games: pd.Series) -> pd.Series:
    """In whole games. Games played count relief appearances, so they are cut to fit into the team's games."""
    known = (goalies.minutes / 60).fillna(goalies.starts)
    guessed = (_GOALIE_TIME * goalies.games).where(known.isna(), 0)
    room = goalies.team_row.map(team_games) - known.groupby(goalies.team_row).transform("sum")
    return known.fillna(guessed * (room / guessed.groupby(goalies.team_row).transform("sum")).clip(0, 1).fillna(1))


def _frame(real: RealSeason, players: tuple[RealPlayer, ...]) -> pd.DataFrame:
    """A replacement has no games here, as he has no statistics."""
    frame = pd.DataFrame(map(vars, players))
    figures = frame.columns.difference(["team", "name", "person", "positions", "replacement"])
    frame[figures] = frame[figures].astype(float)
    frame["team_row"] = frame.team.map({team.team: number for number, team in enumerate(real.teams)})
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
        (goalies, "minutes", "Time in goal is estimated from starts or games", "goalie"),
        (goalies, "starts", "Starts are estimated from time played", "goalie"),
    ]
    return [
        f"{sentence} for {counted(missing, who)}."
        for players, figure, sentence, who in gaps
        if (missing := (players[figure].isna() & ~players.replacement).sum())
    ]


def _estimate_skaters(skaters: pd.DataFrame, goalies: pd.DataFrame, dressed: int) -> None:
    games, goals, assists = skaters.games, skaters.goals, skaters.assists
    scoring = max(goals.sum() / games.sum(), 0.01)
    with_goals = np.where(skaters.defenseman, _SHOTS_WITH_GOALS["defenseman"], _SHOTS_WITH_GOALS["forward"])
    shots = _SHOTS_WITHOUT_GOALS * games + goals * with_goals / scoring
    faced = goalies[goalies.shots_against > 0]
    a_game = faced.shots_against.sum() / faced.played.sum() if faced.played.sum() else _USUAL_SHOTS
    skaters["shots"] = skaters.shots.fillna(shots * a_game / dressed * games.sum() / shots.sum()).clip(lower=goals)
    skaters["pim"] = skaters.pim.fillna(_USUAL_PIM * games)
    stardom = (goals + assists) / (games + _ESTIMATE_WEIGHT) / (_POINTS_A_GOAL * scoring)
    on_power_play = (_POWER_PLAY_SHARE * stardom * (1 + skaters.defenseman)).clip(upper=_MOST_POWER_PLAY_SHARE)
    skaters["pp_goals"] = skaters.pp_goals.fillna(goals * on_power_play)
    steadied = skaters.pp_goals + _ESTIMATE_WEIGHT * on_power_play
    skaters["pp_assists"] = skaters.pp_assists.fillna(assists * steadied / (goals + _ESTIMATE_WEIGHT))
    skaters["sh_goals"] = skaters.sh_goals.fillna(_SHORT_HANDED_SHARE * goals)
    skaters["sh_assists"] = skaters.sh_assists.fillna(0.0)


def _regular_games(regular: int, real: RealSeason) -> float:
    """A regular's games: fewer in a short season, but never just a handful."""
    if real.measured:
        return 1
    return regular * min(max(real.season_games / FULL_SEASON, _SHORTEST_SEASON), 1)


def _doubt(games: pd.Series, regular: float) -> pd.Series:
    """From 1 for no games, down to 0 for a regular's."""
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
        usual = _PART_TIMER_GAMES * _PART_TIMER * average
        norm = (pooled(figure, part_timer) + usual) / (pooled(skaters.games, part_timer) + _PART_TIMER_GAMES)
        norm = norm.mask(skaters.replacement, np.minimum(norm, _REPLACEMENT * average))
        rates[name] = rates.trust * own + (1 - rates.trust) * norm
    rates["plus_minus"] = skaters.plus_minus / skaters.games.clip(lower=1)
    rates["career"] = career
    return rates


def _goalie_rates(goalies: pd.DataFrame, shots_a_game: float, real: RealSeason) -> pd.DataFrame:
    rates = goalies.copy()
    played = goalies.played.fillna(0)
    usual = max(goalies.goals_against.sum() / max(played.sum(), 1), 0.1)
    by_team = (goalies.goals_against.groupby(goalies.team_row).transform("sum") + usual) / (
        played.groupby(goalies.team_row).transform("sum") + 1
    )
    shots = goalies.shots_against.fillna(played * shots_a_game * (by_team / usual) ** _SHOTS_WITH_GOALS_AGAINST)
    prior = _PRIOR_SHOTS * _doubt(goalies.games, _regular_games(REGULAR_GOALIE_GAMES, real)) + 1
    norm = _SPARE_GOALIE * (goalies.goals_against.sum() + 0.1) / (shots.sum() + 1)
    rates["goals_a_shot"] = (goalies.goals_against + prior * norm) / (shots + prior)
    rates["goals_a_game"] = (goalies.goals_against + usual) / (played + 1)
    starts = goalies.starts.fillna(played).where(~goalies.replacement, [goalie.games for goalie in real.goalies])
    starts += 1e-6
    rates["share"] = starts / starts.groupby(goalies.team_row).transform("sum")
    return rates


def team_goals(rates: Rates) -> float:
    """For a team and game."""
    return max((rates.skaters.goals * rates.skaters.games).sum() / rates.teams.games.sum(), 1)


def z_score(score: pd.Series, games: pd.Series, regular: int = REGULAR_GAMES) -> pd.Series:
    """Each score's rank among the regulars', in standard deviations from the median regular."""
    regulars = np.sort(score[games >= min(regular, games.max() / 2)])
    below = (np.searchsorted(regulars, score, "left") + np.searchsorted(regulars, score, "right")) / 2
    return pd.Series(ndtri((below + 0.5) / (len(regulars) + 1)), score.index)


def rank_on_team(score: pd.Series, skaters: pd.DataFrame) -> pd.Series:
    return score.groupby(skaters.team_row).rank(method="first", ascending=False).astype(int)


def beside_teammates(skaters: pd.DataFrame) -> pd.Series:
    """His plus/minus a game, less theirs."""
    plus_minus = skaters.plus_minus.fillna(0) * skaters.games / (skaters.games + _STEADY_GAMES)
    plus_minus -= plus_minus.groupby(skaters.team_row).transform("mean")
    return plus_minus.clip(-_WIDEST_PLUS_MINUS, _WIDEST_PLUS_MINUS)


def checking(skaters: pd.DataFrame) -> pd.Series:
    """How good a defender he seems: by plus/minus beyond what his scoring explains, and by short-handed points."""
    scoring = skaters.goals + skaters.assists - skaters.pp_goals - skaters.pp_assists
    plus_minus = skaters.plus_minus.fillna(skaters.team_checking) * skaters.games / (skaters.games + _STEADY_CHECKING)
    score = plus_minus - _PLUS_A_POINT * scoring + _A_SHORT_HANDED_POINT * (skaters.sh_goals + skaters.sh_assists)
    return z_score(score + _FOR_A_DEFENSEMAN * skaters.defenseman + _FOR_A_REGULAR * skaters.trust, skaters.games)
