"""A rule that looks at everything, and at every point answers at random, far beyond what makes sense."""

import math

from sim.house import Chance, Penalty, PenaltyRating, Shot, Strength, column, counter, event, number, on, roll

wild = number(0, 0, 1)
divisor = number(1, 0, 1)
grit = column(default=1.5)
seen = counter("game", lasts="season")
touches = counter("player")
glances = event()

CHANCES = (Chance.OUTSIDE, Chance.INSIDE, Chance.REBOUND, Chance.BREAKAWAY, Chance.DRIVE, Chance.NONE)
RESULTS = [Shot.GOAL, Shot.SAVE, Shot.SAVE, Shot.SAVE, Shot.REBOUND, Shot.REBOUND, Shot.MISS, Shot.MISS]
PENALTIES = (Penalty.MINOR, Penalty.BOTH, Penalty.FIGHT, Penalty.MISCONDUCT)


def any_of(choices):
    return choices[roll(len(choices)) - 1]


def huge():
    return (roll(7) - 4) * 10 ** roll(15)


def of_skater(man):
    ratings = (
        man.depth
        + man.offense
        - man.defense
        - man.pk_defense
        + man.penetration
        + man.tendency
        + man.faceoff
        + man.assist
    )
    card = (
        ratings + man.pim + 2 * man.shot_stars + man.is_defenseman + (man.penalty is PenaltyRating.AA) + 2 * grit[man]
    )
    return round(card) + man.goals + man.assists + man.shots + man.penalty_minutes + touches[man] + man.team.is_home


def of_goalie(man):
    today = man.is_fatigued + man.goals_against + man.shots_against + man.consecutive_games
    return today + int(2 * man.save_stars) + man.fatigue + touches[man]


def of_team(team):
    today = team.goals + team.lead + team.shots + team.power_plays + team.penalty_minutes + team.net_empty
    season = (
        team.games_played + team.wins + team.points + team.days_off + team.played_yesterday + math.floor(grit[team])
    )
    men = sum(of_skater(man) for man in team.on_ice) + sum(man in team.on_ice for man in team.dressed if man.pim > 0)
    men += max(man.pim for man in team.on_ice) - min(man.pim + 1 for man in team.dressed)
    return today + season + men + of_goalie(team.goalie) + len(team.dressed) + (team.opponent != team)


def look(game):
    clock = game.period + game.card + game.cards_left + game.in_overtime + game.in_shootout + game.in_playoffs
    day = game.playoff_round + game.within_division + game.year + game.month + game.day + game.weekday
    seen[game] = (31 * seen[game] + clock + day + of_team(game.home) + of_team(game.visitor)) % 1009
    if seen[game] % 2:
        glances.count(game)


@on.before_game
@on.period_start
@on.after_goal
@on.after_game
def looks_about(game):
    if wild:
        look(game)


@on.dress
def dresses(player):
    return not wild or (of_skater(player) + roll(8)) % 8 > 0


@on.starter
def starts(game, team, goalie, backup):
    if wild:
        look(game)
        return any_of((goalie, backup, team.opponent.goalie))


@on.face_off
def draws(player):
    touches[player] += wild // divisor
    return huge() if wild else None


@on.check
def checks(player, carrier, foul):
    return foul != (wild > 0 and player != carrier and roll(6) == 1)


@on.penalty
def calls(penalty):
    return any_of(PENALTIES) if wild else penalty


@on.chance
def chances():
    return any_of(CHANCES) if wild else None


@on.shot
def shots(goalie, chance, strength):
    if wild and (strength != Strength.EVEN or chance != Chance.OUTSIDE):
        touches[goalie] += 1
        return any_of(RESULTS)


@on.injury
def hurts():
    return huge() if wild else None


@on.shootout_order
def orders(odds):
    return huge() * 1e9 if wild else odds


@on.one_on_one
def dekes():
    return roll(2) == 1 if wild else None
