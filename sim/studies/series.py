"""`sim.series`: a playoff series between any two teams, played many times (rule 15.7).

The two make a league of their own, whose season is one kept win for the first. Each season is then one series.
"""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, Unpack

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from sim.display.blocks import Block, Heading, Paragraph, Table
from sim.display.results import Shown
from sim.files.config import Config, Layer, layer_of
from sim.files.league import BUILTIN, read_league
from sim.kernel.packing.rosters import injury_rating
from sim.kernel.simulator import Tables
from sim.model.errors import InputError, whole_number
from sim.model.league import Fixture, Goalie, League, Skater, Team
from sim.model.rosters import find_team
from sim.model.schedule import games_by_team
from sim.model.settings import MAX_BEST_OF, key_name
from sim.model.setup import Setup
from sim.model.tables import where
from sim.model.words import counted, option, percent, shown, simulated_odds
from sim.options import PlayOptions, takes_options
from sim.runs.jobs import jobs_for
from sim.runs.pool import Pool, progress_bar, tell_so_far

ERAS = (
    "Each set of cards is fitted to its own era, and nothing adjusts one era to the other: this is a contest of cards, "
    "not a ranking of the real teams. The rules, charts and lineup size are those of {}."
)

SERIES_A_PART, LEADERS = 500, 10
SCORING = ("games", "goals", "assists")
Card = TypeVar("Card", Skater, Goalie)

MOST_TIMES = 10_000_000


class Series(Shown):
    """`teams` has each side's chances, `scorers` the leaders in an average series, and `to_dict()` the JSON."""

    def __init__(self, odds: dict[str, Any]) -> None:
        self._odds = odds
        self.teams = pd.json_normalize(odds["teams"], sep="_")
        self.scorers = pd.DataFrame(odds["scorers"])

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self._odds)

    def view(self) -> list[Block]:
        odds, teams = self._odds, self._odds["teams"]
        names = [f"{t['name']} ({t['team']}{', ' + t['league'] if odds['across_leagues'] else ''})" for t in teams]
        played = f"Best of {odds['best_of']}, played {counted(odds['times'], 'time')}."
        chances = [
            [
                team["team"],
                f"{simulated_odds(team['chance'])} ± {100 * team['margin']:.1f}",
                *map(percent, team["in_games"].values()),
                f"{team['goals_per_game']:.2f}",
            ]
            for team in teams
        ]
        figures = ("games", "goals", "assists", "points")
        scorers = [[man["name"], man["team"], *(f"{man[name]:.1f}" for name in figures)] for man in odds["scorers"]]
        return [
            Heading(" against ".join(names)),
            Paragraph(f"{played} {teams[0]['team']} has home ice."),
            *(Paragraph(_told(move)) for move in odds["moves"]),
            *(Paragraph(f"House rule: {path}") for path in odds["house_rules"]),
            Table.of(["Team", "Wins the series", *(f"in {n}" for n in teams[0]["in_games"]), "Goals a game"], chances),
            Paragraph("The ± is the 95% margin of error, in points of percentage."),
            Heading("Leading scorers, in an average series"),
            Table.of(["Player", "Team", "GP", "G", "A", "PTS"], scorers, text_columns=2),
            *([Paragraph(ERAS.format(teams[0]["league"]))] if odds["across_leagues"] else []),
        ]


def _told(move: dict[str, Any]) -> str:
    return f"{move['player']} {'sits out' if move['to'].lower() == 'out' else 'plays for ' + move['to']}."


@dataclass(frozen=True)
class Entrant:
    league: League
    team: Team


def read_entrant(written: str, read: Callable[[str], League] = read_league) -> Entrant:
    """From LEAGUE:TEAM. The last colon divides them, as a Windows path has one of its own."""
    folder, _, team = written.rpartition(":")
    if not folder or not team.strip() or re.fullmatch(r"[A-Za-z]:[\\/][^:]*", written):
        raise InputError(f"{shown(written)} is not LEAGUE:TEAM: a league folder or builtin, a colon, and a team")
    league = read(folder.lower() if folder.lower() in BUILTIN else folder)
    return Entrant(league, find_team(league, team, f"{folder}:"))


def series_setup(first: Entrant, second: Entrant, best_of: int = 7, options: Mapping[str, Any] = {}) -> Setup:
    config = Config(options=options)
    for key in options.get("settings") or {}:
        if key_name(key.partition(".")[0]) not in ("rules", "house", "charts", "moves", "seed"):
            raise InputError(
                f"{option('settings', flag='set')} {key} has no part in a series; set only rules and moves, "
                f"and use {option('best_of')} and {option('times')}"
            )
    return between(first, second, config, layer_of({"season.best_of": best_of}))


def between(first: Entrant, second: Entrant, config: Config, changes: Layer, playoffs: bool = True) -> Setup:
    """Rule 15.7. Without `playoffs`, their league's first game is a regular one, with the first team at home."""
    entrants, codes = (first, second), [first.team.team, second.team.team]
    codes[1] += "2" * (codes[0].casefold() == codes[1].casefold())
    skaters = [_roster(each, each.league.skaters, code) for each, code in zip(entrants, codes, strict=True)]
    goalies = [_roster(each, each.league.goalies, code) for each, code in zip(entrants, codes, strict=True)]
    season = {"keep_results": True, "playoffs": "league", "playoff_teams": 2}
    game = Fixture(home=codes[0], visitor=codes[1])
    league = replace(
        first.league,
        teams=tuple(
            Team(team=code, name=each.team.name, own=each.team.own) for each, code in zip(entrants, codes, strict=True)
        ),
        skaters=(*skaters[0], *skaters[1]),
        goalies=(*goalies[0], *goalies[1]),
        schedule=(replace(game, home_goals=1, visitor_goals=0) if playoffs else game,),
        settings={**first.league.settings, "season": season},
    )
    setup = config.changed(changes, league=league)
    # Rule 1.3 goes by the length of the season that each card comes from.
    lengths = [each.league.season_games for each, roster in zip(entrants, skaters, strict=True) for _ in roster]

    def rated(league: League) -> League:
        men = zip(league.skaters, lengths, strict=True)
        skaters = tuple(replace(skater, injury=injury_rating(skater, games, setup.charts)) for skater, games in men)
        return replace(league, skaters=skaters)

    return replace(setup, source=rated(setup.source), league=rated(setup.league))


def _roster(entrant: Entrant, cards: tuple[Card, ...], code: str) -> list[Card]:
    """Those who had left by the end of the season get a span that never begins, so they dress only by rule 15.3."""
    league, team = entrant.league, entrant.team.team
    games = games_by_team(league.schedule).get(team) or league.settings.get("season", {}).get("games")
    last = games or league.season_games
    return [
        replace(
            card,
            team=code,
            person=card.person if code == team else f"{card.person} 2",
            first_game=None if (card.first_game or 1) <= last <= (card.last_game or last) else 2,
            last_game=None,
        )
        for card in cards
        if card.team == team
    ]


def play_series(
    setup: Setup, times: int, workers: int | None = None, advance: Callable[[int], None] = lambda _: None
) -> dict[str, np.ndarray]:
    """Totals: `won` by team and games played, `team_goals` by team, and each of SCORING by `player_id`."""
    totals: dict[str, np.ndarray] = {}
    jobs = jobs_for(setup, range(1, times + 1), ("games", "skater_games"), size=SERIES_A_PART)
    for _, tally in Pool(workers).play(jobs, _tally):
        totals = {name: totals.get(name, 0) + counts for name, counts in tally.items()}
        advance(int(tally["won"].sum()))
        tell_so_far(partial(_so_far, setup, totals["won"].sum(axis=1)))
    return totals


def _so_far(setup: Setup, wins: np.ndarray) -> list[Block]:
    rows = [(team.name, simulated_odds(won / wins.sum())) for team, won in zip(setup.league.teams, wins, strict=True)]
    return [Table.of(["Team", "Wins the series"], rows)]


def _tally(setup: Setup, tables: Tables) -> dict[str, np.ndarray]:
    games, lines = where(tables["games"], tables["games"]["playoff_round"] > 0), tables["skater_games"]
    deciders = where(games, np.append(np.diff(games["season"]) > 0, True))
    winners = np.where(deciders["home_goals"] > deciders["visitor_goals"], deciders["home"], deciders["visitor"])
    won = np.zeros((2, np.max(setup.settings.season.best_of) + 1), np.int64)
    np.add.at(won, (winners, deciders["game"] - len(setup.kept)), 1)
    cards = len(setup.league.skaters)
    return {
        "won": won,
        "team_goals": np.add(*(np.bincount(games[side], games[f"{side}_goals"], 2) for side in ("home", "visitor"))),
        "games": np.bincount(lines["player_id"], minlength=cards),
        **{figure: np.bincount(lines["player_id"], lines[figure], cards) for figure in ("goals", "assists")},
    }


def series_odds(first: Entrant, second: Entrant, setup: Setup, totals: dict[str, np.ndarray]) -> dict[str, Any]:
    """The answer, as plain data that is also its JSON. Scorers' figures are means for one series."""
    won = totals["won"]
    times, best_of, games = int(won.sum()), won.shape[1] - 1, int((won * np.arange(won.shape[1])).sum())
    teams = [
        {
            "team": team.team,
            "name": team.name,
            "league": entrant.league.name,
            **_chance(int(wins.sum()), times),
            "in_games": {str(length): int(wins[length]) / times for length in range(best_of // 2 + 1, best_of + 1)},
            "goals_per_game": float(goals) / games,
        }
        for entrant, team, wins, goals in zip(
            (first, second), setup.league.teams, won, totals["team_goals"], strict=True
        )
    ]
    points = totals["goals"] + totals["assists"]
    scorers = [
        {
            "name": setup.league.skaters[card].name,
            "team": setup.league.skaters[card].team,
            **{figure: float(totals[figure][card]) / times for figure in SCORING},
            "points": float(points[card]) / times,
        }
        for card in np.argsort(-points, kind="stable")[:LEADERS]
    ]
    return {
        "format": 1,
        "best_of": best_of,
        "times": times,
        "seed": setup.settings.seed,
        "moves": [move.model_dump() for move in setup.settings.moves],
        "house_rules": [file.path for file in setup.house],
        "across_leagues": first.league != second.league,
        "teams": teams,
        "scorers": scorers,
    }


def _chance(wins: int, times: int) -> dict[str, float]:
    """With Wilson's 95% interval, which does not shrink to nothing when one side wins every time."""
    share, (low, high) = wins / times, map(float, binomtest(wins, times).proportion_ci(method="wilson"))
    return {"wins": wins, "chance": share, "margin": max(share - low, high - share), "low": low, "high": high}


@takes_options
def series(first: str, second: str, *, best_of: int = 7, times: int = 10_000, **options: Unpack[PlayOptions]) -> Series:
    """The odds in a playoff series. Each side is "LEAGUE:TEAM"; the first has home ice, and gives the rules."""
    best_of, times = whole_number("best_of", best_of), whole_number("times", times)
    if best_of not in range(1, MAX_BEST_OF + 1, 2):
        raise InputError(f"{option('best_of', best_of)} is not an odd number from 1 to {MAX_BEST_OF}")
    if not 1 <= times <= MOST_TIMES:
        raise InputError(f"{option('times', times)} is not from 1 to {MOST_TIMES:,}")
    entrants = read_entrant(str(first)), read_entrant(str(second))
    setup = series_setup(*entrants, best_of, options)
    with progress_bar("Series", times, quiet=options["quiet"]) as advance:
        return Series(series_odds(*entrants, setup, play_series(setup, times, options["workers"], advance)))
