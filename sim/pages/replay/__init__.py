"""One game of a run, played again with the recorder on: its scoresheet, and every card and die in words."""
