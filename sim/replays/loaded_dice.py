"""`sim.try_rules`."""

import datetime
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from sim.files.config import Config, layer_of
from sim.kernel.builds import check_house_rules
from sim.kernel.runtime.events import Roll
from sim.kernel.simulator import Simulator
from sim.model.codes import SIDES
from sim.model.errors import InputError, whole_number
from sim.model.league import Fixture
from sim.model.rosters import find_team
from sim.model.setup import Setup
from sim.model.words import did_you_mean, shown
from sim.replays.game import watch
from sim.replays.house_log import deeds
from sim.replays.scoresheet import Scoresheet, scoresheet
from sim.replays.transcript import transcript

MOST_GAMES, MOST_DICE, FIRST_DAY = 100, 1000, datetime.date(2026, 1, 1)
D20, TWO_D6 = range(1, 21), range(2, 13)
GAME_DICE = {
    "action_card": (Roll.ACTION_CARD, range(1, 31)),
    "face_off": (Roll.FACEOFF, D20),
    "passing": (Roll.PASSING, TWO_D6),
    "defense": (Roll.DEFENDING, TWO_D6),
    "shot": (Roll.SHOT, TWO_D6),
    "goalie": (Roll.GOALIE, TWO_D6),
    "split": (Roll.SPLIT, D20),
    "penalty": (Roll.PENALTY, D20),
    "power_play": (Roll.POWER_PLAY, D20),
}


def try_rules(
    files: Path | str | Sequence[Path | str],
    *,
    dice: Mapping[str, int | Sequence[int]] | None = None,
    visitor: str | None = None,
    home: str | None = None,
    games: int = 1,
    seed: int | None = None,
    league: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Scoresheet:
    """Plays one game with some house rules and loaded dice. The kernel is not compiled, and `print` works.

    `dice` gives the first rolls of a rule by its name, as in {"referees": [6]}, or those of the game's own dice. With
    `games`, the two teams meet on that many days running, and the last game is the one that is loaded and shown.
    `table("house")` of the result has every roll, change and count that the rules made.
    """
    if not 1 <= whole_number("games", games) <= MOST_GAMES:
        raise InputError(f"games = {games} is not from 1 to {MOST_GAMES}")
    paths = [files] if isinstance(files, str | Path) else list(files)
    given = {"rules.house": paths, "season.playoffs": "none", "season.keep_results": False}
    whole = Config(options={"settings": settings, "seed": seed, "league": league}).changed(layer_of(given))
    named = {
        side: find_team(whole.league, name, side) for side, name in {"visitor": visitor, "home": home}.items() if name
    }
    others = (team for team in whole.league.teams if team not in named.values())
    teams = [named.get(side) or next(others) for side in SIDES]
    if teams[0] is teams[1]:
        raise InputError(f"{teams[0].team} cannot play itself")
    days = (FIRST_DAY + datetime.timedelta(day) for day in range(games))
    meetings = tuple(Fixture(visitor=teams[0].team, home=teams[1].team, date=day) for day in days)
    setup = replace(whole, league=replace(whole.league, schedule=()), kept=(), to_play=(*meetings, *whole.to_play))

    check_house_rules(setup.house)
    simulator = Simulator(setup, interpret=True).stop_after(games)
    simulator.loaded_dice = list(_loaded(setup, dice or {}))
    if len(simulator.loaded_dice) > MOST_DICE:
        raise InputError(f"dice has {len(simulator.loaded_dice):,} rolls; the limit is {MOST_DICE:,}")
    played = watch(setup, 1, games, simulator)
    for event in played.events:
        if event.what == Roll.HOUSE and event.value > event.detail:
            raise InputError(
                f"dice gives {setup.house[event.who].name} a {event.value}, where it rolls a d{event.detail}"
            )
    if left := simulator.dice_not_rolled():
        warnings.warn(f"{left} of the loaded dice were never rolled", stacklevel=2)
    return Scoresheet(scoresheet(played), transcript(played), list(deeds(played)))


def _loaded(setup: Setup, dice: Mapping[str, Any]) -> Iterable[tuple[int, int, int]]:
    """Each roll's purpose, its rule's place among the files, and its value."""
    rules = [file.name for file in setup.house]
    for name, rolls in dice.items():
        if (rule := str(name).removesuffix(".py")) in rules:
            purpose, who, faces = Roll.HOUSE, rules.index(rule), range(1, 1 << 31)
        elif name in GAME_DICE:
            (purpose, faces), who = GAME_DICE[name], 0
        else:
            raise InputError(
                f"dice has {shown(name)}, which is neither a rule nor one of the game's dice; "
                f"{did_you_mean(str(name), [*rules, *GAME_DICE])}"
            )
        for roll in rolls if isinstance(rolls, Iterable) else [rolls]:
            if not isinstance(roll, Integral) or int(roll) not in faces:
                raise InputError(f"dice has {shown(roll)} for {name}, which its dice cannot roll")
            yield purpose, who, int(roll) - (purpose == Roll.ACTION_CARD)  # the kernel counts cards from 0
