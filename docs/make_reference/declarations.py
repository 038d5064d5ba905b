"""The settings, the metrics, the result tables and the headers of statistics files, each from its one declaration."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from docs.make_reference.markdown import code, grouped, prose, table
from sim.analysis.metrics import MEANINGS, Metric
from sim.files.config import read_setup
from sim.files.game_columns import SCHEDULE
from sim.importers import columns
from sim.model import settings
from sim.model.house import event_names
from sim.model.tables import LEAGUE_COLUMNS, TABLES, Column
from sim.studies.comparison.changes import compared_metrics

SECTIONS: dict[str, tuple[str, type[settings.Section]]] = {
    "The run": ("", settings.Settings),
    "The season": ("season.", settings.Season),
    "Points": ("season.points.", settings.Points),
    "The rules": ("rules.", settings.Rules),
    "A move": ("", settings.Move),
}
GROUPS = {"house": "Rule files", "odds": "Exact odds", "outcomes": "Only in a comparison"}
A_RULE_FILE = Path(__file__).parents[2] / "configs/rules/referees.py"


def settings_page() -> Iterator[str]:
    yield "# Settings"
    yield (
        "[Settings](../settings.md) says how to give these, and how to change a chart. For a switch, the sentence says "
        "what happens when it is on. The numbers are those of [the rules](../rules.md)."
    )
    for heading, (prefix, section) in SECTIONS.items():
        names = [name for name, field in section.model_fields.items() if field.default_factory is None]
        yield f"## {heading}"
        yield table(("Setting", "Default", "Values", "Meaning"), [_setting(prefix, section, name) for name in names])


def _setting(prefix: str, section: type[settings.Section], name: str) -> tuple[str, ...]:
    field, allowed = section.model_fields[name], settings.choices(section, name)
    if field.is_required():
        default = "required"
    elif field.default in (None, [], {}):
        default = "unset"
    else:
        default = code(json.dumps(field.default, default=Path.as_posix))
    values = f"{allowed[0]:,} to {allowed[-1]:,}" if isinstance(allowed, range) else code(*map(json.dumps, allowed))
    return code(prefix + name), default, values, prose(field.description)


def metrics_page() -> Iterator[str]:
    yield "# Metrics"
    yield (
        "[Metrics](../metrics.md) says how these are measured. `TEAM` stands for a team's code, and `NAME` for an "
        "event that a rule file counts. A rating is written as a number, so `shot:1.5` is ☆☆."
    )
    # Some metrics come from the league and the rule files, so one team and one event stand for the rest.
    setup = read_setup(None, {"rules.house": A_RULE_FILE})
    team, event = setup.league.teams[0].team, event_names(setup.house)[0]
    stand_ins = {team: "TEAM", event: "NAME", event.replace("_", " ").capitalize(): "NAME"}
    metrics = [
        metric
        for metric in compared_metrics({"": setup}).values()
        if metric.group not in ("teams", "house") or metric.name.partition(":")[2] in stand_ins
    ]
    for group, own in groupby(metrics, lambda metric: metric.group):
        text = table(("Metric", "Meaning", "Is a"), map(_metric, own))
        for example, stand_in in stand_ins.items():
            text = text.replace(example, stand_in)
        yield f"## {GROUPS.get(group, group.capitalize())}"
        yield text


def _metric(metric: Metric) -> tuple[str, ...]:
    family = metric.name.partition(":")[0]
    return code(metric.name), f"{metric.label}. {MEANINGS.get(family, '')}", "share" if metric.share else "number"


def tables_page() -> Iterator[str]:
    yield "# Tables"
    yield (
        "These are the tables of a run, which [Results](../results.md) shows how to read. Those marked *box score* "
        'include playoff games, and are left out of a run played with `detail = "seasons"`. Of them, '
        '`detail = "goals"` leaves out only `skater_games` and `penalties`. Those marked *plays* '
        'include them too, and need `detail = "plays"`.'
    )
    for name, meanings in LEAGUE_COLUMNS.items():
        yield f"## `{name}`"
        yield table(("Columns", "Meaning"), grouped(meanings.items()))
    for name, declared in TABLES.items():
        yield f"## `{name}`" + {"goals": " (box score)", "box": " (box score)", "plays": " (plays)"}.get(
            declared.detail, ""
        )
        yield declared.meaning
        yield table(("Columns", "Meaning"), grouped(map(_column, declared.columns)))


def _column(column: Column) -> tuple[str, str]:
    return column.name, (f"One of {code(*column.labels)}. " if column.labels else "") + column.meaning


def headers_page() -> Iterator[str]:
    yield "# Headers of statistics files"
    yield (
        "These are the figures that `make-league` reads, and the headers that it knows for each. "
        "[Statistics files](../statistics-files.md#headers) says how they are matched, and how to name your own."
    )
    kinds = {"Skaters": columns.SKATERS, "Goalies": columns.GOALIES, "Schedule": SCHEDULE, "Teams": columns.TEAMS}
    for heading, known in kinds.items():
        yield f"## {heading}"
        yield table(("Figure", "Headers"), [(code(figure), names) for figure, names in known.items()])
