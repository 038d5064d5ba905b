"""A run's report, of all its seasons or of one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, ndtri, stdtrit

from sim import analysis
from sim.analysis import metrics
from sim.analysis.accuracy import NOT_A_FORECAST, Replayed, against_limits, has_real_statistics
from sim.analysis.counts import regulars, why_made_up
from sim.analysis.goals import rates_table
from sim.analysis.players import (
    QUALIFYING,
    goalie_columns,
    goalie_rate_columns,
    goalie_rates,
    ice_time,
    ranked,
    skater_columns,
)
from sim.display.blocks import (
    Block,
    Column,
    Heading,
    Headline,
    Headlines,
    Paragraph,
    Plot,
    Section,
    Table,
    columns_of,
    pairs,
    panel,
    words,
)
from sim.display.plots import plot_block
from sim.kernel.game.lineups import set_lineup
from sim.kernel.runtime.interpreter import interpreted
from sim.kernel.simulator import Simulator
from sim.model.codes import LD, NOBODY, POSITIONS
from sim.model.schedule import games_by_team
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.model.words import counted, final_score, listed, percent
from sim.runs.report import report_file, settings_section
from sim.runs.results import Results, Scan
from sim.runs.standings import (
    MARGINS,
    RANGE,
    divisions,
    grouping,
    means,
    playoff_series,
    record_of,
    show_odds,
    standings_columns,
)

_SKATER_LINE, _GOALIE_LINE = ("games", "goals", "assists", "plus_minus"), ("games", "wins", "shutouts")
_LEDE = "Each team's lines on a night when those who play the most are all dressed. 1LW is the first line's left wing."


def team_lines(scan: Scan, teams: pd.DataFrame) -> Iterator[Block]:
    setup, one_season, panels = scan.results.setup, scan.seasons == 1, []
    skaters = _card_means(scan, "skater_seasons", (*_SKATER_LINE, "toi_s"))
    goalies = _card_means(scan, "goalie_seasons", (*_GOALIE_LINE, "toi_s", "shots_against", "goals_against"))
    goalies = goalies[goalies.games > 0].sort_values("games", ascending=False, kind="stable")
    lineups = _usual_lineups(setup, skaters.games)
    for number, team in enumerate(teams.sort_values("name", kind="stable").itertuples(), 1):
        men, in_goal = skaters.loc[list(lineups[team.team].values())], goalies[goalies.team == team.team]
        lines = [words("Skater", men.name), words("Line", lineups[team.team]), *means(men, one_season, *_SKATER_LINE)]
        nets = [words("Goalie", in_goal.name), *means(in_goal, one_season, *_GOALIE_LINE)]
        tables = [
            Table([*lines, ice_time(men)], f"{team.name}: lines", f"lines-{number}"),
            Table([*nets, *goalie_rate_columns(in_goal)], f"{team.name}: goalies", f"goalies-{number}"),
        ]
        panels.append(Section(team.name, tables, "panel compact", f"{team.points:.{0 if one_season else 1}f} points"))
    yield Paragraph(_LEDE, "lede")
    yield pairs(panels)


def _card_means(scan: Scan, table: str, names: Sequence[str]) -> pd.DataFrame:
    """A row for each `player_id`. Unlike the leaders, a traded player counts for each team apart."""
    totals = {name: np.zeros(len(scan.players)) for name in names}
    for part in scan.parts(table, f"player_id {' '.join(names)}"):
        for name, total in totals.items():
            total += np.bincount(part["player_id"], part[name], len(total))
    return scan.players.assign(**{name: total / scan.seasons for name, total in totals.items()})


def _usual_lineups(setup: Setup, games: pd.Series) -> dict[str, dict[str, int]]:
    """For each team, who has each place, such as "1LW". The kernel is asked, with only the busiest men to dress."""
    league, busiest = setup.league, set()
    cards = pd.DataFrame([(card.team, card.is_defenseman) for card in league.skaters], columns=["team", "defense"])
    playing = cards.assign(games=games)[[not card.sits_out for card in league.skaters]]
    for (_, defense), group in playing.groupby(["team", "defense"]):
        busiest.update(group.nlargest(league.defensemen if defense else league.forwards, "games").index)
    skaters = tuple(
        replace(card, first_game=None, last_game=None, sits_out=number not in busiest)
        for number, card in enumerate(league.skaters)
    )
    settings = setup.settings.model_copy(update={"rules": Rules(shift_chart=True, skater_usage=False)})
    night = replace(setup, league=replace(league, skaters=skaters), settings=settings, house=())
    table, places = Simulator(night, interpret=True).table, interpreted(_places, {})
    return {team.team: places(table, number) for number, team in enumerate(league.teams)}


def _places(table: Any, team: int) -> dict[str, int]:
    g, side = table[0], table[0].sides[0]
    side.team, g.teams[team].game = team, 1
    set_lineup(g, side)
    units = [(unit, position) for unit in range(4) for position in range(LD)]
    units += [(unit, position) for unit in range(3) for position in range(LD, len(POSITIONS))]
    men = {f"{unit + 1}{POSITIONS[position]}": side.units[position, unit] for unit, position in units}
    return {place: g.skaters[index].player_id for place, index in men.items() if index != NOBODY}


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

NOBODY_STANDS_OUT = "Too close to call"
LUCK = 0.025  # that one of two equals leads by so much; either may, so a wrong name is given once in twenty at most

LEADERS = 20
PLOTTED_LEADERS = 12
RATE_LEADERS = 10
GOAL_RATES = {  # the splits that are plotted, with their captions
    "period": "",
    "minute": "",
    "strength": "Each is divided by the time at that strength, and penalty shots by the time at even strength.",
    "shot": "",
    "score_state": "The teams that lead are more often the better ones, and that alone raises their rate.",
    "position": "By the first position on the scorer's card.",
}


def run_report(results: Results, season: int | None = None) -> bytes:
    scan, seed = Scan(results, season), results.settings["seed"]
    kind = "Season report" if scan.seasons == 1 else "Simulation report"
    scope = f"Season {season:,} of {results.settings['seasons']:,}" if season else results.scope
    return report_file(kind, scope, run_view(scan, season), [results.setup.league], seed, results.engine)


def run_view(scan: Scan, season: int | None) -> Iterator[Block]:
    """A section is worked out only if it is shown."""
    results, one_season, teams = scan.results, scan.seasons == 1, scan.standings()
    skaters = ranked(scan, "points", also=("plus_minus", "shots", "pim", "toi_s"))
    rates = analysis.league_rates(results, seasons=season)
    yield Headlines(_headlines(teams, skaters, rates, scan.seasons))
    yield from (Paragraph(note, "note") for note in results.notes)
    yield Section("Standings", _standings(teams, one_season))
    if one_season and "title" in teams:
        names = dict(zip(teams.team, teams.name, strict=True))
        yield Section("Playoffs", [playoff_series(results.table("games", seasons=season), names)])
    if len(skaters):  # with every score kept, there are only standings and playoffs
        yield Section("Leaders", _leaders(scan, skaters, season))
        yield Section("Goals", _goals(results, rates, season))
        yield Section("Team by team", _team_by_team(scan, teams, season))
        if has_real_statistics(results):
            yield Section("Real against simulated", _beside_the_real_season(results, season))
    yield settings_section("Settings", results.settings)


def team_view(scan: Scan, code: str) -> Iterator[Block]:
    """One team's record, its lines, and all who played for it."""
    teams, one_season = scan.standings(), scan.seasons == 1
    team = teams[teams.team == code]
    names = "name", "points", "range", "playoffs", "title", *record_of(teams), "goals_for", "goals_against"
    yield Table(standings_columns(team, one_season, *names), "Record")
    line = (*_SKATER_LINE, "points", "shots", "pim")
    men = _card_means(scan, "skater_seasons", (*line, "toi_s"))
    men = men[(men.team == code) & (men.games > 0)].sort_values("points", ascending=False, kind="stable")
    skaters = [words("Skater", men.name), words("Pos", men.position), *means(men, one_season, *line), ice_time(men)]
    yield Section("Lines", team_lines(scan, team))
    yield Section("Skaters", [Table(skaters, "Skaters", "skaters", "sortable")])


def games_table(games: pd.DataFrame, names: Mapping[str, str]) -> Table:
    """`games` are rows of that table, and `names` those of the teams by their codes."""
    rows = [
        (
            game.game,
            f"{names[game.visitor]} at {names[game.home]}",
            final_score(game.visitor_goals, game.home_goals, game.ending),
            f"Round {game.playoff_round}" if game.playoff_round else "" if pd.isna(game.date) else f"{game.date:%d %b}",
        )
        for game in games.itertuples()
    ]
    columns = columns_of(("Game", "Teams", "Score", "When"), rows, 4)
    return Table([column for column in columns if any(column.texts) or not rows], "Games", "games", "fixtures")


def _goals(results: Results, rates: pd.DataFrame, season: int | None) -> Iterator[Block]:
    said = f"The regular season, beside the NHL's {metrics.SEASONS}. Shootout goals count only in final scores."
    yield Paragraph(said, "lede")
    first = panel(rates_table(rates)), plot_block(analysis.plot_league_rates, rates)
    yield pairs(chain(first, _goal_plots(results, season)))


def _team_by_team(scan: Scan, teams: pd.DataFrame, season: int | None) -> Iterator[Block]:
    yield pairs(_by_team_plots(scan.results, season))
    yield from team_lines(scan, teams)


def _standings(teams: pd.DataFrame, one_season: bool) -> Iterator[Block]:
    if not one_season:
        odds = f" {MARGINS}" * ("title" in teams)
        yield Paragraph(f"Means over the seasons. A range holds nine seasons in ten.{odds}", "lede")
        yield pairs(_standings_plots(teams))
    record = record_of(teams)
    names = "name", "points", "range", "playoffs", "title", "games", *record, "goals_for", "goals_against", "group"
    yield Table(standings_columns(teams, one_season, *names), "Standings", "standings", "sortable")
    if grouping(teams):
        brief = "name", "points", "playoffs", *record
        yield pairs(
            panel(Table(standings_columns(members, one_season, *brief), name, f"division-{number}"))
            for number, (name, members) in enumerate(divisions(teams).items(), 1)
        )


def _leaders(scan: Scan, skaters: pd.DataFrame, season: int | None) -> Iterator[Block]:
    results, one_season, goalies = scan.results, scan.seasons == 1, ranked(scan, "wins", also=("shutouts", "toi_s"))
    said = f"The leaders in points, goals and assists, and then in wins, in {'the' if one_season else 'a mean'} regular"
    yield Paragraph(f"{said} season. A traded player's cards are added together.", "lede")
    leading = _leading(skaters, "points", "goals", "assists")
    yield Table(skater_columns(leading, one_season), "Leading skaters", "skaters", "sortable whole")
    scorers = analysis.leaders(results, "goals", seasons=season, top=PLOTTED_LEADERS)
    plus_minus = analysis.plus_minus(results, seasons=season, top=PLOTTED_LEADERS // 2)
    yield pairs([plot_block(analysis.plot_leaders, scorers), plot_block(analysis.plot_plus_minus, plus_minus)])
    yield Table(goalie_columns(goalies.head(LEADERS), one_season), "Leading goalies", "goalies", "sortable whole")
    busiest = skater_columns(_best_rates(skaters, skaters.toi_s / skaters.games), one_season)
    safest = goalie_columns(_best_rates(goalies, goalie_rates(goalies)[0]), one_season)
    ice_time = Table(_only(busiest, "Skater", "TOI", "GP", "Team", "Pos"), "Ice time", "ice-time")
    saves = Table(_only(safest, "Goalie", "Sv%", "GAA", "GP", "Team"), "Save percentage", "saves")
    yield pairs(map(panel, (ice_time, saves)))


def _only(columns: list[Column], *headings: str) -> list[Column]:
    return [column for heading in headings for column in columns if column.heading == heading]


def _beside_the_real_season(results: Results, season: int | None) -> Iterator[Block]:
    replayed = Replayed(results, season)
    # The limits are for the mean of many seasons, and a short run would miss them by chance.
    judged = season is None and len(results.seasons) >= SEASONS_FOR_LIMITS
    plotted = [(getattr(replayed, who), stat) for who, stat in PLOTTED]
    known = [(cards, stat) for cards, stat in plotted if cards[f"real_{stat}"].notna().any()]
    said = "A dot on the line is a card or a team that matched its statistics. RMSE is the typical miss of a regular"
    yield Paragraph(f"{said} or a team, and r the correlation. {NOT_A_FORECAST}", "lede")
    yield pairs(plot_block(analysis.plot_real_against_simulated, cards, stat=stat) for cards, stat in known[:4])
    yield Table(against_limits(replayed.table(), judged), "Real against simulated", "real", "labelled")
    if len(shape := replayed.shape()):
        yield Heading("The shape of a game")
        yield Table(against_limits(shape, judged), "The shape of a game", "shape", "labelled")


def _headlines(teams: pd.DataFrame, skaters: pd.DataFrame, rates: pd.DataFrame, seasons: int) -> list[Headline]:
    found = [_title(teams, seasons)] if "title" in teams else []
    found.append(_most_points("Best record", teams, seasons))
    if len(skaters):
        found.append(_most_points("Top scorer", skaters, seasons))
    for goals in rates[rates.rate == "goals_per_game"].dropna().itertuples():
        league = f"By both teams. Recent NHL seasons had {goals.nhl_low:.2f} to {goals.nhl_high:.2f}."
        found.append(Headline("Goals a game", f"{goals.value:.2f}", league))
    return found


def _title(teams: pd.DataFrame, seasons: int) -> Headline:
    teams = teams.sort_values("title", ascending=False, kind="stable")
    best = teams.iloc[0]
    if seasons == 1:
        rank = f"Ranked {best.league_rank:.0f} of {len(teams)} in the regular season."
        return Headline("Champion", best["name"], rank)
    # The sign test, of each team's titles against the leader's.
    titles = np.rint(teams.title.to_numpy() * seasons).astype(int)
    close = teams[(bdtr(titles, titles + titles[0], 0.5) > LUCK) & (teams.title_high > 0)]
    odds = _odds(best, "title")
    if len(close) == 1:
        winners = f"{(teams.title > 0).sum()} of the {len(teams)} teams won it at least once"
        return Headline("Title favourite", best["name"], f"Its odds are {odds}; {winners}.")
    return Headline("Title favourite", NOBODY_STANDS_OUT, f"{_any_of(close)} The highest odds are {odds}.")


def _most_points(label: str, rows: pd.DataFrame, seasons: int) -> Headline:
    """`rows` are teams or skaters, the best first."""
    best = rows.iloc[0]
    if seasons == 1:
        total = f"{counted(round(best.points), 'point')} in {counted(round(best.games), 'game')}."
        return Headline(label, best["name"], total)
    # How many standard deviations a range spans, in so many seasons (Blom).
    deviations = np.ptp(ndtri((np.ceil(np.multiply(RANGE, seasons)) - 0.375) / (seasons + 0.25)))
    error = (rows.high - rows.low) / deviations / np.sqrt(seasons)
    is_close = best.points - rows.points <= stdtrit(seasons - 1, 1 - LUCK) * np.hypot(error, error.iloc[0])
    if is_close.sum() > 1:
        most = f"The best mean is {best.points:.1f} points."
        return Headline(label, NOBODY_STANDS_OUT, f"{_any_of(rows[is_close])} {most}")
    detail = f"{best.points:.1f} points on average, and {best.low} to {best.high} in nine seasons of ten."
    return Headline(label, best["name"], detail)


def _any_of(rows: pd.DataFrame) -> str:
    return f"These seasons cannot separate {listed(rows['name'], most=4)}."


def _odds(team: pd.Series, name: str) -> str:
    return " ± ".join(filter(None, show_odds(team, name)))


def _luck(teams: pd.DataFrame) -> str:
    swing = (teams.high - teams.low).mean()
    return f"By luck alone, the average team's range is about {counted(round(swing), 'point')} wide."


def _race(teams: pd.DataFrame) -> str:
    bubble = teams.loc[(teams.playoffs - 0.5).abs().idxmin()]
    if bubble.playoffs in (0, 1):
        return "The same teams made the playoffs in every season."
    return f"Nearest to even playoff odds: {bubble['name']}, at {_odds(bubble, 'playoffs')}."


def _commonest_score(scores: pd.DataFrame) -> str:
    first = scores.iloc[0]
    return f"The commonest is {first.winner:.0f}–{first.loser:.0f}, in {percent(first.share)} of games."


def _fatigue(rates: pd.DataFrame) -> str:
    tired = rates.iloc[1]
    return (
        f"{percent(tired.shots / rates.shots.sum())} of shots met a fatigued goalie. The middle bar is what those "
        "goalies allow when fresh. A goal that causes fatigue counts as scored on a fresh goalie."
    )


def _leading(players: pd.DataFrame, *stats: str) -> pd.DataFrame:
    """The leaders in each stat, so that the table's top rows are right whichever of them it is sorted by."""
    first, *others = stats
    chosen = {*players.nlargest(LEADERS, first).index}
    return players.loc[sorted(chosen.union(*(players.nlargest(LEADERS // 2, stat).index for stat in others)))]


def _best_rates(players: pd.DataFrame, rate: pd.Series) -> pd.DataFrame:
    return players.loc[rate[players.games >= QUALIFYING * players.games.max()].nlargest(RATE_LEADERS).index]


def _standings_plots(teams: pd.DataFrame) -> list[Plot]:
    plots = [plot_block(analysis.plot_points_ranges, teams, _luck(teams))]
    if "title" in teams:
        by_odds = teams.sort_values(["playoffs", "title"], ascending=False, kind="stable")
        plots.append(plot_block(analysis.plot_playoff_odds, by_odds, _race(teams)))
    return plots


def _goal_plots(results: Results, season: int | None) -> Iterator[Plot]:
    """One at a time, so that the app can show each without waiting for the rest."""
    scores = analysis.final_scores(results, seasons=season)
    yield plot_block(analysis.plot_final_scores, scores, _commonest_score(scores))
    goals = analysis.score_distribution(results, seasons=season)
    yield plot_block(
        analysis.plot_score_distribution, goals, "The dots are what equal teams scoring at random would give."
    )
    if results.has_box_scores:
        for by, caption in GOAL_RATES.items():
            yield plot_block(analysis.plot_goal_rates, analysis.goal_rates(results, by, seasons=season), caption)
        fatigue = analysis.fatigue_rates(results, seasons=season)
        if fatigue.shots.all():
            yield plot_block(analysis.plot_fatigue_rates, fatigue, _fatigue(fatigue))
            margins = analysis.score_distribution(results, "margin", seasons=season)
            yield plot_block(analysis.plot_score_distribution, margins, "At 0, the game was level after regulation.")


def _by_team_plots(results: Results, season: int | None) -> list[Plot]:
    goals = analysis.goal_rates(results, "team", seasons=season)
    plots = [plot_block(analysis.plot_goal_rates, goals, "Without shootout goals.")]
    if results.has_box_scores and results.setup.settings.rules.injuries:
        lost = analysis.games_lost(results, seasons=season)
        plots.append(plot_block(analysis.plot_games_lost, lost, _net_loss(Scan(results, season), lost)))
    return plots


def _net_loss(scan: Scan, lost: pd.DataFrame) -> str:
    setup, said = scan.results.setup, f"The average team's skaters miss {lost.games_lost.mean():.1f} games in all."
    league, rules = setup.league, setup.settings.rules
    if men := regulars(league):
        scheduled = games_by_team(setup.to_play)
        cards = (league.skaters[man] for man in men)
        due = sum(
            scheduled[c.team] * (min(c.games / league.season_games, 1) if rules.skater_usage else 1) for c in cards
        )
        played = _card_means(scan, "skater_seasons", ["games"]).games[men].sum()
        said += (
            f" The net loss to its regulars is {max(due - played, 0) / len(league.teams):.1f} games: each plays "
            f"{played / len(men):.1f} of the {due / len(men):.1f} that he is due."
        )
    return f"{said} {why_made_up(rules)}"
