"""What a real league's season shows: each step, the sheet and workbook for a game, and the weekly page."""
