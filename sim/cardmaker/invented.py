"""A season of invented teams and players, with rates like today's NHL: the source of the built-in league."""

import math
import random
from itertools import product

from sim.importers.real import RealGoalie, RealSeason, RealSkater
from sim.model.league import Team

GAMES, FORWARDS, DEFENSEMEN = 82, 11, 5
# For a team and game.
_RATES = {"goals": 3.06, "assists": 5.17, "shots": 29.0, "pim": 8.8, "pp_goals": 0.61, "sh_goals": 0.082}
_POWER_PLAYS = 3.0

_DIVISIONS = {
    ("South", "Coast"): "Ambercove Anchors, Brinewick Barnacles, Capstan Cormorants, Driftmoor Dories, "
    "Ebbton Eiders, Foghaven Fulmars, Gullwick Gales, Herringate Harpoons",
    ("North", "Lakes"): "Inkwater Ibises, Juniper Jacksnipes, Kettlemere Kestrels, Loonhollow Lanterns, "
    "Millrace Muskrats, Northmere Nighthawks, Otterbrook Oars, Pikewater Paddlers",
    ("South", "Plains"): "Quernfield Quails, Ryestead Reapers, Silo Sodbusters, Thistledown Threshers, "
    "Uplea Unicorns, Vanefield Voles, Wheatmoor Windmills, Yarrowby Yaks",
    ("North", "Peaks"): "Zincford Zephyrs, Alpenglow Axes, Bouldergap Bighorns, Cragmont Condors, "
    "Deepdrift Diggers, Elkhorn Embers, Frostpass Foxes, Graniteby Glaciers",
}
_FIRST_NAMES = (
    "Abel Anders Arlo Bastien Bram Casper Cormac Dario Eero Elias Emil Felix Finn Gideon Gus Hugo Ilya Ivo Jasper "
    "Joonas Kasimir Lasse Leander Linus Lorne Magnus Marek Milo Nils Odin Orrin Otto Pavel Quill Rafe Remy Rolf Silas "
    "Soren Stellan Tavish Teo Tobin Ulric Vaclav Viggo Wendel Yuri"
)
# Surnames are put together from two halves, so that they are nobody's.
_STEMS = (
    "Alder Amber Birch Bram Cinder Clover Dun Elm Fen Flint Frost Gorse Hazel Heather Ivy Kettle Larch Maple Marl "
    "Nettle Otter Pike Quarry Reed Rime Rowan Sedge Slate Sleet Sorrel Tarn Thistle Umber Wren Yarrow"
)
_ENDINGS = "bakk brekt dahlen enko gaard holme ikov kvist lainen mont nacht ovic quette rund skar strand vald wick"

# By depth: games, and goals and assists a game before the league is scaled to its rates.
_FORWARD_ROLES = (
    *((80, 0.42, 0.58), (79, 0.35, 0.46), (77, 0.3, 0.38), (77, 0.26, 0.33), (75, 0.23, 0.29), (74, 0.2, 0.26)),
    *((73, 0.17, 0.22), (71, 0.15, 0.19), (70, 0.13, 0.16), (66, 0.11, 0.13), (58, 0.08, 0.11), (48, 0.07, 0.09)),
    *((34, 0.06, 0.08), (20, 0.06, 0.08)),
)
_DEFENSE_ROLES = (
    *((79, 0.14, 0.52), (77, 0.09, 0.33), (74, 0.07, 0.25), (70, 0.05, 0.2), (58, 0.04, 0.15), (38, 0.03, 0.13)),
    (14, 0.03, 0.12),
)
_FORWARD_POSITIONS = ("C", "LW", "RW")

# How much teams and players differ by luck: the width of a bell, as a share of the figure unless a unit is given.
_SPREAD = {
    "team": 0.06,
    "attack": 0.03,
    "checking": 0.06,  # a strong team is better at both ends
    "talent": 0.12,
    "goals": 0.15,
    "assists": 0.12,
    "shots": 0.12,
    "pp_goals": 0.2,
    "sh_goals": 0.5,
    "pim": 0.5,
    "enforcer_pim": 0.35,
    "faceoffs": 0.04,
    "shots_against": 0.02,
    "saving": 0.06,
    "games": 6,
    "plus_minus": 4,  # in games, and in goals
}
_FEWEST_GAMES = 3
# Plus/minus: this share of the team's goal difference, and this much for each point beyond the usual half a game.
_TEAM_SHARE, _PLUS_A_POINT, _USUAL_POINTS = 0.27, 0.2, 0.5
# The share of a man's goals that come on the power play: the best one's, what each rank takes off it, and the least.
_BEST_ON_POWER_PLAY, _FALL_A_FORWARD, _FALL_A_DEFENSEMAN, _LEAST_ON_POWER_PLAY = 0.36, 0.045, 0.16, 0.01
_SHOTS_A_GAME, _SHOTS_A_FORWARD_GOAL, _SHOTS_A_DEFENSE_GOAL = 0.85, 4.2, 8
_PIM, _ENFORCER_PIM, _ENFORCER_TALENT, _FACEOFFS = 0.39, 1.3, 0.6, 12  # minutes and a centre's draws are for a game
_HAS_ENFORCER, _HAS_THIRD_GOALIE, _HAS_TWO_POSITIONS, _KILLS_PENALTIES = 0.5, 0.5, 0.3, 0.3  # the odds of each
_FIRST_GOALIE_STARTS, _THIRD_GOALIE_STARTS = range(42, 69), range(7)
_WORSE_A_RANK = 0.06  # each goalie allows this much more than the one ahead of him


class _Dice(random.Random):
    """Built on random() alone, which Python promises never to change for a seed."""

    def bell(self) -> float:
        """Nearly a standard normal."""
        return sum(self.random() for _ in range(12)) - 6

    def spread(self, figure: str) -> float:
        return math.exp(_SPREAD[figure] * self.bell())

    def pick(self, count: int) -> int:
        return int(self.random() * count)


def invented_season(seed: int = 1) -> RealSeason:
    dice = _Dice(seed)
    firsts, surnames = _FIRST_NAMES.split(), ["".join(parts) for parts in product(_STEMS.split(), _ENDINGS.split())]
    names = [f"{first} {surname}" for first in firsts for surname in surnames]
    clubs = [(*place, name) for place, listed in _DIVISIONS.items() for name in listed.split(", ")]
    lines: list[dict] = []
    keepers: list[dict] = []
    leakiness = {}
    for number, (_, _, club) in enumerate(clubs):
        code, strength = club[:3].upper(), dice.bell()
        leakiness[code] = math.exp(-_SPREAD["team"] * strength) * dice.spread("checking")
        attack = math.exp(_SPREAD["team"] * strength) * dice.spread("attack")
        roster = _skaters(dice, _FORWARD_ROLES, FORWARDS, attack, number)
        roster += _skaters(dice, _DEFENSE_ROLES, DEFENSEMEN, attack, number)
        for players, team in ((lines, roster), (keepers, _goalies(dice, leakiness[code]))):
            for player in team:
                name = names.pop(dice.pick(len(names)))
                players.append(player | {"team": code, "name": name, "person": name})

    _scale(lines, {figure: rate * GAMES * len(clubs) for figure, rate in _RATES.items()})
    goals, shots = (sum(line[figure] for line in lines) for figure in ("goals", "shots"))
    _scale(keepers, {"goals_against": goals, "shots_against": shots})
    teams = []
    for conference, division, club in clubs:
        code = club[:3].upper()
        roster = [line for line in lines if line["team"] == code]
        scored = sum(line["goals"] for line in roster)
        allowed = sum(keeper["goals_against"] for keeper in keepers if keeper["team"] == code)
        for line in roster:
            share = line["games"] / GAMES * (_TEAM_SHARE * (scored - allowed) + _SPREAD["plus_minus"] * dice.bell())
            extra_points = line["goals"] + line["assists"] - _USUAL_POINTS * line["games"]
            line["plus_minus"] = round(share + _PLUS_A_POINT * extra_points)
        real = {"games": GAMES, "goals_for": scored, "goals_against": allowed, "pp_chances": _POWER_PLAYS * GAMES}
        teams.append(Team(team=code, name=club, conference=conference, division=division, real=real))
    return RealSeason(
        name="Tabletop Hockey League",
        season_games=GAMES,
        forwards=FORWARDS,
        defensemen=DEFENSEMEN,
        teams=tuple(teams),
        skaters=tuple(RealSkater(**line) for line in lines),
        goalies=tuple(RealGoalie(**keeper) for keeper in keepers),
        settings={"season": {"playoffs": "wildcard", "playoff_teams": 16}},
        summary=(f"Invented {len(teams)} teams, with {len(lines)} skaters and {len(keepers)} goalies.",),
    )


def _skaters(
    dice: _Dice, roles: tuple[tuple[int, float, float], ...], places: int, attack: float, turn: int
) -> list[dict]:
    """`turn` moves the forwards round their positions, so that not every team's best is a centre."""
    games = [min(max(round(usual + _SPREAD["games"] * dice.bell()), _FEWEST_GAMES), GAMES) for usual, _, _ in roles]
    while gap := places * GAMES - sum(games):
        who = dice.pick(len(games))
        games[who] = min(max(games[who] + (1 if gap > 0 else -1), _FEWEST_GAMES), GAMES)
    forwards = roles is _FORWARD_ROLES
    enforcer = len(roles) - 3 - dice.pick(3) if dice.random() < _HAS_ENFORCER else None  # on the fourth line
    fall = _FALL_A_FORWARD if forwards else _FALL_A_DEFENSEMAN
    shots_a_goal = _SHOTS_A_FORWARD_GOAL if forwards else _SHOTS_A_DEFENSE_GOAL
    skaters = []
    for depth, (played, (_, scoring, playmaking)) in enumerate(zip(games, roles, strict=True)):
        talent = attack * dice.spread("talent") * (_ENFORCER_TALENT if depth == enforcer else 1)
        goals = played * scoring * talent * dice.spread("goals")
        assists = played * playmaking * talent * dice.spread("assists")
        on_power_play = max(_BEST_ON_POWER_PLAY - fall * depth, _LEAST_ON_POWER_PLAY)
        how_many = 1 + (dice.random() < _HAS_TWO_POSITIONS)
        positions = [_FORWARD_POSITIONS[(turn + depth + step) % 3] for step in range(how_many)]
        draws = played * (_FACEOFFS if forwards and positions[0] == "C" else 0)
        won = round(draws * (0.5 + _SPREAD["faceoffs"] * dice.bell()))
        minutes, spread = (_ENFORCER_PIM, "enforcer_pim") if depth == enforcer else (_PIM, "pim")
        skaters.append(
            {
                "positions": tuple(positions) if forwards else ("D",),
                "games": played,
                "goals": goals,
                "assists": assists,
                "shots": (_SHOTS_A_GAME * played + goals * shots_a_goal) * dice.spread("shots"),
                "pim": played * (minutes * dice.spread(spread)),
                "pp_goals": goals * on_power_play * dice.spread("pp_goals"),
                "sh_goals": goals * (dice.random() < _KILLS_PENALTIES) * dice.spread("sh_goals"),
                "faceoff_wins": won,
                "faceoff_losses": draws - won,
            }
        )
    return skaters


def _goalies(dice: _Dice, leakiness: float) -> list[dict]:
    first, third = (starts[dice.pick(len(starts))] for starts in (_FIRST_GOALIE_STARTS, _THIRD_GOALIE_STARTS))
    third *= dice.random() < _HAS_THIRD_GOALIE
    goalies = []
    for rank, starts in enumerate((first, GAMES - first - third, third)):
        shots = starts * leakiness**0.5 * dice.spread("shots_against")
        goals = shots * leakiness**0.5 * (1 + _WORSE_A_RANK * rank) * dice.spread("saving")
        if starts:
            goalies.append({"games": starts, "starts": starts, "shots_against": shots, "goals_against": goals})
    return goalies


def _scale(players: list[dict], totals: dict[str, float]) -> None:
    """Makes each figure whole numbers that add up to its total."""
    for figure, total in totals.items():
        factor, owed = total / sum(player[figure] for player in players), 0.0
        for player in players:
            owed += player[figure] * factor
            player[figure] = max(round(owed), 0)
            owed -= player[figure]
