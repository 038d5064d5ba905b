"""A rule that answers at random wherever `wild.py` does not, and makes all manner of things happen."""

from sim.house import Chance, Penalty, Play, Puck, Strength, Tactic, counter, event, number, on, roll

fury = number(1, 0, 100)  # how often in 100 it gives an order
grudge = counter("rivals")
odd_sums = event()

CHANCES = (Chance.OUTSIDE, Chance.INSIDE, Chance.REBOUND, Chance.BREAKAWAY, Chance.DRIVE, Chance.NONE)
TACTICS = (Tactic.USUAL, Tactic.USUAL, Tactic.USUAL, Tactic.PRESSING, Tactic.CAUTIOUS, Tactic.EMPTY_NET)
PENALTIES = (Penalty.MINOR, Penalty.BOTH, Penalty.FIGHT, Penalty.MISCONDUCT)
NEW_PENALTIES = (Penalty.DOUBLE_MINOR, Penalty.MAJOR, Penalty.EJECTION, Penalty.PENALTY_SHOT)
OURS = (Play.OUTSIDE, Play.INSIDE, Play.REBOUND, Play.BREAKAWAY, Play.DRIVE, Play.PASS, Play.DEFENSE)
THEIRS = (Play.LOSE, Play.LOOSE, Play.PENALTY, Play.TAKE_OUTSIDE, Play.TAKE_INSIDE, Play.TAKE_BREAKAWAY)


def any_of(choices):
    return choices[roll(len(choices)) - 1]


def anyone(game):
    team = any_of(game.teams)
    return any_of(team.on_ice) if len(team.on_ice) and roll(2) == 1 else any_of(team.dressed)


def see(game, figure):
    grudge[game.home] = (31 * grudge[game.home] + figure) % 1009
    if grudge[game.home] % 2:
        odd_sums.count(game)


@on.before_game
@on.period_start
@on.period_end
@on.after_power_play
@on.card
@on.place
@on.chance
@on.after_goal
@on.after_penalty
@on.power_play_shot
@on.injury
@on.one_on_one
@on.after_game
def makes_things_happen(game):
    if roll(100) <= fury:
        man, what, penalty = anyone(game), roll(9), any_of(PENALTIES + NEW_PENALTIES)
        if what <= 2:
            man.penalize(penalty)
        elif what == 3:
            man.team.goalie.penalize(penalty)
        elif what == 4:
            man.injure()
        elif what == 5:
            man.team.change_goalie()
            man.team.opponent.goalie.injure()
        elif what == 6:
            game.add_cards(roll(41) - 20)
        elif what == 7:
            man.sit(any_of((-1, 1, 3, 10**12)))
        else:
            man.give_chance(any_of(CHANCES))


@on.dress
@on.after_penalty
def looks_about(game, team, player):
    season = player.season_games + player.season_goals + player.season_assists + player.season_shots
    season += player.season_plus_minus + player.season_penalty_minutes + team.rank + team.division_rank + team.losses
    season += team.penalties
    today = player.plus_minus + player.cards_played + player.line + player.is_available + player.is_on_ice
    today += game.cards_added + game.action_card + team.has_puck + (team.tactic == Tactic.USUAL)
    goalie = team.opponent.goalie
    season += goalie.season_starts + goalie.season_wins + goalie.season_shutouts + goalie.season_goals_against
    units = sum(man.line for line in team.lines + team.pairs for man in line)
    see(game, season + today + units + goalie.season_shots_against + goalie.is_starter)


@on.lineup
@on.place
@on.checker
@on.shooter
@on.puck
def picks(game, player):
    return anyone(game) if roll(3) == 1 else player


@on.place
def sees_who_was_on(game, were_on):
    see(game, sum(man.depth for man in were_on))


@on.puck
def sees_how(game, how):
    see(game, int(how == Puck.REBOUND))


@on.shot
def sees_the_dice(game, dice, doubles, goalie_dice):
    see(game, dice + doubles + goalie_dice)


@on.shot
@on.check
def sees_the_split(game, split, split_die):
    see(game, split + split_die + game.seconds)


@on.dress_goalie
def rests_goalies():
    return roll(3) > 1


@on.after_game
def sees_the_goalies(game):
    see(game, sum(goalie.is_hurt + goalie.penalty_minutes + goalie.fatigue for goalie in game.visitor.goalies))


@on.card
def coaches():
    return any_of(TACTICS)


@on.action_card
@on.passing
@on.defense
def reads(play):
    return any_of(OURS + THEIRS) if roll(4) == 1 else play


@on.drive
def drives():
    return roll(2) == 1


@on.penalty
def calls():
    return any_of(PENALTIES + NEW_PENALTIES)


@on.power_play
def times():
    return any_of((-5, 0, 1, 2, 3, 3, 4, 5, 10**12))


@on.power_play_shot
def shoots():
    return any_of(CHANCES)


@on.power_play_goal
def ends(game, assists, strength, period):
    see(game, sum(man.depth for man in assists) + period + game.won_in_overtime + (strength == Strength.POWER_PLAY))
    return roll(3) == 1


@on.points
def awards(team):
    return 60 * team.goals - 150
