"""What a house rule sees. Nothing here can change the game."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_type_hints

from sim.kernel.game.dressing import is_with_team
from sim.kernel.game.goalies import top_ranked
from sim.kernel.house.words import PENALTY_RATINGS, PenaltyRating
from sim.kernel.runtime.declarations import inline_rule
from sim.model.codes import DEFENSEMEN, FORWARDS, HOME, NOBODY, SHOOTOUT, VISITOR, C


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
        """The action card of the game, from 1. Regulation ends with card 90."""
        return self._g.card + 1

    @property
    def cards_left(self) -> int:
        """In this period, after this one."""
        return max(self._g.period_end - self._g.card - 1, 0)

    @property
    def in_overtime(self) -> bool:
        """False again once a shootout begins."""
        return self._g.period > 3 and not self.in_shootout

    @property
    def in_shootout(self) -> bool:
        """Whether the game has gone to a shootout."""
        return self._g.ending == SHOOTOUT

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
        """How many it has had today."""
        return self._g.sides[self._index].pp_chances

    @property
    def penalty_minutes(self) -> int:
        """Today's."""
        return self._g.sides[self._index].pim

    @property
    def net_empty(self) -> bool:
        """Whether it has pulled its goalie."""
        return self._g.sides[self._index].net_empty

    @property
    def goalie(self) -> Goalie:
        """The one who is playing now."""
        return Goalie(self._g, self._g.sides[self._index].goalie)

    @property
    def on_ice(self) -> OnIce:
        """LW, C, RW, LD and RD. Penalty killers have no centre, and nobody is on before the game."""
        return OnIce(self._g, self._index)

    @property
    def dressed(self) -> Dressed:
        """The forwards, then the defensemen."""
        return Dressed(self._g, self._index)

    @property
    def games_played(self) -> int:
        """In the standings before today."""
        return self._g.teams[self._team].record.games

    @property
    def wins(self) -> int:
        """In the standings before today."""
        return self._g.teams[self._team].record.wins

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
    def is_fatigued(self) -> bool:
        """Whether he is fatigued now."""
        return self._has_played and self._g.goalies[self._index].fatigued

    @property
    def goals_against(self) -> int:
        """Today's."""
        return self._has_played * self._g.goalies[self._index].today.goals_against

    @property
    def shots_against(self) -> int:
        """Today's."""
        return self._has_played * self._g.goalies[self._index].today.shots_against

    @property
    def _has_played(self) -> bool:
        return self._g.goalies[self._index].last_played == self._g.teams[self._team].game

    @property
    def _backup(self) -> Goalie:
        return Goalie(self._g, top_ranked(self._g, self._g.teams[self._team], self._index, False) or self._index)

    @property
    def _may_start(self) -> bool:
        return self._index != NOBODY and is_with_team(self._g.goalies[self._index], self._g.teams[self._team].game)

    @property
    def _team(self) -> int:
        return self._g.goalies[self._index].team

    @property
    def _owner(self) -> int:
        return max(self._g.goalies[self._index].player_id, 0)


class Skaters(View):
    """Some of one team's skaters: go through them with `for`, or use `len`, `in` and `[number]`."""

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, number: int) -> Skater:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Skater]:
        return (self[number] for number in range(len(self)))

    def __repr__(self) -> str:
        return repr(list(self))


class OnIce(Skaters):
    def __len__(self) -> int:
        ice, first = self._g.ice, self._index * 8
        return 0 if ice[first] == NOBODY else 4 if ice[first + C] == NOBODY else 5

    def __getitem__(self, number: int) -> Skater:
        return Skater(self._g, self._g.ice[self._index * 8 + number + (number >= C and len(self) == 4)])


class Dressed(Skaters):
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
