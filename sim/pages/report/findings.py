"""A run's headline findings, in words."""

from dataclasses import dataclass

import pandas as pd

from sim.analysis.wording import counted, percent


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
