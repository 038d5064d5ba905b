"""The league's teams, and which of them a code or name in any file means."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from sim.files.game_columns import without_marks
from sim.files.league import MAX_CODE
from sim.files.numbers import known_numbers
from sim.files.plan import Plan, Why
from sim.files.table import Table
from sim.importers import nhl
from sim.importers.nhl import team_key
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_TEAMS, Team
from sim.model.names import words_of
from sim.model.words import a_few, option, shown

_CODE = re.compile(r"[^\W_]{1,4}")
_TEAM_COLUMNS = ("team", "visitor", "home")
_MADE_CODE = 3  # letters


def read_teams(table: Table, used: Iterable[str]) -> list[Team]:
    """Where the table is the standings, each team's `real` has its points. `used` is how the skaters spell teams."""
    for key in table.columns.keys() & {"team", "name"}:
        table = table.with_cells(key, key, _unmarked(table.texts(key)))
    path, labels = table.path, zip(table.texts("team"), table.texts("name"), strict=True)
    points = {
        code or name: value for (code, name), value in zip(labels, known_numbers(table.texts("points")), strict=True)
    }
    rows = dict.fromkeys(zip(*map(table.names, ("team", "name", "conference", "division")), strict=True))
    table.check()
    teams: dict[str, Team] = {}
    spellings: dict[str, str] = {}  # "west" is the same conference as "West"
    with Problems() as problems:
        for code, name, conference, division in rows:
            label = code or name
            conference, division = (spellings.setdefault(team_key(group), group) for group in (conference, division))
            if label and team_key(label) in teams:
                problems.add(f"{path}: the team {shown(label)} is listed twice; keep one row")
            elif label:
                real = {} if (earned := points.get(label)) is None else {"points": earned}
                team = Team(team=label, name=name or code, conference=conference, division=division, real=real)
                teams[team_key(label)] = team
    if not teams:
        raise InputError(f"{path} lists no teams")
    _check_count(len(teams), path)
    # A team that has only a name takes the skaters' code for it, so that no made-up code can be another's.
    codes = {name: label for label, name in known_teams(used, list(teams.values())).items() if _CODE.fullmatch(label)}
    return _with_codes(
        [team if _has_code(team) else replace(team, team=codes.get(team.team, team.team)) for team in teams.values()]
    )


def _has_code(team: Team) -> bool:
    return bool(_CODE.fullmatch(team.team)) or (team.team != team.name and len(team.team) <= MAX_CODE)


def _unmarked(labels: list[str]) -> list[str]:
    """Without ranks and clinch marks. A number stays where it tells two teams apart, as in Hawks (2)."""
    alike = Counter(map(without_marks, set(labels)))
    return [
        label if alike[without_marks(label)] > 1 and re.search(r"\d", label) else without_marks(label)
        for label in labels
    ]


def with_names_for_ids(table: Table, teams: Table) -> Table:
    """Where a file has only the id that the table of teams gives a team."""
    rows = zip(*map(teams.texts, ("id", "team", "name")), strict=True)
    names = {key.removesuffix(".0"): code or name for key, code, name in rows if key}
    for key in table.columns.keys() & {"team" if "team" in table else "team_id", "visitor", "home"}:
        table = table.with_cells(key, key, (names.get(cell.removesuffix(".0"), cell) for cell in table.texts(key)))
    return table


def without_unpicked_teams(table: Table, others: Sequence[Table]) -> Table:
    """Picking one league's rows in some files also picks its teams in a file that has no such column."""
    kept = {label for other in others if other.picked_by for label in team_labels(other)}
    gone = {label for other in others for label in team_labels(replace(other, rows=other.unpicked))} - kept
    if table.picked_by or not gone:
        return table
    codes = known_teams(team_labels(table), [Team(team=label, name=label) for label in sorted(kept | gone)])
    rows = zip(*map(table.texts, _TEAM_COLUMNS), strict=True)
    return table.only((gone.isdisjoint(map(codes.get, row)) for row in rows), Why.NOT_PICKED)


def team_labels(table: Table) -> list[str]:
    return list(dict.fromkeys(cell for key in _TEAM_COLUMNS for cell in table.texts(key) if cell))


def teams_named(labels: list[str], path: Path, year: int | None) -> list[Team]:
    """The teams that a table's codes or names stand for."""
    _check_count(len(set(labels)) // 4, path)  # before any work; a team may have a few spellings
    labels = _unmarked(list(dict.fromkeys(labels)))
    in_nhl = nhl.is_nhl(set(labels))
    teams: dict[str, Team] = {}
    for label in labels:
        if club := nhl.find_club(label) if in_nhl else None:
            code = label.upper() if _CODE.fullmatch(label) and len(label) <= 3 else club.code
            name = "Utah Hockey Club" if (club.code, year) == ("UTA", 2024) else club.name
            teams.setdefault(club.code, Team(team=code, name=name))
        else:
            spelled = label.upper() if _CODE.fullmatch(label) and label.islower() else label
            known = teams.get(team_key(label))
            if not known or (_CODE.fullmatch(label) and not _CODE.fullmatch(known.team)):  # ALD is better than "ALD."
                teams[team_key(label)] = Team(team=spelled, name=spelled)
    _check_count(len(teams), path)
    return sorted(_with_codes(list(teams.values())), key=lambda team: team.team)


def _check_count(teams: int, path: Path) -> None:
    if teams > MAX_TEAMS:
        raise InputError(f"{path} is over the limit of {MAX_TEAMS} teams")


def made_codes(names: Sequence[str], taken: Iterable[str] = ()) -> Iterator[str]:
    """The first three letters; or, where teams share those, initials or a number. No code is another team's name."""
    words = [words_of(name) or ("t",) for name in names]
    starts = Counter("".join(each)[:_MADE_CODE] for each in words)
    used = {"out", *map(str.casefold, taken)}  # a move to OUT takes a man off his team
    for name, own in zip(names, words, strict=True):
        start, initials = "".join(own)[:_MADE_CODE], "".join(re.sub(r"(?<=\D).*", "", word) for word in own)[:6]
        tries = [start] * (starts[start] == 1) + [initials] * (len(initials) > 1)
        others = {other.casefold() for other in names if other != name}
        numbered = (f"{start[:2]}{number}" for number in count(1))
        code = next(code for group in (tries, numbered) for code in group if code not in used | others)
        used.add(code)
        yield code.upper()


def _with_codes(teams: list[Team]) -> list[Team]:
    """Gives a short code to each team that has only a name."""
    codes = {team.team for team in teams if _has_code(team)}
    made = made_codes([team.name for team in teams if team.team not in codes], codes)
    return [team if team.team in codes else replace(team, team=next(made)) for team in teams]


def with_nhl_divisions(teams: list[Team], year: int | None) -> list[Team]:
    """The NHL gets its conferences and divisions where they are known, unless it has been given others."""
    homes = nhl.divisions_of([club_of(team) for team in teams], year)
    if not homes or any(team.conference or team.division for team in teams):
        return teams
    return [replace(team, conference=home[0], division=home[1]) for team, home in zip(teams, homes, strict=True)]


def club_of(team: Team) -> nhl.Club | None:
    return nhl.find_club(team.name) or nhl.find_club(team.team)


def match_teams(labels: Iterable[str], teams: list[Team], plan: Plan) -> dict[str, str]:
    """The code of the team that each label means. Refuses, by name, those that fit no team or several."""
    distinct = list(dict.fromkeys(labels))
    _check_count(len(set(map(without_marks, distinct))) // 4, plan.path)
    plan.teams = codes = known_teams(distinct, teams)
    if strangers := [shown(label) for label in distinct if label not in codes]:
        spare = [team.team for team in teams if team.team not in codes.values()]
        raise InputError(
            f"{plan.path}: cannot match {a_few(strangers, 40)} to the league's teams "
            f"({'still unmatched: ' * bool(spare)}{a_few(spare or (team.team for team in teams), 40)}). "
            f"Spell teams alike in all the files, or give {option('teams')} a table of each one's code, name and id"
        )
    return codes


def known_teams(labels: Iterable[str], teams: list[Team]) -> dict[str, str]:
    """The code of the team that each label means, for those that fit just one."""
    own = {team_key(name) for team in teams for name in (team.team, team.name)}
    bare = {label: label if team_key(label) in own else without_marks(label) for label in dict.fromkeys(labels)}
    distinct = list(dict.fromkeys(bare.values()))[: 4 * MAX_TEAMS + 4]
    codes: dict[str, str] = {}
    for fits in (_same, _same_club, _abbreviates):
        # A loose likeness must not claim a team that this file has already spelled another way.
        free = [team for team in teams if fits is not _abbreviates or team.team not in codes.values()]
        fitting = {label: [team.team for team in free if fits(label, team)] for label in distinct if label not in codes}
        sure = {label: found[0] for label, found in fitting.items() if len(found) == 1}
        claims = list(sure.values())
        codes |= {label: code for label, code in sure.items() if fits is not _abbreviates or claims.count(code) == 1}
    return {label: codes[name] for label, name in bare.items() if name in codes}


def _same(label: str, team: Team) -> bool:
    # A team that moved in mid-season has both its names, with a slash between.
    return team_key(label) in map(team_key, (team.team, team.name, *team.name.split("/")))


def _same_club(label: str, team: Team) -> bool:
    club = nhl.find_club(label)
    return club is not None and club == club_of(team)


def _abbreviates(label: str, team: Team) -> bool:
    if nhl.find_club(label) and nhl.find_club(team.name) and team.name != team.team:
        return False  # two different NHL clubs
    return any(_short_for(label, known) or _short_for(known, label) for known in (team.team, team.name))


def _short_for(short: str, name: str) -> bool:
    """Such as MON, LCM or Canadiennes for Les Canadiennes de Montreal."""
    key, words = team_key(short), [team_key(word) for word in re.split(r"[\s/-]+", name) if word]
    initials = "".join(word[0] for word in words)
    starts = ("".join(words[first:]) for first in range(len(words[:8])))
    return len(key) > 1 and (initials.startswith(key) or any(start.startswith(key) for start in starts))
