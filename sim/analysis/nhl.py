"""What the NHL does, to set a run beside. Regular seasons, with shootout goals left out."""

SEASONS = "eight seasons from 2015-16 to 2025-26"  # 2015-16 to 2017-18, and 2021-22 to 2025-26

# The lowest and the highest of those seasons. Figures per game count both teams.
RANGES = {
    "goals_per_game": (5.338, 6.286),
    "shots_per_game": (55.658, 63.902),
    "shooting_share": (0.08975, 0.11073),
    "power_plays_per_game": (5.974, 6.224),  # five of the seasons
    "power_play_conversion": (0.18652, 0.21308),  # five of the seasons
    "home_win_share": (0.5221, 0.56334),
    "past_regulation_share": (0.20655, 0.24848),
    "shootout_share": (0.05869, 0.0907),
    "shootout_conversion": (0.29498, 0.33731),
}
