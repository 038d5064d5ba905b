"""The rulebook's words as numbers. Each tuple spells the codes under it, in order."""

SIDES = ("visitor", "home")
VISITOR, HOME = range(2)

POSITIONS = ("LW", "C", "RW", "LD", "RD")
TARGETS = (*POSITIONS, "ANY", "ANY2", "ANY3", "ANY4", "SELF", "OPPONENT")
LW, C, RW, LD, RD, ANY, ANY2, ANY3, ANY4, SELF, HIS_OPPONENT = range(11)
IN_GOAL = 5  # after the skaters, on the chart of injured positions
FORWARDS, DEFENSEMEN = range(2)

# Skater 0 and goalie 0 stand for an empty place. They take credits that nobody reads, which saves tests for them.
NOBODY = 0
NULL = -1  # in a result table
NEVER = 30_000  # later than any card or game

SHOTS = ("OUT", "IN", "REB", "BKW")
CHANCES = (*SHOTS, "DRIVE")
OUT, IN, REB, BKW, DRIVE, NO_CHANCE = range(6)

# Action cards, and the Passing and Defense columns.
PLAYS = ("CHANCE", "PASS", "DEFENSE", "LOSE", "LOOSE", "TAKE", "ALLOW", "PENALTY")
CHANCE, PASS, DEFENSE, LOSE, LOOSE, TAKE, ALLOW, PENALTY = range(8)

# Shooting columns and goalies' cards. LW to RD are saves cleared to that defender. Up to MISSED, the puck is lost.
CLEARED_TO_ANY, MISSED, HELD, HELD_IF_FRESH, REBOUND, GOALIE_RATING, GOALIE_PENALTY, GOAL = range(5, 13)

RESULTS = ("GOAL", "SAVE", "REBOUND", "MISS")  # those outcomes, as the table of shots has them

WIDEST_EDGE = 2  # on the face-off chart

STRENGTHS = ("EV", "PP", "SH", "PS")
EVEN_STRENGTH, POWER_PLAY, SHORT_HANDED, PENALTY_SHOT = range(4)

PENALTIES = (
    *("minor", "both", "fight", "misconduct", "goalie", "retaliation"),
    *("double_minor", "major", "ejection", "penalty_shot", "bench"),  # only a rule file or a scoresheet gives these
)
MINOR, BOTH, FIGHT, MISCONDUCT, ON_GOALIE, RETALIATION, DOUBLE_MINOR, MAJOR, EJECTION, FREE_SHOT, BENCH = range(11)
MINOR_CARDS = 3  # of a power play, and of each roll on its chart
MISCONDUCT_ALONE = 10  # minutes. Only a scoresheet gives one with no minor, and so with no power play
PENALTY_RATINGS = ("AA", "A", "B", "C", "D")

POINT_RATINGS = ("", "POINT", "POINT*", "POINT**")
NOT_AT_POINT, POINT_ALWAYS, POINT_ONCE, POINT_EVERY_OTHER = range(4)
COUNT_THE_FOURS = 5  # a power-play row that tests no one killer

INJURIES = ("OK", "PERIOD", "GAME", "RATING")
SHAKEN_UP, OUT_FOR_PERIOD, OUT_FOR_GAME, OUT_BY_RATING = range(4)

BASE, CHART, NO_SHOOTOUT = range(3)  # the choices of the settings `shootout` and `penalty_shot`
ATTEMPTS = ("shootout", "penalty_shot")
IN_SHOOTOUT, IN_PLAY = range(2)
APPROACHES = ("SAVE", "GOAL", "DEKE", "SHOT")
EASY_SAVE, EASY_GOAL, DEKE, QUICK_SHOT = range(4)

CARD_ODDS = 36 * 20  # one card's odds are counted out of this: a row and a split
SURE_THING = CARD_ODDS**2  # and a shot's out of this, as it may take two cards
NO_ODDS = -(1 << 31)  # their NULL. They can be below 0, where a house rule takes a goal away (14.7)

AS_USUAL, PRESSING, CAUTIOUS, EMPTY_NET = range(4)  # a team with an empty net presses too
BY_FACE_OFF, BY_LOOSE_PUCK, BY_REBOUND, BY_CLEARANCE, BY_TURNOVER = range(5)  # how a skater came to have the puck

ENDINGS = ("REG", "OT", "SO", "TIE")
REGULATION, OVERTIME, SHOOTOUT, TIE = range(4)
DECISIONS = ("W", "L", "OTL", "T")
WIN, LOSS, OVERTIME_LOSS, TIED = range(4)

# A lineup is 13 places: three lines as LW, C, RW, then two pairs as LD, RD.
FIRST_PAIR, LINEUP = 9, 13
ON_BENCH, UNPLACED = 13, 14
SHIFTS, MOST_BEHIND = 6, 3  # shifts to a period (13.4); the largest deficit that 13.6 and 13.8 tell apart
FOURTH_LINE, THIRD_PAIR = 3, 2  # counted from 0. They are the bench
BEST_ASSIST = 9
NO_BENCH_SHIFTS = 3  # a side has a lineup for each period, and then this one

CARD_SECONDS, PERIOD_CARDS, REGULATION_CARDS = 40, 30, 90
PERIOD_SECONDS = CARD_SECONDS * PERIOD_CARDS
MOST_CHANCES, MOST_PLAYOFF_OVERTIMES, MOST_SHOOTOUT_ROUNDS = 20, 20, 100
