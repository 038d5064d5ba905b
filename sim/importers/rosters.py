"""Makes each team's stat lines into a roster that can take the ice, and the rosters into a season."""

from collections import Counter
from typing import Any

from sim.files.table import Notes
from sim.importers.checks import report_totals
from sim.importers.headers import FORWARD
from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.importers.stat_lines import StatLine, by_team
from sim.model.errors import InputError
from sim.model.league import MAX_PLAYERS_A_TEAM, MIN_DEFENSEMEN, MIN_FORWARDS, Team
from sim.model.words import a_few, counted

_CENTRES_FACEOFF_WINS = 1.5  # a game

FULL_LINEUP = (12, 6)  # forwards and defensemen; the most that rule 2.1 allows


def estimate_positions(roster: list[StatLine]) -> None:
    """Leaves each of one team's skaters with positions among C, LW, RW and D."""
    wanted = sum(line.games for line in roster) / 3 - sum(line.games for line in roster if line.positions == ("D",))
    for line in sorted((line for line in roster if not line.positions), key=_like_a_forward):
        line.positions = ("D",) if wanted > line.games / 2 else ("F",)
        wanted -= line.games
    filled: Counter[str] = Counter()
    for line in sorted(roster, key=lambda line: (line.positions[0] in ("F", "W"), -line.games)):
        wings = sorted(("LW", "RW"), key=lambda position: filled[position])
        if "faceoff_wins" in line.figures:
            anywhere = ["C"] if line.figures["faceoff_wins"] >= _CENTRES_FACEOFF_WINS * line.games else wings
        else:
            anywhere = sorted(FORWARD, key=lambda position: filled[position])
        vague = {"F": anywhere, "W": wings}
        line.positions = tuple(dict.fromkeys(exact for given in line.positions for exact in vague.get(given, [given])))
        filled[line.positions[0]] += line.games


def _like_a_forward(line: StatLine) -> float:
    """Defensemen score few goals for their assists and their ice time, and take no face-offs."""
    goals, assists = line.figures["goals"], line.figures["assists"]
    score = (goals + 2) / (goals + assists + 6) + (goals + 1) / (line.games + 8)
    if "minutes" in line.figures:
        score -= 0.04 * (line.figures["minutes"] / line.games - 16)
    if line.figures.get("faceoff_wins", 0) + line.figures.get("faceoff_losses", 0) > 1:
        score += 1
    return score


def estimate_spans(lines: list[StatLine], season_games: int) -> None:
    """Divides the season among each player's teams in proportion to his games for them."""
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.person] += line.games
    for line in lines:
        before, after = line.games_elsewhere
        total = max(totals[line.person], before + line.games + after)
        first, last = season_games * before // total + 1, season_games * (total - after) // total
        # With more games than the season has, his spans must overlap.
        last = min(max(last, first + line.games - 1), season_games)
        first = max(min(first, last - line.games + 1), 1)
        line.span = (first if before else None, last if after else None)


def keep_enough(group: list[StatLine], needed: int, season_games: int) -> None:
    """Stretches the nearest spans over any game for which a team would have too few of a group."""

    def away(line: StatLine, game: int) -> int:
        first, last = line.span
        return max((first or 1) - game, game - (last or season_games), 0)

    if sum(line.span == (None, None) for line in group) >= needed:
        return
    for game in range(1, season_games + 1):
        for line in sorted(group, key=lambda line: away(line, game))[:needed]:
            first, last = line.span
            line.span = (first and min(first, game), last and max(last, game))
    # Somebody has to stay for the playoffs, too.
    for line in sorted(group, key=lambda line: -(line.span[1] or season_games + 1))[:needed]:
        line.span = (line.span[0], None)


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
        notes.say(f"Added {counted(len(short), 'replacement player')} to fill the short rosters of {a_few(short)}.")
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
            replacement=True,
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
        "replacement": line.replacement,
        **line.figures,
    }
