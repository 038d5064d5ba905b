"""Goals beside their exact odds (rule 14.7), and what the shots and shifts of detail = "plays" tell."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from sim.analysis.goals import TIME_AGAINST
from sim.analysis.players import QUALIFYING, SPLITS, Spread, how_many, people_on, season_lines
from sim.model.codes import NO_ODDS, NULL, PENALTY_SHOT, RESULTS, SHOTS, SIDES, STRENGTHS
from sim.model.errors import InputError, check_choice
from sim.model.tables import Columns, in_goals, where
from sim.model.words import RESUME
from sim.runs.claims import holds_a_season
from sim.runs.results import Results, Scan, Seasons, goals_in_play, ratio

SCORED, MISSED = RESULTS.index("GOAL"), RESULTS.index("MISS")
KINDS = (*SHOTS, "PS", "EN")
UNITS = {"forwards": ("lw_id", "c_id", "rw_id"), "defensemen": ("ld_id", "rd_id")}
PLACES = (*UNITS["forwards"], *UNITS["defensemen"])
ID_BITS = 16  # several skaters' ids make one number
ON_ICE = ("goals", "expected", "attempts")


def _shots(scan: Scan, columns: str) -> Iterator[Columns]:
    return (shots for _, shots in scan.with_games("shots", columns))


def shot_conversion(results: Results, strength: str | None = None, *, seasons: Seasons = None) -> pd.DataFrame:
    """By kind of `shot`: `attempts`, those `on_goal`, `goals` and `expected_goals`, and the last two for each attempt.

    Penalty shots ("PS") and chances at an empty net ("EN") are kinds of their own. `strength` is "EV", "PP" or "SH".
    """
    check_choice(strength or "EV", STRENGTHS[:PENALTY_SHOT], "there are no shots at the strength")
    totals = np.zeros((4, len(KINDS)))
    for shots in _shots(Scan(results, seasons), "shot strength goalie_id odds result"):
        shots = where(shots, shots["strength"] == STRENGTHS.index(strength)) if strength else shots
        apart = [shots["goalie_id"] == NULL, shots["strength"] == PENALTY_SHOT]
        kind = np.select(apart, [KINDS.index("EN"), KINDS.index("PS")], shots["shot"])
        figures = None, shots["result"] != MISSED, shots["result"] == SCORED, in_goals(shots["odds"])
        totals += [np.bincount(kind, figure, len(KINDS)) for figure in figures]
    attempts, on_goal, goals, expected = totals
    table = pd.DataFrame({"shot": KINDS, "attempts": attempts, "on_goal": on_goal, "goals": goals})
    table = table.astype(dict.fromkeys(table.columns[1:], int)).assign(expected_goals=expected)
    table = table.assign(conversion=ratio(goals, attempts), odds=ratio(expected, attempts))
    return table[attempts > 0].reset_index(drop=True)


def goals_above_expected(
    results: Results, by: str = "player", *, top: int | None = 10, seasons: Seasons = None
) -> pd.DataFrame:
    """By "player" or "team": mean `goals`, `expected_goals`, and the first less the second, `luck`, with its range.

    The `top` (None for all) are those with the most expected goals. Games played by hand are left out.
    """
    check_choice(by, SPLITS, "expected goals cannot be split by")
    scan = Scan(results, seasons)
    if by == "team":
        rows, parts = scan.teams[["team", "name"]], _teams_goals(scan)
    else:
        rows, person_of = people_on(scan.players[scan.players.position != "G"])
        lines = season_lines(scan, "skater", "goals expected_goals")
        parts = (part | {"who": person_of[part["player_id"]]} for part in lines)
    known = (_with_odds(scan, part) for part in parts)
    table = _mean_seasons(scan, rows, known, ("goals", "expected_goals"), luck=("goals", "expected_goals"))
    table = table[(table.goals != 0) | (table.expected_goals != 0)]
    return table.sort_values("expected_goals", ascending=False, kind="stable", ignore_index=True).iloc[: how_many(top)]


def _teams_goals(scan: Scan) -> Iterator[Columns]:
    columns = " ".join(f"{side} {side}_goals {side}_expected_goals" for side in SIDES)
    for games in scan.played_games(f"season ending {columns}"):
        sides = [(games["season"], games[at], goals_in_play(games, at), games[f"{at}_expected_goals"]) for at in SIDES]
        yield dict(zip(("season", "who", "goals", "expected_goals"), np.hstack(sides), strict=True))


def _with_odds(scan: Scan, rows: Columns) -> Columns:
    known = rows["expected_goals"] != NO_ODDS
    if not known.all() and not holds_a_season(scan.results.folder):
        raise InputError(
            f"{scan.results.folder} has no expected goals, as an older release played it; "
            f"to add them, use {RESUME} with the command that made it"
        )
    return where(rows | {"expected_goals": in_goals(rows["expected_goals"])}, known)


def _mean_seasons(
    scan: Scan, rows: pd.DataFrame, parts: Iterable[Columns], figures: Sequence[str], **gap: tuple[str, str]
) -> pd.DataFrame:
    """For each of the rows, a mean season of these figures; and then of one less another, with that gap's range."""
    ((name, (more, less)),) = gap.items()
    spread, totals = Spread(len(rows), 0.1), np.zeros((len(figures), len(rows)))
    for part in parts:
        totals += [np.bincount(part["who"], part[figure], len(rows)) for figure in figures]
        spread.add(spread.by_season(part["season"], part["who"], part[more] - part[less]))
    means = dict(zip(figures, totals / scan.seasons, strict=True))
    return rows.assign(**means, **{name: means[more] - means[less]}, **spread.columns())


def goals_saved(results: Results, *, top: int | None = 10, seasons: Seasons = None) -> pd.DataFrame:
    """The `top` goalies (None for all) by mean `goals_saved` above an average goalie, with its range across seasons.

    That is `average_goals_against`, which such a goalie would allow on the same shots, less `goals_against`. With the
    luck taken out it is `expected_saved`. The average is the run's own, so that over all goalies the last adds up to 0.
    """
    scan = Scan(results, seasons)
    rows, person_of = people_on(scan.players[scan.players.position == "G"])

    def faced() -> Iterator[Columns]:
        for shots in _shots(scan, "goalie_id odds average_odds result"):
            yield where(shots, shots["goalie_id"] != NULL)

    # The table's average goalie is never tired, and no rule file changes his shots.
    totals = sum((np.array([shots["odds"].sum(), shots["average_odds"].sum()]) for shots in faced()), np.zeros(2))
    scale = totals[0] / (totals[1] or 1)
    parts = (
        {
            "season": shots["season"],
            "who": person_of[shots["goalie_id"]],
            "shots_against": shots["result"] != MISSED,
            "goals_against": shots["result"] == SCORED,
            "expected_goals_against": in_goals(shots["odds"]),
            "average_goals_against": in_goals(shots["average_odds"]) * scale,
        }
        for shots in faced()
    )
    figures = "shots_against", "goals_against", "expected_goals_against", "average_goals_against"
    table = _mean_seasons(scan, rows, parts, figures, goals_saved=("average_goals_against", "goals_against"))
    earned = table.average_goals_against - table.expected_goals_against
    table.insert(table.columns.get_loc("goals_saved"), "expected_saved", earned)
    table = table[table.shots_against > 0]
    return table.sort_values("goals_saved", ascending=False, kind="stable", ignore_index=True).iloc[: how_many(top)]


def on_ice_rates(
    results: Results, strength: str = "EV", *, top: int | None = 10, seasons: Seasons = None
) -> pd.DataFrame:
    """A skater's `minutes` a season at "EV", "PP" or "SH", and both teams' rates per 60 of them while he is on.

    The rates are `goals_for`, `expected_for` and `attempts_for`, and the same against. They count empty nets, and no
    penalty shots. The `top` (None for all) have the best `expected_for` less `expected_against`. Those with under three
    tenths of the busiest skater's minutes come last.
    """
    scan = Scan(results, seasons)
    people, person_of = people_on(scan.players)
    totals = _on_ice(scan, strength, [(place,) for place in PLACES]).drop(0, errors="ignore")
    totals = totals.groupby(person_of[totals.index.to_numpy(int) - 1]).sum()
    table = people.join(_per_60(scan, totals), how="inner")
    regular, edge = table.minutes >= QUALIFYING * table.minutes.max(), table.expected_for - table.expected_against
    return table.iloc[np.lexsort([-edge, ~regular])].reset_index(drop=True).iloc[: how_many(top)]


def line_combinations(
    results: Results, of: str = "forwards", strength: str = "EV", *, top: int | None = 10, seasons: Seasons = None
) -> pd.DataFrame:
    """The lines of "forwards" or pairs of "defensemen" that play most, with the columns of `on_ice_rates`.

    The same men are one line however they stand. `name` has their last names, and `skaters` their whole ones.
    """
    check_choice(of, list(UNITS), "there are no combinations of")
    scan = Scan(results, seasons)
    rates = _per_60(scan, _on_ice(scan, strength, [UNITS[of]]))
    rates = rates.sort_values("minutes", ascending=False, kind="stable").iloc[: how_many(top)]
    places = (rates.index.to_numpy(np.int64)[:, None] >> ID_BITS * np.arange(len(UNITS[of]))) % (1 << ID_BITS) - 1
    names, teams = scan.players.name.to_list(), scan.players.team.to_list()
    units = [[card for card in unit if card != NULL] for unit in places.tolist()]
    who = {
        "name": [" – ".join(names[card].split()[-1] for card in unit) for unit in units],
        "team": [teams[unit[0]] for unit in units],
        "skaters": [", ".join(names[card] for card in unit) for unit in units],
    }
    return pd.DataFrame(who).join(rates.reset_index(drop=True))


def _on_ice(scan: Scan, strength: str, units: Sequence[Sequence[str]]) -> pd.DataFrame:
    """Seconds, and shots for and against, by who was in these places."""
    check_choice(strength, STRENGTHS[:PENALTY_SHOT], "there is no ice time at the strength")
    ours, places = STRENGTHS.index(strength), [place for unit in units for place in unit]
    shots_each_way = [f"{name}_{way}" for name in ON_ICE for way in ("for", "against")]
    totals = pd.DataFrame(columns=["seconds", *shots_each_way], dtype=float)

    def add(rows: Columns, prefix: str, figures: Columns) -> pd.DataFrame:
        keys = [_key([rows[prefix + place] for place in unit]) for unit in units]
        sums = pd.concat(pd.DataFrame(figures, dtype=float).groupby(key).sum() for key in keys)
        return pd.concat([totals, sums]).groupby(level=0).sum()

    for shots in _shots(scan, " ".join(["strength odds result", *places, *(f"opponent_{it}" for it in places)])):
        for way, prefix, wanted in (("for", "", ours), ("against", "opponent_", TIME_AGAINST[ours])):
            own = where(shots, shots["strength"] == wanted)
            figures = own["result"] == SCORED, in_goals(own["odds"]), np.ones(len(own["odds"]))
            totals = add(own, prefix, {f"{name}_{way}": it for name, it in zip(ON_ICE, figures, strict=True)})
    for _, shifts in scan.with_games("shifts", " ".join(["strength duration_s", *places])):
        own = where(shifts, shifts["strength"] == ours)
        totals = add(own, "", {"seconds": own["duration_s"]})
    return totals


def _key(ids: list[np.ndarray]) -> np.ndarray:
    """One number for the same skaters in any order. An empty place adds nothing."""
    return (1 << ID_BITS * np.arange(len(ids), dtype=np.int64)) @ (np.sort(ids, axis=0) + 1)


def _per_60(scan: Scan, totals: pd.DataFrame) -> pd.DataFrame:
    totals = totals[totals.seconds > 0]
    rates = 3600 * totals.drop(columns="seconds").div(totals.seconds, axis=0)
    return pd.concat([(totals.seconds / 60 / scan.seasons).rename("minutes"), rates], axis=1)
