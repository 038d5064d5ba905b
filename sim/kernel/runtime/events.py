"""What the recorder can see: every reason for a roll, and everything else worth a line in a transcript.

An event has a `who` (a player_id, or NULL), a `value` and a `detail`. For a roll the value is what came up. Its detail
is the highest roll that succeeds for a test, the first die of two, or how many there were to choose from.
"""

from enum import IntEnum

# The hundreds of a roll's number are its dice stream, so a change to one kind of rule leaves the others' dice alone.
STREAMS = LINEUPS, DECK, PLAY, CREDITS, HEALTH, ONE_ON_ONE, LOTS, OPTIONAL = range(8)
ROLLS_A_STREAM = 100


class Roll(IntEnum):
    LINE_ORDER = 0  # 2.3
    PAIR_ORDER = 1
    BENCH_SHIFT = 2  # 2.4; who: the bench skater
    STARTER = 3  # 2.5

    ACTION_CARD = 100  # 3.2; who: the carrier; value: its place in the chart's list, from 0; detail: card of the game

    FACEOFF = 200  # 4.1; detail: the home centre's edge, -2 to 2
    AT_RANDOM = 201  # 4.2, 5.1, 6.2, 8.8: which of several skaters, from 1, in the order LW, C, RW, LD, RD
    PASSING = 202  # 3.2
    DEFENDING = 203  # 4.3
    SPLIT = 204  # the d20 of a result such as GOAL 1-13
    LOOSE_PUCK = 205  # 4.4; value: the split card, from 1
    TENDENCY = 206  # 5.2
    DEFENDER = 207  # 5.3
    PENETRATION = 208  # 5.3; who: the defender
    HAULED_DOWN = 209  # 5.4
    SHOT = 210  # 6.1
    GOALIE = 211  # 6.4
    CLEARANCE = 212  # 6.2
    REBOUND = 213  # 6.3; value: the split card, from 1
    PENALTY = 214  # 8.1
    POWER_PLAY_LINE = 215  # 8.3
    POWER_PLAY = 216  # 8.5
    SH_BREAKAWAY = 217  # 8.6
    RETALIATION = 218  # 8.8
    EMPTY_NET = 219  # 13.2
    HOUSE_LAST_CARDS = 220  # 18.2; whether the last card or two of a power play have a roll on the chart

    GOAL_TIME = 300  # 3.3
    ASSISTS = 301  # 7.2; value: the split card, from 1
    GOAL_CARD = 302  # 8.7

    INJURY = 400  # 10.1; value: the split card, from 1
    INJURED_TEAM = 401
    INJURED_POSITION = 402
    INJURY_LENGTH = 403  # 10.2
    GAMES_OUT = 404

    FIRST_TO_SHOOT = 500  # 11.2; a d6: 1-3 the visitors
    ONE_ON_ONE_SHOT = 501  # 12.1
    ONE_ON_ONE_GOALIE = 502
    ONE_ON_ONE_SPLIT = 503
    NET_APPROACH = 504  # 12.2
    OUTCOME = 505

    WINNER = 600  # 11.1, 11.2; a d6: 1-3 the visitors
    LOT = 601  # 14.3

    SHIFTS = 700  # 13.4; the visitors roll first
    KILLERS = 701  # 13.5; a d6: 1-3 the first unit
    PUSH = 702  # 13.6, 13.7, 13.14, 13.16, 13.17; who: the carrier
    DUMP_IN = 703  # 13.9
    ABSENCE = 704  # 13.11
    FORM = 705  # 13.13; a d6: on a 6 he is on his game
    BIG_SAVE = 706  # 13.13; who: the goalie
    HOUSE_ADDED_CARD = 707  # 18.4; its place in the chart's list, from 1
    HOUSE = 999  # a house rule's own die, from no stream; who: the rule's place among the files


class Note(IntEnum):
    LINEUP = 1000  # who has lineup place `detail` (or is ON_BENCH) for side `value`
    BENCH_SHIFT = 1001  # who takes the shift of player `value` in period `detail`
    IN_NET = 1002  # who goes in goal for side `value`; detail: 1 if he starts
    PERIOD = 1003  # period `value` begins
    ON_ICE = 1004  # who is at position `detail` for side `value`; NULL for the killers' centre
    SUBSTITUTE = 1005  # who comes on in mid-card for player `value`, at position `detail`
    TACTIC = 1006  # side `value` plays this card with tactic `detail`, which is not AS_USUAL
    NET_EMPTY = 1007  # who has left the net of side `value`
    FACEOFF = 1008  # who, the visitors' centre, faces player `value`; detail: 1 if it follows a shot
    PUCK = 1009  # who has the puck
    NOBODY_NAMED = 1010  # no skater on the ice fits target `value`
    PASS = 1011  # who passes to player `value`
    CHANCE = 1012  # who has a chance of kind `value`; detail: its kind before tactics
    READ = 1013  # who's result is `value`, after splits, plus signs and fatigue; detail: a shooter's column
    GOAL = 1014  # who scored the goal in row `value` of this game's goals
    PENALTY = 1015  # row `value` of this game's penalties; detail: the cards that he misses
    INJURY = 1016  # row `value` of this game's injuries
    ATTEMPT = 1017  # row `value` of this game's attempts
    STAYS_IN = 1018  # who cannot be spared (3.5, 10.3)
    POWER_PLAY = 1019  # side `value` goes on the power play
    CONDITION = 1020  # the killers' figure is `value`, and the row asks for `detail`
    FLIPPED = 1021  # `value` cards are flipped; detail: 1 if the power play goes on
    FATIGUED = 1022  # who is fatigued from now on
    TOO_MANY_CHANCES = 1023  # 6.5
    SHOOTOUT = 1024  # the shootout begins
    ONE_ON_ONE = 1025  # who skates in on player `value`; detail: IN_SHOOTOUT or IN_PLAY
    STARTS_LEFT = 1026  # who starts if the draw is one of the `value` numbers up to `detail`
    ON_GOAL = 1027  # who is credited with a shot on goal
    RESTED = 1028  # who started yesterday, and is passed over (13.10)
    ABSENT = 1029  # who is left out for `value` games, today's included (13.11)

    # House rules. A counter or an event is known by its place among those declared.
    HOUSE_RULE = 1900  # rule `value` changes something at point `detail`, for who
    HOUSE_CHANGE = 1901  # it was `detail`, and is now `value`; who: the side
    HOUSE_COUNTER = 1902  # counter `who` of owner `detail` is now `value`
    HOUSE_EVENT = 1903  # event `who` is counted for team `value`
    HOUSE_ORDER = 1904  # rule `value` gives order `detail` for who. A HOUSE_CHANGE follows, with its value
    HOUSE_FLIPPED = 1905  # `value` cards are flipped, to shorten the period


class Coach(IntEnum):
    """Only a game that is played step by step has these. game/coach.py says what each question's details are."""

    QUESTION = 2000  # about who, for the coach of side `value`
    OPTION = 2001  # he may answer `value`, which stands for who
    SHOOTER = 2002  # who is next in the shootout order of side `value`


# A `Point` added to this is the answer to a question. who: the side; detail: the computer's own answer.
# A question about who gets the puck is answered by Roll.AT_RANDOM. Every roll and every answer is a *moment*.
FIRST_NOTE, ANSWER = 1000, 2100

_D20 = "FACEOFF SPLIT TENDENCY PENETRATION HAULED_DOWN POWER_PLAY_LINE EMPTY_NET ONE_ON_ONE_SPLIT PUSH DUMP_IN BIG_SAVE"
_2D6 = "PASSING DEFENDING SHOT GOALIE INJURY_LENGTH ONE_ON_ONE_SHOT ONE_ON_ONE_GOALIE NET_APPROACH"
# How many dice, and of how many faces. Any other roll but an action card is of one die, with `detail` faces.
DICE = {
    **{Roll[name]: (1, 20) for name in _D20.split()},
    **{Roll[name]: (2, 6) for name in _2D6.split()},
    **dict.fromkeys((Roll.SH_BREAKAWAY, Roll.HOUSE_LAST_CARDS, Roll.OUTCOME), (1, 6)),
    Roll.GOAL_TIME: (2, 20),
}
