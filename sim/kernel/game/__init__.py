"""The rules of one game. One file for each part of the rulebook."""
