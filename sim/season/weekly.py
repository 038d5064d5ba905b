"""The page that a commissioner mails each week."""

from collections.abc import Iterator

import pandas as pd

from sim.analysis.players import goalie_columns, skater_columns
from sim.display.blocks import Block, Column, Paragraph, Section, Table, figures, pairs, panel, words
from sim.model.words import counted
from sim.runs.report import report_file
from sim.runs.results import Results, Scan
from sim.runs.standings import divisions, playoff_series, record_of, standings_columns
from sim.season.forecast import HOW_TO_READ, Odds, odds_table, todays_odds
from sim.season.today import Today, players_ranked

LEADERS, RECENT = 15, 20


def weekly_report(results: Results) -> bytes:
    today = Today(results)
    page = _page(today, todays_odds(today) if today.next else None)
    leagues, seed = [results.setup.league], results.settings["seed"]
    return report_file("League report", today.scope(), page, leagues, seed, results.engine)


def _page(today: Today, odds: Odds | None) -> Iterator[Block]:
    scan, games = Scan(today.results), today.games
    yield Paragraph(today.what_next(), "note")
    if games.playoff_round.any():
        yield Section("Playoffs", [playoff_series(games, today.names, over=not today.next)])
    yield Section("Standings", [_standings(scan.standings())])
    if len(games):
        by_hand = "A * marks a game that was played by hand." if games.by_hand.tail(RECENT).any() else ""
        recent = Table(today.scores(games.tail(RECENT)[::-1])[1:], "Recent results", "recent", "fixtures tight")
        yield Section("Recent results", [Paragraph(by_hand, "lede"), recent])
    if len(skaters := players_ranked(scan, "points", ("plus_minus", "shots", "pim"))):
        yield Section("Leaders", _leaders(skaters, players_ranked(scan, "wins", ("shutouts", "toi_s"))))
    if today.next:
        yield Section("Injuries", [_injuries(today, scan.players)])
        yield Section("Next games", [Table(_next_games(today), "Next games", "next", "fixtures tight")])
        yield Section("Odds", _odds(odds))


def _standings(teams: pd.DataFrame) -> Block:
    # The rules rank by points a game while teams have played unequal numbers; a newspaper goes by points.
    teams = teams.sort_values(["points", "league_rank"], ascending=[False, True])
    names = "name", "games", "points", *record_of(teams), "goals_for", "goals_against"
    tables = [
        Table(standings_columns(members, True, *names), title or "Standings", f"standings-{number}", "sortable tight")
        for number, (title, members) in enumerate(divisions(teams).items(), 1)
    ]
    return pairs(map(panel, tables)) if len(tables) > 1 else tables[0]


def _leaders(skaters: pd.DataFrame, goalies: pd.DataFrame) -> Iterator[Block]:
    yield Paragraph("In the regular season. A traded player's teams are added together.", "lede")
    yield Table(skater_columns(skaters.head(LEADERS), True), "Leading skaters", "skaters", "sortable tight seven-wide")
    yield Table(goalie_columns(goalies.head(LEADERS), True), "Leading goalies", "goalies", "sortable tight")


def _odds(odds: Odds | None) -> Iterator[Block]:
    if not odds:
        yield Paragraph("These have not been worked out for today.", "lede")
        return
    yield Paragraph(f"The rest of the season, played {counted(odds.times, 'time')} from today. {HOW_TO_READ}", "lede")
    yield odds_table(odds.table)


def _injuries(today: Today, players: pd.DataFrame) -> Block:
    hurt = pd.DataFrame(today.journal.today["hurt"], columns=["player_id", "team", "games"])
    hurt = hurt.merge(players[["player_id", "name"]])
    hurt = hurt.sort_values(["team", "games"], ascending=[True, False])
    columns = [words("Player", hurt.name), words("Team", hurt.team), figures("Games to miss", hurt.games, "d")]
    return (
        Table(columns, "Injuries", "injuries", "sortable tight") if len(hurt) else Paragraph("Nobody is hurt.", "lede")
    )


def _next_games(today: Today) -> list[Column]:
    when = [f"{pd.Timestamp(game['date']):%b\u00a0%d}" if game["date"] else today.when(game) for game in today.next]
    return [
        words("Game", (str(game["game"]) for game in today.next)),
        *([words("When", when)] if any(when) else []),
        *(words(side.capitalize(), (today.names[game[side]] for game in today.next)) for side in ("visitor", "home")),
    ]
