"""The tables of each division, and each team's lines."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.model.codes import POSITIONS
from sim.model.league import Goalie, League, Skater
from sim.pages.report import tables
from sim.pages.report.tables import Column, words
from sim.runs import standings
from sim.runs.results import Scan

_SKATER_LINE = {"games": "GP", "goals": "G", "assists": "A", "plus_minus": "+/−"}
_GOALIE_LINE = {"games": "GP", "wins": "W", "shutouts": "SO"}


def divisions(teams: pd.DataFrame, one_season: bool) -> dict[str, list[Column]]:
    """A short table for each division, or else for each conference. `teams` are the mean standings."""
    level = next((name for name in ("division", "conference") if teams[name].nunique() > 1), None)
    if level is None:
        return {}
    repeated = teams.groupby("division").conference.nunique().max() > 1  # two conferences each have a "North"
    names = teams.conference + " " + teams.division if level == "division" and repeated else teams[level]
    found = {}
    for name, members in teams.groupby([teams.conference, names]):
        columns = tables.standings(members, one_season)
        wanted = ("Team", "Pts", "Playoffs", *standings.record_columns(members).values())
        found[str(name[1]) or "Others"] = [column for column in columns if column.heading in wanted]
    return found


def team_sections(scan: Scan, teams: pd.DataFrame, one_season: bool) -> list[dict[str, Any]]:
    league = scan.results.setup.league
    skaters = _card_means(scan, "skater_seasons", (*_SKATER_LINE, "toi_s"))
    goalies = _card_means(scan, "goalie_seasons", (*_GOALIE_LINE, "toi_s", "shots_against", "goals_against"))
    cards: dict[str, dict[int, Skater | Goalie]] = {team.team: {} for team in league.teams}
    for number, card in enumerate(league.players):
        if not card.sits_out:
            cards[card.team][number] = card
    sections = []
    for team in teams.sort_values("name", kind="stable").itertuples():
        own = cards[str(team.team)]
        skating = {number: card for number, card in own.items() if isinstance(card, Skater)}
        places, numbers = zip(*_usual_lineup(league, skating, skaters.games), strict=True)
        lines = skaters.loc[list(numbers)]
        in_goal = goalies.loc[[number for number in own if number not in skating]].query("games > 0")
        in_goal = in_goal.sort_values("games", ascending=False, kind="stable")
        sections.append(
            {
                "name": team.name,
                "points": f"{team.points:.{0 if one_season else 1}f} points",
                "lines": [
                    words("Skater", lines.name),
                    words("Line", places),
                    *tables.means(lines, _SKATER_LINE, one_season),
                    tables.ice_time(lines),
                ],
                "goalies": [
                    words("Goalie", in_goal.name),
                    *tables.means(in_goal, _GOALIE_LINE, one_season),
                    *tables.goalie_rate_columns(in_goal),
                ],
            }
        )
    return sections


def _card_means(scan: Scan, table: str, names: Sequence[str]) -> pd.DataFrame:
    """A row for each `player_id`. Unlike the leaders, a traded player counts for each team apart."""
    totals = {name: np.zeros(len(scan.players)) for name in names}
    for part in scan.parts(table, f"player_id {' '.join(names)}"):
        for name, total in totals.items():
            total += np.bincount(part["player_id"], part[name], len(total))
    return scan.players.assign(**{name: total / scan.seasons for name, total in totals.items()})


def _usual_lineup(league: League, cards: dict[int, Skater], games: pd.Series) -> Iterator[tuple[str, int]]:
    """Places such as "1LW", and who has each on a night when those who play the most are dressed (2.2 and 15.1)."""
    for defensemen, dress, positions in (
        (False, league.forwards, POSITIONS[:3]),
        (True, league.defensemen, POSITIONS[3:]),
    ):
        group = [number for number, card in cards.items() if card.is_defenseman == defensemen]
        dressed = sorted(sorted(group, key=lambda number: -games[number])[:dress], key=lambda n: (cards[n].depth, n))
        units = [[f"{unit}{position}" for position in positions] for unit in range(1, 4 if defensemen else 5)]
        placed = {cards[number].line: number for number in reversed(dressed) if cards[number].line}
        free = [number for number in dressed if number not in placed.values()]
        for unit in units:
            open_places = [place for place in unit if place not in placed]
            men, free = free[: len(open_places)], free[len(open_places) :]
            if len(men) == 3:
                men = _by_position(men, cards)
            elif len(open_places) == 3:
                open_places = [unit[1], unit[0]]  # a short fourth line has a centre first (13.4)
            placed |= dict(zip(open_places, men, strict=False))
            yield from ((place, placed[place]) for place in unit if place in placed)


def _by_position(line: list[int], cards: dict[int, Skater]) -> list[int]:
    """Rule 2.2: three forwards by Depth, as LW, C and RW."""
    centre = max(line, key=lambda number: (cards[number].faceoff, "C" in cards[number].positions))
    better, other = (number for number in line if number != centre)
    return [other, centre, better] if cards[better].positions[0] == "RW" else [better, centre, other]
