"""Moves each lever by the gap between a trial and the real season."""

import numpy as np

from sim.cardmaker.columns import GOALIE_ODDS
from sim.cardmaker.decks import DEFENSE_ASSISTS, FORWARD_ASSISTS
from sim.cardmaker.levers import Levers
from sim.cardmaker.rates import Rates
from sim.cardmaker.trials import Trial

SHOOTOUT_CONVERSION = 0.325  # the NHL's, over the years


def _ratio(wanted: np.ndarray | float, got: np.ndarray | float, cushion: float) -> np.ndarray:
    """The cushion keeps a figure near zero from throwing its lever about."""
    return np.clip((wanted + cushion) / (got + cushion), 0.5, 2)


class Gaps:
    """One trial beside the real season."""

    def __init__(self, rates: Rates, trial: Trial) -> None:
        self.rates, self.trial, self.got = rates, trial, trial.skaters
        self.club, self.trust = rates.skaters.club.to_numpy(), rates.skaters.trust.to_numpy()
        self.defenseman = rates.skaters.defenseman.to_numpy()
        # A regular who dresses a little more or less than he did should still reach his real totals.
        stretch = trial.teams["games"] / rates.teams.games.to_numpy()
        real_games, games = rates.skaters.games.to_numpy() * stretch[self.club], self.got["games"]
        self.games = games + self.trust * (np.clip(real_games, games / 1.2, games * 1.2) - games)

    def by_team(self, figure: np.ndarray) -> np.ndarray:
        return np.bincount(self.club, figure, len(self.rates.teams))

    def wanted(self, figure: str) -> np.ndarray:
        """Each skater's total. What his team's total needs beyond those comes mostly from its part-timers."""
        totals = self.rates.skaters[figure].to_numpy() * self.games
        short = np.nan_to_num(self.rates.teams[figure].to_numpy() * self.trial.teams["games"] - self.by_team(totals))
        give = 0.1 + (1 - self.trust)
        stretch = (short / (self.by_team(totals * give) + 1e-9))[self.club]
        return totals * np.clip(1 + give * stretch, 0.6, 1.4)


def nudge(levers: Levers, rates: Rates, trial: Trial, gain: float, ratings_too: bool) -> None:
    """`gain` is the share of each gap to close. Ratings move in whole steps, so late rounds leave them alone."""
    gaps = Gaps(rates, trial)
    _shooting(levers, gaps, gain, ratings_too)
    _assists(levers, gaps, gain, ratings_too)
    _checking(levers, gaps, gain, ratings_too)
    _goalies(levers, gaps, gain)
    _penalties(levers, gaps, gain, ratings_too)


def _shooting(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    got, shootouts = gaps.got, gaps.trial.shootouts
    # Nobody is quite unable to score.
    goals = _ratio(np.maximum(gaps.wanted("goals"), 0.003 * got["games"]), got["goals"], 0.3)
    pp_goals = gaps.wanted("pp_goals")
    levers.power_play *= _ratio(pp_goals.sum(), got["pp_goals"].sum(), 1) ** gain
    levers.power_play = float(np.clip(levers.power_play, 0.2, 4))
    plus = (1 + levers.plus) * (_ratio(levers.power_play * pp_goals, got["pp_goals"], 1) / goals**0.5) ** gain - 1
    # A larger plus would make one who is seldom on the power play better at it than the stars who are.
    plus = np.clip(plus, 0, levers.power_play * np.minimum(0.2 + 0.05 * pp_goals, 0.8))
    on_power_play = got["pp_goals"] / (got["goals"] + 1e-9)
    from_plus = 1 + on_power_play * ((1 + plus) / (1 + levers.plus) - 1)
    # The league's total has little noise, so all of its gap is closed.
    league = _ratio(gaps.wanted("goals").sum(), got["goals"].sum(), 1) ** (1 - gain)
    levers.finish = np.clip(levers.finish * goals**gain * league / from_plus, 0.002, 0.6)
    levers.plus = plus
    levers.aim = np.clip(levers.aim * _ratio(gaps.wanted("shots"), got["shots"], 1) ** (0.7 * gain), 0.12, 1.25)
    if ratings_too:
        # Every ANY goes by Offense, so one who cannot get his shots is rated up.
        levers.offense = np.minimum(levers.offense + 0.5 * gain * gaps.trust * np.maximum(levers.aim - 1.05, 0), 4)
    if shootouts["attempts"]:
        converted = _ratio(SHOOTOUT_CONVERSION * shootouts["attempts"], shootouts["goals"], 5)
        levers.one_on_one = float(np.clip(levers.one_on_one * converted**gain, 0.15, 0.35))


def _assists(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    """The Assist rating comes near, and the Passing column does the rest."""
    wanted, got = gaps.wanted("assists"), gaps.got["assists"]
    # Assists follow goals, which have levers of their own.
    got = got * _ratio(gaps.by_team(gaps.wanted("goals")), gaps.by_team(gaps.got["goals"]), 1)[gaps.club]
    if ratings_too:
        for curve, among in ((FORWARD_ASSISTS, ~gaps.defenseman), (DEFENSE_ASSISTS, gaps.defenseman)):
            # In shares of the goals that he is on the ice for, of which passes bring him some whatever his rating.
            scale, shares = np.arange(len(curve)), np.array(curve) + 0.15
            share, printed = (np.interp(at[among], scale, shares) for at in (levers.credit, levers.assist_rating()))
            share += gain * (printed * _ratio(wanted, got, 1)[among] - share)
            levers.credit[among] = np.interp(share, shares, scale)
            levers.vision[among] += 1.5 * (share - np.clip(share, shares[0], shares[-1]))
        levers.vision = np.clip(levers.vision, 0, 1)
    else:
        reach = 0.1 * gaps.got["games"] + 0.2 * wanted + 0.5
        levers.vision = np.clip(levers.vision + gain * (wanted - got) / reach, 0, 1)


def _checking(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    """A team's goals against set how much all its checkers allow, and plus/minus sets who allows it."""
    teams, games = gaps.trial.teams, gaps.got["games"]
    allowed = gaps.rates.teams.goals_against.to_numpy() * teams["games"]
    allowed *= teams["goals_against"].sum() / (allowed.sum() + 1e-9)
    openness = levers.openness + 1.3 * gain * np.log(_ratio(allowed, teams["goals_against"], 1))
    levers.openness = np.clip(openness, -0.2, 1.2)

    over = gaps.got["plus_minus"] - gaps.rates.skaters.plus_minus.to_numpy() * gaps.games
    weight = np.isfinite(over) * gaps.trust**2
    over = np.nan_to_num(over) / (games + 1)
    over -= (gaps.by_team(over * weight * games) / (gaps.by_team(weight * games) + 1e-9))[gaps.club]
    leak = levers.leak + gain * (3 * weight * over - 0.03 * levers.leak)
    levers.leak = np.clip(leak, -1, 1)
    if ratings_too:
        # Where checking is not enough, passes move his teammates' goals into his shifts or out of them,
        # as far as his Assist rating can make up for it.
        spare = (leak - levers.leak) * np.where(leak > 0, levers.credit < 7.5, levers.credit > 1.5)
        least, most = np.minimum(levers.vision, 0.2), np.maximum(levers.vision, 0.85)
        levers.vision = np.clip(levers.vision - 0.15 * spare, least, most)


def _goalies(levers: Levers, gaps: Gaps, gain: float) -> None:
    """The shooters set the league's goals, so a goalie is fitted against the other goalies."""
    shots, goals = gaps.trial.goalies["shots_against"], gaps.trial.goalies["goals_against"]
    wanted = gaps.rates.goalies.goals_a_shot.to_numpy() * shots
    wanted *= goals.sum() / (wanted.sum() + 1e-9)
    odds = levers.goalie_odds * _ratio(wanted, goals, 1) ** (1.3 * gain)
    levers.goalie_odds = np.clip(odds * GOALIE_ODDS / np.average(odds, weights=shots + 1e-9), 0.08, 0.7)


def _penalties(levers: Levers, gaps: Gaps, gain: float, ratings_too: bool) -> None:
    got, teams = gaps.got, gaps.trial.teams
    wanted = gaps.wanted("pim")
    # Those who never foul still get minutes as the carrier, which the others must leave room for.
    excess = np.maximum(got["pim"] - wanted, 0)[levers.fouls == 0].sum()
    wanted *= 1 - min(excess / (wanted.sum() + 1e-9), 0.2)
    levers.fouls = np.clip(levers.fouls + gain * 0.75 * (wanted - got["pim"]) / (got["games"] + 0.5), 0, 7)
    if ratings_too:
        too_many = _ratio(teams["power_plays"].sum(), gaps.rates.power_plays * teams["games"].sum(), 1)
        too_many *= _ratio(gaps.wanted("pim").sum(), got["pim"].sum(), 1)
        levers.temper = float(np.clip(levers.temper + 2 * gain * np.log(too_many), -2, 2))
        short_handed = _ratio(gaps.wanted("sh_goals").sum(), got["sh_goals"].sum(), 1)
        levers.killing = float(np.clip(levers.killing + 0.7 * gain * np.log(short_handed), -3, 2))
