"""The players' lines and the teams' totals of a scoresheet. A figure that is given twice must agree with itself."""

from collections import Counter

from sim.analysis.wording import counted
from sim.books import cells
from sim.books.events import Record
from sim.books.forms import Row
from sim.books.lineups import Lineup
from sim.books.upcoming import Upcoming
from sim.model.codes import CARD_SECONDS, PERIOD_SECONDS, SIDES
from sim.model.values import whole

LONGEST_GAME = cells.MOST_PERIODS * PERIOD_SECONDS
GIVE_A_POWER_PLAY = ("minor", "misconduct")


def box_score(
    sheet: Record, game: Upcoming, lineups: list[Lineup], score: list[int], in_play: dict[str, int]
) -> list[str]:
    """Adds them to a sheet that has its lists of events, and returns sentences on what was guessed."""
    skaters = [_skaters(sheet, lineup, sum(in_play.values())) for lineup in lineups]
    goalies, notes = [], []
    for side, ours, theirs, goals, lines in zip(SIDES, lineups, lineups[::-1], score, skaters, strict=True):
        scored = in_play[ours.team]
        said = sum(goal.get("goalie_id", 0) is None for goal in _of(sheet, "goals", ours.team))
        against, empty_net = _goals_against(sheet, theirs, scored)
        if empty_net > said:
            notes.append(f"Took {counted(empty_net, 'goal')} by {ours.team} to be into an empty net.")
        shots = _shots(ours, theirs, lines, scored, empty_net)
        faced = _shots_against(theirs, against, None if shots is None else shots - empty_net)
        goalies.append(_goalies(sheet, game, theirs, against, faced, (goals < max(score), goals > min(score))))
        sheet[side] = {"team": ours.team, "goals": goals, "shots": shots, **_totals(sheet, ours, theirs, lines, scored)}
    sheet["skater_games"], sheet["goalie_games"] = skaters[0] + skaters[1], goalies[1] + goalies[0]
    players = game.setup.league.players
    for line in sheet["skater_games"] + sheet["goalie_games"]:
        line["name"] = players[line["player_id"]].name
    return notes


def _of(sheet: Record, table: str, team: str) -> list[Record]:
    return [row for row in sheet[table] if row["team"] == team]


def _agreed(row: Row, key: str, known: int | None, source: str) -> int | None:
    """A figure that may be in its cell, or be `known` from elsewhere, or both."""
    given = row.read(key, cells.count)
    if None not in (given, known) and given != known:
        row.fault(key, f"this says {given}, but {source} come to {known}")
    return given if known is None else known


def _minutes(sheet: Record, team: str, card: int) -> int | None:
    penalties = _of(sheet, "penalties", team)
    return sum(row["minutes"] for row in penalties if row["player_id"] == card) if penalties else None


def _skaters(sheet: Record, lineup: Lineup, goals_in_game: int) -> list[Record]:
    goals = _of(sheet, "goals", lineup.team)
    assists = Counter(goal[key] for goal in goals for key in ("assist1_id", "assist2_id") if goal[key] is not None)
    lines = []
    for card, row in lineup.skaters.items():
        his = [goal["strength"] for goal in goals if goal["scorer_id"] == card]
        counts = {"goals": len(his), "pp_goals": his.count("PP"), "sh_goals": his.count("SH")}
        line: Record = {"team": lineup.team, "player_id": card}
        line |= {key: _agreed(row, key, n if goals else None, "his listed goals") or 0 for key, n in counts.items()}
        line["assists"] = _agreed(row, "assists", assists[card] if assists else None, "his listed assists") or 0
        line["pim"] = _agreed(row, "pim", _minutes(sheet, lineup.team, card), "his listed penalties") or 0
        line["plus_minus"] = row.read("plus_minus", whole(-goals_in_game, goals_in_game)) or 0
        line["shots"], line["toi_s"] = row.read("shots", cells.count), cells.seconds(row, "toi", LONGEST_GAME) or 0
        if line["shots"] is not None and line["shots"] < line["goals"]:
            row.fault("shots", f"he has {counted(line['goals'], 'goal')}, and each is a shot")
        lines.append(line)
    return lines


def _totals(sheet: Record, ours: Lineup, theirs: Lineup, lines: list[Record], scored: int) -> Record:
    row, goals = ours.totals, sum(line["goals"] for line in lines)
    if goals not in (0, scored):
        row.fault("goals", f"{ours.team} scored {scored} in play, but its skaters' goals come to {goals}")
    for line in lines:
        if line["goals"] + line["assists"] > scored:
            ours.skaters[line["player_id"]].fault("assists", f"he has more points than {ours.team} has goals")
    if sum(line["assists"] for line in lines) > 2 * scored:
        row.fault("goals", f"{ours.team}'s skaters have more than two assists for each goal")
    totals = {
        key: _agreed(row, key, sum(line[key] for line in lines) if goals == scored else None, "the goals")
        for key in ("pp_goals", "sh_goals")
    }
    minutes = sum(penalty["minutes"] for penalty in _of(sheet, "penalties", ours.team))
    minutes = minutes or sum(line["pim"] for line in lines)
    totals["pim"] = _agreed(row, "pim", minutes if minutes or sheet["penalties"] else None, "the penalties")
    chances, converted = row.read("pp_chances", cells.count), totals["pp_goals"] or 0
    if chances is None and (drawn := _of(sheet, "penalties", theirs.team)):
        chances = max(sum(penalty["kind"] in GIVE_A_POWER_PLAY for penalty in drawn), converted)
    elif chances is not None and chances < converted:
        row.fault(
            "pp_chances", f"{ours.team} has {counted(converted, 'power-play goal')}, each on a power play of its own"
        )
    return totals | {"pp_chances": chances, "faceoff_wins": row.read("faceoff_wins", cells.count)}


def _goals_against(sheet: Record, lineup: Lineup, allowed: int) -> tuple[dict[int, int], int]:
    """Each goalie's, and the empty net's. A listed goal that names no goalie is given one: the starter's come first."""
    goals = [goal for goal in sheet["goals"] if goal["team"] != lineup.team]
    named = Counter(goal["goalie_id"] for goal in goals if "goalie_id" in goal)
    against = {}
    for card, row in lineup.goalies.items():
        against[card] = _agreed(row, "goals_against", named[card] if named.total() == allowed else None, "the goals")
    unknown, last = [card for card in against if against[card] is None], list(lineup.goalies.values())[-1]
    if len(unknown) > 1:
        last.fault("goals_against", f"two goalies played for {lineup.team}, so say how many goals each allowed")
    known: dict[int, int] = {card: goals or 0 for card, goals in against.items()}
    if unknown:
        known[unknown[0]] = max(allowed - named[None] - sum(known.values()), 0)
    empty_net = allowed - sum(known.values())
    if empty_net < named[None] or any(known[card] < named[card] for card in known):
        last.fault("goals_against", f"this does not fit the {counted(allowed, 'goal')} against {lineup.team}")
    owed = (Counter(dict([*known.items(), (None, empty_net)])) - named).elements()
    for goal in goals:
        if "goalie_id" not in goal:
            goal["goalie_id"] = next(owed, None)
    return known, empty_net


def _shots(ours: Lineup, theirs: Lineup, lines: list[Record], scored: int, empty_net: int) -> int | None:
    counted_by_skater = any(line["shots"] is not None for line in lines)
    by_skaters = sum(line["shots"] or line["goals"] for line in lines) if counted_by_skater else None
    shots = _agreed(ours.totals, "shots", by_skaters, "its skaters' shots")
    faced = [row.read("shots_against", cells.count) for row in theirs.goalies.values()]
    if shots is None and None not in faced:
        shots = sum(faced) + empty_net
    if shots is not None and shots < scored:
        ours.totals.fault("shots", f"{ours.team} has {counted(scored, 'goal')}, and each is a shot")
    return shots


def _shots_against(lineup: Lineup, against: dict[int, int], on_goalies: int | None) -> dict[int, int | None]:
    faced = {card: row.read("shots_against", cells.count) for card, row in lineup.goalies.items()}
    unknown, last = [card for card in faced if faced[card] is None], list(lineup.goalies.values())[-1]
    if on_goalies is not None:
        rest = on_goalies - sum(filter(None, faced.values()))
        if len(unknown) > 1:
            last.fault("shots_against", f"two goalies played for {lineup.team}, so say how many shots each faced")
        elif unknown and rest >= 0:
            faced[unknown[0]] = rest
        elif rest:
            last.fault("shots_against", f"the other team put {on_goalies} shots on {lineup.team}'s goalies")
    for card, shots in faced.items():
        if shots is not None and shots < against[card]:
            lineup.goalies[card].fault("shots_against", f"he allowed {against[card]}, and each goal is a shot")
    return faced


def _goalies(
    sheet: Record,
    game: Upcoming,
    lineup: Lineup,
    against: dict[int, int],
    faced: dict[int, int | None],
    result: tuple[bool, bool],
) -> list[Record]:
    times = {card: cells.seconds(row, "toi", LONGEST_GAME) for card, row in lineup.goalies.items()}
    left = max(_length(sheet, game) - sum(filter(None, times.values())), 0)
    won, lost = result
    fitting = ("W",) if won else ("L", "OTL") if lost else ("T",)
    lines: list[Record] = []
    for card, row in lineup.goalies.items():
        decision = row.read("decision", cells.word(cells.DECISIONS))
        if decision and (decision not in fitting or any(line["decision"] for line in lines)):
            row.fault(
                "decision", f"{lineup.team} {'won' if won else 'lost' if lost else 'tied'}, and one goalie gets that"
            )
        lines.append(
            {
                "team": lineup.team,
                "player_id": card,
                "started": not lines,
                "decision": decision,
                "shots_against": faced[card],
                "goals_against": against[card],
                "fatigued_shots": row.read("fatigued_shots", whole(0, faced[card] or 0)),
                "pim": _agreed(row, "pim", _minutes(sheet, lineup.team, card), "his listed penalties") or 0,
                "toi_s": left // list(times.values()).count(None) if times[card] is None else times[card],
            }
        )
    return lines


def _length(sheet: Record, game: Upcoming) -> int:
    """In seconds, as far as the scoresheet shows."""
    if sheet["ending"] in ("SO", "TIE"):
        return 3 * PERIOD_SECONDS + game.setup.settings.rules.overtime_cards * CARD_SECONDS
    goals = [((goal["period"] or 1) - 1) * PERIOD_SECONDS + (goal["time_s"] or 0) for goal in sheet["goals"]]
    return max([3 * PERIOD_SECONDS, *goals])
