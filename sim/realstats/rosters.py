"""Makes each team's stat lines into a roster that can take the ice, and the rosters into a season."""

from typing import Any

from sim.files.notes import Notes, listed
from sim.model.errors import InputError, counted
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Team
from sim.realstats.estimated_positions import estimate_positions
from sim.realstats.positions import FORWARD
from sim.realstats.real import RealGoalie, RealSeason, RealSkater
from sim.realstats.spans import estimate_spans, keep_enough
from sim.realstats.stat_lines import StatLine, by_team
from sim.realstats.totals import report_totals

FULL_LINEUP = (12, 6)  # forwards and defensemen; the most that rule 2.1 allows


def settle_positions(skaters: list[StatLine], notes: Notes) -> None:
    if unknown := sum(not line.positions for line in skaters):
        notes.say(f"Positions are estimated for {counted(unknown, 'skater')} with none given.")
    if vague := sum(line.positions[:1] in (("F",), ("W",)) for line in skaters):
        notes.say(f"Centre, left wing or right wing is estimated for {counted(vague, 'forward')} listed as F or W.")
    for roster in by_team(skaters).values():
        estimate_positions(roster)


def lineup_size(skaters: list[StatLine], team_games: float) -> tuple[int, int]:
    """The forwards and defensemen who dressed for an average game, within rule 2.1."""
    dressed = round(sum(line.games for line in skaters) / team_games)
    defensemen = round(sum(line.games for line in skaters if line.positions == ("D",)) / team_games)
    defensemen = min(max(defensemen, MIN_DEFENSEMEN), FULL_LINEUP[1])
    return min(max(dressed - defensemen, MIN_FORWARDS), FULL_LINEUP[0]), defensemen


def make_season(
    teams: list[Team],
    skaters: list[StatLine],
    goalies: list[StatLine],
    lineup: tuple[int, int],
    games: int,
    notes: Notes,
    **about: Any,
) -> RealSeason:
    """Adds replacements where a team has too few, and spans for the traded. `about` has RealSeason's other fields."""
    report_totals(skaters, goalies, len(teams), games, notes)
    estimate_spans(skaters, games)
    estimate_spans(goalies, games)
    skaters_of, goalies_of = by_team(skaters), by_team(goalies)
    real_skaters: list[RealSkater] = []
    real_goalies: list[RealGoalie] = []
    for team in teams:
        roster, keepers = skaters_of[team.team], goalies_of[team.team]
        if len(roster) + len(keepers) > MAX_PLAYERS_A_TEAM:
            raise InputError(
                f"{roster[-1].where if roster else keepers[-1].where}: {team.team} has {len(roster) + len(keepers):,} "
                f"players, over the limit of {MAX_PLAYERS_A_TEAM}; the tables should cover one season"
            )
        forwards = [line for line in roster if line.positions != ("D",)]
        defensemen = [line for line in roster if line.positions == ("D",)]
        for group, role, dressed, fewest in (
            (forwards, "Forward", lineup[0], MIN_FORWARDS),
            (defensemen, "Defenseman", lineup[1], MIN_DEFENSEMEN),
            (keepers, "Goalie", 1, 1),
        ):
            group += _replacements(team.team, role, group, dressed, fewest, games)
            keep_enough(group, fewest, games)
        real_skaters += (RealSkater(positions=line.positions, **_fields(line)) for line in forwards + defensemen)
        real_goalies += (RealGoalie(**_fields(line)) for line in keepers)

    players = [*real_skaters, *real_goalies]
    if short := [player.team for player in players if player.replacement]:
        notes.say(f"Added {counted(len(short), 'replacement player')} to fill the short rosters of {listed(short)}.")
    if traded := {player.person for player in players if player.first_game or player.last_game}:
        notes.say(
            f"The time with each team is estimated from games played for {counted(len(traded), 'traded player')}."
        )
    return RealSeason(
        season_games=games,
        forwards=lineup[0],
        defensemen=lineup[1],
        teams=tuple(teams),
        skaters=tuple(real_skaters),
        goalies=tuple(real_goalies),
        summary=tuple(notes.summary),
        warnings=tuple(notes.warnings),
        **about,
    )


def _replacements(team: str, role: str, group: list[StatLine], dressed: int, fewest: int, games: int) -> list[StatLine]:
    """They share the games that the real players leave over."""
    if len(group) >= dressed:
        return []
    missing = max(dressed - len(group), fewest - sum(line.span == (None, None) for line in group))
    spare_games = dressed * games - sum(line.games for line in group)
    return [
        StatLine(
            where="",
            name=f"Replacement {role} {number}",
            person=f"{team} Replacement {role} {number}",
            team=team,
            games=min(max(spare_games // missing, 1), games),
            figures={"goals_against": 0} if role == "Goalie" else {"goals": 0, "assists": 0},
            positions=FORWARD[number % 3 :] + FORWARD[: number % 3] if role == "Forward" else ("D",),
        )
        for number in range(1, missing + 1)
    ]


def _fields(line: StatLine) -> dict[str, Any]:
    return {
        "team": line.team,
        "name": line.name,
        "person": line.person,
        "games": line.games,
        "first_game": line.span[0],
        "last_game": line.span[1],
        "replacement": not line.where,
        **line.figures,
    }
