"""The page for playing one game at the table."""

from typing import Any

from sim.analysis.wording import counted
from sim.books.upcoming import Bench, Upcoming
from sim.kernel.ongoing import Ongoing
from sim.kernel.special_teams import special_teams
from sim.model.codes import CARD_SECONDS, FIRST_PAIR, LINEUP, NO_BENCH_SHIFTS, NULL, PERIOD_CARDS
from sim.pages.html import page_file
from sim.pages.replay.words import clock, period_name

GENERATOR = "hockeysim season sheet"
CARDS_A_ROW = 10


def sheet_page(season: Ongoing, game: Upcoming, when: str) -> bytes:
    names = {card: game.setup.league.players[card].name for bench in game.benches for card in bench.roster} | {NULL: ""}
    rested = [_rest(season, bench.backup) if bench.backup is not None else "" for bench in game.benches]
    with season.before_the_face_off() as g:
        first, second = special_teams(season.table, True), special_teams(season.table, False)
        teams = []
        for which, bench in enumerate(game.benches):
            side = g["sides"][which]
            units = {"PP 1": first[which][0], "PP 2": second[which][0], "Killers": first[which][1]}
            teams.append(
                {
                    "team": bench.team,
                    **_lines(g, side, names),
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
        "overtime_cards": game.setup.settings.rules.overtime_cards,
    }
    return page_file("season/sheet.html", GENERATOR, values)


def _lines(g: Any, side: Any, names: dict[int, str]) -> dict[str, Any]:
    """Rules 2.2 to 2.4."""
    lineups = [[names[card] for card in period] for period in g["skaters"]["player_id"][side["lineups"]].tolist()]
    usual, places = lineups[NO_BENCH_SHIFTS], side["lineups"]
    return {
        "lines": [usual[start : start + 3] for start in range(0, FIRST_PAIR, 3)],
        "pairs": [usual[start : start + 2] for start in range(FIRST_PAIR, LINEUP, 2)],
        "line_order": [line + 1 for line in side["line_order"].tolist()],
        "pair_order": [pair + 1 for pair in side["pair_order"].tolist()],
        "bench_shifts": {
            period_name(period + 1): shifts
            for period in range(NO_BENCH_SHIFTS)
            if (
                shifts := [
                    f"{lineups[period][place]} for {usual[place]}"
                    for place in range(LINEUP)
                    if places[period, place] != places[NO_BENCH_SHIFTS, place]
                ]
            )
        },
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
    record = season.card(goalie)
    run = int(record["run"]) * (record["last_played"] == season.games_played_by(goalie))
    return f"has played {run} in a row" if run else "rested"


def _goalies(season: Ongoing, bench: Bench, names: dict[int, str], rest: str) -> list[tuple[str, str]]:
    """Rules 9.1 and 9.2."""
    record = season.card(bench.starter)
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
        goalies.append(("Backup", f"{names[bench.backup]}: {rest} (Fatigue {season.card(bench.backup)['fatigue']})"))
    return goalies
