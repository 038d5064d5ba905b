"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Config = Annotated[
    Path | None, Argument(help="A TOML file of settings. Without one, the defaults.", metavar="[CONFIG]")
]
RunFolder = Annotated[Path, Argument(help="A run folder.", metavar="RUN")]
RunOrComparison = Annotated[Path, Argument(help="A run's folder, or a comparison's.", metavar="RUN")]
Seasons = Annotated[int | None, Option("--seasons", metavar="N", help="How many seasons to play (100).")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="The same seed gives the same dice (1).")]
League = Annotated[str | None, Option("--league", metavar="DIR", help="A league folder, or builtin.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Where to write (results/<config's name>).")]
Workers = Annotated[int | None, Option("--workers", metavar="N", help="How many cores to use (all).")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, as in tcp://host:8786.")
]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting, as in rules.shootout=chart. Repeatable.")
]
Resume = Annotated[bool, Option("--resume", help="Finish a stopped run, or extend one with a larger --seasons.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what an earlier run wrote to the folder.")]
Quiet = Annotated[bool, Option("--quiet", help="Print only errors.")]
TrustRules = Annotated[
    bool, Option("--trust-rules", help="Run the Python house rules that came with a league or a run. Read them first.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]


def settings_from(assignments: list[str] | None) -> dict[str, Any]:
    from sim.files.config import parse_assignment

    return dict(map(parse_assignment, assignments or ()))
