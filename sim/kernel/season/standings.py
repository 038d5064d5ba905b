"""Rules 14.3 and 15.9: points and ranks."""

from sim.kernel.runtime.declarations import inline_rule, rule
from sim.kernel.runtime.dice import pick_up_dice, roll
from sim.kernel.runtime.events import Roll
from sim.kernel.runtime.points import Point, ask_house, is_asked
from sim.kernel.runtime.state import Game, Side, Team
from sim.model.codes import NOBODY, NULL, OVERTIME, REGULATION, SHOOTOUT


@inline_rule
def points_earned(g: Game, side: Side, other: Side) -> int:
    worth, won, lost = g.points, side.goals > other.goals, side.goals < other.goals
    regulation, overtime, shootout = g.ending == REGULATION, g.ending == OVERTIME, g.ending == SHOOTOUT
    return (
        won * (regulation * worth.win + overtime * worth.overtime_win + shootout * worth.shootout_win)
        + lost * (overtime * worth.overtime_loss + shootout * worth.shootout_loss)
        + (won == lost) * worth.tie
    )


@rule
def award_points(g: Game) -> None:
    """For both teams, before either result is entered. House rules have no say in a kept game's."""
    for which in range(2):
        side = g.sides[which]
        side.points = points_earned(g, side, g.sides[which ^ 1])
        if is_asked(g, Point.POINTS) and not g.next.kept:
            side.points = ask_house(g, Point.POINTS, which, NOBODY, 0, side.points)


@rule
def enter_result(g: Game, side: Side, other: Side) -> None:
    team, points = g.teams[side.team], side.points
    record, won, lost = team.record, side.goals > other.goals, side.goals < other.goals
    regulation, shootout = g.ending == REGULATION, g.ending == SHOOTOUT
    record.games += 1
    record.wins += won
    record.losses += lost & regulation
    record.ot_losses += lost & (not regulation)
    record.ties += won == lost
    record.points += points
    record.regulation_wins += won & regulation
    record.shootout_wins += won & shootout
    record.shootout_losses += lost & shootout
    record.goals_for += side.goals
    record.goals_against += other.goals
    team.points_against[other.team] += points


@rule
def edge_on_record(g: Game, team: Team, other: Team) -> int:
    """Positive if the first ranks higher before games between them are looked at; 0 if they are level."""
    ours, theirs, counts = team.record, other.record, g.tiebreak
    return (
        ours.points * max(theirs.games, 1) - theirs.points * max(ours.games, 1)
        or ours.points - theirs.points
        or counts.regulation_wins * (ours.regulation_wins - theirs.regulation_wins)
        or counts.wins_without_shootouts * ((ours.wins - ours.shootout_wins) - (theirs.wins - theirs.shootout_wins))
        or counts.wins * (ours.wins - theirs.wins)
    )


@rule
def edge(g: Game, team: Team, other: Team) -> int:
    ours, theirs, counts = team.record, other.record, g.tiebreak
    return (
        edge_on_record(g, team, other)
        or counts.head_to_head * (team.points_among_level - other.points_among_level)
        or counts.goal_difference * ((ours.goals_for - ours.goals_against) - (theirs.goals_for - theirs.goals_against))
        or ours.goals_for - theirs.goals_for
        or team.lot - other.lot
    )


@rule
def rank_teams(g: Game) -> None:
    g.watched = False
    pick_up_dice(g, 0)
    for index in range(g.team_count):
        team = g.teams[index]
        team.lot = roll(g, Roll.LOT, NULL, 1 << 23) * 128 + index
        team.points_among_level = 0
        for other in range(g.team_count):
            if edge_on_record(g, team, g.teams[other]) == 0:
                team.points_among_level += team.points_against[other]
    for index in range(g.team_count):
        team = g.teams[index]
        record = team.record
        record.league_rank = record.conference_rank = record.division_rank = 1
        for other in range(g.team_count):
            rival = g.teams[other]
            ahead = edge(g, rival, team) > 0
            record.league_rank += ahead
            record.conference_rank += ahead & (rival.conference == team.conference)
            record.division_rank += ahead & (rival.division == team.division)
        g.ranking[record.league_rank - 1] = index
