"""The page for playing one game at the table."""

from typing import Any

from sim.analysis.wording import counted
from sim.books.upcoming import Bench, Upcoming
from sim.kernel.ongoing import Ongoing
from sim.kernel.packing.moves import games_played, record_of
from sim.kernel.units import shifts_by_chart, special_teams
from sim.model.codes import CARD_SECONDS, FIRST_PAIR, LD, LINEUP, NO_BENCH_SHIFTS, NULL, PERIOD_CARDS
from sim.pages.html import page_file
from sim.pages.replay.words import clock, period_name

GENERATOR = "hockeysim season sheet"
CARDS_A_ROW = 10


def sheet_page(season: Ongoing, game: Upcoming, when: str) -> bytes:
    names = {card: game.setup.league.players[card].name for bench in game.benches for card in bench.roster} | {NULL: ""}
    rules = game.setup.settings.rules
    rested = [_rest(season, bench.backup) if bench.backup is not None else "" for bench in game.benches]
    with season.before_the_face_off() as g:
        teams = []
        for which, bench in enumerate(game.benches):
            side = g["sides"][which]
            first, second = (special_teams(season.table, which, first) for first in (True, False))
            units = {"PP 1": first[0], "PP 2": second[0], "PK": first[1]}
            if rules.two_units:
                units["PK 2"] = second[1]
            teams.append(
                {
                    "team": bench.team,
                    **(_by_shift_chart(season, which, names) if rules.shift_chart else _lines(g, side, names)),
                    "units": {title: [names[card] for card in unit] for title, unit in units.items()},
                    "goalies": _goalies(season, bench, names, rested[which]),
                    "hurt": [f"{names[card]} ({counted(games, 'game')})" for card, games in bench.hurt.items()],
                }
            )
    cards = [(card + 1, clock(card * CARD_SECONDS)) for card in range(PERIOD_CARDS)]
    values = {
        "league": game.setup.league,
        "game": game,
        "when": when,
        "teams": teams,
        "house": _house_rules(game),
        "timing": [cards[start : start + CARDS_A_ROW] for start in range(0, PERIOD_CARDS, CARDS_A_ROW)],
        "first_unit": game.setup.charts["odds"]["first_power_play_line"],
        "rules": rules,
    }
    return page_file("season/sheet.html", GENERATOR, values)


def _lines(g: Any, side: Any, names: dict[int, str]) -> dict[str, Any]:
    """Rules 2.2 to 2.4."""
    lineups = g["skaters"]["player_id"][side["lineups"]].tolist()
    usual = lineups[NO_BENCH_SHIFTS]
    lines, pairs = (", ".join(str(unit + 1) for unit in side[order]) for order in ("line_order", "pair_order"))
    shifts = {"Order": f"Lines {lines}. Pairs {pairs}."}
    for period, lineup in enumerate(lineups[:NO_BENCH_SHIFTS], 1):
        if changes := [f"{names[on]} for {names[off]}" for on, off in zip(lineup, usual, strict=True) if on != off]:
            shifts[f"Bench {period_name(period)}"] = "; ".join(changes)
    return {
        "lines": [[names[card] for card in usual[start : start + 3]] for start in range(0, FIRST_PAIR, 3)],
        "pairs": [[names[card] for card in usual[start : start + 2]] for start in range(FIRST_PAIR, LINEUP, 2)],
        "shifts": shifts,
    }


def _by_shift_chart(season: Ongoing, side: int, names: dict[int, str]) -> dict[str, Any]:
    """Rule 13.4. A shift is written as the chart writes it, with the name of any man who fills an empty place."""
    units = season.g["skaters"]["player_id"][season.g["sides"][side]["units"].T].tolist()

    def written(shift: list[int]) -> str:
        places = [
            next((str(number) for number, unit in enumerate(units, 1) if unit[at] == card), f"({names[card]})")
            for at, card in enumerate(shift)
        ]
        return "-".join(["".join(places[:LD]), "".join(places[LD:])])

    periods = enumerate(shifts_by_chart(season.table, side), 1)
    return {
        "lines": [[names[card] for card in unit[:LD]] for unit in units],
        "pairs": [[names[card] for card in unit[LD:]] for unit in units[:3]],
        "shifts": {period_name(period): ", ".join(map(written, shifts)) for period, shifts in periods},
    }


def _house_rules(game: Upcoming) -> list[str]:
    """Each rule's name, with those of its counters that are not 0."""
    counts: dict[str, list[str]] = {file.name: [] for file in game.setup.house}
    for count, value in game.counts.items():
        if value and count.lasts != "event":
            whose = game.whose(count)
            counts[count.rule].append(f"{count.name}{f' of {whose}' if whose else ''} is {value}")
    return [rule + (f" ({', '.join(told)})" if told else "") for rule, told in counts.items()]


def _rest(season: Ongoing, goalie: int) -> str:
    record = record_of(season.g, goalie)
    run = int(record["run"]) * (record["last_played"] == games_played(season.g, goalie))
    return f"has played {run} in a row" if run else "rested"


def _goalies(season: Ongoing, bench: Bench, names: dict[int, str], rest: str) -> list[tuple[str, str]]:
    """Rules 9.1 and 9.2."""
    record = record_of(season.g, bench.starter)
    today, limit = record["today"], season.setup.settings.rules.hot_max_goals
    state = "not fatigued"
    if today["began_fatigued"]:
        state = "FATIGUED, so FACEOFF* is a goal"
    elif today["hot"]:
        state = f"HOT: fatigued only once he allows more than {limit}"
    goalies = [
        ("Starter", f"{names[bench.starter]}: {state} (game {record['run']} in a row, Fatigue {record['fatigue']})")
    ]
    if bench.backup is not None:
        goalies.append(
            ("Backup", f"{names[bench.backup]}: {rest} (Fatigue {record_of(season.g, bench.backup)['fatigue']})")
        )
    return goalies
