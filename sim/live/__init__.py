"""A game played step by step. The kernel plays it whole each time, and only what lies before a cursor is shown."""
