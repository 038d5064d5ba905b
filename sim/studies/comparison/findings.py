"""What a variant does, in sentences made from its figures."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sim.analysis import metrics
from sim.analysis.counts import regulars, why_made_up
from sim.files.charts import full_charts
from sim.files.league import BUILTIN
from sim.model.charts import cells_in, find_place, name_of, split_name
from sim.model.house import Number, declared
from sim.model.league import names_of
from sim.model.settings import Rules
from sim.model.setup import Difference, Setup, differences
from sim.model.words import listed
from sim.studies.choices import never_read, why_unread
from sim.studies.comparison.changes import (
    Change,
    points_are_rescaled,
    reach_of,
    standing_out,
    team_changes,
    team_measures,
    teams_dealing,
    were_refitted,
)

ABOUT_HALF = 0.05  # how far from 50% still counts as Gambrill's "approximately"
NOTICED = 0.02  # the least change in a share of attempts or shootouts that is taken to add drama, or take it away
MOST_NAMED = 3
WORTH_A_MENTION = 0.01  # of the figure itself; a smaller change is left to the table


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
        if not news and all(change.verdict == "same" for change in measured):
            return [f"Every figure that both have is exactly as in {self.baseline_name}."]
        if not news and not any(change.estimate for change in measured):
            return [f"Every figure came out as in {self.baseline_name}. If it changes anything, it does so rarely."]
        return [*news, *self._games(), *self._skill(), *self._excitement(), *self._playoffs(), *self._standings()]

    def _against(self, name: str, of: str = "of the time", margin: bool = True) -> str:
        """Such as "63.0% of the time, against 41.2% in base (+21.8 ± 0.5)"."""
        change = self.changes[name]
        before, now = change.show_both()
        if math.isnan(change.baseline):
            return f"{now} {of}"
        said = f"{now} {of}, against {before} in {self.baseline_name}"
        return said if change.metric.group == "odds" or not margin else f"{said} ({change.show_change()})"

    def _trade(self) -> Iterator[str]:
        names = names_of(self.setup.league.teams)
        for team in teams_dealing(self.setup, self.baseline):
            points, *odds = team_changes(self.changes, team)
            said = f"{names[team]} ({team}): {points.show_change()} points a season"
            for change, what in zip(odds, ("playoff odds", "title odds"), strict=False):
                if change.mean or change.baseline:
                    said += f"; {what} {_from_to(change)}"
                elif what == "playoff odds":
                    said += "; it missed the playoffs in every season of both"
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
            "A chance for scissors players?": self._poor_shooters(),
            "More goals?": self._more_goals(),
            "More drama?": self._drama(),
        }
        for question, (answer, why) in answers.items():
            yield f"{question} {answer} {why}" if aims else why

    def _more_goals(self) -> tuple[str, str]:
        """With about half for an average shooter on an average goalie."""
        (answer, why), odds = self._conversion(), self.changes["shootout_odds"].mean
        if math.isnan(odds):
            return answer, why
        half = "about" if abs(odds - 0.5) <= ABOUT_HALF else "more than" if odds > 0.5 else "less than"
        average = self._against("shootout_odds", "in this league")
        return answer, f"{why} An average shooter beats an average goalie {half} half the time: {average}."

    def _conversion(self) -> tuple[str, str]:
        change = self.changes["shootout_conversion"]
        if math.isnan(change.mean):
            return "Not known.", "No game reached a shootout, so conversion cannot be measured."
        answer = ("Yes." if change.estimate > 0 else "No.") if change.verdict == "changed" else "Too close to call."
        low, high = metrics.RANGES["shootout_conversion"]
        return answer if not math.isnan(change.low) else "Too few seasons to say.", (
            f"In shootouts, where coaches send their best, shooters score {self._against('shootout_conversion')}. "
            f"In the NHL they score {low:.1%} to {high:.1%}."
        )

    def _poor_shooters(self) -> tuple[str, str]:
        change = self.changes["shootout_odds_scissors"]
        if math.isnan(change.mean):
            return "Not known.", "This league has no skaters rated ✂ or ✂✂."
        answer = "No." if not change.mean else "Yes." if change.estimate > 0 else "Yes, but no better than before."
        return answer, f"A ✂ or ✂✂ skater would beat an average goalie {self._against('shootout_odds_scissors')}."

    def _drama(self) -> tuple[str, str]:
        phrases = {
            "shootout_in_doubt_share": ("An attempt is still in doubt after the first roll", "of the time"),
            "shootout_last_shot_share": ("A shootout goes to its last shot, or to extra rounds,", "of the time"),
            "shootout_comeback_share": ("The winner comes from behind in", "of shootouts"),
        }
        measured = [self.changes[name] for name in phrases if not math.isnan(self.changes[name].mean)]
        if not measured:
            return "Not known.", "The drama of shootouts was not measured."
        said = [
            f"{start} {self._against(name, of)}."
            for name, (start, of) in phrases.items()
            if self.changes[name] in measured
        ]
        goal, save = (self.changes[f"shootout_easy_{kind}_share"] for kind in ("goal", "save"))
        if not math.isnan(goal.estimate):
            said.insert(
                1, f"Easy goals go {_from_to(goal, margin=False)}, and easy saves {_from_to(save, margin=False)}."
            )
        rises = {c.estimate > 0 for c in measured if c.verdict == "changed" and abs(c.estimate) >= NOTICED}
        if rises:
            answer = "In part." if len(rises) == 2 else "Yes." if True in rises else "No."
        elif all(math.isnan(change.low) for change in measured):
            answer = "Too few seasons to say."
        else:
            answer = "No, about as much." if all(c.at_most < 2 * NOTICED for c in measured) else "Too close to call."
        return answer, " ".join(said)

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
        if goals.verdict == "not measured":
            yield "Goals a game cannot be compared, as one of the two has no regular-season games left to play."
            return
        level = goals.metric.show(goals.baseline)
        if goals.verdict == "same":
            yield f"Goals a game, shootouts aside, stay exactly the same at {level}."
        elif goals.estimate == 0 and not goals.margin > 0:
            yield f"Goals a game, shootouts aside, came out the same in these seasons, at {level}."
        elif goals.verdict == "unclear":
            yield f"Goals a game show no clear change from {level} ({goals.show_change()}). {_could_miss(goals)}"
        else:
            yield f"Goals a game go {_from_to(goals)}."
            yield from self._as_fitted() if goals.verdict == "changed" else ()
        yield from self._refitted()
        yield from self._injuries()
        told = ("goals_per_game", *(("games_lost_per_team", "games_per_regular") if self._injuries_differ else ()))
        others = [c for c in self._clear("games") + self._clear("house") if c.metric.headline]
        others = [change for change in others if change.metric.name not in told]
        others = sorted((change for change in others if _size(change) >= WORTH_A_MENTION), key=_size, reverse=True)
        if others:
            named = [
                f"{change.metric.in_a_sentence} {_from_to(change, margin=False)}" for change in others[:MOST_NAMED]
            ]
            yield f"{'The largest other changes' if len(others) > MOST_NAMED else 'Also changed'}: {'; '.join(named)}."

    def _as_fitted(self) -> Iterator[str]:
        ours, theirs = _unfitted(self.setup), _unfitted(self.baseline)
        sides = {
            "this variant": [d for d in ours if d not in theirs],
            self.baseline_name: [d for d in theirs if d not in ours],
        }
        if who := [name for name, unfitted in sides.items() if unfitted]:
            keys = listed((difference.key for unfitted in sides.values() for difference in unfitted), MOST_NAMED)
            yield (
                f"That change in goals depends on the cards, which were fitted under other rules than those of "
                f"{listed(who)} (in {keys}). Cards fitted afresh would aim at their real scoring again: "
                "add refit = true for that."
            )

    def _refitted(self) -> Iterator[str]:
        sides = {"this variant": self.setup, self.baseline_name: self.baseline}
        if not (who := [name for name, setup in sides.items() if setup.settings.refit]):
            return
        said = (
            f"The cards were fitted again for {listed(who)}, so this is what the rules do with each card's "
            "scoring held, and not what they do to cards that are already printed."
        )
        if were_refitted(self.setup, self.baseline):
            said += " The margins allow for the fit's own luck."
            moved = self.changes["goals_per_game"].verdict == "changed" or standing_out(self.changes, [])
            if moved and not _unfitted(self.setup) and not _unfitted(self.baseline):
                said += " Changes in goals or in teams may be where the fit fell short, and not the rules' doing."
        yield said

    @property
    def _injuries_differ(self) -> bool:
        ours, theirs = (setup.settings.rules for setup in (self.setup, self.baseline))
        by_rule = ours.injuries != theirs.injuries or ours.injured_games_stay_lost != theirs.injured_games_stay_lost
        by_figure = self.changes["games_lost_per_team"].verdict == "changed"
        same_men = self.setup.league.players == self.baseline.league.players
        return same_men and (ours.injuries or theirs.injuries) and (by_rule or by_figure)

    def _injuries(self) -> Iterator[str]:
        """Man-games lost are not the loss, as rule 2.1 makes them up."""
        lost, played = self.changes["games_lost_per_team"], self.changes["games_per_regular"]
        if not self._injuries_differ:
            return
        said = []
        if not math.isnan(lost.estimate):
            said.append(f"Injuries cost a team {self._against('games_lost_per_team', 'man-games', margin=False)}.")
        if not math.isnan(played.estimate):
            a_team = len(regulars(self.setup.league)) / len(self.setup.league.teams)
            net = lost.metric.show_change(a_team * played.estimate, a_team * (played.estimate + played.margin))
            each = self._against("games_per_regular", "games", margin=False)
            size = f"next to none ({net} games in all)" if a_team * played.at_most < 1 else f"{net} games in all"
            said.append(f"The net change for its regulars is {size}: each plays {each}.")
        hurt = self.setup if self.setup.settings.rules.injuries else self.baseline
        yield " ".join([*said, why_made_up(hurt.settings.rules)])

    def _skill(self) -> Iterator[str]:
        games, shootouts, spread = (
            self.changes[name] for name in ("favourite_win_share", "shootout_favourite_win_share", "points_spread")
        )
        if games.verdict in ("not measured", "no interval"):
            yield "Whether it rewards skill or luck was not measured."
            return
        if games.verdict == "same":
            yield "Skill and luck count as before in the regular season's games, which all have the same winners."
            yield from self._skill_in_the_playoffs()
            return
        wins = self._against("favourite_win_share", "of all games")
        if self.setup.league.players != self.baseline.league.players:
            yield f"With other cards, skill and luck cannot be compared. The baseline's stronger team wins {wins}."
            return
        new_shootouts = shootout_rules(self.setup) != shootout_rules(self.baseline)
        if shootouts.verdict == "changed" or (new_shootouts and shootouts.verdict == "unclear"):
            wins = f"{self._against('shootout_favourite_win_share', 'of shootouts')}, and {wins}"
        clear = next((change for change in (games, shootouts) if change.verdict == "changed"), None)
        if clear:
            where = " in shootouts" * (clear is shootouts)
            said = f"It rewards {'skill' if clear.estimate > 0 else 'luck'}{where}: the stronger team wins {wins}."
        else:
            said = f"It shows no clear lean to skill or luck: the stronger team wins {wins}. "
            said += _could_miss(games, " in its share of all games")
        if spread.verdict == "changed" and not points_are_rescaled(self.changes):
            said += f" The spread of teams' points (their standard deviation) goes {_from_to(spread)}."
        yield said.strip()

    def _skill_in_the_playoffs(self) -> Iterator[str]:
        """Upsets can be compared only if the same teams get there."""
        upsets = self.changes["upset_share"]
        if self.changes["playoff_place_changed"].verdict == "same" and upsets.verdict in ("changed", "unclear"):
            wins = f"the lower-placed team wins {self._against('upset_share', 'of series')}."
            if upsets.verdict == "changed":
                yield f"It rewards {'luck' if upsets.estimate > 0 else 'skill'} in the playoffs: {wins}"
            else:
                yield f"The playoffs show no clear lean either: {wins} {_could_miss(upsets)}".strip()

    def _excitement(self) -> Iterator[str]:
        if clear := [change for change in self._clear("excitement") if _size(change) >= WORTH_A_MENTION]:
            yield f"For excitement: {_each(clear)}."

    def _playoffs(self) -> Iterator[str]:
        if clear := self._clear("playoffs"):
            yield f"The playoffs change: {_each(clear)}."

    def _clear(self, group: str) -> list[Change]:
        return [each for each in self.changes.values() if each.metric.group == group and each.verdict == "changed"]

    def _standings(self) -> Iterator[str]:
        dealing = teams_dealing(self.setup, self.baseline)
        phrases = {
            "shootout_winner_changed": "{} of shootouts have the other winner",
            "playoff_place_changed": "a playoff place changes hands in {} of seasons",
            "champion_changed": "the champion changes in {} of seasons",
        }
        shares = {phrase: self.changes[name] for name, phrase in phrases.items()}
        said = [
            phrase.format(change.metric.show(change.mean))
            + f" ({change.low:.0%} to {change.high:.0%})" * (change.metric.is_odds and change.margin > 0)
            for phrase, change in shares.items()
            if change.verdict not in ("not measured", "same")
        ]
        # A trade stirs the standings too, but its question is what two teams gain and lose.
        if not dealing and any(change.mean > 0 for change in shares.values()):
            yield f"Mostly by luck, {listed(said)}."
        unclear = [c for c in self.changes.values() if c.metric.group == "teams" and c.verdict == "unclear"]
        unclear = [change for change in unclear if change.metric.name.partition(":")[2] not in dealing]
        other = "other " * bool(dealing)
        if points_are_rescaled(self.changes):
            yield "The league hands out a different number of points, so teams are judged by rank and playoff odds."
        if clear := standing_out(self.changes, dealing):
            named = [f"{change.metric.label} {change.show_change()}" for change in clear[:MOST_NAMED]]
            more = f", with {len(clear) - MOST_NAMED} more" * (len(clear) > MOST_NAMED)
            lower = " A lower rank is better." * clear[0].metric.name.startswith("rank:")
            yield f"Some {other}teams gain or lose by more than luck: {listed(named)}{more}.{lower}"
        elif unclear:
            # Points, or else the first thing that could differ at all.
            family = next((f for f in team_measures(self.changes) if any(c.metric.family == f for c in unclear)), "")
            widest = max(unclear, key=lambda change: (change.metric.family == family, change.at_most))
            missed = _could_miss(widest, f" in a team's {widest.metric.family.replace('_', ' ')}")
            yield f"No {other or 'single '}team's gain or loss stands out from luck in these seasons. {missed}".strip()


def _unfitted(setup: Setup) -> list[Difference]:
    """Where its games are not played as they were when its cards were fitted. There are none if that is not known."""
    league = setup.source
    if league.fitted_under is None and setup.settings.league in BUILTIN:  # an old run's copy does not say
        league = league.as_fitted()
    if league.fitted_under is None:
        return []
    rules = Rules(**league.fitted_under)
    house = tuple(file for file in league.house if file.file_name in rules.house)
    given = league.settings.get("house", {})
    numbers = {name: given.get(name, number.default) for _, name, number in declared(house, Number)}
    settings = setup.settings.model_copy(update={"rules": rules, "house": numbers})
    fitted = replace(setup, settings=settings, charts=full_charts(league.charts), house=house)
    return [change for change in differences(fitted, setup) if reach_of(change.key, setup, fitted) is None]


def _could_miss(change: Change, of: str = "") -> str:
    if not change.at_most:
        return ""
    size = change.metric.show_size(change.at_most) + " percentage points" * change.metric.share
    return f"A change of up to {size}{of} could have been missed."


def _each(changes: list[Change]) -> str:
    return "; ".join(f"{change.metric.in_a_sentence} {_from_to(change)}" for change in changes)


def _size(change: Change) -> float:
    return abs(change.estimate) / max(change.level, change.baseline)


def _from_to(change: Change, margin: bool = True) -> str:
    said = "from {} to {}".format(*change.show_both())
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
    if setup.settings.detail == "seasons":
        yield 'Injuries, fatigue, excitement and starts by backups are not measured with detail = "seasons".'
    if setup.settings.season.playoffs == "none":
        yield "There are no playoffs, so playoff and title odds are not measured."
    if setup.kept:
        yield "Kept scores count in the standings; every other figure is of the games that were played."
    if {team.team for team in setup.league.teams} != {team.team for team in baseline.league.teams}:
        yield "Its teams are not the baseline's. Only those with the same code are compared."
