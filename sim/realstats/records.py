"""The teams' real records, from the scores in a schedule."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sim.model.league import Fixture

THREE_TWO_ONE = {"win": 3, "overtime_win": 2, "shootout_win": 2, "overtime_loss": 1, "shootout_loss": 1, "tie": 1}


def team_records(fixtures: Sequence[Fixture], points: Mapping[str, int]) -> dict[str, Counter[str]]:
    """Each team's games, points, and goals for and against with shootouts aside."""
    records: dict[str, Counter[str]] = defaultdict(Counter)
    for game in fixtures:
        if game.visitor_goals is None or game.home_goals is None:
            continue
        how = {"": "", "OT": "overtime_", "SO": "shootout_"}[game.ending]
        for team, scored, allowed in (
            (game.visitor, game.visitor_goals, game.home_goals),
            (game.home, game.home_goals, game.visitor_goals),
        ):
            result = "tie" if scored == allowed else f"{how}win" if scored > allowed else f"{how}loss"
            if game.ending == "SO":
                scored = allowed = min(scored, allowed)
            records[team].update(games=1, points=points.get(result, 0), goals_for=scored, goals_against=allowed)
    return records
