"""Works out from the rules what one season's tables must say about each other, whatever the dice did."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import groupby, pairwise
from math import ceil, floor, inf
from types import SimpleNamespace

from sim.model import schedule

LOGS = ("skater_games", "goalie_games", "goals", "penalties", "injuries", "attempts")
SKATER_SUMS = ("goals", "assists", "plus_minus", "shots", "pim", "pp_goals", "sh_goals", "toi_s", "expected_goals")
GOALIE_SUMS = ("shots_against", "goals_against", "toi_s", "expected_goals_against")


def check_season(played):
    """`played` is the `Tables` of one season."""
    sides = check_books(played)
    for team in played.setup.league.teams:
        club = _club(played.setup, team.team, [side for side in sides if side.team == team.team])
        _check_who_dresses(club, played.setup)
        _check_goalies(club, played.setup.settings.rules)


def check_books(played, points_for=None):
    """All that holds whatever users' house rules do. They may pick the starter, and sit skaters out.

    `points_for` is for those that also do what part 18 allows, and give a side these points.
    """
    setup, sides = played.setup, _sides(played)
    assert [game.game for game in played.games] == list(range(1, len(played.games) + 1))
    assert sum(not game.playoff_round for game in played.games) == len(setup.kept) + len(setup.to_play)
    assert sum(side.kept for side in sides) == 2 * len(setup.kept)
    for side in sides:
        if side.kept:
            assert not any(getattr(side.log, name) for name in LOGS)
        else:
            _check_scoring(side)
            _check_penalties(side, played.setup.charts["penalty_length"])
            _check_clock(side, setup)
            if not points_for:
                _check_as_written(side, setup)
    _check_standings(played, [side for side in sides if not side.game.playoff_round], points_for)
    _check_playoffs(played, [side for side in sides if side.game.playoff_round])
    _check_season_lines(played, [side for side in sides if not side.game.playoff_round])
    return sides


def _sides(played, tables=LOGS):
    """Each team's half of each game, with its rows of the other tables."""
    logs = defaultdict(lambda: SimpleNamespace(**{name: [] for name in tables}))
    for name in tables:
        for row in getattr(played, name):
            getattr(logs[row.game, row.team], name).append(row)
    sides = []
    for game in played.games:
        for venue in ("visitor", "home"):
            line = {key.removeprefix(f"{venue}_"): value for key, value in vars(game).items() if f"{venue}_" in key}
            team = getattr(game, venue)
            log = logs.pop((game.game, team), None) or logs.default_factory()
            sides.append(SimpleNamespace(game=game, team=team, log=log, kept=line["shots"] is None, **line))
        for side, other in (sides[-2:], sides[:-3:-1]):
            side.other, side.won, side.lost = other, side.goals > other.goals, side.goals < other.goals
    assert not logs
    return sides


def check_plays(played):
    """Rule 14.7, and that shots and shifts tell the same games as the box scores."""
    for side in _sides(played, (*LOGS, "shots", "shifts")):
        if not side.kept:
            _check_plays(side)


def _check_plays(side):
    log, places = side.log, ("lw", "c", "rw", "ld", "rd")
    assert _total(log.shots, "odds") == _total(log.skater_games, "expected_goals") == side.expected_goals
    at_a_goalie = [shot for shot in log.shots if shot.goalie]
    assert _total(at_a_goalie, "odds") == _total(side.other.log.goalie_games, "expected_goals_against")
    assert sum(shot.result != "MISS" for shot in log.shots) == side.shots
    scoring = [shot for shot in log.shots if shot.result == "GOAL"]
    assert [(shot.period, shot.time_s, shot.shooter, shot.goalie, shot.shot, shot.strength) for shot in scoring] == [
        (goal.period, goal.time_s, goal.scorer, goal.goalie, goal.shot, goal.strength) for goal in log.goals
    ]
    assert [shot.team_goals for shot in scoring] == list(range(len(scoring)))
    assert all(shot.shooter in [getattr(shot, place) for place in places] for shot in log.shots)
    ice_time, clock = Counter(), 0
    for shift in log.shifts:
        assert (shift.period - 1) * 1200 + shift.time_s == clock and 0 <= shift.duration_s <= 1200 - shift.time_s
        clock += shift.duration_s
        on_the_ice = {getattr(shift, place) for place in places} & {line.player for line in log.skater_games}
        assert len(on_the_ice) == 5 - (shift.strength == "SH")
        ice_time.update({getattr(shift, place): shift.toi_s for place in (*places, "goalie")})
    assert clock == _total(side.other.log.shifts, "duration_s") >= 3600
    assert all(ice_time[line.player] == line.toi_s for line in log.skater_games + log.goalie_games)


def _total(rows, column):
    return sum(getattr(row, column) for row in rows)


def _moment(row):
    return (row.period - 1) * 1200 + row.time_s


def _check_scoring(side):
    log, other, ending = side.log, side.other, side.game.ending
    assert (ending == "TIE") == (side.goals == other.goals)
    assert ending in ("REG", "TIE") or abs(side.goals - other.goals) == 1
    in_overtime = [goal for goal in log.goals + other.log.goals if goal.period > 3]
    by_a_die = ending == "OT" and not in_overtime
    assert len(in_overtime) == (ending == "OT" and not by_a_die)
    assert len(log.goals) == side.goals - (side.won and (ending == "SO" or by_a_die))
    assert [goal.winning for goal in log.goals] == [number == other.goals for number in range(len(log.goals))]

    credits = [[name for name in (goal.scorer, goal.assist1, goal.assist2) if name] for goal in log.goals]
    assert all(len(set(names)) == len(names) for names in credits)
    assert all(goal.assist1 or not goal.assist2 for goal in log.goals)
    for column, logged in (
        ("goals", [names[0] for names in credits]),
        ("assists", [name for names in credits for name in names[1:]]),
        ("pp_goals", [goal.scorer for goal in log.goals if goal.strength == "PP"]),
        ("sh_goals", [goal.scorer for goal in log.goals if goal.strength == "SH"]),
    ):
        assert +Counter({row.player: getattr(row, column) for row in log.skater_games}) == Counter(logged), column
    assert all(row.goals <= row.shots for row in log.skater_games)
    for column in ("shots", "pp_goals", "sh_goals"):
        assert _total(log.skater_games, column) == getattr(side, column)
    ours, theirs = (Counter(goal.strength for goal in team.log.goals) for team in (side, other))
    assert _total(log.skater_games, "plus_minus") == 5 * ours["EV"] + 4 * ours["SH"] - 5 * (theirs["EV"] + theirs["SH"])
    assert ours["PS"] == _total([row for row in log.attempts if row.kind == "penalty_shot"], "goal")
    assert any(row.kind == "shootout" for row in log.attempts) == (ending == "SO")

    beaten = Counter(goal.goalie for goal in other.log.goals)
    assert _total(log.goalie_games, "shots_against") + beaten.pop(None, 0) == other.shots
    assert +Counter({row.player: row.goals_against for row in log.goalie_games}) == beaten
    loss = "L" if ending == "REG" or side.game.playoff_round else "OTL"
    assert [row.decision for row in log.goalie_games if row.decision] == [
        "W" if side.won else loss if side.lost else "T"
    ]
    assert all(row.shutout == (len(log.goalie_games) == 1 and not other.log.goals) for row in log.goalie_games)


def _check_penalties(side, lengths):
    log, minutes = side.log, Counter()
    for penalty in log.penalties:
        assert penalty.minutes == lengths[penalty.kind]["minutes"]
        minutes[penalty.player] += penalty.minutes
    assert +Counter({row.player: row.pim for row in log.skater_games + log.goalie_games}) == minutes
    assert side.pim == minutes.total()
    ours, theirs = (Counter(penalty.kind for penalty in team.log.penalties) for team in (side, side.other))
    assert (ours["both"], ours["fight"], ours["goalie"]) == (theirs["both"], theirs["fight"], theirs["retaliation"])
    assert side.pp_chances <= theirs["minor"] + theirs["misconduct"] + theirs["major"] + 2 * theirs["double_minor"]
    assert side.pp_chances or not side.pp_goals + side.other.sh_goals


def _cards_played(side, rules):
    """Each number that it may be."""
    if side.game.ending == "REG":
        return [90]
    if last := [goal for goal in side.log.goals + side.other.log.goals if goal.period > 3]:
        return range(_moment(last[0]) // 40, _moment(last[0]) // 40 + 2)
    return [690 if side.game.playoff_round else 90 + rules.overtime_cards]


def _check_as_written(side, setup):
    """Where each power play is a minor's, and only part 13 empties a net."""
    log, rules, theirs = side.log, setup.settings.rules, Counter(row.kind for row in side.other.log.penalties)
    assert theirs["minor"] + theirs["misconduct"] - side.pp_chances in (0, 1)
    assert side.pp_goals <= side.pp_chances and side.other.sh_goals <= side.pp_chances
    cards = _cards_played(side, rules)
    in_net, skated = _total(log.goalie_games, "toi_s"), _total(log.skater_games, "toi_s")
    pulled = max(setup.charts["pull_goalie"]["first"]) if rules.pull_goalie_chart else rules.pull_goalie_cards
    assert any(0 <= 40 * count - in_net <= 40 * pulled * rules.pull_goalie for count in cards)
    assert any(0 <= 200 * count - skated <= 80 * side.other.pp_chances for count in cards)
    if side.game.ending == "OT" and not any(goal.period > 3 for goal in log.goals + side.other.log.goals):
        assert in_net >= 23 * 1200 - 120


def _check_clock(side, setup):
    log, cards = side.log, _cards_played(side, setup.settings.rules)
    assert all(line.toi_s >= 0 for line in log.skater_games + log.goalie_games)
    assert _total(log.goalie_games, "toi_s") <= 40 * max(cards)
    assert 160 * min(cards) <= _total(log.skater_games, "toi_s") <= 200 * max(cards)
    for rows in (log.goals, log.penalties, log.injuries):
        assert all(0 <= row.time_s < 1200 and _moment(row) < 40 * max(cards) + 1 for row in rows)
        assert all(_moment(first) <= _moment(second) for first, second in pairwise(rows))


def _club(setup, team, sides):
    """A team's cards, and the games that it played, each with its number in the team's whole schedule."""
    scheduled = sum(not side.game.playoff_round for side in sides)
    for number, side in enumerate(sides, 1):
        side.number = number
    skaters, goalies = (
        [card for card in cards if card.team == team and not card.sits_out]
        for cards in (setup.league.skaters, setup.league.goalies)
    )
    return SimpleNamespace(
        skaters=sorted(skaters, key=lambda card: card.depth),
        goalies=sorted(goalies, key=lambda card: -card.start_pct),
        scheduled=scheduled,
        kept=sum(side.kept for side in sides),
        sides=[side for side in sides if not side.kept],
    )


def _in_span(card, club, number):
    return (card.first_game or 1) <= min(number, club.scheduled) <= (card.last_game or inf)


def _paces(group, places, length, regulars_play):
    """Rules 2.1, 13.15 and 15.3."""
    games = {card.name: card.games for card in group}
    spans = {card.name: min(card.last_game or length, length) - (card.first_game or 1) + 1 for card in group}
    spans = {name: span if span > 0 else length for name, span in spans.items()}
    cuts = [(card.name, card.games) for card in reversed(group)]
    if regulars_play:
        part_timers = [card for card in group[places:] if Fraction(card.games, spans[card.name]) < Fraction(2, 5)]
        spares = [(card.name, card.games) for card in reversed(part_timers)]
        cuts = spares + 6 * [(name, -(-most // 6)) for name, most in cuts]
    for name, most in cuts:
        games[name] -= min(max(sum(games.values()) - places * length, 0), games[name], most)
    return {name: floor(Fraction(games[name] * length, spans[name]) + Fraction(1, 2)) for name in games}


def _check_who_dresses(club, setup):
    """Rules 2.1, 10.2, 14.6, 15.3 and 16.3."""
    league, back_for, dressed = setup.league, Counter(), Counter()
    for side in club.sides:
        due, if_nobody_were_hurt = [], []
        by_pace = setup.settings.rules.skater_usage and not side.game.playoff_round
        for defensemen, places, fewest in ((False, league.forwards, 9), (True, league.defensemen, 4)):
            group = [card for card in club.skaters if card.is_defenseman == defensemen]
            paces = _paces(group, places, league.season_games, setup.settings.rules.regulars_play)
            healthy, hurt, elsewhere = {}, {}, []
            ahead = {}  # of his pace
            for card in group:
                if not _in_span(card, club, side.number):
                    elsewhere.append(card.name)
                    continue
                games = side.number - max(club.kept, (card.first_game or 1) - 1)
                ahead[card.name] = by_pace * (dressed[card.name] * league.season_games - paces[card.name] * games)
                if back_for[card.name] > side.number:
                    hurt[card.name] = back_for[card.name]
                else:
                    healthy[card.name] = ahead[card.name]
            picked = (sorted(ahead, key=ahead.get) + elsewhere)[: min(max(len(ahead), fewest), places)]
            if setup.settings.rules.injured_games_stay_lost:
                spares = [card.name for card in group[places:]]
                healthy = {name: (name not in picked, name not in picked + spares, ahead[name]) for name in healthy}
            if_nobody_were_hurt += picked
            in_order = sorted(healthy, key=healthy.get) + sorted(hurt, key=hurt.get) + elsewhere
            if by_pace and setup.settings.rules.long_absences:  # 13.11: dice decide which of the healthy sit
                played = {row.player for row in side.log.skater_games}
                in_order[: len(healthy)] = sorted(healthy, key=lambda name: name not in played)
            due += in_order[: min(max(len(healthy), fewest), places)]
        assert sorted(row.player for row in side.log.skater_games) == sorted(due), f"game {side.game.game}"
        dressed.update(if_nobody_were_hurt if setup.settings.rules.injured_games_stay_lost else due)
        for injury in side.log.injuries:
            assert injury.player in due or (injury.length, injury.games_out) == ("GAME", 0)
            back_for[injury.player] = max(back_for[injury.player], side.number + injury.games_out + 1)


def _allowance(card, club):
    """Rules 2.5, 14.6 and 15.3."""
    span = [number for number in range(1, club.scheduled + 1) if _in_span(card, club, number)]
    left = Fraction(sum(number > club.kept for number in span), len(span) or 1)
    return ceil(Fraction(card.start_pct) / 100 * club.scheduled * left)


def _check_goalies(club, rules):
    """Rules 2.5, 2.6, 9.1 to 9.3 and 15.3."""
    starts, run, hot, barred, last_night = Counter(), {}, set(), set(), {}
    for side in club.sides:
        in_playoffs = side.game.playoff_round > 0
        if side.number == club.scheduled + 1:
            run = {}
        here = [card for card in club.goalies if _in_span(card, club, side.number)] or club.goalies[:1]
        names = [card.name for card in here]
        tireless = rules.playoff_tireless_rating if in_playoffs else 0
        past_limit = {
            card.name
            for card in here
            if rules.fatigue and run.get(card.name, 0) >= card.fatigue and not 0 < tireless <= card.fatigue
        }
        starts_hot = {name for name in names if rules.hot_goalies and (name in hot or name not in run)}
        rested = [name for name in names if name not in past_limit - starts_hot]
        if in_playoffs:
            allowed = [name for name in names[:2] if name not in barred]
            may_start = (allowed if len(allowed) == 1 else [name for name in names[:2] if name in rested] + names)[:1]
        else:
            left = [card.name for card in here if starts[card.name] < _allowance(card, club) or not rules.goalie_usage]
            resting = last_night.get(side.game.date - 1) if rules.rest_goalies and side.game.date else None  # 13.10
            left = [name for name in left if name != resting] or left
            may_start = [name for name in left if name in rested] or left or names[:1]
            may_start = may_start if rules.goalie_usage else may_start[:1]
        starter, *relief = rows = sorted(side.log.goalie_games, key=lambda row: not row.started)
        assert starter.started and starter.player in may_start, f"game {side.game.game}"
        backup = next((name for name in names if name != starter.player), None)
        assert [(row.player, row.started) for row in relief] in ([], [(backup, False)])
        starts[starter.player] += 1
        last_night = {side.game.date: starter.player}

        was_run, run, hot, barred = run, {}, set(), set()
        for row in rows:
            run[row.player] = was_run.get(row.player, 0) + 1
            began_hot, tired = row.started and row.player in starts_hot, row.player in past_limit
            assert (row.consecutive_games, row.hot) == (run[row.player], began_hot and tired)
            assert row.began_fatigued == (tired and not began_hot)
            goals = [goal for goal in side.other.log.goals if goal.goalie == row.player]
            if not relief:
                _check_fatigue(row, goals, rules, tired, began_hot)
            if began_hot and not relief and len(goals) <= rules.hot_max_goals:
                hot.add(row.player)
            if in_playoffs and 0 < rules.playoff_bench_goals <= sum(goal.period <= 3 for goal in goals):
                barred.add(row.player)


def _check_fatigue(row, goals, rules, past_limit, began_hot):
    def fatigued_after(allowed):
        worst_period = max(Counter(goal.period for goal in allowed).values(), default=0)
        shelled = 0 < rules.fatigue_period_goals <= worst_period or 0 < rules.fatigue_game_goals <= len(allowed)
        return rules.fatigue and (shelled or (past_limit and not (began_hot and len(allowed) <= rules.hot_max_goals)))

    assert [goal.goalie_fatigued for goal in goals] == [fatigued_after(goals[:n]) for n in range(len(goals))]
    assert (row.fatigued, row.fatigued_goals) == (fatigued_after(goals), _total(goals, "goalie_fatigued"))


def _check_standings(played, sides, points_for):
    """Rule 14.3."""
    worth, records, points_against = played.setup.settings.season.points, defaultdict(Counter), Counter()
    for side in sides:
        how = {"OT": "overtime_", "SO": "shootout_"}.get(side.game.ending, "")
        points = getattr(worth, how + ("win" if side.won else "loss" if side.lost else "tie"), 0)
        points = points_for(side) if points_for and not side.kept else points
        points_against[side.team, side.other.team] += points
        records[side.team].update(
            games=1, wins=int(side.won), losses=int(side.lost and not how), ot_losses=int(side.lost and bool(how)),
            ties=int(side.won == side.lost), points=points, regulation_wins=int(side.won and not how),
            shootout_wins=int(side.won and how == "shootout_"), shootout_losses=int(side.lost and how == "shootout_"),
            goals_for=side.goals, goals_against=side.other.goals,
        )  # fmt: skip
    table = sorted(played.standings, key=lambda row: row.league_rank)
    assert all(records[row.team].items() <= vars(row).items() for row in table)
    level = {
        row.team: (
            Fraction(row.points, row.games),
            row.points,
            row.regulation_wins,
            row.wins - row.shootout_wins,
            row.wins,
        )
        for row in table
    }
    claims, seen, teams = [], Counter(), {team.team: team for team in played.setup.league.teams}
    for row in table:
        among = sum(points_against[row.team, other] for other in level if level[other] == level[row.team])
        claims.append((*level[row.team], among, row.goals_for - row.goals_against, row.goals_for))
        groups = [(), (teams[row.team].conference,), (teams[row.team].conference, teams[row.team].division)]
        seen.update(groups)
        assert [row.league_rank, row.conference_rank, row.division_rank] == [seen[group] for group in groups]
    assert claims == sorted(claims, reverse=True) and len(table) == len(teams)


def _check_playoffs(played, sides):
    """Rules 14.4, 15.4 and 15.8."""
    league, season = played.setup.league, played.setup.settings.season
    rounds, table = schedule.rounds(league, season), {row.team: row for row in played.standings}
    rank, groups = {
        "conference": ("conference_rank", {team.conference for team in league.teams}),
        "division": ("division_rank", {(team.conference, team.division) for team in league.teams}),
    }.get(season.playoffs, ("league_rank", [league]))
    alive = {team for team, row in table.items() if rounds and getattr(row, rank) <= season.playoff_teams / len(groups)}
    if season.playoffs == "wildcard":
        alive = {team for team, row in table.items() if row.division_rank <= 3}
        for conference in {team.conference for team in league.teams}:
            others = [team.team for team in league.teams if team.conference == conference and team.team not in alive]
            alive |= set(sorted(others, key=lambda team: table[team].league_rank)[:2])
    conference_of = {team.team: team.conference for team in league.teams}
    winners_first = sorted(table, key=lambda team: (table[team].division_rank > 1, table[team].league_rank))
    if season.playoffs == "division_winners":
        conferences, alive = set(conference_of.values()), set()
        for conference in conferences:
            seeds = [team for team in winners_first if conference_of[team] == conference]
            alive |= set(seeds[: season.playoff_teams // len(conferences)])
    reached = Counter()
    for (number, pair), rows in groupby(sides, lambda side: (side.game.playoff_round, {side.team, side.other.team})):
        winners = [side for side in rows if side.won]
        best_of = season.best_of[number - 1] if isinstance(season.best_of, list) else season.best_of
        higher, winner = winners[0].game.home, winners[-1].team
        assert pair <= alive and all(reached[team] < number for team in pair)
        assert sum(side.team == winner for side in winners) == best_of // 2 + 1 > len(winners) / 2
        hosts = [game in (1, 2, 5, 7, 9, 11, 13, 15) for game in range(1, len(winners) + 1)]
        assert [side.game.home == higher for side in winners] == hosts
        if season.playoffs == "division_winners" and len({conference_of[team] for team in pair}) == 1:
            assert higher == min(pair, key=winners_first.index)
        elif season.playoffs != "wildcard" or number > 2:
            assert higher == min(pair, key=lambda team: table[team].league_rank)
        alive -= pair - {winner}
        reached |= Counter(dict.fromkeys(pair, number))
    assert len(alive) == bool(rounds) and max(reached.values(), default=0) == rounds
    assert all((row.playoff_round, row.champion) == (reached[team], team in alive) for team, row in table.items())


def _check_season_lines(played, sides):
    sums = defaultdict(Counter)
    for side in sides:
        for row in side.log.skater_games:
            sums[row.player].update({name: getattr(row, name) for name in SKATER_SUMS}, games=1)
            sums[row.player].update(points=row.goals + row.assists)
        for goal in side.log.goals:
            sums[goal.scorer].update(winning_goals=int(goal.winning))
        for row in side.log.goalie_games:
            sums[row.player].update({name: getattr(row, name) for name in GOALIE_SUMS})
            sums[row.player].update(games=1, starts=int(row.started), shutouts=int(row.shutout))
            if row.decision:
                sums[row.player][{"W": "wins", "L": "losses", "OTL": "ot_losses", "T": "ties"}[row.decision]] += 1
    for card, row in zip(played.setup.league.players, played.skater_seasons + played.goalie_seasons, strict=True):
        figures = {name: value for name, value in vars(row).items() if name not in ("season", "team", "player")}
        assert (row.player, row.team, figures) == (
            card.name,
            card.team,
            {name: sums[card.name][name] for name in figures},
        )
