"""An enforcer's check may hurt the carrier.

Each time that the Defense column of a man rated Penalty AA or A is read, roll a d100. Within `big_hit_odds` the carrier
is hurt when the card ends: roll for him on the injury length chart.
"""

from sim.house import PenaltyRating, event, number, on, roll

big_hit_odds = number(5, 0, 100)
big_hits = event()


@on.check
def he_lines_him_up(player, carrier):
    if player.penalty in (PenaltyRating.AA, PenaltyRating.A) and roll(100) <= big_hit_odds:
        big_hits.count(player)
        carrier.injure()
