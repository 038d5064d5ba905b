"""`make-league --from`: from league folders and a way to pick, to the new league."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from sim.cardmaker.picks import Prospect, Rosters, as_picked, prospects, roster_size, snake_draft
from sim.files.config import setup_for
from sim.files.league import read_league
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_PLAYERS_A_TEAM, MAX_TEAMS, Goalie, League, Skater, Team
from sim.model.names import words_of
from sim.model.rosters import FEWEST, group_of
from sim.model.values import Unfit, whole
from sim.model.words import option, shown
from sim.runs.pool import Pool, progress_bar
from sim.studies.worth import WorthStudy

STEADY_GAMES = 10  # added to a man's games, so that a few lucky ones do not put him on the first line
LONGEST_CODE = 3

WORTH_SEASONS = 120  # for each card; more would hardly change the order of the picks


def drafted_league(rosters: Rosters, first: League, name: str, tell: Callable[[str], None]) -> League:
    """It has the `first` league's rules, charts, points and lineup size. `tell` hears of teams with a short bench."""
    _check(rosters, first, tell)
    everyone = [man for roster in rosters.values() for man in roster]
    seasons = Counter(man.card.person for man in everyone)
    teams = tuple(Team(team=code, name=team) for team, code in zip(rosters, _codes(list(rosters)), strict=True))
    folders = list(dict.fromkeys(man.folder for man in everyone))
    cards: list[Any] = []
    for team in teams:
        own = [_signed(man, team.team, seasons[man.card.person] > 1, folders) for man in rosters[team.name]]
        cards += [
            *_ranked([card for card in own if isinstance(card, Skater)]),
            *(c for c in own if isinstance(c, Goalie)),
        ]
    cards = [replace(card, real={}) for card in cards]
    season = {key: value for key, value in first.settings.get("season", {}).items() if key in ("points", "games")}
    if len(teams) * season.get("games", first.season_games) % 2:  # 14.5
        season["games"] = season.get("games", first.season_games) + 1
    return replace(
        first,
        name=name,
        teams=teams,
        skaters=tuple(card for card in cards if isinstance(card, Skater)),
        goalies=tuple(card for card in cards if isinstance(card, Goalie)),
        schedule=(),
        fitted_under=first.fitted_under if all(m.league.fitted_under == first.fitted_under for m in everyone) else None,
        settings={**first.settings, "season": {**season, "playoffs": "league"}},
        notice="\n\n".join(filter(None, dict.fromkeys(man.league.notice for man in everyone))),
    )


def _check(rosters: Mapping[str, Sequence[Prospect]], first: League, tell: Callable[[str], None]) -> None:
    if not 2 <= len(rosters) <= MAX_TEAMS:
        raise InputError(f"a league has 2 to {MAX_TEAMS} teams, and these rosters have {len(rosters)}")
    with Problems() as problems:
        for team, roster in rosters.items():
            has = Counter(group_of(man.card) for man in roster)
            for group, fewest in FEWEST.items():
                if has[group] < fewest:
                    problems.add(f"{team} has a short roster, with {has[group]} {group}; a team needs {fewest}")
                elif has[group] < (places := getattr(first, group) if group != "goalies" else 0):
                    tell(f"{team} has {has[group]} {group} where {places} may dress, so it plays with a short bench")
            if len(roster) > MAX_PLAYERS_A_TEAM:
                problems.add(f"{team} has {len(roster)} players; the limit is {MAX_PLAYERS_A_TEAM}")


def _codes(names: list[str]) -> Iterator[str]:
    """The first three letters; or, where teams share those, initials or a number. No code is another team's name."""
    words = [words_of(name) or ("t",) for name in names]
    starts, used = Counter("".join(each)[:LONGEST_CODE] for each in words), set[str]()
    for name, own in zip(names, words, strict=True):
        start, initials = "".join(own)[:LONGEST_CODE], "".join(re.sub(r"(?<=\D).*", "", word) for word in own)[:6]
        tries = [start] * (starts[start] == 1) + [initials] * (len(initials) > 1)
        others = {other.casefold() for other in names if other != name}
        numbered = (f"{start[:2]}{number}" for number in count(1))
        code = next(code for group in (tries, numbered) for code in group if code not in used | others | {"out"})
        used.add(code)
        yield code.upper()


def _signed(man: Prospect, team: str, in_other_seasons: bool, folders: list[str]) -> Skater | Goalie:
    card = replace(man.card, team=team)
    if in_other_seasons:
        person = f"{card.person} (league {folders.index(man.folder) + 1})"
        return replace(card, name=f"{card.name} ({man.league.name})", person=person[-150:])
    return card


def _ranked(skaters: list[Skater]) -> list[Skater]:
    """By real points a game, and by real power-play points. Cards with no real figures go by Offense and old rank."""

    def a_game(skater: Skater, *figures: str) -> float:
        known = [figure for figure in figures if all(figure in each.real for each in skaters)]
        return sum(skater.real[figure] for figure in known) / (skater.real.get("games", skater.games) + STEADY_GAMES)

    def ranks(figures: tuple[str, ...], old_rank: str) -> list[int]:
        claims = [
            (-a_game(each, *figures), -a_game(each, "goals", "assists"), -each.offense, getattr(each, old_rank), number)
            for number, each in enumerate(skaters)
        ]
        return [sorted(claims).index(claim) + 1 for claim in claims]

    depths = zip(skaters, ranks((), "depth"), ranks(("pp_goals", "pp_assists"), "pp_depth"), strict=True)
    ranked = [replace(skater, depth=depth, pp_depth=pp_depth) for skater, depth, pp_depth in depths]
    return sorted(ranked, key=lambda skater: skater.depth)


def draft_league(
    folders: Sequence[Path], picked_by: Path | int, name: str, pool: Pool, quiet: bool, tell: Callable[[str], None]
) -> League:
    """`picked_by` is a sheet of rosters, or the number of teams for a snake draft."""
    leagues = {str(folder): read_league(str(folder)) for folder in folders}
    first, men = leagues[str(folders[0])], prospects(leagues)
    if isinstance(picked_by, Path):
        return drafted_league(as_picked(picked_by, men, tell), first, name, tell)
    try:
        teams = whole(2, MAX_TEAMS)(picked_by)
    except Unfit as fault:
        raise InputError(f"{option('draft')} {shown(picked_by)} {fault}") from None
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
