"""The rules of a season: the calendar, the standings and the playoffs."""
