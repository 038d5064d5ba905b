"""What goes on the page of a run, or of one season of it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from sim import analysis
from sim.analysis import metrics
from sim.analysis.accuracy import NOT_A_FORECAST, Replayed, has_real_statistics, in_words
from sim.analysis.players import ranked
from sim.analysis.teams import mean_standings
from sim.display.plots import Picture, picture
from sim.model.words import counted, percent
from sim.pages.report import settings, tables
from sim.pages.report.tables import UNKNOWN, Column, words
from sim.reports.teams import divisions, team_sections
from sim.runs import standings
from sim.runs.results import Run, Scan

# The first four of these that the real statistics have.
PLOTTED = (
    ("skaters", "goals"),
    ("skaters", "assists"),
    ("goalies", "save_pct"),
    ("teams", "points"),
    ("teams", "goals_for"),
    ("teams", "goals_against"),
)
SEASONS_FOR_LIMITS = 1000

LEADERS = 20
PLOTTED_LEADERS = 12
RATE_LEADERS = 10
QUALIFYING = 0.3  # of the games that the busiest player has, to be among the leaders in a rate


@dataclass(frozen=True)
class Headline:
    label: str
    answer: str
    detail: str


def headlines(teams: pd.DataFrame, skaters: pd.DataFrame, rates: pd.DataFrame, one_season: bool) -> list[Headline]:
    found = [_title(teams, one_season)] if "title" in teams else []
    found.append(Headline("Best record", teams["name"].iloc[0], _points(teams.iloc[0], one_season)))
    if len(skaters):
        found.append(Headline("Top scorer", skaters["name"].iloc[0], _points(skaters.iloc[0], one_season)))
    for goals in rates[rates.rate == "goals_per_game"].dropna().itertuples():
        league = f"By both teams. Recent NHL seasons had {goals.nhl_low:.2f} to {goals.nhl_high:.2f}."
        found.append(Headline("Goals a game", f"{goals.value:.2f}", league))
    return found


def _title(teams: pd.DataFrame, one_season: bool) -> Headline:
    best = teams.loc[teams.title.idxmax()]
    if one_season:
        return Headline(
            "Champion", best["name"], f"Ranked {best.league_rank:.0f} of {len(teams)} in the regular season."
        )
    level = (teams.title == best.title).sum() - 1
    shared = f", level with {counted(level, 'other')}" if level else ""
    winners = f"{(teams.title > 0).sum()} of the {len(teams)} teams won it at least once"
    return Headline(
        "Title favourite", best["name"], f"Champion in {percent(best.title)} of seasons{shared}; {winners}."
    )


def _points(row: pd.Series, one_season: bool) -> str:
    if one_season:
        return f"{counted(round(row.points), 'point')} in {counted(round(row.games), 'game')}."
    return f"{row.points:.1f} points on average, and {row.low} to {row.high} in nine seasons of ten."


def luck(teams: pd.DataFrame) -> str:
    swing = (teams.high - teams.low).mean()
    return f"The dice alone spread the average team's range over {counted(round(swing), 'point')}."


def race(teams: pd.DataFrame) -> str:
    bubble = teams.loc[(teams.playoffs - 0.5).abs().idxmin()]
    if bubble.playoffs in (0, 1):
        return "The same teams made the playoffs in every season."
    return f"Nearest to even playoff odds: {bubble['name']}, at {percent(bubble.playoffs)}."


def commonest_score(scores: pd.DataFrame) -> str:
    first = scores.iloc[0]
    return f"The commonest is {first.winner:.0f}–{first.loser:.0f}, in {percent(first.share)} of games."


def fatigue(rates: pd.DataFrame) -> str:
    tired = rates.iloc[1]
    return (
        f"{percent(tired.shots / rates.shots.sum())} of shots met a fatigued goalie. The middle bar is what those "
        "goalies allow when fresh. A goal that causes fatigue counts as scored on a fresh goalie."
    )


def real_section(results: Run, season: int | None) -> dict[str, Any] | None:
    if not has_real_statistics(results):
        return None
    replayed = Replayed(results, season)
    # The limits are for the mean of many seasons, and a short run would miss them by chance.
    judged = season is None and len(results.seasons) >= SEASONS_FOR_LIMITS
    plotted = [(getattr(replayed, who), stat) for who, stat in PLOTTED]
    known = [(cards, stat) for cards, stat in plotted if cards[f"real_{stat}"].notna().any()]
    shape = replayed.shape()
    return {
        "caveat": NOT_A_FORECAST,
        "table": _columns(replayed.table(), judged),
        "shape": _columns(shape, judged) if len(shape) else None,
        "pictures": [picture(analysis.plot_real_against_simulated, cards, stat=stat) for cards, stat in known[:4]],
    }


def _columns(table: pd.DataFrame, judged: bool) -> list[Column]:
    rows = [[text or UNKNOWN for text in in_words(row)] for row in table.itertuples()]
    headings = ("Real", "Simulated", "Gap", "Limit")
    *columns, limit = (Column(name, cells, [""] * len(cells)) for name, *cells in zip(headings, *rows, strict=True))
    verdict = [limit, words("Met", ["yes" if within else "NO" for within in table.within])] if judged else []
    return [words("Figure", table.figure), *columns, *verdict]


def run_page(results: Run, season: int | None) -> dict[str, Any]:
    scan = Scan(results, season)
    one_season = scan.seasons == 1
    teams = mean_standings(scan)
    skaters = ranked(scan, "points", also=("plus_minus", "shots", "pim", "toi_s"))
    goalies = ranked(scan, "wins", also=("shutouts", "toi_s"))
    rates = analysis.league_rates(results, seasons=season)
    league = results.setup.league
    page = {
        "league": league,
        "scope": f"Season {season:,} of {results.settings['seasons']:,}"
        if season
        else standings.seasons_played(results),
        "seed": results.settings["seed"],
        "engine": results.engine,
        "notices": [league.notice] if league.notice else [],
        "one_season": one_season,
        "notes": standings.notes(results),
        "headlines": headlines(teams, skaters, rates, one_season),
        "standings": tables.standings(teams, one_season),
        "divisions": divisions(teams, one_season),
        "standings_pictures": [] if one_season else _standings_pictures(teams),
        "series": _series(scan, season) if one_season and "title" in teams else None,
        "settings": settings.listed(results.settings),
        "played": len(skaters) > 0,  # with every score kept, there are only standings and playoffs
    }
    if page["played"]:
        page |= {
            "skaters": tables.skaters(_leading(skaters, "points", "goals", "assists"), one_season),
            "goalies": tables.goalies(goalies.head(LEADERS), one_season),
            "ice_time": tables.ice_time_leaders(_best_rates(skaters, skaters.toi_s / skaters.games), one_season),
            "saves": tables.save_leaders(_best_rates(goalies, tables.goalie_rates(goalies)[0]), one_season),
            "teams": team_sections(scan, teams, one_season),
            "player_pictures": [
                picture(analysis.plot_leaders, analysis.leaders(results, "goals", seasons=season, top=PLOTTED_LEADERS)),
                picture(
                    analysis.plot_plus_minus, analysis.plus_minus(results, seasons=season, top=PLOTTED_LEADERS // 2)
                ),
            ],
            "rates": tables.rates(rates),
            "nhl_seasons": metrics.SEASONS,
            "goal_pictures": [picture(analysis.plot_league_rates, rates), *_goal_pictures(results, season)],
            "by_team_pictures": _by_team_pictures(results, season),
            "real": real_section(results, season),
        }
    return page


def _leading(players: pd.DataFrame, *stats: str) -> pd.DataFrame:
    """The leaders in each stat, so that the table's top rows are right whichever of them it is sorted by."""
    first, *others = stats
    chosen = {*players.nlargest(LEADERS, first).index}
    return players.loc[sorted(chosen.union(*(players.nlargest(LEADERS // 2, stat).index for stat in others)))]


def _best_rates(players: pd.DataFrame, rate: pd.Series) -> pd.DataFrame:
    return players.loc[rate[players.games >= QUALIFYING * players.games.max()].nlargest(RATE_LEADERS).index]


def _series(scan: Scan, season: int | None) -> list[tables.Column]:
    names = dict(zip(scan.teams.team, scan.teams.name, strict=True))
    return tables.playoff_series(scan.results.table("games", seasons=season), names)


def _standings_pictures(teams: pd.DataFrame) -> list[Picture]:
    pictures = [picture(analysis.plot_points_ranges, teams, luck(teams))]
    if "title" in teams:
        by_odds = teams.sort_values(["playoffs", "title"], ascending=False, kind="stable")
        pictures.append(picture(analysis.plot_playoff_odds, by_odds, race(teams)))
    return pictures


def _goal_pictures(results: Run, season: int | None) -> list[Picture]:
    scores = analysis.final_scores(results, seasons=season)
    pictures = [
        picture(analysis.plot_final_scores, scores, commonest_score(scores)),
        picture(
            analysis.plot_score_distribution,
            analysis.score_distribution(results, seasons=season),
            "The dots are what equal teams scoring at random would give.",
        ),
    ]
    if results.has_box_scores:
        for by in ("period", "minute", "strength", "shot"):
            pictures.append(picture(analysis.plot_goal_rates, analysis.goal_rates(results, by, seasons=season)))
        fatigue = analysis.fatigue_rates(results, seasons=season)
        if fatigue.shots.all():
            pictures.append(picture(analysis.plot_fatigue_rates, fatigue, fatigue(fatigue)))
            margins = analysis.score_distribution(results, "margin", seasons=season)
            pictures.append(
                picture(analysis.plot_score_distribution, margins, "At 0, the game was level after regulation.")
            )
    return pictures


def _by_team_pictures(results: Run, season: int | None) -> list[Picture]:
    goals = analysis.goal_rates(results, "team", seasons=season)
    pictures = [picture(analysis.plot_goal_rates, goals, "Without shootout goals.")]
    if results.has_box_scores and results.setup.settings.rules.injuries:
        lost = analysis.games_lost(results, seasons=season)
        caption = f"The average team's skaters miss {lost.games_lost.mean():.1f} games in all."
        pictures.append(picture(analysis.plot_games_lost, lost, caption))
    return pictures
