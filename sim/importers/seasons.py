"""Which season is wanted, and which rows of each file belong to it."""

import datetime
import itertools
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from sim.files.game_columns import game_days
from sim.files.headers import column_option, squeezed
from sim.files.numbers import known_numbers
from sim.files.plan import Notes, Why
from sim.files.schedule import LONG_BREAK
from sim.files.table import Table, pick_one
from sim.importers.columns import GOALIE_TABLE
from sim.model.errors import InputError
from sim.model.values import full_year
from sim.model.words import option, shown

_SEASON = re.compile(r"(?<!\d)((?:19|20)\d\d|\d\d(?=[-–/]))(?:\s*[-–/_]?\s*(\d{4}|\d\d))?(?:[.,]0+)?(?!\d)", re.ASCII)
_YEAR_AND_A_BIT = datetime.timedelta(380)


@lru_cache(maxsize=256)
def first_year(season: str | None) -> int | None:
    """1974 for 1974-75, 74/75, 19741975, "1974-75 Regular Season" or 1974."""
    found = _SEASON.search(season or "")
    if not found or (len(found[1]) == 2 and not found[2]):
        return None
    year = full_year(int(found[1]))
    return year if not found[2] or str(year + 1).endswith(found[2]) else None


def season_name(year: int) -> str:
    return f"{year}-{(year + 1) % 100:02}"


def usual_spelling(season: str) -> str:
    year = first_year(season)
    return season_name(year) if year else season.strip()


@lru_cache(maxsize=256)
def _label(cell: str) -> str:
    """Such as 2023-24. A bare 2023 stays so, as it may be a season's first year or its last."""
    found, year = _SEASON.search(cell), first_year(cell)
    return cell.strip() if not found or not year else season_name(year) if found[2] else str(year)


def _is_bare(label: str) -> bool:
    return label.isdigit() and label == str(first_year(label))


def _season_of(day: datetime.date) -> str:
    return season_name(day.year - (day.month < 9))


class SeasonPicker:
    """Settles on one season for all the files, from the one wanted, the schedule's dates and the files' own columns."""

    def __init__(self, wanted: str | None, players: Sequence[Table], schedule: Table | None, notes: Notes):
        self._wanted, self._notes, self._schedule = _label(wanted) if wanted else "", notes, schedule
        self._dated: dict[str, str] = {}  # the season that the dates show each of the schedule's labels to mean
        self._schedule_seasons = self._seasons_by_date(schedule) if schedule else []
        self._first: tuple[Table, str] | None = None  # the first table that was found to hold the season, and its label
        self._players = players
        # A site's own number for the season, which its dates may not tell from the preseason's.
        sole = (held.pop() for table in players if len(held := set(_labels(table))) == 1)
        self._number = next((label for label in (self._wanted, *sole) if label and not first_year(label)), "")
        self.season = self._choose(players)

    def _choose(self, players: Sequence[Table]) -> str:
        by_date = set(self._schedule_seasons) - {""}
        if self._wanted:
            year = first_year(self._wanted)
            if year and _is_bare(self._wanted) and by_date == {season_name(year - 1)}:
                return season_name(year - 1)
            return self._dated.get(self._wanted) or usual_spelling(self._wanted)
        sole = [
            held.pop() for held in (*(set(_labels(table)) - {""} for table in players), set(by_date)) if len(held) == 1
        ]
        sole.sort(key=lambda label: (not first_year(label), _is_bare(label)))
        year = first_year(sole[0]) if sole else None
        if year and _is_bare(sole[0]) and season_name(year) not in by_date and season_name(year - 1) in by_date:
            return season_name(year - 1)
        return self._dated.get(sole[0]) or usual_spelling(sole[0]) if sole else ""

    def _seasons_by_date(self, table: Table) -> list[str]:
        labels, days = _labels(table), game_days(table, Notes(), mend=True)
        calendar_years = all(label == str(day.year) for label, day in zip(labels, days, strict=True) if day)
        if calendar_years and {1, 12} <= {day.month for day in days if day}:  # and so no seasons
            labels = [""] * len(labels)
        groups: dict[str, list[datetime.date]] = defaultdict(list)
        for label, day in zip(labels, days, strict=True):
            groups[label] += [day] if day else []
        for label, dates in groups.items():
            if label and dates and (_is_bare(label) or not first_year(label)):
                middle = statistics.median_low(dates)
                in_summer = _is_bare(label) and 5 <= middle.month <= 8
                self._dated[label] = usual_spelling(label) if in_summer else _season_of(middle)
        if any(labels) or not (dates := sorted(groups[""])):
            return [self._dated.get(label, label) for label in labels]
        over_a_summer = any(b - a > LONG_BREAK and _season_of(a) != _season_of(b) for a, b in itertools.pairwise(dates))
        if over_a_summer or dates[-1] - dates[0] > _YEAR_AND_A_BIT:
            return [_season_of(day) if day else "" for day in days]
        return [_season_of(statistics.median_low(dates))] * len(days)

    def games(self) -> Table:
        """The schedule's rows. One season's statistics may be played on another's schedule, with a warning."""
        assert self._schedule
        if self._number and self._number in (labels := _labels(self._schedule)):
            return self._schedule.only((label == self._number for label in labels), Why.OTHER_SEASON)
        lenient = "season" not in self._schedule or not self._wanted
        return self._rows(self._schedule, self._schedule_seasons, lenient)

    def teams(self, table: Table) -> Table:
        return self._rows(table, _labels(table), lenient=True)

    def players(self, table: Table) -> Table:
        return self._rows(table, _labels(table), lenient=False)

    def _rows(self, table: Table, labels: list[str], lenient: bool) -> Table:
        held = sorted(set(labels) - {""})
        if not held:
            return table
        choices = ", ".join(held)
        if not self.season and len(held) == 1:  # only the teams' file names one
            self.season = usual_spelling(held[0])
        if not self.season:
            column = table.columns.get("last_year", table.columns.get("season"))
            if column is None or len(set(_labels(table)) - {""}) != len(held):
                raise InputError(f"{table.path} holds several seasons; choose one with {option('season')}: {choices}")
            refusal = pick_one(table, column, "seasons", may_be_one=squeezed(table.labels[column]) == "year")
            raise InputError(f"{refusal.text}. For all the files at once, choose with {option('season')}: {choices}")
        label = self._find(table, labels, held)
        if label is None and len(held) == 1 and lenient:
            self._notes.warn(f"The statistics are for {self.season}, but {table.path.name} is for {held[0]}.")
            return table
        if label is None and len(held) == 1 and not self._wanted:
            other = self._first[0].path if self._first else "the schedule"
            raise InputError(
                f"{other} is for {self.season} but {table.path} is for {usual_spelling(held[0])}; "
                "use one season's files"
            )
        if label is None:
            raise InputError(f"{table.path} has no season {shown(self.season)}; it holds {choices}")
        self._first = self._first or (table, label)
        # Rows with no season stay only where they cannot belong to another.
        return table.only((own == label or (not own and len(held) == 1) for own in labels), Why.OTHER_SEASON)

    def _find(self, table: Table, labels: list[str], held: list[str]) -> str | None:
        """Which of a table's labels means the season."""
        if named := [label for label in held if label.casefold() in (self.season.casefold(), self._number.casefold())]:
            return named[0]
        if dated := [label for label in held if not first_year(label) and self._dated.get(label) == self.season]:
            if dated[1:]:
                raise pick_one(table, table.columns["season"], "seasons", may_be_one=False)
            return dated[0]
        year = first_year(self.season)
        if not year or not (years := [label for label in (str(year), str(year + 1)) if label in held]):
            return held[0] if len(held) == 1 and year and not first_year(held[0]) else None  # such as a site's own id
        if self._wanted in years:
            label, settled = self._wanted, self.season in self._schedule_seasons
        elif self._first and self._first[1] in years:
            return self._first[1]
        elif self._first and _is_bare(self._first[1]) and self.season not in self._schedule_seasons:
            return None
        elif len(years) == 1:
            label, settled = (
                years[0],
                self.season in self._schedule_seasons or (years[0] != str(year) and not self._wanted),
            )
        elif adds_up := self._year_that_adds_up(table, labels, years):
            label, settled = adds_up, True
        else:
            label, settled = years[0], False
        header = table.header("season")
        reading = f"In {table.path.name}, the season {label} is taken to be {self.season}."
        if not settled and label == str(year):
            reading += f" If that file names a season by its last year, add {column_option({header: 'last_year'})}."
        elif not settled:
            reading += (
                f" If that file names a season by its first year, it is {option('season', season_name(year + 1))}."
            )
        guessed = not settled and len(years) > 1 and self._wanted not in years
        (self._notes.warn if guessed else self._notes.say)(reading)
        return label

    def _year_that_adds_up(self, table: Table, labels: list[str], years: list[str]) -> str | None:
        """Of two bare years, the one that has another file's goals, or else the one that the schedule uses."""
        others = [(other, _labels(other)) for other in self._players if other is not table]
        others += [(self._schedule, self._schedule_seasons)] if self._schedule else []
        for other, its in reversed(others):
            scored = _goals(other.only(season == self.season for season in its) if len(set(its)) > 1 else other)
            gaps = {year: abs(_goals(table.only(own == year for own in labels)) - scored) for year in years}
            nearer, further = sorted(years, key=gaps.__getitem__)
            in_goal = GOALIE_TABLE in (table.kind, other.kind)
            blur = 2 + scored / 12 * (in_goal and gaps[nearer] > 0)  # goalies are not charged with empty nets
            if scored and gaps[nearer] <= scored / 30 and gaps[further] > 3 * gaps[nearer] + blur:
                return nearer
        return next((year for year in years if self._dated.get(year) == self.season), None)


def _labels(table: Table) -> list[str]:
    if "last_year" in table:
        labels = map(_label, table.texts("last_year"))
        return [season_name(int(label) - 1) if _is_bare(label) else label for label in labels]
    return list(map(_label, table.texts("season")))


def _goals(table: Table) -> float:
    keys = ["goals_against"] if table.kind is GOALIE_TABLE else ["goals", "home_goals", "visitor_goals"]
    return sum(sum(filter(None, known_numbers(table.texts(key)))) for key in keys)
