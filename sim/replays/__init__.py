"""One game, played again and told: its scoresheet, and every card and die."""
