"""Every table that the kernel fills, declared once. Its buffers and the Parquet schemas follow from this."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    box: bool = False  # left out with detail = "seasons"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def row(self) -> np.dtype:
        return np.dtype([(column.name, np.int32) for column in self.columns], align=True)


def counts(names: str, nullable: bool = False) -> tuple[Column, ...]:
    return tuple(Column(name, nullable=nullable) for name in names.split())


def flags(names: str) -> tuple[Column, ...]:
    return tuple(Column(name, "flag") for name in names.split())


def label(name: str, labels: tuple[str, ...], nullable: bool = False) -> Column:
    return Column(name, "label", labels, nullable)


def _team_line(side: str) -> tuple[Column, ...]:
    unknown_if_kept = ("shots", "pp_chances", "pp_goals", "sh_goals", "pim", "faceoff_wins")
    return (Column(f"{side}_goals"), *(Column(f"{side}_{name}", nullable=True) for name in unknown_if_kept))


TEAM = Column("team", "team")
GAME = counts("season game")
MOMENT = (*GAME, *counts("period time_s"), TEAM)
PLAYER_GAME = (*GAME, TEAM, Column("player_id"))
PLAYER_SEASON = (Column("season"), TEAM, *counts("player_id games"))
SKATER_LINE = counts("goals assists plus_minus shots pim pp_goals sh_goals toi_s")

# What a scoresheet need not say (17.2). These columns have nulls only in a season with games played by hand.
MAY_BE_LEFT_OUT = {
    "goals": ("period", "time_s", "shot"),
    **dict.fromkeys(("penalties", "injuries"), ("period", "time_s")),
}

TABLES = {
    "games": Table(
        (
            *GAME,
            Column("date", "date", nullable=True),
            Column("playoff_round"),
            Column("home", "team"),
            Column("visitor", "team"),
            label("ending", ENDINGS),
            *_team_line("home"),
            *_team_line("visitor"),
            *flags("by_hand"),
        )
    ),
    "skater_games": Table((*PLAYER_GAME, *SKATER_LINE), box=True),
    "goalie_games": Table(
        (
            *PLAYER_GAME,
            *flags("started"),
            label("decision", DECISIONS, nullable=True),
            *counts("shots_against goals_against"),
            *flags("shutout"),
            *counts("pim toi_s consecutive_games"),
            *flags("fatigued began_fatigued"),
            *counts("fatigued_shots fatigued_goals"),
            *flags("hot"),
        ),
        box=True,
    ),
    "goals": Table(
        (
            *MOMENT,
            Column("scorer_id"),
            *counts("assist1_id assist2_id goalie_id", nullable=True),
            label("strength", STRENGTHS),
            label("shot", SHOTS),
            *flags("winning goalie_fatigued"),
        ),
        box=True,
    ),
    "penalties": Table((*MOMENT, *counts("player_id minutes"), label("kind", PENALTIES)), box=True),
    "injuries": Table((*MOMENT, Column("player_id"), label("length", INJURIES), Column("games_out")), box=True),
    "attempts": Table(
        (
            *GAME,
            label("kind", ATTEMPTS),
            Column("number", nullable=True),
            TEAM,
            *counts("shooter_id goalie_id"),
            label("approach", APPROACHES, nullable=True),
            *flags("goal"),
        )
    ),
    "standings": Table(
        (
            Column("season"),
            TEAM,
            *counts("games wins losses ot_losses ties points regulation_wins shootout_wins shootout_losses"),
            *counts("goals_for goals_against league_rank conference_rank division_rank playoff_round"),
            *flags("champion"),
        )
    ),
    "skater_seasons": Table((*PLAYER_SEASON, *counts("points winning_goals"), *SKATER_LINE)),
    "goalie_seasons": Table(
        (*PLAYER_SEASON, *counts("starts wins losses ot_losses ties shutouts shots_against goals_against toi_s"))
    ),
    "house_events": Table((Column("season"), TEAM, Column("event", "event"), *counts("count playoff_count"))),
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
