"""`make-league --from`: from league folders and a way to pick, to the new league."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from sim.batch.pool import Pool
from sim.batch.progress import progress_bar
from sim.cardmaker.draft.league import drafted_league
from sim.cardmaker.draft.picks import as_picked, roster_size, snake_draft
from sim.cardmaker.draft.pool import Prospect, prospects
from sim.files.league import read_league
from sim.files.rosters import read_picks
from sim.files.setups import setup_for
from sim.model.errors import InputError, shown
from sim.model.league import MAX_TEAMS, League
from sim.model.values import Unfit, whole
from sim.studies.worth import WorthStudy

WORTH_SEASONS = 120  # for each card; more would hardly change the order of the picks


def draft_league(
    folders: Sequence[Path], picked_by: Path | int, name: str, pool: Pool, quiet: bool, tell: Callable[[str], None]
) -> League:
    """`picked_by` is a sheet of rosters, or the number of teams for a snake draft."""
    leagues = {str(folder): read_league(str(folder)) for folder in folders}
    first, men = leagues[str(folders[0])], prospects(leagues)
    if isinstance(picked_by, Path):
        if not (picks := read_picks(picked_by)):
            raise InputError(f"{picked_by} lists no players")
        return drafted_league(as_picked(picks, men, tell), first, name, tell)
    try:
        teams = whole(2, MAX_TEAMS)(picked_by)
    except Unfit as fault:
        raise InputError(f"--draft {shown(picked_by)} {fault}") from None
    size = roster_size(teams, men, first)
    worth: dict[Prospect, float] = {}
    for league in leagues.values():
        worth |= _worth([man for man in men if man.league is league], league, pool, quiet)
    return drafted_league(snake_draft(teams, size, worth), first, name, tell)


def _worth(men: list[Prospect], league: League, pool: Pool, quiet: bool) -> dict[Prospect, float]:
    """The goals that each adds in a season, scaled to one game. A league's rule files are not run."""
    study = WorthStudy(replace(setup_for(league), house=()), WORTH_SEASONS)
    with progress_bar(f"Worth in {league.name}", study.leagues * study.seasons_each, quiet=quiet) as advance:
        goals = study.play(pool, advance).set_index("player_id").goals
    return {man: float(goals[man.player_ids].sum()) / league.season_games for man in men}
