"""A comparison folder: a run folder for each variant, and a manifest that says which are ours."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.model.setup import Setup
from sim.store.folder import RunFolder
from sim.store.locks import LOCK, STARTING, locked
from sim.store.manifests import Damaged, read_manifest, write_manifest

MANIFEST, TABLE, REPORT = "comparison.json", "comparison.parquet", "report.html"
MEND = "Use --resume with the command that made the comparison, which writes it again and keeps the runs"


class ComparisonFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def holds_a_comparison(self) -> bool:
        lost_its_manifest = (self.path / TABLE).is_file() and not RunFolder(self.path).holds_a_run()
        return (self.path / MANIFEST).is_file() or lost_its_manifest

    def manifest(self) -> dict[str, Any]:
        """`variants` has the baseline first. `stale` names the runs that an --overwrite has yet to remove."""
        file = self.path / MANIFEST
        manifest = read_manifest(file, {"complete": bool, "seasons": int, "variants": list, "stale": list}, MEND)
        names = manifest["variants"] + manifest["stale"]
        plain = all(isinstance(name, str) and name.strip(".") and Path(name).name == name for name in names)
        if not plain or len(manifest["variants"]) < 2:
            raise Damaged(file, "variants should be the names of two or more folders beside it", MEND)
        return manifest

    def write_manifest(self, variants: Mapping[str, Setup], stale: list[str], complete: bool = False) -> None:
        seasons = next(iter(variants.values())).settings.seasons
        write_manifest(self.path / MANIFEST, complete, seasons=seasons, variants=list(variants), stale=stale)

    def runs(self) -> list[RunFolder]:
        """The folder of each variant that is not waiting to be replaced."""
        try:
            manifest = self.manifest()
        except Damaged:
            return [RunFolder(path) for path in sorted(self.path.iterdir())]
        return [RunFolder(self.path / name) for name in manifest["variants"] if name not in manifest["stale"]]

    def has_run(self, name: str) -> bool:
        """Whether a variant's folder has a run in it, or the beginnings of one."""
        return RunFolder(self.path / name).held_a_run() or (self.path / name / STARTING).exists()

    def remove_run(self, name: str, successor: Setup | None) -> None:
        """What a user put in the folder stays. The marker lets a new run start beside it."""
        folder = self.path / name
        with locked(folder):
            (folder / STARTING).touch()
            RunFolder(folder).clear(successor)
        if not successor:
            (folder / STARTING).unlink()
            (folder / LOCK).unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()
