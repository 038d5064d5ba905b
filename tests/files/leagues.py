"""Small invented leagues for the tests of the readers."""

import csv
from pathlib import Path

from sim.model.league import Goalie, League, Skater, Team

SHOTS = ("GOAL+ 1-13", "X-RD", "GOALIE RATING", "LOSE", "X", "GOAL", "X-ANY D PLAYER", "GOALIE RATING+", "X-REB")
SHOTS += ("GOAL+", "GOAL 1-7")
PASSES = ("IN-ANY", "LOOSE", "OUT-RD", "OUT-LD", "LOSE", "BKW-ANY4", "IN-LW", "DRIVE-LW", "REB-RW", "DRIVE-C", "IN-C")
CHECKS = ("TAKE-BKW", "TAKE-IN", "ALLOW-IN", "TAKE", "TAKE-DRIVE", "PENALTY", "ALLOW-OUT", "ALLOW-DRIVE")
CHECKS += ("PENALTY 1-18", "TAKE-OUT", "ALLOW-BKW")
SAVES = ("X-RD", "X-ANY D PLAYER", "FACEOFF*", "REBOUND", "FACEOFF", "GOAL", "X-LD", "X-C", "GOAL 1-18", "PENALTY")
SAVES += ("PENALTY 1-2",)


def teams_of(*conferences: list[int]) -> tuple[Team, ...]:
    """Teams T0, T1 and so on. Each conference is given as the sizes of its divisions."""
    places = [(c, d) for c, sizes in enumerate(conferences) for d, size in enumerate(sizes) for _ in range(size)]
    return tuple(
        Team(team=f"T{n}", name=f"Town {n}", conference=f"Conference {c}", division=f"Division {d}")
        for n, (c, d) in enumerate(places)
    )


def skater(team: str, name: str, positions: tuple[str, ...], depth: int) -> Skater:
    return Skater(
        team=team, name=name, person=f"{team}:{name}", positions=positions, games=10, depth=depth, pp_depth=depth,
        offense=3, defense=2, penetration=4, tendency=1, faceoff=2, assist=5, assist_star=depth == 1, penalty="B",
        pim=12, shot_stars=(depth % 9 - 2) / 2, outside=SHOTS, inside=SHOTS[::-1], rebound=SHOTS[1:] + SHOTS[:1],
        passing=PASSES, defending=CHECKS,
    )  # fmt: skip


def small_league(teams: tuple[Team, ...] = teams_of([2], [2]), **changes) -> League:
    """A season of 10 games. Each team has the 10 forwards and 5 defensemen that it dresses, and two goalies."""
    skaters, goalies = [], []
    for code in (team.team for team in teams):
        skaters += [skater(code, f"Rémi {code} F{depth}", ("C", "LW"), depth) for depth in range(1, 11)]
        skaters += [skater(code, f"Rémi {code} D{depth}", ("D",), depth) for depth in range(1, 6)]
        for name, share in ((f"{code} Starter", 72.5), (f"{code} Backup", 27.5)):
            ratings = {"start_pct": share, "fatigue": 3, "save_stars": 1.5, "rolls": SAVES}
            goalies.append(Goalie(team=code, name=name, person=f"{code}:{name}", **ratings))
    about = {"name": "Small", "season_games": 10, "forwards": 10, "defensemen": 5}
    return League(**about | {"teams": teams, "skaters": tuple(skaters), "goalies": tuple(goalies)} | changes)


def rows_of(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save_rows(path: Path, rows: list[list[str]], encoding: str = "utf-8", **dialect) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def edit(path: Path, row: int, **cells: str) -> None:
    """Change cells as a user would in a spreadsheet, where the header is row 1."""
    rows = rows_of(path)
    for column, value in cells.items():
        rows[row - 1][rows[0].index(column)] = value
    save_rows(path, rows)
