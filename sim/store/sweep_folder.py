"""A sweep's folder: its manifest, and for each point its running totals or a whole run."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sim.files.writing import refuse_links, write_files
from sim.store.comparison_folder import REPORT, ComparisonFolder
from sim.store.manifests import read_manifest

MANIFEST, TABLE, POINTS = "sweep.json", "sweep.parquet", "points"
_KEYS = {"complete": bool, "engine": str, "vary": dict, "inputs": list, "metrics": list, "notes": list}
_KEYS |= {"settings.seasons": int, "settings.seed": int, "league.name": str, "notices": list}


class SweepFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def holds_a_sweep(self) -> bool:
        return (self.path / MANIFEST).is_file()

    def manifest(self) -> dict[str, Any]:
        return read_manifest(self.path / MANIFEST, _KEYS)

    def run_of(self, point: int) -> Path:
        return self.path / POINTS / str(point)

    def totals(self, point: int) -> dict[str, np.ndarray] | None:
        """None if they are missing or damaged, since the point can be played again."""
        try:
            return dict(np.load(io.BytesIO((self.path / POINTS / f"{point}.npz").read_bytes())))
        except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
            return None

    def write_totals(self, point: int, arrays: Mapping[str, Any]) -> None:
        content = io.BytesIO()
        np.savez_compressed(content, **arrays)
        write_files(self.path, {f"{POINTS}/{point}.npz": content.getvalue()})

    def remove_results(self) -> None:
        write_files(self.path, {TABLE: None, REPORT: None})

    def remove_points(self) -> None:
        """What a user put among them stays."""
        refuse_links(self.path, [POINTS])
        runs = ComparisonFolder(self.path / POINTS)
        for path in runs.path.glob("*"):
            if re.fullmatch(r"\d+\.npz", path.name):
                path.unlink()
            elif path.name.isdigit() and runs.has_run(path.name):
                refuse_links(runs.path, [path.name])
                runs.remove_run(path.name, None)
