"""Every setting, with its default, its limits and what it does. A new one is declared here alone."""

import datetime
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from sim.model import values
from sim.model.errors import InputError, Problems
from sim.model.league import MAX_GAMES_A_TEAM, MAX_PLAYERS_A_TEAM, MAX_TEAMS
from sim.model.values import Unfit, read_dates
from sim.model.words import did_you_mean, nearest, shown

MAX_SEASONS, MAX_BEST_OF = 100_000_000, 15


FILES = ("charts", "house")  # the settings under [rules] that name files; the kernel is handed all the others


@dataclass(frozen=True)
class WholeNumber(BeforeValidator):
    allowed: range = range(0)


def about(sentence: str) -> Any:
    """What a setting does, in a player's words and with its rule's number. For a switch, what it does when on."""
    return Field(description=sentence)


def whole(low: int, high: int) -> WholeNumber:
    return WholeNumber(values.whole(low, high), allowed=range(low, high + 1))


def whole_or_unset(low: int, high: int) -> WholeNumber:
    return WholeNumber(values.or_blank(values.whole(low, high)), allowed=range(low, high + 1))


def _series_lengths(value: Any) -> int | list[int]:
    by_round = isinstance(value, list | tuple)
    lengths = [values.as_number(length) for length in (value if by_round else [value])]
    if not lengths or any(length not in range(1, MAX_BEST_OF + 1, 2) for length in lengths):
        raise Unfit(f"is not an odd number from 1 to {MAX_BEST_OF}, or a list of them by round such as [3, 7, 7, 7]")
    checked = [int(length) for length in lengths if length]
    return checked if by_round else checked[0]


def _day(value: Any) -> datetime.date | None:
    try:
        return read_dates([str(value)], "")[0]
    except InputError:
        raise Unfit("is not a date whose day and month can be told apart; write it as in 2026-01-15") from None


def _path(value: Any) -> str:
    path = os.fspath(value) if isinstance(value, str | os.PathLike) else ""
    if not path.strip() or len(path) > 4000:
        raise Unfit("is not a path in quotes")
    if re.search("[\x00-\x1f]", path):
        raise Unfit("has a control character in it; write a Windows path with / or between 'single quotes'")
    return path.strip()


def _paths(value: Any) -> list[str]:
    """A list, or on a command line some paths with commas between them."""
    given = value.strip("[] ").split(",") if isinstance(value, str) else value
    return [_path(path) for path in (given if isinstance(given, list | tuple) else [given]) if path != ""]


def _by_key_name(table: Any) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise Unfit("is not a table of the numbers that rule files declare; the files themselves go in rules.house")
    return {key_name(key): value for key, value in table.items()}


def key_name(key: Any) -> str:
    """A key as we spell it: `Overtime Cards` and `overtime-cards` are `overtime_cards`."""
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


class Section(BaseModel):
    """A table of settings. Its keys and its words may be in any letter case."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        table: dict[str, Any] = {}
        for key, value in given.items():
            if (name := key_name(key)) in table:
                raise Unfit(f"gives {name} twice")
            kind = cls.model_fields[name].annotation if name in cls.model_fields else None
            is_word = isinstance(value, str) and (kind is bool or get_origin(kind) is Literal)
            table[name] = value.strip().lower() if is_word else value
        return table


Format = Annotated[int, BeforeValidator(values.format_number), Field(exclude=True)]
Name = Annotated[str, BeforeValidator(values.text(250))]
HouseNumbers = Annotated[dict[str, Any], BeforeValidator(_by_key_name)]  # they are checked against the rule files
GoalLimit = Annotated[int, whole(0, 100)]
Award = Annotated[int, whole(0, 100)]


class Points(Section):
    win: Annotated[Award, about("Points for a win in regulation (rule 14.3).")] = 2
    overtime_win: Annotated[Award, about("Points for a win in overtime (rule 14.3).")] = 2
    shootout_win: Annotated[Award, about("Points for a win in a shootout (rule 14.3).")] = 2
    overtime_loss: Annotated[Award, about("Points for a loss in overtime (rule 14.3).")] = 1
    shootout_loss: Annotated[Award, about("Points for a loss in a shootout (rule 14.3).")] = 1
    tie: Annotated[Award, about("Points for a tie (rule 14.3).")] = 1


class Season(Section):
    # In a Setup, games and playoff_teams have been worked out from the league.
    games: Annotated[
        int | None,
        whole_or_unset(1, MAX_GAMES_A_TEAM),
        about(
            "How many games each team plays, in a league that has no schedule. Left unset, it is the length of the "
            "season that the cards describe (rule 14.5)."
        ),
    ] = None
    keep_results: Annotated[
        bool, about("The scores in the league's schedule stand, and only the other games are played (rule 14.6).")
    ] = False
    keep_until: Annotated[
        datetime.date | None,
        BeforeValidator(values.or_blank(_day)),
        about(
            "The scores in the league's schedule stand up to and including this day, such as 2026-01-15, and the "
            "other games are played (rule 15.6)."
        ),
    ] = None
    playoffs: Annotated[
        Literal["league", "conference", "division", "division_winners", "wildcard", "none"],
        about(
            "Who meets whom in the playoffs: one bracket for the league, one for each conference or division, "
            "conferences with their division winners seeded first, or the NHL's wild cards (rules 14.4, 15.4 and "
            "15.8)."
        ),
    ] = "league"
    playoff_teams: Annotated[
        int | None,
        whole_or_unset(2, MAX_TEAMS),
        about(
            "How many teams make the playoffs. Left unset, it is 16 with wild cards, and otherwise the largest "
            "power of two within two thirds of the teams, but at least 2 (rule 14.4)."
        ),
    ] = None
    best_of: Annotated[
        int | list[int],
        BeforeValidator(_series_lengths),
        about(
            "The length of a playoff series: an odd number from 1 to 15, or one for each round, as in [3, 7, 7, 7] "
            "(rule 15.4)."
        ),
    ] = 7
    reseed: Annotated[bool, about("In every playoff round, the best team left meets the worst (rule 15.4).")] = False
    first_round: Annotated[
        Literal["best_v_worst", "staggered", "picked"],
        about(
            "Who meets whom in the first playoff round: 1 v 4 and 2 v 3; staggered, 1 v 3 and 2 v 4; or picked, where "
            "the top seeds choose in turn, by goal difference (rules 15.10 and 15.11)."
        ),
    ] = "best_v_worst"
    tiebreak: Annotated[
        Literal["regulation_wins", "wins_without_shootouts", "wins", "wins_then_goals"],
        about(
            "What ranks teams that are level on points: the NHL's order since 2019-20 (regulation_wins), or that of "
            "an earlier era (rules 14.3 and 15.9)."
        ),
    ] = "regulation_wins"
    points: Points = Field(default_factory=Points)


class Rules(Section):
    shootout: Annotated[
        Literal["base", "chart", "none"],
        about(
            "How a shootout is read: on the players' own cards (base) or on the shootout chart. With none, ties "
            "stand (rules 11.2 and 12)."
        ),
    ] = "base"
    penalty_shot: Annotated[
        Literal["base", "chart"],
        about(
            "How a penalty shot is read: on the players' own cards (base) or on the shootout chart (rules 5.4 and 12)."
        ),
    ] = "base"
    shootout_rounds: Annotated[
        int, whole(1, 100), about("How many rounds a shootout has before sudden death (rule 11.2).")
    ] = 3
    shootout_repeats: Annotated[
        bool, about("In sudden death, a team's best shooter goes every time, as he may at the Olympics (rule 13.18).")
    ] = False
    overtime_cards: Annotated[
        int,
        whole(0, 30),
        about("How many action cards a regular-season overtime lasts. With 0 there is no overtime (rule 11.1)."),
    ] = 8
    injuries: Annotated[bool, about("Players get hurt (rule 10).")] = True
    injured_games_stay_lost: Annotated[
        bool, about("A skater does not make up later the games that he misses through injury (rule 16.3).")
    ] = False
    fatigue: Annotated[
        bool,
        about("Goalies tire (rule 9). Even without it, a bad playoff game costs a goalie the next start (rule 2.6)."),
    ] = True
    fatigue_period_goals: Annotated[
        GoalLimit,
        about(
            "A goalie is fatigued once he has allowed this many goals in a period. With 0 there is no limit (rule 9.3)."
        ),
    ] = 4
    fatigue_game_goals: Annotated[
        GoalLimit,
        about(
            "A goalie is fatigued once he has allowed this many goals in a game. With 0 there is no limit (rule 9.3)."
        ),
    ] = 6
    playoff_tireless_rating: Annotated[
        int,
        whole(0, MAX_GAMES_A_TEAM),
        about(
            "In the playoffs, a goalie with this Fatigue rating or more can play any number of games in a row. With"
            " 0, no goalie can (rule 9.1)."
        ),
    ] = 5
    playoff_bench_goals: Annotated[
        GoalLimit,
        about(
            "A goalie who allows this many goals in regulation in a playoff game does not start the next. With 0 "
            "there is no limit (rule 2.6)."
        ),
    ] = 4
    hot_goalies: Annotated[bool, about("A hot goalie plays past his Fatigue rating without tiring (rule 9.2).")] = True
    hot_max_goals: Annotated[
        GoalLimit, about("The most goals that a goalie can allow in a game and stay hot (rule 9.2).")
    ] = 4
    relieve_goalies: Annotated[
        bool, about("The backup replaces a starter who is fatigued by goals in the first two periods (rule 9.5).")
    ] = True
    goalie_usage: Annotated[bool, about("Each goalie is held to his Start % (rule 2.5).")] = True
    skater_usage: Annotated[
        bool,
        about("Each skater dresses about as often as he really did. Without it, the best always dress (rule 2.1)."),
    ] = True
    random_line_order: Annotated[
        bool, about("A die sets the order in which the lines and the pairs go out (rule 2.3).")
    ] = True
    bench_shifts: Annotated[bool, about("Bench skaters take a shift in each of the first two periods (rule 2.4).")] = (
        True
    )
    zone_faceoff_shot: Annotated[bool, about("Attackers who win a face-off in the zone have a shot (rule 4.1).")] = True
    assist_stars: Annotated[bool, about("An Assist rating with a * counts 1 less on the power play (rule 7.2).")] = True
    point_men: Annotated[
        bool, about("A forward who is rated at the point may play there on the power play (rule 8.3).")
    ] = True
    short_handed_breakaways: Annotated[bool, about("Penalty killers can have a breakaway (rule 8.6).")] = True
    goalie_penalties: Annotated[bool, about("Goalies take penalties (rule 8.8).")] = True
    goalie_injuries: Annotated[bool, about("Goalies get hurt (rule 10.3).")] = True
    one_on_one_rebound_goal: Annotated[
        bool, about("In a shootout or on a penalty shot, X-REB on the shooter's card is a goal (rule 12.1).")
    ] = True
    one_on_one_defense_handicap: Annotated[
        bool, about("In a shootout or on a penalty shot, a defenseman's plus results are saves (rule 12.1).")
    ] = True
    goal_split_bonus: Annotated[
        int, whole(-10, 10), about("This is added to the n of every GOAL 1-n, to raise or lower scoring (rule 16.2).")
    ] = 0
    open_ice_overtime: Annotated[
        bool, about("Both teams press in a regular-season overtime, as they do at three on three (rule 13.1).")
    ] = False
    pull_goalie: Annotated[bool, about("A team that trails late in the game pulls its goalie (rule 13.2).")] = False
    pull_goalie_cards: Annotated[
        int,
        whole(0, 30),
        about("For how many cards at the end of regulation a trailing team pulls its goalie (rule 13.2)."),
    ] = 3
    play_for_the_point: Annotated[
        bool, about("Teams that are level late in a regular-season game play safe (rule 13.3).")
    ] = False
    play_for_the_point_cards: Annotated[
        int, whole(0, 30), about("For how many cards at the end of regulation level teams play safe (rule 13.3).")
    ] = 10
    shift_chart: Annotated[
        bool, about("Teams use four lines and three pairs, and the best play the most (rule 13.4).")
    ] = False
    two_units: Annotated[
        bool, about("Teams have two power-play units of four forwards, and two units of penalty killers (rule 13.5).")
    ] = False
    score_effect: Annotated[
        int,
        whole(0, 6),
        about(
            "How much harder a team pushes for each goal that it is behind, and how much it sits back when ahead "
            "(rule 13.6)."
        ),
    ] = 0
    long_change: Annotated[
        int,
        whole(0, 20),
        about("How much harder both teams push in the second period, when the benches are far away (rule 13.7)."),
    ] = 0
    pull_goalie_chart: Annotated[
        bool,
        about(
            "A team that pulls its goalie goes by a chart of the score and the time, not by a fixed number of cards"
            " (rule 13.8)."
        ),
    ] = False
    dump_in: Annotated[
        int,
        whole(0, 20),
        about("A team that plays safe gives up a chance on a d20 of this number or less (rule 13.9)."),
    ] = 0
    rest_goalies: Annotated[bool, about("A goalie does not start on both nights of a back-to-back (rule 13.10).")] = (
        False
    )
    long_absences: Annotated[bool, about("A skater misses his games in a few long stretches (rule 13.11).")] = False
    playmakers_first: Annotated[
        bool, about("A skater with an Assist rating of 9 comes first for assists (rule 13.12).")
    ] = False
    goalie_form: Annotated[
        bool, about("One night in six, a starting goalie is on his game and stops some sure goals (rule 13.13).")
    ] = False
    matchups: Annotated[
        int,
        whole(0, 4),
        about("How much harder the five with the better Defense push, for each point of their edge (rule 13.14)."),
    ] = 0
    regulars_play: Annotated[
        bool, about("A team that used more skaters than the game dresses still plays all its regulars (rule 13.15).")
    ] = False
    home_push: Annotated[
        int, whole(-20, 20), about("How much harder the home team pushes, or with a minus, how much less (rule 13.16).")
    ] = 0
    overtime_push: Annotated[
        int,
        whole(-20, 20),
        about("How much better the chances are in a regular-season overtime, or how much worse (rule 13.17)."),
    ] = 0
    charts: Annotated[
        Path | None,
        BeforeValidator(values.or_blank(_path)),
        about("A file of your own charts, which replace the usual ones."),
    ] = None
    house: Annotated[
        list[str],
        BeforeValidator(_paths),
        about("House rules written in Python: your own files, or shipped rules by name."),
    ] = []


class Move(Section):
    player: Annotated[
        Name, about("The player to move: his name, or his card's person where two men share a name (rule 15.5).")
    ]
    to: Annotated[Name, about("His new team's code or name, or out to sit him for the season (rule 15.5).")]
    depth: Annotated[
        int | None,
        whole_or_unset(1, MAX_PLAYERS_A_TEAM),
        about(
            "A skater's rank among his new team's forwards or defensemen, who move down to make room. Left unset, "
            "he keeps the Depth on his card (rule 15.5)."
        ),
    ] = None


class Settings(Section):
    format: Annotated[Format, about("The version of the config's layout.")] = 1
    league: Annotated[str, BeforeValidator(_path), about("A league's folder, builtin or builtin-modern.")] = "builtin"
    seasons: Annotated[int, whole(1, MAX_SEASONS), about("How many seasons to play.")] = 100
    seed: Annotated[
        int, whole(0, 2**63 - 1), about("The number that the dice start from. The same seed gives the same games.")
    ] = 1
    out: Annotated[
        Path,
        BeforeValidator(_path),
        about(
            "The folder for the results. A config that names none gets a folder of its own name in results, and "
            "with no config compare uses results/compare."
        ),
    ] = Path("results/run")
    detail: Annotated[
        Literal["box", "seasons", "goals", "plays"],
        about(
            "With box, the box scores, goals, penalties and injuries are kept, and with seasons they are left out. "
            "Goals keeps all that the metrics need, which is box without skater_games and penalties. "
            "With plays, every shot and shift is kept too."
        ),
    ] = "box"
    refit: Annotated[
        bool, about("In run, compare and print-cards, the league's cards are first fitted again under these rules.")
    ] = False
    moves: Annotated[list[Move], about("Players to trade or to sit out (rule 15.5).")] = []
    house: Annotated[HouseNumbers, about("Values for the numbers that your own house rules declare.")] = {}
    season: Season = Field(default_factory=Season)
    rules: Rules = Field(default_factory=Rules)


# What a player calls each setting, by topic. One that is not here goes by its own name, without the underscores.
TOPICS = {
    "Overtime and shootouts": {
        "rules.shootout": "Shootouts",
        "rules.penalty_shot": "Penalty shots",
        "rules.shootout_rounds": "Shootout rounds",
        "rules.shootout_repeats": "Shooters may go again",
        "rules.overtime_cards": "Length of overtime",
        "rules.open_ice_overtime": "Three-on-three overtime",
        "rules.overtime_push": "Chances in overtime",
        "rules.one_on_one_rebound_goal": "Rebounds score one on one",
        "rules.one_on_one_defense_handicap": "Defensemen are worse one on one",
    },
    "Scoring and tactics": {
        "rules.goal_split_bonus": "Scoring bonus",
        "rules.zone_faceoff_shot": "Shot off a face-off",
        "rules.pull_goalie": "Pull the goalie",
        "rules.pull_goalie_cards": "When to pull the goalie",
        "rules.pull_goalie_chart": "Pull the goalie by a chart",
        "rules.play_for_the_point": "Play for the point",
        "rules.play_for_the_point_cards": "When to play for the point",
        "rules.dump_in": "Dump the puck in",
        "rules.score_effect": "Trailing teams push",
        "rules.long_change": "The long change",
        "rules.matchups": "Match-ups",
        "rules.home_push": "Home-ice push",
        "rules.playmakers_first": "Playmakers assist first",
    },
    "Goalies": {
        "rules.fatigue": "Goalie fatigue",
        "rules.fatigue_period_goals": "Goals in a period that tire him",
        "rules.fatigue_game_goals": "Goals in a game that tire him",
        "rules.hot_goalies": "Hot goalies",
        "rules.hot_max_goals": "Most goals for a hot goalie",
        "rules.relieve_goalies": "Relief goalies",
        "rules.goalie_usage": "Realistic starts",
        "rules.rest_goalies": "Rest on back-to-backs",
        "rules.goalie_form": "Goalies on their game",
        "rules.playoff_tireless_rating": "Tireless in the playoffs",
        "rules.playoff_bench_goals": "Benched in the playoffs",
    },
    "Power plays": {
        "rules.two_units": "Two units",
        "rules.point_men": "Forwards on the point",
        "rules.assist_stars": "Starred assists",
        "rules.short_handed_breakaways": "Short-handed breakaways",
        "rules.goalie_penalties": "Goalie penalties",
    },
    "Lines and injuries": {
        "rules.injuries": "Injuries",
        "rules.goalie_injuries": "Goalie injuries",
        "rules.injured_games_stay_lost": "Lost games stay lost",
        "rules.skater_usage": "Realistic games played",
        "rules.long_absences": "Long absences",
        "rules.regulars_play": "Regulars always play",
        "rules.random_line_order": "Lines in random order",
        "rules.bench_shifts": "Shifts for the bench",
        "rules.shift_chart": "Four lines, by a chart",
    },
    "Season and playoffs": {
        "season.games": "Games a team",
        "season.playoffs": "Playoff format",
        "season.playoff_teams": "Playoff teams",
        "season.best_of": "Best of",
        "season.reseed": "Reseed each round",
        "season.first_round": "First-round pairings",
        "season.tiebreak": "Tiebreak",
        "season.keep_results": "Keep the real scores",
        "season.keep_until": "Keep the real scores until",
    },
    "Points in the standings": {
        "season.points.win": "Points for a win",
        "season.points.overtime_win": "Points for an overtime win",
        "season.points.shootout_win": "Points for a shootout win",
        "season.points.overtime_loss": "Points for an overtime loss",
        "season.points.shootout_loss": "Points for a shootout loss",
        "season.points.tie": "Points for a tie",
    },
}
_TITLES = {name: title for titles in TOPICS.values() for name, title in titles.items()} | {
    "rules.house": "Rule files",
    "rules.charts": "Chart file",
    "moves": "Trades",
    "charts.faceoff": "Face-off",
    "charts.two_unit_power_play": "Power play with two units",
    "charts.pull_goalie": "Pulling the goalie",
    "charts.outcome": "Outcome of a deke or shot",
    "charts.odds": "Other odds",
}
_WORDS = {
    "base": "On the players' cards",
    "chart": "On the shootout chart",
    "league": "One bracket",
    "conference": "By conference",
    "division": "By division",
    "division_winners": "Division winners first",
    "wildcard": "Wild cards",
    "best_v_worst": "Best against worst",
}
# For the rules that are no switches. A switch's own description is its sentence.
_SENTENCES = {
    "shootout": "Shootouts are read {}.",
    "penalty_shot": "Penalty shots are read {}.",
    "shootout_rounds": "A shootout goes to sudden death after round {}.",
    "overtime_cards": "A regular-season overtime ends after card {}.",
    "fatigue_period_goals": "A goalie is fatigued once his goals against in a period reach {}.",
    "fatigue_game_goals": "A goalie is fatigued once his goals against in a game reach {}.",
    "playoff_tireless_rating": "In the playoffs, a Fatigue rating of {} or more has no limit.",
    "playoff_bench_goals": "A goalie who allows {} or more in regulation in a playoff game does not start the next.",
    "hot_max_goals": "A goalie stays hot while he allows no more than {} a game.",
    "goal_split_bonus": "The top of every goal's split is moved by {:+}.",
    "pull_goalie_cards": "A team that pulls its goalie without a chart does so for the last {} of regulation's cards.",
    "play_for_the_point_cards": "Teams that play for the point do so for the last {} of regulation's cards.",
    "score_effect": "A team's push gains {0} for each goal that it is behind, and loses {0} for each that it is ahead.",
    "long_change": "In the second period, both teams add {} to their push.",
    "dump_in": "A team that plays for the point gives up a chance on a d20 of {} or less.",
    "matchups": "Each point of a five's edge in Defense adds {} to its push, and takes as much off the other's.",
    "home_push": "The home team's push is moved by {:+}.",
    "overtime_push": "In a regular-season overtime, inside shots have a push of {:+}.",
}
_WITHOUT = {  # where 0 or none turns the rule off
    "shootout": "There are no shootouts, and ties stand.",
    "overtime_cards": "There is no overtime in the regular season.",
    "fatigue_period_goals": "No number of goals in a period tires a goalie.",
    "fatigue_game_goals": "No number of goals in a game tires a goalie.",
    "playoff_tireless_rating": "Every goalie's Fatigue rating holds in the playoffs too.",
    "playoff_bench_goals": "A bad playoff game does not cost a goalie the next start.",
}


def title_of(dotted: str) -> str:
    """A setting, a rule file's number or a chart, as a player calls it. A cell goes by its chart."""
    keys = dotted.split(".")
    name = ".".join(keys[:2]) if keys[0] == "charts" else dotted
    return _TITLES.get(name) or _spaced(name.rpartition(".")[2])


def in_words(value: Any) -> str:
    """The value of a setting, as a player says it."""
    if isinstance(value, bool):
        return "On" if value else "Off"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "None"
    return "Not set" if value in (None, "") else _WORDS.get(value) or _spaced(str(value))


def as_sentence(dotted: str, value: Any) -> str:
    """A rule's setting, or a rule file's number, with its value."""
    name = dotted.removeprefix("rules.")
    if value is True:
        return str(Rules.model_fields[name].description)
    if value is False:
        return f"The rule “{title_of(dotted)}” is not played."
    if value in (0, "none") and name in _WITHOUT:
        return _WITHOUT[name]
    said = in_words(value).lower() if isinstance(value, str) else value
    return _SENTENCES.get(name, f"The number for {title_of(dotted).lower()} is {{}}.").format(said)


def _spaced(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


S = TypeVar("S", bound=Section)


def checked(section: type[S], given: Any, where: str) -> S:
    """Settings from a table of them, or an InputError that says all that is wrong. `where` names their source."""
    try:
        return section.model_validate(given)
    except ValidationError as failure:
        raise Problems(f"{where}: {_explain(section, error)}" for error in failure.errors()).error() from None


def choices(section: type[Section], name: str) -> Sequence[Any]:
    """Every value that a flag, a word or a whole number may have. There are none for any other kind of setting."""
    field = section.model_fields[name]
    if field.annotation is bool:
        return (False, True)
    if get_origin(field.annotation) is Literal:
        return get_args(field.annotation)
    return next((limits.allowed for limits in field.metadata if isinstance(limits, WholeNumber)), ())


def place_of(dotted: str) -> tuple[type[Section], str]:
    """The section that has a setting, and its name there."""
    section: Any = Settings
    *tables, name = dotted.split(".")
    for table in tables:
        section = section.model_fields[table].annotation
    return section, name


def read_setting(dotted: str, typed: str) -> Any:
    """One setting as it is typed in a form. A list has commas in it."""
    section, name = place_of(dotted)
    try:
        read = section.model_validate({name: typed.split(",") if "," in typed else typed})
    except ValidationError as failure:
        raise Unfit(str(failure.errors()[0].get("ctx", {}).get("error", "is not one of the choices"))) from None
    return read.model_dump(mode="json")[name]


def setting_names(section: type[Section], prefix: str = "") -> list[str]:
    """The dotted name of every table and setting in a section."""
    names = []
    for name, field in section.model_fields.items():
        names.append(prefix + name)
        for kind in (field.annotation, *get_args(field.annotation)):
            if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, Section):
                names += setting_names(kind, f"{prefix}{name}.")
    return names


def _explain(section: type[Section], error: Any) -> str:
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    match error["type"]:
        case "extra_forbidden":
            return f"{shown(key)} is not a setting; {_suggest(section, error['loc'])}"
        case "missing":
            return f"{key} is missing"
        case "value_error":
            fault = str(error["ctx"]["error"])
        case "literal_error":
            fault = f"is not {error['ctx']['expected']}"
        case "bool_type" | "bool_parsing":
            fault = "is not true or false"
        case "model_type":
            fault = "is not a table of keys and values" + "; the number to play is seasons" * (key == "season")
        case "list_type":
            fault = 'is not a list, such as [{ player = "A Name", to = "BOS" }]'
        case _:
            fault = f"will not do: {error['msg']}"
    return f"{key} = {shown(error['input'])} {fault}" if key else f"the top level {fault}"


def _suggest(section: type[Section], location: tuple[str | int, ...]) -> str:
    """The nearest setting, which may be in another table: a key typed at the foot of a file lands in the last one."""
    *tables, key = (part for part in location if isinstance(part, str))
    names = setting_names(section) + ["variants"] * (section is Settings)
    beside = [name.rpartition(".")[2] for name in names if name.rpartition(".")[0] == ".".join(tables)]
    anywhere = {name.rpartition(".")[2]: name for name in names}
    if not (near := nearest(key, anywhere, cutoff=0.85) or nearest(key, beside) or nearest(key, anywhere)):
        return did_you_mean(key, beside)
    at_the_top = tables and "." not in anywhere[near[0]]
    return f"did you mean {anywhere[near[0]]}{', above the first [table]' if at_the_top else ''}?"
