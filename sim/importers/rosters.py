"""Sorts stat lines into people and teams, gives each team a roster that can take the ice, and makes them a season."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sim.files.table import Notes
from sim.importers.checks import report_totals
from sim.importers.columns import FORWARD
from sim.importers.nhl import team_key
from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.importers.stat_lines import StatLine, by_team
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Team
from sim.model.words import a_few, counted, shown

_TOTAL = re.compile(r"tot|totals?|\dtms?|\dteams|multi|multiple")
_FREE_AGENT = re.compile(r"|[ur]?fa|freeagents?")
_EXTRA_GAMES = 4  # a traded player can get a few more games than any team plays

_CENTRES_FACEOFF_WINS = 1.5  # a game

FULL_LINEUP = (12, 6)  # forwards and defensemen; the most that rule 2.1 allows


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


def estimate_spans(lines: list[StatLine], season_games: int) -> None:
    """Divides the season among each player's teams in proportion to his games for them."""
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.person] += line.games
    for line in lines:
        before, after = line.games_elsewhere
        total = max(totals[line.person], before + line.games + after)
        first, last = season_games * before // total + 1, season_games * (total - after) // total
        # With more games than the season has, his spans must overlap.
        last = min(max(last, first + line.games - 1), season_games)
        first = max(min(first, last - line.games + 1), 1)
        line.span = (first if before else None, last if after else None)


def keep_enough(group: list[StatLine], needed: int, season_games: int) -> None:
    """Stretches the nearest spans over any game for which a team would have too few of a group."""

    def away(line: StatLine, game: int) -> int:
        first, last = line.span
        return max((first or 1) - game, game - (last or season_games), 0)

    if sum(line.span == (None, None) for line in group) >= needed:
        return
    for game in range(1, season_games + 1):
        for line in sorted(group, key=lambda line: away(line, game))[:needed]:
            first, last = line.span
            line.span = (first and min(first, game), last and max(last, game))
    # Somebody has to stay for the playoffs, too.
    for line in sorted(group, key=lambda line: -(line.span[1] or season_games + 1))[:needed]:
        line.span = (line.span[0], None)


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
    **about: Any,
) -> RealSeason:
    """Adds replacements where a team has too few, and spans for the traded. `about` has RealSeason's other fields."""
    report_totals(skaters, goalies, len(teams), games, notes)
    estimate_spans(skaters, games)
    estimate_spans(goalies, games)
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
            keep_enough(group, fewest, games)
        real_skaters += (RealSkater(positions=line.positions, **_fields(line)) for line in forwards + defensemen)
        real_goalies += (RealGoalie(**_fields(line)) for line in keepers)

    players = [*real_skaters, *real_goalies]
    if short := [player.team for player in players if player.replacement]:
        notes.say(f"Added {counted(len(short), 'replacement player')} to fill the short rosters of {a_few(short)}.")
    if traded := {player.person for player in players if player.first_game or player.last_game}:
        notes.say(
            f"The time with each team is estimated from games played for {counted(len(traded), 'traded player')}."
        )
    return RealSeason(
        season_games=games,
        forwards=lineup[0],
        defensemen=lineup[1],
        teams=tuple(teams),
        skaters=tuple(real_skaters),
        goalies=tuple(real_goalies),
        summary=tuple(notes.summary),
        warnings=tuple(notes.warnings),
        **about,
    )


def _replacements(team: str, role: str, group: list[StatLine], dressed: int, fewest: int, games: int) -> list[StatLine]:
    """They share the games that the real players leave over."""
    if len(group) >= dressed:
        return []
    missing = max(dressed - len(group), fewest - sum(line.span == (None, None) for line in group))
    spare_games = dressed * games - sum(line.games for line in group)
    return [
        StatLine(
            where="",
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
