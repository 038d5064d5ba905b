"""Where the regular season ends, in a schedule that runs on into the playoffs without a word."""

import datetime
import itertools
from collections import Counter

from sim.model.league import Fixture
from sim.model.schedule import games_by_team

LONG_BREAK = datetime.timedelta(90)


def end_of_regular_season(fixtures: list[Fixture], teams: int, games: int) -> int:
    """Playoffs are seldom marked. They are a knockout that starts when all teams have played equally often."""
    knockouts = _knockout_starts(fixtures)
    level, played = [], Counter[str]()
    for end, game in enumerate(fixtures, 1):
        played.update((game.visitor, game.home))
        if 2 * end % teams == 0 and max(played.values()) == 2 * end // teams >= games:
            level.append(end)
    if teams > 2 and (ends := [end for end in level if knockouts.get(end, 0) >= 2]):
        # Where every team is in as many of these games, they may be the season's last.
        beyond_the_statistics = 2 * ends[0] // teams == games and fixtures[ends[0]].home_goals is not None
        return ends[0] if beyond_the_statistics or len(fixtures) not in level else len(fixtures)
    if level and (level[-1] == len(fixtures) or (level[-1] in knockouts and 2 * level[-1] // teams == games)):
        return level[-1]
    # Teams played unequal numbers of games, as in a season cut short.
    for end, (last, following) in enumerate(itertools.pairwise(fixtures), 1):
        after_a_break = last.date and following.date and following.date - last.date > LONG_BREAK
        if after_a_break and end > len(fixtures) / 2 and len(games_by_team(fixtures[end:])) < teams:
            return end
    series = [end for end, shortest in knockouts.items() if shortest >= 3 and len(games_by_team(fixtures[end:])) >= 4]
    return min((end for end in series if end > len(fixtures) / 2), default=len(fixtures))


def _knockout_starts(fixtures: list[Fixture]) -> dict[int, int]:
    """The places from which the rest of the games could be a bracket, each with the length of its shortest series."""
    series: Counter[frozenset[str]] = Counter()
    linked: dict[str, frozenset[str]] = {}
    starts = {}
    for start in range(len(fixtures) - 1, 0, -1):
        pair = frozenset((fixtures[start].visitor, fixtures[start].home))
        if pair not in series:
            one, other = (linked.get(team, frozenset([team])) for team in pair)
            if one == other:  # in a bracket, no chain of opponents leads back to where it began
                break
            linked |= dict.fromkeys(one | other, one | other)
        series[pair] += 1
        starts[start] = min(series.values())
    return starts
