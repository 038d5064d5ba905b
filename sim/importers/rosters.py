"""Sorts stat lines into people and teams, gives each team a roster that can take the ice, and makes them a season."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sim.files.plan import Notes, Plan, Why
from sim.importers.checks import totals_read
from sim.importers.columns import FORWARD
from sim.importers.nhl import team_key
from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.importers.stat_lines import SEVERAL_TEAMS, StatLine, by_team
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Fixture, Team
from sim.model.schedule import games_by_team, make_schedule
from sim.model.words import a_few, counted, shown

_FREE_AGENT = re.compile(r"-*|[ur]?fa|freeagents?")
_EXTRA_GAMES = 4  # a traded player can get a few more games than any team plays

_CENTRES_FACEOFF_WINS = 1.5  # a game

FULL_LINEUP = (12, 6)  # forwards and defensemen; the most that rule 2.1 allows


def without_repeats(lines: list[StatLine], plan: Plan) -> list[StatLine]:
    distinct: dict[tuple[object, ...], StatLine] = {}
    for line in lines:
        key = (line.id, line.name, line.age, line.team, line.stint, line.games, line.positions, *line.figures.items())
        distinct.setdefault(key, line)
    plan.leave_out(Why.REPEATED, {line.row for line in lines} - {line.row for line in distinct.values()})
    return list(distinct.values())


def team_lines(
    lines: list[StatLine], plan: Plan, known: Collection[str], notes: Notes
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

    careers, teamless, shared, totals = [], [], 0, list[int]()
    in_order = []  # for each traded player, whether his rows stand together as a list of his teams would
    for rows in namesakes.values():
        parts = [row for row in rows if len(teams[row.team]) == 1]
        wholes = [row for row in rows if len(teams[row.team]) != 1]
        summed = [row for row in wholes if _is_total_of(row, parts, teams[row.team])]
        totals += (row.row for row in summed)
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

    plan.leave_out(Why.TOTAL, totals)
    if shared:
        notes.say(
            f"Shared the figures of {counted(shared, 'traded player')} in {plan.path.name} equally among their teams."
        )
    _report_teamless(teamless, plan)
    if not any(line.stint for line in lines) and (not all(in_order) or _merely_sorted(careers)):
        # Most trades come late in a season.
        careers = [sorted(career, key=lambda row: -row.games) for career in careers]
        if any(career[1:] for career in careers):
            notes.say(f"{plan.path.name} gives no order for a traded man's teams, so his longest stay is put first.")
    return _name_people(careers), teamless


def _teams_in(label: str, labels: set[str]) -> list[str]:
    """No team for a total or a free agent, several for a list such as "BOS, FLA"."""
    if SEVERAL_TEAMS.fullmatch(team_key(label)) or _FREE_AGENT.fullmatch(team_key(label)):
        return []
    parts = list(dict.fromkeys(filter(None, re.split(r"\s*[,/;|]\s*", label))))
    if parts and (all(team_key(part) in labels for part in parts) or all(len(part) <= 4 for part in parts)):
        return parts
    return [label]


def _is_total_of(whole: StatLine, parts: list[StatLine], teams: list[str]) -> bool:
    if teams:
        return {team_key(team) for team in teams} <= {team_key(part.team) for part in parts}
    if not parts or not (SEVERAL_TEAMS.fullmatch(team_key(whole.team)) or not whole.team):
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


def _report_teamless(rows: list[StatLine], plan: Plan) -> None:
    goals = {row.row: row.figures.get("goals", row.figures.get("goals_against", 0)) for row in rows}
    for why, free in ((Why.FREE_AGENT, True), (Why.NO_TEAM, False)):
        group = [row for row in rows if bool(row.team and _FREE_AGENT.fullmatch(team_key(row.team))) == free]
        names = (row.name for row in sorted(group, key=lambda row: -goals[row.row]))
        plan.leave_out(why, (row.row for row in group), names, sum(goals[row.row] for row in group))


def _merely_sorted(careers: list[list[StatLine]]) -> bool:
    """Whether traded players' teams are in the alphabet's order, which says nothing about time."""
    traded = [[row.team.casefold() for row in career] for career in careers if len(career) > 1]
    return len(traded) >= 5 and all(teams == sorted(teams) for teams in traded)


def _name_people(careers: list[list[StatLine]]) -> list[StatLine]:
    """Gives each person a key, and adds up two spells with one team, which stand where the later did."""
    lines: list[StatLine] = []
    seen: dict[str, int] = defaultdict(int)
    with Problems() as problems:
        for career in careers:
            key = career[0].id or career[0].name
            seen[key] += 1
            by_team: dict[str, StatLine] = {}
            for turn, row in enumerate(career):
                row.person = key if seen[key] == 1 else f"{key} #{seen[key]}"
                first = by_team.setdefault(team_key(row.team), row)
                first.turn = turn
                if first is row:
                    continue
                if not row.stint and len({team_key(other.team) for other in career}) == 1:
                    problems.add(
                        f"{row.where}: {shown(row.name)} is listed again for {shown(row.team)} with other figures; "
                        "keep one row for each player and team"
                    )
                first.games += row.games
                first.figures = {k: value + row.figures[k] for k, value in first.figures.items() if k in row.figures}
            lines += by_team.values()
    return lines


def estimate_positions(roster: list[StatLine]) -> None:
    """Leaves each of one team's skaters with positions among C, LW, RW and D."""
    wanted = sum(line.games for line in roster) / 3 - sum(line.games for line in roster if line.positions == ("D",))
    for line in sorted((line for line in roster if not line.positions), key=_like_a_forward):
        line.positions = ("D",) if wanted > line.games / 2 else ("F",)
        wanted -= line.games
    filled: Counter[str] = Counter()
    for line in sorted(roster, key=lambda line: (line.positions[0] in ("F", "W"), -line.games)):
        wings = sorted(("LW", "RW"), key=lambda position: filled[position])
        if "faceoff_wins" in line.figures:
            anywhere = ["C"] if line.figures["faceoff_wins"] >= _CENTRES_FACEOFF_WINS * line.games else wings
        else:
            anywhere = sorted(FORWARD, key=lambda position: filled[position])
        vague = {"F": anywhere, "W": wings}
        line.positions = tuple(dict.fromkeys(exact for given in line.positions for exact in vague.get(given, [given])))
        filled[line.positions[0]] += line.games


def _like_a_forward(line: StatLine) -> float:
    """Defensemen score few goals for their assists and their ice time, and take no face-offs."""
    goals, assists = line.figures["goals"], line.figures["assists"]
    score = (goals + 2) / (goals + assists + 6) + (goals + 1) / (line.games + 8)
    if "minutes" in line.figures:
        score -= 0.04 * (line.figures["minutes"] / line.games - 16)
    if line.figures.get("faceoff_wins", 0) + line.figures.get("faceoff_losses", 0) > 1:
        score += 1
    return score


def _divide_the_season(lines: list[StatLine], schedule: Sequence[Fixture], season_games: int) -> None:
    """Gives each traded man's teams a span each. He moves between two days of the schedule, so none overlap."""
    played, breaks = Counter[str](), []  # the games that each team has played, at each break
    for game, following in itertools.pairwise(schedule):
        played.update((game.visitor, game.home))
        if not game.date or game.date != following.date:
            breaks.append(played.copy())
    ends = {team: min(games, season_games) for team, games in games_by_team(schedule).items()}
    careers = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.turn):
        careers[line.person].append(line)
    for career in careers.values():
        _divide(career, breaks, ends, season_games)


def _divide(career: list[StatLine], breaks: list[Counter[str]], ends: dict[str, int], season_games: int) -> None:
    choices, latest = [], ends
    for new, old in itertools.pairwise(reversed(career)):  # each move must leave time for the later ones
        possible = [at for at in breaks if 0 < at[old.team] < ends[old.team] and at[new.team] < latest[new.team]]
        if not possible:
            raise InputError(f"{new.where}: the season is too short for {shown(new.name)} to move to {new.team}")
        choices.append(possible)
        latest = possible[-1]
    for done, (old, new) in enumerate(itertools.pairwise(career), 1):
        before, to_come = (old.span[0] or 1) - 1, sum(line.games for line in career[done:])
        due = before + (season_games - before) * old.games // (old.games + to_come)
        moves = []  # the best leaves room for all his games, and otherwise divides the season as they do
        for at in (at for at in choices.pop() if at[old.team] > before):
            lost = max(before + old.games - at[old.team], 0) + max(at[new.team] + to_come - ends[new.team], 0)
            moves.append((lost, abs(at[old.team] - due), at[old.team], at[new.team]))
        *_, last, missed = min(moves)
        old.span, new.span = (old.span[0], last), (missed + 1, None)


def settle_positions(skaters: list[StatLine], notes: Notes) -> None:
    if unknown := sum(not line.positions for line in skaters):
        notes.say(f"Positions are estimated for {counted(unknown, 'skater')} with none given.")
    if vague := sum(line.positions[:1] in (("F",), ("W",)) for line in skaters):
        notes.say(f"Centre, left wing or right wing is estimated for {counted(vague, 'forward')} listed as F or W.")
    for roster in by_team(skaters).values():
        estimate_positions(roster)


def lineup_size(skaters: list[StatLine], team_games: float) -> tuple[int, int]:
    """The forwards and defensemen who dressed for an average game, within rule 2.1."""
    dressed = round(sum(line.games for line in skaters) / team_games)
    defensemen = round(sum(line.games for line in skaters if line.positions == ("D",)) / team_games)
    defensemen = min(max(defensemen, MIN_DEFENSEMEN), FULL_LINEUP[1])
    return min(max(dressed - defensemen, MIN_FORWARDS), FULL_LINEUP[0]), defensemen


def make_season(
    teams: list[Team],
    skaters: list[StatLine],
    goalies: list[StatLine],
    lineup: tuple[int, int],
    games: int,
    notes: Notes,
    schedule: Sequence[Fixture],
    **about: Any,
) -> RealSeason:
    """Adds replacements where a team has too few, and spans for the traded. `about` has RealSeason's other fields."""
    for lines in (skaters, goalies):
        _divide_the_season(lines, schedule or make_schedule(teams, games + len(teams) * games % 2), games)
    skaters_of, goalies_of = by_team(skaters), by_team(goalies)
    real_skaters: list[RealSkater] = []
    real_goalies: list[RealGoalie] = []
    for team in teams:
        roster, keepers = skaters_of[team.team], goalies_of[team.team]
        if len(roster) + len(keepers) > MAX_PLAYERS_A_TEAM:
            raise InputError(
                f"{roster[-1].where if roster else keepers[-1].where}: {team.team} has {len(roster) + len(keepers):,} "
                f"players, over the limit of {MAX_PLAYERS_A_TEAM}; the tables should cover one season"
            )
        forwards = [line for line in roster if line.positions != ("D",)]
        defensemen = [line for line in roster if line.positions == ("D",)]
        for group, role, dressed, fewest in (
            (forwards, "Forward", lineup[0], MIN_FORWARDS),
            (defensemen, "Defenseman", lineup[1], MIN_DEFENSEMEN),
            (keepers, "Goalie", 1, 1),
        ):
            group += _replacements(team.team, role, group, dressed, fewest, games)
        real_skaters += (RealSkater(positions=line.positions, **_fields(line)) for line in forwards + defensemen)
        real_goalies += (RealGoalie(**_fields(line)) for line in keepers)

    players = [*real_skaters, *real_goalies]
    if short := [player.team for player in players if player.replacement]:
        notes.say(f"Added {counted(len(short), 'replacement player')} to fill the short rosters of {a_few(short)}.")
    if traded := {player.person for player in players if player.first_game or player.last_game}:
        notes.say(
            f"The time with each team is estimated from games played for {counted(len(traded), 'traded player')}."
        )
    planned = (sentence for plan in notes.plans for sentence in plan.sentences())
    return RealSeason(
        season_games=games,
        forwards=lineup[0],
        defensemen=lineup[1],
        teams=tuple(teams),
        skaters=tuple(real_skaters),
        goalies=tuple(real_goalies),
        schedule=tuple(schedule),
        plans=tuple(notes.plans),
        summary=(totals_read(skaters, goalies, len(teams), games), *planned, *notes.summary),
        warnings=tuple(notes.warnings),
        **about,
    )


def _replacements(team: str, role: str, group: list[StatLine], dressed: int, fewest: int, games: int) -> list[StatLine]:
    """They share the games that the real players leave over."""
    spans = [range(line.span[0] or 1, (line.span[1] or games) + 1) for line in group]
    thinnest = min(sum(game in span for span in spans) for game in {1, *(s.stop for s in spans if s.stop <= games)})
    missing = max(dressed - len(group), fewest - thinnest)
    spare_games = dressed * games - sum(line.games for line in group)
    return [
        StatLine(
            where="",
            row=0,
            replacement=True,
            name=f"Replacement {role} {number}",
            person=f"{team} Replacement {role} {number}",
            team=team,
            games=min(max(spare_games // missing, 1), games),
            figures={"goals_against": 0} if role == "Goalie" else {"goals": 0, "assists": 0},
            positions=FORWARD[number % 3 :] + FORWARD[: number % 3] if role == "Forward" else ("D",),
        )
        for number in range(1, missing + 1)
    ]


def _fields(line: StatLine) -> dict[str, Any]:
    return {
        "team": line.team,
        "name": line.name,
        "person": line.person,
        "games": line.games,
        "first_game": line.span[0],
        "last_game": line.span[1],
        "replacement": line.replacement,
        **line.figures,
    }
