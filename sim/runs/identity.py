"""What identifies a run: the version of the rules, and digests of the inputs that decide its games.

Whatever is at its default is left out, so a later release may add settings, charts and card columns without
changing the identity of any stored run. tests/released pins the identities, as it does the games.
"""

import dataclasses
import json
from collections.abc import Iterable, Mapping
from typing import Any

from sim.files.charts import full_charts
from sim.files.checksums import digest
from sim.model.house import EDITION, FIRST_EDITION, Column, declared
from sim.model.league import once_for_the_same_tuples
from sim.model.settings import FILES, Settings
from sim.model.setup import Setup, own_column, resolved

# The version of the rules. It stands for as long as tests/released/test_same_games.py passes.
ENGINE = "rules-1"
SAME_RULES = (ENGINE, "859d32cc50231c80")  # old runs name these rules by a hash of the source

_EDITION = "house_edition"
_GOALLESS = "goalless_to_play"  # whether a 0-0 that the rules cannot give is a game to come; it once was a tie

# The league, the moves and the charts count by what they hold, not by how they were asked for.
_NOT_DECIDING: Any = dict.fromkeys(("league", "refit", "moves", "seasons", "out", "detail"), True) | {
    "rules": set(FILES)
}


def edition_of(setup: Setup) -> dict[str, int]:
    """For a manifest. It is kept apart from the digests, as it changes the games of very few rules."""
    edition = min((file.edition for file in setup.house), default=EDITION)
    return {_EDITION: edition, _GOALLESS: not setup.as_written}


def stored_edition(manifest: Mapping[str, Any]) -> dict[str, int]:
    """As `edition_of` gave it. Manifests of the first edition may name none."""
    edition = EDITION if manifest.get(_EDITION) == EDITION else FIRST_EDITION
    return {_EDITION: edition, _GOALLESS: manifest.get(_GOALLESS) is True}


def as_stored(setup: Setup, manifest: Mapping[str, Any]) -> Setup:
    """Its rule files, 0-0s and spans mean what they did when the manifest was first written, so games go on so."""
    if not stored_edition(manifest)[_GOALLESS] and (setup.kept or setup.league.schedule != setup.source.schedule):
        setup = resolved(setup.source, setup.settings, setup.charts, setup.house, as_written=True)
    house = tuple(dataclasses.replace(file, edition=stored_edition(manifest)[_EDITION]) for file in setup.house)
    return setup if house == setup.house else dataclasses.replace(setup, house=house)


def inputs(setup: Setup) -> dict[str, str]:
    league = setup.league
    settings, usual = (each.model_dump(mode="json", exclude=_NOT_DECIDING) for each in (setup.settings, Settings()))
    columns = [own_column(league, name, column) for _, name, column in declared(setup.house, Column)]
    house = {"house rules": _digest([[(file.name, file.sources) for file in setup.house], columns])}
    return (house if setup.house else {}) | {
        "settings": _digest(_changed(settings, usual)),
        "charts": _digest(_changed(setup.charts, full_charts())),
        "cards": _cards(
            league.season_games, league.forwards, league.defensemen, league.teams, league.skaters, league.goalies
        ),
        "schedule": _schedule(league.schedule, setup.kept, setup.to_play),
    }


@once_for_the_same_tuples
def _cards(games: int, forwards: int, defensemen: int, *tables: Iterable[Any]) -> str:
    return _digest([(games, forwards, defensemen), *map(_given, tables)])


@once_for_the_same_tuples
def _schedule(*lists_of_games: Iterable[Any]) -> str:
    return _digest(list(map(_given, lists_of_games)))


def _changed(table: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(value, usual.get(key) or {}) if isinstance(value, Mapping) else value
        for key, value in table.items()
        if value != usual.get(key)
    }


def _given(records: Iterable[Any]) -> list[dict[str, Any]]:
    """Each record's fields, but for those at their defaults, and those that the rulebook does not read."""
    return [
        {
            field.name: float(value) if isinstance(value, int) else value  # 1 and 1.0 are one rating
            for field in dataclasses.fields(record)
            if (value := getattr(record, field.name)) not in (field.default, {}) and field.name not in ("real", "own")
        }
        for record in records
    ]


def _digest(content: Any) -> str:
    return digest(json.dumps(content, sort_keys=True, default=str).encode())
