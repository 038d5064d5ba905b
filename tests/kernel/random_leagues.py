"""Random legal leagues, with their charts and settings. A seed gives the same one every time."""

import datetime
from dataclasses import replace
from random import Random

from sim.files.charts import full_charts
from sim.model import schedule as playoffs
from sim.model.codes import CHANCES, PENALTY_RATINGS, POSITIONS
from sim.model.league import Fixture, Goalie, League, Skater, Team
from sim.model.settings import FILES, Points, Rules, Season, choices
from sim.model.vocabulary import INJURY_RATINGS, KILLERS, TEAMMATES, joined

CLEARED = [*joined(["X"], POSITIONS), "X-ANY D PLAYER"]
SHOTS = ["GOAL", "GOAL 1-3", "GOAL+", "GOAL+ 1-19", *["GOALIE RATING", "GOALIE RATING+", "X", "X-REB", "LOSE"] * 3]
SHOTS += CLEARED * 2
SAVES = ["GOAL", "GOAL 1-1", "REBOUND", "FACEOFF", "FACEOFF*", "PENALTY", "PENALTY 1-2", *CLEARED * 2]
PASSES = [*joined(CHANCES, TEAMMATES), *["LOSE", "LOOSE"] * 15]
DEFENSES = [*joined(["TAKE", "ALLOW"], ["OUT", "DRIVE", "IN", "BKW"]), *["TAKE"] * 6, "PENALTY", "PENALTY 1-10"]
ACTIONS = [*joined(CHANCES, ["SELF", *TEAMMATES]), *["PASS", "DEFENSE", "DEFENSE", "LOSE", "LOOSE"] * 15]
PLACES = [f"{line}{position}" for line in "1234" for position in POSITIONS]
SHAPES = choices(Season, "playoffs")


def _column(dice, results):
    return tuple(dice.choices(results, k=11))


def _sometimes(dice, odds, value, otherwise=None):
    return value if dice.random() < odds else otherwise


def _span(dice, games, odds):
    first, last = sorted(dice.randint(1, games + 1) for _ in range(2))
    return {"first_game": _sometimes(dice, odds, first), "last_game": _sometimes(dice, odds, last)}


def _skaters(dice, team, counts, games, coached, spans):
    for defenseman, count in enumerate(counts):
        places = [place for place in PLACES if place.endswith("D") == defenseman]
        dice.shuffle(places)
        for number in range(count):
            first = "D" if defenseman else dice.choice(["LW", "C", "RW"])
            name = f"{team} {'FD'[defenseman]}{number}"
            yield Skater(
                team=team, name=name, person=name,
                positions=tuple(dict.fromkeys([first, *dice.sample(["LW", "C", "RW", "D"], dice.randint(0, 1))])),
                games=dice.randint(0, games + 1), depth=dice.randint(1, 20), pp_depth=dice.randint(1, 20),
                offense=dice.randint(1, 4), defense=dice.randint(1, 5), pk_defense=dice.choice([None, 1, 4, 5]),
                penetration=dice.randint(1, 4), tendency=dice.randint(1, 4), faceoff=dice.randint(0, 2),
                assist=dice.randint(0, 9), assist_star=dice.random() < 0.3, penalty=dice.choice(PENALTY_RATINGS),
                pim=dice.choice([0, 20, 9999]), sh_breakaway=dice.randint(0, 6),
                point=dice.choice(["", "", "POINT", "POINT*", "POINT**"]), injury=dice.choice(["", *INJURY_RATINGS]),
                shot_stars=dice.randint(-2, 6) / 2, outside=_column(dice, SHOTS), inside=_column(dice, SHOTS),
                rebound=_column(dice, SHOTS), passing=_column(dice, PASSES), defending=_column(dice, DEFENSES),
                line=places.pop() if places and dice.random() < coached else "",
                pk_depth=_sometimes(dice, coached / 2, dice.choice([1, 2, 1000])),
                shootout_order=_sometimes(dice, coached / 2, dice.choice([1, 2, 1000])), **_span(dice, games, spans),
            )  # fmt: skip


def _goalies(dice, team, count, games, spans):
    for number in range(count):
        yield Goalie(
            team=team, name=f"{team} G{number}", person=f"{team} G{number}",
            start_pct=dice.choice([0.0, 12.5, 30.0, 50.0, 70.0, 100.0]), fatigue=dice.choice([0, 1, 2, 3, 5, 1000]),
            save_stars=dice.randint(0, 6) / 2, rolls=_column(dice, SAVES), **_span(dice, games, spans),
        )  # fmt: skip


def _shares_of_20(dice, names):
    rolls = dice.choices(names, [dice.random() ** 2 for _ in names], k=20)
    return {name: rolls.count(name) for name in names}


def _power_play_row(dice):
    shots = joined(["OUT", "IN", "REB", "BKW"], [*POSITIONS, "ANY"])
    row = {"test": dice.choice([*KILLERS, "4s"]), "at_least": dice.randint(0, 6)}
    row |= _sometimes(dice, 0.3, {"short_handed": f"BKW-{dice.choice(KILLERS)}"}, {})
    return row | {condition: dice.choices(shots, k=dice.randint(0, 8)) for condition in ("strong", "weak")}


def _split_card(dice):
    assists = " ".join(f"{dice.choice(POSITIONS)}{dice.randint(0, 9)}" for _ in range(dice.randint(0, 5)))
    card = {entry: dice.choice(joined("OD", TEAMMATES)) for entry in ("rebound", "loose")} | {"assists": assists}
    return card | {mark: True for mark in ("one_assist", "injury") if dice.random() < 0.3}


def _action_card(dice):
    card = {"play": dice.choice(ACTIONS)} | _sometimes(dice, 0.2, {"home": dice.choice(ACTIONS)}, {})
    return card | _sometimes(dice, 0.1, {"injury": True}, {})


def _charts(dice):
    """Each is random three times in four, and otherwise the game's own."""
    own = full_charts()

    def numbers(chart, highest):
        return {key: [dice.randint(0, highest) for _ in row] for key, row in own[chart].items()}

    charts = {
        "faceoff": {
            edge: dice.choices(joined(["H", "V"] + ["SUP", "INF"] * (edge != "even"), [*POSITIONS, "ANY"]), k=20)
            for edge in own["faceoff"]
        },
        "penetration": numbers("penetration", 20),
        "tendency": numbers("tendency", 20),
        "outcome": numbers("outcome", 6),
        "power_play": {roll: _power_play_row(dice) for roll in own["power_play"]},
        "two_unit_power_play": {roll: _power_play_row(dice) for roll in own["power_play"]},
        "shifts": {
            roll: ["".join([*dice.choices("1234", k=3), "-", *dice.choices("123", k=2)]) for _ in row]
            for roll, row in own["shifts"].items()
        },
        "pull_goalie": numbers("pull_goalie", 30),
        "absence": {"games": dice.choices([1, 2, 5, 99], k=6)},
        "injury_length": {"rolls": dice.choices(["OK", "PERIOD", "GAME", "RATING"], k=11)},
        "injury_rating": {
            rating: row | {"games": dice.choice(["0", "2", "0-3", "d6", "2d6", "999", "99d6"])}
            for rating, row in own["injury_rating"].items()
        },
        "net_approach": {"rolls": dice.choices(["SAVE", "GOAL", "DEKE", "SHOT"], k=11)},
        "odds": {name: dice.choice([0, 1, 10, 20]) for name in own["odds"]},
        "penalty": {rating: _shares_of_20(dice, list(row)) for rating, row in own["penalty"].items()},
        "penalty_length": {
            kind: {key: dice.choice([1, 3, 60]) for key in row} for kind, row in own["penalty_length"].items()
        },
        "injured_position": _shares_of_20(dice, list(own["injured_position"])),
        "action_deck": {"cards": [_action_card(dice) for _ in range(30)]},
        "split_deck": {"cards": [_split_card(dice) for _ in range(dice.choice([1, 7, 40, 200]))]},
    }
    return {name: chart for name, chart in charts.items() if dice.random() < 0.75}


def any_setting(dice, section, name):
    """A value that its declaration allows: an end of its range, one near its default, or any."""
    allowed, default = choices(section, name), section.model_fields[name].default
    if not isinstance(allowed, range):
        return dice.choice(allowed)
    near = [value for value in range(default - 4, default + 5) if value in allowed]
    return dice.choice([allowed[0], allowed[-1], dice.choice(allowed), *dice.choices(near, k=4)])


def _rules(dice):
    return {name: any_setting(dice, Rules, name) for name in Rules.model_fields if name not in FILES}


def _schedule(dice, codes, games):
    """Teams may play unequal numbers of games. Those with a score come first."""
    pairs = [(code, codes[n - 1]) for n, code in enumerate(codes)]
    pairs += [dice.sample(codes, 2) for _ in range(len(codes) * max(games - 2, 0) // 2)]
    scored = dice.randint(0, len(pairs))
    for number, (visitor, home) in enumerate(pairs):
        game = Fixture(visitor=visitor, home=home, date=datetime.date(2026, 1, 1) + datetime.timedelta(number))
        goals = dice.randint(0, 2), dice.randint(0, 2)
        goals = goals if any(goals) else (1, 1)  # a 0-0 may be a game to come
        ending = dice.choice(["", "OT", "SO"]) if abs(goals[0] - goals[1]) == 1 else ""
        yield replace(game, visitor_goals=goals[0], home_goals=goals[1], ending=ending) if number < scored else game


def _playoffs(dice, league, shape):
    conferences = [team.conference for team in league.teams]
    brackets = {
        "conference": conferences,
        "division_winners": conferences,
        "division": [(team.conference, team.division) for team in league.teams],
    }.get(shape, [0] * len(league.teams))
    count, smallest = len(set(brackets)), min(map(brackets.count, brackets))
    fewest = 3 if shape == "division_winners" else 1 if count > 1 else 2  # every division needs a place
    places = 16 if shape == "wildcard" else count * dice.randint(fewest, smallest)
    season = {"playoffs": shape, "playoff_teams": places, "reseed": dice.random() < 0.5}
    lengths = dice.choices([1, 1, 3, 3, 5, 7, 15], k=playoffs.rounds(league, Season(**season)))
    return season | {"best_of": lengths if lengths and dice.random() < 0.7 else 3}


def random_league(seed, *, teams=None, roster=None, what_ifs=True):
    """A league, and its settings by dotted names. With no `what_ifs` it has no spans, moves or kept results."""
    dice = Random(seed)
    shape = "league" if teams else SHAPES[seed % len(SHAPES)]
    if shape == "wildcard":
        count, homes = dice.randint(16, 18), ["Ea", "Wc", "Eb", "Wd"]
    elif shape == "division_winners":
        count, homes = dice.randint(6, 13), ["Ea", "Wc", "Eb", "Wd", "Ec", "Wd"]
    else:
        count = teams or dice.choice([2, 3, 4, 5, 7, 9])
        homes = dice.choices(["Ea", "Eb", "Ec", "Wa", "Wd"], k=count)
    codes = [f"T{number}" for number in range(count)]
    clubs = [
        Team(team=code, name=f"Club {code}", conference=homes[n % len(homes)][0], division=homes[n % len(homes)])
        for n, code in enumerate(codes)
    ]
    games = 2 if count > 9 else dice.choice([2, 6, 12])
    coached, spans = dice.choice([0, 0.3, 1]), dice.choice([0, 0.1, 0.6]) * what_ifs
    skaters, goalies, moves = [], [], []
    for code in codes:
        forwards, defensemen, keepers = roster or (dice.randint(9, 15), dice.randint(4, 8), dice.randint(1, 4))
        skaters += _skaters(dice, code, (forwards, defensemen), games, coached, spans)
        goalies += _goalies(dice, code, keepers, games, spans)
        for group, spare in (("F", forwards > 9), ("D", defensemen > 4), ("G", keepers > 1)):
            if spare and what_ifs and not roster and dice.random() < 0.15:
                to = dice.choice(["out", *codes])
                depth = dice.choice([None, 1, 50]) if to != "out" and group != "G" else None
                moves.append({"player": f"{code} {group}0", "to": to, "depth": depth})
    dice.shuffle(skaters)
    league = League(
        name=f"Random {seed}", season_games=games, forwards=dice.randint(9, 12), defensemen=dice.randint(4, 6),
        teams=tuple(clubs), skaters=tuple(skaters), goalies=tuple(goalies), charts=_charts(dice),
        schedule=_sometimes(dice, 0.5, tuple(_schedule(dice, codes, games)), ()),
    )  # fmt: skip
    season = _playoffs(dice, league, shape) | {"keep_results": what_ifs and dice.random() < 0.5}
    season |= _sometimes(
        dice, 0.5, {"points": {name: any_setting(dice, Points, name) for name in Points.model_fields}}, {}
    )
    settings = {f"season.{name}": value for name, value in season.items()}
    settings |= {f"rules.{name}": value for name, value in _rules(dice).items()}
    return league, settings | {"seed": dice.choice([0, seed, 2**63 - 1]), "moves": moves}
