"""What a house rule sees, and what it can make happen. Only those methods change the game."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_type_hints

from sim.kernel.game.dressing import is_with_team
from sim.kernel.game.goalies import is_on_hand, top_ranked
from sim.kernel.game.tactics import tactic_of
from sim.kernel.house.counters import announce, give_order, order_cards
from sim.kernel.house.words import PENALTY_RATINGS, TACTICS, Chance, Penalty, PenaltyRating, Tactic
from sim.kernel.runtime.declarations import either, inline_rule
from sim.kernel.runtime.points import Order
from sim.kernel.runtime.state import MOST_CARDS
from sim.kernel.season.standings import edge_on_record
from sim.model.codes import (
    CARD_SECONDS,
    DEFENSEMEN,
    FIRST_PAIR,
    FORWARDS,
    FOURTH_LINE,
    HOME,
    LINEUP,
    NO_BENCH_SHIFTS,
    NO_CHANCE,
    NOBODY,
    NULL,
    OVERTIME,
    SHOOTOUT,
    THIRD_PAIR,
    VISITOR,
    C,
)


class View:
    """A subclass's properties are compiled as they stand, so they may use only what a rule of the kernel may."""

    __slots__ = ("_g", "_index")

    def __init__(self, g: Any, index: int) -> None:
        self._g, self._index = g, index

    def __eq__(self, other: Any) -> bool:
        return self._identity == other._identity

    def __ne__(self, other: Any) -> bool:
        return self._identity != other._identity

    @property
    def _identity(self) -> int:
        return self._index

    def __repr__(self) -> str:
        plain = [name for name, kind in facts(cast(Any, type(self))).items() if kind in (int, bool, float)]
        return (
            f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)}' for name in plain if name[0] != '_')})"
        )


@cache
def facts(view: Any) -> dict[str, Any]:
    """The type of each of a view's properties."""
    members = {name: getattr(view, name) for name in dir(view)}
    return {name: get_type_hints(it.fget)["return"] for name, it in members.items() if type(it) is property}


class Game(View):
    @property
    def home(self) -> Team:
        """The home team."""
        return Team(self._g, HOME)

    @property
    def visitor(self) -> Team:
        """The visiting team."""
        return Team(self._g, VISITOR)

    @property
    def teams(self) -> tuple[Team, Team]:
        """The visitors, then the home team."""
        return self.visitor, self.home

    @property
    def period(self) -> int:
        """From 1; overtime is 4 and up. It is 0 before the game."""
        return self._g.period

    @property
    def card(self) -> int:
        """The action card of the game, from 1. Regulation ends with card 90. A power play may flip any."""
        return self._g.card + 1

    @property
    def cards_left(self) -> int:
        """In this period, after this one, by the clock."""
        return max(self._g.period_end - self._g.card - 1, 0)

    @property
    def seconds(self) -> int:
        """From the start of the game to its latest goal, penalty or injury."""
        return self._g.clock

    @property
    def cards_added(self) -> int:
        """How many `add_cards` has added to this period, less those that it has taken off."""
        return self._g.house.cards_added

    @property
    def action_card(self) -> int:
        """Which card of the deck was drawn last, from 1 to 30 in the chart's order."""
        return self._g.house.drawn

    @property
    def in_overtime(self) -> bool:
        """False again once a shootout begins."""
        return self._g.period > 3 and not self.in_shootout

    @property
    def in_shootout(self) -> bool:
        """Whether the game has gone to a shootout."""
        return self._g.ending == SHOOTOUT

    @property
    def won_in_overtime(self) -> bool:
        """Once the game is decided. That may be on a power play that began in the third period."""
        return self._g.ending == OVERTIME

    @property
    def in_playoffs(self) -> bool:
        """Whether it is a playoff game."""
        return self._g.playoff_round > 0

    @property
    def playoff_round(self) -> int:
        """0 in the regular season."""
        return self._g.playoff_round

    @property
    def within_division(self) -> bool:
        """Whether the teams share a division."""
        g = self._g
        return g.teams[g.sides[HOME].team].division == g.teams[g.sides[VISITOR].team].division

    @property
    def year(self) -> int:
        """This and the rest of the date are 0 where it is not known, as in the playoffs."""
        return _date_digits(self._g.date) // 10_000

    @property
    def month(self) -> int:
        """From 1."""
        return _date_digits(self._g.date) // 100 % 100

    @property
    def day(self) -> int:
        """Of the month, from 1."""
        return _date_digits(self._g.date) % 100

    @property
    def weekday(self) -> int:
        """1 is Monday and 7 is Sunday."""
        return (self._g.date - 1) % 7 + 1 if self._g.date > 0 else 0

    def add_cards(self, cards: int) -> None:
        """Lengthens this period: the clock stands still for that many more cards, which count for penalties, power
        plays and line changes. With a minus, that many are flipped and not played. A period can change by 15 at
        most."""
        order_cards(self._g, cards)

    @property
    def _owner(self) -> int:
        return 0

    @property
    def _team(self) -> int:
        return self._g.sides[HOME].team


class Team(View):
    """One of today's two teams."""

    @property
    def is_home(self) -> bool:
        """Whether it is the home team."""
        return self._index == HOME

    @property
    def opponent(self) -> Team:
        """The other team."""
        return Team(self._g, self._index ^ 1)

    @property
    def goals(self) -> int:
        """After the game, this includes the goal for winning a shootout."""
        return self._g.sides[self._index].goals

    @property
    def lead(self) -> int:
        """Negative when it trails."""
        return self.goals - self.opponent.goals

    @property
    def shots(self) -> int:
        """Its shots on goal today."""
        shots, dressed = 0, self.dressed
        for number in range(len(dressed)):
            shots += dressed[number].shots
        return shots

    @property
    def power_plays(self) -> int:
        """How many it has had today. One counts from just after `on.power_play`."""
        return self._g.sides[self._index].pp_chances

    @property
    def penalty_minutes(self) -> int:
        """Today's."""
        return self._g.sides[self._index].pim

    @property
    def penalties(self) -> int:
        """How many it has taken today, its goalies' included."""
        logs, count = self._g.logs, 0
        for number in range(logs.penalty_count):
            count += logs.penalties[number].team == self._team
        return count

    @property
    def net_empty(self) -> bool:
        """Whether it has pulled its goalie."""
        return self._g.sides[self._index].net_empty

    @property
    def tactic(self) -> Tactic:
        """For this card."""
        return TACTICS[tactic_of(self._g.sides[self._index])]

    @property
    def has_puck(self) -> bool:
        """False for both teams while a face-off at centre ice is due."""
        return self._g.attacking == self._index and self._g.period > 0 and not self._g.faceoff_due

    @property
    def goalie(self) -> Goalie:
        """The one who is playing now."""
        return Goalie(self._g, self._g.sides[self._index].goalie)

    @property
    def goalies(self) -> Goalies:
        """All who are with it today, dressed or not, from the top-ranked."""
        return Goalies(self._g, self._team)

    @property
    def on_ice(self) -> OnIce:
        """LW, C, RW, LD and RD. Killers have no centre, so their `[1]` is the RW. Nobody is on before the game."""
        return OnIce(self._g, self._index)

    @property
    def dressed(self) -> Dressed:
        """The forwards, then the defensemen."""
        return Dressed(self._g, self._index)

    @property
    def lines(self) -> tuple[Line, Line, Line, Line]:
        """Today's, as LW, C and RW: `team.lines[0][1]` is the first centre. The bench is the fourth, if any."""
        g, first = self._g, 8 * self._index
        return Line(g, first), Line(g, first + 1), Line(g, first + 2), Line(g, first + 3)

    @property
    def pairs(self) -> tuple[Line, Line, Line]:
        """Today's, as LD and RD. The bench is the third. It and the fourth line may be short."""
        g, first = self._g, 8 * self._index + 4
        return Line(g, first), Line(g, first + 1), Line(g, first + 2)

    @property
    def games_played(self) -> int:
        """In the standings before today."""
        return self._g.teams[self._team].record.games

    @property
    def wins(self) -> int:
        """In the standings before today."""
        return self._g.teams[self._team].record.wins

    @property
    def losses(self) -> int:
        """In regulation, in the standings before today."""
        return self._g.teams[self._team].record.losses

    @property
    def rank(self) -> int:
        """Its place in the league before today, from 1. Until the playoffs, teams with the same record share one."""
        return _rank(self._g, self._team, False)

    @property
    def division_rank(self) -> int:
        """The same, in its division."""
        return _rank(self._g, self._team, True)

    @property
    def points(self) -> int:
        """In the standings before today."""
        return self._g.teams[self._team].record.points

    @property
    def days_off(self) -> int:
        """Whole days since its last game; 99 before its first, and where the dates are not known."""
        return self._g.sides[self._index].days_off

    @property
    def played_yesterday(self) -> bool:
        """False before its first game, and where the dates are not known."""
        return self.days_off == 0

    def change_goalie(self) -> None:
        """Its other dressed goalie goes in, if he is healthy. Between two cards, he does so at once."""
        self._g.sides[self._index].relief_due = True
        announce(self._g, Order.CHANGE_GOALIE, self._index, NULL, 0)

    @property
    def _rivalry(self) -> int:
        return self._team * self._g.team_count + self.opponent._team

    @property
    def _team(self) -> int:
        return self._g.sides[self._index].team

    @property
    def _owner(self) -> int:
        return self._team

    @property
    def _row(self) -> int:
        return self._g.skater_count + self._g.goalie_count - 2 + self._team


class Player(View):
    """A skater or a goalie."""

    @property
    def team(self) -> Team:
        """His team."""
        return Team(self._g, int(self._team == self._g.sides[HOME].team))

    def penalize(self, penalty: Penalty) -> None:
        """Gives him a penalty, with whatever follows it. For BOTH and FIGHT, the other man is one of the other team who
        is given the same, or else his opponent on the ice. A goalie stays in, unless he is ejected and can be
        replaced."""
        if self._index != NOBODY:
            give_order(self._g, Order.PENALIZE, self.team._index, self._owner, penalty.value)

    def injure(self) -> None:
        """Hurts him, by rule 10.2 or 10.3. `on.injury` can say for how long."""
        if self._index != NOBODY:
            give_order(self._g, Order.INJURE, self.team._index, self._owner, 0)

    @property
    def _row(self) -> int:
        return self._owner

    @property
    def _identity(self) -> int:
        return self._owner + 2  # clear of the two teams'

    @property
    def _team(self) -> int:
        raise NotImplementedError

    @property
    def _owner(self) -> int:
        raise NotImplementedError


class Skater(Player):
    @property
    def is_defenseman(self) -> bool:
        """Whether his first listed position is D."""
        return self._g.skaters[self._index].group == DEFENSEMEN

    @property
    def depth(self) -> int:
        """His rank among all his team's forwards, or its defensemen, from 1."""
        skater = self._g.skaters[self._index]
        return self._index - self._g.teams[skater.team].groups[skater.group].first + 1

    @property
    def offense(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].offense

    @property
    def defense(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].defense

    @property
    def pk_defense(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].pk_defense

    @property
    def penetration(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].penetration

    @property
    def tendency(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].tendency

    @property
    def faceoff(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].faceoff

    @property
    def assist(self) -> int:
        """The rating on his card."""
        return self._g.skaters[self._index].assist

    @property
    def penalty(self) -> PenaltyRating:
        """The rating on his card."""
        return PENALTY_RATINGS[self._g.skaters[self._index].penalty]

    @property
    def pim(self) -> int:
        """The figure on his card."""
        return self._g.skaters[self._index].pim

    @property
    def shot_stars(self) -> float:
        """-1 to 3, in halves."""
        return self._g.skaters[self._index].shot_stars / 2 - 1

    @property
    def goals(self) -> int:
        """Today's."""
        return self._is_dressed * self._g.skaters[self._index].today.goals

    @property
    def assists(self) -> int:
        """Today's."""
        return self._is_dressed * self._g.skaters[self._index].today.assists

    @property
    def shots(self) -> int:
        """Today's."""
        return self._is_dressed * self._g.skaters[self._index].today.shots

    @property
    def penalty_minutes(self) -> int:
        """Today's."""
        return self._is_dressed * self._g.skaters[self._index].today.pim

    @property
    def plus_minus(self) -> int:
        """Today's."""
        return self._is_dressed * self._g.skaters[self._index].today.plus_minus

    @property
    def cards_played(self) -> int:
        """His ice time today, in cards, before this one."""
        g = self._g
        uncounted = self.is_on_ice * (g.card - g.sides[self.team._index].counted)
        return self._is_dressed * max(g.skaters[self._index].today.toi_s // CARD_SECONDS + uncounted, 0)

    @property
    def line(self) -> int:
        """His line or pair today, from 1. The bench is line 4 and pair 3. It is 0 if he is not dressed."""
        lineup = self._g.sides[self.team._index].lineups[NO_BENCH_SHIFTS]
        unit = either(self.is_defenseman, THIRD_PAIR, FOURTH_LINE)
        for place in range(LINEUP):
            own = place // 3 if place < FIRST_PAIR else (place - FIRST_PAIR) // 2
            unit = either(lineup[place] == self._index, own, unit)
        return self._is_dressed * (unit + 1)

    @property
    def is_available(self) -> bool:
        """He is dressed, and not in the box, benched or hurt."""
        return self._is_dressed and self._g.skaters[self._index].back_at <= self._g.card

    @property
    def is_on_ice(self) -> bool:
        """At `on.place`, so are those who are due in the other places."""
        first, found = 8 * self.team._index, False
        for position in range(5):
            found |= self._g.ice[first + position] == self._index
        return found

    @property
    def season_games(self) -> int:
        """This and the next five are his regular season's, before today."""
        return self._g.skaters[self._index].season.games

    @property
    def season_goals(self) -> int:
        """Before today."""
        return self._g.skaters[self._index].season.goals

    @property
    def season_assists(self) -> int:
        """Before today."""
        return self._g.skaters[self._index].season.assists

    @property
    def season_shots(self) -> int:
        """Before today."""
        return self._g.skaters[self._index].season.shots

    @property
    def season_plus_minus(self) -> int:
        """Before today."""
        return self._g.skaters[self._index].season.plus_minus

    @property
    def season_penalty_minutes(self) -> int:
        """Before today."""
        return self._g.skaters[self._index].season.pim

    def give_chance(self, chance: Chance) -> None:
        """He has the puck and this chance, if he is on the ice. During a power play it follows the listed shots."""
        if chance.value != NO_CHANCE:
            give_order(self._g, Order.GIVE_CHANCE, self.team._index, self._owner, chance.value)

    def sit(self, cards: int) -> None:
        """He is unavailable for that many more cards, as if in the box, unless his team cannot spare him (rule 3.5)."""
        if cards > 0:
            give_order(self._g, Order.SIT, self.team._index, self._owner, min(cards, MOST_CARDS))

    @property
    def _group(self) -> int:
        return 2 * self._team + self.is_defenseman

    @property
    def _may_go_on(self) -> bool:
        return self.is_available and not self.is_on_ice

    @property
    def _is_dressed(self) -> bool:
        return self._g.skaters[self._index].today.game == self._g.game

    @property
    def _team(self) -> int:
        return self._g.skaters[self._index].team

    @property
    def _owner(self) -> int:
        return self._g.skaters[self._index].player_id


class Goalie(Player):
    @property
    def save_stars(self) -> float:
        """0 to 3, in halves."""
        return self._g.goalies[self._index].save_stars / 2

    @property
    def fatigue(self) -> int:
        """The rating on his card."""
        return self._g.goalies[self._index].fatigue

    @property
    def consecutive_games(self) -> int:
        """Up to his team's last game, or to today's once he is in it."""
        goalie = self._g.goalies[self._index]
        return goalie.run * (goalie.last_played >= self._g.teams[goalie.team].game - 1)

    @property
    def is_starter(self) -> bool:
        """Whether he started today."""
        return self._has_played and self._g.goalies[self._index].today.started != 0

    @property
    def is_fatigued(self) -> bool:
        """Whether he is fatigued now."""
        return self._has_played and self._g.goalies[self._index].fatigued

    @property
    def is_hurt(self) -> bool:
        """Whether he has been hurt today."""
        logs, found = self._g.logs, False
        for number in range(logs.injury_count):
            found |= logs.injuries[number].player_id == self._owner
        return found

    @property
    def penalty_minutes(self) -> int:
        """Today's."""
        return self._has_played * self._g.goalies[self._index].today.pim

    @property
    def goals_against(self) -> int:
        """Today's."""
        return self._has_played * self._g.goalies[self._index].today.goals_against

    @property
    def shots_against(self) -> int:
        """Today's."""
        return self._has_played * self._g.goalies[self._index].today.shots_against

    @property
    def season_starts(self) -> int:
        """This and the next four are his regular season's, before today."""
        return self._g.goalies[self._index].season.starts

    @property
    def season_wins(self) -> int:
        """Before today."""
        return self._g.goalies[self._index].season.wins

    @property
    def season_shutouts(self) -> int:
        """Before today."""
        return self._g.goalies[self._index].season.shutouts

    @property
    def season_goals_against(self) -> int:
        """Before today."""
        return self._g.goalies[self._index].season.goals_against

    @property
    def season_shots_against(self) -> int:
        """Before today."""
        return self._g.goalies[self._index].season.shots_against

    @property
    def _has_played(self) -> bool:
        return self._g.goalies[self._index].last_played == self._g.teams[self._team].game

    @property
    def _backup(self) -> Goalie:
        return Goalie(self._g, top_ranked(self._g, self._g.teams[self._team], self._index, False) or self._index)

    @property
    def _may_start(self) -> bool:
        return self._index != NOBODY and is_on_hand(self._g, self._g.goalies[self._index], self._g.teams[self._team])

    @property
    def _team(self) -> int:
        return self._g.goalies[self._index].team

    @property
    def _owner(self) -> int:
        return max(self._g.goalies[self._index].player_id, 0)


class Players(View):
    """Some of one team's players: go through them with `for`, or use `len`, `in` and `[number]`."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, number: int) -> Player:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return (self[number] for number in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))


class Goalies(Players):
    """Its index is the team's number."""

    def __len__(self) -> int:
        team, count = self._g.teams[self._index], 0
        for index in range(team.first_goalie, team.first_goalie + team.goalie_count):
            count += is_with_team(self._g.goalies[index], team.game)
        return count

    def __getitem__(self, number: int) -> Goalie:
        team, found, count = self._g.teams[self._index], NOBODY, 0
        for index in range(team.first_goalie, team.first_goalie + team.goalie_count):
            found = either(count == number, index, found)
            count += is_with_team(self._g.goalies[index], team.game)
        return Goalie(self._g, found)


class OnIce(Players):
    def __len__(self) -> int:
        ice, first = self._g.ice, self._index * 8
        return 0 if ice[first] == NOBODY else 4 if ice[first + C] == NOBODY else 5

    def __getitem__(self, number: int) -> Skater:
        return Skater(self._g, self._g.ice[self._index * 8 + number + (number >= C and len(self) == 4)])


class WereOn(Players):
    def __len__(self) -> int:
        were_on = self._g.sides[self._index].were_on
        return 0 if were_on[0] == NOBODY else 4 if were_on[C] == NOBODY else 5

    def __getitem__(self, number: int) -> Skater:
        return Skater(self._g, self._g.sides[self._index].were_on[number + (number >= C and len(self) == 4)])


class Dressed(Players):
    def __len__(self) -> int:
        g, side = self._g, self._g.sides[self._index]
        groups = g.teams[side.team].groups
        # The home team has not yet dressed when the visitors name their starter.
        return (groups[FORWARDS].dressed_count + groups[DEFENSEMEN].dressed_count) * (side.goalie != NOBODY)

    def __getitem__(self, number: int) -> Skater:
        groups = self._g.teams[self._g.sides[self._index].team].groups
        forwards = groups[FORWARDS].dressed_count
        dressed = (
            groups[FORWARDS].dressed[number] if number < forwards else groups[DEFENSEMEN].dressed[number - forwards]
        )
        return Skater(self._g, dressed)


class Line(Players):
    """Its index is 8 for each side, and then the four lines and the three pairs."""

    def __len__(self) -> int:
        g, side, unit = self._g, self._g.sides[self._index >> 3], self._index & 7
        groups = g.teams[side.team].groups
        if side.goalie == NOBODY:
            return 0
        if unit == FOURTH_LINE:
            return max(groups[FORWARDS].dressed_count - FIRST_PAIR, 0)
        return 3 if unit < 4 else 2 if unit < 4 + THIRD_PAIR else max(groups[DEFENSEMEN].dressed_count - 4, 0)

    def __getitem__(self, number: int) -> Skater:
        g, side, unit = self._g, self._g.sides[self._index >> 3], self._index & 7
        groups = g.teams[side.team].groups
        if unit == FOURTH_LINE:
            return Skater(g, groups[FORWARDS].dressed[FIRST_PAIR + number])
        if unit == 4 + THIRD_PAIR:
            return Skater(g, groups[DEFENSEMEN].dressed[4 + number])
        return Skater(g, side.lineups[NO_BENCH_SHIFTS, number + (3 * unit if unit < 4 else FIRST_PAIR + 2 * unit - 8)])


class Assists(Players):
    """Of the latest goal."""

    def __len__(self) -> int:
        goal = self._g.logs.goals[self._g.logs.goal_count - 1]
        return int(goal.assist1_id != NULL) + int(goal.assist2_id != NULL)

    def __getitem__(self, number: int) -> Skater:
        goal = self._g.logs.goals[self._g.logs.goal_count - 1]
        return Skater(self._g, self._g.by_player_id[goal.assist2_id if number else goal.assist1_id])


# Each with the class that has it.
ACTIONS = {
    "add_cards": Game,
    "change_goalie": Team,
    "penalize": Player,
    "injure": Player,
    "give_chance": Skater,
    "sit": Skater,
}


@inline_rule
def _rank(g: Any, index: int, in_division: bool) -> int:
    team, rank = g.teams[index], 1
    if g.playoff_round:
        return team.record.division_rank if in_division else team.record.league_rank
    for other in range(g.team_count):
        rival = g.teams[other]
        rank += (rival.division == team.division or not in_division) and edge_on_record(g, rival, team) > 0
    return rank


@inline_rule
def _date_digits(ordinal: int) -> int:
    """Such as 20260115, from a count of days. Years are taken to start in March, which puts a leap day last."""
    if ordinal <= 0:
        return 0
    days = ordinal + 305  # since 1 March of the year 0
    centuries, days = divmod(4 * days + 3, 146_097)
    years, days = divmod(days | 3, 1461)
    month, days = divmod(5 * (days // 4) + 2, 153)
    return (100 * centuries + years + (month >= 10)) * 10_000 + ((month + 2) % 12 + 1) * 100 + days // 5 + 1
