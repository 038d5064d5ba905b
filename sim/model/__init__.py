"""What a league, its charts and its settings are, and what makes them valid. No files, and no numba."""
