"""Packs the cards, in the orders that the rules ask for again and again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np

from sim.kernel.runtime import state
from sim.model import codes
from sim.model.league import Charts, Column, Goalie, Player, Skater
from sim.model.setup import Setup
from sim.model.vocabulary import ACTIONS, DEFENDING_RESULTS, shot_as_played

UNRANKED = 1 << 20
WAYS_TO_ROLL = np.array([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1])
PLAYS = ACTIONS | DEFENDING_RESULTS
Card = tuple[int, Any]  # a player_id and its card


@dataclass(frozen=True)
class Calendar:
    """One team's season. A card counts its span over all of it; the kernel counts only the games that are played."""

    played: Sequence[bool]  # for each of its games, in order: whether it is played, and not kept

    @property
    def to_play(self) -> int:
        return sum(self.played)

    def span(self, player: Player) -> tuple[int, int]:
        """Rule 15.3. One who is there at the end stays for the playoffs."""
        first, last, games = player.first_game or 1, player.last_game or codes.NEVER, len(self.played)
        if first > games:
            return codes.NEVER, 0
        return sum(self.played[: first - 1]) + 1, codes.NEVER if last >= games else sum(self.played[:last])

    def allowance(self, goalie: Goalie) -> int:
        """Rules 2.5 and 14.6: of his starts, the share that falls in the games to be played."""
        games, (first, last) = len(self.played), self.span(goalie)
        left = max(min(last, self.to_play) - first + 1, 0)
        return ceil(Fraction(str(goalie.start_pct)) / 100 * games * left / games_in_span(goalie, games))


def team_calendars(setup: Setup) -> dict[str, Calendar]:
    played: dict[str, list[bool]] = {team.team: [] for team in setup.league.teams}
    kept = set(map(id, setup.kept))
    for game in setup.league.schedule if kept and not setup.as_written else (*setup.kept, *setup.to_play):
        for team in (game.visitor, game.home):
            played[team].append(id(game) not in kept)
    return {team: Calendar(games) for team, games in played.items()}


def games_in_span(player: Player, season_games: int) -> int:
    first, last = player.first_game or 1, min(player.last_game or season_games, season_games)
    return last - first + 1 if first <= last else season_games


def injury_rating(skater: Skater, season_games: int, charts: Charts) -> str:
    """Rule 1.3."""
    if skater.injury:
        return skater.injury
    of_82 = (2 * skater.games * 82 + season_games) // (2 * season_games)
    group = "defenseman" if skater.is_defenseman else "forward"
    return next(rating for rating, row in charts["injury_rating"].items() if of_82 >= row[group])


def games_out(games: str) -> tuple[int, int, int]:
    """The dice, their faces and what is added, from "2", "1-3" or "2d6"."""
    if games.endswith("d6"):
        return int(games[:-2] or 1), 6, 0
    fewest, _, most = games.partition("-")
    return (1, int(most) - int(fewest) + 1, int(fewest) - 1) if most else (0, 1, int(fewest))


def lineup_place(line: str) -> int:
    """Rule 15.1."""
    if not line:
        return codes.UNPLACED
    unit, position = int(line[0]) - 1, codes.POSITIONS.index(line[1:])
    if position < codes.LD:
        return 3 * unit + position if unit < 3 else codes.ON_BENCH
    return codes.FIRST_PAIR + 2 * unit + position - codes.LD if unit < 2 else codes.ON_BENCH


def pack_rosters(g: Any, setup: Setup) -> None:
    league, calendars = setup.league, team_calendars(setup)
    numbers = {team.team: number for number, team in enumerate(league.teams)}

    # Those who sit out go last, in no team's group. Sorting is stable, so ties stay in file order (1.2).
    skaters = sorted(
        enumerate(league.skaters), key=lambda c: (c[1].sits_out, numbers[c[1].team], c[1].is_defenseman, c[1].depth)
    )
    goalies = sorted(
        enumerate(league.goalies, len(skaters)), key=lambda c: (c[1].sits_out, numbers[c[1].team], -c[1].start_pct)
    )
    for kind, cards in (("skater", skaters), ("goalie", goalies)):
        g[f"{kind}_count"] = len(cards) + 1
        g["by_player_id"][[player_id for player_id, _ in cards]] = range(1, len(cards) + 1)
        packed = g[f"{kind}s"][: len(cards) + 1]
        packed["player_id"] = [codes.NULL] + [player_id for player_id, _ in cards]
        packed["team"][1:] = [numbers[card.team] for _, card in cards]
        packed["first_game"][1:], packed["last_game"][1:] = zip(
            *(calendars[card.team].span(card) for _, card in cards), strict=True
        )
    _pack_skaters(g["skaters"][1 : len(skaters) + 1], skaters, setup)
    bonus = setup.settings.rules.goal_split_bonus
    _pack_goalies(g["goalies"][1 : len(goalies) + 1], [card for _, card in goalies], calendars, bonus)
    _pack_average_goalie(g["goalies"], [card for _, card in goalies])

    groups: dict[tuple[str, bool], dict[int, Card]] = {}
    for index, card in enumerate(skaters, 1):
        if not card[1].sits_out:
            groups.setdefault((card[1].team, card[1].is_defenseman), {})[index] = card
    for code, number in numbers.items():
        team = g["teams"][number]
        team["scheduled"] = calendars[code].to_play
        _pack_group(team["groups"][codes.FORWARDS], groups[code, False])
        _pack_group(team["groups"][codes.DEFENSEMEN], groups[code, True])
        own = [index for index, (_, card) in enumerate(goalies, 1) if card.team == code and not card.sits_out]
        team["first_goalie"], team["goalie_count"] = own[0], len(own)


@lru_cache(maxsize=20_000)
def _shots(column: Column, bonus: int) -> bytes:
    """Rule 6.1."""
    shots = (shot_as_played(result, bonus) for result in column)
    rows = [(shot.outcome, (codes.NULL if shot.plus else shot.split, shot.split)) for shot in shots]
    return np.array(rows, state.SHOT).tobytes()


@lru_cache(maxsize=2_000)
def _saves(column: Column, bonus: int) -> bytes:
    """Rules 6.4 and 9.4."""
    rows = []
    for outcome, _, split in (shot_as_played(result, bonus) for result in column):
        outcomes = (codes.HELD, codes.GOAL) if outcome == codes.HELD_IF_FRESH else (outcome, outcome)
        rows.append((outcomes, (codes.NULL if outcome == codes.GOALIE_PENALTY else split, split)))
    return np.array(rows, state.SAVE).tobytes()


@lru_cache(maxsize=20_000)
def _plays(column: Column) -> bytes:
    return np.array([PLAYS[result] for result in column], state.PLAY).tobytes()


def _odds_of(outcome: int, outcomes: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """Rule 14.7: how often columns give it, out of CARD_ODDS. Their rows are the last axis but one."""
    return WAYS_TO_ROLL @ (splits.clip(0) * (outcomes == outcome))


def _pack_skaters(packed: np.ndarray, cards: Sequence[Card], setup: Setup) -> None:
    skaters, season_games = [card for _, card in cards], setup.league.season_games
    depths: Counter[str] = Counter()
    rank = {}
    for player_id, skater in sorted(cards, key=lambda card: (card[1].depth, card[0])):
        rank[player_id] = depths[skater.team]
        depths[skater.team] += 1
    packed["depth"] = [rank[player_id] for player_id, _ in cards]

    as_printed = "games offense defense penetration tendency faceoff assist assist_star pim sh_breakaway"
    for rating in as_printed.split():
        packed[rating] = [getattr(skater, rating) for skater in skaters]
    worked_out: dict[str, Callable[[Skater], Any]] = {
        "at_least": lambda s: (s.offense >= 2) | (s.offense >= 3) << 8 | (s.offense >= 4) << 16,
        "pk_defense": lambda s: s.pk_defense or s.defense,
        "penalty": lambda s: codes.PENALTY_RATINGS.index(s.penalty),
        "point": lambda s: codes.POINT_RATINGS.index(s.point),
        "shot_stars": lambda s: round(2 * s.shot_stars) + 2,
        "group": lambda s: s.is_defenseman,
        "lists_centre": lambda s: "C" in s.positions,
        "right_winger": lambda s: s.positions[0] == "RW",
        "line": lambda s: lineup_place(s.line),
        "shootout_order": lambda s: s.shootout_order or UNRANKED,
        "span": lambda s: games_in_span(s, season_games),
        "injury": lambda s: games_out(
            setup.charts["injury_rating"][injury_rating(s, season_games, setup.charts)]["games"]
        ),
    }
    for field, work_out in worked_out.items():
        packed[field] = [work_out(skater) for skater in skaters]
    packed["tries"][:, codes.DRIVE] = [setup.charts["tendency"]["tries"][skater.tendency - 1] for skater in skaters]

    bonus = setup.settings.rules.goal_split_bonus
    shooting = b"".join(_shots(column, bonus) for s in skaters for column in (s.outside, s.inside, s.rebound))
    packed["shooting"] = np.frombuffer(shooting, state.SHOT).reshape(-1, 3, 11)
    for field, outcome in (("direct", codes.GOAL), ("tested", codes.GOALIE_RATING)):
        results = packed["shooting"]
        packed["odds"][field] = _odds_of(outcome, results["outcome"][..., None], results["splits"])
    alone = packed["shooting"][:, codes.REB]
    packed["rebounds_alone"] = _odds_of(codes.REBOUND, alone["outcome"][..., None], alone["splits"])
    for column in ("passing", "defending"):
        plays = b"".join(_plays(getattr(skater, column)) for skater in skaters)
        packed[column] = np.frombuffer(plays, state.PLAY).reshape(-1, 11)


def _pack_goalies(packed: np.ndarray, goalies: Sequence[Goalie], calendars: dict[str, Calendar], bonus: int) -> None:
    columns = b"".join(_saves(goalie.rolls, bonus) for goalie in goalies)
    packed["column"] = np.frombuffer(columns, state.SAVE).reshape(-1, 11)
    packed["beaten"] = _odds_of(codes.GOAL, packed["column"]["outcomes"], packed["column"]["splits"][..., :1])
    packed["save_stars"] = [round(2 * goalie.save_stars) for goalie in goalies]
    packed["fatigue"] = [goalie.fatigue for goalie in goalies]
    packed["allowance"] = [calendars[goalie.team].allowance(goalie) for goalie in goalies]


def _pack_average_goalie(packed: np.ndarray, goalies: Sequence[Goalie]) -> None:
    starts = np.array([goalie.start_pct * (not goalie.sits_out) for goalie in goalies])
    cards = packed[1 : len(goalies) + 1]
    for field, ratings in (("beaten", cards["beaten"][:, 0]), ("save_stars", cards["save_stars"])):
        packed[field][state.AVERAGE_GOALIE] = round(np.average(ratings, weights=starts if starts.any() else None))


def _pack_group(group: Any, cards: dict[int, Card]) -> None:
    """`cards` are by their index in `skaters`, which follows Depth."""
    skaters: dict[int, Skater] = {index: card for index, (_, card) in cards.items()}
    group["first"], group["size"] = min(cards), len(cards)
    group["coached"] = any(skater.line for skater in skaters.values())

    by_pp_depth = sorted(cards, key=lambda index: (skaters[index].pp_depth, cards[index][0]))
    at_point = [index for index in by_pp_depth if skaters[index].point]
    group["by_pp_depth"][: len(cards)] = by_pp_depth
    group["point_men"], group["at_point"][: len(at_point)] = len(at_point), at_point

    def claim_to_kill(skater: Skater, wing: str) -> tuple[bool, int, int]:
        """Rules 8.4 and 15.2."""
        allowed = skater.is_defenseman or "C" in skater.positions or wing in skater.positions
        return not allowed, skater.pk_depth or UNRANKED, -(skater.pk_defense or skater.defense)

    for side, wing in enumerate(("LW", "RW")):
        group["killers"][side, : len(cards)] = sorted(cards, key=lambda index: claim_to_kill(skaters[index], wing))
        group["allowed_killers"][side] = sum(not claim_to_kill(skaters[index], wing)[0] for index in cards)
