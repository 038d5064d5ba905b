"""Sorts a table's rows into people, and leaves one line for each person and team."""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from sim.files.table import Notes
from sim.importers.nhl import team_key
from sim.importers.stat_lines import StatLine
from sim.model.errors import Problems
from sim.model.words import a_few, counted, shown

_TOTAL = re.compile(r"tot|totals?|\dtms?|\dteams|multi|multiple")
_FREE_AGENT = re.compile(r"|[ur]?fa|freeagents?")
_EXTRA_GAMES = 4  # a traded player can get a few more games than any team plays


def without_repeats(lines: list[StatLine], who: str, notes: Notes) -> list[StatLine]:
    distinct = {
        (line.id, line.name, line.age, line.team, line.stint, line.games, line.positions, *line.figures.items()): line
        for line in lines
    }
    if repeats := len(lines) - len(distinct):
        notes.say(f"Counted once {counted(repeats, 'row')} of {who}s that the table repeats.")
    return list(distinct.values())


def team_lines(
    lines: list[StatLine], who: str, known: Collection[str], notes: Notes
) -> tuple[list[StatLine], list[StatLine]]:
    """A line for each person and team, with `person` filled in; and the lines that belong to no team.

    A `known` code is a team's whatever else it might mean: the Toronto Toros were TOT.
    """
    single = {team_key(line.team) for line in lines}
    teams = {label: [label] if label in known else _teams_in(label, single) for label in {line.team for line in lines}}
    most_games = max((line.games for line in lines), default=0)
    place = {id(line): index for index, line in enumerate(lines)}
    namesakes = defaultdict(list)
    for line in lines:
        namesakes[line.id or (line.name.casefold(), line.age)].append(line)

    careers, teamless, shared, totals = [], [], 0, 0
    in_order = []  # for each traded player, whether his rows stand together as a list of his teams would
    for rows in namesakes.values():
        parts = [row for row in rows if len(teams[row.team]) == 1]
        wholes = [row for row in rows if len(teams[row.team]) != 1]
        summed = [row for row in wholes if _is_total_of(row, parts, teams[row.team])]
        totals += len(summed)
        people = [parts] if parts and (summed or parts[0].id) else _tell_apart(parts, most_games + _EXTRA_GAMES)
        for person in (person for person in people if len(person) > 1):
            in_order.append(place[id(person[-1])] - place[id(person[0])] < len(rows))
        careers += [sorted(person, key=lambda row: row.stint) for person in people]
        for row in (row for row in wholes if row not in summed):
            if teams[row.team]:
                careers.append(_share(row, teams[row.team]))
                shared += 1
            else:
                teamless.append(row)

    if totals:
        notes.say(f"Used the rows for each team, and not the total, for {counted(totals, 'traded ' + who)}.")
    if shared:
        notes.say(f"Shared the figures of {counted(shared, 'traded ' + who)} equally among the teams listed for each.")
    _report_teamless(teamless, who, notes)
    if any(line.stint for line in lines) or (all(in_order) and not _merely_sorted(careers)):
        for career in careers:
            _note_order(career)
    return _name_people(careers), teamless


def _teams_in(label: str, labels: set[str]) -> list[str]:
    """No team for a total or a free agent, several for a list such as "BOS, FLA"."""
    if _TOTAL.fullmatch(team_key(label)) or _FREE_AGENT.fullmatch(team_key(label)):
        return []
    parts = list(dict.fromkeys(filter(None, re.split(r"\s*[,/;|]\s*", label))))
    if parts and (all(team_key(part) in labels for part in parts) or all(len(part) <= 4 for part in parts)):
        return parts
    return [label]


def _is_total_of(whole: StatLine, parts: list[StatLine], teams: list[str]) -> bool:
    if teams:
        return {team_key(team) for team in teams} <= {team_key(part.team) for part in parts}
    if not parts or not (_TOTAL.fullmatch(team_key(whole.team)) or not whole.team):
        return False
    # A table cut short may have lost some of his teams. Without an id or an age, only the sum shows that it is he.
    games = sum(part.games for part in parts)
    return games == whole.games or bool(whole.id or whole.age)


def _tell_apart(rows: list[StatLine], most_games: int) -> list[list[StatLine]]:
    """Rows of one name are one traded player, unless no one player could have them all."""
    people: list[list[StatLine]] = []
    for row in rows:
        for person in people[-20:]:
            if (
                all(team_key(other.team) != team_key(row.team) for other in person)
                and (person[0].positions == ("D",)) == (row.positions == ("D",))
                and row.games + sum(other.games for other in person) <= most_games
            ):
                person.append(row)
                break
        else:
            people.append([row])
    return people


def _share(row: StatLine, teams: list[str]) -> list[StatLine]:
    """Whole games and goals, which add up to the row's."""
    teams = teams[-row.games :]
    marks = [row.games * index // len(teams) for index in range(len(teams) + 1)]
    return [
        replace(
            row,
            team=team,
            games=end - start,
            figures={
                key: round(value * end / row.games) - round(value * start / row.games)
                for key, value in row.figures.items()
            },
        )
        for team, (start, end) in zip(teams, itertools.pairwise(marks), strict=True)
    ]


def _report_teamless(rows: list[StatLine], who: str, notes: Notes) -> None:
    key, what = ("goals", "") if who == "skater" else ("goals_against", " against")
    free = [row for row in rows if row.team and _FREE_AGENT.fullmatch(team_key(row.team))]
    for group, why in ((free, "listed as free agents"), ([row for row in rows if row not in free], "with no team")):
        if group:
            goals = counted(sum(row.figures[key] for row in group), "goal")
            names = a_few((row.name for row in sorted(group, key=lambda row: -row.figures[key])), 4)
            total = "" if group is free else ", only a total"
            notes.say(f"Left out {counted(len(group), who)} {why}{total}, and their {goals}{what}: {names}.")


def _merely_sorted(careers: list[list[StatLine]]) -> bool:
    """Whether traded players' teams are in the alphabet's order, which says nothing about time."""
    traded = [[row.team.casefold() for row in career] for career in careers if len(career) > 1]
    return len(traded) >= 5 and all(teams == sorted(teams) for teams in traded)


def _note_order(career: list[StatLine]) -> None:
    before, total = 0, sum(row.games for row in career)
    for row in career:
        row.games_elsewhere = (before, total - before - row.games)
        before += row.games


def _name_people(careers: list[list[StatLine]]) -> list[StatLine]:
    """Gives each person a key, and adds up two spells with one team."""
    lines: list[StatLine] = []
    seen: dict[str, int] = defaultdict(int)
    with Problems() as problems:
        for career in careers:
            key = career[0].id or career[0].name
            seen[key] += 1
            by_team: dict[str, StatLine] = {}
            for row in career:
                row.person = key if seen[key] == 1 else f"{key} #{seen[key]}"
                if (first := by_team.setdefault(team_key(row.team), row)) is row:
                    continue
                if not row.stint and len({team_key(other.team) for other in career}) == 1:
                    problems.add(
                        f"{row.where}: {shown(row.name)} is listed again for {shown(row.team)} with other figures; "
                        "keep one row for each player and team"
                    )
                first.games += row.games
                first.figures = {k: value + row.figures[k] for k, value in first.figures.items() if k in row.figures}
                first.games_elsewhere = (first.games_elsewhere[0], row.games_elsewhere[1])
            lines += by_team.values()
    return lines
