"""A real schedule's regular-season games, between the league's teams."""

import datetime
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sim.files.game_columns import without_marks
from sim.files.plan import Notes, Plan, Why
from sim.files.schedule import Games, is_level, leave_out, read_games, without_playoffs
from sim.files.table import Table, pick_one
from sim.importers.seasons import first_year
from sim.importers.teams import known_teams, match_teams
from sim.model.errors import InputError
from sim.model.league import MAX_GAMES_A_TEAM, Fixture, Team
from sim.model.schedule import games_by_team
from sim.model.words import a_few, counted, shown

THREE_TWO_ONE = {"win": 3, "overtime_win": 2, "shootout_win": 2, "overtime_loss": 1, "shootout_loss": 1, "tie": 1}

_SAME_GAME = ("date", "time", "game_id", "visitor", "home", "matchup", "visitor_goals", "home_goals", "score")
_DAYS_OFF = datetime.timedelta(2)  # at least, between the preseason and the opening game


def team_records(fixtures: Sequence[Fixture], points: Mapping[str, int]) -> dict[str, Counter[str]]:
    """Each team's games, points, and goals for and against with shootouts aside."""
    records: dict[str, Counter[str]] = defaultdict(Counter)
    for game in fixtures:
        if game.visitor_goals is None or game.home_goals is None:
            continue
        how = {"": "", "OT": "overtime_", "SO": "shootout_"}[game.ending]
        for team, scored, allowed in (
            (game.visitor, game.visitor_goals, game.home_goals),
            (game.home, game.home_goals, game.visitor_goals),
        ):
            result = "tie" if scored == allowed else f"{how}win" if scored > allowed else f"{how}loss"
            if game.ending == "SO":
                scored = allowed = min(scored, allowed)
            records[team].update(games=1, points=points.get(result, 0), goals_for=scored, goals_against=allowed)
    return records


def regular_games(
    table: Table, teams: list[Team], games: int, goals: Mapping[str, float], notes: Notes
) -> tuple[list[Fixture], dict[str, str]]:
    """The games in playing order under the teams' codes, and how the file spells each team.

    `games` is how many a team seems to have played in the statistics, and `goals` what its skaters scored.
    """
    path, plan, table = table.path, table.plan, _with_known_teams(table, teams)
    listed = read_games(_without_repeats(table, notes), notes)
    if not listed:
        raise InputError(f"{path} has no regular-season games")
    if all(game.date for game in listed.values()):
        listed = dict(sorted(listed.items(), key=lambda pair: pair[1].date or datetime.date.min))
    listed = _without_outsiders(listed, teams, plan)
    codes = match_teams(games_by_team(list(listed.values())), teams, plan)
    listed = {row: replace(game, visitor=codes[game.visitor], home=codes[game.home]) for row, game in listed.items()}
    if alone := [game.home for game in listed.values() if game.home == game.visitor]:
        raise InputError(f"{path}: {a_few(alone)} is down to play itself; a game needs two teams")
    played = games_by_team(list(listed.values()))
    if idle := [team.team for team in teams if not played[team.team]]:
        raise InputError(f"{path} has no game for {a_few(idle, 40)}; it should be the whole league's schedule")
    if max(played.values()) > MAX_GAMES_A_TEAM:
        raise InputError(f"{path} is over the limit of {MAX_GAMES_A_TEAM:,} games a team")

    listed = without_playoffs(_covered_games(table, listed, games, goals), plan, len(teams), games)
    table = table.only(row in listed for row, _ in table.rows)
    adds_up = all(record["games"] == games for record in team_records(list(listed.values()), {}).values())
    scored = sum(game.home_goals is not None for game in listed.values())
    for key, what in (("league", "competitions"), ("season", "seasons")) if not (scored and adds_up) else ():
        if table.mixes(key) and (key == "league" or not any(map(first_year, table.texts(key)))):
            raise pick_one(table, table.columns[key], what)
    notes.say(f"The schedule has {counted(len(listed), 'game')}, of which {scored:,} have been played.")
    return list(listed.values()), {code: without_marks(label) for label, code in codes.items()}


def _covered_games(table: Table, listed: Games, games: int, goals: Mapping[str, float]) -> Games:
    """Where the scores and the statistics do not add up, the games that do, if a column or a date marks them off."""

    def misfit(rows: Iterable[int]) -> tuple[int, float, float]:
        """In games, in the league's goals, and in each team's goals."""
        records = team_records([listed[row] for row in rows if row in listed], {})
        stray = [records[team]["goals_for"] - scored for team, scored in goals.items()]
        return sum(abs(records[team]["games"] - games) for team in goals), abs(sum(stray)), sum(map(abs, stray))

    stray_games, stray_goals, _ = misfit(listed)
    goalless = {row: game.unplayed() for row, game in listed.items() if game.goalless}
    if stray_games and not misfit(listed.keys() - goalless)[0]:
        table.plan.leave_out(Why.NOT_FINAL, goalless)
        return listed | goalless
    fits = {}
    for column in table.grouping_columns() if stray_games else ():
        for cell, rows in table.groups(column).items():
            games_out, goals_out, _ = misfit(rows)
            if 3 * games_out < stray_games and goals_out <= min(stray_goals / 3, sum(goals.values()) / 30):
                fits[column, cell] = games_out, goals_out
    if fits:
        column, cell = min(fits, key=fits.__getitem__)
        others = listed.keys() - table.groups(column)[cell]
        return leave_out(listed, others, table.plan, Why.NOT_COVERED, [f"{table.title(column)} is not {shown(cell)}"])

    # A preseason that nothing marks ends at a break, after which the games and goals are those of the statistics.
    order, days = list(listed), [game.date or datetime.date.min for game in listed.values()]
    length = len(goals) * games // 2
    latest = min(len(order) - length, length // 4)
    starts = [0, *(start for start in range(1, latest + 1) if days[start] - days[start - 1] >= _DAYS_OFF)]
    misfits = {start: misfit(order[start : start + length])[::2] for start in starts}
    best = min(starts, key=misfits.__getitem__)
    explains = not misfits[best][0] and (misfits[0][0] or misfits[best][1] < misfits[0][1] / 3)
    return leave_out(listed, order[:best] if explains else (), table.plan, Why.PRESEASON)


def _with_known_teams(table: Table, teams: list[Team]) -> Table:
    """Of a code, a name and a city for each side, reads the one that the league's teams go by."""
    for side in ("visitor", "home"):
        if side in table and len(columns := table.candidates.get(side, ())) > 1:
            known = {column: len(set(known_teams(table.cells_at(column), teams).values())) for column in columns}
            if max(known.values()) > known.get(table.columns[side], 0):
                table = table.with_column(side, max(columns, key=known.__getitem__))
    return table


def _without_repeats(table: Table, notes: Notes) -> Table:
    """Two rows alike are one game, unless the teams' games come out even only as a doubleheader."""
    if not all(table.texts("date")):
        return table
    firsts: dict[tuple[str, ...], int] = {}
    rows = zip(*map(table.texts, _SAME_GAME), strict=True)
    first = [firsts.setdefault(row, index) == index for index, row in enumerate(rows)]
    if all(first):
        return table
    if is_level(table) and not is_level(table.only(first)):
        notes.say(f"Kept {counted(first.count(False), 'doubleheader')} of rows alike, which evens the teams' games.")
        return table
    notes.say("Two rows alike are one game. Give times to keep doubleheaders.")
    return table.only(first, Why.REPEATED)


def _without_outsiders(listed: Games, teams: list[Team], plan: Plan) -> Games:
    """All-star games, touring sides and other leagues. A misspelled team stays, to be refused by name."""
    codes = known_teams(games_by_team(list(listed.values())), teams)
    if len(set(codes.values())) < len(teams):
        return listed
    outside = {row: game for row, game in listed.items() if game.visitor not in codes or game.home not in codes}
    inside = games_by_team([game for row, game in listed.items() if row not in outside])
    league_games = Counter(codes[label] for label in inside.elements())
    usual = max(statistics.multimode(league_games.values()), default=0)
    met = games_by_team([game for game in outside.values() if game.visitor in codes or game.home in codes])
    if any(league_games[codes[label]] < usual if label in codes else met[label] > max(usual // 4, 1) for label in met):
        return listed
    names = sorted(games_by_team(list(outside.values())).keys() - codes.keys())
    return leave_out(listed, outside, plan, Why.OUTSIDERS, names)
