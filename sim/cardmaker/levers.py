"""The numbers that the fit moves, and the cards that they stand for."""

from dataclasses import dataclass, replace

import numpy as np

from sim.cardmaker import columns
from sim.cardmaker.rates import Rates
from sim.cardmaker.ratings import checking, standing
from sim.inputs.model import League
from sim.inputs.results import PENALTY_RATINGS

# Penalty minutes a game at which C, B, A and AA begin, in a league of even temper.
_PENALTY_CUTS = np.log([0.35, 0.8, 1.5, 3.0])
_MATES = {"LW": ("ANY", "C", "RW"), "C": ("ANY", "RW", "LW"), "RW": ("ANY", "LW", "C"), "D": ("ANY", "C", "LW", "RW")}


@dataclass
class Levers:
    # For each skater.
    aim: np.ndarray  # the share of his chances that reach the net; past 1, he only rushes more
    finish: np.ndarray  # the odds of a goal from inside
    plus: np.ndarray  # what the power play adds to them, as a share
    credit: np.ndarray  # his Assist rating, before rounding
    credit_step: np.ndarray  # a half for those on the power play, where a `*` counts, and otherwise 1
    offense: np.ndarray  # his Offense rating, before rounding
    vision: np.ndarray  # 0 to 1: how dangerous his passes are
    leak: np.ndarray  # -1 to 1: how much he gives up, beside his teammates
    fouls: np.ndarray  # penalty minutes for each reading of his Defense column
    # For each goalie, the odds of a goal on his card; for each team, the share of chances that its checkers allow.
    goalie_odds: np.ndarray
    openness: np.ndarray
    # For the league.
    temper: float = 0.0  # more makes Penalty ratings worse, so the same minutes give fewer power plays
    killing: float = 0.0  # more raises PK defense and SH breakaway ratings
    power_play: float = 1.0  # scales every skater's power-play goals, to make up for those who cannot reach theirs
    one_on_one: float = 0.26  # the shootout odds of a skater with SHOT ★

    def assist_rating(self) -> np.ndarray:
        """A half stands for the next rating up, with a `*`."""
        return np.round(self.credit / self.credit_step) * self.credit_step


def first_guess(rates: Rates) -> Levers:
    s = rates.skaters
    playmaking = standing(s.assists, s.games).to_numpy()
    pp_rank = (s.pp_goals + s.pp_assists).groupby([s.club, s.defenseman]).rank(ascending=False)
    aim = (0.3 + 0.17 * s.shots).clip(0.2, 1).to_numpy()
    return Levers(
        aim=aim,
        finish=(aim * np.where(s.defenseman, 1.6, 1.1) * (s.goals + 0.002) / (s.shots + 0.02)).clip(0, 0.4).to_numpy(),
        plus=np.full(len(s), 0.2),
        credit=np.clip(4 + 1.3 * playmaking, 0, 9),
        credit_step=np.where(pp_rank <= np.where(s.defenseman, 2, 4), 0.5, 1.0),
        offense=np.interp(standing(s.shots + 3 * s.goals, s.games), [-1.3, -0.4, 0.5, 1.25, 2], [1, 1.5, 2.5, 3.5, 4]),
        vision=np.clip(0.42 + 0.11 * playmaking, 0.2, 0.75),
        leak=np.zeros(len(s)),
        fouls=(s.pim * np.where(s.defenseman, 0.7, 0.95)).to_numpy(),
        goalie_odds=np.full(len(rates.goalies), columns.GOALIE_ODDS),
        openness=np.full(len(rates.teams), 0.5),
    )


class Press:
    """Prints a league's cards from the levers. `blank` has every rating that is not fitted."""

    def __init__(self, blank: League, rates: Rates, penalty_chart: dict[str, dict[str, int]]) -> None:
        self.blank, s = blank, rates.skaters
        self.club, self.goalie_club = s.club.to_numpy(), rates.goalies.club.to_numpy()
        self.roughness = np.log(s.pim.to_numpy() + 0.01)
        self.minutes_a_penalty = np.array([_minutes(penalty_chart[rating]) for rating in PENALTY_RATINGS])
        self.stars = np.array([skater.shot_stars for skater in blank.skaters])
        # Killers are each team's best checkers, and the best of those are its short-handed scorers.
        killer = checking(s) + 30 * s.sh_goals
        place = killer.groupby([s.club, s.defenseman]).rank(method="first", ascending=False)
        self.pk_defense = (3.65 - 0.22 * place + 0.25 * checking(s)).to_numpy()
        self.breakaways = ((s.sh_goals + 0.002) / (s.sh_goals.mean() + 0.002)).to_numpy() ** 0.7
        goalies = rates.goalies
        minutes = ((goalies.pim + 1) / (goalies.played + 20)).fillna(0.04)
        self.goalie_penalties = (50 * minutes).round().clip(1, 19).astype(int).tolist()

    def league(self, levers: Levers) -> League:
        grade = 4 - np.searchsorted(_PENALTY_CUTS, self.roughness + levers.temper)
        # Nobody is rated so mildly that penalties would crowd his Defense column.
        grade = np.minimum(grade, (levers.fouls[:, None] < 0.55 * self.minutes_a_penalty[1:]).sum(axis=1))
        halves = (2 * levers.assist_rating()).astype(int)
        fitted = zip(
            self.blank.skaters,
            levers.aim.tolist(),
            levers.finish.tolist(),
            levers.plus.tolist(),
            (levers.one_on_one * (1 + 0.16 * (self.stars - 1))).tolist(),
            halves.tolist(),
            np.round(levers.offense).astype(int).tolist(),
            levers.vision.tolist(),
            np.minimum(levers.fouls / self.minutes_a_penalty[grade], 8 / 9).tolist(),
            grade.tolist(),
            np.clip(levers.openness[self.club] + 0.5 * levers.leak, 0, 1).tolist(),
            levers.leak.tolist(),
            np.clip(np.round(self.pk_defense + 0.5 * min(levers.killing, 0.5)), 1, 5).astype(int).tolist(),
            np.clip(np.round(0.4 * np.exp(levers.killing) * self.breakaways), 0, 6).astype(int).tolist(),
            strict=True,
        )
        skaters = []
        for (
            card,
            aim,
            finish,
            plus,
            alone,
            half,
            offense,
            vision,
            fouls,
            rating,
            allowed,
            leak,
            pk,
            breakaway,
        ) in fitted:
            outside, inside, rebound = columns.shooting_columns(aim, finish, plus, alone, not card.is_defenseman)
            skaters.append(
                replace(
                    card,
                    offense=offense,
                    assist=(half + 1) // 2,
                    assist_star=half % 2 == 1,
                    penalty=PENALTY_RATINGS[rating],
                    pk_defense=None if pk == card.defense else pk,
                    sh_breakaway=breakaway,
                    outside=outside,
                    inside=inside,
                    rebound=rebound,
                    passing=columns.passing_column(vision, _MATES[card.positions[0]]),
                    defending=columns.defense_column(fouls, allowed, leak, min(max(1.2 * (aim - 0.35), 0), 1)),
                )
            )
        loose = np.clip(levers.openness[self.goalie_club], 0.1, 1).tolist()
        goalies = [
            replace(card, rolls=columns.goalie_column(*fit))
            for card, *fit in zip(
                self.blank.goalies, levers.goalie_odds.tolist(), self.goalie_penalties, loose, strict=True
            )
        ]
        return replace(self.blank, skaters=tuple(skaters), goalies=tuple(goalies))


def _minutes(row: dict[str, int]) -> float:
    """Rule 8.1: the offender's minutes for an average penalty."""
    return (2 * row["minor"] + 2 * row["both"] + 5 * row["fight"] + 12 * row["misconduct"]) / 20
