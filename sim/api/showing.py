"""`sim.replay`, `sim.report`, `sim.export`, `sim.print_cards` and `sim.init`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.api.arguments import overrides
from sim.api.loading import Sweep, load
from sim.files.setups import read_setup
from sim.model.errors import InputError, a_path, whole_number
from sim.model.rosters import find_teams
from sim.model.words import counted
from sim.pages.report import write_comparison_report, write_run_report
from sim.pages.written import Written
from sim.replays.scoresheet import Scoresheet
from sim.runs.claims import holds_a_season
from sim.runs.results import Run
from sim.studies.comparison.comparison import Comparison


def replay(
    run: Run | Path | str, season: int = 1, game: int = 1, *, rolls: bool = False, trust_rules: bool = False
) -> Scoresheet:
    """Plays one game of a run again, and gives its scoresheet. With `rolls` it also tells every card and die."""
    from sim.replays.game import replay_game
    from sim.replays.house_log import deeds
    from sim.replays.scoresheet import scoresheet
    from sim.replays.transcript import transcript
    from sim.runs.pool import telling_of_compiles

    results = _one_run(_opened(run), "to replay a game")
    with telling_of_compiles():
        played = replay_game(results, whole_number("season", season), whole_number("game", game), trust_rules)
    told = (transcript(played), list(deeds(played))) if rolls else ()
    return Scoresheet(scoresheet(played), *told)


def report(
    run: Run | Comparison | Path | str,
    *,
    season: int | None = None,
    out: Path | str | None = None,
    overwrite: bool = False,
) -> Written:
    """Writes one page on a run or a comparison, to `out` or else to report.html in its folder."""
    results, page = _opened(run), None if out is None else a_path("out", out)
    if isinstance(results, Comparison) and season is None:
        return Written(write_comparison_report(results, page, overwrite))
    if holds_a_season(results.folder) and isinstance(results, Run):
        from sim.season.weekly import write_weekly_page

        results.chosen(_season(season))
        return Written(write_weekly_page(results, page, overwrite))
    return Written(write_run_report(_one_run(results, "for one season"), _season(season), page, overwrite))


def export(
    run: Run | Comparison | Path | str, out: Path | str, *, season: int | None = None, overwrite: bool = False
) -> Written:
    """Writes a run or a comparison for a spreadsheet: a workbook if `out` ends in .xlsx, or else a folder of CSV."""
    from sim.display.workbook import write_sheets
    from sim.reports.spreadsheet import comparison_sheets, sheets_of

    results, path, season = _opened(run), a_path("out", out), _season(season)
    sheets = comparison_sheets(results, season) if isinstance(results, Comparison) else sheets_of(results, season)
    return Written(path, write_sheets(sheets, path, overwrite))


def print_cards(
    league: Path | str,
    out: Path | str,
    *,
    teams: Iterable[str] | str = (),
    config: Path | str | None = None,
    settings: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> Written:
    """Lays out a league's charts, decks and cards as a page to print. `teams` are codes or names; all if none."""
    from sim.reports.cards import write_cards

    setup, page = read_setup(config, overrides(settings, league=league)), a_path("out", out)
    chosen = find_teams(setup.league, teams, "--team") or setup.league.teams
    write_cards(setup, chosen, page, overwrite)
    holds = f"the charts, both decks and {counted(len(chosen), 'team')}"
    return Written(page, said=f"Wrote {page}: {holds}. Print it from a browser, at 100%.")


def init(folder: Path | str) -> Written:
    """Writes starter configs, and a copy of the built-in league with every chart, ready to edit."""
    from sim.starter import write_starter_files

    path = a_path("folder", folder)
    names = write_starter_files(path)
    configs = ", ".join(name for name in names if "/" not in name)
    said = (
        f"Wrote to {path}:\n  {configs}\n"
        "  league/, with the teams and cards (for a spreadsheet), and every chart and deck in charts.toml\n"
        "The configs play that league, so what you change there changes the game."
    )
    return Written(path, [path / name for name in names], said)


def _opened(run: Run | Comparison | Path | str) -> Run | Comparison:
    opened = run if isinstance(run, Run | Comparison | Sweep) else load(a_path("run", run))
    if isinstance(opened, Sweep):
        raise InputError(f"{opened.folder} is a sweep, which has its own report.html and sweep.parquet; name a run")
    return opened


def _season(season: int | None) -> int | None:
    return None if season is None else whole_number("season", season)


def _one_run(results: Run | Comparison, purpose: str) -> Run:
    if isinstance(results, Comparison):
        example = results.folder / results.baseline
        raise InputError(f"{results.folder} is a comparison; {purpose} name one of its variants, as in {example}")
    return results
