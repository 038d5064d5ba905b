"""What the report of every folder has: its heading, its settings and its footer."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from sim.display.blocks import Block, Facts, Section
from sim.display.html import page_file
from sim.model.league import League
from sim.model.setup import flat
from sim.runs.claims import REPORT, REPORT_MAKER, write_page
from sim.runs.identity import ENGINE


def report_file(
    kind: str, scope: str, blocks: Iterable[Block], leagues: list[League], seed: int, engine: str = ENGINE
) -> bytes:
    """The first league gives the title, and they all give their notices."""
    footer = f"Played by hockeysim, engine {engine}. The same league, charts, settings and seed give the same games"
    return page_file(
        "display/page.html",
        REPORT_MAKER,
        kicker=kind,
        title=leagues[0].name,
        scope=[scope, f"{len(leagues[0].teams)}\xa0teams", f"seed\xa0{seed}"],
        blocks=blocks,
        notices=list(dict.fromkeys(league.notice for league in leagues if league.notice)),
        footer=f"{footer} on that engine.",
    )


def write_report(folder: Path, content: bytes, out: Path | None = None, overwrite: bool = False) -> Path:
    path = out or folder / REPORT
    write_page(path, content, REPORT_MAKER, overwrite)
    return path


def settings_section(title: str, settings: Mapping[str, Any]) -> Section:
    top = {name: value for name, value in settings.items() if name not in ("season", "rules", "out")}
    groups = {"Run": _listed(top), "Season": _listed(settings["season"]), "Rules": _listed(settings["rules"])}
    return Section(title, [Facts(groups)], "whole", only="page", id="settings")


def _listed(table: Mapping[str, Any]) -> list[tuple[str, str]]:
    rows = []
    for name, value in flat(table).items():
        if name == "moves":
            rows += [("move", f"{move['player']} to {move['to']}") for move in value]
        elif name == "house":
            rows += [("house rule", file_name(path)) for path in value]
        elif name in ("league", "charts") and value:
            rows.append((name, file_name(value)))
        elif value is not None:
            rows.append((name, value if isinstance(value, str) else json.dumps(value)))
    return rows


def file_name(path: str) -> str:
    """A report is mailed to others, so a path is cut to its last part, whichever kind of slash it has."""
    return PureWindowsPath(path).name or path
