"""What a variant does, in sentences made from its figures."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sim.analysis import metrics
from sim.analysis.odds import chart_odds
from sim.files.charts import full_charts
from sim.model.charts import cells_in, find_place, name_of, split_name
from sim.model.setup import Difference, Setup, differences
from sim.model.words import listed
from sim.studies.choices import never_read, why_unread
from sim.studies.comparison.changes import Change, points_are_rescaled, standing_out, team_changes, teams_dealing

ABOUT_HALF = 0.05  # how far from 50% still counts as Gambrill's "approximately"
MOST_NAMED = 3
WORTH_A_MENTION = 0.01  # of the figure itself; a smaller change is left to the table
MIDDLE_SHOT, MIDDLE_SAVE = 1, 1.5  # ★ on ☆☆


def shootout_rules(setup: Setup) -> Any:
    """All that decides the odds of an attempt, the cards and their splits aside."""
    rules = setup.settings.rules
    if rules.shootout == "base":
        return rules.one_on_one_rebound_goal, rules.one_on_one_defense_handicap
    return ("chart", setup.charts["net_approach"], setup.charts["outcome"]) if rules.shootout == "chart" else None


@dataclass(frozen=True)
class Findings:
    changes: Mapping[str, Change]
    setup: Setup
    baseline: Setup
    baseline_name: str
    shootouts_as_in: str | None  # an earlier variant whose sentences on shootouts hold for this one too

    def sentences(self) -> list[str]:
        measured = [change for change in self.changes.values() if change.verdict != "not measured"]
        if all(change.metric.group == "odds" for change in measured):
            return ["It has no seasons to compare yet."]
        news = [*self._trade(), *self._shootouts(), *self._penalty_shots()]
        if not news and all(change.difference == 0 and not change.margin > 0 for change in measured):
            return [f"Every figure that both have is exactly as in {self.baseline_name}."]
        return [*news, *self._games(), *self._playoffs(), *self._standings()]

    def _against(self, name: str) -> str:
        """Such as "63.0% of the time, against 41.2% in base (+21.8 ± 0.5)"."""
        change = self.changes[name]
        said = f"{change.metric.show(change.mean)} of the time"
        if math.isnan(change.baseline):
            return said
        said += f", against {change.metric.show(change.baseline)} in {self.baseline_name}"
        return said if change.metric.group == "odds" else f"{said} ({change.show_change()})"

    def _trade(self) -> Iterator[str]:
        names = {team.team: team.name for team in self.setup.league.teams}
        for team in teams_dealing(self.setup, self.baseline):
            points, *odds = team_changes(self.changes, team)
            said = f"{names[team]} ({team}): {points.show_change()} points a season"
            for change, what in zip(odds, ("playoff odds", "title odds"), strict=False):
                if change.mean or change.baseline:
                    said += f"; {what} {_from_to(change)}"
                elif what == "playoff odds":
                    said += "; it never makes the playoffs in either"
            unsure = " The change in points could be luck." * (points.verdict == "unclear")
            yield f"{said}.{unsure}"

    def _shootouts(self) -> Iterator[str]:
        if shootout_rules(self.setup) == shootout_rules(self.baseline):
            return
        if self.setup.settings.rules.shootout == "none":
            yield "There are no shootouts, so none of their figures can be measured."
            return
        if self.shootouts_as_in:
            yield f"Its shootouts have the same odds as those of {self.shootouts_as_in}."
            return
        gambrills = ("chart", full_charts()["net_approach"], full_charts()["outcome"])
        aims = shootout_rules(self.setup) == gambrills and self.baseline.settings.rules.shootout == "base"
        answers = {
            "More goals?": self._conversion(),
            "A chance for poor shooters?": self._poor_shooters(),
            "Half the time for an average shooter?": self._average_shooter(),
        }
        for question, (answer, why) in answers.items():
            yield f"{question} {answer} {why}" if aims else why

    def _conversion(self) -> tuple[str, str]:
        change = self.changes["shootout_conversion"]
        if math.isnan(change.mean):
            return "Not known.", "No game reached a shootout, so conversion cannot be measured."
        answer = ("Yes." if change.difference > 0 else "No.") if change.verdict == "changed" else "Too close to call."
        low, high = metrics.RANGES["shootout_conversion"]
        return answer if not math.isnan(change.low) else "Too few seasons to say.", (
            f"In shootouts, where coaches send their best, shooters score {self._against('shootout_conversion')}. "
            f"In the NHL they score {low:.1%} to {high:.1%}."
        )

    def _poor_shooters(self) -> tuple[str, str]:
        change = self.changes["shootout_odds_scissors"]
        if math.isnan(change.mean):
            return "Not known.", "This league has no skaters rated ✂ or ✂✂."
        answer = "No." if not change.mean else "Yes." if change.difference > 0 else "Yes, but no better than before."
        return answer, f"A ✂ or ✂✂ skater would beat an average goalie {self._against('shootout_odds_scissors')}."

    def _average_shooter(self) -> tuple[str, str]:
        odds = self.changes["shootout_odds"].mean
        if math.isnan(odds):
            return "Not known.", "No skater has any Games, so there is no average one."
        answer = "Yes, about." if abs(odds - 0.5) <= ABOUT_HALF else f"No, {'more' if odds > 0.5 else 'less'} here."
        said = f"This league's average skater would beat its average goalie {self._against('shootout_odds')}."
        if self.setup.settings.rules.shootout == "chart":
            middle = chart_odds(self.setup.charts, MIDDLE_SHOT, MIDDLE_SAVE)
            said += f" The middle of the chart, ★ on ☆☆, is {float(middle):.1%}."
        return answer, said

    def _penalty_shots(self) -> Iterator[str]:
        change = self.changes["penalty_shot_conversion"]
        if self.setup.settings.rules.penalty_shot == self.baseline.settings.rules.penalty_shot:
            return
        if math.isnan(change.mean):
            yield "There were no penalty shots, so their conversion cannot be measured."
        else:
            yield f"Penalty shots score {self._against('penalty_shot_conversion')}."

    def _games(self) -> Iterator[str]:
        goals = self.changes["goals_per_game"]
        games = [
            change
            for change in self.changes.values()
            if change.metric.group in ("games", "house") and change.metric.headline
        ]
        if goals.verdict == "not measured":
            yield "Goals a game cannot be compared, as one of the two has no regular-season games left to play."
            return
        if goals.difference == 0 and not goals.margin > 0:
            yield f"Goals a game, shootouts aside, stay exactly the same at {goals.metric.show(goals.mean)}."
        elif goals.verdict == "unclear":
            yield f"Goals a game show no clear change from {goals.metric.show(goals.baseline)} ({goals.show_change()})."
        else:
            yield f"Goals a game go {_from_to(goals)}."
        others = [change for change in games if change.verdict == "changed" and change is not goals]
        others = sorted((change for change in others if _size(change) >= WORTH_A_MENTION), key=_size, reverse=True)
        if others:
            named = [
                f"{change.metric.in_a_sentence} {_from_to(change, margin=False)}" for change in others[:MOST_NAMED]
            ]
            yield f"{'The largest other changes' if len(others) > MOST_NAMED else 'Also changed'}: {'; '.join(named)}."

    def _playoffs(self) -> Iterator[str]:
        clear = [c for c in self.changes.values() if c.metric.group == "playoffs" and c.verdict == "changed"]
        if clear:
            yield f"The playoffs change: {'; '.join(f'{c.metric.in_a_sentence} {_from_to(c)}' for c in clear)}."

    def _standings(self) -> Iterator[str]:
        dealing = teams_dealing(self.setup, self.baseline)
        phrases = {
            "shootout_winner_changed": "{} of shootouts have the other winner",
            "playoff_place_changed": "a playoff place changes hands in {} of seasons",
            "champion_changed": "the champion changes in {} of seasons",
        }
        shares = {phrase: self.changes[name] for name, phrase in phrases.items()}
        said = [phrase.format(c.metric.show(c.mean)) for phrase, c in shares.items() if not math.isnan(c.mean)]
        # A trade stirs the standings too, but its question is what two teams gain and lose.
        if not dealing and any(change.mean > 0 for change in shares.values()):
            yield f"On the same dice, {listed(said)}."
        teams = [change for change in self.changes.values() if change.metric.group == "teams"]
        other = "other " * bool(dealing)
        if points_are_rescaled(self.changes):
            yield "The league hands out a different number of points, so teams are judged by rank and playoff odds."
        if clear := standing_out(self.changes, dealing):
            named = [f"{change.metric.label} {change.show_change()}" for change in clear[:MOST_NAMED]]
            more = f", with {len(clear) - MOST_NAMED} more" * (len(clear) > MOST_NAMED)
            lower = " A lower rank is better." * clear[0].metric.name.startswith("rank:")
            yield f"Some {other}teams gain or lose by more than luck: {listed(named)}{more}.{lower}"
        elif any(change.verdict == "unclear" for change in teams):
            yield f"Over these seasons, no {other}team gains or loses by more than luck could explain."


def _size(change: Change) -> float:
    return abs(change.difference) / max(change.mean, change.baseline)


def _from_to(change: Change, margin: bool = True) -> str:
    said = "from {} to {}".format(*change.metric.show_both(change.baseline, change.mean))
    return f"{said} ({change.show_change()})" if margin else said


MOST_CELLS = 4
FEW_SEASONS = 20


def describe(difference: Difference) -> str:
    """Such as "rules.shootout: base → chart"."""
    key, old, new = difference
    if key == "moves":
        return f"moves: {_moves(old)} → {_moves(new)}"
    if key.startswith("charts.") and isinstance(old, list | dict):
        place = find_place(split_name(key)[1:])
        was, now = cells_in(old, place), cells_in(new, place)
        if was.keys() == now.keys():
            said = [f"{name_of(at)}: {_written(was[at])} → {_written(now[at])}" for at in was if was[at] != now[at]]
            return "; ".join(said[:MOST_CELLS]) + f"; and {len(said) - MOST_CELLS} more" * (len(said) > MOST_CELLS)
        if isinstance(old, list):
            return f"{key}: {len(old)} entries → {len(new)} entries"
    return f"{key}: {_written(old)} → {_written(new)}"


def _written(value: Any) -> str:
    if value is None or value == "":
        return "not set"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _moves(moves: list[dict[str, Any]]) -> str:
    said = [f"{move['player']} to {move['to']}" + f" at depth {move['depth']}" * bool(move["depth"]) for move in moves]
    return ", ".join(said) or "none"


def warnings_about(setups: Mapping[str, Setup]) -> list[str]:
    """For each variant that is the baseline over again, or that changes a chart which it never reads."""
    (first, baseline), *others = setups.items()
    said = []
    for name, setup in others:
        if not (changed := [difference.key for difference in differences(baseline, setup)]):
            said.append(f"Variant {name} does not differ from {first} in any setting, chart or card.")
        if setup.source == baseline.source:  # another league brings charts that nobody asked about
            said += [f"Variant {name} changes {why_unread(key)}" for key in never_read(changed, [setup])]
    return said


def notes_on(setups: Mapping[str, Setup], seasons: int) -> list[str]:
    variants_by_note = defaultdict(list)
    for name, setup in setups.items():
        for note in (*setup.notes, *_limits(setup, next(iter(setups.values())))):
            variants_by_note[note].append(name)
    notes = [
        note if len(names) == len(setups) else f"{listed(names)}: {note}" for note, names in variants_by_note.items()
    ]
    if seasons == 1:
        notes.append("One season gives no intervals, so any of these changes may be luck.")
    elif 1 < seasons < FEW_SEASONS:
        notes.append(f"With only {seasons} seasons the intervals are rough, and most changes will not show as clear.")
    return notes


def _limits(setup: Setup, baseline: Setup) -> Iterator[str]:
    if setup.settings.detail != "box":
        yield 'Injuries, fatigue and starts by backups are not measured with detail = "seasons".'
    if setup.settings.season.playoffs == "none":
        yield "There are no playoffs, so playoff and title odds are not measured."
    if setup.kept:
        yield "Kept scores count in the standings; every other figure is of the games that were played."
    if {team.team for team in setup.league.teams} != {team.team for team in baseline.league.teams}:
        yield "Its teams are not the baseline's. Only those with the same code are compared."
