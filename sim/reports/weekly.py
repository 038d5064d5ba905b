"""The page that a commissioner mails each week."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis.players import goalie_columns, skater_columns
from sim.display.blocks import Block, Bullets, Column, Paragraph, Section, Table, columns_of, words
from sim.files.writer import write_whole
from sim.model.codes import SIDES
from sim.model.errors import InputError, whole_number
from sim.model.words import counted, final_score, listed, option
from sim.replays.game import as_stored
from sim.replays.scoresheet import Sheet, scoresheet, summary
from sim.runs.claims import FORMAT, read_manifest
from sim.runs.report import report_file, write_report
from sim.runs.results import Results, Scan
from sim.runs.standings import divisions, record_of, standings_columns
from sim.season.books import Book, Entry
from sim.season.folder import open_season
from sim.season.forecast import HOW_TO_READ, odds_table, todays_odds
from sim.season.today import Today, players_ranked

LAST_PAGE = "reported.json"
LEADERS, MOST_BOX_SCORES, GAMES_AHEAD = 15, 60, 16
NEWS = ("trade", "move", "suspend", "dock", "forfeit", "correct")


def write_weekly_page(folder: Path, season: int | None, since: int | None, out: Path | None, overwrite: bool) -> Path:
    book, results = open_season(folder)
    results.chosen(season)
    moves_on, since = since is None, _last_page(book) if since is None else whole_number("since", since)
    if not 0 <= since <= len(book.steps):
        raise InputError(f"{option('since', since)} is not a step in `season log`, which has {len(book.steps)}")
    today, league, seed = Today(book), book.first_league, book.setup.settings.seed
    content = report_file("League report", today.scope(), page_of(today, results, since), [league], seed)
    path = write_report(folder, content, out, overwrite)
    mark = {"format": FORMAT, "since": since, "to": len(book.steps)}
    if moves_on:
        with suppress(InputError, OSError):  # the folder may be read-only
            write_whole(folder / LAST_PAGE, json.dumps(mark).encode())
    return path


def _last_page(book: Book) -> int:
    """The step that it reached; or where it began, if no game has come since, so that it can be written again."""
    with suppress(InputError):
        last = read_manifest(book.folder / LAST_PAGE, {"since": int, "to": int})
        if 0 <= last["since"] <= last["to"] <= len(book.steps):
            return last["to" if any(step.get("games") for step in _steps_after(book, last["to"])) else "since"]
    return 0


def _steps_after(book: Book, number: int) -> list[Entry]:
    in_force = set(map(id, book.standing[1:]))
    return [step for step in book.steps[number:] if id(step) in in_force]


def page_of(today: Today, results: Results, since: int) -> Iterator[Block]:
    """The odds are worked out only if they are shown."""
    fixtures, scan, steps = today.fixtures(), Scan(results), _steps_after(today.book, since)
    yield Paragraph(today.what_next(), "note")
    if today.season.rounds:
        yield Section("Playoffs", [_series(today)])
    yield Section("Standings", _standings(today, scan.standings()))
    if games := sorted({played.meeting.game for step in steps for played in step.get("games", ())}):
        yield Section("Results", _results(today, games), id="results")
    if len(owed := fixtures[fixtures.owed]):
        yield Section("Still owed", [_owed(today, owed)])
    yield from _news(today.book, steps)
    if today.next:
        yield Section("Injured, suspended and tired", [_absences(today)])
    skaters = players_ranked(scan, "points", ("plus_minus", "shots", "pim"))
    goalies = players_ranked(scan, "wins", ("shutouts", "toi_s"))
    if len(skaters):
        yield Section("Leaders", _leaders(skaters, goalies))
    yield Section("Teams", (_team(today, team, skaters, goalies) for team in today.book.codes), id="teams")
    if len(coming := fixtures[(fixtures.status == "open") & ~fixtures.owed].head(GAMES_AHEAD)):
        yield Section("Next games", [Table(today.columns(coming), "Next games", "next", "fixtures tight")])
    if today.next:
        yield Section("Odds", _odds(today))


def _series(today: Today) -> Table:
    """The latest round first."""
    season, rows = today.season, []
    for number, series in reversed(list(enumerate(season.rounds, 1))):
        for pair in series:
            wins = dict(zip(pair, season.wins_in(number, pair), strict=True))
            ahead, behind = sorted(pair, key=lambda team: -wins[team])
            names = [today.names[season.codes[team]] for team in (ahead, behind)]
            title = "Final" if number == season.g["playoffs"]["rounds"].sum() else f"Round {number}"
            rows.append([title, names[0], f"{wins[ahead]}–{wins[behind]}", names[1]])
    columns = columns_of(["Round", "Team", "Games", "Against"], rows, 4)
    return Table(columns, "Playoff series", "series", "fixtures tight")


def _standings(today: Today, teams: pd.DataFrame) -> Iterator[Block]:
    # The rules rank by points a game while teams have played unequal numbers; a newspaper goes by points.
    season = today.season
    teams = teams.sort_values(["league_rank"] if season.rounds else ["points", "league_rank"], key=_best_first)
    are_in = [season.codes[team] for team in season.in_the_playoffs_by([*map(season.codes.index, teams.team)])]
    names, form = ("name", "games", "points", *record_of(teams)), _form(today, teams)
    if 0 < len(are_in) < len(teams):
        verb = "made the playoffs" if season.rounds else "would make the playoffs today"
        yield Paragraph(f"Those above the dashed line {verb}.", "lede")
    docked = Counter[str]()
    for step in (step for step in today.book.standing if "docked" in step):
        docked[today.names[step["team"]]] += step["docked"]
    if rulings := [f"{'+−'[points > 0]}{abs(points)} for {name}" for name, points in docked.items() if points]:
        yield Paragraph(f"Points include the commissioner's rulings: {listed(rulings)}.", "lede")
    for number, (title, members) in enumerate(divisions(teams).items(), 1):
        columns = standings_columns(members, True, *names)
        columns += [Column(name, list(cells), [None] * len(cells)) for name, cells in form.loc[members.team].items()]
        columns += standings_columns(members, True, "goals_for", "goals_against")
        cut = int(members.team.isin(are_in).sum()) * (len(are_in) < len(teams))
        table = Table(columns, title or "Standings", f"standings-{number}", "standings tight", line_after=cut)
        yield Section(title, [table], "panel") if title else table


def _best_first(column: pd.Series) -> pd.Series:
    return -column if column.name == "points" else column


def _form(today: Today, teams: pd.DataFrame) -> pd.DataFrame:
    """Each team's streak, and its records at home and away."""
    letters = {"wins": "W", "losses": "L", "ot_losses": "OT", "ties": "T"}
    results: dict[str, list[tuple[str, str]]] = {team: [] for team in teams.team}
    for game in today.games[today.games.playoff_round == 0].itertuples():
        for side, lead in zip(SIDES, (ahead := game.visitor_goals - game.home_goals, -ahead), strict=True):
            lost = "losses" if game.ending == "REG" else "ot_losses"
            results[getattr(game, side)].append((side, "wins" if lead > 0 else lost if lead < 0 else "ties"))
    rows = {}
    for team, games in results.items():
        streaks = (f"{letters[result]}{len(list(run))}" for result, run in groupby(it for _, it in games[::-1]))
        records = ["–".join(str(games.count((side, name))) for name in record_of(teams)) for side in SIDES]
        rows[team] = {"Streak": next(streaks, ""), "Home": records[1], "Away": records[0]}
    return pd.DataFrame.from_dict(rows, orient="index")


def _results(today: Today, games: list[int]) -> Iterator[Block]:
    """The latest first. Where there are too many for a page, the managers' games keep their box scores."""
    book = today.book
    boxed = sorted(games, key=lambda game: (book.is_mine(book.stored(game).meeting), game))[-MOST_BOX_SCORES:]
    yield Paragraph(f"{counted(len(games), 'game')} since the last page. Choose one for its box score.", "lede")
    for game in sorted(boxed, reverse=True):
        sheet = scoresheet(as_stored(book, game))
        visitor, home = (sheet[side] for side in SIDES)
        title = f"{visitor['name']} at {home['name']}: {final_score(visitor['goals'], home['goals'], sheet['ending'])}"
        when = f"playoff round {sheet['playoff_round']}" if sheet["playoff_round"] else sheet["date"]
        about = [f"Game {game}", when, "by hand" * sheet["by_hand"], "forfeited" * sheet.get("forfeit", False)]
        aside = "\n".join([", ".join(filter(None, about)), *_scorers(sheet)])
        yield Section(title, _box_score(sheet), "folded", aside, id=f"game-{game}")
    if len(others := today.games[today.games.game.isin(set(games) - set(boxed))]):
        table = Table(today.columns(others[::-1]), "Other results", "other-results", "fixtures tight")
        yield Section(counted(len(others), "other game"), [table], "folded")


def _box_score(sheet: Sheet) -> Iterable[Block]:
    """For a bare score it would be forty rows of noughts, and a goalie who made no save."""
    figures = (row[key] for row in sheet["skater_games"] for key in ("goals", "assists", "shots", "pim", "plus_minus"))
    shots = (sheet[side]["shots"] for side in SIDES)
    if any(figures) or any(shots) or any(sheet[name] for name in ("penalties", "injuries", "attempts")):
        return summary(sheet)
    goalies = [f"{row['name']} ({row['team']})" for row in sheet["goalie_games"]]
    return [Paragraph(f"Only the score was given. In goal: {listed(goalies)}." if goalies else "Nobody played.")]


def _scorers(sheet: Sheet) -> Iterator[str]:
    for team in (sheet[side]["team"] for side in SIDES):
        if goals := Counter(goal["scorer"] for goal in sheet["goals"] if goal["team"] == team):
            yield f"{team}: " + ", ".join(name + f" {count}" * (count > 1) for name, count in goals.most_common())


def _news(book: Book, steps: list[Entry]) -> Iterator[Block]:
    news, new = [step for step in book.standing[::-1] if step["step"] in NEWS], set(map(id, steps))
    latest, earlier = ([step["said"] for step in news if (id(step) in new) == is_new] for is_new in (True, False))
    if news:
        blocks: list[Block] = [Bullets(latest) if latest else Paragraph("None since the last page.", "lede")]
        blocks += [Section("Earlier", [Bullets(earlier)], "folded")] * bool(earlier)
        yield Section("Trades and rulings", blocks, id="news")


def _absences(today: Today) -> Block:
    men = [(man["name"], team, man["today"]) for team in today.book.codes for man in today.roster(team) if man["today"]]
    if not men:
        return Paragraph("Everyone is fit.", "lede")
    return Table(columns_of(["Player", "Team", "He is"], men, 3), "Absences", "injuries", "fixtures tight")


def _leaders(skaters: pd.DataFrame, goalies: pd.DataFrame) -> Iterator[Block]:
    yield Paragraph("In the regular season. A traded player's teams are added together.", "lede")
    yield Table(skater_columns(skaters.head(LEADERS), True), "Leading skaters", "skaters", "sortable tight seven-wide")
    yield Table(goalie_columns(goalies.head(LEADERS), True), "Leading goalies", "goalies", "sortable tight")


def _team(today: Today, team: str, skaters: pd.DataFrame, goalies: pd.DataFrame) -> Section:
    """Today's roster, with each man's whole season."""
    players, tables = today.season.setup.league.players, []
    men = pd.DataFrame(today.roster(team)).assign(team=team)
    men["person"] = [players[card].person for card in men.player_id]
    kinds: Any = ("Skaters", skaters, skater_columns, "points"), ("Goalies", goalies, goalie_columns, "wins")
    for title, figures, as_columns, best in kinds:
        own = men[(men.position == "G") == (title == "Goalies")]
        own = own.merge(figures.drop(columns=["name", "team", "position"]), how="left")
        own = own.fillna(dict.fromkeys(own.columns.difference(["saved"]), 0))
        columns = as_columns(own.sort_values(best, ascending=False, kind="stable"), True)
        tables.append(Table([it for it in columns if it.heading != "Team"], f"{team}: {title}", style="tight"))
    return Section(today.names[team], tables, "folded", "Played by hand" * (team in today.book.mine))


def _owed(today: Today, games: pd.DataFrame) -> Table:
    pairs = zip(games.visitor, games.home, strict=True)
    whose = words("Owed by", (", ".join(team for team in pair if team in today.book.mine) for pair in pairs))
    return Table([*today.columns(games), whose], "Still owed", "owed", "fixtures tight")


def _odds(today: Today) -> Iterator[Block]:
    if not (odds := todays_odds(today)):
        yield Paragraph("These have not been worked out for today.", "lede")
        return
    yield Paragraph(f"The rest of the season, played {counted(odds.times, 'time')} from today. {HOW_TO_READ}", "lede")
    yield odds_table(odds.table)
