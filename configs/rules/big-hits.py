"""An enforcer's check may hurt the carrier.

A team's enforcers are those rated Penalty AA or A, and its dressed skater with the most PIM. Each time that the Defense
column of one is read, roll a d100. Within `big_hit_odds` the carrier is hurt when the card ends, by rule 10.2.
"""

from sim.house import PenaltyRating, counter, event, number, on, roll

big_hit_odds = number(5, 0, 100)
most_pim = counter("team")
big_hits = event()


@on.before_game
def find_the_toughest(game):
    for team in game.teams:
        most_pim[team] = max(man.pim for man in team.dressed)


@on.check
def he_lines_him_up(team, player, carrier):
    is_enforcer = player.penalty in (PenaltyRating.AA, PenaltyRating.A) or player.pim == most_pim[team]
    if is_enforcer and roll(100) <= big_hit_odds:
        big_hits.count(player)
        carrier.injure()
