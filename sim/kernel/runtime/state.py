"""Everything on the table: charts, cards, settings and the state of play, as one record.

Every rule is handed that record, `g`. Its arrays have room for the largest league allowed; pages that a league
does not reach are never touched. Figures for a result table are kept as a row of that table. `records.state` says
what `season`, `game`, `packed` and `scratch` mean.
"""

from typing import Annotated, Any

import numpy as np

from sim.kernel.runtime.declarations import CODE, COUNT, FAULT, FLAG, INDEX, SMALL, WORD, record, settings_record, state
from sim.kernel.runtime.events import STREAMS
from sim.model.codes import (
    CHANCES,
    LINEUP,
    MOST_BEHIND,
    MOST_CHANCES,
    MOST_PLAYOFF_OVERTIMES,
    MOST_SHOOTOUT_ROUNDS,
    PENALTIES,
    PERIOD_CARDS,
    REGULATION_CARDS,
    SHIFTS,
    TARGETS,
)
from sim.model.house import MOST, MOST_RULE_FILES, Column, Counter, Event, Number
from sim.model.league import MAX_PLAYERS_A_TEAM, MAX_TEAMS
from sim.model.settings import Points, Rules
from sim.model.tables import TABLES

# What house rules may make happen, on one card and in one game. Each order adds no more to the logs than a card does.
MOST_ORDERS_A_CARD, MOST_ORDERS, MOST_CARDS_ADDED = 16, 200, 15
MOST_CARDS = REGULATION_CARDS + MOST_PLAYOFF_OVERTIMES * PERIOD_CARDS + MOST_ORDERS
MOST_LISTED_SHOTS = 8
MOST_PLAYERS = MAX_TEAMS * MAX_PLAYERS_A_TEAM + 1
AVERAGE_GOALIE = MOST_PLAYERS - 1  # his place in `goalies`, which no league can fill
MOST_DRESSED = 12
MOST_EVENTS, MOST_MOMENTS = 300_000, 100_000
MOST_OWNERS = max(MOST_PLAYERS, MAX_TEAMS**2) + 80  # a round number would put all counters in one place of the cache
MOST_POINTS = 40  # at which house rules are asked


# ---- Cards and charts ----

PLAY = record(play=CODE, kind=CODE, target=CODE, split=CODE)
# A split is NULL where its result does not count, and no d20 is within that.
SHOT = record(outcome=CODE, splits=(SMALL, 2))  # where a plus sign does not count, and where it does
# Out of CARD_ODDS: how often a shooting column scores by itself, and how often it leaves the shot to the goalie's card.
ODDS = record(direct=INDEX, tested=INDEX)
SAVE = record(outcomes=(CODE, 2), splits=(SMALL, 2))  # fresh and fatigued; where he may not be penalised, and may
NAMED = record(side=CODE, target=CODE)  # side: VISITOR or HOME on the face-off chart; 0 for O and 1 for D on a card
ACTION_CARD = record(plays=(PLAY, 2), injury=FLAG)
SPLIT_CARD = record(
    rebound=NAMED, loose=NAMED, assists=(record(position=CODE, rating=SMALL), 5), most_assists=SMALL, injury=FLAG
)
SHOT_LIST = record(count=SMALL, shots=(PLAY, MOST_LISTED_SHOTS))
POWER_PLAY_ROW = record(test=CODE, at_least=SMALL, short_handed=SMALL, strong=SHOT_LIST, weak=SHOT_LIST)
SHIFT_ROW = record(
    units=(CODE, (SHIFTS, 5)),  # for each shift and position: the line or pair, from 0
    bench_count=SMALL,
    bench=(CODE, SHIFTS * 5),  # the places of line 4 and pair 3, as 8 * shift + position. Only they can be empty
)
GAMES_OUT = record(dice=COUNT, faces=COUNT, plus=COUNT)

CHARTS = record(
    action_deck=(ACTION_CARD, PERIOD_CARDS),
    split_cards=COUNT,
    split_deck=(SPLIT_CARD, 200),
    faceoff=(NAMED, (5, 20)),  # by the home centre's edge, -2 to 2
    penetration=(SMALL, (4, 5)),
    power_play=(POWER_PLAY_ROW, 20),
    penalty=(CODE, (5, 20)),
    penalty_length=(record(minutes=SMALL, cards=SMALL), len(PENALTIES)),
    injured_position=(CODE, 20),
    injury_length=(CODE, 11),
    net_approach=(CODE, 11),
    outcome=(SMALL, (7, 9)),
    shifts=(SHIFT_ROW, 6),
    goalie_out=(SMALL, MOST_BEHIND),  # for each deficit, by 13.2 or 13.8: the first card with an empty net
    goalie_back=(SMALL, MOST_BEHIND),  # and the first after that with the goalie in
    absence=(SMALL, 6),
    penalty_shot=SMALL,
    first_power_play_line=SMALL,
    empty_net=SMALL,
    big_save=SMALL,
)

RULES, POINTS = settings_record(Rules), settings_record(Points)

# ---- Players and teams. Games are a team's own, counted from 1 over those that are played. ----

PLAYER = dict(player_id=COUNT, team=COUNT, first_game=COUNT, last_game=COUNT)

SKATER = state(
    season=dict(
        season=TABLES["skater_seasons"].row,
        pace=COUNT,
        expected_goals=WORD,  # a season's can outgrow a row's 32 bits. It is far below 0 if it is not known
        games_lost=COUNT,  # those that he is not to make up, less those for which he filled in
        fit_for=COUNT,  # the first game for which he is healthy
        away_until=COUNT,  # the first game after his absence (13.11); 0 if he dressed for the last game
    ),
    game=dict(
        today=TABLES["skater_games"].row,
        back_at=COUNT,  # the first card for which he is available; NEVER if he is not dressed
        hurt_until=COUNT,  # the same, by his injuries alone
        next_at_point=COUNT,  # the first of his team's power plays today on which he may be there
    ),
    packed=dict(
        PLAYER,
        at_least=COUNT,  # a byte for each of "Offense 2 or more", "3 or more" and "4"
        offense=CODE,
        defense=SMALL,
        pk_defense=SMALL,
        penetration=SMALL,
        tendency=SMALL,
        tries=(SMALL, len(CHANCES)),  # by the kind of chance, the highest d20 on which he tries to penetrate (5.2)
        faceoff=SMALL,
        assist=SMALL,
        assist_star=FLAG,
        penalty=CODE,
        sh_breakaway=SMALL,
        point=CODE,
        shot_stars=CODE,
        group=CODE,
        lists_centre=FLAG,
        right_winger=FLAG,  # his first listed position
        line=CODE,
        orders=SMALL,  # his manager's (17.5): 1 to dress, -1 to sit
        odds=(ODDS, (3, 2)),  # for each column, where plus signs do not count and where they do
        shooting=(SHOT, (3, 11)),
        passing=(PLAY, 11),
        defending=(PLAY, 11),
        rebounds_alone=(INDEX, 2),  # how often he has a REBOUND one on one, as `odds` has it
        pim=COUNT,
        injury=GAMES_OUT,
        depth=COUNT,  # his rank among all his team's skaters
        shootout_order=COUNT,
        games=COUNT,
        span=COUNT,  # how many games his Games were played in
    ),
)

GOALIE = state(
    season=dict(
        season=TABLES["goalie_seasons"].row,
        expected_goals=WORD,  # against him; as a skater's
        hot=FLAG,
        last_played=COUNT,
        run=COUNT,  # consecutive games, up to the last that he played
        barred_from=COUNT,
    ),
    game=dict(
        today=TABLES["goalie_games"].row,
        fatigued=FLAG,
        shelled=FLAG,
        on_his_game=FLAG,  # 13.13
        injured=FLAG,
        goal_period=COUNT,
        period_goals=COUNT,
        regulation_goals=COUNT,
    ),
    # `beaten` is how often his card gives a goal, out of CARD_ODDS, fresh and fatigued.
    packed=dict(PLAYER, beaten=(INDEX, 2), column=(SAVE, 11), save_stars=CODE, fatigue=COUNT, allowance=COUNT),
    scratch=dict(sits=FLAG),  # today, by a house rule
)

# A team's forwards, or its defensemen. They stand together in `skaters`, by Depth, so the lower index is the better.
GROUP = state(
    packed=dict(
        first=INDEX,
        size=COUNT,
        coached=FLAG,
        by_pp_depth=(INDEX, MAX_PLAYERS_A_TEAM),
        point_men=COUNT,
        at_point=(INDEX, MAX_PLAYERS_A_TEAM),  # those rated at the point, by PP depth
        # For the left and the right: those allowed there, then the rest, and then NOBODY, since they are read in sixes.
        killers=(INDEX, (2, MAX_PLAYERS_A_TEAM + 6)),
        allowed_killers=(COUNT, 2),
    ),
    scratch=dict(dressed_count=COUNT, dressed=(INDEX, MOST_DRESSED + 1)),
)

STAGES = 3  # of the playoffs: at most the divisions, the conferences and the league
TEAM = state(
    season=dict(
        game=COUNT,  # the one that it is playing, or has just played
        last_date=COUNT,  # of its game before that, kept ones included; NULL or 0 if it is not known
        last_starter=INDEX,
        record=TABLES["standings"].row,
        points_against=(COUNT, MAX_TEAMS),
        points_among_level=COUNT,
        lot=COUNT,
        alive=FLAG,
        brackets=(COUNT, STAGES),
        seed=COUNT,
        slot=COUNT,
        playoff_wins=(COUNT, 32),  # in each round
    ),
    packed=dict(
        first_goalie=INDEX,  # its goalies stand together in `goalies`, by rank
        goalie_count=COUNT,
        conference=COUNT,
        division=COUNT,
        scheduled=COUNT,
        named_starter=INDEX,  # by its manager (17.5), or NOBODY
        rests_him=FLAG,  # when the rules would
        own_brackets=(COUNT, STAGES),  # a wild card may play in another
    ),
    parts=dict(groups=(GROUP, 2)),
)

PLAYOFFS = record(
    wildcard=FLAG,
    winners_first=FLAG,
    reseed=FLAG,
    staggered=FLAG,
    picked=FLAG,
    share=COUNT,
    rounds=(COUNT, STAGES),
    best_of=(COUNT, 32),
)
# Rule 14.3: which of these are looked at. They always come in this order.
TIEBREAK = record(regulation_wins=FLAG, wins_without_shootouts=FLAG, wins=FLAG, head_to_head=FLAG, goal_difference=FLAG)
FIXTURE = record(
    visitor=COUNT,
    home=COUNT,
    date=COUNT,
    kept=FLAG,
    visitor_goals=COUNT,
    home_goals=COUNT,
    ending=COUNT,
    counted=FLAG,  # a season that resumes has it already
)

SERIES = record(
    stage=COUNT,
    slots=COUNT,  # in a bracket, this round
    rank=COUNT,  # in the league, from 0, of the next team to find a series for
    undecided=FLAG,
    higher=COUNT,
    lower=COUNT,
    wins=COUNT,  # the higher seed's
    losses=COUNT,
)
# For a season that is played in steps. All zero plays whole seasons.
STEP = record(resumes=FLAG, pauses=FLAG, after_game=COUNT, one_game=FLAG, only_lineups=FLAG)

# ---- A game ----

SIDE = state(
    season=dict(
        named=(CODE, len(TARGETS)),  # for each target, a bit for each position that fits it
        named_instead=(CODE, len(TARGETS)),  # and those that fit it if the carrier, left out, was the only one
    ),
    game=dict(
        team=INDEX,
        days_off=COUNT,
        tactic=CODE,
        own_tactic=CODE,  # by part 13, before house rules have their say
        push=(CODE, len(CHANCES)),  # for each kind of chance, the highest d20 on which it changes (13.6)
        inside_becomes=CODE,
        net_empty=FLAG,
        relief_due=FLAG,
        has_substitute=FLAG,
        goalie=INDEX,  # in net, or having left it empty
        starter=INDEX,
        backup=INDEX,
        all_back_at=COUNT,  # from this card on, every dressed skater is available
        counted=COUNT,  # cards whose ice time has been given out
        goals=COUNT,
        expected_goals=COUNT,
        pp_chances=COUNT,
        shots=COUNT,
        pp_goals=COUNT,
        sh_goals=COUNT,
        pim=COUNT,
        faceoff_wins=COUNT,
        shootout_goals=COUNT,
        points=COUNT,  # in the standings, once the game is over
        shooters=COUNT,
        were_on=(INDEX, 5),  # before the latest change, if house rules have a say in those
        double_shifts=(COUNT, 2),  # whose turn it is among its forwards, and among its defensemen (13.4)
    ),
    packed=dict(side=CODE),
    scratch=dict(
        lineups=(INDEX, (4, LINEUP)),  # for each period with its bench shifts, and then with none
        line_order=(CODE, 3),
        pair_order=(CODE, 2),
        units=(INDEX, (5, 4)),  # for each position, its skater in each line or pair (13.4)
        shifts=(INDEX, (SHIFTS, 5)),  # the five for each shift of this period
        shooting_order=(INDEX, 18),
    ),
)

EVENT = record(what=COUNT, who=COUNT, value=COUNT, detail=COUNT)
GIVEN = record(what=COUNT, value=COUNT, first=COUNT)  # by the player. `first` is the first of two dice, or 0
RECORDER = record(
    game=COUNT,  # the one to watch; 0 for none
    count=COUNT,
    scripted=COUNT,
    coached=FLAG,  # the game is played step by step
    lists_options=FLAG,
    is_allowed=FLAG,  # the player's answer to the question in hand
    moment=COUNT,  # how many there have been
    refused=COUNT,  # the first moment, from 1, whose entry did not fit it; 0 for none
    drawn=COUNT,  # a bit for each action card that this period has had
    first_die=COUNT,  # of the latest roll of two
    given_count=COUNT,
    given=(GIVEN, MOST_MOMENTS + 1),  # by moment. `what` is NULL for the computer's, and in the one after the last
    script=(EVENT, 1000),  # loaded dice, for tests: each is used once, by the next roll of its kind
    events=(EVENT, MOST_EVENTS),
)

MOST_GOALS = (REGULATION_CARDS + MOST_ORDERS) * (MOST_LISTED_SHOTS + 1)  # a house rule can make a power play run on
# What detail = "plays" keeps of a side's game. A side's rows stay together, which makes them a fifth quicker to store.
PLAYS = state(
    game=dict(shot_count=COUNT, shift_count=COUNT, strength=COUNT, cards=COUNT),  # `cards`: how far its shifts reach
    scratch=dict(
        shifts=(TABLES["shifts"].row, 2 * MOST_CARDS),  # each card can begin one, and so can each power play
        shots=(TABLES["shots"].row, MOST_CARDS * MOST_CHANCES),
    ),
)
LOGS = state(
    game=dict(goal_count=COUNT, penalty_count=COUNT, injury_count=COUNT, attempt_count=COUNT),
    scratch=dict(
        scorers=(INDEX, MOST_GOALS),
        goalies=(INDEX, (MOST_GOALS, 2)),
        goals=(TABLES["goals"].row, MOST_GOALS),
        injuries=(TABLES["injuries"].row, MOST_CARDS),
        attempts=(TABLES["attempts"].row, MOST_CARDS + 2 * MOST_SHOOTOUT_ROUNDS),
        penalties=(TABLES["penalties"].row, MOST_CARDS * MOST_CHANCES * 2),
    ),
)

# A game that was played by hand (part 17). Its goals, penalties, injuries and attempts are put straight in the logs.
ENTERED_SIDE = record(
    goals=COUNT,
    shots=COUNT,
    pp_chances=COUNT,
    pp_goals=COUNT,
    sh_goals=COUNT,
    pim=COUNT,
    faceoff_wins=COUNT,
    skater_count=COUNT,
    goalie_count=COUNT,
    skaters=(TABLES["skater_games"].row, 18),
    goalies=(TABLES["goalie_games"].row, 2),  # the starter first
)
ENTRY = record(
    waiting=FLAG,  # it stands for the next game
    ending=COUNT,
    goal_count=COUNT,
    penalty_count=COUNT,
    injury_count=COUNT,
    attempt_count=COUNT,
    sides=(ENTERED_SIDE, 2),
)

# One rule file at one point: its code's address, the turn after its own, its place among the files, and where its
# numbers and so on begin.
CALL = record(address=WORD, next=COUNT, file=COUNT, number=COUNT, counter=COUNT, event=COUNT, column=COUNT)
CALLS = (CALL, (MOST_POINTS, MOST_RULE_FILES + 1))  # each point's end with one that has no address

# Something that a rule file makes happen. `who` is in `skaters` or `goalies`.
ORDER = record(what=COUNT, side=COUNT, who=COUNT, is_goalie=FLAG, value=COUNT)

# Users' house rules. An owner is 0 for the game, a team's number, a player_id, or for rivals the team's number times
# `team_count` plus its opponent's. In a column, teams follow players.
HOUSE = state(
    season=dict(
        events=(COUNT, (MOST[Event], MAX_TEAMS, 2)),  # in the regular season, and in the playoffs
    ),
    game=dict(
        rolled=(COUNT, MOST_RULE_FILES),  # how many dice, on which card
        rolled_on=(COUNT, MOST_RULE_FILES),
        turns=COUNT,  # of their loops and helpers
        drawn=COUNT,  # the latest action card, from 1
        dice=(COUNT, 2),  # the latest roll and the goalie's, as `show_dice` has them
        split=COUNT,  # of the latest GOAL 1-n or PENALTY 1-n, as `show_split` has it
        has_orders=FLAG,  # something is to be done when this card ends
        order_count=COUNT,
        orders_given=COUNT,  # today
        periods_ended=COUNT,
        cards_owed=COUNT,  # to be added to this period, or with a minus to be flipped
        cards_added=COUNT,  # to this period, with those
        cards_stood=COUNT,  # added ones that this period has had
        added_key=np.uint64,  # is in `dice_key` during an added card, which so has dice of its own
    ),
    packed=dict(
        dice_keys=(np.uint64, MOST_RULE_FILES),
        numbers=(COUNT, MOST[Number]),
        event_count=COUNT,
        counter_count=COUNT,
        counter_of=(CODE, MOST[Counter]),
        lasts_a_game=(CODE, MOST[Counter]),
        columns=(np.float64, (MOST[Column], MOST_PLAYERS + MAX_TEAMS)),
    ),
    scratch=dict(
        asked_side=WORD,  # at the point that the rules are being asked about
        asked_skater=WORD,
        asked_detail=WORD,
        acting=COUNT,  # the file that is being asked, in a game that is watched
        orders=(ORDER, MOST_ORDERS_A_CARD),
        results=(PLAY, 2),  # an action card's and a column's, where a rule has changed them
        takes_games=FLAG,  # this and the next three are set before each call of the kernel
        asked=WORD,  # a bit for each point that somebody is on
        fault=FAULT,
        calls=CALLS,
        row=TABLES["house_events"].row,
        counters=(
            COUNT,
            (MOST[Counter], MOST_OWNERS),
        ),  # each is wiped as its own declaration says
    ),
)

GAME = state(
    season=dict(
        season=COUNT,
        game=COUNT,
        date=COUNT,  # in days from the year 1; NULL if it is not known, as in the playoffs
        playoff_round=COUNT,
        series=SERIES,
        next=FIXTURE,
        next_dice=np.int64,  # the key to that game's dice
        finished=FLAG,  # there is no next game
    ),
    game=dict(
        dice=(np.uint64, len(STREAMS)),
        dice_key=np.uint64,
        watched=FLAG,
        faceoff_due=FLAG,
        over=FLAG,
        has_tactics=FLAG,  # a team may press, play for the point or pull its goalie (13.1 to 13.3)
        has_push=FLAG,  # 13.6
        puck=WORD,  # a spot: see rink.py
        attacking=WORD,  # the side that has it. That is known sooner than the spot, so less has to wait
        passer=COUNT,
        ice=(WORD, 16),  # the skater at each spot
        card=WORD,  # of the game, from 0
        shift=CODE,  # of this period, from 0
        chances=COUNT,  # on this card
        next_change=COUNT,  # the next card before which skaters, goalies or tactics may change
        flipped_until=COUNT,  # the first card after those of the power play's latest roll on its chart
        goal_card=COUNT,  # on which the latest goal is timed
        is_major=FLAG,  # of the latest power play
        period=COUNT,
        period_start=WORD,
        period_end=COUNT,
        last_card=COUNT,  # of the last overtime that may be played
        clock=COUNT,  # seconds from the start of the game to its latest goal, penalty or injury
        ending=COUNT,
    ),
    packed=dict(
        seed=np.uint64,
        rules=RULES,
        points=POINTS,
        charts=CHARTS,
        playoffs=PLAYOFFS,
        tiebreak=TIEBREAK,
        season_games=COUNT,
        places=(COUNT, 2),
        team_count=COUNT,
        skater_count=COUNT,
        goalie_count=COUNT,
        by_player_id=(INDEX, MOST_PLAYERS),  # where each card is in `skaters` or `goalies`
    ),
    scratch=dict(
        keeps_plays=FLAG,  # there is room for shots or shifts
        tactics_from=COUNT,  # the first card on which a team may play in any but the usual way
        next_tactics=(COUNT, REGULATION_CARDS + 1),  # for each card, the next on which a tactic could change
        deck=(CODE, PERIOD_CARDS),
        card_dice=(np.uint64, PERIOD_CARDS),  # the stream of play, as each card of this period begins
        result=TABLES["games"].row,
        keys=(np.int64, MAX_PLAYERS_A_TEAM),
        picks=(INDEX, MAX_PLAYERS_A_TEAM + 1),
        ranking=(INDEX, MAX_TEAMS),
    ),
    parts=dict(
        sides=(SIDE, 2),
        rows=record(**dict.fromkeys(TABLES, np.int64)),  # this, step, entry and recorder are the caller's to set
        skaters=(SKATER, MOST_PLAYERS),
        goalies=(GOALIE, MOST_PLAYERS),
        step=STEP,
        entry=ENTRY,
        logs=LOGS,
        plays=(PLAYS, 2),
        teams=(TEAM, MAX_TEAMS),
        house=HOUSE,
        recorder=RECORDER,
    ),
)

Game = Annotated[Any, GAME]
Side = Annotated[Any, SIDE]
Team = Annotated[Any, TEAM]
Group = Annotated[Any, GROUP]
Skater = Annotated[Any, SKATER]
Goalie = Annotated[Any, GOALIE]
Play = Annotated[Any, PLAY]
Named = Annotated[Any, NAMED]
SplitCard = Annotated[Any, SPLIT_CARD]
PowerPlayRow = Annotated[Any, POWER_PLAY_ROW]
Given = Annotated[Any, GIVEN]
Fixture = Annotated[Any, FIXTURE]
