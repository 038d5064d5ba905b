"""A comparison's folder: a run folder for each variant, and a manifest that says which are ours."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from sim.files.writer import refuse_links, write_files
from sim.kernel.builds import check_house_rules
from sim.model.errors import InputError, Problems
from sim.model.setup import Setup
from sim.model.words import OUT, OVERWRITE, RESUME, shown
from sim.runs.claims import Damaged, OutputFolder, Stored, refuse_foreign, refuse_if_in_use
from sim.runs.folder import RunFolder
from sim.runs.runner import Unfinished, bytes_needed, check_it_is_the_same_run, check_room, claimed_run

TABLE = "comparison.parquet"


class ComparisonFolder(OutputFolder):
    noun = "comparison"
    keys: ClassVar = {"seasons": int, "variants": list, "stale": list}
    advice = f"Use {RESUME} with the command that made the comparison, which writes it again and keeps the runs"
    resuming_mends_it = True  # each run says what it is, so it can still be checked and used

    def holds_one(self) -> bool:
        lost_its_manifest = (self.path / TABLE).is_file() and not RunFolder(self.path).holds_a_run()
        return super().holds_one() or lost_its_manifest

    def has_results(self) -> bool:
        return any(run.has_results() for run in self.runs())

    def manifest(self) -> dict[str, Any]:
        """`variants` has the baseline first. `stale` names the runs that an --overwrite has yet to remove."""
        manifest = super().manifest()
        names = manifest["variants"] + manifest["stale"]
        plain = all(isinstance(name, str) and name.strip(".") and Path(name).name == name for name in names)
        if not plain or len(manifest["variants"]) < 2:
            raise Damaged(
                self.manifest_file, "variants should be the names of two or more folders beside it", self.advice
            )
        within = manifest.setdefault("within", {})
        if not isinstance(within, dict) or not all(type(size) is float and size > 0 for size in within.values()):
            raise Damaged(self.manifest_file, "within should give some metrics' margins", self.advice)
        return manifest

    def write_manifest(
        self,
        variants: Mapping[str, Setup],
        within: Mapping[str, float],
        stale: Sequence[str] = (),
        complete: bool = False,
    ) -> None:
        seasons = next(iter(variants.values())).settings.seasons
        self.mark(complete, seasons=seasons, variants=list(variants), stale=list(stale), within=within)

    def runs(self) -> list[RunFolder]:
        """The folder of each variant that is not waiting to be replaced."""
        try:
            manifest = self.manifest()
        except Damaged:
            return [RunFolder(path) for path in sorted(self.path.glob("*"))]
        return [RunFolder(self.path / name) for name in manifest["variants"] if name not in manifest["stale"]]


@contextmanager
def claimed_runs(
    variants: Mapping[str, Setup], within: Mapping[str, float], resume: bool, overwrite: bool
) -> Iterator[dict[str, Unfinished]]:
    """Each variant's run. The folder stays locked while the caller plays them, and writes what it finds."""
    folder = ComparisonFolder(next(iter(variants.values())).settings.out.parent)
    for setup in variants.values():
        check_house_rules(setup.house)
    # With margins to reach, nobody knows how many seasons there will be.
    plan = partial(_runs_to_replace, folder, variants, overwrite, not within)
    with folder.claimed(plan, resume, overwrite) as stale, ExitStack() as claims:
        folder.write_manifest(variants, within, stale)
        folder.remove_report()
        write_files(folder.path, {TABLE: None})
        for name in stale:
            successors = (setup for setup in variants.values() if _same(folder.path / name, setup.settings.out))
            RunFolder(folder.path / name).remove(next(successors, None))
        folder.write_manifest(variants, within)
        claim = partial(claimed_run, resume=True, overwrite=False, needs_room=False)
        yield {name: claims.enter_context(claim(setup)) for name, setup in variants.items()}


def _runs_to_replace(
    folder: ComparisonFolder, variants: Mapping[str, Setup], overwrite: bool, needs_room: bool, stored: Stored
) -> list[str]:
    """The variants on disk that must go first. It refuses what cannot be done, and changes nothing."""
    found = [name for name in variants if stored == {} and RunFolder(folder.path / name).has_results()]
    manifest = stored or {"variants": found, "stale": []}
    ours = [
        name
        for name in dict.fromkeys(manifest["variants"] + manifest["stale"])
        if RunFolder(folder.path / name).is_begun()
    ]
    stale = [name for name in ours if overwrite or name in manifest["stale"]]
    kept = [name for name in ours if name not in stale]
    refuse_links(folder.path, [*ours, *variants])
    for name in ours:
        RunFolder(folder.path / name).refuse_links()
        refuse_if_in_use(folder.path / name)
    if dropped := [name for name in kept if name not in variants]:
        raise InputError(
            f"cannot resume {folder.path}: it has a variant {shown(dropped[0])}, and this comparison has not; "
            f"put it back, or use {OVERWRITE}"
        )
    needed = 0
    with Problems() as problems:
        for name, setup in variants.items():
            run = RunFolder(setup.settings.out)
            with problems.gathered():
                if resuming := name in kept and run.holds_one():
                    check_it_is_the_same_run(run, setup)
                elif not any(_same(run.path, folder.path / old) for old in ours):
                    refuse_foreign(run.path, "comparison", f"rename the variant, or choose another {OUT}")
                needed += bytes_needed(setup, run.parts() if resuming else ())
    if needs_room:
        check_room(folder.path, needed, overwrite=bool(stale))
    return stale


def _same(one: Path, other: Path) -> bool:
    """Some systems do not tell `Chart` from `chart`."""
    return one.exists() and other.exists() and one.samefile(other)
