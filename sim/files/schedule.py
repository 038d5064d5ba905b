"""Which rows of a schedule are games that count, the result of each, and a league's own schedule.csv."""

import datetime
import itertools
import re
import statistics
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sim.files.game_columns import (
    GOALS,
    MATCHUP,
    SCHEDULE_TABLE,
    SCORE,
    Mark,
    as_flag,
    game_days,
    in_regular_season,
    marks_in,
    sides_in_order,
    warn_of_unread_columns,
    with_unnamed_columns,
    without_marks,
)
from sim.files.grid import as_csv
from sim.files.headers import IGNORE, column_option, squeezed
from sim.files.numbers import is_blank, known_numbers
from sim.files.plan import Notes, Plan, Why
from sim.files.table import MAX_NAME, Table, read_table
from sim.model.errors import Advice, InputError, Problems
from sim.model.league import MAX_GAMES_A_TEAM, MAX_TEAMS, Fixture, Team, names_of
from sim.model.schedule import games_by_team
from sim.model.values import Reader, or_blank, team_code, text, whole
from sim.model.words import a_few, counted, shown

MAX_KEPT_GOALS = 99
_ANY_TEAM = text(MAX_NAME)
_CALLED_OFF = {Mark.POSTPONED, Mark.CANCELLED}
_BY_PERIODS = {4: {Mark.OT}, 5: {Mark.SO}}
_ENDINGS = {Mark.OT, Mark.SO}
# Where a column is not the status, "Live" may be for television and "3rd" for a rink.
_IN_PLAY = re.compile(r"progress|susp|intermission|end of|\d(st|nd|rd)\W+\d+:|:\d+\W+\d(st|nd|rd)", re.IGNORECASE)
_NO_TEAM = {"tbd", "tba", "bye", "byeweek", "idle"}
_ENOUGH_GAMES = 20  # for one of them to have gone past regulation, and for each side to have won one

LONG_BREAK = datetime.timedelta(90)

_LEAGUE_SCHEDULE = replace(SCHEDULE_TABLE, ours=True)
_OWN_HEADERS = {"visitor", "away", "awayteam", "home", "hometeam", "visitorgoals", "awaygoals", "homegoals"}

Games = dict[int, Fixture]  # by their rows' numbers


def game_rows(table: Table, notes: Notes) -> Table:
    """The games that may be of a regular season, with a column for each side and for its goals."""
    table = with_unnamed_columns(table)
    if "matchup" in table:
        games = [bool(MATCHUP.fullmatch(cell)) for cell in table.texts("matchup")]
        if games and not any(games):
            raise InputError(
                f"{table.path} cannot serve as the schedule: it has no column for the visitor (Visitor or Away) and "
                f"for home (Home), and {table.label('matchup')} does not hold both, as in ALD at DUN"
            )
    else:
        sides = zip(table.texts("visitor"), table.texts("home"), table.rows, strict=True)
        games = [
            bool(visitor or home) and not {squeezed(visitor), squeezed(home)} & _NO_TEAM and sum(map(bool, cells)) > 1
            for visitor, home, (_, cells) in sides
        ]
    return _with_teams_and_goals(regular_rows(table.only(games, Why.NO_GAME)), notes)


def regular_rows(table: Table) -> Table:
    """Without the rows that are marked as of the playoffs, the preseason or an all-star game."""
    regular, unless_named = (in_regular_season(table, strict) for strict in (True, False))
    if regular and not any(regular):
        raise InputError(f"{table.path} has only playoff or exhibition rows; the regular season is needed")
    if regular != unless_named and _is_whole(table.only(unless_named), table.only(regular)):
        regular = unless_named
    return table.only(regular, Why.OTHER_STAGE)


def _is_whole(table: Table, part: Table) -> bool:
    """Whether the rows beyond `part` belong to its season: they even out the teams' games, or are all other men."""
    if "games" not in table:
        return is_level(table) and not is_level(part)
    men, some = (set(zip(*map(own.texts, ("name", "first_name", "last_name")), strict=True)) for own in (table, part))
    return len(men - some) == len(table.rows) - len(part.rows)


def is_level(table: Table) -> bool:
    return len(set(Counter(table.texts("visitor") + table.texts("home")).values())) == 1


def leave_out(games: Games, rows: Iterable[int], plan: Plan, why: Why, names: Iterable[str] = ()) -> Games:
    gone = set(rows)
    plan.leave_out(why, gone, names)
    return {row: game for row, game in games.items() if row not in gone}


def read_games(table: Table, notes: Notes, team: Reader[str] = _ANY_TEAM, exact: bool = False) -> Games:
    """The games that were or will be played, in the file's order. An `exact` table is taken as it stands."""
    table = _with_unnamed_endings(table)
    table.note_columns()
    marks = _marks(table, notes)
    table = _without_marks_in_scores(table, marks)
    goals = or_blank(whole(0, MAX_KEPT_GOALS))
    readers = {"visitor": team, "home": team, "visitor_goals": goals, "home_goals": goals}
    columns = [table.column(name, reader) for name, reader in readers.items()]
    written = [Fixture(**dict(zip(readers, row, strict=True))) for row in zip(*columns, strict=True)]
    games = [_with_result(game, found) for game, found in zip(written, marks, strict=True)]
    if not exact:
        games = _with_level_shootouts_as_ties(games, table, notes)
    scores = zip(table.texts("visitor_goals"), table.texts("home_goals"), strict=True)
    for index, (game, score) in enumerate(zip(games, scores, strict=True)):
        _check_game(table, index, game, score)
    with Problems() as problems:
        with problems.gathered():
            table.check()
        with problems.gathered():
            days = game_days(table, notes, mend=not exact)
    games = [replace(game, date=day) for game, day in zip(games, days, strict=True)]
    if not exact:
        games = _without_scores_to_come(games)
    warn_of_unread_columns(table, notes, has_endings=any(game.ending for game in games))
    _warn_of_no_endings(games, table, notes, exact)
    rows = [number for number, _ in table.rows]
    kept = _without_called_off(dict(zip(rows, games, strict=True)), dict(zip(rows, marks, strict=True)), table, notes)
    scored = [row for row, game in zip(rows, written, strict=True) if game.home_goals or game.visitor_goals]
    not_final = [row for row in scored if row in kept and kept[row].home_goals is None]
    table.plan.leave_out(Why.NOT_FINAL, not_final)
    saying = {table.title(column): IGNORE for column, key in table.meanings().items() if key in ("status", "finished")}
    if saying and len(not_final) > len(scored) / 2:
        advice = "" if table.kind.ours else f" If they are, add {column_option(saying)}."
        notes.warn(f"Column {a_few(map(shown, saying))} of {table.path.name} says most scores are not final.{advice}")
    return kept


def _with_unnamed_endings(table: Table) -> Table:
    """Also reads a column that holds nothing but how games ended, if those with OT or SO are the close ones."""
    goals = zip(*(known_numbers(table.texts(f"{side}_goals")) for side in ("visitor", "home")), strict=True)
    close = [one is not None and other is not None and abs(one - other) <= 1 for one, other in goals]
    further = dict(table.further)
    for column in table.other_columns():
        cells = table.cells_at(column)
        known = set(Mark) if table.is_unnamed(column) else {*_ENDINGS, Mark.FINAL, Mark.ORDINARY}
        if all(set() < marks_in(cell) <= known or as_flag(cell) is False for cell in set(cells)):
            marked = [near for cell, near in zip(cells, close, strict=True) if marks_in(cell) & _ENDINGS]
            further |= {column: "ending"} if sum(marked) > 0.9 * len(marked) else {}
    return replace(table, further=further)


def _with_teams_and_goals(table: Table, notes: Notes) -> Table:
    """Splits cells such as "ALD at DUN" and "5 - 2"."""
    if "matchup" in table:
        pairs = [found for cell in table.texts("matchup") if (found := MATCHUP.fullmatch(cell))]
        visitor_first = any(pair[2].lower() in ("@", "at") for pair in pairs)
        sides = ["visitor", "home"] if visitor_first else ["home", "visitor"]
        if not visitor_first:
            notes.warn(f'In {table.path.name}, the team named first is taken to be at home. Write "A at B" if not.')
        for side, place in zip(sides, (1, 3), strict=True):
            table = table.with_cells(side, "matchup", (pair[place] for pair in pairs))
    else:
        sides = sides_in_order(table)
    if "score" not in table or any(table.texts("home_goals")):
        return table
    scores = [SCORE.search(cell) for cell in table.texts("score")]
    margins = [int(score[1]) - int(score[2]) for score in scores if score]
    if len(margins) >= _ENOUGH_GAMES and min(margins) >= 0 < max(margins):
        notes.warn(f"Column {table.label('score')} of {table.path.name} puts the winner first, so it is not used.")
        return table
    notes.say(f"The first number in {table.label('score')} is taken to be the {sides[0]} team's goals.")
    for index, (cell, score) in enumerate(zip(table.texts("score"), scores, strict=True)):
        if not score and any(map(str.isdigit, cell)) and not marks_in(cell):
            table.fault(index, "score", f"{shown(cell)} is not a score such as 5-2; did a spreadsheet make it a date?")
    for side, place in zip(sides, (1, 2), strict=True):
        table = table.with_cells(f"{side}_goals", "score", (score[place] if score else "" for score in scores))
    return table


def _marks(table: Table, notes: Notes) -> list[set[Mark]]:
    """What all of a row's columns say of its game."""
    marks: list[set[Mark]] = [set() for _ in table.rows]
    for column, key in table.meanings().items():
        cells = table.cells_at(column)
        said = [set() if is_blank(cell) else _marks_of(key, cell) for cell in cells]
        unknown = {index: shown(cells[index]) for index, found in enumerate(said) if found is None}
        # Where a column calls most games final, any other word of its own says that a game is not.
        doubt = {Mark.TO_COME} if sum(Mark.FINAL in (found or ()) for found in said) > len(unknown) else set()
        for row, cell, found in zip(marks, cells, said, strict=True):
            row |= doubt if found is None else found | doubt if squeezed(cell) in ("postponed", "ppd") else found
        if unknown and key == "status":
            outcome = "those games count as not over" if doubt else "any score there stands"
            notes.warn(f"A status of {a_few(unknown.values())} in {table.path.name} is not understood; {outcome}.")
        for index in unknown if key != "status" else ():
            table.fault(index, key, f"{unknown[index]} is not blank, OT or SO")
    return marks


def _marks_of(key: str, cell: str) -> set[Mark] | None:
    """None for a cell that ought to say something and is not understood."""
    flagged = {
        "ending": Mark.OT,
        "overtime": Mark.OT,
        "shootout": Mark.SO,
        "postponed": Mark.POSTPONED,
        "cancelled": Mark.CANCELLED,
    }
    stopped = _CALLED_OFF | ({Mark.UNDER_WAY} if _IN_PLAY.search(cell) else set())
    match key:
        case _ if key in flagged and as_flag(cell) is not None:
            return {flagged[key]} if as_flag(cell) else set()
        case "ending" if cell.upper() in ("W", "L"):  # it is a column of results, and may be shifted
            return None
        case "ending" | "overtime" | "shootout" if marks_in(cell) & _ENDINGS:
            return set(marks_in(cell)) - {Mark.TO_COME}  # a time there is that of the winning goal
        case "ending" | "overtime" | "shootout" | "status":
            return set(marks_in(cell)) or None
        case "finished":
            return set() if as_flag(cell) else {Mark.UNDER_WAY}
        case "periods" if marks_in(cell) & _ENDINGS:
            return set(marks_in(cell)) & _ENDINGS
        case "periods" if cell.removesuffix(".0") in ("1", "2", "1st", "2nd"):
            return {Mark.UNDER_WAY}
        case "periods":
            return _BY_PERIODS.get(len(SCORE.findall(cell)) or int(cell[0] if cell[0] in "45" else 3), set())
        case "notes" | "date" | "time":
            return set(marks_in(cell)) & {*_ENDINGS, *stopped, Mark.FORFEIT}
        case "score":  # as in 3-2 (1-0, 1-1, 0-1, 1-0)
            by_period = _BY_PERIODS.get(len(SCORE.findall(cell)) - 1, set())
            return set(marks_in(SCORE.sub(" ", cell))) | by_period
        case "visitor_goals" | "home_goals":
            return set(marks_in(cell))
    return set()


def _without_marks_in_scores(table: Table, marks: list[set[Mark]]) -> Table:
    """Leaves 3 of "3 (OT)", and nothing of "PPD" or of the W and L of a forfeit."""

    def number(cell: str, row: set[Mark]) -> str:
        if (found := GOALS.fullmatch(cell)) and found[2] and (found[2] == "*" or marks_in(found[2])):
            return found[1]
        return "" if not found and (is_blank(cell) or marks_in(cell) or Mark.FORFEIT in row) else cell

    for key in ("visitor_goals", "home_goals"):
        if key in table:
            table = table.with_cells(key, key, map(number, table.texts(key), marks))
    return table


def _with_result(game: Fixture, marks: set[Mark]) -> Fixture:
    """A postponed game that has a real score was made up, and an awarded one counts however it was stopped."""
    no_result = game.goalless and marks & {Mark.TO_COME, Mark.FORFEIT, *_CALLED_OFF}
    not_over = marks & {Mark.UNDER_WAY, Mark.CANCELLED} or marks & {Mark.TO_COME, Mark.FINAL} == {Mark.TO_COME}
    if no_result or (not_over and Mark.FORFEIT not in marks):
        return game.unplayed()
    return replace(game, ending="SO" if Mark.SO in marks else "OT" if Mark.OT in marks else "")


def _with_level_shootouts_as_ties(games: list[Fixture], table: Table, notes: Notes) -> list[Fixture]:
    level = [game.ending == "SO" and game.visitor_goals == game.home_goals is not None for game in games]
    if any(level):
        notes.warn(
            f"{table.path.name} gives a level score to {counted(sum(level), 'shootout')}, read as ties. "
            "If they had winners, add a goal to each winner's score."
        )
    return [replace(game, ending="") if tied else game for game, tied in zip(games, level, strict=True)]


def _check_game(table: Table, index: int, game: Fixture, score: tuple[str, str]) -> None:
    if game.home and game.home == game.visitor:
        table.fault(index, "home", f"{shown(game.home)} is also the visitor; a team cannot play itself")
    if any(score) and not all(score):
        blank = "home_goals" if score[0] else "visitor_goals"
        table.fault(index, blank, "a blank is half a score; give both teams' goals, or neither")
    if game.home_goals is None or game.visitor_goals is None:
        return
    if game.ending == "SO" and abs(game.home_goals - game.visitor_goals) != 1:
        advice = "the winner of a shootout adds one goal to a level score"
        column = next((key for key in ("ending", "shootout", "status") if key in table), "")
        table.fault(index, column, f"'SO' cannot end {game.visitor_goals}-{game.home_goals}; {advice}")


def _without_scores_to_come(games: list[Fixture]) -> list[Fixture]:
    """Some sources give games to come as 0-0. It is no tie where shootouts end them all, or in a run at the end."""
    decided = [game for game in games if game.home_goals or game.visitor_goals]
    if any(game.ending == "SO" for game in decided) and all(game.home_goals != game.visitor_goals for game in decided):
        return [game.unplayed() if game.goalless else game for game in games]
    blank = [game.home_goals is None or game.goalless for game in games]
    newest_first = len(games) > 1 and games[0].date and games[-1].date and games[0].date > games[-1].date
    to_come = list(itertools.takewhile(blank.__getitem__, range(len(games))[:: 1 if newest_first else -1]))
    if sum(games[index].home_goals == 0 for index in to_come) < 2:
        return games
    return [game.unplayed() if min(to_come) <= at <= max(to_come) else game for at, game in enumerate(games)]


def _warn_of_no_endings(games: Sequence[Fixture], table: Table, notes: Notes, exact: bool) -> None:
    margins = [abs(game.home_goals - (game.visitor_goals or 0)) for game in games if game.home_goals is not None]
    if 0 in margins or 1 not in margins or any(game.ending for game in games):
        return
    if not table.columns.keys() & {"ending", "overtime"} or (len(margins) >= _ENOUGH_GAMES and not exact):
        notes.warn(
            f"No game in {table.path.name} is marked OT or SO, so all count as won in regulation and overtime losers "
            "get no point. Add a column headed ending to mark them."
        )


def _without_called_off(games: Games, marks: dict[int, set[Mark]], table: Table, notes: Notes) -> Games:
    """A postponed game stays, as one to come, only if both its teams would otherwise be a game short."""
    unplayed = {row: marks[row] for row, game in games.items() if game.home_goals is None}
    games = leave_out(games, (row for row in unplayed if Mark.CANCELLED in marks[row]), table.plan, Why.CANCELLED)
    postponed = {row: game for row, game in games.items() if Mark.POSTPONED in unplayed.get(row, ())}
    played = games_by_team([game for row, game in games.items() if row not in postponed])
    usual = max(statistics.multimode(played.values()), default=len(games))
    for row, game in list(postponed.items()):
        if max(played[game.visitor], played[game.home]) < usual:
            played.update((game.visitor, game.home))
            del postponed[row]
            notes.say(f"Postponed games that {table.path.name} does not list again stay as games to come.")
    if blank := sum(Mark.FORFEIT in found for found in unplayed.values()):
        notes.warn(f"{table.path.name} has {counted(blank, 'forfeit')} with no score, kept as unplayed. Give it one.")
    return leave_out(games, postponed, table.plan, Why.POSTPONED)


def without_playoffs(games: Games, plan: Plan, teams: int, season_games: int) -> Games:
    end = _end_of_regular_season(list(games.values()), teams, season_games)
    return leave_out(games, list(games)[end:], plan, Why.PLAYOFFS)


def _end_of_regular_season(fixtures: list[Fixture], teams: int, games: int) -> int:
    """Playoffs are seldom marked. They are a knockout that starts when all teams have played equally often."""
    knockouts = _knockout_starts(fixtures)
    level, played = [], Counter[str]()
    for end, game in enumerate(fixtures, 1):
        played.update((game.visitor, game.home))
        if 2 * end % teams == 0 and max(played.values()) == 2 * end // teams >= games:
            level.append(end)
    if teams > 2 and (ends := [end for end in level if knockouts.get(end, 0) >= 2]):
        # Where every team is in as many of these games, they may be the season's last.
        beyond_the_statistics = 2 * ends[0] // teams == games and fixtures[ends[0]].home_goals is not None
        return ends[0] if beyond_the_statistics or len(fixtures) not in level else len(fixtures)
    if level and (level[-1] == len(fixtures) or (level[-1] in knockouts and 2 * level[-1] // teams == games)):
        return level[-1]
    # Teams played unequal numbers of games, as in a season cut short.
    for end, (last, following) in enumerate(itertools.pairwise(fixtures), 1):
        after_a_break = last.date and following.date and following.date - last.date > LONG_BREAK
        if after_a_break and end > len(fixtures) / 2 and len(games_by_team(fixtures[end:])) < teams:
            return end
    series = [end for end, shortest in knockouts.items() if shortest >= 3 and len(games_by_team(fixtures[end:])) >= 4]
    return min((end for end in series if end > len(fixtures) / 2), default=len(fixtures))


def _knockout_starts(fixtures: list[Fixture]) -> dict[int, int]:
    """The places from which the rest of the games could be a bracket, each with the length of its shortest series."""
    series: Counter[frozenset[str]] = Counter()
    linked: dict[str, frozenset[str]] = {}
    starts = {}
    for start in range(len(fixtures) - 1, 0, -1):
        pair = frozenset((fixtures[start].visitor, fixtures[start].home))
        if pair not in series:
            one, other = (linked.get(team, frozenset([team])) for team in pair)
            if one == other:  # in a bracket, no chain of opponents leads back to where it began
                break
            linked |= dict.fromkeys(one | other, one | other)
        series[pair] += 1
        starts[start] = min(series.values())
    return starts


def read_schedule(path: Path, teams: Sequence[Team], season_games: int) -> tuple[Fixture, ...]:
    """A league's games in playing order: by date, then file order, with any that have no date last."""
    notes = Notes()
    table = game_rows(read_table(path, _LEAGUE_SCHEDULE, MAX_TEAMS * MAX_GAMES_A_TEAM // 2, notes), notes)
    exact = _has_our_headers(table)
    known = {name.casefold() for team in teams for name in (team.team, team.name)}
    code_of = team_code(names_of(teams))
    games = read_games(
        table, notes, lambda cell: code_of(cell if cell.casefold() in known else without_marks(cell)), exact
    )
    games = dict(sorted(games.items(), key=lambda pair: pair[1].date or datetime.date.max))
    fixtures = list((games if exact else without_playoffs(games, table.plan, len(teams), season_games)).values())
    if not fixtures:
        notes.warn(f"{path} has no games, so a schedule is made as if there were no such file.")
    played = games_by_team(fixtures)
    with Problems() as problems:
        for code in (team.team for team in teams):
            if fixtures and not 1 <= played[code] <= MAX_GAMES_A_TEAM:
                problems.add(f"{path}: {code} has {played[code]:,} games; each team needs 1 to {MAX_GAMES_A_TEAM:,}")
    left_out = [table.plan.say(rows) for rows in table.plan.left_out if rows.why != Why.NO_GAME]
    for sentence in (*left_out, *notes.summary, *notes.warnings):
        warnings.warn(Advice(sentence), stacklevel=2)
    return tuple(fixtures)


def schedule_csv(fixtures: Sequence[Fixture]) -> bytes:
    header = ["date", "visitor", "home", "visitor_goals", "home_goals", "ending"]
    return as_csv(header, ([getattr(game, name) for name in header] for game in fixtures))


def _has_our_headers(table: Table) -> bool:
    """Such a file was written for hockeysim, so nothing in it is second-guessed."""
    keys = table.columns.keys() & {"visitor", "home", "matchup", "visitor_goals", "home_goals", "score"}
    return all(squeezed(table.header(key)) in _OWN_HEADERS for key in keys)
