"""A scoresheet's events, players' lines and teams' totals. A figure that is given twice must agree."""

import re
from collections import Counter
from typing import Any

from sim.files.headers import squeezed
from sim.model import codes
from sim.model.codes import CARD_SECONDS, MISCONDUCT_ALONE, PERIOD_SECONDS, SIDES
from sim.model.house import LARGEST_COUNT
from sim.model.league import MAX_GAMES_A_TEAM
from sim.model.names import Finder
from sim.model.values import whole
from sim.model.words import counted
from sim.season import forms
from sim.season.forms import EMPTY_NET, Row
from sim.season.lineups import Lineup, Names, Upcoming

Record = dict[str, Any]

LONGEST_GAME = forms.MOST_PERIODS * PERIOD_SECONDS
MOST_ON_THE_ICE = 6  # with the goalie pulled
POWER_PLAYS = {"minor": 1, "bench": 1, "misconduct": 1, "major": 1, "double_minor": 2}  # that each kind gives
OFFSET = {"minor": "both", "major": "fight"}  # what it is, if the other team has one at the same time
OTHER_NAMES = {"game misconduct": "ejection", "match penalty": "ejection", "too many men": "bench"}
# These say what he did, and leave the kind to the minutes.
FOULS = "boarding charging crosschecking delayofgame elbowing highsticking holding hooking interference roughing"
FOULS += " slashing tripping unsportsmanlikeconduct"
NO_ASSIST = ("none", "unassisted")


class Events:
    """Each method reads one row. What it returns is sound only if no fault has been found."""

    def __init__(self, game: Upcoming, names: Names, lineups: list[Lineup], ending: str) -> None:
        self.game, self.names, self.ending, self.notes = game, names, ending, list[str]()
        self.skaters = {card: lineup.team for lineup in lineups for card in lineup.skaters}
        self.goalies = {card: lineup.team for lineup in lineups for card in lineup.goalies}
        self.opponent = {lineups[0].team: lineups[1].team, lineups[1].team: lineups[0].team}

    def goal(self, row: Row) -> Record:
        """It has no `goalie_id` if the scoresheet does not say who was beaten."""
        scorer = self._player(row, "scorer", self.skaters, needed=True)
        team = self.skaters.get(scorer)
        assists = [key for key in ("assist1", "assist2") if team and row.text(key).lower() not in NO_ASSIST]
        helpers = [self._player(row, key, self.skaters, team) for key in assists]
        helpers = [card for card in helpers if card is not None]
        if len({scorer, *helpers}) <= len(helpers):
            row.fault("assist1" if scorer == helpers[0] else "assist2", "nobody gets two points for one goal")
        goal = {"team": team, **self._moment(row)}
        for key, card in zip(("scorer", "assist1", "assist2"), [scorer, *helpers, None, None], strict=False):
            goal |= self._named(key, card)
        strength = row.read("strength", forms.word(forms.STRENGTHS, {"even": "EV", "ES": "EV", "EN": "EN"})) or "EV"
        if Finder({0: EMPTY_NET}).find(row.text("goalie")) or (row.text("goalie").upper() or strength) == "EN":
            goal["goalie_id"] = None
        elif strength == "EN":
            row.fault("goalie", "an empty net has no goalie")
        elif team and (beaten := self._player(row, "goalie", self.goalies, self.opponent[team])) is not None:
            goal["goalie_id"] = beaten
        goal |= {"strength": "EV" if strength == "EN" else strength, "shot": row.read("shot", forms.word(forms.SHOTS))}
        if team and (row.text("on_ice") or row.text("on_ice_against")):
            goal["on_ice"] = self._on_the_ice(row, "on_ice", team, [scorer, *helpers])
            goal["on_ice_against"] = self._on_the_ice(row, "on_ice_against", self.opponent[team], [])
        return goal

    def _on_the_ice(self, row: Row, key: str, team: str, also: list[int]) -> list[str]:
        """Names have commas between them; or semicolons, if they have commas in them."""
        typed = re.split(";" if ";" in row.text(key) else ",", row.text(key))
        played = self.skaters | self.goalies  # a goalie was on the ice too, but has no plus/minus
        cards = [self._player(row, key, played, team, typed=name.strip()) for name in typed if name.strip()]
        cards = list(dict.fromkeys(card for card in [*also, *cards] if card in self.skaters))
        if len(cards) > MOST_ON_THE_ICE:
            row.fault(key, f"that makes {len(cards)} skaters on the ice for {team}")
        return [self.names.labels[card] for card in cards]

    def penalty(self, row: Row) -> Record:
        """Its kind is None if it is not given, until `settle_penalties`. A bench minor may be nobody's."""
        is_a_foul, minutes = squeezed(row.text("kind")) in FOULS.split(), row.read("minutes", forms.minutes)
        kind = None if is_a_foul else row.read("kind", forms.word(forms.PENALTIES, OTHER_NAMES))
        card = self._player(row, "name", self.skaters | self.goalies, needed=kind != "bench")
        penalty = self._of_player(row, card)
        penalty["team"] = penalty["team"] or row.read("team", self.names.team_code)
        if kind == "bench" and not penalty["team"] and not row.text("name"):
            row.fault("team", "a bench minor needs its team")
        if row.text("kind").lower() == "misconduct" and minutes is None:
            self.notes.append("Took a misconduct to come with a minor; for one alone, give 10 minutes.")
        if kind == "alone":
            kind, minutes = "misconduct", minutes or MISCONDUCT_ALONE
        return penalty | {"minutes": minutes, "kind": kind}

    def settle_penalties(self, penalties: list[Record]) -> None:
        """Rule 17.2: a kind from the minutes or minutes from the kind, and how many power plays each gave."""
        lengths = {kind: length["minutes"] for kind, length in self.game.setup.charts["penalty_length"].items()}
        kinds = {MISCONDUCT_ALONE: "misconduct", lengths["fight"]: "major"}
        kinds |= {lengths[kind]: kind for kind in ("misconduct", "major", "double_minor", "minor")}
        guessed = [penalty for penalty in penalties if not penalty["kind"]]
        for penalty in guessed:
            if penalty["minutes"] not in (None, *kinds):
                self.notes.append(f"Took {penalty['name']}'s {penalty['minutes']} minutes to be a minor.")
            kind = kinds.get(penalty["minutes"], "minor")
            penalty["kind"] = "goalie" if kind == "minor" and penalty["player_id"] in self.goalies else kind
        unmatched: list[Record] = []
        for penalty in penalties:
            penalty["minutes"] = lengths[penalty["kind"]] if penalty["minutes"] is None else penalty["minutes"]
            alone = penalty["kind"] == "misconduct" and penalty["minutes"] == MISCONDUCT_ALONE != lengths["misconduct"]
            penalty["gives"] = 0 if alone else POWER_PLAYS.get(penalty["kind"], 0)
            other = next((at for at, other in enumerate(unmatched) if _offset(penalty, other)), None)
            if other is None:
                unmatched.append(penalty)
                continue
            for each in (penalty, unmatched.pop(other)):
                each["gives"] = 0
                if any(each is it for it in guessed):
                    each["kind"] = OFFSET.get(each["kind"], each["kind"])

    def injury(self, row: Row) -> Record:
        card = self._player(row, "name", self.skaters | self.goalies, needed=True)
        a_number = whole(0, MAX_GAMES_A_TEAM)
        games, length = row.read("games_out", a_number) or 0, None
        if said := re.fullmatch(r"(\d+)( ?(more )?games?)?", row.text("length").lower()):
            typed = row.read("length", lambda _: a_number(said[1])) or 0
            games = _agreed(row, "games_out", typed, "the games that he is out for") or 0
        else:
            length = row.read("length", forms.word(forms.INJURIES))
        length = length or ("RATING" if games else "GAME")
        if games and card in self.goalies:
            row.fault("games_out", "a goalie is out for the rest of the game only (rule 10.3)")
        elif games and length in ("OK", "PERIOD"):
            row.fault("games_out", "a man who is back in this game misses no more")
        elif length == "RATING" and not games and not row.text("games_out"):
            row.fault("games_out", "say how many more games he misses, even if it is 0")
        return self._of_player(row, card) | {"length": "RATING" if games else length, "games_out": games}

    def attempt(self, row: Row) -> Record:
        shooter = self._player(row, "shooter", self.skaters, needed=True)
        team = self.skaters.get(shooter)
        goalie = self._player(row, "goalie", self.goalies, self.opponent[team]) if team else None
        if goalie is None:  # he who finished the game
            goalie = [card for card, own in self.goalies.items() if own != team][-1]
        kind = row.read("kind", forms.label(codes.ATTEMPTS)) or "shootout"
        if kind == "shootout" and self.ending != "SO":
            row.fault("kind", "the game did not end in a shootout")
        return {
            "kind": kind,
            "number": row.read("number", forms.count),
            "team": team,
            **self._named("shooter", shooter),
            **self._named("goalie", goalie),
            "approach": row.read("approach", forms.label(codes.APPROACHES)),
            "goal": bool(row.read("goal", forms.scored)),
        }

    def house_count(self, row: Row) -> Record:
        named = [
            count for count in self.game.counts if (count.rule, count.name) == (row.text("rule"), row.text("count"))
        ]
        team = row.read("team", self.names.team_code)
        player = self.names.who(row, "name") if row.text("name") else row.read("player_id", whole(0, LARGEST_COUNT))
        for count in named:
            if count.player_id == player and (player is not None or count.team == team):
                return count.record(row.read("value", whole(-LARGEST_COUNT * (count.lasts != "event"), LARGEST_COUNT)))
        row.fault("count", "no house rule of this season keeps such a count for this game")
        return {}

    def _player(
        self, row: Row, key: str, among: dict[int, str], team: str | None = None, needed: bool = False, typed: str = ""
    ) -> Any:
        card = self.names.who(row, key, team, typed, needed)
        if card is not None and card not in among:
            why = "is a goalie" if card in self.goalies else "is a skater" if card in self.skaters else "did not play"
            hint = "; if he did, say so in the list of skaters or goalies" * (why == "did not play")
            row.fault(key, f"{self.names.labels[card]} {why}{hint}")
            return None
        return card

    def _named(self, key: str, card: int | None) -> Record:
        name = None if card is None else self.names.players[card].name
        return {"player_id" if key == "name" else f"{key}_id": card, key: name}

    def _of_player(self, row: Row, card: int) -> Record:
        return {"team": (self.skaters | self.goalies).get(card), **self._moment(row), **self._named("name", card)}

    def _moment(self, row: Row) -> Record:
        period, length = row.read("period", forms.period), codes.PERIOD_SECONDS
        if period and period > 3 and self.ending == "REG":
            row.fault("period", "the game ended in regulation; if it did not, give its ending")
        elif period and period > 3 and not self.game.playoff_round:
            length = self.game.setup.settings.rules.overtime_cards * codes.CARD_SECONDS or length
            if period > 4:
                row.fault("period", "a regular-season game has only one overtime")
        time = forms.seconds(row, "time", length)
        return {"period": period, "time_s": time and min(time, length - 1)}  # 3.3


def _offset(one: Record, other: Record) -> bool:
    """Two fives with no time are taken for a fight, but two minors with none are too common for that."""
    is_a_five = {one["kind"], other["kind"]} <= {"major", "fight"}
    at_once = all(one[key] == other[key] for key in ("period", "time_s", "minutes"))
    return at_once and one["team"] != other["team"] and (one["time_s"] is not None or is_a_five)


def box_score(
    sheet: Record, game: Upcoming, lineups: list[Lineup], score: list[int], in_play: dict[str, int]
) -> list[str]:
    """Adds them to a sheet that has its lists of events, and returns sentences on what was guessed."""
    skaters, goalies, notes = [_skaters(sheet, lineup, sum(in_play.values())) for lineup in lineups], [], []
    for lineup, lines in zip(lineups, skaters, strict=True):
        notes += _plus_minus(sheet, lineup, lines, game.labels(), sum(in_play.values()))
    for side, ours, theirs, goals, lines in zip(SIDES, lineups, lineups[::-1], score, skaters, strict=True):
        scored = in_play[ours.team]
        said = sum(goal.get("goalie_id", 0) is None for goal in _of(sheet, "goals", ours.team))
        against, empty_net = _goals_against(sheet, theirs, scored)
        if empty_net > said:
            notes.append(f"Took {counted(empty_net, 'goal')} by {ours.team} to be into an empty net.")
        by_period = _by_period(sheet, ours, scored)
        shots = _shots(ours, theirs, lines, (scored, empty_net), by_period["shots_by_period"])
        faced = _shots_against(theirs, against, None if shots is None else shots - empty_net)
        goalies.append(_goalies(sheet, game, theirs, against, faced, (goals < max(score), goals > min(score))))
        sheet[side] = {"team": ours.team, "goals": goals, "shots": shots, **by_period}
        sheet[side] |= _totals(sheet, ours, theirs, lines, scored, bool(game.setup.house))
    sheet["skater_games"], sheet["goalie_games"] = skaters[0] + skaters[1], goalies[1] + goalies[0]
    for penalty in sheet["penalties"]:
        del penalty["gives"]
    notes += _decide_by_the_clock(sheet, game, lineups, score)
    players = game.setup.league.players
    for line in sheet["skater_games"] + sheet["goalie_games"]:
        line["name"] = players[line["player_id"]].name
    return notes


def _of(sheet: Record, table: str, team: str) -> list[Record]:
    return [row for row in sheet[table] if row["team"] == team]


def _agreed(row: Row, key: str, known: int | None, source: str) -> int | None:
    """A figure that may be in its cell, or be `known` from elsewhere, or both."""
    given = row.read(key, forms.count)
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
        line["shots"], line["toi_s"] = row.read("shots", forms.count), forms.seconds(row, "toi", LONGEST_GAME) or 0
        if line["shots"] is not None and line["shots"] < line["goals"]:
            row.fault("shots", f"he has {counted(line['goals'], 'goal')}, and each is a shot")
        lines.append(line)
    return lines


def _plus_minus(sheet: Record, lineup: Lineup, lines: list[Record], labels: dict[int, str], goals: int) -> list[str]:
    """Rule 7.3, from who was on the ice."""
    counting = [goal for goal in sheet["goals"] if goal["strength"] in ("EV", "SH")]
    signs = [1 if goal["team"] == lineup.team else -1 for goal in counting]
    on_ice = [goal.get("on_ice" if sign > 0 else "on_ice_against") for goal, sign in zip(counting, signs, strict=True)]
    if not any(on_ice):
        return []
    lacking = goals - len(sheet["goals"]) + sum(not men for men in on_ice)
    for line in lines:
        row, label = lineup.skaters[line["player_id"]], labels[line["player_id"]]
        worked_out = sum(sign for sign, men in zip(signs, on_ice, strict=True) if label in (men or ()))
        if not row.text("plus_minus"):
            line["plus_minus"] = worked_out
        elif abs(line["plus_minus"] - worked_out) > lacking:
            row.fault("plus_minus", f"this says {line['plus_minus']}, but who was on the ice gives {worked_out}")
    said = f"{lineup.team}'s plus/minus leaves out {counted(lacking, 'goal')} with nobody listed on the ice."
    return [said] * bool(lacking)


def _by_period(sheet: Record, lineup: Lineup, scored: int) -> Record:
    """Each is empty if it is not known."""
    row, found = lineup.totals, {}
    for figure in ("goals", "shots"):
        periods = [row.read(f"{figure}_{period}", forms.count) for period in range(1, forms.MOST_PERIODS + 1)]
        last = max((period for period, given in enumerate(periods, 1) if given is not None), default=0)
        if last and None in periods[: max(last, 3)]:
            row.fault(f"{figure}_{periods.index(None) + 1}", f"give the {figure} of every period, or of none")
        elif any(periods[3:]) and sheet["ending"] == "REG":
            row.fault(f"{figure}_4", "the game ended in regulation; if it did not, give its ending")
        found[figure] = [given or 0 for given in periods[:last]]
    listed = Counter(goal["period"] for goal in _of(sheet, "goals", lineup.team) if goal["period"])
    typed = Counter(dict(enumerate(found["goals"], 1)))
    if found["goals"] and (typed.total() != scored or not listed <= typed):
        row.fault("goals_1", f"these do not fit {lineup.team}'s {counted(scored, 'goal')}")
    for period, goals in (listed | typed).items() if found["shots"] else ():
        if goals > sum(found["shots"][period - 1 : period]) and (period <= 3 or len(found["shots"]) != 4):
            row.fault(f"shots_{period}", f"{lineup.team} has {counted(goals, 'goal')} then, and each is a shot")
    return {f"{figure}_by_period": periods for figure, periods in found.items()}


def _totals(sheet: Record, ours: Lineup, theirs: Lineup, lines: list[Record], scored: int, runs_on: bool) -> Record:
    """With `runs_on`, a power play need not end at a goal."""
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
    chances, converted = row.read("pp_chances", forms.count), totals["pp_goals"] or 0
    drawn = _of(sheet, "penalties", theirs.team)
    fewest = min(converted, 1) if runs_on or any(penalty["kind"] == "major" for penalty in drawn) else converted
    if chances is None and sheet["penalties"]:
        chances = max(sum(penalty["gives"] for penalty in drawn), fewest)
    elif chances is not None and chances < fewest:
        row.fault(
            "pp_chances", f"{ours.team} has {counted(converted, 'power-play goal')}, each on a power play of its own"
        )
    return totals | {"pp_chances": chances, "faceoff_wins": row.read("faceoff_wins", forms.count)}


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


def _shots(ours: Lineup, theirs: Lineup, lines: list[Record], goals: tuple[int, int], periods: list[int]) -> int | None:
    """`goals` are all that they scored, and those into an empty net."""
    scored, empty_net = goals
    counted_by_skater = any(line["shots"] is not None for line in lines)
    by_skaters = sum(line["shots"] or line["goals"] for line in lines) if counted_by_skater else None
    shots = _agreed(ours.totals, "shots", by_skaters, "its skaters' shots")
    if periods and shots not in (None, sum(periods)):
        ours.totals.fault("shots", f"{ours.team} has {shots}, but its shots by period come to {sum(periods)}")
    shots = sum(periods) if periods else shots
    faced = [row.read("shots_against", forms.count) for row in theirs.goalies.values()]
    if shots is None and None not in faced:
        shots = sum(faced) + empty_net
    if shots is not None and shots < scored:
        ours.totals.fault("shots", f"{ours.team} has {counted(scored, 'goal')}, and each is a shot")
    return shots


def _shots_against(lineup: Lineup, against: dict[int, int], on_goalies: int | None) -> dict[int, int | None]:
    faced = {card: row.read("shots_against", forms.count) for card, row in lineup.goalies.items()}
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
    times = {card: forms.seconds(row, "toi", LONGEST_GAME) for card, row in lineup.goalies.items()}
    left = max(_length(sheet, game) - sum(filter(None, times.values())), 0)
    won, lost = result
    fitting = ("W",) if won else ("L", "OTL") if lost else ("T",)
    lines: list[Record] = []
    for card, row in lineup.goalies.items():
        decision = row.read("decision", forms.word(forms.DECISIONS))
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
    return max([3 * PERIOD_SECONDS, *(_when(goal)[0] for goal in sheet["goals"])])


def _when(goal: Record) -> tuple[int, int]:
    """The earliest and the latest that it can have come, in seconds from the start."""
    if not goal["period"]:
        return 0, 3 * PERIOD_SECONDS
    start = (goal["period"] - 1) * PERIOD_SECONDS
    return (start, start + PERIOD_SECONDS) if goal["time_s"] is None else (start + goal["time_s"],) * 2


def _decide_by_the_clock(sheet: Record, game: Upcoming, lineups: list[Lineup], score: list[int]) -> list[str]:
    """Rule 14.1, for a team that changed goalies and does not say whose decision it is."""
    winner, notes = lineups[score[1] > score[0]].team, []
    winning = _of(sheet, "goals", winner)[min(score) :][:1]
    for lineup in lineups if sheet["ending"] in ("REG", "OT") else ():
        lines = _of(sheet, "goalie_games", lineup.team)
        if len(lines) == 1 or any(line["decision"] for line in lines):
            continue
        timed = any(row.text("toi") or row.text("toi_s") for row in lineup.goalies.values())
        earliest, latest = _when(winning[0]) if winning else (0, LONGEST_GAME)
        if winning and lineup.team != winner and winning[0]["goalie_id"] is not None:
            continue  # the goalie who let it in
        if sheet["ending"] == "OT" or (timed and not earliest <= lines[0]["toi_s"] < latest):
            relief = sheet["ending"] == "OT" or earliest > lines[0]["toi_s"]
            in_regulation = sheet["ending"] == "REG" or game.playoff_round
            lines[relief]["decision"] = "W" if lineup.team == winner else "L" if in_regulation else "OTL"
        elif lineup.team == winner:
            lacking = "the times of the goals" if timed else "their time on ice"
            notes.append(f"Guessed which {winner} goalie has the win; to be sure, give it or {lacking}.")
    return notes
