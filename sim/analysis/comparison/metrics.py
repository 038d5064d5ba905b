"""Every metric of a comparison: its name in comparison.parquet, its label and how its figures are written."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS
from sim.analysis.wording import percent
from sim.model.values import STAR_SPELLINGS

Group = Literal["games", "shootouts", "penalty shots", "odds", "outcomes", "teams"]
NOT_MEASURED = "n/a"
APPROACHES = {"GOAL": "automatic goal", "SAVE": "automatic save", "DEKE": "deke", "SHOT": "shot"}


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    group: Group
    share: bool = False  # from 0 to 1, and shown as a percentage
    places: int = 1
    headline: bool = True  # false for one of a breakdown by rating, approach or team

    def show(self, value: float) -> str:
        """Such as "6.12" or "31.4%"."""
        if math.isnan(value):
            return NOT_MEASURED
        return percent(value, self.places) if self.share else f"{value:,.{self.places}f}"

    def show_both(self, baseline: float, mean: float) -> tuple[str, str]:
        """With a place or two more, if that is what it takes to tell them apart."""
        finer = (replace(self, places=self.places + more) for more in range(3))
        metric = next((metric for metric in finer if metric.show(baseline) != metric.show(mean)), self)
        return metric.show(baseline), metric.show(mean)

    def show_change(self, difference: float, high: float = math.nan) -> str:
        """Such as "+0.12 ± 0.03", given the top of the interval. A share changes by percentage points."""
        if math.isnan(difference):
            return NOT_MEASURED
        change, margin = (value * (100 if self.share else 1) for value in (difference, high - difference))
        if not change and not margin > 0:
            return "0"
        smallest = margin if margin > 0 else abs(change)
        places = min(max(self.places, -math.floor(math.log10(smallest))), self.places + 3)
        return f"{change:+z,.{places}f}" + (f" ± {margin:,.{places}f}" if margin > 0 else "")


def by_rating(name: str, rating: float) -> str:
    return f"{name}:{rating:g}"


def approach_share(kind: str, approach: str) -> str:
    return f"{kind}_{APPROACHES[approach].replace(' ', '_')}_share"


def all_metrics(teams: Iterable[str]) -> dict[str, Metric]:
    metrics = [
        Metric("goals_per_game", "Goals a game", "games", places=2),
        Metric("shots_per_game", "Shots a game", "games"),
        Metric("power_plays_per_game", "Power plays a game", "games", places=2),
        Metric("power_play_conversion", "Power-play success", "games", share=True),
        Metric("short_handed_goals_per_game", "Short-handed goals a game", "games", places=3),
        Metric("penalty_minutes_per_game", "Penalty minutes a game", "games"),
        Metric("injuries_per_game", "Injuries a game", "games", places=3),
        Metric("games_lost_per_team", "Man-games lost a team", "games"),
        Metric("fatigued_start_share", "Starts by a fatigued goalie", "games", share=True, places=2),
        Metric("fatigued_goalie_share", "Goalies fatigued by the end", "games", share=True),
        Metric("home_win_share", "Home wins", "games", share=True),
        Metric("overtime_share", "Games that reach overtime", "games", share=True),
        Metric("shootout_share", "Games that reach a shootout", "games", share=True),
        Metric("tie_share", "Tied games", "games", share=True),
        Metric("shootout_conversion", "Shootout conversion", "shootouts", share=True),
        Metric("shootout_rounds", "Rounds a shootout", "shootouts", places=2),
        Metric("shootout_extra_rounds_share", "Shootouts with extra rounds", "shootouts", share=True),
        *_breakdowns("shootout", "Shootout", "shootouts"),
        Metric("penalty_shots_per_game", "Penalty shots a game", "penalty shots", places=3),
        Metric("penalty_shot_conversion", "Penalty-shot conversion", "penalty shots", share=True),
        *_breakdowns("penalty_shot", "Penalty-shot", "penalty shots"),
        Metric("shootout_odds", "Shootout odds, average skater", "odds", share=True),
        Metric("shootout_odds_scissors", "Shootout odds, ✂ and ✂✂", "odds", share=True),
        Metric("shootout_odds_defensemen", "Shootout odds, defensemen", "odds", share=True),
        *_by_rating("shootout_odds_shot", "Shootout odds, SHOT", "odds", SHOT_RATINGS),
        Metric("shootout_winner_changed", "Shootouts with another winner", "outcomes", share=True),
        Metric("playoff_place_changed", "Seasons with another playoff team", "outcomes", share=True),
        Metric("champion_changed", "Seasons with another champion", "outcomes", share=True),
    ]
    for team in teams:
        metrics += [
            Metric(f"points:{team}", f"{team} points", "teams", headline=False),
            Metric(f"playoff_odds:{team}", f"{team} playoff odds", "teams", share=True, headline=False),
            Metric(f"title_odds:{team}", f"{team} title odds", "teams", share=True, headline=False),
        ]
    return {metric.name: metric for metric in metrics}


def _breakdowns(kind: str, word: str, group: Group) -> Iterator[Metric]:
    yield Metric(f"{kind}_conversion_defensemen", f"{word} conversion, defensemen", group, share=True, headline=False)
    yield from _by_rating(f"{kind}_conversion_shot", f"{word} conversion, SHOT", group, SHOT_RATINGS)
    yield from _by_rating(f"{kind}_conversion_save", f"{word} conversion, SHOT SAVE", group, SAVE_RATINGS)
    for approach, result in APPROACHES.items():
        yield Metric(approach_share(kind, approach), f"{word} approach: {result}", group, share=True, headline=False)


def _by_rating(name: str, label: str, group: Group, ratings: Iterable[float]) -> Iterator[Metric]:
    for rating in ratings:
        yield Metric(by_rating(name, rating), f"{label} {STAR_SPELLINGS[rating]}", group, share=True, headline=False)
