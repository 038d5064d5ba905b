"""Moves each lever by the gap between a trial and the real season."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from sim.analysis.accuracy import FULL_SEASON, REGULAR_GAMES
from sim.cardmaker.columns import D20, DANGER, GOALIE_ODDS, MOST_DANGER, ROLLS, WAYS
from sim.cardmaker.decks import DEFENSE_ASSISTS, FORWARD_ASSISTS
from sim.cardmaker.levers import Levers, fair_passing
from sim.cardmaker.rates import Rates, team_goals
from sim.display.blocks import Block, Table
from sim.model.codes import BEST_ASSIST
from sim.model.league import Column, League, Skater
from sim.model.settings import Rules

# He deserves this many goals for a point, and for a plus once this share of his team's is taken off.
_A_POINT, _A_PLUS, _TEAMS_SHARE = 1 / 4, 1 / 3, 0.3
_FOR_A_DEFENSEMAN = 0.7  # of that: his long minutes already give him more than his share of the team's plus/minus

# The rest was measured by sitting cards out. Of each goal that he scores, the next man would have had some, and fewer
# on the power play. His shooting columns count too, as on so many chances in 1,000 minutes.
_A_GOAL, _MORE_ON_POWER_PLAY = 0.7, 0.15
_CHANCES_FORWARD, _CHANCES_DEFENSEMAN = 50, 30
_SHOT_MIX = {"outside": 0.15, "inside": 0.7, "rebound": 0.15}
_SCORES = {"GOAL": 1, "GOALIE RATING": GOALIE_ODDS}
# These are goals in 1,000 minutes, for each goal a game that teams score. Results count by their odds on the column.
_CHECKS = {"ALLOW-IN": -1.3, "ALLOW-DRIVE": -0.55, "ALLOW-OUT": -0.4, "PENALTY": -3.2, "TAKE-IN": 1.2}
_PASSES = {"REB": DANGER[2], "IN": DANGER[1], "DRIVE": 0.45, "OUT": DANGER[0]}
_A_DEFENSEMANS_PASS = 1.3  # he has the puck more
_A_FACEOFF_POINT, _A_PK_POINT, _A_DEFENSE_POINT = 0.4, 0.35, 0.05
_AN_OFFENSE_POINT = -0.25  # it brings him chances that would otherwise go to a teammate

_FOURTH_LINE_MINUTES, _THIRD_PAIR_MINUTES = 10, 14
_STEADY_GAMES = 10  # of his own, among those of the men below him, who may be few


def deserved_worth(rates: Rates) -> pd.Series:
    """In goals a game. One who hardly played is a replacement, and deserves none."""
    skaters = rates.skaters
    plus_minus = skaters.plus_minus.fillna(0)
    plus_minus = skaters.trust * (plus_minus - _TEAMS_SHARE * mean_by(plus_minus, skaters.games, skaters.team_row))
    earned = _A_POINT * (skaters.goals + skaters.assists) + _A_PLUS * plus_minus
    return earned * skaters.trust**2 * np.where(skaters.defenseman, _FOR_A_DEFENSEMAN, 1)


def likely_worth(rates: Rates, league: League, minutes: np.ndarray) -> pd.Series:
    """In goals a game, less a constant, for the cards as they stand. `minutes` are those that each plays in a game."""
    skaters, scoring = rates.skaters, team_goals(rates)
    a_minute = (_A_GOAL * skaters.goals + _MORE_ON_POWER_PLAY * skaters.pp_goals) / minutes
    a_minute += np.array([_shooting(card) + scoring * _all_round(card) for card in league.skaters]) / 1000
    a_minute -= mean_by(a_minute, skaters.games * minutes, skaters.defenseman)
    # When he is out, a spare gets the minutes of the last line or pair. Those below him move up to share the rest.
    last_first = np.argsort([-card.depth for card in league.skaters], kind="stable")
    own = pd.DataFrame({"games": skaters.games, "total": skaters.games * a_minute})
    below = own.iloc[last_first].groupby([skaters.team_row, skaters.defenseman]).cumsum().sort_index() - own
    moving_up = (below.total + _STEADY_GAMES * a_minute) / (below.games + _STEADY_GAMES)
    shared = (minutes - np.where(skaters.defenseman, _THIRD_PAIR_MINUTES, _FOURTH_LINE_MINUTES)).clip(0)
    return a_minute * minutes - moving_up * shared


def mean_by(figure: pd.Series | np.ndarray, weight: pd.Series | np.ndarray, group: pd.Series) -> pd.Series:
    """For each skater, the weighted mean of his group."""
    totals = pd.DataFrame({"figure": figure * weight, "weight": weight}).groupby(group).transform("sum")
    return totals.figure / totals.weight.clip(lower=1)


def _shooting(card: Skater) -> float:
    odds = sum(share * _value(getattr(card, column), "scores") for column, share in _SHOT_MIX.items())
    return odds * (_CHANCES_DEFENSEMAN if card.is_defenseman else _CHANCES_FORWARD)


def _all_round(card: Skater) -> float:
    killing = max((card.pk_defense or card.defense) - 2, 0)
    ratings = _A_FACEOFF_POINT * card.faceoff + _A_PK_POINT * killing + _A_DEFENSE_POINT * card.defense
    passes = _value(card.passing, "passes") * (_A_DEFENSEMANS_PASS if card.is_defenseman else 1)
    return ratings + _AN_OFFENSE_POINT * card.offense + _value(card.defending, "checks") + passes


@lru_cache(maxsize=20_000)
def _value(column: Column, kind: str) -> float:
    return sum(ways / ROLLS * _value_of_result(result, kind) for ways, result in zip(WAYS, column, strict=True))


@cache
def _value_of_result(result: str, kind: str) -> float:
    """Values go by a result's whole name, or by its first word, as REB does for REB-C."""
    name, _, split = result.partition(" 1-")
    values = {"scores": _SCORES, "passes": _PASSES, "checks": _CHECKS}[kind]
    return int(split or D20) / D20 * values.get(name, values.get(name.partition("-")[0], 0))


_TINY = 1e-9  # added to a total that may be 0, before dividing by it
_WIDEST_RATIO = 2  # in one round, a figure is taken to be at most twice or half what it should be

# How far each lever may go: to where a column has no more rows to give, or a card would be absurd.
_RANGES = {
    "on_net": (0.12, 1.25),
    "inside_odds": (0.002, 0.6),
    "restraint": (0.02, 1),
    "for_plus_minus": (0.05, 0.4),  # with more, a lucky star would be worth far too much
    "looseness": (-3, 2),  # linemates share most shifts, and it takes this much to tell their plus/minus apart
    "fouls": (0, 7),
    "goalie_odds": (0.08, 0.7),
    "team_allows": (-0.7, 1.7),
    "severity": (-2, 2),
    "penalty_killing": (-3, 2),
    "power_play": (0.2, 4),
    "one_on_one": (0.15, 0.35),
    "empty_net": (1, 20),
    "point_cards": (0, 30),
    "overtime_push": (-20, 20),
    "home_push": (-20, 20),
    "early_pull": (0, 4),
    "stretch": (1, 1.6),
    "team_killing": (-1.5, 1),
    "form": (-0.25, 1),
}
# How far a lever moves for a gap of 1: about the inverse of its effect on its figure.
_STEPS = {
    "on_net": 0.7,
    "offense": 0.5,
    "looseness": 3,
    "fouls": 0.75,
    "goalie_odds": 1.3,
    "team_allows": 1.8,
    "severity": 2,
    "penalty_killing": 0.7,
    "point_cards": 250,
    "overtime_push": 70,
    "home_push": 50,
    "early_pull": 50,
    "stretch": 1.5,
    "team_killing": 5,
    "form": 0.5,
    "restraint": 25,
    "for_plus_minus": 4,
}

_USUAL_MINUTES = 15  # one such game steadies the ice time of a man who hardly plays
_MOST_STRETCH = 1.2  # a regular's rates make up for dressing this many times more or less often than he did
# Of what a team total lacks, a regular takes this share of a newcomer's part. No total moves by more than the second.
_REGULARS_GIVE, _MOST_GIVE = 0.5, 0.4
_FEWEST_GOALS = 0.003  # a game: nobody is quite unable to score
_GOAL_CUSHION, _SHOOTOUT_CUSHION = 0.3, 5
# The most pp_bonus: for no power-play goals, for each one, and in all. With more, one who is seldom on the power play
# would be better at it than the stars who are.
_BONUS_FOR_NONE, _BONUS_A_GOAL, _MOST_BONUS = 0.2, 0.05, 0.8
_TWO_UNIT_BONUS_A_GOAL = 0.4  # there each place has its share of the shots, and that danger is small
_SHORT_OF_SHOTS = 1.05  # an on_net above this shows that he cannot get his shots
_ASSISTS_FROM_PASSES = 0.15  # the share of his linemates' goals that he assists whatever his rating
_FOR_COMING_FIRST = 1.15  # what rule 13.12 does for the best rating
_TOP_RATINGS, _FINE_TRIM = 7.5, 0.15  # from this rating on, passes may move freely, and below it by this much
_SPARE_ASSISTS = 0.025
# The assists that 1 more of danger in his passes gives: for each game, for each assist, and at the least.
_REACH_A_GAME, _REACH_AN_ASSIST, _LEAST_REACH = 0.05, 0.1, 0.25
# Plus/minus is mostly luck and linemates, so looseness is restrained as far as this correlation with it allows.
# Under the shift chart it gives way to worth.
_PLUS_MINUS_AIM, _AIM_BY_SHIFT_CHART = 0.87, 0.82
_LEADERS_AIM, _FOR_THE_LEADERS = 0.88, 0.3  # under rule 13.14 the ten best are to have this share of theirs, too
_PLUS_MINUS_NOISE = 1.7  # the variance that a game adds to a skater's plus/minus
_DEFENSE_FOR_LOOSENESS = 1.5
_TIGHTEST_WITHOUT_MATCHUPS = -2  # the fit reaches further only for the leaders' plus/minus
_FOR_LOOSENESS = -0.8  # what a looseness of 1 is worth, where passes with a danger of 1 more are worth 1
_DEPTH_FORWARD, _DEPTH_DEFENSEMAN = 11, 5  # from these places among his team's scorers, he is a depth player
_COARSE_ODDS = 4  # below this, one number of a d20 is too large a step, so goalies are pulled later instead
_MOST_UNEARNED_PIM = 0.2  # the share of the league's minutes that may be left for those who never foul


def _ratio(wanted: np.ndarray | float, got: np.ndarray | float, cushion: float = 1) -> np.ndarray:
    """The cushion keeps a figure near zero from throwing its lever about."""
    return np.clip((wanted + cushion) / (got + cushion), 1 / _WIDEST_RATIO, _WIDEST_RATIO)


def _move(levers: Levers, name: str, to: np.ndarray | float) -> None:
    setattr(levers, name, np.clip(to, *_RANGES[name]))


def _close(levers: Levers, name: str, gap: np.ndarray | float) -> None:
    _move(levers, name, getattr(levers, name) + _STEPS[name] * gap)


@dataclass(frozen=True)
class Trial:
    """Means for a season. Goals are fitted by expected goals (14.7), which have a ninth of the luck."""

    seasons: int
    skaters: dict[str, np.ndarray]
    goalies: dict[str, np.ndarray]
    teams: dict[str, np.ndarray]
    shootouts: dict[str, np.ndarray]

    @property
    def minutes(self) -> np.ndarray:
        """Each skater's in a game."""
        return (self.skaters["toi_s"] / 60 + _USUAL_MINUTES) / (self.skaters["games"] + 1)


class Gaps:
    """One trial beside the real season."""

    def __init__(self, rates: Rates, rules: Rules, league: League, trial: Trial) -> None:
        self.rates, self.rules, self.league, self.trial, self.got = rates, rules, league, trial, trial.skaters
        self.team, self.trust = rates.skaters.team_row.to_numpy(), rates.skaters.trust.to_numpy()
        self.defenseman = rates.skaters.defenseman.to_numpy()
        # A regular who dresses a little more or less than he did should still reach his real totals.
        stretch = trial.teams["games"] / rates.teams.games.to_numpy()
        real_games, games = rates.skaters.games.to_numpy() * stretch[self.team], self.got["games"]
        self.games = games + self.trust * (np.clip(real_games, games / _MOST_STRETCH, games * _MOST_STRETCH) - games)

    def view(self) -> list[Block]:
        rows = []
        for label, figure, got in (("Goals", "goals", "expected_goals"), ("Assists", "assists", "assists")):
            real, now = self.rates.skaters[figure].to_numpy() * self.games, self.got[got]
            rows.append((label, f"{real.sum():,.0f}", f"{now.sum():,.0f}", f"{np.abs(now - real).mean():.1f}"))
        return [Table.of(("In a season", "Real", "On the cards", "A skater is off by"), rows)]

    def by_team(self, figure: np.ndarray) -> np.ndarray:
        return np.bincount(self.team, figure, len(self.rates.teams))

    def wanted(self, figure: str) -> np.ndarray:
        """Each skater's total. What his team's total needs beyond those comes mostly from its part-timers."""
        totals = self.rates.skaters[figure].to_numpy() * self.games
        short = np.nan_to_num(self.rates.teams[figure].to_numpy() * self.trial.teams["games"] - self.by_team(totals))
        give = _REGULARS_GIVE + (1 - self.trust)
        stretch = (short / (self.by_team(totals * give) + _TINY))[self.team]
        return totals * np.clip(1 + give * stretch, 1 - _MOST_GIVE, 1 + _MOST_GIVE)


def adjust(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    """`gain` is the share of each gap to close. Ratings move in whole steps, so late rounds leave them alone."""
    _goals(levers, gaps, gain)
    _shots(levers, gaps, gain, ratings_too)
    _assists(levers, gaps, gain, ratings_too)
    _checking(levers, gaps, gain, ratings_too)
    _goalies(levers, gaps, gain)
    _penalties(levers, gaps, gain, ratings_too)
    if ratings_too:
        _endings(levers, gaps, gain)


def _goals(levers: Levers, gaps: Gaps, gain: float) -> None:
    got, scored, shootouts = gaps.got, gaps.got["expected_goals"], gaps.trial.shootouts
    goals = _ratio(np.maximum(gaps.wanted("goals"), _FEWEST_GOALS * got["games"]), scored, _GOAL_CUSHION)
    pp_goals = gaps.wanted("pp_goals")
    _move(levers, "power_play", levers.power_play * _ratio(pp_goals.sum(), got["pp_goals"].sum()) ** gain)
    # Half of a gap in all his goals is left to inside_odds, which moves his power-play goals too.
    on_power_play = _ratio(levers.power_play * pp_goals, got["pp_goals"]) / np.sqrt(goals)
    most = levers.power_play * np.minimum(_BONUS_FOR_NONE + _BONUS_A_GOAL * pp_goals, _MOST_BONUS)
    if gaps.rules.two_units:
        most = _BONUS_FOR_NONE + _TWO_UNIT_BONUS_A_GOAL * pp_goals * FULL_SEASON / np.maximum(gaps.games, REGULAR_GAMES)
    bonus = np.clip((1 + levers.pp_bonus) * on_power_play**gain - 1, 0, most)
    from_bonus = 1 + got["pp_goals"] / (scored + _TINY) * ((1 + bonus) / (1 + levers.pp_bonus) - 1)
    # The league's total has little noise, so all of its gap is closed.
    league = _ratio(gaps.wanted("goals").sum(), scored.sum()) ** (1 - gain)
    _move(levers, "inside_odds", levers.inside_odds * goals**gain * league / from_bonus)
    levers.pp_bonus = bonus
    if shootouts["attempts"]:
        converted = _ratio(
            gaps.rates.shootout_conversion * shootouts["attempts"], shootouts["goals"], _SHOOTOUT_CUSHION
        )
        _move(levers, "one_on_one", levers.one_on_one * converted**gain)


def _shots(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    shots = _ratio(gaps.wanted("shots"), gaps.got["shots"])
    _move(levers, "on_net", levers.on_net * shots ** (_STEPS["on_net"] * gain))
    if ratings_too:
        # Every ANY goes by Offense, so one who cannot get his shots is rated up.
        short = np.maximum(levers.on_net - _SHORT_OF_SHOTS, 0)
        levers.offense = levers.offense + _STEPS["offense"] * gain * gaps.trust * short


def _assists(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    """The Assist rating comes near, and the Passing column does the rest."""
    wanted, got = gaps.wanted("assists"), gaps.got["assists"]
    # Assists follow goals, which have levers of their own.
    got = got * _ratio(gaps.by_team(gaps.wanted("goals")), gaps.by_team(gaps.got["goals"]))[gaps.team]
    if ratings_too:
        _move_assist_ratings(levers, gaps, _ratio(wanted, got), gain)
        levers.passing = fair_passing(gaps.rates, gaps.trial.minutes)
    # Passes also decide his worth, so they move far only where the ratings run out, or are far apart.
    rating = levers.assist_rating()
    free = (levers.assist <= 0) | (levers.assist >= BEST_ASSIST) | (rating >= _TOP_RATINGS) * (not ratings_too)
    widest = np.where(free, MOST_DANGER, 0 if ratings_too else _FINE_TRIM)
    reach = _REACH_A_GAME * gaps.got["games"] + _REACH_AN_ASSIST * wanted + _LEAST_REACH
    # Rather than pass worse, and be worth less, he may have a few assists too many.
    wanted = wanted * (1 + _SPARE_ASSISTS * gaps.rules.shift_chart * (levers.passing_trim < -_FINE_TRIM))
    levers.passing_trim = np.clip(levers.passing_trim + gain * (wanted - got) / reach, -widest, widest)


def _move_assist_ratings(levers: Levers, gaps: Gaps, short: np.ndarray, gain: float) -> None:
    for curve, among in ((FORWARD_ASSISTS, ~gaps.defenseman), (DEFENSE_ASSISTS, gaps.defenseman)):
        # In shares of the goals that he is on the ice for.
        scale, shares = np.arange(len(curve)), np.array(curve) + _ASSISTS_FROM_PASSES
        shares[BEST_ASSIST] *= _FOR_COMING_FIRST if gaps.rules.playmakers_first else 1
        share, printed = (np.interp(at[among], scale, shares) for at in (levers.assist, levers.assist_rating()))
        levers.assist[among] = np.interp(share + gain * (printed * short[among] - share), shares, scale)


def _checking(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    """A team's goals against set how much all its checkers allow, and plus/minus sets who allows it."""
    teams, games = gaps.trial.teams, gaps.got["games"]
    allowed = gaps.rates.teams.goals_against.to_numpy() * teams["games"]
    allowed *= teams["expected_goals_against"].sum() / (allowed.sum() + _TINY)
    _close(levers, "team_allows", gain * np.log(_ratio(allowed, teams["expected_goals_against"])))

    over = gaps.got["plus_minus"] - levers.stretch * gaps.rates.skaters.plus_minus.to_numpy() * gaps.games
    weight = np.isfinite(over) * gaps.trust**2
    over = np.nan_to_num(over) / (games + 1)
    teams_over = gaps.by_team(over * weight * games) / (gaps.by_team(weight * games) + _TINY)
    over -= teams_over[gaps.team]
    if gaps.rules.shift_chart:
        _balance_worth(levers, gaps, weight * over, gain, ratings_too)
        _close(levers, "for_plus_minus", gain * (_AIM_BY_SHIFT_CHART - _plus_minus_correlation(gaps)))
    elif ratings_too:
        step = _STEPS["looseness"] * weight * over - (levers.restraint + 1 - gaps.trust) * levers.looseness
        _move(levers, "looseness", levers.looseness + gain * step)
        to_spare = _plus_minus_correlation(gaps) - _PLUS_MINUS_AIM
        if gaps.rules.matchups:
            to_spare = min(to_spare, _FOR_THE_LEADERS * (_leaders_share(gaps) - _LEADERS_AIM))
        _move(levers, "restraint", levers.restraint * np.exp(_STEPS["restraint"] * gain * to_spare))
    if not gaps.rules.matchups:
        levers.looseness = levers.looseness.clip(min=_TIGHTEST_WITHOUT_MATCHUPS)
    elif ratings_too:
        _matchups(levers, gaps, teams_over, gain)


def _matchups(levers: Levers, gaps: Gaps, teams_over: np.ndarray, gain: float) -> None:
    """Rule 13.14 makes Defense ratings count, so the cards can reach for the greatest plus/minus."""
    team_allows = levers.team_allows[gaps.team]
    levers.defense = -_DEFENSE_FOR_LOOSENESS * (levers.looseness + team_allows - team_allows.mean())
    _close(levers, "team_killing", gain * (teams_over - teams_over.mean()))
    _close(levers, "stretch", gain * (_LEADERS_AIM - _leaders_share(gaps)))


def _leaders_share(gaps: Gaps) -> float:
    """How much of their real plus/minus the ten best have."""
    best = (gaps.rates.skaters.plus_minus * gaps.rates.skaters.games).nlargest(10).dropna()
    real = (gaps.rates.skaters.plus_minus * gaps.games)[best.index].sum()
    return gaps.got["plus_minus"][best.index].sum() / real if real > 0 else 1


def _balance_worth(levers: Levers, gaps: Gaps, too_many_pluses: np.ndarray, gain: float, ratings_too: bool) -> None:
    """His looseness brings his card's worth into line with his statistics.

    This needs lines that mix: where three men share every shift, they only trade goals among them.
    """
    rates, minutes = gaps.rates, gaps.trial.minutes
    skaters, time = rates.skaters, gaps.got["games"] * minutes
    weight = levers.for_plus_minus
    lacking = deserved_worth(rates) - likely_worth(rates, gaps.league, minutes) - levers.hidden_worth
    lacking = (lacking - weight * too_many_pluses) / np.sqrt(1 + weight) * 1000 / minutes / team_goals(rates)
    # A team's goals are fitted, so what some of its men gain the others must lose. Its depth players give most.
    lacking -= mean_by(lacking, time, skaters.defenseman)
    points = (skaters.goals + skaters.assists) * skaters.trust**2
    place = points.groupby([skaters.team_row, skaters.defenseman]).rank(ascending=False)
    gives = (place / np.where(skaters.defenseman, _DEPTH_DEFENSEMAN, _DEPTH_FORWARD)).clip(upper=1) ** 2
    lacking -= gives * mean_by(lacking, time, skaters.team_row) / mean_by(gives, time, skaters.team_row).clip(lower=0.1)

    # A team's mean is held, or one that has run out of range would drift.
    drift = mean_by(levers.looseness, time, skaters.team_row)
    moved = levers.looseness + gain * (lacking / _FOR_LOOSENESS - drift).to_numpy()
    if not ratings_too:  # beyond 1 it moves his passes, and with them his assists, which by now have settled
        moved = np.where(abs(levers.looseness) > 1, levers.looseness, np.clip(moved, -1, 1))
    _move(levers, "looseness", moved)


def _plus_minus_correlation(gaps: Gaps) -> float:
    """Among the regulars, as it would be over endless seasons. Where it cannot be told, it is taken to be met."""
    real = gaps.rates.skaters.plus_minus.to_numpy() * gaps.games
    known = np.isfinite(real) & (gaps.trust == 1) & (gaps.games >= gaps.games.max() / 2)
    if known.sum() < 2:
        return 1
    (real_variance, shared), (_, variance) = np.cov(real[known], gaps.got["plus_minus"][known])
    variance -= _PLUS_MINUS_NOISE * gaps.games[known].mean() / gaps.trial.seasons
    return min(shared / np.sqrt(real_variance * variance), 1) if min(real_variance, variance) > 0 else 1


def _goalies(levers: Levers, gaps: Gaps, gain: float) -> None:
    """The shooters set the league's goals, so a goalie is fitted against the other goalies."""
    shots, goals = gaps.trial.goalies["shots_against"], gaps.trial.goalies["expected_goals_against"]
    wanted = gaps.rates.goalies.goals_a_shot.to_numpy() * shots
    wanted *= goals.sum() / (wanted.sum() + _TINY)
    odds = levers.goalie_odds * _ratio(wanted, goals) ** (_STEPS["goalie_odds"] * gain)
    _move(levers, "goalie_odds", odds * GOALIE_ODDS / np.average(odds, weights=shots + _TINY))


def _penalties(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    got, teams = gaps.got, gaps.trial.teams
    wanted = gaps.wanted("pim")
    # Those who never foul still get minutes as the carrier, which the others must leave room for.
    unearned = np.maximum(got["pim"] - wanted, 0)[levers.fouls == 0].sum()
    wanted *= 1 - min(unearned / (wanted.sum() + _TINY), _MOST_UNEARNED_PIM)
    _close(levers, "fouls", gain * (wanted - got["pim"]) / (got["games"] + 0.5))
    if ratings_too:
        too_many = _ratio(teams["power_plays"].sum(), gaps.rates.power_plays * teams["games"].sum())
        too_many *= _ratio(gaps.wanted("pim").sum(), got["pim"].sum())
        _close(levers, "severity", gain * np.log(too_many))
        too_few = np.log(_ratio(gaps.wanted("sh_goals").sum(), got["sh_goals"].sum()))
        _close(levers, "penalty_killing", gain * too_few)


def _endings(levers: Levers, gaps: Gaps, gain: float) -> None:
    teams, real = gaps.trial.teams, gaps.rates
    if real.empty_net:
        goals = gaps.got["expected_goals"].sum()
        empty_net = goals - gaps.trial.goalies["expected_goals_against"].sum()
        # The trial had the odds rounded, and so it is from those that the right ones can be told.
        right = round(levers.empty_net) * _ratio(real.empty_net * goals, empty_net)
        _move(levers, "empty_net", levers.empty_net * (right / levers.empty_net) ** gain)
        if levers.empty_net < _COARSE_ODDS and levers.pull_cards > 1:
            levers.empty_net *= levers.pull_cards / (levers.pull_cards - 1)
            levers.pull_cards -= 1

    def share(figure: str) -> float:
        return teams[figure].sum() / teams["games"].sum()

    if real.past_regulation:
        past, undecided = max(share("past_regulation"), _TINY), max(share("undecided"), _TINY)
        if real.undecided == real.past_regulation:  # only the ties are known
            _close(levers, "point_cards", gain * (real.undecided / undecided - 1) * past)
        else:
            _close(levers, "point_cards", gain * (real.past_regulation - past))
        if real.undecided:
            _close(levers, "overtime_push", gain * (undecided / past - real.undecided / real.past_regulation))
    if real.home_edge is not None:
        _close(levers, "home_push", gain * (real.home_edge - share("home_edge")))
    if real.won_by_three:
        _close(levers, "early_pull", gain * (share("won_by_three") - real.won_by_three))
    if real.shutouts:
        shutouts = _ratio(real.shutouts * teams["games"].sum(), gaps.trial.goalies["shutouts"].sum())
        _close(levers, "form", gain * np.log(shutouts))
