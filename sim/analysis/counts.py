"""The counts that metrics are made of, for each season of some rows."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from sim.analysis.metrics import ONE_A_SEASON, Metric
from sim.analysis.odds import IN_DOUBT, SAVE_RATINGS, SHOT_RATINGS, first_rolls
from sim.analysis.players import games_missed
from sim.model import codes
from sim.model.house import event_names
from sim.model.league import Goalie, League, Skater, once_for_the_same_tuples
from sim.model.settings import Rules
from sim.model.setup import Setup
from sim.model.tables import Columns, table_names, where
from sim.model.values import STAR_SPELLINGS
from sim.runs.results import Scan, goals_in_play, were_played

Rows = Mapping[str, Any]  # whole seasons, in order: by table and then by column, as the kernel gives them
Counts = dict[str, np.ndarray]  # by name, a number for each season

BOTH_TEAMS = ("shots", "pp_chances", "pp_goals", "sh_goals", "pim")
TEAM_LINES = " ".join(f"home_{name} visitor_{name}" for name in ("goals", *BOTH_TEAMS))
SPREAD_UNITS = 1000  # to a point. Counts are whole, so that their sums are the same however the seasons are cut
LUCK_UNITS = 100  # to a goal, likewise
FIVE_MINUTES_LEFT = 3 * codes.PERIOD_SECONDS - 5 * 60
# All that is read of each table.
COLUMNS = {
    "games": f"season game playoff_round ending home visitor {TEAM_LINES} home_expected_goals visitor_expected_goals",
    "standings": "team points league_rank playoff_round champion",
    "attempts": "season game kind number shooter_id goalie_id approach goal",
    "injuries": "season game team player_id games_out",
    "goals": "season game period time_s team",
    "skater_seasons": "games",
    "goalie_games": "season game player_id started fatigued began_fatigued",
    "house_events": "season event count playoff_count",
}
# Enough for the rates of games, and for how many attempts score. It takes half as long to read and count.
FEWER_COLUMNS = {"games": f"season playoff_round ending {TEAM_LINES}", "attempts": "season game kind goal"}


def stored_rows(scan: Scan, columns: Mapping[str, str] = COLUMNS) -> Iterator[Rows]:
    """A stored run's rows, a part at a time. A table that the run has not is left out."""
    kept = [table for table in columns if table in table_names(scan.results.detail)]
    parts = zip(*(scan.parts(table, columns[table]) for table in kept), strict=True)
    return _read_ahead(dict(zip(kept, part, strict=True)) for part in parts)


def _read_ahead(parts: Iterator[Rows]) -> Iterator[Rows]:
    """Another core reads the next part while this one is counted."""
    with ThreadPoolExecutor(1) as reader:
        reading: Future[Rows | None] = reader.submit(next, parts, None)
        while (part := reading.result()) is not None:
            reading = reader.submit(next, parts, None)
            yield part


def count_seasons(setup: Setup, rows: Rows, columns: Mapping[str, str] = COLUMNS) -> Counts:
    """Every count that these columns allow. `games` must be among the tables."""
    tables = {
        table: {name: rows[table][name] for name in names.split()} for table, names in columns.items() if table in rows
    }
    seasons = _Seasons(setup, tables["games"])
    counts: Counts = {}
    for table, own in tables.items():
        counts |= _COUNTERS[table](seasons, own)
    return counts


def ratios_of(metrics: Collection[Metric], counts: Counts) -> np.ndarray:
    """By season and metric: what is divided, what it is divided by, and the luck that went into the first.

    0 over 0 is what cannot be measured.
    """
    ratios = np.zeros((len(counts["games"]), len(metrics), 3))
    for place, metric in enumerate(metrics):
        # Where a house rule is not played, its events do not happen.
        if metric.below in counts and (metric.above in counts or metric.group == "house"):
            ratios[:, place, 0], ratios[:, place, 1] = counts.get(metric.above, 0), counts[metric.below]
            ratios[:, place, 2] = counts.get(f"luck:{metric.above}", 0)
    return ratios


def tables_behind(metrics: Collection[Metric], setup: Setup, rows: Rows) -> tuple[str, ...]:
    """The tables that these metrics are counted from. `rows` is any season, with all the `COLUMNS`."""
    wanted = {name for metric in metrics for name in (metric.above, metric.below)}
    seasons = _Seasons(setup, rows["games"])
    needed = (table for table, count in _COUNTERS.items() if wanted & count(seasons, rows[table]).keys())
    return tuple(dict.fromkeys(["games", "house_events", *needed]))


def luck_in(games: Columns, side: str) -> np.ndarray:
    """A side's goals less its expected goals in each game, out of SURE_THING.

    Its mean is 0 under any rule (14.7). So it may also be taken as 0 where it is not known, as in an older run.
    """
    expected = games[f"{side}_expected_goals"]
    return np.where(expected == codes.NO_ODDS, 0, goals_in_play(games, side) * codes.SURE_THING - expected)


class _Seasons:
    """The seasons that are being counted. All have the same regular-season schedule."""

    def __init__(self, setup: Setup, games: Columns) -> None:
        self.setup, self.games = setup, games
        self.last_game = len(setup.kept) + len(setup.to_play)
        self.numbers = games["season"][np.diff(games["season"], prepend=0) != 0]

    def first_season(self) -> Columns:
        games = where(self.games, slice(self.last_game))
        return where(games, were_played(games))

    def playoff_games(self) -> Columns:
        return where(self.games, np.flatnonzero(self.games["playoff_round"]))

    def regular(self, rows: Columns) -> Columns:
        return where(rows, rows["game"] <= self.last_game)

    def totals(self, rows: Columns, values: Mapping[str, np.ndarray]) -> Counts:
        """Each of these has a value for every row, and is added up by season."""
        firsts = np.searchsorted(rows["season"], self.numbers)
        with_rows = np.diff(firsts, append=len(rows["season"])) > 0
        sums = np.zeros((len(values), len(firsts)))
        for own, by_row in zip(sums, values.values(), strict=True):
            own[with_rows] = np.add.reduceat(by_row, firsts[with_rows], dtype=np.int64)
        return dict(zip(values, sums, strict=True))


def _games(seasons: _Seasons, games: Columns) -> Counts:
    played = were_played(games)
    ending, home, visitor = games["ending"], goals_in_play(games, "home"), goals_in_play(games, "visitor")
    in_a_game = {
        "games": played,
        "goals": home + visitor,
        **{name: games[f"home_{name}"] + games[f"visitor_{name}"] for name in BOTH_TEAMS},
        "home_wins": games["home_goals"] > games["visitor_goals"],
        "past_regulation": ending != codes.REGULATION,
        "overtimes": (ending != codes.REGULATION) & (seasons.setup.settings.rules.overtime_cards > 0),
        "shootouts": ending == codes.SHOOTOUT,
        "ties": ending == codes.TIE,
        "one_goal_games": abs(games["home_goals"] - games["visitor_goals"]) == 1,
        "shutouts": (home == 0) | (visitor == 0),
    }
    counts = seasons.totals(games, {name: values * played for name, values in in_a_game.items()})
    return counts | _luck(seasons, games, played) if "home_expected_goals" in games else counts


def _luck(seasons: _Seasons, games: Columns, played: np.ndarray) -> Counts:
    """For each count that goals have a say in, the luck that bears on it most."""
    home, visitor = luck_in(games, "home") * played, luck_in(games, "visitor") * played
    edge, teams = home - visitor, seasons.setup.league.teams
    luck = seasons.totals(games, {"goals": home + visitor, "home_wins": edge})
    luck["pp_goals"] = luck["shutouts"] = luck["goals"]
    row, size = np.searchsorted(seasons.numbers, games["season"]) * len(teams), len(seasons.numbers) * len(teams)
    net = np.bincount(row + games["home"], edge, size) - np.bincount(row + games["visitor"], edge, size)
    for team, own in zip(teams, net.reshape(-1, len(teams)).T, strict=True):
        luck[f"points:{team.team}"] = luck[f"rank:{team.team}"] = own
    return {f"luck:{name}": in_luck_units(own) for name, own in luck.items()}


def in_luck_units(luck: np.ndarray) -> np.ndarray:
    return np.rint(luck * (LUCK_UNITS / codes.SURE_THING))


def _goals(seasons: _Seasons, goals: Columns) -> Counts:
    """How the lead went. It is the home team's."""
    games = seasons.games
    firsts = np.searchsorted(games["season"], seasons.numbers)
    goals_a_season = np.diff(np.searchsorted(goals["season"], seasons.numbers), append=len(goals["season"]))
    at = np.repeat(firsts - 1, goals_a_season) + goals["game"]
    step, opens = np.where(goals["team"] == games["home"][at], 1, -1), np.diff(at, prepend=-1) != 0
    # The lead changes hands when the team that has just drawn level scores again.
    takes_over = (_running(step, opens) == step) & (step == np.roll(step, 1)) & ~opens
    clock = (goals["period"] - 1) * codes.PERIOD_SECONDS + goals["time_s"]
    lead_changes, after_two, late = (
        np.bincount(at, values, len(games["season"])).astype(int)
        for values in (takes_over, step * (goals["period"] <= 2), step * (clock < FIVE_MINUTES_LEFT))
    )
    in_a_game = {
        "lead_changes": lead_changes,
        "led_after_two": after_two != 0,
        "comebacks": after_two * (games["home_goals"] - games["visitor_goals"]) < 0,
        "close_finishes": abs(late) <= 1,
    }
    played = were_played(games)
    return seasons.totals(games, {name: values * played for name, values in in_a_game.items()})


def _running(steps: np.ndarray, opens: np.ndarray) -> np.ndarray:
    """The sum so far, begun afresh at each row that `opens` a game."""
    total, firsts = steps.cumsum(), np.flatnonzero(opens)
    return total - np.repeat((total - steps)[firsts], np.diff(firsts, append=len(steps)))


def _standings(seasons: _Seasons, standings: Columns) -> Counts:
    teams = seasons.setup.league.teams
    points, ranks, rounds, champion = (
        by_team(standings, column, len(teams)) for column in ("points", "league_rank", "playoff_round", "champion")
    )
    counts: Counts = {
        "teams": np.full(len(points), len(teams)),
        "points": points.sum(axis=1),
        "spread": np.rint(SPREAD_UNITS * points.std(axis=1)),
        "spread_units": np.full(len(points), SPREAD_UNITS),
        ONE_A_SEASON: champion.sum(axis=1),
        "best_team_titles": (champion * (ranks == 1)).sum(axis=1),
        **_playoffs(seasons, ranks),
    }
    for place, team in enumerate(teams):
        own = {"seasons": np.ones(len(points)), "points": points[:, place], "rank": ranks[:, place]}
        own |= {"playoffs": rounds[:, place] > 0, "titles": champion[:, place]}
        counts |= {f"{name}:{team.team}": values for name, values in own.items()}
    return counts


def _playoffs(seasons: _Seasons, ranks: np.ndarray) -> Counts:
    """`ranks` is by season and team. A series is an upset if it is won by the team that was lower in the league."""
    games = seasons.playoff_games()
    season = np.searchsorted(seasons.numbers, games["season"])
    home_rank, visitor_rank = ranks[season, games["home"]], ranks[season, games["visitor"]]
    series = np.column_stack([season, games["playoff_round"], np.minimum(home_rank, visitor_rank)])
    is_last = np.zeros(len(series), bool)
    is_last[len(series) - 1 - np.unique(series[::-1], axis=0, return_index=True)[1]] = True
    lower_won = (games["home_goals"] > games["visitor_goals"]) == (home_rank > visitor_rank)
    in_a_game = {
        "playoff_games": games["playoff_round"] > 0,
        "playoff_goals": games["home_goals"] + games["visitor_goals"],
        "playoff_overtimes": games["ending"] != codes.REGULATION,
        "series": is_last,
        "upsets": is_last & lower_won,
    }
    return seasons.totals(games, in_a_game)


def by_team(standings: Columns, column: str, teams: int) -> np.ndarray:
    """A column of the standings, with a row for each season and the teams in the league's order."""
    order = standings["team"].reshape(-1, teams).argsort(axis=1)
    return np.take_along_axis(standings[column].reshape(-1, teams), order, axis=1)


def _attempts(seasons: _Seasons, attempts: Columns) -> Counts:
    regular, counts = attempts["game"] <= seasons.last_game, {}
    if "number" in attempts:
        counts = _shootouts(seasons, where(attempts, np.flatnonzero(regular & (attempts["kind"] == codes.IN_SHOOTOUT))))
    for code, kind in enumerate(codes.ATTEMPTS):
        own = where(attempts, np.flatnonzero(regular & (attempts["kind"] == code)))
        in_a_try = {"tries": own["kind"] == code, "goals": own["goal"] == 1}
        in_a_try |= _breakdowns(seasons.setup.league, own) if "shooter_id" in own else {}
        counts |= {f"{kind}_{name}": values for name, values in seasons.totals(own, in_a_try).items()}
    return counts


def _shootouts(seasons: _Seasons, attempts: Columns) -> Counts:
    number, rounds = attempts["number"], seasons.setup.settings.rules.shootout_rounds
    opens, goes_first = number == 1, number % 2 == 1
    lead, shootout = _running(np.where(goes_first, 1, -1) * attempts["goal"], opens), opens.cumsum() - 1
    winner_behind = ~goes_first & (lead * lead[np.roll(opens, -1)][shootout] < 0)
    in_a_try = {
        "shootout_rounds": goes_first,
        "full_shootouts": number == 2 * rounds,
        "long_shootouts": number == 2 * rounds + 1,
        "shootout_comebacks": opens & (np.bincount(shootout, winner_behind)[shootout] > 0),
    }
    return seasons.totals(attempts, in_a_try | _first_rolls(seasons.setup, attempts))


def _first_rolls(setup: Setup, attempts: Columns) -> Columns:
    """The base rules' rolls are not stored, so all 36 that the shooter could have had are counted."""
    if any("one_on_one" in file.points for file in setup.house):
        return {}  # its own dice may decide
    rules, skaters = setup.settings.rules, setup.league.skaters
    if rules.shootout == "chart":
        rolls = 36 * np.eye(3, dtype=int)[_after_the_approach(setup, attempts)]
    else:
        shooters, which = np.unique(attempts["shooter_id"], return_inverse=True)
        rolls = np.array([first_rolls(skaters[shooter], rules) for shooter in shooters], int).reshape(-1, 3)[which]
    return dict(
        zip(("easy_saves", "easy_goals", "in_doubt", "first_rolls"), (*rolls.T, rolls.sum(axis=1)), strict=True)
    )


def _after_the_approach(setup: Setup, attempts: Columns) -> np.ndarray:
    """A deke or a shot is in doubt, unless the outcome chart has a sure goal or a sure save for the pair."""
    stars, _ = _ratings(setup.league.skaters, setup.league.goalies)
    chart = np.array([setup.charts["outcome"][STAR_SPELLINGS[save]] for save in SAVE_RATINGS])
    rows, columns = (
        np.searchsorted(ratings, stars[attempts[who]])
        for ratings, who in ((SAVE_RATINGS, "goalie_id"), (SHOT_RATINGS, "shooter_id"))
    )
    by_cell = np.select([chart == 0, chart == 6], [codes.EASY_SAVE, codes.EASY_GOAL], IN_DOUBT)
    return np.where(attempts["approach"] >= codes.DEKE, by_cell[rows, columns], attempts["approach"])


def _breakdowns(league: League, attempts: Columns) -> Columns:
    """Of each attempt: whose it was, and how he came in."""
    stars, defenseman = _ratings(league.skaters, league.goalies)
    shooter, scored = attempts["shooter_id"], attempts["goal"] == 1
    shot, save = stars[shooter], stars[attempts["goalie_id"]]
    whose = {"defensemen": defenseman[shooter]}
    whose |= {f"shot:{rating:g}": shot == rating for rating in SHOT_RATINGS}
    whose |= {f"save:{rating:g}": save == rating for rating in SAVE_RATINGS}
    in_a_try = {f"tries_{who}": theirs for who, theirs in whose.items()}
    in_a_try |= {f"goals_{who}": theirs & scored for who, theirs in whose.items()}
    in_a_try |= {name: attempts["approach"] == code for code, name in enumerate(codes.APPROACHES)}
    return in_a_try | {"approaches": attempts["approach"] != codes.NULL}


@once_for_the_same_tuples
def _ratings(skaters: Sequence[Skater], goalies: Sequence[Goalie]) -> tuple[np.ndarray, np.ndarray]:
    """By player_id: his SHOT or SHOT SAVE stars, and whether he is a defenseman."""
    stars = [*(card.shot_stars for card in skaters), *(card.save_stars for card in goalies)]
    return np.array(stars), np.array([skater.is_defenseman for skater in skaters])


def _injuries(seasons: _Seasons, every_injury: Columns) -> Counts:
    injuries, setup = seasons.regular(every_injury), seasons.setup
    each = {"injuries": injuries["game"] > 0, "games_lost": games_missed(seasons.first_season(), injuries)}
    teams_playing = np.full(len(seasons.numbers), len(setup.league.teams) * bool(setup.to_play))
    return seasons.totals(injuries, each) | {"teams_playing": teams_playing}


def _skaters(seasons: _Seasons, skaters: Columns) -> Counts:
    games = skaters["games"].reshape(len(seasons.numbers), -1)[:, regulars(seasons.setup.league)]
    count = games.shape[1] * bool(seasons.setup.to_play)
    return {"regulars_games": games.sum(axis=1), "regulars": np.full(len(games), count)}


def regulars(league: League) -> list[int]:
    """By player_id: each team's best by Depth, as many as dress, less those who have only part of the season."""
    groups: dict[tuple[str, bool], list[tuple[int, Skater]]] = defaultdict(list)
    for player_id, card in sorted(enumerate(league.skaters), key=lambda each: each[1].depth):
        group = groups[card.team, card.is_defenseman]
        if not card.sits_out and len(group) < (league.defensemen if card.is_defenseman else league.forwards):
            group.append((player_id, card))
    best = (each for group in groups.values() for each in group)
    return sorted(player_id for player_id, card in best if card.first_game is None and card.last_game is None)


def why_made_up(rules: Rules) -> str:
    """What becomes of the games that injured skaters miss."""
    if not rules.skater_usage:
        return "With rules.skater_usage off, the best always dress, so no game is made up."
    if rules.injured_games_stay_lost:
        return "With rules.injured_games_stay_lost no game is made up, and spares fill in where they can."
    return (
        "Rule 2.1 has a skater make up missed games where he can, as his card's Games already count his real injuries; "
        "rules.injured_games_stay_lost turns that off."
    )


def _goalies(seasons: _Seasons, goalies: Columns) -> Counts:
    regular, started = goalies["game"] <= seasons.last_game, goalies["started"] == 1
    backup = started & _backups(seasons.setup.league)[goalies["player_id"]]
    in_a_game = {
        "goalies": regular,
        "starts": regular & started,
        "fatigued_goalies": regular & (goalies["fatigued"] == 1),
        "fatigued_starts": regular & started & (goalies["began_fatigued"] == 1),
        "backup_starts": regular & backup,
        "playoff_starts": ~regular & started,
        "playoff_backups": ~regular & backup,
    }
    return seasons.totals(goalies, in_a_game)


def _backups(league: League) -> np.ndarray:
    """By player_id: whether he is anyone but his team's goalie with the highest Start %."""
    ranked = sorted(enumerate(league.goalies, len(league.skaters)), key=lambda g: (g[1].sits_out, -g[1].start_pct))
    first_choices = {goalie.team: player_id for player_id, goalie in reversed(ranked)}
    return ~np.isin(np.arange(len(league.players)), list(first_choices.values()))


def _house_events(seasons: _Seasons, events: Columns) -> Counts:
    each = {}
    for number, name in enumerate(event_names(seasons.setup.house)):
        each[f"events:{name}"] = events["count"] * (events["event"] == number)
        each[f"playoff_events:{name}"] = events["playoff_count"] * (events["event"] == number)
    return seasons.totals(events, each)


_COUNTERS = {
    "games": _games,
    "goals": _goals,
    "skater_seasons": _skaters,
    "standings": _standings,
    "attempts": _attempts,
    "injuries": _injuries,
    "goalie_games": _goalies,
    "house_events": _house_events,
}
