"""Packs a whole setup: the settings, the playoff format and the schedule, with the charts and the cards."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.kernel.packing.rosters import pack_rosters
from sim.kernel.runtime import state
from sim.kernel.runtime.declarations import LINE_BYTES, pack_settings
from sim.model import codes
from sim.model.house import OWNERS, Column, Counter, Event, Number, declared
from sim.model.league import Charts, Fixture
from sim.model.schedule import TIEBREAKS, groupings, stages
from sim.model.settings import Rules
from sim.model.setup import Setup, own_column
from sim.model.values import STAR_SPELLINGS
from sim.model.vocabulary import ACTIONS

NO_RATING_REACHES = 99


def pack_charts(packed: Any, charts: Charts, rules: Rules) -> None:
    for card, given in zip(packed["action_deck"], charts["action_deck"]["cards"], strict=True):
        card["plays"] = [ACTIONS[given["play"]], ACTIONS[given.get("home", given["play"])]]
        card["injury"] = given.get("injury", False)
    packed["split_cards"] = len(charts["split_deck"]["cards"])
    for card, given in zip(packed["split_deck"], charts["split_deck"]["cards"], strict=False):
        _pack_split_card(card, given)
    for edge in range(-2, 3):
        better = codes.HOME if edge > 0 else codes.VISITOR
        sides = {"H": codes.HOME, "V": codes.VISITOR, "SUP": better, "INF": 1 - better}
        entries = charts["faceoff"][f"plus_{abs(edge)}" if edge else "even"]
        packed["faceoff"][edge + 2] = [_named(entry, sides) for entry in entries]
    for roll, row in enumerate(packed["power_play"], 1):
        _pack_power_play_row(row, power_play_chart(charts, rules)[str(roll)])
    packed["penetration"] = [charts["penetration"][rating] for rating in "1234"]
    packed["penalty"] = [_d20(charts["penalty"][rating], codes.PENALTIES[:4]) for rating in codes.PENALTY_RATINGS]
    lengths = [charts["penalty_length"][kind] for kind in codes.PENALTIES]
    packed["penalty_length"] = [(length["minutes"], length.get("cards", 0)) for length in lengths]
    packed["injured_position"] = _d20(charts["injured_position"], (*codes.POSITIONS, "G"))
    packed["injury_length"] = [codes.INJURIES.index(length) for length in charts["injury_length"]["rolls"]]
    packed["net_approach"] = [codes.APPROACHES.index(approach) for approach in charts["net_approach"]["rolls"]]
    packed["outcome"] = [charts["outcome"][STAR_SPELLINGS[halves / 2]] for halves in range(7)]
    for roll, row in enumerate(packed["shifts"], 1):
        _pack_shift_row(row, charts["shifts"][str(roll)])
    first, last = _cards_without_goalie(charts, rules)
    packed["goalie_out"] = [codes.REGULATION_CARDS - left for left in first]
    packed["goalie_back"] = [codes.REGULATION_CARDS - max(left - 1, 0) for left in last]
    packed["absence"] = charts["absence"]["games"]
    for name, highest in charts["odds"].items():
        packed[name] = highest


def _named(entry: str, sides: Mapping[str, int]) -> tuple[int, int]:
    """An entry of the face-off chart or a split card."""
    side, target = entry.split("-")
    return sides[side], codes.TARGETS.index(target)


def power_play_chart(charts: Charts, rules: Rules) -> dict[str, Any]:
    """Rules 8.5 and 13.5."""
    return charts["two_unit_power_play" if rules.two_units else "power_play"]


def _pack_shift_row(row: Any, shifts: Sequence[str]) -> None:
    """Rule 13.4."""
    row["units"] = [[int(unit) - 1 for unit in shift.replace("-", "")] for shift in shifts]
    shift, position = (row["units"] == [codes.FOURTH_LINE] * 3 + [codes.THIRD_PAIR] * 2).nonzero()
    row["bench_count"], row["bench"][: len(shift)] = len(shift), 8 * shift + position


def _cards_without_goalie(charts: Charts, rules: Rules) -> tuple[list[int], list[int]]:
    """Rules 13.2 and 13.8: the first and the last from the end, for a team that is one, two and three behind."""
    if rules.pull_goalie and rules.pull_goalie_chart:
        return charts["pull_goalie"]["first"], charts["pull_goalie"]["last"]
    cards = rules.pull_goalie_cards if rules.pull_goalie else 0
    return [cards, cards, 0], [1, 1, 1]


def _d20(shares: Mapping[str, int], order: Sequence[str]) -> list[int]:
    return [code for code, name in enumerate(order) for _ in range(shares[name])]


def _pack_split_card(card: Any, given: Mapping[str, Any]) -> None:
    card["rebound"], card["loose"] = (_named(given[entry], {"O": 0, "D": 1}) for entry in ("rebound", "loose"))
    assists = [(codes.POSITIONS.index(entry[:-1]), int(entry[-1])) for entry in given["assists"].split()]
    card["assists"] = assists + [(codes.LW, NO_RATING_REACHES)] * (5 - len(assists))
    card["most_assists"] = 1 if given.get("one_assist") else 2
    card["injury"] = given.get("injury", False)


def _pack_power_play_row(row: Any, given: Mapping[str, Any]) -> None:
    row["test"] = codes.COUNT_THE_FOURS if given["test"] == "4s" else codes.POSITIONS.index(given["test"])
    row["at_least"] = given["at_least"]
    row["short_handed"] = ACTIONS[given["short_handed"]].target if "short_handed" in given else codes.NULL
    for condition in ("strong", "weak"):
        row[condition]["count"] = len(given[condition])
        for number, shot in enumerate(given[condition]):
            row[condition]["shots"][number] = ACTIONS[shot]


def _empty_table() -> np.ndarray:
    """Each player's card begins a line of the processor's cache, and so takes no more of them than it must."""
    room = np.zeros(state.GAME.itemsize + LINE_BYTES, np.uint8)
    start = -room[: state.GAME.itemsize].view(state.GAME)["skaters"].ctypes.data % LINE_BYTES
    return room[start : start + state.GAME.itemsize].view(state.GAME)


def pack(setup: Setup) -> np.ndarray:
    """An array of one GAME record."""
    table = _empty_table()
    g, settings, league = table[0], setup.settings, setup.league
    g["seed"], g["season_games"], g["team_count"] = settings.seed, league.season_games, len(league.teams)
    g["places"] = league.forwards, league.defensemen
    pack_settings(g["rules"], settings.rules)
    pack_settings(g["points"], settings.season.points)
    for step in TIEBREAKS[settings.season.tiebreak]:
        g["tiebreak"][step] = True
    g["sides"]["side"] = codes.VISITOR, codes.HOME
    pack_charts(g["charts"], setup.charts, settings.rules)
    pack_rosters(g, setup)
    _pack_house(g["house"], setup)
    _pack_playoffs(g, setup)
    return table


def _pack_house(packed: Any, setup: Setup) -> None:
    for number, file in enumerate(setup.house):
        packed["dice_keys"][number] = int.from_bytes(hashlib.sha256(file.name.encode()).digest()[:8])
    for number, (_, name, _) in enumerate(declared(setup.house, Number)):
        packed["numbers"][number] = setup.settings.house[name]
    counters = [counter for *_, counter in declared(setup.house, Counter)]
    packed["counter_count"], packed["event_count"] = len(counters), len(declared(setup.house, Event))
    packed["counter_of"][: len(counters)] = [OWNERS.index(counter.of) for counter in counters]
    packed["lasts_a_game"][: len(counters)] = [counter.lasts == "game" for counter in counters]
    for number, (_, name, column) in enumerate(declared(setup.house, Column)):
        figures = own_column(setup.league, name, column)
        packed["columns"][number, : len(figures)] = figures


def _pack_playoffs(g: Any, setup: Setup) -> None:
    """Rules 14.4 and 15.4."""
    season, teams, playoffs = setup.settings.season, g["teams"][: len(setup.league.teams)], g["playoffs"]
    teams["division"], teams["conference"], _ = groupings(setup.league)
    for number, stage in enumerate(stages(setup.league, season)):
        teams["own_brackets"][:, number], playoffs["rounds"][number] = stage.brackets, stage.rounds
        if number == 0:
            playoffs["share"] = stage.entrants
    playoffs["wildcard"], playoffs["reseed"] = season.playoffs == "wildcard", season.reseed
    playoffs["winners_first"] = season.playoffs == "division_winners"
    playoffs["staggered"], playoffs["picked"] = season.first_round == "staggered", season.first_round == "picked"
    rounds = playoffs["rounds"].sum()
    playoffs["best_of"][:rounds] = season.best_of if rounds else 0


def pack_schedule(setup: Setup) -> np.ndarray:
    """Kept games take their own places among the others, so that a game's number never depends on what is kept."""
    numbers = {team.team: number for number, team in enumerate(setup.league.teams)}
    kept = {id(game) for game in setup.kept}
    games = setup.league.schedule or (*setup.kept, *setup.to_play)

    def row(game: Fixture) -> tuple[int, ...]:
        ending = codes.TIE if game.home_goals == game.visitor_goals else codes.ENDINGS.index(game.ending or "REG")
        date = game.date.toordinal() if game.date else codes.NULL  # days from year 1 keep clear of NULL
        score = game.visitor_goals or 0, game.home_goals or 0
        return numbers[game.visitor], numbers[game.home], date, id(game) in kept, *score, ending, False

    return np.array([row(game) for game in games], state.FIXTURE)
