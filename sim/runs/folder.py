"""A run folder: what it holds, and how each thing gets there whole or not at all."""

import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa

from sim.files.charts import full_charts, read_charts
from sim.files.league import league_files, read_league
from sim.files.rule_files import copies_of, read_copies
from sim.files.text import as_toml
from sim.files.writer import DRAFTS, Files, drop_from_cache, refuse_links, write_files
from sim.model.errors import InputError
from sim.model.settings import Settings, checked
from sim.model.setup import Setup, resolved
from sim.model.tables import DETAILS, TABLES, table_names
from sim.model.words import OVERWRITE, RESUME, listed, shown
from sim.runs.claims import LEAGUE_TABLES, LOCK, STARTING, STORED_LEAGUE, Damaged, OutputFolder, locked
from sim.runs.identity import ENGINE, SAME_RULES, as_stored, edition_of, inputs
from sim.runs.jobs import Part
from sim.runs.parquet import checked_columns, league_tables, read_parquet, to_parquet

FOLDERS = ("rules", "league/rules", "league", *LEAGUE_TABLES, *TABLES)  # all that a run may have in it
# For old files: the tables of a run whose run.json does not list them.
FIRST_TABLES = (
    *("games", "attempts", "standings", "skater_seasons", "goalie_seasons"),
    *("skater_games", "goalie_games", "goals", "penalties", "injuries"),
)
RUN_KEYS = {"engine": str} | {
    f"settings.{key}": kind
    for key, kind in {"league": str, "seasons": int, "seed": int, "detail": str, "season": dict, "rules": dict}.items()
}
PUT_IT_BACK = f"put the file back as it was, or delete it and use {RESUME} with the command that made the run"
# A long run's largest tables would fill the machine's memory with files that nobody is reading.
SEASONS_TO_CACHE = {"skater_games": 100, "goals": 100, "penalties": 100, "shots": 10, "shifts": 10}


class RunFolder(OutputFolder):
    noun = "run"
    keys = RUN_KEYS

    def holds_a_run(self) -> bool:
        return (self.manifest_file).is_file()

    def holds_one(self) -> bool:
        """It holds one, or one that has lost its run.json."""
        begun = (self.path / "league" / "league.toml").exists() and not (self.path / STARTING).exists()
        return self.holds_a_run() or (begun and self.has_results())

    def manifest(self) -> dict[str, Any]:
        if not self.holds_one():
            stopped = (self.path / STARTING).exists()
            why = "it was stopped before it began" if stopped else "it has no run.json"
            if (self.path / "comparison.parquet").exists() or (self.path / "comparison.json").exists():
                example = min((file.parent for file in self.path.glob("*/run.json")), default=self.path / "base")
                why = f"it is a comparison; name one of its variants, as in {example}"
            elif (self.path / "sweep.json").exists():
                why = "it is a sweep, which has its own report.html and sweep.parquet; name a run"
            raise InputError(f"{self.path} holds no run: {why if self.path.exists() else 'there is no such folder'}")
        manifest = super().manifest()
        tables, digests = manifest.get("tables", ["games"]), manifest.get("inputs", {})
        if not isinstance(tables, list) or "games" not in tables or not isinstance(digests, dict):
            raise Damaged(self.manifest_file, "its tables or inputs are not as a run lists them")
        if manifest["settings"]["detail"] not in DETAILS:
            raise Damaged(self.manifest_file, f"its settings.detail cannot be {shown(manifest['settings']['detail'])}")
        return manifest

    def has_results(self) -> bool:
        return any(self.file(name).exists() for name in LEAGUE_TABLES) or any(map(self.parts_of, TABLES))

    def refuse_links(self) -> None:
        refuse_links(self.path, [*FOLDERS, LOCK, STARTING])

    def setup(self) -> Setup:
        """What it was played with. It refuses a copy of the league whose rows are no longer those of the tables."""
        manifest = self.manifest()
        try:
            setup = as_stored(stored_setup(self.path, manifest["settings"]), manifest)
        except InputError as error:
            raise InputError(f"{error.text}\n{self.path} is damaged; {PUT_IT_BACK}") from None
        for name, table in league_tables(setup.league).items():
            if file := _file_out_of_order(self.file(name), table):
                raise InputError(
                    f"{self.path / 'league' / file} no longer has the rows that the run was played with, in their "
                    f"order, so figures would go to the wrong {name}; {PUT_IT_BACK}"
                )
        return setup

    def lost_inputs(self, setup: Setup) -> dict[str, bytes]:
        """Those of its own copies of the league and charts that are missing or empty, with what they should hold."""
        files = {name: content for name, content in setup_files(setup).items() if content}
        return {name: content for name, content in files.items() if is_lost(self.path / name)}

    def why_not_the_same(self, setup: Setup) -> str | None:
        """Why this setup would not give the run's games, as far as run.json can tell."""
        manifest, now = self.manifest(), inputs(setup)
        if manifest["engine"] not in SAME_RULES:
            return (
                f"it was played by another engine ({manifest['engine']}; this one is {ENGINE}). "
                f"Use hockeysim {manifest.get('version')}, which made it, or play it again with {OVERWRITE}"
            )
        then = manifest.get("inputs") or now  # an old run.json has none
        if changed := [name for name in then | now if then.get(name) != now.get(name)]:
            others = listed("another schedule" if name == "schedule" else f"other {name}" for name in changed)
            return (
                f"it was played with {others} than its league, charts.toml and run.json give now, "
                f"so those files or hockeysim itself have been changed; undo that, or play it again with {OVERWRITE}"
            )
        return None

    def tables(self) -> list[str]:
        """Those that the run was played with. It lacks any that a later release has added."""
        manifest = self.manifest()
        names = table_names(manifest["settings"]["detail"])
        return [name for name in names if name in manifest.get("tables", FIRST_TABLES)]

    def parts_of(self, table: str) -> set[Part]:
        found = (Part.from_file_name(file.name) for file in (self.path / table).glob("*.parquet"))
        return {part for part in found if part}

    def parts(self) -> list[Part]:
        """The parts that every table has, in order."""
        return sorted(set.intersection(*map(self.parts_of, self.tables())))

    def first_lost_file(self) -> Path | None:
        """A part that some of its tables have, and one has not."""
        parts = sorted(set().union(*map(self.parts_of, self.tables())))
        files = (self.file(name, part) for name in self.tables() for part in parts)
        return next((file for file in files if not file.exists()), None)

    def tables_to_write(self, tables: list[str], seasons: int) -> dict[Part, list[str]]:
        """Each part that any table has, with the tables in which it is missing, damaged or short of a column."""
        parts = sorted(set().union(*map(self.parts_of, tables)))
        for before, part in pairwise([Part(0, 0), *parts]):
            if not before.last < part.first <= part.last <= seasons:
                stray = part if part.last > seasons or not before.last else min(before, part, key=self._tables_with)
                file = next(self.file(name, stray) for name in tables if self.file(name, stray).exists())
                raise InputError(f"{file} does not fit among this run's other files; move it out of the run")
        return {
            part: [name for name in tables if not _is_whole(self.file(name, part), TABLES[name].names)]
            for part in parts
        }

    def _tables_with(self, part: Part) -> int:
        return sum(self.file(name, part).exists() for name in TABLES)

    def file(self, table: str, part: Part | None = None) -> Path:
        """A part of a table, or the one file of `teams` or `players`."""
        return self.path / table / (part.file_name if part else f"{table}.parquet")

    def start(self, setup: Setup) -> None:
        """Makes it a run with no seasons, in place of any that was here."""
        (self.path / STARTING).touch()
        self.clear(successor=setup)
        for name in table_names(setup.settings.detail):
            (self.path / name).mkdir(exist_ok=True)
        write_files(self.path, {**setup_files(setup), **self._league_tables_to_write(setup)})
        self.write_manifest(setup, table_names(setup.settings.detail), complete=False)
        (self.path / STARTING).unlink()

    def reopen(self, setup: Setup, *, changing: bool) -> None:
        """Readies it for more parts. If it is `changing`, it is no longer complete, and its report goes."""
        self._remove_drafts()
        if changing:
            self.write_manifest(setup, self.tables(), complete=False)
            self.remove_report()
        write_files(self.path, self.lost_inputs(setup) | self._league_tables_to_write(setup))

    def _league_tables_to_write(self, setup: Setup) -> dict[str, bytes]:
        tables = league_tables(setup.league)
        lacking = [name for name, table in tables.items() if not _is_whole(self.file(name), table.column_names)]
        return {f"{name}/{name}.parquet": to_parquet(tables[name]) for name in lacking}

    def write_manifest(self, setup: Setup, tables: list[str], complete: bool) -> None:
        identity = {"engine": ENGINE, "inputs": inputs(setup), **edition_of(setup)}
        settings = setup.settings.model_dump(mode="json")
        copies = {"rule_files": sorted(rule_copies(setup))} if setup.house or setup.source.house else {}
        self.mark(complete, **identity, tables=tables, **copies, settings=settings)

    def add_part(self, part: Part, files: Mapping[str, bytes]) -> None:
        write_files(self.path, {f"{table}/{part.file_name}": content for table, content in files.items()})
        for table in SEASONS_TO_CACHE.keys() & files.keys():
            if part.first > SEASONS_TO_CACHE[table]:
                drop_from_cache(self.file(table, part))

    def _remove_drafts(self) -> None:
        for drafts in self.path.glob(f"{DRAFTS}*"):
            shutil.rmtree(drafts, ignore_errors=True)
        for table in TABLES:
            for draft in (self.path / table).glob(".seasons-*.parquet.tmp"):  # where old runs have them
                draft.unlink()

    def _rule_files(self) -> list[Path]:
        """Its copies of house rules, as far as its run.json can tell."""
        with suppress(InputError):
            names = map(str, self.manifest().get("rule_files", ()))
            return [self.path / name for name in names if re.fullmatch(r"(league/)?rules/[^/\\]+\.py", name)]
        return []

    def clear(self, successor: Setup | None = None) -> None:
        """Removes what a run wrote, and nothing else.

        The copies of its league, charts and rules stay until the successor's replace them: they may be the only ones.
        """
        staying = {self.path / name for name in setup_files(successor)} if successor else set()
        self.remove_report()
        files = [self.path / name for name in ("run.json", "charts.toml")]
        files += [self.path / "league" / name for name in STORED_LEAGUE] + [*map(self.file, LEAGUE_TABLES)]
        files += self._rule_files()
        for file in files + [self.file(table, part) for table in TABLES for part in self.parts_of(table)]:
            if file not in staying:
                file.unlink(missing_ok=True)
        self._remove_drafts()
        for name in FOLDERS:
            with suppress(OSError):  # it is not there, or holds something of the user's
                (self.path / name).rmdir()

    def is_begun(self) -> bool:
        """Whether it has a run in it, or the beginnings of one."""
        return self.holds_one() or (self.path / STARTING).exists()

    def remove(self, successor: Setup | None = None) -> None:
        """What a user put in the folder stays. The marker lets a new run start beside it."""
        with locked(self.path):
            (self.path / STARTING).touch()
            self.clear(successor)
        if not successor:
            (self.path / STARTING).unlink()
            (self.path / LOCK).unlink(missing_ok=True)
            with suppress(OSError):
                self.path.rmdir()


def setup_files(setup: Setup) -> Files:
    """The league and charts as a run's folder keeps them. With the settings in run.json, it then stands alone."""
    league = {f"league/{name}": content for name, content in league_files(setup.source).items()}
    return league | {"charts.toml": as_toml(setup.charts)} | copies_of(setup.house)


def rule_copies(setup: Setup) -> list[str]:
    """Those of `setup_files` that are house rules."""
    return [*copies_of(setup.house), *(f"league/{name}" for name in copies_of(setup.source.house))]


def stored_setup(folder: Path | str, settings: Mapping[str, Any]) -> Setup:
    """The setup that a run was played with, from its folder and the settings in its run.json."""
    folder = Path(folder)
    charts = full_charts(read_charts(folder / "charts.toml"), where=str(folder / "charts.toml"))
    stored = checked(Settings, settings, str(folder / "run.json"))
    house = read_copies(folder, stored.rules.house)
    return resolved(read_league(folder / "league"), stored.model_copy(update={"out": folder}), charts, house)


def is_lost(file: Path) -> bool:
    return not file.exists() or not file.stat().st_size


def _file_out_of_order(stored: Path, now: pa.Table) -> str | None:
    """The league's file, if any, whose rows are not those of the stored `teams` or `players`."""
    try:
        then = read_parquet(stored, ["team", "person", "position"])
    except InputError:
        return None  # whoever needs that table will say so
    no_row: dict[str, str] = {}
    for old, new in zip_longest(then.to_pylist(), now.select(then.column_names).to_pylist(), fillvalue=no_row):
        if old != new:
            positions = {old.get("position"), new.get("position")} - {None}
            return "teams.csv" if not positions else "goalies.csv" if positions == {"G"} else "skaters.csv"
    return None


def _is_whole(file: Path, columns: Iterable[str]) -> bool:
    try:
        return set(columns) <= set(checked_columns(file, thorough=True))
    except InputError:
        return False
