"""Rule 17.2: checks a scoresheet and completes it, in the shape of a replay's JSON. What is unknown is None."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from sim.model.codes import MOST_SHOOTOUT_ROUNDS
from sim.model.values import Unfit, whole
from sim.model.words import counted, shown
from sim.season import forms
from sim.season.box_score import Events, Record, box_score
from sim.season.forms import Form, Row
from sim.season.lineups import Names, Upcoming, read_lineups


def game_named(form: Form) -> int | None:
    rows = form["teams"]
    numbers = {number for row in rows if (number := row.read("game", whole(1, 10**9)))}
    if len(numbers) > 1:
        rows[1].fault("game", "the two teams have different games")
    rows[0].problems.check()
    return numbers.pop() if numbers else None


def read_scoresheet(form: Form, game: Upcoming, former: Collection[tuple[str, str]] = ()) -> tuple[Record, list[str]]:
    """The scoresheet, and a sentence for each thing that had to be guessed. `former` is for `Names`."""
    problems, names = form["teams"][0].problems, Names(game.setup.league, game.rosters(), former)
    totals = _teams(form, game, names)
    score = [row.read("goals", whole(0, forms.MOST_GOALS)) for row in totals]
    for row in totals:
        if not row.text("goals"):
            row.fault("goals", "the final score is needed")
    problems.check()
    ending = _ending(form, totals, score, game)
    lineups = read_lineups(form, game, names, totals)
    problems.check()
    events = Events(game, names, lineups, ending)
    sheet: Record = {"format": 1, "game": game.game, "ending": ending}
    readers = {"goals": events.goal, "penalties": events.penalty, "injuries": events.injury, "attempts": events.attempt}
    for table, read in readers.items():
        sheet[table] = [read(row) for row in form[table]]
    sheet["house"] = [events.house_count(row) for row in form["house"] if row.text("value")]
    problems.check()
    events.settle_penalties(sheet["penalties"])
    in_play = {
        lineup.team: goals - (ending == "SO" and goals == max(score))
        for lineup, goals in zip(lineups, score, strict=True)
    }
    _check_goals(sheet, form["goals"], totals, in_play)
    _check_shootout(sheet["attempts"], form["attempts"], lineups[score[1] > score[0]].team)
    problems.check()
    for table in ("goals", "penalties", "injuries"):
        if all(row["period"] for row in sheet[table]):
            timed = all(row["time_s"] is not None for row in sheet[table])
            sheet[table].sort(key=lambda row, timed=timed: (row["period"], timed and row["time_s"]))
    notes = [*names.notes(), *dict.fromkeys(events.notes), *box_score(sheet, game, lineups, score, in_play)]
    problems.check()
    return sheet, notes


def _teams(form: Form, game: Upcoming, names: Names) -> list[Row]:
    """The visitors' row and the home team's, once it is sure that these are the game's teams."""
    rows, codes, found = form["teams"], [bench.team for bench in game.benches], []
    which = f"game {game.game}, {codes[0]} at {codes[1]}"
    if not any(row.text("game") for row in rows):
        which += "; if that is not the game, give its number"
    for row in rows:
        typed = row.text("team") or row.text("name")
        try:
            found.append(typed and names.team_code(typed))
        except Unfit:
            raise row.refusal("team", f"{shown(typed)} is not in {which}") from None
    if found[0] and found[0] == found[1]:
        raise rows[1].refusal("team", f"{found[0]} is given twice for {which}")
    return rows[::-1] if found[0] == codes[1] or found[1] == codes[0] else rows


def _ending(form: Form, totals: list[Row], score: list[int], game: Upcoming) -> str:
    rules, margin = game.setup.settings.rules, abs(score[0] - score[1])
    given = {row.read("ending", forms.word(forms.ENDINGS)): row for row in totals if row.text("ending")}
    row = next(iter(given.values()), totals[1])
    if None in given:
        return "REG"
    in_overtime = any(map(_is_in_overtime, form["goals"]))
    shootout = any(attempt.text("kind").lower() in ("", "shootout") for attempt in form["attempts"])
    ending = next(iter(given), None) or ("TIE" if not margin else "SO" if shootout else "OT" if in_overtime else "REG")
    may_tie = rules.shootout == "none" and not game.playoff_round
    told = f"{max(score)}-{min(score)}"
    if len(given) > 1:
        row.fault("ending", "the two teams have different endings")
    elif not margin and not may_tie:
        totals[1].fault("goals", f"this game cannot end {told}; the winner of a shootout adds one goal to its score")
    elif (ending == "TIE") != (not margin):
        row.fault("ending", f"a game that ends {told} is {'not ' * bool(margin)}a tie")
    elif ending in ("OT", "SO") and margin != 1:
        how = "overtime" if ending == "OT" else "a shootout"
        row.fault("ending", f"a game that is decided in {how} is won by one goal, not {told}")
    elif ending == "SO" and (may_tie or game.playoff_round):
        row.fault("ending", f"{'a playoff game' if game.playoff_round else 'this league'} has no shootout")
    elif ending == "OT" and not (game.playoff_round or rules.overtime_cards):
        row.fault("ending", "this league has no overtime")
    return ending


def _is_in_overtime(goal: Row) -> bool:
    with suppress(Unfit):  # that is told with the rest of its row
        return forms.period(goal.text("period")) > 3
    return False


def _check_shootout(attempts: list[Record], rows: list[Row], winner: str) -> None:
    shootout = [attempt for attempt in attempts if attempt["kind"] == "shootout"]
    for number, attempt in enumerate(shootout, 1):
        attempt["number"] = attempt["number"] or number
    lead = sum(1 if attempt["team"] == winner else -1 for attempt in shootout if attempt["goal"])
    if lead < 1 and 0 < len(shootout) < 2 * MOST_SHOOTOUT_ROUNDS:  # after those, a die decides
        rows[-1].fault("goal", f"{winner} won the shootout, but does not have more of its goals")


def _check_goals(sheet: Record, rows: list[Row], totals: list[Row], in_play: dict[str, int]) -> None:
    """A team lists all of its goals or none, and only the goal that wins in overtime comes after the third period."""
    listed = Counter(goal["team"] for goal in sheet["goals"])
    for (team, goals), row in zip(in_play.items(), totals, strict=True):
        if listed[team] not in (0, goals):
            but = " before the shootout" * (sheet["ending"] == "SO")
            row.fault("goals", f"{team} has {counted(goals, 'goal')}{but}, but scorers are listed for {listed[team]}")
    winner = max(in_play, key=in_play.__getitem__) if sheet["ending"] == "OT" else None
    with_rows = list(zip(sheet["goals"], rows, strict=True))
    late = [(goal, row) for goal, row in with_rows if (goal["period"] or 0) > 3]
    for number, (goal, row) in enumerate(late):
        if number or goal["team"] != winner:
            row.fault("period", "overtime is sudden death, so its only goal is the one that wins the game")
    winners = [(goal, row) for goal, row in with_rows if goal["team"] == winner]
    if winners and not late:
        undated = [goal for goal, _ in winners if goal["period"] is None]
        if undated:
            undated[-1]["period"] = 4
        else:
            winners[-1][1].fault("period", f"{winner} won in overtime, but none of its goals is in overtime")
