"""Every table that the kernel fills, declared once. Its buffers and the Parquet schemas follow from this."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from sim.model.codes import (
    APPROACHES,
    ATTEMPTS,
    DECISIONS,
    ENDINGS,
    INJURIES,
    NO_ODDS,
    NULL,
    PENALTIES,
    POSITIONS,
    RESULTS,
    SHOTS,
    STRENGTHS,
    SURE_THING,
)

Columns = dict[str, np.ndarray]  # some rows of a table, by column
DETAILS = ("seasons", "goals", "box", "plays")  # each keeps the tables of those before it


@dataclass(frozen=True)
class Column:
    """The kernel writes every column as a 32-bit number; `kind` says what the number stands for."""

    name: str
    kind: Literal["count", "odds", "flag", "team", "date", "label", "event"] = "count"
    labels: tuple[str, ...] = ()
    nullable: bool = False
    meaning: str = field(default="", compare=False)

    @property
    def null(self) -> int:
        return NO_ODDS if self.kind == "odds" else NULL


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    detail: str = "seasons"  # the least that keeps it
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


def odds(name: str, meaning: str, nullable: bool = True) -> Column:
    """The kernel counts it out of SURE_THING, so that its sums are exact. It is stored in goals."""
    return Column(name, "odds", nullable=nullable, meaning=meaning)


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


def _on_the_ice(prefix: str, whose: str) -> tuple[Column, ...]:
    meaning = f"{whose} skaters on the ice. Those who kill a penalty have no centre."
    return tuple(count(f"{prefix}{position.lower()}_id", meaning, nullable=position == "C") for position in POSITIONS)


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
EXPECTED = "The sum of the exact odds of {} (rule 14.7). Null if {} was played by hand."
STRENGTH = label("strength", STRENGTHS, "Even strength, a power play, short-handed or a penalty shot.")
KIND_OF_SHOT = label("shot", SHOTS, "Outside, inside, a rebound or a breakaway.")

# What a scoresheet need not say (17.2). These columns have nulls only in a season with games played by hand.
MAY_BE_LEFT_OUT = {
    "skater_games": ("expected_goals",),
    "goalie_games": ("expected_goals_against",),
    "goals": ("period", "time_s", "shot"),
    "penalties": ("period", "time_s", "player_id"),
    "injuries": ("period", "time_s"),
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
            *(odds(f"{side}_expected_goals", EXPECTED.format("its shots", "the game")) for side in ("home", "visitor")),
        ),
        meaning="A row for each game. Where a real score was kept, each side has only its goals and the rest is null.",
    ),
    "skater_games": Table(
        (*PLAYER_GAME, *SKATER_LINE, odds("expected_goals", EXPECTED.format("his shots", "the game"), nullable=False)),
        detail="box",
        meaning="A row for each dressed skater and game.",
    ),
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
            odds("expected_goals_against", EXPECTED.format("the shots at him", "the game"), nullable=False),
        ),
        detail="goals",
        meaning="A row for each goalie who played in a game.",
    ),
    "goals": Table(
        (
            *MOMENT,
            count("scorer_id", "The scorer's player_id."),
            *counts("assist1_id assist2_id", "Null where there is no such assist.", nullable=True),
            count("goalie_id", "Null for an empty net.", nullable=True),
            STRENGTH,
            KIND_OF_SHOT,
            flag("winning", "It put the winner one past the loser's final total."),
            flag("goalie_fatigued", "The goalie was fatigued before the shot."),
        ),
        detail="goals",
        meaning="A row for each goal, shootouts aside. The team is the scorer's.",
    ),
    "penalties": Table(
        (
            *MOMENT,
            PLAYER,
            count("minutes", "A misconduct is one row of 12, or of 10 if a scoresheet gives it alone."),
            label(
                "kind",
                PENALTIES,
                "With both, a player from each side goes off. Retaliation is against a goalie. Those after it come "
                "only from a rule file or a scoresheet.",
            ),
        ),
        detail="box",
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
        detail="goals",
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
        (
            *PLAYER_SEASON,
            count("points", "Goals plus assists."),
            count("winning_goals", "Game winners."),
            *SKATER_LINE,
            odds("expected_goals", EXPECTED.format("his shots", "any of his games")),
        ),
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
            odds("expected_goals_against", EXPECTED.format("the shots at him", "any of his games")),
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
    "shots": Table(
        (
            *MOMENT,
            count("shooter_id", "The shooter's player_id."),
            count("goalie_id", "Null for an empty net.", nullable=True),
            STRENGTH,
            KIND_OF_SHOT,
            *counts("team_goals opponent_goals", "The score before the shot."),
            *_on_the_ice("", "The shooting team's"),
            *_on_the_ice("opponent_", "The other team's"),
            odds(
                "odds",
                "Its exact chance of scoring by the cards, plus overruled (rule 14.7).",
                nullable=False,
            ),
            odds(
                "average_odds",
                "The cards' odds against the league's average goalie when fresh. Goalies count by their Start %.",
                nullable=False,
            ),
            label("result", RESULTS, "A REBOUND is a save too, and a MISS is no shot on goal."),
            count("overruled", "1 where a rule file gave the goal, -1 where one took it away, and otherwise 0."),
        ),
        detail="plays",
        meaning="A row for each attempt, with misses and penalty shots but not shootouts. The team is the shooter's. "
        "A goal has its own time, and any other shot is timed as a penalty is (rule 3.3). "
        "In each game the visitors' rows come first, here and in shifts.",
    ),
    "shifts": Table(
        (
            *MOMENT,
            count(
                "duration_s",
                "How long it lasted by the clock, on which a power play has all three of its cards and an overtime "
                "ends at its goal.",
            ),
            count("toi_s", "The ice time that it gave each player, by rule 3.4."),
            label("strength", STRENGTHS[:3], "The team's: even strength, a power play or short-handed."),
            *_on_the_ice("", "The team's"),
            count("goalie_id", "Null for an empty net.", nullable=True),
        ),
        detail="plays",
        meaning="A row for each stretch of a period in which a team's players and strength stayed the same. "
        "It is timed at its start.",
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


def table_names(detail: str) -> list[str]:
    """The tables that a run of this detail keeps."""
    return [name for name, table in TABLES.items() if DETAILS.index(table.detail) <= DETAILS.index(detail)]


def in_goals(odds: np.ndarray) -> np.ndarray:
    """A column of odds as the kernel has it, in goals. NaN is for what is not known."""
    return np.where(odds == NO_ODDS, np.nan, odds / SURE_THING)


def summed(games: str, seasons: str) -> tuple[str, ...]:
    """The figures of a player's game that add up to his season's: the counts that both tables have."""
    shared = set(TABLES[seasons].columns) - set(PLAYER_GAME)
    return tuple(column.name for column in TABLES[games].columns if column in shared and column.kind == "count")


def as_rows(table: str, columns: Columns) -> np.ndarray:
    return np.column_stack(list(columns.values())).view(TABLES[table].row)[:, 0]


def where(columns: Columns, chosen: np.ndarray | slice) -> Columns:
    return {name: values[chosen] for name, values in columns.items()}
