"""Every table that the kernel fills, declared once. Its buffers and the Parquet schemas follow from this."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from sim.model.codes import APPROACHES, ATTEMPTS, DECISIONS, ENDINGS, INJURIES, PENALTIES, SHOTS, STRENGTHS

Columns = dict[str, np.ndarray]  # some rows of a table, by column


@dataclass(frozen=True)
class Column:
    """The kernel writes every column as a 32-bit number; `kind` says what the number stands for."""

    name: str
    kind: Literal["count", "flag", "team", "date", "label", "event"] = "count"
    labels: tuple[str, ...] = ()
    nullable: bool = False
    meaning: str = field(default="", compare=False)


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    box: bool = False  # left out with detail = "seasons"
    meaning: str = ""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def row(self) -> np.dtype:
        return np.dtype([(column.name, np.int32) for column in self.columns], align=True)


def counts(names: str, meaning: str, nullable: bool = False) -> tuple[Column, ...]:
    return tuple(Column(name, nullable=nullable, meaning=meaning) for name in names.split())


def count(name: str, meaning: str, nullable: bool = False) -> Column:
    return Column(name, nullable=nullable, meaning=meaning)


def flag(name: str, meaning: str) -> Column:
    return Column(name, "flag", meaning=meaning)


def label(name: str, labels: tuple[str, ...], meaning: str, nullable: bool = False) -> Column:
    return Column(name, "label", labels, nullable, meaning)


def _team_line(side: str) -> tuple[Column, ...]:
    unknown_if_kept = {
        "shots": "Shots on goal.",
        "pp_chances": "Power plays.",
        "pp_goals": "Power-play goals.",
        "sh_goals": "Short-handed goals.",
        "pim": "Penalty minutes.",
        "faceoff_wins": "Face-offs won.",
    }
    return (
        count(f"{side}_goals", "The final score, with a shootout winner's goal."),
        *(count(f"{side}_{name}", meaning, nullable=True) for name, meaning in unknown_if_kept.items()),
    )


SEASON = count("season", "The season, from 1.")
TEAM = Column("team", "team", meaning="The team's code.")
PLAYER = count("player_id", "The card, as in the players table.")
GAME = (SEASON, count("game", "The game, from 1. A season's playoff games follow its regular ones."))
MOMENT = (*GAME, count("period", "Overtime is period 4 and up."), count("time_s", "Seconds into the period."), TEAM)
PLAYER_GAME = (*GAME, TEAM, PLAYER)
PLAYER_SEASON = (SEASON, TEAM, PLAYER, count("games", "Games for which a skater dressed, or in which a goalie played."))
ICE_TIME = count("toi_s", "Seconds on the ice.")
SKATER_LINE = (
    *counts("goals assists plus_minus shots pim", "His line, without shootouts. pim is penalty minutes."),
    *counts("pp_goals sh_goals", "Those of his goals that came on a power play, and short-handed."),
    ICE_TIME,
)
AGAINST = counts("shots_against goals_against", "Without shootouts and empty-net goals.")

# What a scoresheet need not say (17.2). These columns have nulls only in a season with games played by hand.
MAY_BE_LEFT_OUT = {
    "goals": ("period", "time_s", "shot"),
    **dict.fromkeys(("penalties", "injuries"), ("period", "time_s")),
}

TABLES = {
    "games": Table(
        (
            *GAME,
            Column("date", "date", nullable=True, meaning="Null where it is not known, and in the playoffs."),
            count("playoff_round", "0 in the regular season."),
            Column("home", "team", meaning="The home team's code."),
            Column("visitor", "team", meaning="The visiting team's code."),
            label("ending", ENDINGS, "In regulation, overtime, a shootout or a tie."),
            *_team_line("home"),
            *_team_line("visitor"),
            flag("by_hand", "Whether it was played at the table, in a season in progress."),
        ),
        meaning="A row for each game. Where a real score was kept, each side has only its goals and the rest is null.",
    ),
    "skater_games": Table((*PLAYER_GAME, *SKATER_LINE), box=True, meaning="A row for each dressed skater and game."),
    "goalie_games": Table(
        (
            *PLAYER_GAME,
            flag("started", "False if he came in later."),
            label("decision", DECISIONS, "Null for the goalie who did not get it.", nullable=True),
            *AGAINST,
            flag("shutout", "He alone played, and his team allowed no goal before the shootout."),
            count("pim", "Penalty minutes."),
            ICE_TIME,
            count("consecutive_games", "His run of games, this one included."),
            flag("fatigued", "He was fatigued at some time in the game."),
            flag("began_fatigued", "He was fatigued when he came in."),
            *counts("fatigued_shots fatigued_goals", "Those that he faced while already fatigued."),
            flag("hot", "He began past his limit of consecutive games, but hot."),
        ),
        box=True,
        meaning="A row for each goalie who played in a game.",
    ),
    "goals": Table(
        (
            *MOMENT,
            count("scorer_id", "The scorer's player_id."),
            *counts("assist1_id assist2_id", "Null where there is no such assist.", nullable=True),
            count("goalie_id", "Null for an empty net.", nullable=True),
            label("strength", STRENGTHS, "Even strength, a power play, short-handed or a penalty shot."),
            label("shot", SHOTS, "Outside, inside, a rebound or a breakaway."),
            flag("winning", "It put the winner one past the loser's final total."),
            flag("goalie_fatigued", "The goalie was fatigued before the shot."),
        ),
        box=True,
        meaning="A row for each goal, shootouts aside. The team is the scorer's.",
    ),
    "penalties": Table(
        (
            *MOMENT,
            PLAYER,
            count("minutes", "A misconduct is one row of 12."),
            label("kind", PENALTIES, "With both, a player from each side goes off. Retaliation is against a goalie."),
        ),
        box=True,
        meaning="A row for each penalised player.",
    ),
    "injuries": Table(
        (
            *MOMENT,
            PLAYER,
            label(
                "length", INJURIES, "He plays on, or is out for the period, the game (as any goalie is) or by rating."
            ),
            count("games_out", "How many of his team's next games he is to miss, even past the season's end."),
        ),
        box=True,
        meaning="A row for each injury.",
    ),
    "attempts": Table(
        (
            *GAME,
            label("kind", ATTEMPTS, "What the attempt was."),
            count(
                "number", "Its order in the shootout, over both teams, from 1. Null for a penalty shot.", nullable=True
            ),
            TEAM,
            *counts("shooter_id goalie_id", "Their player_id."),
            label("approach", APPROACHES, "The net approach chart's result. Null under the base rules.", nullable=True),
            flag("goal", "Whether it scored."),
        ),
        meaning="A row for each one-on-one attempt, playoffs included. The team is the shooter's.",
    ),
    "standings": Table(
        (
            SEASON,
            TEAM,
            count("games", "Games played, with any whose real score was kept."),
            *counts("wins losses ot_losses ties points", "Losses are in regulation, and ot_losses include shootouts."),
            *counts("regulation_wins shootout_wins shootout_losses", "Those of its games that ended so."),
            *counts("goals_for goals_against", "With shootout winners' goals."),
            *counts("league_rank conference_rank division_rank", "From 1, with every tie broken."),
            count("playoff_round", "The last round that it reached, or 0 for none."),
            flag("champion", "Whether it won the playoffs."),
        ),
        meaning="A row for each team and season.",
    ),
    "skater_seasons": Table(
        (*PLAYER_SEASON, count("points", "Goals plus assists."), count("winning_goals", "Game winners."), *SKATER_LINE),
        meaning="A row for each card and regular season, with zeros for one that never played.",
    ),
    "goalie_seasons": Table(
        (
            *PLAYER_SEASON,
            count("starts", "Games that he started."),
            *counts("wins losses ot_losses ties", "His decisions."),
            count("shutouts", "Games in which he alone played, and his team allowed no goal before the shootout."),
            *AGAINST,
            ICE_TIME,
        ),
        meaning="A row for each card and regular season, with zeros for one that never played.",
    ),
    "house_events": Table(
        (
            SEASON,
            TEAM,
            Column("event", "event", meaning="Its name in the rule file."),
            *counts("count playoff_count", "How often it came in the regular season, and in the playoffs."),
        ),
        meaning="A row for each season, team and event that a rule file counts. It is empty in other runs.",
    ),
}

# The two tables that a run takes from its league, and not from the kernel.
LEAGUE_COLUMNS = {
    "teams": {
        "team": "The team's code.",
        "name": "Its full name.",
        **dict.fromkeys(("conference", "division"), "Blank where the league has none."),
    },
    "players": {
        "player_id": "The card, counting from 0 through skaters.csv and then goalies.csv.",
        "person": "Shared by the cards of a player who was on several teams.",
        "name": "His name.",
        "team": "His team's code, after any moves.",
        "position": "The first that he lists, or G.",
    },
}


def summed(games: str, seasons: str) -> tuple[str, ...]:
    """The figures of a player's game that add up to his season's: those that both tables have."""
    return tuple(
        column.name for column in TABLES[games].columns if column in set(TABLES[seasons].columns) - set(PLAYER_GAME)
    )


def as_rows(table: str, columns: Columns) -> np.ndarray:
    return np.column_stack(list(columns.values())).view(TABLES[table].row)[:, 0]


def where(columns: Columns, chosen: np.ndarray | slice) -> Columns:
    return {name: values[chosen] for name, values in columns.items()}
