"""`sim.tune`: the search for the smallest change to the rules that gives some wanted figures."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Unpack

from sim.files.config import Config
from sim.files.writer import write_whole
from sim.options import StudyOptions, takes_options
from sim.runs.claims import REPORT, OutputFolder, Stored
from sim.runs.pool import Pool
from sim.runs.report import report_file, write_report
from sim.studies.tuning.result import CONFIG, Tuned, Tuning


class TuningFolder(OutputFolder):
    noun, can_resume = "tuning", False

    def has_results(self) -> bool:
        return (self.path / CONFIG).is_file()

    def stored(self, resume: bool, overwrite: bool) -> Stored:
        """One that was stopped before it had an answer has nothing to lose."""
        was_stopped = self.holds_one() and not self.has_results() and not (self.path / REPORT).exists()
        return super().stored(resume, overwrite or was_stopped)


@takes_options
def tune(
    config: Path | str | None = None,
    *,
    targets: Mapping[str, float | str | tuple[float | None, float | None]],
    free: Iterable[str] | Mapping[str, Iterable[Any] | str | None],
    **options: Unpack[StudyOptions],
) -> Tuned:
    """Searches what is `free` for the smallest change that meets the targets, and writes it as OUT/tuned.toml.

    A target is a metric with a value or a range: `{"goals_per_game": (5.9, 6.1), "shootout_share": 0.06}`. If none
    can be found that meets them all, the result has `met` false, the nearest change, and the `obstacles`.
    """
    tuning = Tuning(Config(config, options, "results/tune"), targets, free)
    folder = TuningFolder(tuning.config.out)
    pool = Pool(options["workers"], options["scheduler"], meanwhile=["jinja2", "sim.display.plots"])
    with pool, folder.claimed(bool, overwrite=options["overwrite"]):
        if not folder.has_results():
            folder.mark(False, asked=tuning.asked())
        answer = tuning.answer(pool, options["quiet"])
        tuned, after = Tuned(answer, folder.path), answer.after
        scope = "The targets are met" if tuned.met else "The targets are not met"
        page = report_file("Tuning", scope, tuned.view(), [after.league], after.settings.seed)
        folder.mark(False)
        folder.remove_report()
        write_whole(tuned.config, tuning.as_config(answer))
        write_report(folder.path, page)
        folder.mark(True, **tuned.json(), asked=tuning.asked())
    return tuned
