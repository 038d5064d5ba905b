from .accuracy import real_against_simulated
from .goals import fatigue_rates, final_scores, goal_rates, league_rates, score_distribution
from .players import games_lost, leaders, plus_minus
from .plots import (
    plot_by_variant,
    plot_fatigue_rates,
    plot_final_scores,
    plot_games_lost,
    plot_goal_rates,
    plot_leaders,
    plot_league_rates,
    plot_playoff_odds,
    plot_plus_minus,
    plot_points_ranges,
    plot_real_against_simulated,
    plot_score_distribution,
)
from .teams import playoff_odds, points_ranges
from .variants import by_variant

__all__ = [
    "by_variant",
    "fatigue_rates",
    "final_scores",
    "games_lost",
    "goal_rates",
    "leaders",
    "league_rates",
    "playoff_odds",
    "plot_by_variant",
    "plot_fatigue_rates",
    "plot_final_scores",
    "plot_games_lost",
    "plot_goal_rates",
    "plot_leaders",
    "plot_league_rates",
    "plot_playoff_odds",
    "plot_plus_minus",
    "plot_points_ranges",
    "plot_real_against_simulated",
    "plot_score_distribution",
    "plus_minus",
    "points_ranges",
    "real_against_simulated",
    "score_distribution",
]
