"""The page that a commissioner mails each week."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis.teams import mean_standings
from sim.pages.report import tables, write_report
from sim.pages.report.tables import Column, figures, words
from sim.runs.pool import Pool, progress_bar
from sim.runs.results import Run, Scan
from sim.runs.standings import record_columns
from sim.season.books import read_books
from sim.season.forecast import TIMES, odds_from_today, store_odds, stored_odds
from sim.season.steps import odds_columns
from sim.season.today import Today, players_ranked

LEADERS, RECENT = 15, 20


def write_weekly_page(results: Run, out: Path | None, overwrite: bool) -> Path:
    today = Today(results)
    odds = stored_odds(results.folder, today.journal)
    if today.next and not odds and results.setup.house:  # a report never runs a rule file
        warnings.warn(
            "the page has no odds, as they need the house rules; run `season odds --trust-rules` first", stacklevel=3
        )
    elif today.next and not odds:
        books = read_books(results.folder)
        with progress_bar("Odds", TIMES) as advance:
            odds = TIMES, odds_from_today(books, TIMES, Pool(), advance)
        store_odds(books, *odds)
    return write_report(results.folder, "season/weekly.html", _weekly_page(today, odds), out, overwrite)


def _weekly_page(today: Today, odds: tuple[int, pd.DataFrame] | None) -> dict[str, Any]:
    results, scan = today.results, Scan(today.results)
    league, playoffs = results.setup.league, today.games[today.games.playoff_round > 0]
    skaters = players_ranked(scan, "points", ("plus_minus", "shots", "pim"))
    goalies = players_ranked(scan, "wins", ("shutouts", "toi_s"))
    return {
        "league": league,
        "scope": today.scope(),
        "seed": results.settings["seed"],
        "engine": results.engine,
        "notices": [league.notice] if league.notice else [],
        "headline": today.what_next(),
        "standings": _standings(mean_standings(scan)),
        "series": _series(today, playoffs) if len(playoffs) else None,
        "recent": today.scores(today.games.tail(RECENT)[::-1])[1:] if len(today.games) else None,
        "any_by_hand": today.games.by_hand.tail(RECENT).any(),
        "skaters": tables.skaters(skaters.head(LEADERS), True) if len(skaters) else None,
        "goalies": tables.goalies(goalies.head(LEADERS), True) if len(goalies) else None,
        "injuries": _injuries(today, scan.players),
        "next": _next_games(today) if today.next else None,
        "times": odds and odds[0],
        "odds": odds and odds_columns(odds[1]),
    }


def _standings(teams: pd.DataFrame) -> dict[str, list[Column]]:
    """A table for each division, or else each conference."""
    groups = [name for name in ("conference", "division") if teams[name].nunique() > 1]
    headings = {"games": "GP", "points": "Pts", **record_columns(teams), "goals_for": "GF", "goals_against": "GA"}
    # The rules rank by points a game while teams have played unequal numbers; a newspaper goes by points.
    teams = teams.sort_values(["points", "league_rank"], ascending=[False, True])
    return {
        ": ".join(filter(None, titles)): [
            words("Team", rows.name),
            *(figures(text, rows[name], ".0f") for name, text in headings.items()),
        ]
        for titles, rows in (teams.groupby(groups) if groups else [((), teams)])
    }


def _series(today: Today, games: pd.DataFrame) -> list[Column]:
    """The latest round first."""
    wins: dict[tuple[int, frozenset[str]], dict[str, int]] = {}
    for game in games.itertuples():
        key = game.playoff_round, frozenset((game.home, game.visitor))
        wins.setdefault(key, {game.home: 0, game.visitor: 0})
        wins[key][game.home if game.home_goals > game.visitor_goals else game.visitor] += 1
    rows = []
    for (number, _), series in sorted(wins.items(), key=lambda item: -item[0][0]):
        ahead, behind = sorted(series, key=lambda team: -series[team])
        rows.append((str(number), today.names[ahead], f"{series[ahead]}–{series[behind]}", today.names[behind]))
    return [words(heading, texts) for heading, *texts in zip(("Round", "Team", "Games", "Against"), *rows, strict=True)]


def _injuries(today: Today, players: pd.DataFrame) -> list[Column] | None:
    hurt = pd.DataFrame(today.journal.today["hurt"], columns=["player_id", "team", "games"])
    hurt = hurt.merge(players[["player_id", "name"]])
    hurt = hurt.sort_values(["team", "games"], ascending=[True, False])
    columns = [words("Player", hurt.name), words("Team", hurt.team), figures("Games to miss", hurt.games, "d")]
    return columns if len(hurt) else None


def _next_games(today: Today) -> list[Column]:
    when = [f"{pd.Timestamp(game['date']):%b\u00a0%d}" if game["date"] else today.when(game) for game in today.next]
    return [
        words("Game", (str(game["game"]) for game in today.next)),
        *([words("When", when)] if any(when) else []),
        *(words(side.capitalize(), (today.names[game[side]] for game in today.next)) for side in ("visitor", "home")),
    ]
