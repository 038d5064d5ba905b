"""What goes on the page of a run, or of one season of it."""

from typing import Any

import pandas as pd

from sim import analysis
from sim.analysis import nhl, wording
from sim.analysis.players import ranked
from sim.analysis.scan import Scan
from sim.analysis.teams import mean_standings
from sim.pages.report import findings, settings, tables
from sim.pages.report.pictures import Picture, picture
from sim.pages.report.real import real_section
from sim.pages.report.teams import divisions, team_sections
from sim.store.run import Run

LEADERS = 20
PLOTTED_LEADERS = 12
RATE_LEADERS = 10
QUALIFYING = 0.3  # of the games that the busiest player has, to be among the leaders in a rate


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
        "scope": f"Season {season:,} of {results.settings['seasons']:,}" if season else wording.seasons_played(results),
        "seed": results.settings["seed"],
        "engine": results.engine,
        "notices": [league.notice] if league.notice else [],
        "one_season": one_season,
        "notes": wording.notes(results),
        "headlines": findings.headlines(teams, skaters, rates, one_season),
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
            "nhl_seasons": nhl.SEASONS,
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
    pictures = [picture(analysis.plot_points_ranges, teams, findings.luck(teams))]
    if "title" in teams:
        by_odds = teams.sort_values(["playoffs", "title"], ascending=False, kind="stable")
        pictures.append(picture(analysis.plot_playoff_odds, by_odds, findings.race(teams)))
    return pictures


def _goal_pictures(results: Run, season: int | None) -> list[Picture]:
    scores = analysis.final_scores(results, seasons=season)
    pictures = [
        picture(analysis.plot_final_scores, scores, findings.commonest_score(scores)),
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
            pictures.append(picture(analysis.plot_fatigue_rates, fatigue, findings.fatigue(fatigue)))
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
