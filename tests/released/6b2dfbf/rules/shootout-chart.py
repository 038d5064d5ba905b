"""David Gambrill's shootout chart, written as a house rule. It converts as rules.shootout = "chart" does.

Roll 2d6: a 2 or a 6 is a save, and a 7 is a goal. Otherwise he dekes or shoots, and scores on a third d6 within the
outcome chart's number. Coaches send those with the best number first.
"""

from sim.house import on, roll

# A row for each SHOT SAVE from blank to three stars, and a column for each SHOT from two scissors to three stars.
OUTCOME = (
    (3, 3, 4, 4, 5, 5, 6, 6, 6),
    (2, 3, 3, 4, 4, 5, 5, 6, 6),
    (2, 2, 3, 3, 4, 4, 5, 5, 6),
    (1, 2, 2, 3, 3, 4, 4, 5, 5),
    (1, 1, 2, 2, 3, 3, 4, 4, 5),
    (0, 1, 1, 2, 2, 3, 3, 4, 4),
    (0, 0, 1, 1, 2, 2, 3, 3, 4),
)


@on.shootout_order
def outcome(player, goalie):
    return OUTCOME[round(2 * goalie.save_stars)][round(2 * player.shot_stars) + 2]


@on.one_on_one
def he_skates_in(game, player, goalie):
    if game.in_shootout:
        approach = roll(6) + roll(6)
        return approach == 7 or (approach not in (2, 6) and roll(6) <= outcome(player, goalie))
