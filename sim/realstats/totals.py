"""Tells the user what was read in all, and whether the tables agree."""

import statistics
from collections.abc import Sequence

from sim.files.notes import Notes
from sim.model.errors import counted
from sim.realstats.stat_lines import StatLine, by_team

# Empty-net goals are charged to no goalie. They have reached 7% of the NHL's goals.
_MOST_EMPTY_NETS, _ROUNDING = 0.09, 0.002


def total(lines: list[StatLine], key: str) -> float:
    return sum(line.figures[key] for line in lines)


def goals_by_team(skaters: list[StatLine]) -> dict[str, float]:
    return {team: total(roster, "goals") for team, roster in by_team(skaters).items()}


def typical_games(games: Sequence[float]) -> int:
    return int(statistics.median_high(games))


def report_totals(skaters: list[StatLine], goalies: list[StatLine], teams: int, games: int, notes: Notes) -> None:
    people = [len({line.person for line in lines}) for lines in (skaters, goalies)]
    notes.summary.insert(
        0,
        f"Read {counted(teams, 'team')} over {counted(games, 'game')} each: "
        f"{counted(people[0], 'skater')} with {counted(total(skaters, 'goals'), 'goal')}, and "
        f"{counted(people[1], 'goalie')} with {counted(total(goalies, 'goals_against'), 'goal')} against.",
    )


def check_goals_agree(
    skaters: list[StatLine], goalies: list[StatLine], notes: Notes, teamless: Sequence[list[StatLine]] = ([], [])
) -> None:
    """`teamless` are the skaters and the goalies who were left out."""
    scored, allowed = total(skaters, "goals"), total(goalies, "goals_against")
    if goals_agree(scored, allowed):
        return
    if goals_agree(scored + total(teamless[0], "goals"), allowed + total(teamless[1], "goals_against")):
        why = "The players left out for having no team do; a table with a row for each player and team is better."
    else:
        why = "Is a figure mistyped, or is one table cut short, for five-on-five play only, or from another date?"
    notes.warn(
        f"The skaters scored {counted(scored, 'goal')} but the goalies allowed {allowed:,.0f}, "
        f"which empty nets do not explain. {why}"
    )


def goals_agree(scored: float, allowed: float) -> bool:
    return -_ROUNDING * scored - 2 <= scored - allowed <= _MOST_EMPTY_NETS * scored + 2
