"""`sim.init`: the files that a new user is given to edit."""

import re
import tomllib
from pathlib import Path

import tomli_w

from sim.display.results import Written
from sim.files.charts import CONFIGS, DATA, full_charts
from sim.files.league import BUILTIN, read_league
from sim.files.writer import write_files
from sim.model.errors import Problems, a_path


def init(folder: Path | str) -> Written:
    """Writes starter configs, and a copy of the built-in league with every chart, ready to edit."""
    path = a_path("folder", folder)
    names = write_starter_files(path)
    configs = ", ".join(name for name in names if "/" not in name)
    said = (
        f"Wrote to {path}:\n  {configs}\n"
        "  league/, with the teams and cards (for a spreadsheet), and every chart and deck in charts.toml\n"
        "The configs play that league, so what you change there changes the game.\n"
        "Only modern.toml has its own, whose cards are fitted to its rules."
    )
    return Written(path, [path / name for name in names], said)


def write_starter_files(folder: Path) -> list[str]:
    """Returns their names. A file that is there and differs may be the user's work, so then nothing is written."""
    files = _configs() | _league()
    with Problems() as problems:
        for name, text in files.items():
            path = folder / name
            if path.exists() and (not path.is_file() or path.read_bytes() != text.encode()):
                problems.add(f"{path} is already there, and is not as init would write it; choose another folder")
        for path in {(folder / name).parent for name in files} | {folder}:
            if path.exists() and not path.is_dir():
                problems.add(f"{path} is a file, and init needs a folder there")
    write_files(folder, {name: text.encode() for name, text in files.items()})
    return list(files)


def _configs() -> dict[str, str]:
    """The project's configs, pointed at the user's copy of the league."""
    files = {}
    for path in sorted([*CONFIGS.rglob("*.toml"), *CONFIGS.glob("rules/*.py")]):
        text = path.read_text(encoding="utf-8")
        if path.parent == CONFIGS and tomllib.loads(text).get("league", "builtin") == "builtin":
            text = re.sub(r"(?m)^league = .*\n", "", text)
            text = text.replace("format = 1\n", 'format = 1\nleague = "league"  # a folder beside this file\n', 1)
        files[path.relative_to(CONFIGS).as_posix()] = text
    return files


def _league() -> dict[str, str]:
    """The built-in league, with every chart in its charts.toml, so that a change there is a change in play."""
    paths = sorted(path for path in BUILTIN["builtin"].iterdir() if path.suffix in (".csv", ".toml"))
    files = {f"league/{path.name}": path.read_text(encoding="utf-8") for path in paths}
    own = read_league("builtin").charts
    played_with = full_charts(own)

    def as_played(table: re.Match[str]) -> str:
        return tomli_w.dumps({table[1]: played_with[table[1]]}) if table[1] in own else table[0]

    commented = (DATA / "charts.toml").read_text(encoding="utf-8")
    return files | {"league/charts.toml": re.sub(r"(?m)^\[(\w+)\]\n(?:.+\n)+", as_played, commented)}
