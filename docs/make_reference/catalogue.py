"""Plays every shipped rule against the game without it, and writes docs/reference/catalogue.md: `make catalogue`."""

import datetime
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import sim
from docs.make_reference import FOLDER
from docs.make_reference.markdown import code, prose, table
from sim.files.config import read_setup
from sim.files.league import write_league
from sim.files.rule_files import read_rule_file, shipped_rules
from sim.model.house import Number, declared
from sim.model.words import listed
from sim.studies.comparison.changes import Change
from sim.studies.comparison.result import Comparison

PAGE, SEASONS = FOLDER / "catalogue.md", 300
NOTE = "<!-- Made from real comparisons by `make catalogue`. -->"
ALWAYS = {"goals_per_game": "Goals", "home_win_share": "Home wins", "penalty_minutes_per_game": "Penalty minutes"}
OPENING_NIGHT, GAMES_A_NIGHT = datetime.date(2026, 10, 7), 7
SMALLEST = 0.02  # of a figure. With so many seasons, a far smaller change is clear, and no player would notice it


def compared(folder: Path) -> Comparison:
    """On the built-in league, with dates, so that some teams play on two nights running."""
    setup = read_setup()
    nights = (OPENING_NIGHT + datetime.timedelta(number // GAMES_A_NIGHT) for number in range(len(setup.to_play)))
    schedule = tuple(replace(game, date=night) for game, night in zip(setup.to_play, nights, strict=True))
    write_league(replace(setup.league, schedule=schedule), folder / "league")
    variants: dict[str, Any] = {"base": {}}
    variants |= {name: {"rules": {"house": [name]}} for name in shipped_rules()}
    settings = {"variants": variants, "detail": "goals"}
    return sim.compare(league=folder / "league", seasons=SEASONS, out=folder / "out", settings=settings)


def page(comparison: Comparison) -> Iterator[str]:
    changes = {name: comparison.changes(name) for name in shipped_rules()}
    usual = [change.metric.show(change.baseline) for change in map(comparison.changes("base").__getitem__, ALWAYS)]
    yield "# The shipped house rules"
    yield (
        "Name any of these without a path, as in `hockeysim run --set rules.house=jailbreak`, or "
        '`rules.house = ["jailbreak", "no-escape"]` in a config or a variant. '
        "[Your own house rules](../house-rules.md) shows how to change one."
    )
    yield (
        f"Each was played by itself, with its usual numbers, for {SEASONS} seasons of the built-in league on "
        f"{GAMES_A_NIGHT} games a night. Without any, a game has {usual[0]} goals and {usual[2]} penalty minutes, and "
        f"home teams win {usual[1]}. ± is the 95% margin, and shares change by percentage points. Your league may "
        "differ, so compare a rule on your own cards before you vote on it."
    )
    rows = [[f"[{name}.py](#{name}py)", *(own[it].show_change() for it in ALWAYS)] for name, own in changes.items()]
    yield table(["Rule", *ALWAYS.values()], rows)
    for name, own in changes.items():
        file = read_rule_file(Path(name), trusted=False)
        yield f"## {file.file_name}"
        yield from map(prose, file.about.split("\n\n"))
        numbers = [f"{code(f'house.{it}')} is {number.default}" for _, it, number in declared([file], Number)]
        yield f"Unless you say otherwise, {listed(numbers)}." * bool(numbers)
        clear = [change.cells() for change in own.values() if _is_news(change)]
        headings = ["What clearly changes", "Without", "With", "Change"]
        yield table(headings, clear) if clear else "None of the league's figures clearly changes."


def _is_news(change: Change) -> bool:
    metric = change.metric
    if change.verdict != "changed" or not metric.headline or metric.group == "outcomes":
        return False
    return metric.name in ALWAYS or abs(change.estimate) >= SMALLEST * abs(change.baseline)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        text = "\n\n".join(filter(None, [NOTE, *page(compared(Path(scratch)))])) + "\n"
    PAGE.write_text(text, encoding="utf-8", newline="\n")
