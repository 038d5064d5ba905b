"""Estimates when a traded player was with each of his teams."""

from collections import Counter

from sim.realstats.stat_lines import StatLine


def estimate_spans(lines: list[StatLine], season_games: int) -> None:
    """Divides the season among each player's teams in proportion to his games for them."""
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.person] += line.games
    for line in lines:
        before, after = line.games_elsewhere
        total = max(totals[line.person], before + line.games + after)
        first, last = season_games * before // total + 1, season_games * (total - after) // total
        # With more games than the season has, his spans must overlap.
        last = min(max(last, first + line.games - 1), season_games)
        first = max(min(first, last - line.games + 1), 1)
        line.span = (first if before else None, last if after else None)


def keep_enough(group: list[StatLine], needed: int, season_games: int) -> None:
    """Stretches the nearest spans over any game for which a team would have too few of a group."""

    def away(line: StatLine, game: int) -> int:
        first, last = line.span
        return max((first or 1) - game, game - (last or season_games), 0)

    if sum(line.span == (None, None) for line in group) >= needed:
        return
    for game in range(1, season_games + 1):
        for line in sorted(group, key=lambda line: away(line, game))[:needed]:
            first, last = line.span
            line.span = (first and min(first, game), last and max(last, game))
    # Somebody has to stay for the playoffs, too.
    for line in sorted(group, key=lambda line: -(line.span[1] or season_games + 1))[:needed]:
        line.span = (line.span[0], None)
