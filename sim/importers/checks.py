"""Checks a season as a whole: what was read in all, whether the tables agree, and figures that cannot be."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from sim.files.plan import Notes
from sim.files.table import Table, pick_one
from sim.importers.columns import SKATER_TABLE
from sim.importers.stat_lines import StatLine, by_team
from sim.model.errors import InputError
from sim.model.words import a_few, counted

# Empty-net goals are charged to no goalie. They have reached 7% of the NHL's goals.
_MOST_EMPTY_NETS, _ROUNDING = 0.09, 0.002

_FEWEST_IN_A_CLUB = 8  # skaters; fewer with another club's id may have been traded there
_MOST_A_GAME = {"goals": 4, "assists": 5, "goals_against": 15, "shots": 15, "shots_against": 90, "pim": 15}
_PART_OF = {"pp_goals": "goals", "sh_goals": "goals", "pp_assists": "assists", "goals": "shots"}
_SHORT_GAME = 54  # minutes in goal; about 48 are played at five on five
_MOST_OF_THE_GOALS = 0.88


def total(lines: list[StatLine], key: str) -> float:
    return sum(line.figures[key] for line in lines)


def goals_by_team(skaters: list[StatLine]) -> dict[str, float]:
    return {team: total(roster, "goals") for team, roster in by_team(skaters).items()}


def typical_games(games: Sequence[float]) -> int:
    return int(statistics.median_high(games))


def totals_read(skaters: list[StatLine], goalies: list[StatLine], teams: int, games: int) -> str:
    people = [len({line.person for line in lines}) for lines in (skaters, goalies)]
    return (
        f"Read {counted(teams, 'team')} over {counted(games, 'game')} each: "
        f"{counted(people[0], 'skater')} with {counted(total(skaters, 'goals'), 'goal')}, and "
        f"{counted(people[1], 'goalie')} with {counted(total(goalies, 'goals_against'), 'goal')} against."
    )


def games_covered(lines: list[StatLine]) -> int:
    """Nearly every team has someone who played every game, or goalies whose starts add up to them."""
    games = []
    for roster in by_team(lines).values():
        most = max(line.games for line in roster)
        games.append(max(most, min(sum(line.figures.get("starts", 0) for line in roster), most + 2)))
    return typical_games(games)


def check_one_competition(table: Table, lines: list[StatLine], games: int, teams_elsewhere: Collection[int]) -> None:
    """Refuses a table of players that does not add up as one, where a column tells its parts apart.

    `games` is how many a team seems to have played, and `teams_elsewhere` how many teams each other file has.
    """
    if table.mixes("league"):
        raise pick_one(table, table.columns["league"], "leagues")

    def repeats(part: list[StatLine]) -> int:
        return len(part) - len({(line.id, line.name, line.age, line.team, line.stint) for line in part})

    twice, teams, skating = repeats(lines), len(by_team(lines)), table.kind is SKATER_TABLE
    for column in table.grouping_columns():
        groups = ([line for line in lines if line.row in rows] for rows in table.groups(column).values())
        if len(parts := [part for part in groups if part]) < 2:
            continue
        if twice > 2 and sum(map(repeats, parts)) <= twice / 20 and len(parts) <= 2 + 2 * twice // (len(lines) - twice):
            raise pick_one(table, column, "rows for each player", may_be_one=False)
        sizes, lengths = [len(by_team(part)) for part in parts], list(map(games_covered, parts))
        unlike = (skating and max(lengths) > 1.25 * min(lengths) + 2) or any(size in teams_elsewhere for size in sizes)
        # Each part's goalies play a whole season for the same clubs, as a men's and a women's side would.
        doubled = all(sum(line.games for line in part) >= 0.9 * games * teams for part in parts) and not skating
        if doubled or (unlike and sum(sizes) == teams and min(sizes) > 1):
            raise pick_one(table, column, "leagues, to judge by its teams and games")


def check_teams_agree(skaters: list[StatLine], goalies: list[StatLine]) -> None:
    """A team of a man or two and no goalie is a slip in typing, or no team at all."""
    rosters, kept = by_team(skaters), by_team(goalies)
    usual = statistics.median_high(map(len, rosters.values()))
    for team, (first, *others) in rosters.items():
        if team not in kept and len(others) + 1 < usual / 4:
            raise InputError(
                f"{first.where}: {first.name}'s team has {counted(len(others) + 1, 'skater')} and no goalie; "
                "spell it as his team-mates do, or leave it blank if he has none"
            )


def check_goals_agree(
    skaters: list[StatLine], goalies: list[StatLine], notes: Notes, teamless: Sequence[list[StatLine]] = ([], [])
) -> None:
    """`teamless` are the skaters and the goalies who were left out."""
    scored, allowed = total(skaters, "goals"), total(goalies, "goals_against")
    if goals_agree(scored, allowed):
        return
    if goals_agree(scored + total(teamless[0], "goals"), allowed + total(teamless[1], "goals_against")):
        why = "The players left out for having no team do; a table with a row for each player and team is better."
    else:
        why = "Is a figure mistyped, or is one table cut short, for five-on-five play only, or from another date?"
    notes.warn(
        f"The skaters scored {counted(scored, 'goal')} but the goalies allowed {allowed:,.0f}, "
        f"which empty nets do not explain. {why}"
    )


def goals_agree(scored: float, allowed: float) -> bool:
    return -_ROUNDING * scored - 2 <= scored - allowed <= _MOST_EMPTY_NETS * scored + 2


def split_clubs(skaters: list[StatLine], goalies: list[StatLine], notes: Notes) -> None:
    """Gives another code to a club that shares one with a second club, where their ids tell them apart."""
    taken = {line.team for line in skaters}
    for code, roster in by_team(skaters).items():
        sizes = Counter(line.club for line in roster if line.club)
        clubs = [club for club, size in sizes.items() if size >= _FEWEST_IN_A_CLUB]
        keepers = [line for line in goalies if line.team == code]
        if len(clubs) < 2 or not keepers:
            continue
        if not all(line.club in clubs for line in keepers):
            raise InputError(
                f"{roster[-1].where}: {code} stands for {len(clubs)} clubs, {a_few(clubs)}, and the goalies' table "
                "does not tell them apart; give each club its own code in both tables"
            )
        for club in clubs[1:]:
            new = next(f"{code}{number}" for number in range(2, len(taken) + 3) if f"{code}{number}" not in taken)
            taken.add(new)
            notes.warn(
                f"{code} stands for both {clubs[0]} and {club}, which are two clubs. The second is called {new}."
            )
            for line in roster + keepers:
                line.team = new if line.club == club else line.team


def mend_games(lines: list[StatLine], notes: Notes) -> None:
    """Nobody plays many more games for a team than its other regulars, or than other teams play."""
    rosters = {team: sorted((line.games for line in roster), reverse=True) for team, roster in by_team(lines).items()}
    regulars = {team: games[min(2, len(games) // 3)] for team, games in rosters.items()}
    usual = statistics.median_low(games[0] for games in rosters.values())
    for line in lines:
        most = max(regulars[line.team], usual)
        if line.games > 1.05 * most + 4:
            notes.warn(
                f"{line.where}: {line.name} has {line.games:,} games, but {line.team} played about {most}. "
                f"He is given {most}; mend the figure if it is a typing mistake."
            )
            if line.figures.get("minutes", 0) > 70 * most:  # they were worked out from his games
                line.figures["minutes"] *= most / line.games
            line.games = most


def warn_of_unlikely_figures(lines: list[StatLine], notes: Notes) -> None:
    suspects = []
    for line in lines:
        figures = line.figures
        beyond = [key for key, most in _MOST_A_GAME.items() if figures.get(key, 0) > most * (line.games + 4)]
        beyond += [key for key, most in (("minutes", 70), ("starts", 1)) if figures.get(key, 0) > most * line.games]
        suspects += [
            f"{line.name} has {figures[key]:,.0f} {key.replace('_', ' ')} in {counted(line.games, 'game')}"
            for key in beyond
        ]
        for part, whole in _PART_OF.items():
            if figures.get(part, 0) > figures.get(whole, float("inf")) + 1:
                suspects.append(
                    f"{line.name} has {figures[part]:,.0f} {part.replace('_', ' ')} but {figures[whole]:,.0f} {whole}"
                )
    if suspects:
        notes.warn(f"Some figures look mistyped, and are used as they stand: {a_few(suspects)}.")


def warn_of_doubled_teams(skaters: list[StatLine], goalies: list[StatLine], notes: Notes) -> None:
    """A team with twice the others' skaters in each game, and two goalies, is two teams."""
    in_goal: dict[str, int] = defaultdict(int)
    for line in goalies:
        in_goal[line.team] += line.games
    games = {team: max(line.games for line in roster) for team, roster in by_team(skaters).items()}
    dressed = {team: sum(line.games for line in roster) / games[team] for team, roster in by_team(skaters).items()}
    usual = statistics.median_low(dressed.values())
    if doubled := [team for team in games if dressed[team] > 1.6 * usual and in_goal[team] > 1.6 * games[team]]:
        notes.warn(
            f"The players of {a_few(doubled)} have two teams' games. If two clubs share a code, give each its own."
        )


def warn_of_part_games(
    skaters: list[StatLine], goalies: list[StatLine], games: int, records: Mapping[str, Counter[str]], notes: Notes
) -> None:
    """A five-on-five table looks like any other, but for its minutes and its goals."""
    advice = "If they are for five-on-five play, save them again for all situations."
    scheduled, scored = sum(record["goals_for"] for record in records.values()), total(skaters, "goals")
    if max(scored, total(goalies, "goals_against")) < _MOST_OF_THE_GOALS * scheduled:
        notes.warn(
            f"The skaters have {counted(scored, 'goal')} where the schedule has {scheduled:,}, so the tables cover "
            f"only part of each game, or only some of the players. {advice}"
        )
    elif not records and all("minutes" in line.figures for line in goalies):
        minutes = total(goalies, "minutes")
        a_game = minutes / min(sum(line.games for line in goalies), games * len(by_team(goalies)))
        if a_game < _SHORT_GAME:
            notes.warn(
                f"Goalies have {a_game:.0f} minutes a game, so either games were short or the tables cover only "
                f"part of each game. {advice}"
            )


def check_each_teams_goals(
    skaters: list[StatLine], records: Mapping[str, Counter[str]], skater_games: int | None, notes: Notes
) -> None:
    """Some sources have no row for a traded player's earlier team. `skater_games` is a team's, where it is known."""
    scored = goals_by_team(skaters) if records else {}
    stray = [goals - records[team]["goals_for"] for team, goals in scored.items()]
    dressed = [sum(line.games for line in roster) for roster in by_team(skaters).values()]
    uneven = skater_games and min(dressed) < skater_games < max(dressed) / 1.02
    over = [team for team, goals in scored.items() if goals > 1.02 * records[team]["goals_for"] + 2]
    nobody_traded = len({line.person for line in skaters}) == len(skaters)
    if nobody_traded and (uneven or (min(stray, default=0) < -2 and max(stray) > 2)):
        notes.say(
            "The source seems to put a traded player's whole season on his last team, as the teams' games or goals "
            "do not add up. A table with a row for each player and team gives truer teams."
        )
    elif 0 < len(over) <= max(len(scored) / 8, 1):
        figures = (f"{team} ({scored[team]:,.0f} for {records[team]['goals_for']:,})" for team in over)
        notes.warn(f"The skaters of {a_few(figures)} have more goals than their team scored. Is a figure mistyped?")
