"""The one register of metrics. A metric is one count over another, such as goals over games."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from sim.analysis.odds import SAVE_RATINGS, SHOT_RATINGS, odds_on_the_average_goalie
from sim.model.house import event_names
from sim.model.league import Skater, once_for_the_same_tuples
from sim.model.setup import Setup
from sim.model.values import STAR_SPELLINGS
from sim.model.words import percent

SEASONS = "eight seasons from 2015-16 to 2025-26"  # 2015-16 to 2017-18, and 2021-22 to 2025-26

# The lowest and the highest of those seasons. Figures per game count both teams.
RANGES = {
    "goals_per_game": (5.338, 6.286),
    "shots_per_game": (55.658, 63.902),
    "shooting_share": (0.08975, 0.11073),
    "power_plays_per_game": (5.974, 6.224),  # five of the seasons
    "power_play_conversion": (0.18652, 0.21308),  # five of the seasons
    "home_win_share": (0.5221, 0.56334),
    "past_regulation_share": (0.20655, 0.24848),
    "shootout_share": (0.05869, 0.0907),
    "shootout_conversion": (0.29498, 0.33731),
}

Group = Literal[
    "games", "skill", "excitement", "playoffs", "shootouts", "penalty shots", "odds", "house", "outcomes", "teams"
]
ONE_A_SEASON = "playoffs_held"  # what odds are divided by
NOT_MEASURED = "n/a"

APPROACHES = {"GOAL": "automatic goal", "SAVE": "automatic save", "DEKE": "deke", "SHOT": "shot"}

# For the reference, where a label does not say it all. A family such as points:BOS goes by the part before its colon.
MEANINGS = {
    "goals_per_game": "The goal given for winning a shootout is left out.",
    "shots_per_game": "These are shots on goal.",
    "power_play_conversion": "Power-play goals divided by power plays.",
    "injuries_per_game": "It counts those after which the player plays on.",
    "games_lost_per_team": "The games that a team's injured players miss in a regular season, made up later or not.",
    "games_per_regular": "Regulars are a team's best by Depth, as many as dress, less any there for part of a season.",
    "points_spread": "The standard deviation of the teams' points, in an average season.",
    "favourite_win_share": "Only in a comparison. The stronger team has more points in the baseline's earlier seasons, "
    "so the first season is left out. A tie is half a win.",
    "shootout_favourite_win_share": "Only in a comparison, with the same stronger team.",
    "lead_changes_per_game": "A team takes the lead, and the other was the last to have it. Shootouts are left out.",
    "comeback_share": "Of the games that a team trailed after two periods, the share that it won in any way.",
    "close_finish_share": "The teams are level or a goal apart, with five minutes of regulation left.",
    "shootout_in_doubt_share": "On the chart, a deke or a shot whose cell is no sure goal or save. By the base rules, "
    "a split or the goalie's card, as often as each shooter's card has them. A rule file's `one_on_one` makes it null.",
    "shootout_last_shot_share": "Nobody had won before the last shot of `rules.shootout_rounds`. Extra rounds count.",
    "shootout_comeback_share": "The winner was behind at the end of some round.",
    "fatigued_goalie_share": "The share of appearances in which the goalie was fatigued at any time.",
    "overtime_share": "It differs from `past_regulation_share` only in a league without overtime, where it is 0.",
    "one_goal_share": "It counts those won in overtime or a shootout.",
    "shutout_share": "A team scored no goal before the shootout.",
    "backup_start_share": "A backup is any goalie but the one with his team's highest Start %.",
    "upset_share": "An upset is won by the team that finished lower in the league.",
    "shootout_conversion": "The share of attempts that scored.",
    "penalty_shot_conversion": "The share of attempts that scored.",
    "shootout_rounds": "It counts every round that was begun.",
    "shootout_extra_rounds_share": "They went on past `rules.shootout_rounds`.",
    "shootout_odds": "The exact chance that the league's average skater beats its average goalie.",
    "events_per_game": "It is 0 in a variant that does not play the rule.",
    "rank": "Its average place in the league, where 1 is first.",
    "playoff_odds": "The share of seasons in which it made the playoffs.",
    "title_odds": "The share of seasons in which it won the playoffs.",
    "shootout_winner_changed": "Of the games that reached a shootout in both, the share that the other team won.",
    "playoff_place_changed": "The share of seasons in which the playoff teams are not the baseline's.",
    "champion_changed": "The share of seasons in which the champion is not the baseline's.",
}


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    group: Group
    above: str = ""  # the count that is divided; exact odds have none
    below: str = ""  # the count that it is divided by
    share: bool = False  # from 0 to 1, and shown as a percentage
    places: int = 1
    headline: bool = True  # false for a detail, such as one of a breakdown by rating or team

    @property
    def in_a_sentence(self) -> str:
        return self.label if self.group == "teams" else self.label[0].lower() + self.label[1:]

    @property
    def family(self) -> str:
        return self.name.partition(":")[0]

    @property
    def is_odds(self) -> bool:
        """Whether it is a share of seasons, each of which counts 0 or 1."""
        return self.below == ONE_A_SEASON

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
        margin = high - difference
        if not difference and not margin > 0:
            return "0"
        change = difference * (100 if self.share else 1)
        return f"{change:+z,.{self._places_for(margin if margin > 0 else abs(difference))}f}{self.show_margin(margin)}"

    def show_margin(self, margin: float) -> str:
        """Such as " ± 0.03", to follow a figure, or nothing if there is no margin."""
        return f" ± {self.show_size(margin)}" if margin > 0 else ""

    def show_size(self, size: float) -> str:
        """Of a change or a margin that is more than 0."""
        return f"{size * (100 if self.share else 1):,.{self._places_for(size)}f}"

    def _places_for(self, smallest: float) -> int:
        needed = -math.floor(math.log10(smallest * (100 if self.share else 1)))
        return min(max(self.places, needed), self.places + 3)


_share = partial(Metric, share=True)
_detail = partial(Metric, share=True, headline=False)


def _of_games() -> list[Metric]:
    return [
        Metric("goals_per_game", "Goals a game", "games", "goals", "games", places=2),
        Metric("shots_per_game", "Shots a game", "games", "shots", "games"),
        _detail("shooting_share", "Shots that score", "games", "goals", "shots"),
        Metric("power_plays_per_game", "Power plays a game", "games", "pp_chances", "games", places=2),
        _share("power_play_conversion", "Power-play success", "games", "pp_goals", "pp_chances"),
        Metric("short_handed_goals_per_game", "Short-handed goals a game", "games", "sh_goals", "games", places=3),
        Metric("penalty_minutes_per_game", "Penalty minutes a game", "games", "pim", "games"),
        Metric("injuries_per_game", "Injuries a game", "games", "injuries", "games", places=3),
        Metric("games_lost_per_team", "Man-games lost a team", "games", "games_lost", "teams_playing"),
        Metric("games_per_regular", "Games a regular plays", "games", "regulars_games", "regulars", places=2),
        _share("fatigued_start_share", "Starts by a fatigued goalie", "games", "fatigued_starts", "starts", places=2),
        _share("fatigued_goalie_share", "Goalies fatigued by the end", "games", "fatigued_goalies", "goalies"),
        _share("home_win_share", "Home wins", "games", "home_wins", "games"),
        _detail("past_regulation_share", "Level after regulation", "games", "past_regulation", "games"),
        _share("overtime_share", "Games with overtime", "games", "overtimes", "games"),
        _share("shootout_share", "Games with a shootout", "games", "shootouts", "games"),
        _share("tie_share", "Tied games", "games", "ties", "games"),
        _share("one_goal_share", "One-goal games", "games", "one_goal_games", "games"),
        _share("shutout_share", "Games with a shutout", "games", "shutouts", "games"),
        _share("backup_start_share", "Starts by a backup", "games", "backup_starts", "starts"),
        Metric("points_per_team", "Points a team", "games", "points", "teams"),
        Metric("points_spread", "Spread of teams' points", "skill", "spread", "spread_units", places=2),
        Metric("lead_changes_per_game", "Lead changes a game", "excitement", "lead_changes", "games", places=3),
        _share("comeback_share", "Comebacks after two periods", "excitement", "comebacks", "led_after_two"),
        _share("close_finish_share", "Within a goal with 5:00 left", "excitement", "close_finishes", "games"),
    ]


def _of_playoffs() -> list[Metric]:
    return [
        Metric(
            "playoff_goals_per_game", "Goals a playoff game", "playoffs", "playoff_goals", "playoff_games", places=2
        ),
        _share(
            "playoff_overtime_share", "Playoff games with overtime", "playoffs", "playoff_overtimes", "playoff_games"
        ),
        Metric("series_length", "Games a series", "playoffs", "playoff_games", "series", places=2),
        _share("upset_share", "Series that are upsets", "playoffs", "upsets", "series"),
        _share(
            "playoff_backup_start_share", "Playoff starts by a backup", "playoffs", "playoff_backups", "playoff_starts"
        ),
        _share(
            "best_team_title_share",
            "Titles won by the first-placed team",
            "playoffs",
            "best_team_titles",
            ONE_A_SEASON,
        ),
    ]


def _of_attempts() -> list[Metric]:
    return [
        _share("shootout_conversion", "Shootout conversion", "shootouts", "shootout_goals", "shootout_tries"),
        Metric("shootout_rounds", "Rounds a shootout", "shootouts", "shootout_rounds", "shootouts", places=2),
        _share(
            "shootout_extra_rounds_share", "Shootouts with extra rounds", "shootouts", "long_shootouts", "shootouts"
        ),
        _share("shootout_in_doubt_share", "Attempts in doubt after one roll", "shootouts", "in_doubt", "first_rolls"),
        _detail("shootout_easy_goal_share", "Easy goal on the first roll", "shootouts", "easy_goals", "first_rolls"),
        _detail("shootout_easy_save_share", "Easy save on the first roll", "shootouts", "easy_saves", "first_rolls"),
        _share("shootout_last_shot_share", "Shootouts to the last shot", "shootouts", "full_shootouts", "shootouts"),
        _share("shootout_comeback_share", "Shootouts won from behind", "shootouts", "shootout_comebacks", "shootouts"),
        *_breakdowns("shootout", "Shootout", "shootouts"),
        Metric(
            "penalty_shots_per_game", "Penalty shots a game", "penalty shots", "penalty_shot_tries", "games", places=3
        ),
        _share(
            "penalty_shot_conversion",
            "Penalty-shot conversion",
            "penalty shots",
            "penalty_shot_goals",
            "penalty_shot_tries",
        ),
        *_breakdowns("penalty_shot", "Penalty-shot", "penalty shots"),
    ]


def _breakdowns(kind: str, word: str, group: Group) -> Iterator[Metric]:
    """Conversion by who shot and who was in goal, and how the shooters came in."""
    whose = {"defensemen": "defensemen"}
    whose |= {f"shot:{rating:g}": f"SHOT {STAR_SPELLINGS[rating]}" for rating in SHOT_RATINGS}
    whose |= {f"save:{rating:g}": f"SHOT SAVE {STAR_SPELLINGS[rating]}" for rating in SAVE_RATINGS}
    for key, who in whose.items():
        counts = f"{kind}_goals_{key}", f"{kind}_tries_{key}"
        yield _detail(f"{kind}_conversion_{key}", f"{word} conversion, {who}", group, *counts)
    for approach, result in APPROACHES.items():
        name = f"{kind}_{result.replace(' ', '_')}_share"
        yield _detail(name, f"{word} approach: {result}", group, f"{kind}_{approach}", f"{kind}_approaches")


def _exact() -> list[Metric]:
    return [
        _share("shootout_odds", "Shootout odds, average skater", "odds"),
        _share("shootout_odds_scissors", "Shootout odds, ✂ and ✂✂", "odds"),
        _share("shootout_odds_defensemen", "Shootout odds, defensemen", "odds"),
        *(
            _detail(f"shootout_odds_shot:{rating:g}", f"Shootout odds, SHOT {STAR_SPELLINGS[rating]}", "odds")
            for rating in SHOT_RATINGS
        ),
    ]


def _of_an_event(event: str) -> list[Metric]:
    label = event.replace("_", " ").strip().capitalize()
    regular = Metric(f"events_per_game:{event}", f"{label} a game", "house", f"events:{event}", "games", places=2)
    playoffs = replace(regular, name=f"playoff_{regular.name}", label=f"{label} a playoff game", headline=False)
    return [regular, replace(playoffs, above=f"playoff_{regular.above}", below="playoff_games")]


def _of_a_team(team: str) -> list[Metric]:
    return [
        Metric(f"points:{team}", f"{team} points", "teams", f"points:{team}", f"seasons:{team}", headline=False),
        Metric(f"rank:{team}", f"{team} rank", "teams", f"rank:{team}", f"seasons:{team}", headline=False),
        _detail(f"playoff_odds:{team}", f"{team} playoff odds", "teams", f"playoffs:{team}", ONE_A_SEASON),
        _detail(f"title_odds:{team}", f"{team} title odds", "teams", f"titles:{team}", ONE_A_SEASON),
    ]


METRICS = {
    metric.name: metric for metric in (*_of_games(), *_of_playoffs(), *_of_attempts(), *_exact())
}  # those of every league


def metrics_for(setups: Collection[Setup]) -> dict[str, Metric]:
    """`METRICS`, and then those that come from these setups."""
    own = [metric for setup in setups for event in event_names(setup.house) for metric in _of_an_event(event)]
    own += [metric for setup in setups for team in setup.league.teams for metric in _of_a_team(team.team)]
    return METRICS | {metric.name: metric for metric in own}


def exact_metrics(setup: Setup) -> dict[str, float]:
    """Every skater's shootout odds, whether or not a coach would send him, averaged in proportion to Games."""
    if setup.settings.rules.shootout == "none":
        return {}
    odds_of = odds_on_the_average_goalie(setup.league, setup.charts, setup.settings.rules)
    skaters, games = _alike_one_on_one(setup.league.skaters, setup.settings.rules.shootout == "chart")
    odds, stars = np.array([(float(odds_of(skater)), skater.shot_stars) for skater in skaters]).T
    groups = {
        "shootout_odds": games,
        "shootout_odds_scissors": games * (stars < 0),
        "shootout_odds_defensemen": games * [skater.is_defenseman for skater in skaters],
        **{f"shootout_odds_shot:{rating:g}": games * (stars == rating) for rating in SHOT_RATINGS},
    }
    return {name: math.fsum(odds * weights) / weights.sum() for name, weights in groups.items() if weights.any()}


@once_for_the_same_tuples
def _alike_one_on_one(skaters: Sequence[Skater], by_chart: bool) -> tuple[list[Skater], np.ndarray]:
    """One skater of each kind, and the Games of all of that kind. A tuning asks for the odds hundreds of times."""
    kinds: dict[tuple[object, ...], list[Skater]] = {}
    for skater in (skater for skater in skaters if not skater.sits_out):
        kinds.setdefault((skater.shot_stars, skater.is_defenseman, by_chart or skater.rebound), []).append(skater)
    return [alike[0] for alike in kinds.values()], np.array([sum(it.games for it in alike) for alike in kinds.values()])
